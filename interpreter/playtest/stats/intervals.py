"""Intervals and tests. Where they have to err, they err towards saying nothing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson(wins: float, trials: int) -> tuple[float, float]:
    """The 95% interval of a rate. Shared wins vary less than whole ones, so it covers them too."""
    if not trials:
        return 0.0, 1.0
    rate, pull = wins / trials, _Z * _Z / trials
    middle = (rate + pull / 2) / (1 + pull)
    half = _Z * math.sqrt(max(rate * (1 - rate), 0) / trials + pull / trials / 4) / (1 + pull)
    return max(min(middle - half, rate), 0.0), min(max(middle + half, rate), 1.0)


def half_width(variance: float, games: int) -> float | None:
    """Half the 95% interval of a mean that has this variance. None if there are too few games."""
    if games < 4:
        return None
    # Student's t, as a series in 1 / freedom: within 1% from 3 degrees of freedom up.
    freedom = games - 1
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    t = _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))
    return t * math.sqrt(variance)


def variance_of_mean(total: int, squares: int, games: int) -> float:
    """The squared standard error, from the sum of some values and the sum of their squares."""
    return (games * squares - total * total) / (games * games * (games - 1)) if games > 1 else 0.0


def _two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def p_value_of_rate(wins: float, trials: int, fair: float) -> float:
    """How often luck alone gives a rate this far from `fair`.

    A likelihood-ratio test with a continuity correction, which holds up far out in the tails.
    """
    gap = wins - fair * trials
    if not 0 < fair < 1 or abs(gap) <= 0.5:
        return 1.0
    rate = (wins - math.copysign(0.5, gap)) / trials
    divergence = rate * math.log(rate / fair) + (1 - rate) * math.log((1 - rate) / (1 - fair))
    return _two_sided(math.sqrt(max(2 * trials * divergence, 0)))


def holm(chances: Sequence[float], level: float) -> list[bool]:
    """Holm's method: the chance of even one false finding among these is at most `level`."""
    found = [False] * len(chances)
    for rank, place in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        if chances[place] > level / (len(chances) - rank):
            break
        found[place] = True
    return found
