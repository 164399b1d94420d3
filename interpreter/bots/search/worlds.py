"""The worlds that one search plays in. Its rounds take them in turn."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from ...base.rng import word
from ...compile.python.code import Slots
from ...machine.internal import imagination_of

if TYPE_CHECKING:
    from .plan import Plan

# What making worlds may cost, against the decisions and draws of the playouts.
_HALTS_PER_INPUT, _HALTS_PER_RESHUFFLED_INPUT = 4_000, 1_000
_LEAST_INPUTS, _SHORT_INPUTS = 30, 120  # replayed in any search, and if the past is short


class Worlds:
    """A pool that grows with the search, since imagining a world costs as much as many playouts."""

    def __init__(self, plan: Plan, deadline: float | None = None) -> None:
        self._imagination = imagination_of(plan.view)
        # Half of the time is kept for playouts, even if no possible past has been found by then.
        until = deadline and (deadline + time.monotonic()) / 2
        self._source = self._imagination.states(word(plan.key, 1 << 40), until)
        self._changes, self._work = plan.changed_slots(), 0
        self.slots: list[Slots] = []
        self._add()

    def _add(self) -> None:
        slots, self._work = next(self._source)
        slots = slots[:]
        for at, value in self._changes.items():
            slots[at] = value
        self.slots.append(slots)

    def grow(self, most: int, halts: float) -> None:
        """Adds up to `most` worlds in all, for a search of that many decisions and draws."""
        imagination = self._imagination
        least = _SHORT_INPUTS if imagination.is_short else _LEAST_INPUTS
        price = _HALTS_PER_RESHUFFLED_INPUT if imagination.is_dealt else _HALTS_PER_INPUT
        allowed = 0 if imagination.is_certain else least + halts / price
        while len(self.slots) < most and self._work < allowed:
            self._add()
