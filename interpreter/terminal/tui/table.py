"""Playing on the full screen."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from rich.text import Text
from textual import events
from textual.widgets import Input, Static

from ...base.text import printable
from ...machine.errors import IllegalMove
from ...present.data import Hint
from ...present.form import Form
from ...present.phrase import ACCENT, FAINT, GOOD, WARNING, joined
from ...present.story.entry import Level
from ...present.theme import reason
from ...session.connection import Connection
from ..plain.printer import Printer
from ..render import panels
from ..render.boards import Drawing
from ..render.styles import text_of
from .form import Pointer
from .screen import Key, TableScreen
from .widgets import Page
from .writing import Writer

_POLL = 0.04  # seconds
_SWITCH = 0.0005  # how long a thinking bot may keep the screen's thread waiting, in seconds


class FullScreenTable(TableScreen):
    """Plays a connection with keyboard and mouse."""

    def __init__(
        self, connection: Connection, ascii_only: bool = False, level: Level = "story"
    ) -> None:
        super().__init__(connection.description, ascii_only, level)
        self.connection = connection
        self.pointer: Pointer | None = None
        self._holder: int | None = None  # who has said that they are at a shared keyboard
        self._awaited: int | None = None  # who the cover is waiting for
        self._hinting = False
        self._hints: list[tuple[Pointer, Hint | Exception]] = []  # from the hint's thread
        self._has_ended = False

    def on_mount(self) -> None:
        """Shows the game, and starts polling for news."""
        self.panes["form"].clicked = self._form_clicked
        self.panes["form"].wheeled = lambda rows: self._guarded(self._wheel, rows)
        self.catch_up()
        self.call_after_refresh(self.set_interval, _POLL, self._poll)

    def _poll(self) -> None:
        if self._hints:
            self._show_hint(*self._hints.pop())
        if self.connection.wait(0):
            self.catch_up()

    def catch_up(self) -> None:
        """Shows the latest snapshot, keeping a half-filled form if its question is still due."""
        connection, snapshot = self.connection, self.connection.snapshot()
        if snapshot["question"] is None and (others := connection.others_due()):
            connection.sit(others[0])
            snapshot = connection.snapshot()
        view, question = snapshot["view"], snapshot["question"]
        ended = view["over"] or bool(snapshot["stopped"])
        if connection.is_shared() and self._holder != view["seat"] and not ended:
            self.game_theme.names = snapshot["names"]
            return self._cover(view["seat"] if question else None)
        if snapshot == self.snapshot:
            return
        old, self.pointer = self.pointer if view["seat"] == self.game_theme.me else None, None
        self._show_cover(False)
        self.take(snapshot)
        with suppress(IllegalMove):  # the question was withdrawn meanwhile
            if view["decision"] and old and not old.form.sent and old.form.question == question:
                old.form.refresh(view["decision"])
                old.settle()
                self.pointer = old
            elif view["decision"] and question:
                form = Form(connection, self.game_theme, view["decision"], question)
                form.reviews, self.pointer = True, (Writer if form.longest_word else Pointer)(form)
                if view["race_seconds"] is not None:
                    self._close_pages()
        if view["over"] and not self._has_ended and self.scene:
            self._close_pages()
            self.show_result()
        self._has_ended = view["over"]
        self.draw()

    def _close_pages(self) -> None:
        while isinstance(self.screen, Page):
            self.pop_screen()

    # One keyboard

    def _cover(self, seat: int | None) -> None:
        self._close_pages()
        self.take(None)
        self.pointer, self.message, self._holder, self._awaited = None, Text(), None, seat
        words = Text("The bots are thinking…", FAINT)
        if seat is not None:
            name = Text(
                self.game_theme.title("Player", seat),
                f"bold {self.game_theme.style('Player', seat)}",
            )
            words = Text.assemble("Pass the keyboard to ", name, ".\n\n")
            words.append("Press Enter when only you can see the screen.", FAINT)
        self.screen.query_one("#cover", Static).update(words)
        self._show_cover(True)
        self.draw()

    def _show_cover(self, covered: bool) -> None:
        self._awaited = self._awaited if covered else None
        self.screen_stack[0].query_one("#cover").display = covered
        self.screen_stack[0].query_one("#body").display = not covered

    def on_click(self, event: events.Click) -> None:
        """A click on the cover between two players counts as Enter."""
        if event.widget and event.widget.id == "cover":
            self.press("enter")

    # Input

    def _guarded(self, act: Callable[..., object], *arguments: object) -> None:
        try:
            act(*arguments)
        except IllegalMove as error:
            self.message = Text(self.game_theme.words(reason(str(error))).plain, WARNING)
        if self.pointer and self.pointer.form.sent:
            self.story.back, self.snapshot, self.message = 0, None, Text()
            self.catch_up()

    def press(self, key: str) -> None:
        """Lifts the cover, or gives the key to the form and then to the table's commands."""
        if self.scene is None and key == "enter" and self._awaited is not None:
            self._holder = self._awaited
            self.catch_up()
        elif self.scene is None:
            super().press(key)
        else:
            self._guarded(self._obey, key)

    def _obey(self, key: str) -> None:
        connection = self.connection
        if self.pointer and self.pointer.press(key, self.drawings):
            return
        if key == "h" and self.pointer:
            self._ask_hint(self.pointer)
        elif key == "y" and self.pointer:
            self.pointer.form.follow_hint()
        elif key == "u":
            connection.undo()
            self.catch_up()
            self.message = Text("Taken back.", GOOD)
        elif key == "n" and (others := connection.others_due()):
            connection.sit(others[0])
            self.catch_up()
        elif key == "c" and connection.has_chat:
            self._type_chat(True)
        elif key == "enter" and self._has_ended and self.scene:
            self.show_result()
        else:
            super().press(key)

    def _wheel(self, rows: int) -> None:
        if self.pointer:
            self.pointer.row = max(
                min(self.pointer.row + rows // 2, len(self.pointer.choices) - 1), 0
            )
            self.draw()

    def _form_clicked(self, event: events.MouseEvent) -> None:
        meta, self.message = event.style.meta, Text()
        if self.pointer and "turn" in meta:
            self.pointer.row = min(meta["turn"], len(self.pointer.choices) - 1)
        elif self.pointer and "row" in meta:
            self._guarded(self.pointer.activate, meta["row"], meta["step"])
        self.draw()

    def place_clicked(self, drawing: Drawing, place: str) -> None:
        """Chooses the place, if the form offers it."""
        if self.pointer:
            self._guarded(self.pointer.click, drawing, place)

    def light(self, drawing: Drawing) -> None:
        """Lights the places that the form offers."""
        drawing.lit, drawing.cursor = (), None
        if self.pointer:
            self.pointer.aim(drawing)

    def _ask_hint(self, pointer: Pointer) -> None:
        def think() -> None:
            try:
                self._hints.append((pointer, self.connection.hint()))
            except Exception as error:  # raised again in the screen's thread
                self._hints.append((pointer, error))

        self.message = Text("Thinking of a hint…", FAINT)
        if not self._hinting:
            self._hinting = True
            threading.Thread(target=think, daemon=True).start()

    def _show_hint(self, pointer: Pointer, hint: Hint | Exception) -> None:
        self._hinting = False
        if isinstance(hint, Exception) and not isinstance(hint, IllegalMove):
            raise hint
        if pointer is not self.pointer:
            return  # it was for an earlier question, and perhaps for another player
        if isinstance(hint, Exception):
            self.message = Text(self.game_theme.words(str(hint)).plain, WARNING)
        else:
            pointer.form.hint, advice = hint, self.game_theme.sentence(hint["parts"])
            self.message = text_of(("Hint: ", GOOD), advice, (". y plays it.", FAINT))
            pointer.suggest(hint["value"])
        self.draw()

    def _type_chat(self, typing: bool) -> None:
        line = self.screen_stack[0].query_one("#say", Input)
        line.display, line.value = typing, ""
        self.screen_stack[0].set_focus(line if typing else None)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        """Sends the line of chat."""
        self._type_chat(False)
        self._guarded(self._say, event.value)
        self.draw()

    def _say(self, text: str) -> None:
        self.chat.back = 0
        if reply := self.connection.say(text):
            self.push_screen(Page("For you", [Text(printable(line)) for line in reply.split("\n")]))

    def on_key(self, event: events.Key) -> None:
        """Letters go to a word that is being typed, and Escape closes the chat line."""
        if event.character and event.is_printable and self._write(event.character):
            event.prevent_default()
        elif event.key == "escape" and isinstance(self.focused, Input):
            event.prevent_default()
            self._type_chat(False)
            self.draw()

    def on_paste(self, event: events.Paste) -> None:
        """Pasted text goes to a word that is being typed."""
        self._write(event.text)

    def _write(self, text: str) -> bool:
        writer, is_covered = self.pointer, isinstance(self.screen, Page) or self.focused
        if is_covered or not (isinstance(writer, Writer) and writer.is_typing):
            return False
        writer.type(text)
        self.message = Text()
        self.draw()
        return True

    # Drawing

    def own_keys(self) -> list[Key]:
        """The form's keys, and the commands that apply just now."""
        if self.scene is None:
            return [("enter", "Enter", "I am here")] * (self._awaited is not None)
        keys = [*self.pointer.keys(), ("h", "h", "hint")] if self.pointer else []
        keys += [("u", "u", "undo")] * (not self.scene.view["real_clock"])
        keys += [("n", "n", "next player")] * bool(self.connection.others_due())
        return keys + [("c", "c", "chat")] * self.connection.has_chat

    def form_lines(self, width: int, most: int) -> tuple[Text, list[Text]]:
        """The form, or else the result or who is awaited."""
        assert self.scene is not None and self.snapshot is not None
        game_theme, view = self.game_theme, self.scene.view
        if self.pointer:
            several = self.snapshot["seats"].count("human") > 1
            title = (
                f"{game_theme.title('Player', game_theme.me)}: your move"
                if several
                else "Your move"
            )
            return Text(title), self.pointer.lines(self.console, width, most, self.drawings)
        if view["over"]:
            title, words = "Game over", panels.verdict(self.scene)
            words += Text(" Enter shows the scores, and q leaves.", FAINT)
        elif self.snapshot["stopped"]:
            title, words = (
                "Stopped",
                text_of(game_theme.words(f"{self.snapshot['stopped']} Press q to leave.")),
            )
        else:
            names = joined(game_theme.one("Player", seat) for seat in view["waiting"])
            title, words = "Waiting", text_of(("▸ ", ACCENT), names, ("…", FAINT))
        return Text(title), list(words.wrap(self.console, width))


def play_full_screen(connection: Connection, ascii_only: bool, level: Level = "story") -> None:
    """Plays until the player leaves. The result is printed again, to stay in the scrollback."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH)
    try:
        FullScreenTable(connection, ascii_only, level).show()
    finally:
        sys.setswitchinterval(interval)
    if (snapshot := connection.snapshot())["view"]["over"]:
        out = Printer(connection.description, ascii_only)
        out.result(out.scene(snapshot))
