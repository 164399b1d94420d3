"""A manual as Markdown, in which words stand for the pictures."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence

from ...base.text import printable
from .parts import Aside, Gallery, Manual, Paragraph, Part, Point, Points, Section, Table


def as_markdown(manual: Manual) -> str:
    """The whole manual, with one copy of its summary."""
    whole = Section(manual.title, [*manual.opening, *manual.sections, manual.summary])
    return _joined([whole], 1) + "\n"


def _plain(text: str) -> str:
    """Escapes text, so that Markdown makes no link, image, tag or heading of it."""
    escaped = re.sub(r"[\\`*_\[\]|~#$]", r"\\\g<0>", html.escape(printable(text), quote=False))
    return re.sub(r"^(\d*)([-+.)=])(?!\d)", r"\1\\\2", escaped.strip())


def _led(lead: str, text: str) -> str:
    return f"**{_plain(lead)}** {_plain(text)}".rstrip() if lead.strip() else _plain(text)


def _items(points: Sequence[Point], numbered: bool, indent: str = "") -> Iterator[str]:
    for number, point in enumerate(points, 1):
        bullet = f"{number}. " if numbered else "- "
        yield indent + bullet + _led(point.lead, point.text)
        yield from _items(point.steps, point.numbered, indent + " " * len(bullet))


def _joined(parts: Sequence[Part], level: int) -> str:
    return "\n\n".join(filter(None, (_written(part, level) for part in parts)))


def _written(part: Part, level: int) -> str:
    match part:
        case Section():
            return f"{'#' * level} {_plain(part.title)}\n\n{_joined(part.parts, level + 1)}"
        case Paragraph():
            return _led(part.lead, part.text)
        case Points():
            return "\n".join(_items(part.items, part.numbered))
        case Gallery():
            return _joined(part.in_words, level)
        case Aside():
            lines = _joined([Paragraph("", part.title), *part.parts], level).split("\n")
            return "\n".join(f"> {line}".rstrip() for line in lines)
        case Table():
            headings, *rows = ([_plain(cell) for cell in row] for row in part.filled())
            rule = ["---"] * len(headings)
            return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))
