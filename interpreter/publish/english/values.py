"""Values in words: `the number of cubes in the bag`, `8 minus the cubes`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from ...check.context import Board, Chart, Definition, Place, Value
from ...model.expr import Const, Store
from ...model.types import NUMBER, Kind, Type
from ...syntax import nodes as ast
from . import conditions, functions, lists, types
from .context import ITEMS, YOU, Argument, Context, Local, Noun, prose_of
from .words import is_plural, listed, lower, noun_of, plural, value

_SIGNS = {ast.Add: "plus", ast.Subtract: "minus", ast.Multiply: "times"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_SMALL_RULE, _DEEPEST = 7, 4  # in nodes, and in rules told inside one another


def say(node: ast.Expression, cx: Context) -> str:
    """Any expression, as a noun phrase."""
    return noun(node, cx).text


def noun(node: ast.Expression, cx: Context) -> Noun:
    """As `say`, with whether it takes a plural verb."""
    node, cx = unfolded(node, cx)
    if node not in cx.said:
        is_list = lists.has_own_wording(node, cx)
        cx.said[node] = Noun(lists.items(node, cx), True) if is_list else _plain(node, cx)
    return cx.said[node]


def operand(node: ast.Expression, cx: Context) -> str:
    """In brackets, if the words around it could be read as part of it."""
    inner, text = unfolded(node, cx)[0], say(node, cx)
    is_open = isinstance(inner, ast.Binary | ast.Conditional | ast.CallOver) and " " in text
    is_open &= not isinstance(inner, ast.Of | ast.Range) and not text[0].isdigit() or _sums(text)
    is_long = re.search(r",\s| (whose|that (is|are|has|have)|who|for|but|except) ", text)
    return f"({text})" if is_open or (is_long and not isinstance(inner, ast.List)) else text


def _sums(text: str) -> bool:
    return bool(re.search(" (plus|minus|times|divided|if) ", text))


def _whole(node: ast.Expression, cx: Context) -> int | None:
    """A number that the rulebook and its options fix."""
    node, cx = unfolded(node, cx)
    found = cx.meaning(node)
    if isinstance(found, Value) and isinstance(found.expr, Const) and found.type == NUMBER:
        return found.expr.value if isinstance(found.expr.value, int) else None
    if isinstance(node, ast.Add | ast.Subtract | ast.Multiply):
        left = _whole(node.left, cx)
        right = None if left is None else _whole(node.right, cx)
        if left is not None and right is not None:
            sign = -1 if isinstance(node, ast.Subtract) else 1
            return left * right if isinstance(node, ast.Multiply) else left + sign * right
    return int(node.text) if isinstance(node, ast.Number) else None


def unfolded(node: ast.Expression, cx: Context) -> tuple[ast.Expression, Context]:
    """A small rule that nobody explains or changes is told in place, and needs no name."""
    node, cx = cx.resolved(node)
    if isinstance(node, ast.Otherwise) and isinstance(node.right, ast.Fail):
        return unfolded(node.left, cx)
    rule = types.routine_of(node, cx)
    if not rule or not isinstance(rule.body, ast.Expression) or len(cx.within) > _DEEPEST:
        return node, cx
    is_fixed = not (rule.changes or rule.piece_changes or rule.owner or prose_of(rule))
    is_small = len(ast.every_node(rule.body)) <= _SMALL_RULE
    is_small &= not isinstance(rule.body, ast.Add) or not rule.parameters
    is_named = rule in cx.rules.checker.teams or rule.name in ("score", "winners")
    if is_fixed and is_small and not is_named and rule not in cx.within:
        return unfolded(rule.body, inside(rule, node, cx))
    return node, cx


def inside(routine: Definition, call: ast.Expression, cx: Context) -> Context:
    """The context of a routine's body, in which each parameter is what this call gives."""
    given = call.arguments if isinstance(call, ast.Call) else ()
    names = {n: Argument(a, cx) for n, a in zip(routine.parameter_names, given, strict=False)}
    return replace(cx, scope=routine.scope, names=names, within=(*cx.within, routine))


def is_function(node: ast.Call | ast.CallOver, name: str, cx: Context) -> bool:
    """Whether it calls that built-in function, and not a rule of the same name."""
    return node.callee.is_word(name) and not isinstance(cx.find(name), Definition | Argument)


def whose(holder: Noun, thing: str) -> str:
    """`your hand`, `the island's cubes`, or `the cubes of the island that ...`."""
    if holder == YOU:
        return f"your {thing}"
    if holder.text in ITEMS or holder.text.count(" ") <= 2:
        return f"{holder.text}'{'' if holder.plural and holder.text[-1] == 's' else 's'} {thing}"
    return f"the {thing} of {holder.text}"


def _plain(node: ast.Expression, cx: Context) -> Noun:
    """An expression that is unfolded, and is not a list with a wording of its own."""
    if routine := types.routine_of(node, cx):
        return term(routine, node, cx)
    match node:
        case ast.Name():
            return _name(node, cx)
        case ast.Field():
            return _field(node, cx)
        case ast.Index():
            return _indexed(node, cx)
        case ast.Call():
            return Noun(functions.call(node, cx), types.is_list(node, cx))
        case ast.Otherwise():
            first = noun(node.left, cx)
            if isinstance(cx.resolved(node.left)[0], ast.Conditional):
                first = Noun(f"({first.text})", first.plural)
            return Noun(
                f"{first.text} (if there is none, {_instead(node.right, cx)})", first.plural
            )
    return Noun(_other(node, cx), types.is_list(node, cx))


def _instead(node: ast.Expression, cx: Context) -> str:
    if isinstance(node, ast.Leave):
        return f"the result is {say(node.value, cx)}" if node.value else "go no further"
    if isinstance(node, ast.Stop):
        return "stop repeating"
    return say(node, cx) if isinstance(node, ast.Otherwise) else operand(node, cx)


def _other(node: ast.Expression, cx: Context) -> str:
    if (number := _whole(node, cx)) is not None:
        return f"{number:,}"
    match node:
        case ast.String():
            return f"“{filled_in(node, cx)}”"
        case ast.Negate():
            text = operand(node.value, cx)
            return f"\u2212{text}" if text[0].isdigit() else f"minus {text}"
        case ast.Conditional():
            test = conditions.clause(node.test, cx)
            return f"{say(node.then, cx)} if {test}; otherwise {say(node.otherwise, cx)}"
        case ast.Of():
            return _several(node, cx)
        case ast.Add() if types.is_list(node, cx):
            joint = "and" if isinstance(node.right, ast.Of | ast.List) else "together with"
            return f"{say(node.left, cx)} {joint} {say(node.right, cx)}"
        case ast.Add() | ast.Subtract() | ast.Multiply():
            left, _ = unfolded(node.left, cx)
            is_chain = isinstance(left, ast.Add | ast.Subtract) and type(node) is not ast.Multiply
            start = say(node.left, cx) if is_chain else operand(node.left, cx)
            return f"{start} {_SIGNS[type(node)]} {operand(node.right, cx)}"
        case ast.Divide():
            rounding = f", rounded {node.rounding.text}" if node.rounding else ""
            return f"{operand(node.left, cx)} divided by {operand(node.right, cx)}{rounding}"
        case ast.Modulo():
            whole, part = operand(node.left, cx), operand(node.right, cx)
            return f"the remainder when {whole} is divided by {part}"
        case ast.List():
            said = [operand(part, cx) for part in node.arguments]
            if types.item_of(node, cx) != NUMBER:
                runs = ((text, len(list(run))) for text, run in groupby(said))
                said = [f"{n} \xd7 " * (n > 1) + text for text, n in runs]
            return listed(said) or "nothing"
        case ast.ListOver():
            each, inner = lists.for_each(node.generator, cx, "each")
            if part := _own_part(node.generator, inner):
                return f"the {part} of {each}"
            return f"{say(node.generator.value, inner)}, for {each}"
        case ast.CallOver() if is_function(node, "sum", cx):
            each, inner = lists.for_each(node.generator, cx, "each")
            if part := _own_part(node.generator, inner):
                (only,) = node.generator.clauses
                return f"the total {part} of {lists.items(only.items, cx, name=only.name.text)}"
            return f"the total, over {each}, of {operand(node.generator.value, inner)}"
        case ast.CallOver() if not types.is_flag(node, cx):
            as_list = ast.ListOver(node.span, node.generator)
            return say(ast.Call(node.span, node.callee, (as_list,)), cx)
        case ast.Supposing():
            return f"{say(node.value, cx)}, as it would be after {named_phase(node.phase, cx)}"
    return f"whether {conditions.clause(node, cx)}"


def _own_part(generator: ast.Generator, inner: Context) -> str:
    """The `cost` of `card.cost for card in hand`, if it is as simple as that."""
    part, (first, *more) = generator.value, generator.clauses
    if more or not isinstance(part, ast.Field) or not part.holder.is_word(first.name.text):
        return ""
    owner, _, name = say(part, inner).partition("'s ")
    return name if owner == say(part.holder, inner) else ""


def _several(node: ast.Of, cx: Context) -> str:
    if node.left.is_word("top") or node.left.is_word("bottom"):
        end = "top" if node.left.is_word("top") else "bottom"
        return f"the {end} of {say(node.right, cx)}"
    count, piece = operand(node.left, cx), cx.meaning(node.right)
    if node.right.is_word("each") and piece is None:
        return f"{count} of each"
    text = say(node.right, cx)
    if isinstance(piece, Value) and isinstance(piece.expr, Const) and not piece.type.many:
        return f"{count} {text}" if count.isdigit() and text.islower() else f"{count} \xd7 {text}"
    return f"{count} {'each ' * types.is_list(node.right, cx)}of {text}"


def _name(node: ast.Name, cx: Context) -> Noun:
    found = cx.meaning(node)
    if isinstance(found, Local):
        return found.noun
    if isinstance(found, Place):
        return _held(found.store, None, cx)
    if isinstance(found, Value) and isinstance(found.expr, Const):
        return Noun(value(found.expr.value, found.type.kind), found.type.many)
    if isinstance(found, Value) and node.text == "ending":
        return Noun("the way that the game ended")
    if isinstance(found, Kind | Board):
        return Noun(lists.items(node, cx), True)
    return Noun(lower(node.text) if found is None else f"the {lower(node.text)}")


def _held(store: Store, holder: Noun | None, cx: Context) -> Noun:
    cx.mentioned[store] = None
    words = lower(store.label)
    words = f"“{words}”" if store.type.kind.name == "Flag" else words
    return Noun(whose(holder, words) if holder else f"the {words}", is_plural(words))


def _field(node: ast.Field, cx: Context) -> Noun:
    name, store, kind = node.name.text, types.store_of(node, cx), cx.meaning(node.holder)
    if isinstance(kind, Kind) and not store:
        return Noun(kind.members[kind.numbers[name]].title if name in kind.numbers else lower(name))
    holder = Noun(f"each {noun_of(kind)}") if isinstance(kind, Kind) else noun(node.holder, cx)
    if store:
        return _held(store, holder, cx)
    if types.is_vote(node.holder, cx):
        options = noun_of(holds.kind if (holds := types.item_of(node, cx)) else None)
        words = f"{plural(options)} with the most votes" if name == "leaders" else lower(name)
        return Noun(f"the {words} in {holder.text}", True)
    words = "name" if name == "title" else lower(name)
    return Noun(whose(holder, words), is_plural(words))


def _indexed(node: ast.Index, cx: Context) -> Noun:
    holder, home = cx.resolved(node.holder)
    given, store = [noun(part, cx) for part in node.arguments], types.store_of(node, cx)
    if isinstance(chart := home.meaning(holder), Chart):
        cx.mentioned[chart] = None
        return Noun(
            f"the entry for {listed(g.text for g in given)} in the “{lower(chart.name)}” table"
        )
    if isinstance(holder, ast.Field) and types.is_vote(holder.holder, home):
        if holder.name.text == "cast":
            return Noun(f"the number of {whose(given[0], 'votes')} for {given[-1].text}")
        if holder.name.text == "votes":
            vote = f" in {say(holder.holder, home)}".removesuffix(" in the vote")
            return Noun(f"the number of votes for {given[0].text}{vote}")
    if store and isinstance(holder, ast.Field) and isinstance(home.meaning(holder.holder), Kind):
        whole = _held(store, given.pop(0), cx)
    elif store or _takes_indexes(holder, home):
        whole = noun(holder, home)
    else:
        place = given[0].text
        if place in map(str, range(1, len(_ORDINALS) + 1)):
            return Noun(f"the {_ORDINALS[int(place) - 1]} of {say(holder, home)}")
        return Noun(f"item number ({place}) of {say(holder, home)}")
    rest = f" for {listed(each.text for each in given)}" if given else ""
    if given == [YOU] and not store and whole.text.startswith("the "):
        return Noun(f"your {whole.text[4:]}", whole.plural)
    return Noun(whole.text + rest, whole.plural)


def _takes_indexes(node: ast.Expression, cx: Context) -> bool:
    """Whether it is a parameter such as `purses[Player]`."""
    parameters = cx.within[-1].parameters if cx.within else ()
    return any(node.is_word(each.name.text) and each.indexes for each in parameters)


def arguments(node: ast.Expression, cx: Context) -> list[Noun]:
    """What a call gives, after the member that it is asked of. A vote goes without saying."""
    callee, home = cx.resolved(node.callee if isinstance(node, ast.Call) else node)
    holder = [noun(callee.holder, home)] if isinstance(callee, ast.Field) else []
    given = node.arguments if isinstance(node, ast.Call) else ()
    nouns = (Noun(operand(p, cx), noun(p, cx).plural) for p in given if not types.is_vote(p, cx))
    return [*holder, *nouns]


def term(routine: Definition, node: ast.Expression, cx: Context) -> Noun:
    """A rule or phase by its name, which the manual goes on to explain."""
    if not routine.is_rule:
        return Noun(f"the result of {named_phase(node, cx)}")
    if types.is_flag(node, cx):
        return Noun(f"whether {conditions.clause(node, cx)}")
    cx.mentioned[routine] = None
    given, words = arguments(node, cx), lower(routine.name)
    many, first = types.is_list(node, cx), routine.parameters[:1]
    is_own = routine.owner or any(each.type.is_word("Player") for each in first)
    if routine.name not in ("score", "winners") and routine not in cx.rules.checker.teams:
        words = f"“{words}”"
    if many and not is_plural(lower(routine.name)) and words.endswith("”"):
        words += f" {plural(lists.piece_noun(node, cx))}"
    text = whose(given.pop(0), words) if is_own and given else f"the {words}"
    return Noun(text + (f" for {listed(g.text for g in given)}" if given else ""), many)


def named_phase(node: ast.Expression, cx: Context) -> str:
    """`“Election” (with you as the host)`. What the phase calls by the same words is left out."""
    phase = types.routine_of(node, cx)
    if phase is None:  # a parameter, in a routine that is told on its own
        return say(node, cx)
    cx.mentioned[phase] = None
    callee, home = cx.resolved(node.callee if isinstance(node, ast.Call) else node)
    notes = [f"for {say(callee.holder, home)}"] if isinstance(callee, ast.Field) else []
    given = node.arguments if isinstance(node, ast.Call) else ()
    own = opened(phase, phase.parameter_names, cx)
    roles = []
    for name, part in zip(phase.parameter_names, given, strict=False):
        local = own.names[name]
        assert isinstance(local, Local)
        ours, theirs = say(part, cx), local.noun.text
        if theirs == "you" != ours:
            notes.append(f"done by {ours}")
        elif _gist(ours) != _gist(theirs):
            is_bare = theirs.startswith(("that ", "those "))
            roles += [] if local.is_vote else [ours if is_bare else f"{ours} as {theirs}"]
    notes += [f"with {listed(roles)}"] if roles else []
    return f"“{title_of(phase)}”" + (f" ({', '.join(notes)})" if notes else "")


def _gist(words: str) -> str:
    return re.sub(r"^(the chosen|the|that|those) ", "", words)


def title_of(routine: Definition) -> str:
    """The heading under which a manual explains it."""
    special = {"take_turn": "a turn", "turn": "a turn", "setup": "set-up", "play": "how to play"}
    words = special.get(routine.name) or lower(routine.name)
    return words[:1].upper() + words[1:]


def opened(routine: Definition, names: Sequence[str], cx: Context) -> Context:
    """The context of a routine that is told on its own. A change has its own `names`."""
    inner = Context(cx.rules, routine.scope, cx.mentioned, within=(routine,))
    if routine.owner:
        this = Local(Noun(f"this {noun_of(routine.owner)}"), Type(routine.owner))
        inner = inner.naming("this", this)
    for name, parameter in zip(names, routine.parameters, strict=False):
        holds = types.written(parameter.type, inner)
        if isinstance(parameter.type, ast.VoteType):
            inner = inner.naming(name, Local(Noun("the vote"), holds, is_vote=True))
        else:
            _, inner = inner.binding(name, holds, may_be_you=True)
    return inner


def filled_in(string: ast.String | None, cx: Context) -> str:
    """A prompt or a label. What varies in it is described in square brackets."""
    said = []
    for part in string.parts if string else ():
        if isinstance(part, ast.Words):
            said.append(part.text)
        elif isinstance(part, ast.Conditional) and isinstance(part.otherwise, ast.String):
            said.append(filled_in(part.otherwise, cx))
        else:
            text = say(part, cx)
            is_fixed = isinstance(cx.meaning(part), Value) or re.fullmatch(r"[\d,]+", text)
            said.append(text if is_fixed else f"[{text}]")
    return "".join(said)
