"""A rulebook's own strategies, as bots."""

from __future__ import annotations

from collections.abc import Iterable

from ..compile import ir
from ..machine.decisions.answers import Answer
from ..machine.game import Game
from ..machine.internal import engine_of, unseen_of
from ..machine.views.view import View
from .chance import Draws, move_key


def strategy_named(spec: str, games: Iterable[Game]) -> str | None:
    """The name as one of these games spells it, if it has such a strategy."""
    names = (name for game in games for name in game.strategies)
    return next((name for name in names if name.casefold() == spec.strip().casefold()), None)


def bot_behind(spec: str, game: Game) -> str:
    """The bot that a strategy falls back on. Any other bot is given back as it is."""
    name = strategy_named(spec, [game])
    return engine_of(game).rules.playbook.strategies[name].fallback if name else spec


def preferred(name: str, view: View, question: ir.Question, seed: int) -> Answer | None:
    """The strategy's answer, from the View alone, or None if it has no preference."""
    bits = Draws(move_key(seed, view)).bits
    return engine_of(view.game).playbook.prefers(name, question, unseen_of(view).slots, bits)
