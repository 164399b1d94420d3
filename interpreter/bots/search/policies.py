"""The bots that simulate games: `greedy` looks one round ahead, and `search` to the end."""

from __future__ import annotations

import time
from contextlib import suppress

from ...base import rng
from ...machine.decisions.answers import Answer
from ...machine.decisions.decision import Decision
from ...machine.internal import backend_of, engine_of
from ...machine.native import Unfit
from ...machine.views.view import View
from ..candidates import candidates
from ..chance import key_for
from .endgame import Prover, is_open_duel
from .native import library_for, native_simulation
from .plan import Plan
from .sequential_halving import MOST, Budget, SequentialHalving, field_for
from .simulation import PythonSimulation

GREEDY_ITERATIONS, _GREEDY_CANDIDATES = 160, 32
_CANDIDATES, _MOST_CANDIDATES = 64, 512
_HORIZON, _HORIZON_WITH_ESTIMATE = 400, 60  # decisions
_PROVING = 0.1  # the share of a time limit that is kept for the endgame prover


def greedy(view: View, decision: Decision, seed: int, budget: Budget) -> Answer:
    """The answer that stands best once every other seat has made a random decision."""
    key, budget = (
        key_for(seed, view),
        Budget(budget.iterations or GREEDY_ITERATIONS, budget.deadline),
    )
    answers = _shortlist(decision, _GREEDY_CANDIDATES, key, budget)
    plan = Plan(view, answers, rng.word(key, 1), view.game.players - 1, grows_tree=False)
    return _ranked(plan, budget)[0]


def search(view: View, decision: Decision, seed: int, budget: Budget) -> Answer:
    """The answer that does best in a tree search, unless it is proved to lose."""
    key, iterations, deadline = key_for(seed, view), budget.iterations, budget.deadline
    most = min(max((iterations or 0) // 32, _CANDIDATES), _MOST_CANDIDATES)
    answers = _shortlist(decision, most, key, budget)
    has_estimate = "estimate" in engine_of(view.game).program.named
    horizon = _HORIZON_WITH_ESTIMATE if has_estimate else _HORIZON
    plan = Plan(view, answers, rng.word(key, 1), horizon, grows_tree=True)
    if len(answers) == 1 or not is_open_duel(view):
        return _ranked(plan, budget)[0]
    sooner = deadline and deadline - _PROVING * (deadline - time.monotonic())
    ranked = _ranked(plan, Budget(iterations, sooner))
    return Prover(view, min(iterations or MOST, MOST), deadline).first_safe(ranked)


def _shortlist(decision: Decision, most: int, key: int, budget: Budget) -> list[Answer]:
    most = field_for(budget.iterations, most) if budget.iterations else most
    return candidates(decision, most, rng.word(key, 0), budget.deadline)


def _ranked(plan: Plan, budget: Budget) -> list[Answer]:
    """The plan's answers, best first."""
    if len(plan.answers) == 1:
        return plan.answers
    # C and Python give the same move, so only a long search waits for the C compiler.
    game, is_large = plan.view.game, (budget.iterations or 0) > MOST
    wait = budget.deadline is None and (is_large or backend_of(game) == "native")
    if library := library_for(game, wait):
        with suppress(Unfit), native_simulation(library, plan, budget.deadline) as simulation:
            return SequentialHalving(simulation, plan.answers, budget).ranking()
    return SequentialHalving(
        PythonSimulation(plan, budget.deadline), plan.answers, budget
    ).ranking()
