"""`rulewright diagram`: a game's phases as Mermaid."""

from __future__ import annotations

import argparse

from ..check.rulebook import check
from ..syntax.bundle import load_bundle
from .common import GAME_HELP
from .diagram_mermaid import flowchart


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=GAME_HELP)


def run(arguments: argparse.Namespace) -> int:
    print(flowchart(check(load_bundle(arguments.game))))
    return 0
