"""Draws hexes, growing maps and the players' own boards, with their corners, edges and tiles."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from operator import itemgetter
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ...machine.data import BoardData
from ...present.phrase import FAINT, GOOD, Phrase, Run, joined
from ...present.scene import Scene
from ...present.tilings import Tile, Tiling, kinds_of
from .canvas import Canvas, Spot
from .grids import Emphasis
from .signs import DrawnOccupants
from .stencils import BARE, HEXES, SQUARES, TILES, Stencil
from .styles import LINE, text_of

_GAP = 2  # between two players' boards
_LONGEST_TITLE = 12  # of a loose tile
_Loose = tuple[Spot, str, Tile]  # a tile that is not yet laid: where it is drawn, and its title
_ROOMY = 8  # in a cell this wide, what stands on a corner may spill to either side


class TiledOccupants(DrawnOccupants):
    """What stands on the cells of a tiling and on their parts. `shown` are the cells to draw."""

    def __init__(self, scene: Scene, board: BoardData) -> None:
        self.tiling = tiling = Tiling(scene, board)
        super().__init__(scene, kinds_of(board), tiling.points(), tiling.is_drawn_as_tile)
        self.laid: Collection[str] = tiling.cells
        self.shown: Collection[str] = tiling.cells
        if tiling.growing:
            held = {place for place, signs in self.signs.items() if signs}
            self.laid = {*tiling.touching(held), *tiling.tiles}
            tiling.unwrap(self.laid)
            self.points = tiling.points()
            middles = [name for name, cell in tiling.written.items() if cell[1:] == (0, 0)]
            self.shown = {*tiling.beside(self.laid), *middles}

    def contents(self) -> str:
        """Text that changes whenever the drawing does."""
        return repr((super().contents(), self.tiling.tiles, self.tiling.loose_tiles()))

    def about(self, place: str) -> Phrase:
        """One place in full. A corner or edge also says what it touches."""
        tiling, kind = self.tiling, self.kind_of(place)
        if kind not in (tiling.parts.get("corners"), tiling.parts.get("edges")):
            return super().about(place)
        signs = (self.signs.get(cell) for cell in tiling.touching([place]))
        near = [joined((s.words or s.least or s.mark for s in each), " ") for each in signs if each]
        return Phrase(super().about(place), (" · beside " * bool(near), FAINT), joined(near))


class _Layout(NamedTuple):
    """Where each cell goes, in one stencil."""

    stencil: Stencil
    corners: dict[str, Spot]  # the top left of each cell's picture
    labels: list[tuple[Spot, Text]]
    width: int
    height: int


def _stencils(tiling: Tiling) -> tuple[Stencil, ...]:
    if tiling.hexes:
        outlined: tuple[Stencil, ...] = HEXES
    else:
        outlined = (*TILES, SQUARES[-1]) if tiling.tiles or "sides" in tiling.parts else SQUARES
    return outlined if tiling.parts or tiling.tiles else (*outlined, *BARE)


def _axis_label(tiling: Tiling, number: int, ways: str) -> str:
    if tiling.growing:
        return f"{ways[number > 0]}{abs(number)}" if number else "0"
    is_lettered = ways == "WE" and max(cell.column for cell in tiling.written.values()) <= 26
    return chr(ord("a") + number - 1) if is_lettered else str(number)


def _board(occupants: TiledOccupants, cells: list[str], stencil: Stencil) -> _Layout:
    """One player's board, or the shared one. Cells with no room for a name get labelled axes."""
    tiling, corners, inked = occupants.tiling, dict[str, Spot](), list[Spot]()
    spill = int("corners" in tiling.parts and stencil.wide >= _ROOMY)
    for name in cells:
        _, column, row = tiling.cells[name]
        x, y = stencil.wide * (2 * column + tiling.hexes * row) // 2, -stencil.tall * row
        extent = [(-spill, 0), (stencil.width - 1 + spill, stencil.height - 1)]
        if name not in occupants.laid:
            extent = stencil.spots["N"] + stencil.spots["M"]
        corners[name] = (x, y)
        inked += [(x + right, y + down) for right, down in extent]
    labels = [] if stencil.spots["N"] else list(_axes(tiling, corners, stencil, inked))
    inked += [(x + n, y) for (x, y), text in labels for n in range(text.cell_len)]
    xs, ys = zip(*inked, strict=True)
    whole = _Layout(stencil, corners, labels, max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
    return _moved(whole, -min(xs), -min(ys))


def _axes(
    tiling: Tiling, corners: dict[str, Spot], stencil: Stencil, inked: list[Spot]
) -> Iterator[tuple[Spot, Text]]:
    """A label before each row and under each column. On hexes they follow the slant."""
    across, down = stencil.middle("M")
    left, bottom = min(x for x, _ in inked), max(y for _, y in inked)
    leftward = sorted(corners, key=corners.__getitem__, reverse=True)
    for row, (x, y) in {tiling.written[name].row: corners[name] for name in leftward}.items():
        label = _axis_label(tiling, row, "SN")
        yield ((x if tiling.hexes else left) - len(label) - 1, y + down), Text(label, FAINT)
    downward = sorted(corners, key=lambda name: corners[name][1])
    for column, (x, y) in {tiling.written[name].column: corners[name] for name in downward}.items():
        label = _axis_label(tiling, column, "WE")
        if len(label) < stencil.wide or column % 5 == 0:
            x += across - (len(label) - 1) // 2 - tiling.hexes * stencil.wide // 2
            yield (x, y + stencil.height if tiling.hexes else bottom + 1), Text(label, FAINT)


def _moved(layout: _Layout, right: int, down: int) -> _Layout:
    return layout._replace(
        corners={name: (x + right, y + down) for name, (x, y) in layout.corners.items()},
        labels=[((x + right, y + down), text) for (x, y), text in layout.labels],
    )


def _layout(
    occupants: TiledOccupants, shown: Collection[str], stencil: Stencil, width: int
) -> _Layout:
    """The boards side by side, as many to a row as fit, with the viewer's first."""
    tiling = occupants.tiling
    seats = sorted({tiling.cells[name].seat for name in shown})
    corners, labels = dict[str, Spot](), list[tuple[Spot, Text]]()
    x = y = right = bottom = 0
    for seat in sorted(seats, key=lambda seat: seat != tiling.theme.me):
        board = _board(occupants, [n for n in shown if tiling.cells[n].seat == seat], stencil)
        if x and x + board.width > width:
            x, y = 0, bottom
        if tiling.owned:
            title = text_of(tiling.theme.one("Player", seat))
            if title.cell_len > board.width:
                title = text_of(tiling.theme.words(f"Player {seat + 1}"))
            title.truncate(board.width + _GAP - 1)
            labels.append(((x + max(board.width - title.cell_len, 0) // 2, y), title))
        board = _moved(board, x, y + tiling.owned)
        corners |= board.corners
        labels += board.labels
        right, bottom = max(right, x + board.width), max(bottom, y + tiling.owned + board.height)
        x += board.width + _GAP
    return _Layout(stencil, corners, labels, right, bottom)


def draw_tiling(
    console: Console,
    occupants: TiledOccupants,
    room: Spot,
    emphasis: Emphasis,
    lit: Collection[str],
    cursor: str | None,
) -> tuple[Canvas, list[Text]]:
    """The drawing, in the largest stencil that fits `room`, and a key to the sides of its tiles."""
    tiling, width = occupants.tiling, room[0]
    shown = sorted({*occupants.shown, *tiling.touching(lit)}, key=tiling.cells.__getitem__)
    sample = HEXES[-1] if tiling.hexes else TILES[-1]
    layout, loose = _arranged(occupants, shown, sample, room)
    if layout.width > width:  # a vast board follows the cursor
        cells = tiling.touching([cursor or ""])
        middle = next((layout.corners[c][0] for c in cells if c in shown), layout.width // 2)
        layout = _moved(layout, -max(min(middle - width // 2, layout.width - width), 0), 0)
    right = max([layout.width, *(x + sample.width for (x, _), _, _ in loose)])
    bottom = max([layout.height, *(y + sample.height for (_, y), _, _ in loose)])
    canvas = Canvas(console, min(right, width), bottom)
    painter = _Painter(canvas, occupants, layout.stencil, emphasis)
    for paint in (painter.outline, painter.cell, painter.laid_tile, painter.parts):
        for name, corner in layout.corners.items():
            paint(name, corner)
    for (x, y), label in layout.labels:
        canvas.write(x, y, label)
    for (x, y), title, tile in loose:
        canvas.write(x - cell_len(title), y + 1, Text(title, FAINT))
        apart = _Painter(canvas, occupants, sample, emphasis)
        apart.outline(None, (x, y))
        apart.tile(tile, (x, y), None)
        painter.key |= apart.key
    return canvas, [entry for _, entry in sorted(painter.key.items(), key=lambda e: e[0] == "/")]


def _arranged(
    occupants: TiledOccupants, shown: Collection[str], sample: Stencil, room: Spot
) -> tuple[_Layout, list[_Loose]]:
    """The largest layout that fits with the loose tiles below or beside it, or else the least."""
    tiles, (width, height) = occupants.tiling.loose_tiles(), room
    longest = max((cell_len(title) for title, _ in tiles), default=0)
    initials = [(title[:1].upper(), tile) for title, tile in tiles]
    if (longest + 2 + sample.width) * len(tiles) > width and len(dict(initials)) == len(tiles):
        tiles, longest = initials, 1
    across = min(longest, _LONGEST_TITLE) + 2 + sample.width
    tried = []
    for stencil in _stencils(occupants.tiling):
        layout = _layout(occupants, shown, stencil, width)
        below = (0, layout.height), max(width // across, 1)
        for (left, top), per_row in (below, ((layout.width, 0), 1)):
            loose = []
            for number, (title, tile) in enumerate(tiles):
                row, column = divmod(number, per_row)
                spot = (left + (column + 1) * across - sample.width, top + row * sample.height)
                loose.append((spot, f"{title[:_LONGEST_TITLE]} ", tile))
            right = max([layout.width, *(x + sample.width for (x, _), _, _ in loose)])
            bottom = max([layout.height, *(y + sample.height for (_, y), _, _ in loose)])
            centred = layout if left else _moved(layout, (right - layout.width) // 2, 0)
            tried.append(((max(right - width, 0), max(bottom - height, 0)), centred, loose))
            if tried[-1][0] == (0, 0):
                return centred, loose
    return min(tried, key=itemgetter(0))[1:]


class _Painter:
    """Paints one cell at a time, given the top left of its picture."""

    def __init__(
        self, canvas: Canvas, occupants: TiledOccupants, stencil: Stencil, emphasis: Emphasis
    ) -> None:
        self.canvas, self.occupants, self.tiling = canvas, occupants, occupants.tiling
        self.stencil, self.emphasis = stencil, emphasis
        self.key: dict[str, Text] = {}
        self._sides: dict[Spot, tuple[str, Run]] = {}  # the title and ink of what tiles put where

    def put(self, spot: Spot, ink: str, style: str, place: str | None = None) -> None:
        if 0 <= spot[0] < self.canvas.width and 0 <= spot[1] < self.canvas.height:
            self.canvas.fill(*spot, ink, style, place)

    def _spots(self, letter: str, corner: Spot) -> list[Spot]:
        return [(corner[0] + x, corner[1] + y) for x, y in self.stencil.spots[letter]]

    def _centred(self, letter: str, corner: Spot, text: Text, place: str) -> None:
        x, y = self.stencil.middle(letter)
        left = corner[0] + x - (text.cell_len - 1) // 2
        self.canvas.write(left, corner[1] + y, text, self.emphasis(place), place)

    def outline(self, name: str | None, corner: Spot) -> None:
        if name is None or name in self.occupants.laid:
            for (x, y), ink in self.stencil.ink.items():
                self.put((corner[0] + x, corner[1] + y), ink, LINE)

    def cell(self, name: str, corner: Spot) -> None:
        occupants, spots, over = self.occupants, self.stencil.spots, self.emphasis(name)
        for spot in (spot for letter in "NMX" for spot in self._spots(letter, corner)):
            self.put(spot, " ", over.replace("bold underline", ""), name)
        if spots["N"]:
            title = self.tiling.theme.title(self.tiling.kind, name).rpartition(" ")[2]
            self._centred("N", corner, Text(title[: len(spots["N"])], FAINT), name)
        signs = occupants.signs.get(name, [])
        first = 1 if spots["X"] else len(signs)
        if signs:
            self._centred("M", corner, occupants.fit(signs[:first], len(spots["M"])), name)
        elif over:
            self._centred("M", corner, Text("+", GOOD), name)
        elif not self.stencil.ink or name not in occupants.laid:
            self._centred("M", corner, Text("·", LINE), name)
        if signs[first:]:
            self._centred("X", corner, occupants.fit(signs[first:], len(spots["X"])), name)

    def laid_tile(self, name: str, corner: Spot) -> None:
        if tile := self.tiling.tiles.get(name):
            self.tile(tile, corner, name)

    def tile(self, tile: Tile, corner: Spot, place: str | None) -> None:
        for at, (sign, title) in enumerate(self.tiling.sides(tile)):
            ink, style = sign.runs[0][0][0], sign.runs[0][1]
            ink = ink if cell_len(ink) == 1 else title.encode("ascii", "replace").decode()[:1]
            self.key[title] = text_of((ink, style), (f" {title}", FAINT))
            spots = self._spots(str(at), corner)
            other, theirs = self._sides.setdefault(spots[0], (title, (ink, style)))
            for spot in spots:
                self.put(spot, *((ink, style) if other == title else ("/", FAINT)), place)
            if other != title:  # a line that two tiles share shows both, the left or upper first
                x, y = spots[(len(spots) - 1) // 2]
                both = [theirs, (ink, style)]
                is_first = y > corner[1] + self.stencil.middle("M")[1] or at == 1
                for right, run in zip((-1, 1), both[:: -1 if is_first else 1], strict=True):
                    self.put((x + right, y), *run, place)
                self.key["/"] = Text("/ unlike sides, left or upper first", FAINT)

    def parts(self, name: str, corner: Spot) -> None:
        for part, letters in (("edges", "012345"), ("sides", "012345"), ("corners", "abcdef")):
            for letter, place in zip(letters, self.tiling.around(name, part), strict=False):
                signs, spots = self.occupants.signs.get(place), self._spots(letter, corner)
                is_roomy = part == "corners" and self.stencil.wide >= _ROOMY
                face = self.occupants.fit(signs or [], 3 if is_roomy else 1)
                if signs and part == "edges":
                    colour = signs[0].mark.runs[0][1]
                    for spot in spots:
                        self.put(spot, "│" if spots[0][0] == spots[-1][0] else "=", colour, place)
                elif signs:
                    face.stylize("bold reverse")
                    if is_roomy and face.cell_len == 1:
                        face = Text.assemble(
                            ("(", face.spans[0].style), face, (")", face.spans[0].style)
                        )
                if signs or self.emphasis(place):
                    self._centred(letter, corner, face if signs else Text("+", GOOD), place)
                elif part != "sides":
                    for spot in spots:
                        self.canvas.claim(*spot, place)
