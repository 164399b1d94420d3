"""Prints the table line by line."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console, RenderableType
from rich.panel import Panel
from rich.text import Text

from . import boards, panels, story
from .ascii import to_ascii
from .connection import Json, Snapshot
from .launch import needs_ascii
from .look import ACCENT, FAINT, Look, heading, joined
from .scene import Scene

_WIDEST = 100


class Printer:
    def __init__(self, description: dict[str, Json], ascii_only: bool = False) -> None:
        self.look = Look(description, ascii_only or needs_ascii())
        self.console = Console(highlight=False, markup=False, emoji=False)

    def print(self, *things: RenderableType, end: str = "\n") -> None:
        with self.console.capture() as captured:
            for thing in things:
                self.console.print(thing, end=end, width=min(self.console.width, _WIDEST))
        sys.stdout.write(to_ascii(captured.get()) if self.look.ascii_only else captured.get())
        sys.stdout.flush()

    def lines(self, lines: Iterable[Text]) -> None:
        if found := list(lines):
            self.print(Text("\n").join(found))

    def wipe(self) -> None:
        """Clears the screen and the scrollback."""
        if sys.stdout.isatty():
            sys.stdout.write("\x1b[H\x1b[2J\x1b[3J")
            sys.stdout.flush()

    def scene(self, snapshot: Snapshot, exhaustive: bool = False) -> Scene:
        self.look.names, self.look.me = snapshot["names"], snapshot["view"]["seat"]
        return Scene(self.look, snapshot["view"], exhaustive)

    def banner(self) -> None:
        about = self.look.description
        title = Text(heading(about["title"]), f"bold {ACCENT}")
        self.print(title, self.look.words(about["summary"] or ""))

    def events(self, events: list[Json]) -> None:
        self.lines(story.lines(self.look, events))

    def panel(self, title: str, contents: RenderableType | None) -> None:
        if contents is not None:
            name = Text(title, ACCENT)
            self.print(
                Panel(contents, box.ROUNDED, title=name, title_align="left", border_style=FAINT)
            )

    def parts(self, scene: Scene, snapshot: Snapshot) -> list[tuple[str, RenderableType | None]]:
        me = self.look.me
        return [
            *((heading(d.name), d) for d in boards.drawings(scene, 20)),
            ("Table", panels.commons(scene)),
            ("Players" if me is None else "Others", panels.seats(scene, snapshot)),
            (
                panels.own_title(scene),
                None if me is None else panels.holdings(scene, me),
            ),
        ]

    def table(self, scene: Scene, snapshot: Snapshot) -> None:
        for title, contents in self.parts(scene, snapshot):
            self.panel(title, contents)

    def status(self, scene: Scene) -> None:
        if line := joined(
            filter(None, (panels.phase_line(scene), panels.clock_line(scene))), " · "
        ):
            self.print(Text.assemble(line, style=FAINT))

    def result(self, scene: Scene) -> None:
        self.panel("Game over", panels.result(scene))
