"""Operators: arithmetic, comparisons, logic, lists and filters."""

from __future__ import annotations

from ...base.diagnostics import did_you_mean, mistake
from ...model.expr import (
    EMPTY,
    NO,
    NOTHING,
    YES,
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
from ...syntax.nodes import Node
from ..context import Context, Value
from . import expressions as ex
from . import moves, statements

_RANKINGS: dict[str, Mode] = {"with_most": "most", "with_least": "least", "sorted_by": "sorted"}


def operator(node: Node, cx: Context, wanted: Type | None) -> Value:
    match node.kind:
        case "and" | "or":
            left = ex.typed(node[0], cx, FLAG)
            right = ex.typed(node[1], cx.knowing(ex.tested(left, node.kind == "and")), FLAG)
            return Value(op(node.kind, left, right), FLAG)
        case "not":
            return Value(op("not", ex.typed(node[0], cx, FLAG)), FLAG)
        case "compare":
            return Value(_compare(node, cx), FLAG)
        case "in" | "not_in" | "is" | "is_not":
            test = _contains(node, cx) if node.kind.endswith("in") else _is(node, cx)
            return Value(op("not", test) if "not" in node.kind else test, FLAG)
        case "negate":
            return Value(op("subtract", NO, ex.typed(node[0], cx, NUMBER)), NUMBER)
        case "add" | "subtract":
            return combine(node.kind, ex.value(node[0], cx, wanted), node[0], node[1], node, cx)
        case "multiply" | "divide" | "modulo" | "span":
            return _numeric(node, ex.typed(node[0], cx, NUMBER), ex.typed(node[1], cx, NUMBER))
        case "of":
            return moves.end_of_deck(node, cx) or _copies(node, cx, wanted)
        case "conditional":
            return _conditional(node, cx, wanted)
        case "otherwise":
            return _otherwise(node, cx, wanted)
        case "list":
            return _list(node, cx, wanted)
        case "list_over":
            return over("list", node[0], cx, wanted)
        case "starting_at":
            items = ex.listed(node[0], cx, wanted)
            start = ex.typed(node[1], cx, items.type.item)
            return Value(op("rotate", items.expr, start), items.type)
    return query(node, cx, wanted)


def query(node: Node, cx: Context, wanted: Type | None, alias: str = "it") -> Value:
    """A list with its filters and rankings. `alias` is the loop's own name for `it`."""
    if node.kind not in ("where", *_RANKINGS):
        return ex.listed(node, cx, wanted)
    items = query(node[0], cx, wanted, alias)
    inner = cx.inner(pure="a filter")
    item = inner.bind(alias, items.type.item)
    if alias == "it" or "it" not in cx.names:
        inner.names["it"] = inner.names[alias]
    if node.kind == "where":
        test = ex.typed(node[1], inner, FLAG)
        return Value(Loop("list", item, items.expr, test, item, node.span), items.type)
    key = ex.value(node[1], inner, NUMBER)
    rank = key.expr if key.type == FLAG else ex.conform(key, node[1], NUMBER)
    return Value(Loop(_RANKINGS[node.kind], item, items.expr, YES, rank, node.span), items.type)


def bind_item(name: str, items: Value, cx: Context) -> Local:
    """Names a list's items, keeping what its filter proved about them."""
    item = cx.bind(name, items.type.item)
    if isinstance(items.expr, Loop) and items.expr.value is items.expr.item:
        from_filter = ex.tested(items.expr.test, True)
        cx.present |= {substitute(known, {items.expr.item: item}) for known in from_filter}
    return item


def over(use: str, generator: Node, cx: Context, wanted: Type | None) -> Value:
    """`VALUE for NAME in LIST ...`, as a list, `sum`, `any` or `all`."""
    inner, clauses = cx, []
    for clause in generator.children[1:]:
        items = query(clause[1], inner, None, clause[0].text)
        ex.check_kind_known(items, clause[1])
        inner = inner.inner(pure="a list")
        clauses.append((bind_item(clause[0].text, items, inner), items.expr))
    mode: Mode
    if use == "list":
        found = ex.value(generator[0], inner, wanted and wanted.item)
        result = found.expr if found.type.many else ex.conform(found, generator[0], found.type.item)
        mode, gives = "flat" if found.type.many else "list", found.type.listed
    else:
        mode, gives = ("sum", NUMBER) if use == "sum" else ("any", FLAG)
        result = ex.typed(generator[0], inner, gives)
        result = op("not", result) if use == "all" else result
    for item, source in reversed(clauses):
        test, value = (result, YES) if mode == "any" else (YES, result)
        fault = {"sum": ex.overflow(generator), "flat": ex.too_long(generator)}.get(mode)
        result = Loop(mode, item, source, test, value, generator.span, fault)
        mode = "flat" if mode == "list" else mode
    return Value(op("not", result) if use == "all" else result, gives)


def combine(name: str, left: Value, left_node: Node, right: Node, node: Node, cx: Context) -> Value:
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
    joined = ex.joined([left.expr, more], node) if name == "add" else op("without", left.expr, more)
    return Value(joined, both)


def _numeric(node: Node, left: Expr, right: Expr) -> Value:
    if node.kind == "span":
        return Value(op("span", left, right, fault=ex.too_long(node)), NUMBER.listed)
    if node.kind == "multiply":
        return Value(ex.arithmetic("multiply", left, right, node), NUMBER)
    name = "modulo"
    if node.kind == "divide":
        rounding = node.parts[2]
        if rounding is None or rounding.text not in ("up", "down"):
            raise mistake(
                "rounding",
                node.span,
                "Numbers are whole, so a division must say how it rounds.",
                f"Write `{node[0].span.text} / {node[1].span.text} rounded down`, or `rounded up`.",
            )
        name = f"divide_{rounding.text}"
    return Value(op(name, left, right, fault=Fault("This divides by zero.", node.span)), NUMBER)


def _is_bare_member(node: Node, cx: Context) -> bool:
    scopes = [cx.scope, *cx.scope.uses]
    named = node.text in cx.names or any(node.text in scope.names for scope in scopes)
    return node.kind == "name" and not named


def pair(first: Node, second: Node, cx: Context, wanted: Type | None = None) -> tuple[Value, Value]:
    """Two values of one kind. Either may be what tells the kind of the other."""
    if _is_bare_member(first, cx) and not _is_bare_member(second, cx):
        right = ex.value(second, cx, wanted)
        return ex.value(first, cx, right.type), right
    left = ex.value(first, cx, wanted)
    return left, ex.value(second, cx, wanted if left.type.kind is UNKNOWN else left.type)


def _compare(node: Node, cx: Context) -> Expr:
    sign = node[1].text
    if sign in ("==", "!="):
        left, right = map(ex.untested, pair(node[0], node[2], cx))
        if common_type(left.type, right.type) is None:
            is_tie = node[0].span.text.endswith(".leaders") and right.type == left.type.item
            if left.type.many and (is_tie or right.type == NUMBER):
                ex.conform(left, node[0], right.type)
            hint = "Compare two things of the same kind."
            if left.type.many != right.type.many and left.type.kind is right.type.kind:
                hint = "To ask whether a list or zone holds something, write `THING in LIST`."
            raise mistake(
                "wrong-type",
                node.span,
                f"`{node[0].span.text}` is {left.type} and `{node[2].span.text}` is {right.type}, "
                "so they are never equal.",
                hint,
            )
        sides = [left.expr, right.expr]
        if ex.is_unordered(left) or ex.is_unordered(right):
            sides = [op("sort", side) for side in sides]
        test = op("same" if left.type.many else "equal", *sides)
        return test if sign == "==" else op("not", test)
    low, high = ex.typed(node[0], cx, NUMBER), ex.typed(node[2], cx, NUMBER)
    if sign in ("<", ">="):
        test = op("less", low, high)
    elif any(isinstance(part, Effect | Call) for part in descend(low)):
        first = Local("left", NUMBER)  # what happens on the left must happen first
        swapped = Let(first, low, op("less", high, first))
        return swapped if sign == ">" else op("not", swapped)
    else:
        test = op("less", high, low)
    return test if len(sign) == 1 else op("not", test)


def _contains(node: Node, cx: Context) -> Expr:
    item, items = pair(node[0], node[1], cx)
    whole = ex.conform(items, node[1], (items if items.type.many else item).type.listed)
    kind = item.type.kind if items.type.kind is UNKNOWN else items.type.kind
    if item.type.many:
        some = ex.conform(item, node[0], Type(kind, many=True))
        return op("equal", op("length", op("without", some, whole)), NO)
    return op("has", whole, ex.conform(item, node[0], Type(kind, optional=True)))


def _is(node: Node, cx: Context) -> Expr:
    found, word = ex.value(node[0], cx), node[1].text
    if word == "empty" and found.type.many:
        return op("equal", op("length", found.expr), NO)
    if word == "none" and ex.untested(found).type.optional:
        return op("equal", ex.untested(found).expr, NOTHING)
    text = node[0].span.text
    if word not in ("none", "empty"):
        hint = did_you_mean(word, ["none", "empty"], f"To compare, write `{text} == {word}`.")
        raise mistake("bad-test", node[1].span, "After `is` comes `empty` or `none`.", hint)
    hint = "Remove the test, or declare it with `or none`."
    if found.type.many or found.type.optional:
        hint = f"Write `{text} is {'empty' if found.type.many else 'none'}`."
    raise mistake("bad-test", node.span, f"`{text}` is {found.type}, so it is never {word}.", hint)


def _copies(node: Node, cx: Context, wanted: Type | None) -> Value:
    times = ex.typed(node[0], cx, NUMBER)
    items = ex.spread(ex.value(node[1], cx, wanted), node[1])
    return Value(op("repeat", items.expr, times, fault=ex.too_long(node)), items.type)


def _either(first: Value, second: Value, node: Node) -> Type:
    both = common_type(first.type, second.type)
    if both is None:
        ex.conform(second, node, first.type)
    assert both
    return both


def _conditional(node: Node, cx: Context, wanted: Type | None) -> Value:
    test = ex.typed(node[0], cx, FLAG)
    then = ex.value(node[1], cx.knowing(ex.tested(test, True)), wanted)
    otherwise = ex.value(node[2], cx.knowing(ex.tested(test, False)), wanted or then.type)
    return Value(Cond(test, then.expr, otherwise.expr), _either(then, otherwise, node[2]))


def _otherwise(node: Node, cx: Context, wanted: Type | None) -> Value:
    """The fallback for a value that is none, or for a list that is empty."""
    found = ex.untested(ex.value(node[0], cx, wanted))
    certain = found.type if found.type.many else found.type.item
    if node[1].kind == "fail":
        fallback = Value(Fail(Fault(ex.plain_text(node[1][0]), node[1].span)), certain)
    elif node[1].kind in ("leave", "stop"):
        if cx.pure not in (None, "a rule"):
            statements.forbid_in_pure(node[1], cx, f"`{node[1].span.text}`")
        escape = statements.statement(node[1], cx)
        fallback = Value(Effect(tuple(escape), EMPTY if certain.many else NO), certain)
    else:
        fallback = ex.value(node[1], cx, certain)
    held = Local("value", found.type)
    absent = op("equal", op("length", held), NO) if certain.many else op("equal", held, NOTHING)
    there = Value(held, certain)
    there = ex.spread(there, node[0]) if fallback.type.many else there
    gives = _either(there, fallback, node[1])
    return Value(Let(held, found.expr, Cond(absent, fallback.expr, there.expr)), gives)


def _list(node: Node, cx: Context, wanted: Type | None) -> Value:
    gives, parts = Type(UNKNOWN, many=True), []
    for part in node.listed(0):
        found = ex.spread(ex.value(part, cx, wanted if gives.kind is UNKNOWN else gives), part)
        gives = _either(Value(EMPTY, gives), found, part)
        parts.append(found.expr)
    if all(isinstance(part, Op) and part.name == "make" for part in parts):
        return Value(op("make", *(item for part in parts for item in children(part))), gives)
    return Value(ex.joined(parts, node), gives)
