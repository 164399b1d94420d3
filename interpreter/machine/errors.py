"""What can go wrong once a rulebook has loaded."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from ..base.source import Span
from ..compile.python.code import Halted
from ..model.expr import Fault

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")


class IllegalMove(ValueError):
    """An input that the rules do not allow just now. The state is unchanged."""


class UnmetCondition(IllegalMove):
    """A move that fails one of its decision's conditions, which is written at `span`."""

    span: Span


class SaveError(ValueError):
    """A saved game that cannot be opened."""


class BotError(ValueError):
    """A user's own bot could not be loaded, raised an exception or answered illegally."""


class GameFault(Exception):
    """A rule failed in play. `endless` is true if the game was stopped at a limit on its length."""

    def __init__(self, fault: Fault, seed: int | None = None) -> None:
        super().__init__(fault, seed)
        self.message, self.span, self.endless = fault.message, fault.span, fault.endless
        self.file, self.line, self.seed = fault.span.source.name, fault.span.line, seed

    def __str__(self) -> str:
        seed = "" if self.seed is None else f"\n  This was the game with seed {self.seed}."
        return f"{self.span}: {self.message}\n    {self.span.source_line.strip()}{seed}"


def guarded(seed: int | None, step: Callable[[*_Args], _T], *args: *_Args) -> _T:
    """Calls `step`, and raises any rule's failure as a GameFault that names this seed."""
    try:
        return step(*args)
    except (Halted, GameFault) as failure:
        raise GameFault(failure.args[0], seed) from None


class TooManyTried(Exception):
    """Listing a decision's answers has used up `Engine.tries_left`."""
