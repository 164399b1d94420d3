"""Where the points came from, in words that the players have met in the game."""

from __future__ import annotations

import re
from collections import Counter

from ..base.source import Span
from ..machine.data import Value
from ..machine.internal import engine_of, subject_of
from ..machine.views.view import View
from ..model.tree import statements_in
from .story.english import counted
from .story.passages import period

_MOST_SOURCES = 8
_DANGLING = re.compile(r"( (from|for|of|in|on|at|to|with|by|the|a))+$")  # before a filled-in value
_JOINING = ("then", "else", "otherwise", "rounded", "down", "empty", "none", "yes")
_Row = tuple[str, list[int]]  # a label, and each seat's points


def score_sources(view: View) -> list[list[tuple[str, int]]]:
    """The terms of each seat's final score. A running total is divided among its causes."""
    terms = [
        (column[0][0], [points for _, points in column])
        for column in zip(*view.score_parts, strict=False)
    ]
    rows = [row for term in terms for row in _divided(view, term, is_alone=len(terms) == 1)]
    return [
        [(label, points[seat]) for label, points in rows] + list(parts[len(terms) :])
        for seat, parts in enumerate(view.score_parts)
    ]


def _worded(view: View, label: str) -> str:
    """A term that is a calculation is called after the last thing that it names."""
    if not re.fullmatch(r"[\w ]+", label) or label.isdigit():
        words = (word for word in re.findall(r"[^\W\d]\w{2,}", label) if word not in _JOINING)
        names = re.findall(r"\b\w\.([^\W\d]\w+)", label) or list(words)
        label = names[-1].replace("_", " ") if names else "to start with"
    stores = engine_of(view.game).stores
    return next((s.label for s in stores if s.name == label.replace(" ", "_")), label)


def _divided(view: View, term: _Row, is_alone: bool) -> list[_Row]:
    label, scores = _worded(view, term[0]), term[1]
    totals: dict[str, list[Value]] = {}
    for variable in view.variables:
        if variable.kind == "Number" and variable.index == (variable.owner,):
            totals.setdefault(variable.name, []).append(variable.value)
    name = term[0].replace(" ", "_")
    changes = _changes(view, name) if totals.get(name) == list(scores) else []
    is_explained = any(cause for cause, *_ in changes)
    if not changes or not (is_explained or is_alone):
        return [(label, scores)]
    weight: Counter[str] = Counter()
    for cause, _, _, points in changes:
        weight[cause] += abs(points) * bool(cause)
    causes = {cause for cause, size in weight.most_common(_MOST_SOURCES) if size}
    uses = Counter(cause for cause, *_ in changes)
    rounds = {when for _, when, *_ in changes}
    by_round = not is_explained and "" not in rounds and 1 < len(rounds) <= _MOST_SOURCES
    rows: dict[str, list[int]] = {}
    for cause, when, seat, points in changes:
        sign = "other " * is_explained + ("gains" if points > 0 else "losses")
        title = _heading(cause, uses[cause]) if cause in causes else when if by_round else sign
        rows.setdefault(title, [0] * len(scores))[seat] += points
    rest = [score - sum(row[seat] for row in rows.values()) for seat, score in enumerate(scores)]
    start = next(s["initial"] for s in view.game.description["stores"] if s["name"] == name)
    found = sorted(rows.items(), key=lambda row: row[0].startswith("other "))
    if not any(rest):
        return found
    return [("to start with", rest), *found] if set(rest) == {start} else [*found, ("other", rest)]


def _heading(cause: str, uses: int) -> str:
    """What is gained each time "for the job" adds up under "jobs"."""
    one = re.fullmatch(r"the ([a-z]+)", cause)
    return counted(2, one[1]).removeprefix("2 ") if one and uses > 1 else cause


def _changes(view: View, name: str) -> list[tuple[str, str, int, int]]:
    """Each change to a total: its cause and its round, if they have words; its seat; its size."""
    notices, actions = engine_of(view.game).program.notices, _action_labels(view)
    found, when = [], ""
    for event in view.events:
        data = event.to_data() if event.kind == "set" else None
        if data is None or data["kind"] != "set":
            continue
        when, place = period(data) or when, data["place"]
        old, new, (seat, *_) = data.get("old"), data["value"], place["index"] or [None]
        if place["name"] == name and type(old) is type(new) is type(seat) is int and old != new:
            assert isinstance(old, int) and isinstance(new, int) and isinstance(seat, int)
            cause = _DANGLING.sub("", data.get("source", "")) or actions.get(
                notices[subject_of(event)].span, ""
            )
            found.append((cause, when, seat, new - old))
    first = re.sub(r"\d+$", lambda n: str(int(n[0]) - 1), next((w for _, w, *_ in found if w), ""))
    return [(cause, when or first, seat, points) for cause, when, seat, points in found]


def _action_labels(view: View) -> dict[Span, str]:
    """For each statement that is written inside an action, that action's label."""
    questions = engine_of(view.game).questions.values()
    return {
        statement.span: "".join(map(str, action.label.pieces))
        for question in questions
        for action in question.written.actions
        if not action.label.values
        for statement in statements_in(action.body)
    }
