"""The worlds that one search plays in. Its rounds take them in turn."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from ...base.rng import word
from ...compile.python.code import Slots
from ...machine.internal import imagination_of

if TYPE_CHECKING:
    from .plan import Plan


class Worlds:
    """A pool that grows with the search, since imagining a world costs as much as many playouts."""

    def __init__(self, plan: Plan, deadline: float | None = None) -> None:
        self._imagination = imagination_of(plan.view)
        # Half of the time is kept for playouts, even if no possible past has been found by then.
        until = deadline and (deadline + time.monotonic()) / 2
        self._source = self._imagination.worlds(word(plan.key, 1 << 40), 0, until)
        self._changes, self._work = plan.changed_slots(), 0
        self.slots: list[Slots] = []
        self._add()

    def _add(self) -> None:
        world, self._work = next(self._source)
        self.slots.append(slots := world.slots[:])
        for at, value in self._changes.items():
            slots[at] = value

    def grow(self, most: int, work: float) -> None:
        """Adds worlds until there are `most`, or they have taken that many inputs to make."""
        while len(self.slots) < most and self._work < work and not self._imagination.is_certain:
            self._add()
