"""A hosted game: who may sit where, what each guest is shown, and what each may ask."""

from __future__ import annotations

import hmac
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ..base.text import printable
from ..machine.data import (
    Item,
    Move,
    Value,
)
from ..machine.errors import IllegalMove
from ..machine.internal import knowledge_of, position_of
from ..present.data import ChatLine, Field, Hint, Snapshot
from ..session.session import HUMAN, Session
from .address import is_code, new_code
from .protocol import CHAT_LENGTH, conforms

SAVE_KEY = "hosting"
_CHAT_LINES = 100


@dataclass(frozen=True)
class Hosting:
    """What a save keeps so that a host can start again."""

    port: int | None = None
    codes: Mapping[int, str] = field(default_factory=dict)
    chat: Sequence[ChatLine] = ()

    @classmethod
    def read(cls, table: Mapping[str, object], players: int) -> Hosting:
        """From a save's `table`. A part that is damaged is left out."""
        kept = saved if isinstance(saved := table.get(SAVE_KEY), dict) else {}
        port, codes, chat = kept.get("port"), kept.get("codes"), kept.get("chat", [])
        seated = enumerate(codes[:players] if isinstance(codes, list) else ())
        return cls(
            port if type(port) is int and 0 < port < 2**16 else None,
            {seat: code for seat, code in seated if is_code(code)},
            [c for c in chat if c["seat"] in range(players)] if conforms(chat, "chat") else [],
        )


class HostedTable:
    """Any thread may call it. `own_seat` is played at the host's keyboard, and has no code."""

    def __init__(self, session: Session, own_seat: int | None, port: int, past: Hosting) -> None:
        self.session, self.own_seat, self.port = session, own_seat, port
        self.codes = {seat: new_code() for seat in session.humans} | dict(past.codes)
        if own_seat is not None:
            self.codes.pop(own_seat, None)
        self.present: set[int] = set()
        self._reading: set[int] = set()  # those present who have yet to close the opening
        self.told_of_end: set[int] = set()
        self.on_news: Callable[[str], None] = lambda text: None
        self.dismiss: Callable[[int, str], None] = lambda seat, why: None  # set by the server
        self._lock = session.lock
        self._has_come: set[int] = set()
        self._hints: dict[int, tuple[object, Hint]] = {}
        for line in past.chat:
            session.say(line["seat"], line["text"])
        # A race is only fair once everyone is there. After that, the clock waits for nobody.
        session.paused = session.state.view(0).real_clock and bool(session.humans)
        self._save()
        self._was_saved = session.is_saved
        session.listeners.append(self._report_saving)

    def _report_saving(self) -> None:
        """Tells the host when saving fails or recovers. A host with no seat sees no notices."""
        if self.session.is_saved != self._was_saved:
            self._was_saved = self.session.is_saved
            self.on_news(self.session.notice or "The game is being saved again.")

    def _save(self) -> None:
        session = self.session
        session.extra[SAVE_KEY] = {
            "port": self.port,
            "codes": [self.codes.get(seat) for seat in range(len(session.seats))],
            "chat": [line for line in session.snapshot(0)["chat"] if line["seat"] is not None],
        }
        session.write()

    # Coming and going

    def seat_for(self, code: str) -> int | None:
        """The seat that a code opens. Codes are compared in constant time."""
        given, codes = code.encode(), list(self.codes.items())
        matches = [seat for seat, known in codes if hmac.compare_digest(known.encode(), given)]
        return matches[0] if matches else None

    @property
    def missing(self) -> list[int]:
        """The people's seats that nobody is in."""
        with self._lock:
            return [seat for seat in self.session.humans if seat not in self.present]

    def arrive(self, seat: int, name: str = "", is_reading: bool = False) -> None:
        """A guest who comes back takes the seat over from its bot. A reader will be `ready`."""
        with self._lock:
            session, name = self.session, self._without_codes(name, seat).strip()
            is_new, was_bot = seat not in self.present, session.seats[seat] != HUMAN
            self.present.add(seat)
            self._reading = self._reading | {seat} if is_reading else self._reading - {seat}
            if name or was_bot:
                session.reseat(seat, HUMAN, name or None)
            if is_new:
                verb = "is back" if seat in self._has_come else "has joined"
                self._announce(f"{session.names[seat]} {verb}.")
            self._has_come.add(seat)
            self._start_clock_if_ready()

    def ready(self, seat: int) -> None:
        """Notes that a seat has read the opening, so that the clock may start."""
        with self._lock:
            self._reading.discard(seat)
            self._start_clock_if_ready()
            self.session.tell()

    def leave(self, seat: int) -> None:
        """Notes that a seat's guest has gone. The seat waits for them."""
        with self._lock:
            if seat in self.present:
                self.present.remove(seat)
                self._announce(f"{self.session.names[seat]} has left.")

    def hand_to_bot(self, seat: int) -> None:
        """Sends a seat's guest away, and lets a bot play it."""
        with self._lock:
            self.present.discard(seat)
            self.dismiss(
                seat, "The host has handed your seat to a bot. Join again to take it back."
            )
            self.session.reseat(seat, self.session.stand_in)
            self._announce(f"A bot is playing for {self.session.names[seat]}.")
            self._start_clock_if_ready()

    def invite(self, seat: int) -> None:
        """Gives the seat a new code. The old one no longer opens it."""
        with self._lock:
            self.codes[seat] = new_code()
            self._save()
            self.dismiss(seat, "The host has given your seat a new address.")
            self.leave(seat)

    def _start_clock_if_ready(self) -> None:
        if self.session.paused and not (self.missing or self._reading & self.present):
            self.session.paused = False
            self._announce("Everyone is here, and the clock is running.")

    def _announce(self, news: str) -> None:
        self.session.say(None, news)
        self.on_news(news)

    def _without_codes(self, text: str, seat: int | None) -> str:
        """An address pasted by mistake must not give a seat away. A guest knows only their own."""
        text = printable(text)
        for whose, code in self.codes.items():
            if seat in (whose, self.own_seat, None):
                text = text.replace(code, "(code)")
        return text

    # What a seat is shown

    def snapshot(self, seat: int) -> Snapshot:
        """How things stand for a seat, with a notice of who is missing."""
        with self._lock:
            snapshot, session = self.session.snapshot(seat), self.session
            notes = [snapshot["notice"]] if seat == self.own_seat else []
            if (missing := self.missing) and not session.finished:
                names = ", ".join(session.names[absent] for absent in missing)
                lead = "The clock is stopped, waiting for" if session.paused else "Not here:"
                notes.append(f"{lead} {names}.")
            elif session.paused and (readers := sorted(self._reading & self.present)):
                names = ", ".join(session.names[reader] for reader in readers)
                notes.append(f"The clock is stopped. Still reading the rules: {names}.")
            if session.paused:
                snapshot["question"] = None
        snapshot["notice"] = " ".join(filter(None, notes))
        snapshot["chat"] = snapshot["chat"][-_CHAT_LINES:]
        return snapshot

    def shown(self, seat: int) -> Snapshot:
        """All that a guest is ever sent about the state of play."""
        snapshot = self.snapshot(seat)
        view = snapshot["view"].copy()
        if view["over"] or snapshot["stopped"]:
            self.told_of_end.add(seat)
        del view["place"]  # the machine's own bookkeeping, which is no part of the protocol
        return {**snapshot, "view": view}

    # What a seat may ask. A refusal is an IllegalMove.

    def _check_is_asked(self, seat: int, otherwise: str = "It is not your move.") -> None:
        if self.session.paused:
            raise IllegalMove("The clock is stopped until everyone is here.")
        if not self.session.is_asked(seat):
            raise IllegalMove(otherwise)

    def answer(self, seat: int, value: Move, question: str, seen: int) -> None:
        """Makes a move, unless there have been more events than the guest has `seen`.

        The question alone cannot tell: a race with no time limit keeps it from round to round.
        """
        with self._lock:
            self._check_is_asked(seat, "It is not your move now.")
            if seen != len(knowledge_of(self.session.state.view(seat)).events):
                raise IllegalMove("Too late: the game has moved on.")
            self.session.submit(seat, value, question)

    def field(self, seat: int, partial: Mapping[str, Value], chosen: list[Item]) -> Field | None:
        """The next parameter of a seat's answer."""
        with self._lock:
            self._check_is_asked(seat)
            return self.session.field(seat, partial, chosen)

    def hint(self, seat: int, may_think: Callable[[], bool]) -> Hint:
        """The search bot's move. Only a new position needs the leave of `may_think`."""
        with self._lock:
            self._check_is_asked(seat)
            snapshot = self.session.snapshot(seat)
        moment = snapshot["question"], snapshot["view"]["events"]
        if seat not in self._hints or self._hints[seat][0] != moment:
            if not may_think():
                raise IllegalMove("The host needs a few seconds before another hint.")
            self._hints[seat] = moment, self.session.hint(seat)
        return self._hints[seat][1]

    def undo(self, seat: int) -> None:
        """Takes back the seat's last move, if that gives nothing away."""
        with self._lock:
            # Whether it could be undone would tell who else has taken a step in secret.
            if position_of(self.session.state).branches:
                raise IllegalMove("Nothing can be taken back while choices are sealed or raced.")
            if self.session.finished:
                raise IllegalMove("The game is over.")
            self.session.undo(seat)

    def say(self, seat: int | None, text: str) -> None:
        """Adds a line to the chat, without any seat's code in it, and saves."""
        if len(text) > CHAT_LENGTH:
            raise IllegalMove(f"A line of chat has at most {CHAT_LENGTH} characters.")
        with self._lock:
            self.session.say(seat, self._without_codes(text, seat))
            self._save()
