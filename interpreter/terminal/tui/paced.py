"""A full screen that tells the story no faster than it can be read."""

from __future__ import annotations

from rich.text import Text

from ...machine.data import Description
from ...present.data import Snapshot
from ...present.pace.playback import Playback
from ...present.pace.speed import WAITING_SPEEDS, Speed, next_speed
from ...present.phrase import ACCENT, FAINT, GOOD
from ...present.story.entry import Level
from ..render.log import log_lines
from .screen import Key, TableScreen


class PacedScreen(TableScreen):
    """Shows a Playback. Before an unread line would leave the log, it waits for a key."""

    def __init__(
        self, description: Description, ascii_only: bool, level: Level, speed: Speed
    ) -> None:
        super().__init__(description, ascii_only, level)
        self.speed, self.playback = speed, Playback(self.game_theme)
        self.is_full = False  # nothing more is shown until a key is pressed
        self.has_news = False  # something that took time to read has come since the last key

    @property
    def is_holding(self) -> bool:
        """Whether there is more to read before the game as it stands."""
        return self.is_full or self.playback.upcoming is not None

    @property
    def is_due(self) -> bool:
        """Whether it is time for the next beat."""
        is_ready = self.playback.upcoming is not None and not self.is_full
        return is_ready and not self.playback.seconds_left(self.speed)

    @property
    def waits(self) -> bool:
        """Whether a full log waits for a key."""
        return self.speed in WAITING_SPEEDS

    def follow(self, latest: Snapshot, at_once: bool = False) -> Snapshot:
        """What to show now: as far as is due, or `at_once` as far as the log has room."""
        playback, theme = self.playback, self.game_theme
        theme.names, theme.me = latest["names"], latest["view"]["seat"]
        playback.offer(latest, self.level)
        if self.speed == "instant" or playback.is_hurried:
            playback.skip()
            self.is_full = False
        unread = self.unread_rows() if playback.upcoming else 0
        while (beat := playback.upcoming) and (self.is_due or (at_once and not self.is_full)):
            rows = self.rows_for(log_lines(beat.entries))
            if rows and unread and unread + rows > self.log_capacity and (self.waits or at_once):
                self.is_full = self.waits
                break
            playback.advance()
            unread, self.has_news = unread + rows, self.has_news or beat.seconds > 0
        return playback.shown()

    def mark_read(self) -> None:
        """The player has read all that is in the log."""
        self.read[self.game_theme.me], self.story.back = len(self.story.lines), 0
        self.is_full = self.has_news = False
        self.playback.release()

    def change_speed(self) -> None:
        """Goes to the next speed, and says so."""
        self.speed = next_speed(self.speed)
        self.is_full &= self.waits
        self.message = Text(f"Speed: {self.speed}.", GOOD)

    def holding_keys(self) -> list[Key]:
        """The keys that matter while the story is being told."""
        return [("space", "Space", "more"), ("escape", "Esc", "skip"), ("s", "s", self.speed)]

    def holding_lines(self, then: str) -> tuple[Text, list[Text]]:
        """In place of the form. `then` says what comes once the story has caught up."""
        if not self.is_full:
            return Text("Meanwhile"), [Text("Space hurries, and Esc skips.", FAINT)]
        what = "more" if self.playback.upcoming else then
        return Text("Read on"), [Text.assemble(("▸ Space: ", f"bold {ACCENT}"), what)]
