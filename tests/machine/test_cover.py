"""Being asked inside a secret block gives nothing away."""

import json
import random

import pytest
import rulewright
from support.games import game_from, random_states
from support.terminal import answer, command, session_of, write_game

VILLAGE = """
kind Role: wolf, sheep
pile roles of Role, hidden: 3 of each
each player has:
    pile role of Role, private
    prey: Player or none, private
    points: Number
setup:
    for p in players:
        draw 1 from roles to p.role
phase hunt(p: Player):
    p chooses victim from players
    p.prey = victim
play:
    {night}
    for p in players:
        p chooses n from 1..2
        p.points += n
score p: p.points
"""
TOGETHER = "together p in players:\n        "
IN_TURN = "for p in players:\n        secretly p:\n            "
NIGHTS = [
    TOGETHER + "if wolf in p.role: hunt(p)",
    TOGETHER + "for card in p.role where it == wolf: hunt(p)",
    TOGETHER + "let n = 0\n        if wolf in p.role: n = 1\n        repeat n times: hunt(p)",
    IN_TURN + "if wolf in p.role: hunt(p)",
]
CARRY_ON = {"action": "carry_on"}


def village(night=NIGHTS[0]):
    return game_from(VILLAGE.format(night=night), 3)


def wolves(state):
    return tuple(z.owner for z in state.open_view().zones if z.pieces == ("wolf",))


def dealt(game, wanted, **settings):
    starts = (game.start(seed=seed, **settings) for seed in range(500))
    return next(state for state in starts if wolves(state) == wanted)


@pytest.mark.parametrize("night", NIGHTS)
def test_a_sheep_sees_the_same_night_whoever_the_wolves_are(night):
    game, stories = village(night), set()
    for pack in [(), (1,), (2,), (1, 2)]:
        state, story = dealt(game, pack), []
        while not state.over:
            story.append((state.waiting, state.view(0).to_json()))
            seat = state.waiting[-1]
            state.apply(seat, next(state.decision(seat).values()))
        stories.add(tuple(story))
    assert [len(story) for story in stories] == [6]


def test_others_are_not_told_who_has_finished():
    state = dealt(village(), (1,))
    state.apply(2, CARRY_ON)
    assert state.waiting == state.open_view().waiting == (0, 1)
    assert (state.view(0).waiting, state.view(2).waiting) == ((0, 1, 2), (0, 1))


def test_a_public_reason_for_not_being_asked_needs_no_cover():
    assert village(TOGETHER + "if p != players[1]: hunt(p)").start(seed=1).waiting == (1, 2)


@pytest.mark.parametrize("night", [NIGHTS[0], NIGHTS[-1]])
def test_saves_samples_bots_and_playouts_go_through_a_cover(night):
    game = village(night)
    for state in random_states(game, seed=3):
        assert rulewright.restore(state.save()) == state
        for seat in state.waiting:
            view = state.view(seat)
            assert view.sample(seed=1).view(seat) == view
            state.decision(seat).check(rulewright.bots.create("search:5", seed=1).choose(view))


def test_the_history_of_a_playout_is_the_game_that_it_played():
    game = village(NIGHTS[-1])
    for seed in range(10):
        state = game.start(seed=seed)
        state.playout()
        scores = state.scores
        assert rulewright.restore(state.save()).scores == scores


@pytest.mark.parametrize("night", [NIGHTS[0], NIGHTS[-1]])
@pytest.mark.parametrize("pack", [(), (1,)])
def test_a_save_from_release_1_has_no_answers_to_covers(night, pack):
    state, rng = dealt(village(night), pack), random.Random(1)
    while not state.over:
        state.apply(state.waiting[0], state.decision(state.waiting[0]).sample(rng))
    record = json.loads(state.save())
    del record["covers"]
    record["inputs"] = [entry for entry in record["inputs"] if entry.get("value") != CARRY_ON]
    restored = rulewright.restore(json.dumps(record))
    assert restored.over and restored.scores == state.scores
    assert rulewright.restore(restored.save()) == restored
    del record["inputs"][-3:]
    morning = rulewright.restore(json.dumps(record))
    assert morning.waiting == (0,) and list(morning.decision(0).values()) == [1, 2]


def test_the_keyboard_goes_to_everyone(tmp_path):
    path, game = write_game(tmp_path, VILLAGE.format(night=NIGHTS[0]), 3), village()
    for pack in [(), (2,)]:
        seats = ("--seats", "human,human,human", "--seed", dealt(game, pack).seed)
        _, out, _ = command("play", path, *seats, typed="1\n" * 6)
        handed = [line[-2] for line in out.splitlines() if line.startswith("Pass the keyboard")]
        assert "".join(handed) == "123123"
        assert out.count("You have nothing to decide") == 3 - len(pack)


def test_a_forced_move_is_still_asked_under_cover():
    night = TOGETHER + "if wolf in p.role: hunt(p)\n        else:\n            p chooses x from [1]"
    session = session_of(village(night), ["human"] * 3)
    assert all(map(session.is_asked, range(3)))


def test_a_lone_person_is_spared_the_question():
    session = session_of(
        village(TOGETHER + "if count(p.role, wolf) > 1: hunt(p)"), ["human", "random", "random"]
    )
    while session.step():
        pass
    answer(session, 0, 2)
    assert session.state.scores[0] == 2


def test_a_cover_runs_out_with_the_decision_that_it_hides():
    night = TOGETHER + "if wolf in p.role:\n            p within 7 seconds chooses x from players"
    for pack in [(), (1,)]:
        state = dealt(village(night), pack, clock="real")
        state.tick(6)
        assert state.waiting == (0, 1, 2) and state.view(0).race_seconds == 1
        state.tick(1)
        assert state.waiting == (0,)
