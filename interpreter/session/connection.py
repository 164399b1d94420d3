"""All that a table asks of a game. It is plain data both ways, so the game may be elsewhere."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from ..present.data import Field, Hint, Json, Snapshot


class Connection(Protocol):
    """A request that cannot be met raises IllegalMove, with the reason in words for the player.

    The methods without a body must be written. The others suit a seat at a hosted table.
    """

    description: dict[str, Json]
    has_chat: bool = False

    def snapshot(self) -> Snapshot:
        """The latest. It never waits."""

    def wait(self, timeout: float) -> bool:
        """Waits for news since the last call. False if there was none in time."""

    def field(self, partial: Mapping[str, Json], chosen: Sequence[Json] = ()) -> Field | None:
        """The next parameter after those in `partial`, or None if there are no more."""

    def submit(self, value: Json, question: str) -> None:
        """Answers. The next snapshot must no longer show that question."""

    def hint(self) -> Hint:
        """May take a second or two, so the full screen calls it from a thread."""

    def undo(self) -> None:
        """Takes back this seat's last move."""

    def say(self, text: str) -> str | None:
        """Adds a line to the chat. What it gives back is for this player alone to read."""
        raise NotImplementedError

    def others_due(self) -> list[int]:
        """Other seats at this keyboard that have something to decide."""
        return []

    def is_shared(self) -> bool:
        """Whether players at this keyboard have secrets from each other."""
        return False

    def sit(self, seat: int) -> None:
        """Hands the keyboard to one of `others_due`."""
        return None
