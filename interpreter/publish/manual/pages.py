"""The parts of a manual, and their forms as Markdown and as a printable page."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass

from ...base.templates import render
from ...base.text import printable


@dataclass
class SectionTitle:
    """A heading. Level 1 is the game's title."""

    level: int
    text: str


@dataclass
class Prose:
    """Paragraphs, with an empty line between them."""

    text: str


@dataclass
class Points:
    """A list in which each item is a term in bold, and what is said of it."""

    items: list[tuple[str, str]]


@dataclass
class ManualTable:
    """A table of text."""

    headings: list[str]
    rows: list[list[str]]

    def filled(self) -> list[list[str]]:
        """Headings and rows, without the columns that are empty."""
        kept = [at for at in range(len(self.headings)) if any(row[at] for row in self.rows)]
        return [[row[at] for at in kept] for row in (self.headings, *self.rows)]


@dataclass
class Excerpt:
    """Lines of the rulebook itself."""

    lines: list[str]


Part = SectionTitle | Prose | Points | ManualTable | Excerpt


def _plain(text: str) -> str:
    """Escapes text, so that Markdown makes no link, image, tag or heading of it."""
    escaped = re.sub(r"[\\`*_\[\]|~#$]", r"\\\g<0>", html.escape(printable(text), quote=False))
    return re.sub(r"^(\d*)([-+.)=])(?!\d)", r"\1\\\2", escaped.strip())


def _markdown(part: Part) -> str:
    match part:
        case SectionTitle():
            return f"{'#' * part.level} {_plain(part.text)}"
        case Prose():
            return "\n\n".join(map(_plain, part.text.split("\n\n")))
        case Points():
            return "\n".join(f"- **{_plain(term)}** {_plain(t)}".rstrip() for term, t in part.items)
        case Excerpt():
            fence = "`" * max(3, *(line.count("`") + 1 for line in part.lines))
            return "\n".join([f"{fence}rules", *part.lines, fence])
    headings, *rows = ([_plain(cell) for cell in row] for row in part.filled())
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def _has_content(part: Part) -> bool:
    if isinstance(part, Points):
        return bool(part.items)
    if isinstance(part, ManualTable):
        return bool(part.rows)
    return isinstance(part, Excerpt) or bool(part.text)


def section(level: int, title: str, *parts: Part) -> list[Part]:
    """A heading and those of the parts that have content, or nothing if none has."""
    kept = list(filter(_has_content, parts))
    return [SectionTitle(level, title), *kept] if kept else []


def as_markdown(parts: list[Part]) -> str:
    """The manual as Markdown."""
    return "\n\n".join(map(_markdown, parts)) + "\n"


def as_html(title: str, parts: list[Part]) -> str:
    """The manual as one printable page, which needs no other file."""
    return render("publish/manual/page.html", title=title, parts=parts)
