"""What is to be played, as plain data that can travel to any worker."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...base import rng, shell
from ...base.diagnostics import RulebookError
from ...loading.bundle import Bundle, bundle_from_files
from ...machine.game import Game
from .usage import Use

SEED_BITS = 40
STEERED = "(steered)"


@dataclass(frozen=True)
class Version:
    """A rulebook with its settings. It carries its own files, so a worker needs no disk."""

    label: str
    settings: tuple[tuple[str, str], ...]  # the options that were set, as they were typed
    players: int
    files: tuple[tuple[str, str], ...]
    backend: str = "auto"
    command: tuple[
        str, ...
    ] = ()  # the parts of `replay`, quoted for the user's shell, not a worker's

    @staticmethod
    def of(
        bundle: Bundle, players: int, settings: dict[str, str], typed: str, label: str = ""
    ) -> Version:
        """Checks the rulebook, and may raise RulebookError. `typed` is its command-line name."""
        files = tuple(bundle.files.items())
        chosen = tuple(settings.items())
        flags = [word for name, value in chosen for word in ("--set", f"{name}={value}")]
        flags += ["--players", "1"] if players == 1 else []
        mark = shell.quote("a,b").partition("a")[0]  # PowerShell reads a bare comma as a list
        command = (shell.command("play", typed), mark, shell.join(flags))
        version = Version(label or bundle.name, chosen, players, files, command=command)
        try:
            version.game  # noqa: B018
        except RulebookError:
            Game(bundle, players, settings)  # fails too, and names the files as the user knows them
            raise
        return version

    @property
    def game(self) -> Game:
        """The loaded game. Each thread has its own, because a Game records which lines ran."""
        return _load(self, threading.get_ident())

    def replay(self, seats: Sequence[str], seed: int) -> str:
        """The `rulewright play` command that plays this game again."""
        start, mark, flags = self.command
        who = ",".join(seats)  # only own bots have paths to quote, and they never play on a cluster
        who = shell.quote(who) if "." in who else f"{mark}{who}{mark}"
        return f"{start} --seats {who} --seed {seed} {flags}".rstrip()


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
    length: int = 0  # of a usual game, if earlier ones have shown it
    traced: int = 0  # the games, from the first, whose course is recorded as well
    barred: frozenset[Use] = frozenset()  # what the first bot avoids whenever it can
    forced: frozenset[Use] = frozenset()  # what it takes the first two times that it can
    favoured: Use | None = None  # the action that it takes whenever it can

    @property
    def is_steered(self) -> bool:
        """Whether the first bot is barred from something or made to do it, as only C can."""
        return bool(self.barred or self.forced or self.favoured)

    @property
    def names(self) -> tuple[str, ...]:
        """What the bots are called in the tally."""
        return (STEERED, *self.bots[1:]) if self.is_steered else self.bots

    @property
    def key(self) -> int:
        """The stream from which the games' seeds come."""
        return rng.stream_key(self.seed, "playtest")

    def game_seed(self, number: int) -> int:
        """The seed of one game. It is hashed, so that neighbouring series share no game."""
        return rng.word(self.key, number) >> 64 - SEED_BITS

    def seats(self, number: int) -> tuple[str, ...]:
        """The bot in each seat for one game. They move on one seat with each game."""
        turn, names = -number % len(self.bots), self.names
        return names[turn:] + names[:turn]


def fill_seats(bots: Sequence[str], players: int) -> tuple[str, ...]:
    """The last bot that is named takes the seats that are left."""
    return (*bots, *[bots[-1]] * players)[:players]
