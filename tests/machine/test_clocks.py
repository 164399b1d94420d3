import pytest
import rulewright
from support.games import game_from

RACE = """
clock sand: 10 seconds
each player has:
    points: Number
play:
    repeat:
        first p of players within 3 seconds may grab:
            p.points += 1
        else:
            spend 4 seconds
end when sand == 0 "Time is up"
score p: p.points
"""
GRAB = {"action": "grab"}


def started(clock="real"):
    return game_from(RACE, players=3).start(seed=1, clock=clock)


def test_on_the_real_clock_the_first_answer_wins():
    state = started()
    state.apply(0, None)
    assert state.waiting == (1, 2)
    state.apply(2, GRAB)
    assert state.scores == (0, 0, 1) and state.waiting == (0, 1, 2)


def test_a_race_closes_when_its_time_is_up():
    state = started()
    state.apply(0, None)
    state.tick(seconds=2)
    assert state.waiting == (1, 2) and state.view(0).race_seconds == 1
    state.tick(seconds=1)
    assert state.waiting == (0, 1, 2) and state.scores == (0, 0, 0)


def test_the_deadline_acts_once():
    state = started()
    state.tick(seconds=9)
    state.apply(1, GRAB)
    state.tick(seconds=1)
    assert (state.ending, state.scores) == ("Time is up", (0, 1, 0))
    ended = state.save()
    state.tick(seconds=1)
    with pytest.raises(rulewright.IllegalMove):
        state.apply(0, GRAB)
    assert state.save() == ended


def test_a_timed_game_replays_and_can_be_played_out():
    state = started()
    state.tick(seconds=2)
    state.apply(0, None)
    assert rulewright.restore(state.save()) == state
    assert state.view(1).sample(1).view(1) == state.view(1)
    state.playout(seed=2)
    assert state.ending == "Time is up"
    assert rulewright.restore(state.save()).scores == state.scores


def test_on_the_simulated_clock_only_spending_moves_time():
    state = started("simulated")
    with pytest.raises(rulewright.IllegalMove, match="simulated"):
        state.tick(seconds=1)
    for seat in [0, 1, 2] * 3:
        assert not state.over
        state.apply(seat, None)
    assert state.over
