"""Sequential halving among the answers, which overrules the policy only as far as evidence goes."""

from __future__ import annotations

import math
import time
from statistics import NormalDist, fmean

from ...machine.decisions.answers import Answer
from . import tuning
from .beliefs import Beliefs
from .native import Playouts

_FEWEST_ROUNDS = 4  # that the first stage should have
_WIDEST = 32
_SETTLED, _SETTLED_AFTER = 3.0, 12  # standard errors behind the leader, and rounds, to drop out
_ROUNDS_PER_WORLD = 6  # beyond which more playouts in the same worlds are not more evidence


def _stages(field: int) -> int:
    return (field - 1).bit_length()


class Trial:
    """Plays the candidates out side by side. `leanings` are as priors.py gives them."""

    def __init__(
        self, playouts: Playouts, beliefs: Beliefs, leanings: dict[Answer, float], reserve: float
    ) -> None:
        self._playouts, self._beliefs, self._reserve = playouts, beliefs, reserve
        least = max(leanings.values()) - tuning.PREJUDICE
        self._leanings = {answer: max(leaning, least) for answer, leaning in leanings.items()}
        self.rewards: dict[Answer, list[float]] = {answer: [] for answer in leanings}
        self._rounds = self._played = 0

    def ranking(self, iterations: float, deadline: float | None, may_settle: bool) -> list[Answer]:
        """The candidates, best first. If it `may_settle`, it stops once the rest are far behind."""
        field = min(len(self._leanings), _WIDEST)
        affordable = iterations if deadline is None else min(iterations, self._pace(deadline))
        while field > 2 and field * _stages(field) * _FEWEST_ROUNDS > affordable:
            field -= 1
        ranked = list(self._leanings)
        while field > 1:
            alive, stages, now = ranked[:field], _stages(field), time.monotonic()
            limit = self._played + (iterations - self._played) / stages
            until = math.inf if deadline is None else now + (deadline - now) / stages
            while self._played + field <= limit and time.monotonic() < until:
                self._play(alive)
                is_due = self._rounds >= _SETTLED_AFTER and self._rounds.bit_count() <= 2
                if may_settle and is_due and self._is_settled(alive):
                    iterations = 0
                    break
            ranked[:field] = self._in_order(alive)
            field = (field + 1) // 2
        return ranked

    def confidence(self, best: Answer, rival: Answer) -> float:
        """How likely it is, by the playouts alone, that `best` does better than `rival`."""
        lead, error = self.lead(best, rival)
        return NormalDist().cdf(lead / (error + tuning.FLOOR / 2))

    def lead(self, answer: Answer, rival: Answer) -> tuple[float, float]:
        """The mean lead in the rounds that both played, and its standard error."""
        leads = [a - b for a, b in zip(self.rewards[answer], self.rewards[rival], strict=False)]
        if len(leads) < 2:
            return 0.0, math.inf
        mean = fmean(leads)
        variance = sum((each - mean) ** 2 for each in leads) / (len(leads) - 1)
        return mean, math.sqrt(variance / self._evidence(len(leads)))

    def _evidence(self, rounds: int) -> float:
        return min(rounds, _ROUNDS_PER_WORLD * self._beliefs.variety)

    def _pace(self, deadline: float) -> float:
        """About how many playouts there is time for."""
        started = time.monotonic()
        self._playouts.round(1 << 40, 0, list(self._leanings)[:2])
        return 2 * (deadline - started) / max(time.monotonic() - started, 1e-6)

    def _play(self, alive: list[Answer]) -> None:
        rewards = self._playouts.round(self._rounds, self._beliefs.world_for(self._rounds), alive)
        self._rounds, self._played = self._rounds + 1, self._played + len(alive)
        if sound := [reward for reward in rewards if not math.isnan(reward)]:
            for answer, reward in zip(alive, rewards, strict=True):
                self.rewards[answer].append(min(sound) if math.isnan(reward) else reward)
        for answer, reward in self._playouts.proved.items():
            if (found := self.rewards[answer]) and found[0] != reward:
                found[:] = [reward] * len(found)

    def _in_order(self, alive: list[Answer]) -> list[Answer]:
        if (rounds := len(self.rewards[alive[0]])) < 2:
            return alive
        evidence, leads = self._evidence(rounds), [self.lead(each, alive[0]) for each in alive]
        spread = math.sqrt(evidence * fmean(error**2 for _, error in leads[1:]))
        temperature = tuning.FLOOR + spread * (self._reserve + tuning.NOISE / evidence)
        scores = {
            answer: self._leanings[answer] + lead / temperature
            for answer, (lead, _) in zip(alive, leads, strict=True)
        }
        return sorted(alive, key=scores.__getitem__, reverse=True)

    def _is_settled(self, alive: list[Answer]) -> bool:
        """Whether no other could overtake the leader, even if it is as good as it may be."""
        best, *others = self._in_order(alive)
        for other in others:
            lead, error = self.lead(best, other)
            favour = tuning.FLOOR * (self._leanings[best] - self._leanings[other])
            if lead + favour < _SETTLED * error or favour < 0:
                return False
        return True
