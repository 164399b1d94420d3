"""Whether the learned bots play well enough for their games to mean anything."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import fmean

from ...base.text import capitalised
from ..run.experiment import Series
from ..run.gauges import SCORE
from ..run.measures import WIN
from ..run.tally import Tally
from ..run.trials import YOUNGER
from . import gauges, intervals
from .figures import win_rate
from .schema import Competence, Finding, Match, Mean
from .wording import number, percent

_MUCH_BETTER = 1.25  # times a fair share, or for a score a part of the gain over random play
_NOTHING: Mean = {"mean": 0, "low": 0, "high": 0}
_REPEATED = 1 / 3  # of a seat's edge


def _mean(tally: Tally, bot: str) -> Mean:
    return gauges.mean(tally.gauges, SCORE, ("bot", bot)) or {"mean": 0, "low": None, "high": None}


def _is_above(one: Mean, other: Mean) -> bool:
    return one["low"] is not None and other["high"] is not None and one["low"] > other["high"]


def _rate(tally: Tally, bot: str) -> tuple[float, float, float]:
    """One seat's win rate, and its interval."""
    rate = tally.won["bot", bot] / (WIN * max(tally.held["bot", bot], 1))
    return rate, *intervals.wilson(rate * tally.finished, tally.finished)


def _are_stakes(series: Series, tally: Tally) -> bool:
    """Whether the scores add up to nothing, without all being nothing."""
    means = [_mean(tally, bot)["mean"] for bot in series.bots]
    return any(means) and abs(sum(means)) < 1e-9


def _match(main: tuple[Series, Tally], series: Series, tally: Tally, apart: bool) -> Match | None:
    if not tally.finished:
        return None
    bot, own = main[0].bots[0], main[1] if apart else tally
    rival = next(spec for spec in series.bots if spec != bot)
    (won, low, high), (lost, least, most) = _rate(own, bot), _rate(tally, rival)
    fair = tally.at_stake["bot", rival] / (WIN * len(series.bots) * tally.held["bot", rival])
    if apart:
        ours, theirs = _mean(own, bot), _mean(tally, rival)
        is_better = low > most or (_is_above(ours, theirs) and high >= least)
        is_worse = high < least or _is_above(theirs, ours)
    elif _are_stakes(series, tally):  # a player who never folds wins more hands, and loses chips
        lone = _mean(tally, series.bots[0])
        is_better, is_worse = _is_above(lone, _NOTHING), _is_above(_NOTHING, lone)
        if series.bots[0] != bot:
            is_better, is_worse = is_worse, is_better
    elif series.bots[0] == bot:  # the lone seat's rate is the one that can be far from fair
        is_better, is_worse = low > fair, high < fair
    else:
        is_better, is_worse = most < fair, least > fair
    return {
        "rivals": rival,
        "games": tally.finished,
        "win_rate": won,
        "low": low,
        "high": high,
        "rivals_win_rate": lost,
        "fair": fair,
        "score": _mean(own, bot)["mean"],
        "rivals_score": _mean(tally, rival)["mean"],
        "verdict": "better" if is_better else "worse" if is_worse else "unclear",
    }


def _seats(tally: Tally, players: int) -> list[float]:
    return [win_rate(tally, ("seat", seat), players)["win_rate"] for seat in range(players)]


def is_habit(found: Competence | None, seat: int, gap: float) -> bool:
    """Whether a seat's `gap` from fair all but vanishes among bots that learned separately."""
    rates = found["younger_seats"] if found else []
    return bool(rates) and (rates[seat] - fmean(rates)) / gap < _REPEATED


def figures(
    main: tuple[Series, Tally],
    played: Sequence[tuple[Series, Tally]],
    decisions: int,
    second: Tally | None = None,
) -> Competence:
    """`played` has the games against random bots, searching ones and the younger learned one.

    `second` has those of the younger ones among themselves.
    """
    apart = all(main[0].bots[0] not in series.bots for series, _ in played)
    random, search, younger = [_match(main, *each, apart) for each in played] or [None] * 3
    improving = False
    if younger and younger["verdict"] == "better":
        gain = younger["rivals_score"] - (random["rivals_score"] if random else 0)
        by_score = younger["score"] - younger["rivals_score"] > (_MUCH_BETTER - 1) / 2 * gain
        improving = younger["win_rate"] >= _MUCH_BETTER * younger["fair"] + 0.01 or (
            apart and by_score
        )
    is_aimless = random is not None and random["verdict"] != "better"
    is_beaten = search is not None and search["verdict"] == "worse"
    return {
        "apart": apart,
        "decisions": decisions,
        "random": random,
        "search": search,
        "younger": younger,
        "younger_seats": _seats(second, len(main[0].bots)) if second and second.finished else [],
        "improving": improving,
        "can_play": 2 * main[1].finished >= main[1].games and not is_aimless and not is_beaten,
    }


def _record(found: Competence) -> str:
    if not (matches := [match for match in (found["random"], found["search"]) if match]):
        return "No game against weaker bots finished."
    if found["apart"]:
        rows = [("They", matches[0]["win_rate"], matches[0]["score"])]
        rows += ((f"{m['rivals']} bots", m["rivals_win_rate"], m["rivals_score"]) for m in matches)
        told = [f"{who} win {percent(won)} and score {number(score)}" for who, won, score in rows]
        return f"{'; '.join(told)}."
    told = []
    if match := found["random"]:
        told.append(f"one of them among random bots wins {percent(match['win_rate'])} of games")
        if match["verdict"] == "better" and match["low"] <= match["fair"]:
            told[0] += (
                f" but scores {number(match['score'])} to their {number(match['rivals_score'])}"
            )
    if match := found["search"]:
        won = f"{percent(match['rivals_win_rate'])} of {match['games']:,}"
        told.append(f"a {match['rivals']} bot among them wins {won}")
        if match["rivals_win_rate"] > match["fair"] and match["rivals_score"] < 0 < match["score"]:
            told[-1] += f" but scores {number(match['rivals_score'])}"
    return f"{capitalised(', and '.join(told))}; fair is {percent(matches[0]['fair'])}."


def findings(found: Competence, where: str) -> Iterator[Finding]:
    """One finding, which is a warning if the bots cannot play the game."""
    more = f"--bots learned:{max(round(YOUNGER * found['decisions'] / 1e6), 1)}"
    if found["can_play"]:
        state = "were still improving, and may have missed a plan: " + f"{more} learns for longer"
        state = state if found["improving"] else "had about stopped improving"
        yield {"level": "note", "text": f"The bots{where} {state}. {_record(found)}"}
        return
    why = "most of their games did not finish"
    if found["search"] and found["search"]["verdict"] == "worse":
        why = "a short search beats them"
    elif found["random"] and found["random"]["verdict"] != "better":
        why = "they do no better than random play, unless the game is all luck"
    text = f"The bots cannot play this game well{where}, so doubt the rest: {why}."
    yield {"level": "warning", "text": f"{text} {_record(found)} Try {more}."}
