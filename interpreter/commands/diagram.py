"""`rulewright diagram`: a game's phases as Mermaid."""

from __future__ import annotations

import argparse

from ..check.rulebook import check
from ..loading.bundle import load_bundle
from ..publish.diagram.mermaid import flowchart
from .common.arguments import GAME_HELP


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=GAME_HELP)


def run(arguments: argparse.Namespace) -> int:
    print(flowchart(check(load_bundle(arguments.game))))
    return 0
