"""Draws a report as one web page, which needs no other file and has no script."""

from __future__ import annotations

from itertools import groupby

from ...base.templates import render
from .outline import Histogram, Outline


def page(outline: Outline) -> str:
    """The page's HTML. Neighbouring histograms share a section."""
    runs = groupby(outline.parts, lambda part: isinstance(part, Histogram))
    return render("playtest/output/page.html", outline=outline, runs=runs)
