"""Places the pieces on sheets of paper, in rows that share their cuts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from .pieces import Piece

AREA = (190.0, 264.0)  # three cards by three, which fits A4 and Letter alike
_GAP = 9.0  # between pieces of different sizes, for their cut marks


@dataclass
class Block:
    """Pieces of one size, in rows from the top left. Each is its number in the kit's list."""

    top: float
    width: float
    height: float
    columns: int
    pieces: list[int]

    @property
    def bottom(self) -> float:
        """Where its last row ends."""
        return self.top + -(-len(self.pieces) // self.columns) * self.height


@dataclass
class Sheet:
    """One side of a page."""

    blocks: list[Block] = field(default_factory=list)

    @property
    def used(self) -> float:
        """The height at which something else could start."""
        return self.blocks[-1].bottom + _GAP if self.blocks else 0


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
            top = sheets[-1].used
            room = columns * max(1, int((AREA[1] - top) // height))
            sheets[-1].blocks.append(Block(top, width, height, columns, waiting[:room]))
            waiting = waiting[room:]
    return sheets
