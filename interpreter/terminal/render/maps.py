"""Draws a map of linked places, with the fullest labels that fit."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from ...machine.data import BoardData
from ...present.boards.positions import Point
from ...present.boards.terrain import Terrain
from ...present.phrase import ACCENT, FAINT, Phrase
from .canvas import Canvas, Spot
from .grids import Emphasis
from .signs import DrawnOccupants
from .styles import CHANGED, LINE, spaced, text_of

_LABELS = (18, 15, 12, 10, 8, 7, 6, 5, 4, 3)  # widths to try, before single signs
_FEW_PLACES = 60


class MapLayout(NamedTuple):
    """Where a map's labels go, and how large they are."""

    spots: tuple[Spot, ...]  # the middle of each place's name
    label: int  # the widest name; 1 if places are single signs
    tall: int  # 2 if a line under each name is kept for its contents
    height: int


def _width(name: int, label: int) -> int:
    """A short name still needs room for what stands there."""
    return min(max(name, 11 if label > 15 else 9), label)


def _scaled(points: tuple[Point, ...], left: int, right: int, rows: int) -> list[Spot]:
    xs, ys = zip(*points, strict=True)
    across, down = max(xs) - min(xs), max(ys) - min(ys)
    return [
        (
            round(left + (right - left) * ((x - min(xs)) / across if across else 0.5)),
            round((rows - 1) * (y - min(ys)) / down) if down else 0,
        )
        for x, y in points
    ]


def _settle(
    wanted: list[Spot], widths: list[int], tall: int, room: Spot, reach: int, gap: int
) -> tuple[Spot, ...] | None:
    """Nudges each label, by at most `reach`, to where it touches no other."""
    nudges = [(x, y) for x in range(-2 * reach, 2 * reach + 1) for y in range(-reach, reach + 1)]
    nudges.sort(key=lambda nudge: abs(nudge[0]) + 2.5 * abs(nudge[1]))
    taken: set[Spot] = set()
    spots = []
    for (x, y), width in zip(wanted, widths, strict=True):
        for right, down in nudges:
            left = max(min(x + right - width // 2, room[0] - width), 0)
            cells = {(left + a, y + down + b) for a in range(width + gap) for b in range(tall)}
            if 0 <= y + down <= room[1] - tall and not cells & taken:
                taken |= cells
                spots.append((left + width // 2, y + down))
                break
        else:
            return None
    return tuple(spots)


@lru_cache(maxsize=32)
def _plan(points: tuple[Point, ...], names: tuple[int, ...], room: Spot) -> MapLayout:
    """Places the labels. It uses nothing that changes in play, so the map keeps its shape."""
    width, height = room
    levels = len({y for _, y in points})
    height = min(height, 4 * levels - 2) if len(points) <= _FEW_PLACES else height
    for tall in (2, 1) if len(points) <= _FEW_PLACES else ():
        for label in _LABELS[: -1 if tall == 2 else None]:
            widths = [_width(name, label) for name in names]
            edge = max(widths) // 2
            wanted = _scaled(points, edge, width - max(widths) + edge, height - tall + 1)
            spots = _settle(wanted, widths, tall, (width, height), 1, 1 + (label > 8))
            if spots and sum(abs(a[1] - b[1]) for a, b in zip(spots, wanted, strict=True)) <= 2:
                return MapLayout(spots, label, tall, max(y for _, y in spots) + tall)
    rise = max(y for _, y in points) - min(y for _, y in points) + 1
    height = int(rise) if levels > 8 and rise <= height < 2 * rise - 1 else height
    while True:
        wanted = _scaled(points, 0, width - 2, height)
        if spots := _settle(wanted, [1] * len(points), 1, (width, height), 6, 0):
            return MapLayout(spots, 1, 1, max(y for _, y in spots) + 1)
        if height > len(points):  # they are all in one spot
            points = tuple(divmod(n, width)[::-1] for n in range(len(points)))
        height += height // 2 + 1


def draw_map(
    console: Console, occupants: DrawnOccupants, board: BoardData, room: Spot, emphasis: Emphasis
) -> tuple[Canvas, list[Phrase]]:
    """The drawing, and a key to its colours, or to the places whose names did not fit."""
    theme, kind, places = occupants.theme, occupants.kind, list(occupants.points)
    titles = [theme.title(kind, place) for place in places]
    shape = tuple(occupants.points.values()), tuple(map(cell_len, titles))
    plan = _plan(*shape, room)
    canvas, spots = (
        Canvas(console, room[0], plan.height),
        dict(zip(places, plan.spots, strict=True)),
    )
    links = {(a, b) for a, near in board["links"].items() for b in near}
    for a, b in sorted(links):
        if a < b or (b, a) not in links:
            canvas.line(spots[a], spots[b], Style.parse(LINE))
    for a, b in links.intersection(occupants.legs):
        canvas.line(spots[a], spots[b], Style.parse(ACCENT))
    terrain = Terrain(theme, kind)
    if plan.label == 1:
        return canvas, _signs(canvas, occupants, terrain, spots, emphasis)
    taken = {
        (x - _width(cell_len(title), plan.label) // 2 + n, y + down): place
        for (place, (x, y)), title in zip(spots.items(), titles, strict=True)
        for n in range(_width(cell_len(title), plan.label))
        for down in range(plan.tall)
        if abs(2 * n - _width(cell_len(title), plan.label))
        <= (cell_len(title) + 1 if not down else 5)
    }
    for place, title in zip(places, titles, strict=True):
        (x, y), over = spots[place], emphasis(place)
        width = max(_width(cell_len(title), plan.label), 6 if plan.tall == 2 else 0)
        name, held = Text(title, theme.style(kind, place) or "bold"), occupants.fitted(place, width)
        if plan.tall == 1 and held:
            name = held + " " + name
        _label(canvas, taken, place, (x, y), name, over)
        if plan.tall == 2:
            trait = text_of(terrain.trait(place))
            if not held and not trait and (plan.label > 8 or "NO_COLOR" in os.environ):
                trait = Text(terrain.nature(place), FAINT)  # on a small map it hides links
            under = spaced(filter(None, (held, trait)), " " * (plan.label > 8))
            _label(canvas, taken, place, (x, y + 1), under, over if over == CHANGED else "")
    return canvas, terrain.key_to_names(with_traits=plan.tall == 2)


def _label(
    canvas: Canvas, taken: dict[Spot, str], place: str, spot: Spot, text: Text, over: str
) -> None:
    """Writes as near the middle as it can, clear of other labels, and marks what it must cut."""
    (x, y), left, right = spot, spot[0], spot[0] + 1
    reach = text.cell_len

    def is_free(column: int) -> bool:
        return all(taken.get((column + n, y), place) == place for n in (-1, 0, 1))

    while left > max(x - reach, 0) and is_free(left - 1):
        left -= 1
    while right < min(x + reach, canvas.width) and is_free(right):
        right += 1
    text.truncate(right - left, overflow="ellipsis")
    start = max(min(x - text.cell_len // 2, right - text.cell_len), left)
    taken |= {(start + n, y): place for n in range(text.cell_len)}
    canvas.write(start, y, text, over, place)


def _signs(
    canvas: Canvas,
    occupants: DrawnOccupants,
    terrain: Terrain,
    spots: dict[str, Spot],
    emphasis: Emphasis,
) -> list[Phrase]:
    """A sign for each place. One that has a sign of its own is named, beside it or in the key."""
    theme, kind = occupants.theme, occupants.kind
    symbols, taken = terrain.symbols, set(spots.values())
    named = [place for place in spots if terrain.is_landmark(place)]
    for place, (x, y) in spots.items():
        canvas.write(x, y, Text(symbols[place], theme.style(kind, place)), emphasis(place), place)
    for place, (x, y) in spots.items():
        if held := occupants.fitted(place, 4):
            x = min(x + (place in named), canvas.width - held.cell_len)
            canvas.write(x, y, held, emphasis(place), place)
            taken |= {(x + n, y) for n in range(held.cell_len)}
    for place in list(named):
        (x, y), name = spots[place], Text(theme.title(kind, place), theme.style(kind, place))
        size = name.cell_len
        middle = max(min(x - size // 2, canvas.width - size), 0)
        beside = [(left, y + down) for left in (middle, x, x - size + 1) for down in (-1, 1)]
        beside += [(x + 2, y), (x - size - 1, y)]
        beside += [(x - n, y + down) for n in range(-1, size + 1) for down in (-1, 1)]
        for left, row in beside:
            cells = {(left + n, row) for n in range(-1, size + 1)}  # with a space at each end
            if 0 <= row < canvas.height and 0 <= left <= canvas.width - size and not cells & taken:
                canvas.write(left, row, name, emphasis(place), place)
                taken |= cells - {(left - 1, row), (left + size, row)}
                break
        else:
            named.remove(place)
    for title, places in terrain.routes().items():
        route = [spots[place] for place in places]
        for words in (title, title.rpartition(" ")[0]):  # "Equator" will do for "Equator Lane"
            if words and _name_route(canvas, taken, words, route, set(spots.values())):
                break
    return terrain.key_to_signs(but=named)


def _name_route(
    canvas: Canvas, taken: set[Spot], name: str, route: list[Spot], everywhere: set[Spot]
) -> bool:
    """Writes its name near its middle, if there is blank ground that is closer to no other."""
    size, others = cell_len(name), everywhere - set(route)

    def distance(spots: Iterable[Spot], left: int, row: int) -> int:
        return min(max(left - x, x - left - size + 1, 0) + 2 * abs(y - row) for x, y in spots)

    for _, (x, y) in sorted(enumerate(route), key=lambda pair: abs(2 * pair[0] - len(route))):
        lefts = sorted(range(x - size, x + 2), key=lambda left: abs(left + size // 2 - x))
        beside = [(x + 2, y), (x - size - 1, y), *((n, y + d) for n in lefts for d in (-1, 1))]
        for left, row in beside:
            cells = {(left + n, row) for n in range(-1, size + 1)}
            if not (0 <= row < canvas.height and 0 <= left <= canvas.width - size) or cells & taken:
                continue
            is_blank = all(canvas.is_blank(left + n, row) for n in range(size))
            if is_blank and distance(route, left, row) < distance(others, left, row):
                canvas.write(left, row, Text(name, f"italic {FAINT}"))
                taken |= cells
                return True
    return False
