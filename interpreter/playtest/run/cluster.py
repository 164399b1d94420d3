"""Plays batches on a Dask cluster, which hands a lost worker's batches to another."""

from __future__ import annotations

import logging
import pickle
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType

from ...base.folders import digest
from ...base.shell import install_command
from ...base.text import printable
from ...compile.native import build
from .batches import Batch, Totals, Weights, play_batch
from .workers import Pending, Workers, WorkersFailed

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2.0
_SAME_VERSION = "Install the same version of Rulewright on every worker."


@cache
def _fingerprint() -> str:
    """A hash of this package's code. A worker with other code would quietly skew the report."""
    files = Path(__file__).parents[2].rglob("*")
    texts = [f.read_text("utf-8") for f in files if f.suffix in (".py", ".c", ".h")]
    return digest("".join(sorted(texts)).encode())


def _play(batch: Batch, fingerprint: str, weights: list[Weights]) -> Totals:
    if fingerprint != _fingerprint():
        raise WorkersFailed(f"A worker has a different Rulewright. {_SAME_VERSION}")
    try:
        return play_batch(batch, weights=weights[0])
    except (
        build.BuildFailed
    ) as failure:  # another bot in the learned one's place would skew the report
        message = f"A worker cannot run the learned bot. {failure} {build.cure()}"
        raise WorkersFailed(message) from None


class Cluster(Workers):
    """A connection to a Dask scheduler. `remark` is given warnings for the user."""

    def __init__(self, address: str, remark: Callable[[str], None] = lambda text: None) -> None:
        try:
            import distributed
        except ImportError:
            cure = f"To install it, run: {install_command('dask[distributed]')}"
            raise WorkersFailed(f"--cluster needs Dask. {cure}") from None
        self._dask: ModuleType = distributed
        self._weights: object = [{}]
        self._address, self._remark = printable(address), remark
        self._threads, self._counted = -1, -_RECOUNT_SECONDS
        self._compared, self._mismatch = set[str](), ""
        for name in list(logging.root.manager.loggerDict):
            if name.startswith("distributed"):  # they log tracebacks for what is explained here
                logging.getLogger(name).disabled = True
        if address.startswith(("tls:", "wss:")) and not self._dask.Security().tls_ca_file:
            cure = "Name them under distributed.comm.tls in Dask's configuration."
            raise WorkersFailed(f"{self._address} needs TLS certificates. {cure}")
        try:
            with warnings.catch_warnings(action="ignore"):  # `_compare_versions` says it plainly
                self._client = self._dask.Client(
                    address, timeout=_CONNECT_SECONDS, set_as_default=False
                )
        except (OSError, ValueError, TypeError, RuntimeError):
            raise WorkersFailed(
                f"No Dask scheduler answers at {self._address}. Start one with `dask scheduler`, "
                "and give the address that it prints, such as tcp://127.0.0.1:8786."
            ) from None

    def _failed(self, what: str, cure: str) -> WorkersFailed:
        return WorkersFailed(f"{what} {self._mismatch or cure}")

    def _lost(self) -> WorkersFailed:
        return self._failed(f"The Dask scheduler at {self._address} has gone.", "Start it again.")

    def _compare_versions(self) -> None:
        """Warns of differing versions now, since a worker that dies of one cannot be asked."""
        found = self._client.get_versions()
        machines = {f"worker at {at}": each for at, each in found["workers"].items()}
        ours = {"Python": "{}.{}".format(*sys.version_info), "Dask": self._dask.__version__}
        for name, machine in {**machines, "scheduler": found["scheduler"]}.items():
            has = machine["packages"]
            theirs = {"Python": ".".join(has["python"].split(".")[:2]), "Dask": has["distributed"]}
            for part, version in ours.items():
                if theirs[part] != version and not self._mismatch:
                    self._mismatch = printable(
                        f"The {name} has {part} {theirs[part]}, but this computer has {version}. "
                        f"Install the same version of {part} on every machine."
                    )
                    self._remark(self._mismatch)

    def width(self) -> int:
        """Several batches a thread. Threads are recounted now and then, as workers come and go."""
        if self._client.status != "running":
            raise self._lost()
        if time.monotonic() - self._counted >= _RECOUNT_SECONDS:
            try:
                workers = self._client.nthreads()
                if workers.keys() - self._compared:
                    self._compare_versions()
                self._compared, threads = set(workers), sum(workers.values())
            except (OSError, AttributeError):  # the client drops its scheduler on losing it
                raise self._lost() from None
            if self._mismatch and not threads:
                raise self._failed("The workers have died.", "")
            if self._threads and not threads:
                self._remark(f"Waiting for a worker. Start one with: dask worker {self._address}")
            self._threads, self._counted = threads, time.monotonic()
        return 8 * self._threads

    def share(self, weights: Weights) -> None:
        """Sends the learned networks once. The scheduler keeps them for workers that join later."""
        with warnings.catch_warnings(action="ignore"):  # of their size
            self._weights = self._client.submit(pickle.loads, pickle.dumps([weights]), pure=False)

    def submit(self, batch: Batch) -> Pending:
        """Sends the batch to the scheduler."""
        try:
            future: Pending = self._client.submit(
                _play, batch, _fingerprint(), self._weights, pure=False
            )
        except Exception:
            if self._client.status != "running":
                raise self._lost() from None
            raise
        return future

    def result(self, future: Pending) -> Totals:
        """The batch's totals, or WorkersFailed with Dask's error put in plain words."""
        try:
            return future.result()
        except self._dask.KilledWorker:
            cure = "See that they have enough memory and the same Dask, and read their logs."
            raise self._failed("Several workers died on the same games.", cure) from None
        except (CancelledError, OSError):
            raise self._lost() from None
        except (ImportError, RuntimeError) as error:
            reason = printable(str(error)).partition(".")[0][:200]
            message = f"The cluster could not run the games ({reason})."
            raise self._failed(message, _SAME_VERSION) from None

    def close(self) -> None:
        """Disconnects, and leaves the cluster running."""
        with suppress(OSError):
            self._client.close(timeout=2)
