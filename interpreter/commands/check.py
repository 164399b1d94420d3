"""`rulewright check`: finds the mistakes in a rulebook."""

from __future__ import annotations

import argparse
import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..base.diagnostics import Diagnostic
from ..base.text import counted, printable
from ..check.rulebook import check
from ..terminal.diagnostics import print_diagnostics
from ..verify.stages import Review
from .common.arguments import FAULT, GAME_HELP, UsageError, at_least

_MOST_SHOWN = 100
_POLL_SECONDS = 0.2


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("games", nargs="+", metavar="GAME", help=GAME_HELP)
    add("--no-trials", action="store_true", help="skip the trial games")
    add("--trials", type=at_least(0), metavar="N", help="trial games for each player count")
    add("--seed", type=int, default=1, metavar="S", help="the first trial game's seed")
    add("--unreached", action="store_true", help="also warn of lines that no trial game ran")
    add("--prose", action="store_true", help="also warn of rules that have no `##` prose")
    add("--watch", action="store_true", help="check again whenever a file is saved")
    add("--json", action="store_true", help="print the findings as JSON")


def run(arguments: argparse.Namespace) -> int:
    if arguments.no_trials:
        arguments.trials = 0
    if arguments.unreached and arguments.trials == 0:
        raise UsageError("--unreached needs the trial games.")
    if arguments.watch:
        _watch(arguments)
    return FAULT if any(review.errors for review in _check_all(arguments)) else 0


def _check_all(arguments: argparse.Namespace) -> list[Review]:
    reviews = []
    for game in arguments.games:
        review = Review()
        review.read(game)
        if arguments.trials != 0:
            review.play_trials(game, arguments.seed, arguments.trials)
        if arguments.unreached:
            review.diagnostics += review.unreached()
        if arguments.prose and review.bundle and not review.errors:
            from ..publish.manual.content import missing_prose  # slow to import

            review.diagnostics += missing_prose(check(review.bundle))
        if not arguments.json:
            print_diagnostics(review.diagnostics[:_MOST_SHOWN], sys.stdout)
            print(_summary(game, review, arguments.unreached), flush=True)
        reviews.append(review)
    if arguments.json:
        found = [_as_json(d) for review in reviews for d in review.diagnostics]
        print(json.dumps(found, indent=None if arguments.watch else 2), flush=True)
    return reviews


def _as_json(found: Diagnostic) -> dict[str, object]:
    span = found.span
    return {
        "severity": found.severity,
        "code": found.code,
        "message": found.message,
        "hint": found.hint,
        "file": span.source.name,
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
    }


def _summary(game: str, review: Review, listed_unreached: bool) -> str:
    errors = len(review.errors)
    warnings = len(review.diagnostics) - errors
    found = counted(errors, "error") if errors else "no errors"
    found += f", {counted(warnings, 'warning')}" if warnings else ""
    sentences = [f"{printable(game)}: {found}."]
    if len(review.diagnostics) > _MOST_SHOWN:
        sentences.append(f"The first {_MOST_SHOWN} are shown.")
    if review.examples:
        sentences.append(f"{counted(review.examples, 'example')} passed.")
    if review.trials.games:
        sentences.append(f"{counted(review.trials.games, 'trial game')} played.")
    if cut := review.trials.cut_short:
        sentences.append(f"{cut:,} stopped early to save time (--trials 1 plays on).")
    if not listed_unreached and (missed := review.unreached()):
        sentences.append(f"They left {counted(len(missed), 'block')} untried (see --unreached).")
    return " ".join(sentences)


def _watch(arguments: argparse.Namespace) -> None:
    """Runs until Ctrl-C. A file stays watched even while it is missing, as during a save."""
    paths = {Path(game + suffix) for game in arguments.games for suffix in ("", ".rules")}
    paths = {path for path in paths if not os.path.isdir(path)}
    while True:
        before = _stamps(paths)
        if sys.stdout.isatty() and not arguments.json:
            print("\x1b[H\x1b[2J", end="")
        paths |= {path for review in _check_all(arguments) for path in review.paths}
        before = _stamps(paths) | before  # a save during the check counts too
        print("Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
        while _stamps(paths) == before:
            time.sleep(_POLL_SECONDS)
        time.sleep(_POLL_SECONDS)  # lets the editor finish writing


def _stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, int] | None]:
    """Each file's time and size, or None while it is missing."""
    found: dict[Path, tuple[int, int] | None] = dict.fromkeys(paths)
    for path in found:
        with suppress(OSError, ValueError):
            found[path] = (status := path.stat()).st_mtime_ns, status.st_size
    return found
