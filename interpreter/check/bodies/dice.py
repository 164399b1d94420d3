"""Statements that roll dice. A roll is a draw from an endless supply of the die's faces."""

from __future__ import annotations

from ...base import limits
from ...base.diagnostics import mistake
from ...base.source import Span
from ...model.expr import ZERO, Expr, Fault, Get, Local, Store, acts, op
from ...model.tree import Assign, Do, Draw, Move, Statement
from ...model.types import NUMBER, Kind, Type
from ...syntax import nodes as ast
from ..context import Context
from . import expressions as ex
from . import moves


def _faces(kind: Kind, span: Span, cx: Context) -> Get:
    """The supply of one kind of die, made when it is first rolled. It lists each side once."""
    for store in cx.checker.stores:
        if store.is_dice and store.type.kind is kind:
            return Get(store)
    sides = sum(kind.members[face].copies for face in kind.values)
    if not 1 <= sides <= limits.LIST_LENGTH:
        message = f"A die has from 1 to {limits.LIST_LENGTH:,} sides, and {kind} has {sides:,}."
        raise mistake("out-of-range", span, message, "Each copy of each member is one side.")
    store = Store(f"{kind} faces", "pile", Type(kind, many=True), unlimited=True, quiet=True)
    store.initial = tuple(face for face in kind.values for _ in range(kind.members[face].copies))
    store.is_dice = kind.is_die = True
    cx.checker.stores.append(store)
    return Get(store)


def _tray(node: ast.Expression, cx: Context) -> Get:
    """The zone in which the dice land."""
    cure = "Dice land in a zone of faces. For one number, write `NAME = roll(6)`."
    tray = moves.zone(node, cx, if_variable=cure)
    if tray.store.unlimited:
        message = f"`{tray.store.name}` is unlimited, so dice would be lost in it."
        raise mistake("unlimited", node.span, message, "Roll into a pile without that mark.")
    if (kind := tray.store.type.kind).span is None:
        message = f"`{tray.store.name}` holds {kind}, which is not a kind of die."
        hint = "Declare the faces, as in `kind Die(pips: 1..6)`, or write `random(LIST)`."
        raise mistake("wrong-type", node.span, message, hint)
    if acts(tray):
        hint = "Name it first, with `let`."
        raise mistake("not-pure", node.span, "This would roll or reveal twice.", hint)
    return tray


def _throw(span: Span, tray: Get, lifted: Expr | None, count: Expr, cx: Context) -> list[Statement]:
    faces = _faces(tray.store.type.kind, span, cx)
    return [
        Move(span, tray, faces, lifted),
        Draw(span, faces, tray, count, False, "top", "top", None),
    ]


def roll(node: ast.Roll, cx: Context) -> list[Statement]:
    """`roll N into ZONE`: the dice take the place of any that lay there."""
    written = ex.value(node.count, cx, NUMBER)
    if written.type.kind is not NUMBER.kind:
        message = (
            f"`roll` needs to know how many dice, and `{node.count.span.text}` is {written.type}."
        )
        hint = f"To roll some again, write `reroll {node.target.span.text} keeping FACES`."
        raise mistake("wrong-type", node.count.span, message, hint)
    count = Local("dice", NUMBER)
    counted = Assign(node.span, count, ex.conform(written, node.count, NUMBER))
    return [counted, *_throw(node.span, _tray(node.target, cx), None, count, cx)]


def reroll(node: ast.Reroll, cx: Context) -> list[Statement]:
    """`reroll ZONE keeping FACES`. How many are rolled is read from the zone, as all can see it."""
    span, tray = node.span, _tray(node.target, cx)
    before, steps, lifted = Local("dice", NUMBER), list[Statement](), None
    if node.kept:
        faces = tray.store.type
        kept = Local("kept", faces)
        written = ex.spread(ex.value(node.kept, cx, faces), node.kept)
        fault = Fault(f"`{tray.store.name}` does not hold the dice that this keeps.", span)
        absent = op("within", op("length", op("without", kept, tray)), ZERO, ZERO, fault=fault)
        steps += [Assign(span, kept, ex.conform(written, node.kept, faces)), Do(span, absent)]
        lifted = op("without", tray, kept)
    steps.append(Assign(span, before, op("length", tray)))
    return [*steps, *_throw(span, tray, lifted, op("subtract", before, op("length", tray)), cx)]
