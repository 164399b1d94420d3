"""Boards as renderables, drawn with what stands on them."""

from __future__ import annotations

from collections.abc import Collection

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import SegmentLines
from rich.text import Text

from ...machine.data import BoardData
from ...present.positions import points_of
from ...present.scene import Scene
from .canvas import Canvas
from .grids import draw_grid
from .maps import draw_map
from .signs import DrawnOccupants
from .styles import CURSOR, LIT, spaced
from .tilings import DrawnTiling, draw_tiling


class Drawing:
    """A board, fitted to the width given and if possible to `height` lines, with its key below."""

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

    def _emphasis(self, place: str) -> str:
        return CURSOR if place == self.cursor else LIT if place in self.lit else ""

    def draw(self, console: Console, width: int) -> tuple[Canvas, list[Text]]:
        """The board, and the lines of its key."""
        room, names = (max(width, 8), max(self.height, 4)), list[Text]()
        if not self.occupants.points:
            return Canvas(console, width, 0), []
        if isinstance(self.occupants, DrawnTiling):
            lighting = self._emphasis, self.lit, self.cursor
            canvas, names = draw_tiling(console, self.occupants, room, *lighting)
        elif size := self.board["size"]:
            canvas = draw_grid(console, self.occupants, size, room, self._emphasis, self.cursor)
        else:
            canvas, names = draw_map(console, self.occupants, self.board, room, self._emphasis)
        lines: list[list[Text]] = []
        for entry in (*self.occupants.key(), *names):
            if lines and sum(text.cell_len + 2 for text in lines[-1]) + entry.cell_len <= width:
                lines[-1].append(entry)
            else:
                lines.append([entry])
        return canvas, [spaced(line, "  ") for line in lines]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        canvas, key = self.draw(console, options.max_width)
        yield SegmentLines(canvas.lines(), new_lines=True)
        yield from key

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
