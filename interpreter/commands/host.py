"""`rulewright host`: a table that guests join from their own terminals."""

from __future__ import annotations

import argparse
import errno
import os
import secrets
import select
import socket
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..base import shell
from ..base.text import printable
from ..bots.players import CHOICES
from ..machine.errors import IllegalMove, SaveError
from .common import seating
from .common.arguments import GAME_HELP, Refusal, UsageError, add_settings, at_least, load_game
from .common.seating import HUMAN

if TYPE_CHECKING:
    from ..remote.host_console import HostConsole
    from ..remote.hosted_game import HostedTable, Hosting
    from ..session.autosave import Saved
    from ..session.session import Session

LOOPBACK, PORT = "127.0.0.1", 7853
_POLL = 0.1  # seconds


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=f"{GAME_HELP}; or a saved game, to go on with it")
    add_settings(parser)
    add("--seats", metavar="WHO,WHO,...", help=f"each is human (the default), {CHOICES}")
    add("--names", metavar="NAME,NAME,...", help="what to call the players")
    own = parser.add_mutually_exclusive_group()
    own.add_argument(
        "--sit", type=at_least(1), metavar="N", help="your own seat; at a terminal, the first"
    )
    own.add_argument("--serve", action="store_true", help="take no seat yourself")
    add(
        "--listen",
        default=LOOPBACK,
        metavar="IP",
        help="0.0.0.0 lets other computers in; by default, only this one can join",
    )
    add("--port", type=at_least(0), metavar="N", help=f"by default {PORT}; 0 picks a free one")
    add("--save", type=Path, metavar="FILE", help="where to keep the game; it goes on if there")
    add("--clock", choices=("real", "simulated"), help="in a timed game; by default, real")
    seating.add_display(parser)
    parser.set_defaults(open=False)


def run(arguments: argparse.Namespace) -> int:
    if (arguments.port or 0) >= 2**16:
        raise UsageError("--port needs a number from 0 to 65535.")
    if path := _save_to_go_on_with(arguments):
        return go_on(*seating.resumed_session(arguments, path), arguments)
    with _listener(arguments, None) as listener:
        earlier = _latest_hosted()
        session = _new_session(arguments)
        if earlier:
            _print(f"This is a new game. To go on with your last: {earlier}")
        return _host(session, _own_seat(session.humans, arguments), listener, None, arguments)


def go_on(session: Session, saved: Saved, arguments: argparse.Namespace) -> int:
    """Opens a saved game with the addresses that it had. `resume` comes here too."""
    from ..remote.hosted_game import SAVE_KEY, Hosting

    unsaid = {"sit": None, "serve": False, "listen": LOOPBACK, "port": None}
    arguments = argparse.Namespace(**{**unsaid, **vars(arguments)})
    past = Hosting.read(saved.table, len(session.seats))
    if SAVE_KEY in saved.table and not (arguments.sit or arguments.serve):
        own_seat = next((seat for seat in session.humans if seat not in past.codes), None)
    else:
        own_seat = _own_seat(session.humans, arguments)
    session.scripted = False
    if session.save:
        session.save.durable = True
    with closing(session), _listener(arguments, past.port) as listener:
        _print("Going on with the saved game.")
        return _host(session, own_seat, listener, past, arguments)


def _save_to_go_on_with(arguments: argparse.Namespace) -> Path | None:
    """A save in place of the game; or the same command again, with its `--save`."""
    from ..remote.hosted_game import SAVE_KEY
    from ..session.autosave import read_save

    named, kept = Path(arguments.game), arguments.save
    if named.suffix.lower() == ".json" or _is_save(named):
        return named
    if kept and _is_save(kept):
        saved = read_save(kept)
        unfinished = SAVE_KEY in saved.table and not saved.state.over
        if unfinished and saved.state.game.name == load_game(arguments.game, arguments).name:
            return Path(kept)
    return None


def _latest_hosted() -> str | None:
    """After a crash it is natural to repeat the command, which starts afresh."""
    from ..remote.hosted_game import SAVE_KEY
    from ..session.autosave import read_save, unfinished_games

    with suppress(SaveError, OSError):
        for game in unfinished_games(1):
            if time.time() - game.saved_at < 3600 and SAVE_KEY in read_save(game.path).table:
                return shell.command("host", str(game.path))
    return None


def _is_save(path: Path) -> bool:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(1) == b"{"
    return False


def _new_session(arguments: argparse.Namespace) -> Session:
    """Everything is checked first, so that a mistake leaves no save behind."""
    named = len(seating.chosen_seats(arguments))
    players = load_game(arguments.game, arguments, named if named > 1 else None).players
    seats = seating.chosen_seats(arguments, players) if named else [HUMAN] * players
    humans = [seat for seat, kind in enumerate(seats) if kind == HUMAN]
    if humans in ([], [_own_seat(humans, arguments)]):
        raise UsageError("--seats leaves no seat for a guest. Each person's seat is `human`.")
    # A seat's own cards are enough to test a guess at the seed, so it is as long as it can be.
    seed = secrets.randbits(64) if arguments.seed is None else arguments.seed
    if arguments.seed is not None:
        _print("Anyone who guesses your --seed can work out every hidden card and roll.")
    settled = {"seed": seed, "seats": ",".join(seats), "players": players}
    return seating.new_session(argparse.Namespace(**{**vars(arguments), **settled}))


def _own_seat(humans: list[int], arguments: argparse.Namespace) -> int | None:
    if arguments.sit is None:
        return None if arguments.serve or seating.is_piped() else next(iter(humans), None)
    if arguments.sit - 1 not in humans:
        choices = ", ".join(str(seat + 1) for seat in humans) or "there are none"
        raise UsageError(f"--sit needs the number of a human seat: {choices}.")
    return int(arguments.sit - 1)


def _listener(arguments: argparse.Namespace, saved_port: int | None) -> socket.socket:
    from ..remote.address import listen

    if not arguments.listen.strip():  # to a socket, that means every interface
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


def _print(*lines: str) -> None:
    with suppress(OSError):  # the game goes on if nobody is reading
        print("".join(f"{printable(line)}\n" for line in lines), end="", flush=True)


def _host(
    session: Session,
    own_seat: int | None,
    listener: socket.socket,
    past: Hosting | None,
    arguments: argparse.Namespace,
) -> int:
    from ..remote.address import is_loopback, reachable_name
    from ..remote.host_console import COMMANDS, HostConsole
    from ..remote.hosted_game import HostedTable, Hosting
    from ..remote.server import Server

    table = HostedTable(session, own_seat, listener.getsockname()[1], past or Hosting())
    host_console, table.on_news = HostConsole(table, reachable_name(listener)), _print
    _print(
        f"{session.game.title}: send each guest the command for their own seat.",
        *("", *host_console.seats(), ""),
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
            _serve(host_console)
        else:
            _sit(host_console, own_seat, arguments)
    if session.finished or not session.is_saved:
        return seating.take_leave(session)
    _print(f"The game is saved. Go on with: {_again(session, arguments)}")
    return 0


def _again(session: Session, arguments: argparse.Namespace) -> str:
    """`--listen` is not kept in the save, so that no file can open a computer to the network."""
    assert session.save is not None
    listen = ["--listen", arguments.listen] * (arguments.listen != LOOPBACK)
    return shell.command("host", str(session.save.path), *listen, *seating.seats_flag(session))


def _obey(host_console: HostConsole, line: str) -> bool:
    """False to close the table."""
    word, _, rest = line.strip().partition(" ")
    try:
        if word.lower() == "say":
            host_console.table.say(None, f"Host: {rest}")
        elif word.lower().removeprefix("/") in ("quit", "q", "exit"):
            return False
        elif word:
            _print(*host_console.obey(line.strip()))
    except IllegalMove as error:
        _print(str(error))
    return True


def _serve(host_console: HostConsole) -> None:
    """The host has no seat, and so is shown nothing of the game until it is over."""
    from ..terminal.plain.lines import Lines
    from ..terminal.plain.printer import Printer

    table, session = host_console.table, host_console.table.session
    lines: Lines | None = Lines()
    ended = None
    while ended is None or time.monotonic() - ended < _farewell(table):
        if ended is None and session.finished:
            ended = time.monotonic()
            if session.state.over:
                out = Printer(session.game.description)
                out.result(out.scene(session.snapshot(None)))
        try:
            if lines is None or _is_in_background():
                time.sleep(_POLL)
            elif (line := lines.read(_POLL)) and not _obey(host_console, line):
                return
        except EOFError:
            lines = None


def _farewell(table: HostedTable) -> float:
    """Seconds after the end: for the guests to chat, or for one who is away to hear the result."""
    unaware = set(table.session.humans) - table.told_of_end
    return 60 if table.present else 5 if unaware else 0


def _is_in_background() -> bool:
    """There, reading the terminal would suspend the host, and with it the game."""
    with suppress(OSError, AttributeError, ValueError):
        return os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp()
    return False


def _sit(host_console: HostConsole, seat: int, arguments: argparse.Namespace) -> None:
    from ..remote.host_console import HostSeat
    from ..terminal.launch import has_terminal, run_table

    table, full_screen = host_console.table, has_terminal() and not arguments.plain
    if full_screen and not _wait_for_guests(host_console, seat):
        return
    table.on_news = lambda text: None  # from here on it is in the table's chat
    table.arrive(seat)
    chat_key = "press c and type {}" if full_screen else "type: say {}"
    run_table(HostSeat(host_console, seat, chat_key), arguments.plain, arguments.ascii)


def _wait_for_guests(host_console: HostConsole, seat: int) -> bool:
    """The full screen would cover the addresses. False if the host gives up."""
    _print("", "Waiting for the guests. Press Enter to sit down now.")
    while host_console.table.missing != [seat]:
        with suppress(OSError):  # Windows cannot watch the keyboard, so it waits for Enter
            if not select.select([sys.stdin], [], [], _POLL)[0]:
                continue
        if not (line := sys.stdin.readline().strip()):
            break
        if not _obey(host_console, line):
            return False
    return True
