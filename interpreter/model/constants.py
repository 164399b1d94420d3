"""Works out expressions that depend on nothing but kinds, boards and options."""

from __future__ import annotations

from typing import cast

from ..base import limits
from .expr import Call, Cond, Const, Expr, Let, Local, Lookup, Loop, Op
from .operations import OPERATIONS, Failed
from .operations.lists import join
from .operations.numbers import number
from .operations.record import Items
from .tree import Return
from .types import Datum

_EFFORT = 20 * limits.LIST_LENGTH


class NotConstant(Exception):
    """The value depends on the game in progress, fails, or is too much work to find."""


def constant(expr: Expr) -> Datum:
    """The value of an expression. Raises NotConstant."""
    try:
        value = _Evaluator().value(expr, {}, 0)
    except Failed:
        raise NotConstant from None
    return int(value) if isinstance(value, bool) else value


class _Evaluator:
    def __init__(self) -> None:
        self.effort = 0

    def value(self, expr: Expr, known: dict[Local, Datum], depth: int) -> Datum:
        self.effort += 1
        if self.effort > _EFFORT or depth > limits.CALL_DEPTH:
            raise NotConstant
        match expr:
            case Const():
                return expr.value
            case Local() if expr in known:
                return known[expr]
            case Lookup():
                return expr.table.rows[cast(int, self.value(expr.index, known, depth))]
            case Op(name="and" | "or"):
                tests = (self.value(arg, known, depth) for arg in expr.args)
                return all(tests) if expr.name == "and" else any(tests)
            case Op() if expr.name in OPERATIONS and (meaning := expr.operation.meaning):
                args = [self.value(arg, known, depth) for arg in expr.args]
                self.effort += sum(len(arg) for arg in args if isinstance(arg, tuple)) // 8
                return meaning(expr.table.rows, *args) if expr.table else meaning(*args)
            case Cond():
                taken = expr.then if self.value(expr.test, known, depth) else expr.otherwise
                return self.value(taken, known, depth)
            case Let():
                known[expr.local] = self.value(expr.value, known, depth)
                return self.value(expr.body, known, depth)
            case Loop():
                return self._loop(expr, known, depth)
            case Call() if expr.routine.is_rule and len(expr.routine.body) == 1:
                only = expr.routine.body[0]
                if isinstance(only, Return) and only.value:
                    args = [self.value(arg, known, depth) for arg in expr.args]
                    given = dict(zip(expr.routine.parameters, args, strict=True))
                    return self.value(only.value, given, depth + 1)
        raise NotConstant

    def _loop(self, loop: Loop, known: dict[Local, Datum], depth: int) -> Datum:
        items, values = [], []
        for item in cast(Items, self.value(loop.source, known, depth)):
            known[loop.item] = item
            if self.value(loop.test, known, depth):
                if loop.mode == "any":
                    return True
                items.append(item)
                values.append(cast(int, self.value(loop.value, known, depth)))
        pairs = list(zip(items, values, strict=True))
        match loop.mode:
            case "list":
                return tuple(map(int, values))
            case "flat":
                return join(*cast(list[Items], values))
            case "sum":
                return number(sum(values))
            case "count" | "any":
                return len(items)
            case "sorted":
                return tuple(item for item, _ in sorted(pairs, key=lambda pair: pair[1]))
        best = (max if loop.mode == "most" else min)(values, default=None)
        return tuple(item for item, key in pairs if key == best)
