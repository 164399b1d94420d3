"""Boards, drawn with what stands on them."""

from __future__ import annotations

from rich.console import Console, ConsoleOptions, RenderResult

from .panels import labelled
from .scene import Scene


class Drawing:
    def __init__(self, scene: Scene, name: str, kind: str) -> None:
        self.scene, self.name, self.kind = scene, name, kind

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        cells = [cell for cell in self.scene.cells if cell.store["indexes"][:1] == [self.kind]]
        yield labelled(self.scene.rows(cells))


def drawings(scene: Scene, width: int, height: int) -> list[Drawing]:
    return [Drawing(scene, b["name"], b["kind"]) for b in scene.look.description["boards"]]
