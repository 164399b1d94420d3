"""The story as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from ...machine.data import EventData
from ..phrase import Phrase

Level = Literal["headlines", "story", "detail"]
LEVELS: tuple[Level, ...] = get_args(Level)


class Bar(NamedTuple):
    """One option in the tally of a vote."""

    label: Phrase
    votes: int
    colour: str
    backers: Phrase


@dataclass(frozen=True)
class Entry:
    """One thing that happened, such as a player's turn, a vote or a line of the rulebook's."""

    words: Phrase
    events: tuple[EventData, ...]  # those that it tells, or stands in for
    sequel: tuple[Phrase, ...] = ()  # sentences on what else came of it
    cards: tuple[Phrase, ...] = ()  # the text of each card that is met here for the first time
    bars: tuple[Bar, ...] = ()
    is_indented: bool = False  # it follows from the entry before
    is_headline: bool = False
    is_result: bool = False  # a vote, a draw, a score or the end of a round: it needs time to read
    concerns_me: bool = False  # it befell the seat that is told, and was not that seat's own move

    @property
    def plain(self) -> str:
        """Its sentences, without styles, cards or bars."""
        return " ".join(sentence.plain for sentence in (self.words, *self.sequel))
