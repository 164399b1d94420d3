"""Standard input, a line at a time, without ever blocking the clock."""

from __future__ import annotations

import queue
import sys
import threading

_LONGEST = 4096  # bytes of a line that are kept


class Lines:
    """Reads in a thread of its own, and only when a line is wanted."""

    def __init__(self) -> None:
        self._lines: queue.Queue[str | None] = queue.Queue(maxsize=1)
        self._wanted = threading.Semaphore(0)
        self._asked, self._unread = False, b""
        threading.Thread(target=self._run, daemon=True).start()

    def read(self, timeout: float) -> str | None:
        """None if no line came in time. Raises EOFError at the end of input."""
        if not self._asked:
            self._asked = True
            self._wanted.release()
        try:
            line = self._lines.get(timeout=timeout)
        except queue.Empty:
            return None
        self._asked = False
        if line is None:
            raise EOFError
        return line

    def discard_typing(self) -> None:
        """Drops a line that has been begun at a terminal."""
        if sys.platform != "win32" and sys.stdin.isatty():
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)

    def _run(self) -> None:
        while self._wanted.acquire():
            try:
                self._lines.put(self._next())
            except (OSError, ValueError, AttributeError):  # closed, or never there
                self._lines.put(None)

    def _next(self) -> str | None:
        try:
            descriptor = sys.stdin.fileno()
        except OSError:  # a script has put text in its place
            return sys.stdin.readline() or None
        # Python's own buffer would hold a lock at exit, if this thread were waiting in it.
        # The raw stream under it has none, and gives UTF-8 from a Windows console.
        with open(descriptor, "rb", buffering=0, closefd=False) as stream:
            while b"\n" not in self._unread and (more := stream.read(_LONGEST)):
                self._unread = self._unread[:_LONGEST] + more
        line, ended, self._unread = self._unread.partition(b"\n")
        text = line.decode(sys.stdin.encoding or "utf-8", "replace").removeprefix("\ufeff")
        return text.removesuffix("\r") if line or ended else None
