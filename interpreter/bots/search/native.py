"""Hands a plan to the inner loop in C, which is compiled together with the game."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from ctypes import c_int64, c_uint64, c_void_p
from functools import cache
from importlib import resources
from typing import NamedTuple

from ...machine.game import Game
from ...machine.internal import dealer_of, engine_of, native_library, site_of, unseen_of
from ...machine.native import Library, Unfit
from ...machine.views import determinization
from . import plan as tuning
from .plan import AnswerStats, Plan


@cache
def _source() -> str:
    folder = resources.files(__package__)
    return "\n".join(
        (folder / name).read_text("utf-8") for name in ("determinization.c", "search.c")
    )


def prepare(game: Game) -> bool:
    """Builds the native search now, instead of in the background. Says whether there is one."""
    return library_for(game, wait=True) is not None


def library_for(game: Game, wait: bool) -> Library | None:
    """The game with the search in C. None if it cannot be built, or is not yet and not awaited."""
    return native_library(game, _source(), wait)


@cache
def _functions(dll: ctypes.CDLL) -> tuple[Callable[..., int], ...]:
    opens, plays, closes = dll.bot_open, dll.bot_rounds, dll.bot_close
    opens.argtypes, opens.restype = [c_void_p, c_uint64, *[c_void_p] * 4, c_int64], c_void_p
    plays.argtypes = [c_void_p, c_void_p, c_int64, c_int64, c_int64, c_void_p, c_void_p]
    plays.restype = c_int64
    closes.argtypes, closes.restype = [c_void_p], None
    return opens, plays, closes


def _address(numbers: array[int] | array[float]) -> int:
    return numbers.buffer_info()[0]


def _listed(items: Iterable[int | None]) -> list[int]:
    """A list as C reads it: its length and then its items, with -1 for None."""
    found = [-1 if item is None else item for item in items]
    return [len(found), *found]


def _dealer(plan: Plan) -> list[int]:
    """What the seat has not seen, as the numbers that bot_read_dealer in C reads."""
    dealer, engine = dealer_of(plan.view), engine_of(plan.view.game)
    words = [determinization.DEALS, len(dealer.gaps)]
    for kind, gaps in dealer.gaps.items():
        pool = dealer.pools[kind]
        words += [pool is None, *_listed(engine.supply(kind) if pool is None else pool), len(gaps)]
        for gap in gaps:
            knowledge = gap.knowledge
            words += [-1 if gap.count is None else gap.count, gap.store.shape == "slot"]
            possible = [
                knowledge.possible >> at & 0xFFFFFFFF for at in range(0, len(kind.members), 32)
            ]
            slots = engine.addresses(gap.store, gap.cell)
            for items in (slots, knowledge.known, knowledge.top, knowledge.bottom, possible):
                words += _listed(items)
    words.append(len(dealer.unseen.variables))
    for store, cell in dealer.unseen.variables:
        members = () if store.bounds else store.type.kind.pieces
        low, high = store.bounds or (0, len(members) - 1)
        if high - low >> 62:
            raise Unfit
        words += [engine.program.base[store] + cell, high - low + 1, store.type.optional, low]
        words += _listed(members)
    return words


def _answers(plan: Plan, passing: int) -> list[int]:
    words = []
    for place, chosen in plan.answers:
        words.append(passing if place is None else place)
        for value in chosen:
            words += _listed(value) if isinstance(value, tuple) else [1, value]
    return words


class NativeSimulation(NamedTuple):
    """A search that is open in C: the function that plays rounds, and the search's address."""

    plays: Callable[..., int]
    search: int

    def rounds(self, candidates: list[int], first: int, count: int) -> AnswerStats:
        """See `Simulation.rounds`. Raises Unfit."""
        field, size = array("q", candidates), len(candidates)
        rewards, counts = array("d", [0.0]) * size, array("q", [0]) * size
        halts = self.plays(
            self.search, _address(field), size, first, count, _address(rewards), _address(counts)
        )
        if halts < 0:
            raise Unfit
        return AnswerStats(rewards.tolist(), counts.tolist(), halts)


@contextmanager
def native_simulation(library: Library, plan: Plan) -> Iterator[NativeSimulation]:
    """Raises Unfit, now or later, for a world that the native state cannot hold."""
    view, engine = plan.view, engine_of(plan.view.game)
    program = engine.program
    opens, plays, closes = _functions(library.dll)
    changes = plan.changed_slots()
    slots = [changes.get(at, value) for at, value in enumerate(unseen_of(view).slots)]
    # Unseen pieces are copies of one placeholder, more than a native zone may have room for.
    # So their zones start empty, and C fills them as it deals.
    for gaps in dealer_of(view).gaps.values():
        for at in (at for gap in gaps for at in engine.addresses(gap.store, gap.cell)):
            slots[at] = ()
    facts = [site_of(view), view.seat or 0, plan.horizon, plan.grows_tree]
    facts += [plan.invariants is not None, len(program.streams), len(plan.answers)]
    weights = [
        tuning.EXPLORATION,
        tuning.WIN_WEIGHT,
        tuning.HASTE,
        tuning.NO_WINNER,
        tuning.RIVALRY,
    ]
    arrays: tuple[array[int] | array[float], ...] = (
        array("q", [*facts, tuning.MOST_EDGES, tuning.WIDEST, tuning.DEALS]),
        array("d", weights),
        array("q", _dealer(plan)),
        array("q", _answers(plan, len(plan.site.actions))),
    )
    with library.machine() as machine:
        library.load(machine, slots)
        search = opens(machine, plan.key, *map(_address, arrays), len(arrays[-1]))
        if not search:
            raise Unfit
        try:
            yield NativeSimulation(plays, search)
        finally:
            closes(search)
