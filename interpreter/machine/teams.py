"""Who plays on whose side."""

from __future__ import annotations

from contextlib import suppress

from ..compile.python.code import Halted, Slots
from .engine import Engine

Lineup = tuple[tuple[str, tuple[int, ...]], ...]  # each team's name and seats


def lineup(engine: Engine, slots: Slots) -> Lineup:
    """Every team as things stand, in the order of the rulebook. Raises Halted if a rule fails."""
    return tuple((name, _seats(engine, name, slots)) for name in engine.program.teams)


def visible_lineup(engine: Engine, slots: Slots, sees_all: bool) -> Lineup:
    """The teams that are no secret. One whose rule only makes sense later is left out."""
    found = []
    for name in engine.program.teams:
        if sees_all or name not in engine.rules.secret_teams:
            with suppress(Halted):
                found.append((name, _seats(engine, name, slots[:])))
    return tuple(found)


def _seats(engine: Engine, name: str, slots: Slots) -> tuple[int, ...]:
    return tuple(sorted(set(engine.call(engine.program.teams[name], slots))))


def sides_of(teams: Lineup, players: int) -> list[int]:
    """A number for each seat's side: the first team that has it, or else a side of its own."""
    sides = list(range(len(teams), len(teams) + players))
    for number in reversed(range(len(teams))):
        for seat in teams[number][1]:
            sides[seat] = number
    return sides
