"""Finds conditions that can only get harder to meet as a selection grows.

A search for a legal selection need not look beyond one that fails such a condition.
"""

from __future__ import annotations

from dataclasses import replace

from ...model.expr import (
    NO,
    YES,
    Call,
    Cond,
    Const,
    Expr,
    Get,
    Let,
    Local,
    Lookup,
    Loop,
    Op,
    children,
    descend,
    substitute,
)
from ...model.tree import Return

Monotonicity = int | None  # 1 never falls, -1 never rises, 0 does not move, None unknown
_FOLLOW_ALL = ("add", "greatest", "least", "and", "or", "join")
_FOLLOW_FIRST = ("length", "distinct", "sort", "count_of", "has", "common", "without")
_DEEPEST_CALL = 4


def only_gets_harder(test: Expr, selection: Local) -> bool:
    return _monotonicity(test, {selection: 1}, 0) in (0, -1)


def _agreed(*directions: Monotonicity) -> Monotonicity:
    moving = {monotonicity for monotonicity in directions if monotonicity != 0}
    return 0 if not moving else moving.pop() if len(moving) == 1 else None


def _opposite(monotonicity: Monotonicity) -> Monotonicity:
    return None if monotonicity is None else -monotonicity


def _never_negative(expr: Expr) -> bool:
    match expr:
        case Const(value=value):
            return all(item >= 0 for item in (value if isinstance(value, tuple) else [value or 0]))
        case Local():
            return expr.type.kind.is_finite
        case Get(store=store):
            return store.type.kind.is_finite or bool(store.bounds and store.bounds[0] >= 0)
        case Op(name="span"):
            return _never_negative(expr.args[0])
        case Loop(mode="sum"):
            return _adds_up(expr)
        case Lookup():
            return all(isinstance(row, int) and row >= 0 for row in expr.table.rows)
        case Op(name="length" | "count_of"):
            return True
        case Op(name="greatest"):
            return any(map(_never_negative, expr.args))
        case Op(name="add" | "multiply" | "least"):
            return all(map(_never_negative, expr.args))
        case Cond():
            return _never_negative(expr.then) and _never_negative(expr.otherwise)
    return False


def _adds_up(loop: Loop) -> bool:
    """Whether no term of a sum is negative."""
    stand_in: dict[Local, Expr] = {loop.item: NO} if _never_negative(loop.source) else {}
    return _never_negative(substitute(loop.value, stand_in))


def _monotonicity(expr: Expr, known: dict[Local, Monotonicity], depth: int) -> Monotonicity:
    if not any(known.get(part, 0) != 0 for part in descend(expr) if isinstance(part, Local)):
        return 0
    if isinstance(expr, Local):
        return known[expr]
    if isinstance(expr, Let):
        return _monotonicity(
            expr.body, {**known, expr.local: _monotonicity(expr.value, known, depth)}, depth
        )
    if isinstance(expr, Loop) and expr.mode == "sum" and _never_negative(expr.source):
        expr = replace(
            expr, value=substitute(expr.value, {expr.item: YES})
        )  # only its sign matters
    parts = [_monotonicity(part, known, depth) for part in children(expr)]
    match expr:
        case Call(routine=rule) if len(rule.body) == 1 and depth < _DEEPEST_CALL:
            if isinstance(only := rule.body[0], Return) and only.value:
                return _monotonicity(
                    only.value, dict(zip(rule.parameters, parts, strict=True)), depth + 1
                )
        case Cond() if parts[0] == 0:
            return _agreed(*parts)
        case Op(name="multiply") if 0 in parts and _never_negative(expr.args[parts.index(0)]):
            return _agreed(*parts)
        case Loop(mode="sum") if parts[:2] == [0, 0] or _adds_up(expr):
            return _agreed(*parts)
        case Loop(mode="list" | "count" | "any") if expr.value is expr.item or parts[2] == 0:
            return _agreed(*parts)
        case Op():
            return _of_operation(expr, parts)
    return None


def _of_operation(expr: Op, parts: list[Monotonicity]) -> Monotonicity:
    if expr.name in _FOLLOW_ALL:
        return _agreed(*parts)
    if expr.name in _FOLLOW_FIRST and all(part == 0 for part in parts[1:]):
        return parts[0]
    match expr.name:
        case "not":
            return _opposite(parts[0])
        case "subtract":
            return _agreed(parts[0], _opposite(parts[1]))
        case "less":
            return _agreed(_opposite(parts[0]), parts[1])
        case "equal" if expr.args[1] == Const(0) and _never_negative(expr.args[0]):
            return _opposite(parts[0])
        case "multiply" if all(map(_never_negative, expr.args)):
            return _agreed(*parts)
    return None
