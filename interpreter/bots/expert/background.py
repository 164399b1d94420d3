"""Learns a game while it is played, in a process of low priority that runs this module.

The table sends it the game, and closes that pipe to stop it. So it also stops if the table dies.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from ...base import shell
from ...base.processors import all_cores
from ...machine.game import Game
from ..learning import cache
from ..learning.native import Unavailable
from ..learning.network import Network
from .native import expert_tables

_GRACE = 1.5  # seconds in which to write a checkpoint and stop
_News = bytes | str | None  # the weights; why there are none; or that they must first be learned


class Study:
    """One game being learned. `on_change` is called from another thread."""

    def __init__(self, game: Game, effort: float | None, on_change: Callable[[], None]) -> None:
        self.network: Network | None = None  # once it is set, the expert has nothing to wait for
        self.is_learning = False  # and not just fetching what it learned before
        self.trouble = ""  # why there will be no network
        self.has_news = threading.Event()  # set when one of those three first is
        self._game, self._effort, self._on_change = game, effort, on_change
        self._stopping = threading.Event()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            process_group=None if os.name == "nt" else 0,
        )
        for job in (self._send, self._listen):
            threading.Thread(target=job, daemon=True).start()

    def stop(self) -> None:
        """Ends the process. What it has learned is kept for next time."""
        self._stopping.set()
        try:
            self._process.wait(_GRACE)
        except subprocess.TimeoutExpired:
            with suppress(OSError):
                if sys.platform != "win32":
                    os.killpg(self._process.pid, signal.SIGTERM)  # with its C compiler
                self._process.kill()
            self._process.wait()

    def _send(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            pipe.write(pickle.dumps((self._game, self._effort)))
            pipe.flush()
            self._stopping.wait()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while not (self.network or self.trouble):
                try:
                    self._hear(pickle.load(pipe))
                except (EOFError, pickle.UnpicklingError):
                    self.trouble = f"Learning stopped. `{shell.command('learn')} GAME` says why."
                except Unavailable as reason:
                    self.trouble = str(reason)
                self.has_news.set()
                if not self._stopping.is_set():
                    self._on_change()
        self.stop()

    def _hear(self, news: _News) -> None:
        if isinstance(news, str):
            raise Unavailable(news)
        if news is not None:
            expert_tables(self._game)  # which the other process has compiled
            cache.adopt(self._game, self._effort, news)
            self.network = cache.known(self._game, self._effort)
        self.is_learning = news is None


def _tell(news: _News) -> None:
    pickle.dump(news, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _give_way(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)


def _study() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the table decides what Ctrl-C means
    _give_way(4)
    game, effort = pickle.load(sys.stdin.buffer)
    closed = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    closed.start()
    try:
        if not (network := cache.known(game, effort)):
            _tell(None)
            _give_way(10)
            jobs = max(all_cores() - 1, 1)
            network = cache.learn(game, effort, jobs, should_stop=lambda: not closed.is_alive())
        if network and closed.is_alive():
            expert_tables(game)
            _tell(network.save())
    except Unavailable as reason:
        _tell(str(reason))


if __name__ == "__main__":
    _study()
