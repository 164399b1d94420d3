"""Lowers expressions without side effects: inlines, folds constants, and meters long loops."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace

from ...base import limits
from ...base.diagnostics import mistake
from ...base.source import Span
from ...model.expr import (
    NOTHING,
    ONE,
    YES,
    ZERO,
    Call,
    Cond,
    Const,
    Expr,
    Fail,
    Fault,
    Get,
    Let,
    Local,
    Loop,
    Op,
    Store,
    descend,
    is_filter,
    is_list,
    op,
    with_children,
)
from ...model.tree import Return, Routine
from ...model.types import NUMBER
from .. import ir
from ..optimise.bounds import Bounds
from ..optimise.simplify import simplify
from .nesting import Depths, Nesting

CHEAP = 1_000  # a loop that visits no more items than this is not charged for
_INLINE_PARTS = 40
_INLINE_DEPTH = 4


def temporary(like: Expr, name: str = "value") -> Local:
    """A new local that can hold this value, and is secret if the value may be."""
    secret = any(
        (isinstance(part, Local) and part.secret)
        or (isinstance(part, Get) and part.store.visibility != "public")
        or isinstance(part, Call)
        for part in descend(like)
    )
    return Local(name, NUMBER.listed if is_list(like) else NUMBER.or_none, secret=secret)


def charge(items: Expr, cost_of_each: int, span: Span) -> Expr:
    """Counts a loop's items towards the limit on work between two decisions."""
    # Static bounds run far above what real lists hold, hence the discount.
    amount = op("multiply", items, Const(1 + cost_of_each // 16))
    message = f"This looks at more than {limits.WORK:,} things between two decisions."
    return op("charge", amount, fault=Fault(message, span, endless=True))


def _by_rank(loop: Loop) -> Expr:
    """A ranking by lists, as one by numbers. Each item's list is worked out once."""
    items = Local("items", loop.item.type.listed)
    key, ranks = Local("key", NUMBER.listed), Local("ranks", NUMBER.listed)
    message = f"The lists that this compares hold more than {limits.LIST_LENGTH:,} numbers in all."
    fault = Fault(message, loop.span)
    entry = Let(key, loop.value, op("join", op("make", op("length", key)), key, fault=fault))
    packed = Loop("flat", loop.item, items, YES, entry, loop.span, fault)
    ranked = replace(loop, source=items, value=op("at", ranks, op("position", items, loop.item)))
    return Let(items, loop.source, Let(ranks, op("ranks", packed), ranked))


class ValueLowering(ABC):
    """The part of lowering that emits no instructions."""

    def __init__(self, program: ir.Program, optimise: bool) -> None:
        self.program, self.optimise = program, optimise
        self.bounds = Bounds(program.rules.checker.stores)
        self.nesting = Nesting(program.rules.graph)
        self.names: dict[Local, Expr] = {}
        self.depths: Depths = ()
        self.inlines = True  # small rules, and phases that one place calls
        self.loop_depth = self.inline_depth = self.size = 0

    @abstractmethod
    def function(self, routine: Routine, depths: Depths) -> ir.Function:
        """The lowered routine, made once for each depth of nesting."""

    def fresh(self, local: Local) -> Local:
        """A routine may be lowered several times, and each copy has its own locals."""
        made = self.names[local] = replace(local)
        return made

    def grow(self, span: Span) -> None:
        """Counts one more step towards the limits on a program's size and depth."""
        self.size += 1
        if self.size > limits.PROGRAM_SIZE:
            message = f"Written out in full, the game has more than {limits.PROGRAM_SIZE:,} steps."
            raise mistake("program-too-large", span, message, "Lower a `nests up to`, or simplify.")
        if self.loop_depth > limits.BLOCK_DEPTH:
            message = f"Loops and filters lie more than {limits.BLOCK_DEPTH} deep here."
            raise mistake("too-deep", span, message, "Move the inner ones to a rule or phase.")

    def _simplified(self, expr: Expr) -> Expr:
        return simplify(expr, self.bounds) if self.optimise else expr

    def simple(self, name: str, *args: Expr, fault: Fault | None = None) -> Expr:
        """An operation on lowered arguments, simplified."""
        return self._simplified(Op(name, args, fault))

    def contents(self, store: Store, index: tuple[Expr, ...]) -> Expr:
        """What a cell holds, as a rule sees it: a shuffled deck does not show its order."""
        deck = self.program.decks.get(store)
        if deck is None:
            return Const(store.initial) if store.unlimited else Get(store, index)
        pieces = op("join", *(Get(part, index) for part in (deck.top, deck.pool, deck.bottom)))
        return pieces if store.open_order else op("sort", pieces)

    def pure(self, expr: Expr) -> Expr:
        """Lowers an expression that changes nothing and never halts."""
        return self._metered(self._unmetered(expr))

    def _unmetered(self, expr: Expr) -> Expr:
        """As `pure`, but an outermost loop is not charged for yet, so it can fuse with its user."""
        match expr:
            case Local():
                return self.names[expr]
            case Get():
                return self.contents(expr.store, tuple(map(self.pure, expr.index)))
            case Op(name="top" | "bottom", args=(Get() as deck,)):
                return self._end_of(expr.name, deck)
            case Let():
                return self._let([(expr.local, self.pure(expr.value))], expr.body)
            case Cond():
                test = self.pure(expr.test)
                if self.optimise and isinstance(test, Const):
                    return self._unmetered(expr.then if test.value else expr.otherwise)
                return Cond(test, self.pure(expr.then), self.pure(expr.otherwise))
            case Loop(mode="most" | "least" | "sorted") if is_list(expr.value):
                return self._unmetered(_by_rank(expr))
            case Loop():
                return self._loop(expr)
            case Call():
                return self.call(expr, [self.pure(arg) for arg in expr.args])
            case Op(name="length" | "equal" | "less" | "distinct" | "sort"):
                made = self._simplified(with_children(expr, self._unmetered))
                return with_children(made, self._metered) if isinstance(made, Op) else made
        return self._simplified(with_children(expr, self.pure))

    def _end_of(self, end: str, cell: Get) -> Expr:
        deck, index = self.program.decks[cell.store], tuple(map(self.pure, cell.index))
        order = Local("order", cell.store.type)
        size = op("length", order)
        piece = Cond(
            op("less", ZERO, size), op("at", order, ONE if end == "top" else size), NOTHING
        )
        return Let(order, op("join", Get(deck.top, index), Get(deck.bottom, index)), piece)

    def _let(self, bindings: list[tuple[Local, Expr]], body: Expr) -> Expr:
        kept = []
        for local, value in bindings:
            self.names[local] = value
            if not (self.optimise and isinstance(value, Const | Local)):
                kept.append((made := self.fresh(local), value))
                self.bounds.note(made, value)
        result = self.pure(body) if kept else self._unmetered(body)
        for local, value in reversed(kept):
            result = self._simplified(Let(local, value, result))
        return result

    def _loop(self, loop: Loop) -> Expr:
        source, item = self._unmetered(loop.source), self.fresh(loop.item)
        self.bounds.note(item, source)
        self.loop_depth += 1
        self.grow(loop.span)
        test, value = self.pure(loop.test), self.pure(loop.value)
        self.loop_depth -= 1
        made = self._simplified(replace(loop, item=item, source=source, test=test, value=value))
        return replace(made, source=self._metered(made.source)) if isinstance(made, Loop) else made

    def _metered(self, expr: Expr) -> Expr:
        if not isinstance(expr, Loop):
            return expr
        each = 1 + self.bounds.cost(expr.test) + self.bounds.cost(expr.value)
        if self.bounds.length(expr.source) * each <= CHEAP:
            return expr
        items = temporary(expr.source, "items")
        self.bounds.note(items, expr.source)
        paid = charge(op("length", items), each, expr.span)
        return Let(
            items, expr.source, Let(Local("paid", NUMBER), paid, replace(expr, source=items))
        )

    def call(self, call: Call, args: list[Expr]) -> Expr:
        """A call of a routine that never halts, inlined if it is a small rule."""
        routine = call.routine
        self.grow(call.span)
        only = routine.body[0] if len(routine.body) == 1 else None
        if (
            self.optimise
            and self.inlines
            and routine.is_rule
            and isinstance(only, Return)
            and only.value
            and not self.nesting.in_cycle(routine)
        ):
            parts = list(descend(only.value))
            # A plain filter is worth inlining deeper: its user may need only one item tested.
            plain = is_filter(only.value) and not any(isinstance(x, Call | Loop) for x in parts[1:])
            deepest = 2 * _INLINE_DEPTH if plain else _INLINE_DEPTH
            if len(parts) <= _INLINE_PARTS and self.inline_depth + self.loop_depth < deepest:
                self.inline_depth += 1
                outer, self.names = self.names, {}
                result = self._let(list(zip(routine.parameters, args, strict=True)), only.value)
                self.names, self.inline_depth = outer, self.inline_depth - 1
                return result
        depths = self.nesting.enter(call, self.depths)
        if depths is None:
            return self.too_deep(call)
        return Call(self.function(routine, depths), tuple(args), call.span)

    def too_deep(self, call: Call) -> Expr:
        """The failure that stands for a call beyond the routine's `nests up to`."""
        name, bound = call.routine.name, call.routine.nests
        what = "pieces change it at once" if call.routine.layered else "deep"
        failure = Fail(Fault(f"`{name}` nests more than {bound} {what}.", call.span))
        many = bool(call.routine.result and call.routine.result.many)
        return Cond(YES, failure, Const(() if many else 0))
