"""Nets a run of events, and leaves out the tidying up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from ...machine.data import EventData, Item, Part, Place, Value, VariableEvent, ZoneEvent, items_of
from .wording import Wording, has_word

_OFFERS = {"display", "market", "offer", "row", "shop"}


@dataclass
class Transfer:
    """Pieces that went one way. What was not seen is None."""

    source: Place
    target: Place
    pieces: list[Item] | None
    count: int | None
    drawn: bool
    by: int | None


@dataclass
class Change:
    """What became of a variable."""

    place: Place
    old: Value
    new: Value
    reset: bool
    reason: list[Part]


@dataclass
class Luck:
    """Dice that one seat rolled, or things that were picked at random."""

    kind: str
    values: list[Item]
    is_die: bool
    by: int | None


Effect = Transfer | Change | Luck | EventData


def net(events: Sequence[EventData], wording: Wording) -> list[Effect]:
    """The effects in order, with one for each route and for each variable."""
    effects: list[Effect] = []
    for event in events:
        by = event.get("setting", {}).get("by")
        if event["kind"] == "move":
            pieces = None if event["pieces"] is None else list(event["pieces"])
            route = event["from"], event["to"]
            by = None if _is_refill(*route, effects, wording) else by
            _move(effects, Transfer(*route, pieces, event["count"], event["drawn"], by), wording)
        elif event["kind"] == "chance":
            luck = Luck(event.get("of", ""), items_of(event["value"]), event.get("die", False), by)
            last = effects[-1] if effects else None
            if isinstance(last, Luck) and (last.kind, last.by) == (luck.kind, by):
                last.values += luck.values
            else:
                effects.append(luck)
        elif (event["kind"] == "set" or event["kind"] == "change") and "value" in event:
            told = cast(VariableEvent, event)
            reset, reason = told.get("reset", False), told.get("reason", [])
            _set(effects, Change(told["place"], told.get("old"), told["value"], reset, reason))
        elif event["kind"] != "shuffle":
            effects.append(event)
    return _paired([effect for effect in effects if not _is_void(effect)], wording)


def _is_refill(source: Place, target: Place, effects: list[Effect], wording: Wording) -> bool:
    """Whether pieces go to a common offer, which is not to say that whoever moves gets them."""
    if wording.owner(target) is not None or wording.owner(source) is not None:
        return False
    if wording.spot(target) or wording.is_discards(target):
        return False
    takings = (e for e in effects if isinstance(e, Transfer) and e.source == target)
    is_taken_from = any(wording.owner(taken.target) is not None for taken in takings)
    return is_taken_from or has_word(target["name"], _OFFERS)


def _paired(effects: list[Effect], wording: Wording) -> list[Effect]:
    """Makes one Transfer of a loss in one place and the same gain in another."""
    found = list(effects)
    for loss in effects:
        moves = ((n, _between(loss, other, wording)) for n, other in enumerate(found))
        n, move = next((pair for pair in moves if pair[1]), (0, None))
        if move and loss in found:
            arrival, found[n] = found[n], move
            if isinstance(arrival, Change) and arrival.old is not None:
                found.insert(n + 1, Change(arrival.place, arrival.old, None, False, []))
            found.remove(loss)
    return found


def _between(loss: Effect, arrival: Effect, wording: Wording) -> Transfer | None:
    if isinstance(loss, Change) and isinstance(arrival, Change):  # a board keeps pieces as values
        is_same = loss.place["name"] == arrival.place["name"] and loss.old == arrival.new
        if is_same and loss.new is None and isinstance(loss.old, str) and wording.spot(loss.place):
            return Transfer(loss.place, arrival.place, [loss.old], 1, False, None)
    if not (isinstance(loss, dict) and isinstance(arrival, dict)):
        return None
    if loss["kind"] != "change" or arrival["kind"] != "change":
        return None
    out, into = cast(ZoneEvent, loss), cast(ZoneEvent, arrival)
    if wording.store(out["place"])["kind"] != wording.store(into["place"])["kind"]:
        return None
    pieces = out.get("lost")
    if pieces and pieces == into.get("gained") and not (out.get("gained") or into.get("lost")):
        return Transfer(out["place"], into["place"], pieces, len(pieces), False, None)
    count = out.get("before", 0) - out.get("count", 0)
    is_inward = wording.owner(out["place"]) == wording.owner(into["place"]) is not None
    if pieces and is_inward and not out.get("gained"):  # what is seen to go, and not to arrive
        count = len(pieces)
    else:
        pieces = None
    if count > 0 and count == into.get("count", 0) - into.get("before", 0):
        return Transfer(out["place"], into["place"], pieces, count, False, None)
    return None


def _set(effects: list[Effect], change: Change) -> None:
    for n in reversed(range(len(effects))):
        earlier = effects[n]
        if isinstance(earlier, Change) and earlier.place == change.place:
            # A value that is only put away afterwards is still worth telling.
            if earlier.reason == change.reason and not change.reset:
                change.old = earlier.old
                del effects[n]
            break
    effects.append(change)


def _move(effects: list[Effect], move: Transfer, wording: Wording) -> None:
    earlier = [effect for effect in effects if isinstance(effect, Transfer)]
    holder = wording.owner(move.source)
    for first in earlier if holder is not None or wording.spot(move.source) else ():
        if first.target == move.source and first.pieces and move.pieces:
            left = Counter(first.pieces)
            left.subtract(move.pieces)
            is_roll = wording.theme.is_die(wording.store(first.target)["kind"])
            if min(left.values()) >= 0 and not (
                is_roll or move.drawn
            ):  # the pieces only passed through
                first.pieces, first.count = list(left.elements()), left.total()
                move.source, move.drawn = first.source, first.drawn
                move.by = holder if first.drawn else move.by
                break
    for same in earlier:
        alike = (same.pieces is None, same.by) == (move.pieces is None, move.by)
        owner = wording.owner(move.target)
        is_dealt = move.drawn and same.drawn and owner is not None  # where they go is not told
        is_along = same.target == move.target or (is_dealt and wording.owner(same.target) == owner)
        is_cleared = wording.is_discards(move.target) and holder is None and not move.drawn
        is_cleared &= wording.owner(same.source) is None and not wording.spot(move.source)
        if alike and (same.source == move.source or is_cleared) and is_along and same.count:
            same.pieces = same.pieces and same.pieces + (move.pieces or [])
            same.count = move.count and same.count + move.count
            return
    effects.append(move)


def _is_void(effect: Effect) -> bool:
    if isinstance(effect, Transfer):
        return effect.count == 0 or (effect.source == effect.target and not effect.drawn)
    return isinstance(effect, Change) and effect.old == effect.new


def is_tidying(effect: Effect, wording: Wording) -> bool:
    """Whether it only clears the table or makes it ready, which no player needs to hear."""
    if isinstance(effect, Change):
        if effect.new is None and wording.spot(effect.place):
            return False  # a piece leaves the board
        is_total = (
            wording.is_wealth(effect.place) and wording.store(effect.place)["kind"] == "Number"
        )
        is_event = isinstance(effect.new, bool) and wording.owner(effect.place) is not None
        is_event &= wording.store(effect.place)["initial"] is True
        store = wording.store(effect.place)
        is_counter = store["kind"] == "Number" and store["visibility"] == "public"
        is_counter &= wording.owner(effect.place) is None
        is_blank = effect.new in ([], None) or (
            effect.new == 0 == store["initial"] and store["kind"] in ("Number", "Flag")
        )
        return (effect.reset or (is_blank and not is_counter)) and not (is_total or is_event)
    if not isinstance(effect, Transfer):
        return False
    source, target = wording.store(effect.source), wording.store(effect.target)
    is_away = wording.is_discards(effect.target) or wording.is_supply(effect.target)
    giver, taker = wording.owner(effect.source), wording.owner(effect.target)
    if giver is not None and giver == taker:
        if source["quiet"]:  # the pieces were told of as they came
            return True
        # A seat's discards become its deck again.
        return wording.is_discards(effect.source) and target["shape"] == "deck"
    if giver is not None:
        is_played = source["shape"] == "slot" and source["visibility"] == "public"
        return is_played and is_away and not wording.is_wealth(effect.source)
    if taker is not None or wording.spot(effect.source) or wording.spot(effect.target):
        return False
    if effect.drawn or not effect.pieces:
        return not effect.pieces
    is_card = effect.count == 1 and wording.card(source["kind"], effect.pieces[0])
    return (
        target["shape"] == "deck" and target["visibility"] != "public" or (is_away and not is_card)
    )


def subjects(effect: Effect, wording: Wording) -> set[int]:
    """The seats whose own zones or variables it touches, or to whom it was shown."""
    if isinstance(effect, Transfer):
        places = [effect.source, effect.target]
    elif isinstance(effect, Change):
        places = [effect.place]
    elif isinstance(effect, Luck):
        places = []
    elif effect["kind"] == "show":
        return set(effect["to"]) if len(effect["to"]) < len(wording.theme.names) else set()
    else:
        places = [effect["place"]] if effect["kind"] == "change" else []
    return {seat for place in places if (seat := wording.owner(place)) is not None}


def gain(effect: Effect, wording: Wording) -> int:
    """By how much it changes a seat's score or money. Otherwise 0."""
    if not isinstance(effect, Change) or not (wording.is_wealth(effect.place) or effect.reason):
        return 0
    if wording.store(effect.place)["kind"] != "Number":
        return 0
    old, new = effect.old, effect.new
    return new - old if isinstance(new, int) and isinstance(old, int) else 0
