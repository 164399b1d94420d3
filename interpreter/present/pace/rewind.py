"""The table as it stood a few events ago, so that the pieces move as their story is told."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import cast

from ...machine.data import (
    EventData,
    Item,
    Place,
    Value,
    VariableData,
    VariableEvent,
    ViewData,
    ZoneData,
    ZoneEvent,
)
from ..theme import Theme

_Key = tuple[str, tuple[Item, ...]]


def _key(place: Place | ZoneData | VariableData) -> _Key:
    return place["name"], tuple(place["index"])


def rewound(theme: Theme, view: ViewData, later: Sequence[EventData]) -> ViewData:
    """A view with its last events undone, as far as they say what they changed."""
    cells = _Cells(theme, view)
    for event in reversed(later):
        if event["kind"] == "move":
            pieces, count = event["pieces"] or [], event["count"] or 0
            cells.restock(event["to"], [], pieces, -count)
            cells.restock(event["from"], pieces, [], count)
        elif "old" in event:
            variable = cast(VariableEvent, event)
            cells.reset(variable["place"], variable["old"])
        elif "before" in event:
            zone = cast(ZoneEvent, event)
            change = zone["before"] - zone.get("count", 0)
            cells.restock(zone["place"], zone.get("lost", []), zone.get("gained", []), change)
    return {**view, "zones": [*cells.zones.values()], "variables": [*cells.variables.values()]}


class _Cells:
    """A view lists only those cells of a large store that differ from the start."""

    def __init__(self, theme: Theme, view: ViewData) -> None:
        self._theme, self._stores = theme, {s["name"]: s for s in theme.description["stores"]}
        self.zones = {_key(zone): zone for zone in view["zones"]}
        self.variables = {_key(variable): variable for variable in view["variables"]}

    def reset(self, place: Place, old: Value) -> None:
        name, index = key = _key(place)
        if known := self.variables.get(key):
            self.variables[key] = {**known, "value": old} if known["known"] else known
        elif store := self._stores.get(name):
            self.variables[key] = VariableData(
                name=name, index=index, owner=None, kind=store["kind"], value=old, known=True
            )

    def restock(self, place: Place, back: list[Item], away: list[Item], change: int) -> None:
        name, index = key = _key(place)
        if (store := self._stores.get(name)) is None or store["unlimited"]:
            return
        zone = self.zones.get(key) or ZoneData(
            name=name,
            index=index,
            owner=None,
            kind=store["kind"],
            size=0,
            pieces=(),
            complete=True,
            top=(),
        )
        size = None if zone["size"] is None else max(zone["size"] + change, 0)
        is_seen = zone["complete"] and store["visibility"] != "hidden"
        held = Counter(zone["pieces"]) + Counter(back * is_seen) - Counter(away)
        order = {member: n for n, member in enumerate(self._theme.members.get(zone["kind"], ()))}
        pieces = tuple(sorted(held.elements(), key=lambda piece: order.get(str(piece), 0)))[:size]
        top = (*reversed(back), *zone["top"][len(away) :]) if zone["top"] and is_seen else ()
        pieces = top if top and zone["top"] == zone["pieces"] else pieces  # a deck that lies open
        is_complete = zone["complete"] and size in (None, len(pieces))
        self.zones[key] = {
            **zone,
            "size": size,
            "pieces": pieces,
            "complete": is_complete,
            "top": top,
        }
