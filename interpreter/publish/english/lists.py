"""Lists in words: `the islands that have no cubes`, `each card in your hand`."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Literal

from ...check.context import Board
from ...model.types import Kind, Type
from ...syntax import nodes as ast
from . import conditions, types, values
from .context import ITEMS, Context, Local, Noun, piece_word
from .words import is_plural, listed, lower, noun_of, one, plural

Determiner = Literal["the", "", "each", "a", "no"]  # the first two are plural
_QUALIFIED = ast.Query | ast.StartingAt | ast.Subtract


def _headed(noun: str, determiner: Determiner) -> str:
    if determiner == "a":
        return one(noun)
    return f"{determiner} {plural(noun) if determiner in ('the', '') else noun}".strip()


def piece_noun(node: ast.Expression, cx: Context) -> str:
    """One of a list's items. In a zone called `cubes`, it is a cube whatever its kind."""
    store, holds = types.store_of(node, cx), types.item_of(node, cx)
    kind = holds.kind if holds else None
    if store and store.is_zone:
        if word := piece_word(kind, cx.rules):
            return word
        if any(board.kind is kind for board in cx.rules.checker.boards):
            return f"{noun_of(kind)} card"
    return noun_of(kind)


def items(node: ast.Expression, cx: Context, determiner: Determiner = "the", name: str = "") -> str:
    """A list, or one or each of its items. `name` is what a loop calls the item."""
    node, cx = values.unfolded(node, cx)
    noun, many = piece_noun(node, cx), determiner in ("the", "")
    match node:
        case ast.Where():
            inner, _ = values.unfolded(node.items, cx)
            joint = ", but only those" if isinstance(inner, _QUALIFIED) else ""
            test = qualifier(node.key, node.items, cx, many or bool(joint), name)
            return f"{items(node.items, cx, determiner, name)}{joint} {test}"
        case ast.WithMost() | ast.WithLeast():
            inner, _ = values.unfolded(node.items, cx)
            joint = ", and of those the ones" if isinstance(inner, ast.Query) else ""
            best = _ranking(node, cx, isinstance(node, ast.WithMost))
            return f"{items(node.items, cx, determiner, name)}{joint} with {best}"
        case ast.SortedBy():
            key, order = node.key, "lowest"
            if isinstance(key, ast.Negate):
                key, order = key.value, "highest"
            measure = _measure(key, node.items, cx)
            return f"{items(node.items, cx, determiner, name)}, {order} {measure} first"
        case ast.StartingAt():
            way = "clockwise from" if noun == "player" else "in order from"
            return f"{items(node.items, cx, determiner, name)} ({way} {values.say(node.start, cx)})"
        case ast.Subtract() if _is_others(node, cx):
            start = values.say(node.right, cx)
            return f"{_headed('other player', determiner)} (clockwise from {start})"
        case ast.Subtract() if types.is_list(node.left, cx):
            return (
                f"{items(node.left, cx, determiner, name)} except {values.operand(node.right, cx)}"
            )
        case ast.Range():
            ends = values.operand(node.left, cx), values.operand(node.right, cx)
            return f"{_headed('number', determiner)} from {ends[0]} to {ends[1]}"
        case ast.Call(callee=ast.Field() as query) if types.board_of(query.holder, cx):
            return f"{_headed(noun, determiner)} {_on_board(node, query, cx)}"
        case ast.Call(arguments=[inner]) if values.is_function(node, "distinct", cx):
            return f"{items(inner, cx, determiner, name)} (ignoring repeats)"
        case ast.Call(arguments=[inner]) if values.is_function(node, "reversed", cx):
            return f"{items(inner, cx, determiner, name)} in reverse order"
        case ast.Call(arguments=[inner, *_]) if values.is_function(node, "openly", cx):
            return f"{items(inner, cx, determiner, name)} (this is made known to all)"
        case ast.Name() if _is_everything(node, cx):
            return _headed(noun, determiner) if noun != "item" else "one of each"
    said, store = values.noun(node, cx), types.store_of(node, cx)
    whole = said.text
    if not said.plural and (store or cx.meaning(node) or types.board_of(node, cx)):
        return f"{_headed(noun, determiner)} in {whole}"
    if isinstance(node, ast.Add | ast.Otherwise | ast.Conditional | ast.ListOver):
        return f"{_headed(noun, determiner)} among ({whole})"
    if not many and not is_plural(whole):
        return f"{_headed(noun, determiner)} among {whole}"
    return {"each": "each of ", "a": "one of ", "no": "none of "}.get(determiner, "") + whole


def _is_others(node: ast.Subtract, cx: Context) -> bool:
    left, _ = cx.resolved(node.left)
    is_round = isinstance(left, ast.StartingAt) and left.items.is_word("players")
    return is_round and left.children[1].span.text == node.right.span.text


def _is_everything(node: ast.Name, cx: Context) -> bool:
    found = cx.meaning(node)
    is_players = found is cx.rules.checker.builtins["players"]
    return is_players or isinstance(found, Kind | Board) or (node.text == "each" and not found)


def has_own_wording(node: ast.Expression, cx: Context) -> bool:
    """Whether `items` says it without turning to `values.noun`."""
    if isinstance(node, ast.Call):
        is_query = isinstance(node.callee, ast.Field) and types.board_of(node.callee.holder, cx)
        is_known = any(values.is_function(node, f, cx) for f in ("distinct", "reversed", "openly"))
        return bool(is_query or is_known) and types.is_list(node, cx)
    if isinstance(node, ast.Subtract):
        return types.is_list(node.left, cx)
    is_whole = isinstance(node, ast.Name) and _is_everything(node, cx)
    return is_whole or isinstance(node, ast.Query | ast.StartingAt | ast.Range)


def _testing(among: ast.Expression, cx: Context, many: bool, name: str) -> tuple[str, Context]:
    holds = types.item_of(among, cx)
    item = ITEMS[len(cx.tested) % len(ITEMS)]
    inner = replace(cx, tested=(*cx.tested, noun_of(holds.kind if holds else None)))
    for each in filter(None, ("it", name)):
        inner = inner.naming(each, Local(Noun(item, many), holds))
    return item, inner


def _finished(text: str, item: str, cx: Context, many: bool) -> str:
    """Puts pronouns for the item, and nouns for those of the filters around this one."""
    is_person = cx.tested[-1] == "player"
    whose, who, whom = ("their", "they", "them") if many else ("its", "it", "it")
    if is_person and not many:
        whose, who, whom = "their", "that player", "them"
    text = text.replace(f"{item}'s", whose).replace(f"{item}\x05", who).replace(item, whom)
    for outer, noun in zip(ITEMS, cx.tested[:-1], strict=False):
        text = re.sub(f"{outer}\x05?", f"the first-named {noun}".replace("\\", ""), text)
    return text


def qualifier(
    test: ast.Expression, among: ast.Expression, cx: Context, many: bool, name: str = ""
) -> str:
    """A test of each item, as a relative clause: `whose owner is you`."""
    item, inner = _testing(among, cx, many, name)
    text, is_person = conditions.clause(test, inner), inner.tested[-1] == "player"
    if text.startswith((f"{item}'s ", f"{item}\x05 ")):
        that = "who" if is_person else "that"
        text = re.sub(f"(^| and | or ){item}'s ", r"\1whose ", text)
        text = re.sub(f"(^| and | or ){item}\x05 ", rf"\1{that} ", text)
    else:
        text = f"for {'whom' if is_person else 'which'} {text}"
    return _finished(text, item, inner, many)


def _measure(key: ast.Expression, among: ast.Expression, cx: Context) -> str:
    item, inner = _testing(among, cx, False, "")
    parts = key.arguments if isinstance(key, ast.List) else [key]
    start = "$^" if isinstance(key, ast.Binary) else f"^(the |{item}'s )| for {item}$"
    texts = (re.sub(start, "", values.say(part, inner)) for part in parts)
    text = ", then ".join(re.sub(f"^(number of ){item}'s ", r"\1", text) for text in texts)
    return _finished(text, item, inner, False)


def _ranking(node: ast.Query, cx: Context, most: bool) -> str:
    measure = _measure(node.key, node.items, cx)
    if isinstance(node.key, ast.Binary):
        return f"the {'highest' if most else 'lowest'} value of ({measure})"
    if measure.startswith("number of ") or is_plural(measure):
        return f"the {'most' if most else 'fewest'} {measure.removeprefix('number of ')}"
    return f"the {'highest' if most else 'lowest'} {measure}"


def _on_board(node: ast.Call, query: ast.Field, cx: Context) -> str:
    said = [values.operand(part, cx) for part in node.arguments]
    holder, _ = cx.resolved(query.holder)
    slanting = " (diagonals count)" * (
        isinstance(holder, ast.Field) and holder.name.is_word("diagonal")
    )
    match query.name.text, said:
        case "next_to" | "around", [place]:
            return f"next to {place}{slanting}"
        case "walk" | "reach" as way, [start, steps, *open_]:
            reach = f"{'exactly' if way == 'walk' else 'up to'} {steps} steps from {start}"
            passing = "".join(f" and passing only {places}" for places in open_)
            return f"{reach}{slanting}, never visiting a place twice{passing}"
        case "lines", [square, length]:
            return f"of {length} through {square} (across, down or diagonal)"
        case "group", [start, places]:
            return f"joined to {start} through {places}{slanting}"
        case "groups", [places]:
            return f"standing for the separate groups of {places}{slanting}, one for each"
        case "ray", [start, way, *open_]:
            if open_ == ["nothing"]:
                return f"one step from {start} towards {way}"
            stop = "".join(f", as far as the first that is not among {places}" for places in open_)
            return f"in a straight line from {start} towards {way}{stop}"
    return f"given by {lower(query.name.text)} for {listed(said)}"


def for_each(generator: ast.Generator, cx: Context, determiner: Determiner) -> tuple[str, Context]:
    """What a generator goes over, and the context of its value."""
    said = []
    for clause in generator.clauses:
        text, cx = looping(clause.name.text, clause.items, cx, determiner)
        said.append(text)
    return " and ".join(said), cx


def looping(
    name: str, among: ast.Expression, cx: Context, determiner: Determiner, may_be_you: bool = False
) -> tuple[str, Context]:
    """`each card in your hand`, and the context in which it is `that card`."""
    holds = types.item_of(among, cx)
    text = items(among, cx, determiner, name)
    noun, inner = cx.binding(name, holds, may_be_you, in_loop=True)
    is_clear = noun.text == "you" or noun.text == f"that {_noun(holds)}"
    return text if is_clear else f"{text} ({noun.text})", inner


def _noun(holds: Type | None) -> str:
    return noun_of(holds.kind if holds else None)
