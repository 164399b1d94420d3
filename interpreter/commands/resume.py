"""`rulewright resume`: go on with a saved game."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..base import shell
from .common import seating
from .common.arguments import Refusal


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="by default, your latest unfinished game"
    )
    seating.add_seats(parser, "by default, as saved")
    seating.add_display(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..session.autosave import saves_folder, unfinished_games

    path = arguments.file or next((game.path for game in unfinished_games(1)), None)
    if path is None:
        raise Refusal(
            f"There is no unfinished game in {saves_folder()}. "
            f"Name a file, or start a game with `{shell.command('play')}`."
        )
    session, saved = seating.resumed_session(arguments, path, scripted=seating.is_piped())
    if "hosting" in saved.table and not (arguments.seats or arguments.open):
        from .common.hosting import go_on

        return go_on(session, saved, arguments)
    if not (session.scripted or arguments.plain):  # the full screen covers stderr
        for news in seating.resuming_news(session, saved, path):
            session.say(None, news)
    seating.sit_down(session, arguments)
    return seating.take_leave(session)
