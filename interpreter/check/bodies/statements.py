"""Checks statements: variables, branches, loops and secret blocks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from ...base import limits
from ...base.diagnostics import mistake
from ...base.source import Span
from ...model.expr import (
    ONE,
    YES,
    ZERO,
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
    Sealed,
    Sentence,
    Show,
    Statement,
    Stop,
    Turns,
    statements_in,
)
from ...model.types import FLAG, NUMBER, Type
from ...syntax import nodes as ast
from ..context import BROKEN, Context, Definition, Method, Place, Value
from ..declarations.declared_types import written_type
from . import (
    calls,
    decisions,
    dice,
    examples,
    moves,
    narration,
    operators,
    passing,
    presence,
    votes,
)
from . import expressions as ex

_PURE = ast.Let | ast.Assignment | ast.If | ast.For | ast.Return | ast.Stop | ast.Fail


@dataclass(eq=False)
class Placeholder(Statement):
    """Stands where a statement had a mistake."""


def has_gap(body: list[Statement]) -> bool:
    return any(isinstance(part, Placeholder) for part in statements_in(body))


def block(node: ast.Block, cx: Context) -> list[Statement]:
    cx.checker.statement_count += len(node.statements)
    if cx.checker.statement_count > limits.PROGRAM_SIZE:
        message = f"Written out in full, the game has more than {limits.PROGRAM_SIZE:,} steps."
        cx.checker.give_up("program-too-large", node.span, message, "Simplify it.")
    inner, body = cx.inner(), list[Statement]()
    for part in node.statements:
        cx.checker.listener.statement(part, inner)
        with cx.checker.recovering(partial(_skip, part, inner, body)):
            body += narration.credited(part, inner, statement)
    return body


def _skip(node: ast.Node, cx: Context, body: list[Statement]) -> None:
    """After a mistake, silences the names that the line would bind and checks its blocks."""
    body.append(Placeholder(node.span))
    waiting, blocks = [node], []
    for part in waiting:
        if isinstance(part, ast.Block):
            blocks.append(part)
            continue
        waiting += part.children
        if isinstance(part, ast.Binding) and part.name:
            cx.names[part.name.text] = BROKEN
    if not isinstance(node, ast.Ballot):
        for inner in blocks:
            block(inner, replace(cx, in_loop=True))


def forbid_in_pure(node: ast.Node, cx: Context, what: str) -> None:
    if cx.pure or cx.routine is None:
        message = f"{what} makes something happen, and {cx.pure or 'a declaration'} can only look."
        raise mistake("not-pure", node.span, message, _where_to_act(node, cx))


def _where_to_act(node: ast.Node, cx: Context) -> str:
    """A `let` helps only where there is a line above, and one result serves for every item."""
    if cx.pure == "a rule":
        return "Make this a `phase`."
    if cx.routine is None or cx.routine.is_rule:
        return "Do it in `setup` or a phase, keep the result in a variable, and read that here."
    if cx.pure == "a list":
        return (
            "To do it for each item, write a `for` block that adds each result to a list or a "
            "total, as in `for i in 1..4: rolls += roll(6)`. "
            "Such a list starts as `let rolls: list of Number = []`."
        )
    if cx.pure == "a filter":
        return (
            "To do it for each item, write a `for` with an `if` under it. "
            "To do it just once, name the result with `let` on the line above."
        )
    return "Do it on a line of its own first, with `let`, and use the result here."


def statement(node: ast.Statement, cx: Context) -> list[Statement]:
    if not isinstance(node, _PURE):
        forbid_in_pure(node, cx, "This line")
    span = node.span
    match node:
        case ast.Let():
            return [_let(node, cx)]
        case ast.Assignment():
            return _assign(node, cx)
        case ast.Do():
            return _do(node.value, cx)
        case ast.Move() | ast.MoveAll():
            return moves.move(node, cx)
        case ast.Draw():
            return moves.draw(node, cx)
        case ast.Swap():
            return passing.swap(node, cx)
        case ast.Pass():
            return passing.pass_round(node, cx)
        case ast.Shuffle():
            return moves.shuffle(node, cx)
        case ast.Roll():
            return dice.roll(node, cx)
        case ast.Reroll():
            return dice.reroll(node, cx)
        case ast.Show():
            found, label = ex.value(node.value, cx), Sentence((node.value.span.text,))
            return [Show(span, found.expr, found.type, label, ex.seats(node.audience, cx))]
        case ast.Say():
            return [narration.say(node, cx)]
        case ast.Spend():
            return _spend(node, cx)
        case ast.Fail():
            return [Do(span, Fail(Fault(ex.plain_text(node.reason), span)))]
        case ast.Return() | ast.Stop() | ast.EndGame():
            return [_leave(node, cx)]
        case ast.If():
            return [_if(node, cx)]
        case ast.For() | ast.Repeat() | ast.RepeatTimes() | ast.RepeatUntil():
            return [_loop(node, cx)]
        case ast.Turns():
            return _turns(node, cx)
        case ast.Together() | ast.Secretly():
            return [_sealed(node, cx)]
        case ast.Vote() | ast.Ballot():
            return votes.vote(node, cx)
        case ast.Cast():
            return votes.cast(node, cx)
        case ast.Decision():
            return [decisions.decision(node, cx)]
    assert isinstance(node, ast.ExampleLine)
    return examples.script(node, cx)


def _let(node: ast.Let, cx: Context) -> Statement:
    if written := node.type:
        holds = written_type(written, cx)
        found = Value(ex.typed(node.value, cx, holds), holds)
    else:
        found = ex.value(node.value, cx)
        ex.check_kind_known(found, node.value)
    local = cx.bind(node.name, found.type)
    local.filled = not written and presence.is_never_none(found.expr)
    return Assign(node.span, local, found.expr)


def _target(node: ast.Expression, cx: Context) -> Local | Get:
    text = node.span.text
    if isinstance(node, ast.Name) and cx.find(node) is None:
        raise ex.unknown_name(
            node,
            cx,
            f"Introduce it first with `let {text} = ...`, or declare `{text}: Number` at the top.",
        )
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
    message = f"`{text}` cannot be changed."
    hint = "Only variables change. Attributes, options and rules are fixed."
    if isinstance(found, Place) and found.store.is_zone:
        message, hint = f"`{text}` is a zone, and pieces only move.", "Use `move` or `draw`."
    raise mistake("cannot-assign", node.span, message, hint)


def _assign(node: ast.Assignment, cx: Context) -> list[Statement]:
    target = _target(node.target, cx)
    holds = target.type if isinstance(target, Local) else target.store.type
    if isinstance(node, ast.Assign):
        found = ex.value(node.value, cx, holds)
    else:
        current = ex.value(node.target, cx)
        if isinstance(target, Get) and any(isinstance(part, Effect) for part in descend(target)):
            hint = "Name it first, with `let`."
            raise mistake("not-pure", node.target.span, "This would roll or reveal twice.", hint)
        name = "add" if isinstance(node, ast.Increase) else "subtract"
        found = operators.combine(name, current, node.target, node.value, node, cx)
    value = ex.conform(found, node.value, holds)
    if isinstance(target, Get) and (bounds := target.store.bounds):
        message = f"`{target.store.name}` must stay from {bounds[0]} to {bounds[1]}."
        name = ".".join(
            [*map(str, target.store.indexes[: target.store.is_field]), target.store.name]
        )
        cure = (
            f"Keep it in its range, or widen that. A variant writes `change range of {name}: ...`."
        )
        value = op("within", value, *map(Const, bounds), fault=Fault(message, node.span, cure=cure))
    cx.present = frozenset(known for known in cx.present if target not in descend(known))
    if isinstance(target, Local) and found.type.optional:
        target.filled &= presence.is_never_none(value)
    if holds.optional and not found.type.optional:
        cx.present |= {target}
    return [Assign(node.span, target, value, narration.reason(node, target, cx))]


def _do(node: ast.Expression, cx: Context) -> list[Statement]:
    made: Value | Expr | None = None
    if isinstance(node, ast.Call | ast.CallOver):
        made = calls.call(node, cx, None)
    elif isinstance(node, ast.Leaf) and node.text in ("nothing", "usual") and cx.find(node) is None:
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


def _spend(node: ast.Spend, cx: Context) -> list[Statement]:
    clocks = [Get(store) for store in cx.checker.stores if store.is_clock]
    if not clocks:
        hint = "Declare one, as in `clock time_left: 300 seconds`."
        raise mistake("misplaced", node.span, "This game has no clock to spend time on.", hint)
    amount = Local("seconds", NUMBER)
    run_down: list[Statement] = [
        Assign(
            node.span, clock, op("greatest", ZERO, ex.arithmetic("subtract", clock, amount, node))
        )
        for clock in clocks
    ]
    return [
        Assign(node.span, amount, op("greatest", ZERO, ex.typed(node.seconds, cx, NUMBER))),
        when(node.span, op("not", Get(cx.checker.real_clock)), *run_down),
    ]


def _leave(node: ast.Return | ast.Stop | ast.EndGame, cx: Context) -> Statement:
    if isinstance(node, ast.Stop):
        if cx.in_loop:
            return Stop(node.span)
        hint = "To leave a phase, write `return`. To finish the game, write `end game`."
        raise mistake("misplaced", node.span, "`stop` ends a loop, and this is not in one.", hint)
    if isinstance(node, ast.EndGame):
        reason = ex.plain_text(node.reason) if node.reason else "The game is over"
        return EndGame(node.span, Const(cx.checker.intern(reason)))
    if cx.sealed is not None or cx.in_example:
        raise mistake(
            "leaves-secret-block",
            node.span,
            "`return` cannot leave a secret block or an example.",
            "Use `if` to skip the rest, or put these lines in a phase of their own.",
        )
    assert cx.routine
    found = ex.value(node.value, cx, cx.routine.result) if node.value else None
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


def _if(node: ast.If, cx: Context) -> Statement:
    made, rest, all_leave = If(node.span, []), cx, True
    for part in node.arms:
        test = ex.typed(part.test, rest, FLAG)
        body = block(part.body, rest.knowing(ex.tested(test, True)))
        made.arms.append(Arm(part.test.span, test, body))
        rest = rest.knowing(ex.tested(test, False))
        all_leave = all_leave and not may_continue(body)
        if all_leave:
            cx.present = rest.present
    if node.otherwise:
        made.otherwise = block(node.otherwise.body, rest)
    return made


def when(span: Span, test: Expr, *body: Statement) -> If:
    return If(span, [Arm(span, test, list(body))])


def _loop(node: ast.For | ast.Repeat | ast.RepeatTimes | ast.RepeatUntil, cx: Context) -> Statement:
    inner = replace(cx.inner(), in_loop=True)
    if isinstance(node, ast.For):
        items = operators.loop_items(node.name, node.items, cx)
        item = operators.bind_item(node.name, items, inner)
        return For(node.span, item, items.expr, block(node.body, inner))
    if isinstance(node, ast.RepeatTimes):
        rounds = op("span", ONE, ex.typed(node.times, cx, NUMBER), fault=ex.too_long(node.times))
        return Rounds(node.span, Local("round", NUMBER), rounds, block(node.body, inner))
    if isinstance(node, ast.Repeat):
        return Repeat(node.span, block(node.body, inner))
    done = ex.typed(node.test, cx, FLAG)
    body = block(node.body, inner.knowing(ex.tested(done, False)))
    return Repeat(node.span, [when(node.test.span, done, Stop(node.span)), *body])


def _turns(node: ast.Turns, cx: Context) -> list[Statement]:
    """Goes round a list fixed at the start, until `until` holds or `where` skips everyone."""
    span, inner = node.span, replace(cx.inner(), in_loop=True)
    items = operators.loop_items(node.name, node.items, cx)
    order, place = Local("order", items.type), Local("place", NUMBER, reassigned=True)
    body: list[Statement] = []
    if until := node.until:
        body.append(when(until.span, ex.typed(until, cx, FLAG), Stop(span)))
    source, size = items.expr, op("length", order)
    advance = op("add", op("modulo", place, size), ONE)
    eligible: Expr = YES
    if isinstance(node.items, ast.Where) and isinstance(source, Loop):
        skipped = Local("skipped", NUMBER, reassigned=True)
        eligible = Let(source.item, op("at", order, place), source.test)
        search = For(span, Local("entry", items.type.item), order, [])
        search.body = [
            Assign(span, place, advance),
            when(node.items.span, eligible, Stop(span)),
            Assign(span, skipped, op("add", skipped, ONE)),
        ]
        body += [
            Assign(span, skipped, ZERO),
            search,
            when(span, op("equal", skipped, size), Stop(span)),
        ]
        source = source.source
    else:
        body += [
            when(node.items.span, op("equal", size, ZERO), Stop(span)),
            Assign(span, place, advance),
        ]
    item = operators.bind_item(node.name, items, inner)
    start = Assign(span, item, op("at", order, place))
    body += [start, *block(node.body, inner)]
    loop = Turns(span, body, source, eligible, node.items.span, start)
    return [Assign(span, order, source), Assign(span, place, ZERO), loop]


def secret_context(cx: Context) -> Context:
    outer = (found.expr for found in cx.names.values() if isinstance(found, Value))
    sealed = frozenset(local for local in outer if isinstance(local, Local))
    return replace(cx.inner(), in_loop=False, sealed=sealed)


def _sealed(node: ast.Together | ast.Secretly, cx: Context) -> Statement:
    inner, player = secret_context(cx), Type(cx.checker.player)
    if isinstance(node, ast.Secretly):
        seat = ex.typed(node.seat, cx, player)
        return Sealed(
            node.span, Local("seat", player), op("make", seat), block(node.body, inner), seat
        )
    seats = operators.query(node.seats, cx, player, node.name)
    everyone = op("distinct", ex.conform(seats, node.seats, player.listed))
    item = operators.bind_item(node.name, seats, inner)
    inner.sealed = (inner.sealed or frozenset()) | {item}
    return Sealed(node.span, item, everyone, block(node.body, inner))
