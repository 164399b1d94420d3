"""A rulebook that is loaded for a number of players and a set of options."""

from __future__ import annotations

import operator
import os
import secrets
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from ..base import rng
from ..check.rulebook import check
from ..compile.python.code import Halted
from ..loading.bundle import Bundle, bundle_from_files, load_bundle
from .data import Description
from .description import describe
from .driver import play_on
from .engine import Engine
from .errors import GameFault, guarded
from .playouts import PythonPlayer
from .position import Position
from .state import State

if TYPE_CHECKING:
    from .native import Build, Library

_BACKENDS = ("auto", "python", "native")
STRATEGY_NAMES: set[str] = set()  # case-folded, of every game so far: a bot is made without one


def _one_of(name: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise ValueError(f"{name} is {' or '.join(map(repr, allowed))}, not {value!r}.")


class Game:
    """A checked and compiled rulebook, for one number of players and one set of options.

    Get one from `rulewright.load`. It never changes, and starts any number of States.
    """

    def __init__(
        self,
        bundle: Bundle,
        players: int | None = None,
        options: Mapping[str, object] | None = None,
        backend: str = "auto",
    ) -> None:
        _one_of("backend", backend, _BACKENDS)
        rules, header = check(bundle, players, options), bundle.header
        self._bundle, self._engine, self._backend = bundle, Engine(rules), backend
        self.name, self.title, self.summary = bundle.name, header.title, header.summary
        self.min_players, self.max_players = header.min_players, header.max_players
        self.players, self.options = rules.players, rules.options
        self.strategies = tuple(rules.playbook.strategies)
        STRATEGY_NAMES.update(map(str.casefold, self.strategies))
        self._builds: dict[str, Build] = {}
        self._blank = Position([], 0, counters=(0,) * len(self._engine.program.streams))

    def _native(self, extra: str = "", wait: bool = True) -> Library | None:
        """The game as native code, built with the C in `extra`. None means: use Python.

        Without `wait` it is built in the background, and this gives None until it is ready.
        """
        if self._backend == "python":
            return None
        from .native import Build

        build = Build(self._engine.program, extra, required=self._backend == "native")
        return self._builds.setdefault(extra, build).get(wait)

    def _fastest(self, may_build: bool) -> PythonPlayer:
        library = self._native() if may_build else None
        for build in list(self._builds.values()):
            library = library or build.library
        if library is None:
            return PythonPlayer(self._engine)
        from .native_playouts import NativePlayer

        return NativePlayer(self._engine, library)

    @property
    def _player(self) -> PythonPlayer:
        """For one playout, which is not worth a build unless the caller asked for native code."""
        return self._fastest(may_build=self._backend == "native")

    @cached_property
    def description(self) -> Description:
        """What every seat may know before play: the components, the boards and the prose."""
        return describe(self._engine)

    def start(
        self, seed: int | None = None, *, chance: str = "auto", clock: str = "simulated"
    ) -> State:
        """A new game. Without a seed, one is made up, and `state.seed` tells it."""
        if chance != "auto" or clock != "simulated":
            _one_of("chance", chance, ("auto", "manual"))
            _one_of("clock", clock, ("simulated", "real"))
        seed = secrets.randbits(48) if seed is None else operator.index(seed)
        engine, manual = self._engine, chance == "manual"
        slots = engine.fresh_slots()
        slots[engine.real_clock] = int(clock == "real")
        try:
            position = play_on(
                engine, self._blank, None, slots, engine.program.start, None if manual else seed
            )
        except Halted as halted:
            raise GameFault(halted.fault, seed) from None
        return State(self, position, seed, manual)

    def playouts(self, count: int, seed: int = 0) -> list[float]:
        """Each seat's mean score over `count` random games."""
        if count < 1:
            raise ValueError("Ask for at least one game.")
        player, key = self._fastest(may_build=True), rng.stream_key(seed, "playouts")
        return [total / count for total in guarded(seed, player.playouts, count, key)]

    def __reduce__(self) -> tuple[object, ...]:
        files, options = tuple(self._bundle.files.items()), tuple(self.options.items())
        return _from_files, (files, self.players, options, self._backend)

    def __repr__(self) -> str:
        return f"<Game {self.name}, {self.players} players>"


@lru_cache(maxsize=16)
def _from_files(
    files: tuple[tuple[str, str], ...],
    players: int,
    options: tuple[tuple[str, object], ...],
    backend: str,
) -> Game:
    return Game(bundle_from_files(dict(files)), players, dict(options), backend)


def load(
    game: str | os.PathLike[str],
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    *,
    backend: str = "auto",
) -> Game:
    """Loads a bundled game by name, a `.rules` file or a game's folder. Raises RulebookError."""
    return Game(load_bundle(game), players, options, backend)
