"""Draws a board of squares or hexes."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...present.boards.plans import PlanCell, Sheet
from ...present.boards.positions import Point
from ...present.boards.tilings import TiledOccupants
from .pieces import wedges
from .shapes import INK, PAPER, PENCIL, Label, Outline, Picture, Shape, disc, fitted, tint
from .signs import colour_of, written

_ROOM, _LARGEST_CELL, _MARGIN = (160, 130), 20, 6


def sheet_picture(sheet: Sheet, occupants: TiledOccupants, title: str) -> Picture:
    """Squares are named along the rim, and each hex has its name inside."""
    xs, ys = zip(*(point for cell in sheet.cells for point in cell.outline), strict=True)
    left, top, across, down = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
    hexes = occupants.tiling.hexes
    unit = min(_ROOM[0] / across, _ROOM[1] / down, _LARGEST_CELL if hexes else 13)

    def at(point: Point) -> Point:
        return _MARGIN + (point[0] - left) * unit, _MARGIN + (point[1] - top) * unit

    shapes = [shape for cell in sheet.cells for shape in _cell(cell, occupants, at, unit)]
    parts = {p.name: p for c in sheet.cells for p in (*c.edges, *c.corners) if p.signs}
    for part in sorted(parts.values(), key=lambda part: -len(part.points)):
        (x1, y1), (x2, y2) = at(part.points[0]), at(part.points[-1])
        middle, radius = ((x1 + x2) / 2, (y1 + y2) / 2), unit / (7 if x1 == x2 and y1 == y2 else 10)
        shapes += [Outline(((x1, y1), (x2, y2)), weight=unit / 14)]
        shapes += [disc(middle, radius, colour_of(part.signs))]
        shapes += fitted(written(part.signs, False), middle, (1.6 * radius,) * 2, radius, True)
    width, height = across * unit + 2 * _MARGIN, down * unit + 2 * _MARGIN
    if not hexes:
        size = min(3.2, unit / 2)
        columns = {at(cell.centre)[0]: cell.column_label for cell in sheet.cells}
        rows = {at(cell.centre)[1]: cell.row_label for cell in sheet.cells}
        shapes += [Label((x, height - 3), text, size) for x, text in columns.items()]
        shapes += [Label((_MARGIN - 1, y), text, size, anchor="end") for y, text in rows.items()]
    return Picture(width, height, tuple(shapes), title)


def _cell(
    cell: PlanCell, occupants: TiledOccupants, at: Callable[[Point], Point], unit: float
) -> Iterator[Shape]:
    theme, hexes = occupants.theme, occupants.tiling.hexes
    corners, (x, y) = tuple(map(at, cell.outline)), at(cell.centre)
    ground = tint(theme.style(occupants.kind, cell.name))
    is_pictured = all(not sign.mark.plain.isascii() for sign in cell.signs)
    fill = colour_of(cell.signs) if ground == PAPER and not is_pictured else ground
    yield Outline(corners, fill, 0.3 if cell.is_laid else 0.1, INK if cell.is_laid else PENCIL)
    if cell.faces:
        sides = [(face.sign.plain, tint(str(face.sign.runs))) for face in cell.faces]
        yield from wedges(corners if hexes else (corners[-1], *corners[:-1]), sides, unit / 5)
    if hexes:
        yield Label((x, y - 0.28 * unit), cell.title, min(2.8, unit / 4), colour=PENCIL)
    words = written(cell.signs, unit >= 15 and not is_pictured)
    size = unit * (0.7 if is_pictured else 0.45 if len(words) < 4 else 0.18)
    yield from fitted(words, (x, y), (0.85 * unit, 0.9 * unit), size, bold=not is_pictured)
