"""The one random generator, the same in every back end: SplitMix64, read by counter."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable, Iterator
from functools import cache, reduce

Source = Callable[[], int]  # gives 32 random bits
_MASK = 2**64 - 1
_GOLDEN, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


def word(key: int, counter: int) -> int:
    """The 64 bits at one position of a stream, counting from 0."""
    mixed = (key + (counter + 1) * _GOLDEN) & _MASK
    mixed = ((mixed ^ mixed >> 30) * _FIRST) & _MASK
    mixed = ((mixed ^ mixed >> 27) * _SECOND) & _MASK
    return mixed ^ mixed >> 31


@cache
def name_key(name: str) -> int:
    """What a stream's name adds to its key."""
    return reduce(word, name.encode(), 0)


def stream_key(seed: int, name: str) -> int:
    """The key of the stream that this name has in the game with this seed."""
    return word(name_key(name) ^ word(0, seed), 0)


def below(key: int, counter: int, limit: int) -> int:
    """A number from 0 to `limit` - 1, from one position of a stream."""
    return (word(key, counter) >> 32) * limit >> 32


@cache
def _lanes(count: int) -> tuple[int, int, int]:
    """Multiplier, offsets and mask for `count` words, set 128 bits apart in one integer."""
    ones = sum(1 << 128 * lane for lane in range(count))
    steps = sum(((lane + 1) * _GOLDEN & _MASK) << 128 * lane for lane in range(count))
    return ones, steps, ones * _MASK


def _batches(key: int) -> Iterator[list[int]]:
    # One large integer holds many words side by side, which is several times faster than a loop.
    for count in itertools.chain((16, 48), itertools.repeat(128)):
        ones, steps, mask = _lanes(count)
        mixed = (key * ones + steps) & mask
        mixed = ((mixed ^ mixed >> 30) & mask) * _FIRST & mask
        mixed = ((mixed ^ mixed >> 27) & mask) * _SECOND & mask
        quarters = memoryview((mixed ^ mixed >> 31).to_bytes(16 * count, sys.byteorder)).cast("I")
        yield (quarters[1::4] if sys.byteorder == "little" else quarters[-2::-4]).tolist()
        key = (key + count * _GOLDEN) & _MASK


def source(key: int) -> Source:
    """Gives the high half of word(key, 0), word(key, 1), and so on."""
    return itertools.chain.from_iterable(_batches(key)).__next__


def pick_some(options: tuple[int, ...], count: int, bits: Source) -> tuple[int, ...]:
    """The first `count` steps of a Fisher-Yates shuffle."""
    items = list(options)
    for place in range(count):
        other = place + (bits() * (len(items) - place) >> 32)
        items[place], items[other] = items[other], items[place]
    return tuple(items[:count])


def pick_repeats(options: tuple[int, ...], count: int, bits: Source) -> tuple[int, ...]:
    """Polya's urn, under which every way to split `count` is as likely as any other."""
    urn = list(options)
    for _ in range(count):
        urn.append(urn[bits() * len(urn) >> 32])
    return tuple(urn[len(options) :])
