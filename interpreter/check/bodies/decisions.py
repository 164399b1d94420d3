"""Checks decisions: single choices, menus and races."""

from __future__ import annotations

from ...base.diagnostics import mistake
from ...base.source import Span
from ...model.expr import Expr, Get, Loop, op
from ...model.tree import Action, Deadline, Decide, Pick, Race, Sentence, Statement
from ...model.types import FLAG, NUMBER, Type
from ...syntax.nodes import Node
from ..context import Context, Value
from . import expressions as ex
from . import operators, statements


def decision(node: Node, cx: Context) -> Statement:
    chooser, question, player = node[0], node[1], Type(cx.checker.player)
    outside, race = cx.inner(), None
    # The names of a lone choice stay in scope after it, unless `else` could skip it.
    here = cx if question.kind == "single" and not node.parts[2] else cx.inner()
    seat: Expr
    if chooser.kind == "race":
        seats = operators.query(chooser[1], cx, player, chooser[0].text)
        within = ex.typed(chooser[2], cx, NUMBER) if chooser.parts[2] else None
        everyone = op("distinct", ex.conform(seats, chooser[1], player.listed))
        seat = here.bind(chooser[0].text, player)
        race = Race(seat, everyone, within)
    else:
        who = chooser[0] if chooser.kind == "timed" else chooser
        seat = ex.typed(who, cx.inner(pure="the player of a decision"), player)
    made = Decide(node.span, seat, Sentence(), [], question.kind.startswith("optional"), race=race)
    limit, before = chooser[1] if chooser.kind == "timed" else None, cx.inner()
    made.deadline = deadline(limit, None, player, before)
    if otherwise := node.parts[2]:
        made.otherwise = statements.block(otherwise[0], outside)
        if question.kind == "single" and not statements.may_continue(made.otherwise):
            cx.names.update(here.names)
            here = cx
    if question.kind == "single":
        made.prompt = ex.sentence(question.parts[3], here.inner(pure="a prompt"))
        picks = [_pick(question[0], here, clamps=True)]
        made.deadline = deadline(limit, question.parts[2], picks[0].local.type, before)
        conditions = _conditions(question.parts[1], here)
        made.actions = [Action(node.span, None, Sentence(), picks, conditions, [])]
        return made
    if question.kind != "optional_action":
        made.prompt = ex.sentence(question.parts[0], here.inner(pure="a prompt"))
    for action in (part for part in question.children if part.kind == "action"):
        if any(earlier.name == action[0].text for earlier in made.actions):
            message = f"This menu already has an action called `{action[0].text}`."
            raise mistake("duplicate-name", action[0].span, message, "Give it another name.")
        made.actions.append(_action(action, here.inner()))
    return made


def deadline(
    limit: Node | None, default: Node | None, answer: Type, cx: Context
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


def _action(node: Node, cx: Context) -> Action:
    label = ex.sentence(node.parts[2], cx.inner(pure="a prompt"))
    picks = [_pick(part, cx, clamps=False) for part in node.listed(1)]
    names = ["action", *(pick.local.name for pick in picks)]
    for place, pick in enumerate(picks, 1):
        if pick.local.name in names[:place]:
            message = f"An action cannot have a choice called `{pick.local.name}` here."
            raise mistake("duplicate-name", pick.span, message, "Give it another name.")
    conditions = _conditions(node.parts[3], cx)
    body = [part for block in node[4].children for part in statements.block(block, cx)]
    return Action(node.span, node[0].text, label, picks, conditions, body)


def _conditions(node: Node | None, cx: Context) -> list[tuple[Span, Expr]]:
    """Each part of an `and` is kept apart, so that a player can be told which one fails."""
    if node is None:
        return []
    if node.kind == "and":
        return _conditions(node[0], cx) + _conditions(node[1], cx)
    test = ex.typed(node, cx.inner(pure="a decision's condition"), FLAG)
    cx.present |= ex.tested(test, True)
    return [(node.span, test)]


def _pick(node: Node, cx: Context, clamps: bool) -> Pick:
    size, name, source = (None, node[0], node[1]) if node.kind == "order" else node.parts
    assert name and source
    pure = cx.inner(pure="a decision's list of choices")
    options = operators.query(source, pure, None, name.text)
    ex.check_kind_known(options, source)
    word = size.text if size and size.kind == "name" and cx.find(size) is None else ""
    if node.kind == "pick" and size is None:
        return Pick(operators.bind_item(name.text, options, cx), "one", options.expr, node.span)
    pick = Pick(cx.inner().bind(name.text, options.type), "several", options.expr, node.span)
    pick.clamps = clamps
    if node.kind == "order" or word == "ordered":
        pick.form = "order"
    elif size and word != "any":
        ends = size.children if size.kind == "span" else [size, size]
        pick.low, pick.high = (ex.typed(end, pure, NUMBER) for end in ends)
    if node.kind == "split" or _is_bank(options):
        if pick.high is None:
            hint = "Give a number or a range, as in `0..3`."
            raise mistake("unlimited", node.span, "This choice has no upper limit.", hint)
        pick.form = "split"
    cx.names[name.text] = Value(pick.local, options.type)
    return pick


def _is_bank(options: Value) -> bool:
    source = options.expr
    while isinstance(source, Loop) and source.value is source.item:
        source = source.source
    return isinstance(source, Get) and source.store.unlimited
