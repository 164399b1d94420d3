"""What each card and action is worth, which of them dominates, and which nobody needs."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import median_high

from ..run.batches import subjects_of
from ..run.experiment import STEERED, Series
from ..run.gauges import SCORE
from ..run.measures import WIN
from ..run.subjects import Subject, is_rival
from ..run.tally import Tally
from ..run.trials import SELDOM, Trials, takers
from . import gauges, intervals
from .schema import PieceRow, Stall

_LEVEL = 0.01
# Shares of its usual wins that a barred seat loses.
_RUINOUS, _HEAVY, _SLIGHT = 0.5, 0.25, 0.25
_OVERLOOKED = 1.3  # times the usual wins
_FEWEST_CONTESTS = 30
_PREFERRED_CARD, _PREFERRED_ACTION = 0.5, 0.75
_FEWEST_GAMES = 100  # before anything is called unwanted
Rate = tuple[float, int]  # of wins, and the games that it rests on


def _rate(tally: Tally, bot: str) -> Rate:
    held = tally.held["bot", bot]
    return tally.won["bot", bot] / (WIN * held) if held else 0.0, held


def _score(tally: Tally, bot: str) -> float | None:
    mean = gauges.mean(tally.gauges, SCORE, ("bot", bot))
    return mean["mean"] if mean else None


def _row(subject: Subject, main: Series, tally: Tally, barred: Tally | None) -> PieceRow:
    usual, seats = _rate(tally, main.bots[0])
    seats = tally.finished if tally.cooperative else seats  # partners win or lose as one
    share, contests = takers(subject, tally, len(main.bots)), tally.signs[subject.key, "contests"]
    reach = intervals.wilson(share * seats, seats)[1]
    rate, games, low, high, score = usual, 0, -reach, reach, None
    if barred and barred.finished:
        rate, games = _rate(barred, STEERED)
        # Newcombe's interval for a difference.
        least, most = intervals.wilson(usual * seats, seats)
        fewest, greatest = intervals.wilson(rate * games, games)
        low = usual - rate - math.hypot(usual - least, greatest - rate)
        high = usual - rate + math.hypot(most - usual, rate - fewest)
        score = (_score(tally, main.bots[0]) or 0) - (_score(barred, STEERED) or 0)
    preferred = tally.signs[subject.key, "preferred"]
    return {
        "name": subject.name,
        "title": subject.title,
        "cost": subject.cost,
        "takers": share,
        "worth": usual - rate,
        "low": low,
        "high": high,
        "barred_win_rate": rate,
        "score": score,
        "games": games,
        "preferred": preferred / contests if contests >= _FEWEST_CONTESTS else None,
        "flagged": False,
        "forced_loss": None,
        "unwanted": False,
        "is_needed": bool(barred and 2 * barred.finished < barred.games),
    }


def hurts(forced: Rate, usual: float, others: Sequence[Rate]) -> bool:
    """Whether being made to take a thing halves a seat's wins.

    In a tight game any step off the best plan does that, so it must also leave half the wins that
    the `others` which are passed over commonly do.
    """
    rate, games = forced
    common = median_high(rate for rate, _ in others) if others[1:] else usual
    most = intervals.wilson(rate * games, games)[1]
    return most < min((1 - _RUINOUS) * usual, common) and rate <= (1 - _RUINOUS) * common


def helps(forced: Rate, usual: float) -> bool:
    """Whether a seat that is made to take a thing does so well that the bots have overlooked it."""
    return intervals.wilson(forced[0] * forced[1], forced[1])[0] > _OVERLOOKED * usual


class _Judge:
    """A high worth is no fault: a seat without the source of points loses too.

    What dominates is also taken in preference to its rivals, and leaves them with little worth.
    """

    def __init__(self, rows: Mapping[Subject, PieceRow], usual: float, tally: Tally) -> None:
        self._rows, self._tally, self._usual = rows, tally, usual
        chances = [
            intervals.p_value_of_rate(r["barred_win_rate"] * r["games"], r["games"], self._usual)
            for r in rows.values()
        ]
        self._is_real = dict(zip(rows, intervals.holm(chances, _LEVEL), strict=True))

    def _loss(self, subject: Subject) -> float:
        return self._rows[subject]["worth"] / self._usual if self._usual else 0

    def _offers(self, subject: Subject) -> int:
        return max(self._tally.offered[use] for use in subject.uses)

    def _takings(self, subject: Subject) -> int:
        return max(self._tally.taken[use] for use in subject.uses)

    def _contests(self, subject: Subject) -> float:
        """In one game."""
        return self._tally.signs[subject.key, "contests"] / max(self._tally.traced, 1)

    def dominates(self, subject: Subject) -> bool:
        row, loss = self._rows[subject], self._loss(subject)
        if not self._is_real[subject] or row["is_needed"]:
            return False
        others = [s for s in self._rows if s.kind == subject.kind and s is not subject]
        wanted = _PREFERRED_CARD if subject.cost is not None else _PREFERRED_ACTION
        if row["preferred"] is None and subject.cost is not None:
            # Everyone has one before they can afford more.
            dearer = [self._loss(s) for s in others if is_rival(subject, s)]
            return loss >= _RUINOUS and loss >= 2 * max(dearer, default=loss)
        if (row["preferred"] or 0) < wanted:
            return False
        if subject.cost is not None:
            peers = [s for s in others if (s.cost or 0) <= subject.cost + 1]
            best = max(map(self._loss, peers), default=0)
            return loss >= _RUINOUS or loss >= max(_HEAVY, 2 * best)
        # With no price to go by, it must usually have rivals, and none of them may matter.
        beside = [s for s in others if 2 * self._contests(s) >= self._contests(subject)]
        is_contested = 2 * self._contests(subject) >= self._offers(subject) / self._tally.finished
        # A rival that is taken more often is part of the plan, though barring it may change little.
        are_idle = (
            self._loss(s) < _SLIGHT and self._takings(s) < self._takings(subject) for s in beside
        )
        return loss >= _RUINOUS and is_contested and all(are_idle)

    def is_unwanted(self, subject: Subject, forced: Mapping[Subject, Rate]) -> bool:
        """Bots pass over many a fair card, so one that they shun must also hurt to take."""
        if self._tally.finished < _FEWEST_GAMES:
            return False
        if subject in forced:
            others = [forced[s] for s in forced if s.kind == subject.kind and s is not subject]
            return hurts(forced[subject], self._usual, others)
        is_handed_out = subject.is_taken and self._tally.signs[subject.key, "comes by"]
        return bool(subject.cost) and not self._offers(subject) and not is_handed_out


def rows(
    main: Series, tally: Tally, trials: Trials, played: Mapping[Series, Tally]
) -> tuple[list[PieceRow], list[PieceRow]]:
    """The cards and the actions, each with the greatest worth first."""
    found: dict[Subject, PieceRow] = {}
    for subject in subjects_of(main.versions[0].game).all if tally.finished else ():
        series = trials.barred.get(subject)
        barred = played.get(series) if series else None
        if (barred and barred.games) or takers(subject, tally, len(main.bots)) < SELDOM:
            found[subject] = _row(subject, main, tally, barred)
    usual = _rate(tally, main.bots[0])[0]
    judge = _Judge(found, usual, tally)
    tried = ((subject, played[series]) for subject, series in trials.forced.items())
    forced = {subject: _rate(games, STEERED) for subject, games in tried if games.finished}
    for subject, row in found.items():
        row["flagged"] = judge.dominates(subject)
        if subject in forced:
            row["forced_loss"] = usual - forced[subject][0]
            row["flagged"] |= helps(forced[subject], usual)
        row["unwanted"] = judge.is_unwanted(subject, forced)
    offered = {s for s in found if any(tally.offered[use] for use in s.uses)}
    shown = [s for s in found if s in offered or found[s]["unwanted"] or s.cost is not None]
    shown.sort(key=lambda s: (found[s]["forced_loss"] or 0) - found[s]["worth"])
    return [found[s] for s in shown if s.kind], [found[s] for s in shown if not s.kind]


def stalls(trials: Trials, played: Mapping[Series, Tally]) -> Iterator[Stall]:
    """The actions with which one seat kept most of its games from ending."""
    for (action, _), series in trials.favoured.items():
        tally = played.get(series, Tally())
        if 2 * (unfinished := tally.stopped(endless=True)) > series.games:
            most = series.max_decisions
            yield {
                "action": action,
                "games": tally.games,
                "unfinished": unfinished,
                "decisions": most,
            }
