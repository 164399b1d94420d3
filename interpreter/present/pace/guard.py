"""Keeps a key that was meant for one question from answering the next."""

from __future__ import annotations

import time
from collections.abc import Callable

TOO_SOON = "That came too soon: this is a new question."
_REACTION = 0.25  # seconds; nobody reads a question faster
_SURPRISE = 0.9  # for a question that takes the place of one that the player was answering
_BOUNCE, _TRAILING = 0.2, 0.5  # for the same key again, and for Enter after a number


class KeyGuard:
    """A table tells it of questions and answers, and asks it about each key."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._shut_until, self._lost_until = clock, 0.0, 0.0
        self._answer, self._answered_at = "", 0.0

    def withdrawn(self) -> None:
        """A question has gone unanswered, and the player may not have seen that yet."""
        self._lost_until = self._clock() + _SURPRISE

    def asked(self) -> None:
        """A question has come up by itself, and not at the press of a key."""
        self._shut_until = self._clock() + _REACTION

    def answered(self, key: str) -> None:
        """A key has sent an answer, or has brought on the next question."""
        self._answer, self._answered_at = key, self._clock()

    @property
    def is_surprised(self) -> bool:
        """Whether whatever is pressed now was meant for a question that has gone."""
        return self._clock() < self._lost_until

    def admits(self, key: str) -> bool:
        """Whether a key may answer. One that is held down stays shut out until it is let go."""
        now = self._clock()
        if key == self._answer and now - self._answered_at < _BOUNCE:
            self._answered_at = now
            return False
        if key == "enter" and self._answer.isdigit() and now - self._answered_at < _TRAILING:
            return False
        return now >= self._shut_until and not self.is_surprised
