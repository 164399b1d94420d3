"""The built-in functions in words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...model.types import Kind
from ...syntax import nodes as ast
from . import lists, types, values
from .context import Context
from .words import listed, lower, noun_of, value


def call(node: ast.Call, cx: Context) -> str:
    """Any call that is neither of a rule or phase, nor a list with a wording of its own."""
    callee, given = node.callee, node.arguments
    said = [values.say(part, cx) for part in given]
    if isinstance(callee, ast.Field):
        return _measured(callee.name.text, said)
    if isinstance(kind := cx.meaning(callee), Kind):
        return _member(kind, given, said, cx)
    name = callee.text if isinstance(callee, ast.Name) else ""
    match name, given:
        case "count", [things]:
            text = lists.items(things, cx, "")
            is_owned = re.match(r"the [^(]{1,30}?'s ", text)
            return f"the number of {text if is_owned else text.removeprefix('the ')}"
        case "count", [_, _]:
            return f"the number of {_copies(said[1])} in {said[0]}"
        case "sum", [_]:
            return f"the total of {said[0]}"
        case "max" | "min", [_]:
            return f"the {'highest' if name == 'max' else 'lowest'} of {said[0]}"
        case "max" | "min", [first, ast.Number()]:
            bound = f"never {'less' if name == 'max' else 'more'} than {said[1]}"
            return f"{values.say(first, cx)}, but {bound}"
        case "max" | "min", _:
            parts = listed(values.operand(part, cx) for part in given)
            return f"the {'larger' if name == 'max' else 'smaller'} of {parts}"
        case "abs", [inner]:
            if isinstance(inner, ast.Subtract):
                sides = (values.say(side, cx) for side in (inner.left, inner.right))
                return f"the difference between {listed(sides)}"
            return f"{values.operand(inner, cx)}, ignoring any minus sign"
        case "first" | "last", [_]:
            return f"the {name} of {said[0]}"
        case "first", [_, count]:
            return f"the first {values.operand(count, cx)} of {said[0]}"
        case "only", [things]:
            store = types.store_of(things, cx)
            is_slot = store and store.shape == "slot"
            return said[0] if is_slot else f"the only one of {said[0]}"
        case "position", [_, _]:
            return f"the place of {said[1]} in {said[0]}, counting from 1"
        case "after" | "before", [item]:
            holds = types.item_of(item, cx)
            if holds and holds.kind.is_player:
                side = "left" if name == "after" else "right"
                return f"the player on {values.whose(values.noun(item, cx), side)}"
            return f"the {noun_of(holds.kind if holds else None)} {name} {said[0]}"
        case "roll", [sides]:
            return f"a roll of a die with {values.operand(sides, cx)} sides"
        case "random", [things]:
            text = lists.items(things, cx, "a")
            return f"a random {text.split()[1]}" if text.count(" ") == 1 else f"{text}, at random"
        case "openly", _:
            return f"{said[0]} (this is made known to all)"
        case "snapshot", _:
            return f"the position, as told by {listed(said)}"
    return f"{values.say(callee, cx)} for {listed(said)}" if said else values.say(callee, cx)


def _copies(piece: str) -> str:
    return piece if " " not in piece and piece.islower() else f"copies of {piece}"


def _measured(query: str, said: list[str]) -> str:
    match query, said:
        case "distance", [start, end]:
            return f"the fewest steps from {start} to {end}"
        case "step", [start, columns, rows]:
            return f"the place that is {columns} to the right of {start} and {rows} up"
        case "longest_route", [roads, *open_]:
            passing = "".join(f", passing only {places}" for places in open_)
            return f"the length of the longest route along {roads}, using none twice{passing}"
    return f"the {lower(query)} for {listed(said)}"


def _member(kind: Kind, given: Sequence[ast.Expression], said: list[str], cx: Context) -> str:
    """`Card(spades, queen)` is the queen of spades."""
    names = list(kind.combined or kind.attributes)
    if "owner" in kind.attributes and len(said) == 3:
        names = ["owner", "column", "row"]
        if said[1].isdigit() and said[2].isdigit() and 0 < int(said[1]) <= 26:
            return values.whose(
                values.noun(given[0], cx), f"{chr(ord('a') + int(said[1]) - 1)}{said[2]}"
            )
    for member in kind.members:
        facts = (value(member.attributes.get(n), kind.attributes[n].kind) for n in names)
        if list(facts)[: len(said)] == said:
            return member.title
    facts = (
        f"{lower(n)} is {values.operand(part, cx)}" for n, part in zip(names, given, strict=False)
    )
    return f"the {noun_of(kind)} whose {' and whose '.join(facts)}"
