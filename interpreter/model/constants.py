"""Works out expressions that depend on nothing but kinds, boards and options."""

from __future__ import annotations

from typing import Any

from ..base import limits
from .expr import Call, Cond, Const, Expr, Let, Local, Lookup, Loop, Op
from .operations import OPERATIONS, Failed, join, number
from .tree import Return
from .types import Datum

_EFFORT = 20 * limits.LIST_LENGTH


class NotConstant(Exception):
    """The value depends on the game in progress, fails, or is too much work to find."""


def constant(expr: Expr) -> Datum:
    try:
        value: Datum = _Evaluator().value(expr, {}, 0)
    except Failed:
        raise NotConstant from None
    return int(value) if isinstance(value, bool) else value


def apply(expr: Op, args: list[Any]) -> Any:
    operation = OPERATIONS.get(expr.name)
    if operation is None:
        raise NotConstant
    return operation(expr.table.rows, *args) if expr.table else operation(*args)


class _Evaluator:
    def __init__(self) -> None:
        self.effort = 0

    def value(self, expr: Expr, known: dict[Local, Any], depth: int) -> Any:
        self.effort += 1
        if self.effort > _EFFORT or depth > limits.CALL_DEPTH:
            raise NotConstant
        match expr:
            case Const():
                return expr.value
            case Local() if expr in known:
                return known[expr]
            case Lookup():
                return expr.table.rows[self.value(expr.index, known, depth)]
            case Op(name="and" | "or"):
                tests = (self.value(arg, known, depth) for arg in expr.args)
                return all(tests) if expr.name == "and" else any(tests)
            case Op():
                args = [self.value(arg, known, depth) for arg in expr.args]
                self.effort += sum(len(arg) for arg in args if isinstance(arg, tuple)) // 8
                return apply(expr, args)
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

    def _loop(self, loop: Loop, known: dict[Local, Any], depth: int) -> Any:
        items, values = [], []
        for item in self.value(loop.source, known, depth):
            known[loop.item] = item
            if self.value(loop.test, known, depth):
                if loop.mode == "any":
                    return True
                items.append(item)
                values.append(self.value(loop.value, known, depth))
        pairs = list(zip(items, values, strict=True))
        match loop.mode:
            case "list":
                return tuple(map(int, values))
            case "flat":
                return join(*values)
            case "sum":
                return number(sum(values))
            case "count" | "any":
                return len(items)
            case "sorted":
                return tuple(item for item, _ in sorted(pairs, key=lambda pair: pair[1]))
        best = (max if loop.mode == "most" else min)(values, default=None)
        return tuple(item for item, key in pairs if key == best)
