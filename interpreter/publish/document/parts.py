"""The parts of a document. Every string in them is plain text, never markup."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..pictures.shapes import Picture


@dataclass
class Paragraph:
    """Text, after a `lead` in bold."""

    text: str
    lead: str = ""


@dataclass
class Point:
    """An item of a list: a `lead` in bold, its text, and the steps that it is made of."""

    text: str
    lead: str = ""
    steps: list[Point] = field(default_factory=list)

    @property
    def numbered(self) -> bool:
        """Whether its steps follow one another. Those of a menu have leads, and do not."""
        return len(self.steps) > 1 and not self.steps[0].lead


@dataclass
class Points:
    """A list."""

    items: list[Point]
    numbered: bool = False


@dataclass
class Table:
    """A table of text."""

    headings: list[str]
    rows: list[list[str]]

    def filled(self) -> list[list[str]]:
        """Headings and rows, without the columns that are empty."""
        kept = [at for at in range(len(self.headings)) if any(row[at] for row in self.rows)]
        return [[row[at] for at in kept] for row in (self.headings, *self.rows)]


@dataclass
class Figure:
    """A picture, with a key to its signs."""

    picture: Picture
    caption: str
    key: tuple[tuple[str, str], ...] = ()


@dataclass
class Gallery:
    """Pictures side by side. A format without pictures shows `in_words` instead."""

    figures: list[Figure]
    in_words: list[Part] = field(default_factory=list)


@dataclass
class Aside:
    """Parts that are set apart from the rules, such as a worked example."""

    title: str
    parts: list[Part]


@dataclass
class Section:
    """A heading and what stands under it. Sections nest."""

    title: str
    parts: list[Part]


Part = Paragraph | Points | Table | Gallery | Aside | Section


@dataclass
class Manual:
    """A game's rules for one number of players. `summary` fits one page, for each to keep."""

    title: str
    opening: list[Part]  # under the title
    sections: list[Section]
    summary: Section
    players: int


def paragraphs(prose: str, lead: str = "") -> list[Part]:
    """Prose, which has an empty line between its paragraphs. The first takes the lead."""
    texts = [text for text in prose.split("\n\n") if text]
    return [Paragraph(text, "" if n else lead) for n, text in enumerate(texts)]


def led(lead: str, parts: Sequence[Part]) -> list[Part]:
    """The parts, after a few words in bold."""
    if lead and parts and isinstance(parts[0], Paragraph) and not parts[0].lead:
        return [Paragraph(parts[0].text, lead), *parts[1:]]
    return [Paragraph("", lead), *parts] if lead and parts else list(parts)


def _has_content(part: Part) -> bool:
    match part:
        case Paragraph():
            return bool(part.text or part.lead)
        case Points():
            return bool(part.items)
        case Table():
            return any(map(any, part.rows))
        case Gallery():
            return bool(part.figures)
    return bool(part.parts)


def filled(*parts: Part) -> list[Part]:
    """Those of the parts that have content."""
    return list(filter(_has_content, parts))


def section(title: str, *parts: Part) -> Section:
    """A section with those of the parts that have content."""
    return Section(title, filled(*parts))
