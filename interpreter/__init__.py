"""Rulewright: write tabletop games as rulebooks, then check, play and playtest them."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import bots
    from .base.diagnostics import RulebookError
    from .machine.decisions.decision import Decision
    from .machine.errors import GameFault, IllegalMove, SaveError
    from .machine.events import Event
    from .machine.game import Game, load
    from .machine.saves import restore
    from .machine.state import State
    from .machine.views.view import View

__all__ = [
    "Decision",
    "Event",
    "Game",
    "GameFault",
    "IllegalMove",
    "RulebookError",
    "SaveError",
    "State",
    "View",
    "bots",
    "load",
    "restore",
]

# Names are imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "Decision": ".machine.decisions.decision",
    "Event": ".machine.events",
    "Game": ".machine.game",
    "GameFault": ".machine.errors",
    "IllegalMove": ".machine.errors",
    "RulebookError": ".base.diagnostics",
    "SaveError": ".machine.errors",
    "State": ".machine.state",
    "View": ".machine.views.view",
    "load": ".machine.game",
    "restore": ".machine.saves",
}


def __getattr__(name: str) -> Any:
    if name == "bots":
        return importlib.import_module(".bots", __name__)
    if name in _HOMES:
        return getattr(importlib.import_module(_HOMES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
