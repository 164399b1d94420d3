"""An answer to a decision, as plain JSON data and as words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ...base import limits
from ...compile import ir
from ...model import tree
from ...model.types import FLAG, NUMBER, Kind
from ..errors import IllegalMove
from ..values import Json, Part, decode, encode, spoken, tell, words

Answer = tuple[int | None, tuple[Any, ...]]  # an action's place (None to pass), and its parameters


def encode_pick(pick: tree.Pick, value: Any) -> Json:
    if pick.form != "split":
        return encode(value, pick.local.type)
    kind = pick.local.type.kind
    keyed = str if kind is NUMBER.kind or kind.is_player else lambda item: kind.members[item].name
    return {keyed(item): count for item, count in Counter(value).items()}


def value_of(site: ir.Question, answer: Answer) -> Json:
    place, chosen = answer
    if place is None:
        return None
    action = site.actions[place].written
    if action.name is None:
        return encode_pick(action.picks[0], chosen[0])
    given = {
        p.local.name: encode_pick(p, value) for p, value in zip(action.picks, chosen, strict=True)
    }
    return {"action": action.name, **given}


def read_action(site: ir.Question, value: Json) -> tuple[ir.Action, Mapping[str, Json]]:
    first = site.actions[0]
    if first.written.name is None:
        return first, {first.written.picks[0].local.name: value}
    name = value.get("action") if isinstance(value, Mapping) else None
    for action in site.actions:
        if action.written.name == name:
            known = ["action", *(pick.local.name for pick in action.written.picks)]
            if extra := [key for key in value if key not in known]:
                raise IllegalMove(f"`{name}` has no `{extra[0]}`.")
            return action, value
    names = ", ".join(str(action.written.name) for action in site.actions)
    raise IllegalMove(f'Answer with {{"action": NAME}}, where NAME is one of: {names}.')


def _item(value: Json, kind: Kind) -> int:
    found = decode(value, kind)
    if found is None:
        raise IllegalMove(f"`{str(value)[:80]}` is not a {kind.name}.")
    return found


def _key(key: Json, kind: Kind) -> Json:
    """JSON keys are text, whatever they stand for."""
    if kind is FLAG.kind:
        return {"yes": True, "no": False}.get(key, key)
    digits = key.removeprefix("-") if isinstance(key, str) else ""
    numeric = (kind is NUMBER.kind or kind.is_player) and digits.isascii() and digits.isdigit()
    return int(key) if numeric and len(key) < 21 else key


def read_pick(pick: tree.Pick, value: Json) -> Any:
    kind = pick.local.type.kind
    if pick.form == "one":
        return _item(value, kind)
    if pick.form == "split" and isinstance(value, Mapping):
        counts = list(value.values())
        if any(type(n) is not int or n < 0 for n in counts) or sum(counts) > limits.LIST_LENGTH:
            raise IllegalMove(
                f"Each share is a whole number, and they total at most {limits.LIST_LENGTH:,}."
            )
        return tuple(
            sorted(x for key, n in value.items() for x in [_item(_key(key, kind), kind)] * n)
        )
    if not isinstance(value, list | tuple) or len(value) > limits.LIST_LENGTH:
        wanted = "an object of shares" if pick.form == "split" else "a list"
        raise IllegalMove(f"`{pick.local.name}` must be {wanted}.")
    items = [_item(item, kind) for item in value]
    return tuple(items if pick.form == "order" else sorted(items))


def answer_words(action: tree.Action, chosen: Sequence[Any], label: str = "") -> list[Part]:
    """A parameter that is None is one that the listener may not know."""
    details: list[Part] = []
    for pick, value in zip(action.picks, chosen, strict=True):
        if value is not None:
            told = words(value, pick.local.type.kind)
            name = f"{spoken(pick.local.name)}: " if len(pick.local.name) > 1 else ""
            details += ["; " if details else "", name, *told]
    if action.name is None:
        return details
    label = label or ("" if action.label.values else tell(action.label.pieces))
    return [f'"{label or spoken(action.name)}"', *([" (", *details, ")"] if details else [])]
