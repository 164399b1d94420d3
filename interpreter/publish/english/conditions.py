"""Tests in words: `your hand is empty`, `the bag holds at least 2 cubes`."""

from __future__ import annotations

import re

from ...check.context import Value
from ...model.expr import Const
from ...syntax import nodes as ast
from . import lists, types, values
from .context import Context, Noun
from .words import is_plural, listed, lower, plural

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_RELATIONS = {"==": "", "!=": "not ", "<": "less than ", ">": "more than "}
_RELATIONS |= {"<=": "at most ", ">=": "at least "}
_AMOUNTS = _RELATIONS | {"==": "exactly ", "!=": "other than ", "<": "fewer than "}


def clause(node: ast.Expression, cx: Context, holds: bool = True) -> str:
    """That a test holds, or that it does not."""
    node, cx = values.unfolded(node, cx)
    match node:
        case ast.Not():
            return clause(node.value, cx, not holds)
        case ast.And() | ast.Or():
            joint = "and" if isinstance(node, ast.And) == holds else "or"
            return f" {joint} ".join(_grouped(side, node, cx, holds) for side in node.children)
        case ast.Compare():
            return _compared(node, node.sign.text if holds else _OPPOSITES[node.sign.text], cx)
        case ast.In() | ast.NotIn():
            return _among(node, isinstance(node, ast.In) == holds, cx)
        case ast.Is():
            return _lacking(node.value, isinstance(node, ast.IsNot) != holds, node.word.text, cx)
        case ast.CallOver():
            return _quantified(node, holds, cx)
        case ast.Conditional():
            then, otherwise = clause(node.then, cx, holds), clause(node.otherwise, cx, holds)
            return f"(when {clause(node.test, cx)}: {then}; at other times: {otherwise})"
        case ast.Supposing():
            phase = values.named_phase(node.phase, cx)
            return f"it would be true after {phase} that {clause(node.value, cx, holds)}"
        case ast.Call(arguments=[inner, *_]) if values.is_function(node, "openly", cx):
            return f"{clause(inner, cx, holds)} (this is made known to all)"
    return _flag(node, holds, cx)


def _grouped(side: ast.Node, whole: ast.Node, cx: Context, holds: bool) -> str:
    assert isinstance(side, ast.Expression)
    inner, text = values.unfolded(side, cx)[0], clause(side, cx, holds)
    is_same = type(inner) is type(whole)
    is_open = isinstance(inner, ast.And | ast.Or | ast.CallOver | ast.Supposing)
    is_open |= isinstance(inner, ast.Not) and bool(re.search(r" (and|or) |, ", text))
    return f"({text})" if is_open and not is_same else text


def _is(subject: Noun, holds: bool = True) -> str:
    return subject.verb("is", "are") + " not" * (not holds)


def _compared(node: ast.Compare, sign: str, cx: Context) -> str:
    left, home = values.unfolded(node.left, cx)
    if node.right.is_word("none") and sign in ("==", "!="):
        return _lacking(left, sign == "==", "none", home)
    right = values.operand(node.right, cx)
    if isinstance(left, ast.Call) and values.is_function(left, "count", home):
        things, own = values.unfolded(left.arguments[0], home)
        store, noun = types.store_of(things, own), lists.piece_noun(things, own)
        if len(left.arguments) == 1 and right.isdigit():
            if (sign, right) in (("==", "0"), (">", "0"), ("!=", "0")):
                return _lacking(things, sign == "==", "empty", own)
            amount = f"{_AMOUNTS[sign]}{right}"
            if store and store.is_zone:
                what = noun if right == "1" else plural(noun)
                if isinstance(things, ast.Field) and lower(store.label) == plural(noun):
                    return f"{values.noun(things.holder, own).verb('has', 'have')} {amount} {what}"
                return f"{values.noun(things, own).verb('holds', 'hold')} {amount} {what}"
            if isinstance(things, ast.Call) and values.is_function(things, "distinct", own):
                sorts = "sort" if right == "1" else "sorts"
                return f"{_is(values.noun(things.arguments[0], own))} of {amount} {sorts}"
    subject = values.noun(left, home)
    if re.search("[,;] ", subject.text) and not isinstance(left, ast.List):
        subject = Noun(f"({subject.text})")
    if isinstance(left, ast.List | ast.ListOver) and sign not in ("==", "!="):
        right += " (the first that differs decides)"
    return f"{_is(subject)} {_RELATIONS[sign]}{right}"


def _among(node: ast.Binary, holds: bool, cx: Context) -> str:
    item, (among, home) = values.noun(node.left, cx), values.unfolded(node.right, cx)
    store = types.store_of(among, home)
    if store and store.is_zone:
        zone = values.noun(among, home)
        verb = ("holds", "hold") if not zone.plural else ("includes", "include")
        verb = verb if holds else (f"does not {verb[1]}", f"do not {verb[1]}")
        return f"{zone.verb(*verb)} {item.text}"
    if isinstance(among, ast.List) and among.arguments and not types.is_list(node.left, cx):
        options = [values.say(part, home) for part in among.arguments]
        return f"{_is(item, holds)} {listed(options, 'or')}"
    if types.is_list(node.left, cx):
        return f"{_is(item, holds)} all among {values.operand(among, home)}"
    return f"{_is(item, holds)} {lists.items(among, home, 'a')}"


def _lacking(node: ast.Expression, lacks: bool, word: str, cx: Context) -> str:
    """That a value is none or a list is empty, or the opposite."""
    node, cx = values.unfolded(node, cx)
    store = types.store_of(node, cx)
    if isinstance(node, ast.Field) and not types.is_vote(node.holder, cx):
        name = lower(store.label if store else node.name.text)
        if word == "none" or is_plural(name):
            values.say(node, cx)  # which notes that it is mentioned
            some = (
                "no"
                if lacks
                else "some"
                if is_plural(name)
                else "an"
                if name[0] in "aeiou"
                else "a"
            )
            return f"{values.noun(node.holder, cx).verb('has', 'have')} {some} {name}"
    if word == "empty" and (store or cx.meaning(node)) and not values.noun(node, cx).plural:
        return f"{_is(values.noun(node, cx), lacks)} empty"
    if word == "empty" and lists.has_own_wording(node, cx):
        text = lists.items(node, cx, "no" if lacks else "a")
        return f"there is {text}"
    text = values.say(node, cx)
    if text.startswith("the ") and not text.startswith(("the only", "the first", "the result")):
        verb = "are" if values.noun(node, cx).plural else "is"
        some = "no" if lacks else "some" if verb == "are" else "an" if text[4] in "aeiou" else "a"
        return f"there {verb} {some} {text[4:]}"
    if word == "empty":
        return f"there {'are none' if lacks else 'is at least one'} of {text}"
    return f"{text} {'does not exist' if lacks else 'exists'}"


def _quantified(node: ast.CallOver, holds: bool, cx: Context) -> str:
    generator, is_any = node.generator, node.callee.is_word("any")
    if not is_any and not node.callee.is_word("all"):
        as_list = ast.ListOver(node.span, generator)
        return clause(ast.Call(node.span, node.callee, (as_list,)), cx, holds)
    if is_any and len(generator.clauses) == 1:
        (only,) = generator.clauses
        if not isinstance(values.unfolded(only.items, cx)[0], ast.Query | ast.Subtract):
            things = lists.items(only.items, cx, "a" if holds else "no", only.name.text)
            test = lists.qualifier(generator.value, only.items, cx, False, only.name.text)
            return f"there is {things} {test}"
    each, inner = lists.for_each(generator, cx, "a" if is_any == holds else "each")
    each = re.sub(r"^(an?|one) ", "at least one ", each)
    return f"for {each}, {clause(generator.value, inner, holds)}"


def _flag(node: ast.Expression, holds: bool, cx: Context) -> str:
    """A rule, variable or attribute that is a yes or a no."""
    found, routine = cx.meaning(node), types.routine_of(node, cx)
    if isinstance(found, Value) and isinstance(found.expr, Const):
        setting = f"the “{lower(node.span.text)}” option is {'on' if holds else 'off'}"
        return f"{setting} (here it is {'on' if found.expr.value else 'off'})"
    if found is None and (node.is_word("yes") or node.is_word("no")):
        return f"this is {'always' if node.is_word('yes') == holds else 'never'} so"
    if routine and not routine.is_rule:
        return f"the answer to {values.named_phase(node, cx)} is {'yes' if holds else 'no'}"
    callee = node.callee if isinstance(node, ast.Call) else node
    if routine:
        cx.mentioned[routine] = None
        return statement_of(routine.name, values.arguments(node, cx), holds)
    if store := types.store_of(node, cx):
        cx.mentioned[store] = None
    if isinstance(node, ast.Field):
        if store and store.label.startswith("has_"):
            has = values.noun(node.holder, cx).verb("has", "have")
            return f"{has} {'not ' * (not holds)}“{lower(store.label)[4:]}”"
        return statement_of(node.name.text, [values.noun(node.holder, cx)], holds, is_mark=True)
    if isinstance(callee, ast.Name) and callee.text != "usual":
        return statement_of(callee.text, values.arguments(node, cx), holds)
    return f"{values.say(node, cx)} is {'yes' if holds else 'no'}"


def statement_of(name: str, given: list[Noun], holds: bool, is_mark: bool = False) -> str:
    """`can_afford(p, site)` is `you “can afford” that site`."""
    verb, _, rest = lower(name).partition(" ")
    others = "".join(f" {'with ' * (n > 0)}{noun.text}" for n, noun in enumerate(given[1:]))
    if given and rest and verb in ("can", "may", "must"):
        if given[0].text == "you" or "player" in given[0].text:
            verb = verb if holds else f"{verb} not".replace("can not", "cannot")
            return f"{given[0].verb(verb, verb)} “{rest}”{others}"
    elif len(given) == 1 and ((rest and verb in ("is", "in")) or is_mark):
        marked = " marked" * (is_mark and verb != "is")
        return f"{_is(given[0], holds)}{marked} “{rest if verb == 'is' else lower(name)}”"
    about = f" for {listed(noun.text for noun in given)}" if given else ""
    return f"“{lower(name)}” is {'true' if holds else 'false'}{about}"
