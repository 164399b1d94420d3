"""The expert's C, which is built with a game and the learner's table."""

from __future__ import annotations

import ctypes
import threading
import weakref
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import c_double, c_float, c_int, c_int64, c_uint64, c_void_p
from importlib import resources
from itertools import compress

from ...compile import ir
from ...compile.native.build import BuildFailed
from ...compile.python.code import Slots
from ...machine.decisions.answers import Answer
from ...machine.game import Game
from ...machine.internal import engine_of, fork_of, site_of, unseen_of
from ...machine.native import Unfit
from ...machine.views.view import View
from ..learning.native import Tables, Unavailable, declare
from ..learning.network import Network
from ..learning.views import answer_at, memory_of
from . import tuning

_SIGNATURES = {
    "expert_open": (c_void_p, c_void_p, c_void_p, c_void_p, c_void_p, c_uint64),
    "expert_close": (None, c_void_p),
    "expert_add_world": (c_int, *[c_void_p] * 3, c_int, c_void_p, c_int64, c_int64, c_void_p),
    "expert_draw": (c_int, c_void_p, c_uint64, c_float),
    "expert_log_odds": (c_double, c_void_p, c_void_p),
    "expert_round": (None, c_void_p, c_int64, c_int, c_void_p, c_void_p, c_int, *[c_void_p] * 2),
}
_OVER = 0  # GAME_OVER in learning/c/network.h
_short: weakref.WeakKeyDictionary[Network, bool] = weakref.WeakKeyDictionary()
_built: weakref.WeakKeyDictionary[Game, Tables | str] = weakref.WeakKeyDictionary()
_locks: weakref.WeakKeyDictionary[Game, threading.Lock] = weakref.WeakKeyDictionary()


def expert_tables(game: Game) -> Tables:
    """A game that can be learned, in C. It is built the first time. Raises Unavailable."""
    with _locks.setdefault(game, threading.Lock()):
        if game not in _built:
            files = (resources.files(__package__) / name for name in ("pasts.c", "playouts.c"))
            try:
                tables = Tables(engine_of(game), "\n".join(f.read_text("utf-8") for f in files))
                declare(tables.dll, _SIGNATURES)
                _built[game] = tables
            except BuildFailed as failure:
                _built[game] = str(failure)
    if isinstance(found := _built[game], str):
        raise Unavailable(found)
    return found


def is_short(game: Game, network: Network) -> bool:
    """Whether most games between such bots take only a few decisions of each seat."""
    if network not in _short:
        tables, results = expert_tables(game), (c_int64 * (game.players + 1))()
        networks = (c_void_p * game.players)(*[network.address] * game.players)
        asked = networks, 1, tuning.SHORT * game.players, results
        with tables.table() as table:
            ends = [tables.dll.table_match(table, key, *asked) == _OVER for key in range(15)]
        _short[network] = 2 * sum(ends) > len(ends)
    return _short[network]


def words_of(site: ir.Site, answer: Answer) -> list[int]:
    """An answer as pasts.c reads it."""
    assert isinstance(site, ir.Question)
    words = [len(site.actions) if answer[0] is None else answer[0]]
    for value in answer[1]:
        words += [len(value), *value] if isinstance(value, tuple) else [1, value]
    return words


def _address(numbers: array[int] | array[float]) -> int:
    return numbers.buffer_info()[0]


class Playouts:
    """One search that is open in C. It needs a world before anything else."""

    def __init__(self, view: View, tables: Tables, table: int, search: int) -> None:
        self._view, self._tables, self._table, self._search = view, tables, table, search
        self._dll, self._memory = tables.dll, memory_of(view, tables, table)
        self._site = engine_of(view.game).sites[site_of(view)]
        self.proved: dict[Answer, float] = {}  # the reward, if every seat plays its best
        self._packed: dict[Answer, tuple[int, array[int]]] = {}

    def _pack(self, answer: Answer) -> tuple[int, array[int]]:
        if answer not in self._packed:
            self._packed[answer] = len(self._packed), array("q", words_of(self._site, answer))
        return self._packed[answer]

    def add_world(self, slots: Slots, past: bytes | None, unweighed: int) -> float | None:
        """The log likelihood of the others' choices after so many bytes of the past, if it replays.

        Raises Unfit.
        """
        packed, likelihood = self._tables.library.pack(slots), c_double()
        world = _address(packed), self._memory, fork_of(self._view) is not None
        inputs = past, len(past or b"") // 8, unweighed // 8
        found = self._dll.expert_add_world(self._search, *world, *inputs, ctypes.byref(likelihood))
        if found < 0:
            raise Unfit
        return likelihood.value if found else None

    def draw(self, key: int, sharpness: float) -> Answer:
        """An answer by the policy's odds. Raises Unfit if a rule fails."""
        if (action := self._dll.expert_draw(self._search, key, sharpness)) < 0:
            raise Unfit
        return answer_at(self._view, self._tables, self._table, action)

    def log_odds(self, answer: Answer) -> float:
        """The logarithm of the policy's odds for an answer."""
        return float(self._dll.expert_log_odds(self._search, _address(self._pack(answer)[1])))

    def round(self, number: int, world: int, answers: Sequence[Answer]) -> list[float]:
        """Each answer's reward in one playout, all with the same luck. NaN where a rule failed."""
        names, packed = zip(*map(self._pack, answers), strict=True)
        addresses, named = (c_void_p * len(packed))(*map(_address, packed)), array("q", names)
        rewards = array("d", [0.0]) * len(packed)
        asked = addresses, _address(named), len(packed), _address(rewards)
        are_proved = ctypes.create_string_buffer(len(packed))
        self._dll.expert_round(self._search, number, world, *asked, are_proved)
        self.proved.update(compress(zip(answers, rewards, strict=True), are_proved.raw))
        return rewards.tolist()


@contextmanager
def playouts(view: View, network: Network, key: int, grows_tree: bool) -> Iterator[Playouts]:
    """Opens a search of the View's decision. Raises Unavailable or Unfit."""
    tables, engine = expert_tables(view.game), engine_of(view.game)
    clock = engine.real_clock, unseen_of(view).slots[engine.real_clock]
    facts = site_of(view), view.seat or 0, len(engine.program.streams), *clock
    horizon = tuning.TREE_HORIZON if grows_tree else tuning.HORIZON
    task = array("q", [*facts, grows_tree, horizon, tuning.LONGEST])
    settings = array("d", tuning.TREE_PLAYOUTS if grows_tree else tuning.PLAYOUTS)
    with tables.table() as table:
        asked = table, network.address, _address(task), _address(settings), key
        if not (search := tables.dll.expert_open(*asked)):
            raise Unfit
        try:
            yield Playouts(view, tables, table, search)
        finally:
            tables.dll.expert_close(search)
