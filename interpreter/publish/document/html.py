"""A manual as one printable page, which needs no other file."""

from __future__ import annotations

from ...base.templates import render
from ..pictures.svg import as_svg
from .parts import Manual


def as_html(manual: Manual) -> str:
    """On paper, the summary is repeated for each player."""
    return render("publish/document/page.html", manual=manual, svg=as_svg)
