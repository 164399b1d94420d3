"""The host's own terminal while a table is open: a seat at it, or a prompt for commands."""

from __future__ import annotations

import argparse
import os
import select
import sys
import time
from contextlib import suppress

from ...base.text import printable
from ...machine.errors import IllegalMove
from ...remote.host_console import HostConsole, HostSeat
from ...remote.hosted_game import HostedTable
from ...terminal.launch import has_terminal, run_table
from ...terminal.plain.lines import Lines
from ...terminal.plain.printer import Printer
from .seating import display_of

_POLL = 0.1  # seconds


def announce(*lines: str) -> None:
    """Prints for the host, at once."""
    with suppress(OSError):  # the game goes on if nobody is reading
        print("".join(f"{printable(line)}\n" for line in lines), end="", flush=True)


def _obey(console: HostConsole, line: str) -> bool:
    """Carries out a line that the host typed. False if it was `quit`."""
    word, _, rest = line.strip().partition(" ")
    try:
        if word.lower() == "say":
            console.table.say(None, f"Host: {rest}")
        elif word.lower().removeprefix("/") in ("quit", "q", "exit"):
            return False
        elif word:
            announce(*console.obey(line.strip()))
    except IllegalMove as error:
        announce(str(error))
    return True


def serve(console: HostConsole) -> None:
    """The host has no seat, and so is shown nothing of the game until it is over."""
    table, session = console.table, console.table.session
    lines: Lines | None = Lines()
    ended = None
    while ended is None or time.monotonic() - ended < _farewell(table):
        if ended is None and session.finished:
            ended = time.monotonic()
            if session.state.over:
                out = Printer(session.game.description)
                out.result(session.snapshot(None))
        try:
            if lines is None or _is_in_background():
                time.sleep(_POLL)
            elif (line := lines.read(_POLL)) and not _obey(console, line):
                return
        except EOFError:
            lines = None


def _farewell(table: HostedTable) -> float:
    """Seconds to stay open after the end: to chat, or for an absent guest to hear the result."""
    unaware = set(table.session.humans) - table.told_of_end
    return 60 if table.present else 5 if unaware else 0


def _is_in_background() -> bool:
    """A background job that reads the terminal is suspended, and the game with it."""
    with suppress(OSError, AttributeError, ValueError):
        return os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp()
    return False


def sit(console: HostConsole, seat: int, arguments: argparse.Namespace) -> None:
    """The host plays a seat, until they leave the table."""
    table, full_screen = console.table, has_terminal() and not arguments.plain
    if full_screen and not _wait_for_guests(console, seat):
        return
    table.on_news = lambda text: None  # from here on it is in the table's chat
    table.arrive(seat, is_reading=True)
    chat_key = "press c and type {}" if full_screen else "type: say {}"
    run_table(HostSeat(console, seat, chat_key), display_of(arguments))


def _wait_for_guests(console: HostConsole, seat: int) -> bool:
    """Holds back the full screen, which would hide the invitations. False if the host quits."""
    announce("", "Waiting for the guests. Press Enter to sit down now.")
    while console.table.missing != [seat]:
        with suppress(OSError):  # Windows cannot watch the keyboard, so it waits for Enter
            if not select.select([sys.stdin], [], [], _POLL)[0]:
                continue
        if not (line := sys.stdin.readline().strip()):
            break
        if not _obey(console, line):
            return False
    return True
