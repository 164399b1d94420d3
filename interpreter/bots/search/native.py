"""Hands a plan to the inner loop in C, which is compiled together with the game."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_int64, c_uint64, c_void_p
from functools import cache
from importlib import resources

from ...machine.game import Game
from ...machine.internal import engine_of, native_library, site_of
from ...machine.native import Library, Unfit
from . import plan as tuning
from .plan import AnswerStats, Plan
from .worlds import Worlds


@cache
def _source() -> str:
    return (resources.files(__package__) / "search.c").read_text("utf-8")


def prepare(game: Game) -> bool:
    """Builds the native search now, instead of in the background. Says whether there is one."""
    return library_for(game, wait=True) is not None


def library_for(game: Game, wait: bool) -> Library | None:
    """The game with the search in C. None if it cannot be built, or is not yet and not awaited."""
    return native_library(game, _source(), wait)


@cache
def _functions(dll: ctypes.CDLL) -> tuple[Callable[..., int], ...]:
    opens, plays, closes = dll.bot_open, dll.bot_rounds, dll.bot_close
    opens.argtypes, opens.restype = [c_void_p, c_uint64, *[c_void_p] * 3, c_int64], c_void_p
    plays.argtypes = [c_void_p, c_void_p, *[c_int64] * 3, c_void_p, c_int64, c_void_p, c_void_p]
    plays.restype = c_int64
    closes.argtypes, closes.restype = [c_void_p], None
    return opens, plays, closes


def _address(numbers: array[int] | array[float]) -> int:
    return numbers.buffer_info()[0]


def _answers(plan: Plan, passing: int) -> list[int]:
    words = []
    for place, chosen in plan.answers:
        words.append(passing if place is None else place)
        for value in chosen:
            words += [len(value), *value] if isinstance(value, tuple) else [1, value]
    return words


class NativeSimulation:
    """A search that is open in C, at the address `search`."""

    def __init__(self, library: Library, search: int, worlds: Worlds) -> None:
        self.library, self.search, self.worlds = library, search, worlds
        self._packed: list[array[int]] = []

    def rounds(self, candidates: list[int], first: int, count: int) -> AnswerStats:
        """See `Simulation.rounds`. Raises Unfit."""
        field, size = array("q", candidates), len(candidates)
        rewards, counts = array("d", [0.0]) * size, array("q", [0]) * size
        self._packed += map(self.library.pack, self.worlds.slots[len(self._packed) :])
        worlds = (c_void_p * len(self._packed))(*map(_address, self._packed))
        asked = (_address(field), size, first, count, worlds, len(worlds))
        plays = _functions(self.library.dll)[1]
        halts = plays(self.search, *asked, _address(rewards), _address(counts))
        if halts < 0:
            raise Unfit
        return AnswerStats(rewards.tolist(), counts.tolist(), halts)


@contextmanager
def native_simulation(
    library: Library, plan: Plan, deadline: float | None = None
) -> Iterator[NativeSimulation]:
    """Raises Unfit, now or later, for a world that the native state cannot hold."""
    view, program = plan.view, engine_of(plan.view.game).program
    opens, _, closes = _functions(library.dll)
    worlds = Worlds(plan, deadline)
    facts = [site_of(view), view.seat or 0, plan.horizon, plan.grows_tree]
    facts += [len(program.streams), len(plan.answers), tuning.MOST_EDGES, tuning.WIDEST]
    weights = [
        tuning.EXPLORATION,
        tuning.WIN_WEIGHT,
        tuning.HASTE,
        tuning.NO_WINNER,
        tuning.RIVALRY,
    ]
    arrays: tuple[array[int] | array[float], ...] = (
        array("q", facts),
        array("d", weights),
        array("q", _answers(plan, len(plan.site.actions))),
    )
    with library.machine() as machine:
        library.load(machine, worlds.slots[0])
        search = opens(machine, plan.key, *map(_address, arrays), len(arrays[-1]))
        if not search:
            raise Unfit
        try:
            yield NativeSimulation(library, search, worlds)
        finally:
            closes(search)
