"""A board of squares or hexes as plain data, from which a screen or a page can draw it.

Positions have `y` growing downward, and the centres of two neighbours lie 1 apart. Each player's
board has its own origin.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from ...model.geometry import Part
from ..phrase import Phrase
from .occupants import Sign
from .positions import Point
from .tilings import Tile, TiledOccupants, Tiling


class Face(NamedTuple):
    """What one side of a tile shows."""

    sign: Phrase
    title: str


class LooseTile(NamedTuple):
    """A tile that may be laid next, with its faces clockwise from the top."""

    title: str
    brief: str  # a direction's initials, or else the title
    faces: tuple[Face, ...]


@dataclass(frozen=True)
class PlanPart:
    """A corner, which is one point, or an edge or a side, which runs between two."""

    name: str
    points: tuple[Point, ...]
    signs: list[Sign]


@dataclass(frozen=True)
class PlanCell:
    """A square or a hex. Its outline, faces and parts run clockwise from the top."""

    name: str
    title: str  # without its owner
    column: int
    row: int  # counted upward
    column_label: str
    row_label: str
    centre: Point
    outline: tuple[Point, ...]
    is_laid: bool  # if not, it is only room for a growing map to grow into
    signs: list[Sign]
    faces: tuple[Face, ...]  # of the tile that lies there, as it is turned
    corners: tuple[PlanPart, ...]  # neighbours list the corners and edges that they share
    edges: tuple[PlanPart, ...]
    sides: tuple[PlanPart, ...]


@dataclass(frozen=True)
class Sheet:
    """One player's board, or the shared one, which has no `seat` and no `title`."""

    seat: int | None
    title: Phrase
    cells: tuple[PlanCell, ...]


@dataclass(frozen=True)
class Plan:
    """Everything that is drawn of one board. The viewer's own sheet comes first."""

    hexes: bool
    sheets: tuple[Sheet, ...]
    loose: tuple[LooseTile, ...]

    @property
    def cells(self) -> list[PlanCell]:
        """The cells of every sheet."""
        return [cell for sheet in self.sheets for cell in sheet.cells]


def plan_of(occupants: TiledOccupants, also: Collection[str] = ()) -> Plan:
    """A growing map is drawn as far as what is laid and its rim, and `also` around these places."""
    tiling, theme = occupants.tiling, occupants.theme
    by_seat: dict[int, list[PlanCell]] = {}
    for name in sorted({*occupants.shown, *tiling.touching(also)}, key=tiling.cells.__getitem__):
        by_seat.setdefault(tiling.cells[name].seat, []).append(_cell(occupants, name))
    sheets = (
        Sheet(seat, theme.one("Player", seat), tuple(by_seat[seat]))
        if tiling.owned
        else Sheet(None, Phrase(), tuple(by_seat[seat]))
        for seat in sorted(by_seat, key=lambda seat: seat != theme.me)
    )
    tiles = tiling.loose_tiles()
    briefs = ["".join(word[0] for word in title.upper().split()) for title, _ in tiles]
    if not any(tile.turns for _, tile in tiles) or len(set(briefs)) < len(tiles):
        briefs = [title for title, _ in tiles]
    loose = (
        LooseTile(title, brief, _faces(tiling, tile))
        for (title, tile), brief in zip(tiles, briefs, strict=True)
    )
    return Plan(tiling.hexes, tuple(sheets), tuple(loose))


def _faces(tiling: Tiling, tile: Tile | None) -> tuple[Face, ...]:
    return tuple(Face(*side) for side in tiling.sides(tile)) if tile else ()


def _cell(occupants: TiledOccupants, name: str) -> PlanCell:
    tiling = occupants.tiling
    (_, column, row), written = tiling.cells[name], tiling.written[name]

    def point(right: float, up: float) -> Point:
        x, y = column + right, row + up
        return (x + y / 2, -y * math.sqrt(3) / 2) if tiling.hexes else (x, -y)

    outline = tuple(point(x / 6, y / 6) for x, y in tiling.lattice.points("corners").values())
    # A hex's first side starts at its first corner, and a square's ends there.
    starts = range(6) if tiling.hexes else range(-1, 3)
    lines = [(outline[at], outline[(at + 1) % len(outline)]) for at in starts]

    def parts(part: Part) -> tuple[PlanPart, ...]:
        return tuple(
            PlanPart(
                place,
                (outline[at],) if part == "corners" else lines[at],
                occupants.signs.get(place, []),
            )
            for at, place in enumerate(tiling.around(name, part))
        )

    return PlanCell(
        name=name,
        title=tiling.theme.title(tiling.kind, name).rpartition(" ")[2],
        column=column,
        row=row,
        column_label=_label(tiling, written.column, "WE"),
        row_label=_label(tiling, written.row, "SN"),
        centre=point(0, 0),
        outline=outline,
        is_laid=name in occupants.laid,
        signs=occupants.signs.get(name, []),
        faces=_faces(tiling, tiling.tiles.get(name)),
        corners=parts("corners"),
        edges=parts("edges"),
        sides=parts("sides"),
    )


def _label(tiling: Tiling, number: int, ways: str) -> str:
    if tiling.growing:
        return f"{ways[number > 0]}{abs(number)}" if number else "0"
    return chr(ord("a") + number - 1) if ways == "WE" and tiling.is_lettered else str(number)
