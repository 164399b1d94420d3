"""What a guessed secret branch should leave behind, and how far some slots are from that."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...base import limits
from ...compile.python.code import Slots
from ...model.expr import Store
from ...model.operations import without
from ...model.types import NUMBER, Kind
from ..values import index_of
from .layout import Layout
from .sight import Change

_SIZE = 2  # any piece in the right zone is progress, since a trade can make it the right piece


class Aims:
    """A branch's goals: what was seen to change, and `wanted` contents for some secret places."""

    def __init__(self, layout: Layout, seen: tuple[Change, ...], wanted: Mapping[int, Any]) -> None:
        self.engine = engine = layout.engine
        goals = {layout.cells[place]: value for place, value in wanted.items()}
        self.goals = [(*cell, value) for cell, value in goals.items()]
        self.goals += [(engine.stores[number], cell, new) for number, cell, _, new in seen]

    def distance(self, slots: Slots) -> float:
        """0 if every goal is met."""
        far = 0.0
        for store, cell, goal in self.goals:
            held = self.engine.contents(store, cell, slots)
            if held == goal:
                continue
            if not store.is_zone:
                gap = abs(held - goal) if type(held) is type(goal) is int else 1
                far += 2 - 1 / gap
            elif isinstance(goal, int):
                far += _SIZE * abs(len(held) - goal)
            else:
                far += _SIZE * abs(len(held) - len(goal))
                far += len(without(goal, held)) + len(without(held, goal))
        return far

    def values(self, kind: Kind, slots: Slots) -> Iterator[tuple[int, ...]]:
        """Values of one kind whose choice may help: those lacking somewhere, or in excess."""
        tallies: dict[Store, list[int]] = {}  # such as a ballot: so many of each member
        for store, cell, goal in self.goals:
            if store.type == NUMBER and store.indexes[-1:] == (kind,) and goal:
                more = min(goal - self.engine.contents(store, cell, slots), limits.LIST_LENGTH)
                tallies.setdefault(store, []).extend([index_of(store, cell)[-1]] * more)
        yield from (tuple(sorted(tally)) for tally in tallies.values() if tally)
        for store, cell, goal in self.goals:
            held = self.engine.contents(store, cell, slots)
            if store.type.kind is not kind or held == goal or goal is None:
                continue
            if isinstance(goal, tuple):
                yield from filter(None, (without(goal, held), without(held, goal)))
            elif not store.is_zone:
                yield (goal,)
                if type(held) is int and not kind.is_finite:
                    yield (abs(goal - held),)
