"""The built-in bots. To add one, write its policy and give it a line in `KINDS`."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from ..base import rng
from ..machine.decisions.answers import Answer
from ..machine.decisions.decision import Decision
from ..machine.decisions.solver import Solver
from ..machine.internal import knowledge_of, solver_of
from ..machine.views.view import View
from .candidates import candidates, every_answer
from .chance import Draws, key_for, nth_key
from .search.policies import GREEDY_ITERATIONS, greedy, search
from .search.sequential_halving import Budget

_LISTED, _SAMPLED = 5_000, 200  # the most answers that `uniform` lists, and else samples


class Policy(Protocol):
    """How a built-in bot plays. It keeps nothing between moves."""

    def __call__(self, view: View, decision: Decision, seed: int, budget: Budget) -> Answer:
        """A legal answer to `decision`, which is a private copy of the View's."""


class BotKind(NamedTuple):
    """What the commands, the table and the playtester know of a bot."""

    policy: Policy
    strength: str = ""  # its word in the game picker, which offers only the bots that have one
    iteration_cost: int = 0  # microseconds, for sizing a playtest; 0 if it takes no budget
    usual_iterations: int = 0  # likewise, when no budget is given
    learns: bool = False  # it needs the game's network

    @property
    def takes_effort(self) -> bool:
        """Whether the number after its name is an effort, and not iterations."""
        return self.learns and not self.iteration_cost


def random_answer(seed: int, solver: Solver, seat: int, choices: int) -> Answer:
    """The random bot's answer once its seat has made that many choices. It needs no View."""
    return solver.sample(Draws(nth_key(seed, seat, choices)).bits)


def _random(view: View, decision: Decision, seed: int, budget: Budget) -> Answer:
    return random_answer(seed, solver_of(decision), decision.seat, knowledge_of(view).choices)


def _uniform(view: View, decision: Decision, seed: int, budget: Budget) -> Answer:
    """Even among all answers, or among a sample of different ones if they cannot be listed."""
    key = key_for(seed, view)
    answers = every_answer(decision, _LISTED) or candidates(decision, _SAMPLED, key, None)
    return Draws(rng.word(key, 0)).choice(answers)


def _learned(view: View, decision: Decision, seed: int, budget: Budget) -> Answer:
    from .learning.policy import learned  # most runs never need the learner

    return learned(view, decision, seed, budget)


def _expert(view: View, decision: Decision, seed: int, budget: Budget) -> Answer:
    from .expert.policy import expert

    return expert(view, decision, seed, budget)


KINDS = {
    "random": BotKind(_random, "aimless"),
    "greedy": BotKind(greedy, "hasty", iteration_cost=3, usual_iterations=GREEDY_ITERATIONS),
    "search": BotKind(search, "strong", iteration_cost=10, usual_iterations=400),
    "uniform": BotKind(_uniform),
    "learned": BotKind(_learned, learns=True),
    "expert": BotKind(_expert, "strongest", iteration_cost=300, usual_iterations=400, learns=True),
}
