"""Range analysis: the least and greatest value of a number, and the greatest length of a list.

The optimiser, the C back end and the adapters all use it. They differ only in what they tell it
about locals, stores and calls.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...base import limits
from ...model.expr import (
    Call,
    Cond,
    Const,
    ConstantTable,
    Expr,
    Fail,
    Get,
    Let,
    Local,
    Lookup,
    Loop,
    Op,
    Store,
)
from ...model.operations.record import ANY, Range, Scalar, around, union
from ...model.tree import Routine
from ...model.types import Datum, Kind, Type

_DEEPEST = 100  # locals that are followed, one from another


def items_in(datum: Datum) -> tuple[int, ...]:
    """The numbers in a value."""
    return datum if isinstance(datum, tuple) else () if datum is None else (datum,)


def _of_type(holds: Type) -> Range:
    return Range(0, limits.MEMBERS) if holds.kind.is_finite else ANY


class _Operand(NamedTuple):
    ranges: Ranges
    expr: Expr

    @property
    def values(self) -> Range:
        return self.ranges.of(self.expr)

    @property
    def length(self) -> int:
        return self.ranges.length(self.expr)


class Ranges:
    """Bounds that hold at any time in any game. Whatever depends on itself is unbounded."""

    def __init__(self, stores: Iterable[Store]) -> None:
        self.stock: dict[Kind, Counter[int]] = {}  # all the pieces of each kind
        for store in (store for store in stores if store.is_zone):
            endless = dict.fromkeys(store.stock if store.unlimited else (), limits.STATE_PIECES)
            self.stock.setdefault(store.type.kind, Counter()).update(endless or store.stock)
        self.pieces = {kind: held.total() for kind, held in self.stock.items()}
        # All that a local may be set to (for a loop's item, the list), or that a routine may give.
        self.sources: dict[Local | Routine, list[Expr]] = {}
        self._ranges: dict[Local | Routine | ConstantTable, Range] = {}
        self._lengths: dict[Local | Routine | ConstantTable, int] = {}
        self._depth = 0

    def note(self, local: Local, value: Expr) -> None:
        """Records what a local is set to, unless it may be set again."""
        if not local.reassigned:
            self.sources[local] = [value]

    def of(self, expr: Expr) -> Range:
        """The range of a number, or of a list's items."""
        low, high = self.unchecked(expr)
        return Range(max(low, ANY.low), min(high, ANY.high))

    def can_overflow(self, expr: Op | Loop) -> bool:
        """Whether this sum or product may be too large for a number."""
        return self.unchecked(expr) != self.of(expr)

    def unchecked(self, expr: Expr) -> Range:
        """As `of`, but before the test for overflow."""
        match expr:
            case Const():
                return around(items_in(expr.value))
            case Get(store=store):
                return Range(*store.bounds) if store.bounds else _of_type(store.type)
            case Lookup(table=table):
                if table not in self._ranges:
                    self._ranges[table] = around(x for row in table.rows for x in items_in(row))
                return self._ranges[table]
            case Local():
                return self.of_holder(expr) if expr in self.sources else _of_type(expr.type)
            case Call():
                return self.of_holder(expr.routine)
            case Cond():
                return union([self.of(expr.then), self.of(expr.otherwise)])
            case Let():
                return self.of(expr.body)
            case Loop(mode="count" | "any"):
                return Range(0, 1 if expr.mode == "any" else self.length(expr.source))
            case Loop(mode="sum"):
                return around([0, *(end * self.length(expr.source) for end in self.of(expr.value))])
            case Loop():
                return self.of(expr.value if expr.mode in ("list", "flat") else expr.source)
            case Op():
                return expr.operation.gives.values(*(_Operand(self, x) for x in expr.operands))
        return around(()) if isinstance(expr, Fail) else ANY

    def of_holder(self, holder: Local | Routine) -> Range:
        """The range of a local, or of what a routine gives."""
        if holder not in self._ranges:
            self._ranges[holder] = ANY
            if self.sources.get(holder) and self._depth < _DEEPEST:
                self._depth += 1
                self._ranges[holder] = union(map(self.of, self.sources[holder]))
                self._depth -= 1
        return self._ranges[holder]

    def length(self, expr: Expr) -> int:
        """The most items in a list."""
        return max(0, min(self.unchecked_length(expr), limits.LIST_LENGTH))

    def unchecked_length(self, expr: Expr) -> int:
        """As `length`, but before the test for a list that is too long."""
        match expr:
            case Const(value=tuple() as items):
                return len(items)
            case Get(store=store) if store.is_zone:
                return 1 if store.shape == "slot" else self.pieces.get(store.type.kind, 0)
            case Lookup(table=table):
                if table not in self._lengths:
                    self._lengths[table] = max(map(len, map(items_in, table.rows)), default=0)
                return self._lengths[table]
            case Local() | Call():
                return self.longest(expr if isinstance(expr, Local) else expr.routine)
            case Cond():
                return max(self.length(expr.then), self.length(expr.otherwise))
            case Let():
                return self.length(expr.body)
            case Loop():
                each = self.length(expr.value) if expr.mode == "flat" else 1
                return self.length(expr.source) * each
            case Op() if not isinstance(gives := expr.operation.gives, Scalar):
                return gives.length(*(_Operand(self, x) for x in expr.operands))
        return limits.LIST_LENGTH

    def longest(self, holder: Local | Routine) -> int:
        """The most items that a local holds, or that a routine gives."""
        if holder not in self._lengths:
            self._lengths[holder] = limits.LIST_LENGTH
            if self.sources.get(holder) and self._depth < _DEEPEST:
                self._depth += 1
                self._lengths[holder] = max(map(self.length, self.sources[holder]))
                self._depth -= 1
        return self._lengths[holder]
