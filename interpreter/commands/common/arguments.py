"""What the commands share: exit statuses, and the arguments that choose a game."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ...base.diagnostics import RulebookError
from ...machine.errors import BotError

if TYPE_CHECKING:
    from ...loading.bundle import Bundle
    from ...machine.game import Game

FAULT, USAGE, INTERRUPTED = 1, 2, 130
GAME_HELP = "a bundled game's name, a .rules file or a game's folder"


class UsageError(Exception):
    """The command was typed wrongly. The message says how to type it."""


class Refusal(Exception):
    """The command cannot do its work. The message names the cause and the cure."""


def at_least(lowest: int) -> Callable[[str], int]:
    """An argparse type for a whole number."""

    def read(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 20 and int(text) >= lowest):
            raise argparse.ArgumentTypeError(f"needs a whole number from {lowest} up, not {text!r}")
        return int(text)

    return read


def add_options(parser: argparse.ArgumentParser) -> None:
    """Adds `--set`."""
    about = "set one of the game's options, or a member's attribute, as in witch.cost=7"
    parser.add_argument("--set", action="append", default=[], metavar="OPTION=VALUE", help=about)


def add_settings(parser: argparse.ArgumentParser) -> None:
    """Adds `--players`, `--seed` and `--set`."""
    parser.add_argument("--players", type=at_least(1), metavar="N", help="how many play")
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same luck")
    add_options(parser)


def checked_bot(spec: str, flag: str, games: Sequence[Game], advice: str = "") -> str:
    """A bot for these games, in its standard spelling. If it names a file, that is run."""
    from ...bots.own import OWN_BOT
    from ...bots.players import built_in, create
    from ...bots.strategies import strategy_named

    if name := strategy_named(spec, games):
        if lacking := [game for game in games if not strategy_named(spec, [game])]:
            where = f"{lacking[0].title} with {lacking[0].players} players"
            raise UsageError(f"{flag}: {where} has no strategy `{name}`. Write it one.")
        return name
    if names := dict.fromkeys(name for game in games for name in game.strategies):
        advice = f" This game's strategies are: {', '.join(names)}.{advice}"
    try:
        if OWN_BOT.fullmatch(spec):
            create(spec, seed=0)
        else:
            built_in(spec := spec.lower())
    except BotError:
        raise
    except ValueError as error:
        raise UsageError(f"{flag}: {error}{advice}") from None
    return spec


@contextmanager
def as_usage() -> Iterator[None]:
    """Blames a bad player count or option on the command line, and not on the rulebook."""
    try:
        yield
    except RulebookError as error:
        first = error.diagnostics[0]
        if first.code == "bad-setting":
            raise UsageError(f"{first.message} {first.hint}") from None
        raise


def chosen_options(arguments: argparse.Namespace) -> dict[str, str]:
    """What `--set` gave, by option."""
    options = {}
    for setting in arguments.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise UsageError(f"Write --set OPTION=VALUE, not --set {setting}.")
        options[name.strip()] = value
    return options


def load_game(game: str, arguments: argparse.Namespace, players: int | None = None) -> Game:
    """Loads a game with `--players` and `--set`. `players` is for when `--players` is absent."""
    from ...machine.game import load

    with as_usage():
        return load(game, arguments.players or players, chosen_options(arguments))


def warn_of_shadowing(bundle: Bundle) -> None:
    """Warns if a variant redeclares a name without `change`, and so does not alter its base."""
    if shadowed := [found for found in bundle.warnings if found.code == "shadowed-name"]:
        from ...terminal.diagnostics import print_diagnostics

        print_diagnostics(shadowed)
