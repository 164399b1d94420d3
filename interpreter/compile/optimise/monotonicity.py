"""Finds conditions that can only get harder to meet as a selection grows.

A search for a legal selection need not look beyond one that fails such a condition.
"""

from __future__ import annotations

from ...model.expr import ZERO, Call, Cond, Expr, Let, Local, Loop, Op, children, descend
from ...model.tree import Return
from .ranges import Ranges

Monotonicity = int | None  # 1 never falls, -1 never rises, 0 does not move, None unknown
_DEEPEST_CALL = 4


def only_gets_harder(test: Expr, selection: Local, ranges: Ranges) -> bool:
    """Whether a selection that fails this test still fails it with more pieces."""
    return _monotonicity(test, {selection: 1}, ranges, 0) in (0, -1)


def _agreed(*directions: Monotonicity) -> Monotonicity:
    moving = set(directions) - {0}
    return 0 if not moving else moving.pop() if len(moving) == 1 else None


def _through(part: Monotonicity, effect: int) -> Monotonicity:
    """How a result moves with one argument, given the operation's monotonicity in it."""
    return 0 if part == 0 else part * effect if part and effect else None


def _monotonicity(
    expr: Expr, known: dict[Local, Monotonicity], ranges: Ranges, depth: int
) -> Monotonicity:
    def never_negative(part: Expr) -> bool:
        return ranges.of(part).low >= 0

    for loop in descend(expr):
        if isinstance(loop, Loop):
            ranges.note(loop.item, loop.source)
    if not any(known.get(part, 0) != 0 for part in descend(expr) if isinstance(part, Local)):
        return 0
    if isinstance(expr, Local):
        return known[expr]
    if isinstance(expr, Let):
        known = {**known, expr.local: _monotonicity(expr.value, known, ranges, depth)}
        return _monotonicity(expr.body, known, ranges, depth)
    parts = [_monotonicity(part, known, ranges, depth) for part in children(expr)]
    match expr:
        case Call(routine=rule) if len(rule.body) == 1 and depth < _DEEPEST_CALL:
            if isinstance(only := rule.body[0], Return) and only.value:
                given = dict(zip(rule.parameters, parts, strict=True))
                return _monotonicity(only.value, given, ranges, depth + 1)
        case Cond() if parts[0] == 0:
            return _agreed(*parts)
        case Loop(mode="sum") if parts[:2] == [0, 0] or never_negative(expr.value):
            return _agreed(*parts)
        case Loop(mode="list" | "count" | "any") if expr.value is expr.item or parts[2] == 0:
            return _agreed(*parts)
        case Op(name="multiply", args=(left, right)):
            # A product follows one factor as long as the other is never negative.
            return _agreed(*map(_through, parts, map(never_negative, (right, left))))
        case Op(name="equal", args=(left, right)) if right == ZERO and never_negative(left):
            return _through(parts[0], -1)
        case Op():
            effects = expr.operation.monotonicity
            return _agreed(*map(_through, parts, effects + effects[-1:] * len(parts)))
    return None
