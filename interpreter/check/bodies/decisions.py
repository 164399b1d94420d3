"""Checks decisions: single choices, menus and races."""

from __future__ import annotations

from ...base.diagnostics import mistake
from ...base.source import Span
from ...model.expr import Expr, Get, Loop, op
from ...model.tree import Action, Deadline, Decide, Pick, Race, Sentence, Statement
from ...model.types import FLAG, NUMBER, Type
from ...syntax import nodes as ast
from ..context import Context, Value
from . import copies, operators, statements, writing
from . import expressions as ex


def decision(node: ast.Decision, cx: Context) -> Statement:
    chooser, question, player = node.chooser, node.question, Type(cx.checker.player)
    outside, race = cx.inner(), None
    # The names of a lone choice stay in scope after it, unless `else` could skip it.
    here = cx if isinstance(question, ast.Single) and not node.otherwise else cx.inner()
    seat: Expr
    if isinstance(chooser, ast.Race):
        seats = operators.query(chooser.seats, cx, player, chooser.name)
        within = ex.typed(chooser.seconds, cx, NUMBER) if chooser.seconds else None
        everyone = op("distinct", ex.conform(seats, chooser.seats, player.listed))
        seat = here.bind(chooser.name, player)
        race = Race(seat, everyone, within)
    else:
        who = chooser.seat if isinstance(chooser, ast.Timed) else chooser
        seat = ex.typed(who, cx.inner(pure="the player of a decision"), player)
    may_pass = isinstance(question, ast.OptionalMenu | ast.OptionalAction)
    made = Decide(node.span, seat, Sentence(), [], may_pass, race=race)
    limit, before = chooser.seconds if isinstance(chooser, ast.Timed) else None, cx.inner()
    made.deadline = deadline(limit, None, player, before)
    if otherwise := node.otherwise:
        made.otherwise = statements.block(otherwise.body, outside)
        if isinstance(question, ast.Single) and not statements.may_continue(made.otherwise):
            cx.names.update(here.names)
            here = cx
    if isinstance(question, ast.Single):
        made.prompt = ex.sentence(question.prompt, here.inner(pure="a prompt"))
        picks = [_pick(question.pick, here, clamps=True)]
        made.deadline = deadline(limit, question.default, picks[0].local.type, before)
        conditions = _conditions(question.condition, here)
        made.actions = [Action(node.span, None, Sentence(), picks, conditions, [])]
        return made
    if isinstance(question, ast.Menu):
        made.prompt = ex.sentence(question.prompt, here.inner(pure="a prompt"))
    for action in question.actions:
        if any(earlier.name == action.name.text for earlier in made.actions):
            message = f"This menu already has an action called `{action.name.text}`."
            raise mistake("duplicate-name", action.name.span, message, "Give it another name.")
        made.actions.append(_action(action, here.inner()))
    return made


def deadline(
    limit: ast.Expression | None, default: ast.Expression | None, answer: Type, cx: Context
) -> Deadline | None:
    """What `within LIMIT seconds` and `default DEFAULT` say, for an answer of that type."""
    if limit is None and default:
        message = "A `default` is the answer when one player's time runs out, and none is set here."
        hint = "Give a limit, as in `p within 20 seconds chooses`. A race has `else:` instead."
        raise mistake("misplaced", default.span, message, hint)
    if limit is None:
        return None
    seconds = ex.typed(limit, cx.inner(pure="a time limit"), NUMBER)
    value = ex.typed(default, cx.inner(pure="a default"), answer) if default else None
    return Deadline(seconds, value)


def _action(node: ast.Action, cx: Context) -> Action:
    label = ex.sentence(node.label, cx.inner(pure="a prompt"))
    picks = [_pick(part, cx, clamps=False) for part in node.picks]
    names = ["action", *(pick.local.name for pick in picks)]
    for place, pick in enumerate(picks, 1):
        if pick.local.name in names[:place]:
            message = f"An action cannot have a choice called `{pick.local.name}` here."
            raise mistake("duplicate-name", pick.span, message, "Give it another name.")
    conditions = _conditions(node.condition, cx)
    body = [part for block in node.body for part in statements.block(block, cx)]
    return Action(node.span, node.name.text, label, picks, conditions, body)


def _conditions(node: ast.Expression | None, cx: Context) -> list[tuple[Span, Expr]]:
    """Each part of an `and` is kept apart, so that a player can be told which one fails."""
    if node is None:
        return []
    if isinstance(node, ast.And):
        return _conditions(node.left, cx) + _conditions(node.right, cx)
    test = ex.typed(node, cx.inner(pure="a decision's condition"), FLAG)
    cx.present |= ex.tested(test, True)
    return [(node.span, test)]


def _pick(node: ast.Pick | ast.Order | ast.Split | ast.Writing, cx: Context, clamps: bool) -> Pick:
    if isinstance(node, ast.Writing):
        return writing.pick(node, cx)
    size, name = None if isinstance(node, ast.Order) else node.size, node.name
    pure = cx.inner(pure="a decision's list of choices")
    options = operators.loop_items(name, node.options, pure)
    word = size.text if isinstance(size, ast.Name) and cx.find(size) is None else ""
    if isinstance(node, ast.Pick) and size is None:
        item = operators.bind_item(name, options, cx)
        label = ex.sentence(node.label, cx.inner(pure="a label"))
        pick = Pick(item, "one", options.expr, node.span, label=label)
        copies.note_pick(pick, cx)
        return pick
    if isinstance(node, ast.Pick) and node.label:
        message = "`shown as` labels the options of a single choice, and this picks several."
        hint = "Remove it, or choose one at a time."
        raise mistake("misplaced", node.label.span, message, hint)
    pick = Pick(cx.inner().bind(name, options.type), "several", options.expr, node.span)
    pick.clamps = clamps
    if isinstance(node, ast.Order) or word == "ordered":
        pick.form = "order"
    elif size and word != "any":
        ends = [size.left, size.right] if isinstance(size, ast.Range) else [size, size]
        pick.low, pick.high = (ex.typed(end, pure, NUMBER) for end in ends)
    if isinstance(node, ast.Split) or _is_bank(options):
        if pick.high is None:
            hint = "Give a number or a range, as in `0..3`."
            raise mistake("unlimited", node.span, "This choice has no upper limit.", hint)
        pick.form = "split"
    cx.define(name, Value(pick.local, options.type))
    return pick


def _is_bank(options: Value) -> bool:
    source = options.expr
    while isinstance(source, Loop) and source.value is source.item:
        source = source.source
    return isinstance(source, Get) and source.store.unlimited
