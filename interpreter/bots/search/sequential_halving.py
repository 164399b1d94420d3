"""Sequential halving shares out a budget: the worse half of the answers drops out at each stage."""

from __future__ import annotations

import time
from typing import NamedTuple

from ...machine.decisions.answers import Answer
from ..candidates import FEW
from .plan import Simulation

_PILOT = 2  # first playouts, which only measure how long a playout is
_BATCH = 512  # playouts between looks at the clock, and chances for Ctrl-C
_BATCH_SECONDS = 0.02
_WORK, _OVERHEAD = 40_000, 6  # in decisions and draws: a default budget, and starting a playout
FEWEST, MOST = 200, 4_000  # playouts in a default budget


class Budget(NamedTuple):
    """Limits on one move. With neither, a game whose playouts are short gets more of them."""

    iterations: int | None
    deadline: float | None  # by time.monotonic
    effort: float | None = None  # for a bot that learns: millions of decisions


def _stages(field: int) -> int:
    return (field - 1).bit_length()


def field_for(playouts: float, entrants: int) -> int:
    """The most candidates that can each have a playout in the first stage."""
    while entrants > FEW and entrants * _stages(entrants) > playouts:
        entrants -= 1
    return max(2, int(min(playouts, entrants)))


class SequentialHalving:
    """Ranks answers by their mean reward, with ever more playouts for the ever fewer that lead."""

    def __init__(self, simulation: Simulation, answers: list[Answer], budget: Budget) -> None:
        self.simulation, self.answers, self.deadline = simulation, answers, budget.deadline
        self.rewards, self.counts = [0.0] * len(answers), [0] * len(answers)
        self.started, self.round, self.played = time.monotonic(), _PILOT, _PILOT
        halts = simulation.rounds([0], 0, _PILOT).halts // _PILOT
        self.cost = halts + _OVERHEAD
        usual = min(max(_WORK // self.cost, FEWEST), MOST)
        self.limit: float = budget.iterations or (usual if self.deadline is None else float("inf"))

    def ranking(self) -> list[Answer]:
        """The candidates that took part, best first."""
        alive = list(range(field_for(self._left(), len(self.counts))))
        beaten: list[int] = []
        while len(alive) > 1:
            self._stage(alive, _stages(len(alive)))
            alive.sort(key=self._mean, reverse=True)
            kept = (len(alive) + 1) // 2
            alive, beaten = alive[:kept], alive[kept:] + beaten
        return [self.answers[place] for place in alive + beaten]

    def _mean(self, candidate: int) -> float:
        count = self.counts[candidate]
        return self.rewards[candidate] / count if count else -1.0

    def _pace(self) -> float:
        """Playouts a second."""
        return self.played / max(time.monotonic() - self.started, 1e-6)

    def _left(self) -> float:
        left = self.limit - self.played
        if self.deadline is None:
            return left
        return min(left, (self.deadline - time.monotonic()) * self._pace())

    def _stage(self, alive: list[int], stages_left: int) -> None:
        wanted = max((self.limit - self.played) / stages_left / len(alive), 1)
        is_first, now = self.round == _PILOT, time.monotonic()
        if self.played + len(alive) > self.limit and not is_first:
            return
        until = self.deadline and now + (self.deadline - now) / stages_left
        while wanted >= 1 and (until is None or time.monotonic() < until):
            batch = _BATCH if until is None else min(_BATCH, self._pace() * _BATCH_SECONDS)
            rounds = int(min(wanted, max(batch // len(alive), 1)))
            planned = self.limit if until is None else self.played + rounds * len(alive)
            self.simulation.worlds.grow(self.round + rounds, planned * self.cost)
            tally = self.simulation.rounds(alive, self.round, rounds)
            for candidate, reward, count in zip(alive, tally.rewards, tally.counts, strict=True):
                self.rewards[candidate] += reward
                self.counts[candidate] += count
            self.round += rounds
            self.played += rounds * len(alive)
            wanted -= rounds
