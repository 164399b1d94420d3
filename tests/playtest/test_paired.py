"""The paired test, against every way in which the signs could have fallen."""

from itertools import product
from math import comb

import pytest
from rulewright.playtest.stats import paired
from rulewright.playtest.stats.paired import p_value_of_change


def test_mcnemars_exact_test():
    """Fagerland, Lydersen and Laake (2013) give 0.0703 for discordant counts of 1 and 7."""
    assert p_value_of_change([(1, 7), (-1, 1), (0, 13)]) == pytest.approx(0.0703, abs=5e-5)


@pytest.mark.parametrize("changed", [*range(1, 41), 100, 301])
def test_false_alarms_are_as_rare_as_stated(changed):
    chances = [p_value_of_change([(1, up), (-1, changed - up)]) for up in range(changed + 1)]
    for level in (0.05, 0.01, 0.001):
        ways = sum(comb(changed, up) for up, chance in enumerate(chances) if chance <= level)
        assert ways / 2**changed <= level
        assert ways or 2 / 2**changed > level


@pytest.mark.parametrize("is_listed", [True, False])
def test_differences_of_several_sizes(is_listed, monkeypatch):
    if not is_listed:
        monkeypatch.setattr(paired, "_MOST_STEPS", 0)
    every = list(product(*((size, -size) for size in (1, 1, 2, 3, 3, 3, 7, 12))))
    for seen in every:
        true = sum(abs(sum(other)) >= abs(sum(seen)) for other in every) / len(every)
        found = p_value_of_change((difference, 1) for difference in seen)
        assert found == pytest.approx(true) if is_listed else found >= true


def test_a_million_pairs_agree_with_the_normal_curve():
    assert p_value_of_change([(1, 500_980), (-1, 499_020)]) == pytest.approx(0.05, rel=0.01)
