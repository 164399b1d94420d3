"""The header's `passing` sets how often random play passes."""

import random
from collections import Counter

import pytest
from rulewright import Game
from rulewright.loading.bundle import bundle_from_text

RULES = """---
language: 1
title: Test
players: 1
passing: {passing}
---
total: Number
play:
    for p in players:
        p may:
            take(n from 1..9 where it mod 3 == 0): total = n
            pair(a from 1..2, b from 1..2) if a < b: total = 1
            rest: total = 2
            never(n from [1 / total rounded down]) if total > 0: total = 4
score p: total
"""


@pytest.mark.parametrize(
    ("passing", "twelfths"),
    [
        ("common", {0: 3, 1: 3, 2: 3, 3: 1, 6: 1, 9: 1}),
        ("rare", dict.fromkeys([0, 1, 2, 3, 6, 9], 2)),
    ],
)
def test_the_odds_of_each_answer(passing, twelfths):
    start = Game(bundle_from_text(RULES.format(passing=passing)), 1, backend="python").start(seed=1)
    rng, seen = random.Random(1), Counter()
    for _ in range(1_200):
        state = start.copy()
        state.apply(0, state.decision(0).sample(rng))
        seen[state.scores[0]] += 1
    assert seen == pytest.approx({total: 100 * n for total, n in twelfths.items()}, abs=45)
