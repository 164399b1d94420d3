"""Random play at full speed, with no events."""

from __future__ import annotations

from ..base import rng
from ..compile.python.code import BITS, Slots
from .engine import Engine


class PythonPlayer:
    """Plays at random in generated Python. Both methods raise Halted if a rule fails."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def playout(self, slots: Slots, site: int, key: int) -> tuple[Slots, int]:
        """Plays on from a halt, reading the stream `key`. Gives the last slots and site."""
        code, slots = self.engine.random, slots[:]
        slots[BITS] = rng.source(key)
        site = code.run(slots, code.answer(slots, self.engine.sites[site]))
        slots[BITS] = None
        return slots, site

    def playouts(self, count: int, key: int) -> list[int]:
        """Total scores over whole games. Game `n` reads the stream `word(key, n)`."""
        engine = self.engine
        code, start, fresh = engine.random, engine.program.start, engine.fresh_slots()
        score, totals = code.function(engine.program.named["score"]), [0] * engine.rules.players
        for number in range(count):
            slots = fresh[:]
            slots[BITS] = rng.source(rng.word(key, number))
            code.run(slots, start)
            for seat in range(len(totals)):
                slots[engine.work] = 0
                totals[seat] += score(slots, seat)
        return totals
