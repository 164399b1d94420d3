"""Whether the learned bots play well enough for their games to mean anything."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...base.text import counted
from ..run.experiment import Series
from ..run.gauges import SCORE
from ..run.measures import WIN
from ..run.tally import Tally
from ..run.trials import YOUNGER
from . import gauges, intervals
from .schema import Competence, Finding, Match, Mean
from .wording import number, percent, telling_apart

_MUCH_BETTER = 1.25  # times a fair share, or for a score a part of the gain over random play


def _mean(tally: Tally, bot: str) -> Mean:
    return gauges.mean(tally.gauges, SCORE, ("bot", bot)) or {"mean": 0, "low": None, "high": None}


def _is_above(one: Mean, other: Mean) -> bool:
    return one["low"] is not None and other["high"] is not None and one["low"] > other["high"]


def _match(main: tuple[Series, Tally], series: Series, tally: Tally, apart: bool) -> Match | None:
    if not tally.finished:
        return None
    bot, rival = main[0].bots[0], series.bots[-1]
    own = main[1] if apart else tally

    def rate(of: Tally, who: str) -> float:
        return of.won["bot", who] / (WIN * max(of.held["bot", who], 1))

    won, ours, theirs = rate(own, bot), _mean(own, bot), _mean(tally, rival)
    low, high = intervals.wilson(won * own.finished, own.finished)
    # With teams, a good player lifts its partners too, so the yardstick is a table of equals.
    fair = tally.at_stake["bot", bot] / (WIN * len(series.bots) * tally.finished)
    least = most = fair = rate(tally, rival) if apart else fair
    if apart:
        least, most = intervals.wilson(fair * tally.finished, tally.finished)
    is_better = low > most or (_is_above(ours, theirs) and high >= least)
    is_worse = high < least or _is_above(theirs, ours)
    return {
        "rivals": rival,
        "games": tally.finished,
        "win_rate": won,
        "low": low,
        "high": high,
        "fair": fair,
        "score": ours["mean"],
        "rivals_score": theirs["mean"],
        "verdict": "better" if is_better else "worse" if is_worse else "unclear",
    }


def figures(
    main: tuple[Series, Tally], played: Sequence[tuple[Series, Tally]], decisions: int
) -> Competence:
    """`played` has the games against random bots, searching ones and the younger learned one."""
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
        "improving": improving,
        "can_play": 2 * main[1].finished >= main[1].games and not is_aimless and not is_beaten,
    }


def _told(match: Match, apart: bool) -> str:
    won, fair = telling_apart(match["win_rate"], match["fair"])
    if not apart:
        return f"{won} of {counted(match['games'], 'game')} among {match['rivals']} bots"
    return f"{match['rivals']} bots win {fair} and score {number(match['rivals_score'])}"


def _record(found: Competence) -> str:
    if not (matches := [match for match in (found["random"], found["search"]) if match]):
        return "No game against weaker bots finished."
    first, told = matches[0], [_told(match, found["apart"]) for match in matches]
    if found["apart"]:
        own = f"They win {percent(first['win_rate'])} and score {number(first['score'])}"
        return f"{own}; {'; '.join(told)}."
    return f"One of them wins {', and '.join(told)}; fair is {percent(first['fair'])}."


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
