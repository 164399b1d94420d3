"""Where batches are played: in this process, or in a process on each core."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Collection
from concurrent import futures
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Protocol

from .batches import Batch, Totals, play_batch

PATIENCE = 0.2  # seconds between looks at whether to stop


class WorkersFailed(Exception):
    """The games cannot go on. The message names the cause and the cure."""


class Workers(Protocol):
    def width(self) -> int:
        """How many batches may be handed out and not yet collected."""

    def submit(self, batch: Batch) -> Any:
        """Gives a future."""

    def wait(self, pending: Collection[Any]) -> None:
        """Returns when one of these is done, or soon in any case."""

    def result(self, future: Any) -> Totals:
        """For a future that is done."""

    def close(self) -> None: ...


def all_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class ThisProcess:
    def __init__(self, should_stop: Callable[[], bool] = lambda: False) -> None:
        self._should_stop = should_stop

    def width(self) -> int:
        return 1

    def submit(self, batch: Batch) -> futures.Future[Totals]:
        future = futures.Future[Totals]()
        future.set_result(play_batch(batch, self._should_stop))
        return future

    def wait(self, pending: Collection[Any]) -> None:
        pass

    def result(self, future: futures.Future[Totals]) -> Totals:
        return future.result()

    def close(self) -> None:
        pass


def _start_worker() -> None:
    """Ctrl-C is the parent's business, and a worker must not outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class Processes:
    _LOST = "A worker process died, perhaps for lack of memory. Try fewer --jobs."

    def __init__(self, jobs: int) -> None:
        self._jobs, self._others = jobs, set(multiprocessing.active_children())
        # A fork would copy the locks of the progress bar's thread, held or not.
        context = multiprocessing.get_context("spawn")
        self._pool = futures.ProcessPoolExecutor(jobs, context, _start_worker)

    def width(self) -> int:
        return 8 * self._jobs

    def submit(self, batch: Batch) -> futures.Future[Totals]:
        # A worker that starts now inherits the mask, so Ctrl-C cannot catch it half started.
        mask = getattr(signal, "pthread_sigmask", lambda how, signals: ())
        before = mask(getattr(signal, "SIG_BLOCK", 0), [signal.SIGINT])
        try:
            return self._pool.submit(play_batch, batch)
        except BrokenProcessPool:
            raise WorkersFailed(self._LOST) from None
        finally:
            mask(getattr(signal, "SIG_SETMASK", 0), before)

    def wait(self, pending: Collection[Any]) -> None:
        futures.wait(pending, PATIENCE, futures.FIRST_COMPLETED)

    def result(self, future: futures.Future[Totals]) -> Totals:
        try:
            return future.result()
        except BrokenProcessPool:
            raise WorkersFailed(self._LOST) from None

    def close(self) -> None:
        for worker in set(multiprocessing.active_children()) - self._others:
            worker.terminate()
        self._pool.shutdown()
