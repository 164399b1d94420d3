"""Where a board's places lie: as the rulebook says, or else so that linked places are near."""

from __future__ import annotations

import math
from functools import lru_cache

from ...machine.data import BoardData
from ..theme import Theme

Point = tuple[float, float]  # y grows downward
_EFFORT = 200_000  # pairs of places compared, in all


def points_of(theme: Theme, board: BoardData) -> dict[str, Point]:
    """The position of each place, by its name."""
    members = theme.members[board["kind"]]
    if size := board["size"]:
        squares = ((name, member["attributes"]) for name, member in members.items())
        return {n: (int(str(at["column"])) - 1, size[1] - int(str(at["row"]))) for n, at in squares}
    try:
        return {n: (int(m["display"]["x"]), int(m["display"]["y"])) for n, m in members.items()}
    except (KeyError, ValueError):
        numbers = {name: number for number, name in enumerate(members)}
        links = [(numbers[a], numbers[b]) for a, near in board["links"].items() for b in near]
        return dict(zip(members, _spread(len(members), tuple(links)), strict=True))


def _distances(start: int, near: list[set[int]]) -> list[int]:
    found, queue = {start: 0}, [start]
    for here in queue:
        for there in sorted(near[here] - found.keys()):
            found[there] = found[here] + 1
            queue.append(there)
    apart = max(found.values()) + 2
    return [found.get(place, apart) for place in range(len(near))]


@lru_cache(maxsize=8)
def _spread(count: int, links: tuple[tuple[int, int], ...]) -> list[Point]:
    """Graph layout by stress majorization, starting from the distances to far-apart places."""
    near: list[set[int]] = [set() for _ in range(count)]
    for a, b in links:
        near[a].add(b)
        near[b].add(a)
    poles = [_distances(0, near)]
    for others in (slice(0, 1), slice(1, 2), slice(1, 3), slice(3, 4)):
        farthest = max(range(count), key=lambda n: min(pole[n] for pole in poles[others]))
        poles.append(_distances(farthest, near))
    points = [
        complex(poles[1][n] - poles[2][n], poles[3][n] - poles[4][n]) / 2
        + complex(math.cos(2.4 * n), math.sin(2.4 * n)) / 4
        for n in range(count)
    ]
    rounds = min(_EFFORT // count**2, 100)
    wanted = [_distances(n, near) for n in range(count if rounds else 0)]
    for _ in range(rounds):
        for a in range(count):
            total, weights = 0j, 0.0
            for b, steps in enumerate(wanted[a]):
                if gap := points[a] - points[b]:
                    total += (points[b] + steps * gap / abs(gap)) / steps**2
                    weights += 1 / steps**2
            points[a] = total / weights if weights else points[a]
    middle = sum(points) / count
    lean = sum((point - middle) ** 2 for point in points) ** 0.5  # the longest way goes across
    level = [point * abs(lean) / lean if lean else point for point in points]
    return [(round(point.real, 2), round(point.imag, 2)) for point in level]
