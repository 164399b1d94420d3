"""The bots, and the names by which they are made."""

from __future__ import annotations

import math
import operator
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass

from ..base import rng
from ..machine.decisions.answers import Answer, value_of
from ..machine.decisions.decision import Decision
from ..machine.internal import (
    backend_of,
    engine_of,
    knowledge_of,
    question_of,
    solver_of,
    unseen_of,
)
from ..machine.native import Unfit
from ..machine.values import Json
from ..machine.views.view import View
from .candidates import candidates
from .chance import Draws, key_for
from .search.endgame import Prover, is_open_duel
from .search.native import library_for, native_simulation
from .search.plan import Plan
from .search.sequential_halving import MOST, Budget, SequentialHalving, field_for
from .search.simulation import PythonSimulation

NAMES = ("random", "greedy", "search")
_GREEDY_ITERATIONS, _GREEDY_CANDIDATES = 160, 32
_CANDIDATES, _MOST_CANDIDATES = 64, 512
_HORIZON, _HORIZON_WITH_ESTIMATE = 400, 60  # decisions
_PROVING = 0.1  # the share of a time limit that is kept for the endgame prover


@dataclass(frozen=True)
class Bot:
    """Keeps nothing between moves, so one bot may serve any seat of any game, in any thread."""

    name: str
    seed: int
    iterations: int | None = None
    seconds: float | None = None

    def choose(self, view: View) -> Json:
        """A legal value for `view.decision`."""
        deadline = None if self.seconds is None else time.monotonic() + self.seconds
        if not isinstance(view, View):
            raise TypeError("A bot chooses from a View, such as `state.view(seat)`.")
        if view.decision is None:
            raise ValueError("This seat has nothing to decide just now.")
        # The View's own Decision has scratch space, which another thread may be using.
        decision = Decision(engine_of(view.game), question_of(view.decision), unseen_of(view).slots)
        if self.name == "random":
            choices = knowledge_of(view).choices
            return value_of(question_of(decision), random_answer(self.seed, decision, choices))
        return value_of(question_of(decision), self._think(view, decision, deadline))

    def _think(self, view: View, decision: Decision, deadline: float | None) -> Answer:
        key = key_for(self.seed, view)
        named, searches = engine_of(view.game).program.named, self.name == "search"
        if searches:
            iterations = self.iterations
            most = min(max((iterations or 0) // 32, _CANDIDATES), _MOST_CANDIDATES)
            horizon = _HORIZON_WITH_ESTIMATE if "estimate" in named else _HORIZON
        else:
            iterations = self.iterations or _GREEDY_ITERATIONS
            most, horizon = _GREEDY_CANDIDATES, view.game.players - 1
        most = field_for(iterations, most) if iterations else most
        answers = candidates(decision, most, rng.word(key, 0), deadline)
        if len(answers) == 1:
            return answers[0]
        plan = Plan(view, answers, rng.word(key, 1), horizon, grows_tree=searches)
        if not (searches and is_open_duel(view)):
            return answers[_ranking(plan, Budget(iterations, deadline))[0]]
        sooner = deadline and deadline - _PROVING * (self.seconds or 0)
        ranked = [answers[place] for place in _ranking(plan, Budget(iterations, sooner))]
        return Prover(view, min(iterations or MOST, MOST), deadline).first_safe(ranked)


def random_answer(seed: int, decision: Decision, choices: int) -> Answer:
    """The random bot's answer once its seat has made that many choices. It needs no View."""
    key = rng.word(rng.word(rng.stream_key(seed, "bot"), decision.seat), choices)
    return solver_of(decision).sample(Draws(key).bits)


def _ranking(plan: Plan, budget: Budget) -> list[int]:
    # Both back ends give the same move, so a build is waited for only where it must pay.
    game, is_large = plan.view.game, (budget.iterations or 0) > MOST
    wait = budget.deadline is None and (is_large or backend_of(game) == "native")
    if library := library_for(game, wait):
        with suppress(Unfit), native_simulation(library, plan) as simulation:
            return SequentialHalving(simulation, len(plan.answers), budget).ranking()
    return SequentialHalving(
        PythonSimulation(plan, budget.deadline), len(plan.answers), budget
    ).ranking()


def create(
    spec: str, seed: int | None = None, iterations: int | None = None, seconds: float | None = None
) -> Bot:
    """Makes `random`, `greedy` or `search`; `search:200` sets the iterations for each move.

    With `seconds` as well, a bot stops at whichever limit comes first. Raises ValueError.
    """
    name, colon, budget = str(spec).strip().partition(":")
    if name not in NAMES:
        raise ValueError(f"There is no bot {name!r}. Use random, greedy, search or search:200.")
    if colon and name == "random":
        raise ValueError("The random bot does not think, so it takes no budget. Write `random`.")
    if colon:
        if not (budget.isascii() and budget.isdigit() and len(budget) < 13 and int(budget)):
            raise ValueError(
                f"{budget!r} is not a budget. Give a number of iterations, as in {name}:200."
            )
        iterations = int(budget)
    if iterations is not None and (type(iterations) is not int or iterations < 1):
        raise ValueError(f"iterations is a whole number from 1 up, not {iterations!r}.")
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise ValueError(f"seconds is a number above 0, not {seconds!r}.")
    seed = secrets.randbits(48) if seed is None else operator.index(seed)
    return Bot(name, seed, iterations, seconds)
