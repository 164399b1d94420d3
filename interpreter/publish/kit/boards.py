"""Boards, enlarged until the pieces fit on them, and shared out among pages."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...present.boards.positions import Point
from ..pictures.boards import BoardPicture
from ..pictures.shapes import Box, Label, Outline, Picture, scaled, width_of
from .chits import TOKEN

PANEL = (190.0, 245.0)  # the most of a board that a page holds, on A4 and on Letter alike
_MOST_PAGES = 6  # for a map; a grid takes as many as its pieces need
_SIZES = 8  # that are tried, since a smaller board leaves more choice of where to cut it
_CLEAR = 0.5  # between a seam and a place
_FOR_TILES = 27.0  # the least width of a cell on which tiles are laid


@dataclass(frozen=True)
class Board:
    """`picture` is at its real size. A `sideways` page is `PANEL` turned on its side."""

    title: str
    picture: Picture
    key: tuple[tuple[str, str], ...]
    rows: tuple[float, ...]  # where each row of pages starts, and then where the last ends
    columns: tuple[tuple[float, ...], ...]  # the same for the pages of each row
    sideways: bool
    cell: tuple[Point, ...]  # the outline of a square or hex, from its own corner


def enlarged(board: BoardPicture, is_grid: bool, holds_tiles: bool) -> Board:
    """On the fewest pages that give each place room for a piece, with seams between the places."""
    picture = board.picture
    if is_grid:
        least = needed = (_FOR_TILES if holds_tiles else TOKEN + 1) / min(_extent(_cell(picture)))
    else:
        boxes = [shape for shape in picture.shapes if isinstance(shape, Box)]
        needed = (TOKEN - 2) / min(min(box.width, box.height) for box in boxes)
        least = max(needed, 2) if len(boxes) > 8 else needed
    while True:
        _, across, down, sideways = min(_pages(picture, least, turn) for turn in (False, True))
        if is_grid or across * down <= _MOST_PAGES:
            break
        least *= 0.95
    width, height = PANEL[::-1] if sideways else PANEL
    most = min(across * width / picture.width, down * height / picture.height, 1.6 * least)
    smallest, spans, plans = max(min(needed, least), 0.7 * most), list(_spans(picture)), []
    for step in range(_SIZES):
        scale = most - (most - smallest) * step / (_SIZES - 1)
        cut, ys = _seams([y for _, y in spans], picture.height, height / scale)
        bands = (
            [x for x, y in spans if is_grid or (y[0] < bottom and y[1] > top)]
            for top, bottom in pairwise(ys)
        )
        cuts, xs = zip(*(_seams(band, picture.width, width / scale) for band in bands), strict=True)
        plans.append((cut + (cuts[0] if is_grid else sum(cuts)), step, scale, xs, ys))
    *_, scale, xs, ys = min(plans)
    picture = scaled(picture, scale)
    rows, *columns = (tuple(at * scale for at in seams) for seams in (ys, *xs))
    cell = _cell(picture) if is_grid else ()
    return Board(board.title, picture, board.key, rows, tuple(columns), sideways, cell)


def _spans(picture: Picture) -> Iterator[tuple[Point, Point]]:
    """How far each place and each line of words reaches, across and down."""
    for shape in picture.shapes:
        if isinstance(shape, Box):
            (x, y), (width, height) = shape.corner, (shape.width, shape.height)
            yield (x - _CLEAR, x + width + _CLEAR), (y - _CLEAR, y + height + _CLEAR)
        elif isinstance(shape, Label):
            (x, y), half = shape.at, width_of(shape.text, shape.size, shape.bold) / 2
            yield (x - half, x + half), (y - shape.size / 2, y + shape.size / 2)
        elif shape.fill:
            xs, ys = zip(*shape.points, strict=True)
            yield (min(xs), max(xs)), (min(ys), max(ys))


def _seams(spans: Sequence[Point], size: float, room: float) -> tuple[int, list[float]]:
    """How many spans are cut, and where, to divide a length into parts that each fit the room."""
    tally = Counter((round(start, 3), round(end, 3)) for start, end in spans)

    def cut_at(at: float) -> int:
        return sum(n for (start, end), n in tally.items() if start + 0.01 < at < end - 0.01)

    seams = [0.0]
    for left in range(math.ceil(size / room - 1e-9) - 1, 0, -1):
        low, high = max(seams[-1], size - left * room), min(seams[-1] + room, size)
        even = seams[-1] + (size - seams[-1]) / (left + 1)
        edges = {at for span in tally for at in span if low <= at <= high}
        seams.append(min({even, *edges}, key=lambda at: (cut_at(at), abs(at - even), at)))
    return sum(map(cut_at, seams[1:])), [*seams, size]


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
