"""Divides events into passages, each of which becomes an entry of the story."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...machine.data import PASSAGE, EventData

_PERIODS = ("age", "day", "era", "month", "night", "round", "season", "week", "year")
_LONGEST_TURN = 3  # choices in one entry, as a rule


@dataclass
class Passage:
    """One seat's doings in a row, or an event that stands alone, or the effects that follow it."""

    start: int  # among the events that were divided
    actor: int | None = None
    lead: EventData | None = None  # a `say`, a vote, a new round or the end
    events: list[EventData] = field(default_factory=list)  # of a lead: those that it stands in for

    def takes(self, event: EventData, actor: int | None) -> bool:
        """Whether the next event belongs here. A long turn is divided before one of its actions."""
        if self.lead or len(self.events) >= PASSAGE or actor not in (None, self.actor):
            return False
        if event["kind"] != "choice" or event["passed"]:
            return True
        return len(self.steps()) < _LONGEST_TURN * (1 if event["action"] else 2)

    def steps(self) -> list[list[EventData]]:
        """Its events, divided before each choice."""
        steps: list[list[EventData]] = []
        for event in self.events:
            if event["kind"] == "choice" or not steps:
                steps.append([])
            steps[-1].append(event)
        return steps


def period(event: EventData) -> str | None:
    """`round 2`, if the event moves a count of rounds on."""
    if event["kind"] != "set" or event["place"]["index"] or event["place"]["name"] not in _PERIODS:
        return None
    old, new = event.get("old"), event["value"]
    is_next = type(old) is int and type(new) is int and new == old + 1
    return f"{event['place']['name']} {new}" if is_next else None


def _stands_alone(event: EventData) -> bool:
    return event["kind"] in ("say", "vote", "end") or period(event) is not None


def _stand_ins(events: Sequence[EventData]) -> dict[int, int]:
    """For each event that a `say` stands in for, the place of the nearest such `say`."""
    covered: dict[int, int] = {}
    for n, event in enumerate(events):
        for earlier in range(
            max(n - min(event.get("setting", {}).get("covers", 0), PASSAGE), 0), n
        ):
            if events[earlier]["kind"] not in ("say", "end"):
                covered.setdefault(earlier, n)
    return covered


def _ballots(events: Sequence[EventData]) -> dict[int, int]:
    """For each choice that a tally tells again, the place of that tally."""
    tallied: dict[int, int] = {}
    for n, vote in enumerate(events):
        for earlier in reversed(range(max(n - PASSAGE, 0), n)) if vote["kind"] == "vote" else ():
            event = events[earlier]
            if event["quiet"]:
                continue
            if vote["kind"] != "vote" or event["kind"] != "choice":
                break
            kinds = list(event["asked"]["kinds"].values())
            if not event["asked"]["ballot"] and (event["action"] or kinds != [vote["of"]]):
                break
            tallied[earlier] = n
    return tallied


def divide(events: Sequence[EventData]) -> list[Passage]:
    """The passages, without the events that the rulebook keeps quiet."""
    absorbed = _ballots(events) | _stand_ins(events)
    held: dict[int, list[EventData]] = {}
    starts: dict[int, int] = {}
    passages: list[Passage] = []
    is_fresh, turn = False, None
    for n, event in enumerate(events):
        if (setting := event.get("setting", {})).get("fresh"):
            is_fresh, turn = True, setting.get("turn")
        if event["kind"] == "choice" and event["quiet"] and n not in absorbed:
            # A secret or forced choice is told by its effects, which are the chooser's doing.
            if is_fresh or not passages or not passages[-1].takes(event, event["seat"]):
                passages.append(Passage(n, event["seat"]))
            is_fresh, turn = False, None
        if event["quiet"]:
            continue
        if n in absorbed:
            held.setdefault(absorbed[n], []).extend([*held.pop(n, ()), event])
            starts.setdefault(absorbed[n], starts.get(n, n))
            continue
        if _stands_alone(event):
            passages.append(Passage(starts.get(n, n), None, event, held.pop(n, [])))
            turn = None
            continue
        actor = event["seat"] if event["kind"] == "choice" else setting.get("by", turn)
        # A deal is one passage.
        is_fresh &= turn is not None or (bool(passages) and passages[-1].actor is not None)
        if is_fresh or not passages or not passages[-1].takes(event, actor):
            passages.append(Passage(n, actor))
        passages[-1].events.append(event)
        is_fresh, turn = False, None
    return [passage for passage in passages if passage.lead or passage.events]


def settled(events: Sequence[EventData]) -> int:
    """How many of the first events are told the same, whatever comes next."""
    passages = divide(events)
    last = len(passages) - 1
    while last > 0 and _may_join(passages[last - 1]):
        last -= 1
    cut = min((passage.start for passage in passages[last:]), default=0)
    while 0 < cut < len(events) and _is_tied_back(events, cut):
        cut -= 1
    return cut


def _is_tied_back(events: Sequence[EventData], n: int) -> bool:
    """Whether the event before is needed to tell this one. A quiet one may start a go."""
    return events[n].get("setting", {}).get("within", False) or events[n - 1]["quiet"]


def _may_join(passage: Passage) -> bool:
    """Bare choices may yet share a sentence or a tally, and a `say` take in a round or a pass."""
    if passage.lead:
        return passage.lead["kind"] != "say"
    chosen = [event for event in passage.events if event["kind"] == "choice"]
    return len(chosen) == len(passage.events) or [event["passed"] for event in chosen] == [True]
