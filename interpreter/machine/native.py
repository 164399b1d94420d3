"""A game's native code: building it when it is first needed, and moving states in and out."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import weakref
from array import array
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import c_int, c_int64, c_uint64, c_void_p

from ..base.folders import digest
from ..compile import ir
from ..compile.native import build
from ..compile.native import source as native_source
from ..compile.native.build import BuildFailed
from ..compile.native.shapes import TooLarge
from ..compile.python.code import Halted, Slots

NONE = -(2**63)
_LARGEST_MACHINE = 2**27  # numbers; most of that space is never touched
_TOO_LARGE = "This game is too large for native code."
_SIGNATURES = {
    "rw_new": (c_void_p,),
    "rw_free": (None, c_void_p),
    "rw_fault": (c_int, c_void_p),
    "rw_seed": (None, c_void_p, c_uint64),
    "rw_load": (c_int, c_void_p, c_void_p),
    "rw_save": (c_int64, c_void_p, c_void_p),
    "rw_playout": (c_int, c_void_p, c_int, c_int64),
    "rw_playouts": (c_int, c_void_p, c_void_p, c_void_p, c_int64, c_uint64, c_int64),
}
_told = threading.Lock()  # taken for good by whoever first says that native code is not available


class Unfit(Exception):
    """Native code cannot hold this state. The Python back end can."""


def _free(dll: ctypes.CDLL, machines: list[c_void_p]) -> None:
    while machines:
        dll.rw_free(machines.pop())


class Library:
    """A game's compiled C. Calls release the GIL, so threads may share it, each with a machine."""

    def __init__(
        self,
        program: ir.Program,
        extra: str = "",
        heard: Mapping[int, int] | None = None,
        traced: bool = False,
    ) -> None:
        try:
            source = native_source.write(program, extra, heard=heard, traced=traced)
        except (RecursionError, TooLarge):
            raise BuildFailed(_TOO_LARGE) from None
        if source.numbers > _LARGEST_MACHINE:
            raise BuildFailed(_TOO_LARGE)
        self.dll, self.faults, self.marked = build.build(source.text), source.faults, source.marked
        self.fingerprint = digest(f"{source.text}{program.initial}".encode())  # of all that plays
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(self.dll, name)
            function.restype, function.argtypes = result, arguments
        self._is_list = [isinstance(value, tuple) for value in program.initial]
        self._idle: list[c_void_p] = []
        weakref.finalize(self, _free, self.dll, self._idle)

    @contextmanager
    def machine(self) -> Iterator[c_void_p]:
        """Lends the C struct that holds one game in progress."""
        try:
            machine = self._idle.pop()
        except IndexError:
            machine = c_void_p(self.dll.rw_new())
        if not machine:
            raise MemoryError
        try:
            yield machine
        finally:
            self._idle.append(machine)

    def pack(self, slots: Slots) -> array[int]:
        """Slots as the 64-bit numbers that C reads: a list is its length, then its items."""
        packed: list[int] = []
        try:
            for is_list, value in zip(self._is_list, slots, strict=False):
                if is_list:
                    packed.append(len(value))
                    packed += value
                else:
                    packed.append(NONE if value is None else value)
            return array("q", packed)
        except (TypeError, OverflowError):
            raise Unfit from None

    def load(self, machine: c_void_p, slots: Slots) -> None:
        """Puts slots into a machine. Raises Unfit if they are too large for it."""
        packed = self.pack(slots)
        if not self.dll.rw_load(machine, packed.buffer_info()[0]):
            raise Unfit

    def save(self, machine: c_void_p) -> Slots:
        """A machine's slots, as Python holds them."""
        packed = array("q", [0]) * self.dll.rw_save(machine, None)
        self.dll.rw_save(machine, packed.buffer_info()[0])
        slots: Slots
        numbers, slots, at = packed.tolist(), [], 0
        for is_list in self._is_list:
            value, at = numbers[at], at + 1
            if is_list:
                slots.append(tuple(numbers[at : at + value]))
                at += value
            else:
                slots.append(None if value == NONE else value)
        return [*slots, None, None]

    def failure(self, machine: c_void_p) -> Exception:
        """Why the last call on this machine failed."""
        number = self.dll.rw_fault(machine)
        return Unfit() if number < 0 else Halted(self.faults[number])


class Build:
    """Builds one Library at most once. If `required`, a failure raises instead of warning."""

    def __init__(self, program: ir.Program, extra: str, required: bool) -> None:
        self._program, self._extra, self._required = program, extra, required
        # By process, since a fork inherits a held lock but not the thread that would free it.
        self._locks: dict[int, threading.Lock] = {}
        self._failure = ""
        self.library: Library | None = None

    def _run(self, lock: threading.Lock) -> None:
        with lock:
            if not (self.library or self._failure):
                try:
                    self.library = Library(self._program, self._extra)
                except BuildFailed as failure:
                    self._failure = str(failure)

    def get(self, wait: bool) -> Library | None:
        """The library, or None. Without `wait`, a build is started in the background."""
        if self.library is None:
            lock = self._locks.setdefault(os.getpid(), fresh := threading.Lock())
            if wait:
                self._run(lock)
            elif lock is fresh:
                threading.Thread(target=self._run, args=(lock,), daemon=True).start()
        if self._failure:
            cure = "" if self._failure == _TOO_LARGE else f" {build.cure()}"
            if self._required:
                raise RuntimeError(f"{self._failure}{cure}")
            if wait:
                tell_once(f"{self._failure} Games run in Python, which is slower.{cure}")
        return self.library


def tell_once(text: str) -> None:
    """Warns once in a run. A worker process leaves that to its parent."""
    import multiprocessing

    if not multiprocessing.parent_process() and _told.acquire(blocking=False):
        print(text, file=sys.stderr)
