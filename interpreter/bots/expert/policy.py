"""The `expert` bot at a real table."""

from __future__ import annotations

import math
import time
from typing import NamedTuple

from ...base import rng
from ...machine.data import Move
from ...machine.decisions.answers import Answer, value_of
from ...machine.decisions.decision import Decision
from ...machine.internal import engine_of, fork_of, question_of, unseen_of
from ...machine.native import Unfit
from ...machine.views.view import View
from ..candidates import every_answer
from ..chance import key_for
from ..learning.cache import learn
from ..learning.native import Unavailable
from ..learning.network import Network
from ..learning.policy import say_why_not
from ..search.endgame import Prover, is_open_duel
from ..search.policies import search
from ..search.sequential_halving import MOST, Budget
from . import tuning
from .beliefs import Beliefs
from .native import expert_tables, is_short, playouts
from .priors import leanings, policy_odds
from .trial import Trial

_PROVING = 0.1  # the share of a time limit that is kept for the endgame prover


class Verdict(NamedTuple):
    """An answer, and how likely it is to do better than the next best."""

    answer: Answer
    confidence: float


def expert(view: View, decision: Decision, seed: int, budget: Budget) -> Answer:
    """The answer of the guided search. It learns the game first, unless that is cached."""
    try:
        started, network = time.monotonic(), learn(view.game, budget.effort)
        assert network
        expert_tables(view.game)
        deadline = budget.deadline and budget.deadline + time.monotonic() - started
        return consider(view, decision, network, seed, budget._replace(deadline=deadline)).answer
    except Unavailable as reason:
        say_why_not(reason)
    except Unfit:
        pass
    return search(view, decision, seed, budget)  # which also reports a rule that fails


def advise(view: View, network: Network, seed: int, seconds: float) -> tuple[Move, float]:
    """A hint: the best move that it finds, and its confidence. Raises Unfit."""
    assert view.decision is not None
    question = question_of(view.decision)
    decision = Decision(engine_of(view.game), question, unseen_of(view).slots)
    budget = Budget(None, time.monotonic() + seconds)
    answer, confidence = consider(view, decision, network, seed, budget, mixes=False)
    return value_of(question, answer), confidence


def _temper(view: View, network: Network, is_open: bool) -> tuning.Temper:
    if is_open or view.game.players == 1:
        return tuning.OPEN
    if is_short(view.game, network):
        return tuning.BLUFFING
    return tuning.GUARDED if fork_of(view) is None else tuning.SEALED


def consider(
    view: View, decision: Decision, network: Network, seed: int, budget: Budget, mixes: bool = True
) -> Verdict:
    """Searches with that network. Unless it `mixes`, it gives its best answer. Raises Unfit."""
    listed = every_answer(decision, tuning.LISTED)
    if listed and len(listed) == 1:
        return Verdict(listed[0], 1.0)
    key, deadline = key_for(seed, view), budget.deadline
    iterations = budget.iterations or (math.inf if deadline else tuning.USUAL_ITERATIONS)
    is_open = not engine_of(view.game).veiled and fork_of(view) is None
    mixing, reserve = _temper(view, network, is_open) if mixes else tuning.FRANK
    if deadline and is_open_duel(view):
        deadline -= _PROVING * (deadline - time.monotonic())
    with playouts(view, network, rng.word(key, 0), grows_tree=is_open) as search:
        beliefs = Beliefs(view, search, rng.word(key, 1), iterations, deadline)
        favoured = leanings(policy_odds(search, listed, rng.word(key, 2)), mixing, rng.word(key, 3))
        trial = Trial(search, beliefs, favoured, reserve)
        ranked = trial.ranking(iterations, deadline, may_settle=not is_open)
    best = ranked[0]
    if is_open_duel(view):
        best = Prover(view, int(min(iterations, MOST)), budget.deadline).first_safe(ranked)
    rival = next((other for other in ranked if other != best), None)
    return Verdict(best, trial.confidence(best, rival) if rival else 1.0)
