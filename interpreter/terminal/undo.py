"""Whether taking a move back would let a player keep something that they have learned."""

from __future__ import annotations

from ..compile import ir
from ..machine.game import Game
from ..machine.state import State


def has_secrets(game: Game) -> bool:
    engine = game._engine
    hides = any(store.visibility != "public" or store.screened for store in engine.stores)
    return hides or any(isinstance(site, ir.Fork) for site in engine.sites)


def obstacle(before: State, now: State, seat: int) -> str | None:
    """Why `seat` cannot go back to `before`, or None if they can."""
    old, new = before.view(seat), now.view(seat)
    if new.real_clock:
        return "the clock is running"
    if before._position.counters != now._position.counters:
        return "something has been drawn or rolled since"
    if not has_secrets(now.game):
        return None
    if now.over:
        return "the game is over, and its secrets are out"
    if len(before._position.branches) > 1 and now._position.log is not before._position.log:
        return "everyone's choices have been made"
    unseen = [(zone.name, list(zone.index)) for zone in old.zones if not zone.complete]
    for event in new.events[len(old.events) :]:
        data = event.data
        if event.kind == "choice" and data["seat"] != seat:
            return "you have seen another player's move since"
        source = data.get("from")
        came_out = source and data["pieces"] and (source["name"], source["index"]) in unseen
        if came_out or event.kind in ("show", "vote"):
            return "something has been revealed since"
    whole = {(zone.name, zone.index) for zone in new.zones if zone.complete}
    known = {(v.name, v.index) for v in new.variables if v.known}
    if any((name, tuple(index)) in whole for name, index in unseen) or any(
        not v.known and (v.name, v.index) in known for v in old.variables
    ):
        return "something has been revealed since"
    return None
