"""Declarations of zones, variables and clocks."""

from __future__ import annotations

from typing import Literal

from ...base import limits
from ...base.diagnostics import RulebookError, did_you_mean, mistake
from ...base.source import Span
from ...model.expr import Const, Get, Local, Store
from ...model.tree import Move, Return, Routine, Shuffle
from ...model.types import NUMBER, Datum, Kind, Type
from ...syntax import nodes as ast
from ..bodies import expressions, moves
from ..context import Context, Place, Value
from . import display
from .declared_types import written_bounds, written_type

_SHAPES: dict[type[ast.Shape], Literal["pile", "deck", "slot"]]
_SHAPES = {ast.Pile: "pile", ast.Deck: "deck", ast.Slot: "slot"}
MARKS = ("private", "hidden", "screened", "closed", "unlimited", "quiet")


def declare(node: ast.Store, holder: Kind | None, cx: Context) -> Store:
    """The store with its type and marks. What needs other names is added by `complete`."""
    name = node.name.text
    if isinstance(node, ast.Clock):
        return Store(name, "variable", NUMBER, node.span, initial=0, is_clock=True)
    if isinstance(node, ast.Zone):
        store = Store(
            name, "pile", Type(cx.finite_kind(node.kind), many=True), node.span, initial=()
        )
        store.shape = _SHAPES[type(node.shape)]
        store.type.kind.is_piled |= store.shape == "pile"
    else:
        store = Store(name, "variable", written_type(node.type, cx), node.span)
        store.bounds = written_bounds(node.type, cx)
        start = min(max(0, store.bounds[0]), store.bounds[1]) if store.bounds else 0
        store.initial = () if store.type.many else None if store.type.optional else start
    indexes = [cx.finite_kind(kind) for kind in node.indexes]
    store.indexes, store.is_field = (*([holder] if holder else []), *indexes), bool(holder)
    for mark in node.marks:
        if isinstance(mark, ast.Name | ast.SeenBy) and not display.is_hint(mark):
            _apply_mark(store, mark)
    _check_marks(store, node)
    return store


def _apply_mark(store: Store, mark: ast.Name | ast.SeenBy) -> None:
    word = "seen by" if isinstance(mark, ast.SeenBy) else mark.text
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
    elif word in MARKS:
        setattr(store, word, True)
    else:
        choices = "private, hidden, seen by, screened, closed, unlimited, quiet and refills from"
        raise mistake(
            "bad-mark",
            mark.span,
            f"`{word}` is not something that a zone or variable can be.",
            "Write `private` if its owner sees it, or `hidden` if nobody does."
            if word == "secret"
            else did_you_mean(
                word,
                (*MARKS, *display.WORDS),
                f"The marks are {choices}. Without one it is public.",
            ),
        )


def _check_marks(store: Store, node: ast.Zone | ast.Variable) -> None:
    secret, problem = store.visibility != "public", None
    refills = any(isinstance(mark, ast.Refills) for mark in node.marks)
    if store.visibility == "private" and store.owner_position is None:
        problem = "is private, but has no owner", "Declare it under `each player has:`."
    elif store.screened and not (secret and store.shape in ("pile", "slot")):
        problem = "cannot be screened", "Only a secret pile or slot can hide its size."
    elif store.unlimited and (secret or store.shape != "pile"):
        problem = "cannot be unlimited", "Only a public pile can be an unlimited bank."
    elif store.closed and (store.unlimited or store.quiet):
        problem = "cannot be closed", "A table never lists what it holds. Remove `closed`."
    elif refills and store.shape != "deck":
        problem = "cannot refill", "Only a deck refills. Declare it with `deck`."
    elif secret and not store.is_zone and store.type.many:
        problem = "is a secret list", "Keep secret pieces in a pile or deck."
    elif secret and not store.is_zone and store.type.kind is NUMBER.kind and not store.bounds:
        problem = (
            "is secret, so others must know what it could be",
            "Give it a range, as in `0..10`.",
        )
    if problem:
        raise mistake("bad-mark", node.span, f"`{store.name}` {problem[0]}.", problem[1])


def change_range(node: ast.Node, cx: Context) -> None:
    """Gives a variable another range. It starts as before, or at the nearest number that fits."""
    if not isinstance(node, ast.RangeChange):
        return
    written, bounds = node.variable, written_bounds(node.type, cx)
    for kind, name in cx.checker.fields:
        if written.is_word(name) and name not in cx.scope.names:
            message = f"Each {kind} has its own `{name}`."
            raise mistake("unknown-name", written.span, message, f"Write `{kind}.{name}`.")
    is_named = isinstance(written, ast.Name) or (
        isinstance(written, ast.Field) and isinstance(written.children[0], ast.Name)
    )
    found = expressions.meaning(written, cx) if is_named else None
    if not isinstance(found, Place) or found.index or not found.store.bounds:
        message = f"`{written.span.text}` is not a variable with a range."
        hint = "Name one that is declared with a range, as in `round` or `Player.points`."
        raise mistake("wrong-change", written.span, message, hint)
    if not (bounds and isinstance(node.type, ast.RangeType)):
        message = f"`{node.type.span.text}` is not a range."
        raise mistake("bad-type", node.type.span, message, "Write its two ends, as in `0..9`.")
    store = found.store
    store.bounds = bounds
    if isinstance(store.initial, int):
        store.initial = min(max(store.initial, bounds[0]), bounds[1])


def complete(store: Store, node: ast.Store, cx: Context) -> None:
    if isinstance(node, ast.Clock):
        store.initial = expressions.fixed(node.seconds, cx, NUMBER)
        return
    if isinstance(node, ast.Zone) and node.contents:
        _set_start(store, ast.List(ast.span_of(node.contents), node.contents), cx)
    elif isinstance(node, ast.Variable) and node.start:
        _set_start(store, node.start, cx)
    elif store.unlimited:
        store.initial = store.type.kind.values
    for mark in node.marks:
        if isinstance(mark, ast.SeenBy | ast.Refills):
            _attach(store, mark, cx.inner())
        elif display.is_hint(mark):
            display.apply(store, mark)


def _set_start(store: Store, written: ast.Expression, cx: Context) -> None:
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

    uses_this = any(part.is_word("this") for part in ast.every_node(written))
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


def _attach(store: Store, mark: ast.SeenBy | ast.Refills, cx: Context) -> None:
    """Turns `seen by` or `refills from` into a routine over the store's indexes."""
    index = [Local(kind.name, Type(kind)) for kind in store.indexes]
    if store.is_field:
        cx.names["this"] = Value(index[0], index[0].type)
    routine = Routine(store.name, mark.span, isinstance(mark, ast.SeenBy), index)
    if isinstance(mark, ast.SeenBy):
        routine.result = Type(cx.checker.player, many=True)
        routine.body = [Return(mark.span, expressions.seats(mark.seats, cx))]
        store.seen_by = routine
    else:
        deck, pile = Get(store, tuple(index)), moves.zone(mark.zone, cx, store.type.kind)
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
