"""The plain table: it prints what happened, and reads answers a line at a time."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress

from rich.text import Text

from ...base.text import printable
from ...machine.data import EventData
from ...machine.errors import IllegalMove
from ...present.data import ChatLine, Snapshot
from ...present.forms.form import Form, how_sure
from ...present.opening import is_newcomer
from ...present.pace.guard import TOO_SOON, KeyGuard
from ...present.pace.playback import Playback
from ...present.pace.speed import SPEEDS, WAITING_SPEEDS, Speed
from ...present.phrase import ACCENT, FAINT, WARNING, Phrase, joined
from ...present.story import log as story
from ...present.story.entry import LEVELS, Level
from ...present.theme import reason
from ...session.connection import Connection
from ..render import panels
from ..render.log import log_lines
from ..render.styles import text_of
from . import typed
from .lines import Lines
from .printer import Printer
from .question import question_lines

_LEAVING = ("quit", "q", "exit")
_POLL = 0.1  # seconds
_OVERLAP = 100  # events
_RETOLD = 30  # lines
_COMMANDS = [
    ("2", "the choice numbered 2; its name works too"),
    ("1 1 3", "several pieces, or an order; 1=4 is four of choice 1"),
    ("2 1", "action 2, and then its first option"),
    ("back", "start this answer again"),
    ("look", "show the whole table"),
    ("detail", "tell every step, from the last few moves on; `story` and `headlines` tell less"),
    ("fast", "hold results for less time; the others are `slow`, `normal` and `instant`"),
    ("hint", "ask what a bot would do; then `ok` plays it"),
    ("undo", "take back your move, if you have learned nothing since"),
    ("help", "these commands, and the rules of this phase"),
    ("quit", "leave the table"),
    ("/quit", "with a slash, a command is not taken for a choice of that name"),
]


class PlainTable:
    """Plays a connection through standard input and output."""

    def __init__(
        self,
        connection: Connection,
        ascii_only: bool = False,
        level: Level = "story",
        speed: Speed = "normal",
    ) -> None:
        self.connection, self.out = connection, Printer(connection.description, ascii_only, level)
        self.theme, self.input = self.out.theme, Lines()
        self.is_typed = sys.stdin is not None and sys.stdin.isatty()
        self.form: Form | None = None
        self.speed: Speed = speed if self.is_typed and sys.stdout.isatty() else "instant"
        self.guard = KeyGuard()
        self._playbacks: dict[int | None, Playback] = {}  # by seat
        self._unread_from: int | None = None  # the line at which news began, since the last Enter
        self._read: dict[int | None, Sequence[EventData]] = {}  # each seat's events so far
        self._reader: int | None = None  # the seat that was last told
        self._chat: list[ChatLine] = []
        self._has_drawn = False
        self._notice = ""
        self._awaited: list[int] = []
        self._holder: int | None = None  # who has said that they are at a shared keyboard
        self._asked: object = None  # the prompt on the last line; a tuple once it has scrolled up

    def run(self) -> None:
        """Until the game ends or the player leaves."""
        self.out.banner()
        try:
            is_staying = self._open()
            while is_staying:
                is_staying = self._turn()
        except (EOFError, KeyboardInterrupt):
            self.out.print("")
        finally:
            if self._holder is not None:
                self.out.wipe()

    def _open(self) -> bool:
        """Says how to win. A clock starts when the player is ready; False if they leave."""
        view = self.connection.snapshot()["view"]
        is_timed = view["real_clock"] and not view["over"]
        if is_timed or is_newcomer(view):
            self.out.opening()
        self.out.print(Text("Type a choice's number. `help` explains, and `quit` leaves.\n", FAINT))
        waits = self.is_typed and (is_timed or (self.speed in WAITING_SPEEDS and is_newcomer(view)))
        if waits and self._pause("Press Enter to start" + " the clock" * is_timed) in _LEAVING:
            return False
        self.connection.ready()
        return True

    def _pause(self, words: str) -> str:
        """Waits for a line, and gives it."""
        self.out.print(Text(f"{words}. ", f"bold {ACCENT}"), end="")
        while (line := self.input.read(_POLL)) is None:
            pass
        self._unread_from = None
        self.guard.answered("enter")
        return line.strip().lower().removeprefix("/")

    def _is_too_long(self, lines: int) -> bool:
        """Whether so many more lines would push unread news off the screen."""
        if self._unread_from is None or self.speed not in WAITING_SPEEDS:
            return False
        return self.out.written - self._unread_from + lines >= self.out.console.height

    def _playback(self, snapshot: Snapshot) -> Playback:
        view, seat = snapshot["view"], snapshot["view"]["seat"]
        is_moved = self._reader not in (None, seat) and not self.connection.is_shared()
        if seat not in self._playbacks or is_moved:
            read = view["events"] if is_moved or not is_newcomer(view) else ()
            self._playbacks[seat] = Playback(self.theme, read)
        self.out.scene(snapshot)
        self._playbacks[seat].offer(snapshot, self.out.level)
        return self._playbacks[seat]

    def _play_back(self, snapshot: Snapshot) -> bool:
        """Prints the news at the speed of reading. Enter hurries it. False if the player leaves."""
        playback, is_hurried = self._playback(snapshot), False
        while (beat := playback.upcoming) and self.speed != "instant":
            left, line = 0 if is_hurried else playback.seconds_left(self.speed), None
            height = self.out.render(*log_lines(beat.entries)).count("\n")
            if left:
                line = self.input.read(left)
            elif height and self._is_too_long(height + 1):
                line, is_hurried = self._pause("Enter shows more, and `skip` all") or None, False
            if line is not None:
                word = line.strip().lower().removeprefix("/")
                if word in _LEAVING:
                    return False
                if word == "skip":
                    break
                self.speed, is_hurried = next((s for s in SPEEDS if s == word), self.speed), True
                if word.startswith("say "):
                    self._obey(line, snapshot)
            elif not left:
                if beat.seconds and self._unread_from is None:
                    self._unread_from = self.out.written
                playback.advance()
                if playback.upcoming:
                    self._tell(playback.shown(), is_partial=True)
        if playback.upcoming:
            playback.skip()
            self._unread_from = None
        return True

    def _turn(self) -> bool:
        snapshot = self.connection.snapshot()
        seat, question = snapshot["view"]["seat"], snapshot["question"]
        is_seated = not self.connection.is_shared() or self._holder == seat
        if is_seated and self.speed != "instant":
            if self.form and not self.form.sent and self.form.question != question:
                self._withdraw()
            if not self._play_back(snapshot):
                return False
        if snapshot["view"]["over"] or snapshot["stopped"]:
            self._finish(snapshot)
            return False
        if question is None and (others := self.connection.others_due()):
            if is_seated and self.speed != "instant":
                self._tell(snapshot)
                if self.connection.is_shared() and self._is_too_long(self.out.console.height):
                    self._pause("Press Enter to pass the keyboard on")
            self.connection.sit(others[0])
            return True
        if not is_seated:
            return self._hand_over(snapshot)
        news = self._tell(snapshot)
        if question is None:
            if not self._has_drawn and not (self.is_typed and _only_bots_are_due(snapshot)):
                self._draw(snapshot)
            self._withdraw()
            self._say_who_is_awaited(snapshot)
            return self._idle()
        with suppress(IllegalMove):  # the question was withdrawn meanwhile
            self._prepare(snapshot, question, news)
            line = self._line()
            return line is None or self._obey(line, snapshot)
        return True

    def _withdraw(self) -> None:
        """What was half typed for a question that has gone must not answer the next."""
        if self.form and not self.form.sent and isinstance(self._asked, str | tuple):
            self.input.discard_typing()
            self.guard.withdrawn()
            self.out.print(
                Text("\n" * isinstance(self._asked, str) + "The moment has passed.", FAINT)
            )
        self.form, self._asked = None, None

    def _say_who_is_awaited(self, snapshot: Snapshot) -> None:
        view = snapshot["view"]
        people = [
            s for s in view["waiting"] if snapshot["seats"][s] == "human" and s != view["seat"]
        ]
        if people and people != self._awaited:
            names = joined(self.theme.one("Player", seat) for seat in people)
            self.out.print(text_of("Waiting for ", names, ".", style=FAINT))
        self._awaited = people

    def _idle(self) -> bool:
        """A script's answers are kept for their questions. A person's are refused out of turn."""
        if self.is_typed and not self.connection.wait(0):
            line = self._line()
            return line is None or self._obey(line, self.connection.snapshot())
        if not self.is_typed:
            self.connection.wait(_POLL)
        return True

    def _line(self) -> str | None:
        """None if the game has news first."""
        while (line := self.input.read(_POLL)) is None:
            if self.connection.wait(0):
                return None
        if not self.is_typed:
            self.out.print(text_of(self.theme.words(line[:200])))
        self._asked = None if self._asked is None else (self._asked, "answered")
        self._unread_from = None
        return line.strip()

    def _hand_over(self, snapshot: Snapshot) -> bool:
        if self._holder is not None:
            self.out.wipe()
        name = self.out.scene(snapshot).theme.title("Player", snapshot["view"]["seat"])
        if snapshot["question"] is None:
            self._holder = None
            self.connection.wait(_POLL)
            return True
        self.out.print(Text(f"Pass the keyboard to {name}.", f"bold {ACCENT}"))
        if self.is_typed:
            self.out.print(Text(f"{name}, press Enter when only you can see. "), end="")
            while (line := self.input.read(_POLL)) is None:
                if self.connection.wait(0) and self.connection.snapshot()["view"]["over"]:
                    return True
            if line.strip().lower() in ("quit", "q"):
                return False
        self._holder, self.form = snapshot["view"]["seat"], None
        self.out.forget()
        return True

    def _tell(self, snapshot: Snapshot, is_partial: bool = False) -> bool:
        """Prints what is new, and says whether the game has moved."""
        self.out.scene(snapshot)
        reader, events = snapshot["view"]["seat"], snapshot["view"]["events"]
        seat = reader if self.connection.is_shared() else None  # then each has a story of their own
        if seat not in self._read:
            fresh = story.latest(events)
        elif seat is None and reader != self._reader:
            # With no secrets, two seats' logs differ only near the end.
            start = max(min(len(self._read[seat]), len(events)) - _OVERLAP, 0)
            fresh = story.unread(self._read[seat][start:], events[start:])
        else:
            fresh = story.unread(self._read[seat], events)
        more_soon = _only_bots_are_due(snapshot) and not (self.connection.is_shared() or is_partial)
        lines, self._reader = self.out.story(fresh, more_soon), reader
        has_news = bool(lines)
        if seat not in self._read and len(lines) > 60:
            lines = [Text("…", FAINT), *lines[-60:]]
        lines += [
            text_of(story.chat_line(self.theme, c))
            for c in story.unread(self._chat, snapshot["chat"])
        ]
        if snapshot["notice"] and snapshot["notice"] != self._notice:
            lines.append(text_of(self.theme.words(snapshot["notice"]), style=WARNING))
        self._read[seat], self._chat, self._notice = events, snapshot["chat"], snapshot["notice"]
        if lines and isinstance(self._asked, str):
            self.out.print("")  # ends the line of the waiting prompt
            self._asked = (self._asked, "interrupted")
        self.out.lines(lines)
        return has_news

    def _draw(self, snapshot: Snapshot, exhaustive: bool = False) -> None:
        scene, self._has_drawn = self.out.scene(snapshot, exhaustive), True
        self.out.table(scene, snapshot)
        self.out.status(scene)

    def _prepare(self, snapshot: Snapshot, question: str, news: bool) -> None:
        decision, seat = snapshot["view"]["decision"], snapshot["view"]["seat"]
        assert decision is not None and seat is not None
        question_here = f"{seat} {question}"
        is_new = self.form is None or self.form.sent or self.form.question != question
        if is_new or self.form is None:
            self._withdraw()
            scene = self.out.scene(snapshot) if self.is_typed else None
            self.form = Form(self.connection, self.theme, decision, question, scene)
        elif is_changed := news or decision != self.form.decision:
            self.form.refresh(decision)
            self._asked = None
        self._awaited = []
        with self.out.gathered() as page:
            if is_new or is_changed:
                self._draw(snapshot)
            if self._asked is None:
                if snapshot["seats"].count("human") > 1:
                    self.out.print(text_of(self.theme.sentence([seat, ": your move"], you=False)))
                self.out.print(*question_lines(self.form))
        text = "".join(page)
        waits = not snapshot["view"]["real_clock"] and self._is_too_long(text.count("\n") + 1)
        if waits and self._pause("Press Enter for your move") in _LEAVING:
            raise EOFError
        self.out.write(text)
        if is_new and self.is_typed:
            self.guard.asked()
        if self._asked != question_here:
            self.out.print(Text("> ", f"bold {ACCENT}"), end="")
        self._asked = question_here

    def _obey(self, line: str, snapshot: Snapshot) -> bool:
        """False to leave."""
        command = line.removeprefix("/")
        word, _, rest = command.partition(" ")
        try:
            if self.form and self.form.longest_word and line and command == line:
                self._write(self.form, line)
            elif self.form and command == line and typed.is_choice(self.form, line):
                self._answer(line)  # the game's own words come first
            elif command.lower() in _LEAVING:
                return False
            elif word.lower() == "say" and self.connection.has_chat:
                if reply := self.connection.say(rest):
                    print("\n".join(map(printable, reply.split("\n"))))
            elif not self._command(command.lower(), snapshot) and line:
                self._answer(line)
        except IllegalMove as error:
            self.out.print(text_of(self.theme.words(reason(str(error))), style=WARNING))
        return True

    def _refuse_if_too_soon(self) -> None:
        if self.is_typed and not self.guard.admits("line"):
            raise IllegalMove(TOO_SOON)

    def _write(self, form: Form, line: str) -> None:
        self._refuse_if_too_soon()
        if line == "ok" and form.hint:
            form.follow_hint()
        else:
            form.fill(line)
        self._asked = None

    def _answer(self, line: str) -> None:
        form = self.form
        if form is None:
            chat = " To chat, type `say` and your words." * self.connection.has_chat
            raise IllegalMove(f"It is not your move.{chat}")
        self._refuse_if_too_soon()
        if form.longest_word:
            raise IllegalMove("There is no such command. Type your word without a slash, or /help.")
        before = (dict(form.partial), list(form.chosen))
        try:
            typed.answer(form, line)
        finally:
            if form.sent or before != (form.partial, form.chosen):
                self._asked = None

    def _command(self, word: str, snapshot: Snapshot) -> bool:
        form = self.form
        if word in ("help", "?", "rules"):
            extra = [("say WORDS", "chat")] * self.connection.has_chat
            extra += [("next", "hand the keyboard on")] * bool(self.connection.others_due())
            self.out.panel("Rules", panels.rules(self.theme, self.out.scene(snapshot)))
            self.out.panel(
                "Commands", panels.labelled([(k, Phrase(v)) for k, v in _COMMANDS + extra])
            )
        elif word == "look":
            self.out.forget()
            self._draw(snapshot, exhaustive=True)
        elif word in SPEEDS and self.is_typed:
            self.speed = word
        elif word in LEVELS:
            self.out.level = word
            self.out.lines(self.out.story(snapshot["view"]["events"][-_OVERLAP:])[-_RETOLD:])
        elif word == "hint" and form:
            form.hint = self.connection.hint()
            advice = self.theme.sentence(form.hint["parts"])
            sure = how_sure(form.hint)
            self.out.print(text_of("Hint: ", advice, sure, (". Type `ok` to play it.", FAINT)))
            return True
        elif word == "ok" and form and form.hint:
            form.follow_hint()
        elif word == "undo":
            self.connection.undo()
            self.out.print("Taken back.")
        elif word == "back" and form:
            while form.back():
                pass
        elif word == "next" and (others := self.connection.others_due()):
            self.connection.sit(others[0])
            self.form = None
        else:
            return False
        self._asked = None
        return True

    def _finish(self, snapshot: Snapshot) -> None:
        is_shared = self.connection.is_shared()
        if is_shared:
            self.out.wipe()
            self._holder = None
        else:
            self._tell(snapshot)
        with self.out.gathered() as page:
            if not is_shared:
                self._draw(snapshot)
            if snapshot["view"]["over"]:
                self.out.result(snapshot, is_personal=not is_shared)
            else:
                self.out.print(text_of(self.theme.words(snapshot["stopped"] or "")))
        if not is_shared and self._is_too_long("".join(page).count("\n") + 1):
            with suppress(EOFError):
                self._pause("Press Enter for the result")
        self.out.write("".join(page))


def _only_bots_are_due(snapshot: Snapshot) -> bool:
    waiting = snapshot["view"]["waiting"]
    is_paused = snapshot["question"] or snapshot["stopped"] or snapshot["view"]["real_clock"]
    return bool(waiting) and not is_paused and all(snapshot["seats"][s] != "human" for s in waiting)
