"""Enough of an expression's type to choose its nouns. The checker has already passed it."""

from __future__ import annotations

from ...check.context import Board, Chart, Definition, Place, Value
from ...model.expr import Store
from ...model.types import FLAG, NUMBER, Kind, Type
from ...syntax import nodes as ast
from .context import Argument, Context, Local

_TESTS = ast.Or | ast.And | ast.Not | ast.Compare | ast.Is | ast.In | ast.NotIn
_NUMBERS = ast.Number | ast.Multiply | ast.Divide | ast.Modulo | ast.Negate


def written(node: ast.WrittenType, cx: Context) -> Type | None:
    """A parameter's type. None if it stands for any kind, or is a rule or phase."""
    match node:
        case ast.OptionalType():
            return written(node.type, cx)
        case ast.RangeType():
            return NUMBER
        case ast.ListType() | ast.ZoneType():
            return Type(cx.kind(node.kind.text) or Kind("Piece"), many=True)
        case ast.VoteType():
            return Type(cx.kind(node.kind.text) or Kind("Option"))
        case ast.Name():
            return Type(cx.kind(node.text) or Kind("Piece"))
    return None


def item_of(node: ast.Expression, cx: Context) -> Type | None:
    """The type of one item of a list."""
    holds = type_of(node, cx)
    return holds and holds.item


def is_flag(node: ast.Expression, cx: Context) -> bool:
    """Whether it is a yes or a no."""
    return item_of(node, cx) == FLAG and not is_list(node, cx)


def is_list(node: ast.Expression, cx: Context) -> bool:
    """Whether it is known to be a list or a zone."""
    holds = type_of(node, cx)
    return bool(holds and holds.many)


def field_of(node: ast.Field, cx: Context) -> Store | Definition | None:
    """The zone, variable, rule or phase that follows a dot."""
    holder = item_of(node.holder, cx)
    found = cx.rules.checker.fields.get((holder.kind, node.name.text)) if holder else None
    return found if isinstance(found, Store | Definition) else None


def store_of(node: ast.Expression, cx: Context) -> Store | None:
    """The zone or variable that an expression names."""
    node, cx = cx.resolved(node)
    if isinstance(node, ast.Index):
        store = store_of(node.holder, cx)
        return store if store and _open_indexes(node.holder, store, cx) else None
    found = field_of(node, cx) if isinstance(node, ast.Field) else cx.meaning(node)
    return found.store if isinstance(found, Place) else found if isinstance(found, Store) else None


def _open_indexes(node: ast.Expression, store: Store, cx: Context) -> int:
    node, cx = cx.resolved(node)
    if isinstance(node, ast.Index):
        return _open_indexes(node.holder, store, cx) - len(node.arguments)
    has_holder = isinstance(node, ast.Field) and not isinstance(cx.meaning(node.holder), Kind)
    return len(store.indexes) - has_holder


def routine_of(node: ast.Expression, cx: Context) -> Definition | None:
    """The rule or phase that an expression calls, with or without brackets."""
    node, cx = cx.resolved(node.callee if isinstance(node, ast.Call) else node)
    found = field_of(node, cx) if isinstance(node, ast.Field) else cx.meaning(node)
    return found if isinstance(found, Definition) else None


def board_of(node: ast.Expression, cx: Context) -> Board | None:
    """The board in `sea`, `ocean.diagonal` or `p.farm`."""
    node, cx = cx.resolved(node)
    if isinstance(found := cx.meaning(node), Board):
        return found
    if isinstance(node, ast.Field) and not field_of(node, cx):
        if node.name.text == "diagonal":
            return board_of(node.holder, cx)
        return next((b for b in cx.rules.checker.boards if b.name == node.name.text), None)
    return None


def is_vote(node: ast.Expression, cx: Context) -> bool:
    """Whether it names a vote."""
    found = cx.meaning(node)
    return isinstance(found, Local) and found.is_vote


def over(generator: ast.Generator, cx: Context) -> Context:
    """The context of a generator's value."""
    for clause in generator.clauses:
        _, cx = cx.binding(clause.name.text, item_of(clause.items, cx), in_loop=True)
    return cx


def type_of(node: ast.Expression, cx: Context) -> Type | None:
    """None if it cannot be told."""
    node, cx = cx.resolved(node)
    if store := store_of(node, cx):
        return store.type
    if definition := routine_of(node, cx):
        return _result(definition, node, cx)
    match node:
        case _ if isinstance(node, _TESTS):
            return FLAG
        case _ if isinstance(node, _NUMBERS):
            return NUMBER
        case ast.Name():
            return _of_name(node, cx)
        case ast.String():
            return Type(cx.rules.checker.text)
        case ast.Range():
            return NUMBER.listed
        case ast.Query() | ast.StartingAt():
            return _listed(type_of(node.items, cx))
        case ast.Conditional():
            return type_of(node.then, cx) or type_of(node.otherwise, cx)
        case ast.Supposing():
            return type_of(node.value, cx)
        case ast.Of():
            is_end = node.left.is_word("top") or node.left.is_word("bottom")
            return item_of(node.right, cx) if is_end else _listed(type_of(node.right, cx))
        case ast.Binary():
            holds = type_of(node.left, cx) or type_of(node.right, cx)
            return _listed(holds) if is_list(node.right, cx) else holds
        case ast.List():
            return _listed(next(filter(None, (type_of(n, cx) for n in node.arguments)), None))
        case ast.ListOver():
            return _listed(type_of(node.generator.value, over(node.generator, cx)))
        case ast.CallOver():
            as_list = ast.ListOver(node.span, node.generator)
            return _of_call(ast.Call(node.span, node.callee, (as_list,)), cx)
        case ast.Index():
            chart = cx.meaning(node.holder)
            return chart.entries.type if isinstance(chart, Chart) else item_of(node.holder, cx)
        case ast.Field():
            return _of_field(node, cx)
        case ast.Call():
            return _of_call(node, cx)
    return None


def _listed(holds: Type | None) -> Type | None:
    return holds and holds.listed


def _of_name(node: ast.Name, cx: Context) -> Type | None:
    found = cx.meaning(node)
    if isinstance(found, Local | Value):
        return found.type
    if isinstance(found, Kind | Board):
        return Type(found if isinstance(found, Kind) else found.kind, many=True)
    return FLAG if node.text in ("yes", "no") else None


def _result(definition: Definition, node: ast.Expression, cx: Context) -> Type | None:
    results = [routine.result for routine in definition.instances.values() if routine]
    if len(set(results)) > 1 and isinstance(node, ast.Call):  # it takes any kind
        given = {holds.kind for part in node.arguments if (holds := type_of(part, cx))}
        results.sort(key=lambda result: not result or result.kind not in given)
    return next(iter(results), None)


def _of_field(node: ast.Field, cx: Context) -> Type | None:
    name, holder = node.name.text, item_of(node.holder, cx)
    if is_vote(node.holder, cx):
        listed = Type(cx.rules.checker.player) if name == "voters" else holder
        return NUMBER if name in ("votes", "cast") else _listed(listed)
    if holder and name in holder.kind.attributes:
        return holder.kind.attributes[name]
    if board := board_of(node, cx):
        return Type(board.kind, many=True)
    if isinstance(cx.meaning(node.holder), Kind):
        return holder
    return {"title": Type(cx.rules.checker.text), "copies": NUMBER}.get(name)


def _of_call(node: ast.Call, cx: Context) -> Type | None:
    callee, given = node.callee, node.arguments
    if isinstance(callee, ast.Field) and (board := board_of(callee.holder, cx)):
        if callee.name.text in ("distance", "longest_route"):
            return NUMBER
        if callee.name.text == "lines":
            line = Kind("Line", attributes={"squares": Type(board.kind, many=True)})
            return Type(line, many=True)
        return Type(board.kind, many=callee.name.text != "step")
    name = callee.text if isinstance(callee, ast.Name) else ""
    found = cx.find(name)
    if isinstance(found, Kind):
        return Type(found)
    if isinstance(found, Local | Argument):
        return found.type if name == "usual" and isinstance(found, Local) else None
    if name in ("any", "all"):
        return FLAG
    if name in ("first", "last", "only", "random") and len(given) == 1:
        return item_of(given[0], cx)
    if name in ("first", "distinct", "reversed", "after", "before", "openly"):
        return type_of(given[0], cx)
    return NUMBER
