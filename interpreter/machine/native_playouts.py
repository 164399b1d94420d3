"""Random play in native code."""

from __future__ import annotations

import time
from array import array
from collections.abc import Iterator

from ..compile import ir
from ..compile.python.code import Slots
from .engine import Engine
from .native import Library, Unfit
from .playouts import PythonPlayer

_LEAST_FUEL, _MOST_FUEL, _STRETCH = 1_000, 250_000, 0.01  # the last is in seconds


def _refills() -> Iterator[int]:
    """How much work each native call may do. Ctrl-C is heard only between calls."""
    fuel = _LEAST_FUEL
    while True:
        began = time.monotonic()
        yield fuel
        fuel = min(2 * fuel, _MOST_FUEL) if time.monotonic() - began < _STRETCH else _LEAST_FUEL


class NativePlayer(PythonPlayer):
    """Plays the same games as PythonPlayer, and leaves to it any that outgrow native code."""

    def __init__(self, engine: Engine, library: Library) -> None:
        super().__init__(engine)
        self.library = library

    def playout(self, slots: Slots, site: int, key: int) -> tuple[Slots, int]:
        """As `PythonPlayer.playout`."""
        try:
            return self.native_playout(slots, site, key)
        except Unfit:
            return super().playout(slots, site, key)

    def playouts(self, count: int, key: int) -> list[int]:
        """As `PythonPlayer.playouts`."""
        try:
            return self.native_playouts(count, key)
        except Unfit:
            return super().playouts(count, key)

    def native_playout(self, slots: Slots, site: int, key: int) -> tuple[Slots, int]:
        """As `playout`, but raises Unfit instead of falling back on Python."""
        library, fuel = self.library, _refills()
        with library.machine() as machine:
            library.load(machine, slots)
            library.dll.rw_seed(machine, key)
            while not isinstance(self.engine.sites[site], ir.Finish):
                site = library.dll.rw_playout(machine, site, next(fuel))
                if site < 0:
                    raise library.failure(machine)
            return library.save(machine), site

    def native_playouts(self, count: int, key: int) -> list[int]:
        """As `playouts`, but raises Unfit instead of falling back on Python."""
        library, seats = self.library, self.engine.rules.players
        # The C struct RwBatch: games done, the site in play, then each total in two halves.
        totals, batch = [0] * seats, array("q", [0, -1, *[0] * 2 * seats])
        with library.machine() as machine, library.machine() as fresh:
            library.load(fresh, self.engine.fresh_slots())
            fuel = _refills()
            while batch[0] < count:
                address = batch.buffer_info()[0]
                if library.dll.rw_playouts(machine, fresh, address, count, key, next(fuel)) < 0:
                    raise library.failure(machine)
                for seat in range(seats):
                    high, low = 2 + seat, 2 + seats + seat
                    totals[seat] += (batch[high] << 32) + batch[low]
                    batch[high] = batch[low] = 0
        return totals
