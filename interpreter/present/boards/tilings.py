"""A board of squares or hexes in one view: where its places lie, and the tiles laid on them."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ...machine.data import BoardData, Description, Item, TilingData, items_of
from ...model.geometry import PARTS, Cell, Lattice
from ..phrase import FAINT, Phrase, joined
from ..scene import Scene, SceneCell
from .occupants import Occupants
from .positions import Point


def kinds_of(board: BoardData) -> list[str]:
    """The kind of a board's places, then those of its corners, edges and sides."""
    return [board["kind"], *(board["tiling"]["parts"].values() if "tiling" in board else ())]


def drawn_kinds(description: Description) -> set[str]:
    """The kinds whose members are places on some board."""
    return {kind for board in description["boards"] for kind in kinds_of(board)}


class Tile(NamedTuple):
    """A piece with a list of `sides`, as it lies."""

    kind: str
    value: Item
    turns: int = 0  # clockwise, by a side each


class Tiling:
    """One view of a grid, or of a board that has a `tiling`.

    `cells` has each square or hex. On a growing map they are placed so that what is laid is whole.
    """

    def __init__(self, scene: Scene, board: BoardData) -> None:
        self.scene, self.theme, self.kind = scene, scene.theme, board["kind"]
        tiling = board.get("tiling") or TilingData(hexes=False, growing=False, parts={})
        members = scene.theme.members[board["kind"]]
        self.hexes, self.growing, self.parts = tiling["hexes"], tiling["growing"], tiling["parts"]
        self.lattice = Lattice(range(0), range(0), self.hexes)  # only for its directions
        self.owned = "owner" in self.theme.kinds[self.kind]["attributes"]
        self.cells = {
            name: Cell(*(int(str(m["attributes"].get(n, 0))) for n in ("owner", "column", "row")))
            for name, m in members.items()
        }
        self.written = dict(self.cells)  # as the rulebook counts them
        self.is_lettered = all(cell.column <= 26 for cell in self.cells.values())
        self._tile_kinds = {
            name
            for name, kind in self.theme.kinds.items()
            if "sides" in kind["attributes"] and name != self.kind
            if all(
                len(items_of(m["attributes"]["sides"])) == len(self.lattice.steps)
                for m in kind["members"]
            )
        }
        self.tiles: dict[str, Tile] = {}
        turns: dict[str, int] = {}
        for cell in scene.cells:
            if cell.store["indexes"] == [self.kind] and cell.values:
                place = str(cell.index[0][1])
                if cell.kind in self._tile_kinds:
                    self.tiles[place] = Tile(cell.kind, cell.values[0])
                elif self.is_drawn_as_tile(cell):
                    ways = list(self.theme.members[cell.kind])
                    turns[place] = ways.index(str(cell.values[0]))
        for place, tile in self.tiles.items():
            self.tiles[place] = tile._replace(turns=turns.get(place, 0))

    def is_drawn_as_tile(self, cell: SceneCell) -> bool:
        """Whether it holds a place's tile, or the way that the tile faces."""
        if cell.store["indexes"] != [self.kind] or not self._tile_kinds:
            return False
        is_facing = cell.name == "facing" and cell.kind in self.theme.members
        return is_facing or (cell.kind in self._tile_kinds and bool(cell.values))

    def sides(self, tile: Tile) -> list[tuple[Phrase, str]]:
        """The sign and title of what each side shows, clockwise from the top."""
        theme, member = self.theme, self.theme.members[tile.kind][str(tile.value)]
        kind, sides = theme.kinds[tile.kind]["attributes"]["sides"], member["attributes"]["sides"]
        shown = [(theme.sign(kind, side), theme.title(kind, side)) for side in items_of(sides)]
        return [shown[(at - tile.turns) % len(shown)] for at in range(len(shown))]

    def loose_tiles(self) -> list[tuple[str, Tile]]:
        """What may be laid next, each with a title: one tile every way round, or a few on offer."""
        zones = [
            cell
            for cell in self.scene.cells
            if cell.kind in self._tile_kinds and self.kind not in cell.store["indexes"]
            if cell.owner in (None, self.theme.me) and cell.unseen == 0 and not cell.is_spent
            if 0 < len(cell.values) <= len(self.lattice.steps)
        ]
        if held := next((zone for zone in zones if zone.store["shape"] == "slot"), None):
            stores = self.theme.description["stores"]
            facing = (s for s in stores if s["name"] == "facing" and s["indexes"] == [self.kind])
            kind = next((s["kind"] for s in facing), "")
            ways = [self.theme.title(kind, way) for way in self.theme.members.get(kind, ())]
            if ways:
                return [(way, Tile(held.kind, held.values[0], n)) for n, way in enumerate(ways)]
        tiles = dict.fromkeys(Tile(zone.kind, value) for zone in zones for value in zone.values)
        return [(self.theme.title(tile.kind, tile.value), tile) for tile in tiles]

    def around(self, cell: str, part: str) -> list[str]:
        """A cell's corners, edges or sides, clockwise from the top, if the board has them."""
        attributes = self.theme.members[self.kind][cell]["attributes"]
        return [str(name) for name in items_of(attributes[part])] if part in self.parts else []

    def touching(self, places: Collection[str]) -> list[str]:
        """The cells that are among these places, or have a corner, edge or side that is."""
        parts = set(places) - self.cells.keys()
        return [
            cell
            for cell in self.cells
            if cell in places
            or (parts and any(not parts.isdisjoint(self.around(cell, p)) for p in self.parts))
        ]

    def unwrap(self, laid: Iterable[str]) -> None:
        """Moves the seam of a growing map into the widest gap between what is laid."""
        cells = [self.written[name] for name in laid]
        for axis in ("column", "row") if cells else ():
            size = len({getattr(cell, axis) for cell in self.written.values()})
            used = sorted({getattr(cell, axis) for cell in cells})
            pairs = zip([used[-1] - size, *used], used, strict=False)
            gap, first = max((after - before, after) for before, after in pairs)
            start = first - gap // 2
            self.cells = {
                name: cell._replace(**{axis: start + (getattr(cell, axis) - start) % size})
                for name, cell in self.cells.items()
            }

    def beside(self, cells: Iterable[str]) -> set[str]:
        """These cells, and those next to them."""
        names = {cell: name for name, cell in self.cells.items()}
        steps = [(0, 0), *self.lattice.steps.values()]
        near = (
            Cell(seat, column + x, row + y)
            for seat, column, row in map(self.cells.__getitem__, cells)
            for x, y in steps
        )
        return {names[cell] for cell in near if cell in names}

    def points(self) -> dict[str, Point]:
        """The position of every cell and part. The players' boards lie side by side."""
        columns, rows = ({cell[n] for cell in self.cells.values()} for n in (1, 2))
        left, top = min(columns, default=0), max(rows, default=0)
        found: dict[str, Point] = {}
        offsets = {part: self.lattice.points(part).values() for part in PARTS if part in self.parts}
        for name, (seat, column, row) in self.cells.items():
            x = column - left + seat * (len(columns) + len(rows)) + self.hexes * row / 2
            found[name] = (x, top - row)
            for part, points in offsets.items():
                for place, (right, up) in zip(self.around(name, part), points, strict=False):
                    found[place] = (x + (right + self.hexes * up / 2) / 6, top - row - up / 6)
        return found


class TiledOccupants(Occupants):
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
