"""Players' names. No two at a table may be mistaken for each other."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from itertools import chain, count

from ..base.text import printable

_LENGTH = 20


def clean_name(name: str, seat: int) -> str:
    """The name as it is shown. A seat without one is called by its number."""
    return " ".join(printable(name).split())[:_LENGTH].strip() or f"Player {seat + 1}"


def name_key(name: str) -> str:
    """Equal for names that differ only in case, in spacing or in how an accent was typed."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in folded if not c.isspace() and unicodedata.category(c) != "Cf")


def distinct_name(name: str, seat: int, others: Sequence[str]) -> str:
    """The name, with a number after it if one of `others` has it already."""
    name, taken = clean_name(name, seat), set(map(name_key, others))
    numbered = (f"{name[: _LENGTH - 4].strip()} {number}" for number in count(2))
    return next(each for each in chain([name], numbered) if name_key(each) not in taken)


def distinct_names(given: Sequence[str], players: int) -> list[str]:
    """A name for every seat. Of two that are alike, the later is numbered."""
    names: list[str] = []
    for seat in range(players):
        names.append(distinct_name(given[seat] if seat < len(given) else "", seat, names))
    return names
