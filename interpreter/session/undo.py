"""Whether taking a move back would let a player keep something that they have learned."""

from __future__ import annotations

from ..check.secrecy.rules import reads_secret
from ..compile import ir
from ..machine.driver import NET_EFFECT
from ..machine.game import Game
from ..machine.internal import engine_of, position_of, unseen_of
from ..machine.position import unchain
from ..machine.state import State
from ..machine.views.view import View
from ..model import tree


def has_secrets(game: Game) -> bool:
    """Whether the game has anything hidden, or any choices that are made at the same time."""
    engine = engine_of(game)
    hides = any(store.visibility != "public" or store.screened for store in engine.stores)
    return hides or any(isinstance(site, ir.Fork) for site in engine.sites)


def obstacle(before: State, now: State, seat: int) -> str | None:
    """Why `seat` cannot go back to `before`, or None if they can."""
    old, new = before.view(seat), now.view(seat)
    if new.real_clock:
        return "the clock is running"
    if position_of(before).counters != position_of(now).counters:
        return "something has been drawn or rolled since"
    if not has_secrets(now.game):
        return None
    if now.over:
        return "the game is over, and its secrets are out"
    if (
        len(position_of(before).branches) > 1
        and position_of(now).log is not position_of(before).log
    ):
        return "everyone's choices have been made"
    unseen = [(zone.name, list(zone.index)) for zone in old.zones if not zone.complete]
    for event in new.events[len(old.events) :]:
        data = event.to_data()
        if data["kind"] == "choice" and data["seat"] != seat:
            return "you have seen another player's move since"
        source = data["from"] if data["kind"] == "move" and data["pieces"] else None
        came_out = source and (source["name"], source["index"]) in unseen
        if came_out or event.kind in ("show", "vote"):
            return "something has been revealed since"
    whole = {(zone.name, zone.index) for zone in new.zones if zone.complete}
    known = {(v.name, v.index) for v in new.variables if v.known}
    if any((name, tuple(index)) in whole for name, index in unseen) or any(
        not v.known and (v.name, v.index) in known for v in old.variables
    ):
        return "something has been revealed since"
    if _has_probed(before, now, old) or _has_tested_ending(before, now, old):
        return "a secret has been tested since, and even a miss tells you something"
    return None


def _has_probed(before: State, now: State, old: View) -> bool:
    """Whether play has reached into a secret, even if nothing came of it and no event tells."""
    engine, earlier, later = engine_of(now.game), position_of(before), position_of(now)
    logged = unchain(later.log)[len(unchain(earlier.log)) :]
    own = [branch.events for branch in later.branches if branch.seat == old.seat]
    events = [event for some in (*(some for _, some in logged), *own) for event in some]
    for branch in earlier.branches:
        if branch.seat == old.seat:
            events = events[len(branch.events) :]
    telling = {
        step.span
        for routine in engine.rules.graph
        for step in tree.statements_in(routine.body)
        if isinstance(step, tree.Move) and step.betrays
    }
    for number, *values in events:
        if number == NET_EFFECT:
            if values[0] != old.seat:  # another seat's secret block has run
                return True
        elif (notice := engine.program.notices[number]).kind == "move":
            gap = unseen_of(old).zones.get((notice.stores[0], values[0]))
            if notice.span in telling or (gap and gap.count != 0):
                return True
    return False


def _has_tested_ending(before: State, now: State, old: View) -> bool:
    """Whether an `end when` has read a secret: that the game went on tells something of it."""
    rules, unseen = engine_of(now.game).rules, unseen_of(old)
    if position_of(before).branches and position_of(now).log is position_of(before).log:
        return False
    has_unknowns = unseen.variables or any(gap.count != 0 for gap in unseen.zones.values())
    return bool(has_unknowns) and any(
        reads_secret(ending.test, ending.span, rules.checker, rules.effects)
        for ending in rules.endings
    )
