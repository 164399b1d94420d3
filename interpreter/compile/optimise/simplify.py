"""Rewrites one expression, whose parts are already simple, into a cheaper one.

A rewrite never skips a part that can fail, so a fault shows however the line is written.
"""

from __future__ import annotations

from dataclasses import replace

from ...base import limits
from ...model.constants import NotConstant, constant
from ...model.expr import (
    EMPTY,
    NO,
    YES,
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
    free_locals,
    is_filter,
    op,
    substitute,
    with_children,
)
from ...model.operations.record import Operation, Sublist
from .bounds import Bounds


def simplify(expr: Expr, bounds: Bounds) -> Expr:
    """An expression that means the same, and costs no more."""
    if isinstance(expr, Op | Lookup | Loop | Let) and _is_closed(expr):
        try:
            return Const(constant(expr))
        except NotConstant:
            pass
    match expr:
        case Cond(test=Const(value=value)):
            return expr.then if value else expr.otherwise
        case Op():
            return _operation(expr, bounds)
        case Loop():
            return _loop(expr, bounds)
    return expr


def _is_closed(expr: Expr) -> bool:
    if isinstance(expr, Loop | Let):
        reads = any(isinstance(part, Get) for part in descend(expr))
        return not reads and not free_locals(expr)
    return all(isinstance(part, Const) for part in children(expr))


def _operation(expr: Op, bounds: Bounds) -> Expr:
    match expr.name, expr.args:
        case "and" | "or", _:
            return _logic(expr)
        case "not", (Op(name="not", args=(inner,)),):
            return inner
        case ("add" | "subtract", (same, Const(value=0))) | ("add", (Const(value=0), same)):
            return same
        case "add" | "subtract" | "multiply", _ if not bounds.can_overflow(expr):
            return replace(expr, fault=None)
        case "divide_down" | "divide_up" | "modulo", (_, Const(value=divisor)) if divisor:
            return replace(expr, fault=None)
        case "length", (Loop(mode="list") as loop,) if not bounds.can_fail(loop.value):
            return _loop(replace(loop, mode="count", value=YES), bounds)
        case "length", (Op(operation=Operation(gives=Sublist(whole=True))) as inner,) if not (
            inner.fault or any(map(bounds.can_fail, inner.args[1:]))
        ):
            return _operation(op("length", inner.operands[0]), bounds)
        case "equal", (Loop(mode="count") as loop, Const(value=0)) if not bounds.can_fail(
            loop.test
        ):
            return op("not", replace(loop, mode="any"))
        case "less", (Const(value=0), Loop(mode="count") as loop) if not bounds.can_fail(loop.test):
            return replace(loop, mode="any")
        case "has", (Const(value=(only,)), item):
            return op("equal", item, Const(only))
        case "distinct", (items,) if bounds.is_distinct(items):
            return items
        case "sort", (items,) if _is_sorted(items):
            return items
        case "join", _:
            parts = tuple(part for part in expr.args if part != EMPTY)
            if len(parts) < 2:
                return parts[0] if parts else EMPTY
            fits = sum(map(bounds.length, parts)) <= limits.LIST_LENGTH
            return Op("join", parts, None if fits else expr.fault)
    return expr


def _is_sorted(items: Expr) -> bool:
    if isinstance(items, Loop):
        return is_filter(items) and _is_sorted(items.source)
    if isinstance(items, Op):
        return items.name in ("sort", "span") or (
            items.name == "distinct" and _is_sorted(items.args[0])
        )
    return isinstance(items, Get) and items.store.is_zone


def _found_present(test: Expr, outcome: bool) -> Expr | None:
    """The value that is not none if the test comes out this way."""
    match test:
        case Op(name="not", args=(inner,)):
            return _found_present(inner, not outcome)
        case Op(name="equal", args=(value, Const(value=None))) if not outcome:
            return value
    return None


def _unchecked(expr: Expr, present: Expr) -> Expr:
    """Drops the checks that a value is not none. Nothing can clear it within one expression."""
    if isinstance(expr, Op) and expr.name == "present" and expr.args[0] == present:
        return present
    return with_children(expr, lambda part: _unchecked(part, present))


def _logic(expr: Op) -> Expr:
    neutral = expr.name == "and"
    parts: list[Expr] = []
    for arg in expr.args:
        if isinstance(arg, Const) and bool(arg.value) == neutral:
            continue
        for tested in filter(None, (_found_present(part, neutral) for part in parts)):
            arg = _unchecked(arg, tested)
        parts += arg.args if isinstance(arg, Op) and arg.name == expr.name else [arg]
        if isinstance(arg, Const):
            break
    if len(parts) < 2:
        return parts[0] if parts else YES if neutral else NO
    return Op(expr.name, tuple(parts))


def _loop(loop: Loop, bounds: Bounds) -> Expr:
    source = loop.source
    # `any` stops early, and would skip a fault that the filter meets later.
    if is_filter(source) and not (loop.mode == "any" and bounds.can_fail(source.test)):
        same: dict[Local, Expr] = {source.item: loop.item}
        test = _logic(op("and", substitute(source.test, same), loop.test))
        loop = replace(loop, source=source.source, test=test)
    if is_filter(loop) and loop.test == YES:
        return loop.source
    if loop.mode == "sum" and not bounds.can_overflow(loop):
        return replace(loop, fault=None)
    return loop
