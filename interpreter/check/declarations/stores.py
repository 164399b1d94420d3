"""Declarations of zones, variables and clocks."""

from __future__ import annotations

from ...base import limits
from ...base.diagnostics import RulebookError, did_you_mean, mistake
from ...base.source import Span
from ...model.expr import Const, Get, Local, Store
from ...model.tree import Move, Return, Routine, Shuffle
from ...model.types import NUMBER, Datum, Kind, Type
from ...syntax.nodes import Node
from ..bodies import expressions, moves
from ..context import Context, Value, every_node
from .declared_types import written_bounds, written_type

_MARKS = ("private", "hidden", "screened", "unlimited", "quiet")


def store_name(node: Node) -> Node:
    return node[1] if node.kind == "zone" else node[0]


def declare(node: Node, holder: Kind | None, cx: Context) -> Store:
    """The store with its type and marks. What needs other names is added by `complete`."""
    name = store_name(node).text
    if node.kind == "clock":
        return Store(name, "variable", NUMBER, node.span, initial=0, is_clock=True)
    if node.kind == "zone":
        store = Store(name, "pile", Type(cx.finite_kind(node[3]), many=True), node.span, initial=())
        store.shape = (
            "deck" if node[0].kind == "deck" else "slot" if node[0].kind == "slot" else "pile"
        )
    else:
        store = Store(name, "variable", written_type(node[2], cx), node.span)
        store.bounds = written_bounds(node[2], cx)
        start = min(max(0, store.bounds[0]), store.bounds[1]) if store.bounds else 0
        store.initial = () if store.type.many else None if store.type.optional else start
    indexes = [cx.finite_kind(kind) for kind in node.listed(2 if store.is_zone else 1)]
    store.indexes, store.is_field = (*([holder] if holder else []), *indexes), bool(holder)
    for mark in node[4].children:
        _apply_mark(store, mark)
    _check_marks(store, node)
    return store


def _apply_mark(store: Store, mark: Node) -> None:
    word = "seen by" if mark.kind == "seen_by" else mark.text
    if word in ("private", "hidden", "seen by"):
        if store.visibility != "public":
            raise mistake(
                "bad-mark",
                mark.span,
                f"`{store.name}` cannot be both {store.visibility} and {word}.",
                "Keep one of them.",
            )
        store.visibility = (
            "private" if word == "private" else "hidden" if word == "hidden" else "seen by"
        )
    elif word in _MARKS:
        setattr(store, word, True)
    elif mark.kind != "refills":
        choices = "private, hidden, seen by, screened, unlimited, quiet and refills from"
        raise mistake(
            "bad-mark",
            mark.span,
            f"`{word}` is not something that a zone or variable can be.",
            "Write `private` if its owner sees it, or `hidden` if nobody does."
            if word == "secret"
            else did_you_mean(word, _MARKS, f"The marks are {choices}. Without one it is public."),
        )


def _check_marks(store: Store, node: Node) -> None:
    secret, problem = store.visibility != "public", None
    refills = any(mark.kind == "refills" for mark in node[4].children)
    if store.visibility == "private" and store.owner_position is None:
        problem = "is private, but has no owner", "Declare it under `each player has:`."
    elif store.screened and not (secret and store.shape in ("pile", "slot")):
        problem = "cannot be screened", "Only a secret pile or slot can hide its size."
    elif store.unlimited and (secret or store.shape != "pile"):
        problem = "cannot be unlimited", "Only a public pile can be an unlimited bank."
    elif refills and store.shape != "deck":
        problem = "cannot refill", "Only a deck refills. Declare it with `deck`."
    elif secret and not store.is_zone and store.type.many:
        problem = "is a secret list", "Keep secret pieces in a pile or deck."
    elif secret and not store.is_zone and not (store.bounds or store.type.kind.is_finite):
        problem = (
            "is secret, so others must know what it could be",
            "Give it a range, as in `0..10`.",
        )
    if problem:
        raise mistake("bad-mark", node.span, f"`{store.name}` {problem[0]}.", problem[1])


def complete(store: Store, node: Node, cx: Context) -> None:
    if node.kind == "clock":
        store.initial = expressions.fixed(node[1], cx, NUMBER)
        return
    if written := node.parts[5 if store.is_zone else 3]:
        _set_start(store, Node("list", written.span, (written,)) if store.is_zone else written, cx)
    elif store.unlimited:
        store.initial = store.type.kind.values
    for mark in node[4].children:
        if mark.kind != "name":
            _attach(store, mark, cx.inner())


def _set_start(store: Store, written: Node, cx: Context) -> None:
    def start(context: Context) -> Datum:
        value = expressions.fixed(written, context, store.type)
        if isinstance(value, tuple):
            if store.shape == "slot" and len(value) > 1:
                raise mistake("slot-full", written.span, "A slot holds one piece.", "Use a `pile`.")
            return tuple(sorted(value)) if store.shape in ("pile", "slot") else value
        if store.bounds and value is not None and not store.bounds[0] <= value <= store.bounds[1]:
            raise mistake(
                "out-of-range",
                written.span,
                f"{value} is outside the range of `{store.name}`.",
                f"Use a number from {store.bounds[0]} to {store.bounds[1]}.",
            )
        return value

    uses_this = any(part.is_word("this") for part in every_node(written))
    if not (uses_this and store.is_field and not store.unlimited):
        store.initial = start(cx)
        return
    holder, starts, pieces = store.indexes[0], [], 0
    for value in range(len(holder.members)):
        own = cx.inner()
        own.names["this"] = Value(Const(value), Type(holder))
        starts.append(found := start(own))
        pieces += len(found) if isinstance(found, tuple) else 0
        if pieces > limits.STATE_PIECES:
            raise _too_large(store, written.span)
    store.by_holder = tuple(starts)


def _attach(store: Store, mark: Node, cx: Context) -> None:
    """Turns `seen by` or `refills from` into a routine over the store's indexes."""
    index = [Local(kind.name, Type(kind)) for kind in store.indexes]
    if store.is_field:
        cx.names["this"] = Value(index[0], index[0].type)
    routine = Routine(store.name, mark.span, mark.kind == "seen_by", index)
    if mark.kind == "seen_by":
        routine.result = Type(cx.checker.player, many=True)
        routine.body = [Return(mark.span, expressions.seats(mark[0], cx))]
        store.seen_by = routine
    else:
        deck, pile = Get(store, tuple(index)), moves.zone(mark[0], cx, store.type.kind)
        if pile.store.unlimited:
            raise mistake(
                "bad-mark", mark.span, "A deck cannot take all of a bank.", "Name a pile."
            )
        routine.body = [Move(mark.span, pile, deck, None), Shuffle(mark.span, deck)]
        store.refills = routine


def check_total_size(stores: list[Store], fallback: Span) -> None:
    cells = pieces = 0
    for store in stores:
        cells += store.cells
        starts = store.by_holder or (store.initial,)
        held = sum(len(start) for start in starts if isinstance(start, tuple))
        pieces += held * store.cells // len(starts)
        if cells > limits.STATE_SIZE or pieces > limits.STATE_PIECES:
            raise _too_large(store, store.span or fallback)


def _too_large(store: Store, span: Span) -> RulebookError:
    return mistake(
        "state-too-large",
        span,
        f"With `{store.name}`, the game has more than {limits.STATE_SIZE:,} zones and "
        f"variables or {limits.STATE_PIECES:,} pieces.",
        "Use fewer indexes, or smaller kinds.",
    )
