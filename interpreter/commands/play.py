"""`rulewright play`: a new game at this terminal."""

from __future__ import annotations

import argparse
import shlex
from typing import TYPE_CHECKING

from . import seating
from .common import GAME_HELP, UsageError

if TYPE_CHECKING:
    from ..terminal.session import Session


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", metavar="GAME", help=GAME_HELP)
    seating.add_new_game(parser)
    seating.add_display(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.game is None:
        raise UsageError("Name a game, as in `rulewright play GAME`. `rulewright list` shows them.")
    session = seating.new_session(arguments, scripted=seating.is_piped())
    seating.sit_down(session, arguments)
    return seating.take_leave(session, None if session.humans else _again(session, arguments))


def _again(session: Session, arguments: argparse.Namespace) -> str:
    words = ["rulewright", "play", arguments.game, "--players", str(len(session.seats))]
    words += ["--seats", ",".join(session.seats), "--seed", str(session.state.seed)]
    words += [word for setting in arguments.set for word in ("--set", setting)]
    return shlex.join(words + (["--clock", arguments.clock] if arguments.clock else []))
