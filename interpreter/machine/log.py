"""The list in which a game's events are kept."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar, overload

from .position import Chain, unchain

T = TypeVar("T")


class Log(Sequence[T]):
    """A list whose copies share their past, so that work at its end never depends on its length.

    Reaching an entry costs as much as its distance from the end.
    """

    __slots__ = ("_chain", "_size")

    def __init__(self, entries: Iterable[T] = ()) -> None:
        self._chain: Chain[T] = None
        self._size = 0
        self.extend(entries)

    def append(self, entry: T) -> None:
        """Adds an entry, to this copy alone."""
        self._chain, self._size = (self._chain, entry), self._size + 1

    def extend(self, entries: Iterable[T]) -> None:
        """Adds entries, to this copy alone."""
        for entry in entries:
            self.append(entry)

    def pop(self) -> T:
        """Takes the last entry off this copy."""
        if self._chain is None:
            raise IndexError("The log is empty.")
        (self._chain, entry), self._size = self._chain, self._size - 1
        return entry

    def copy(self) -> Log[T]:
        """A log that can change without changing this one."""
        twin: Log[T] = Log()
        twin._chain, twin._size = self._chain, self._size
        return twin

    def first(self, count: int) -> Log[T]:
        """A copy with at most that many of the earliest entries."""
        start = self.copy()
        while start._size > count:
            start.pop()
        return start

    def in_common(self, other: Log[T]) -> int:
        """How many entries the two start with alike. It stops looking where they share a past."""
        ours, theirs = self.first(other._size), other.first(self._size)
        alike = ours._size
        while ours._chain is not theirs._chain:
            one, another = ours.pop(), theirs.pop()
            if one is not another and one != another:
                alike = ours._size
        return alike

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        return iter(unchain(self._chain))

    def __reversed__(self) -> Iterator[T]:
        rest = self.copy()
        while rest:
            yield rest.pop()

    @overload
    def __getitem__(self, where: int) -> T: ...

    @overload
    def __getitem__(self, where: slice) -> list[T]: ...

    def __getitem__(self, where: int | slice) -> T | list[T]:
        if not isinstance(where, slice):
            return self.first(range(self._size)[where] + 1).pop()
        start, stop, step = where.indices(self._size)
        if step != 1:
            return list(self)[where]
        return unchain(self.first(stop)._chain, self.first(min(start, stop))._chain)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Log):
            return self._size == other._size == self.in_common(other)
        return isinstance(other, list) and list(self) == other

    def __reduce__(self) -> tuple[type[Log[T]], tuple[list[T]]]:
        return Log, (list(self),)  # pickle would recurse along the chain

    def __repr__(self) -> str:
        return f"Log({list(self)!r})"


def as_log(entries: Sequence[T]) -> Log[T]:
    """The entries as a Log: the same one, if they are in one already."""
    return entries if isinstance(entries, Log) else Log(entries)
