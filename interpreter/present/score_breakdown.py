"""Where the points came from, when the score is one running total and so has no terms to show."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

from ..base.source import Span
from ..machine.data import (
    Value,
)
from ..machine.internal import engine_of, subject_of, values_of
from ..machine.views.view import View

_MOST_SOURCES = 5
_HEADING = re.compile(r"\s*(?:(?:phase|change) +(?:\w+\.)?(\w+)|(play|setup) *:)")


@lru_cache(maxsize=256)
def _phase_of(span: Span) -> str:
    above = reversed(span.source.text.split("\n")[: span.line])
    found = next(filter(None, map(_HEADING.match, above)), None)
    return (found[1] or found[2]) if found else "other"


def by_phase(view: View) -> list[list[tuple[str, int]]] | None:
    """Each seat's final score, divided among the phases that gave it."""
    totals: dict[str, list[Value]] = {}
    for variable in view.variables:
        if variable.kind == "Number" and variable.index == (variable.owner,):
            totals.setdefault(variable.name, []).append(variable.value)
    scores = list(view.scores or ())
    name = next((name for name, values in totals.items() if values == scores), None)
    earned: list[Counter[str]] = [Counter() for _ in scores]
    weight: Counter[str] = Counter()
    for event in view.events:
        place = event.data["place"] if event.kind == "set" else None
        if place and place["name"] == name and [type(i) for i in place["index"]] == [int]:
            _, old, new, *_ = values_of(event)
            phase = _phase_of(engine_of(view.game).program.notices[subject_of(event)].span)
            earned[place["index"][0]][phase] += new - old
            weight[phase] += abs(new - old)
    phases = [phase for phase, points in weight.most_common(_MOST_SOURCES) if points]
    parts = [[(phase, gains[phase]) for phase in phases] for gains in earned]
    rests = [score - sum(n for _, n in own) for own, score in zip(parts, scores, strict=True)]
    start = next((s["initial"] for s in view.game.description["stores"] if s["name"] == name), 0)
    for own, rest in zip(parts, rests, strict=True):
        own += [("at the start" if set(rests) == {start} else "other", rest)] * bool(rest)
    return parts if phases else None
