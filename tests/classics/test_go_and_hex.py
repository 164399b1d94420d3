"""Go and Hex, move for move beside OpenSpiel: the same seat, legal moves and result."""

import random
from collections import Counter

import pytest
import rulewright

pyspiel = pytest.importorskip("pyspiel")
slow = pytest.mark.slow


def in_step(game, peer, word, seeds):
    """Gives how often each ending and result came up."""
    endings = Counter()
    for seed in seeds:
        ours, theirs, rng = game.start(seed=seed), peer.new_initial_state(), random.Random(seed)
        while not theirs.is_terminal():
            seat = theirs.current_player()
            assert list(ours.waiting) == [seat]
            offered = {said(move): move for move in ours.decision(seat).values()}
            assert sorted(offered) == sorted(word(theirs, a) for a in theirs.legal_actions())
            action = rng.choice(theirs.legal_actions())
            ours.apply(seat, offered[word(theirs, action)])
            theirs.apply_action(action)
        assert ours.over and list(ours.scores) == theirs.returns()
        endings[tuple(ours.scores)] += 1
    return endings


def said(move):
    return "pass" if move is None else " ".join(move.values())


def place(size, action):
    return f"{chr(ord('a') + action % size)}{action // size + 1}"


@pytest.mark.parametrize(
    ("size", "komi", "games", "results"),
    [
        (2, 0, 40, 3),  # small enough for positions to repeat, which draws
        (4, 1, 15, 2),
        (9, 7, 1, 1),
        pytest.param(3, 0, 1_000, 3, marks=slow),
        pytest.param(5, 2, 300, 2, marks=slow),
        pytest.param(9, 7, 60, 2, marks=slow),
        pytest.param(19, 7, 1, 1, marks=slow),
    ],
)
def test_go(size, komi, games, results):
    length = 5 if size < 4 else 2
    options = {"size": size, "komi": komi, "moves_per_point": length}
    theirs = {"board_size": size, "komi": komi + 0.5, "max_game_length": length * size**2}
    game = rulewright.load("go", options=options, backend="python")

    def word(_, action):
        return "pass" if action == size**2 else f"place {place(size, action)}"

    assert len(in_step(game, pyspiel.load_game("go", theirs), word, range(games))) >= results


@pytest.mark.parametrize("pie_rule", [False, True])
@pytest.mark.parametrize(
    ("size", "games"),
    [(3, 40), (11, 1), pytest.param(11, 100, marks=slow), pytest.param(4, 1_000, marks=slow)],
)
def test_hex(size, games, pie_rule):
    game = rulewright.load("hex", options={"size": size, "pie_rule": pie_rule}, backend="python")
    peer = pyspiel.load_game("hex", {"board_size": size, "swap": pie_rule})

    def word(theirs, action):
        if action == size**2:
            return f"take_over {place(size, theirs.history()[0])}"
        return f"place {place(size, action)}"

    assert len(in_step(game, peer, word, range(games))) == min(games, 2)
