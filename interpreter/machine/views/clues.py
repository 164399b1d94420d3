"""Measures how far a step is from what was seen, and says which secrets may be at fault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..driver import NET_EFFECT
from .layout import Layout
from .sight import Sight

# A small part of a sight: the place that it tells of, a value that it puts there, and what else
# tells it from other parts. The first two may be None.
Fact = tuple[Any, ...]
_IN_ORDER = 16  # the first sights, among which the order of draws from a deck is a fact too


def facts(layout: Layout, sights: Iterable[Sight]) -> Counter[Fact]:
    """Sights taken apart, so that a step which is nearly right shares most of their facts."""
    found: list[Fact] = []
    notices = layout.engine.program.notices
    for at, sight in enumerate(sights):
        number = sight[0]
        notice = notices[number] if number >= 0 else None
        if number == NET_EFFECT:
            for store, cell, old, new in sight[2]:
                found += _change(layout, store, cell, old, new)
        elif notice and notice.kind == "move":
            place, tag = layout.place(notice.stores[0], sight[1]), sight[:3]
            found += [(place, None, tag)] * (sight[4] or 1)
            found += [(place, piece, tag) for piece in sight[3] or ()]
            if sight[3] and notice.stores[0].shape == "deck" and at < _IN_ORDER:
                found.append((None, None, at, sight))
        elif notice and notice.kind == "show":
            place = layout.place(notice.stores[0], sight[3]) if notice.stores else None
            found += _value(place, sight[5], (*sight[:5], *sight[6:]))
        elif notice and notice.kind == "vote" and notice.vote:
            _, options, totals, voters, casts = sight
            for cell, cast in enumerate(casts):
                seat, option = voters[cell // len(options)], options[cell % len(options)]
                place = layout.place(
                    notice.vote.cast, seat * len(notice.vote.kind.members) + option
                )
                found += [(place, option, number)] * _few(cast)
            for option, total in zip(options, totals, strict=True) if not casts else ():
                found += [(None, option, number)] * _few(total)
        else:
            found.append((None, None, sight))
    return Counter(found)


def shown_empty(layout: Layout, sights: Iterable[Sight]) -> set[int]:
    """The secret zones that these sights show to hold nothing."""
    notices, found = layout.engine.program.notices, set[int]()
    for sight in sights:
        notice = notices[sight[0]] if sight[0] >= 0 else None
        if notice and notice.kind == "show" and notice.stores and sight[5] == ():
            place = layout.place(notice.stores[0], sight[3])
            found.update([] if place is None else [place])
    return found


def values_by_place(found: Iterable[Fact]) -> dict[int, tuple[int, ...]]:
    """The values that some facts put in each place. A piece shown and then moved is one piece."""
    groups: dict[tuple[int, object], Counter[int]] = {}
    for place, value, tag, *_ in (fact for fact in found if None not in fact[:2]):
        is_move = isinstance(tag, tuple) and len(tag) == 3
        groups.setdefault((place, None if is_move else tag), Counter())[value] += 1
    values: dict[int, Counter[int]] = {}
    for (place, _), counts in groups.items():
        values[place] = values.get(place, Counter()) | counts
    return {place: tuple(sorted(counts.elements())) for place, counts in values.items()}


def _few(count: int) -> int:
    return min(abs(count), 64)


def _value(place: int | None, value: Any, tag: object) -> list[Fact]:
    if isinstance(value, tuple):
        return [fact for item in value for fact in ((place, item, tag), (place, None, tag))]
    # A number is also so many units, so that a nearer one is nearer.
    units = _few(value) if place is None and type(value) is int else 0
    return [(place, value, tag), *[(None, None, tag)] * units]


def _change(layout: Layout, number: int, cell: int, old: Any, new: Any) -> list[Fact]:
    store, tag = layout.engine.stores[number], (number, cell)
    if not store.is_zone:
        return [(None, new, tag)]
    if isinstance(new, int):
        return [(None, None, tag, new > old)] * abs(new - old)
    gained, lost = Counter(new) - Counter(old), Counter(old) - Counter(new)
    return [
        (None, piece, tag, is_gain)
        for is_gain, pieces in ((True, gained), (False, lost))
        for piece in pieces.elements()
    ]
