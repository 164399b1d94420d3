"""Boards as renderables, drawn with what stands on them."""

from __future__ import annotations

from collections.abc import Collection

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import SegmentLines

from ...machine.data import BoardData, items_of
from ...present.boards.positions import points_of
from ...present.phrase import ACCENT, FAINT, GOOD, Phrase
from ...present.scene import Scene
from .canvas import Canvas, Spot
from .grids import draw_grid, has_chessmen, word_width
from .lines import Block, clipped, flowed, prose, segments, trimmed
from .maps import draw_map
from .signs import DrawnOccupants
from .styles import CHANGED, CURSOR, LIT
from .tilings import DrawnTiling, draw_tiling

_TALL = 22  # rows that a board and its key may always take
_NAMED = 24  # the longest list of changed places that the key gives


class Drawing:
    """A board, fitted to the width given and if possible, with its key, to `height` lines."""

    def __init__(self, scene: Scene, board: BoardData, height: int) -> None:
        self.board, self.name, self.kind, self.height = board, board["name"], board["kind"], height
        self.occupants = (
            DrawnTiling(scene, board)
            if "tiling" in board
            else DrawnOccupants(scene, [self.kind], points_of(scene.theme, board))
        )
        self.is_regular = bool(board["size"]) or "tiling" in board  # so arrows can move over it
        self.lit: Collection[str] = ()
        self.cursor: str | None = None
        self._drawn: tuple[object, Canvas, Block] | None = None  # with what it depended on
        self._key_rows: dict[Spot, int] = {}  # for each size, how many to leave for the key

    def _emphasis(self, place: str) -> str:
        if place == self.cursor or place in self.lit:
            return CURSOR if place == self.cursor else LIT
        return CHANGED if place in self.occupants.changed else ""

    def fit_into(self, rows: int) -> None:
        """Sets the height for a column of so many rows, where a tall one also holds the table."""
        theme = self.occupants.theme
        has_cards_to_read = (
            rows > _TALL
            and not self.is_regular
            and any(
                theme.hint(store["kind"], value, "text")
                for store in theme.description["stores"]
                if store["visibility"] == "public" and not (store["indexes"] or store["quiet"])
                for value in items_of(store["initial"])
                if store["kind"] != self.kind
            )
        )
        self.height = min(rows - 1, _TALL - 1 if has_cards_to_read else max(rows * 3 // 4, _TALL))

    def _canvas(self, console: Console, room: Spot) -> tuple[Canvas, list[Phrase]]:
        if isinstance(self.occupants, DrawnTiling):
            lighting = self._emphasis, self.lit, self.cursor
            return draw_tiling(console, self.occupants, room, *lighting)
        if size := self.board["size"]:
            grid = draw_grid(console, self.occupants, size, room, self._emphasis, self.cursor)
            is_offered = any(not self.occupants.signs.get(place) for place in self.lit)
            return grid, [Phrase(("+", GOOD), (" a choice", FAINT))] * is_offered
        return draw_map(console, self.occupants, self.board, room, self._emphasis)

    def _changes(self) -> list[Phrase]:
        occupants = self.occupants
        places = [place for place in occupants.points if place in occupants.changed]
        names = [occupants.theme.title(occupants.kind_of(place), place) for place in places]
        told = ", ".join(names)  # so that it is known without colour too
        words = f" changed: {told}" if len(told) <= _NAMED else " changed"
        return [Phrase(("•", f"{ACCENT} {CHANGED}"), (words, FAINT))] * bool(places)

    def draw(self, console: Console, width: int) -> tuple[Canvas, Block]:
        """The board, and the lines of its key. The board is smaller if the key needs the room."""
        state = (width, self.height, tuple(self.lit), self.cursor)
        if self._drawn is None or self._drawn[0] != state:
            self._drawn = (state, *self._draw(console, width))
        return self._drawn[1:]

    def _draw(self, console: Console, width: int) -> tuple[Canvas, Block]:
        if not self.occupants.points:
            return Canvas(console, width, 0), []
        width = max(width, 8)
        while True:
            kept = self._key_rows.get((width, self.height), 2)
            canvas, names = self._canvas(console, (width, max(self.height - kept, 4)))
            entries = [*self.occupants.key(), *names]
            key = flowed(entries, width)
            if (
                canvas.height + len(key) <= self.height
                or len(key) <= kept
                or kept > self.height // 3
            ):
                break
            self._key_rows[width, self.height] = kept + 1
        marked = flowed([*entries, *self._changes()], width)
        return canvas, marked if len(marked) <= max(self.height - canvas.height, len(key)) else key

    def foot(self, key: Block, pointed: str | None, width: int, rows: int) -> Block:
        """What goes under the board, in at most so many rows: a place described, and the key."""
        occupants, tiling = self.occupants, self.board.get("tiling")
        extra = 1 + bool(tiling and "corners" in tiling["parts"])
        kept = max(min(len(key) + extra, rows), 2)
        place = pointed or self.cursor
        if not place and occupants.here and kept > len(key):
            kind = occupants.kind_of(occupants.here)
            if text := occupants.theme.hint(kind, occupants.here, "text"):
                name = occupants.theme.one(kind, occupants.here)
                key = [*key, clipped(Phrase(name, ": ", (text, FAINT)), width)]
        about = prose(occupants.about(place), width) if place else []
        spare = max(kept - len(key), self.is_regular)  # on a map, the form describes a choice too
        lines = (about if pointed else trimmed(about, spare, width)[:spare]) + key
        if len(lines) > kept:
            lines = [*lines[: kept - 1], clipped(Phrase(lines[kept - 1], " …"), width)]
        return (lines + [Phrase()] * kept)[:kept]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        canvas, key = self.draw(console, options.max_width)
        yield SegmentLines([*canvas.lines(), *map(segments, key)], new_lines=True)

    def middle(self, among: Collection[str]) -> str:
        """Of some places, the one nearest to their middle."""
        points = {place: complex(*self.occupants.points[place]) for place in among}
        centre = sum(points.values()) / len(points)
        return min(points, key=lambda place: abs(points[place] - centre))

    def toward(self, start: str, across: int, down: int, among: Collection[str]) -> str:
        """The nearest of some places in a direction, or `start` if there is none that way."""
        points = self.occupants.points
        ahead = []
        for place in among:
            x, y = (b - a for a, b in zip(points[start], points[place], strict=True))
            if (along := x * across + y * down) > 0:
                ahead.append((along + 3 * abs(x * down + y * across), place))
        return min(ahead, default=(0, start))[1]


def drawings(scene: Scene, height: int) -> list[Drawing]:
    """A drawing of each of the game's boards."""
    return [Drawing(scene, board, height) for board in scene.theme.description["boards"]]


def width_for(drawings: list[Drawing], width: int) -> int:
    """How much of a screen's width the boards take. Words on a grid claim more of it."""
    share = int(width * (0.56 if drawings else 0.5))
    grids = [
        (size[0], d) for d in drawings if (size := d.board["size"]) and "tiling" not in d.board
    ]
    if not grids or len(grids) < len(drawings):
        return share
    columns = max(columns for columns, _ in grids)
    fitting = [n * columns + 4 for n in (2, 3, 4, 6) if n * columns + 4 <= share] or [share]
    fitting += [60] * (share >= 60 and any(has_chessmen(d.occupants) for _, d in grids))
    worded = max((word_width(d.occupants) + 1) * columns + 4 for columns, d in grids)
    return max(*fitting, int(width * 0.45), min(worded, width - 24) * (worded <= width))
