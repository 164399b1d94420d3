"""The learner's two libraries: the network, and a game with the code that bots play it through."""

from __future__ import annotations

import ctypes
import threading
import weakref
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import c_float, c_int, c_int64, c_uint64, c_void_p
from functools import cache
from importlib import resources

from ...base.folders import digest
from ...base.stack import deep_stack
from ...compile.native import build
from ...compile.native.unit import header
from ...machine.engine import Engine
from ...machine.game import Game
from ...machine.internal import backend_of, engine_of
from ...machine.native import Library, Unfit
from . import recipe
from .declarations import declarations_of

_Signatures = Mapping[str, tuple[type | None, ...]]  # the result's type, then the arguments'
_NETWORK: _Signatures = {
    "trainer_new": (c_void_p, c_uint64, c_void_p),
    "trainer_free": (None, c_void_p),
    "trainer_shard": (c_void_p, c_void_p, c_int),
    "trainer_tally": (c_void_p, c_void_p),
    "trainer_rows": (c_int, c_void_p),
    "trainer_copy": (c_int64, c_void_p, c_void_p, c_int, c_int, c_int),
    "trainer_plan": (None, c_void_p, c_float),
    "trainer_work": (None, c_void_p),
}
_GAME: _Signatures = {
    "table_new": (c_void_p, c_void_p),
    "table_free": (None, c_void_p),
    "table_machine": (c_void_p, c_void_p),
    "table_match": (c_int, c_void_p, c_uint64, c_void_p, c_float, c_int64, c_void_p),
    "selfplay": (None, c_void_p, c_void_p, c_void_p, c_uint64, c_int),
    "memory_size": (c_int64,),
    "memory_read": (None, c_void_p, c_void_p, c_void_p, c_int64),
    "view_begin": (None, c_void_p, c_int, c_void_p, c_uint64),
    "view_decide": (c_int, c_void_p, c_void_p, c_float),
    "view_follow": (c_int, c_void_p, c_void_p, c_float, c_void_p, c_int, c_void_p, c_void_p),
    "view_slot": (ctypes.POINTER(c_int64), c_void_p, c_int, c_void_p),
}
_PLAYING = ("memory.c", "inputs.c", "picks.c", "table.c", "selfplay.c")


class Unavailable(Exception):
    """This game cannot be learned here. The message says why, and what to do."""


def _text(name: str) -> str:
    return (resources.files(__package__) / "c" / name).read_text("utf-8")


def declare(dll: ctypes.CDLL, signatures: _Signatures) -> None:
    """Tells ctypes the types of a library's functions."""
    for name, (result, *arguments) in signatures.items():
        function = getattr(dll, name)
        function.restype, function.argtypes = result, arguments


@cache
def _network_source() -> str:
    shape = (f"#define NET_{name} {value}" for name, value in recipe.SHAPE.items())
    files = map(_text, ("network.h", "network.c", "training.c"))
    return "\n".join([build.ARITHMETIC, *shape, header("prelude"), *files])


@cache
def network_library() -> ctypes.CDLL:
    """The network and its training, which are the same for every game. Raises BuildFailed."""
    declare(dll := build.build(_network_source()), _NETWORK)
    return dll


def _free(dll: ctypes.CDLL, tables: list[int]) -> None:
    while tables:
        dll.table_free(tables.pop())


class Tables:
    """One game in C, as c/table.h offers it. `extra` is further C, which may use all of that.

    With `watched`, it is built for a playtest: with the playbook, invariants and marks on the
    blocks that ran, and with at least that many values of those notices.
    """

    def __init__(
        self, engine: Engine, extra: str = "", watched: Mapping[int, int] | None = None
    ) -> None:
        with deep_stack():
            self.declared = declared = declarations_of(engine)
        parts = [_text("network.h"), declared.sizes, _text("table.h"), declared.tables]
        source = "\n".join([*parts, *map(_text, _PLAYING), extra])
        program = engine.program if watched is None else engine.playbook.program
        heard = Counter(declared.heard) | Counter(watched)
        self.library = Library(program, source, heard, traced=watched is not None)
        self.dll, self._fresh = self.library.dll, self.library.pack(engine.fresh_slots())
        declare(self.dll, _GAME)
        self._idle: list[int] = []
        weakref.finalize(self, _free, self.dll, self._idle)

    @property
    def fingerprint(self) -> str:
        """Differs if anything that bears on learning does, but not for prose or comments."""
        return digest(f"{self.library.fingerprint}{_network_source()}".encode())

    @contextmanager
    def table(self) -> Iterator[int]:
        """Lends the address of a C `Table`. Each thread needs its own."""
        try:
            table = self._idle.pop()
        except IndexError:
            table = self.dll.table_new(self._fresh.buffer_info()[0])
        if not table:
            raise MemoryError
        try:
            yield table
        finally:
            self._idle.append(table)


_built: weakref.WeakKeyDictionary[Game, Tables | str] = weakref.WeakKeyDictionary()
_locks: weakref.WeakKeyDictionary[Game, threading.Lock] = weakref.WeakKeyDictionary()


def _build(game: Game) -> Tables | str:
    if backend_of(game) == "python":
        return 'Learning runs in C, and this game was loaded with backend="python".'
    try:
        network_library()
        return Tables(engine_of(game))
    except Unfit:
        return "This game is too large for native code."
    except build.BuildFailed as failure:
        return f"{failure}{'' if 'too large' in str(failure) else f' {build.cure()}'}"


def tables_of(game: Game) -> Tables:
    """The game in C, which is built the first time. Raises Unavailable."""
    if game not in _built:
        with _locks.setdefault(game, threading.Lock()):
            if game not in _built:
                _built[game] = _build(game)
    if isinstance(found := _built[game], str):
        raise Unavailable(found)
    return found
