"""Chooses between the two tables. Textual is imported only for the full screen."""

from __future__ import annotations

import os
import sys
from typing import NamedTuple

from ..present.pace.speed import Speed
from ..present.story.entry import Level
from ..session.connection import Connection


class Display(NamedTuple):
    """How a table is shown."""

    plain: bool = False
    ascii_only: bool = False
    level: Level = "story"
    speed: Speed = "normal"


def has_terminal() -> bool:
    """Whether input and output are a terminal that can show the full screen."""
    streams = (sys.stdin, sys.stdout)
    return all(s is not None and s.isatty() for s in streams) and os.environ.get("TERM") != "dumb"


def needs_ascii() -> bool:
    """Whether the output's encoding lacks the signs that the table draws with."""
    return not (sys.stdout.encoding or "utf-8").lower().startswith("utf")


def run_table(connection: Connection, display: Display) -> None:
    """Returns when the player leaves; at the plain table, also when the game ends."""
    plain, ascii_only, level, speed = display
    if plain or not has_terminal():
        from .plain.table import PlainTable

        PlainTable(connection, ascii_only, level, speed).run()
    else:
        from .tui.table import play_full_screen

        play_full_screen(connection, ascii_only or needs_ascii(), level, speed)
