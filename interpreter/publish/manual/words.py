"""A checked rulebook's names, values and declarations, in words for players."""

from __future__ import annotations

import re
from collections import Counter

from ...base.text import capitalised, counted
from ...loading.header import Header, Option
from ...machine import values
from ...model.expr import Store
from ...model.types import Datum, Kind
from ...syntax import nodes as ast

_SEEN = {"public": "everyone", "private": "its owner", "hidden": "nobody"}
_MOST_LISTED = 8


def spoken(name: str) -> str:
    """`take_turn` and `TakeTurn` are both `Take turn`."""
    words = values.spoken(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    return capitalised(words.strip())


def sentence(text: str) -> str:
    """Adds a full stop, unless the text is empty or has its own ending."""
    return text if not text or text[-1] in ".?!" else f"{text}."


def wording(string: ast.String | None) -> str:
    """A prompt or label, with what varies in square brackets."""
    parts = string.parts if string else ()
    return "".join(
        part.text if isinstance(part, ast.Words) else f"[{part.span.text.replace('_', ' ')}]"
        for part in parts
    )


def setting(value: int | bool | str) -> str:
    """An option's value, as a rulebook writes it."""
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def allowed_values(option: Option) -> str:
    """What an option may be set to."""
    if isinstance(option.default, bool):
        return "yes or no"
    if option.choices:
        return ", ".join(option.choices)
    if option.low is not None:
        return f"{option.low} or more" if option.high is None else f"{option.low} to {option.high}"
    return "any number" if option.high is None else f"up to {option.high}"


def player_range(header: Header) -> str:
    """Such as `2 to 5 players`."""
    fewest = f"{header.min_players} to " if header.min_players < header.max_players else ""
    return fewest + counted(header.max_players, "player")


def value(datum: Datum, kind: Kind) -> str:
    """A value of this kind. Repeats in a list are counted."""
    if isinstance(datum, tuple):
        tally = Counter(datum).items()
        return ", ".join(f"{n} \xd7 " * (n > 1) + value(item, kind) for item, n in tally)
    if datum is None:
        return ""
    return f"{datum:,}" if kind.name == "Number" else kind.members[datum].title


def store_row(store: Store) -> list[str]:
    """A store's name, who sees it, what it holds before setup, and its prose."""
    kind, start = store.type.kind, store.start(0)
    each = " and ".join(spoken(index.name).lower() for index in store.indexes)
    holds = "" if kind.is_player else value(start, kind)
    if store.is_zone and isinstance(start, tuple):
        if store.unlimited:
            holds = f"{spoken(kind.name)} pieces without limit"
        elif len(set(start)) > _MOST_LISTED:
            holds = f"{len(start):,} \xd7 {spoken(kind.name).lower()}"
    elif store.is_clock:
        holds += " seconds"
    if store.by_holder and len(set(store.by_holder)) > 1:
        first = store.indexes[0].members[0].title
        holds = f"For {first}: {holds or 'none'}. Others have their own."
    seen = _SEEN.get(store.visibility) or (store.seen_by.span.text if store.seen_by else "")
    seen = seen.removeprefix("seen by ").replace("_", " ")
    seen += " (its size too is secret)" if store.screened else ""
    if store.closed and store.visibility == "public":
        seen = "everyone as it changes, and then it is put out of sight"
    name = spoken(store.label) + (f" (for each {each})" if each else "")
    return [name, seen, holds, store.span.prose if store.span else ""]
