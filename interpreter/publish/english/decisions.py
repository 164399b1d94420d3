"""Choices, menus and votes in words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...model.types import FLAG, Type
from ...syntax import nodes as ast
from ..document.parts import Point
from . import lists, steps, types, values
from .conditions import clause
from .context import YOU, Context, Local, Noun, is_left_out, is_library, own_prose
from .values import operand, say
from .words import lower, plural, sentence, spoken

_MODES = {
    "secret": "Vote in secret, and then show all the votes",
    "open": "Vote in turn, for all to see",
    "anonymous": "Vote in secret, and then show only the totals",
}
AnyPick = ast.Pick | ast.Order | ast.Split | ast.Writing


def chooser(node: ast.Decision, cx: Context) -> tuple[Noun, str, Context]:
    """Who is asked, and any time limit."""
    who = node.chooser
    if not isinstance(who, ast.Timed | ast.Race):
        return values.noun(who, cx), "", cx
    limit = f" within {say(who.seconds, cx)} seconds" if who.seconds else ""
    if isinstance(who, ast.Timed):
        return values.noun(who.seat, cx), limit, cx
    noun, holds = Noun(f"the quickest of {operand(who.seats, cx)}"), types.item_of(who.seats, cx)
    return noun, limit, cx.naming(who.name.text, Local(Noun("the quickest player"), holds))


def decision(node: ast.Decision, cx: Context) -> tuple[list[Point], Context]:
    """A lone choice gives the context in which its answer has a name."""
    (who, limit, inner), question = chooser(node, cx), node.question
    if isinstance(question, ast.Single):
        text, cx = _single(question, who, limit, inner)
        found, passed = [Point(sentence(text))], "that cannot be done"
    else:
        is_optional = type(question) is not ast.Menu
        found = [Point(opening(node, cx), steps=[action(a, inner) for a in question.actions])]
        passed = "none of these is done" if is_optional else "none of these can be done"
        passed = "this is not done" if len(question.actions) == 1 else passed
    if node.otherwise:
        found += steps.under(f"if {passed}", steps.steps(node.otherwise.body.statements, cx), ": ")
    return found, cx


def opening(node: ast.Decision, cx: Context) -> str:
    """What stands over a menu: `Choose one:`."""
    (who, limit, _), question = chooser(node, cx), node.question
    assert not isinstance(question, ast.Single)
    if type(question) is ast.Menu and len(question.actions) == 1:
        return sentence(f"{_told(who, 'does', 'do')} this{limit}:")
    if type(question) is ast.Menu:
        return sentence(f"{_told(who, 'chooses', 'choose')} one{limit}:")
    what = "do this" if len(question.actions) == 1 else "do one of these"
    return sentence(f"{who.verb('may', 'may')} {what}{limit}:")


def _told(who: Noun, singular: str, order: str) -> str:
    return order if who == YOU else who.verb(singular, order)


def label(node: ast.Action, cx: Context) -> str:
    """What an action is called, without whatever changes from one turn to the next."""
    text = values.filled_in(node.label, cx.aside())
    return spoken(node.name.text) if not text or "[" in text else text


def action(node: ast.Action, cx: Context) -> Point:
    """One item of a menu. Its prose, if it has any, stands for all that it does."""
    lead = sentence(label(node, cx))
    prose = "" if cx.within and is_library(cx.within[-1]) else own_prose(node)
    is_covered = prose or is_left_out(node.span)
    asked, inner = picks(node.picks, cx.aside() if is_covered else cx)
    text = sentence(f"choose {asked}") if asked else ""
    if node.condition:
        text += f" This is allowed only if {clause(node.condition, inner)}."
    body = [step for block in node.body for step in steps.steps(block.statements, inner)]
    if is_covered:
        return Point(prose.replace("\n\n", " "), lead)
    if len(body) == 1 and not body[0].steps:
        return Point(f"{text} {body[0].text}".strip(), lead)
    return Point(text.strip(), lead, body)


def picks(nodes: Sequence[AnyPick], cx: Context) -> tuple[str, Context]:
    """What is chosen for an action, and the context in which each answer has a name."""
    said = []
    for node in nodes:
        text, cx = _pick(node, cx)
        said.append(text)
    return "; then ".join(said), cx


def _size(node: ast.Expression, cx: Context) -> str:
    if node.is_word("any") and not cx.find("any"):
        return "any number"
    if isinstance(node, ast.Range):
        low, high = operand(node.left, cx), operand(node.right, cx)
        return f"up to {high}" if low == "0" else f"from {low} to {high}"
    size = operand(node, cx)
    return size if size.isdigit() else f"as many as {size}"


def _pick(node: AnyPick, cx: Context) -> tuple[str, Context]:
    if isinstance(node, ast.Writing):
        noun, inner = cx.binding(node.name.text, Type(cx.rules.checker.text))
        return f"a word or phrase ({noun.text})", inner
    holds, piece = types.item_of(node.options, cx), lists.piece_noun(node.options, cx)
    size = None if isinstance(node, ast.Order) else node.size
    if isinstance(node, ast.Order) or (size and size.is_word("ordered")):
        text = f"an order for {lists.items(node.options, cx)}"
    elif size is None:
        text = lists.items(node.options, cx, "a")
    elif isinstance(node, ast.Split):
        text = f"how to share {lower(node.name.text)} ({_size(size, cx)})"
        text += f" among {lists.items(node.options, cx)}"
    else:
        text = f"{_size(size, cx)} of {lists.items(node.options, cx)}"
    is_one = isinstance(node, ast.Pick) and size is None
    noun, inner = cx.binding(node.name.text, holds and (holds if is_one else holds.listed))
    if noun.text.startswith(("that ", "those ")):
        chosen = Noun(f"the chosen {piece if is_one else plural(piece)}", not is_one)
        others = (each for name, each in cx.names.items() if name != node.name.text)
        if not any(isinstance(each, Local) and each.noun == chosen for each in others):
            return text, cx.naming(node.name.text, Local(chosen, types.type_of(node.name, inner)))
    called = f", called {noun.text}" if text.endswith(")") else f" ({noun.text})"
    return text if isinstance(node, ast.Split) else text + called, inner


def _single(node: ast.Single, who: Noun, limit: str, cx: Context) -> tuple[str, Context]:
    asked, inner = _pick(node.pick, cx)
    verb = ("writes", "write") if isinstance(node.pick, ast.Writing) else ("chooses", "choose")
    text = f"{_told(who, *verb)} {asked}{limit}"
    text += f", so that {clause(node.condition, inner)}" if node.condition else ""
    text += f". If time runs out, it is {say(node.default, cx)}" if node.default else ""
    if node.prompt and all(isinstance(part, ast.Words) for part in node.prompt.parts):
        text = f"“{sentence(values.filled_in(node.prompt, cx))}” {sentence(text)}"
    return text, inner


def vote(node: ast.Vote | ast.Ballot, cx: Context) -> tuple[list[Point], Context]:
    """Gives the context in which the vote has a name."""
    holds, words = types.item_of(node.options, cx), lower(node.name.text)
    name = (
        f"the {words}" if re.search(r"(vote|poll|ballot|election)$", words) else f"the {words} vote"
    )
    options = "yes or no" if holds == FLAG else lists.items(node.options, cx, "a")
    opening = f"Hold {name}. {_MODES[node.mode.text]}."
    if isinstance(node, ast.Ballot):
        each, inner = lists.looping(node.voter.text, node.voters, cx, "each", may_be_you=True)
        opening += f" Each vote is for {options}. {sentence(f'{each} does this:')}"
        found = Point(opening, steps=steps.steps(node.body.statements, inner))
    else:
        each = lists.items(node.voters, cx, "each") if node.voters else "each player"
        limit = f" within {say(node.seconds, cx)} seconds" if node.seconds else ""
        notes = [f"{each} casts one vote{limit}, for {options}"]
        notes += [f"a late vote counts for {say(node.default, cx)}"] if node.default else []
        found = Point(f"{opening} {' '.join(map(sentence, notes))}")
    return [found], cx.naming(node.name.text, Local(Noun(name), holds, is_vote=True))
