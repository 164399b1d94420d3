"""Fits a board's plan to the terminal: which stencil to use, and where each cell's picture goes."""

from __future__ import annotations

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from ...present.boards.plans import Face, Plan, PlanCell, Sheet
from ...present.phrase import FAINT
from .canvas import Spot
from .stencils import BARE, HEXES, SQUARES, TILES, Stencil
from .styles import text_of

ROOMY = 8  # in a cell this wide, what stands on a corner may spill to either side
_GAP = 2  # between two players' boards
_LONGEST_TITLE = 12  # of a loose tile

Placed = tuple[PlanCell, Spot]  # with the top left of its picture


class Layout(NamedTuple):
    """Where everything goes. The `loose` tiles are drawn in the `loose_stencil`."""

    stencil: Stencil
    cells: list[Placed]
    labels: list[tuple[Spot, Text]]
    width: int
    height: int
    loose: tuple[tuple[Spot, tuple[Face, ...]], ...] = ()

    def moved(self, right: int, down: int) -> Layout:
        """The same, with its cells and labels further right and down."""
        return self._replace(
            cells=[(cell, (x + right, y + down)) for cell, (x, y) in self.cells],
            labels=[((x + right, y + down), text) for (x, y), text in self.labels],
        )


def loose_stencil(plan: Plan) -> Stencil:
    """The shape of a tile that is not yet laid."""
    return HEXES[-1] if plan.hexes else TILES[-1]


def cut(text: Text, width: int) -> Text:
    """The text, ending in an ellipsis if it was too wide."""
    text.truncate(width, overflow="ellipsis")
    return text


def arrange(plan: Plan, room: Spot, focus: str | None) -> Layout:
    """The largest layout that fits with the loose tiles below or beside it, or else the least.

    One that is still too wide is slid so that the place `focus` is in view.
    """
    (width, height), sample = room, loose_stencil(plan)
    titles = [tile.title for tile in plan.loose]
    longest = min(max(map(cell_len, titles), default=0), _LONGEST_TITLE)
    if (longest + 2 + sample.width) * len(titles) > width:  # shorten them, if they stay distinct
        titles = [tile.brief for tile in plan.loose]
        longest = min(max(map(cell_len, titles)), longest)
        shorter = width // len(titles) - 2 - sample.width
        if 1 < shorter < longest and len({title[: shorter - 1] for title in titles}) == len(titles):
            longest = shorter
    across, tried = longest + 2 + sample.width, []
    for stencil in _stencils(plan):
        board = _side_by_side(plan, stencil, width)
        below = (0, board.height), max(width // across, 1)
        for (left, top), per_row in (below, ((board.width, 0), 1)):
            spots = [
                (left + (column + 1) * across - sample.width, top + row * sample.height)
                for row, column in (divmod(n, per_row) for n in range(len(titles)))
            ]
            right = max([board.width, *(x + sample.width for x, _ in spots)])
            bottom = max([board.height, *(y + sample.height for _, y in spots)])
            layout = board.moved(0 if left else _shift(board, min(right, width), focus), 0)
            for (x, y), title in zip(spots, titles, strict=True):
                label = cut(Text(title, FAINT), longest)
                layout.labels.append(((x - 1 - label.cell_len, y + 1), label))
            loose = tuple(zip(spots, (tile.faces for tile in plan.loose), strict=True))
            layout = layout._replace(width=min(right, width), height=bottom, loose=loose)
            if right <= width and bottom <= height:
                return layout
            tried.append(((max(right - width, 0), max(bottom - height, 0)), layout))
    return min(tried, key=itemgetter(0))[1]


def _shift(board: Layout, width: int, focus: str | None) -> int:
    if board.width <= width:
        return (width - board.width) // 2
    near = (
        x
        for cell, (x, _) in board.cells
        if focus in (cell.name, *(part.name for part in (*cell.corners, *cell.edges, *cell.sides)))
    )
    return -max(min(next(near, board.width // 2) - width // 2, board.width - width), 0)


def _stencils(plan: Plan) -> tuple[Stencil, ...]:
    cells = plan.cells
    has_sides = any(cell.faces or cell.sides for cell in cells)
    outlined = HEXES if plan.hexes else (*TILES, *SQUARES[1:]) if has_sides else SQUARES
    if has_sides or any(cell.corners or cell.edges for cell in cells):
        return outlined
    is_brief = all(
        sum(cell_len((sign.least or sign.mark).plain) for sign in cell.signs) <= 1 for cell in cells
    )
    return (*outlined, *(BARE if is_brief else BARE[:-1]))


def _side_by_side(plan: Plan, stencil: Stencil, width: int) -> Layout:
    """The sheets, as many to a row as fit."""
    cells, labels = list[Placed](), list[tuple[Spot, Text]]()
    x = y = right = bottom = 0
    for sheet in plan.sheets:
        board, is_titled = _sheet(sheet, plan.hexes, stencil), sheet.seat is not None
        if x and x + board.width > width:
            x, y = 0, bottom
        if is_titled:
            title = cut(text_of(sheet.title), board.width)
            labels.append(((x + (board.width - title.cell_len) // 2, y), title))
        board = board.moved(x, y + is_titled)
        cells += board.cells
        labels += board.labels
        right, bottom = max(right, x + board.width), max(bottom, y + is_titled + board.height)
        x += board.width + _GAP
    return Layout(stencil, cells, labels, right, bottom)


def _sheet(sheet: Sheet, hexes: bool, stencil: Stencil) -> Layout:
    """Cells with no room for a name get labelled axes."""
    cells, inked = list[Placed](), list[Spot]()
    for cell in sheet.cells:
        x, y = round(stencil.wide * cell.centre[0]), -stencil.tall * cell.row
        spill = int(bool(cell.corners) and stencil.wide >= ROOMY)
        extent = [(-spill, 0), (stencil.width - 1 + spill, stencil.height - 1)]
        if not cell.is_laid:
            extent = stencil.spots["N"] + stencil.spots["M"]
        cells.append((cell, (x, y)))
        inked += [(x + right, y + down) for right, down in extent]
    labels = [] if stencil.spots["N"] else list(_axes(cells, hexes, stencil, inked))
    inked += [(x + n, y) for (x, y), text in labels for n in range(text.cell_len)]
    xs, ys = zip(*inked, strict=True)
    whole = Layout(stencil, cells, labels, max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
    return whole.moved(-min(xs), -min(ys))


def _axes(
    cells: list[Placed], hexes: bool, stencil: Stencil, inked: list[Spot]
) -> Iterator[tuple[Spot, Text]]:
    """A label before each row and under each column. On hexes they follow the slant."""
    across, down = stencil.middle("M")
    left, bottom = min(x for x, _ in inked), max(y for _, y in inked)
    leftward = sorted(cells, key=itemgetter(1), reverse=True)
    taken = set[Spot]()
    for label, (x, y) in {cell.row_label: spot for cell, spot in leftward}.items():
        start = (x if hexes else left) - len(label) - 1
        taken |= {(start + n, y + down) for n in range(-1, len(label) + 1)}
        yield (start, y + down), Text(label, FAINT)
    downward = sorted(cells, key=lambda placed: placed[1][1])
    for cell, (x, y) in {placed[0].column: placed for placed in downward}.values():
        label = cell.column_label
        if len(label) < stencil.wide or cell.column % 5 == 0:
            x += across - (len(label) - 1) // 2 - hexes * stencil.wide // 2
            y = y + stencil.height if hexes else bottom + 1
            y += any((x + n, y) in taken for n in range(len(label)))
            yield (x, y), Text(label, FAINT)
