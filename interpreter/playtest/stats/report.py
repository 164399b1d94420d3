"""The playtest report as plain JSON data. The terminal and the page only show what is in it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...check.settings import player_count
from ...machine.internal import bundle_of
from ..run.round_robin import RoundRobin
from ..run.runner import Run
from ..run.trials import Trials
from . import competence, figures, intervals, round_robin, unreached, worth
from .findings import findings, flag
from .schema import PlaytestReport, Profile, SkillTest, TableFigures, WinRate
from .wording import CAVEAT


def _hold_against(skill: SkillTest, usual: WinRate) -> None:
    """A stronger bot wins only as its partners do, so the test is against a table without it."""
    both = skill["sample"] * usual["sample"] // (skill["sample"] + usual["sample"])
    # Half a game each way, or a table that never won would leave nothing to test.
    fair = (usual["win_rate"] * usual["sample"] + 0.5) / (usual["sample"] + 1)
    skill["fair"] = usual["win_rate"]
    skill["p_value"] = intervals.p_value_of_rate(skill["win_rate"] * both, both, fair)


class Further(NamedTuple):
    """The trials of each table, and the run in which they were played."""

    trials: Sequence[Trials]
    run: Run


def _follow_up(tables: list[TableFigures], run: Run, further: Further) -> None:
    played = {s: t.tallies[0] for s, t in zip(further.run.series, further.run.totals, strict=True)}
    for table, series, totals, trials in zip(
        tables, run.series, run.totals, further.trials, strict=False
    ):
        tally, matches = totals.tallies[0], [(each, played[each]) for each in trials.matches]
        table["pieces"], table["action_worth"] = worth.rows(series, tally, trials, played)
        table["stalls"] = list(worth.stalls(trials, played))
        second = played[trials.younger] if trials.younger else None
        table["competence"] = competence.figures((series, tally), matches, trials.decisions, second)


def playtest_report(
    run: Run,
    has_skill: bool = False,
    robin: RoundRobin | None = None,
    profile: Profile | None = None,
    further: Further | None = None,
) -> PlaytestReport:
    """The series are the player counts, then the test of skill if any, then the round robin's."""
    played = [(series, t.tallies[0]) for series, t in zip(run.series, run.totals, strict=True)]
    own = len(played) - (len(robin.series) if robin else 0)
    tables = [figures.table(*each) for each in played[: own - has_skill]]
    first = run.series[0]
    game = first.versions[0].game
    skill: SkillTest | None = None
    if has_skill:
        series, tally = played[own - 1]
        skill = {
            "bot": series.bots[0],
            "rivals": series.bots[-1],
            "players": len(series.bots),
            **figures.totals(tally),
            **figures.win_rate(tally, ("bot", series.bots[0]), len(series.bots)),
        }
        for table in tables:
            if table["cooperative"] and table["players"] == skill["players"]:
                _hold_against(skill, table["seats"][0])
    flag(tables, skill)
    if further:
        _follow_up(tables, run, further)
    usual = player_count(bundle_of(game).header, None)
    main = min(tables, key=lambda table: abs(table["players"] - usual))
    report: PlaytestReport = {
        "game": game.name,
        "title": game.title,
        "options": dict(game.options),
        "settings": dict(first.versions[0].settings),
        "player_counts": list(range(game.min_players, game.max_players + 1)),
        "players": main["players"],
        "bots": main["bots"],
        "seed": first.seed,
        "complete": run.is_complete and (not further or further.run.is_complete),
        "planned": sum(series.games for series in run.series[: len(tables)]),
        **figures.totals(*(tally for _, tally in played[: len(tables)])),
        "caveat": CAVEAT,
        "findings": [],
        "seats": main["seats"],
        "faults": [f for s, tally in played for f in figures.faults(s, s.versions[0], tally)],
        "tables": tables,
        "skill": skill,
        "round_robin": round_robin.figures(robin, played[own:]) if robin else None,
        "profile": profile,
        "never_ran": unreached.never_ran([(s.versions[0].game, tally) for s, tally in played]),
    }
    return {**report, "findings": findings(report, main)}
