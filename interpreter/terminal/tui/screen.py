"""The full screen's layout: the board on the left, and the players, log and form on the right."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rich.console import Group, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Static

from ...machine.data import Description
from ...machine.log import as_log
from ...present.data import Snapshot
from ...present.ending import ending_of, laid_open
from ...present.phrase import ACCENT, FAINT, WARNING
from ...present.scene import Scene
from ...present.story import log as story
from ...present.story.entry import LEVELS, Level
from ...present.theme import Theme, heading
from ..render import boards, panels
from ..render.canvas import Canvas
from ..render.layout import SECTIONS, Sections, panels_of
from ..render.lines import segments
from ..render.log import Sentences, log_lines
from ..render.pages import result_page
from ..render.sections import Detail, Painted
from ..render.styles import spaced, terminal_colour, text_of
from .widgets import BaseApp, Page, Pane, Row, Scroll, hanging, rows_of, rule

_LOG_ROWS = 4  # the fewest
_TALL = 30  # rows; from here the right side has room for the other seats
_LEVEL_KEYS = {"headlines": ": story", "story": ": detail", "detail": ": headlines"}
Key = tuple[str, str, str]  # as Textual names it, as the player sees it, and what it does


def _rows_that_say(lines: Sequence[Text], words: str) -> range:
    """The last rows with anything in them, if together they are just these words."""
    end = max((n + 1 for n, line in enumerate(lines) if line), default=0)
    for start in range(end):
        if " ".join(line.plain.strip() for line in lines[start:end]) == words:
            return range(start, end)
    return range(0)


class TableScreen(BaseApp):
    """Shows snapshots. What goes in the form, and what keys do, is for a subclass to say."""

    def __init__(self, description: Description, ascii_only: bool, level: Level = "story") -> None:
        super().__init__(ascii_only)
        self.game_theme = Theme(description, ascii_only, terminal_colour)
        self.level = level
        self.snapshot: Snapshot | None = None
        self.scene: Scene | None = None
        self.drawings: list[boards.Drawing] = []
        self.message = Text()  # an error or a hint, until the next key
        self.story, self.chat = Scroll(), Scroll()
        self.read: dict[int | None, int] = {}  # by seat: the lines of its story that it has read
        self.log_rows, self.log_capacity, self._log_width = _LOG_ROWS, 12, 40  # as last drawn
        names = ("top", "board", "under", "side", "log", "chat", "form", "keys")
        self.panes = {name: Pane(name) for name in names}
        self._stories: dict[int | None, story.Story[Text]] = {}  # by seat
        self._sections: Sections | None = None
        self._canvases: list[tuple[int, int, boards.Drawing, Canvas]] = []
        self._inspected: tuple[boards.Drawing, str] | None = None

    def compose(self) -> ComposeResult:
        """Lays out the panes."""
        panes = self.panes
        panes["board"].clicked, panes["board"].hovered = self._board_clicked, self._board_hovered
        panes["log"].wheeled, panes["keys"].clicked = self._scroll_log, self._key_clicked
        panes["chat"].wheeled = self._scroll_chat
        yield panes["top"]
        with Horizontal(id="body"):
            yield Vertical(panes["board"], panes["under"], id="left")
            with Vertical(id="right"):
                yield from (panes["side"], panes["log"], panes["chat"])
                yield Input(placeholder="Say something, then Enter", max_length=300, id="say")
                yield panes["form"]
        yield Static(id="cover")
        yield panes["keys"]

    # For subclasses

    @property
    def is_holding(self) -> bool:
        """Whether the story is being told, and so has first claim to the room."""
        return False

    @property
    def hides_common_cards(self) -> bool:
        """Whether a map leaves no room for the texts of cards that lie on the table."""
        is_map = self.is_cramped and not any(drawing.is_regular for drawing in self.drawings)
        return is_map and self._sections is not None and self._sections.has_cards_in_common

    @property
    def is_cramped(self) -> bool:
        """Whether a board leaves the panels no room for the texts of cards."""
        return bool(self.drawings) and self.size.height < _TALL

    @property
    def is_map_aside(self) -> bool:
        """Whether the cards on the table take the place of the map just now."""
        return False

    def form_lines(self, width: int, most: int) -> tuple[Text, list[Text]]:
        """The form's title, and at most so many lines."""
        raise NotImplementedError

    def own_keys(self) -> list[Key]:
        """The keys to list at the foot, before those that every screen has."""
        return []

    def shown_key(self, key: str) -> str:
        """What to press for a command just now."""
        return key

    def press(self, key: str) -> None:
        """Responds to a key, by its name in Textual."""
        if key == "q":
            self.exit()
        elif self.scene is None or self.snapshot is None:
            return
        elif key == "question_mark":
            self.push_screen(Page("Rules", [panels.rules(self.game_theme, self.scene)]))
        elif key == "tab":
            self.push_screen(Page("The whole table", self._whole_table()))
        elif key == "l":
            self.push_screen(Page("Log", [Sentences(self.story.lines[-600:])], at_end=True))
        elif key == "d":
            self.level = LEVELS[(LEVELS.index(self.level) + 1) % len(LEVELS)]
            self.take(self.snapshot)
            self.read[self.game_theme.me] = len(self.story.lines)
        elif key == "L" and self.chat.lines:
            self.push_screen(Page("Chat", self.chat.lines, at_end=True))
        elif key in ("pageup", "pagedown"):
            self._scroll_log(-4 if key == "pageup" else 4)

    def show_result(self, admits: Callable[[str], bool] = lambda key: True) -> None:
        """Opens the last page. Only a key that it `admits` closes it."""
        if self.snapshot is not None:
            page = result_page(self.game_theme, ending_of(self.game_theme, self.snapshot))
            self.push_screen(Page("Game over", [page], leaving="see the table", admits=admits))

    def unread_rows(self) -> int:
        """How many rows of the log have come since the player's last key, up to a screenful."""
        read = self.read.get(self.game_theme.me, 0)
        return self.story.height(self.console, self._log_width, read, self.size.height + 1)

    def rows_for(self, lines: Sequence[Text]) -> int:
        """How many rows of the log these would take."""
        return sum(len(hanging(self.console, line, self._log_width)) for line in lines)

    def place_clicked(self, drawing: boards.Drawing, place: str) -> None:
        """Responds to a click on a board."""

    def light(self, drawing: boards.Drawing) -> None:
        """Sets which places are lit, and which has the cursor."""

    # Input

    def on_key(self, event: events.Key) -> None:
        """Passes a key to `press`, unless a page or the chat line has it."""
        if not isinstance(self.screen, Page) and self.focused is None:
            event.prevent_default()
            self.message, self._inspected = Text(), None
            self.press(event.key)
            self.draw()

    def on_resize(self) -> None:
        """Draws again, once the new size is known."""
        self.call_later(self.draw)

    def _key_clicked(self, event: events.MouseEvent) -> None:
        if key := event.style.meta.get("key"):
            self.press(key)
            self.draw()

    def _scroll_log(self, lines: int) -> None:
        self.story.shift(lines)
        self.draw()

    def _scroll_chat(self, lines: int) -> None:
        self.chat.shift(lines)
        self.draw()

    def _place_under(self, event: events.MouseEvent) -> tuple[boards.Drawing, str] | None:
        for left, top, drawing, canvas in self._canvases:
            if place := canvas.place_at(event.x - left, event.y + self.panes["board"].top - top):
                return drawing, place
        return None

    def _board_clicked(self, event: events.MouseEvent) -> None:
        self._inspected = self._place_under(event)
        if self._inspected:
            self.place_clicked(*self._inspected)
        self.draw()

    def _board_hovered(self, event: events.MouseEvent) -> None:
        if (under := self._place_under(event)) != self._inspected:
            self._inspected = under
            self.draw()

    # Drawing

    def take(self, snapshot: Snapshot | None) -> None:
        """None empties the screen."""
        before = self._sections
        self.snapshot, self._sections, self._inspected = snapshot, None, None
        if snapshot is None:
            self.scene, self.drawings, self.story = None, [], Scroll()
            for name in ("board", "under", "side", "log", "form"):
                self.panes[name].put([])
            return
        view, game_theme = laid_open(snapshot), self.game_theme
        game_theme.names, game_theme.me = snapshot["names"], view["seat"]
        self.scene = Scene(game_theme, view)
        self.drawings = boards.drawings(self.scene, 0)
        self._sections = Sections(self.scene, snapshot["seats"], before)
        told = self._stories.get(game_theme.me)
        if told is None or (told.names, told.level) != (game_theme.names, self.level):
            told = story.Story(game_theme, self.level, log_lines)
            self._stories[game_theme.me] = told
        if self.story.lines is not told.lines:
            self.story = Scroll()
        self.story.lines, known = told.lines, len(told.lines)
        read = min(self.read.get(game_theme.me, 0), known)
        seen = [line.plain for line in told.lines[max(read - _LOG_ROWS, 0) : read]]
        told.follow(as_log(view["events"]))
        while seen and [line.plain for line in told.lines[read - len(seen) : read]] != seen:
            seen, read = seen[:-1], read - 1  # the last entry has grown
        self.read[game_theme.me] = read if known else self.read.get(game_theme.me, 0)
        self.story.shift(min(known - len(told.lines), 0) if self.story.back else 0)
        self.chat.lines = [
            text_of(story.chat_line(game_theme, entry)) for entry in snapshot["chat"]
        ]

    def _whole_table(self) -> list[RenderableType]:
        assert self.scene is not None and self.snapshot is not None
        scene = Scene(self.game_theme, self.scene.view, exhaustive=True)
        parts: list[tuple[str, RenderableType | None]] = [
            (panel.title, Painted(panel, Detail.EXPLAINED, explains=True))
            for panel in panels_of(scene, self.snapshot["seats"]).values()
        ]
        for drawing in self.drawings:
            places = [
                text_of(drawing.occupants.about(place)) for place in drawing.occupants.occupied()
            ]
            parts.append((heading(drawing.name), Group(*places) if places else None))
        return [Group(Text(title, f"bold {ACCENT}"), part, Text()) for title, part in parts if part]

    def _stack(self, names: Sequence[str], width: int, height: int) -> list[Row]:
        assert self._sections is not None
        return list(map(segments, self._sections.stack(names, width, height)))

    def _line(self, text: Text, width: int) -> Row:
        text.truncate(width, overflow="ellipsis")
        if not text.spans:  # rich would leave out the text's own style
            return [Segment(text.plain, self.console.get_style(text.style))]
        return list(text.render(self.console))

    def draw(self) -> None:
        """Fills every pane, in as much detail as there is room for."""
        width, height = max(self.size.width - 2, 20), max(self.size.height - 2, 6)
        self.panes["top"].put([self._line(self._top(width), width)])
        self.panes["keys"].put([self._line(self._keys(width), width)])
        if self._sections is None:
            return
        left = boards.width_for(self.drawings, width)
        column, gap = self.screen_stack[0].query_one("#left").styles, 1 if width < 100 else 2
        column.width, column.margin = left, (0, gap, 0, 0)
        self._canvases = []
        board = [] if self.is_map_aside else self._board_rows(left, height)
        self.panes["board"].put(board, min(len(board), height))
        for _, top, drawing, canvas in self._canvases:
            if drawing.cursor and canvas.height > height - 2:
                self.panes["board"].reveal(top + canvas.row_of(drawing.cursor))
        spare = height - len(board)
        under = self._sections.below_board(left, spare, bool(board), height >= _TALL)
        under = ["table"] if self.is_map_aside else under
        self.panes["under"].put(self._stack(under, left, spare), spare)
        self._draw_right(width - left - gap, height, [n for n in SECTIONS if n not in under])

    def _board_rows(self, width: int, height: int) -> list[Row]:
        rows: list[Row] = []
        for drawing in self.drawings:
            drawing.fit_into(height // len(self.drawings))
            self.light(drawing)
            canvas, key = drawing.draw(self.console, width)
            margin = max(width - canvas.width, 0) // 2
            rows.append(self._line(rule(heading(drawing.name), width), width))
            self._canvases.append((margin, len(rows), drawing, canvas))
            rows += canvas.lines(margin)
            pointed = (
                self._inspected[1] if self._inspected and self._inspected[0] is drawing else None
            )
            rows += map(segments, drawing.foot(key, pointed, width, height - len(rows)))
        return rows

    def _draw_right(self, width: int, height: int, sections: list[str]) -> None:
        assert self.snapshot is not None and self._sections is not None
        notes = [Text(self.game_theme.words(self.snapshot["notice"]).plain, WARNING), self.message]
        brief = self._sections.height(sections, width)
        title, lines = self.form_lines(
            width, max(min(height - brief - _LOG_ROWS - 1, height * 3 // 5), 7)
        )
        if self.message and (again := _rows_that_say(lines, self.message.plain)):
            notes.pop()  # the form has said it, so there it is made to stand out
            lines = [Text(x.plain, WARNING) if n in again else x for n, x in enumerate(lines)]
        said = [row for note in notes if note for row in rows_of(self.console, note, width)][:4]
        form = [self._line(line, width) for line in (rule(title, width), *lines)] + said
        self.panes["form"].put(form)
        typing = self.screen_stack[0].query_one("#say").display
        room = min(height // 2, height - len(form) - 2) if typing else max(height // 8, 2)
        chat = self.chat.rows(self.console, width, room)
        chat = [self._line(rule("Chat", width, "L: all"), width), *chat] if chat else []
        self.panes["chat"].put(chat)
        left = height - len(form) - len(chat) - typing
        self._log_width = width
        self.log_capacity = max(height - len(chat) - brief - 4, height * 3 // 5 - len(chat), 1)
        unread = self.unread_rows()
        claim = min(unread + 1, left) if self.is_holding else 0
        share = max(left - max(_LOG_ROWS + 2, left * 2 // 5), min(brief, left - _LOG_ROWS + 1))
        side = self._stack(sections, width, min(share, left - claim))
        tall = max(min(len(side), left - max(claim, 2)), 0)
        self.panes["side"].put(side, tall)
        self.log_rows = left - tall - 1
        note = (
            "more above: PgUp"
            if unread > self.log_rows
            else self.shown_key("d") + _LEVEL_KEYS[self.level]
        )
        note = f"{self.story.back} newer: PgDn" if self.story.back else note
        read = self.read.get(self.game_theme.me, 0) if unread else 0
        log = self.story.rows(self.console, width, self.log_rows, read)
        self.panes["log"].put([self._line(rule("Log", width, note), width), *log], left - tall)

    def _top(self, width: int) -> Text:
        title = Text.assemble((heading(self.game_theme.description["title"]), f"bold {ACCENT}"))
        if self.scene is None:
            return title
        clock = panels.clock_line(self.scene)
        room = max(width - title.cell_len - clock.cell_len - 3, 1)
        line = title + "  " + panels.phase_line(self.scene, room)
        line.truncate(max(width - clock.cell_len - bool(clock), 1), overflow="ellipsis", pad=True)
        return line + " " + clock if clock else line

    def _keys(self, width: int) -> Text:
        common = [("question_mark", "?", "rules"), ("tab", "Tab", "table"), ("l", "l", "log")]
        keys = [*self.own_keys(), *(common if self.scene else []), ("q", "q", "quit")]
        entries = []
        for key, shown, meaning in keys:
            key, shown = (self.shown_key(key),) * 2 if key == shown else (key, shown)
            entry = Text.assemble((shown, f"bold {ACCENT}"), (f" {meaning}", FAINT))
            entry.stylize(Style(meta={"key": key}))
            entries.append(entry)
        while len(entries) > 2 and sum(entry.cell_len + 2 for entry in entries) - 2 > width:
            del entries[-2 if entries[-2].plain.endswith(" log") else 0]
        return spaced(entries, "  ")
