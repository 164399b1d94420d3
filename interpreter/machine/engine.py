"""A compiled rulebook: its program, its code, and where things are in a state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import cycle
from typing import Any

from ..base import rng
from ..check.rulebook import Rules
from ..compile import ir
from ..compile.lower.program import lower
from ..compile.python.code import BITS, PythonCode, Slots
from ..model.expr import Const, Get, Local, Store
from ..model.types import Kind
from .decisions.asker import Asker
from .values import index_of, owner_of

OPEN = -1  # in place of a seat: the designer, who sees everything
_PROBE = tuple(rng.word(0, place) >> 32 for place in range(61))


class Engine:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.checker = rules, rules.checker
        self.program = lower(rules)
        self.sites = self.program.sites
        self.questions = {s.number: s for s in self.sites if isinstance(s, ir.Question)}
        self.traced = PythonCode(self.program, "traced")
        self.askers: list[Asker | None] = [None] * len(self.sites)
        self.stores = [store for store in rules.checker.stores if not store.internal]
        self.numbers = {store: number for number, store in enumerate(self.stores)}
        self.work = self.program.base[self.program.work]
        self.steps = self.program.base[self.program.steps]
        self.ending = self.program.base[self.checker.ending]
        self.real_clock = self.program.base[self.checker.real_clock]

    def asker(self, site: ir.Question) -> Asker:
        found = self.askers[site.number]
        if found is None:
            found = self.askers[site.number] = Asker(site, self.traced)
        return found

    @cached_property
    def silent(self) -> PythonCode:
        return PythonCode(self.program, "silent")

    @cached_property
    def random(self) -> PythonCode:
        return PythonCode(self.program, "random")

    @cached_property
    def scoring(self) -> tuple[Callable[..., int], Callable[..., tuple[int, ...]]]:
        """The code for a seat's score, and for the winners."""
        named = self.program.named
        return self.traced.function(named["score"]), self.traced.function(named["winners"])

    def fresh_slots(self) -> Slots:
        return [*self.program.initial, None, None]

    def call(self, function: ir.Function, slots: Slots, *args: int) -> Any:
        """Asks the rules something. Only scratch slots change."""
        work, slots[self.work] = slots[self.work], 0
        found = self.traced.function(function)(slots, *args)
        slots[self.work] = work
        return found

    def attempt(self, function: ir.Function, slots: Slots) -> Any:
        """Runs sampling code only to learn whether anything is legal."""
        work, slots[self.work], slots[BITS] = slots[self.work], 0, cycle(_PROBE).__next__
        found = self.traced.function(function)(slots)
        slots[self.work], slots[BITS] = work, None
        return found

    def chance_options(self, site: ir.Chance, slots: Slots) -> tuple[int, ...]:
        found: tuple[int, ...] = self._read(site.options, slots)
        return found

    def _read(self, expr: object, slots: Slots) -> Any:
        if isinstance(expr, Local):
            return slots[self.program.slots[expr]]
        if isinstance(expr, Get):
            cell = 0
            for kind, index in zip(expr.store.indexes, expr.index, strict=True):
                cell = cell * len(kind.members) + self._read(index, slots)
            return slots[self.program.base[expr.store] + cell]
        assert isinstance(expr, Const)
        return expr.value

    def addresses(self, store: Store, cell: int) -> list[int]:
        """Where a cell is kept: one slot, or for a deck its top, pool and bottom."""
        deck = self.program.decks.get(store)
        parts = (deck.top, deck.pool, deck.bottom) if deck else (store,)
        return [self.program.base[part] + cell for part in parts]

    @cached_property
    def veiled(self) -> list[Store]:
        """Stores that may hold something unknown to a seat, the answers of races too."""
        answers = [store for store in self.program.stores if store.internal]
        return [store for store in (*self.stores, *answers) if store.is_veiled]

    @cached_property
    def cell_at(self) -> dict[int, tuple[Store, int]]:
        cells = ((s, cell) for s in self.stores if not s.unlimited for cell in range(s.cells))
        return {at: cell for cell in cells for at in self.addresses(*cell)}

    def contents(self, store: Store, cell: int, slots: Slots) -> Any:
        if store.shape == "deck":
            pieces = [piece for at in self.addresses(store, cell) for piece in slots[at]]
            return tuple(pieces if store.open_order else sorted(pieces))
        return store.initial if store.unlimited else slots[self.program.base[store] + cell]

    def viewers(self, store: Store, cell: int, slots: Slots) -> tuple[int, ...]:
        """Who sees a `seen by` cell."""
        rule = self.program.viewers.get(store)
        return self.call(rule, slots, *index_of(store, cell)) if rule else ()

    @staticmethod
    def sees(seat: int, store: Store, cell: int, viewers: tuple[int, ...]) -> bool:
        if store.visibility == "public" or seat == OPEN:
            return True
        return owner_of(store, cell) == seat if store.visibility == "private" else seat in viewers

    @cached_property
    def stock(self) -> dict[Kind, Counter[int] | None]:
        """Every piece of each kind, or None where a bank can add more."""
        found: dict[Kind, Counter[int] | None] = {}
        for store in self.stores:
            if store.is_zone:
                held = found.setdefault(store.type.kind, Counter())
                if store.unlimited:
                    found[store.type.kind] = None
                elif held is not None:
                    held.update(store.stock)
        return found
