"""What each Op means. Constant folding and the Python back end both call these.

Back ends write `and` and `or` (any number of arguments, short-circuit) themselves, along with
the Ops that need the running machine: `charge`, `random_below`, `pick_some`, `pick_repeats`.
"""

from __future__ import annotations

import operator
from functools import lru_cache
from itertools import chain
from typing import Any

from ..base import limits

Items = tuple[int, ...]
SEVERAL, ORDER, SPLIT = range(3)


class Failed(Exception):
    """An operation has no result. The caller knows which line to blame."""


def number(value: int) -> int:
    # The lowest 64-bit value is left out, so that native code can use it for none.
    if abs(value) > limits.LARGEST_NUMBER:
        raise Failed
    return value


def _sized(length: int) -> int:
    if length > limits.LIST_LENGTH:
        raise Failed
    return length


def _divisor(value: int) -> int:
    if not value:
        raise Failed
    return value


def join(*lists: Items) -> Items:
    _sized(sum(map(len, lists)))
    return tuple(chain.from_iterable(lists))


def at(items: Items, place: int) -> int:
    if not 1 <= place <= len(items):
        raise Failed
    return items[place - 1]


def repeat(items: Items, times: int) -> Items:
    if times < 0:
        raise Failed
    if not _sized(len(items) * times):
        return ()
    return items * times if len(items) == 1 else tuple([x for x in items for _ in range(times)])


def span(low: int, high: int) -> Items:
    _sized(high - low + 1)
    return tuple(range(low, high + 1))


def without(items: Items, unwanted: Items) -> Items:
    """Drops the first copy of each unwanted item that is there."""
    kept = list(items)
    for item in unwanted:
        if item in kept:
            kept.remove(item)
    return tuple(kept)


def common(items: Items, stock: Items) -> Items:
    """Those of `items`, in order, that `stock` can supply."""
    left, found = list(stock), []
    for item in items:
        if item in left:
            left.remove(item)
            found.append(item)
    return tuple(found)


def rotate(items: Items, start: int) -> Items:
    """Begins at `start`, or if it is absent at the first item above it."""
    if start in items:
        cut = items.index(start)
    else:
        cut = next((place for place, item in enumerate(items) if item > start), 0)
    return items[cut:] + items[:cut]


def present(value: int | None) -> int:
    if value is None:
        raise Failed
    return value


def within(value: int | None, low: int, high: int) -> int | None:
    if value is not None and not low <= value <= high:
        raise Failed
    return value


@lru_cache(maxsize=256)
def _as_set(items: Items) -> frozenset[int]:
    return frozenset(items)


def walk(links: tuple[Items, ...], start: int, steps: int, through: Items) -> Items:
    """Where a walk of exactly `steps` can end, passing only `through` and no place twice.

    A place is `spent` for some number of steps left once no walk from there can find a new end.
    """
    if steps <= 0:
        return (start,) if steps == 0 else ()
    passable, spent, effort = _as_set(through), set[tuple[int, int]](), 0
    path = {start: iter(links[start])}  # in order, each place with the links still to try
    blocked = 0  # this many places, from the start, have met a way that the path itself barred
    while path:
        here, left = next(reversed(path)), steps - len(path)
        for place in path[here]:
            if place == start or (place, left) in spent:
                continue
            if place in path:
                blocked = len(path)
            elif not left:
                spent.add((place, 0))
            elif place in passable:
                path[place], effort = iter(links[place]), effort + len(links[place])
                if effort > limits.WORK:
                    raise Failed
                break
        else:
            if blocked < len(path) and left + 1 < 64:  # native code has a bit for each
                spent.add((here, left + 1))
            del path[here]
            blocked = min(blocked, len(path))
    return tuple(sorted(place for place, left in spent if not left))


def reach(links: tuple[Items, ...], start: int, steps: int, through: Items) -> Items:
    """Where a walk of 1 to `steps` can end, passing only `through`."""
    passable, seen, frontier = _as_set(through), {start}, [start]
    while frontier and steps > 0:
        found = {place for here in frontier for place in links[here]} - seen
        seen |= found
        frontier = [place for place in found if place in passable]
        steps -= 1
    return tuple(sorted(seen - {start}))


def extensions(options: Items, chosen: Items, form: int) -> Items:
    """What may follow `chosen`. Unordered selections are built in ascending order."""
    left = options if form == SPLIT else without(options, chosen)
    floor = chosen[-1] if chosen and form != ORDER else None
    return tuple(item for item in dict.fromkeys(left) if floor is None or item >= floor)


def next_selection(options: Items, chosen: Items, form: int, longer: int) -> Items:
    """The selection after `chosen`, depth first, from sorted `options`; empty after the last."""
    if longer and (further := extensions(options, chosen, form)):
        return (*chosen, further[0])
    while chosen:
        chosen, last = chosen[:-1], chosen[-1]
        for item in extensions(options, chosen, form):
            if item > last:
                return (*chosen, item)
    return ()


SCALAR_OPERATIONS: dict[str, Any] = {
    "add": lambda a, b: number(a + b),
    "subtract": lambda a, b: number(a - b),
    "multiply": lambda a, b: number(a * b),
    "divide_down": lambda a, b: a // _divisor(b),
    "divide_up": lambda a, b: -(-a // _divisor(b)),
    "modulo": lambda a, b: a % _divisor(b),
    "least": min,
    "greatest": max,
    "equal": operator.eq,  # of two numbers, either of which may be none
    "less": operator.lt,
    "not": operator.not_,
    "present": present,
    "within": within,
    "same": operator.eq,  # of two lists
    "length": len,
    "count_of": tuple.count,
    "has": operator.contains,
    "at": at,
    "position": lambda items, item: items.index(item) + 1 if item in items else None,
    "lowest": lambda items: min(items, default=None),
    "highest": lambda items: max(items, default=None),
}

LIST_OPERATIONS: dict[str, Any] = {
    "make": lambda *items: items,
    "join": join,
    "repeat": repeat,
    "span": span,
    "without": without,
    "common": common,
    "distinct": lambda items: tuple(dict.fromkeys(items)),
    "sort": lambda items: tuple(sorted(items)),
    "reverse": lambda items: items[::-1],
    "rotate": rotate,
    "take": lambda items, count: items[: max(count, 0)],
    "drop": lambda items, place: items[: place - 1] + items[place:],
    "walk": walk,
    "reach": reach,
    "next_selection": next_selection,
}

OPERATIONS = SCALAR_OPERATIONS | LIST_OPERATIONS
GIVES_LIST = {*LIST_OPERATIONS, "pick_some", "pick_repeats"}
