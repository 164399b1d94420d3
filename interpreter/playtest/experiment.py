"""What is to be played, as plain data that can travel to any worker."""

from __future__ import annotations

import shlex
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..compile import streams
from ..machine.game import Game
from ..syntax.bundle import Bundle, bundle_from_files
from ..syntax.diagnostics import RulebookError

_SEED_BITS = 40


@dataclass(frozen=True)
class Version:
    """A rulebook with its settings. It carries its own files, so a worker needs no disk."""

    label: str
    typed: str  # what follows `rulewright play`
    settings: tuple[tuple[str, str], ...]  # the options that were set, as they were typed
    players: int
    files: tuple[tuple[str, str], ...]
    backend: str = "auto"

    @staticmethod
    def of(
        bundle: Bundle, players: int, settings: dict[str, str], typed: str, label: str = ""
    ) -> Version:
        """Raises RulebookError."""
        files = tuple(bundle.files.items())
        version = Version(label or bundle.name, typed, tuple(settings.items()), players, files)
        try:
            version.game  # noqa: B018
        except RulebookError:
            Game(bundle, players, settings)  # fails too, and names the files as the user knows them
            raise
        return version

    @property
    def game(self) -> Game:
        """Each thread has its own, because a Game keeps the marks of which lines ran."""
        return _load(self, threading.get_ident())

    def replay(self, seats: Sequence[str], seed: int) -> str:
        words = ["rulewright", "play", self.typed, "--seats", ",".join(seats), "--seed", str(seed)]
        words += [word for name, value in self.settings for word in ("--set", f"{name}={value}")]
        return shlex.join(words + (["--players", "1"] if len(seats) == 1 else []))


@lru_cache(maxsize=256)
def _load(version: Version, thread: int) -> Game:
    bundle = bundle_from_files(dict(version.files))
    return Game(bundle, version.players, dict(version.settings), version.backend)


@dataclass(frozen=True)
class Series:
    """Every version plays the same seeds with the same bots. The first is the base."""

    versions: tuple[Version, ...]
    bots: tuple[str, ...]  # one for each seat
    games: int  # of each version
    seed: int
    max_decisions: int

    def game_seed(self, number: int) -> int:
        """Scrambled, so that series with neighbouring seeds share no game."""
        return streams.word(streams.stream_key(self.seed, "playtest"), number) >> 64 - _SEED_BITS

    def seats(self, number: int) -> tuple[str, ...]:
        """The bots move on one seat with each game."""
        turn = -number % len(self.bots)
        return self.bots[turn:] + self.bots[:turn]


def fill_seats(bots: Sequence[str], players: int) -> tuple[str, ...]:
    """The last bot that is named takes the seats that are left."""
    return (*bots, *[bots[-1]] * players)[:players]
