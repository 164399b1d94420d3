"""A bot with its seed and budget, and how one is made from its name."""

from __future__ import annotations

import math
import operator
import re
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..base.text import one_of
from ..compile import ir
from ..machine.data import Move
from ..machine.decisions.answers import value_of
from ..machine.decisions.decision import Decision
from ..machine.game import STRATEGY_NAMES
from ..machine.internal import engine_of, question_of, solver_of, unseen_of
from ..machine.views.view import View
from .own import OWN_BOT, Plugin
from .registry import KINDS
from .search.sequential_halving import Budget
from .strategies import bot_behind, preferred, strategy_named

_MOST_EFFORT = 10_000
NAMES = tuple(KINDS)
CHOICES = one_of([*NAMES, "search:200", "a strategy's name", "FILE.py:CLASS"])


@dataclass(frozen=True)
class Bot:
    """A built-in bot keeps nothing between moves, so it may serve any seat, game or thread."""

    name: str
    seed: int
    iterations: int | None = None
    seconds: float | None = None
    _plugin: Plugin | None = field(default=None, repr=False)
    effort: float | None = None  # of `learned:N`
    _is_strategy: bool = field(default=False, repr=False)  # of whichever game it is shown

    def choose(self, view: View) -> Move:
        """A legal value for `view.decision`."""
        deadline = self.seconds and time.monotonic() + self.seconds
        budget, question = Budget(self.iterations, deadline, self.effort), _question(view)
        # The View's own Decision has scratch space, which another thread may be using.
        decision = Decision(engine_of(view.game), question, unseen_of(view).slots)
        if self._plugin:  # a playtest asks no bot that can only pass, and a replay must match it
            return self._plugin.choose(view, decision) if solver_of(decision).legal else None
        if self._is_strategy:
            return self._follow(view, question)
        return value_of(question, KINDS[self.name].policy(view, decision, self.seed, budget))

    def _follow(self, view: View, question: ir.Question) -> Move:
        name = strategy_named(self.name, [view.game])
        if name is None and self.name not in KINDS:
            raise ValueError(f"{view.game.title} has no strategy called `{self.name}`.")
        if name and (answer := preferred(name, view, question, self.seed)):
            return value_of(question, answer)
        spec = bot_behind(self.name, view.game)
        return _built_in_bot(spec, self.seed, self.iterations, self.seconds).choose(view)

    def odds(self, view: View) -> list[tuple[Move, float]]:
        """Each value that `learned` may choose, with its probability, the likeliest first.

        Raises ValueError for another bot, or a decision with too many answers to list.
        """
        question = _question(view)
        is_own = self._plugin or self.name not in KINDS or strategy_named(self.name, [view.game])
        if is_own or not KINDS[self.name].takes_effort:
            raise ValueError(f"Only the learned bot gives odds, and this is {self.name}.")
        from .learning.policy import odds

        if (found := odds(view, self.effort)) is None:
            return [(self.choose(view), 1.0)]
        ranked = sorted(found.items(), key=lambda pair: -pair[1])
        return [(value_of(question, answer), chance) for answer, chance in ranked]


def _question(view: View) -> ir.Question:
    if not isinstance(view, View):
        raise TypeError("A bot chooses from a View, such as `state.view(seat)`.")
    if view.decision is None:
        raise ValueError("This seat has nothing to decide just now.")
    return question_of(view.decision)


def read_effort(text: str) -> float:
    """Millions of decisions to learn from, as a user wrote them. Raises ValueError."""
    effort = float(text) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,3})?", text) else 0
    if not 0 < effort <= _MOST_EFFORT:
        raise ValueError(
            f"{text!r} is not an effort. Give the millions of decisions to learn from, "
            f"such as 20 or 0.5, up to {_MOST_EFFORT:,}."
        )
    return effort


def efforts_in(specs: Iterable[str]) -> list[float | None]:
    """The different efforts that these bots must learn with. None is the usual one."""
    parts = (spec.strip().partition(":") for spec in specs)
    kinds = ((KINDS[name], text) for name, _, text in parts if name in KINDS)
    efforts = (text if kind.takes_effort else "" for kind, text in kinds if kind.learns)
    return list(dict.fromkeys(read_effort(text) if text else None for text in efforts))


def built_in(spec: str) -> tuple[str, int | None]:
    """The name and iterations in a spec such as `search:200`. Runs no file. Raises ValueError."""
    name, colon, budget = spec.strip().partition(":")
    if name not in KINDS:
        raise ValueError(f"There is no bot '{spec}'. Use {CHOICES}.")
    if colon and KINDS[name].takes_effort:
        read_effort(budget)
        return name, None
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
    """Makes one of `NAMES`, a strategy of a game that is loaded, or runs `FILE.py:CLASS`.

    `search:200` sets the iterations a move. With `seconds` as well, a bot stops at whichever limit
    comes first. Raises ValueError.
    """
    own = OWN_BOT.fullmatch(str(spec).strip())
    strategy = str(spec).strip() if str(spec).strip().casefold() in STRATEGY_NAMES else None
    name, budget = (own[0], None) if own else (strategy, None) if strategy else built_in(str(spec))
    iterations = budget or iterations
    if iterations is not None and (type(iterations) is not int or iterations < 1):
        raise ValueError(f"iterations is a whole number from 1 up, not {iterations!r}.")
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise ValueError(f"seconds is a number above 0, not {seconds!r}.")
    seed = secrets.randbits(48) if seed is None else operator.index(seed)
    offered = {"seed": seed, "iterations": iterations, "seconds": seconds}
    plugin = own and Plugin(own[1], own[2] or "", offered)
    effort = next(iter(efforts_in([str(spec)])), None)
    return Bot(name, seed, iterations, seconds, plugin, effort, bool(strategy))


def _built_in_bot(spec: str, seed: int, iterations: int | None, seconds: float | None) -> Bot:
    name, budget = built_in(spec)
    return Bot(
        name, seed, budget or iterations, seconds, None, next(iter(efforts_in([spec])), None)
    )
