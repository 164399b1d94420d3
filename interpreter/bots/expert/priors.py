"""The answers that the expert weighs, and how much the policy favours each before any search."""

from __future__ import annotations

import math
from collections import Counter, defaultdict

from ...base import rng
from ...machine.decisions.answers import Answer
from ..chance import Draws
from . import tuning
from .native import Playouts


def policy_odds(playouts: Playouts, listed: list[Answer] | None, key: int) -> dict[Answer, float]:
    """The odds of the `listed` answers, or else of those that the policy comes up with."""
    if listed:
        odds = {answer: math.exp(playouts.log_odds(answer)) + 1e-12 for answer in listed}
    else:
        keys = [rng.word(key, number) for number in range(tuning.DRAWS + tuning.LOOSE_DRAWS)]
        odds = {playouts.draw(each, tuning.LOOSE_SHARPNESS): 0.1 for each in keys[tuning.DRAWS :]}
        odds.update(Counter(playouts.draw(each, 1) for each in keys[: tuning.DRAWS]).items())
    total, doubt = sum(odds.values()), tuning.DOUBT
    return {answer: (1 - doubt) * own / total + doubt / len(odds) for answer, own in odds.items()}


def leanings(odds: dict[Answer, float], mixing: float, key: int) -> dict[Answer, float]:
    """Log odds with Gumbel noise, highest first. With a `mixing` of 1, the first is a fair draw.

    The noise goes to an action and then to its answers, so that one with many does not lose by it.
    """
    draws, actions = Draws(key), defaultdict[int | None, list[Answer]](list)

    def noisy(chance: float) -> float:
        return math.log(chance) - mixing * math.log(-math.log((draws.bits() + 0.5) / 2**32))

    for answer in odds:
        actions[answer[0]].append(answer)
    found = {}
    for answers in actions.values():
        within = [noisy(odds[answer]) for answer in answers]
        shift = noisy(sum(odds[answer] for answer in answers)) - max(within)
        found.update({answer: own + shift for answer, own in zip(answers, within, strict=True)})
    return dict(sorted(found.items(), key=lambda pair: -pair[1]))
