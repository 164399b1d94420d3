"""`rulewright playtest`: bots play many games, and a report says what they found."""

from __future__ import annotations

import argparse
from dataclasses import replace

from ..check.settings import player_count
from ..loading.bundle import load_bundle
from ..playtest.output.playtest import playtest_outline
from ..playtest.run import sizing
from ..playtest.run.experiment import Series, Version, fill_seats
from ..playtest.stats.report import playtest_report
from .common import playtesting
from .common.arguments import GAME_HELP, UsageError, as_usage, chosen_options, warn_of_shadowing

_STRONGER, _WEAKER = "search:200", "random"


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
    return replace(series, games=-(-games // players) * players)  # as often in every seat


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
    every += [_skill_series(main, skill, arguments.skill is not None)] if has_skill else []
    played = playtesting.play(every, arguments, with_rows=len(tables))
    report = playtest_report(played, has_skill)
    return playtesting.deliver(played, report, lambda _: playtest_outline(report), arguments)
