"""Expressions, shared by the typed tree and the state machine. They compare by structure."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, TypedDict, TypeGuard

from ..base.source import Span
from .operations import OPERATIONS
from .operations.record import Operation, Scalar
from .types import Datum, Kind, Type

if TYPE_CHECKING:
    from .tree import Routine, Statement


@dataclass(frozen=True)
class Fault:
    """What to tell the author when a rule fails in play."""

    message: str
    span: Span
    endless: bool = False  # the game was stopped at the step limit
    cure: str = ""  # what `check` advises, if there is more to say than usual


class StoreDisplay(TypedDict, total=False):
    """What a rulebook says about how a zone or variable is shown. It changes nothing in play."""

    label: str
    under: str  # a heading, which it shares with others
    sorted_by: str  # an attribute of its pieces
    grouped_by: str
    counted: bool  # if False, it is listed however large it is, and whatever its name
    bearing: int  # 1 if it says where a marker is going, and -1 if where it came from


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
    closed: bool = False  # tables leave what was seen of it to the players' memory
    unlimited: bool = False
    quiet: bool = False  # left out of the log and the table
    display: StoreDisplay = field(default_factory=StoreDisplay)
    internal: bool = False  # the compiler's own bookkeeping
    is_clock: bool = False
    is_dice: bool = False  # the sides of a die: rolls draw from it, and lifted dice go to it unseen
    open_order: bool = False  # a public deck that is never shuffled
    refills: Routine | None = None  # takes the indexes, moves the refill pile into this deck
    arrivals: Store | None = None  # its pieces in order of arrival, if pieces can change rules

    @property
    def label(self) -> str:
        """What players know it as, with underscores or spaces between the words."""
        return self.display.get("label", self.name)

    @property
    def cells(self) -> int:
        """How many cells it has."""
        return math.prod(len(kind.members) for kind in self.indexes)

    @property
    def is_zone(self) -> bool:
        """Whether it holds pieces."""
        return self.shape != "variable"

    @property
    def is_veiled(self) -> bool:
        """Whether anything about it may be hidden from a seat, such as the order of a deck."""
        return self.visibility != "public" or (self.shape == "deck" and not self.open_order)

    @property
    def owner_position(self) -> int | None:
        """Which index names the player who owns a cell."""
        return next((at for at, kind in enumerate(self.indexes) if kind.is_player), None)

    def start(self, cell: int) -> Datum:
        """What a cell holds before setup."""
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
        """The indexes of each cell, in the order of the cells."""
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
    """A value that is known before play."""

    value: Datum


@dataclass(eq=False, slots=True)
class Local:
    """A `let`, a parameter or a loop's item. Two locals of one name are not the same."""

    name: str
    type: Type
    reassigned: bool = False
    secret: bool = False  # holds a secret at some point outside a secret block
    filled: bool = False  # its type allows none, but nothing that it was given can be


@dataclass(frozen=True, slots=True)
class Get:
    """A cell of a store. Statements also use it to name the cell that they change."""

    store: Store
    index: tuple[Expr, ...] = ()


@dataclass(frozen=True, slots=True)
class Lookup:
    """A row of a table."""

    table: ConstantTable
    index: Expr


@dataclass(frozen=True, slots=True)
class Op:
    """A use of an operation from model/operations/. Without a `fault`, it is known not to fail."""

    name: str
    args: tuple[Expr, ...]
    fault: Fault | None = field(default=None, compare=False)
    table: ConstantTable | None = None  # for a board operation, each place's links

    @property
    def operation(self) -> Operation:
        """The record of the operation that this names."""
        return OPERATIONS[self.name]

    @property
    def operands(self) -> tuple[Expr, ...]:
        """Its arguments, after the list of all places if it is a board operation."""
        return (Const(tuple(range(len(self.table.rows)))), *self.args) if self.table else self.args


@dataclass(frozen=True, slots=True)
class Cond:
    """`then` if the test holds, or else `otherwise`. Only one of them is worked out."""

    test: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True, slots=True)
class Let:
    """`body`, with a local set to `value`."""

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
    """A call of a rule or a phase."""

    routine: Routine
    args: tuple[Expr, ...]
    span: Span = field(compare=False)
    next_layer: bool = False  # `usual`, in a change made by a piece


@dataclass(frozen=True, slots=True)
class Fail:
    """Stops the game with a fault."""

    fault: Fault


@dataclass(frozen=True, slots=True)
class Effect:
    """Statements that run before `value` is read: a roll, `openly`, `otherwise return`.

    Only the typed tree has these.
    """

    statements: tuple[Statement, ...]
    value: Expr


Expr = Const | Local | Get | Lookup | Op | Cond | Let | Loop | Call | Fail | Effect

ZERO, ONE, NOTHING, EMPTY = Const(0), Const(1), Const(None), Const(())
NO, YES = ZERO, ONE  # as truth values


def op(name: str, *args: Expr, fault: Fault | None = None) -> Op:
    """The operation of this name, applied to arguments."""
    return Op(name, args, fault)


def is_list(expr: Expr) -> bool:
    """Whether its value is a list."""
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
            return not isinstance(expr.operation.gives, Scalar)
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


def is_filter(expr: Expr) -> TypeGuard[Loop]:
    """Whether it gives those items of a list that pass a test."""
    return isinstance(expr, Loop) and expr.mode == "list" and expr.value is expr.item


def is_empty(items: Expr) -> Op:
    """The test that a list has no items."""
    return op("equal", op("length", items), ZERO)


def children(expr: Expr) -> tuple[Expr, ...]:
    """The expressions directly inside this one."""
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
    """The expression with each child changed. An Effect is left as it is."""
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
    """Whether it has side effects: it holds statements, or calls a phase."""
    return any(
        isinstance(part, Effect) or (isinstance(part, Call) and not part.routine.is_rule)
        for part in descend(expr)
    )


def free_locals(expr: Expr) -> set[Local]:
    """The locals that it reads and does not itself bind."""
    parts = list(descend(expr))
    bound = {part.local for part in parts if isinstance(part, Let)}
    bound |= {part.item for part in parts if isinstance(part, Loop)}
    return {part for part in parts if isinstance(part, Local)} - bound


def substitute(expr: Expr, values: dict[Local, Expr]) -> Expr:
    """The expression with values in place of these locals."""
    if isinstance(expr, Local):
        return values.get(expr, expr)
    return with_children(expr, lambda child: substitute(child, values))


def conjuncts(expr: Expr) -> list[Expr]:
    """The tests that must all hold for this one to hold."""
    if isinstance(expr, Op) and expr.name == "and":
        return [part for arg in expr.args for part in conjuncts(arg)]
    return [] if expr == YES else [expr]


def all_of(tests: list[Expr]) -> Expr:
    """The test that all of these hold."""
    return YES if not tests else tests[0] if len(tests) == 1 else Op("and", tuple(tests))
