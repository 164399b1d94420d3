"""`rulewright lsp`: the language server, which an editor starts and talks to."""

from __future__ import annotations

import argparse
import gc
import importlib.util
import sys

from ..base.shell import install_command
from .common.arguments import Refusal


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors add it")


def run(arguments: argparse.Namespace) -> int:
    if not importlib.util.find_spec("pygls"):
        raise Refusal(
            "The language server needs `pygls`, which is not installed. "
            f"To install it, run: {install_command('pygls')}"
        )
    from ..editor.server import server

    if sys.stdin.isatty():
        print("This is for an editor to start: see docs/editors.md. Ctrl-D stops.", file=sys.stderr)
    gc.freeze()  # spares each collection a walk through the libraries
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:  # the server closes its stream
        server.start_io(stdout=output)
    return 0
