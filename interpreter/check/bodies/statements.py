"""Checks statements: variables, branches, loops and secret blocks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from ...base import limits
from ...base.diagnostics import mistake
from ...base.source import Span
from ...model.expr import (
    NO,
    YES,
    Call,
    Const,
    Effect,
    Expr,
    Fail,
    Fault,
    Get,
    Let,
    Local,
    Loop,
    descend,
    op,
)
from ...model.tree import (
    Arm,
    Assign,
    Decide,
    Do,
    EndGame,
    For,
    If,
    Repeat,
    Return,
    Rounds,
    Say,
    Sealed,
    Sentence,
    Show,
    Statement,
    Stop,
    Turns,
    statements_in,
)
from ...model.types import FLAG, NUMBER, Type
from ...syntax.nodes import Node
from ..context import BROKEN, Context, Definition, Method, Place, Value
from ..declarations.declared_types import written_type
from . import calls, decisions, examples, moves, operators, votes
from . import expressions as ex

_PURE = ("let", "assign", "increase", "decrease", "if", "for", "return", "leave", "stop", "fail")


@dataclass(eq=False)
class Placeholder(Statement):
    """Stands where a statement had a mistake."""


def has_gap(body: list[Statement]) -> bool:
    return any(isinstance(part, Placeholder) for part in statements_in(body))


def block(node: Node, cx: Context) -> list[Statement]:
    cx.checker.statement_count += len(node.parts)
    if cx.checker.statement_count > limits.PROGRAM_SIZE:
        message = f"Written out in full, the game has more than {limits.PROGRAM_SIZE:,} steps."
        cx.checker.give_up("program-too-large", node.span, message, "Simplify it.")
    inner, body = cx.inner(), list[Statement]()
    for part in node.children:
        with cx.checker.recovering(partial(_skip, part, inner, body)):
            body += statement(part, inner)
    return body


def _skip(node: Node, cx: Context, body: list[Statement]) -> None:
    """After a mistake, silences the names that the line would bind and checks its blocks."""
    body.append(Placeholder(node.span))
    waiting, blocks = [node], []
    binding = {"let": 0, "for": 0, "turns": 0, "together": 0, "vote": 0, "race": 0, "draw": 4}
    binding |= {"ballot": 0, "pick": 1, "order": 0, "split": 1}
    for part in waiting:
        if part.kind == "block":
            blocks.append(part)
            continue
        waiting += part.children
        if part.kind in binding and (name := part.parts[binding[part.kind]]):
            cx.names[name.text] = BROKEN
    if node.kind != "ballot":
        for inner in blocks:
            block(inner, replace(cx, in_loop=True))


def forbid_in_pure(node: Node, cx: Context, what: str) -> None:
    if cx.pure or cx.routine is None:
        hint = "Do it on a line of its own first, with `let`, and use the result here."
        raise mistake(
            "not-pure",
            node.span,
            f"{what} makes something happen, and {cx.pure or 'a declaration'} can only look.",
            "Make this a `phase`." if cx.pure == "a rule" else hint,
        )


def statement(node: Node, cx: Context) -> list[Statement]:
    if node.kind not in _PURE:
        forbid_in_pure(node, cx, "This line")
    span = node.span
    match node.kind:
        case "let":
            return [_let(node, cx)]
        case "assign" | "increase" | "decrease":
            return _assign(node, cx)
        case "do":
            return _do(node[0], cx)
        case "move" | "move_all":
            return moves.move(node, cx)
        case "draw":
            return moves.draw(node, cx)
        case "shuffle":
            return moves.shuffle(node, cx)
        case "show":
            found, label = ex.value(node[0], cx), Sentence((node[0].span.text,))
            return [Show(span, found.expr, found.type, label, ex.seats(node[1], cx))]
        case "say":
            return [Say(span, ex.sentence(node[0], cx))]
        case "spend":
            return _spend(node, cx)
        case "fail":
            return [Do(span, Fail(Fault(ex.plain_text(node[0]), span)))]
        case "return" | "leave" | "stop" | "end_game":
            return [_leave(node, cx)]
        case "if":
            return [_if(node, cx)]
        case "for" | "repeat" | "repeat_times" | "repeat_until":
            return [_loop(node, cx)]
        case "turns":
            return _turns(node, cx)
        case "together" | "secretly":
            return [_sealed(node, cx)]
        case "vote" | "ballot":
            return votes.vote(node, cx)
        case "cast":
            return votes.cast(node, cx)
        case "decision":
            return [decisions.decision(node, cx)]
    return examples.script(node, cx)


def _let(node: Node, cx: Context) -> Statement:
    if written := node.parts[1]:
        holds = written_type(written, cx)
        found = Value(ex.typed(node[2], cx, holds), holds)
    else:
        found = ex.value(node[2], cx)
        ex.check_kind_known(found, node[2])
    return Assign(node.span, cx.bind(node[0].text, found.type), found.expr)


def _target(node: Node, cx: Context) -> Local | Get:
    text = node.span.text
    if node.kind == "name" and cx.find(node) is None:
        unknown = ex.unknown_name(node, cx)
        if not unknown.diagnostics:
            raise unknown
        error = unknown.diagnostics[0]
        fresh = (
            f"Introduce it first with `let {text} = ...`, or declare `{text}: Number` at the top."
        )
        hint = fresh if error.hint.startswith("Check") else error.hint
        raise mistake(error.code, error.span, error.message, hint)
    found = ex.meaning(node, cx)
    if isinstance(found, Value) and isinstance(found.expr, Local):
        if cx.sealed is not None and found.expr in cx.sealed:
            raise mistake(
                "leaves-secret-block",
                node.span,
                f"`{text}` comes from outside this secret block, so it cannot be changed in it.",
                "Keep the result in a variable under `each player has:`.",
            )
        found.expr.reassigned = True
        return found.expr
    if isinstance(found, Place):
        ex.as_value(found, node, cx)
        if not found.store.is_zone and not found.store.internal:
            forbid_in_pure(node, cx, "Changing a variable")
            return found.cell
    is_zone = isinstance(found, Place) and found.store.is_zone
    raise mistake(
        "cannot-assign",
        node.span,
        f"`{text}` is a zone, and pieces only move." if is_zone else f"`{text}` cannot be changed.",
        "Use `move` or `draw`."
        if is_zone
        else "Only variables change. Attributes, options and rules are fixed.",
    )


def _assign(node: Node, cx: Context) -> list[Statement]:
    target = _target(node[0], cx)
    holds = target.type if isinstance(target, Local) else target.store.type
    if node.kind == "assign":
        found = ex.value(node[1], cx, holds)
    else:
        current = ex.value(node[0], cx)
        if isinstance(target, Get) and any(isinstance(part, Effect) for part in descend(target)):
            hint = "Name it first, with `let`."
            raise mistake("not-pure", node[0].span, "This would roll or reveal twice.", hint)
        name = "add" if node.kind == "increase" else "subtract"
        found = operators.combine(name, current, node[0], node[1], node, cx)
    value = ex.conform(found, node[1], holds)
    if isinstance(target, Get) and (bounds := target.store.bounds):
        message = f"`{target.store.name}` must stay from {bounds[0]} to {bounds[1]}."
        value = op("within", value, *map(Const, bounds), fault=Fault(message, node.span))
    cx.present = frozenset(known for known in cx.present if target not in descend(known))
    if holds.optional and not found.type.optional:
        cx.present |= {target}
    return [Assign(node.span, target, value)]


def _do(node: Node, cx: Context) -> list[Statement]:
    made: Value | Expr | None = None
    if node.kind in ("call", "call_over"):
        made = calls.call(node, cx, None)
    elif node.text in ("nothing", "usual") and cx.find(node) is None:
        if node.text == "nothing":
            return []
        made = calls.usual(node, None, cx)
    elif isinstance(found := ex.meaning(node, cx), Definition | Method):
        made = calls.invoke(found, [], node, cx)
    expr = made.expr if isinstance(made, Value) else made
    if isinstance(expr, Effect) or (isinstance(expr, Call) and not expr.routine.is_rule):
        return [Do(node.span, expr)]
    raise mistake(
        "does-nothing",
        node.span,
        f"`{node.span.text}` is only a value, so this line does nothing.",
        "Use it in a statement, such as `let NAME = ...` or `if ...:`.",
    )


def _spend(node: Node, cx: Context) -> list[Statement]:
    clocks = [Get(store) for store in cx.checker.stores if store.is_clock]
    if not clocks:
        hint = "Declare one, as in `clock time_left: 300 seconds`."
        raise mistake("misplaced", node.span, "This game has no clock to spend time on.", hint)
    amount = Local("seconds", NUMBER)
    run_down: list[Statement] = [
        Assign(node.span, clock, op("greatest", NO, ex.arithmetic("subtract", clock, amount, node)))
        for clock in clocks
    ]
    return [
        Assign(node.span, amount, op("greatest", NO, ex.typed(node[0], cx, NUMBER))),
        If(node.span, [Arm(node.span, op("not", Get(cx.checker.real_clock)), run_down)]),
    ]


def _leave(node: Node, cx: Context) -> Statement:
    if node.kind == "stop":
        if cx.in_loop:
            return Stop(node.span)
        hint = "To leave a phase, write `return`. To finish the game, write `end game`."
        raise mistake("misplaced", node.span, "`stop` ends a loop, and this is not in one.", hint)
    if node.kind == "end_game":
        reason = ex.plain_text(node[0]) if node.parts[0] else "The game is over"
        return EndGame(node.span, Const(cx.checker.intern(reason)))
    if cx.sealed is not None or cx.in_example:
        raise mistake(
            "leaves-secret-block",
            node.span,
            "`return` cannot leave a secret block or an example.",
            "Use `if` to skip the rest, or put these lines in a phase of their own.",
        )
    assert cx.routine
    found = ex.value(node[0], cx, cx.routine.result) if node.children else None
    cx.results.append((node.span, found.type if found else None))
    return Return(node.span, found.expr if found else None)


def may_continue(body: list[Statement]) -> bool:
    """Whether play can reach the line after this block."""
    last = body[-1] if body else None
    if isinstance(last, If):
        return any(map(may_continue, last.blocks()))
    if isinstance(last, Decide):
        ways = [action.body for action in last.actions]
        ways += [last.otherwise or []] if last.may_pass or last.otherwise is not None else []
        return any(map(may_continue, ways))
    if isinstance(last, Repeat):
        return any(isinstance(part, Stop) for part in statements_in(last.body))
    failing = isinstance(last, Do) and isinstance(last.value, Fail)
    return not (failing or isinstance(last, Return | Stop | EndGame))


def _if(node: Node, cx: Context) -> Statement:
    made, rest, all_leave = If(node.span, []), cx, True
    for part in node.children:
        if part.kind == "else":
            made.otherwise = block(part[0], rest)
            continue
        test = ex.typed(part[0], rest, FLAG)
        made.arms.append(
            Arm(part[0].span, test, block(part[1], rest.knowing(ex.tested(test, True))))
        )
        rest = rest.knowing(ex.tested(test, False))
        all_leave = all_leave and not may_continue(made.arms[-1].body)
        if all_leave:
            cx.present = rest.present
    return made


def when(span: Span, test: Expr, *body: Statement) -> If:
    return If(span, [Arm(span, test, list(body))])


def _loop(node: Node, cx: Context) -> Statement:
    inner = replace(cx.inner(), in_loop=True)
    if node.kind == "for":
        items = operators.query(node[1], cx, None, node[0].text)
        ex.check_kind_known(items, node[1])
        item = operators.bind_item(node[0].text, items, inner)
        return For(node.span, item, items.expr, block(node[2], inner))
    if node.kind == "repeat_times":
        rounds = op("span", YES, ex.typed(node[0], cx, NUMBER), fault=ex.too_long(node[0]))
        return Rounds(node.span, Local("round", NUMBER), rounds, block(node[1], inner))
    if node.kind == "repeat":
        return Repeat(node.span, block(node[0], inner))
    done = ex.typed(node[0], cx, FLAG)
    body = block(node[1], inner.knowing(ex.tested(done, False)))
    return Repeat(node.span, [when(node[0].span, done, Stop(node.span)), *body])


def _turns(node: Node, cx: Context) -> list[Statement]:
    """Cycles a fixed list. Ends on `until`, or when `where` passes over everyone in a row."""
    span, inner = node.span, replace(cx.inner(), in_loop=True)
    items = operators.query(node[1], cx, None, node[0].text)
    ex.check_kind_known(items, node[1])
    order, place = Local("order", items.type), Local("place", NUMBER, reassigned=True)
    body: list[Statement] = []
    if until := node.parts[2]:
        body.append(when(until.span, ex.typed(until, cx, FLAG), Stop(span)))
    source, size = items.expr, op("length", order)
    advance = op("add", op("modulo", place, size), YES)
    eligible: Expr = YES
    if node[1].kind == "where" and isinstance(source, Loop):
        skipped = Local("skipped", NUMBER, reassigned=True)
        eligible = Let(source.item, op("at", order, place), source.test)
        search = For(span, Local("entry", items.type.item), order, [])
        search.body = [
            Assign(span, place, advance),
            when(node[1].span, eligible, Stop(span)),
            Assign(span, skipped, op("add", skipped, YES)),
        ]
        body += [
            Assign(span, skipped, NO),
            search,
            when(span, op("equal", skipped, size), Stop(span)),
        ]
        source = source.source
    else:
        body += [
            when(node[1].span, op("equal", size, NO), Stop(span)),
            Assign(span, place, advance),
        ]
    item = operators.bind_item(node[0].text, items, inner)
    body += [Assign(span, item, op("at", order, place)), *block(node[3], inner)]
    loop = Turns(span, body, source, eligible, node[1].span)
    return [Assign(span, order, source), Assign(span, place, NO), loop]


def secret_context(cx: Context) -> Context:
    outer = (found.expr for found in cx.names.values() if isinstance(found, Value))
    sealed = frozenset(local for local in outer if isinstance(local, Local))
    return replace(cx.inner(), in_loop=False, sealed=sealed)


def _sealed(node: Node, cx: Context) -> Statement:
    inner, player = secret_context(cx), Type(cx.checker.player)
    if node.kind == "secretly":
        seat = ex.typed(node[0], cx, player)
        return Sealed(
            node.span, Local("seat", player), op("make", seat), block(node[1], inner), seat
        )
    seats = operators.query(node[1], cx, player, node[0].text)
    everyone = op("distinct", ex.conform(seats, node[1], player.listed))
    item = operators.bind_item(node[0].text, seats, inner)
    inner.sealed = (inner.sealed or frozenset()) | {item}
    return Sealed(node.span, item, everyone, block(node[2], inner))
