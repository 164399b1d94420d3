"""Checks an expression against the type that its place in the rulebook wants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...base.diagnostics import RulebookError, did_you_mean, mistake, nearest
from ...base.text import counted
from ...model.constants import NotConstant, constant
from ...model.expr import (
    EMPTY,
    NOTHING,
    Cond,
    Const,
    ConstantTable,
    Effect,
    Expr,
    Fault,
    Get,
    Let,
    Local,
    Op,
    op,
)
from ...model.tree import Sentence, Show, Vote
from ...model.types import FLAG, NONE, NUMBER, UNKNOWN, Datum, Kind, Type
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
from ..name_hints import likely_cause
from . import calls, functions, operators, presence, references


def meaning(node: ast.Expression, cx: Context, wanted: Type | None = None) -> Meaning:
    """What an expression stands for. `wanted` only settles names that could mean several."""
    match node:
        case ast.Name():
            return _name(node, cx, wanted)
        case ast.Number():
            return Value(Const(int(node.text)), NUMBER)
        case ast.String():
            return Value(Const(cx.checker.intern(plain_text(node))), Type(cx.checker.text))
        case ast.Brackets():
            return meaning(node.value, cx, wanted)
        case ast.Field():
            return references.field_of(meaning(node.holder, cx), node, cx)
        case ast.Index():
            return references.index(node, cx)
        case ast.Call() | ast.CallOver():
            return gives_value(node, calls.call(node, cx, wanted))
    return operators.operator(node, cx, wanted)


def _name(node: ast.Name, cx: Context, wanted: Type | None) -> Meaning:
    found = cx.find(node, wanted)
    if found is not None:
        return found
    match node.text:
        case "yes" | "no":
            return Value(Const(int(node.text == "yes")), FLAG)
        case "none":
            return Value(NOTHING, NONE)
        case "usual":
            return gives_value(node, calls.usual(node, None, cx))
        case "each" if wanted and wanted.kind.is_finite:
            copies = [(v,) * wanted.kind.members[v].copies for v in wanted.kind.values]
            return Value(joined([Const(part) for part in copies], node), wanted.listed)
    raise unknown_name(node, cx)


_DECLARE_IT = "Check the spelling, declare it, or `use` the module that has it."
_NAME_HINTS = {
    "it": "`it` is the item being tested, after `where`, `with most` or `sorted by`.",
    "this": "`this` is the member whose rule or phase is running, inside a `kind`.",
    "each": "`each` works where the kind is clear, as in a zone's contents. Name the kind here.",
    "true": "Write `yes`.",
    "false": "Write `no`.",
    "null": "Write `none`.",
    "player": "Name one, as in `for p in players:`, and then write `p`.",
}


def unknown_name(node: ast.Name, cx: Context, cure: str = _DECLARE_IT) -> RulebookError:
    """The mistake of an unknown name. `cure` is the hint if no likelier cause is found."""
    if any(not kind.members for kind in cx.checker.broken_kinds):
        return already_reported()  # it may be one of the members that could not be read
    word = node.text
    holders = [kind for kind, name in cx.checker.fields if name == word]
    holders += [kind for kind in cx.checker.kinds if word in kind.attributes]
    if word.casefold() in _NAME_HINTS:
        hint = _NAME_HINTS[word.casefold()]
    elif holders:
        who = "p" if holders[0].is_player else "it"
        hint = f"Each {holders[0].name} has its own `{word}`. Say whose, as in `{who}.{word}`."
    elif word[0].isdigit() and not nearest(word, cx.known_names()):
        hint = "After a number, leave a space or write `*`."
    elif word in functions.USAGE:
        hint = f"Write it with brackets: `{functions.USAGE[word]}`."
    elif cause := likely_cause(node, len(cx.checker.player.members) if cx.in_example else None):
        hint = cause
    else:
        hint = did_you_mean(word, {*cx.known_names(), *functions.USAGE}, cure)
    return mistake("unknown-name", node.span, f"Nothing here is called `{word}`.", hint)


def gives_value(node: ast.Node, result: Value | Expr) -> Value:
    if isinstance(result, Value):
        return result
    raise mistake(
        "no-value",
        node.span,
        f"`{node.span.text}` does something, but gives no value.",
        "Put it on a line of its own, or end that phase with `return VALUE`.",
    )


def as_value(found: Meaning, node: ast.Node, cx: Context) -> Value:
    if isinstance(found, Place) and not found.unbound:
        found = Value(found.cell, found.store.type)
    elif isinstance(found, Definition | Method):
        found = gives_value(node, calls.invoke(found, [], node, cx))
    elif isinstance(found, Kind) and found.is_finite:
        found = Value(Const(found.values), Type(found, many=True))
    if isinstance(found, Value):
        if found.type.optional and found.expr in cx.present:
            # A phase may have cleared it since the test, so it is still checked in play.
            return Value(op("present", found.expr, fault=missing(node)), found.type.item)
        return found
    text = node.span.text
    if isinstance(found, Place):
        hint = f"There is one for each {found.unbound[0].name}. Say which: `{text}[...]`."
    elif isinstance(found, Chart):
        hint = f"Say which entry: `{found.usage}`."
    elif isinstance(found, Vote):
        hint = f"Ask it something: `{text}.leaders` or `{text}.votes[option]`."
    elif isinstance(found, Board):
        hint = f"Ask it something, such as `{text}.next_to(place)`. Its places are `{found.kind}`."
    elif found is cx.checker.text:
        hint = "Put words in double quotes. For a player to type one, write `p writes NAME`."
    else:
        hint = "Write a value of that type here."
    raise mistake("not-a-value", node.span, f"`{text}` is not a value by itself.", hint)


def untested(found: Value) -> Value:
    """The value without the check in play that it is not none, for places that accept none."""
    if isinstance(found.expr, Op) and found.expr.name == "present":
        return Value(found.expr.args[0], found.type.or_none)
    return found


def missing(node: ast.Node) -> Fault:
    return Fault(f"`{node.span.text}` is none here.", node.span)


def value(node: ast.Expression, cx: Context, wanted: Type | None = None) -> Value:
    """The expression as a value of any type."""
    return as_value(meaning(node, cx, wanted), node, cx)


def typed(node: ast.Expression, cx: Context, wanted: Type) -> Expr:
    """The expression as a value of the wanted type, or raises."""
    return conform(value(node, cx, wanted), node, wanted)


def conform(found: Value, node: ast.Node, wanted: Type) -> Expr:
    """The value's expression if its type fits, or raises."""
    if wanted.accepts(found.type):
        return untested(found).expr if wanted.optional else found.expr
    if wanted.or_none.accepts(found.type) and presence.is_never_none(found.expr):
        # A loop may yet set a `let` to none, so it is still checked in play.
        return op("present", found.expr, fault=missing(node))
    raise mismatch(found, node, wanted)


def mismatch(found: Value, node: ast.Node, wanted: Type) -> RulebookError:
    """The mistake of writing `found` where `wanted` is needed, with the likeliest cure."""
    text = node.span.text
    if wanted.or_none.accepts(found.type) and found.type != NONE:
        return may_be_missing(node)
    needed = wanted if wanted == NONE else replace(wanted, optional=False)
    hint = f"Write {needed} here."
    numbers = [name for name, holds in found.type.kind.attributes.items() if holds == NUMBER]
    member = wanted.kind.find(node.text) if isinstance(node, ast.String | ast.Number) else None
    if member is not None and (name := wanted.kind.members[member].name).isdigit():
        hint = f"For the member, write `{wanted.kind.name}.{name}`."
    elif member is not None:
        hint = f"A member is written without quotes: `{wanted.kind.members[member].name}`."
    elif str(found.type) == str(needed):
        hint = f"Two kinds are called {wanted.kind.name}, in different files. Rename one of them."
    elif wanted.kind.folded and found.type.kind.span and not found.type.many:
        hint = f"For its name as a word, write `{text}.title`."
    elif wanted == NUMBER and numbers and not found.type.many:
        hint = f"Say which of its numbers, as in `{text}.{numbers[0]}`."
    elif node.is_word("players") and wanted.kind.is_player:
        hint = "Take them in turn with `for p in players:`, or at once with `together`."
    elif wanted == FLAG and isinstance(node, ast.Name) and node.text in found.type.kind.numbers:
        hint = f"Compare each side of an `or`, or write `... in [..., {text}]`."
    elif isinstance(node, ast.Range) and needed == NUMBER:
        message = f"This needs one Number, but `{text}` is a range of them."
        hint = f"Write `random({text})`, or let a player choose: `p chooses NAME from {text}`."
        return mistake("wrong-type", node.span, message, hint)
    elif found.type.many and not wanted.many and found.type.kind is wanted.kind:
        hint = f"Take one of them: `only({text}) otherwise ...`, or go through them with `for`."
        if isinstance(node, ast.WithMost | ast.WithLeast) or text.endswith(".leaders"):
            message = f"`{text}` may be several. What happens on a tie?"
            return mistake("forgotten-tie", node.span, message, hint)
    elif found.type.many and wanted == NUMBER:
        hint = f"For how many there are, write `count({text})`."
    elif found.type.many and wanted == FLAG:
        hint = f"Write `{text} is not empty`."
    elif wanted == FLAG:
        hint = f"Compare it with something, as in `{text} == ...`."
    elif wanted.many and found.type.kind is wanted.kind:
        hint = f"For a list of one, write `[{text}]`."
    message = f"This needs {needed}, but `{text}` is {found.type}."
    return mistake("wrong-type", node.span, message, hint)


def may_be_missing(node: ast.Node) -> RulebookError:
    return mistake(
        "may-be-missing",
        node.span,
        f"`{node.span.text}` may be none here.",
        "Say what happens then: add `otherwise ...`, or first test `is not none`.",
    )


def single(node: ast.Expression, cx: Context, wanted: Type | None = None) -> Value:
    """One value, which is neither a list nor possibly none."""
    found = value(node, cx, wanted)
    return Value(conform(found, node, found.type.item), found.type.item)


def listed(node: ast.Expression, cx: Context, wanted: Type | None = None) -> Value:
    found = value(node, cx, wanted and wanted.listed)
    if found.type.many:
        return found
    hint = f"For the numbers up to it, write `1..{node.span.text}`."
    if isinstance(node, ast.Subtract) and isinstance(node.left, ast.Number):
        hint = f"A range has two dots: `{node.left.text}..{node.right.span.text}`."
    raise mistake(
        "wrong-type",
        node.span,
        f"This needs a list or a zone, but `{node.span.text}` is {found.type}.",
        hint if found.type == NUMBER else "Name a zone, a kind, `players`, or a list in `[ ]`.",
    )


def spread(found: Value, node: ast.Node) -> Value:
    """A list as it is, or one value as a list of one."""
    if found.type.many:
        return found
    return Value(op("make", conform(found, node, found.type.item)), found.type.listed)


def seats(node: ast.Expression, cx: Context) -> Expr:
    """A player, a player who may be none, or a list of players, as a list."""
    wanted = Type(cx.checker.player, many=True)
    found = value(node, cx, wanted)
    if found.type == wanted.item.or_none:
        seat = Local("seat", found.type)
        return Let(seat, found.expr, Cond(op("equal", seat, NOTHING), EMPTY, op("make", seat)))
    return conform(spread(found, node), node, wanted)


def fixed(node: ast.Expression, cx: Context, wanted: Type) -> Datum:
    """The expression's value, which must be known before the game starts."""
    try:
        return constant(typed(node, cx, wanted))
    except NotConstant:
        raise mistake(
            "not-fixed",
            node.span,
            f"`{node.span.text}` cannot be worked out before the game starts, or is too large.",
            "Use numbers, options and members here, and do the rest in `setup`.",
        ) from None


def fixed_number(node: ast.Expression, cx: Context) -> int:
    found = fixed(node, cx, NUMBER)
    assert isinstance(found, int)
    return found


def plain_text(node: ast.String) -> str:
    for part in node.parts:
        if not isinstance(part, ast.Words):
            raise mistake(
                "fixed-text",
                part.span,
                "This text is fixed, so it cannot hold a value in braces.",
                "Use `say` to tell the table a value. For a real brace, write it twice.",
            )
    return "".join(part.text for part in node.parts if isinstance(part, ast.Words))


def sentence(node: ast.String | None, cx: Context) -> Sentence:
    pieces: list[str | Type] = []
    values: list[Expr] = []
    for part in node.parts if node else []:
        if isinstance(part, ast.Words):
            pieces.append(part.text)
        else:
            found = untested(value(part, cx))
            if (
                isinstance(part, ast.Call)
                and part.callee.is_word("openly")
                and len(part.arguments) == 1
            ):
                for told in found.expr.statements if isinstance(found.expr, Effect) else ():
                    if isinstance(told, Show):
                        told.label = Sentence()  # this sentence is its announcement
            pieces.append(found.type)
            values.append(found.expr)
    return Sentence(tuple(pieces), tuple(values))


def check_count(name: ast.Node, given: Sequence[ast.Node], called: str, wanted: list[str]) -> None:
    if len(given) != len(wanted):
        raise mistake(
            "argument-count",
            name.span,
            f"`{called}` takes {counted(len(wanted), 'value')}, but this gives {len(given)}.",
            f"Write `{called}({', '.join(wanted)})`." if wanted else f"Write just `{called}`.",
        )


def check_kind_known(found: Value, node: ast.Node) -> None:
    if found.type.kind is UNKNOWN:
        raise mistake(
            "unclear-type",
            node.span,
            f"It is not clear what kind of thing `{node.span.text}` stands for.",
            "Give it a type: `let best: Player or none = none`, or `let xs: list of Card = []`.",
        )


def attribute_table(kind: Kind, name: str, cx: Context) -> ConstantTable:
    if (kind, name) not in cx.checker.tables:
        holds = kind.attributes.get(name, NUMBER)
        if any(name not in member.attributes for member in kind.members) and name != "copies":
            unread = (() if holds.many else 0,) * len(kind.members)
            return ConstantTable(unread, holds)
        cx.checker.tables[kind, name] = ConstantTable(table_rows(kind, name), holds)
    return cx.checker.tables[kind, name]


def table_rows(kind: Kind, name: str) -> tuple[Datum, ...]:
    """For each member: an attribute, its copies, or the next (`+1`) or previous (`-1`) member."""
    if name not in ("+1", "-1"):
        return tuple(member.attributes.get(name, member.copies) for member in kind.members)
    values = kind.values
    following = {value: values[(at + int(name)) % len(values)] for at, value in enumerate(values)}
    return tuple(following.get(kind.plain(value), value) for value in range(len(kind.members)))


def overflow(node: ast.Node) -> Fault:
    return Fault("This number grows too large: the limit is about 9 billion billion.", node.span)


def too_long(node: ast.Node) -> Fault:
    return Fault("This list is too long, or repeats a negative number of times.", node.span)


def arithmetic(name: str, left: Expr, right: Expr, node: ast.Node) -> Op:
    return op(name, left, right, fault=overflow(node))


def joined(lists: list[Expr], node: ast.Node) -> Expr:
    return lists[0] if len(lists) == 1 else Op("join", tuple(lists), too_long(node))


def tested(test: Expr, outcome: bool) -> set[Expr]:
    """What is known not to be none once `test` has come out this way."""
    if not isinstance(test, Op):
        return set()
    if test.name == "not":
        return tested(test.args[0], not outcome)
    if test.name == ("and" if outcome else "or"):
        return set().union(*(tested(arg, outcome) for arg in test.args))
    if test.name == "equal" and not outcome and test.args[1] == NOTHING:
        return {test.args[0]}
    return set()


def is_unordered(found: Value) -> bool:
    return isinstance(found.expr, Get) and found.expr.store.is_zone
