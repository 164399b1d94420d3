"""What a seat sees now, as a tensor of fixed size and as text. Both read only its View."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..check.expr import Local, Store
from ..check.types import FLAG, NUMBER, Type
from ..compile import ir
from ..machine.engine import Engine
from ..machine.values import place_words, spoken, tell, words
from ..machine.view import View
from ..syntax import limits
from .ranges import ANY, Range

Tensor = NDArray[np.float32]
Taken = tuple[tuple[int, int], ...]  # half-made picks: each one's row, and its id

_LARGEST = 20_000_000  # numbers in one observation
_YES_OR_NO, _COUNT = Range(0, 1), Range(0, limits.LIST_LENGTH)


class Block(NamedTuple):
    start: int
    shape: tuple[int, ...]
    bounds: Range

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + math.prod(self.shape))


def _width(holds: Type) -> int:
    if holds.kind is NUMBER.kind:
        return 2 if holds.many or holds.optional else 1
    return 1 if holds == FLAG else len(holds.kind.members)


def _bounds(holds: Type, declared: tuple[int, int] | None = None) -> Range:
    if holds.kind is not NUMBER.kind:
        return _COUNT if holds.many else _YES_OR_NO
    if holds.many:
        return Range(ANY.low * limits.LIST_LENGTH, ANY.high * limits.LIST_LENGTH)
    return Range(min(declared[0], 0), max(declared[1], 1)) if declared else ANY


def _put(out: Tensor, at: int, holds: Type, value: Any) -> None:
    if value is None:
        return
    if holds.kind is NUMBER.kind:
        out[at] = sum(value) if holds.many else value
        if holds.many or holds.optional:
            out[at + 1] = len(value) if holds.many else 1
    elif holds.many:
        for item in value:
            out[at + item] += 1
    elif holds.kind is FLAG.kind and not holds.optional:
        out[at] = value
    else:
        out[at + value] = 1


class Seen(NamedTuple):
    """One cell of a store, as a seat knows it."""

    cell: int
    held: Any  # a variable's value, or the pieces that are certainly there
    unseen: int | None  # further pieces, None if even that is secret; 1 for an unknown variable
    top: tuple[int | None, ...] = ()


def _cells(view: View, store: Store) -> Iterator[Seen]:
    """Leaves out those that are known to be empty, or none."""
    engine, unseen = view.game._engine, view._unseen
    if store.is_zone and (store.is_veiled or store.shape == "deck"):
        for cell in range(store.cells):
            if gap := unseen.zones.get((store, cell)):
                if (certain := gap.memory.certain) or gap.count != 0:
                    yield Seen(cell, certain, gap.count, gap.memory.top)
            elif held := engine.contents(store, cell, unseen.slots):
                yield Seen(cell, held, 0, held if store.open_order else ())
        return
    base = engine.program.base[store]
    unknown = {cell for whose, cell in unseen.variables if whose is store}
    for cell, held in enumerate(unseen.slots[base : base + store.cells]):
        if cell in unknown:
            yield Seen(cell, None, 1)
        elif held is not None and held != ():
            yield Seen(cell, held, 0)


def describe(view: View, stores: list[Store]) -> list[str]:
    """A line for each cell that is not empty, none or zero."""
    lines = []
    for store in stores:
        kind = store.type.kind
        for cell, held, unseen, top in _cells(view, store):
            if held == 0 and (kind is NUMBER.kind or kind is FLAG.kind) and not store.type.optional:
                continue
            told = [tell(words(held, kind))] if held is not None and held != () else []
            if unseen != 0:
                told.append(f"{unseen} unseen" if unseen and store.is_zone else "unknown")
            if not store.open_order and any(piece is not None for piece in top):
                row = ("?" if piece is None else kind.members[piece].title for piece in top)
                told.append(f"from the top {', '.join(row)}")
            lines.append(f"{tell(place_words(store, cell))}: {'; '.join(told)}")
    return lines


def _live(view: View) -> Iterator[tuple[Local, Any]]:
    """The names that the phases in progress still hold, such as the card that was led."""
    engine, slots = view.game._engine, view._unseen.slots
    program = engine.program
    for local in dict.fromkeys(program.live_locals(engine.sites[view._site], slots)):
        if program.slots[local] in view._live:
            yield local, slots[program.slots[local]]


class Layout:
    """Where each zone, variable and half-made pick lies in a tensor."""

    def __init__(self, engine: Engine, actions: int) -> None:
        program = engine.program
        self.blocks: dict[str, Block] = {}
        self.size = 0
        halts = [site for site in engine.sites if isinstance(site, ir.Question | ir.Fork | ir.Join)]
        questions = [site for site in halts if isinstance(site, ir.Question)]
        rows = 1 + max((len(a.picks) for site in questions for a in site.actions), default=0)
        self._seat = self._add("seat", (engine.rules.players,))
        self._asked = self._add("asked", (1,))
        self._place = self._add("place", (len(engine.sites) + len(program.callers),))
        self._callers = {label: at for at, label in enumerate(program.callers, len(engine.sites))}
        self._actions = max(actions, 1)
        self._picks = self._add("picks", (rows, self._actions), _COUNT)
        self._newest = self._add("newest pick", (self._actions,))
        # A vote's ballots and totals are kept in stores of the compiler's own.
        machinery = (program.steps, program.work, engine.checker.real_clock, engine.checker.playing)
        kept = [s for s in program.stores if s.internal and not s.is_veiled and s not in machinery]
        self.declared = [store for store in engine.stores if not store.unlimited]
        self._stores = {store: self._add_store(store) for store in (*self.declared, *kept)}
        self._returns = program.returns
        live = {local for site in (*halts, *program.callers.values()) for local in site.live}
        self._locals = {
            local: self._add(f"let {local.name}", (_width(local.type),), _bounds(local.type))
            for local in sorted(live - program.returns, key=program.slots.__getitem__)
        }
        if self.size > _LARGEST:
            raise ValueError(
                f"An observation of this game would hold {self.size:,} numbers, and the limit is "
                f"{_LARGEST:,}. Use fewer zones, or kinds with fewer members."
            )

    def _add(self, name: str, shape: tuple[int, ...], bounds: Range = _YES_OR_NO) -> int:
        free, copies = name, 1
        while free in self.blocks:
            copies += 1
            free = f"{name} {copies}"
        self.blocks[free] = block = Block(self.size, shape, bounds)
        self.size = block.span.stop
        return block.start

    def _add_store(self, store: Store) -> tuple[int, int, int, int]:
        """Gives a cell's width, and where the contents, the unseen and a deck's top start."""
        name = f"{store.indexes[0].name}.{store.name}" if store.is_field else store.name
        index = tuple(len(kind.members) for kind in store.indexes)
        holds = store.type.listed if store.is_zone else store.type
        width = _width(holds)
        held = self._add(name, (*index, width), _bounds(holds, store.bounds))
        unseen = top = 0
        if store.is_veiled:
            unseen = self._add(f"{name} unseen", index or (1,), Range(-1, limits.LIST_LENGTH))
        if store.shape == "deck":
            top = self._add(f"{name} top", (*index, width))
        return width, held, unseen, top

    def limits(self) -> tuple[Tensor, Tensor]:
        low, high = np.zeros(self.size, np.float32), np.zeros(self.size, np.float32)
        for block in self.blocks.values():
            low[block.span], high[block.span] = map(float, block.bounds)
        return low, high

    def parts(self, tensor: Tensor) -> dict[str, Tensor]:
        """Named and shaped windows onto a flat tensor."""
        return {name: tensor[b.span].reshape(b.shape) for name, b in self.blocks.items()}

    def fill(self, out: Tensor, view: View, taken: Taken) -> None:
        out.fill(0)
        assert view.seat is not None
        out[self._seat + view.seat] = 1
        out[self._asked] = view.decision is not None
        out[self._place + view._site] = 1
        for row, action in taken:
            out[self._picks + row * self._actions + action] += 1
        if taken:
            out[self._newest + taken[-1][1]] = 1
        for store, (width, held, unseen, top) in self._stores.items():
            holds = store.type.listed if store.is_zone else store.type
            for seen in _cells(view, store):
                _put(out, held + seen.cell * width, holds, seen.held)
                if seen.unseen != 0:
                    out[unseen + seen.cell] = -1 if seen.unseen is None else seen.unseen
                if seen.top and seen.top[0] is not None:
                    out[top + seen.cell * width + seen.top[0]] = 1
        for local, value in _live(view):
            if local in self._locals:
                _put(out, self._locals[local], local.type, value)
            elif local in self._returns and value in self._callers:
                out[self._place + self._callers[value]] = 1

    def text(self, view: View) -> list[str]:
        context = (
            f"{spoken(local.name)} = {tell(words(value, local.type.kind))}"
            for local, value in _live(view)
            if local in self._locals
        )
        where = view.ending or "; ".join([" > ".join(map(spoken, view.phases)), *context])
        return [where, *describe(view, self.declared)]
