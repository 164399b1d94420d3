"""`snapshot(...)`: one number for a whole position, so that a rulebook can tell when it recurs."""

from __future__ import annotations

from collections.abc import Sequence

from ...base import limits
from ...model.expr import NOTHING, YES, Cond, Const, Expr, Let, Local, Loop, op
from ...model.types import NUMBER, Type
from ...syntax import nodes as ast
from ..context import Context, Meaning, Place, Value
from . import expressions as ex


def snapshot(given: Sequence[ast.Expression], cx: Context) -> Value:
    parts = (_number(ex.meaning(node, cx), node, cx) for node in given)
    return Value(op("digest", op("make", *parts)), NUMBER)


def _number(found: Meaning, node: ast.Expression, cx: Context) -> Expr:
    """A number that stands for a value, or for what each member has."""
    if isinstance(found, Place) and found.unbound:
        member = Local("member", Type(found.unbound[0]))
        each = _number(Place(found.store, (*found.index, member)), node, cx)
        members = Const(member.type.kind.pieces)
        return op("digest", Loop("list", member, members, YES, each, node.span))
    value = ex.untested(ex.as_value(found, node, cx))
    if value.type.many:
        return op("digest", value.expr)
    if not value.type.optional:
        return value.expr
    held = Local("value", value.type)
    absent = Const(-1 if value.type.kind.is_finite else -limits.LARGEST_NUMBER)
    return Let(held, value.expr, Cond(op("equal", held, NOTHING), absent, held))
