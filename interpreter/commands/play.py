"""`rulewright play`: a new game at this terminal."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..base import shell
from ..machine.errors import GameFault
from . import resume
from .common import seating
from .common.arguments import GAME_HELP, Refusal, UsageError, add_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", metavar="GAME", help=GAME_HELP)
    add_settings(parser)
    seating.add_seats(parser, f"by default, you against {seating.DEFAULT_BOT}")
    about = "in a timed game; real if a human plays, unless you say otherwise"
    parser.add_argument("--clock", choices=("real", "simulated"), help=about)
    seating.add_display(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.game is None:
        return _pick(arguments)
    try:
        session = seating.new_session(arguments, scripted=seating.is_piped())
    except GameFault as fault:
        raise Refusal(f"{fault}\n  To see it again: {_again(arguments, fault.seed)}") from None
    seating.sit_down(session, arguments)
    again = None if session.humans else _again(arguments, session.state.seed)
    return seating.take_leave(session, again)


def _pick(arguments: argparse.Namespace) -> int:
    from ..terminal.launch import has_terminal, needs_ascii

    if arguments.plain or not has_terminal():
        ours = shell.command()
        raise UsageError(f"Name a game, as in `{ours} play GAME`. `{ours} list` shows them.")
    from ..terminal.tui.picker import pick

    chosen = pick(arguments.ascii or needs_ascii(), arguments.players)
    if chosen is None:
        return 0
    if isinstance(chosen, Path):
        arguments.file = chosen
        return resume.run(arguments)
    arguments.game = chosen.name
    if not arguments.seats:
        seats = [seat for seat in chosen.seats if seat == seating.HUMAN or not arguments.bots]
        arguments.seats, arguments.players = ",".join(seats), len(chosen.seats)
    return run(arguments)


def _again(arguments: argparse.Namespace, seed: int | None) -> str:
    settings = {name: getattr(arguments, name) for name in ("players", "seats", "bots", "clock")}
    pairs = [*settings.items(), *(("set", setting) for setting in arguments.set), ("seed", seed)]
    words = [
        word for name, value in pairs if value is not None for word in (f"--{name}", str(value))
    ]
    return shell.command("play", arguments.game, *words)
