"""A bot's random numbers. search.c draws the same ones, so that both back ends agree."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from functools import reduce
from typing import TypeVar

from ..base.rng import pick_some, stream_key, word
from ..machine.internal import knowledge_of, site_of, unseen_of
from ..machine.views.view import View

T = TypeVar("T")


def key_for(seed: int, view: View) -> int:
    """The key of a move's random stream: a hash of the seed and of what the seat can see."""
    # Generated code may hold yes as True or as 1.
    seen = repr(unseen_of(view).slots[:-2]).replace("True", "1").replace("False", "0")
    parts = view.seat or 0, site_of(view), len(knowledge_of(view).events), zlib.crc32(seen.encode())
    return reduce(word, parts, stream_key(seed, "bot"))


def nth_key(seed: int, seat: int, choices: int) -> int:
    """The key of a seat's move once it has made that many choices. It needs no View."""
    return word(word(stream_key(seed, "bot"), seat), choices)


def move_key(seed: int, view: View) -> int:
    """`nth_key` for a View. Bots that also play in a playtest's C code draw on this."""
    return nth_key(seed, view.seat or 0, knowledge_of(view).choices)


class Draws:
    """Reads one stream. It has the methods of `random.Random` that a View's dealer uses."""

    __slots__ = ("counter", "key")

    def __init__(self, key: int = 0) -> None:
        self.key, self.counter = key, 0

    def bits(self) -> int:
        """The next 32 random bits."""
        self.counter += 1
        return word(self.key, self.counter - 1) >> 32

    def randrange(self, limit: int) -> int:
        """A number from 0 to `limit` - 1."""
        if limit >> 32:
            return (self.bits() << 32 | self.bits()) % limit
        return self.bits() * limit >> 32

    def randint(self, low: int, high: int) -> int:
        """A number from `low` to `high`, both included."""
        return low + self.randrange(high - low + 1)

    def choice(self, items: Sequence[T]) -> T:
        """One of the items."""
        return items[self.randrange(len(items))]

    def choices(self, items: Sequence[T], k: int) -> list[T]:
        """`k` items, which may repeat."""
        return [self.choice(items) for _ in range(k)]

    def sample(self, items: Sequence[T], k: int) -> list[T]:
        """`k` items, from different places."""
        return [items[at] for at in pick_some(tuple(range(len(items))), k, self.bits)]

    def shuffle(self, items: list[T]) -> None:
        """Puts the list in random order."""
        items[:] = self.sample(items, len(items))
