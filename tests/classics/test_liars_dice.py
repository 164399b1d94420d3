"""Liar's Dice beside OpenSpiel's, in the form that it plays: one round, with sixes wild."""

import random

import pytest
import rulewright

pyspiel = pytest.importorskip("pyspiel")


def start(dice):
    options = {"one_round": True, "wild": 6, "starting_dice": dice}
    ours = rulewright.load("liars-dice", 2, options=options, backend="python")
    theirs = pyspiel.load_game("liars_dice", {"numdice": dice})
    return ours.start(0, chance="manual"), theirs.new_initial_state()


def translate(theirs, action):
    text = theirs.action_to_string(action)
    if text == "Liar":
        return {"action": "challenge"}
    dice, face = text.split("-")
    return {"action": "bid", "dice": int(dice), "showing": face}


def step(ours, theirs, action):
    if theirs.is_chance_node():
        expected = {str(face + 1): odds for face, odds in theirs.chance_outcomes()}
        assert {face: float(odds) for face, odds in ours.outcomes()} == pytest.approx(expected)
        ours.resolve(str(action + 1))
    else:
        seat = theirs.current_player()
        assert ours.waiting == (seat,)
        legal = [translate(theirs, each) for each in theirs.legal_actions()]
        assert list(ours.decision(seat).values()) == legal
        ours.apply(seat, translate(theirs, action))
    theirs.apply_action(action)
    assert ours.over == theirs.is_terminal()
    if ours.over:
        assert list(ours.scores) == theirs.returns()


@pytest.mark.parametrize("dice", [1, 2, 5])
def test_random_games(dice):
    (our_start, their_start), results = start(dice), set()
    for seed in range(60):
        ours, theirs, rng = our_start.copy(), their_start.clone(), random.Random(seed)
        while not theirs.is_terminal():
            legal = theirs.legal_actions()
            # Small raises and early challenges, or nearly every last bid would be false.
            likely = legal if theirs.is_chance_node() else [*legal[: 2 * dice], legal[-1]]
            step(ours, theirs, rng.choice(likely))
        results.add((ours.scores, len(theirs.history()) % 2))
    assert len(results) == 4  # each seat has won as the bidder, and as the challenger


@pytest.mark.slow
def test_the_whole_tree_with_one_die_each():
    def count(ours, theirs):
        games = int(theirs.is_terminal())
        for action in theirs.legal_actions():
            pair = ours.copy(), theirs.clone()
            step(*pair, action)
            games += count(*pair)
        return games

    assert count(*start(1)) == 36 * (2**12 - 1)  # every roll, with every rising run of the 12 bids
