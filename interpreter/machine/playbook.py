"""Runs a game's strategies and measures in Python."""

from __future__ import annotations

from ..base.rng import Source
from ..compile import ir
from ..compile.lower.playbook import NO_PREFERENCE, with_playbook
from ..compile.python.code import BITS, Halted, PythonCode, Slots
from .decisions.answers import Answer
from .errors import GameFault


class PlaybookRunner:
    """`program` is the game's with the playbook added. Native code is built from that."""

    def __init__(self, game: ir.Program) -> None:
        self.program = with_playbook(game)
        self.code = PythonCode(self.program, "silent")

    def _run(self, function: ir.Function, scratch: Slots, *args: int) -> int:
        scratch[self.program.base[self.program.work]] = 0
        try:
            return int(self.code.function(function)(scratch, *args))
        except Halted as halted:
            raise GameFault(halted.fault) from None

    def prefers(self, name: str, site: ir.Question, slots: Slots, bits: Source) -> Answer | None:
        """A strategy's legal answer, or None if it leaves this one to its fallback."""
        if (function := self.program.strategies[name].get(site)) is None:
            return None
        scratch = slots[:]
        scratch[BITS] = bits
        if (place := self._run(function, scratch)) == NO_PREFERENCE:
            return None
        if place == len(site.actions):
            return None, ()
        where = self.program.slots
        return place, tuple(scratch[where[pick.local]] for pick in site.actions[place].picks)

    def measures(self, slots: Slots) -> dict[str, tuple[int, ...]]:
        """Each measure's value for each seat, by label."""
        scratch, seats = slots[:], range(self.program.rules.players)
        return {
            label: tuple(self._run(function, scratch, seat) for seat in seats)
            for label, function in self.program.measures.items()
        }
