"""Watching a saved game on the full screen."""

from __future__ import annotations

from rich.text import Text

from ...present.phrase import ACCENT, FAINT
from ...present.story.entry import Level
from ..plain.replay import Replay
from ..render.styles import LINE
from .screen import Key, TableScreen

_PACE = 0.7  # seconds a move
_STEPS = {"right": 1, "enter": 1, "left": -1, "down": 10, "up": -10, "end": 10**9, "home": -(10**9)}


class ReplayScreen(TableScreen):
    """The table, with a progress bar in place of the form."""

    def __init__(self, replay: Replay, ascii_only: bool = False, level: Level = "story") -> None:
        super().__init__(replay.description, ascii_only, level)
        self.replay, self._playing = replay, False

    def on_mount(self) -> None:
        """Shows the first step, and starts the timer that plays the others."""
        self._go(0)
        self.set_interval(_PACE, lambda: self._go(1) if self._playing else None)

    def _go(self, steps: int) -> None:
        replay, was = self.replay, self.replay.step
        replay.go(was + steps)
        self.take(replay.snapshot())
        self._playing &= replay.step < replay.last
        if self.scene and self.scene.view["over"] and steps > 0:
            self.show_result()
        self.draw()

    def press(self, key: str) -> None:
        """Steps, plays or changes seat."""
        if key in _STEPS:
            self._go(_STEPS[key])
        elif key == "space":
            self._playing = not self._playing
        elif key == "v":
            self.replay.next_seat()
            self._go(0)
        else:
            super().press(key)

    def own_keys(self) -> list[Key]:
        """The keys that move through the game."""
        return [
            ("left", "←", "back"),
            ("right", "→", "on"),
            ("space", "Space", "pause" if self._playing else "play"),
            ("end", "End", "result"),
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
