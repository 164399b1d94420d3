"""An answer to a decision, as plain JSON data and as words."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from ...base import limits
from ...base.text import UNSAFE
from ...compile import ir
from ...model import tree
from ...model.types import FLAG, NUMBER, Datum, Kind
from ...model.words import folded, typed_word
from ..data import Move, Picked
from ..errors import IllegalMove
from ..values import JsonValue, Part, decode, encode, sentence_parts, spoken, tell, words

Chosen = tuple[int | tuple[int, ...], ...]  # an action's parameters, as machine values
Answer = tuple[int | None, Chosen]  # with the action's place in its menu, or None to pass


def encode_pick(pick: tree.Pick, value: Datum) -> Picked:
    """One parameter as public data. A split becomes an object of shares."""
    if pick.form != "split" or not isinstance(value, tuple):
        return encode(value, pick.local.type)
    kind = pick.local.type.kind
    if kind.folded:
        return {str(encode(word, kind)): count for word, count in Counter(value).items()}
    keyed = str if kind is NUMBER.kind or kind.is_player else lambda item: kind.members[item].name
    return {keyed(item): count for item, count in Counter(value).items()}


def value_of(site: ir.Question, answer: Answer) -> Move:
    """An answer as the value that `State.apply` takes."""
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


def read_action(site: ir.Question, value: JsonValue) -> tuple[ir.Action, Mapping[str, JsonValue]]:
    """The action that a value names, and its parameters by name, which are not yet checked."""
    first = site.actions[0]
    if first.written.name is None:
        return first, {first.written.picks[0].local.name: value}
    given = value if isinstance(value, Mapping) else {}
    name = given.get("action")
    for action in site.actions:
        if action.written.name == name:
            known = ["action", *(pick.local.name for pick in action.written.picks)]
            if extra := [key for key in given if key not in known]:
                raise IllegalMove(f"`{name}` has no `{extra[0]}`.")
            return action, given
    names = ", ".join(str(action.written.name) for action in site.actions)
    raise IllegalMove(f'Answer with {{"action": NAME}}, where NAME is one of: {names}.')


def _item(value: JsonValue, kind: Kind) -> int:
    if (found := decode(value, kind)) is None:
        raise IllegalMove(f"`{str(value)[:80]}` is not a {kind.name}.")
    return found


def _word(value: JsonValue, kind: Kind) -> int:
    if not isinstance(value, str) or not folded(value[: 100 * limits.TYPED_WORD]):
        raise IllegalMove("Type a word.")
    spelling = unicodedata.normalize("NFC", " ".join(value.split()))
    if value not in kind.numbers:  # a bot must be able to write any word of the rulebook's
        if len(spelling) > limits.TYPED_WORD:
            raise IllegalMove(f"That is too long: the most is {limits.TYPED_WORD} characters.")
        if UNSAFE.search(spelling):
            raise IllegalMove("That holds a control code, which cannot be shown. Type it again.")
    return typed_word(spelling, kind)


def _key(key: str, kind: Kind) -> JsonValue:
    """JSON keys are text, whatever they stand for."""
    if kind is FLAG.kind:
        return {"yes": True, "no": False}.get(key, key)
    is_numeric = (kind is NUMBER.kind or kind.is_player) and isinstance(key, str)
    return int(key) if is_numeric and len(key) < 21 and re.fullmatch("-?[0-9]+", key) else key


def read_pick(pick: tree.Pick, value: JsonValue) -> int | tuple[int, ...]:
    """One parameter as a machine value. Raises IllegalMove if it has the wrong shape or kind."""
    kind = pick.local.type.kind
    if pick.is_typed:
        return _word(value, kind)
    if pick.form == "one":
        return _item(value, kind)
    if pick.form == "split" and isinstance(value, Mapping):
        shares = {key: n for key, n in value.items() if type(n) is int and n >= 0}
        if len(shares) < len(value) or sum(shares.values()) > limits.LIST_LENGTH:
            raise IllegalMove(
                f"Each share is a whole number, and they total at most {limits.LIST_LENGTH:,}."
            )
        return tuple(
            sorted(x for key, n in shares.items() for x in [_item(_key(key, kind), kind)] * n)
        )
    if not isinstance(value, list | tuple) or len(value) > limits.LIST_LENGTH:
        wanted = "an object of shares" if pick.form == "split" else "a list"
        raise IllegalMove(f"`{pick.local.name}` must be {wanted}.")
    items = [_item(item, kind) for item in value]
    return tuple(items if pick.form == "order" else sorted(items))


def answer_words(
    action: tree.Action,
    chosen: Sequence[Datum],
    label: str,
    options: Mapping[tree.Pick, list[Part]],
) -> list[Part]:
    """An answer in words, with the labels of its `options`. A None is secret, and left out."""
    details: list[Part] = []
    for pick, value in zip(action.picks, chosen, strict=True):
        if value is not None:
            told = options.get(pick) or words(value, pick.local.type.kind)
            told = [f'"{tell(told)}"'] if pick.is_typed else told
            name = f"{spoken(pick.local.name)}: " if len(pick.local.name) > 1 else ""
            details += ["; " if details else "", name, *told]
    if action.name is None:
        return details
    label = label or ("" if action.label.values else tell(sentence_parts(action.label, ())))
    return [f'"{label or spoken(action.name)}"', *([" (", *details, ")"] if details else [])]
