"""What has changed since a seat last moved, as far as its events tell."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import cast

from ..machine.data import EventData, Item, Place, Value, VariableEvent

_MOST_EVENTS = 1_000  # that are looked back over
Key = tuple[str, tuple[Item, ...]]  # a store's name, and a cell's index


@dataclass
class Change:
    """The net effect on one zone or variable."""

    gained: Counter[Item] = field(default_factory=Counter)  # negative for what was lost
    growth: int = 0  # in pieces, seen or not
    was_set: bool = False
    old: Value = None  # a variable's value before


def _recent(events: Sequence[EventData], seat: int | None) -> list[EventData]:
    """Those after the seat's last choice. Before it has made one, setting up is no news."""
    found: list[EventData] = []
    played = 0
    for event in islice(reversed(events), _MOST_EVENTS):
        if event["kind"] == "choice":
            if seat in (None, event["seat"]) and not event["quiet"]:
                return found[::-1]
            played = len(found)
        found.append(event)
    return found[:played][::-1]


def changes_since(events: Sequence[EventData], seat: int | None) -> dict[Key, Change]:
    """By cell. For no seat in particular, they are those since anyone's last move."""
    changes = defaultdict[Key, Change](Change)

    def of(place: Place) -> Change:
        return changes[place["name"], tuple(place["index"])]

    for event in _recent(events, seat):
        if event["kind"] == "move":
            source, target = of(event["from"]), of(event["to"])
            source.gained.subtract(event["pieces"] or ())
            target.gained.update(event["pieces"] or ())
            source.growth -= event["count"] or 0
            target.growth += event["count"] or 0
        elif event["kind"] == "set" or event["kind"] == "change":
            change = of(event["place"])
            if "value" not in event:
                gained, lost = event.get("gained", ()), event.get("lost", ())
                change.gained.update(gained)
                change.gained.subtract(lost)
                change.growth += len(gained) - len(lost)
                change.growth += event.get("count", 0) - event.get("before", event.get("count", 0))
            elif not change.was_set:
                change.was_set, change.old = True, cast(VariableEvent, event).get("old")
    return dict(changes)
