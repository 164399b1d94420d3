"""`rulewright play`: a new game at this terminal."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from . import resume, seating
from .common import GAME_HELP, UsageError

if TYPE_CHECKING:
    from ..terminal.session import Session


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", metavar="GAME", help=GAME_HELP)
    seating.add_new_game(parser)
    seating.add_display(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.game is None:
        return _pick(arguments)
    session = seating.new_session(arguments, scripted=seating.is_piped())
    seating.sit_down(session, arguments)
    return seating.take_leave(session, None if session.humans else _again(session, arguments))


def _pick(arguments: argparse.Namespace) -> int:
    from ..terminal.launch import has_terminal, needs_ascii

    if arguments.plain or not has_terminal():
        raise UsageError("Name a game, as in `rulewright play GAME`. `rulewright list` shows them.")
    from ..terminal.picker import pick

    chosen = pick(arguments.ascii or needs_ascii(), arguments.players)
    if chosen is None:
        return 0
    if isinstance(chosen, Path):
        arguments.file = chosen
        return resume.run(arguments)
    arguments.game = chosen.name
    if not arguments.seats:
        arguments.seats, arguments.players = ",".join(chosen.seats), len(chosen.seats)
    return run(arguments)


def _again(session: Session, arguments: argparse.Namespace) -> str:
    words = ["rulewright", "play", arguments.game, "--players", str(len(session.seats))]
    words += ["--seats", ",".join(session.seats), "--seed", str(session.state.seed)]
    words += [word for setting in arguments.set for word in ("--set", setting)]
    return shlex.join(words + (["--clock", arguments.clock] if arguments.clock else []))
