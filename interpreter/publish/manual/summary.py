"""The page that each player keeps in front of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..document.parts import Paragraph, Part, Point, Points, Section, led, section
from ..english.words import first_sentences
from .topics import SETTING, Topic, flattened

PAGE = 4_900  # letters that fit a page, with each paragraph counted as `_BREAK` more
_BREAK = 45
# How deep into the phases to go, and the letters for each thing said, from the fullest down.
_ATTEMPTS = [(depth, room) for depth in (9, 3, 2, 1, 0) for room in (600, 250, 120, 0)]


def summary(title: str, play: Topic, end: Topic, scoring: Topic) -> Section:
    """As much of the rules as fits one page. Whole sentences are left out, never parts of them."""
    for depth, room in _ATTEMPTS:
        course = list(_course(play, depth, room))
        closing = [
            section("The end", *_shortened(end.parts, room + 200), *_terms(end, room)),
            section("Scoring", *_shortened(scoring.parts, room + 400), *_terms(scoring, room)),
        ]
        if _size([*course, *closing]) <= PAGE:
            break
    while _size([*course, *closing]) > PAGE and course:
        course.pop()
    return section(f"{title} in brief", section("How to play", *course), *closing)


def _course(topic: Topic, depth: int, room: int, lead: str = "") -> Iterator[Part]:
    yield from led(lead, _shortened(topic.parts, room + 200 * (not lead)))
    yield from _terms(topic, room)
    for inner in topic.inner if depth else ():
        yield from _course(inner, depth - 1, room, f"{inner.title}.")


def _terms(topic: Topic, room: int) -> list[Part]:
    return _shortened([part for part in topic.terms if room > 200 or _is_setting(part)], room)


def _is_setting(part: Part) -> bool:
    return isinstance(part, Paragraph) and part.lead == SETTING


def _shortened(parts: Sequence[Part], room: int) -> list[Part]:
    kept: list[Part] = []
    for part in parts:
        if isinstance(part, Paragraph):
            kept.append(Paragraph(first_sentences(part.text, room), part.lead))
        elif isinstance(part, Points):
            kept.append(Points([_point(point, room) for point in part.items], part.numbered))
    return kept


def _point(point: Point, room: int) -> Point:
    if not point.lead:  # a step, which means nothing without those under it
        return Point(point.text, steps=[_point(step, room) for step in point.steps])
    if point.steps and len(flattened([point])) > room:
        return Point("", point.lead)
    return Point(first_sentences(point.text, room), point.lead, point.steps)


def _size(parts: Sequence[Part | Point]) -> int:
    total = 0
    for part in parts:
        if isinstance(part, Section | Points):
            total += _size(part.parts if isinstance(part, Section) else part.items)
        elif isinstance(part, Paragraph | Point):
            total += _BREAK + len(part.lead + part.text)
            total += _size(part.steps) if isinstance(part, Point) else 0
    return total
