"""Turns the record of one game into whole numbers, which add up the same in any order."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Literal, NamedTuple

from ...base import limits
from .observer import Record

WIN = math.lcm(
    *range(1, limits.PLAYERS + 1)
)  # one win, which any number of winners can share exactly
Measure = Literal[
    "length", "winning score", "margin", "spread", "lead changes", "ending", "outcome", "score",
    "ran out", "action", "seat", "bot", "role", "comeback", "last at halfway", "errors",
    "unfinished", "offer", "use",
]  # fmt: skip
Key = tuple[Measure, *tuple[int | str, ...]]  # a measure, then whose it is: ("seat", 0)


class Measures(NamedTuple):
    """The numbers that one finished game adds to a tally."""

    values: dict[Key, int]  # an absent key counts as 0
    rates: dict[Key, tuple[int, int]]  # wins in units of WIN, and the number of trials
    shares: list[int]  # of the win, by seat
    winners: list[Key]  # each winner's seat, bot and roles


def measure(record: Record) -> Measures:
    """Measures a game that finished."""
    assert record.result
    scores, winners, players = record.result.scores, record.result.winners, len(record.seats)
    shares = [WIN // len(winners) if seat in winners else 0 for seat in range(players)]
    ranked = sorted(scores, reverse=True)
    leaders = [first for first, _ in record.standings if first is not None]  # a tie is no change
    values: dict[Key, int] = {
        ("length",): record.decisions,
        ("winning score",): ranked[0],
        ("margin",): ranked[0] - ranked[min(1, players - 1)],
        ("spread",): ranked[0] - ranked[-1],
        ("lead changes",): sum(before != after for before, after in pairwise(leaders)),
        ("ending", record.result.ending): 1,
        ("outcome", _outcome(len(winners), players)): 1,
    }
    values.update({("score", seat): score for seat, score in enumerate(scores)})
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
    if record.standings and players > 1:
        first, last = record.standings[(len(record.standings) - 1) // 2]
        if first is not None:
            rates["comeback",] = (WIN * (bool(winners) and first not in winners), 1)
        if last is not None:
            rates["last at halfway",] = (shares[last], 1)
    return Measures(values, rates, shares, [key for seat, key in holders if shares[seat]])


def _outcome(winners: int, players: int) -> str:
    if winners <= 1:
        return "sole" if winners else "nobody"
    return "everybody" if winners == players else "shared"
