"""Tests in play that a player is among those of a `seen by`, where the checker cannot prove it."""

from __future__ import annotations

from collections.abc import Set

from ...base.source import Span
from ...model import tree
from ...model.expr import (
    YES,
    Call,
    Cond,
    Expr,
    Get,
    Let,
    Local,
    Loop,
    Op,
    acts,
    all_of,
    children,
    free_locals,
    op,
    substitute,
    with_children,
)
from .deduction import formula

_DEEPEST = 4  # rules inside one another that are written out


def written_out(expr: Expr, depth: int = _DEEPEST) -> Expr:
    """The expression with the bodies of one-line rules in place of their calls."""
    if depth and (body := formula(expr)) is not None:
        return written_out(body, depth - 1)
    return with_children(expr, lambda part: written_out(part, depth))


def sight_test(
    step: tree.Decide, action: tree.Action | None, read: Expr, cells: Set[Get], span: Span
) -> Expr | None:
    """The test that whoever decides sees those of `cells` that their choices come to read.

    `read` is a part of the decision. The result is None if no such test can be made beforehand.
    """
    if acts(step.seat) or (step.race and acts(step.race.seats)):
        return None
    test: Expr | None = _sees(written_out(read), step.seat, cells)
    if action and test:
        test = _whatever_is_picked(action, read, test, span)
    return _for_all(step.race.seat, step.race.seats, test, span) if step.race and test else test


def _whatever_is_picked(action: tree.Action, read: Expr, test: Expr, span: Span) -> Expr | None:
    def stage(expr: Expr) -> int:
        used = free_locals(expr)
        return max((at for at, pick in enumerate(action.picks, 1) if pick.local in used), default=0)

    last, ready = stage(read), 0
    earlier: list[list[Expr]] = [[] for _ in range(last + 1)]  # conditions, by stage
    for _, condition in action.conditions:
        ready = max(ready, stage(condition))
        if condition is read or ready > last:
            break
        earlier[ready].append(condition)
    if any(pick.form != "one" for pick in action.picks[:last]):
        return None
    for at in range(last, 0, -1):
        pick = action.picks[at - 1]
        test = _for_all(pick.local, pick.options, _given(all_of(earlier[at]), test), span)
    is_label = any(read is value for value in action.label.values)  # shown even if not on offer
    return test if is_label else _given(all_of(earlier[0]), test)


def _sees(expr: Expr, seat: Expr, cells: Set[Get]) -> Expr:
    """Follows the order of evaluation, so that a cell that is not read is not tested."""

    def of(part: Expr) -> Expr:
        return _sees(part, seat, cells)

    match expr:
        case Op(name="length", args=(Get() as zone,)) if not zone.store.screened:
            return _both(*map(of, zone.index))
        case Get() if expr in cells and (rule := expr.store.seen_by):
            return _both(*map(of, expr.index), op("has", Call(rule, expr.index, rule.span), seat))
        case Op(name="and" | "or"):
            test: Expr = YES
            for part in reversed(expr.args):
                test = _both(
                    of(part), _given(part if expr.name == "and" else op("not", part), test)
                )
            return test
        case Cond():
            then, otherwise = of(expr.then), of(expr.otherwise)
            either = then if then == otherwise else Cond(expr.test, then, otherwise)
            return _both(of(expr.test), either)
        case Let():
            body = of(expr.body)
            return _both(of(expr.value), YES if body == YES else Let(expr.local, expr.value, body))
        case Loop():
            each = _both(of(expr.test), _given(expr.test, of(expr.value)))
            return _both(of(expr.source), _for_all(expr.item, expr.source, each, expr.span))
    return _both(*map(of, children(expr)))


def _both(*tests: Expr) -> Expr:
    return all_of([test for test in tests if test != YES])


def _given(condition: Expr, test: Expr) -> Expr:
    return test if YES in (condition, test) else op("or", op("not", condition), test)


def _for_all(item: Local, items: Expr, test: Expr, span: Span) -> Expr:
    if test == YES:
        return YES
    each = Local(item.name, item.type)
    return op("not", Loop("any", each, items, op("not", substitute(test, {item: each})), YES, span))
