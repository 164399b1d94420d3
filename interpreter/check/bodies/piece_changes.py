"""Changes that apply while a piece is in a zone: once for each copy, the newest outermost."""

from __future__ import annotations

from ...base import limits
from ...base.diagnostics import mistake
from ...model.expr import (
    NOTHING,
    ONE,
    YES,
    ZERO,
    Const,
    ConstantTable,
    Expr,
    Get,
    Local,
    Lookup,
    Loop,
    Op,
    op,
)
from ...model.tree import Arm, Assign, If, Routine
from ...model.types import NUMBER, Type
from ..context import Change, Context
from . import moves, routines

# A change in force is a number with three digits in this base: which change it is, the piece that
# makes it, and the holder of that piece's zone.
_BASE = limits.MEMBERS


def apply(builder: routines.Builder, under: Routine) -> Routine:
    """Wraps `under` in a routine that lists the changes in force and runs through them."""
    changes = builder.definition.piece_changes
    layer = builder.blank(under)
    own: list[Expr] = list(layer.parameters)
    active, depth = Local("changes", NUMBER.listed), Local("depth", NUMBER)
    layer.parameters += [active, depth]
    layer.layered = True
    code = op("at", active, depth)
    piece = op("modulo", op("divide_down", code, Const(_BASE)), Const(_BASE))
    details: list[Expr] = [
        active,
        op("subtract", depth, ONE),
        piece,
        op("modulo", code, Const(_BASE)),
    ]
    arms = [Arm(layer.span, op("equal", depth, ZERO), [routines.forward(under, own)])]
    groups: dict[object, list[tuple[int, Change]]] = {}
    for number, change in enumerate(changes):
        assert change.while_in and change.kind
        with builder.checker.recovering():
            body = [routines.forward(_change(builder, change, layer), [*own, *details])]
            test = op("equal", op("divide_down", code, Const(_BASE**2)), Const(number))
            arms.append(Arm(change.node.span, test, body))
            where = change.while_in
            written = tuple(
                part and part.span.text for part in (where.zone, where.name, where.kind)
            )
            groups.setdefault((change.kind, written), []).append((number, change))
    layer.body = [If(layer.span, arms[:-1], arms[-1].body)]
    lists = [_in_force(builder, group) for group in groups.values()]
    layer.nests = min(1 + sum(most for _, most in lists), limits.NESTING)
    entry, in_force = builder.blank(under), Local("changes", NUMBER.listed)
    entry.body = [
        Assign(entry.span, in_force, Op("join", tuple(found for found, _ in lists))),
        routines.forward(layer, [*entry.parameters, in_force, op("length", in_force)]),
    ]
    return entry


def _bind_holder(change: Change, cx: Context) -> Local:
    assert change.while_in
    name, among = change.while_in.name, change.while_in.kind
    if name is None or among is None:
        return Local("holder", NUMBER)
    kind = cx.checker.player if among.text == "players" else cx.finite_kind(among)
    return cx.bind(name, Type(kind))


def _change(builder: routines.Builder, change: Change, layer: Routine) -> Routine:
    assert change.kind
    routine, cx = builder.open_change(change, layer)
    own, named = list(routine.parameters), dict(cx.names)
    active, depth = Local("changes", NUMBER.listed), Local("depth", NUMBER)
    routine.parameters += [active, depth, cx.bind("this", Type(change.kind))]
    routine.parameters.append(holder := _bind_holder(change, cx))
    if holder.name in named and holder.type != NUMBER:
        raise mistake(
            "duplicate-name",
            change.node.span,
            f"`{holder.name}` names both the holder of the piece and a value of this change.",
            "Give them different names, and compare them: `if p == holder`.",
        )
    builder.offer_usual(cx, layer, own, [active, depth])
    routines.fill(routine, change.node.body, cx, has_result=layer.result is not None)
    return routine


def _in_force(builder: routines.Builder, group: list[tuple[int, Change]]) -> tuple[Expr, int]:
    """The changes in force from one zone, oldest first, and how many there can be."""
    first = group[0][1]
    assert first.while_in and first.kind
    cx, span = Context(builder.checker, first.scope, pure="a rule"), first.while_in.zone.span
    holder = _bind_holder(first, cx)
    zone = moves.zone(first.while_in.zone, cx, first.kind)
    store = zone.store
    if store.visibility != "public" or store.unlimited:
        raise mistake(
            "secret-change",
            span,
            f"Everyone must know which rules are in force, but `{store.name}` is not public.",
            "Move the piece to a public zone when it takes effect.",
        )
    if store.arrivals is None:
        store.arrivals = cx.checker.bookkeeping(
            f"{store.name} arrivals", store.type, *store.indexes
        )
    codes: list[int | None] = [None] * len(first.kind.members)
    for number, change in group:
        for member in change.members:
            codes[member] = (number * _BASE + member) * _BASE
    piece = Local("piece", Type(first.kind))
    code: Expr = Lookup(ConstantTable(tuple(codes), NUMBER.or_none), piece)
    changes_it = op("not", op("equal", code, NOTHING))
    found: Expr
    if holder.type == NUMBER:
        found = Loop("list", piece, Get(store.arrivals, zone.index), changes_it, code, span)
    else:
        held = op("add", code, holder)
        each = Loop("list", piece, Get(store.arrivals, zone.index), changes_it, held, span)
        found = Loop("flat", holder, Const(holder.type.kind.values), YES, each, span)
    most = sum(
        limits.NESTING if other.unlimited else copies
        for other in cx.checker.stores
        if other.type.kind is first.kind
        for member, copies in other.stock.items()
        if codes[member] is not None
    )
    return found, most
