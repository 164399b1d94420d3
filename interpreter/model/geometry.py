"""Lattices of squares and hexes: where each cell lies, and its corners, edges and sides.

Hexes stand on a point, and each row lies half a hex to the right of the row below. So a column
leans to the right, and a step is the same columns and rows from every hex.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Step = tuple[int, int]  # columns to the right, and rows up
Part = Literal["corners", "edges", "sides"]
PARTS: tuple[Part, ...] = ("corners", "edges", "sides")

# Each runs clockwise from the top.
_SQUARE_STEPS = {"n": (0, 1), "e": (1, 0), "s": (0, -1), "w": (-1, 0)}
_HEX_STEPS = {"ne": (0, 1), "e": (1, 0), "se": (1, -1), "sw": (0, -1), "w": (-1, 0), "nw": (-1, 1)}
# From the middle of a cell, in sixths of a step.
_SQUARE_CORNERS = {"ne": (3, 3), "se": (3, -3), "sw": (-3, -3), "nw": (-3, 3)}
_HEX_CORNERS = {
    "n": (-2, 4),
    "ne": (2, 2),
    "se": (4, -2),
    "s": (2, -4),
    "sw": (-2, -2),
    "nw": (-4, 2),
}


class Cell(NamedTuple):
    """A square or a hex. On a board that nobody owns, `seat` is 0."""

    seat: int
    column: int
    row: int


@dataclass(frozen=True)
class Lattice:
    """The shape of a board whose places are squares or hexes."""

    columns: range
    rows: range
    hexes: bool = False
    hexagon: bool = False  # two corners of the rhombus are cut off
    seats: int = 0  # how many players have one each, or 0 if it is shared
    growth: int = 0  # how many places a growing map can be laid to, or 0 if it has a rim

    @classmethod
    def growing(cls, growth: int, hexes: bool) -> Lattice:
        """A map with no rim. It is a torus, wide enough that what is laid cannot meet itself."""
        reach = (growth + 1) // 2
        return cls(range(-reach, reach + 1), range(-reach, reach + 1), hexes, growth=growth)

    @staticmethod
    def most_growth(area: int) -> int:
        """How far a map can grow if it may have this many cells."""
        return (math.isqrt(area) - 1) // 2 * 2

    @property
    def area(self) -> int:
        """How many cells it has. Unlike `cells`, this is quick for a board of any size."""
        columns, rows = (side.stop - side.start for side in (self.columns, self.rows))
        cut = (columns // 2) * (columns // 2 + 1) if self.hexagon else 0
        return (columns * rows - cut) * max(self.seats, 1)

    @property
    def box(self) -> Iterator[Cell]:
        """Every seat, column and row in order, those that a hexagon lacks included."""
        ranges = range(max(self.seats, 1)), self.columns, self.rows
        return itertools.starmap(Cell, itertools.product(*ranges))

    @cached_property
    def cells(self) -> dict[Cell, int]:
        """Each cell, with the value of its member."""
        side = len(self.columns) // 2 + 1
        kept = (c for c in self.box if not self.hexagon or side < c.column + c.row < 3 * side)
        return {cell: value for value, cell in enumerate(kept)}

    @property
    def steps(self) -> dict[str, Step]:
        """The steps to a cell's neighbours, by compass point, clockwise from the top."""
        return _HEX_STEPS if self.hexes else _SQUARE_STEPS

    def beyond(self, cell: Cell, step: Step) -> int | None:
        """The value of the cell that lies a step away, or None if that is off the board."""
        column, row = cell.column + step[0], cell.row + step[1]
        if self.growth:
            first, size = self.columns.start, len(self.columns)
            column, row = (first + (n - first) % size for n in (column, row))
        return self.cells.get(Cell(cell.seat, column, row))

    def links(self, steps: tuple[Step, ...]) -> tuple[tuple[int, ...], ...]:
        """For each cell, the cells that these steps lead to."""
        near = ((self.beyond(cell, step) for step in steps) for cell in self.cells)
        return tuple(tuple(value for value in row if value is not None) for row in near)

    def points(self, part: Part) -> dict[str, Step]:
        """Where these parts lie, by compass point, in sixths of a step from a cell's middle."""
        if part == "corners":
            return _HEX_CORNERS if self.hexes else _SQUARE_CORNERS
        out = 3 if part == "edges" else 1  # two cells share an edge, but each has its own side
        return {name: (out * x, out * y) for name, (x, y) in self.steps.items()}

    def parts(self, part: Part) -> list[tuple[int, ...]]:
        """For each cell, the numbers of its corners, edges or sides, clockwise from the top."""
        numbers: dict[tuple[int, int, int], int] = {}
        around = 6 * (len(self.columns) if self.growth else len(self.cells) + 2)
        return [
            tuple(
                numbers.setdefault(
                    (seat, (6 * column + x) % around, (6 * row + y) % around), len(numbers)
                )
                for x, y in self.points(part).values()
            )
            for seat, column, row in self.cells
        ]

    def ends(self) -> dict[int, tuple[int, int]]:
        """The two corners of each edge."""
        found = {}
        for corners, edges in zip(self.parts("corners"), self.parts("edges"), strict=True):
            for at, edge in enumerate(edges):
                other = (at + 1) % 6 if self.hexes else at - 1
                found[edge] = (min(corners[at], corners[other]), max(corners[at], corners[other]))
        return found
