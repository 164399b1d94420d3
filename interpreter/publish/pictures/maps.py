"""Draws a map of linked places."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from ...machine.data import BoardData
from ...present.boards.occupants import Occupants
from ...present.boards.terrain import Terrain
from .shapes import INK, Box, Label, Outline, Picture, Shape, fitted, tint, width_of, wrapped
from .signs import colour_of, written

_WIDTH, _MARGIN = 170, 2
_HEIGHTS = (1.0, 1.3, 1.6, 2.0)  # of a step in `y` against one in `x`; a terminal's is about 2
_MOST_NAMED = 80  # places; the names of more could not be read on a page
_SMALL = 0.6  # the letters of a place's text, against those of its name
_MOST_CAPTIONED = 400  # places
_AROUND = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 0.8), (-1, 0.8), (1, -0.8), (-1, -0.8))
_BENDS = (0, 0.1, -0.1, 0.2, -0.2, 0.32, -0.32, 0.45, -0.45, 0.6, -0.6)


class _Spot(NamedTuple):
    """A place on the page. `half` reaches from its centre to a corner."""

    centre: complex
    half: complex
    label: str
    size: float  # of its letters
    note: float = 0  # the height of a text in small letters under its name

    def covers(self, point: complex, margin: float = 0) -> bool:
        gap = point - self.centre
        return abs(gap.real) < self.half.real + margin and abs(gap.imag) < self.half.imag + margin


def map_picture(
    occupants: Occupants, board: BoardData, title: str, with_texts: bool
) -> tuple[Picture, list[tuple[str, str]]]:
    """The map, and a key to the signs that stand for its places where names do not fit."""
    spots = (with_texts and _named(occupants, True)) or _named(occupants) or _signed(occupants)
    shapes: list[Shape] = list(_links(spots, board))
    key: dict[str, dict[str, None]] = defaultdict(dict)
    for place, spot in spots.items():
        shapes += _place(place, spot, occupants)
        name = occupants.theme.title(occupants.kind, place)
        if not spot.label.startswith(name):
            text = occupants.theme.hint(occupants.kind, place, "text")
            key[spot.label][text if _is_numbered(name) else name] = None
    if with_texts and key:
        vague = {sign for sign, names in key.items() if len([*filter(None, names)]) > 1}
        shapes += _captions(spots, occupants, shapes, vague)
    for place, spot in spots.items():
        shapes += _standing(place, spot, occupants)
    entries = [(sign, _in_common([*filter(None, names)])) for sign, names in key.items()]
    return _framed(shapes, title), [entry for entry in entries if entry[1]]


def _in_common(meanings: list[str]) -> str:
    """Of many meanings for one sign, only the words that they all have."""
    if len(whole := " / ".join(meanings)) < 120 or len(meanings) == 1:
        return whole
    shared = set.intersection(*(set(meaning.split()) for meaning in meanings))
    words = (word if word in shared else "…" for word in meanings[0].split())
    return " ".join(word for word, _ in groupby(words)) if len(shared) > 2 else ""


def _is_numbered(title: str) -> bool:
    return bool(re.search(r"\s\d+$", title))


def _centres(occupants: Occupants, stretch: float, width: float) -> dict[str, complex]:
    xs, ys = zip(*occupants.points.values(), strict=True)
    across, down = max(xs) - min(xs), (max(ys) - min(ys)) * stretch
    scale = min(width / (across or 1e-9), 150 / (down or 1e-9), 35 * len(xs) / (across + down or 1))
    return {p: complex(x, y * stretch) * scale for p, (x, y) in occupants.points.items()}


def _named(occupants: Occupants, with_texts: bool = False) -> dict[str, _Spot] | None:
    """Every place as a box with its name, in the largest letters with which none touch."""
    theme, kind = occupants.theme, occupants.kind
    if len(occupants.points) > _MOST_NAMED:
        return None
    terrain = Terrain(theme, kind)
    for size in (3.2, 2.8, 2.4, 2.1, *(1.8, 1.5) * with_texts):
        halves, labels, notes = {}, {}, dict.fromkeys(occupants.points, 0.0)
        for place in occupants.points:
            title, nature = theme.title(kind, place), terrain.nature(place)
            lines = [*wrapped(title, size, 6 * size, bold=True), *[nature] * bool(nature)]
            widest = max((width_of(line, size, True) for line in lines), default=0)
            halves[place] = complex(widest / 2 + 1, len(lines) * size * 0.62 + 1)
            labels[place] = f"{title}\n{nature}"
            if with_texts and (text := theme.hint(kind, place, "text")):
                width = max(widest, 6 * size)
                notes[place] = len(wrapped(text, _SMALL * size, width)) * _SMALL * size * 1.24
                height = len(wrapped(title, size, 6 * size, bold=True)) * size * 1.24 + notes[place]
                halves[place], labels[place] = (
                    complex(width, height) / 2 + 1 + 1j,
                    f"{title}\n{text}",
                )
        for stretch in _HEIGHTS:
            centres = _centres(occupants, stretch, _WIDTH - 7 * size)
            spots = {p: _Spot(centres[p], halves[p], labels[p], size, notes[p]) for p in centres}
            if not any(
                a._replace(half=a.half + b.half).covers(b.centre, size)
                for a, b in combinations(spots.values(), 2)
            ):
                return spots
    return None


def _signed(occupants: Occupants) -> dict[str, _Spot]:
    """Every place as a disc with its symbol, its own number, or a number in the key."""
    theme, kind = occupants.theme, occupants.kind
    centres = _centres(occupants, _HEIGHTS[-1], _WIDTH - 8)
    in_order = sorted(centres.values(), key=lambda point: (point.real, point.imag))
    gaps = (abs(a - b) for n, a in enumerate(in_order) for b in in_order[n + 1 : n + 40])
    radius = min(0.36 * min(filter(None, gaps), default=10), 4)
    spots = {}
    for number, (place, centre) in enumerate(centres.items(), 1):
        title = theme.title(kind, place)
        sign = theme.hint(kind, place, "symbol") or (title if len(title) <= 3 else str(number))
        spots[place] = _Spot(centre, complex(radius, radius), sign, 1.4 * radius)
    return spots


def _pair(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _place(place: str, spot: _Spot, occupants: Occupants) -> Iterator[Shape]:
    fill = tint(occupants.theme.style(occupants.kind, place))
    (width, height), (x, y) = _pair(2 * spot.half), _pair(spot.centre)
    yield Box(_pair(spot.centre - spot.half), width, height, fill, min(2.2, height / 2))
    title, _, nature = spot.label.partition("\n")
    line, size = (
        spot.note or 1.24 * spot.size * bool(nature),
        spot.size * (_SMALL if spot.note else 1),
    )
    yield from fitted(title, (x, y - line / 2), (width - 0.6, height - line), spot.size, True)
    yield from fitted(
        nature,
        (x, y + height / 2 - 1 - line / 2),
        (width - 2 * bool(spot.note) + 0.01, line + 1),
        size,
    )


def _captions(
    spots: dict[str, _Spot], occupants: Occupants, drawn: list[Shape], vague: set[str]
) -> list[Shape]:
    """Each place's name where it hides least, and its text if its sign has several meanings."""
    theme, kind, captions = occupants.theme, occupants.kind, list[Shape]()
    lines = ([complex(*at) for at in each.points] for each in drawn if isinstance(each, Outline))
    on_links = [at for line in lines for a, b in pairwise(line) for at in _curve(a, b, 0, 8)]
    taken = list(spots.values())
    for place, spot in sorted(spots.items(), key=lambda each: each[1].label not in vague):
        title, radius = theme.title(kind, place), spot.half.real
        is_major = not _is_numbered(title)
        text = theme.hint(kind, place, "text") * (spot.label in vague)
        words, size = f"{title}: {text}" if text else title, radius * (0.7 if is_major else 0.33)
        rows = wrapped(words, size, size * (13 if text else 6.5), is_major)
        if not rows or title == spot.label or len(spots) > _MOST_CAPTIONED:
            continue
        widest = max(width_of(row, size, is_major) for row in rows)
        half = complex(widest / 2, len(rows) * size * 0.62)
        near = [at for at in on_links if abs(at - spot.centre) < 3 * (abs(half) + radius)]
        reach = half + spot.half * 1.1
        options = [
            _Spot(spot.centre + complex(x * reach.real, y * reach.imag), half, words, size)
            for x, y in _AROUND
        ]
        costs = [
            5 * sum(each._replace(half=half + other.half).covers(other.centre) for other in taken)
            + sum(map(each.covers, near))
            for each in options
        ]
        taken.append(best := options[costs.index(min(costs))])
        top = best.centre.imag - half.imag + 0.62 * size
        captions += [
            Label((best.centre.real, top + 1.24 * size * n), row, size, is_major)
            for n, row in enumerate(rows)
        ]
    return captions


def _standing(place: str, spot: _Spot, occupants: Occupants) -> Iterator[Shape]:
    """A tag on the lower edge of a place."""
    if signs := occupants.signs.get(place):
        size = min(spot.size, 2.8)
        words = written(signs, in_words="\n" in spot.label and len(signs) == 1)
        half = complex(width_of(words, size, True) / 2 + 0.9, 0.72 * size)
        centre = spot.centre + complex(0, 0.9 * spot.half.imag + half.imag)
        yield Box(_pair(centre - half), *_pair(2 * half), colour_of(signs), half.imag, 0.5)
        yield from fitted(words, _pair(centre), _pair(2 * half), size, bold=True)


def _links(spots: dict[str, _Spot], board: BoardData) -> Iterator[Shape]:
    links, done = board["links"], set[tuple[str, str]]()
    for start, end in ((a, b) for a in links for b in links[a] if a != b):
        if (end, start) in done or end not in spots:
            continue
        done.add((start, end))
        others = [s for p, s in spots.items() if p not in (start, end)] if len(spots) < 200 else []
        path = _route(spots[start].centre, spots[end].centre, others)
        yield Outline(tuple(map(_pair, path)), weight=0.35)
        if start not in links[end]:
            yield _arrowhead(path, spots[end])


def _curve(start: complex, end: complex, bend: float, steps: int) -> list[complex]:
    pull = (start + end) / 2 + (end - start) * 1j * bend
    shares = (n / steps for n in range(steps + 1))
    return [(1 - t) ** 2 * start + 2 * t * (1 - t) * pull + t**2 * end for t in shares]


def _route(start: complex, end: complex, others: list[_Spot]) -> list[complex]:
    """The straightest line that does not seem to call at another place."""
    middle, reach = (start + end) / 2, abs(end - start) / 2
    near = [spot for spot in others if abs(spot.centre - middle) < reach + abs(spot.half)]
    for bend in _BENDS:
        path = _curve(start, end, bend, 32)
        if not any(spot.covers(at, spot.half.imag / 4) for spot in near for at in path):
            return path if bend else [start, end]
    return [start, end]


def _arrowhead(path: list[complex], end: _Spot) -> Outline:
    fine = _curve(path[0], path[-1], 0, 200) if len(path) == 2 else path
    tip = next((at for at in reversed(fine) if not end.covers(at)), fine[0])
    way = (end.centre - tip) / (abs(end.centre - tip) or 1) * min(2.4, 0.9 * end.half.imag)
    corners = (tip, tip - way * (1 + 0.45j), tip - way * (1 - 0.45j))
    return Outline(tuple(map(_pair, corners)), INK, 0.1)


def _framed(shapes: list[Shape], title: str) -> Picture:
    """Moves the shapes so that they start at the picture's corner."""
    points = [point for shape in shapes if isinstance(shape, Outline) for point in shape.points]
    for box in (shape for shape in shapes if isinstance(shape, Box)):
        points += [box.corner, (box.corner[0] + box.width, box.corner[1] + box.height)]
    for label in (shape for shape in shapes if isinstance(shape, Label)):
        (x, y), half = label.at, width_of(label.text, label.size, label.bold) / 2
        points += [(x - half, y), (x + half, y)]
    xs, ys = zip(*points, strict=True)
    left, top = min(xs) - _MARGIN, min(ys) - _MARGIN

    def moved(shape: Shape) -> Shape:
        if isinstance(shape, Outline):
            return replace(shape, points=tuple((x - left, y - top) for x, y in shape.points))
        if isinstance(shape, Box):
            return replace(shape, corner=(shape.corner[0] - left, shape.corner[1] - top))
        return replace(shape, at=(shape.at[0] - left, shape.at[1] - top))

    width, height = max(xs) + _MARGIN - left, max(ys) + _MARGIN - top
    return Picture(width, height, tuple(map(moved, shapes)), title)
