"""What the commands that open a table share: who sits where, the clock, and the save file."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ...base import shell
from ...base.text import counted, printable
from ...machine.errors import BotError, GameFault
from ...machine.internal import bundle_of, knowledge_of
from ...present.pace.speed import SPEEDS
from ...present.story.entry import LEVELS, Level
from .arguments import Refusal, UsageError, checked_bot, load_game, warn_of_shadowing
from .learning import learn_for

if TYPE_CHECKING:
    from ...machine.game import Game
    from ...session.autosave import Saved
    from ...session.session import Session
    from ...terminal.launch import Display

HUMAN, DEFAULT_BOT, PLAIN_BOT = "human", "expert", "search"  # the last never has to learn


def add_display(parser: argparse.ArgumentParser) -> None:
    """Adds `--plain`, `--ascii`, `--log` and `--speed`."""
    parser.add_argument("--plain", action="store_true", help="line by line, not full screen")
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII only")
    parser.add_argument(
        "--log", choices=LEVELS, default="story", help="how much is told; by default, the story"
    )
    parser.add_argument(
        "--speed", choices=SPEEDS, default="normal", help="how fast it is told; a pipe never waits"
    )


def display_of(arguments: argparse.Namespace) -> Display:
    """What the flags of `add_display` ask for."""
    from ...terminal.launch import Display

    return Display(arguments.plain, arguments.ascii, arguments.log, arguments.speed)


def add_seats(parser: argparse.ArgumentParser, default: str, is_hosted: bool = False) -> None:
    """Adds `--seats`, `--bots`, `--names`, `--save` and, where no guest is cheated, `--open`."""
    from ...bots.players import CHOICES

    parser.add_argument("--seats", metavar="WHO,WHO,...", help=f"human, {CHOICES}; {default}")
    easier = (
        "the bot at each seat that --seats leaves: expert, or the easier search, greedy, random"
    )
    parser.add_argument("--bots", metavar="BOT", help=easier)
    parser.add_argument("--names", metavar="NAME,NAME,...", help="what to call the players")
    again = "; it goes on if there" * is_hosted
    parser.add_argument("--save", type=Path, metavar="FILE", help=f"where to keep the game{again}")
    if not is_hosted:
        parser.add_argument(
            "--open", action="store_true", help="show every secret, and undo freely"
        )


def _listed(text: str | None) -> list[str]:
    return [word.strip() for word in text.split(",")] if text else []


def _saved_seat(kind: str, game: Game) -> str:
    """A save may come from anyone, so a bot or a strategy is taken from it, but never a file."""
    from ...bots.own import OWN_BOT
    from ...bots.players import built_in

    with suppress(ValueError):
        if kind in (HUMAN, *game.strategies) or (not OWN_BOT.fullmatch(kind) and built_in(kind)):
            return kind
    return PLAIN_BOT


def usual_bot(arguments: argparse.Namespace, game: Game) -> str:
    """What `--bots` gave. Without it, a script gets a bot that plays at once and repeats."""
    if arguments.bots is None:
        return PLAIN_BOT if is_piped() else DEFAULT_BOT
    if "," in arguments.bots:
        raise UsageError("--bots takes one bot. To mix them, name each seat with --seats.")
    return checked_bot(arguments.bots.strip(), "--bots", [game])


def chosen_seats(arguments: argparse.Namespace, game: Game) -> list[str]:
    """What `--seats` gave. `--bots`, or else the last bot named, fills the seats that are left."""
    advice, players = " A seat may also be `human`.", game.players
    seats = [
        HUMAN if kind.lower() == HUMAN else checked_bot(kind, "--seats", [game], advice)
        for kind in _listed(arguments.seats)
    ]
    if len(seats) > players:
        has = counted(players, "player")
        raise UsageError(f"--seats names {len(seats)} seats, but the game has {has}.")
    seats = seats or [HUMAN]
    rest = usual_bot(arguments, game) if seats[-1] == HUMAN or arguments.bots else seats[-1]
    return seats + [rest] * (players - len(seats))


def chosen_names(arguments: argparse.Namespace, players: int) -> list[str]:
    """What `--names` gave, once no two seats would share a name."""
    from ...session.names import clean_name, name_key

    names = _listed(arguments.names)
    if len(names) > players:
        has = counted(players, "player")
        raise UsageError(f"--names has {len(names)} names, but the game has {has}.")
    seats: dict[str, int] = {}
    for seat, given in enumerate(names + [""] * (players - len(names))):
        name = clean_name(given, seat)
        if (first := seats.setdefault(name_key(name), seat)) != seat:
            raise UsageError(
                f"--names: seats {first + 1} and {seat + 1} would both be called {name}. "
                "Give each player a name of their own."
            )
    return names


def is_piped() -> bool:
    """Whether input comes from a script, and not from a keyboard."""
    return sys.stdin is None or not sys.stdin.isatty()


def new_session(arguments: argparse.Namespace, scripted: bool = False) -> Session:
    """Starts the game that the flags describe. It is saved if a person plays, or by `--save`."""
    from ...session import origins
    from ...session.autosave import SaveFile
    from ...session.session import Session

    named = len(_listed(arguments.seats))
    game = load_game(arguments.game, arguments, named if named > 1 else None)
    warn_of_shadowing(bundle_of(game))
    seats, names = chosen_seats(arguments, game), chosen_names(arguments, game.players)
    people = HUMAN in seats
    real = game.description["timed"] and (arguments.clock or ("real" if people else "")) == "real"
    state = game.start(arguments.seed, clock="real" if real else "simulated")
    save = SaveFile.named(arguments.save) if arguments.save else None
    save = save or (SaveFile.fresh(game.name) if people else None)
    scripted = scripted or not people
    if save:
        save.durable = not scripted
    session = Session(state, seats, names, save, is_open=arguments.open, scripted=scripted)
    session.stand_in = usual_bot(arguments, game)
    session.extra[origins.SAVE_KEY] = origins.origins(game)
    session.write()
    return session


def saved_seats(saved: Saved) -> tuple[list[str], list[str]]:
    """Who sat where, and their names. A save made by a script has neither."""
    from ...session.names import distinct_names

    players = saved.state.game.players

    def listing(key: str) -> list[str]:
        found = saved.table.get(key)
        whole = isinstance(found, list) and len(found) == players
        return found if whole and found and all(isinstance(word, str) for word in found) else []

    seats = listing("seats") or [HUMAN, *[PLAIN_BOT if is_piped() else DEFAULT_BOT] * (players - 1)]
    names = listing("names") or [""] * players
    return [_saved_seat(kind, saved.state.game) for kind in seats], distinct_names(names, players)


def resumed_session(
    arguments: argparse.Namespace, path: Path, scripted: bool = False
) -> tuple[Session, Saved]:
    """Opens a save to play on. A damaged one is left as it is, and play goes on in a new file."""
    from ...session.autosave import SaveFile, read_save
    from ...session.session import Session

    is_copy = arguments.save and arguments.save.resolve() != path.resolve()
    save = SaveFile(path)
    with ExitStack() as claims:
        if not is_copy:  # before it is read, or another table's last move could be missed
            claims.callback(save.claim().release)
        saved = read_save(path)
        seats, names = saved_seats(saved)
        bot = usual_bot(arguments, saved.state.game)
        seats = [bot if arguments.bots and kind != HUMAN else kind for kind in seats]
        seats = chosen_seats(arguments, saved.state.game) if arguments.seats else seats
        names = chosen_names(arguments, len(seats)) or names
        if is_copy:
            save = SaveFile.named(arguments.save)
        elif saved.damage:
            save = SaveFile.fresh(f"{path.stem}-recovered", path.parent)
        else:
            claims.pop_all()
    save.follow(saved.state)
    scripted = scripted or HUMAN not in seats
    save.durable = not scripted
    is_open = getattr(arguments, "open", False)
    session = Session(saved.state, seats, names, save, is_open=is_open, scripted=scripted)
    session.stand_in = bot
    session.recall(saved)
    for news in resuming_news(session, saved, path):
        print(printable(f"{path}: {news}"), file=sys.stderr)
    if save.path != path:
        session.write()
    return session, saved


def resuming_news(session: Session, saved: Saved, path: Path) -> Iterator[str]:
    """What whoever resumes this save should know first."""
    from ...bots.own import OWN_BOT
    from ...session import origins

    assert session.save is not None
    if saved.damage:
        moves = sum("seat" in entry for entry in saved.inputs)
        yield (
            f"{saved.damage} Moves recovered: {moves}. "
            f"That file is untouched; play goes on in {session.save.path}."
        )
    was = saved.table.get("seats")
    for seat, (then, now) in enumerate(
        zip(was if isinstance(was, list) else [], session.seats, strict=False)
    ):
        if now == PLAIN_BOT and OWN_BOT.fullmatch(str(then)):
            yield (
                f"Seat {seat + 1} had a bot from a file, and a save never runs a file. "
                f"{PLAIN_BOT} plays there, unless you name your bot again with --seats."
            )
    if files := [file.name for file in origins.edited(saved.table.get(origins.SAVE_KEY), path)]:
        yield (
            f"The rulebook has been edited since this game began ({', '.join(files)}). "
            "Play keeps the old rules."
        )


def sit_down(session: Session, arguments: argparse.Namespace) -> None:
    """Runs the session at this terminal until the game ends or the players leave."""
    from ...session.local import LocalConnection
    from ...terminal.launch import run_table

    with closing(session):
        if session.scripted:  # it must repeat, so it waits for the bots that it names
            learn_for(session.game, session.seats)
        if session.humans:
            run_table(LocalConnection(session), display_of(arguments))
        else:
            _watch(session, arguments.ascii, arguments.log)


def _watch(session: Session, ascii_only: bool, level: Level) -> None:
    from ...terminal.plain.printer import Printer

    out = Printer(session.game.description, ascii_only, level)
    out.banner()
    told = 0
    while True:
        going = session.step(skip=60)
        events = knowledge_of(session.state.open_view()).events
        out.theme.names = session.names
        out.lines(out.story([event.to_data() for event in events[told:]], more_soon=going))
        told = len(events)
        if not going:
            break
    snapshot = session.snapshot(None)
    scene = out.scene(snapshot)
    out.table(scene, snapshot)
    if session.state.over:
        out.result(snapshot)
        print(f"Seed {session.state.seed}.")


def seats_flag(session: Session) -> list[str]:
    """What a command needs in order to bring back the bots that a save will not."""
    is_kept = all(kind == _saved_seat(kind, session.game) for kind in session.seats)
    return [] if is_kept else ["--seats", ",".join(session.seats)]


def take_leave(session: Session, again: str | None = None) -> int:
    """Says how to come back, or raises what stopped the game. `again` is the command to repeat."""
    ours = shell.command()
    file = shell.quote(str(session.save.path)) if session.save and session.is_saved else None
    flags = "".join(f" {shell.quote(word)}" for word in seats_flag(session))
    if isinstance(session.fault, GameFault):
        more = f"\n  To watch what led to it: {ours} replay {file} --open" if file else ""
        more = f"\n  To see it again: {again}" if again else more
        raise Refusal(f"{session.fault}{more}")
    if isinstance(session.fault, BotError):
        verb = "host" if "hosting" in session.extra else "resume"
        more = f"\n  Then go on with: {ours} {verb} {file}{flags}" if file else ""
        session.fault.args = (f"{session.fault}{more}",)
    if session.fault:
        raise session.fault
    if file:
        watch, go_on = f"Watch it with: {ours} replay {file}", f"Go on with: {ours} resume {file}"
        print(printable(f"The game is saved. {watch if session.state.over else go_on + flags}"))
    elif session.save:
        print(printable(f"The game could not be saved in {session.save.path}."), file=sys.stderr)
    return 0
