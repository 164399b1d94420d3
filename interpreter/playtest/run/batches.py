"""The unit of work: some games of one series, played in any process on any machine."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from ... import bots
from ...base.stack import deep_stack
from ...bots.own import OWN_BOT
from ...bots.players import built_in
from ...bots.registry import KINDS
from ...bots.strategies import bot_behind
from ...machine.internal import engine_of
from .experiment import Series
from .measures import measure
from .observer import Observer, Stopped
from .rows import Row, row
from .tally import Pairs, Tally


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


observer_of = lru_cache(maxsize=256)(Observer)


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


@deep_stack()
def play_batch(batch: Batch, should_stop: Callable[[], bool] = lambda: False) -> Totals:
    """Plays a batch. If told to stop, it gives the totals of the games finished so far."""
    series, totals = batch.series, Totals.empty(batch.series)
    games = [version.game for version in series.versions]
    for game in games:
        if thinks(series):
            bots.prepare(game)
        engine_of(game).traced.visited[:] = bytes(len(engine_of(game).program.blocks))
    for number in batch.numbers:
        seed, seats = series.game_seed(number), series.seats(number)
        try:
            if should_stop():
                break
            records = []
            for game in games:
                records.append(
                    observer_of(game).play(seed, seats, series.max_decisions, should_stop)
                )
        except Stopped:
            break
        except bots.BotError as error:
            again = series.versions[len(records)].replay(seats, seed)
            raise bots.BotError(f"{error}\n  To see it again: {again}") from error
        measured = [measure(record) if record.result else None for record in records]
        for at, (record, measures) in enumerate(zip(records, measured, strict=True)):
            totals.tallies[at].add(number, record, measures)
            if at:
                totals.pairs[at - 1].add([records[0].fault, record.fault], measured[0], measures)
            if batch.wants_rows:
                totals.rows.append(row(series.versions[at], number, record, measures, batch.labels))
    for game, tally in zip(games, totals.tallies, strict=True):
        visited, blocks = engine_of(game).traced.visited, engine_of(game).program.blocks
        tally.ran = {(s.source.name, s.line, s.column) for s, n in blocks.items() if visited[n]}
    return totals
