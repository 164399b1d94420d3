"""`rulewright host`: a table that guests join from their own terminals."""

from __future__ import annotations

import argparse
import secrets
import time
from contextlib import suppress
from pathlib import Path

from ..base import shell
from ..machine.errors import SaveError
from ..remote.hosted_game import SAVE_KEY, Hosting
from ..session.autosave import read_save, unfinished_games
from ..session.session import Session
from .common import seating
from .common.arguments import GAME_HELP, UsageError, add_settings, at_least, load_game
from .common.host_terminal import announce
from .common.hosting import LOOPBACK, PORT, go_on, listener_for, own_seat_of, run_host
from .common.seating import HUMAN


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=f"{GAME_HELP}; or a saved game, to go on with it")
    add_settings(parser)
    seating.add_seats(parser, "by default, all are human", is_hosted=True)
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
    add("--clock", choices=("real", "simulated"), help="in a timed game; by default, real")
    seating.add_display(parser)
    parser.set_defaults(open=False)


def run(arguments: argparse.Namespace) -> int:
    if (arguments.port or 0) >= 2**16:
        raise UsageError("--port needs a number from 0 to 65535.")
    if path := _save_to_go_on_with(arguments):
        return go_on(*seating.resumed_session(arguments, path), arguments)
    with listener_for(arguments, None) as listener:
        earlier = _latest_hosted()
        session = _new_session(arguments)
        if earlier:
            announce(f"This is a new game. To go on with your last: {earlier}")
        return run_host(
            session, own_seat_of(session.humans, arguments), listener, Hosting(), arguments
        )


def _save_to_go_on_with(arguments: argparse.Namespace) -> Path | None:
    """The save named as GAME, or else a `--save` that holds an unfinished hosting of GAME."""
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
    """The command that reopens a table hosted in the last hour, in case the host crashed."""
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
    named = len(arguments.seats.split(",")) if arguments.seats else 0
    game = load_game(arguments.game, arguments, named if named > 1 else None)
    players = game.players
    seats = seating.chosen_seats(arguments, game) if named else [HUMAN] * players
    humans = [seat for seat, kind in enumerate(seats) if kind == HUMAN]
    if humans in ([], [own_seat_of(humans, arguments)]):
        raise UsageError("--seats leaves no seat for a guest. Each person's seat is `human`.")
    # A guest could find a short seed by trying each one against their own cards.
    seed = secrets.randbits(64) if arguments.seed is None else arguments.seed
    if arguments.seed is not None:
        announce("Anyone who guesses your --seed can work out every hidden card and roll.")
    settled = {"seed": seed, "seats": ",".join(seats), "players": players}
    return seating.new_session(argparse.Namespace(**{**vars(arguments), **settled}))
