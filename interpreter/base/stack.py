"""Room on Python's stack for the recursive passes, borrowed only while they run."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_DEPTH = 20_000  # enough for every pass, within the limits on nesting
_lock = threading.RLock()
_borrowed: list[int] = []  # the limit before each use that is still open


@contextmanager
def deep_stack() -> Iterator[None]:
    """Threads share one limit, so the last to leave puts it back. It is also a decorator."""
    with _lock:
        _borrowed.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_borrowed[-1], _DEPTH))
    try:
        yield
    finally:
        with _lock:
            sys.setrecursionlimit(_borrowed.pop())
