"""`rulewright test`: runs a rulebook's examples."""

from __future__ import annotations

import argparse
import sys

from ..base.diagnostics import RulebookError
from ..base.text import counted, printable
from ..check.rulebook import check
from ..loading.bundle import load_bundle
from ..machine.examples import run_examples
from ..terminal.diagnostics import print_diagnostics
from .common.arguments import FAULT, GAME_HELP


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("games", nargs="+", metavar="GAME", help=GAME_HELP)
    parser.add_argument("--quiet", action="store_true", help="leave out the examples that pass")


def run(arguments: argparse.Namespace) -> int:
    passed = [_test(game, arguments.quiet) for game in arguments.games]
    return 0 if all(passed) else FAULT


def _test(game: str, quiet: bool) -> bool:
    name = printable(game)
    try:
        bundle = load_bundle(game)
        outcomes = run_examples(bundle)
        if not outcomes:
            check(bundle)
    except RulebookError as error:
        print_diagnostics(error.diagnostics, sys.stdout)
        print(f"{name}: {counted(len(error.diagnostics), 'error')}, so no example was run.")
        return False
    for outcome in outcomes:
        if outcome.failure or not quiet:
            print("FAILED" if outcome.failure else "ok    ", printable(outcome.title))
        if outcome.failure:
            print_diagnostics([outcome.failure], sys.stdout)
    failed = sum(outcome.failure is not None for outcome in outcomes)
    if outcomes:
        print(f"{name}: {counted(len(outcomes) - failed, 'example')} passed, {failed} failed.")
    else:
        print(f'{name} has no examples. One starts with `example "what it shows":`.')
    return not failed
