"""Lowers moves, draws and shuffles into changes of piles and lists."""

from __future__ import annotations

from ...base import limits
from ...base.source import Span
from ...model import tree
from ...model.expr import (
    EMPTY,
    NO,
    ONE,
    ZERO,
    Call,
    Const,
    Expr,
    Fail,
    Fault,
    Get,
    Local,
    Op,
    Store,
    is_empty,
    op,
)
from ...model.types import NUMBER
from .. import ir
from . import copies
from .flow import FlowLowering


def cell(written: Get, low: FlowLowering) -> Get:
    """Lowers a cell's indexes, and keeps them safe from what happens next."""
    return Get(written.store, tuple(low.keep(index) for index in low.values(written.index)))


def viewers(place: Get, low: FlowLowering) -> Expr:
    """Who sees a `seen by` cell just now. Other cells' viewers follow from their declaration."""
    rule = place.store.seen_by
    return Call(low.function(rule), place.index, rule.span) if rule else EMPTY


def flat_index(place: Get, low: FlowLowering) -> Expr:
    """The number of a cell within its store."""
    found: Expr = ZERO
    for kind, index in zip(place.store.indexes, place.index, strict=True):
        found = low.simple("add", low.simple("multiply", found, Const(len(kind.members))), index)
    return found


def parts_of(place: Get, low: FlowLowering) -> tuple[Get, ...]:
    """Where a zone is kept: in one cell, or for a deck in its top, pool and bottom."""
    deck = low.program.decks.get(place.store)
    stores = (deck.top, deck.pool, deck.bottom) if deck else (place.store,)
    return tuple(Get(store, place.index) for store in stores)


def _size(place: Get, low: FlowLowering) -> Expr:
    first, *rest = (op("length", part) for part in parts_of(place, low))
    return op("add", first, op("add", *rest)) if rest else first


def _kept(pieces: Expr, low: FlowLowering) -> Expr:
    """As `keep`, but a written-out list stays one, so a back end can move its pieces singly."""
    if isinstance(pieces, Op) and pieces.name == "make":
        return Op("make", tuple(low.keep(piece) for piece in pieces.args))
    return low.keep(pieces, "pieces")


def put(target: Get, pieces: Expr, end: str, span: Span, low: FlowLowering) -> None:
    """Adds pieces to a zone, if it has room."""
    store = target.store
    room = 1 if store.shape == "slot" else limits.LIST_LENGTH
    full = Fault(f"`{store.name}` has no room for this: it holds at most {room:,}.", span)
    fault = None if low.optimise and low.bounds.pieces.get(store.type.kind, 0) <= room else full
    if store.shape == "deck":
        top, _, bottom = parts_of(target, low)
        if fault:
            total = op("add", _size(target, low), op("length", pieces))
            low.emit(ir.Do(op("within", total, ZERO, Const(room), fault=fault)))
        part, order = (top, (pieces, top)) if end == "top" else (bottom, (bottom, pieces))
        low.emit(ir.Assign(part, op("join", *order)))
    elif not store.unlimited:
        low.emit(ir.Add(target, pieces, room, fault))
    if store.arrivals:
        order_in = Get(store.arrivals, target.index)
        low.emit(ir.Assign(order_in, op("join", order_in, pieces)))


def _left(source: Get, pieces: Expr, low: FlowLowering) -> None:
    if source.store.arrivals:
        order_in = Get(source.store.arrivals, source.index)
        low.emit(ir.Assign(order_in, op("without", order_in, pieces)))


def _take(source: Get, pieces: Expr, span: Span, low: FlowLowering) -> None:
    store = source.store
    lacking = Fault(f"`{store.name}` does not hold the pieces that this moves.", span)
    if store.unlimited:
        absent = low.simple("without", low.simple("distinct", pieces), Const(store.initial))
        if set(store.type.kind.values) - set(
            store.initial if isinstance(store.initial, tuple) else ()
        ):
            low.emit(ir.If([(op("not", is_empty(absent)), [ir.Do(Fail(lacking))])]))
    elif store.shape != "deck":
        low.emit(ir.Remove(source, pieces, lacking))
    else:
        wanted = pieces
        for part in parts_of(source, low):
            found = low.hold(op("common", wanted, part))
            low.emit(ir.Assign(part, op("without", part, found)))
            wanted = low.hold(op("without", wanted, found))
        low.emit(ir.If([(op("not", is_empty(wanted)), [ir.Do(Fail(lacking))])]))


def _announce(
    step: tree.Move | tree.Draw, ends: tuple[Get, Get], pieces: Expr, how: str, low: FlowLowering
) -> None:
    source, target = ends
    notice = ir.Notice("move", step.span, (source.store, target.store), (how, step.end))
    emptied = NO if source.store.unlimited else op("equal", _size(source, low), ZERO)
    places = (flat_index(source, low), flat_index(target, low))
    values = (*places, pieces, viewers(source, low), viewers(target, low), emptied)
    low.emit(ir.Traced([ir.Emit(notice, values)]))


def move(step: tree.Move, low: FlowLowering) -> None:
    """Lowers a `move`."""
    named = _kept(low.value(step.pieces), low) if step.pieces else None
    source, target = cell(step.source, low), cell(step.target, low)
    parts = parts_of(source, low)
    if named is not None:
        pieces = copies.as_held(named, source, low)
        _take(source, pieces, step.span, low)
    else:
        if len(parts) > 1 and target.store.shape == "deck":
            _move_deck(step, source, target, low)
            return
        pieces = low.hold(low.simple("join", *parts), "pieces")
        low.emit(*(ir.Assign(part, EMPTY) for part in parts))
    _left(source, pieces, low)
    pieces, told = copies.turn_over(pieces, source.store, target.store, step.span, low)
    put(target, pieces, step.end, step.span, low)
    _announce(step, (source, target), told, "named" if named else "all", low)


def _move_deck(step: tree.Move, source: Get, target: Get, low: FlowLowering) -> None:
    """One deck onto another. If part of it is shuffled, the two are shuffled together."""
    parts = parts_of(source, low)
    shuffled = low.hold(op("not", is_empty(parts[1])))
    pieces = low.hold(op("join", *parts), "pieces")
    low.emit(*(ir.Assign(part, EMPTY) for part in parts))
    _left(source, pieces, low)
    put(target, pieces, step.end, step.span, low)
    _announce(step, (source, target), pieces, "all", low)
    low.emit(ir.If([(shuffled, low.nested(lambda: shuffle(target, step.span, low)))]))


def shuffle(deck: Get, span: Span, low: FlowLowering) -> None:
    """Puts a deck's ordered parts into its pool. Chance comes in when a piece is drawn."""
    top, pool, bottom = parts_of(deck, low)
    low.emit(ir.Add(pool, op("join", top, bottom)), ir.Assign(top, EMPTY), ir.Assign(bottom, EMPTY))
    low.emit(
        ir.Traced([ir.Emit(ir.Notice("shuffle", span, (deck.store,)), (flat_index(deck, low),))])
    )


def roll(
    options: Expr, into: Local, stream: str, span: Span, low: FlowLowering, is_plain: bool = False
) -> None:
    """Halts for chance to pick one of the options."""
    streams, after = low.program.streams, low.label()
    if stream not in streams:
        streams.append(stream)
    low.count_step(span)
    low.halt(ir.Chance(span, options, into, streams.index(stream), after, is_plain))
    low.begin(after)


def _stream(store: Store) -> str:
    return f"{store.indexes[0].name}.{store.name}" if store.is_field else store.name


def draw(step: tree.Draw, low: FlowLowering) -> None:
    """Lowers a `draw`, one piece at a time."""
    count = low.keep(low.value(step.count))
    source, target = cell(step.source, low), cell(step.target, low)
    store, span = source.store, step.span
    drawn = low.fresh(step.into) if step.into else None
    if drawn:
        drawn.reassigned = True
        low.emit(ir.Assign(drawn, EMPTY))
    after = low.label()

    def one() -> None:
        if not store.unlimited:
            empty = op("equal", _size(source, low), ZERO)
            if store.refills:
                refill = Call(low.function(store.refills), source.index, span)
                low.emit(ir.If([(empty, [ir.Do(refill)])]))
            failure = ir.Do(
                Fail(Fault(f"`{store.name}` is empty, so there is nothing to draw.", span))
            )
            low.emit(ir.If([(empty, [ir.Goto(after) if step.up_to else failure])]))
        piece = Local("piece", store.type.item, secret=store.visibility != "public")
        _take_one(source, piece, step, low)
        taken = op("make", piece)
        _left(source, taken, low)
        pieces, told = copies.turn_over(taken, store, target.store, span, low)
        put(target, pieces, step.end, span, low)
        if drawn:
            low.emit(ir.Assign(drawn, op("join", drawn, pieces)))
        _announce(step, (source, target), told, step.source_end, low)

    if count == ONE:
        one()
    else:
        too_many = Fault(f"This draws more than {limits.LIST_LENGTH:,} pieces.", span)
        low.each(Local("drawn", NUMBER), low.simple("span", ONE, count, fault=too_many), span, one)
    low.begin(after)


def _take_one(source: Get, piece: Local, step: tree.Draw, low: FlowLowering) -> None:
    store, parts = source.store, parts_of(source, low)
    pool, taken = parts[len(parts) // 2], low.label()
    if len(parts) > 1:
        near, far = (parts[0], parts[2]) if step.source_end == "top" else (parts[2], parts[0])
        arms: list[tuple[Expr, ir.Code]] = []
        for part, usable in ((near, op("not", is_empty(near))), (far, is_empty(pool))):
            place = ONE if step.source_end == "top" else op("length", part)
            take: ir.Code = [
                ir.Assign(piece, op("at", part, place)),
                ir.Assign(part, op("drop", part, place)),
            ]
            arms.append((usable, [*take, ir.Goto(taken)]))
        low.emit(ir.If(arms))
    if store.unlimited and not store.initial:
        low.emit(
            ir.Do(Fail(Fault(f"`{store.name}` is empty, so there is nothing to draw.", step.span)))
        )
    stream = f"dice {_stream(step.target.store)}" if store.is_dice else _stream(store)
    is_noted = step.into or store.arrivals or step.target.store.arrivals
    is_plain = not (is_noted or store.type.kind.copy_state)
    roll(Const(store.initial) if store.unlimited else pool, piece, stream, step.span, low, is_plain)
    if not store.unlimited:
        low.emit(ir.Remove(pool, op("make", piece)))
    low.begin(taken)
