"""Small pictures of cards, tiles, tokens and dice."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ...base.text import capitalised
from ...present.boards.positions import Point
from ..components import Component, Face
from .shapes import PENCIL, Box, Outline, Picture, Shape, disc, fitted

_MARGIN = 0.3


def wording_of(face: Face) -> str:
    """A face's text and its other attributes, as sentences."""
    facts = (capitalised(f"{name}: {held}." if held else f"{name}.") for name, held in face.facts)
    return " ".join(filter(None, [face.text, *facts]))


def piece_picture(component: Component, face: Face) -> Picture:
    """Pieces with words on them are drawn large enough to read, and others small."""
    has_words = any(map(wording_of, component.faces))
    if face.sides:
        size, shapes = (20.0, 20.0), list(_tile(face))
    elif has_words:
        size = (32, 32 if component.form in ("tile", "token") else 44)
        shapes = list(_card(face, size))
    elif component.form == "token":
        size = (16, 16)
        shapes = [disc((8, 8), 8 - _MARGIN, face.colour)]
        shapes += fitted(face.symbol or face.title, (8, 8), (13, 9), 6 if face.symbol else 3, True)
    else:
        size = {"die": (11, 11), "tile": (16, 16), "card": (16, 22)}[component.form]
        words = face.symbol or face.title
        words = f"{face.symbol} {face.title}" if component.form != "die" else words
        shapes = [_frame(size, face.colour)]
        room = (size[0] - 2, size[1] - 2)
        shapes += fitted(words, (size[0] / 2, size[1] / 2), room, 5 if len(words) < 4 else 3, True)
    return Picture(*size, tuple(shapes), f"{face.title}. {wording_of(face)}".strip())


def _frame(size: Point, fill: str) -> Box:
    return Box((_MARGIN, _MARGIN), size[0] - 2 * _MARGIN, size[1] - 2 * _MARGIN, fill, 1.6)


def _card(face: Face, size: Point) -> Iterator[Shape]:
    (width, height), band = size, 10
    yield _frame(size, "#ffffff")
    yield Box((1.5, 1.5), width - 3, band - 1.5, face.colour, 0.8, 0.15)
    title = f"{face.title} ({face.symbol})" if face.symbol else face.title
    yield from fitted(title, (width / 2, band / 2 + 0.75), (width - 4, band - 2), 3.2, bold=True)
    room = (width - 3, height - band - 3)
    yield from fitted(wording_of(face), (width / 2, (height + band) / 2), room, 2.9)


def _tile(face: Face) -> Iterator[Shape]:
    count = len(face.sides)
    radius, first = (9.7 * math.sqrt(2), -3) if count == 4 else (9.7, -3)
    angles = [(first + 2 * n) * math.pi / count for n in range(count)]
    corners = [(10 + radius * math.cos(a), 10 + radius * math.sin(a)) for a in angles]
    yield from wedges(corners, [(side.mark, side.colour) for side in face.sides], 3.5)


def wedges(
    corners: Sequence[Point], sides: Sequence[tuple[str, str]], size: float
) -> Iterator[Shape]:
    """A tile with a mark and a colour for each side. The first side starts at the first corner."""
    x, y = (sum(parts) / len(corners) for parts in zip(*corners, strict=True))
    for (a, b), (mark, colour) in zip(
        zip(corners, [*corners[1:], corners[0]], strict=True), sides, strict=True
    ):
        yield Outline((a, b, (x, y)), colour, 0.1, PENCIL)
        yield from fitted(mark, ((a[0] + b[0] + x) / 3, (a[1] + b[1] + y) / 3), (size, 9), size)
    yield Outline((*corners, corners[0]))
