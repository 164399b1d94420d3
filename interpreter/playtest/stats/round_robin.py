"""The figures and findings of a round robin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...base.text import counted
from ..run.experiment import Series
from ..run.gauges import SCORE
from ..run.measures import WIN
from ..run.round_robin import RoundRobin
from ..run.tally import Tally
from . import gauges, intervals
from .schema import EntrantRow, Finding, MatchRow, RoundRobinFigures
from .wording import listing, percent

_LEVEL = 0.05
_Played = Sequence[tuple[Series, Tally]]


def _merged(played: _Played, *bots: str) -> Tally:
    whole = Tally()
    for series, tally in played:
        if set(bots) <= set(series.bots):
            whole.merge(tally)
    return whole


def _share(tally: Tally, bot: str, rival: str) -> float:
    """A game that nobody won counts as half for each."""
    won, lost = tally.won["bot", bot], tally.won["bot", rival]
    decided = tally.finished - tally.sums["outcome", "nobody"]
    part = decided * won / (won + lost) if decided else 0
    return (part + (tally.finished - decided) / 2) / tally.finished


def _matches(plan: RoundRobin, played: _Played) -> list[MatchRow]:
    rows: list[MatchRow] = []
    for bot, rival in () if plan.is_apart else combinations(plan.entrants, 2):
        if games := (tally := _merged(played, bot, rival)).finished:
            if (rate := _share(tally, bot, rival)) < 0.5:
                bot, rival, rate = rival, bot, 1 - rate
            low, high = intervals.wilson(rate * games, games)
            rows.append(
                {
                    "bot": bot,
                    "rival": rival,
                    "games": games,
                    "win_rate": rate,
                    "low": low,
                    "high": high,
                    "p_value": intervals.p_value_of_rate(rate * games, games, 0.5),
                    "flagged": False,
                }
            )
    for row, holds in zip(rows, intervals.holm([r["p_value"] for r in rows], _LEVEL), strict=True):
        row["flagged"] = holds
    return rows


def _entrant(bot: str, played: _Played, matches: list[MatchRow]) -> EntrantRow | None:
    if not (games := (tally := _merged(played, bot)).finished):
        return None
    wins = sum(row["games"] * row["win_rate"] for row in matches if row["bot"] == bot)
    wins += sum(row["games"] * (1 - row["win_rate"]) for row in matches if row["rival"] == bot)
    if not matches:
        wins = games * tally.won["bot", bot] / (WIN * tally.held["bot", bot])
    low, high = intervals.wilson(wins, games)
    series = played[0][0]
    labels = (row["name"] for row in gauges.measure_rows(series, tally.gauges))
    means = {label: gauges.mean(tally.gauges, label, ("bot", bot)) for label in (SCORE, *labels)}
    found = {label: mean["mean"] for label, mean in means.items() if mean}
    return {
        "bot": bot,
        "is_strategy": bot in series.versions[0].game.strategies,
        "games": games,
        "win_rate": wins / games,
        "low": low,
        "high": high,
        "mean_score": found[SCORE],
        "measures": {label: mean for label, mean in found.items() if label is not None},
    }


def figures(plan: RoundRobin, played: _Played) -> RoundRobinFigures:
    """The standings, best first, and each pair's result, with the better of the two first."""
    matches = _matches(plan, played)
    rows = filter(None, (_entrant(bot, played, matches) for bot in plan.entrants))
    standings = sorted(rows, key=lambda row: (-row["win_rate"], -row["mean_score"]))
    order = [row["bot"] for row in standings]
    matches.sort(key=lambda row: (order.index(row["bot"]), order.index(row["rival"])))
    players = len(plan.series[0].bots)
    return {"players": players, "apart": plan.is_apart, "standings": standings, "matches": matches}


def findings(robin: RoundRobinFigures) -> Iterator[Finding]:
    """One sentence: who came first, and whom the sample shows it to beat."""
    if len(standings := robin["standings"]) < 2:
        return
    best = standings[0]
    if robin["apart"]:
        each = [
            f"{row['bot']} wins {percent(row['win_rate'])} and scores {row['mean_score']:,.1f}"
            for row in standings
        ]
        text = f"With a table to itself for {counted(best['games'], 'game')}, {listing(each)}."
        yield {"level": "note", "text": text}
        return
    won = [row for row in robin["matches"] if row["bot"] == best["bot"] and row["flagged"]]
    beaten = listing([f"{row['rival']} ({percent(row['win_rate'])})" for row in won])
    if len(won) == len(standings) - 1 and best["is_strategy"]:
        text = f"The strategy {best['bot']} beats every rival in the round robin: {beaten}."
        # Beating only bots that do not think says nothing of the game.
        rivals = {row["rival"].partition(":")[0] for row in won} - {"random", "uniform"}
        advice = " See that some other plan can answer it." * bool(rivals)
        yield {"level": "warning" if rivals else "note", "text": text + advice}
    elif won:
        text = f"In the round robin, {best['bot']} comes first, and beats {beaten}."
        yield {"level": "note", "text": text}
    else:
        text = f"In the round robin, {best['bot']} comes first with {percent(best['win_rate'])}"
        yield {"level": "note", "text": f"{text}, but is not shown to beat any one rival."}
