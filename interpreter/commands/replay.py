"""`rulewright replay`: watch a saved game."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..base.text import counted
from .common import seating
from .common.arguments import Refusal, UsageError, at_least


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="by default, your latest game"
    )
    whose = parser.add_mutually_exclusive_group()
    whose.add_argument(
        "--seat",
        type=at_least(1),
        metavar="N",
        help="as player N saw it; by default, the first human",
    )
    whose.add_argument("--open", action="store_true", help="with everything shown")
    seating.add_display(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..session.autosave import read_save, saved_games, saves_folder
    from ..terminal.launch import has_terminal, needs_ascii
    from ..terminal.plain.replay import Replay, replay_plain

    path = arguments.file or next(iter(saved_games()), None)
    if path is None:
        raise Refusal(f"There is no saved game in {saves_folder()}. Name a file.")
    saved = read_save(path)
    seats, names = seating.saved_seats(saved)
    if (arguments.seat or 0) > len(seats):
        allowed = f"1 to {len(seats)}" if len(seats) > 1 else "1"
        raise UsageError(f"This game has {counted(len(seats), 'player')}, so --seat is {allowed}.")
    seat = seats.index(seating.HUMAN) if seating.HUMAN in seats and not arguments.open else None
    replay = Replay(saved, seats, names, arguments.seat - 1 if arguments.seat else seat)
    if arguments.plain or not has_terminal():
        replay_plain(replay, arguments.ascii, arguments.log)
    else:
        from ..terminal.tui.replay import ReplayScreen

        ReplayScreen(
            replay, arguments.ascii or needs_ascii(), arguments.log, arguments.speed
        ).show()
    if saved.damage:
        raise Refusal(f"{path}: {saved.damage} That was all that could be recovered.")
    return 0
