"""Regions, rays and routes on a board. Each takes its lists as sets: order and copies are lost."""

from __future__ import annotations

from collections.abc import Iterable

from ...base import limits
from .record import Failed, Items, Operation, Range, Scalar, Sublist

Rows = tuple[Items, ...]
OFF_BOARD = -1


def around(links: Rows, places: Items) -> Items:
    """The other places that are next to any of these."""
    return tuple(sorted(set[int]().union(*map(links.__getitem__, places)).difference(places)))


def _flood(links: Rows, starts: Iterable[int], left: set[int]) -> list[int]:
    """Takes out of `left` the starts and all that they are joined to, and gives what it took."""
    found = list(left.intersection(starts))
    left.difference_update(found)
    for here in found:
        for there in links[here]:
            if there in left:
                left.remove(there)
                found.append(there)
    return found


def group(links: Rows, starts: Items, places: Items) -> Items:
    """Those of `places` that are joined, through `places`, to a start that is among them."""
    return tuple(sorted(_flood(links, starts, set(places))))


def groups(links: Rows, places: Items) -> Items:
    """The first place of each group."""
    left = set(places)
    return tuple(place for place in sorted(left) if place in left and _flood(links, [place], left))


def ray(onward: Rows, start: int, directions: Items, through: Items) -> Items:
    """The places in each direction, up to and including the first that is not in `through`.

    `onward` has a row for each place: the next place in each direction, or OFF_BOARD.
    """
    found = set()
    for direction in directions:
        place = onward[start][direction]
        while place != OFF_BOARD:
            found.add(place)
            place = onward[place][direction] if place in through else OFF_BOARD
    return tuple(sorted(found))


def _longest(parts: dict[int, int], ways: dict[int, list[tuple[int, int]]]) -> int:
    """The greatest total length of a route that uses no part twice, by depth-first search.

    `parts` gives each one's length. Each of the `ways` from a point uses a part and leads to a
    point. Routes begin at OFF_BOARD. C searches in the same order, so both give up alike.
    """
    best = effort = length = 0
    whole, used, trying = sum(parts.values()), dict[int, None](), [iter(ways[OFF_BOARD])]
    while trying and best < whole:
        for part, point in trying[-1]:
            if part not in used:
                used[part], length, effort = None, length + parts[part], effort + 1
                if effort > limits.ROUTE_STEPS:
                    raise Failed
                best = max(best, length)
                trying.append(iter(ways.get(point, ())))
                break
        else:
            trying.pop()
            length -= parts[used.popitem()[0]] if used else 0
    return best


def longest_path(links: Rows, places: Items) -> int:
    """The most of these places that one route can visit, none of them twice."""
    parts = dict.fromkeys(sorted(places), 1)
    ways = {here: [(x, x) for x in links[here] if x in parts] for here in parts}
    ways[OFF_BOARD] = [(place, place) for place in parts]
    return _longest(parts, ways)


def longest_trail(roads: Rows, built: Items, through: Items) -> int:
    """The greatest length of `built` roads end to end, none twice, passing only `through`.

    `roads` has a row for each road: its two ends and its length.
    """
    parts = {road: roads[road][2] for road in sorted(built)}
    ways: dict[int, list[tuple[int, int]]] = {OFF_BOARD: []}
    for road in parts:
        for here, there in (roads[road][:2], roads[road][1::-1]):
            ways[OFF_BOARD].append((road, there))
            if here in through:
                ways.setdefault(here, []).append((road, there))
    return _longest(parts, ways)


_PLACES = Sublist("sorted", distinct=True)

ALL = (
    Operation(
        "around", around, _PLACES, can_fail=False, c="board_around({out}, {0}, {1}, {spare})"
    ),
    Operation(
        "group", group, _PLACES, can_fail=False, c="board_group({out}, {0}, {1}, {2}, {spare})"
    ),
    Operation(
        "groups", groups, _PLACES, can_fail=False, c="board_groups({out}, {0}, {1}, {spare})"
    ),
    Operation(
        "ray", ray, _PLACES, can_fail=False, c="board_ray({out}, {0}, {1}, {2}, {3}, {spare})"
    ),
    Operation(
        "longest_path",
        longest_path,
        Scalar(lambda board, _: Range(0, board.length)),
        can_fail=True,
        c="board_longest_path(m, {0}, {1}, {spare}, {fault})",
    ),
    Operation(
        "longest_trail",
        longest_trail,
        Scalar(lambda board, *_: Range(0, board.length * limits.ROAD_LENGTH)),
        can_fail=True,
        c="board_longest_trail(m, {0}, {1}, {2}, {spare}, {fault})",
    ),
)
