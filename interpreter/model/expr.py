"""Expressions, shared by the typed tree and the state machine. They compare by structure."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from ..base.source import Span
from .types import Datum, Kind, Type

if TYPE_CHECKING:
    from .tree import Routine


@dataclass(frozen=True)
class Fault:
    """What to tell the author when a rule fails in play."""

    message: str
    span: Span
    endless: bool = False  # the game was stopped at the step limit


@dataclass(eq=False, repr=False)
class Store:
    """A zone or variable: one cell for each combination of its indexes."""

    name: str
    shape: Literal["variable", "pile", "deck", "slot"]
    type: Type
    span: Span | None = None
    indexes: tuple[Kind, ...] = ()
    is_field: bool = False  # declared under `each KIND has`, so the first index is its holder
    initial: Datum = None
    by_holder: tuple[Datum, ...] = ()  # in place of `initial`, where each holder starts differently
    bounds: tuple[int, int] | None = None
    visibility: Literal["public", "private", "hidden", "seen by"] = "public"
    seen_by: Routine | None = None  # takes the indexes, gives a list of players
    screened: bool = False
    unlimited: bool = False
    quiet: bool = False  # left out of the log and the table
    internal: bool = False  # the compiler's own bookkeeping
    is_clock: bool = False
    open_order: bool = False  # a public deck that is never shuffled
    refills: Routine | None = None  # takes the indexes, moves the refill pile into this deck
    arrivals: Store | None = None  # its pieces in order of arrival, if they change rules

    @property
    def cells(self) -> int:
        return math.prod(len(kind.members) for kind in self.indexes)

    @property
    def is_zone(self) -> bool:
        return self.shape != "variable"

    @property
    def is_veiled(self) -> bool:
        """Whether a seat may not know all about it, if only the order of a deck."""
        return self.visibility != "public" or (self.shape == "deck" and not self.open_order)

    @property
    def owner_position(self) -> int | None:
        """Which index names the player who owns a cell."""
        return next((at for at, kind in enumerate(self.indexes) if kind.is_player), None)

    def start(self, cell: int) -> Datum:
        if not self.by_holder:
            return self.initial
        return self.by_holder[cell * len(self.by_holder) // self.cells]

    @property
    def stock(self) -> Counter[int]:
        """The pieces that start in this zone, over all its cells."""
        found: Counter[int] = Counter()
        starts = self.by_holder or (self.initial,)
        for pieces in starts:
            found.update(pieces if self.is_zone and isinstance(pieces, tuple) else ())
        return Counter({piece: n * self.cells // len(starts) for piece, n in found.items()})

    def every_index(self) -> Iterator[tuple[int, ...]]:
        return itertools.product(*(range(len(kind.members)) for kind in self.indexes))

    def __repr__(self) -> str:
        return self.name


@dataclass(eq=False, repr=False)
class ConstantTable:
    """Constants that are looked up by number, from 0."""

    rows: tuple[Datum, ...]
    type: Type


@dataclass(frozen=True, slots=True)
class Const:
    value: Datum


@dataclass(eq=False, slots=True)
class Local:
    name: str
    type: Type
    reassigned: bool = False
    secret: bool = False  # holds a secret at some point outside a secret block


@dataclass(frozen=True, slots=True)
class Get:
    """A cell of a store. Statements also use it to name the cell that they change."""

    store: Store
    index: tuple[Expr, ...] = ()


@dataclass(frozen=True, slots=True)
class Lookup:
    table: ConstantTable
    index: Expr


@dataclass(frozen=True, slots=True)
class Op:
    """One of model/operations.py. Without a `fault`, it is known not to fail."""

    name: str
    args: tuple[Expr, ...]
    fault: Fault | None = field(default=None, compare=False)
    table: ConstantTable | None = None  # the links that `walk` and `reach` follow


@dataclass(frozen=True, slots=True)
class Cond:
    test: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True, slots=True)
class Let:
    local: Local
    value: Expr
    body: Expr


Mode = Literal["list", "flat", "sum", "count", "any", "most", "least", "sorted"]


@dataclass(frozen=True, slots=True)
class Loop:
    """Visits the items of `source` that pass `test`, in order.

    `list`, `flat` and `sum` gather `value`; `count` and `any` ignore it, and `any` stops at the
    first. `most`, `least` and `sorted` give the items themselves, with `value` as a stable key.
    """

    mode: Mode
    item: Local
    source: Expr
    test: Expr
    value: Expr
    span: Span = field(compare=False)
    fault: Fault | None = field(default=None, compare=False)  # if `sum` or `flat` can overflow


@dataclass(frozen=True, slots=True)
class Call:
    routine: Routine
    args: tuple[Expr, ...]
    span: Span = field(compare=False)
    next_layer: bool = False  # `usual`, in a change made by a piece


@dataclass(frozen=True, slots=True)
class Fail:
    fault: Fault


@dataclass(frozen=True, slots=True)
class Effect:
    """Statements that run before `value` is read: a roll, `openly`, `otherwise return`.

    Only the typed tree has these.
    """

    statements: tuple[Any, ...]
    value: Expr


Expr = Const | Local | Get | Lookup | Op | Cond | Let | Loop | Call | Fail | Effect

YES, NO, NOTHING, EMPTY = Const(1), Const(0), Const(None), Const(())


def op(name: str, *args: Expr, fault: Fault | None = None) -> Op:
    return Op(name, args, fault)


def children(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Op() | Call():
            return expr.args
        case Get():
            return expr.index
        case Lookup():
            return (expr.index,)
        case Cond():
            return (expr.test, expr.then, expr.otherwise)
        case Let():
            return (expr.value, expr.body)
        case Loop():
            return (expr.source, expr.test, expr.value)
        case Effect():
            return (expr.value,)
    return ()


def with_children(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    match expr:
        case Op():
            return Op(expr.name, tuple(map(change, expr.args)), expr.fault, expr.table)
        case Call():
            return Call(expr.routine, tuple(map(change, expr.args)), expr.span, expr.next_layer)
        case Get():
            return Get(expr.store, tuple(map(change, expr.index)))
        case Lookup():
            return Lookup(expr.table, change(expr.index))
        case Cond():
            return Cond(change(expr.test), change(expr.then), change(expr.otherwise))
        case Let():
            return Let(expr.local, change(expr.value), change(expr.body))
        case Loop():
            source, test, value = map(change, children(expr))
            return replace(expr, source=source, test=test, value=value)
    return expr


def descend(expr: Expr) -> Iterator[Expr]:
    """The expression and everything inside it."""
    waiting = [expr]
    while waiting:
        current = waiting.pop()
        yield current
        waiting.extend(children(current))


def acts(expr: Expr) -> bool:
    """Whether working this out makes something happen."""
    return any(
        isinstance(part, Effect) or (isinstance(part, Call) and not part.routine.is_rule)
        for part in descend(expr)
    )


def free_locals(expr: Expr) -> set[Local]:
    parts = list(descend(expr))
    bound = {part.local for part in parts if isinstance(part, Let)}
    bound |= {part.item for part in parts if isinstance(part, Loop)}
    return {part for part in parts if isinstance(part, Local)} - bound


def substitute(expr: Expr, values: dict[Local, Expr]) -> Expr:
    if isinstance(expr, Local):
        return values.get(expr, expr)
    return with_children(expr, lambda child: substitute(child, values))


def conjuncts(expr: Expr) -> list[Expr]:
    if isinstance(expr, Op) and expr.name == "and":
        return [part for arg in expr.args for part in conjuncts(arg)]
    return [] if expr == YES else [expr]


def all_of(tests: list[Expr]) -> Expr:
    return YES if not tests else tests[0] if len(tests) == 1 else Op("and", tuple(tests))
