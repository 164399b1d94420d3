"""All that a table asks of a game. It is plain data both ways, so the game may be elsewhere."""

from __future__ import annotations

import threading
from typing import Protocol

from ..machine.data import (
    Description,
)
from ..present.data import Hint, Snapshot
from ..present.forms.form import FormTarget


class Connection(FormTarget, Protocol):
    """A seat's link to its game. A refusal is an IllegalMove, in words for the player.

    The last three methods are for several people at one keyboard, and by default there is one.
    """

    description: Description
    news: threading.Event  # set whenever there may be a new snapshot
    has_chat: bool = False

    def snapshot(self) -> Snapshot:
        """The latest. It never waits."""

    def wait(self, timeout: float) -> bool:
        """Waits for news since the last call. False if there was none in time."""
        if has_news := self.news.wait(timeout):
            self.news.clear()
        return has_news

    def ready(self) -> None:
        """The player has read the opening. A hosted clock waits for this."""
        return None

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
