"""The `learned` bot at a real table."""

from __future__ import annotations

import ctypes
from collections import defaultdict

from ...machine.decisions.answers import Answer
from ...machine.decisions.decision import Decision
from ...machine.game import Game
from ...machine.native import Unfit, tell_once
from ...machine.views.view import View
from ..chance import move_key
from ..search.policies import search
from ..search.sequential_halving import Budget
from . import recipe
from .cache import learn
from .native import Unavailable, tables_of
from .network import Network
from .views import answer_at, seated

_MOST_FOLLOWED = 20_000  # series of picks, to list one decision's answers
_MOST_PICKS = 512  # NET_PICKS in c/network.h


def say_why_not(reason: Unavailable) -> None:
    """Tells the user, once in a run, that `search` stands in."""
    tell_once(f"The learned bot cannot learn this game, so search plays for it. {reason}")


def _network(game: Game, effort: float | None) -> Network | None:
    try:
        return learn(game, effort)
    except Unavailable as reason:
        say_why_not(reason)
        return None


def learned(view: View, decision: Decision, seed: int, budget: Budget) -> Answer:
    """Draws each pick by the network's odds. It learns the game first, unless that is cached."""
    if network := _network(view.game, budget.effort):
        tables = tables_of(view.game)
        try:
            with seated(view, tables, move_key(seed, view)) as table:
                action = tables.dll.view_decide(table, network.address, recipe.SHARPNESS)
                if action >= 0:
                    return answer_at(view, tables, table, action)
        except Unfit:
            pass
    return search(view, decision, seed, budget)  # which also reports a rule that fails


def odds(view: View, effort: float | None) -> dict[Answer, float] | None:
    """How likely `learned` is to give each answer; None if `search` would answer for it.

    Raises ValueError if there are too many ways to answer.
    """
    if not (network := _network(view.game, effort)):
        return None
    tables, found = tables_of(view.game), defaultdict[Answer, float](float)
    chances, action = (ctypes.c_float * _MOST_PICKS)(), ctypes.c_int()
    waiting: list[tuple[tuple[int, ...], float]] = [((), 1.0)]
    try:
        with seated(view, tables, move_key(0, view)) as table:
            for places, chance in waiting:
                path = (ctypes.c_int * len(places))(*places)
                asked = (table, network.address, recipe.SHARPNESS, path, len(places))
                count = tables.dll.view_follow(*asked, chances, ctypes.byref(action))
                if count < 0:
                    return None
                if not count:
                    found[answer_at(view, tables, table, action.value)] += chance
                total = sum(chances[:count])
                waiting += [((*places, at), chance * chances[at] / total) for at in range(count)]
                if len(waiting) > _MOST_FOLLOWED:
                    raise ValueError("This decision has too many answers to list. Use `choose`.")
    except Unfit:
        return None
    return found
