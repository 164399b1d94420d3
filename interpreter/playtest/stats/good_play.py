"""What good play looks like: how winners differ from the others, in the traced games."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...base.text import capitalised
from ..run.course import SCORE, STEPS, Course, Party, Quantity
from ..run.usage import Use
from .intervals import holm
from .schema import Finding, GoodPlay, GrowthRow, HabitRow
from .wording import telling_apart

_LEVEL = 0.025  # for habits, and again for growth
_FEWEST_GAMES = 15  # on each side of a comparison
_MUCH_OF_A_HABIT, _MUCH_OF_A_GAP = 0.05, 0.1  # of the offers; of the greatest value in a chart
_Pair = tuple[Party | None, Party | None]  # in one game, those who did well and the rest
_Ratio = tuple[int, int]
# Who is held against whom: as the subject of a sentence, and as a short label.
GROUPS = {
    "players": (("winners", "the others"), ("Winners", "Others")),
    "games": (("players in games that are won", "lost games"), ("Won", "Lost")),
    "scores": (("players in the games that score best", "the rest"), ("Best", "Rest")),
}


class _Contrast(NamedTuple):
    winners: float
    others: float
    p_value: float


def _contrast(games: Sequence[tuple[_Ratio, _Ratio]], is_rate: bool = False) -> _Contrast | None:
    """Two ratios of sums. A game is one observation, since its seats and moves are not independent.

    The test is a score test: each game's part is measured against the pooled ratio.
    """
    if min(sum(bool(game[side][1]) for game in games) for side in (0, 1)) < _FEWEST_GAMES:
        return None
    (top, size), (rest, rest_size) = (
        [sum(game[side][part] for game in games) for part in (0, 1)] for side in (0, 1)
    )
    pooled, gap = (top + rest) / (size + rest_size), top / size - rest / rest_size
    variance = math.fsum(
        ((a - pooled * n) / size - (b - pooled * m) / rest_size) ** 2 for (a, n), (b, m) in games
    )
    if is_rate:  # a rare choice may not have varied yet
        variance = max(variance, pooled * (1 - pooled) * (1 / size + 1 / rest_size))
    p_value = math.erfc(abs(gap) / math.sqrt(2 * variance)) if gap and variance else 1.0
    return _Contrast(top / size, rest / rest_size, p_value)


def _pairs(courses: Sequence[Course], is_one_side: bool) -> tuple[str, list[_Pair]]:
    """With no rival at the table, whole games are compared: by the result, or else the score."""
    if not is_one_side:
        return "players", [
            (c.winners, c.others) for c in courses if c.winners.seats and c.others.seats
        ]
    won = [bool(course.winners.seats) for course in courses]
    parties = [course.winners if course.winners.seats else course.others for course in courses]
    between = "games"
    if min(won.count(True), won.count(False)) < _FEWEST_GAMES:
        scores = sorted(course.top_score for course in courses)
        bar = max(scores[2 * len(scores) // 3], scores[0] + 1)
        between, won = "scores", [course.top_score >= bar for course in courses]
    return between, [(p, None) if w else (None, p) for p, w in zip(parties, won, strict=True)]


def _habits(pairs: list[_Pair]) -> list[HabitRow]:
    """The choices that really differ, the clearest first."""
    offers: dict[tuple[bool, Use], list[tuple[_Ratio, _Ratio]]] = {}
    for pair in pairs:
        for key in {key for party in pair if party for key in party.offered}:
            top, rest = ((p.taken[key], p.offered[key]) if p else (0, 0) for p in pair)
            offers.setdefault(key, []).append((top, rest))
    tested = [(key, found) for key in sorted(offers) if (found := _contrast(offers[key], True))]
    tested = [(key, found) for key, found in tested if 0 < found.winners + found.others < 2]
    holds = holm([found.p_value for _, found in tested], _LEVEL)
    rows: list[HabitRow] = [
        {
            "when": "late" if is_late else "early",
            "action": action,
            "card": card or None,
            "winners": found.winners,
            "others": found.others,
            "p_value": found.p_value,
        }
        for ((is_late, (action, card)), found), is_clear in zip(tested, holds, strict=True)
        if is_clear and abs(found.winners - found.others) >= _MUCH_OF_A_HABIT
    ]

    def is_mirror(row: HabitRow) -> bool:
        """Of two alternatives, the one that winners shun adds nothing."""
        return row["winners"] < row["others"] and any(
            math.isclose(row["winners"] + other["winners"], 1)
            and math.isclose(row["others"] + other["others"], 1)
            for other in rows
        )

    return sorted((row for row in rows if not is_mirror(row)), key=lambda row: row["p_value"])


def _curve(pairs: list[_Pair], quantity: Quantity) -> list[_Contrast]:
    def ratio(party: Party | None, step: int) -> _Ratio:
        had = party.had.get(quantity) if party else None
        return (had[step], len(party.seats)) if party and had else (0, 0)

    steps = (
        _contrast([(ratio(top, step), ratio(rest, step)) for top, rest in pairs])
        for step in range(STEPS + 1)
    )
    return [found for found in steps if found]


def _growth(pairs: list[_Pair]) -> list[GrowthRow]:
    """Each quantity that changes in play, once: the score, and then the clearest gaps."""
    curves: dict[tuple[_Contrast, ...], Quantity] = {}
    shapes = set[tuple[float, ...]]()  # chips and a score that is chips less a stake have the same
    for quantity in dict.fromkeys(q for pair in pairs for p in pair if p for q in p.had):
        curve = tuple(_curve(pairs, quantity))
        shape = tuple(round(x - curve[0].others, 9) for found in curve for x in found[:2])
        if len({found[:2] for found in curve[:-1]}) > 1 and shape not in shapes:
            curves[curve] = quantity
            shapes.add(shape)
    holds = iter(holm([found.p_value for curve in curves for found in curve], _LEVEL))
    rows: list[tuple[float, GrowthRow]] = []
    for curve, quantity in curves.items():
        clear = [abs(found.winners - found.others) * next(holds) for found in curve]
        scale = max(abs(value) for found in curve for value in found[:2])
        row: GrowthRow = {
            "name": quantity[1],
            "source": quantity[0],
            "winners": [found.winners for found in curve],
            "others": [found.others for found in curve],
            "flagged": max(clear) >= _MUCH_OF_A_GAP * scale,
        }
        rows.append((-math.inf if quantity == SCORE else -sum(clear) / scale, row))
    return [row for _, row in sorted(rows, key=lambda each: each[0])]


def figures(courses: dict[int, Course], is_one_side: bool) -> GoodPlay | None:
    """None if too few games had both winners and others."""
    if not courses:
        return None
    between, pairs = _pairs([courses[number] for number in sorted(courses)], is_one_side)
    if min(sum(pair[side] is not None for pair in pairs) for side in (0, 1)) < _FEWEST_GAMES:
        return None
    habits, growth = _habits(pairs), _growth(pairs)
    return {"games": len(pairs), "between": between, "habits": habits, "growth": growth}


def habit_name(row: HabitRow) -> str:
    """Such as `buy: Wrecker`."""
    return row["action"] + (f": {row['card']}" if row["card"] else "")


def findings(found: GoodPlay | None) -> Iterator[Finding]:
    """The clearest habit. An early one comes first: a late one may only follow from a lead."""
    if found and found["habits"]:
        row = min(found["habits"], key=lambda row: row["when"] == "late")
        (who, rest), _ = GROUPS[found["between"]]
        theirs, others = telling_apart(row["winners"], row["others"])
        half = "first" if row["when"] == "early" else "second"
        text = f'In the {half} half of a game, {who} choose "{habit_name(row)}" {theirs} of the'
        text += f" times that they can, against {others} for {rest}."
        yield {"level": "note", "text": capitalised(text)}
