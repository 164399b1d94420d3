"""Boards, enlarged until the pieces fit on them, and shared out among pages."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ...present.positions import Point
from ..pictures.boards import BoardPicture
from ..pictures.shapes import Box, Outline, Picture, scaled
from .chits import TOKEN

PANEL = (190.0, 245.0)  # the most of a board that a page holds, on A4 and on Letter alike
_MOST_PAGES = 6  # for a map; a grid takes as many as its pieces need
_FOR_TILES = 27.0  # the least width of a cell on which tiles are laid


@dataclass(frozen=True)
class Board:
    """`picture` is at its real size. A `sideways` page is `PANEL` turned on its side."""

    title: str
    picture: Picture
    key: tuple[tuple[str, str], ...]
    across: int
    down: int
    sideways: bool
    cell: tuple[Point, ...]  # the outline of a square or hex, from its own corner


def enlarged(board: BoardPicture, is_grid: bool, holds_tiles: bool) -> Board:
    """On the fewest pages that give each place room for a piece, and then filling those."""
    picture = board.picture
    if is_grid:
        least = (_FOR_TILES if holds_tiles else TOKEN + 1) / min(_extent(_cell(picture)))
    else:
        boxes = [shape for shape in picture.shapes if isinstance(shape, Box)]
        least = (TOKEN - 2) / min(min(box.width, box.height) for box in boxes)
        least = max(least, 2) if len(boxes) > 8 else least
    while True:
        _, across, down, sideways = min(_pages(picture, least, turn) for turn in (False, True))
        if is_grid or across * down <= _MOST_PAGES:
            break
        least *= 0.95
    width, height = PANEL[::-1] if sideways else PANEL
    scale = min(across * width / picture.width, down * height / picture.height, 1.6 * least)
    picture = scaled(picture, scale)
    cell = _cell(picture) if is_grid else ()
    return Board(board.title, picture, board.key, across, down, sideways, cell)


def _pages(picture: Picture, scale: float, sideways: bool) -> tuple[int, int, int, bool]:
    width, height = PANEL[::-1] if sideways else PANEL
    across = math.ceil(picture.width * scale / width)
    down = math.ceil(picture.height * scale / height)
    return across * down, across, down, sideways


def _cell(picture: Picture) -> tuple[Point, ...]:
    points = next(shape.points for shape in picture.shapes if isinstance(shape, Outline))
    left, top = (min(parts) for parts in zip(*points, strict=True))
    return tuple((round(x - left, 2), round(y - top, 2)) for x, y in points)


def _extent(outline: tuple[Point, ...]) -> list[float]:
    return [max(parts) for parts in zip(*outline, strict=True)]
