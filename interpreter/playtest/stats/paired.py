"""The sign-flip test: if two versions play alike, each seed's difference is as likely negative."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

_MOST_STEPS = 100_000
_NEGLIGIBLE = 1e-30
# Bentkus and Dzindzalieva (2015): the tail of a sum of random signs, whatever their weights, is
# at most this many times the normal one.
_TAIL_RATIO = 3.18


def _coin_tosses(count: int) -> list[tuple[int, float]]:
    """Heads less tails, and the chance of each."""
    every, half_width = math.lgamma(count + 1) - count * math.log(2), 6 * math.isqrt(count) + 6
    heads = range(max(count // 2 - half_width, 0), min(count // 2 + half_width, count) + 1)
    return [
        (2 * n - count, math.exp(every - math.lgamma(n + 1) - math.lgamma(count - n + 1)))
        for n in heads
    ]


def p_value_of_change(differences: Iterable[tuple[int, int]]) -> float:
    """How often luck alone gives a total this far from 0. Takes (difference, how many seeds).

    For yes-or-no data this is McNemar's exact test. Where the sums are too many to list, it gives
    an upper bound, so it never raises more false alarms than it states.
    """
    sizes, total = Counter[int](), 0
    for difference, times in differences:
        if difference:
            sizes[abs(difference)] += times
            total += difference * times
    if not total:
        return 1.0
    chances, steps = {0: 1.0}, 0
    for size, times in sorted(sizes.items()):
        tosses = _coin_tosses(times)
        steps += len(chances) * len(tosses)
        if steps > _MOST_STEPS:
            squares = sum(each * each * count for each, count in sizes.items())
            return min(_TAIL_RATIO * math.erfc(abs(total) / math.sqrt(2 * squares)), 1.0)
        before, chances = chances, defaultdict(float)
        for so_far, chance in before.items():
            for lead, likelihood in tosses:
                chances[so_far + size * lead] += chance * likelihood
    tail = math.fsum(chance for end, chance in chances.items() if abs(end) >= abs(total))
    return min(max(tail, _NEGLIGIBLE), 1.0)
