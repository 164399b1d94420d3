"""The fast path for sampling, reading and applying the answers to one question."""

from __future__ import annotations

from collections.abc import Callable

from ...base.rng import Source
from ...compile import ir
from ...compile.python.code import BITS, PythonCode, Slots
from ..data import Move
from ..values import JsonValue, encode
from .answers import Answer, Chosen, read_action, read_pick, value_of


class Asker:
    """A question's code and slots, looked up once. Methods change `slots` and may raise Halted."""

    def __init__(self, site: ir.Question, code: PythonCode) -> None:
        where, self._work = code.program.slots, code.program.base[code.program.work]
        self.site, self.seat_slot, self._code = site, where[site.seat], code
        self.pick_slots = [[where[pick.local] for pick in action.picks] for action in site.actions]
        self._sample: Callable[[Slots], int] = code.function(site.sample)
        # A quick test that the question will be asked. If it fails, the Driver makes a full one.
        self.is_put: Callable[[Slots], object] = (
            code.function(site.answerable) if site.answerable else lambda slots: site.may_pass
        )
        # The commonest decision, one member chosen by name, gets a short cut.
        first, self._names = site.actions[0], list[str]()
        if first.written.name is None and first.picks[0].written.form == "one":
            kind = first.picks[0].local.type.kind
            if kind.is_finite and kind.members and isinstance(encode(0, kind), str):
                self._names = [member.name for member in kind.members]
                self._legal, self._name_slot = code.function(first.legal), self.pick_slots[0][0]
        self._numbers = {name: number for number, name in enumerate(self._names)}

    def sample(self, slots: Slots, bits: Source) -> Answer:
        """A legal answer at random."""
        slots[BITS], slots[self._work] = bits, 0
        place = self._sample(slots)
        if place == len(self.pick_slots):
            return None, ()
        return place, tuple([slots[at] for at in self.pick_slots[place]])

    def sample_value(self, slots: Slots, bits: Source) -> Move:
        """As `sample`, but as public data."""
        if not self._names:
            return value_of(self.site, self.sample(slots, bits))
        slots[BITS], slots[self._work] = bits, 0
        return None if self._sample(slots) else self._names[slots[self._name_slot]]

    def read(self, slots: Slots, value: JsonValue) -> tuple[int, Chosen] | None:
        """Puts a legal answer in its slots. None leaves a pass or an illegal one to the Solver."""
        slots[self._work] = 0
        if type(value) is str and value in self._numbers:
            slots[self._name_slot] = number = self._numbers[value]
            return (0, (number,)) if self._legal(slots) else None
        if value is None:
            return None
        action, given = read_action(self.site, value)
        if any(pick.written.local.name not in given for pick in action.picks):
            return None
        chosen = [read_pick(pick.written, given[pick.written.local.name]) for pick in action.picks]
        answer = self.site.actions.index(action), tuple(chosen)
        self.fill(slots, answer)
        return answer if self._code.function(action.legal)(slots) else None

    def fill(self, slots: Slots, answer: Answer) -> int:
        """Puts an answer in its slots, and gives the label where play goes on."""
        place, chosen = answer
        slots[self._work] = 0
        if place is None:
            assert self.site.otherwise is not None
            return self.site.otherwise
        for at, value in zip(self.pick_slots[place], chosen, strict=True):
            slots[at] = value
        return self.site.actions[place].target
