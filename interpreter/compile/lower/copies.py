"""Gives pieces their numbers as they are laid face up, and takes them back as they leave."""

from __future__ import annotations

from ...base import limits
from ...base.source import Span
from ...model.copies import CopyState, is_face_up, turned_over
from ...model.expr import (
    YES,
    Cond,
    ConstantTable,
    Expr,
    Fail,
    Fault,
    Get,
    Let,
    Local,
    Lookup,
    Loop,
    Store,
    op,
)
from ...model.types import Type
from .. import ir
from .flow import FlowLowering


def _named(lowered: Expr, state: CopyState, low: FlowLowering) -> Local:
    """A name under which a lowered list can stand in an expression that is yet to be lowered."""
    local = Local("pieces", state.spares.type)
    low.names[local] = low.keep(lowered, "pieces")
    return local


def as_held(pieces: Expr, source: Get, low: FlowLowering) -> Expr:
    """The pieces that a move names, as its source holds them: `goblin` may be any goblin there."""
    if not (state := source.store.type.kind.copy_state):
        return pieces
    wanted = _named(pieces, state, low)
    if not is_face_up(source.store):
        return low.hold(low.pure(state.all_plain(wanted)), "pieces")
    return low.hold(low.pure(state.found(wanted, _named(source, state, low))), "pieces")


def turn_over(
    pieces: Expr, source: Store, target: Store, span: Span, low: FlowLowering
) -> tuple[Expr, Expr]:
    """The pieces as they arrive, and as the log tells of them: with no number, if it changes."""
    if not (state := turned_over(source, target)):
        return pieces, pieces
    spares, moved = Get(state.spares), _named(pieces, state, low)
    pieces, piece = low.names[moved], Local("piece", Type(state.kind))
    told: Expr
    if is_face_up(source):
        told = arriving = low.hold(low.pure(state.all_plain(moved)), "pieces")
        fresh: ir.Code = []
        for store in state.variables:
            starts = ConstantTable(tuple(map(store.start, range(store.cells))), store.type)
            fresh.append(ir.Assign(Get(store, (piece,)), Lookup(starts, piece)))
        low.emit(ir.For(piece, pieces, fresh))
    else:
        free = Loop("list", piece, spares, op("not", state.is_plain(piece)), piece, span)
        told, arriving = pieces, low.hold(low.pure(state.found(moved, free)), "pieces")
        left_plain = Loop(
            "any", piece, _named(arriving, state, low), state.is_plain(piece), YES, span
        )
        message = f"A bank can have at most {limits.COPIES} copies of one piece face up at a time."
        low.emit(ir.If([(low.pure(left_plain), [ir.Do(Fail(Fault(message, span)))])]))
    low.emit(ir.Remove(spares, arriving), ir.Add(spares, pieces))
    return arriving, told


def guarded(cell: Get, span: Span) -> Get:
    """A variable that is about to change. If it is a copy's own, that copy must be face up."""
    state = cell.store.indexes[0].copy_state if cell.store.is_field else None
    if not state or cell.store not in state.variables:
        return cell
    piece = Local("piece", Type(state.kind))
    message = (
        f"This piece has no `{cell.store.name}` of its own to change, since it is not one that "
        "lies in a public pile or slot. Move it there first, or pick it from there."
    )
    is_away = op("or", state.is_plain(piece), op("has", Get(state.spares), piece))
    checked = Cond(is_away, Fail(Fault(message, span)), piece)
    return Get(cell.store, (Let(piece, cell.index[0], checked),))
