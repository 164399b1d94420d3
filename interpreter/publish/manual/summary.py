"""The page that each player keeps in front of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..document.parts import Paragraph, Part, Point, Points, Section, led, section
from ..english.words import first_sentences
from .topics import SETTING, Topic, flattened

PAGE = 6_000  # letters that fit a page, with each paragraph counted as `_BREAK` more
_BREAK = 45
_WHOLE = 900  # letters, which few paragraphs reach
# How deep into the phases to go, the letters for each thing said, and whether to keep the rules
# that the phases use. Those hold a game's numbers, so they are shortened before they are left out.
_ATTEMPTS = [
    *((9, room, True) for room in (_WHOLE, 400, 300, 250, 200, 160, 120, 80, 0)),
    *((depth, room, False) for depth in (9, 3, 2, 1, 0) for room in (_WHOLE, 250, 120, 0)),
]


def summary(title: str, play: Topic, end: Topic, scoring: Topic) -> Section:
    """As much of the rules as fits one page. Whole sentences are left out, never parts of them."""
    whole = _size(list(_course(play, *_ATTEMPTS[0])))
    for depth, room, with_terms in _ATTEMPTS:
        course = list(_course(play, depth, room, with_terms))
        closing = [
            section("The end", *_course(end, 0, room, with_terms)),
            section("Scoring", *_course(scoring, 0, room + 200, with_terms or depth > 0)),
        ]
        if _size([*course, *closing]) <= PAGE:
            break
    while _size([*course, *closing]) > PAGE and course:
        course.pop()
    note = Paragraph("This page leaves out some details. See the rules." * (_size(course) < whole))
    return section(f"{title} in brief", note, section("How to play", *course), *closing)


def _course(
    topic: Topic, depth: int, room: int, with_terms: bool, is_top: bool = True
) -> Iterator[Part]:
    yield from led("" if is_top else topic.lead, _shortened(topic.parts, room + 200 * is_top))
    yield from _shortened([part for part in topic.terms if with_terms or _is_setting(part)], room)
    for inner in topic.inner if depth else ():
        yield from _course(inner, depth - 1, room, with_terms, is_top=False)


def _is_setting(part: Part) -> bool:
    return isinstance(part, Paragraph) and part.lead == SETTING


def _shortened(parts: Sequence[Part], room: int) -> list[Part]:
    kept: list[Part] = []
    for part in parts:
        if _is_setting(part):
            kept.append(part)
        elif isinstance(part, Paragraph):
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
