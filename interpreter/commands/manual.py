"""`rulewright manual`: a game's rules, written out for people."""

from __future__ import annotations

import argparse
import io
import sys
from pathlib import Path

from ..base.text import printable
from ..publish.document.html import as_html
from ..publish.document.markdown import as_markdown
from ..publish.manual.content import manual
from .common.arguments import GAME_HELP, UsageError, add_options, at_least, load_game
from .common.report_files import writing


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=GAME_HELP)
    parser.add_argument("--html", metavar="FILE", help="write a printable page instead of Markdown")
    parser.add_argument("--players", type=at_least(1), metavar="N", help="count pieces for N")
    parser.add_argument("--examples", action="store_true", help="work through every example")
    add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.html is not None and not arguments.html.lower().endswith((".html", ".htm")):
        raise UsageError("Give --html a file name that ends in .html.")
    game = load_game(arguments.game, arguments)
    written = manual(game, arguments.examples)
    if arguments.html is None:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")  # a saved manual must keep every letter
        print(as_markdown(written), end="")
    else:
        with writing(path := Path(arguments.html)):
            path.write_text(as_html(written), encoding="utf-8")
        print(f"Wrote {printable(arguments.html)}. Open it in a browser to read or print it.")
    return 0
