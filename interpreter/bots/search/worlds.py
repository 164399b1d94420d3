"""The worlds that one search plays in. Its rounds take them in turn."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...base.rng import word
from ...compile.python.code import Slots
from ...machine.internal import imagination_of

if TYPE_CHECKING:
    from .plan import Plan

# What making worlds may cost, against the decisions and draws of the playouts.
_HALTS_PER_INPUT, _HALTS_PER_RESHUFFLE = 2_000, 4_000
_LEAST_INPUTS, _SHORT_INPUTS = 40, 300  # replayed in any search, and if the past is short
_LEAST_RESHUFFLES = 24
_MOST_TRIALS = 6  # worlds that are replayed to learn whether reshuffles can be trusted


class Worlds:
    """A pool that grows with the search, since imagining a world costs as much as many playouts."""

    def __init__(self, plan: Plan, deadline: float | None = None) -> None:
        self._imagination = imagination_of(plan.view)
        # Half of the time is kept for playouts, even if no possible past has been found by then.
        until = deadline and (deadline + time.monotonic()) / 2
        self._source = self._imagination.worlds(word(plan.key, 1 << 40), 0, until)
        self._changes, self._work = plan.changed_slots(), 0
        self.slots: list[Slots] = []
        self._reshuffles: Iterator[Slots] | None = None
        self._replay()

    def _replay(self) -> None:
        self._last, self._work = next(self._source)
        self._add(self._last.slots[:])

    def _add(self, slots: Slots) -> None:
        for at, value in self._changes.items():
            slots[at] = value
        self.slots.append(slots)

    def grow(self, most: int, halts: float) -> None:
        """Adds up to `most` worlds in all, for a search of that many decisions and draws."""
        while len(self.slots) < most and not self._imagination.is_certain:
            last, work = self._last, halts / _HALTS_PER_INPUT
            if last.reshuffles and not self._reshuffles:
                self._reshuffles = last.reshuffles()
            if self._reshuffles:
                if len(self.slots) >= _LEAST_RESHUFFLES + halts / _HALTS_PER_RESHUFFLE:
                    break
                self._add(next(self._reshuffles))
            elif self._work < work + (_SHORT_INPUTS if last.is_short else _LEAST_INPUTS) or (
                last.is_loose and len(self.slots) < _MOST_TRIALS
            ):
                self._replay()
            else:
                break
