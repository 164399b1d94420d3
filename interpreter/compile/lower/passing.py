"""Lowers `swap` and `pass`: every zone is lifted before any is put down."""

from __future__ import annotations

from ...base.source import Span
from ...model import tree
from ...model.expr import EMPTY, NO, Const, Expr, Fail, Fault, Get, op, substitute
from .. import ir
from . import copies, zones
from .flow import FlowLowering


def swap(step: tree.Swap, low: FlowLowering) -> None:
    """Lowers a `swap`. A zone that is swapped with itself stays as it is."""
    first, second = zones.cell(step.source, low), zones.cell(step.target, low)
    code = low.nested(lambda: _exchange([(first, second), (second, first)], step.span, low))
    low.emit(ir.If([(_differ(first, second, low), code)]))


def pass_round(step: tree.Passing, low: FlowLowering) -> None:
    """Lowers a `pass`, written out for each holder."""
    (move,), holders = step.body, step.item.type.kind.values
    assert isinstance(move, tree.Move)
    shared = zones.cell(Get(move.source.store, move.source.index[:-1]), low)
    routes = []
    for holder in map(Const, holders):
        receiver = low.keep(low.value(substitute(move.target.index[-1], {step.item: holder})))
        routes.append(
            (
                Get(shared.store, (*shared.index, holder)),
                Get(shared.store, (*shared.index, receiver)),
            )
        )
    receivers = op("make", *(target.index[-1] for _, target in routes))
    is_fair = low.simple("same", low.simple("sort", receivers), Const(holders))
    message = f"This passes two of `{shared.store.name}` to the same place. Each must get one."
    low.emit(ir.If([(low.simple("not", is_fair), [ir.Do(Fail(Fault(message, step.span)))])]))
    _exchange(routes, step.span, low)


def _differ(first: Get, second: Get, low: FlowLowering) -> Expr:
    same = low.simple("equal", zones.flat_index(first, low), zones.flat_index(second, low))
    return low.simple("not", same if first.store is second.store else NO)


def _exchange(routes: list[tuple[Get, Get]], span: Span, low: FlowLowering) -> None:
    lifted = [[low.hold(part, "pieces") for part in zones.parts_of(s, low)] for s, _ in routes]
    for source, _ in routes:
        low.emit(*(ir.Assign(part, EMPTY) for part in zones.parts_of(source, low)))
    arrivals = [
        low.hold(Get(s.store.arrivals, s.index)) if s.store.arrivals else None for s, _ in routes
    ]
    for source, _ in routes:
        if source.store.arrivals:
            low.emit(ir.Assign(Get(source.store.arrivals, source.index), EMPTY))
    told = []
    for (source, target), parts, order in zip(routes, lifted, arrivals, strict=True):
        if len(parts) == 1:
            pieces, seen = copies.turn_over(parts[0], source.store, target.store, span, low)
            zones.put(target, pieces, "top", span, low)
        else:
            pieces = seen = op("join", *parts)
            low.emit(*map(ir.Assign, zones.parts_of(target, low), parts))
        if target.store.arrivals:
            low.emit(ir.Assign(Get(target.store.arrivals, target.index), order or pieces))
        told.append(seen)
    for (source, target), pieces in zip(routes, told, strict=True):
        notice = ir.Notice("move", span, (source.store, target.store), ("all", "instead"))
        cells = (zones.flat_index(source, low), zones.flat_index(target, low))
        values = (*cells, pieces, zones.viewers(source, low), zones.viewers(target, low), NO)
        low.emit(ir.Traced([ir.If([(_differ(source, target, low), [ir.Emit(notice, values)])])]))
