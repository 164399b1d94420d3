"""What `playtest` and `compare` share: their arguments, running the games, and the output."""

from __future__ import annotations

import argparse
import csv
import json
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ... import bots
from ...base.processors import all_cores
from ...base.text import printable
from ...bots.own import OWN_BOT
from ...bots.players import CHOICES, efforts_in
from ...check.settings import player_count
from ...loading.bundle import Bundle
from ...machine.game import Game
from ...playtest.output.outline import Outline
from ...playtest.output.page import page
from ...playtest.run import rows, runner, sizing
from ...playtest.run.batches import Weights, efforts, thinks, watcher_of
from ...playtest.run.experiment import Series, Version, fill_seats
from ...playtest.run.workers import Processes, ThisProcess, Workers, WorkersFailed
from ...playtest.stats.schema import Report
from ...terminal.report import print_report, progress_bar
from .arguments import (
    FAULT,
    INTERRUPTED,
    Refusal,
    UsageError,
    add_options,
    as_usage,
    at_least,
    checked_bot,
)
from .learning import network_for
from .report_files import CsvFile, writing

_MAX_DECISIONS, _USUAL_BOT = 10_000, "learned"
_WORTH_SHARING = 2_000_000  # microseconds of work; a process takes about a second to start
_MOST_JOBS = 61 if sys.platform == "win32" else 1_024
_STANDARD_OUTPUT = Path("-")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that `playtest` and `compare` share."""
    add = parser.add_argument
    add("--games", type=at_least(1), metavar="N", help="by default, 2,000 or more")
    add("--players", metavar="N", help="how many play: a number, a range such as 3..5, or all")
    add("--bots", metavar="BOT,...", help=f"{CHOICES}; the last fills the other seats")
    add("--seed", type=int, default=1, metavar="S", help="the same seed gives the same report")
    add_options(parser)
    add(
        "--max-decisions",
        type=at_least(1),
        default=_MAX_DECISIONS,
        metavar="N",
        help=f"a longer game counts as unfinished (default {_MAX_DECISIONS})",
    )
    where = parser.add_mutually_exclusive_group().add_argument
    where("--jobs", type=at_least(1), metavar="J", help="processes to use (default: all cores)")
    where("--cluster", metavar="ADDRESS", help="play on the Dask scheduler at this address")
    add("--all", action="store_true", help="print long tables whole")
    add("--json", action="store_true", help="print the report as JSON")
    add(
        "--csv",
        type=Path,
        nargs="?",
        const=_STANDARD_OUTPUT,
        metavar="FILE",
        help="write a row for each game; without a file, print them in place of the report",
    )
    add("--html", type=Path, metavar="FILE", help="write the report as a web page")


def player_counts(text: str | None, bundles: Sequence[Bundle], named_bots: int) -> list[int]:
    """The counts that `--players` asks for, which must suit every one of the games."""
    low = max(bundle.header.min_players for bundle in bundles)
    high = min(bundle.header.max_players for bundle in bundles)
    if low > high:
        raise UsageError("These games have no player count in common, so they cannot be compared.")
    if text is None:
        return [min(max(player_count(bundles[0].header, None), named_bots, low), high)]
    if text.strip().lower() == "all":
        return list(range(low, high + 1))
    counts: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,3})(?:(?:-|\.\.)([0-9]{1,3}))?\s*", part)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise UsageError(f"Write --players 4, --players 3..5 or --players all, not {text!r}.")
        counts.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    with as_usage():
        for bundle in bundles:
            for count in sorted(counts):
                player_count(bundle.header, count)
    return sorted(counts)


def bot_count(text: str | None) -> int:
    """How many bots were typed after a flag."""
    return 0 if text is None else len(text.split(","))


def listed_bots(text: str | None, flag: str, tables: Sequence[Sequence[Version]]) -> list[str]:
    """The bots that were typed after a flag, with commas between. Each must suit every version."""
    games = [version.game for versions in tables for version in versions]
    return [checked_bot(s.strip(), flag, games) for s in ([] if text is None else text.split(","))]


def _can_learn(games: Sequence[Game]) -> bool:
    """Builds the learner's C, and meanwhile the playtest's."""
    from ...bots.learning.native import Unavailable, tables_of
    from ...bots.learning.policy import say_why_not

    _say_preparing()
    with ThreadPoolExecutor(all_cores()) as pool:
        builds = [pool.submit(build, game) for game in games for build in (tables_of, watcher_of)]
    try:
        return all(build.result() for build in builds)
    except Unavailable as reason:
        say_why_not(reason)
        return False


def _playable(named: list[str], every: Sequence[Series]) -> list[str]:
    """Where bots cannot learn, the report names the bot that plays in their place."""
    if not efforts_in(named) or _can_learn([v.game for s in every for v in s.versions]):
        return named
    return [sizing.stand_in(every) if efforts_in([spec]) else spec for spec in named]


def plan(
    tables: list[tuple[Version, ...]], named: list[str], arguments: argparse.Namespace
) -> list[Series]:
    """A series for each player count, with the bots and the sample filled in if none was given."""
    fewest = tables[0][0].players
    if len(named) > fewest:
        cure = " To have them all meet, use --round-robin." * ("round_robin" in arguments)
        raise UsageError(f"--bots names {len(named)} bots, but there are {fewest} players.{cure}")
    every = [Series(t, ("random",), 0, arguments.seed, arguments.max_decisions) for t in tables]
    named = _playable(named or [_USUAL_BOT], every)
    every = [replace(s, bots=fill_seats(named, s.versions[0].players)) for s in every]
    games = arguments.games or sizing.usual_sample(every)
    return [replace(series, games=games) for series in every]


def _is_address(text: str) -> bool:
    found = re.fullmatch(
        r"(?:(?:tcp|tls|wss?)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})", text
    )
    return bool(found and 0 < int(found[1]) < 2**16)


def check_outputs(arguments: argparse.Namespace) -> None:
    """Refuses bad flags and unwritable files before a long run, and not after it."""
    if arguments.json and arguments.csv == _STANDARD_OUTPUT:
        raise UsageError("--json and --csv cannot both print. Give --csv a file.")
    if arguments.html and arguments.csv and arguments.html.resolve() == arguments.csv.resolve():
        raise UsageError("--csv and --html need a file each.")
    if arguments.cluster is not None and not _is_address(arguments.cluster):
        raise UsageError("--cluster needs a scheduler's address, such as tcp://127.0.0.1:8786.")
    if (arguments.jobs or 0) > _MOST_JOBS:
        raise UsageError(f"--jobs can be at most {_MOST_JOBS}.")
    for path in filter(None, (arguments.html, arguments.csv)):
        if path.suffix.lower() == ".rules":
            raise UsageError(f"{path} is a rulebook. Give the report a file of its own.")
        if path.is_dir() or not path.parent.is_dir():
            why = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
            raise Refusal(f"Cannot write {path}: {why}. Choose another file.")
        if path != _STANDARD_OUTPUT and not os.access(
            path if path.exists() else path.parent, os.W_OK
        ):
            raise Refusal(f"Cannot write {path}: it is read-only. Choose another file.")


def protect(bundle: Bundle, arguments: argparse.Namespace) -> None:
    """Refuses to write a report over one of the game's own files, such as a CSV table."""
    own = {path.resolve() for path in bundle.paths}
    for path in filter(None, (arguments.html, arguments.csv)):
        if path.resolve() in own:
            raise UsageError(f"{path} is part of the game. Give the report a file of its own.")


def _say_preparing() -> None:
    if sys.stderr.isatty():
        print("Preparing the bots…", end="\r", file=sys.stderr, flush=True)


def _remark(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def _interrupts() -> Iterator[Callable[[], bool]]:
    """Gives a test for Ctrl-C, so that a run stops with whole totals. A second stops at once."""
    asked: list[int] = []

    def note(number: int, frame: object) -> None:
        asked.append(number)
        if len(asked) > 1:
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, note) if is_main else None
    try:
        yield lambda: bool(asked)
    finally:
        if is_main:
            signal.signal(signal.SIGINT, before)


def _prepare(every: Sequence[Series], jobs: int, plays_here: bool) -> Weights:
    """Learns what the bots need, and compiles native code so that each worker finds it cached."""
    searched = {v.game: None for s in every if thinks(s) for v in s.versions}
    watched = {v.game: None for s in every if sizing.is_native(s) for v in s.versions}
    if plays_here and (searched or watched):
        _say_preparing()
    needed = {(v, effort): None for s in every for v in s.versions for effort in efforts(s, v)}
    with ThreadPoolExecutor(jobs) as pool:
        builds: list[Iterator[object]] = []
        if plays_here:
            builds = [pool.map(watcher_of, watched), pool.map(bots.prepare, searched)]
        networks = {key: network_for(key[0].game, key[1], jobs) for key in needed}
        list(chain(*builds))
    return {key: network.save() for key, network in networks.items() if network}


def _workers(
    every: Sequence[Series], jobs: int | None, weights: Weights, should_stop: Callable[[], bool]
) -> Workers:
    is_small = sum(map(sizing.work, every)) < _WORTH_SHARING
    jobs = jobs or (1 if is_small else min(all_cores(), _MOST_JOBS))
    return ThisProcess(should_stop) if jobs == 1 else Processes(jobs, weights)


def play(every: Sequence[Series], arguments: argparse.Namespace, with_rows: int) -> runner.Run:
    """Plays the games under a progress bar. The first `with_rows` series go to `--csv`."""
    if arguments.cluster and any(OWN_BOT.fullmatch(bot) for s in every for bot in s.bots):
        raise UsageError("A bot's file is on this computer only. Use --jobs in place of --cluster.")
    with ExitStack() as stack:
        cluster = None
        if arguments.cluster is not None:
            from ...playtest.run.cluster import Cluster

            try:
                cluster = stack.enter_context(closing(Cluster(arguments.cluster, _remark)))
            except WorkersFailed as failure:
                raise Refusal(str(failure)) from None
        weights = _prepare(every, arguments.jobs or all_cores(), plays_here=not cluster)
        if cluster and weights:
            cluster.share(weights)
        write = _row_writer(every, arguments.csv if with_rows else None, stack)
        should_stop = stack.enter_context(_interrupts())
        workers = cluster or stack.enter_context(
            closing(_workers(every, arguments.jobs, weights, should_stop))
        )
        games = sum(series.games * len(series.versions) for series in every)
        is_printing = arguments.csv == _STANDARD_OUTPUT and sys.stdout.isatty()
        advance = stack.enter_context(progress_bar(games, hidden=is_printing))
        with_rows = with_rows if arguments.csv else 0
        return runner.run(every, workers, advance, should_stop, write, with_rows)


def _row_writer(
    every: Sequence[Series], path: Path | None, stack: ExitStack
) -> Callable[[list[rows.Row]], None]:
    if path is None:
        return lambda batch: None
    if path == _STANDARD_OUTPUT:
        writerows = csv.writer(sys.stdout, lineterminator="\n").writerows
    else:
        writerows = stack.enter_context(closing(CsvFile(path))).writerows
    heading = rows.heading(max(len(series.bots) for series in every), rows.measure_labels(every))
    writerows([heading])

    def write(batch: list[rows.Row]) -> None:
        writerows(row + [""] * (len(heading) - len(row)) for row in batch)

    return write


def deliver(
    run: runner.Run,
    report: Report,
    outline: Callable[[bool], Outline],
    arguments: argparse.Namespace,
) -> int:
    """Prints or writes the report, and gives the exit status. `outline(True)` is unabridged."""
    try:
        if arguments.html:
            with writing(arguments.html):
                arguments.html.write_text(page(outline(True)), encoding="utf-8")
    finally:
        if arguments.json:
            print(json.dumps(report, indent=2))
        elif arguments.csv != _STANDARD_OUTPUT:
            print_report(outline(arguments.all), arguments.all)
        else:
            _remark(f"{outline(False).about} {report['caveat']}")
    sys.stdout.flush()
    for path in (arguments.csv, arguments.html):
        if path and path != _STANDARD_OUTPUT:
            _remark(f"Wrote {path}.")
    if run.failure:
        raise Refusal(run.failure)
    return INTERRUPTED if not report["complete"] else FAULT if report["faults"] else 0
