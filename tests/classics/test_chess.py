"""Chess against the known counts of opening lines, and move for move beside OpenSpiel's."""

import random

import pytest
import rulewright
from support.games import loaded

CASTLES = {"h1": "e1g1", "a1": "e1c1", "h8": "e8g8", "a8": "e8c8"}
LETTERS = {"queen": "q", "rook": "r", "bishop": "b", "knight": "n"}


def written(move):
    """Our move in long algebraic notation."""
    if move["action"] == "castle":
        return CASTLES[move["rook"]]
    if move["action"] == "promote":
        return move["pawn"] + move["to"] + LETTERS[move["becomes"].split("_")[1]]
    return move["piece"] + move["to"]


def moves(state):
    return list(state.decision(state.waiting[0]).values())


@pytest.mark.parametrize("length", [2, pytest.param(4, marks=pytest.mark.slow)])
def test_lines_from_the_start(length):
    counts = [0] * length

    def extend(state, depth):
        legal = moves(state)
        counts[depth] += len(legal)
        for move in legal if depth + 1 < length else ():
            twin = state.copy()
            twin.apply(twin.waiting[0], move)
            extend(twin, depth + 1)

    extend(rulewright.load("chess", backend="python").start(0), 0)
    assert counts == [20, 400, 8_902, 197_281][:length]


def play_in_step(seeds):
    """Gives the endings and the special moves that came up."""
    pyspiel = pytest.importorskip("pyspiel")
    peer, met = pyspiel.load_game("chess"), set()
    for seed in seeds:
        ours, theirs, rng = loaded("chess").start(0), peer.new_initial_state(), random.Random(seed)
        while not theirs.is_terminal():
            board = theirs.board()
            actions = {
                pyspiel.chess.action_to_move(action, board).to_lan(): action
                for action in theirs.legal_actions()
            }
            assert ours.waiting == (1 - theirs.current_player(),)  # their White is player 1
            offered = moves(ours)
            assert sorted(map(written, offered)) == sorted(actions), theirs
            move = rng.choice(sorted(offered, key=written))
            met.add(move["action"])
            if move["action"] == "move" and move["to"] == str(theirs).split()[3]:
                is_pawn = theirs.action_to_string(actions[written(move)])[0].islower()
                met.update(["en passant"] if is_pawn else [])
            ours.apply(ours.waiting[0], move)
            theirs.apply_action(actions[written(move)])
        assert ours.over and list(ours.scores) == theirs.returns()[::-1], theirs
        met.add(ours.ending)
    return met


def test_a_random_game_beside_openspiel():
    assert {"en passant", "Checkmate"} <= play_in_step([25])


@pytest.mark.slow
def test_enough_games_to_meet_every_rule():
    assert play_in_step(range(60)) == {
        *("move", "castle", "promote", "en passant", "Checkmate", "Stalemate"),
        *("Draw by repetition", "Draw by the fifty-move rule", "Draw by insufficient material"),
    }
