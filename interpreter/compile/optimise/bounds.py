"""What else is known before play: which lists repeat no item, what can fail, and its cost."""

from __future__ import annotations

from ...base import limits
from ...model.expr import (
    Call,
    Cond,
    Const,
    Expr,
    Fail,
    Get,
    Let,
    Loop,
    Op,
    Store,
    children,
    descend,
    is_filter,
)
from ...model.operations.record import Sublist
from ...model.tree import Routine
from .. import ir
from .ranges import Ranges


def _is_charge(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.name == "charge"


def is_plain(expr: Expr) -> bool:
    """Whether it can neither fail nor count as work."""
    return not any(
        isinstance(part, Call) or (isinstance(part, Op | Loop | Fail) and part.fault)
        for part in descend(expr)
    )


class Bounds(Ranges):
    """The facts that let the optimiser drop most run-time checks."""

    def __init__(self, stores: list[Store]) -> None:
        super().__init__(stores)
        self._unique = {kind for kind, held in self.stock.items() if held.total() == len(held)}
        self.infallible: set[Routine] = set()

    def unchecked_length(self, expr: Expr) -> int:
        """Leaves these lists unbounded, so that a loop over one is charged for its real length.

        With a bound, the loop around it would be charged for the worst case instead, and a
        rulebook that keeps within the limit on work might go over it.
        """
        match expr:
            case (
                Op(name="join" | "span" | "repeat" | "walk" | "reach") | Loop(mode="flat") | Cond()
            ):
                return limits.LIST_LENGTH
        return super().unchecked_length(expr)

    def is_distinct(self, expr: Expr) -> bool:
        """Whether a list is known to hold no item twice."""
        match expr:
            case Const(value=tuple() as items):
                return len(set(items)) == len(items)
            case Get(store=store):
                return store.is_zone and (store.shape == "slot" or store.type.kind in self._unique)
            case Loop() if is_filter(expr) or expr.mode in ("most", "least", "sorted"):
                return self.is_distinct(expr.source)
            case Let():
                return self.is_distinct(expr.body)
            case Op() if isinstance(gives := expr.operation.gives, Sublist):
                return gives.distinct or self.is_distinct(expr.operands[0])
        return isinstance(expr, Op) and expr.name == "span"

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
        if isinstance(expr, Let) and _is_charge(expr.value):
            return 1
        if isinstance(expr, Loop):
            each = 1 + self.cost(expr.test) + self.cost(expr.value)
            return self.cost(expr.source) + self.length(expr.source) * each
        match expr:
            case Op(name="has", args=(Loop(source=Const()) as items, sought)) if is_plain(expr):
                if is_filter(items):  # the back ends test only the item sought
                    return 1 + self.cost(items.test) + self.cost(sought)
        inner = sum(map(self.cost, children(expr)))
        if isinstance(expr, Call) and isinstance(expr.routine, ir.Function):
            return inner + 1 + expr.routine.cost
        return inner

    def code_cost(self, code: ir.Code) -> int:
        """As `cost`, for instructions."""
        total, charged = 0, False
        for step in code:
            inner = sum(map(self.code_cost, ir.blocks_of(step)))
            if isinstance(step, ir.For):
                inner = 1 if charged else self.length(step.source) * (1 + inner)
            total += inner + sum(map(self.cost, ir.expressions_of(step)))
            charged = isinstance(step, ir.Do) and _is_charge(step.value)
        return total
