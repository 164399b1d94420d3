from math import comb

import pytest
from rulewright.bots.candidates import candidates
from support.games import game_from


def found(question, most=64):
    decision = game_from(f"play:\n    players[1] {question}\nscore p: 0").start(seed=1).decision(0)
    answers = candidates(decision, most, 1, None)
    assert len(set(answers)) == len(answers)
    return answers


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("chooses x from 1..60", 60),
        ("chooses any xs from 1..5", 2**5),
        ("chooses 0..2 xs from 1..7 if 1 not in xs", 1 + 6 + comb(6, 2)),
        ("orders xs from 1..4", 24),
        ("splits 4 xs among 1..3", comb(6, 2)),
        ("may pair(x from 1..5, y from 1..5) if x < y: nothing", comb(5, 2) + 1),
    ],
)
def test_a_small_decision_is_listed_whole(question, count):
    assert len(found(question)) == count


@pytest.mark.parametrize(
    "question", ["chooses x from 1..900", "orders xs from 1..40", "splits 500 xs among 1..30"]
)
def test_a_large_decision_is_sampled(question):
    assert len(found(question, most=20)) == 20


def test_a_large_action_does_not_crowd_out_a_small_one():
    menu = "may:\n        far(x from 1..900): nothing\n        rest: nothing"
    assert {place for place, _ in found(menu, most=20)} == {0, 1, None}
