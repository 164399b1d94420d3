"""Where batches are played: in this process, or in a process on each core."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from concurrent import futures
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection, wait
from typing import Protocol

from .batches import Batch, Totals, Weights, play_batch

POLL_SECONDS = 0.2  # between checks for Ctrl-C


class WorkersFailed(Exception):
    """The games cannot go on. The message names the cause and the cure."""


class Pending(Protocol):
    """What the futures of the standard library and of Dask have in common."""

    def done(self) -> bool:
        """Whether the batch has finished or failed."""

    def result(self) -> Totals:
        """The batch's totals. Raises whatever stopped it."""


class Workers(ABC):
    """A place to play batches. Its methods raise WorkersFailed if the games cannot go on."""

    def width(self) -> int:
        """How many batches may be handed out and not yet collected."""
        return 1

    @abstractmethod
    def submit(self, batch: Batch) -> Pending:
        """Starts a batch."""

    def wait(self, pending: Collection[Pending]) -> None:
        """Returns when one of these is done, or after POLL_SECONDS."""
        deadline = time.monotonic() + POLL_SECONDS
        while time.monotonic() < deadline and not any(future.done() for future in pending):
            time.sleep(POLL_SECONDS / 20)

    def result(self, future: Pending) -> Totals:
        """The totals of a batch that is done."""
        return future.result()

    def close(self) -> None:  # noqa: B027
        """Drops the batches that are left, and lets go of the workers."""


class ThisProcess(Workers):
    """Plays each batch in the calling thread."""

    def __init__(self, should_stop: Callable[[], bool] = lambda: False) -> None:
        self._should_stop = should_stop

    def submit(self, batch: Batch) -> futures.Future[Totals]:
        """Plays the batch, and gives a future that is already done."""
        future = futures.Future[Totals]()
        future.set_result(play_batch(batch, self._should_stop))
        return future


# In a worker process
_received: list[Weights] = []
_between_batches = threading.Lock()
_SENDING_SECONDS = 5  # ample for a batch's totals to reach a parent that is alive


def _play(batch: Batch) -> Totals:
    _between_batches.release()
    try:
        return play_batch(batch, weights=_received[0])
    finally:
        _between_batches.acquire()


def _start_worker(weights: Weights, lifeline: Connection) -> None:
    """Ctrl-C is the parent's business. A worker lives until the parent lets go of it, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _received.append(weights)
    _between_batches.acquire()
    threading.Thread(target=_exit_after, args=(lifeline,), daemon=True).start()


def _exit_after(lifeline: Connection) -> None:
    """Not halfway through sending totals: the pool would wait for ever for the rest."""
    wait([lifeline])
    _between_batches.acquire(timeout=_SENDING_SECONDS)
    os._exit(1)


class Processes(Workers):
    """Plays batches in a pool of `jobs` processes."""

    _LOST = "A worker process died, perhaps for lack of memory. Try fewer --jobs."

    def __init__(self, jobs: int, weights: Weights | None = None) -> None:
        # A fork would copy the locks of the progress bar's thread, held or not.
        context = multiprocessing.get_context("spawn")
        self._jobs, (lifeline, self._lifeline) = jobs, context.Pipe(duplex=False)
        given = (weights or {}, lifeline)
        self._pool = futures.ProcessPoolExecutor(jobs, context, _start_worker, given)

    def width(self) -> int:
        """Several batches a process, so that none waits for work."""
        return 8 * self._jobs

    def submit(self, batch: Batch) -> futures.Future[Totals]:
        """Queues the batch, and starts a process if the pool is not full."""
        # A worker that starts now inherits the mask, so Ctrl-C cannot catch it half started.
        mask = getattr(signal, "pthread_sigmask", lambda how, signals: ())
        before = mask(getattr(signal, "SIG_BLOCK", 0), [signal.SIGINT])
        try:
            return self._pool.submit(_play, batch)
        except BrokenProcessPool:
            raise WorkersFailed(self._LOST) from None
        finally:
            mask(getattr(signal, "SIG_SETMASK", 0), before)

    def wait(self, pending: Collection[Pending]) -> None:
        """Wakes as soon as a batch is done, without polling."""
        ours = (future for future in pending if isinstance(future, futures.Future))
        futures.wait(ours, POLL_SECONDS, futures.FIRST_COMPLETED)

    def result(self, future: Pending) -> Totals:
        """The batch's totals, unless a process has died."""
        try:
            return future.result()
        except BrokenProcessPool:
            raise WorkersFailed(self._LOST) from None

    def close(self) -> None:
        """Ends the pool's processes, even in the middle of a game."""
        self._lifeline.close()
        self._pool.shutdown()
