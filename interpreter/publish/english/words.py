"""Names, values and lists, in words for players."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from ...base.text import capitalised, counted
from ...loading.header import Header, Option
from ...machine import values
from ...model.types import Datum, Kind

_NUMERALS = (
    *("none", "once", "two/twice", "three/third", "four/fourth", "five/fifth", "six/sixth"),
    *("seven/seventh", "eight/eighth", "nine/ninth", "ten/tenth", "eleven", "twelve"),
)
_PLURALS = {"die": "dice", "person": "people", "man": "men", "wolf": "wolves", "foot": "feet"}


def lower(name: str) -> str:
    """`take_turn` and `TakeTurn` are both `take turn`."""
    return values.spoken(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()).strip()


def spoken(name: str) -> str:
    """`take_turn` and `TakeTurn` are both `Take turn`."""
    return capitalised(lower(name))


def noun_of(kind: Kind | None) -> str:
    """What one member of a kind is called."""
    if kind is None or kind.name == "unknown":
        return "item"
    return {"Flag": "answer", "Text": "word"}.get(kind.name) or lower(kind.name)


def is_plural(noun: str) -> bool:
    """A guess, from the ending of its head."""
    return bool(re.search(r"([^asui]s|dice)$", re.split(r" (?:of|on|in|at|to) ", noun)[0]))


def plural(noun: str) -> str:
    """`island card` becomes `island cards`."""
    start, _, last = noun.rpartition(" ")
    if last in _PLURALS or is_plural(noun):
        return f"{start} {_PLURALS.get(last, last)}".strip()
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return noun + ("es" if re.search(r"(s|x|z|ch|sh)$", noun) else "s")


def amount(count: int, noun: str) -> str:
    """`1 die` or `2 dice`."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def one(noun: str) -> str:
    """`a card` or `an island`."""
    return f"{'an' if re.match(r'[aeio]|u(?!ni|s[eu])|hour', noun) else 'a'} {noun}"


def listed(items: Iterable[str], last: str = "and") -> str:
    """`a, b and c`."""
    words = list(items)
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(text: str) -> str:
    """With a capital and a full stop, unless the text is empty or has its own ending."""
    text = text if re.match(r"[a-z]\d", text) else capitalised(text)  # a square keeps its name
    return text if not text or text.rstrip("”")[-1:] in (*".?!:。",) else f"{text}."


def sentences(prose: str) -> list[str]:
    """Prose, cut after each sentence."""
    return re.split(r"(?<=[.?!])\s+(?=[^a-z])", prose.replace("\n\n", " "))


def first_sentences(prose: str, room: int) -> str:
    """As many whole sentences as fit the room, and at least one."""
    kept, *rest = sentences(prose)
    while rest and len(kept) + len(rest[0]) < room:
        kept += f" {rest.pop(0)}"
    return kept


def setting(value: int | bool | str) -> str:
    """An option's value, as a rulebook writes it."""
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def option_title(name: str, option: Option, prose: str = "") -> str:
    """Its help, after its name if only the prose has that: `Komi (given to the second player)`."""
    about = option.help.rstrip(".")
    if not about or lower(name) in about.lower() or lower(name) not in prose.lower():
        return about or spoken(name)
    return f"{spoken(name)} ({about[0].lower()}{about[1:]})"


def mentions(prose: str, chosen: int | bool | str) -> bool:
    """Whether prose gives an option's value, in figures or in words."""
    ways = [setting(chosen), lower(setting(chosen))]
    if isinstance(chosen, int) and not isinstance(chosen, bool):
        ways += [f"{chosen:,}", *(_NUMERALS[chosen].split("/") if 0 <= chosen < 13 else ())]
    pattern = rf"(?<![\w,])({'|'.join(map(re.escape, ways))})(?!\w|,\d)"
    return bool(re.search(pattern, prose, re.IGNORECASE))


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
    """A value of this kind. Repeats in a list are counted, unless they are numbers."""
    if isinstance(datum, tuple):
        tally = [(n, 1) for n in datum] if kind.name == "Number" else Counter(datum).items()
        return ", ".join(f"{n} \xd7 " * (n > 1) + value(item, kind) for item, n in tally)
    if datum is None:
        return ""
    if kind.name == "Number":
        return f"{datum:,}"
    return kind.members[kind.plain(datum)].title if datum < len(kind.members) else "a word"
