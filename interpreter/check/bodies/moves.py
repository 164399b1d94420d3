"""Statements that move pieces: move, draw and shuffle."""

from __future__ import annotations

from ...base.diagnostics import mistake
from ...model.expr import NOTHING, ONE, ZERO, Cond, Expr, Get, Let, Local, Loop, Op, op
from ...model.tree import Assign, Draw, End, Move, Shuffle, Statement
from ...model.types import NUMBER, Kind
from ...syntax import nodes as ast
from ..context import Context, Place, Value
from . import copies
from . import expressions as ex


def zone(node: ast.Expression, cx: Context, kind: Kind | None = None, if_variable: str = "") -> Get:
    found = ex.meaning(node, cx)
    if not (isinstance(found, Place) and found.store.is_zone and not found.unbound):
        held = ex.as_value(found, node, cx).type
        hint = "Name a pile, deck or slot."
        if if_variable and isinstance(found, Place):
            hint = if_variable
        elif held.kind.is_player and not held.many:
            hint = f"Say which of the player's zones, as in `{node.span.text}.hand`."
        elif held == NUMBER:
            hint = "Change a number with `+=` and `-=`."
        raise mistake("not-a-zone", node.span, f"`{node.span.text}` is {held}, not a zone.", hint)
    if kind and found.store.type.kind is not kind:
        raise mistake(
            "wrong-type",
            node.span,
            f"`{node.span.text}` holds {found.store.type.kind}, so it has no place for {kind}.",
            f"Use a zone of {kind}.",
        )
    return found.cell


def _named_end(node: ast.Of, cx: Context) -> End | None:
    """The end in `top of DECK` or `bottom of DECK`, unless the rulebook has taken that word."""
    word = node.left
    if isinstance(word, ast.Leaf) and word.text in ("top", "bottom") and cx.find(word) is None:
        return "top" if word.text == "top" else "bottom"
    return None


def _deck(node: ast.Expression, cx: Context, kind: Kind | None = None) -> Get:
    found = zone(node, cx, kind)
    if found.store.shape != "deck":
        raise mistake(
            "not-a-deck",
            node.span,
            f"`{node.span.text}` is a {found.store.shape}, which has no order.",
            "Declare it as a `deck`. A draw from a pile is random without any shuffle.",
        )
    return found


def _end(node: ast.Expression, cx: Context, kind: Kind | None = None) -> tuple[Get, End]:
    if isinstance(node, ast.Of) and (end := _named_end(node, cx)):
        return _deck(node.right, cx, kind), end
    return zone(node, cx, kind), "top"


def end_of_deck(node: ast.Of, cx: Context) -> Value | None:
    """`top of DECK` or `bottom of DECK` as a value."""
    if not (end := _named_end(node, cx)):
        return None
    deck = _deck(node.right, cx)
    cx.checker.tops_read.setdefault(deck.store, node.span)
    return Value(op(end, deck), deck.store.type.item.or_none)


def _pieces(node: ast.Expression, source: Get, cx: Context) -> Expr:
    found = ex.value(node, cx, source.store.type)
    if found.type == NUMBER:
        raise mistake(
            "wrong-type",
            node.span,
            f"`move` needs to know which pieces, and `{node.span.text}` is only a number.",
            f"Write `move {node.span.text} of PIECE`, or `draw {node.span.text}` for any pieces.",
        )
    return ex.conform(ex.spread(found, node), node, source.store.type)


def move(node: ast.Move | ast.MoveAll, cx: Context) -> list[Statement]:
    source = zone(node.source, cx)
    kind = source.store.type.kind
    target, end = _end(node.target, cx, kind)
    if isinstance(node, ast.Move):
        pieces = _pieces(node.pieces, source, cx)
        if node.up_to and not source.store.unlimited:
            there = copies.overlap("common", pieces, source, kind)
            return [Move(node.span, source, target, there, end)]
        return copies.following(Move(node.span, source, target, pieces, end), node.pieces, cx)
    if source.store.unlimited:
        message = f"`{source.store.name}` is unlimited, so there is no moving all of it."
        raise mistake("unlimited", node.span, message, "Say how many to move.")
    if node.pieces is None:
        return [Move(node.span, source, target, None, end)]
    wanted = _pieces(node.pieces, source, cx)
    named, piece = Local("named", source.store.type), Local("it", source.store.type.item)
    matches = copies.search("has", named, piece, kind)
    if isinstance(wanted, Op) and wanted.name == "make" and len(wanted.args) == 1:
        named, wanted = Local("named", piece.type), wanted.args[0]
        matches = copies.equal(named, piece, piece.type)
    pieces = Let(named, wanted, Loop("list", piece, source, matches, piece, node.span))
    return [Move(node.span, source, target, pieces, end)]


def draw(node: ast.Draw, cx: Context) -> list[Statement]:
    source, source_end = _end(node.source, cx)
    target, end = _end(node.target, cx, source.store.type.kind)
    count, up_to = ex.typed(node.count, cx, NUMBER), bool(node.up_to)
    made = Draw(node.span, source, target, count, up_to, source_end, end, None)
    name, pieces = node.name, source.store.type
    if name is None:
        return [made]
    if count != ONE or not isinstance(node.count, ast.Number):
        made.into = cx.bind(name, pieces)
        return [made]
    made.into = Local(name.text, pieces)
    piece: Expr = op("at", made.into, ONE)
    if up_to:
        piece = Cond(op("equal", op("length", made.into), ZERO), NOTHING, piece)
    drawn = cx.bind(name, pieces.item.or_none if up_to else pieces.item)
    return [made, Assign(node.span, drawn, piece)]


def shuffle(node: ast.Shuffle, cx: Context) -> list[Statement]:
    return [Shuffle(node.span, _deck(node.deck, cx))]
