"""`rulewright learn`: trains the `learned` bot, and says how strong it became."""

from __future__ import annotations

import argparse
from statistics import fmean

from ..base import shell
from ..base.text import printable
from ..bots.learning.matches import Outcome, one_among
from ..bots.learning.native import Unavailable
from ..bots.learning.network import Network
from ..bots.learning.training import Progress
from ..bots.players import read_effort
from ..machine.game import Game
from ..machine.internal import bundle_of
from ..playtest.stats.intervals import wilson
from .common.arguments import (
    GAME_HELP,
    Refusal,
    add_options,
    at_least,
    load_game,
    warn_of_shadowing,
)
from .common.learning import learn_in_sight

_GAMES = 300  # about; each seat gets as many


def _effort(text: str) -> float:
    try:
        return read_effort(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    about = "learn from N million decisions; without it, about a minute's worth for one core"
    add("--effort", type=_effort, metavar="N", help=about)
    add("--players", type=at_least(1), metavar="N", help="how many play")
    add("--jobs", type=at_least(1), metavar="N", help="how many cores to use; the default is all")
    add_options(parser)


def _wins(share: float, games: int) -> str:
    low, high = wilson(share, games)
    return f"{share / games:.0%} of {games:,} games (95% interval: {low:.0%} to {high:.0%})"


def _mean_score(games: list[list[Outcome]]) -> str:
    return f"{fmean(seat.score for game in games for seat in game):,.1f}"


def _strength(game: Game, network: Network) -> list[str]:
    count = game.players * -(-_GAMES // game.players)
    own = [outcomes for outcomes in one_among(game, network, network, count) if outcomes]
    lines = []
    if any(len(set(outcomes)) > 1 for outcomes in own):
        mixed = [outcomes for outcomes in one_among(game, network, None, count) if outcomes]
        wins = _wins(sum(outcomes[0].win for outcomes in mixed), count)
        lines.append(f"Against random play it wins {wins}. A fair share is {1 / game.players:.0%}.")
        if mixed:
            mine, theirs = [seats[:1] for seats in mixed], [seats[1:] for seats in mixed]
            lines.append(f"On average it scores {_mean_score(mine)} to {_mean_score(theirs)}.")
    elif own:
        aimless = [outcomes for outcomes in one_among(game, None, None, count) if outcomes]
        beside = f"Random play scores {_mean_score(aimless)}." if aimless else ""
        lines.append(f"It scores {_mean_score(own)} on average. {beside}".strip())
        if (won := sum(outcomes[0].is_winner for outcomes in own)) < len(own):
            lines.append(f"It wins {_wins(won, count)}.")
    if len(own) < count:
        lines.append(f"Against itself, {count - len(own)} of {count} games did not finish.")
    return lines


def _account(game: Game, name: str, progress: Progress | None) -> list[str]:
    players = f"{game.players} player{'s' * (game.players > 1)}"
    if progress is None:
        return [f"{game.title}, for {players}, was learned already."]
    played = f"{progress.decisions:,} decisions in {progress.games:,} games"
    lines = [f"Learned {game.title}, for {players}, from {played}."]
    if progress.faulted:
        finder = shell.command("playtest", name, "--bots", "learned,random")
        lines.append(f"A rule failed in {progress.faulted:,} of them. To find it, try `{finder}`.")
    return lines


def run(arguments: argparse.Namespace) -> int:
    game, effort = load_game(arguments.game, arguments), arguments.effort
    warn_of_shadowing(bundle_of(game))
    try:
        network, progress = learn_in_sight(game, effort, arguments.jobs)
    except Unavailable as reason:
        raise Refusal(f"This game cannot be learned. {reason}") from None
    spec = f"learned:{effort:g}" if effort else "learned"
    usage = f"To use it, name `{spec}` in --seats or --bots."
    for line in (*_account(game, arguments.game, progress), *_strength(game, network), usage):
        print(printable(line))
    return 0
