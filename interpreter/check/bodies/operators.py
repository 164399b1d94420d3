"""Operators: arithmetic, comparisons, logic, lists and filters."""

from __future__ import annotations

from ...base.diagnostics import did_you_mean, mistake
from ...model.expr import (
    EMPTY,
    NOTHING,
    YES,
    ZERO,
    Call,
    Cond,
    Effect,
    Expr,
    Fail,
    Fault,
    Let,
    Local,
    Loop,
    Mode,
    Op,
    children,
    descend,
    op,
    substitute,
)
from ...model.types import FLAG, NUMBER, UNKNOWN, Type, common_type
from ...syntax import nodes as ast
from ..context import Context, Value
from . import copies, moves, statements, suppositions
from . import expressions as ex

_RANKINGS: dict[type[ast.Query], Mode]
_RANKINGS = {ast.WithMost: "most", ast.WithLeast: "least", ast.SortedBy: "sorted"}


def operator(node: ast.Expression, cx: Context, wanted: Type | None) -> Value:
    match node:
        case ast.And() | ast.Or():
            left = ex.typed(node.left, cx, FLAG)
            right = ex.typed(
                node.right, cx.knowing(ex.tested(left, isinstance(node, ast.And))), FLAG
            )
            return Value(op(node.rule, left, right), FLAG)
        case ast.Not():
            return Value(op("not", ex.typed(node.value, cx, FLAG)), FLAG)
        case ast.Compare():
            return Value(_compare(node, cx), FLAG)
        case ast.In() | ast.NotIn() | ast.Is():
            test = _is(node, cx) if isinstance(node, ast.Is) else _contains(node, cx)
            return Value(op("not", test) if isinstance(node, ast.NotIn | ast.IsNot) else test, FLAG)
        case ast.Negate():
            return Value(op("subtract", ZERO, ex.typed(node.value, cx, NUMBER)), NUMBER)
        case ast.Add() | ast.Subtract():
            return combine(
                node.rule, ex.value(node.left, cx, wanted), node.left, node.right, node, cx
            )
        case ast.Multiply() | ast.Divide() | ast.Modulo() | ast.Range():
            return _numeric(node, cx)
        case ast.Of():
            return moves.end_of_deck(node, cx) or _copies(node, cx, wanted)
        case ast.Conditional():
            return _conditional(node, cx, wanted)
        case ast.Supposing():
            return suppositions.supposing(node, cx, wanted)
        case ast.Otherwise():
            return _otherwise(node, cx, wanted)
        case ast.List():
            return _list(node, cx, wanted)
        case ast.ListOver():
            return over("list", node.generator, cx, wanted)
        case ast.StartingAt():
            items = ex.listed(node.items, cx, wanted)
            start = ex.typed(node.start, cx, items.type.item)
            return Value(op("rotate", items.expr, start), items.type)
    return query(node, cx, wanted)


def query(
    node: ast.Expression, cx: Context, wanted: Type | None, alias: ast.Name | str = "it"
) -> Value:
    """A list with its filters and rankings. `alias` is the loop's own name for `it`."""
    if not isinstance(node, ast.Query):
        return ex.listed(node, cx, wanted)
    items = query(node.items, cx, wanted, alias)
    inner = cx.inner(pure="a filter")
    item = inner.bind(alias, items.type.item)
    if "it" not in cx.names:
        inner.names["it"] = inner.names[item.name]
    if isinstance(node, ast.Where):
        test = ex.typed(node.key, inner, FLAG)
        return Value(Loop("list", item, items.expr, test, item, node.span), items.type)
    key = ex.value(node.key, inner, NUMBER)
    rank = key.expr if key.type in (FLAG, NUMBER.listed) else ex.conform(key, node.key, NUMBER)
    return Value(Loop(_RANKINGS[type(node)], item, items.expr, YES, rank, node.span), items.type)


def loop_items(name: ast.Name, node: ast.Expression, cx: Context) -> Value:
    """The list that `name` goes through, or is chosen from."""
    items = query(node, cx, None, name)
    ex.check_kind_known(items, node)
    return items


def bind_item(name: ast.Name, items: Value, cx: Context) -> Local:
    """Names a list's items, keeping what its filter proved about them."""
    item = cx.bind(name, items.type.item)
    if isinstance(items.expr, Loop) and items.expr.value is items.expr.item:
        from_filter = ex.tested(items.expr.test, True)
        cx.present |= {substitute(known, {items.expr.item: item}) for known in from_filter}
    return item


def over(use: str, generator: ast.Generator, cx: Context, wanted: Type | None) -> Value:
    """`VALUE for NAME in LIST ...`, as a list, `sum`, `any` or `all`."""
    inner, clauses = cx, []
    for clause in generator.clauses:
        items = loop_items(clause.name, clause.items, inner)
        inner = inner.inner(pure="a list")
        clauses.append((bind_item(clause.name, items, inner), items.expr))
    mode: Mode
    if use == "list":
        found = ex.value(generator.value, inner, wanted and wanted.item)
        result = (
            found.expr if found.type.many else ex.conform(found, generator.value, found.type.item)
        )
        mode, gives = "flat" if found.type.many else "list", found.type.listed
    else:
        mode, gives = ("sum", NUMBER) if use == "sum" else ("any", FLAG)
        result = ex.typed(generator.value, inner, gives)
        result = op("not", result) if use == "all" else result
    for item, source in reversed(clauses):
        test, value = (result, YES) if mode == "any" else (YES, result)
        fault = {"sum": ex.overflow(generator), "flat": ex.too_long(generator)}.get(mode)
        result = Loop(mode, item, source, test, value, generator.span, fault)
        mode = "flat" if mode == "list" else mode
    return Value(op("not", result) if use == "all" else result, gives)


def combine(
    name: str, left: Value, left_node: ast.Node, right: ast.Expression, node: ast.Node, cx: Context
) -> Value:
    """`+` and `-`, of numbers or of lists."""
    if not left.type.many:
        if left.type.kind not in (NUMBER.kind, UNKNOWN):
            raise mistake(
                "wrong-type",
                left_node.span,
                f"`{left_node.span.text}` is {left.type}, which cannot be added or taken away.",
                "Use numbers, or lists in `[ ]`. For the next player, write `after(p)`.",
            )
        amount = ex.conform(left, left_node, NUMBER)
        return Value(ex.arithmetic(name, amount, ex.typed(right, cx, NUMBER), node), NUMBER)
    other = ex.spread(ex.value(right, cx, left.type), right)
    both = common_type(left.type, other.type) or left.type
    if other.type.kind is NUMBER.kind and both.kind is not NUMBER.kind:
        ex.conform(left, left_node, NUMBER)
    more = ex.conform(other, right, both)
    if name == "add":
        return Value(ex.joined([left.expr, more], node), both)
    return Value(copies.overlap("without", left.expr, more, both.kind), both)


def _numeric(node: ast.Binary, cx: Context) -> Value:
    left, right = ex.typed(node.left, cx, NUMBER), ex.typed(node.right, cx, NUMBER)
    if isinstance(node, ast.Range):
        return Value(op("span", left, right, fault=ex.too_long(node)), NUMBER.listed)
    if isinstance(node, ast.Multiply):
        return Value(ex.arithmetic("multiply", left, right, node), NUMBER)
    name = "modulo"
    if isinstance(node, ast.Divide):
        rounding = node.rounding
        if rounding is None or rounding.text not in ("up", "down"):
            raise mistake(
                "rounding",
                node.span,
                "Numbers are whole, so a division must say how it rounds.",
                f"Write `{node.left.span.text} / {node.right.span.text} rounded down`, "
                "or `rounded up`.",
            )
        name = f"divide_{rounding.text}"
    return Value(op(name, left, right, fault=Fault("This divides by zero.", node.span)), NUMBER)


def _is_bare_member(node: ast.Node, cx: Context) -> bool:
    scopes = [cx.scope, *cx.scope.uses]
    taken = [cx.names, *(scope.names for scope in scopes)]
    return isinstance(node, ast.Name) and not any(node.text in names for names in taken)


def pair(
    first: ast.Expression, second: ast.Expression, cx: Context, wanted: Type | None = None
) -> tuple[Value, Value]:
    """Two values of one kind. Either may be what tells the kind of the other."""
    if _is_bare_member(first, cx) and not _is_bare_member(second, cx):
        right = ex.value(second, cx, wanted)
        return ex.value(first, cx, right.type), right
    left = ex.value(first, cx, wanted)
    return left, ex.value(second, cx, wanted if left.type.kind is UNKNOWN else left.type)


def _compare(node: ast.Compare, cx: Context) -> Expr:
    sign = node.sign.text
    if sign in ("==", "!="):
        left, right = map(ex.untested, pair(node.left, node.right, cx))
        if (both := common_type(left.type, right.type)) is None:
            is_tie = node.left.span.text.endswith(".leaders") and right.type == left.type.item
            if left.type.many and (is_tie or right.type == NUMBER):
                ex.conform(left, node.left, right.type)
            hint = "Compare two things of the same kind."
            if left.type.many != right.type.many and left.type.kind is right.type.kind:
                hint = "To ask whether a list or zone holds something, write `THING in LIST`."
            for word, other, named in ((left, right, node.right), (right, left, node.left)):
                if word.type.kind.folded and other.type.kind.span and not other.type.many:
                    hint = f"For its name as a word, write `{named.span.text}.title`."
            raise mistake(
                "wrong-type",
                node.span,
                f"`{node.left.span.text}` is {left.type} and "
                f"`{node.right.span.text}` is {right.type}, so they are never equal.",
                hint,
            )
        in_any_order = ex.is_unordered(left) or ex.is_unordered(right)
        equal = copies.equal_in_any_order if in_any_order else copies.equal
        test = equal(left.expr, right.expr, both)
        return test if sign == "==" else op("not", test)
    left, right = ex.value(node.left, cx, NUMBER), ex.value(node.right, cx, NUMBER)
    in_order = all(NUMBER.listed.accepts(side.type) for side in (left, right))
    holds, less = (NUMBER.listed, "precedes") if in_order else (NUMBER, "less")
    low, high = ex.conform(left, node.left, holds), ex.conform(right, node.right, holds)
    if sign in ("<", ">="):
        test = op(less, low, high)
    elif any(isinstance(part, Effect | Call) for part in descend(low)):
        first = Local("left", holds)  # what happens on the left must happen first
        swapped = Let(first, low, op(less, high, first))
        return swapped if sign == ">" else op("not", swapped)
    else:
        test = op(less, high, low)
    return test if len(sign) == 1 else op("not", test)


def _contains(node: ast.In | ast.NotIn, cx: Context) -> Expr:
    item, items = pair(node.left, node.right, cx)
    whole = ex.conform(items, node.right, (items if items.type.many else item).type.listed)
    kind = item.type.kind if items.type.kind is UNKNOWN else items.type.kind
    if item.type.many:
        some = ex.conform(item, node.left, Type(kind, many=True))
        return op("equal", op("length", copies.overlap("without", some, whole, kind)), ZERO)
    return copies.search("has", whole, ex.conform(item, node.left, Type(kind, optional=True)), kind)


def _is(node: ast.Is, cx: Context) -> Expr:
    found, word = ex.value(node.value, cx), node.word.text
    if word == "empty" and found.type.many:
        return op("equal", op("length", found.expr), ZERO)
    if word == "none" and ex.untested(found).type.optional:
        return op("equal", ex.untested(found).expr, NOTHING)
    text = node.value.span.text
    if word not in ("none", "empty"):
        hint = did_you_mean(word, ["none", "empty"], f"To compare, write `{text} == {word}`.")
        raise mistake("bad-test", node.word.span, "After `is` comes `empty` or `none`.", hint)
    hint = "Remove the test, or declare it with `or none`."
    if found.type.many or found.type.optional:
        hint = f"Write `{text} is {'empty' if found.type.many else 'none'}`."
    raise mistake("bad-test", node.span, f"`{text}` is {found.type}, so it is never {word}.", hint)


def _copies(node: ast.Of, cx: Context, wanted: Type | None) -> Value:
    times = ex.typed(node.left, cx, NUMBER)
    items = ex.spread(ex.value(node.right, cx, wanted), node.right)
    return Value(op("repeat", items.expr, times, fault=ex.too_long(node)), items.type)


def _either(first: Value, second: Value, node: ast.Node) -> Type:
    both = common_type(first.type, second.type)
    if both is None:
        raise ex.mismatch(second, node, first.type)
    return both


def _conditional(node: ast.Conditional, cx: Context, wanted: Type | None) -> Value:
    test = ex.typed(node.test, cx, FLAG)
    then = ex.value(node.then, cx.knowing(ex.tested(test, True)), wanted)
    otherwise = ex.value(node.otherwise, cx.knowing(ex.tested(test, False)), wanted or then.type)
    return Value(Cond(test, then.expr, otherwise.expr), _either(then, otherwise, node.otherwise))


def _otherwise(node: ast.Otherwise, cx: Context, wanted: Type | None) -> Value:
    """The fallback for a value that is none, or for a list that is empty."""
    found = ex.untested(ex.value(node.left, cx, wanted))
    certain = found.type if found.type.many else found.type.item
    if isinstance(node.right, ast.Fail):
        fallback = Value(Fail(Fault(ex.plain_text(node.right.reason), node.right.span)), certain)
    elif isinstance(node.right, ast.Leave | ast.Stop):
        if cx.pure not in (None, "a rule"):
            statements.forbid_in_pure(node.right, cx, f"`{node.right.span.text}`")
        escape = statements.statement(node.right, cx)
        fallback = Value(Effect(tuple(escape), EMPTY if certain.many else ZERO), certain)
    else:
        fallback = ex.value(node.right, cx, certain)
    held = Local("value", found.type)
    absent = op("equal", op("length", held), ZERO) if certain.many else op("equal", held, NOTHING)
    there = Value(held, certain)
    there = ex.spread(there, node.left) if fallback.type.many else there
    gives = _either(there, fallback, node.right)
    return Value(Let(held, found.expr, Cond(absent, fallback.expr, there.expr)), gives)


def _list(node: ast.List, cx: Context, wanted: Type | None) -> Value:
    gives, parts = Type(UNKNOWN, many=True), []
    for part in node.arguments:
        found = ex.spread(ex.value(part, cx, wanted if gives.kind is UNKNOWN else gives), part)
        gives = _either(Value(EMPTY, gives), found, part)
        parts.append(found.expr)
    if all(isinstance(part, Op) and part.name == "make" for part in parts):
        return Value(op("make", *(item for part in parts for item in children(part))), gives)
    return Value(ex.joined(parts, node), gives)
