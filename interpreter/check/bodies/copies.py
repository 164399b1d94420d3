"""Comparing, moving and choosing pieces whose copies have their own state.

Each function leaves the expressions of any other kind as they are.
"""

from __future__ import annotations

from collections.abc import Iterable

from ...model.copies import CopyState, is_face_up, turned_over
from ...model.expr import (
    ONE,
    YES,
    Call,
    Const,
    Expr,
    Get,
    Let,
    Local,
    Loop,
    Op,
    Store,
    all_of,
    descend,
    free_locals,
    is_filter,
    op,
)
from ...model.tree import Assign, Decide, Move, Pick, Routine, Statement, statements_in
from ...model.types import Kind, Type
from ...syntax import nodes as ast
from ..context import Checker, Context, Value


def plain(piece: Expr, kind: Kind) -> Expr:
    """The piece without its number."""
    return kind.copy_state.plain(piece) if kind.copy_state else piece


def index(store: Store, piece: Expr, kind: Kind) -> Expr:
    """A piece as an index. All copies share what was not declared for each copy."""
    state = kind.copy_state
    return piece if not state or store.internal or store in state.variables else state.plain(piece)


def equal(first: Expr, second: Expr, holds: Type) -> Expr:
    """The test that two values of this type are equal."""
    state = holds.kind.copy_state
    if not state:
        return op("same" if holds.many else "equal", first, second)
    if Const(None) in (first, second):
        return op("equal", first, second)
    if not holds.many:
        return state.same(first, second, holds.optional)
    a, b = Local("left", holds), Local("right", holds)
    return Let(a, first, Let(b, second, op("same", state.found(a, b), b)))


def equal_in_any_order(first: Expr, second: Expr, holds: Type) -> Expr:
    """The test that two lists hold the same pieces."""
    if not (state := holds.kind.copy_state):
        return op("same", op("sort", first), op("sort", second))
    a, b = Local("left", holds), Local("right", holds)
    return Let(a, first, Let(b, second, op("same", op("sort", state.found(a, b)), op("sort", b))))


def search(name: str, items: Expr, piece: Expr, kind: Kind) -> Expr:
    """The operation `has`, `count_of` or `position`, for a piece that may be none."""
    if not (state := kind.copy_state):
        return op(name, items, piece)
    held, item = Local("items", Type(kind, many=True)), Local("it", Type(kind))
    sought = piece if isinstance(piece, Const) else Local("piece", Type(kind, optional=True))
    test = state.same(item, sought, optional=True)
    result: Expr
    if name == "position":
        result = op(name, Loop("list", item, held, YES, test, state.span), YES)
    else:
        result = Loop("any" if name == "has" else "count", item, held, test, YES, state.span)
    return Let(held, items, Let(sought, piece, result) if isinstance(sought, Local) else result)


def overlap(name: str, first: Expr, second: Expr, kind: Kind) -> Expr:
    """The operation `without` or `common`, which give pieces of the first list."""
    parts = (part for side in (first, second) for part in descend(side))
    is_fixed = not any(isinstance(part, Get | Call) for part in parts)
    if not kind.copy_state or (is_fixed and not free_locals(first) | free_locals(second)):
        return op(name, first, second)
    held = Local("items", Type(kind, many=True))
    return Let(held, first, op(name, held, kind.copy_state.found(second, held)))


def following(step: Move, named: ast.Expression, cx: Context) -> list[Statement]:
    """A move, after which a name for the pieces means the copies that it has laid face up."""
    state = turned_over(step.source.store, step.target.store)
    found = cx.names.get(named.text) if isinstance(named, ast.Name) else None
    if not (state and is_face_up(step.target.store) and isinstance(found, Value)):
        return [step]
    if not isinstance(local := found.expr, Local) or local.type.kind is not state.kind:
        return [step]
    local.reassigned, before = True, Local("spares", state.spares.type)
    laid = op("without", before, Get(state.spares))
    after = state.found(local, laid) if local.type.many else op("at", laid, ONE)
    return [Assign(step.span, before, Get(state.spares)), step, Assign(step.span, local, after)]


def note_pick(pick: Pick, cx: Context) -> None:
    """Remembers which pieces have a name at a choice of one, since a name tells them apart."""
    if state := pick.local.type.kind.copy_state:
        named = (found.expr for found in cx.names.values() if isinstance(found, Value))
        known = [x for x in named if isinstance(x, Local) and x.type.kind is state.kind]
        state.picks[pick] = [local for local in known if local is not pick.local]


def offer_once(routines: Iterable[Routine], checker: Checker) -> None:
    """Where one piece is chosen, offers only the first of the copies that are alike.

    This comes after the check of secrets, since it reads nothing that the chooser cannot see.
    """
    if not any(kind.copy_state for kind in checker.kinds):
        return
    steps = (step for routine in routines for step in statements_in(routine.body))
    for action in (a for step in steps if isinstance(step, Decide) for a in step.actions):
        read = {local for part in action.expressions() for local in free_locals(part)}
        for pick in action.picks:
            state = pick.local.type.kind.copy_state
            if state and (named := state.picks.pop(pick, None)) is not None:
                seen = [local for local in named if not local.secret or local in read]
                pick.options = _once(pick.options, seen, state, checker)


def _once(options: Expr, named: list[Local], state: CopyState, checker: Checker) -> Expr:
    kind, span, source = state.kind, state.span, options
    while is_filter(source):
        source = source.source
    zone = source.store if isinstance(source, Get) and source.store.is_zone else None
    pointers = [s for s in checker.stores if s.type.kind is kind and not (s.is_zone or s.internal)]
    is_voted_on = any(store.internal and kind in store.indexes for store in checker.stores)
    # Players who pick unseen, or at once, must be free to pick different copies.
    if is_voted_on or any(store.indexes or store.is_veiled for store in pointers):
        return options
    if isinstance(source, Const) or (zone and not is_face_up(zone)):
        return options
    held = Local("options", Type(kind, many=True))
    a, b = Local("copy", Type(kind)), Local("earlier", Type(kind))
    alike: list[Expr] = [op("less", b, a), op("equal", state.plain(a), state.plain(b))]
    for store in state.variables:
        alike.append(op("same" if store.type.many else "equal", Get(store, (a,)), Get(store, (b,))))
    names: list[tuple[Expr, Type]] = [(local, local.type) for local in named]
    for name, holds in names + [(Get(store), store.type) for store in pointers]:
        marks = (op("count_of" if holds.many else "equal", name, piece) for piece in (a, b))
        alike.append(op("equal", *marks))
    if not zone:
        alike.append(_in_one_pile(a, b, state, checker))
    has_twin = Loop("any", b, held, all_of(alike), YES, span)
    return Let(held, options, Loop("list", a, held, op("not", has_twin), a, span))


def _in_one_pile(a: Local, b: Local, state: CopyState, checker: Checker) -> Expr:
    found: Expr = Const(0)
    for store in checker.stores:
        is_pile = store.shape == "pile" and is_face_up(store) and store is not state.spares
        if is_pile and store.type.kind is state.kind:
            holders = tuple(Local("holder", Type(kind)) for kind in store.indexes)
            test: Expr = Op("and", tuple(op("has", Get(store, holders), x) for x in (a, b)))
            for holder in holders:
                test = Loop("any", holder, Const(holder.type.kind.values), test, YES, state.span)
            found = op("or", found, test)
    return found
