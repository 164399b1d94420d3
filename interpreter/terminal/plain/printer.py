"""Prints the table line by line."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console, RenderableType
from rich.panel import Panel
from rich.text import Text

from ...machine.data import Description, EventData
from ...present.data import Snapshot
from ...present.ending import ending_of, laid_open
from ...present.exhibits import cards_to_read
from ...present.opening import opening
from ...present.phrase import ACCENT, FAINT
from ...present.scene import Scene
from ...present.story.entry import Level
from ...present.story.log import settled
from ...present.story.narrator import Narrator
from ...present.theme import Theme, heading
from ..launch import needs_ascii
from ..render import boards, panels
from ..render.ascii import to_ascii
from ..render.cards import told
from ..render.layout import panels_of
from ..render.log import Sentences, log_lines
from ..render.pages import opening_page, result_page
from ..render.sections import Detail, Painted
from ..render.styles import spaced, terminal_colour, text_of

_WIDEST = 100


def _boxed(title: str, contents: RenderableType) -> Panel:
    name = Text(title, ACCENT)
    return Panel(contents, box.ROUNDED, title=name, title_align="left", border_style=FAINT)


class Printer:
    """Writes one game to standard output, and remembers which panels it has shown."""

    def __init__(
        self, description: Description, ascii_only: bool = False, level: Level = "story"
    ) -> None:
        self.theme = Theme(description, ascii_only or needs_ascii(), terminal_colour)
        self.console = Console(highlight=False, markup=False, emoji=False)
        self.level, self.written = level, 0  # lines
        self._gathered: list[str] | None = None
        self._printed: dict[str, str] = {}
        self._narrators: dict[tuple[int | None, Level], Narrator] = {}
        self._held: list[EventData] = []

    def render(self, *things: RenderableType, end: str = "\n") -> str:
        """What `print` would write."""
        with self.console.capture() as captured:
            for thing in things:
                self.console.print(thing, end=end, width=min(self.console.width, _WIDEST))
        return to_ascii(captured.get()) if self.theme.ascii_only else captured.get()

    def print(self, *things: RenderableType, end: str = "\n") -> None:
        """Writes each thing, and flushes."""
        self.write(self.render(*things, end=end))

    def write(self, text: str) -> None:
        """Writes what has been rendered already."""
        if self._gathered is not None:
            return self._gathered.append(text)
        self.written += text.count("\n")
        print(text, end="", flush=True)

    @contextmanager
    def gathered(self) -> Iterator[list[str]]:
        """Collects what would be written, so that its height is known before it is shown."""
        self._gathered = []
        try:
            yield self._gathered
        finally:
            self._gathered = None

    def lines(self, lines: Iterable[Text]) -> None:
        """Writes the lines, if there are any."""
        if found := list(lines):
            self.print(Sentences(found))

    def wipe(self) -> None:
        """Clears the screen and the scrollback."""
        if sys.stdout.isatty():
            sys.stdout.write("\x1b[H\x1b[2J\x1b[3J")
            sys.stdout.flush()

    def scene(self, snapshot: Snapshot, exhaustive: bool = False) -> Scene:
        """A snapshot's scene. From here on, its names are used and its seat is "you"."""
        self.theme.names, self.theme.me = snapshot["names"], snapshot["view"]["seat"]
        return Scene(self.theme, laid_open(snapshot), exhaustive)

    def banner(self) -> None:
        """Writes the game's title and summary."""
        about = self.theme.description
        title = Text(heading(about["title"]), f"bold {ACCENT}")
        self.print(title, text_of(self.theme.words(about["summary"] or "")))

    def opening(self) -> None:
        """Writes how to win, and how a turn goes."""
        if topics := [topic for topic in opening(self.theme) if topic.title]:
            self.print(Text(), opening_page(topics), Text())

    def story(self, events: Sequence[EventData], more_soon: bool = False) -> list[Text]:
        """The lines for the next events. With `more_soon`, an unfinished entry is held back."""
        if (key := (self.theme.me, self.level)) not in self._narrators:
            self._narrators[key] = Narrator(self.theme, self.level)
        narrator, fresh = self._narrators[key], [*self._held, *events]
        cut = settled(narrator, fresh) if more_soon else len(fresh)
        self._held = fresh[cut:]
        return log_lines(narrator.tell(fresh[:cut]))

    def panel(self, title: str, contents: RenderableType) -> None:
        """Writes something in a box."""
        self.print(_boxed(title, contents))

    def forget(self) -> None:
        """The next table is printed whole."""
        self._printed = {}

    def table(self, scene: Scene, snapshot: Snapshot) -> None:
        """The panels that have changed since they were last printed, and any new cards' text."""
        for drawing in boards.drawings(scene, 26):
            if self._is_new(f"board {drawing.name}", drawing.occupants.contents()):
                self.panel(heading(drawing.name), drawing)
        shown = panels_of(scene, snapshot["seats"])
        for panel in shown.values():
            if self._is_new(panel.title, repr(panel)):
                self.panel(panel.title, Painted(panel, Detail.FRAMED))
        near = [panel for panel in shown.values() if not panel.is_of_seats]
        self.lines(
            text_of(line)
            for card, price in cards_to_read(near)
            if self._is_new(f"card {card.title}", "explained")
            for line in told(card, price, min(self.console.width, _WIDEST))
        )

    def _is_new(self, name: str, contents: str) -> bool:
        is_new, self._printed[name] = self._printed.get(name) != contents, contents
        return is_new

    def status(self, scene: Scene) -> None:
        """Writes the clocks, and the stage of play if that is new."""
        stage = panels.phase_line(scene)
        stage = stage if self._is_new("stage of play", stage.plain) else Text()
        if line := spaced(filter(None, (stage, panels.clock_line(scene))), " · "):
            self.print(Text.assemble(line, style=FAINT))

    def result(self, snapshot: Snapshot, is_personal: bool = True) -> None:
        """Writes who won and why. Unless it `is_personal`, nobody is called "you"."""
        self.theme.names = snapshot["names"]
        self.theme.me = snapshot["view"]["seat"] if is_personal else None
        self.panel("Game over", result_page(self.theme, ending_of(self.theme, snapshot)))
