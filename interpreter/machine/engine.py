"""A compiled rulebook: its program, its code, and where things are in a state."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import cycle
from typing import TYPE_CHECKING, Any, cast

from ..base import rng
from ..check.rulebook import Rules
from ..compile import ir
from ..compile.lower.program import lower
from ..compile.python.code import BITS, PythonCode, Slots
from ..model.expr import Const, Get, Local, Store
from ..model.types import Kind
from .decisions.asker import Asker
from .playbook import PlaybookRunner
from .values import index_of, owner_of

if TYPE_CHECKING:
    from .views.layout import Layout
    from .views.sight import Eyes

OPEN = -1  # in place of a seat: the designer, who sees everything
# Fixed bits for `attempt`, so that asking what is legal uses up none of a game's chance.
_PROBE = tuple(rng.word(0, place) >> 32 for place in range(61))


class Engine:
    """All that the states of one Game share. `traced` is the code that reports events.

    `work`, `steps`, `ending` and `real_clock` are the numbers of the slots that hold those.
    """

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
        self.tries_left = math.inf  # options that listing answers may try; trial games set it
        self._eyes: dict[int, Eyes] = {}

    def eyes(self, seat: int) -> Eyes:
        """What this seat sees of each event."""
        if seat not in self._eyes:
            from .views.sight import Eyes

            self._eyes[seat] = Eyes(self, seat)
        return self._eyes[seat]

    @cached_property
    def layout(self) -> Layout:
        """Where the secrets are, for the search for a possible past."""
        from .views.layout import Layout

        return Layout(self)

    def asker(self, site: ir.Question) -> Asker:
        """The site's Asker, made on first use. Hot paths look in `askers` first."""
        found = self.askers[site.number] = self.askers[site.number] or Asker(site, self.traced)
        return found

    @cached_property
    def silent(self) -> PythonCode:
        """Code that halts wherever `traced` does, but reports no events."""
        return PythonCode(self.program, "silent")

    @cached_property
    def random(self) -> PythonCode:
        """Code that makes every choice and draw itself, for playouts."""
        return PythonCode(self.program, "random")

    @cached_property
    def playbook(self) -> PlaybookRunner:
        """The rulebook's strategies and measures, which are compiled apart from the game."""
        return PlaybookRunner(self.program)

    @cached_property
    def scoring(self) -> tuple[Callable[..., int], Callable[..., tuple[int, ...]]]:
        """The code for a seat's score, and for the winners."""
        named = self.program.named
        return self.traced.function(named["score"]), self.traced.function(named["winners"])

    def fresh_slots(self) -> Slots:
        """The slots before setup. The last two are for random bits and the list of events."""
        return [*self.program.initial, None, None]

    def call(self, function: ir.Function, slots: Slots, *args: int) -> Any:
        """Runs a function that only reads the game. Its result's type depends on the function."""
        work, slots[self.work] = slots[self.work], 0
        found = self.traced.function(function)(slots, *args)
        slots[self.work] = work
        return found

    def attempt(self, function: ir.Function, slots: Slots) -> int:
        """Runs sampling code only to learn whether anything is legal."""
        work, slots[self.work], slots[BITS] = slots[self.work], 0, cycle(_PROBE).__next__
        found: int = self.traced.function(function)(slots)
        slots[self.work], slots[BITS] = work, None
        return found

    def chance_options(self, site: ir.Chance, slots: Slots) -> tuple[int, ...]:
        """The equally likely outcomes at a chance site, with repeats."""
        return cast("tuple[int, ...]", self._read(site.options, slots))

    def _read(self, expr: object, slots: Slots) -> Any:
        if isinstance(expr, Local):
            return slots[self.program.slots[expr]]
        if isinstance(expr, Get):
            return slots[self.address(expr, slots)]
        assert isinstance(expr, Const)
        return expr.value

    def address(self, cell: Get, slots: Slots) -> int:
        """The slot of a cell whose indexes are constants, locals or other such cells."""
        number = 0
        for kind, index in zip(cell.store.indexes, cell.index, strict=True):
            number = number * len(kind.members) + self._read(index, slots)
        return self.program.base[cell.store] + number

    def addresses(self, store: Store, cell: int) -> list[int]:
        """Where a cell is kept: one slot, or for a deck its top, pool and bottom."""
        deck = self.program.decks.get(store)
        parts = (deck.top, deck.pool, deck.bottom) if deck else (store,)
        return [self.program.base[part] + cell for part in parts]

    @cached_property
    def veiled(self) -> list[Store]:
        """The stores that may hold something unknown to a seat, including the answers in a race."""
        answers = [store for store in self.program.stores if store.internal]
        return [store for store in (*self.stores, *answers) if store.is_veiled]

    @cached_property
    def cell_at(self) -> dict[int, tuple[Store, int]]:
        """The store and cell that each slot belongs to."""
        cells = ((s, cell) for s in self.stores if not s.unlimited for cell in range(s.cells))
        return {at: cell for cell in cells for at in self.addresses(*cell)}

    def contents(self, store: Store, cell: int, slots: Slots) -> Any:
        """A variable's value or a zone's pieces. A deck's are sorted unless its order is open."""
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
        """Whether a seat sees a cell, given what `viewers` says of it."""
        if store.visibility == "public" or seat == OPEN:
            return True
        return owner_of(store, cell) == seat if store.visibility == "private" else seat in viewers

    def supply(self, kind: Kind) -> tuple[int, ...]:
        """What a bank of this kind may give, each entry as likely. A die may repeat a face."""
        dice = (s.initial for s in self.stores if s.is_dice and s.type.kind is kind)
        return next((sides for sides in dice if isinstance(sides, tuple)), kind.values)

    @cached_property
    def stock(self) -> dict[Kind, Counter[int] | None]:
        """Every piece of each kind, or None where a bank can add more."""
        zones, found = [s for s in self.stores if s.is_zone], dict[Kind, Counter[int]]()
        for zone in zones:
            found.setdefault(zone.type.kind, Counter()).update(zone.stock)
        return found | {zone.type.kind: None for zone in zones if zone.unlimited}
