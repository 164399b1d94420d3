"""Decides how native code holds each list: as an array, or packed into bits or counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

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
    children,
    descend,
    is_filter,
)
from ...model.operations.record import ANY, Operation, Range, Sublist
from ...model.operations.selections import SEVERAL, SPLIT
from ...model.types import Datum, Kind
from .. import ir
from ..optimise.ranges import Ranges

LONGEST = limits.LIST_LENGTH
_MOST_WORDS, _FEW_MEMBERS, _MOST_COUNTED = 4, 8, 64
_LARGEST_SET = 384  # holds a board of 19 by 19
_CHANGES_BEFORE_WIDENING = 50


class TooLarge(Exception):
    """A list is written out that is longer than any that play can make."""


@dataclass(frozen=True)
class Packing:
    """A bag: a sorted list that is held without listing it.

    `bits` gives each member as many bits as it has copies, and sets one for each copy held.
    `set` is the same with one bit each. `counts` keeps a number for each member.
    """

    form: Literal["set", "bits", "counts"]
    copies: tuple[int, ...]
    room: int

    @property
    def places(self) -> list[int]:
        """Each member's first bit. No member straddles two words."""
        found, bit = [], 0
        for copies in self.copies:
            if bit % 64 + copies > 64:
                bit += -bit % 64
            found.append(bit)
            bit += copies
        return found

    @property
    def words(self) -> int:
        """How many 64-bit words its bits take."""
        return max(1, -(-(self.places[-1] + self.copies[-1]) // 64))


def set_below(limit: int) -> Packing | None:
    """The packing for a set of numbers below `limit`, unless that takes too many words."""
    size = max(64, limit + -limit % 64)
    return Packing("set", (1,) * size, size) if size <= _LARGEST_SET else None


@dataclass(frozen=True)
class Shape:
    """What is known of a list. `a | b` covers a list that may be either."""

    room: int = 0  # the most items
    within: Packing | None = None  # a bag that could hold all its items
    is_sorted: bool = True

    @property
    def packing(self) -> Packing | None:
        """The bag that can stand for it. A bag keeps no order, so the list must be sorted."""
        return self.within if self.is_sorted else None

    @property
    def unsorted(self) -> Shape:
        """The same items, in any order."""
        return replace(self, is_sorted=self.room < 2 and self.is_sorted)

    @property
    def stored(self) -> Shape:
        """The shape of a place that holds this list: a bag has room for all that it can pack."""
        return replace(self, room=self.packing.room) if self.packing else self

    def __or__(self, other: Shape) -> Shape:
        if not (self.room and other.room):
            return self if self.room else other
        first, second = self.within, other.within
        within = first if first == second else None
        if first and second and first.form == second.form == "set":
            within = first if first.room > second.room else second
        return Shape(max(self.room, other.room), within, self.is_sorted and other.is_sorted)


def _array(room: int) -> Shape:
    return Shape(max(0, min(room, LONGEST)), None, False)


def _of_constant(items: Datum) -> Shape:
    if not isinstance(items, tuple) or not items:
        return Shape()
    if len(items) > LONGEST:
        raise TooLarge
    fits = min(items) >= 0 and len(set(items)) == len(items)
    within = set_below(max(items) + 1) if fits else None
    return Shape(len(items), within, list(items) == sorted(items))


def _of_piles(kind: Kind, zones: list[Store]) -> Shape:
    stock: Counter[int] = Counter()
    for zone in zones:
        for member, held in zone.stock.items():
            stock[member] += LONGEST if zone.unlimited else held
    room, members = max(1, min(stock.total(), LONGEST)), len(kind.members)
    if not kind.is_finite or not members:
        return _array(room)
    copies, packing = tuple(stock[member] for member in range(members)), None
    if max(copies) <= 1:
        packing = set_below(members)
    elif max(copies) <= 64:
        packing = Packing("bits", copies, room)
        if packing.words > (1 if members <= _FEW_MEMBERS else _MOST_WORDS):
            packing = None
    if packing is None and members <= _MOST_COUNTED:
        packing = Packing("counts", (room,) * members, room)
    return Shape(packing.room, packing) if packing else _array(room)


def played(code: ir.Code) -> Iterator[ir.Instruction]:
    """The instructions that a playout can run."""
    for step in code:
        if not isinstance(step, ir.Traced):
            yield step
            for block in ir.blocks_of(step):
                yield from played(block)


def callee(call: Call) -> ir.Function:
    """The function that a call in the state machine names."""
    assert isinstance(call.routine, ir.Function)
    return call.routine


def gives_list(function: ir.Function) -> bool:
    """Whether its result is a list."""
    return bool(function.result and function.result.many)


Holder = Local | Store | ir.Function


def _holder_read(expr: Expr) -> Holder | None:
    if isinstance(expr, Get | Call):
        return expr.store if isinstance(expr, Get) else callee(expr)
    return expr if isinstance(expr, Local) else None


class _Sizes(Ranges):
    """Range analysis for sizing arrays. It trusts no number in the state, which a caller loads."""

    def __init__(self, shapes: Shapes) -> None:
        super().__init__(())
        self.shapes = shapes

    def unchecked(self, expr: Expr) -> Range:
        return ANY if _holder_read(expr) else super().unchecked(expr)

    def length(self, expr: Expr) -> int:
        return self.shapes.of(expr).room


class Shapes:
    """Finds the shape of every list, by following assignments and calls to a fixed point."""

    def __init__(self, program: ir.Program, with_events: bool = False) -> None:
        self._steps = ir.instructions_in if with_events else played
        self.held: dict[Holder, Shape] = {}
        self._known: dict[int, tuple[Expr, Shape]] = {}
        self._tables: dict[ConstantTable, Shape] = {}
        self._quiet: dict[ir.Function, bool] = {}
        self._sizes = _Sizes(self)
        self._fixed = self._shape_zones(program)
        self._flows: list[tuple[Holder, Expr]] = []
        for code in program.regions.values():
            self._note(code, None)
        for function in program.functions:
            self._note(function.code, function)
        self._settle()

    def _shape_zones(self, program: ir.Program) -> set[Store]:
        zones: dict[Kind, list[Store]] = {}
        for store in program.rules.checker.stores:
            if store.is_zone:
                zones.setdefault(store.type.kind, []).append(store)
        piles = {kind: _of_piles(kind, stores) for kind, stores in zones.items()}
        ordered = {part for deck in program.decks.values() for part in (deck.top, deck.bottom)}
        ordered |= {store.arrivals for store in program.rules.checker.stores if store.arrivals}
        for store in program.stores:
            if store.is_zone:
                pile = piles[store.type.kind]
                self.held[store] = _array(1) if store.shape == "slot" and not pile.packing else pile
            elif store in ordered:
                self.held[store] = _array(piles[store.type.kind].room)
            elif store.type.many:
                first = program.base[store]
                starts = program.initial[first : first + store.cells]
                self.held[store] = _array(max([1, *(_of_constant(x).room for x in starts)]))
        return {store for store in program.stores if store.is_zone or store in ordered}

    def _note(self, code: ir.Code, function: ir.Function | None) -> None:
        for step in self._steps(code):
            match step:
                case ir.Assign(target=Local() as local) if local.type.many:
                    self._flows.append((local, step.value))
                case ir.Assign(target=Get(store=store)):
                    if store.type.many and store not in self._fixed:
                        self._flows.append((store, step.value))
                case ir.Return() if step.value and function and gives_list(function):
                    self._flows.append((function, step.value))
            waiting = list(ir.expressions_of(step))
            while waiting:
                part = waiting.pop()
                waiting += children(part)
                if isinstance(part, Let) and part.local.type.many:
                    self._flows.append((part.local, part.value))
                elif isinstance(part, Call):
                    given = zip(part.routine.parameters, part.args, strict=True)
                    self._flows += [(local, arg) for local, arg in given if local.type.many]

    def _settle(self) -> None:
        readers: dict[Holder, list[int]] = {}
        for number, (_, value) in enumerate(self._flows):
            for holder in filter(None, map(_holder_read, descend(value))):
                readers.setdefault(holder, []).append(number)
        changes: Counter[Holder] = Counter()
        waiting = dict.fromkeys(range(len(self._flows)))
        while waiting:
            turn, waiting = waiting, {}
            for holder, value in (self._flows[number] for number in turn):
                self._known.clear()
                before = self.holder(holder)
                after = (before | self.of(value)).stored
                if after != before:
                    changes[holder] += 1
                    endless = changes[holder] > _CHANGES_BEFORE_WIDENING
                    self.held[holder] = _array(LONGEST) if endless else after
                    waiting.update(dict.fromkeys(readers.get(holder, ())))
        self._known.clear()

    def holder(self, holder: Holder) -> Shape:
        """The shape of all that a local or a store may hold, or a function give."""
        return self.held.get(holder, Shape())

    def of(self, expr: Expr) -> Shape:
        """The shape of a list."""
        if id(expr) not in self._known:
            self._known[id(expr)] = expr, self._of(expr)
        return self._known[id(expr)][1]

    def _of(self, expr: Expr) -> Shape:
        match expr:
            case Const():
                return _of_constant(expr.value)
            case _ if holder := _holder_read(expr):
                return self.holder(holder)
            case Lookup(table=table):
                if table not in self._tables:
                    self._tables[table] = Shape()
                    for row in table.rows:
                        self._tables[table] |= _of_constant(row)
                return self._tables[table]
            case Cond():
                return self.of(expr.then) | self.of(expr.otherwise)
            case Let():
                return self.of(expr.body)
            case Loop() if is_filter(expr) or expr.mode in ("most", "least"):
                return self.of(expr.source)
            case Loop(mode="sorted"):
                return self.of(expr.source).unsorted
            case Op(name="make") if len(expr.args) > LONGEST:
                raise TooLarge
            case Op(name="next_selection", args=(options, _, form, _)) if form != Const(SPLIT):
                return self.of(options) if form == Const(SEVERAL) else self.of(options).unsorted
            case Op() if isinstance(gives := expr.operation.gives, Sublist):
                whole = self.of(expr.operands[0])
                if gives.order == "sorted":
                    return replace(whole, is_sorted=True)
                return whole if gives.order == "kept" else whole.unsorted
            case Op() | Loop():
                return _array(self._sizes.unchecked_length(expr))
        return Shape()

    def may_overflow(self, expr: Op | Loop) -> bool:
        """Whether a `join` or a `flat` loop can be too long."""
        return self.of(expr).room >= LONGEST

    def is_quiet(self, expr: Expr) -> bool:
        """Whether it can neither fail nor change anything, so that it may be skipped or moved."""
        match expr:
            case Fail() | Op(operation=Operation(meaning=None)):
                return False
            case Op(name="join") | Loop(mode="flat"):
                if expr.fault and self.may_overflow(expr):
                    return False
            case Op() | Loop() if expr.fault:
                return False
            case Call() if not self._is_quiet_function(callee(expr)):
                return False
        return all(map(self.is_quiet, children(expr)))

    def is_repeatable(self, expr: Expr) -> bool:
        """Whether working it out a second time changes nothing, though it may fail."""
        return not any(
            (isinstance(part, Op) and part.operation.meaning is None)
            or (isinstance(part, Call) and not self._is_quiet_function(callee(part)))
            for part in descend(expr)
        )

    def _is_quiet_function(self, function: ir.Function) -> bool:
        if function not in self._quiet:
            self._quiet[function] = function.is_rule and all(
                not isinstance(step, ir.Add | ir.Remove)
                and not (isinstance(step, ir.Assign) and isinstance(step.target, Get))
                and all(map(self.is_quiet, ir.expressions_of(step)))
                for step in played(function.code)
            )
        return self._quiet[function]
