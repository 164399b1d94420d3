"""A vote as a heading and its bars."""

from __future__ import annotations

from ...machine.data import EventData, VoteEvent
from ..phrase import ACCENT, Phrase, joined
from ..theme import spoken
from . import english
from .entry import Bar, Entry
from .wording import Wording, has_word

_VOTES = {"ballot", "election", "poll", "vote", "votes", "voting"}


def tally(event: VoteEvent, ballots: list[EventData], wording: Wording) -> Entry:
    """The first count is a chart, and a count with extra votes is one line."""
    theme, kind = wording.theme, event["of"]
    rows = [row for row in event["tally"] if row["votes"] or len(event["tally"]) <= 4]
    most = max((row["votes"] for row in rows), default=0)
    is_tied = most > 0 and sum(row["votes"] == most for row in rows) > 1
    weighted = any(cast != 1 for row in rows for _, cast in row["backers"])
    bars = tuple(
        Bar(
            theme.one(kind, row["option"]),
            row["votes"],
            theme.style(kind, row["option"]) or ACCENT,
            joined(
                Phrase(f"{n:,} from " * weighted, wording.who(seat)) for seat, n in row["backers"]
            ),
        )
        for row in rows
    )
    topic = Phrase(' on "', theme.words(event["question"]), '"') if event["question"] else ""
    if not (topic or has_word(event["name"], _VOTES)):
        topic = Phrase(" on the ", spoken(event["name"]))
    if event["added"]:
        totals = joined(Phrase(bar.label, f" {bar.votes:,}") for bar in bars)
        words, bars = english.sentence("With extra votes: ", totals, ", a tie" * is_tied), ()
    elif bars:
        words = Phrase("The vote", topic, " is level" * is_tied, ":")
    else:
        words = Phrase("Nobody votes", topic, ".")
    events = (*ballots, event)
    return Entry(Phrase(words, style="bold"), events, bars=bars, is_headline=True, is_result=True)


def totals_of(event: VoteEvent) -> list[object]:
    """Equal for two counts that came out the same."""
    return [event["name"], *((row["option"], row["votes"]) for row in event["tally"])]
