"""The unit of work: some games of one series, played in any process on any machine."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from ... import bots
from ...base.stack import deep_stack
from ...bots.own import OWN_BOT
from ...bots.players import built_in, efforts_in
from ...bots.registry import KINDS
from ...bots.strategies import bot_behind
from ...machine.game import Game
from ...machine.internal import engine_of
from .cards import card_counts
from .course import CourseReader
from .experiment import Series, Version
from .measures import measure
from .observer import Observer, Record, Stopped
from .rows import Row, row
from .subjects import Subjects
from .tally import Pairs, Tally

if TYPE_CHECKING:
    from .native.watcher import Watcher

Weights = Mapping[tuple[Version, float | None], bytes]  # the learned networks, by their effort


@dataclass
class Totals:
    """A tally for each version, and the pairs of the base with each of the others."""

    tallies: list[Tally]
    pairs: list[Pairs]
    rows: list[Row] = field(default_factory=list)  # not merged: they go straight to the file

    @staticmethod
    def empty(series: Series) -> Totals:
        """The totals of no games."""
        return Totals([Tally() for _ in series.versions], [Pairs() for _ in series.versions[1:]])

    def merge(self, other: Totals) -> None:
        """Adds another batch's totals, but not its rows."""
        for tally, more in zip(self.tallies, other.tallies, strict=True):
            tally.merge(more)
        for pairs, others in zip(self.pairs, other.pairs, strict=True):
            pairs.merge(others)


@dataclass(frozen=True)
class Batch:
    """The games of a series that have these numbers."""

    series: Series
    numbers: range
    wants_rows: bool
    labels: tuple[str, ...] = ()  # of the measures that have columns in the rows
    is_native: bool = False  # play it in C if that can be built; the games are the same


observer_of = lru_cache(maxsize=256)(Observer)


@lru_cache(maxsize=256)
def subjects_of(game: Game) -> Subjects:
    """The game's cards and actions."""
    return Subjects(observer_of(game).usage, engine_of(game))


@lru_cache(maxsize=256)
def _reader_of(game: Game) -> CourseReader:
    return CourseReader(engine_of(game), observer_of(game).basis == "score")


def iteration_time(spec: str) -> int:
    """A guess at the microseconds that a bot spends on simulated games in a move."""
    if OWN_BOT.fullmatch(spec):
        return 0
    name, iterations = built_in(spec)
    return KINDS[name].iteration_cost * (iterations or KINDS[name].usual_iterations)


def engines(series: Series) -> list[str]:
    """Its bots, with each strategy replaced by the bot that it falls back on."""
    return [bot_behind(spec, series.versions[-1].game) for spec in series.bots]


def thinks(series: Series) -> bool:
    """Whether any of its bots simulates games, and so gains from native code."""
    return any(map(iteration_time, engines(series)))


def efforts(series: Series, version: Version) -> list[float | None]:
    """The efforts with which the series' bots must learn one of its versions."""
    return efforts_in(bot_behind(spec, version.game) for spec in series.bots)


def has_bots_in_c(series: Series) -> bool:
    """Whether whole games can be played with no call to Python."""
    are_policies = (spec == "random" or efforts_in([spec]) for spec in engines(series))
    return all(are_policies) and not thinks(series)


@lru_cache(maxsize=64)
def watcher_of(game: Game) -> Watcher | None:
    """The game's Observer in C, which is built the first time, or None if it cannot be."""
    from ...bots.learning.native import Unavailable
    from .native.watcher import Watcher

    try:
        return Watcher(game, observer_of(game))
    except Unavailable:
        return None


def _ready(batch: Batch, version: Version, weights: Weights) -> Watcher | None:
    """Prepares one version's bots, and gives its Watcher if the batch is to be played in C."""
    series, game = batch.series, version.game
    for effort in efforts(series, version):
        if found := weights.get((version, effort)):
            from ...bots.learning.cache import adopt

            adopt(game, effort, found)
    if thinks(series):
        bots.prepare(game)
    engine_of(game).traced.visited[:] = bytes(len(engine_of(game).program.blocks))
    watcher = watcher_of(game) if batch.is_native else None
    return watcher if watcher and watcher.seat(series) else None


def _play(
    series: Series, at: int, watcher: Watcher | None, number: int, should_stop: Callable[[], bool]
) -> Record:
    if watcher:
        return watcher.play(series, number, should_stop)
    assert not series.is_steered
    version, seed, seats = series.versions[at], series.game_seed(number), series.seats(number)
    try:
        play = observer_of(version.game).play
        return play(seed, seats, series.max_decisions, should_stop, number < series.traced)
    except bots.BotError as error:
        again = version.replay(seats, seed)
        raise bots.BotError(f"{error}\n  To see it again: {again}") from error


def _add(batch: Batch, totals: Totals, number: int, records: list[Record]) -> None:
    measured = [measure(record) if record.result else None for record in records]
    for at, (record, measures) in enumerate(zip(records, measured, strict=True)):
        game, tally = batch.series.versions[at].game, totals.tallies[at]
        tally.add(number, record, measures)
        if measures and record.snapshots:
            tally.signs += subjects_of(game).signs(record)
            tally.courses[number] = _reader_of(game).read(record, measures.is_cooperative)
        if measures and totals.pairs:
            measures.values.update(card_counts(subjects_of(game).all, record))
        if at:
            totals.pairs[at - 1].add([records[0].fault, record.fault], measured[0], measures)
        if batch.wants_rows:
            version = batch.series.versions[at]
            totals.rows.append(row(version, number, record, measures, batch.labels))


@deep_stack()
def play_batch(
    batch: Batch, should_stop: Callable[[], bool] = lambda: False, weights: Weights | None = None
) -> Totals:
    """Plays a batch. If told to stop, it gives the totals of the games finished so far."""
    series, totals = batch.series, Totals.empty(batch.series)
    watchers = [_ready(batch, version, weights or {}) for version in series.versions]
    alone = watchers[0] if len(watchers) == 1 and not batch.wants_rows else None
    with suppress(Stopped):
        for number in batch.numbers:
            if should_stop():
                break
            if alone and number >= series.traced:  # no record is needed, so C keeps the count too
                alone.add(series, range(number, batch.numbers.stop), totals.tallies[0], should_stop)
                break
            records = [_play(series, *each, number, should_stop) for each in enumerate(watchers)]
            _add(batch, totals, number, records)
    for version, watcher, tally in zip(series.versions, watchers, totals.tallies, strict=True):
        engine = engine_of(version.game)
        marks = [engine.traced.visited, *([watcher.visited] if watcher else [])]
        blocks = engine.program.blocks.items()
        tally.ran = {(s.source.name, s.line, s.column) for m in marks for s, n in blocks if m[n]}
    return totals
