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
from ...present.data import Hint, Snapshot
from ...present.ending import verdict
from ...present.forms.form import Form, how_sure
from ...present.opening import is_newcomer, opening
from ...present.pace.guard import TOO_SOON, KeyGuard
from ...present.pace.playback import Playback
from ...present.pace.speed import Speed
from ...present.phrase import ACCENT, FAINT, GOOD, WARNING, joined
from ...present.story.entry import Level
from ...present.theme import heading, reason
from ...session.connection import Connection
from ..plain.printer import Printer
from ..render.boards import Drawing
from ..render.lines import noted
from ..render.pages import opening_page
from ..render.styles import text_of
from .form import Pointer
from .paced import PacedScreen
from .screen import Key
from .widgets import Page
from .writing import Writer

_CLICK = "click"  # as the name of a key
_POLL = 0.04  # seconds
_BESIDE_TEXTS = 7  # rows that are left to the rest of the screen while cards are compared
_SWITCH = 0.0005  # how long a thinking bot may keep the screen's thread waiting, in seconds


class FullScreenTable(PacedScreen):
    """Plays a connection with keyboard and mouse."""

    def __init__(
        self,
        connection: Connection,
        ascii_only: bool = False,
        level: Level = "story",
        speed: Speed = "normal",
    ) -> None:
        super().__init__(connection.description, ascii_only, level, speed)
        self.connection, self.guard = connection, KeyGuard()
        self._pointer: Pointer | None = None
        self._playbacks: dict[int | None, Playback] = {}  # by seat
        self._holder: int | None = None  # who has said that they are at a shared keyboard
        self._awaited: int | None = None  # who the cover is waiting for
        self._flipped: Pointer | None = None  # the form at which the player swapped map and cards
        self._hinting = False
        self._hints: list[tuple[Pointer, Hint | Exception]] = []  # from the hint's thread
        self._key = ""  # the one that is being obeyed
        self._was_writing = False  # the rest of a withdrawn word must not be taken for commands
        self._has_begun = self._has_ended = False

    @property
    def pointer(self) -> Pointer | None:
        """The form, unless the player has yet to read what came before it."""
        return None if self.is_holding else self._pointer

    @property
    def _can_flip(self) -> bool:
        return self.pointer is not None and self.hides_common_cards

    @property
    def is_map_aside(self) -> bool:
        """It is for a question about cards alone, unless the player asks for the other."""
        if not (self.pointer and self._can_flip):
            return False
        field = self.pointer.form.field
        if field and any(field["kind"] in drawing.occupants.kinds for drawing in self.drawings):
            return False
        return self.pointer.form.is_about_cards_alone != (self._flipped is self.pointer)

    def on_mount(self) -> None:
        """Shows the opening over the table. Neither bots nor clock start until it is closed."""
        self.panes["form"].clicked = self._form_clicked
        self.panes["form"].wheeled = lambda rows: self._guarded(self._wheel, rows)
        self.catch_up()
        view, theme = self.connection.snapshot()["view"], self.game_theme
        is_timed = view["real_clock"] and not view["over"]
        if is_timed or (self.speed != "instant" and is_newcomer(view)):
            title, leaving = heading(theme.description["title"]), "start" + " the clock" * is_timed
            page = Page(title, [opening_page(opening(theme))], leaving=leaving)
            self.push_screen(page, lambda _: self._begin(after_key=True))
        else:
            self.call_after_refresh(self._begin)

    def _begin(self, after_key: bool = False) -> None:
        self._has_begun = True
        if after_key:
            self.guard.answered("enter")
        self.connection.ready()
        self.set_interval(_POLL, self._poll)

    def _poll(self) -> None:
        if self._hints:
            self._show_hint(*self._hints.pop())
        if self.connection.wait(0) or (self.is_due and not isinstance(self.screen, Page)):
            self.catch_up()

    def catch_up(self, at_once: bool = False) -> None:
        """Shows as much of the game as is due, and hands the keyboard on once that is read."""
        connection, latest = self.connection, self.connection.snapshot()
        view, is_shared = latest["view"], connection.is_shared()
        is_seated = not is_shared or self._holder == view["seat"]
        if is_seated or view["over"] or latest["stopped"]:
            self._show(latest, at_once)
        if not (latest["question"] or self.is_holding) and (others := connection.others_due()):
            if not (is_shared and is_seated and self.has_news and self.waits):
                connection.sit(others[0])
                return self.catch_up()
            self.is_full = True
            self.draw()
        elif not (is_seated or view["over"] or latest["stopped"]):
            self.game_theme.names = latest["names"]
            self._cover(view["seat"] if latest["question"] else None)

    def _show(self, latest: Snapshot, at_once: bool) -> None:
        view, seat = latest["view"], latest["view"]["seat"]
        is_moved = self.scene is not None and seat != self.game_theme.me
        is_new = seat not in self._playbacks or (is_moved and not self.connection.is_shared())
        is_told = is_new and (is_moved or not is_newcomer(view))  # so nothing is played back
        unread = len(self.story.lines) - self.read.get(self.game_theme.me, 0)
        if is_new:
            self._playbacks[seat] = Playback(self.game_theme, view["events"] if is_told else ())
        self.playback, old = self._playbacks[seat], None if is_moved else self._pointer
        was_holding = self.is_holding
        if (snapshot := self.follow(latest, at_once)) == self.snapshot:
            return self.draw() if self.is_holding != was_holding else None
        self._show_cover(False)
        self.take(snapshot)
        if is_told:
            self.read[seat] = max(len(self.story.lines) - unread, 0)
        self._ask(snapshot, old)
        if snapshot["view"]["over"] and not self._has_ended:
            self._close_pages()
            self._note_arrival()
            self.show_result(self.guard.admits)
        self._has_ended = snapshot["view"]["over"]
        is_fresh = self._pointer not in (None, old) and not self.playback.is_hurried
        if is_fresh and self.waits and self.has_news:
            self.draw()  # to learn how much room the form leaves
            self.is_full |= self.unread_rows() > self.log_rows
        if not self._key:  # whoever took the key draws afterwards
            self.draw()

    def _ask(self, snapshot: Snapshot, old: Pointer | None) -> None:
        """Keeps a half-filled form if its question is still due."""
        view, question, self._pointer = snapshot["view"], snapshot["question"], None
        with suppress(IllegalMove):  # the question was withdrawn meanwhile
            if view["decision"] and old and not old.form.sent and old.form.question == question:
                old.form.scene = self.scene
                old.form.refresh(view["decision"])
                old.settle()
                self._pointer = old
            elif view["decision"] and question:
                form = Form(
                    self.connection, self.game_theme, view["decision"], question, self.scene
                )
                form.reviews = True
                self._pointer = (Writer if form.longest_word else Pointer)(form)
                self._note_arrival()
                if view["race_seconds"] is not None and self._has_begun:
                    self._close_pages()
        if old and not old.form.sent and self._pointer is not old and not self._key:
            self.guard.withdrawn()
            self._was_writing = isinstance(old, Writer)

    def _note_arrival(self) -> None:
        if self._key:
            self.guard.answered(self._key)
        elif self._has_begun:
            self.guard.asked()

    def _close_pages(self) -> None:
        while isinstance(self.screen, Page):
            self.pop_screen()

    # One keyboard

    def _cover(self, seat: int | None) -> None:
        self._close_pages()
        self.take(None)
        self._pointer, self.message, self._holder, self._awaited = None, Text(), None, seat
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
            self.draw()

    # Input

    def _guarded(self, act: Callable[..., object], *arguments: object) -> None:
        try:
            act(*arguments)
        except IllegalMove as error:
            self.message = Text(self.game_theme.words(reason(str(error))).plain, WARNING)
        if self._pointer and self._pointer.form.sent:
            self.guard.answered(self._key)
            self.mark_read()
            self.snapshot, self.message = None, Text()
            self.catch_up()

    def _input(self, key: str, act: Callable[..., object], *arguments: object) -> None:
        """Obeys a key or a click, unless it could answer a question that it was not meant for."""
        could_answer = key in ("enter", "y", _CLICK) or key.isdigit()
        if could_answer and self.pointer and not self.guard.admits(key):
            self.message = Text(TOO_SOON, FAINT)
        elif not (self._was_writing and self.guard.is_surprised):
            self._key = key
            self._guarded(act, *arguments)
            self._key = ""

    def press(self, key: str) -> None:
        """Lifts the cover, or gives the key to the form and then to the table's commands."""
        if self.scene is None and key == "enter" and self._awaited is not None:
            self._holder = self._awaited
            self._input(key, self.catch_up)
        elif self.scene is None:
            super().press(key)
        else:
            self._input(key, self._obey, key)

    def _read_on(self, key: str) -> None:
        """Space goes on from a full log, or else fills it. Escape goes to the end."""
        at_once = not self.is_full
        if key == "escape":
            self.playback.skip()
            self.is_full = self.has_news = False
        elif self.is_full:
            self.mark_read()
        self.guard.answered(key)
        self.catch_up(at_once)

    def _obey(self, key: str) -> None:
        connection = self.connection
        if self.is_holding and key in ("space", "enter", "escape"):
            return self._read_on(key)
        if self.pointer and self.pointer.press(key, self.drawings):
            return
        key = key.lower() if len(key) == 1 and key != "L" else key  # a capital is never a square
        if key == "s":
            self.change_speed()
            return self.catch_up()
        if key == "h" and self.pointer:
            self._ask_hint(self.pointer)
        elif key == "y" and self.pointer:
            self.pointer.form.follow_hint()
        elif key == "m" and self._can_flip:
            self._flipped = None if self._flipped is self.pointer else self.pointer
        elif key == "u":
            connection.undo()
            self.mark_read()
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
            self._input(_CLICK, self.pointer.activate, meta["row"], meta["step"])
        elif self.is_holding:
            self._input(_CLICK, self._read_on, _CLICK)
        self.draw()

    def place_clicked(self, drawing: Drawing, place: str) -> None:
        """Chooses the place, if the form offers it."""
        if self.pointer:
            self._input(_CLICK, self.pointer.click, drawing, place)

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
            self.message = text_of(
                ("Hint: ", GOOD), advice, how_sure(hint), (". y plays it.", FAINT)
            )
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
        if self.is_holding:
            return self.holding_keys() + [("c", "c", "chat")] * self.connection.has_chat
        keys = [*self.pointer.keys(), ("h", "h", "hint")] if self.pointer else []
        keys += [("m", "m", "map" if self.is_map_aside else "cards")] * self._can_flip
        keys += [("u", "u", "undo")] * (not self.scene.view["real_clock"])
        keys += [("n", "n", "next player")] * bool(self.connection.others_due())
        return keys + [("c", "c", "chat")] * self.connection.has_chat

    def shown_key(self, key: str) -> str:
        """A command takes a capital while its letter would begin the name of a square."""
        is_taken = len(key) == 1 and self.pointer and self.pointer.takes_letter(key, self.drawings)
        return key.upper() if is_taken else key

    def form_lines(self, width: int, most: int) -> tuple[Text, list[Text]]:
        """The form, or else the result or who is awaited."""
        assert self.scene is not None and self.snapshot is not None
        game_theme, view = self.game_theme, self.scene.view
        if self.is_holding:
            return self.holding_lines("your move" if self._pointer else "pass the keyboard on")
        if self.pointer:
            several = self.snapshot["seats"].count("human") > 1
            title = (
                f"{game_theme.title('Player', game_theme.me)}: your move"
                if several
                else "Your move"
            )
            notes = self.pointer.form.facts(self.pointer.choice)
            facts = noted(notes, width, max(most // 4, 2 * min(len(notes), 3)))
            if self.is_cramped and self.pointer.form.is_among_cards and not self._can_flip:
                lines = self.pointer.lines_with_texts(self.console, width)
                if len(facts) + len(lines) <= self.size.height - _BESIDE_TEXTS:
                    return Text(title), [*map(text_of, facts), *lines]
            lines = self.pointer.lines(
                self.console, width, max(most - len(facts), 7), self.drawings
            )
            return Text(title), [*map(text_of, facts), *lines]
        if view["over"]:
            title, words = "Game over", text_of(verdict(game_theme, view))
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


def play_full_screen(connection: Connection, ascii_only: bool, level: Level, speed: Speed) -> None:
    """Plays until the player leaves. The result is printed again, to stay in the scrollback."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH)
    try:
        FullScreenTable(connection, ascii_only, level, speed).show()
    finally:
        sys.setswitchinterval(interval)
    if (snapshot := connection.snapshot())["view"]["over"]:
        Printer(connection.description, ascii_only).result(snapshot)
