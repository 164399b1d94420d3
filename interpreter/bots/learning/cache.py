"""Gives a game's trained network: from memory, from the user's cache, or by learning it."""

from __future__ import annotations

import contextlib
import time
import weakref
from collections.abc import Callable, Iterator

from ...base.folders import cache_folder, digest, read_cached, write_cached
from ...base.processors import all_cores
from ...machine.game import Game
from . import recipe
from .native import Tables, tables_of
from .network import Network
from .training import Progress, Trainer

_FOLDER = "learned"
_KEPT_BYTES = 300_000_000
_CHECKPOINT_SECONDS = 10  # the most that is lost if the process is killed

_networks: weakref.WeakKeyDictionary[Tables, dict[float | None, Network]]
_networks = weakref.WeakKeyDictionary()
_adopted: weakref.WeakKeyDictionary[Game, dict[float | None, Network]]
_adopted = weakref.WeakKeyDictionary()


def _name(tables: Tables, effort: float | None) -> str:
    settings = [getattr(recipe, name) for name in recipe.SETTINGS]
    facts = f"{tables.fingerprint} {effort and float(effort)} {settings}"
    return f"{_FOLDER}/{digest(facts.encode())[:40]}"


def adopt(game: Game, effort: float | None, weights: bytes) -> None:
    """Takes a network that was learned elsewhere, as a playtest's workers do."""
    if effort not in (found := _adopted.setdefault(game, {})):
        found[effort] = network = Network()
        network.load(weights)


def known(game: Game, effort: float | None = None) -> Network | None:
    """The network, if it has been learned already. Raises Unavailable."""
    if adopted := _adopted.get(game, {}).get(effort):
        return adopted
    found = _networks.setdefault(tables := tables_of(game), {})
    if effort not in found:
        name = f"{_name(tables, effort)}.weights"
        if (data := read_cached(name)) and (network := Network()).load(data):
            found[effort] = network
            with contextlib.suppress(OSError):
                if folder := cache_folder():
                    (folder / name).touch()  # so that it is the last to be pruned
    return found.get(effort)


@contextlib.contextmanager
def _turn_to_learn(name: str, should_stop: Callable[[], bool]) -> Iterator[None]:
    """Processes that want the same network wait for one to learn it. Unlocked, each learns it."""
    from filelock import FileLock, Timeout

    with contextlib.ExitStack() as leaving:
        with contextlib.suppress(OSError, NotImplementedError):
            if folder := cache_folder():
                (folder / _FOLDER).mkdir(mode=0o700, exist_ok=True)
                lock = FileLock(folder / f"{name}.lock")
                while not (lock.is_locked or should_stop()):
                    with contextlib.suppress(Timeout):
                        leaving.enter_context(lock.acquire(timeout=0.2))
        yield


def _tidy(name: str) -> None:
    """Drops this network's checkpoint, and the files that were used longest ago."""
    if not (folder := cache_folder()):
        return
    with contextlib.suppress(OSError):
        (folder / f"{name}.checkpoint").unlink(missing_ok=True)
        files = [(path.stat(), path) for path in (folder / _FOLDER).iterdir()]
        total = 0
        for status, path in sorted(files, key=lambda pair: -pair[0].st_mtime):
            total += max(status.st_size, 100_000)
            if total > _KEPT_BYTES:
                path.unlink()


def learn(
    game: Game,
    effort: float | None = None,
    jobs: int | None = None,
    report: Callable[[Progress], object] = lambda progress: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Network | None:
    """The network for `effort` million decisions, or for the usual effort. Raises Unavailable.

    If it is stopped, by `should_stop` (which gives None) or by Ctrl-C, the next call goes on from
    there and ends with the same weights.
    """
    if network := known(game, effort):
        return network
    name = _name(tables := tables_of(game), effort)
    with _turn_to_learn(name, should_stop):
        if (network := known(game, effort)) or should_stop():
            return network
        trainer, checkpoint = Trainer(tables, effort), f"{name}.checkpoint"
        trainer.network.load(read_cached(checkpoint))
        saved = time.monotonic()
        try:
            with trainer.batches(jobs or all_cores()) as learn_batch:
                report(trainer.progress)
                while trainer.progress.done < 1 and not should_stop():
                    learn_batch()
                    report(trainer.progress)
                    if time.monotonic() > saved + _CHECKPOINT_SECONDS:
                        write_cached(checkpoint, trainer.network.save(whole=True))
                        saved = time.monotonic()
        finally:
            if trainer.progress.done < 1:
                write_cached(checkpoint, trainer.network.save(whole=True))
        if trainer.progress.done < 1:
            return None
        trainer.network.decisions = trainer.progress.decisions
        write_cached(f"{name}.weights", weights := trainer.network.save())
        _tidy(name)
        (network := Network()).load(weights)
        return _networks[tables].setdefault(effort, network)
