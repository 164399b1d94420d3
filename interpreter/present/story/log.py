"""Keeps a seat's story up to date as its events arrive."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from ...base.text import printable
from ...machine.data import PASSAGE, EventData
from ...machine.log import Log, as_log
from ..data import ChatLine
from ..phrase import ACCENT, Phrase
from ..theme import Theme
from . import passages
from .entry import Entry, Level
from .narrator import Narrator

T = TypeVar("T")
_RETOLD = 3000  # the most events told to a latecomer; `replay` has those before


def _facts(entry: object) -> object:
    """An event without its setting, which depends on its place in the log."""
    return {**entry, "setting": None} if isinstance(entry, dict) else entry


def unread(read: Sequence[T], entries: Sequence[T]) -> list[T]:
    """The new entries. They need not be last: the end of a secret block reorders the log."""
    same = as_log(read).in_common(as_log(entries))
    known, fresh = [_facts(entry) for entry in read[same:]], []
    for entry in entries[same:]:
        if _facts(entry) in known:
            known.remove(_facts(entry))
        else:
            fresh.append(entry)
    return fresh


def latest(events: Sequence[EventData]) -> list[EventData]:
    """The last events of a long game: as many as are told to someone who joins it late."""
    kept, loud = [], 0
    for event in reversed(events):
        if (loud := loud + (not event["quiet"])) > _RETOLD:
            break
        kept.append(event)
    return kept[::-1]


def settled(narrator: Narrator, events: Sequence[EventData]) -> int:
    """How many of the first events can be told now, since no later one would change their story."""
    if narrator.level == "detail":
        return len(events)
    start = max(len(events) - 2 * PASSAGE, 0)
    return start + passages.settled(events[start:])


class Story(Generic[T]):
    """One seat's entries and lines. Only new events are told, unless the past has changed."""

    def __init__(self, theme: Theme, level: Level, draw: Callable[[list[Entry]], list[T]]) -> None:
        self.names, self.level = theme.names, level
        self.entries: list[Entry] = []
        self.lines: list[T] = []
        self._theme, self._draw, self._narrator = theme, draw, Narrator(theme, level)
        self._events: Log[EventData] = Log()  # those whose entries will not change
        self._kept = (0, 0)  # how many entries and lines those are

    def follow(self, events: Log[EventData]) -> None:
        """Brings `entries` and `lines` up to date."""
        if events.in_common(self._events) < len(self._events):
            self._events, self._kept = Log(), (0, 0)
            self._narrator = Narrator(self._theme, self.level)
        fresh = events[len(self._events) :] if self._events else latest(events)
        cut = settled(self._narrator, fresh)
        del self.entries[self._kept[0] :], self.lines[self._kept[1] :]
        self._add(self._narrator.tell(fresh[:cut]))
        self._events = events.first(len(events) - len(fresh) + cut)
        self._kept = (len(self.entries), len(self.lines))
        self._add(self._narrator.preview(fresh[cut:]))

    def _add(self, entries: list[Entry]) -> None:
        self.entries += entries
        self.lines += self._draw(entries)


def chat_line(theme: Theme, line: ChatLine) -> Phrase:
    """A line of chat after its speaker's name, or news of the table in italics."""
    if line["seat"] is None:
        return Phrase(printable(line["text"]), style=f"italic {ACCENT}")
    return Phrase(theme.one("Player", line["seat"]), ": ", printable(line["text"]))
