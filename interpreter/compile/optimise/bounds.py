"""Static bounds on numbers, list lengths and work, which let most run-time checks go."""

from __future__ import annotations

from collections import Counter

from ...base import limits
from ...model.expr import (
    Call,
    Cond,
    Const,
    Effect,
    Expr,
    Fail,
    Get,
    Let,
    Local,
    Lookup,
    Loop,
    Op,
    Store,
    children,
    descend,
)
from ...model.operations import GIVES_LIST
from ...model.types import Datum, Kind
from .. import ir

UNBOUNDED = limits.LARGEST_NUMBER
_KEEP_ITEMS = ("without", "common", "distinct", "sort", "reverse", "rotate", "take", "drop")
_COUNTS = ("length", "count_of", "position")


def is_list(expr: Expr) -> bool:
    match expr:
        case Const():
            return isinstance(expr.value, tuple)
        case Local():
            return expr.type.many
        case Get():
            return expr.store.type.many
        case Lookup():
            return expr.table.type.many
        case Op():
            return expr.name in GIVES_LIST
        case Cond():
            return is_list(expr.otherwise if isinstance(expr.then, Fail) else expr.then)
        case Let():
            return is_list(expr.body)
        case Effect():
            return is_list(expr.value)
        case Loop():
            return expr.mode not in ("sum", "count", "any")
        case Call():
            return bool(expr.routine.result and expr.routine.result.many)
    return False


def _size(datum: Datum) -> int:
    return max(map(abs, datum), default=0) if isinstance(datum, tuple) else abs(datum or 0)


class Bounds:
    def __init__(self, stores: list[Store]) -> None:
        stock: dict[Kind, Counter[int]] = {}
        for store in (store for store in stores if store.is_zone):
            endless = dict.fromkeys(store.stock if store.unlimited else (), limits.STATE_PIECES)
            stock.setdefault(store.type.kind, Counter()).update(endless or store.stock)
        self.pieces = {kind: held.total() for kind, held in stock.items()}  # the most in one zone
        self._unique = {kind for kind, held in stock.items() if held.total() == len(held)}
        self._sizes: dict[object, int] = {}
        self._lengths: dict[object, int] = {}
        self.infallible: set[object] = set()  # functions

    def note(self, local: Local, value: Expr) -> None:
        """Records what a local holds, or for a loop's item the list that it comes from."""
        if not local.reassigned:
            self._sizes[local] = self.size(value)
            self._lengths[local] = self.length(value)

    def size(self, expr: Expr) -> int:
        """The largest magnitude of a number, or of a list's items."""
        match expr:
            case Const():
                return _size(expr.value)
            case Local():
                finite = expr.type.kind.is_finite
                return self._sizes.get(expr, limits.MEMBERS if finite else UNBOUNDED)
            case Get(store=store):
                finite = store.type.kind.is_finite
                return (
                    _size(store.bounds) if store.bounds else limits.MEMBERS if finite else UNBOUNDED
                )
            case Lookup(table=table):
                if table not in self._sizes:
                    self._sizes[table] = max(map(_size, table.rows), default=0)
                return self._sizes[table]
            case Cond():
                return max(self.size(expr.then), self.size(expr.otherwise))
            case Let():
                return self.size(expr.body)
            case Loop(mode="count" | "any"):
                return limits.LIST_LENGTH
            case Loop(mode="sum"):
                return min(self.size(expr.value) * self.length(expr.source), UNBOUNDED)
            case Op():
                return min(self.result_size(expr), UNBOUNDED)
        return UNBOUNDED

    def result_size(self, expr: Op) -> int:
        if expr.name in _COUNTS:
            return limits.LIST_LENGTH
        sizes = [self.size(arg) for arg in expr.args]
        if expr.name in ("add", "subtract"):
            return sum(sizes)
        if expr.name == "multiply":
            return sizes[0] * sizes[1]
        return max(1, limits.MEMBERS if expr.table else 0, *sizes)

    def length(self, expr: Expr) -> int:
        match expr:
            case Const(value=tuple() as items):
                return len(items)
            case Local():
                return self._lengths.get(expr, limits.LIST_LENGTH)
            case Get(store=store) if store.is_zone:
                held = 1 if store.shape == "slot" else self.pieces.get(store.type.kind, 0)
                return min(held, limits.LIST_LENGTH)
            case Lookup(table=table) if table.type.many:
                if table not in self._lengths:
                    rows = (row for row in table.rows if isinstance(row, tuple))
                    self._lengths[table] = max(map(len, rows), default=0)
                return self._lengths[table]
            case Loop() if expr.mode != "flat":
                return self.length(expr.source)
            case Let():
                return self.length(expr.body)
            case Op(name="make"):
                return len(expr.args)
            case Op() if expr.name in _KEEP_ITEMS:
                return self.length(expr.args[0])
        return limits.LIST_LENGTH

    def is_distinct(self, expr: Expr) -> bool:
        match expr:
            case Const(value=tuple() as items):
                return len(set(items)) == len(items)
            case Get(store=store):
                return store.is_zone and (store.shape == "slot" or store.type.kind in self._unique)
            case Loop(mode="most" | "least" | "sorted"):
                return self.is_distinct(expr.source)
            case Loop(mode="list"):
                return expr.value is expr.item and self.is_distinct(expr.source)
            case Let():
                return self.is_distinct(expr.body)
            case Op():
                keeps = expr.name in _KEEP_ITEMS and self.is_distinct(expr.args[0])
                return keeps or expr.name in ("distinct", "span", "walk", "reach")
        return False

    def can_fail(self, expr: Expr) -> bool:
        """Whether working this out may stop the game, other than by taking too long."""
        for part in descend(expr):
            if isinstance(part, Op | Loop | Fail) and part.fault and not part.fault.endless:
                return True
            if isinstance(part, Call) and part.routine not in self.infallible:
                return True
        return False

    def cost(self, expr: Expr) -> int:
        """At most how many items this visits, leaving out loops that charge for themselves."""
        if isinstance(expr, Let) and isinstance(expr.value, Op) and expr.value.name == "charge":
            return 1
        if isinstance(expr, Loop):
            each = 1 + self.cost(expr.test) + self.cost(expr.value)
            return self.cost(expr.source) + self.length(expr.source) * each
        inner = sum(map(self.cost, children(expr)))
        if isinstance(expr, Call) and isinstance(expr.routine, ir.Function):
            return inner + 1 + expr.routine.cost
        return inner

    def code_cost(self, code: ir.Code) -> int:
        total, charged = 0, False
        for step in code:
            inner = sum(map(self.code_cost, ir.blocks_of(step)))
            if isinstance(step, ir.For):
                inner = 1 if charged else self.length(step.source) * (1 + inner)
            total += inner + sum(map(self.cost, ir.expressions_of(step)))
            charged = (
                isinstance(step, ir.Do)
                and isinstance(step.value, Op)
                and step.value.name == "charge"
            )
        return total
