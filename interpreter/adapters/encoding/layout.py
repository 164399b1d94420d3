"""Where each zone, variable and half-made pick lies in an observation tensor."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base import limits
from ...compile import ir
from ...machine.engine import Engine
from ...model.expr import Store
from ...model.types import FLAG, NUMBER, Type
from .ranges import ANY, Range

Tensor = NDArray[np.float32]

_LARGEST = 20_000_000  # numbers in one observation
_YES_OR_NO, _COUNT = Range(0, 1), Range(0, limits.LIST_LENGTH)


class Block(NamedTuple):
    """One named part of the tensor."""

    start: int
    shape: tuple[int, ...]
    bounds: Range

    @property
    def span(self) -> slice:
        """Its place in the flat tensor."""
        return slice(self.start, self.start + math.prod(self.shape))


class Rows(NamedTuple):
    """Where a store's blocks start. Each has a row for each cell."""

    holds: Type
    width: int
    held: int
    unseen: int
    top: int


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


class Layout:
    """The blocks of a game's tensor. `seat`, `asked` and the like are where theirs start."""

    def __init__(self, engine: Engine, actions: int) -> None:
        program = engine.program
        self.blocks: dict[str, Block] = {}
        self.size = 0
        halts = [site for site in engine.sites if isinstance(site, ir.Question | ir.Fork | ir.Join)]
        questions = [site for site in halts if isinstance(site, ir.Question)]
        rows = 1 + max((len(a.picks) for site in questions for a in site.actions), default=0)
        self.seat = self._add("seat", (engine.rules.players,))
        self.asked = self._add("asked", (1,))
        self.place = self._add("place", (len(engine.sites) + len(program.callers),))
        self.callers = {label: at for at, label in enumerate(program.callers, len(engine.sites))}
        self.actions = max(actions, 1)
        self.picks = self._add("picks", (rows, self.actions), _COUNT)
        self.newest = self._add("newest pick", (self.actions,))
        # A vote's ballots and totals are kept in stores of the compiler's own.
        machinery = (program.steps, program.work, engine.checker.real_clock, engine.checker.playing)
        kept = [s for s in program.stores if s.internal and not s.is_veiled and s not in machinery]
        declared = [store for store in engine.stores if not store.unlimited]
        self.stores = {store: self._add_store(store) for store in (*declared, *kept)}
        live = {local for site in (*halts, *program.callers.values()) for local in site.live}
        self.locals = {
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

    def _add_store(self, store: Store) -> Rows:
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
        return Rows(holds, width, held, unseen, top)

    def limits(self) -> tuple[Tensor, Tensor]:
        """The lowest and the highest value of each number."""
        low, high = np.zeros(self.size, np.float32), np.zeros(self.size, np.float32)
        for block in self.blocks.values():
            low[block.span], high[block.span] = map(float, block.bounds)
        return low, high

    def parts(self, tensor: Tensor) -> dict[str, Tensor]:
        """Named and shaped windows onto a flat tensor."""
        return {name: tensor[b.span].reshape(b.shape) for name, b in self.blocks.items()}
