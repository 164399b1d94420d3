"""The built-in functions."""

from __future__ import annotations

from collections.abc import Sequence

from ...base import limits
from ...base.diagnostics import mistake
from ...model.constants import NotConstant, constant
from ...model.expr import (
    NOTHING,
    ONE,
    YES,
    ZERO,
    Cond,
    Const,
    ConstantTable,
    Effect,
    Expr,
    Fault,
    Get,
    Let,
    Local,
    Lookup,
    Loop,
    descend,
    op,
)
from ...model.operations import BUILTINS
from ...model.tree import Roll, Sentence, Show
from ...model.types import FLAG, NUMBER, Type
from ...syntax import nodes as ast
from ..context import Context, Value
from . import copies, operators, presence, snapshots, statements
from . import expressions as ex

USAGE = {
    "count": "count(list)` or `count(list, item)",
    "sum": "sum(x.points for x in list)",
    "any": "any(TEST for x in list)",
    "all": "all(TEST for x in list)",
    "max": "max(a, b)` or `max(list)",
    "min": "min(a, b)` or `min(list)",
    "abs": "abs(number)",
    "first": "first(list)` or `first(list, how_many)",
    "last": "last(list)",
    "only": "only(list)",
    "after": "after(player)",
    "before": "before(player)",
    "snapshot": "snapshot(Square.piece, p)",
    "roll": "roll(6)",
    "random": "random(list)",
    "openly": 'openly(value)` or `openly(value, "What it is")',
    **{name: f"{name}({', '.join(['list', *how.then])})" for name, (_, how) in BUILTINS.items()},
}
_ARGUMENTS = {
    "count": (1, 2),
    "first": (1, 2),
    "openly": (1, 2),
    "max": (1, limits.EXPRESSION_DEPTH),
    "min": (1, limits.EXPRESSION_DEPTH),
    "snapshot": (1, limits.EXPRESSION_DEPTH),
    "any": (-1, -1),
    "all": (-1, -1),
    **{name: (1 + len(how.then),) * 2 for name, (_, how) in BUILTINS.items()},
}


def call(name: str, node: ast.Call | ast.CallOver, cx: Context, wanted: Type | None) -> Value:
    given = arguments(node)
    if isinstance(node, ast.CallOver) and name in ("sum", "any", "all"):
        return operators.over(name, node.generator, cx, None)
    fewest, most = _ARGUMENTS.get(name, (1, 1))
    if not fewest <= len(given) <= most:
        message = f"`{name}` does not take these values."
        raise mistake("argument-count", node.span, message, f"Write `{USAGE[name]}`.")
    match name:
        case "max" | "min":
            return _extreme(name, given, cx)
        case "abs":
            number = Local("number", NUMBER)
            size = op("greatest", number, op("subtract", ZERO, number))
            return Value(Let(number, ex.typed(given[0], cx, NUMBER), size), NUMBER)
        case "sum":
            item, numbers = Local("it", NUMBER), ex.typed(given[0], cx, NUMBER.listed)
            return Value(
                Loop("sum", item, numbers, YES, item, node.span, ex.overflow(node)), NUMBER
            )
        case "after" | "before":
            return _neighbour(given[0], 1 if name == "after" else -1, cx, wanted)
        case "roll" | "random":
            return _chance(name, node, given[0], cx, wanted)
        case "snapshot":
            return snapshots.snapshot(given, cx)
        case "openly":
            return _openly(node, given, cx, wanted)
        case _ if name in BUILTINS:
            return _operation(name, node, cx, wanted)
    return _of_list(name, given, cx, None if name == "count" else wanted)


def arguments(node: ast.Call | ast.CallOver) -> Sequence[ast.Expression]:
    """A call's arguments. `f(x for x in xs)` passes one list."""
    if isinstance(node, ast.Call):
        return node.arguments
    return [ast.ListOver(node.generator.span, node.generator)]


def _operation(name: str, node: ast.Call | ast.CallOver, cx: Context, wanted: Type | None) -> Value:
    """A function that is one operation, typed as its record says."""
    (operation, how), (first, *rest) = BUILTINS[name], arguments(node)
    items = ex.listed(first, cx, wanted if how.gives in ("list", "item") else None)
    types = {
        "list": items.type,
        "item": items.type.item.or_none,
        "number": NUMBER,
        "number or none": NUMBER.or_none,
        "flag": FLAG,
    }
    args = [ex.typed(arg, cx, types[sort]) for arg, sort in zip(rest, how.then, strict=True)]
    if name == "position":
        return Value(copies.search(name, items.expr, args[0], items.type.kind), types[how.gives])
    fault = Fault(f"`{name}` has no result here.", node.span) if operation.can_fail else None
    return Value(op(operation.name, items.expr, *args, fault=fault), types[how.gives])


def _of_list(name: str, given: Sequence[ast.Expression], cx: Context, wanted: Type | None) -> Value:
    items = ex.listed(given[0], cx, wanted)
    if len(given) == 2 and name == "first":
        return Value(op("take", items.expr, ex.typed(given[1], cx, NUMBER)), items.type)
    if len(given) == 2:
        item = ex.typed(given[1], cx, items.type.item.or_none)
        return Value(copies.search("count_of", items.expr, item, items.type.kind), NUMBER)
    if name == "count":
        return Value(op("length", items.expr), NUMBER)
    held = Local("items", items.type)
    size = op("length", held)
    if name != "only" and presence.has_items(items.expr):
        end = op("at", held, size if name == "last" else ONE)
        return Value(Let(held, items.expr, end), items.type.item.or_none)
    found = op("equal", size, ONE) if name == "only" else op("less", ZERO, size)
    item = op("at", held, size if name == "last" else ONE)
    return Value(Let(held, items.expr, Cond(found, item, NOTHING)), items.type.item.or_none)


def _never_empty(items: Expr) -> bool:
    if isinstance(items, Loop):
        return items.mode == "list" and items.test == YES and _never_empty(items.source)
    return isinstance(items, Const) and bool(items.value)


def _extreme(name: str, given: Sequence[ast.Expression], cx: Context) -> Value:
    if len(given) == 1:
        numbers = ex.typed(given[0], cx, NUMBER.listed)
        extreme = op("highest" if name == "max" else "lowest", numbers)
        return Value(extreme, NUMBER if _never_empty(numbers) else NUMBER.or_none)
    result = ex.typed(given[0], cx, NUMBER)
    for other in given[1:]:
        result = op("greatest" if name == "max" else "least", result, ex.typed(other, cx, NUMBER))
    return Value(result, NUMBER)


def _neighbour(node: ast.Expression, step: int, cx: Context, wanted: Type | None) -> Value:
    found = ex.single(node, cx, wanted)
    kind = found.type.kind
    if not kind.is_finite or not kind.values:
        ex.conform(found, node, Type(cx.checker.player))
    name = f"{step:+}"
    table = cx.checker.tables.setdefault(
        (kind, name), ConstantTable(ex.table_rows(kind, name), found.type)
    )
    return Value(Lookup(table, found.expr), found.type)


def _chance(
    name: str, node: ast.Node, argument: ast.Expression, cx: Context, wanted: Type | None
) -> Value:
    statements.forbid_in_pure(node, cx, f"`{name}`")
    is_die = name == "roll"
    options: Expr
    if is_die:
        sides, gives = ex.typed(argument, cx, NUMBER), NUMBER
        options = op("span", ONE, sides, fault=Fault("This die has too many sides.", node.span))
        try:
            stream = f"die {constant(sides)}"
        except NotConstant:
            stream = "die"
    else:
        items = ex.listed(argument, cx, wanted)
        ex.check_kind_known(items, argument)
        options, gives = items.expr, items.type.item
        named = [part.store.name for part in descend(options) if isinstance(part, Get)]
        stream = f"random {min(named, default=gives.kind.name)}"
    result = Local("outcome", gives)
    return Value(Effect((Roll(node.span, result, options, stream, is_die),), result), gives)


def _openly(
    node: ast.Node, given: Sequence[ast.Expression], cx: Context, wanted: Type | None
) -> Value:
    statements.forbid_in_pure(node, cx, "`openly`")
    found = ex.value(given[0], cx, wanted)
    label = Sentence((given[0].span.text,))
    if len(given) == 2:
        if not isinstance(given[1], ast.String):
            raise ex.mismatch(Value(Const(0), NUMBER), given[1], Type(cx.checker.text))
        label = ex.sentence(given[1], cx)
    told = Local("told", found.type)
    show = Show(node.span, found.expr, found.type, label, None, told)
    return Value(Effect((show,), told), found.type)
