"""The log: events as sentences, and votes as tallies."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, islice, takewhile

from rich.text import Text

from ...base.text import printable
from ...machine.log import Log, as_log
from ...machine.values import joined as listed
from ...present.data import Json
from .theme import ACCENT, FAINT, Theme, joined, spoken

_BAR = 10  # cells
_UNSETTLED = 200  # events
_RETOLD = 3000  # events; `replay` has those before


def unread(read: Sequence[Json], entries: Sequence[Json]) -> list[Json]:
    """The new entries. When a secret block closes, a seat's own events settle among the others."""
    same = as_log(read).in_common(as_log(entries))
    known, fresh = list(read[same:]), []
    for entry in entries[same:]:
        if entry in known:
            known.remove(entry)
        else:
            fresh.append(entry)
    return fresh


def _dealt(events: Sequence[Json]) -> list[Json]:
    """A deal that goes round and round the table becomes one draw for each hand."""
    told: list[Json] = []
    for is_draw, run in groupby(
        events, key=lambda event: bool(event.get("drawn") and event["count"])
    ):
        routes: dict[str, list[Json]] = {}
        for place, event in enumerate(run):
            route = (event["from"], event["to"], event["pieces"] is None) if is_draw else place
            routes.setdefault(repr(route), []).append(event)
        told += [{**same[0], "run": same} if same[1:] else same[0] for same in routes.values()]
    return told


def _passed(events: Sequence[Json]) -> list[Json]:
    """Several players who pass on the same thing share a sentence."""
    told: list[Json] = []
    for words, run in groupby(events, key=lambda e: e.get("passed") and list(e["parts"][1:])):
        same = list(run)
        if words and len({event["seat"] for event in same}) == len(same):
            same = [{**same[0], "parts": [*listed([[e["seat"]] for e in same]), *words]}]
        told += same
    return told


def settled(events: Sequence[Json]) -> int:
    """How many events come before any last passes, which may yet be joined by more."""
    last = islice(reversed(events), _UNSETTLED)
    return len(events) - len(list(takewhile(lambda e: e.get("passed") or e["quiet"], last)))


def latest(events: Sequence[Json]) -> list[Json]:
    """As much as is told to someone who comes to a long game."""
    return list(islice((event for event in reversed(events) if not event["quiet"]), _RETOLD))[::-1]


class Story:
    """One seat's log as sentences. Only new events are told, unless the past has changed."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.lines: list[Text] = []
        self._events: Log[Json] = Log()  # those that are told for good
        self._kept = 0  # the lines that tell them

    def follow(self, theme: Theme, events: Log[Json]) -> None:
        """Brings `lines` up to date."""
        if events.in_common(self._events) < len(self._events):
            self._events, self._kept = Log(), 0
        past = events.first(max(settled(events), len(self._events)))
        del self.lines[self._kept :]
        self.lines += lines(theme, past[len(self._events) :] if self._events else latest(past))
        self._events, self._kept = past, len(self.lines)
        self.lines += lines(theme, events[len(past) :])


def _draws(theme: Theme, run: list[Json]) -> Text:
    parts, pieces = run[0]["parts"], [piece for event in run for piece in event["pieces"] or ()]
    verb = next((n for n, part in enumerate(parts) if str(part).endswith(" drawn from ")), 0)
    kinds = [s["kind"] for s in theme.description["stores"] if s["name"] == run[0]["to"]["name"]]
    noun = str(parts[0]).partition(" ")[2].removesuffix("s") or "piece"
    what = (
        theme.several(kinds[0], pieces)
        if pieces
        else Text(f"{sum(e['count'] for e in run)} {noun}s")
    )
    return Text.assemble(what, theme.sentence([" were drawn from ", *parts[verb + 1 :]]))


def lines(theme: Theme, events: Sequence[Json]) -> list[Text]:
    found = []
    for event in _passed(_dealt([event for event in events if not event["quiet"]])):
        if event["kind"] == "vote":
            found += _tally(theme, event)
            continue
        sentence = theme.sentence(event["parts"], you=event["kind"] != "say")
        sentence = _draws(theme, event["run"]) if "run" in event else sentence
        if event["kind"] in ("say", "end"):
            sentence.stylize("bold")
        elif event["kind"] != "choice":
            sentence = Text.assemble("  ", sentence, style="" if event["kind"] == "show" else FAINT)
        found.append(sentence)
    return found


def _tally(theme: Theme, event: Json) -> list[Text]:
    opening = "With extra votes, the vote on" if event["added"] else "The vote on"
    topic = f'"{event["question"]}"' if event.get("question") else spoken(event["name"])
    found = [Text.assemble(opening, " ", theme.words(topic), ":", style="bold")]
    rows = event["tally"]
    rows = [row for row in rows if row["votes"] or len(rows) <= 4]
    most = max((row["votes"] for row in rows), default=0)
    weighted = any(cast != 1 for row in rows for _, cast in row["backers"])
    labels = [theme.one(event["of"], row["option"]) for row in rows]
    width = max((label.cell_len for label in labels), default=0)
    for label, row in zip(labels, rows, strict=True):
        label.pad_right(width - label.cell_len)
        size = -(-row["votes"] * min(most, _BAR) // most) if row["votes"] > 0 else 0
        backers = joined(
            theme.sentence([seat, f" {cast:,}" if weighted else ""])
            for seat, cast in row["backers"]
        )
        colour = theme.style(event["of"], row["option"]) or ACCENT
        line = Text.assemble("  ", label, " ", ("█" * size, colour), f" {row['votes']:,}")
        found.append(line + " (" + backers + ")" if backers else line)
    return found if rows else [*found, Text("  Nobody voted.")]


def chat_line(theme: Theme, entry: Json) -> Text:
    said = Text(printable(entry["text"]))
    if entry["seat"] is None:
        return Text.assemble(said, style=f"italic {ACCENT}")
    return Text.assemble(theme.one("Player", entry["seat"]), ": ", said)
