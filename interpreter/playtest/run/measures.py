"""Turns the record of one game into whole numbers, which add up the same in any order."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Literal, NamedTuple

from ...base import limits
from ...machine.teams import sides_of
from .observer import Record

WIN = math.lcm(
    *range(1, limits.PLAYERS + 1)
)  # one win, which any number of winners can share exactly
Measure = Literal[
    "length", "winning score", "margin", "spread", "lead changes", "ending", "outcome", "score",
    "ran out", "action", "seat", "bot", "role", "comeback", "last at halfway", "errors",
    "unfinished", "offer", "use", "team", "measure", "loss", "card", "takers",
]  # fmt: skip
Key = tuple[Measure, *tuple[int | str, ...]]  # a measure, then whose it is: ("seat", 0)


class Measures(NamedTuple):
    """The numbers that one finished game adds to a tally."""

    values: dict[Key, int]  # an absent key counts as 0
    rates: dict[Key, tuple[int, int]]  # wins in units of WIN, and the number of trials
    shares: list[int]  # of the win, by seat
    winners: list[Key]  # each winner's seat, bot, roles and team
    sides: int  # the teams, and the players who are in none
    is_cooperative: bool  # all played against the game


def measure(record: Record) -> Measures:
    """Measures a game that finished."""
    assert record.result
    scores, winners, players = record.result.scores, record.result.winners, len(record.seats)
    side = sides_of(record.result.teams, players)
    winning = {side[seat] for seat in winners}
    shares = [WIN // len(winning) if seat in winners else 0 for seat in range(players)]
    best = {side[seat]: scores[seat] for seat in sorted(range(players), key=scores.__getitem__)}
    ranked = sorted(best.values(), reverse=True)
    leaders = [side[first] for first, _ in record.standings if first is not None]  # not ties
    values: dict[Key, int] = {
        ("length",): record.decisions,
        ("winning score",): ranked[0],
        ("margin",): ranked[0] - ranked[min(1, len(ranked) - 1)],
        ("spread",): ranked[0] - ranked[-1],
        ("lead changes",): sum(before != after for before, after in pairwise(leaders)),
        ("ending", record.result.ending): 1,
        ("outcome", _outcome(len(winners), len(winning), players)): 1,
    }
    if not winners:
        values["loss", record.result.ending] = 1
    values.update({("score", seat): score for seat, score in enumerate(scores)})
    values.update({("measure", label): sum(each) for label, each in record.measured.items()})
    values.update({("ran out", pile): 1 for pile in record.emptied})
    for taken in record.taken:
        for (action, card), times in taken.items():
            if not card:
                values["action", action] = values.get(("action", action), 0) + times
    holders: list[tuple[int, Key]] = [(seat, ("seat", seat)) for seat in range(players)]
    holders += [(seat, ("bot", bot)) for seat, bot in enumerate(record.seats)]
    holders += [(seat, ("role", *role)) for seat, role in record.roles]
    rates: dict[Key, tuple[int, int]] = {}
    for seat, key in holders:
        won, held = rates.get(key, (0, 0))
        rates[key] = (won + shares[seat], held + 1)
    for name, seats in record.result.teams:
        if seats:
            rates["team", name] = (sum(shares[seat] for seat in seats) // len(seats), 1)
    if record.standings and len(ranked) > 1:
        first, last = record.standings[(len(record.standings) - 1) // 2]
        if first is not None:
            rates["comeback",] = (WIN * (bool(winners) and first not in winners), 1)
        if last is not None:
            rates["last at halfway",] = (shares[last], 1)
    keys = [key for seat, key in holders if shares[seat]]
    keys += [("team", name) for name, seats in record.result.teams if {*seats} & {*winners}]
    is_cooperative = len(ranked) == 1 and len(winners) in (0, players)
    return Measures(values, rates, shares, keys, len(ranked), is_cooperative)


def _outcome(winners: int, sides: int, players: int) -> str:
    if winners <= 1:
        return "sole" if winners else "nobody"
    return "everybody" if winners == players else "shared" if sides > 1 else "team"
