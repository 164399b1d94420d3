"""Watching a saved game on the full screen."""

from __future__ import annotations

import time

from rich.text import Text

from ...present.pace.playback import Playback
from ...present.pace.speed import FACTORS, Speed
from ...present.phrase import ACCENT, FAINT
from ...present.story.entry import Level
from ..plain.replay import Replay
from ..render.styles import LINE
from .paced import PacedScreen
from .screen import Key

_TICK, _MOVE = 0.05, 0.7  # seconds; the second is the least that a move is shown for
_STEPS = {"right": 1, "enter": 1, "left": -1, "down": 10, "up": -10, "end": 10**9, "home": -(10**9)}


class ReplayScreen(PacedScreen):
    """The table, with a progress bar in place of the form."""

    def __init__(
        self,
        replay: Replay,
        ascii_only: bool = False,
        level: Level = "story",
        speed: Speed = "normal",
    ) -> None:
        super().__init__(replay.description, ascii_only, level, speed)
        self.replay, self._playing, self._moved_at = replay, False, 0.0

    @property
    def waits(self) -> bool:
        """A game that is playing does not stop for a full log."""
        return not self._playing

    def on_mount(self) -> None:
        """Shows the first step, and starts the timer that plays the others."""
        self._jump(0)
        self.set_interval(_TICK, self._tick)

    def _tick(self) -> None:
        least = self._moved_at + _MOVE * FACTORS[self.speed]
        is_read = self._playing and not self.playback.seconds_left(self.speed)
        if is_read and (self.playback.upcoming or time.monotonic() >= least):
            self._step()

    def _step(self) -> None:
        """Goes on by a move, or by as much of a long one as is due or the log can hold."""
        replay = self.replay
        if not (self._playing and self.playback.upcoming):
            self.mark_read()
        if not self.playback.upcoming:
            replay.go(replay.step + 1)
            self._moved_at = time.monotonic()
        self.take(self.follow(replay.snapshot(), at_once=not self._playing))
        self._arrive(True)

    def _jump(self, steps: int) -> None:
        self.replay.go(self.replay.step + steps)
        snapshot = self.replay.snapshot()
        self.playback = Playback(self.game_theme, snapshot["view"]["events"])
        self.take(self.follow(snapshot))
        self.mark_read()
        self._arrive(steps > 0)

    def _arrive(self, is_onward: bool) -> None:
        self._playing &= self.replay.step < self.replay.last or self.is_holding
        if self.scene and self.scene.view["over"] and is_onward:
            self.show_result()
        self.draw()

    def press(self, key: str) -> None:
        """Steps, plays or changes seat."""
        if _STEPS.get(key) == 1:
            self._playing = False
            self._step()
        elif key in _STEPS:
            self._jump(_STEPS[key])
        elif key == "space":
            self._playing, self.is_full = not self._playing, False
        elif key == "s":
            self.change_speed()
        elif key == "v":
            self.replay.next_seat()
            self._jump(0)
        else:
            super().press(key)

    def own_keys(self) -> list[Key]:
        """The keys that move through the game."""
        return [
            ("left", "←", "back"),
            ("right", "→", "more" if self.is_holding else "on"),
            ("space", "Space", "pause" if self._playing else "play"),
            ("s", "s", self.speed) if self._playing else ("end", "End", "result"),
            ("v", "v", "view"),
        ]

    def form_lines(self, width: int, most: int) -> tuple[Text, list[Text]]:
        """The number of the move, and a progress bar."""
        replay, seat = self.replay, self.replay.seat
        done = width * replay.step // max(replay.last, 1)
        whose = (
            "all shown" if seat is None else f"as {self.game_theme.title('Player', seat)} saw it"
        )
        return Text("Replay"), [
            Text.assemble(f"Move {replay.step} of {replay.last}", (f", {whose}", FAINT)),
            Text.assemble(("█" * done, ACCENT), ("─" * (width - done), LINE)),
        ]
