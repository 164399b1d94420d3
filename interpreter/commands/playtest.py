"""`rulewright playtest`: bots play many games, and a report says what they found."""

from __future__ import annotations

import argparse
from dataclasses import replace

from ..bots.players import efforts_in
from ..check.settings import player_count
from ..loading.bundle import load_bundle
from ..playtest.output.playtest import playtest_outline
from ..playtest.run import round_robin, sizing, trials
from ..playtest.run.experiment import Series, Version, fill_seats
from ..playtest.run.profile import profile
from ..playtest.run.runner import Run
from ..playtest.stats.profile import figures as profile_figures
from ..playtest.stats.report import Further, playtest_report
from .common import playtesting
from .common.arguments import GAME_HELP, UsageError, as_usage, chosen_options, warn_of_shadowing
from .common.learning import network_for

_STRONGER, _WEAKER = "search:200", "random"
_SKILL_GAMES = 400


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=GAME_HELP)
    playtesting.add_arguments(parser)
    parser.add_argument(
        "--skill",
        nargs="?",
        const=_STRONGER,
        metavar="BOT[,RIVALS]",
        help=f"also play one stronger bot among weaker ones ({_STRONGER},{_WEAKER}); "
        "this is done anyway unless --bots is given",
    )
    parser.add_argument("--no-skill", action="store_true", help="leave those games out")
    parser.add_argument(
        "--no-worth",
        action="store_true",
        help="leave out the experiments on cards and actions, and on how well learned bots play",
    )
    parser.add_argument(
        "--round-robin",
        nargs="?",
        const="",
        metavar="BOT,...",
        help="also have every two of these meet (the game's strategies and the main bots); "
        "this is done anyway if it has strategies, unless --bots is given",
    )
    parser.add_argument("--no-round-robin", action="store_true", help="leave those games out")
    parser.add_argument("--profile", action="store_true", help="say which rules take the time")


def _skill_bots(arguments: argparse.Namespace, tables: list[tuple[Version, ...]]) -> list[str]:
    if arguments.no_skill or (arguments.skill is None and arguments.bots):
        return []
    specs = playtesting.listed_bots(arguments.skill, "--skill", tables) or [_STRONGER]
    specs += [_WEAKER] if len(specs) == 1 else []
    if len(specs) != 2 or specs[0] == specs[1]:
        raise UsageError("--skill needs two different bots, as in --skill search:200,greedy.")
    return specs


def _skill_series(main: Series, specs: list[str], is_asked: bool) -> Series:
    """The games of one strong bot among weak ones: fewer of them, unless `--skill` was typed."""
    players = len(main.bots)
    series = replace(main, bots=fill_seats(specs, players))
    allowance = sizing.ALLOWANCE if is_asked else sizing.SKILL_ALLOWANCE
    games = min(sizing.sample_size([series], allowance), main.games)
    games = games if is_asked else min(games, _SKILL_GAMES)
    return replace(series, games=-(-games // players) * players)  # as often in every seat


def _round_robin(main: Series, arguments: argparse.Namespace) -> round_robin.RoundRobin | None:
    typed, own = arguments.round_robin, main.versions[0].game.strategies
    if arguments.no_round_robin or (typed is None and (arguments.bots or not own)):
        return None
    named = playtesting.listed_bots(typed or None, "--round-robin", [main.versions])
    entrants = list(dict.fromkeys(named or [*own, *main.bots]))
    if len(entrants) < 2:
        if typed is None:
            return None
        raise UsageError("--round-robin needs two different bots, as in greedy,search:200.")
    if typed is None:
        return round_robin.plan(main, entrants, None, round_robin.ALLOWANCE)
    return round_robin.plan(main, entrants, arguments.games, sizing.ALLOWANCE)


def _follow_up(played: Run, tables: int, arguments: argparse.Namespace) -> Further | None:
    if arguments.no_worth or not (played.is_complete and trials.is_learned(played.series[0])):
        return None
    planned = []
    for series, totals in zip(played.series[:tables], played.totals, strict=False):
        network = network_for(series.versions[0].game, efforts_in(series.bots)[0])
        assert network
        planned.append(trials.plan(series, totals.tallies[0], network.decisions, tables))
    every = [series for each in planned for series in each.series]
    return Further(planned, playtesting.play(every, arguments, with_rows=0))


def run(arguments: argparse.Namespace) -> int:
    playtesting.check_outputs(arguments)
    bundle, settings = load_bundle(arguments.game), chosen_options(arguments)
    playtesting.protect(bundle, arguments)
    warn_of_shadowing(bundle)
    seated = playtesting.bot_count(arguments.bots)
    with as_usage():
        tables: list[tuple[Version, ...]] = [
            (Version.of(bundle, players, settings, arguments.game),)
            for players in playtesting.player_counts(arguments.players, [bundle], seated)
        ]
    named = playtesting.listed_bots(arguments.bots, "--bots", tables)
    skill = _skill_bots(arguments, tables)
    every = playtesting.plan(tables, named, arguments)
    usual = player_count(bundle.header, None)
    main = min(every, key=lambda series: abs(len(series.bots) - usual))
    has_skill = bool(skill) and len(main.bots) > 1
    if arguments.skill is None and trials.is_learned(main):
        skill = [main.bots[0], _WEAKER]
    every = [replace(series, traced=sizing.TRACED) for series in every]
    every += [_skill_series(main, skill, arguments.skill is not None)] if has_skill else []
    robin = _round_robin(main, arguments)
    every += robin.series if robin else ()
    timed = None
    if arguments.profile:  # first, while no worker competes for the processor
        timed = profile_figures(*profile(main.versions[0].game, arguments.seed))
    played = playtesting.play(every, arguments, with_rows=len(tables))
    further = _follow_up(played, len(tables), arguments)
    played.failure = played.failure or (further.run.failure if further else None)
    report = playtest_report(played, has_skill, robin, timed, further)
    return playtesting.deliver(played, report, lambda _: playtest_outline(report), arguments)
