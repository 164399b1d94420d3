"""A bot with its seed and budget, and how one is made from its name."""

from __future__ import annotations

import math
import operator
import secrets
import time
from dataclasses import dataclass, field

from ..base.text import one_of
from ..machine.data import Move
from ..machine.decisions.answers import value_of
from ..machine.decisions.decision import Decision
from ..machine.internal import engine_of, question_of, solver_of, unseen_of
from ..machine.views.view import View
from .own import OWN_BOT, Plugin
from .registry import KINDS
from .search.sequential_halving import Budget

NAMES = tuple(KINDS)
CHOICES = one_of([*NAMES, "search:200", "FILE.py:CLASS"])  # for help texts and messages


@dataclass(frozen=True)
class Bot:
    """A built-in bot keeps nothing between moves, so it may serve any seat, game or thread."""

    name: str
    seed: int
    iterations: int | None = None
    seconds: float | None = None
    _plugin: Plugin | None = field(default=None, repr=False)

    def choose(self, view: View) -> Move:
        """A legal value for `view.decision`."""
        budget = Budget(self.iterations, self.seconds and time.monotonic() + self.seconds)
        if not isinstance(view, View):
            raise TypeError("A bot chooses from a View, such as `state.view(seat)`.")
        if view.decision is None:
            raise ValueError("This seat has nothing to decide just now.")
        # The View's own Decision has scratch space, which another thread may be using.
        question = question_of(view.decision)
        decision = Decision(engine_of(view.game), question, unseen_of(view).slots)
        if self._plugin:  # a playtest asks no bot that can only pass, and a replay must match it
            return self._plugin.choose(view, decision) if solver_of(decision).legal else None
        return value_of(question, KINDS[self.name].policy(view, decision, self.seed, budget))


def built_in(spec: str) -> tuple[str, int | None]:
    """The name and iterations in a spec such as `search:200`. Runs no file. Raises ValueError."""
    name, colon, budget = spec.strip().partition(":")
    if name not in KINDS:
        raise ValueError(f"There is no bot '{spec}'. Use {CHOICES}.")
    if colon and not KINDS[name].iteration_cost:
        raise ValueError(f"The {name} bot does not think, so it takes no budget. Write `{name}`.")
    if colon and not (budget.isascii() and budget.isdigit() and len(budget) < 13 and int(budget)):
        raise ValueError(
            f"{budget!r} is not a budget. Give a number of iterations, as in {name}:200."
        )
    return name, int(budget) if colon else None


def create(
    spec: str, seed: int | None = None, iterations: int | None = None, seconds: float | None = None
) -> Bot:
    """Makes one of `NAMES`, or runs `FILE.py:CLASS`; `search:200` sets the iterations a move.

    With `seconds` as well, a bot stops at whichever limit comes first. Raises ValueError.
    """
    own = OWN_BOT.fullmatch(str(spec).strip())
    name, budget = (own[0], None) if own else built_in(str(spec))
    iterations = budget or iterations
    if iterations is not None and (type(iterations) is not int or iterations < 1):
        raise ValueError(f"iterations is a whole number from 1 up, not {iterations!r}.")
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise ValueError(f"seconds is a number above 0, not {seconds!r}.")
    seed = secrets.randbits(48) if seed is None else operator.index(seed)
    offered = {"seed": seed, "iterations": iterations, "seconds": seconds}
    return Bot(name, seed, iterations, seconds, own and Plugin(own[1], own[2] or "", offered))
