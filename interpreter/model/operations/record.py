"""The `Operation` record: all that the checker, the optimiser and the back ends need to know."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple, Protocol

from ...base import limits
from ..types import Datum

Items = tuple[int, ...]


class Failed(Exception):
    """An operation has no result. The caller knows which line to blame."""


class Range(NamedTuple):
    """The least and greatest that a number can be. `high` is below `low` if it has no value."""

    low: int
    high: int


ANY = Range(-limits.LARGEST_NUMBER, limits.LARGEST_NUMBER)


def around(numbers: Iterable[int]) -> Range:
    """The smallest range that holds these numbers."""
    found = list(numbers)
    return Range(min(found, default=ANY.high), max(found, default=ANY.low))


def union(ranges: Iterable[Range]) -> Range:
    """The smallest range that holds these ranges."""
    return around(end for part in ranges if part.low <= part.high for end in part)


class Operand(Protocol):
    """What is known about an argument before play."""

    @property
    def values(self) -> Range:
        """The range of a number, or of a list's items."""

    @property
    def length(self) -> int:
        """The most items in a list."""


def like_first(first: Operand, *rest: Operand) -> Range:
    """The range of a result that comes from the first operand."""
    return first.values


@dataclass(frozen=True)
class Scalar:
    """A result that is a number, a member or none. `values` takes an Operand for each argument."""

    values: Callable[..., Range]


@dataclass(frozen=True)
class NewList:
    """A list, with its items' range and its greatest length. C sizes an array by that length."""

    values: Callable[..., Range]
    length: Callable[..., int]


@dataclass(frozen=True)
class Sublist:
    """A list of the first operand's items, none more often than it is there."""

    order: Literal["kept", "sorted", "changed"]
    whole: bool = False  # no item is left out
    distinct: bool = False  # no item comes twice
    values = staticmethod(like_first)

    @staticmethod
    def length(first: Operand, *rest: Operand) -> int:
        """The most items in the result."""
        return first.length


YES_OR_NO = Scalar(lambda *_: Range(0, 1))


@dataclass(frozen=True)
class Builtin:
    """How a rulebook calls an operation. Its first argument is a list of any kind.

    `list` and `item` stand for that kind, and an `item` may be none.
    """

    name: str
    then: tuple[Literal["list", "item", "number"], ...]  # the further arguments
    gives: Literal["list", "item", "number", "number or none", "flag"]


@dataclass(frozen=True)
class Operation:
    """One operation. A fact has a default only where that default is always safe.

    `python` and `c` are templates, in which {0}, {1}... are the arguments. A board operation
    gets the board as one more argument, before the others.

    In C, a list argument stands for `items, length`. An operation that gives a list writes it
    to {out} and gives its length. {spare} is scratch space: room for the longest list, or four
    numbers for each place of a board. To fail, either set `c_fails_if` or pass `m` and {fault}
    to a function that calls `rw_fail`.
    """

    name: str
    meaning: Callable[..., Datum] | None  # None if it needs the running game
    gives: Scalar | NewList | Sublist
    _: KW_ONLY
    can_fail: bool  # whether `meaning` may raise Failed
    c: str | None  # None if the compiler has code of its own for it
    c_fails_if: str = ""
    python: str = ""  # a quicker form than a call of `meaning`, for where it cannot fail
    # For each argument, whether the result rises (1) or falls (-1) as that grows; 0 if neither.
    # The last entry holds for any further arguments.
    monotonicity: tuple[Literal[-1, 0, 1], ...] = (0,)
    builtin: Builtin | None = None


def reused(template: str, place: int) -> bool:
    """Whether a template writes this argument twice, so that it needs a variable."""
    return template.count(f"{{{place}}}") > 1
