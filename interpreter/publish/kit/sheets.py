"""Places the pieces on sheets of paper, in rows that share their cuts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from .pieces import Piece

AREA = (190.0, 264.0)  # three cards by three, which fits A4 and Letter alike
_GAP = 9.0  # between pieces of different sizes, for their cut marks
_MARK = 3.5  # the room that a cut mark takes


@dataclass
class Block:
    """Pieces of one size, in rows from the top left. Each is its number in the kit's list."""

    left: float
    top: float
    width: float
    height: float
    columns: int
    pieces: list[int]

    @property
    def bottom(self) -> float:
        """Where its last row ends."""
        return self.top + -(-len(self.pieces) // self.columns) * self.height

    @property
    def vacant(self) -> range:
        """The columns that are empty in its last row."""
        return range(len(self.pieces) % self.columns or self.columns, self.columns)


@dataclass
class Sheet:
    """One side of a page."""

    blocks: list[Block] = field(default_factory=list)

    @property
    def used(self) -> float:
        """The height at which something else could start."""
        return max((block.bottom + _GAP for block in self.blocks), default=0)


def imposed(pieces: Sequence[Piece]) -> list[Sheet]:
    """Every copy of every piece, the largest first."""
    sheets: list[Sheet] = []
    order = sorted(range(len(pieces)), key=lambda n: pieces[n].size[::-1], reverse=True)
    for (width, height), alike in groupby(order, key=lambda n: pieces[n].size):
        waiting = [n for n in alike for _ in range(pieces[n].copies)]
        columns = max(1, int(AREA[0] // width))
        while waiting:
            if not sheets or sheets[-1].used + height > AREA[1]:
                sheets.append(Sheet())
            left, top = (AREA[0] - columns * width) / 2, sheets[-1].used
            room = columns * max(1, int((AREA[1] - top) // height))
            sheets[-1].blocks.append(Block(left, top, width, height, columns, waiting[:room]))
            waiting = waiting[room:]
    if len(sheets) > 1 and (tucked := _tucked(sheets[-1], sheets[-2])):
        sheets.pop()
        sheets[-1].blocks += tucked
    return sheets


def _tucked(last: Sheet, before: Sheet) -> list[Block]:
    """All of a sheet's pieces, in the places that a row of larger ones leaves empty, or none.

    They keep inside those places, so that no cut between the larger pieces runs through them.
    """
    spaces = [(block, n) for block in before.blocks for n in block.vacant]
    found = []
    for small in last.blocks:
        waiting = small.pieces
        while waiting:
            if not spaces:
                return []
            large, n = spaces.pop(0)
            columns = int((large.width - 2 * _MARK) // small.width)
            rows = int((large.height - 2 * _MARK) // small.height)
            if columns > 0 and rows > 0:
                left = large.left + n * large.width + (large.width - columns * small.width) / 2
                top = large.bottom - (large.height + rows * small.height) / 2
                some, waiting = waiting[: columns * rows], waiting[columns * rows :]
                found.append(Block(left, top, small.width, small.height, columns, some))
    return found
