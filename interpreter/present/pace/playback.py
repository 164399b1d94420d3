"""Lets a table fall behind its game, so that each thing that happens can be read."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...machine.data import EventData
from ...machine.log import Log, as_log
from ..data import Snapshot
from ..story.entry import Entry, Level
from ..story.narrator import Narrator
from ..theme import Theme
from .rewind import rewound
from .speed import FACTORS, Speed

_GLANCE, _WORD, _LONGEST = 0.5, 0.18, 6.0  # seconds
_PASSING = 0.35  # of the time that a result gets, for another player's ordinary move
_BACKLOG = 3000  # events; a table that is further behind than this catches up at once


class Beat(NamedTuple):
    """An entry of the story, and how many events have been told once it is shown."""

    events: int
    entries: tuple[Entry, ...]
    seconds: float  # at normal speed


def reading_seconds(entry: Entry, me: int | None) -> float:
    """How long an entry is held. A player's own move is not, unless something came of it."""
    texts = (entry.words, *entry.sequel, *entry.cards, *(bar.label for bar in entry.bars))
    seconds = min(_GLANCE + _WORD * sum(len(text.plain.split()) for text in texts), _LONGEST)
    if entry.is_result or entry.concerns_me:
        return seconds
    choosers = {event["seat"] for event in entry.events if event["kind"] == "choice"}
    return 0 if choosers == {me} else seconds * _PASSING


class Playback:
    """One seat's snapshots, shown a beat at a time. It starts after the events that are `read`."""

    def __init__(
        self,
        theme: Theme,
        read: Sequence[EventData] = (),
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._theme, self._clock = theme, clock
        self._narrator = Narrator(theme)
        self._planned: Log[EventData] = as_log(read)
        self._beats: deque[Beat] = deque()
        self._told = len(read)
        self._held = (0.0, 0.0)  # when the last beat was shown, and its seconds
        self._latest: Snapshot | None = None
        self._whole: Snapshot | None = None  # the last that was shown as it came

    def offer(self, snapshot: Snapshot, level: Level = "story") -> None:
        """Takes the latest snapshot, and plans a beat for each new entry."""
        view, was_over = snapshot["view"], self._latest and self._latest["view"]["over"]
        events, self._latest = as_log(view["events"]), snapshot
        same = events.in_common(self._planned)  # an undo or a secret block changes the past
        self._beats = deque(beat for beat in self._beats if beat.events <= same)
        self._told, self._planned = min(self._told, same), events
        if self.is_hurried or len(events) - self._told > _BACKLOG:
            return self.skip()
        if self._narrator.level != level:
            self._narrator = Narrator(self._theme, level)
        self._plan(events[same:], same)
        if view["over"] and self._beats and not was_over:
            self._beats.append(Beat(len(events), (), 0))  # the result waits for the last entry

    def _plan(self, fresh: list[EventData], told: int) -> None:
        places = {id(event): place for place, event in enumerate(fresh, told + 1)}
        for entry in self._narrator.tell(fresh):
            told = max(told, *(places.get(id(event), 0) for event in entry.events), 0)
            self._beats.append(Beat(told, (entry,), reading_seconds(entry, self._theme.me)))

    @property
    def is_hurried(self) -> bool:
        """Whether the player is being asked against the clock, so that nothing may be held back."""
        latest = self._latest
        return bool(latest and latest["view"]["real_clock"] and latest["question"])

    @property
    def upcoming(self) -> Beat | None:
        """The next beat, or None if the table has caught up."""
        return self._beats[0] if self._beats else None

    def seconds_left(self, speed: Speed) -> float:
        """How much longer the last beat is held."""
        shown_at, seconds = self._held
        return max(shown_at + seconds * FACTORS[speed] - self._clock(), 0)

    def advance(self) -> None:
        """Shows the upcoming beat."""
        beat = self._beats.popleft()
        self._told, self._held = beat.events, (self._clock(), beat.seconds)

    def release(self) -> None:
        """Ends the hold on the last beat, which the player has shown that they have read."""
        self._held = (0.0, 0.0)

    def skip(self) -> None:
        """Catches up at once."""
        self._beats.clear()
        self._told = len(self._planned)
        self.release()

    def shown(self) -> Snapshot:
        """How things stood at the last beat. Nothing is asked until the table has caught up."""
        latest = self._latest
        assert latest is not None
        if not self._beats:
            self._told, self._whole = len(self._planned), latest
            return latest
        view, before = latest["view"], (self._whole or latest)["view"]
        past = rewound(self._theme, view, self._planned[self._told :])
        past["events"], past["phases"] = self._planned.first(self._told), before["phases"]
        past["over"], past["decision"], past["waiting"] = False, None, ()
        if "teams" in past:
            past["teams"] = before.get("teams", {})
        return {**latest, "view": past, "question": None, "stopped": None}
