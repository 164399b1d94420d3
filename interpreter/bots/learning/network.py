"""A network's weights in C, and how they are written as bytes."""

from __future__ import annotations

import ctypes
import struct
import weakref
from array import array

from .native import network_library
from .recipe import Recipe

_HEAD = struct.Struct("<iq")  # rows, and decisions


class Network:
    """Owns a C `Network`, at `address`. With a recipe it has room to be trained as well."""

    def __init__(self, key: int = 0, recipe: Recipe | None = None) -> None:
        self.dll, self._is_trainer = network_library(), recipe is not None
        settings = array("f", recipe or ())
        self.address: int = self.dll.trainer_new(key, settings.buffer_info()[0] if recipe else None)
        if not self.address:
            raise MemoryError
        weakref.finalize(self, self.dll.trainer_free, self.address).atexit = False
        self.decisions = 0  # that it learned from, once learning is over

    def save(self, whole: bool = False) -> bytes:
        """The weights; if `whole`, with all that a trainer needs to go on."""
        rows: int = self.dll.trainer_rows(self.address)
        data = ctypes.create_string_buffer(
            self.dll.trainer_copy(self.address, None, rows, whole, 0)
        )
        self.dll.trainer_copy(self.address, data, rows, whole, 0)
        return _HEAD.pack(rows, self.decisions) + data.raw

    def load(self, data: bytes | None) -> bool:
        """Fills a new network from `save`, unless there is nothing or it has the wrong size."""
        if not data or len(data) < _HEAD.size:
            return False
        (rows, decisions), whole = _HEAD.unpack_from(data), self._is_trainer
        size = self.dll.trainer_copy(self.address, None, rows, whole, 1)
        if not size or size != len(data) - _HEAD.size:
            return False
        self.dll.trainer_copy(self.address, data[_HEAD.size :], rows, whole, 1)
        self.decisions = decisions
        return True
