"""What a table says of the teams that one seat knows."""

from __future__ import annotations

from .scene import Scene
from .theme import spoken


def _teams(scene: Scene, seat: int | None) -> list[str]:
    players, teams = len(scene.theme.names), scene.view.get("teams", {})
    return [name for name, seats in teams.items() if seat in seats and len(seats) < players]


def teams_of(scene: Scene, seat: int) -> str:
    """The teams that a seat is known to be in, in words. A team of everyone is left out."""
    return ", ".join(map(spoken, _teams(scene, seat)))


def is_ally(scene: Scene, seat: int) -> bool:
    """Whether another seat is known to be on the viewer's side."""
    own = _teams(scene, scene.theme.me)[:1]
    return seat != scene.theme.me and bool(own) and _teams(scene, seat)[:1] == own
