"""Puts effects into words, with a player as the subject wherever there is one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import cast

from ...machine.data import EventData, Item, Part, ZoneEvent, items_of
from ..phrase import Phrase, joined
from ..theme import LOCATIONS
from . import english
from .effects import Change, Effect, Luck, Transfer, gain
from .wording import Clause, Wording, clause, has_word

_PAWNS = {"at", "boat", "car", "location", "pawn", "piece", "position", "ship", "space", "square"}
_LOSSES = {"casualties", "dead", "fallen", "graveyard", "lost"}
_RIGHTS = {"advantage", "control", "initiative", "lead", "priority", "token", "turn"}
_STATE = re.compile(r"^(all|at|in|off|on|out)\b|^(alive|asleep|awake|bust|dead|free|ready|safe)$")
_LONGEST_LIST = 13  # kinds of piece that are named; more are only counted
_LAID_OUT = 7  # from so many draws at once, a layout is not told piece by piece
_MOST_CARDS = 3  # whose texts are told at once


def clauses(effects: Sequence[Effect], actor: int | None, wording: Wording) -> list[Clause]:
    """A clause for each effect. Pieces that cross a board together share one."""
    found: list[Clause] = []
    journeys: dict[str, int] = {}  # where each piece's clause is
    layout = [e for e in effects if isinstance(e, Transfer) and _is_laid_out(e, wording)]
    grown = {wording.owner(e["place"]) for e in _unseen_changes(effects) if _growth(e) > 0}
    filled = [e.target for e in effects if isinstance(e, Transfer)]
    sorted_into = _sorted_into(_unseen_changes(effects), wording)
    alike = _for_everyone(effects, wording)
    for effect in effects:
        if shared := next((sums for sums in alike if effect in sums), None):
            found += [_everyones(shared[0], wording)] * (effect is shared[0])
        elif len(layout) >= _LAID_OUT and effect in layout:
            if effect is layout[0]:
                kind, count = (
                    wording.store(effect.target)["kind"],
                    sum(e.count or 0 for e in layout),
                )
                found.append(clause(None, wording.unseen(kind, count), " are laid out"))
        elif isinstance(effect, Transfer):
            start, end = wording.spot(effect.source), wording.spot(effect.target)
            if not (start and end):
                found.append(_transfer(effect, actor, wording))
            elif (what := _pieces(effect, wording)).plain in journeys:
                n = journeys[what.plain]
                found[n] = clause(None, *found[n].parts, ", ", start, " to ", end)
            else:
                journeys[what.plain] = len(found)
                verb = " moves from " if effect.count == 1 else " move from "
                found.append(clause(None, what, verb, start, " to ", end))
        elif isinstance(effect, Change):
            found.append(_change(effect, actor, wording))
        elif isinstance(effect, Luck):
            found.append(_luck(effect, wording))
        elif effect["kind"] == "change" and "value" not in effect:
            is_dealt_out = effect.get("count") == 0 and effect["place"] in filled
            if piles := next((piles for piles in sorted_into if effect in piles), None):
                found += [_sorting(piles, wording)] * (effect is piles[0])
            elif _growth(effect) >= 0 or not (
                is_dealt_out or wording.owner(effect["place"]) in grown
            ):
                found += _secret_change(effect, wording)
        elif effect["kind"] != "show" or effect["value"] != [] or not _is_for_all(effect):
            found.append(_shown(effect, wording))
    return found


def _for_everyone(effects: Sequence[Effect], wording: Wording) -> list[list[Change]]:
    """The sums that every one of three or more seats gains or loses alike."""
    alike: dict[tuple[str, int, str], list[Change]] = {}
    for change in (e for e in effects if isinstance(e, Change) and is_sum(e, wording)):
        key = change.place["name"], gain(change, wording), str(change.reason)
        alike.setdefault(key, []).append(change)
    return [
        sums
        for sums in alike.values()
        if len({wording.owner(s.place) for s in sums}) == len(sums) == len(wording.theme.names) > 2
    ]


def _everyones(change: Change, wording: Wording) -> Clause:
    size = gain(change, wording)
    words = english.amount(abs(size), wording.label(change.place))
    verb = "gains" if size > 0 else "loses"
    return clause(None, f"Everyone {verb} {words}", *_why(change.reason, wording))


def _is_laid_out(move: Transfer, wording: Wording) -> bool:
    return move.drawn and bool(move.target["index"]) and wording.owner(move.target) is None


def _unseen_changes(effects: Sequence[Effect]) -> list[ZoneEvent]:
    return [cast(ZoneEvent, e) for e in effects if isinstance(e, dict) and "before" in e]


def _sorted_into(changes: list[ZoneEvent], wording: Wording) -> list[list[ZoneEvent]]:
    """The changes to each seat's row of piles, such as one for each colour, where several grew."""
    rows: dict[tuple[str, Item], list[ZoneEvent]] = {}
    for change in changes:
        name, index = change["place"]["name"], change["place"]["index"]
        if len(index) == 2 and index[0] == wording.owner(change["place"]) and _growth(change) > 0:
            rows.setdefault((name, index[0]), []).append(change)
    return [piles for piles in rows.values() if len(piles) > 1]


def _sorting(piles: list[ZoneEvent], wording: Wording) -> Clause:
    place = piles[0]["place"]
    kind = wording.store(place)["indexes"][1]
    sizes = [
        Phrase(f"{pile.get('count', 0):,} under ", wording.one(kind, pile["place"]["index"][1]))
        for pile in piles
    ]
    label = Phrase(wording.label(place))
    return clause(wording.owner(place), "have ", english.listed(sizes), " in your ", label)


def _growth(change: ZoneEvent) -> int:
    return change.get("count", 0) - change.get("before", 0)


def _pieces(move: Transfer, wording: Wording) -> Phrase:
    kind = wording.store(move.target)["kind"]
    is_mine = wording.theme.me is not None and wording.theme.me in map(
        wording.owner, (move.source, move.target)
    )
    if move.pieces is None or (len(set(move.pieces)) > _LONGEST_LIST and not is_mine):
        return wording.unseen(kind, move.count)
    return wording.value(
        kind, sorted(move.pieces, key=str) if wording.theme.is_die(kind) else move.pieces
    )


def _transfer(move: Transfer, actor: int | None, wording: Wording) -> Clause:
    giver, taker = wording.owner(move.source), wording.owner(move.target)
    what, kind = _pieces(move, wording), wording.store(move.target)["kind"]
    if wording.theme.is_die(kind) and wording.store(move.source)["unlimited"]:
        roller = next((seat for seat in (taker, move.by, actor) if seat is not None), None)
        return clause(roller, "The dice show " if roller is None else "roll ", what)
    if taker is not None and giver in (None, taker) and has_word(move.target["name"], _LOSSES):
        spot = wording.spot(move.source)
        return clause(taker, "lose ", what, *((" at ", spot) if spot else ()))
    if taker is not None and move.drawn and giver in (None, taker):
        is_bag = wording.is_token(kind) and not wording.is_supply(move.source)
        return clause(taker, "draw ", what, *(" from ", wording.place(move.source, taker)) * is_bag)
    if taker is not None and giver is None:
        is_plain = wording.is_supply(move.source) or wording.store(move.source)["quiet"]
        origin = () if is_plain else (" from ", wording.place(move.source))
        return clause(taker, "take " if taker == actor else "get ", what, *origin)
    if giver is not None and taker is not None and giver != taker:
        if taker == actor or move.drawn:
            return clause(taker, "take ", what, " from ", wording.who(giver))
        return clause(giver, "give ", what, " to ", wording.who(taker))
    target = wording.place(move.target, giver)
    into = wording.within(move.target)
    if giver is not None and wording.is_supply(move.target):
        return clause(giver, "pay " if wording.is_token(kind) else "return ", what)
    if giver is not None and wording.is_discards(move.target):
        return clause(giver, "discard ", what)
    if giver is not None and giver == taker and (deed := english.verb_of(move.target["name"])):
        return clause(giver, f"{deed} ", what)
    if giver is not None:
        return clause(
            giver, *(("put ", what, into) if taker is None else ("move ", what, " to ")), target
        )
    if move.drawn and move.by is not None:
        return clause(move.by, "draw ", what)
    if move.drawn and wording.is_discards(move.target):
        return clause(None, "From ", wording.place(move.source), ": ", what)
    if move.drawn:
        return clause(None, "New", into, target, ": ", what)
    if actor is not None and wording.spot(move.target):
        return clause(actor, "put ", what, into, target)
    verb = "goes" if move.count == 1 else "go"
    is_plain = wording.is_supply(move.source) or wording.is_discards(move.target)
    origin = () if is_plain else (" from ", wording.place(move.source))
    return clause(None, what, f" {verb}", *origin, " to ", target)


def is_sum(effect: Effect, wording: Wording) -> bool:
    """Whether it is a seat's gain or loss of something that can be counted, as `2 points` is."""
    if not (isinstance(effect, Change) and gain(effect, wording)):
        return False
    place, name = effect.place, wording.label(effect.place)
    is_amount = english.is_plural(name) or not (" " in name or name in english.VERBS)
    is_own = wording.owner(place) is not None and len(place["index"]) == 1
    return is_own and (is_amount or wording.is_money(place))


def signed(change: Change, wording: Wording) -> Phrase:
    """`+4 points`."""
    size = gain(change, wording)
    words = english.amount(abs(size), wording.label(change.place))
    return Phrase("+" if size > 0 else "-", words, *_why(change.reason, wording))


def _why(reason: list[Part], wording: Wording) -> tuple[Phrase, ...]:
    return (wording.said([" for ", *reason]),) if reason else ()


def _change(change: Change, actor: int | None, wording: Wording) -> Clause:
    place, new = change.place, change.new
    store, seat, name = wording.store(place), wording.owner(place), wording.label(place)
    kind, value = store["kind"], wording.value(store["kind"], new)
    size, spot = gain(change, wording), wording.spot(place)
    if is_sum(change, wording):
        is_payment = (
            seat == actor
            and wording.is_money(place)
            and not has_word(place["name"], {"points", "score"})
        )
        words = Phrase(english.amount(abs(size), name), *_why(change.reason, wording))
        total = Phrase(" (now ", value, ")") if change.old else ""
        return clause(
            seat, "gain " if size > 0 else "pay " if is_payment else "lose ", words, total
        )
    if seat is not None and isinstance(new, bool) and len(place["index"]) == 1:
        return _flag(seat, name, new)
    if seat is not None and kind in wording.boards and new and has_word(place["name"], _PAWNS):
        return clause(seat, "move to ", value)
    if seat is not None and name in ("state", "status") and isinstance(new, str):
        return clause(seat, "are now ", value)
    if seat is not None:
        return Clause(seat, (wording.name(place), ": ", value, *_why(change.reason, wording)), True)
    if kind == "Player" and isinstance(new, int):
        verb = "get " if has_word(place["name"], _RIGHTS) else "become "
        return clause(new, "take ", spot) if spot else clause(new, verb, wording.place(place))
    if spot and new is None and isinstance(change.old, int) and kind == "Player":
        return clause(change.old, f"lose your {name} at ", spot)
    if spot and new is None and actor is not None:
        return clause(actor, "take ", wording.value(kind, change.old), " off ", spot)
    if isinstance(new, bool) and store["is_field"] and _is_state(name):
        holder = wording.one(store["indexes"][0], place["index"][0])
        return clause(None, holder, " is " if new else " is no longer ", name.removeprefix("is "))
    subject, plural = wording.place(place), english.is_plural(name)
    if new is True and not place["index"] and re.search(r" \w+(ed|en)$", name):
        return clause(None, name)
    if isinstance(new, bool) or (isinstance(new, list) and " " in name):
        return clause(None, subject if place["index"] else name, ": ", value)
    if isinstance(new, int):
        label = subject if place["index"] else name
        return clause(None, label, ": now ", value, *_why(change.reason, wording))
    is_pawn = kind in wording.boards and has_word(place["name"], _PAWNS)
    at = "at " if new and (is_pawn or kind in LOCATIONS and name != kind.lower()) else ""
    at += "the " * (bool(at) and kind in LOCATIONS and value.plain.islower())
    return clause(None, subject, f" {'are' if plural else 'is'} now {at}", value)


def _is_state(name: str) -> bool:
    first = name.partition(" ")[0]
    return first == "is" or first.endswith(("ed", "ing")) or bool(_STATE.search(name))


def _flag(seat: int, name: str, is_set: bool) -> Clause:
    first, _, rest = name.partition(" ")
    if first == "has" and rest:
        return clause(seat, "have " if is_set else "have not ", Phrase(rest))
    if _is_state(name):
        state = Phrase(rest if first == "is" else name)
        return clause(seat, "are " if is_set else "are no longer ", state)
    return clause(seat, "get the " if is_set else "lose the ", Phrase(name))


def _luck(luck: Luck, wording: Wording) -> Clause:
    values = [wording.one(luck.kind, value) for value in luck.values]
    if luck.is_die and luck.by is not None:
        return clause(luck.by, "roll ", english.listed(values))
    if luck.is_die:
        opening = "The die shows " if len(values) == 1 else "The dice show "
        return clause(None, opening, english.listed(values))
    if luck.kind == "Player" and len(values) == 1 and isinstance(luck.values[0], int):
        return clause(luck.values[0], "are picked at random")
    return clause(None, "Drawn at random: ", joined(values))


def _secret_change(event: ZoneEvent, wording: Wording) -> list[Clause]:
    """What another seat did to a zone in a secret block."""
    place = event["place"]
    seat, kind = wording.owner(place), wording.store(place)["kind"]
    if "count" in event:
        size = Phrase(re.sub("^0 ", "no ", wording.unseen(kind, event["count"]).plain))
        where = f"{wording.within(place)}your "
        return [] if seat is None else [clause(seat, "have ", size, where, wording.name(place))]
    ways = (("gain", event.get("gained")), ("lose", event.get("lost")))
    moved = [(verb, wording.value(kind, pieces)) for verb, pieces in ways if pieces]
    if seat is None:
        return [clause(None, wording.place(place), f" {verb}s ", what) for verb, what in moved]
    if event.get("gained") and not (event.get("lost") or wording.is_token(kind)):
        where = f"{wording.within(place)}your "
        return [clause(seat, "get ", moved[0][1], where, wording.name(place))]
    return [clause(seat, f"{verb} ", what) for verb, what in moved]


def _is_for_all(event: EventData) -> bool:
    return list(event["parts"][:2]) == ["Everyone", " saw "]


def _shown(event: EventData, wording: Wording) -> Clause:
    parts = list(event["parts"])
    if _is_for_all(event) and not isinstance(whose := parts[2], str | int):
        parts[:3] = [whose[0], " shows their"]
    elif event["kind"] == "show" and " saw " in parts:
        several = 1 < len(event["to"]) < len(wording.theme.names)
        parts[parts.index(" saw ")] = " see " if several else " sees "
    return clause(None, wording.said(parts))


def cards_met(effects: Sequence[Effect], wording: Wording) -> list[tuple[str, str]]:
    """The kind and name of each card that is turned up or played."""
    met = []
    for move in (effect for effect in effects if isinstance(effect, Transfer)):
        source, target = wording.store(move.source), wording.store(move.target)
        is_revealed = source["visibility"] != "public" == target["visibility"]
        is_revealed &= target["kind"] not in wording.boards  # its text is about the place
        if is_revealed and move.pieces and len(Counter(move.pieces)) <= _MOST_CARDS:
            met += [(target["kind"], str(piece)) for piece in items_of(move.pieces)]
    return met
