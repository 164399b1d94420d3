"""The command line. Each command is a module with `configure(parser)` and `run(arguments)`."""

from __future__ import annotations

import argparse
import contextlib
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from ..base import shell
from ..base.diagnostics import RulebookError, did_you_mean
from ..base.text import printable
from ..machine.errors import BotError, GameFault, IllegalMove, SaveError
from .common.arguments import FAULT, INTERRUPTED, USAGE, Refusal, UsageError

COMMANDS = {
    "list": "show the bundled games and variants",
    "play": "play a game, with friends or bots",
    "resume": "go on with a saved game",
    "replay": "watch a saved game",
    "host": "open a table that others can join",
    "join": "take a seat at a hosted table",
    "new": "start a game of your own, or a variant",
    "check": "find the mistakes in a rulebook",
    "test": "run a rulebook's examples",
    "format": "lay rulebooks out in one style",
    "learn": "teach the learned bot a game",
    "playtest": "ask whether a game is balanced",
    "compare": "see what a variant changes",
    "manual": "write a game's rules out for people",
    "print": "make a kit to print and play",
    "diagram": "draw a game's phases as Mermaid",
    "schema": "print JSON Schemas for an editor",
    "lsp": "serve an editor with messages, completion and more",
}
_DEBUG = "show the details of an internal error, or of one in your own bot"


def _parser(command: str | None) -> argparse.ArgumentParser:
    """Only the command that was asked for is imported."""
    parser = argparse.ArgumentParser(
        prog="rulewright",
        description="Write tabletop games as rulebooks; check, play and playtest them.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--debug", action="store_true", help=_DEBUG)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        own = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name == command:
            module = importlib.import_module(f".{name}", __package__)
            module.configure(own)
            own.add_argument("--debug", action="store_true", help=_DEBUG)
            own.set_defaults(run=module.run)
    return parser


def _dispatch(words: list[str]) -> int:
    gc.set_threshold(50_000)  # starting up and checking make many objects and little garbage
    if not words and sys.stdin.isatty() and sys.stdout.isatty():
        words = ["play"]
    command = next((word for word in words if not word.startswith("-")), None)
    if command is not None and command not in COMMANDS:
        play = f"To play a game, type `{shell.command('play', command)}`."
        hint = did_you_mean(command, COMMANDS, play)
        raise UsageError(f"There is no command called `{command}`. {hint}")
    parser = _parser(command)
    arguments = parser.parse_args(words)
    if arguments.version:
        from importlib.metadata import version

        print(f"rulewright {version('rulewright')}")
    elif command is None:
        parser.print_help()
    else:
        from ..base.stack import deep_stack

        with deep_stack():
            return int(arguments.run(arguments))
    return 0


def _complain(message: object, status: int) -> int:
    print("\n".join(map(printable, str(message).split("\n"))), file=sys.stderr)
    return status


def _set_encodings() -> None:
    """Files and pipes are UTF-8, where Windows would use a code page that lacks most letters."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            with contextlib.suppress(io.UnsupportedOperation):
                # A suit symbol must not crash an old console.
                stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command, turns its errors into messages, and gives the exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    _set_encodings()
    try:
        status = _dispatch(words)
        sys.stdout.flush()
        return status
    except RulebookError as error:
        from ..terminal.diagnostics import print_diagnostics

        print_diagnostics(error.diagnostics)
        return FAULT
    except UsageError as error:
        return _complain(f"rulewright: {error}", USAGE)
    except (BotError, GameFault, IllegalMove, SaveError, Refusal) as error:
        if isinstance(error, BotError) and "--debug" in words:
            raise
        return _complain(error, FAULT)
    except KeyboardInterrupt:
        return _complain("\nStopped.", INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _complain(
            f"rulewright: {error.filename or 'error'}: {error.strerror or error}", FAULT
        )
    except Exception as error:
        if "--debug" in words:
            raise
        ours = "This is a fault in Rulewright, not in your game. Add --debug to see the details."
        return _complain(f"rulewright: internal error ({type(error).__name__}). {ours}", FAULT)
