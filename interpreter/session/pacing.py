"""How long bots think, and how long they hold back so that people can keep up."""

from __future__ import annotations

import random
from collections import Counter

from ..machine.internal import knowledge_of, site_of
from ..machine.views.view import View

MOVE_SECONDS = 1.0
ROUND_SECONDS = 2.0  # all the bots' first moves between two of a person's
SCRIPTED_ITERATIONS = 20
SCRIPTED_ANSWER_SECONDS = 3.0  # what an answer from a pipe costs on the real clock
_BETWEEN_RACES = 3.0  # seconds in which a person can read what happened, and act
_BOT_TURN = (6.0, 12.0)  # seconds between one bot's moves when nobody takes turns
_FORM_SECONDS = 8.0


class Pacing:
    """Times are in seconds since the table opened."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(f"pacing {seed}")
        self._moves: Counter[int] = Counter()  # by each bot since a person last moved
        self._due: dict[tuple[int, int], tuple[int, float]] = {}
        self._quiet_until = 0.0

    def thinking_seconds(self, seat: int, bots: int, real_clock: bool) -> float:
        """A bot's further decisions in a run get less each time, so that a round never drags."""
        first = min(0.3 if real_clock else MOVE_SECONDS, ROUND_SECONDS / max(bots, 1))
        return max(first * 0.35 ** self._moves[seat], 0.04)

    def thought(self, seat: int) -> None:
        """Notes that a bot has used its thinking time."""
        self._moves[seat] += 1

    def due(self, view: View, now: float) -> float:
        """When the table answers for this seat. Only a race on the real clock is held back."""
        if not (view.real_clock and view.in_race and view.seat is not None):
            return now
        key, limit = (view.seat, site_of(view)), view.race_seconds
        # A race with no time limit keeps its delay while others move.
        moment = 0 if limit is None else len(knowledge_of(view).events)
        if key not in self._due or self._due[key][0] != moment:
            if limit is None:
                delay = self._random.uniform(*_BOT_TURN)
            else:
                delay = min(self._random.uniform(0.5, 0.9) * max(limit, 1), _BOT_TURN[1])
            self._due[key] = (moment, now + delay)
        due = self._due[key][1]
        return max(due, self._quiet_until) if limit is None else due

    def postpone(self, view: View) -> None:
        """Forgets when this seat was due, so that it gets a new delay."""
        assert view.seat is not None
        self._due.pop((view.seat, site_of(view)), None)

    def answered(self, view: View, now: float, by_person: bool) -> None:
        """Notes a move. After a bot's, the bots in a race wait for people to read it."""
        assert view.seat is not None
        self.postpone(view)
        if by_person:
            self._moves.clear()
            self._quiet_until = min(self._quiet_until, now)
        else:
            self._quiet_until = now + _BETWEEN_RACES

    def form_opened(self, now: float) -> None:
        """A person who has begun a move gets time to finish it, but cannot stall the bots."""
        latest = max((due for _, due in self._due.values()), default=now) + _FORM_SECONDS
        self._quiet_until = max(self._quiet_until, min(now + _FORM_SECONDS, latest))
