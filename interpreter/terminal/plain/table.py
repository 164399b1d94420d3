"""The plain table: it prints what happened, and reads answers a line at a time."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress

from rich.columns import Columns
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from ...base.text import printable
from ...machine.data import EventData
from ...machine.errors import IllegalMove
from ...present.data import ChatLine, Snapshot
from ...present.form import Form
from ...present.phrase import ACCENT, FAINT, WARNING, Phrase, joined
from ...present.story import log as story
from ...present.story.entry import LEVELS, Level
from ...present.theme import reason
from ...session.connection import Connection
from ..render import panels
from ..render.styles import text_of
from . import typed
from .lines import Lines
from .printer import Printer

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
    ("hint", "ask what the search bot would do; then `ok` plays it"),
    ("undo", "take back your move, if you have learned nothing since"),
    ("help", "these commands, and the rules of this phase"),
    ("quit", "leave the table"),
    ("/quit", "with a slash, a command is not taken for a choice of that name"),
]
_HOW = {
    "several": "Type their numbers on one line, as in 1 1 3.",
    "order": "Type their numbers in order, as in 2 1 3.",
    "split": "Type number=share, as in 1=3 2=5. A number alone takes all that is left.",
}


class PlainTable:
    """Plays a connection through standard input and output."""

    def __init__(
        self, connection: Connection, ascii_only: bool = False, level: Level = "story"
    ) -> None:
        self.connection, self.out = connection, Printer(connection.description, ascii_only, level)
        self.theme, self.input = self.out.theme, Lines()
        self.is_typed = sys.stdin is not None and sys.stdin.isatty()
        self.form: Form | None = None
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
        self.out.print(Text("Type a choice's number. `help` explains, and `quit` leaves.\n", FAINT))
        try:
            while self._turn():
                pass
        except (EOFError, KeyboardInterrupt):
            self.out.print("")
        finally:
            if self._holder is not None:
                self.out.wipe()

    def _turn(self) -> bool:
        snapshot = self.connection.snapshot()
        seat, question = snapshot["view"]["seat"], snapshot["question"]
        if snapshot["view"]["over"] or snapshot["stopped"]:
            self._finish(snapshot)
            return False
        if question is None and (others := self.connection.others_due()):
            self.connection.sit(others[0])
            return True
        if self.connection.is_shared() and self._holder != seat:
            return self._hand_over(snapshot)
        news = self._tell(snapshot)
        if question is None:
            if not self._has_drawn:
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
        """Only chat is read out of turn, so that answers typed ahead are kept."""
        if self.connection.has_chat and self.is_typed:
            line = self._line()
            return line is None or self._obey(line, self.connection.snapshot())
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

    def _tell(self, snapshot: Snapshot) -> bool:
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
        more_soon = _only_bots_are_due(snapshot) and not self.connection.is_shared()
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
        if self.form is None or self.form.sent or self.form.question != question:
            self._withdraw()
            self.form, self._asked = Form(self.connection, self.theme, decision, question), None
            self._draw(snapshot)
        elif news or decision != self.form.decision:
            self.form.refresh(decision)
            self._asked = None
            self._draw(snapshot)
        self._awaited = []
        if self._asked is None:
            if snapshot["seats"].count("human") > 1:
                self.out.print(text_of(self.theme.sentence([seat, ": your move"], you=False)))
            self.out.print(*_question(self.form))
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
            elif command.lower() in ("quit", "q", "exit"):
                return False
            elif word.lower() == "say" and self.connection.has_chat:
                if reply := self.connection.say(rest):
                    print("\n".join(map(printable, reply.split("\n"))))
            elif not self._command(command.lower(), snapshot) and line:
                self._answer(line)
        except IllegalMove as error:
            self.out.print(text_of(self.theme.words(reason(str(error))), style=WARNING))
        return True

    def _write(self, form: Form, line: str) -> None:
        if line == "ok" and form.hint:
            form.follow_hint()
        else:
            form.fill(line)
        self._asked = None

    def _answer(self, line: str) -> None:
        form = self.form
        if form is None:
            raise IllegalMove("It is not your move. To chat, type `say` and your words.")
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
        elif word in LEVELS:
            self.out.level = word
            self.out.lines(self.out.story(snapshot["view"]["events"][-_OVERLAP:])[-_RETOLD:])
        elif word == "hint" and form:
            form.hint = self.connection.hint()
            advice = self.theme.sentence(form.hint["parts"])
            self.out.print(text_of("Hint: ", advice, (". Type `ok` to play it.", FAINT)))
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
        scene = self.out.scene(snapshot)
        if self.connection.is_shared():
            self.out.wipe()
            self._holder, self.theme.me = None, None
        else:
            self._tell(snapshot)
            self._draw(snapshot)
        if snapshot["view"]["over"]:
            self.out.result(scene)
        else:
            self.out.print(text_of(self.theme.words(snapshot["stopped"] or "")))


def _only_bots_are_due(snapshot: Snapshot) -> bool:
    waiting = snapshot["view"]["waiting"]
    is_paused = snapshot["question"] or snapshot["stopped"] or snapshot["view"]["real_clock"]
    return bool(waiting) and not is_paused and all(snapshot["seats"][s] != "human" for s in waiting)


class _Hanging:
    """Numbered lines, which run on under their words."""

    def __init__(self, rows: list[Text]) -> None:
        self.rows = rows

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for row in self.rows:
            yield from panels.hung(console, row, 5, options.max_width)


def _question(form: Form) -> list[RenderableType]:
    parts: list[RenderableType] = [text_of(form.title(), style="bold")]
    if form.longest_word:
        return [*parts, Text("Type it. Commands take a slash here, as in /hint or /quit.", FAINT)]
    if so_far := form.so_far():
        parts.append(text_of(so_far))
    choices = typed.numbered(form)
    brief = len(choices) > 16
    rows = []
    for number, choice in enumerate(choices, 1):
        row = text_of((f"{number:>3}) ", ACCENT), choice.label)
        if form.field and form.gathers == "several" and choice.does == "add":
            left = form.field["options"].count(choice.piece) - form.chosen.count(choice.piece)
            row.append(f" ({left})" if left > 1 else "", FAINT)
        if choice.about and not brief:
            row.append(f"  {form.theme.words(choice.about).plain}", FAINT)
        rows.append(row)
    parts.append(Columns(rows, equal=True, column_first=True) if brief else _Hanging(rows))
    if form.field is None:
        blocked = [choice for choice in form.choices() if choice.blocked]
        parts += [Text(f"     {c.label.plain} ({reason(c.blocked or '')})", FAINT) for c in blocked]
    elif form.gathers:
        parts.append(text_of(form.progress(), (f". {_HOW[form.gathers]}", FAINT)))
    return parts
