"""Statements in words, as the numbered steps of a game's rules."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...base.text import capitalised
from ...check.context import Definition
from ...model.types import FLAG, Kind, Type
from ...syntax import nodes as ast
from ..document.parts import Point
from . import decisions, examples, lists, types, values
from .conditions import clause
from .context import Context, Local, Noun, is_library, own_prose
from .values import operand, say
from .words import plural, sentence

_SHORT = 110  # letters in a step that is run on after its condition
_OUR_WORD = re.compile(  # any other is a name, which keeps its capital
    r"(Add|Announce|At|Carry|Cast|Choose|Clear|Do|Draw|Each|For|From|Go|If|Let|Move|Play|Put|Repeat"
    r"|Roll|Share|Show|Shuffle|Stop|Swap|Take|That|The|This|Those|True|When|Write|You|Your)\b"
)
_DEEPEST = 3  # library phases told inside one another


def steps(statements: Sequence[ast.Statement], cx: Context) -> list[Point]:
    """What only speaks to the log, or only guards against a fault, is left out."""
    found: list[Point] = []
    for statement in statements:
        cx.met[statement] = cx
        prose = "" if cx.within and is_library(cx.within[-1]) else own_prose(statement)
        told, cx = _step(statement, cx)
        found += [Point(prose), *told] if prose else told
    return found


def told(body: ast.Block | ast.Expression, cx: Context) -> list[Point]:
    """The body of a rule or a phase."""
    if isinstance(body, ast.Block):
        return steps(body.statements, cx)
    if types.is_flag(body, cx) and not (body.is_word("yes") or body.is_word("no")):
        return [Point(sentence(f"true when {clause(body, cx)}"))]
    return [Point(sentence(say(body, cx)))]


def under(opening: str, inner: list[Point], joint: str = ", ") -> list[Point]:
    """Steps under a condition or a loop. A single short one goes on in the same sentence."""
    if len(inner) == 1 and not inner[0].steps and not inner[0].lead and _is_short(inner[0].text):
        return [Point(capitalised(opening) + joint + run_on(inner[0].text))]
    return [Point(f"{capitalised(opening)}:", steps=inner)] if inner else []


def run_on(text: str) -> str:
    """A sentence of ours, as the rest of another."""
    return text[0].lower() + text[1:] if _OUR_WORD.match(text) else text


def _is_short(text: str) -> bool:
    return len(text) < _SHORT and ": " not in text.partition("“")[0] and ". " not in text


def _step(node: ast.Statement, cx: Context) -> tuple[list[Point], Context]:
    match node:
        case ast.Let():
            holds = types.written(node.type, cx) if node.type else types.type_of(node.value, cx)
            noun, inner = cx.binding(node.name.text, holds)
            if holds == FLAG:
                return [Point(_marked(node.name, node.value, cx))], inner
            if noun.text.startswith(("that ", "those ")):
                called = noun.text.replace("that", "the", 1).replace("those", "the", 1)
                noun = noun._replace(text=called)
                inner = cx.naming(node.name.text, Local(noun, holds))
            return [Point(f"Let {noun.text} be {say(node.value, cx)}.")], inner
        case ast.Draw():
            return _draw(node, cx)
        case ast.Decision():
            return decisions.decision(node, cx)
        case ast.Vote() | ast.Ballot():
            return decisions.vote(node, cx)
        case ast.If():
            return _if(node, cx), cx
        case ast.Do():
            return _do(node.value, cx), cx
    text = examples.line(node, cx) if isinstance(node, ast.ExampleLine) else _simple(node, cx)
    return ([Point(sentence(text))] if text else _with_block(node, cx)), cx


def _if(node: ast.If, cx: Context) -> list[Point]:
    found: list[Point] = []
    skipped: list[str] = []  # the tests of earlier arms in which nothing happens
    tells = any(part.is_word("openly") for part in ast.every_node(node))
    for arm in node.arms:
        if inner := _arm(arm.body, tells, cx):
            test = " and ".join([*skipped, clause(arm.test, cx)])
            found += under(f"{'otherwise, ' * bool(found)}if {test}", inner)
        else:
            found += [step for call in _phases_in(arm.test, cx) for step in _do(call, cx)]
            test = clause(
                arm.test, cx if arm is not node.arms[-1] or node.otherwise else cx.aside(), False
            )
            skipped.append(f"({test})" if " or " in test else test)
    if node.otherwise and (inner := _arm(node.otherwise.body, tells, cx)):
        test = f"if {' and '.join(skipped)}" if skipped else ""
        found += under(", ".join(filter(None, ["otherwise" * bool(found), test])), inner)
    return found


def _phases_in(node: ast.Node, cx: Context) -> list[ast.Expression]:
    """The calls in a test that make something happen, even if nothing hangs on the answer."""
    routine = types.routine_of(node, cx) if isinstance(node, ast.Expression) else None
    if routine and not routine.is_rule and isinstance(node, ast.Expression):
        return [node]
    parts = () if isinstance(node, ast.Supposing | ast.Field) else node.children
    return [call for part in parts for call in _phases_in(part, cx)]


def _arm(body: ast.Block, tells: bool, cx: Context) -> list[Point]:
    """An announcement matters where it is all that happens, and it `tells` a secret."""
    said = (s for s in body.statements if isinstance(s, ast.Say) and tells)
    return steps(body.statements, cx) or [Point(_announced(s, cx)) for s in said]


def _announced(node: ast.Say, cx: Context) -> str:
    return f"Announce: “{values.filled_in(node.text, cx)}”"


def _do(node: ast.Expression, cx: Context) -> list[Point]:
    head = node.callee if isinstance(node, ast.Call) else node
    if head.is_word("nothing") and not cx.find("nothing"):
        return []
    if head.is_word("usual"):
        given = [say(part, cx) for part in node.arguments] if isinstance(node, ast.Call) else []
        return [Point(f"Play this as usual{', but for ' * bool(given)}{' and '.join(given)}.")]
    phase = types.routine_of(node, cx)
    if phase and isinstance(phase.body, ast.Block) and _is_told_in_place(phase, cx):
        inner = steps(phase.body.statements, values.inside(phase, node, cx))
        leaves = any(isinstance(part, ast.Return) for part in ast.every_node(phase.body))
        return [Point(f"{values.title_of(phase)}:", steps=inner)] if leaves else inner
    if phase is None and isinstance(node, ast.Call) and not cx.meaning(node.callee):
        return [Point(sentence(f"take {say(node, cx)}"))]
    return [Point(f"Carry out {values.named_phase(node, cx)}.")]


def _is_told_in_place(phase: Definition, cx: Context) -> bool:
    is_fixed = not (phase.changes or phase.piece_changes or phase in cx.within)
    is_borrowed = is_library(phase) or phase.scope.for_examples
    return is_borrowed and is_fixed and len(cx.within) <= _DEEPEST


def _draw(node: ast.Draw, cx: Context) -> tuple[list[Point], Context]:
    source = node.source.right if isinstance(node.source, ast.Of) else node.source
    count, noun = operand(node.count, cx), lists.piece_noun(source, cx)
    store = types.store_of(source, cx)
    what = f"{count} {noun if count == '1' else plural(noun)}"
    if not count.isdigit():
        what = f"as many {plural(noun)} as {count}"
    how = " at random" if store and store.shape == "pile" else ""
    text = f"Draw {what}{how} from {say(node.source, cx)} to {say(node.target, cx)}"
    if node.up_to:
        text += ", if there is one" if count == "1" else ", or as many as there are"
    if node.name:
        holds = types.item_of(source, cx)
        named, cx = cx.binding(node.name.text, holds and holds.listed if count != "1" else holds)
        text += "" if named.text.startswith(("that", "those")) else f". Call this {named.text}"
    return [Point(f"{text}.")], cx


def _marked(target: ast.Expression, value: ast.Expression, cx: Context) -> str:
    """Sets a yes or a no."""
    if value.is_word("yes") or value.is_word("no"):
        return sentence(f"from now on, {_flag(target, cx, value.is_word('yes'))}")
    return sentence(
        f"from now on, {_flag(target, cx, True)} only if, at this moment, {clause(value, cx)}"
    )


def _flag(target: ast.Expression, cx: Context, holds: bool) -> str:
    if isinstance(target, ast.Name) and not types.store_of(target, cx):
        _, cx = cx.binding(target.text, FLAG)
    return clause(target, cx, holds)


def _changed(node: ast.Assignment, cx: Context) -> str:
    target, new = values.noun(node.target, cx), say(node.value, cx)
    if isinstance(node, ast.Increase):
        return (
            f"add {new} to {target.text}" if len(new) < 40 else f"add this to {target.text}: {new}"
        )
    if isinstance(node, ast.Decrease):
        return f"take {operand(node.value, cx)} from {target.text}"
    if types.is_flag(node.target, cx):
        return _marked(node.target, node.value, cx)
    if new in ("none", "nothing"):
        return f"clear {target.text}"
    if new == "you":
        return f"you become {target.text}"
    return f"{target.verb('becomes', 'become')} {new}"


def _simple(node: ast.Statement, cx: Context) -> str:
    match node:
        case ast.Assignment():
            return _changed(node, cx)
        case ast.Move() | ast.MoveAll():
            route = f"from {say(node.source, cx)} to {say(node.target, cx)}"
            if node.pieces is None:
                return f"move everything {route}"
            pieces = operand(node.pieces, cx)
            if isinstance(node, ast.MoveAll):
                return f"move every copy of {pieces} {route}"
            if isinstance(cx.meaning(node.pieces), Kind):
                pieces = "one of each"
            return f"move {pieces} {route}" + ", as far as they are there" * bool(node.up_to)
        case ast.Shuffle():
            return f"shuffle {say(node.deck, cx)}"
        case ast.Roll():
            count = operand(node.count, cx)
            dice = "1 die" if count == "1" else f"{count} dice"
            dice = dice if count.isdigit() else f"as many dice as {count}"
            return f"roll {dice}, which replace whatever is in {say(node.target, cx)}"
        case ast.Reroll():
            kept = f", except {say(node.kept, cx)}" if node.kept else ""
            return f"roll {lists.items(node.target, cx)} again{kept}"
        case ast.Swap():
            return f"swap all of {say(node.first, cx)} with all of {say(node.second, cx)}"
        case ast.Pass():
            receiver = say(node.receiver, cx.naming("it", _giver(node, cx)))
            return f"at the same moment, {say(node.zones, cx)} passes whole to {receiver}"
        case ast.Show():
            audience = say(node.audience, cx)
            audience = "everyone" if audience == "the players" else audience
            return f"show {say(node.value, cx)} to {audience}"
        case ast.Say():
            tells = any(part.is_word("openly") for part in ast.every_node(node))
            return _announced(node, cx) if tells else ""
        case ast.Cast():
            votes = node.votes
            if isinstance(votes, ast.In):
                return (
                    f"add a vote to {say(votes.right, cx)} for each of these: {say(votes.left, cx)}"
                )
            return f"cast a vote for {'each of ' * types.is_list(votes, cx)}{say(votes, cx)}"
        case ast.Spend():
            return f"if you play without a real clock, count off {say(node.seconds, cx)} seconds"
        case ast.Return():
            return _returned(node, cx)
        case ast.Stop():
            return "stop repeating"
        case ast.EndGame():
            reason = f": “{values.filled_in(node.reason, cx)}”" if node.reason else ""
            return f"the game ends{reason}."
    return ""


def _giver(node: ast.Pass, cx: Context) -> Local:
    zones, home = cx.resolved(node.zones)
    holds = types.item_of(zones.holder, home) if isinstance(zones, ast.Field) else None
    return Local(Noun("its holder"), holds or Type(cx.rules.checker.player))


def _returned(node: ast.Return, cx: Context) -> str:
    if node.value is None:
        return f"go no further in “{values.title_of(cx.within[-1])}”." if cx.within else "stop"
    is_last = cx.within and cx.within[-1].body.children[-1:] == (node,)
    said = f"the result is {say(node.value, cx)}"
    if types.is_flag(node.value, cx):
        is_plain = node.value.is_word("yes") or node.value.is_word("no")
        said = f"the answer is {node.value.span.text if is_plain else 'yes only if '}"
        said += "" if is_plain else clause(node.value, cx)
    return said if is_last else f"stop here, and {said}"


def _with_block(node: ast.Statement, cx: Context) -> list[Point]:
    match node:
        case ast.For():
            each, inner = lists.looping(node.name.text, node.items, cx, "each", may_be_you=True)
            body = steps(node.body.statements, inner)
            if say(node.name, inner) == "you":
                is_long = len(each) > 40
                opening = f"this is done in turn by {each}" if is_long else f"{each} in turn"
                return under(opening, body, ": ")
            return under(f"for {each}", body)
        case ast.Turns():
            each, inner = lists.looping(node.name.text, node.items, cx, "each", may_be_you=True)
            until = f", until {clause(node.until, inner)}" if node.until else ""
            opening = f"go round and round{until}, for {each}"
            if say(node.name, inner) == "you":
                order = re.fullmatch(r"each player( \([^()]*\))?", each)
                who = (order[1] or " clockwise") + until if order else f"{until}. They go to {each}"
                opening = f"take turns{who}. On your turn"
            return under(opening, steps(node.body.statements, inner), ": ")
        case ast.Together():
            each, inner = lists.looping(node.name.text, node.seats, cx, "each", may_be_you=True)
            opening = f"at the same time and in secret, {each} does this"
            return under(opening, steps(node.body.statements, inner), ": ")
        case ast.Secretly():
            opening = f"{values.noun(node.seat, cx).verb('does', 'do')} this in secret"
            return under(opening, steps(node.body.statements, cx), ": ")
        case ast.Repeat():
            return under("repeat, again and again", steps(node.body.statements, cx), ": ")
        case ast.RepeatTimes():
            times = operand(node.times, cx)
            times = f"{times} times" if times.isdigit() else f"as many times as {times}"
            return under(f"do this {times}", steps(node.body.statements, cx), ": ")
        case ast.RepeatUntil():
            opening = f"repeat until {clause(node.test, cx)}"
            return under(opening, steps(node.body.statements, cx), ": ")
    return []
