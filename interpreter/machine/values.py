"""Between the machine's integers and the names, seats and words that people use."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TypeAlias, overload

from ..base import limits
from ..base.plurals import agreeing
from ..base.text import printable
from ..model.expr import Store
from ..model.tree import Sentence
from ..model.types import FLAG, NUMBER, Datum, Kind, Type
from ..model.words import TypedWord, typed_word
from .data import Item, Value
from .data import Part as Part

# What may come in from outside, before it is checked.
JsonValue: TypeAlias = str | int | float | Sequence["JsonValue"] | Mapping[str, "JsonValue"] | None
# After these, a list is what changes hands. Elsewhere it may be sorts, such as colours that tie.
_BEFORE_AMOUNT = re.compile(
    r"(\b(add|buy|collect|cost|deliver|discard|draw|gain|get|give|lose|offer|pay|receive|return"
    r"|sell|send|spend|steal|swap|swapping|take|trade|want)s?:?|\bgift of|(^|,) for) $",
    re.IGNORECASE,
)


@overload
def encode(value: int | None, holds: Type | Kind) -> Item: ...
@overload
def encode(value: tuple[int | None, ...], holds: Type | Kind) -> list[Item]: ...
def encode(value: int | None | tuple[int | None, ...], holds: Type | Kind) -> Value:
    """A machine value as public data: a member by its name, and a flag as a bool."""
    kind = holds.kind if isinstance(holds, Type) else holds
    if isinstance(value, tuple):
        return [encode(item, kind) for item in value]
    if value is None or kind is NUMBER.kind or kind.is_player:
        return value
    if isinstance(value, TypedWord):
        return value.spelling
    return bool(value) if kind is FLAG.kind else kind.members[value].name


def decode(value: JsonValue, kind: Kind) -> int | None:
    """The machine's number for one public value, or None if it is not of this kind."""
    if kind is NUMBER.kind or kind.is_player:
        return value if isinstance(value, int) and not isinstance(value, bool) else None
    if kind is FLAG.kind:
        return int(value) if isinstance(value, bool) else None
    if not isinstance(value, str):
        return None
    if kind.folded and value not in kind.numbers and len(value) <= limits.TYPED_WORD:
        return typed_word(" ".join(printable(value).split()), kind)  # a player may have typed it
    return kind.find(value)


def spoken(name: str) -> str:
    """`candidate_a` is said as "candidate A"."""
    words = name.replace("_", " ")
    return f"{words[:-1]}{words[-1].upper()}" if words[-2:-1] == " " else words


def joined(phrases: list[list[Part]]) -> list[Part]:
    """The phrases as a list in English: a, b and c."""
    parts: list[Part] = []
    for place, phrase in enumerate(phrases):
        parts += [*([" and " if place == len(phrases) - 1 else ", "] if place else []), *phrase]
    return parts


def words(value: Datum, kind: Kind, is_amount: bool = False) -> list[Part]:
    """A machine value in words, such as "2 Gold and Silver". An amount counts even one token."""
    if isinstance(value, tuple):
        if kind is NUMBER.kind or kind is FLAG.kind:
            return joined([words(item, kind) for item in value]) or ["nothing"]
        if kind.is_die and value:
            return [" ".join(tell(words(face, kind)) for face in value)]
        phrases: list[list[Part]] = []
        # Only neighbours are counted, which keeps a list's order.
        runs = [(words(item, kind)[0], len(list(run))) for item, run in groupby(value)]
        is_tally = len(runs) < len(value) or (is_amount and kind.is_piled)
        is_tally &= all(str(name).islower() for name, _ in runs)
        for name, copies in runs:
            if copies == 1 and not is_tally:  # "5 white and black" would read as five in all
                phrases.append([name])
            elif isinstance(name, str) and name.islower() and not name[0].isdigit():
                phrases.append([f"{copies} ", agreeing(copies, name)])
            else:
                count = f"{copies} × " if str(name)[:1].isdigit() else f"{copies} "
                phrases.append([count, name])
        return joined(phrases) or ["nobody" if kind.is_player else "nothing"]
    if value is None:
        return ["nobody" if kind.is_player else "none"]
    if kind.is_player:
        return [int(value)]
    if kind.is_die:
        return [f"[{kind.members[value].title}]"]
    if isinstance(value, TypedWord):
        return [value.spelling]
    return [f"{value:,}" if kind is NUMBER.kind else kind.members[value].title]


def sentence_parts(sentence: Sentence, values: Sequence[Datum]) -> list[Part]:
    """A rulebook's sentence with these values in its gaps."""
    supply, parts, before = iter(values), list[Part](), ""
    for piece in sentence.pieces:
        if isinstance(piece, str):
            parts.append(before := piece)
        else:
            parts += words(next(supply), piece.kind, bool(_BEFORE_AMOUNT.search(before)))
            before = ""
    return parts


def index_of(store: Store, cell: int) -> tuple[int, ...]:
    """The members that pick out a cell, one for each of the store's indexes."""
    index: list[int] = []
    for kind in reversed(store.indexes):
        cell, value = divmod(cell, len(kind.members))
        index.insert(0, value)
    return tuple(index)


def owner_of(store: Store, cell: int) -> int | None:
    """The seat that a cell belongs to, if any."""
    return None if store.owner_position is None else index_of(store, cell)[store.owner_position]


def place_words(store: Store, cell: int) -> list[Part]:
    """`the bag`, `Player 2's claims (white)`, `Kiwi's cubes`."""
    index = list(zip(index_of(store, cell), store.indexes, strict=True))
    parts: list[Part] = ["the "]
    if store.owner_position is not None:
        parts = [(index.pop(store.owner_position)[0],), " "]
    elif store.is_field:
        parts = [*words(*index.pop(0)), "'s "]
    rest = [" (", *joined([words(*pair) for pair in index]), ")"] if index else []
    return [*parts, spoken(store.label), *rest]


def tell(parts: Sequence[Part], names: Sequence[str] | None = None, me: int | None = None) -> str:
    """Parts as text. Seat `me` is called "you"."""
    text = ""
    for part in parts:
        if isinstance(part, str):
            text += part
            continue
        seat, whose = (part, False) if isinstance(part, int) else (part[0], True)
        name = names[seat] if names else f"Player {seat + 1}"
        if seat == me:
            you = "your" if whose else "you"
            text += you if text else you.capitalize()
        else:
            text += f"{name}'s" if whose else name
    return text
