"""The lines of a form: the key of each, and which of them is safe to start on."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal

from ...machine.data import Item, Value, items_of
from ..phrase import Phrase

PASS_KEY = "0"
_DECLINING = re.compile(
    r"(refuse|decline|reject|no|not|none|nothing|never|check|pass|skip|wait|stay|leave it|don't"
    r"|do not|do nothing|abstain)\b"
)


@dataclass(frozen=True)
class Choice:
    """One line of a form. "value" fills a whole parameter, and "add" adds one piece to it."""

    does: Literal["action", "pass", "value", "add", "done", "send", "back"]
    value: Value
    label: Phrase
    about: str = ""
    blocked: str | None = None
    key: str = ""  # the number that chooses it
    group: Phrase = field(default_factory=Phrase)  # such as a candidate's district
    aside: Phrase = field(default_factory=Phrase)  # the player's cards that name this place
    leads_on: bool = False  # a further step comes before anything is sent
    is_idle: bool = False  # an action that does nothing

    @property
    def is_square(self) -> bool:
        """Whether it has a name such as `e4`, which is quicker to type than to look up."""
        return bool(re.fullmatch("[A-Za-z][0-9]+", self.label.plain))

    @property
    def piece(self) -> Item:
        """The one piece or value that it stands for, or None if it is several."""
        items = items_of(self.value)
        return items[0] if len(items) == 1 else None


def keyed_for_script(choices: Sequence[Choice]) -> list[Choice]:
    """Numbers the open choices from 1, whatever they are. Scripts rely on this."""
    numbers = count(1)
    ordered = sorted(choices, key=lambda c: c.does == "action" and c.blocked is not None)
    return [c if c.blocked else replace(c, key=str(next(numbers))) for c in ordered]


def keyed_for_person(choices: Sequence[Choice], is_number: bool) -> list[Choice]:
    """A number is its own key, and Pass or Done is 0. The rest count from 1, blocked or not."""
    own = [_own_number(choice, is_number) for choice in choices]
    if len(set(filter(None, own))) < len(list(filter(None, own))):
        own = [""] * len(choices)
    if PASS_KEY not in own:
        own = [PASS_KEY if _ends(c) else key for c, key in zip(choices, own, strict=True)]
    taken = set(own)
    spare = (key for key in map(str, count(1)) if key not in taken)
    return [replace(c, key=key or next(spare)) for c, key in zip(choices, own, strict=True)]


def _ends(choice: Choice) -> bool:
    return choice.does in ("pass", "done") or choice.value == []


def _own_number(choice: Choice, is_number: bool) -> str:
    if choice.does not in ("value", "add"):
        return ""
    if is_number and choice.piece is not None:
        return str(choice.piece)
    words = choice.label.plain.strip("[]")  # a die's face
    return words if words.isascii() and words.isdigit() else ""


def safest(choices: Sequence[Choice]) -> int | None:
    """The place of the choice that commits a player to least. None if each action is a plunge."""
    free = [(place, choice) for place, choice in enumerate(choices) if not choice.blocked]
    for place, choice in free:
        if choice.does == "pass" or choice.value == [] or choice.value is False:
            return place
    for place, choice in free:
        is_worded = choice.does == "action" or (choice.does == "value" and len(free) <= 3)
        if choice.is_idle or (is_worded and _DECLINING.match(choice.label.plain.casefold())):
            return place
    harmless = (place for place, c in free if c.does != "action" or c.leads_on or len(free) == 1)
    return next(harmless, None)
