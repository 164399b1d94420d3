"""Runs self-play and training in C, a batch at a time, on any number of threads."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from ...base import rng
from . import recipe
from .native import Tables
from .network import Network

_IDLE_BATCHES = 4  # if nobody has had a choice by then, there is nothing to learn


class _Tally(ctypes.Structure):
    """The start of `Tally` in c/training.c."""

    _fields_ = tuple(
        (name, ctypes.c_int64)
        for name in ("batches", "decisions", "work", "games", "cut", "faulted", "has_rivals")
    )


class Progress(NamedTuple):
    """How far learning has come. A decision counts once for each pick in it that had a choice."""

    done: float  # from 0 to 1
    decisions: int
    games: int
    cut: int  # of those games: the ones that went on too long
    faulted: int  # and the ones in which a rule failed


class Trainer:
    """Learns one game. Its weights depend on the rules, `effort` and `seed`, and nothing else."""

    def __init__(self, tables: Tables, effort: float | None, seed: int = 0) -> None:
        self._tables, self._effort, self._key = tables, effort, rng.stream_key(seed, "learning")
        self.network = Network(self._key, recipe.RECIPE)
        self._dll, self._address = self.network.dll, self.network.address
        self._tally = _Tally.from_address(self._dll.trainer_tally(self._address))

    @property
    def progress(self) -> Progress:
        """As of the last batch."""
        tally = self._tally
        if self._effort:
            done = tally.decisions / (self._effort * recipe.MILLION)
        else:
            done = max(tally.decisions / recipe.USUAL_DECISIONS, tally.work / recipe.USUAL_WORK)
        if tally.batches >= _IDLE_BATCHES and tally.decisions < tally.batches:
            done = 1
        return Progress(min(done, 1), tally.decisions, tally.games, tally.cut, tally.faulted)

    def _play(self, number: int) -> None:
        key = rng.word(self._key, self._tally.batches * recipe.SHARDS + number)
        shard = self._dll.trainer_shard(self._address, number)
        with self._tables.table() as table:
            self._tables.dll.selfplay(table, self._address, shard, key, recipe.SHARD_PICKS)

    def _work(self, _: int) -> None:
        self._dll.trainer_work(self._address)

    @contextmanager
    def batches(self, jobs: int) -> Iterator[Callable[[], None]]:
        """Gives a function that learns from one more batch. Ctrl-C leaves none half learned."""
        jobs = min(jobs, recipe.SHARDS)

        def learn() -> None:
            each = pool.map if jobs > 1 else map
            list(each(self._play, range(recipe.SHARDS)))
            self._dll.trainer_plan(self._address, self.progress.done)
            list(each(self._work, range(min(jobs, recipe.PARTS))))

        try:
            with ThreadPoolExecutor(jobs) as pool:
                yield learn
        finally:
            self._work(0)
