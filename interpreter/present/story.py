"""The log: events as sentences, and votes as tallies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby, islice, takewhile
from typing import Generic, NamedTuple, TypeVar

from ..base.text import printable
from ..machine.data import EventData, MoveEvent, Part, VoteEvent
from ..machine.log import Log, as_log
from ..machine.values import joined as listed
from .data import ChatLine
from .phrase import ACCENT, FAINT, Phrase, joined
from .theme import Theme, spoken

T = TypeVar("T")
_UNSETTLED = 200  # the most events at the end of a log that may be told again
_RETOLD = 3000  # the most events told to a latecomer; `replay` has those before


class Bar(NamedTuple):
    """One option in the tally of a vote."""

    label: Phrase
    votes: int
    colour: str
    backers: Phrase


def unread(read: Sequence[T], entries: Sequence[T]) -> list[T]:
    """The new entries. They need not be last: the end of a secret block reorders the log."""
    same = as_log(read).in_common(as_log(entries))
    known, fresh = list(read[same:]), []
    for entry in entries[same:]:
        if entry in known:
            known.remove(entry)
        else:
            fresh.append(entry)
    return fresh


def _route(event: EventData) -> str:
    """Equal for draws that can be told as one, and empty for any other event."""
    if event["kind"] == "move" and event["drawn"] and event["count"]:
        return repr((event["from"], event["to"], event["pieces"] is None))
    return ""


def _passed_on(event: EventData) -> list[Part]:
    return event["parts"][1:] if event["kind"] == "choice" and event["passed"] else []


def _grouped(events: Sequence[EventData]) -> list[list[EventData]]:
    """A deal round the table is grouped by hand, and passes on the same thing are one group."""
    groups: list[list[EventData]] = []
    for (is_deal, words), run in groupby(events, key=lambda e: (bool(_route(e)), _passed_on(e))):
        same = list(run)
        if is_deal:
            routes: dict[str, list[EventData]] = {}
            for event in same:
                routes.setdefault(_route(event), []).append(event)
            groups += routes.values()
        elif words and len({event["parts"][0] for event in same}) == len(same):
            groups.append(same)
        else:
            groups += [[event] for event in same]
    return groups


def settled(events: Sequence[EventData]) -> int:
    """How many events come before any last passes, which may yet be joined by more."""
    last = islice(reversed(events), _UNSETTLED)
    return len(events) - len(list(takewhile(lambda e: _passed_on(e) or e["quiet"], last)))


def latest(events: Sequence[EventData]) -> list[EventData]:
    """The last events of a long game: as many as are told to someone who joins it late."""
    return list(islice((event for event in reversed(events) if not event["quiet"]), _RETOLD))[::-1]


class Story(Generic[T]):
    """One seat's log, as `tell` draws it. Only new events are told, unless the past has changed."""

    def __init__(
        self, names: Sequence[str], tell: Callable[[Sequence[EventData]], list[T]]
    ) -> None:
        self.names, self._tell = names, tell
        self.lines: list[T] = []
        self._events: Log[EventData] = Log()  # those whose lines will not change
        self._kept = 0  # how many lines those are

    def follow(self, events: Log[EventData]) -> None:
        """Brings `lines` up to date."""
        if events.in_common(self._events) < len(self._events):
            self._events, self._kept = Log(), 0
        past = events.first(max(settled(events), len(self._events)))
        del self.lines[self._kept :]
        self.lines += self._tell(past[len(self._events) :] if self._events else latest(past))
        self._events, self._kept = past, len(self.lines)
        self.lines += self._tell(events[len(past) :])


def _draws(theme: Theme, run: list[MoveEvent]) -> Phrase:
    parts, pieces = run[0]["parts"], [piece for event in run for piece in event["pieces"] or ()]
    verb = next((n for n, part in enumerate(parts) if str(part).endswith(" drawn from ")), 0)
    kinds = [s["kind"] for s in theme.description["stores"] if s["name"] == run[0]["to"]["name"]]
    noun = str(parts[0]).partition(" ")[2].removesuffix("s") or "piece"
    count = sum(event["count"] or 0 for event in run)
    what = theme.several(kinds[0], pieces) if pieces else f"{count} {noun}s"
    return Phrase(what, theme.sentence([" were drawn from ", *parts[verb + 1 :]]))


def entries(theme: Theme, events: Sequence[EventData]) -> list[Phrase | list[Bar]]:
    """The events as sentences. A vote is a heading, and then its bars."""
    found: list[Phrase | list[Bar]] = []
    for group in _grouped([event for event in events if not event["quiet"]]):
        event = group[0]
        if event["kind"] == "vote":
            found += _tally(theme, event)
            continue
        if len(group) == 1:
            sentence = theme.sentence(event["parts"], you=event["kind"] != "say")
        elif words := _passed_on(event):
            sentence = theme.sentence([*listed([e["parts"][:1] for e in group]), *words])
        else:
            sentence = _draws(theme, [e for e in group if e["kind"] == "move"])
        if event["kind"] in ("say", "end"):
            sentence = Phrase(sentence, style="bold")
        elif event["kind"] != "choice":
            sentence = Phrase("  ", sentence, style="" if event["kind"] == "show" else FAINT)
        found.append(sentence)
    return found


def _tally(theme: Theme, event: VoteEvent) -> tuple[Phrase, Phrase | list[Bar]]:
    opening = "With extra votes, the vote on " if event["added"] else "The vote on "
    topic = f'"{event["question"]}"' if event.get("question") else spoken(event["name"])
    rows = [row for row in event["tally"] if row["votes"] or len(event["tally"]) <= 4]
    weighted = any(cast != 1 for row in rows for _, cast in row["backers"])
    bars = [
        Bar(
            theme.one(event["of"], row["option"]),
            row["votes"],
            theme.style(event["of"], row["option"]) or ACCENT,
            joined(theme.sentence([seat, f" {n:,}" * weighted]) for seat, n in row["backers"]),
        )
        for row in rows
    ]
    return Phrase(opening, theme.words(topic), ":", style="bold"), bars or Phrase("  Nobody voted.")


def chat_line(theme: Theme, line: ChatLine) -> Phrase:
    """A line of chat after its speaker's name, or news of the table in italics."""
    if line["seat"] is None:
        return Phrase(printable(line["text"]), style=f"italic {ACCENT}")
    return Phrase(theme.one("Player", line["seat"]), ": ", printable(line["text"]))
