"""Queries of a board. To an analysis, their first operand is the list of all its places."""

from __future__ import annotations

from functools import lru_cache

from ...base import limits
from .record import Failed, Items, Operation, Sublist


@lru_cache(maxsize=256)
def _as_set(items: Items) -> frozenset[int]:
    return frozenset(items)


def walk(links: tuple[Items, ...], start: int, steps: int, through: Items) -> Items:
    """Where a walk of exactly `steps` can end, passing only `through` and no place twice.

    A depth-first search. `spent` holds each (place, steps left) that can lead to no new end. A
    place is not marked so if the path itself blocked a way on from it, as another path may not.
    """
    if steps <= 0:
        return (start,) if steps == 0 else ()
    passable, spent, effort = _as_set(through), set[tuple[int, int]](), 0
    path = {start: iter(links[start])}  # in order, each place with the links still to try
    blocked = 0  # the path's first so many places had a way on blocked by the path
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
            if blocked < len(path) and left + 1 < 64:  # C keeps `spent` in 64 bits a place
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


_PLACES = Sublist("sorted", distinct=True)

ALL = (
    Operation("walk", walk, _PLACES, can_fail=True, c=None),
    Operation("reach", reach, _PLACES, can_fail=False, c=None),
)
