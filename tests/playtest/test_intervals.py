"""The statistics, against published tables and exact sums."""

from math import comb

import pytest
from rulewright.playtest.stats import intervals


@pytest.mark.parametrize(
    ("wins", "games", "expected"),
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611))],
)
def test_wilson_matches_newcombes_examples(wins, games, expected):
    assert intervals.wilson(wins, games) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("freedom", "t"), [(3, 3.182), (9, 2.262), (30, 2.042), (1_000, 1.962)])
def test_students_t(freedom, t):
    assert intervals.half_width(1.0, freedom + 1) == pytest.approx(t, rel=0.01)


@pytest.mark.parametrize("games", [3, 10, 40, 300])
@pytest.mark.parametrize("fair", [1 / 2, 1 / 4, 1 / 6, 1 / 20])
@pytest.mark.parametrize("level", [0.04, 0.002, 0.0001])
def test_a_fair_rate_is_flagged_no_more_often_than_promised(games, fair, level):
    flagged = [n for n in range(games + 1) if intervals.p_value_of_rate(n, games, fair) <= level]
    assert sum(comb(games, n) * fair**n * (1 - fair) ** (games - n) for n in flagged) <= level
    assert flagged or games < 40


def test_holm_steps_down_and_stops():
    assert intervals.holm([0.04, 0.01, 0.016, 0.03], 0.05) == [False, True, True, False]
