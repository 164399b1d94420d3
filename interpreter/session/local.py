"""The connection for people at the keyboard of the computer that holds the game."""

from __future__ import annotations

import threading
import time
from collections.abc import Mapping, Sequence

from ..machine.data import (
    Item,
    Move,
    Value,
)
from ..present.data import Field, Hint, Snapshot
from . import pacing, undo
from .connection import Connection
from .session import Session

_LONGEST_WAIT = 60.0  # seconds of game time; every bot is due sooner


class LocalConnection(Connection):
    """`seats` are those played at this keyboard: by default, every person's."""

    def __init__(
        self, session: Session, seats: Sequence[int] | None = None, has_chat: bool = False
    ) -> None:
        self.session, self.has_chat = session, has_chat
        self.description = session.game.description
        self.seats = list(session.humans if seats is None else seats)
        self.seat = next(filter(session.is_asked, self.seats), self.seats[0])
        self.news, self._idle_since = threading.Event(), time.monotonic()
        session.listeners.append(self.news.set)

    def snapshot(self) -> Snapshot:
        """How things stand for the seat that has the keyboard."""
        return self.session.snapshot(self.seat)

    def wait(self, timeout: float) -> bool:
        """Lets the bots move, and waits for news."""
        if self.session.scripted:
            self._play_script()
        else:
            self.session.start()  # only now, so that the table is drawn before the bots think
        return super().wait(timeout)

    def _play_script(self) -> None:
        """Nothing runs in the background, and wall time counts only while the script stalls."""
        session = self.session
        if not any(map(session.is_asked, self.seats)):
            while not any(map(session.is_asked, self.seats)) and session.step(_LONGEST_WAIT):
                pass
            self._idle_since = time.monotonic()
        elif (idle := int(time.monotonic() - self._idle_since)) > 0:
            self._idle_since += idle
            session.spend(idle)

    def field(self, partial: Mapping[str, Value], chosen: Sequence[Item] = ()) -> Field | None:
        """The next parameter of this seat's answer."""
        return self.session.field(self.seat, partial, chosen)

    def submit(self, value: Move, question: str) -> None:
        """Answers. In a scripted race, that takes a fixed time on the game's clock."""
        raced = self.session.scripted and self.session.state.view(self.seat).in_race
        self.session.submit(self.seat, value, question)
        if raced:
            self.session.spend(pacing.SCRIPTED_ANSWER_SECONDS)
        self._idle_since = time.monotonic()

    def hint(self) -> Hint:
        """Asks a bot."""
        return self.session.hint(self.seat)

    def undo(self) -> None:
        """Takes back this seat's last move, or in a game without secrets any seat's here."""
        mover = self.session.undo(self.seat, () if self.is_shared() else self.seats)
        self.seat = mover if mover in self.seats else self.seat

    def say(self, text: str) -> str | None:
        """Adds a line to the chat."""
        self.session.say(self.seat, text)
        return None

    def others_due(self) -> list[int]:
        """The other seats here that are being asked, in turn order from this one."""
        place = self.seats.index(self.seat)
        return list(filter(self.session.is_asked, self.seats[place + 1 :] + self.seats[:place]))

    def is_shared(self) -> bool:
        """Whether the seats here must not see each other's screens."""
        several = len(self.seats) > 1 and not self.session.is_open
        return several and undo.has_secrets(self.session.game)

    def sit(self, seat: int) -> None:
        """Hands the keyboard to another seat here."""
        if seat in self.seats:
            self.seat = seat
            self.news.set()
