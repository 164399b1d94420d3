"""A picture as plain shapes. Lengths are millimetres on a page, and `y` grows downward.

Colour is only ever a tint under black lines and words, so that it reads in black and white.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

from ...present.boards.positions import Point

INK, PAPER, PENCIL = "#000000", "#ffffff", "#666666"
LINE_HEIGHT = 1.22  # of the size of the letters


@dataclass(frozen=True)
class Box:
    """A rectangle from its top left corner. With enough `rounding` it is a disc."""

    corner: Point
    width: float
    height: float
    fill: str = PAPER
    rounding: float = 0
    weight: float = 0.3  # of its outline


@dataclass(frozen=True)
class Outline:
    """A line through some points. With a `fill` it is closed."""

    points: tuple[Point, ...]
    fill: str | None = None
    weight: float = 0.3
    colour: str = INK


@dataclass(frozen=True)
class Label:
    """One line of text, whose height is centred on `at`."""

    at: Point
    text: str
    size: float
    bold: bool = False
    anchor: Literal["start", "middle", "end"] = "middle"
    colour: str = INK


Shape = Box | Outline | Label


@dataclass(frozen=True)
class Picture:
    """Shapes, the last on top. `description` is for those who cannot see it."""

    width: float
    height: float
    shapes: tuple[Shape, ...]
    description: str


def disc(centre: Point, radius: float, fill: str = PAPER, weight: float = 0.3) -> Box:
    """A circle."""
    corner = (centre[0] - radius, centre[1] - radius)
    return Box(corner, 2 * radius, 2 * radius, fill, radius, weight)


def tint(style: str) -> str:
    """The colour in a style of `present`, made pale enough to write on."""
    found = re.search(r"#([0-9a-fA-F]{6})\b", style)
    if not found:
        return PAPER
    return "#" + bytes(255 - (255 - part) * 9 // 20 for part in bytes.fromhex(found[1])).hex()


def width_of(text: str, size: float, bold: bool = False) -> float:
    """A generous guess for a sans-serif font, since the reader's is not known."""
    return size * (1.1 if bold else 1) * sum(map(_advance, text))


def _advance(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if letter in "mwMW@%" or ord(letter) >= 0x2190:
        return 1 if not letter.isascii() else 0.9
    return 0.32 if letter in " .,;:'!|()fijlrtI" else 0.7 if letter.isupper() else 0.58


def wrapped(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    """Lines that fit the width. A script without spaces is broken between its letters."""
    lines = [""]
    for word in re.findall(r"\s*(?:[\u2e80-\U0003ffff]|[^\s\u2e80-\U0003ffff]{1,24})", text):
        if lines[-1] and width_of(lines[-1] + word, size, bold) > width:
            lines.append("")
        lines[-1] = (lines[-1] + word).lstrip()
    return [line for line in lines if line]


def fitted(text: str, centre: Point, room: Point, size: float, bold: bool = False) -> list[Label]:
    """Centred lines, in the largest letters up to `size` that fit the room's width and height."""
    while True:
        lines = wrapped(text, size, room[0], bold)
        widest = max((width_of(line, size, bold) for line in lines), default=0)
        if size < 0.3 or (widest <= room[0] and len(lines) * size * LINE_HEIGHT <= room[1]):
            break
        size *= 0.92
    top = centre[1] - (len(lines) - 1) * size * LINE_HEIGHT / 2
    return [
        Label((centre[0], top + n * size * LINE_HEIGHT), line, size, bold)
        for n, line in enumerate(lines)
    ]


def scaled(picture: Picture, by: float) -> Picture:
    """Larger or smaller. Lines thicken less than the rest grows."""

    def at(point: Point) -> Point:
        return point[0] * by, point[1] * by

    def grown(shape: Shape) -> Shape:
        if isinstance(shape, Label):
            return replace(shape, at=at(shape.at), size=shape.size * by)
        weight = shape.weight * by**0.5
        if isinstance(shape, Outline):
            return replace(shape, points=tuple(map(at, shape.points)), weight=weight)
        width, height = at((shape.width, shape.height))
        return Box(at(shape.corner), width, height, shape.fill, shape.rounding * by, weight)

    width, height = at((picture.width, picture.height))
    return Picture(width, height, tuple(map(grown, picture.shapes)), picture.description)
