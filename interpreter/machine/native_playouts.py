"""Random play in native code."""

from __future__ import annotations

from array import array

from ..compile import ir
from ..compile.python import Slots
from .engine import Engine
from .native import Library, Unfit
from .playouts import PythonPlayer

_FUEL = 1_000_000  # native code comes back this often, some milliseconds, so that Ctrl-C is heard


class NativePlayer(PythonPlayer):
    def __init__(self, engine: Engine, library: Library) -> None:
        super().__init__(engine)
        self.library = library

    def playout(self, slots: Slots, site: int, key: int) -> tuple[Slots, int]:
        try:
            return self.native_playout(slots, site, key)
        except Unfit:
            return super().playout(slots, site, key)

    def playouts(self, count: int, key: int) -> list[int]:
        try:
            return self.native_playouts(count, key)
        except Unfit:
            return super().playouts(count, key)

    def native_playout(self, slots: Slots, site: int, key: int) -> tuple[Slots, int]:
        library = self.library
        with library.machine() as machine:
            library.load(machine, slots)
            library.dll.rw_seed(machine, key)
            while not isinstance(self.engine.sites[site], ir.Finish):
                site = library.dll.rw_playout(machine, site, _FUEL)
                if site < 0:
                    raise library.failure(machine)
            return library.save(machine), site

    def native_playouts(self, count: int, key: int) -> list[int]:
        library, seats = self.library, self.engine.rules.players
        totals, batch = [0] * seats, array("q", [0, -1, *[0] * 2 * seats])  # an RwBatch
        with library.machine() as machine, library.machine() as fresh:
            library.load(fresh, self.engine.fresh_slots())
            while batch[0] < count:
                address = batch.buffer_info()[0]
                if library.dll.rw_playouts(machine, fresh, address, count, key, _FUEL) < 0:
                    raise library.failure(machine)
                for seat in range(seats):
                    high, low = 2 + seat, 2 + seats + seat
                    totals[seat] += (batch[high] << 32) + batch[low]
                    batch[high] = batch[low] = 0
        return totals
