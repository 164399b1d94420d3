"""Draws the small pieces. All but hexes are cut along straight lines that they share."""

from __future__ import annotations

from collections.abc import Sequence

from ...present.boards.positions import Point
from ..pictures.shapes import (
    PAPER,
    PENCIL,
    Box,
    Label,
    Outline,
    Picture,
    Shape,
    disc,
    fitted,
    scaled,
    wrapped,
)

TOKEN = 18.0  # millimetres across


def _token(centre: Point, size: float, sign: str, name: str, colour: str) -> list[Shape]:
    (x, y), unit = centre, size / TOKEN
    shapes: list[Shape] = [disc(centre, size / 2 - 0.8, colour)]
    if not sign:
        return [*shapes, *fitted(name, centre, (14 * unit, 9 * unit), 3.8 * unit, bold=True)]
    is_picture = len(sign) == 1 and not sign.isascii()
    room, large = (13 * unit, (9.5 if is_picture else 7) * unit), 8 if is_picture else 5.5
    shapes += fitted(sign, (x, y - 2.6 * unit), room, large * unit, bold=not is_picture)
    return [*shapes, *fitted(name, (x, y + 3.7 * unit), (12 * unit, 5.4 * unit), 2.7 * unit)]


def token(sign: str, name: str, colour: str, is_heavy: bool = False) -> Picture:
    """A disc with a large sign over its name. A heavy one has a thick rim."""
    centre = (TOKEN / 2, TOKEN / 2)
    shapes = _token(centre, TOKEN, sign, name, colour)
    shapes[:1] = [disc(centre, TOKEN / 2 - 1, colour, 1)] if is_heavy else shapes[:1]
    return Picture(TOKEN, TOKEN, tuple(shapes), name)


def coin(faces: Sequence[str], name: str, colour: str) -> Picture:
    """Two faces side by side, to fold back to back."""
    size = 1.5 * TOKEN
    shapes = [*_token((size / 2, size / 2), size, faces[0], name, colour)]
    shapes += _token((1.5 * size, size / 2), size, faces[1], name, colour)
    shapes += [Outline(((size, y), (size, y + 1)), colour=PENCIL) for y in range(0, int(size), 2)]
    return Picture(2 * size, size, tuple(shapes), name)


def slip(title: str, colour: str) -> Picture:
    """A small card with only a name."""
    width, height = 1.75 * TOKEN, TOKEN
    shapes: list[Shape] = [Box((1, 1), width - 2, height - 2, colour, 1.5)]
    shapes += fitted(title, (width / 2, height / 2), (width - 4, height - 4), 3.8, bold=True)
    return Picture(width, height, tuple(shapes), title)


def die_face(sign: str, colour: str) -> Picture:
    """One side of a die. A 6 or a 9 has a full stop, to tell it from the other."""
    shapes: list[Shape] = [Box((1.5, 1.5), TOKEN - 3, TOKEN - 3, colour, 2.5)]
    sign += "." * (sign in ("6", "9"))
    shapes += fitted(sign, (TOKEN / 2, TOKEN / 2), (TOKEN - 5, TOKEN - 5), 9, bold=True)
    return Picture(TOKEN, TOKEN, tuple(shapes), sign)


def placard(title: str, key: Sequence[tuple[str, str]]) -> Picture:
    """The key to a board's signs, to lay beside it. It shrinks if it would not fit a page."""
    width, size, y = 126.0, 3.2, 15.0
    shapes: list[Shape] = [*fitted(title, (width / 2, 7), (width - 10, 8), 5, bold=True)]
    for sign, meaning in key:
        shapes += fitted(sign, (9, y), (12, 5), 1.2 * size, bold=True)
        for line in wrapped(meaning, size, width - 20):
            shapes.append(Label((17, y), line, size, anchor="start"))
            y += 1.25 * size
        y += 1.2
    picture = Picture(width, y + 1, tuple(shapes), title)
    return scaled(picture, min(1, 250 / picture.height))


def tile(outline: tuple[Point, ...], title: str, sign: str, words: str, colour: str) -> Picture:
    """A tile that covers a cell with this outline."""
    width, height = (max(parts) for parts in zip(*outline, strict=True))
    inset = 0.9 if len(outline) == 4 else 0.68
    across, down, x, y = inset * width, inset * height, width / 2, height / 2
    shapes: list[Shape] = [Outline(outline, colour or PAPER)]
    title, head = f"{title} ({sign})" if sign else title, down * (0.36 if words else 1)
    shapes += fitted(title, (x, y - (down - head) / 2), (across, head), width / 7, bold=True)
    shapes += fitted(words, (x, y + head / 2), (across, down - head), width / 9)
    return Picture(width, height, tuple(shapes), title)
