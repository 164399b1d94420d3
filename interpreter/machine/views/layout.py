"""What the search for a possible past needs to know of a game, worked out once."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any, cast

from ...compile import ir
from ...compile.python.code import Slots
from ...compile.python.watched import USED, WatchedCode
from ...model.expr import Get, Store
from ...model.types import NUMBER, Datum, Kind, Type
from ..engine import Engine
from ..values import index_of, owner_of
from .sight import BLOCK, Sight

Items = tuple[int, ...]


class Layout:
    """The slots in which pasts may differ, and code that notes their use.

    A *place* is a cell, named by its slot. A deck has three slots, and the middle one names it.
    """

    def __init__(self, engine: Engine) -> None:
        self.engine, program = engine, engine.program
        self.where = program.slots
        self.secret_slots: list[int] = []
        self.place_of: dict[int, int] = {}  # by slot
        self.cells: dict[int, tuple[Store, int]] = {}  # by place
        self._first: dict[Store, int] = {}
        watched: set[Store] = set()
        internal = (s for s in program.stores if s.internal)
        for store in dict.fromkeys([*engine.veiled, *internal]):
            if store.unlimited or store in (program.steps, program.work):
                continue
            deck = program.decks.get(store)
            watched.update((deck.top, deck.pool, deck.bottom) if deck else (store,))
            self._first[store] = program.base[deck.pool if deck else store]
            for cell in range(store.cells):
                self.cells[self._first[store] + cell] = store, cell
                for at in engine.addresses(store, cell):
                    self.secret_slots.append(at)
                    self.place_of[at] = self._first[store] + cell
        # By place: the slots of the same store that have the same owner.
        alike: dict[tuple[Store, int | None], set[int]] = {}
        self.kin = {
            at: alike.setdefault((s, owner_of(s, c)), set()) for at, (s, c) in self.cells.items()
        }
        for at, place in self.place_of.items():
            self.kin[place].add(at)
        counted = {s for s in engine.veiled if s.shape in ("pile", "slot") and not s.screened}
        self.code = WatchedCode(program, watched, counted)
        self.zones = {at: s.type.kind for at, (s, _) in self.cells.items() if s.is_zone}
        kinds, questions = set(self.zones.values()), engine.questions.values()
        self.picks = {
            site: [[self.where[pick.local] for pick in action.picks] for action in site.actions]
            for site in questions
        }
        self.pieces_named = {
            site: [
                (local.type.kind, self.where[local])
                for local in site.live
                if local.type.kind in kinds and not local.type.many
            ]
            for site in questions
        }
        self._answers = {number for site in questions for number in _open_answers(program, site)}
        self._live = [
            None if program.returns.intersection(site.live) else [self.where[x] for x in site.live]
            for site in engine.sites
        ]

    def place(self, store: Store, cell: int) -> int | None:
        """None unless pasts may differ there."""
        first = self._first.get(store)
        return None if first is None else first + cell

    def held(self, place: int, slots: Slots | dict[int, Any]) -> Items:
        """The pieces in a zone."""
        store, cell = self.cells[place]
        if store.shape != "deck":
            return cast(Items, slots[place])
        return tuple(piece for at in self.engine.addresses(store, cell) for piece in slots[at])

    def entry(self, replayed: Slots, seen: Slots) -> Slots:
        """A replay's slots as a table's, with the time that the seat's own slots show."""
        engine, slots = self.engine, [*replayed[:USED], None, None]
        for at in (engine.program.base[store] for store in engine.stores if store.is_clock):
            slots[at] = seen[at]
        return slots

    def opens_chapter(self, sight: Sight) -> bool:
        """Whether the game waited for a player just before this sight."""
        return sight[0] in self._answers or sight == BLOCK

    def names(self, site: int, slots: Slots) -> tuple[Datum, ...]:
        """The values of the locals that are live at a site."""
        if (live := self._live[site]) is None:
            found = self.engine.program.live_locals(self.engine.sites[site], slots)
            return tuple([slots[self.where[local]] for local in found])
        return tuple([slots[at] for at in live])

    def viewers(self, store: Store, cell: int, slots: Slots) -> Items:
        """As `Engine.viewers`."""
        rule = self.engine.program.viewers[store]
        return cast(Items, self.code.function(rule)(slots, *index_of(store, cell)))

    def options(self, site: ir.Chance, slots: Slots) -> tuple[Items, int | None]:
        """What chance may give, and the secret zone that it draws from, if it does."""
        source = site.options
        if not isinstance(source, Get) or source.store not in self.code.watched:
            return self.engine.chance_options(site, slots), None
        at = slots[USED][self.engine.address(source, slots)]
        return slots[at], at

    def odds(self, pool: int | None, options: Items, outcome: int) -> float:
        """The odds of a draw, as a share of the most that any past could give it."""
        if pool is None or pool not in self.zones:
            return 1.0
        stock, most = self.engine.stock[self.zones[pool]], len(options)
        if stock is not None and not self.cells[pool][0].screened:
            most = max(min(most, stock[outcome]), options.count(outcome))
        return options.count(outcome) / most

    def values(self, sight: Sight, kind: Kind) -> Iterator[Items]:
        """The values of one kind that a sight shows. A single one is given as a list of one."""
        if sight[0] < 0:
            return
        notice, found = self.engine.program.notices[sight[0]], list[tuple[Type | None, Any]]()
        if notice.kind in ("move", "set"):
            found = [(notice.stores[0].type, sight[3])]
            if notice.stores[0].type == NUMBER:
                found.append((NUMBER, abs(sight[3] - sight[2])))
        elif notice.kind == "show":
            found = [(notice.type, sight[5])]
        elif notice.kind == "say":
            types = (piece for piece in notice.sentence.pieces if isinstance(piece, Type))
            found = list(zip(types, sight[1:], strict=False))
        for holds, value in found:
            if holds and holds.kind is kind and value is not None:
                yield value if isinstance(value, tuple) else (value,)


def _open_answers(program: ir.Program, site: ir.Question) -> Iterator[int]:
    """The notices that tell the whole table of an answer here."""
    if not site.sealed:
        yield from (n.number for n in program.notices if n.action and n.action in site.actions)
        steps = (
            () if site.otherwise is None else ir.instructions_in(program.regions[site.otherwise])
        )
        told = (step.notice for step in steps if isinstance(step, ir.Emit))
        yield from islice((notice.number for notice in told if notice.kind == "choice"), 1)
