"""Cuts series into batches, keeps the workers fed, and adds up what comes back."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from .batches import Batch, Totals
from .experiment import Series
from .rows import Row, measure_labels
from .sizing import batch_size, is_native
from .workers import Pending, Workers, WorkersFailed


@dataclass
class Run:
    """`totals` has an entry for each series. `failure` says why the workers gave out."""

    series: Sequence[Series]
    totals: list[Totals]
    failure: str | None = None

    @property
    def is_complete(self) -> bool:
        """Whether every planned game was played."""
        pairs = zip(self.series, self.totals, strict=True)
        return all(totals.tallies[0].games == series.games for series, totals in pairs)


@dataclass
class _Task:
    place: int  # its series' index
    future: Pending | None  # until it has been added up
    rows: list[Row] | None = None


def _batches(every: Sequence[Series], with_rows: int) -> Iterator[tuple[int, Batch]]:
    """The series advance side by side, so that a run which is cut short has some of each."""
    sizes = [batch_size(series, place < with_rows) for place, series in enumerate(every)]
    done = [0] * len(every)
    labels, in_c = measure_labels(every), list(map(is_native, every))
    while left := [place for place, series in enumerate(every) if done[place] < series.games]:
        place = min(left, key=lambda at: done[at] / every[at].games)
        numbers = range(done[place], min(done[place] + sizes[place], every[place].games))
        done[place] = numbers.stop
        yield place, Batch(every[place], numbers, place < with_rows, labels, in_c[place])


def run(
    every: Sequence[Series],
    workers: Workers,
    advance: Callable[[int], None] = lambda games: None,
    should_stop: Callable[[], bool] = lambda: False,
    write: Callable[[list[Row]], None] = lambda rows: None,
    with_rows: int = 0,
) -> Run:
    """Plays every series. CSV rows of the first `with_rows` series are written in a fixed order."""
    found = Run(every, [Totals.empty(series) for series in every])
    batches, tasks = _batches(every, with_rows), deque[_Task]()

    def collect() -> None:
        for task in tasks:
            if task.future and task.future.done():
                totals = workers.result(task.future)
                found.totals[task.place].merge(totals)
                task.rows, task.future = totals.rows, None
                advance(sum(tally.games for tally in totals.tallies))
        while tasks and tasks[0].rows is not None:
            write(tasks.popleft().rows or [])

    try:
        while not should_stop():
            width = workers.width()
            for place, batch in islice(batches, max(width - len(tasks), 0)):
                tasks.append(_Task(place, workers.submit(batch)))
            if not tasks and (width or found.is_complete):
                break
            workers.wait([task.future for task in tasks if task.future])
            collect()
    except WorkersFailed as failure:
        found.failure = str(failure)
    for task in tasks:
        write(task.rows or [])
    return found
