"""What can go wrong once a rulebook has loaded."""

from __future__ import annotations

from ..model.expr import Fault


class IllegalMove(ValueError):
    """An input that the rules do not allow just now. The state is unchanged."""


class SaveError(ValueError):
    """A saved game that cannot be opened."""


class BotError(ValueError):
    """A user's own bot could not be loaded, raised an exception or answered illegally."""


class GameFault(Exception):
    """A rule failed in play. `endless` is true if the game was stopped at a limit on its length."""

    def __init__(self, fault: Fault, seed: int | None = None) -> None:
        super().__init__(fault, seed)
        self.message, self.span, self.endless, self.seed = (
            fault.message,
            fault.span,
            fault.endless,
            seed,
        )
        self.file, self.line = fault.span.source.name, fault.span.line

    def __str__(self) -> str:
        seed = "" if self.seed is None else f"\n  This was the game with seed {self.seed}."
        return f"{self.span}: {self.message}\n    {self.span.source_line.strip()}{seed}"
