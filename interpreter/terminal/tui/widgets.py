"""The pieces of the full screen. Each shows rich renderables, and knows nothing of the game."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from rich.console import Console, Group, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.containers import VerticalScroll
from textual.filter import LineFilter, NoColor
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.theme import Theme
from textual.widget import Widget
from textual.widgets import Static

from ...present.phrase import ACCENT, FAINT
from ..render.ascii import to_ascii
from ..render.styles import LINE

_THEME = Theme(
    "table",
    primary=ACCENT,
    secondary=LINE,
    accent=ACCENT,
    foreground="#dde2ea",
    background="#14181f",
    surface="#1b212b",
    panel="#263040",
)
_READ = Style(color=FAINT)
Row = list[Segment]


class _Ascii(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style, control) for text, style, control in segments]


class BaseApp(App[Any]):
    """The colours, ASCII fallback and error handling that all full screens share."""

    CSS_PATH = "table.tcss"
    ENABLE_COMMAND_PALETTE, ALLOW_SELECT, AUTO_FOCUS = False, False, None
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, ascii_only: bool) -> None:
        super().__init__()
        self.register_theme(_THEME)
        self.theme, self.animation_level = "table", "none"
        self.failure: Exception | None = None
        self._plainer: list[LineFilter] = [_Ascii()] if ascii_only else []
        self._plainer += [NoColor()] if self.no_color else []  # Textual alone would use greys

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Adds the filters for `--ascii` and NO_COLOR."""
        return [*super().get_line_filters(), *self._plainer]

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback with local variables, and so with secrets."""
        if self.is_headless:
            super()._handle_exception(error)
        else:
            self.failure = self.failure or error
            self.exit()

    def show(self) -> Any:
        """Runs the screen and gives its result. An error waits until the terminal is restored."""
        gc.freeze()  # a full garbage collection over the loaded game would delay a key press
        result = self.run()
        if self.failure:
            raise self.failure
        return result


def rows_of(console: Console, thing: RenderableType, width: int) -> list[Row]:
    """Renders something at a width."""
    options = console.options.update(width=max(width, 1), height=None, highlight=False)
    return console.render_lines(thing, options, pad=False)


def rule(title: str | Text, width: int, note: str = "") -> Text:
    """A horizontal line with a title, and a note at its right end if that fits."""
    name = Text.assemble(title, style=f"bold {ACCENT}")
    line = Text.assemble(("─ ", LINE), name, " ")
    ending = f" {note} ─" if note and line.cell_len + len(note) + 4 < width else ""
    line.append("─" * (width - line.cell_len - len(ending)), LINE).append(ending, FAINT)
    line.truncate(width)
    return line


class Pane(Widget):
    """Ready-made rows, of which it shows as many as fit. The wheel scrolls the rest into view."""

    def __init__(self, id: str, clicked: Callable[[events.MouseEvent], None] | None = None) -> None:
        super().__init__(id=id)
        self.rows: list[Row] = []
        self.top, self.clicked = 0, clicked
        self.hovered: Callable[[events.MouseEvent], None] | None = None
        self.wheeled: Callable[[int], None] = self.shift
        self.overflow = " ↓ Tab"  # shown on the last line, if there are more
        self._height = -1
        self._ground = Style()

    def put(self, rows: list[Row], height: int | None = None) -> None:
        """Only the lines that differ are painted again."""
        old, self.rows = self.rows, rows
        height = len(rows) if height is None else max(height, 0)
        if height != self._height:
            self._height = self.styles.height = height
        elif len(rows) == len(old):
            changed = [y - self.top for y, row in enumerate(rows) if row != old[y]]
            for y in changed:
                self.refresh(Region(0, y, self.size.width, 1))
            return
        self.shift(0)

    def shift(self, rows: int) -> None:
        """Scrolls down by so many rows, or up if negative."""
        self.top = max(min(self.top + rows, len(self.rows) - self._height), 0)
        self.refresh()

    def reveal(self, row: int) -> None:
        """Scrolls until a row and its neighbours are in sight."""
        if rows := max(min(self.top, row - 1), row + 2 - self._height) - self.top:
            self.shift(rows)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Works out the pane's own style once, which Textual would do for every line."""
        self._ground = self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        """One line of the pane, for Textual."""
        width, row = self.size.width, y + self.top
        segments = self.rows[row] if row < len(self.rows) else []
        strip = Strip(segments).adjust_cell_length(width)
        if y == self._height - 1 and row < len(self.rows) - 1 and width > 12:
            more = rows_of(self.app.console, Text(self.overflow, ACCENT), width)[0]
            strip = Strip([*strip.crop(0, width - len(self.overflow)), *more])
        return strip.apply_style(self._ground)

    def on_click(self, event: events.Click) -> None:
        """Calls `clicked`."""
        if self.clicked:
            self.clicked(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Calls `hovered`."""
        if self.hovered:
            self.hovered(event)

    def on_mouse_scroll_down(self) -> None:
        """Calls `wheeled`."""
        self.wheeled(2)

    def on_mouse_scroll_up(self) -> None:
        """Calls `wheeled`."""
        self.wheeled(-2)


class Scroll:
    """The end of a long list of sentences. Only those in sight are wrapped."""

    def __init__(self) -> None:
        self.lines: list[Text] = []
        self.back = 0  # sentences scrolled past
        self._wrapped: dict[tuple[int, int], tuple[Text, list[Row]]] = {}

    def shift(self, lines: int) -> None:
        """Scrolls towards the newest sentence, or back if negative."""
        self.back = max(min(self.back - lines, len(self.lines) - 1), 0)

    def rows(self, console: Console, width: int, height: int, read: int = 0) -> list[Row]:
        """The rows that are in sight. Those of the first `read` sentences are dimmed."""
        rows: list[Row] = []
        known, self._wrapped = self._wrapped, {}
        for place in reversed(range(len(self.lines) - self.back)):
            if len(rows) >= height:
                break
            line = self.lines[place]
            key = (id(line), width)  # the line is kept with its rows, so its id stays its own
            self._wrapped[key] = known.get(key) or (line, hanging(console, line, width))
            own = self._wrapped[key][1]
            rows[:0] = [[*Segment.apply_style(row, _READ)] for row in own] if place < read else own
        return rows[-height:] if height > 0 else []

    def height(self, console: Console, width: int, start: int, most: int) -> int:
        """How many rows the sentences from `start` on take, counted no further than `most`."""
        count = 0
        for line in reversed(self.lines[max(start, len(self.lines) - most) :]):
            key = (id(line), width)
            self._wrapped[key] = self._wrapped.get(key) or (line, hanging(console, line, width))
            if (count := count + len(self._wrapped[key][1])) >= most:
                break
        return count


def hanging(console: Console, line: Text, width: int) -> list[Row]:
    """A sentence of the log, wrapped so that its later rows are indented."""
    indent = len(line.plain) - len(line.plain.lstrip(" "))
    first, *rest = rows_of(console, line[indent:], width - 2) or [[]]
    return [[Segment(" " * indent), *first], *([Segment("  "), *row] for row in rest)]


class Page(ModalScreen[None]):
    """Something to read over the table: the rules, the whole log, the result."""

    AUTO_FOCUS = "VerticalScroll"

    def __init__(
        self,
        title: str,
        parts: Sequence[RenderableType],
        at_end: bool = False,
        leaving: str = "",
        admits: Callable[[str], bool] = lambda key: True,
    ) -> None:
        """A page that opens by itself says what `leaving` it does, and there `q` quits."""
        super().__init__()
        self.heading, self.parts, self.at_end = title, parts, at_end
        self._leaving, self._admits = leaving, admits

    def compose(self) -> ComposeResult:
        """A box that scrolls."""
        with VerticalScroll() as page:
            page.border_title = Text(self.heading, "bold")
            keys = f"Enter {self._leaving} · q quit" if self._leaving else "Esc close"
            page.border_subtitle = f"↑↓ scroll · {keys}"
            yield Static(Group(*self.parts))

    def on_mount(self) -> None:
        """Scrolls to the end, if asked to."""
        if self.at_end:
            self.query_one(VerticalScroll).scroll_end(animate=False)

    def on_key(self, event: events.Key) -> None:
        """Most keys close it."""
        if event.key == "q" and self._leaving:
            self.app.exit()
        elif event.key in ("escape", "enter", "tab", "question_mark", "l", "L", "q", "space"):
            event.stop()
            event.prevent_default()
            if self._admits(event.key):
                self._close()

    def on_click(self, event: events.Click) -> None:
        """A click outside the box closes it."""
        if event.widget is self:  # beside the page
            self._close()

    def _close(self) -> None:
        if self.is_current:
            self.dismiss()
