"""Floors on strength. The figures come from benchmarks/bots_strength.py."""

import pytest
import rulewright
from rulewright import bots


def prepared(name, players=None):
    game = rulewright.load(name, players)
    if not bots.prepare(game):
        pytest.skip("too slow with no C compiler")
    return game


def losses(state, bot, seat):
    """Over every way in which the other seat can play."""
    if state.over:
        return int(state.scores[seat] < 0)
    mover = state.waiting[0]
    moves = [bot.choose(state.view(seat))] if mover == seat else state.decision(mover).values()
    found = 0
    for move in moves:
        after = state.copy()
        after.apply(mover, move)
        found += losses(after, bot, seat)
    return found


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 20))]
)
def test_search_loses_no_game_of_tic_tac_toe(seed):
    start, bot = prepared("tic-tac-toe").start(seed=0), bots.create("search", seed=seed)
    assert [losses(start, bot, seat) for seat in (0, 1)] == [0, 0]


def test_greedy_can_be_beaten_at_tic_tac_toe():
    assert losses(prepared("tic-tac-toe").start(seed=0), bots.create("greedy", seed=0), 1) > 0


def test_search_beats_random_play_at_island_influence():
    game, wins = prepared("island-influence", 4), 0
    for seed in range(20):
        state, own = game.start(seed=seed), seed % 4
        table = [bots.create("search:200" if s == own else "random", seed=seed) for s in range(4)]
        while not state.over:
            seat = state.waiting[0]
            state.apply(seat, table[seat].choose(state.view(seat)))
        wins += state.winners == (own,)
    assert wins >= 10  # a random bot gets this many 1 time in 70
