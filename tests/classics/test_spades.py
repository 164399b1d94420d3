"""Spades, move for move beside OpenSpiel's: same seat, same choices, same odds, same scores."""

import random
from functools import cache

import pytest
import rulewright

pyspiel = pytest.importorskip("pyspiel")
openspiel = pytest.importorskip("rulewright.adapters.openspiel")

RANKS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
RANKS += ["jack", "queen", "king", "ace"]
CARDS = [f"{rank}_of_{s}" for s in ("clubs", "diamonds", "hearts", "spades") for rank in RANKS]
WORDS = [*CARDS, *map(str, range(14))]  # for each of OpenSpiel's action numbers


@cache
def our_game():
    return rulewright.load("spades", options={"breaking": False})


def play_in_step(seed):
    """The first team's score. Bids are mostly low, so that some contracts are made."""
    ours = openspiel.wrap(our_game()).new_initial_state()
    theirs, rng = pyspiel.load_game("spades").new_initial_state(), random.Random(seed)
    while not theirs.is_terminal():
        legal = theirs.legal_actions()
        offered = {ours.action_to_string(each): each for each in ours.legal_actions()}
        assert ours.current_player() == theirs.current_player()
        assert sorted(offered) == sorted(WORDS[each] for each in legal)
        if theirs.is_chance_node():
            odds = [[p for _, p in state.chance_outcomes()] for state in (ours, theirs)]
            assert odds[0] == pytest.approx(odds[1])
        is_bid = legal[0] == len(CARDS)
        action = rng.choice(legal[: rng.choice((3, 4, 4, 14))] if is_bid else legal)
        ours.apply_action(offered[WORDS[action]])
        theirs.apply_action(action)
    assert ours.is_terminal() and ours.returns() == theirs.returns()
    return ours.returns()[0]


def test_random_games():
    scores = [play_in_step(seed) for seed in range(14)]
    assert min(scores) < -100 and max(scores) > 0


@pytest.mark.slow
def test_enough_games_to_meet_a_nil_that_is_made():
    assert max(play_in_step(seed) for seed in range(2_000)) > 150
