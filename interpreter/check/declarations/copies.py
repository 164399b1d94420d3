"""`each copy of KIND has:`: declares the state, and adds the numbered copies to the kind."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from ...base import limits
from ...base.diagnostics import mistake
from ...model.copies import CopyState, is_face_up
from ...model.expr import ConstantTable, Store
from ...model.types import Datum, Kind, Type
from ...syntax import nodes as ast
from ..context import Checker, Context
from . import kinds


def declare(kind: Kind, node: ast.EachCopy, cx: Context) -> CopyState:
    """The kind's state, which several declarations may add to."""
    if kind.copy_state:
        return kind.copy_state
    if kind.span is None or any(board.kind is kind for board in cx.checker.boards):
        holder = "player" if kind.is_player else kind.name
        message = f"There is only one of each {kind.name}, so it has no copies."
        raise mistake("bad-copy", node.kind.span, message, f"Write `each {holder} has:`.")
    holds = Type(kind, many=True)
    spares = Store(f"spare {kind.name}", "pile", holds, initial=(), quiet=True)
    originals = ConstantTable(tuple(range(len(kind.members))), holds.item)
    kind.copy_state = CopyState(kind, node.span, spares, originals)
    return kind.copy_state


def add_variable(state: CopyState, store: Store, node: ast.Store) -> None:
    """Makes a store part of each copy's state, if it can be."""
    problem = None
    if store.is_zone:
        problem = "is a zone", f"Count them in a variable, as in `{store.name}: Number`."
    elif store.visibility != "public":
        problem = "is secret", "Keep the secret under `each player has:`."
    elif len(store.indexes) > 1:
        problem = "has square brackets", "Declare a variable for each, or a list."
    if problem:
        message = f"A copy has only plain, public variables, and `{store.name}` {problem[0]}."
        raise mistake("bad-copy", node.span, message, problem[1])
    state.variables.append(store)


def number(state: CopyState, checker: Checker) -> None:
    """Adds the numbered copies, once it is known how many pieces there are."""
    kind, plain = state.kind, len(state.kind.members)
    zones = [store for store in checker.stores if store.is_zone and store.type.kind is kind]
    starts = {
        store: [store.start(cell) for cell in range(store.cells)]
        for store in checker.stores
        if kind in store.indexes or store in zones
    }
    free = _add_members(state, zones, checker)
    originals = [member.original for member in kind.members]
    rows = [value if original is None else original for value, original in enumerate(originals)]
    state.originals.rows = tuple(rows)
    for (owner, _), table in checker.tables.items():
        if owner is kind:
            table.rows = tuple(table.rows[row] for row in rows)
    for definition in checker.definitions:
        for change in definition.piece_changes:
            if change.kind is kind:
                change.members = tuple(v for v, row in enumerate(rows) if row in change.members)
    covered: list[int] = []
    for store, cells in starts.items():
        if kind in store.indexes:
            cells = _widened(store, cells, state, plain)
        if store in zones and is_face_up(store):
            laid = [pieces if isinstance(pieces, tuple) else () for pieces in cells]
            covered += (piece for pieces in laid for piece in pieces)
            cells = [tuple(sorted(free[piece].pop(0) for piece in pieces)) for pieces in laid]
        if store.cells == 1:
            store.initial, store.by_holder = cells[0], ()
        elif any(start != store.initial for start in cells):
            store.by_holder = tuple(cells)
    state.spares.initial = tuple(sorted([*covered, *(c for left in free.values() for c in left)]))
    checker.stores.append(state.spares)
    checker.used.add(state.spares)


def _add_members(state: CopyState, zones: list[Store], checker: Checker) -> dict[int, list[int]]:
    """Gives the numbered copies of each plain piece."""
    kind, stock = state.kind, Counter[int]()
    for zone in zones:
        stock.update(dict.fromkeys(zone.stock, limits.COPIES) if zone.unlimited else zone.stock)
    kinds.check_size(kind, len(kind.members) + stock.total(), state.span)
    checker.spend(state.span, members=stock.total())
    free: dict[int, list[int]] = {}
    for value, count in sorted(stock.items()):
        member = kind.members[value]
        for serial in range(1, count + 1):
            title = f"{member.title} #{serial}" if count > 1 else member.title
            copy = replace(member, name=f"{member.name}#{serial}", title=title, original=value)
            free.setdefault(value, []).append(kind.add(copy))
    return free


def _widened(store: Store, before: list[Datum], state: CopyState, plain: int) -> list[Datum]:
    """What each cell starts with, now that there are more. A copy starts as its original does."""
    after: list[Datum] = []
    for index in store.every_index():
        cell, is_copy = 0, False
        for kind, value in zip(store.indexes, index, strict=True):
            if kind is not state.kind:
                cell = cell * len(kind.members) + value
                continue
            original = kind.members[value].original
            cell = cell * plain + (value if original is None else original)
            is_copy |= original is not None
        after.append(() if is_copy and store.is_zone else before[cell])
    return after
