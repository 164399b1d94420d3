"""Adds up the designer's own measures, and scores, by who held the seat."""

from __future__ import annotations

from collections import Counter
from typing import Literal

from .observer import Record

SCORE = None  # in place of a label
Group = tuple[Literal["all", "winners", "others"]] | tuple[Literal["bot"], str]
# Seats of one game are not independent, so a game is one observation: a `sum` over `seats` seats.
Moment = Literal["games", "sum", "seats", "sum²", "seats²", "sum × seats"]
Gauges = Counter[tuple[str | None, Group, Moment]]


def add(gauges: Gauges, record: Record) -> None:
    """Counts a game that finished."""
    assert record.result
    groups: dict[Group, list[int]] = {}
    for seat, bot in enumerate(record.seats):
        outcome: Group = ("winners",) if seat in record.result.winners else ("others",)
        every: tuple[Group, ...] = (("all",), outcome, ("bot", bot))
        for group in every:
            groups.setdefault(group, []).append(seat)
    for label, values in ((SCORE, record.result.scores), *record.measured.items()):
        for group, seats in groups.items():
            total, size = sum(values[seat] for seat in seats), len(seats)
            gauges[label, group, "games"] += 1
            gauges[label, group, "sum"] += total
            gauges[label, group, "seats"] += size
            gauges[label, group, "sum²"] += total * total
            gauges[label, group, "seats²"] += size * size
            gauges[label, group, "sum × seats"] += total * size
