"""The speeds at which a story can be told."""

from __future__ import annotations

from typing import Literal

Speed = Literal["slow", "normal", "fast", "instant"]
FACTORS: dict[Speed, float] = {"slow": 1.8, "normal": 1, "fast": 0.35, "instant": 0}
SPEEDS = tuple(FACTORS)
WAITING_SPEEDS = ("slow", "normal")  # at these, an unread line never leaves the screen by itself


def next_speed(speed: Speed) -> Speed:
    """One step faster, and after the fastest, the slowest."""
    return SPEEDS[(SPEEDS.index(speed) + 1) % len(SPEEDS)]
