"""Opens a hosted table, new or saved: its socket, its invitations and its closing words."""

from __future__ import annotations

import argparse
import errno
import os
import socket
from contextlib import closing, suppress

from ...base import shell
from ...remote.address import is_loopback, listen, reachable_name
from ...remote.host_console import COMMANDS, HostConsole
from ...remote.hosted_game import SAVE_KEY, HostedTable, Hosting
from ...remote.server import Server
from ...session.autosave import Saved
from ...session.session import Session
from . import seating
from .arguments import Refusal, UsageError
from .host_terminal import announce, serve, sit

LOOPBACK, PORT = "127.0.0.1", 7853


def go_on(session: Session, saved: Saved, arguments: argparse.Namespace) -> int:
    """Opens a saved game with the addresses that it had. `resume` comes here too."""
    unsaid = {"sit": None, "serve": False, "listen": LOOPBACK, "port": None}
    arguments = argparse.Namespace(**{**unsaid, **vars(arguments)})
    past = Hosting.read(saved.table, len(session.seats))
    if SAVE_KEY in saved.table and not (arguments.sit or arguments.serve):
        own_seat = next((seat for seat in session.humans if seat not in past.codes), None)
    else:
        own_seat = own_seat_of(session.humans, arguments)
    session.scripted = False
    if session.save:
        session.save.durable = True
    with closing(session), listener_for(arguments, past.port) as listener:
        announce("Going on with the saved game.")
        return run_host(session, own_seat, listener, past, arguments)


def own_seat_of(humans: list[int], arguments: argparse.Namespace) -> int | None:
    """The seat played at the host's keyboard, if any."""
    if arguments.sit is None:
        return None if arguments.serve or seating.is_piped() else next(iter(humans), None)
    if arguments.sit - 1 not in humans:
        choices = ", ".join(str(seat + 1) for seat in humans) or "there are none"
        raise UsageError(f"--sit needs the number of a human seat: {choices}.")
    return int(arguments.sit - 1)


def listener_for(arguments: argparse.Namespace, saved_port: int | None) -> socket.socket:
    """Listens on the port asked for or saved; with neither, on the usual one or any free one."""
    if not arguments.listen.strip():  # an empty address would listen on every interface
        raise UsageError("--listen needs an address, such as 0.0.0.0.")
    port = arguments.port or saved_port or (PORT if arguments.port is None else 0)
    try:
        return listen(arguments.listen, port)
    except (OSError, ValueError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE and not (arguments.port or saved_port):
            return listen(arguments.listen, 0)
        if number in (errno.EADDRINUSE, errno.EACCES):
            cure = "If this game is not being hosted already, choose" if saved_port else "Choose"
            cause = os.strerror(number or 0).lower()
            raise Refusal(f"Port {port} is not free ({cause}). {cure} another --port.") from None
        raise Refusal(
            f"Cannot listen on {arguments.listen}. Give --listen one of this computer's own "
            "addresses, or 0.0.0.0 for all of them."
        ) from None


def run_host(
    session: Session,
    own_seat: int | None,
    listener: socket.socket,
    past: Hosting,
    arguments: argparse.Namespace,
) -> int:
    """Prints the invitations, serves the table until it closes, and gives the exit status."""
    table = HostedTable(session, own_seat, listener.getsockname()[1], past)
    console, table.on_news = HostConsole(table, reachable_name(listener)), announce
    announce(
        f"{session.game.title}: send each guest the command for their own seat.",
        *("", *console.seats(), ""),
        "Only this computer can join. To let others in, host with --listen 0.0.0.0."
        if is_loopback(listener)
        else "Other computers can join. Nothing is encrypted, so use a network that you trust.",
        f"If the host stops, go on with: {_again(session, arguments)}"
        if session.is_saved
        else f"{session.notice} It cannot go on if the host stops.",
        COMMANDS,
        "`say WORDS` speaks to the guests, and `quit` closes the table."
        if own_seat is None
        else "Once you are at the table, type these in the chat.",
    )
    with closing(session), Server(table, listener), suppress(KeyboardInterrupt):
        session.start()
        if own_seat is None:
            serve(console)
        else:
            sit(console, own_seat, arguments)
    if session.finished or not session.is_saved:
        return seating.take_leave(session)
    announce(f"The game is saved. Go on with: {_again(session, arguments)}")
    return 0


def _again(session: Session, arguments: argparse.Namespace) -> str:
    """The command to go on. It repeats `--listen`, since no save may open us to the network."""
    assert session.save is not None
    flags = ["--listen", arguments.listen] * (arguments.listen != LOOPBACK)
    return shell.command("host", str(session.save.path), *flags, *seating.seats_flag(session))
