"""Chooses between the two tables, and runs a session at one until it closes."""

from __future__ import annotations

import os
import sys

from .connection import Connection


def has_terminal() -> bool:
    streams = (sys.stdin, sys.stdout)
    return all(s is not None and s.isatty() for s in streams) and os.environ.get("TERM") != "dumb"


def run_table(connection: Connection, plain: bool = False, ascii_only: bool = False) -> None:
    """Returns when the game has ended or the player has left."""
    from .plain import play_plain

    play_plain(connection, ascii_only)
