"""Dots and square brackets: attributes, a holder's zones and variables, indexes."""

from __future__ import annotations

from ...base.diagnostics import did_you_mean, mistake
from ...model.expr import Const, Fault, Lookup, Store, op
from ...model.geometry import PARTS
from ...model.tree import Vote
from ...model.types import NUMBER, Kind, Type
from ...syntax import nodes as ast
from ..context import (
    Board,
    Chart,
    Context,
    Definition,
    Meaning,
    Method,
    Place,
    Value,
    already_reported,
)
from ..declarations import charts, kinds
from . import copies, expressions, votes, writing


def field_of(holder: Meaning, node: ast.Field, cx: Context) -> Meaning:
    """What `HOLDER.NAME` means, given what the holder means."""
    name = node.name.text
    cx.checker.listener.field(holder, node.name, cx)
    if isinstance(holder, Vote):
        return votes.field(holder, node.name, cx)
    if isinstance(holder, Board) and name == "diagonal" and holder.diagonal:
        return holder.diagonal
    if isinstance(holder, Board) and name == "diagonal":
        message, hint = f"`{holder.name}` has no diagonals.", "Only a board of squares has them."
        raise mistake("unknown-field", node.name.span, message, hint)
    if isinstance(holder, Kind):
        if isinstance(store := cx.checker.fields.get((holder, name)), Store):
            cx.checker.used.add(store)
            return Place(store)
        return Value(Const(kinds.member_named(holder, name, node.name.span)), Type(holder))
    found = expressions.as_value(holder, node.holder, cx)
    kind = found.type.kind
    cx.checker.listener.field(found, node.name, cx)
    if found.type.many:
        whole = node.holder.span.text
        hint = f"Go through it with `for x in {whole}`, or take one: `only({whole}) otherwise ...`."
        if name in ("count", "size", "length"):
            hint = f"Write `count({whole})`."
        elif node.holder.span.text.endswith(".leaders"):
            expressions.conform(found, node.holder, found.type.item)
        raise mistake("wrong-type", node.span, f"`{whole}` is a list, so it has no `{name}`.", hint)
    if found.type.optional:
        found = Value(expressions.conform(found, node.holder, found.type.item), found.type.item)
    if name in kind.attributes or (name == "copies" and kind.is_finite):
        table = expressions.attribute_table(kind, name, cx)
        cx.checker.used.add((kind, name))
        return Value(Lookup(table, found.expr), table.type)
    owned = cx.checker.fields.get((kind, name))
    cx.checker.used.add(owned)
    if isinstance(owned, Store):
        return Place(owned, (copies.index(owned, found.expr, kind),))
    if isinstance(owned, Definition):
        return Method(owned, found)
    if owned or kind in cx.checker.broken_kinds:
        raise already_reported()
    if name == "title" and kind.is_finite and not kind.is_player:
        return Value(writing.title_of(found.expr, kind, cx), Type(cx.checker.text))
    known = [*kind.attributes, *(word for owner, word in cx.checker.fields if owner is kind)]
    holder_word = "player" if kind.is_player else kind.name
    cure = f"Declare it under `each {holder_word} has:`." if kind.is_finite else "Remove it."
    for board in cx.checker.boards:
        if name in PARTS and kind is board.kind and board.lattice:
            part = name[:-1].capitalize()
            cure = f"Declare them, as in `board all_{name} of {part}: {name} of {board.name}`."
    hint = did_you_mean(name, known, f"It has: {', '.join(known)}. {cure}" if known else cure)
    if isinstance(cx.scope.names.get(name), Place):
        hint = f"`{name}` belongs to the whole table. Write just `{name}`."
    message = f"`{node.holder.span.text}` is {found.type}, which has no `{name}`."
    raise mistake("unknown-field", node.name.span, message, hint)


def index(node: ast.Index, cx: Context) -> Meaning:
    holder, given = expressions.meaning(node.holder, cx), node.arguments
    if isinstance(holder, Chart):
        return charts.entry(holder, node, cx)
    if isinstance(holder, Place) and holder.unbound:
        if len(given) > len(holder.unbound):
            wanted = ", ".join(kind.name for kind in holder.unbound)
            raise mistake(
                "argument-count",
                node.span,
                f"`{node.holder.span.text}` has {len(holder.unbound)} in brackets, "
                f"not {len(given)}.",
                f"Write `{node.holder.span.text}[{wanted}]`.",
            )
        pairs = zip(given, holder.unbound, strict=False)
        more = (
            copies.index(holder.store, expressions.typed(part, cx, Type(kind)), kind)
            for part, kind in pairs
        )
        return Place(holder.store, (*holder.index, *more))
    items = expressions.as_value(holder, node.holder, cx)
    if not items.type.many or len(given) != 1:
        raise mistake(
            "wrong-type",
            node.span,
            f"`{node.holder.span.text}` is {items.type}, which does not take these brackets.",
            "Brackets pick one item of a list, or one of several zones or variables.",
        )
    fault = Fault(
        f"`{node.holder.span.text}` has no item at that place. Lists count from 1.", node.span
    )
    place = expressions.typed(given[0], cx, NUMBER)
    return Value(op("at", items.expr, place, fault=fault), items.type.item)
