"""PettingZoo's own tests, and what the environment promises beyond them."""

import copy
import pickle
import random

import pytest
import rulewright
from rulewright.base import limits
from support.adapters import QUICK_AND_FULL, bundled, sealed_bids
from support.games import NAMES, game_from

checks = pytest.importorskip("pettingzoo.test")
wrap = pytest.importorskip("rulewright.adapters.pettingzoo").wrap


def play(env, *names):
    for name in names:
        env.step(env.action_names.index(name))
    return env


def seen(env, agent):
    parts = env.parts(env.observe(agent)["observation"])
    return {name: part.tolist() for name, part in parts.items()}


def offered(env):
    mask = env.observe(env.agent_selection)["action_mask"]
    return [name for name, legal in zip(env.action_names, mask, strict=True) if legal]


@pytest.mark.filterwarnings(
    "error::UserWarning",
    # Older versions say this of every observation that comes with an action mask.
    "ignore:Observation (space for each agent probably|is not a NumPy array)",
)
@pytest.mark.parametrize(("name", "short"), QUICK_AND_FULL)
def test_api_test_and_seed_test(name, short):
    game = bundled(name, short)
    env = wrap(game)
    for seed, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed)
    checks.api_test(env, num_cycles=50 if short else 10_000)
    checks.seed_test(lambda: wrap(game), num_cycles=25 if short else 10_000)


@pytest.mark.parametrize("name", NAMES)
def test_it_plays_the_same_game_as_the_python_api(name):
    game, rng = bundled(name), random.Random(5)
    env, state = wrap(game), game.start(seed=5)
    env.reset(seed=5)
    while not state.over:
        seat = state.waiting[0]
        value = state.decision(seat).sample(rng)
        for action in env.actions_for(value):
            assert env.agent_selection == f"player_{seat}"
            env.step(action)
        state.apply(seat, value)
    assert env.view("player_0") == state.view(0)
    results = {}
    for agent in env.agent_iter():
        _, reward, terminated, truncated, info = env.last()
        results[agent] = (reward, terminated, truncated, info["won"])
        env.step(None)
    assert results == {
        f"player_{seat}": (score, True, False, seat in state.winners)
        for seat, score in enumerate(state.scores)
    }


def test_an_observation_holds_what_the_seat_knows():
    game = game_from("""
        kind Card: ace, king, queen
        deck pack of Card, hidden: queen, 2 of king, ace
        trump: Card or none
        each player has:
            pile hand of Card, private, screened
            bid: 0..9, private
            owes: Number or none
        play:
            trump = king
            for p in players:
                draw 1 from pack to p.hand
                p.owes = -3
            together p in players:
                p chooses n from 0..9
                p.bid = n
            for p in players:
                p may pair(x from Card, y from Card, z from Card): nothing
        score p: 0
    """)
    parts = seen(play(wrap(game), "4", "7", "pair", "queen", "ace"), "player_0")
    expected = {
        "seat": [1, 0],
        "asked": [1],
        "pack": [1, 1, 0],  # everyone knows how it was stacked
        "pack top": [0, 1, 0],
        "trump": [0, 1, 0],
        "Player.hand": [[0, 0, 1], [0, 1, 0]],
        "Player.bid": [[4], [0]],
        "Player.bid unseen": [0, 1],
        "Player.owes": [[-3, 1], [-3, 1]],
    }
    assert {name: parts[name] for name in expected} == expected
    names = wrap(game).action_names
    picks = [[name for name, n in zip(names, row, strict=True) if n] for row in parts["picks"]]
    assert picks == [["pair"], ["queen"], ["ace"], []]


def test_other_agents_see_nothing_of_an_answer():
    before = seen(wrap(sealed_bids()), "player_1")
    for names in (["red"], ["red", "blue", "done"], ["green", "blue", "gold"]):
        assert seen(play(wrap(sealed_bids()), *names), "player_1") == before
    assert not play(wrap(sealed_bids()), "red").observe("player_1")["action_mask"].any()
    after = seen(
        play(wrap(sealed_bids()), "red", "blue", "done", "red", "gold", "done"), "player_1"
    )
    assert after["Player.bid"] == [[0, 0, 0, 0], [1, 0, 0, 1]]
    assert after["Player.bid unseen"] == [-1, 0]


def test_resets_without_a_seed_differ_but_follow_from_the_last_seed():
    def deals():
        env = wrap(bundled("hearts"))
        env.reset(seed=1)
        return [env.reset() or env.render() for _ in range(3)]

    assert deals() == deals()
    assert len(set(deals())) == 3


def test_copies_go_their_own_way():
    env = play(wrap(sealed_bids()), "red")
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert offered(play(twin, "blue")) == ["done", "gold"]
    assert offered(env) == ["green", "blue", "gold"]


@pytest.mark.parametrize("action", [0, -1, 99, None, "red", 2.0])
def test_an_illegal_action_changes_nothing(action):
    env = wrap(sealed_bids())
    with pytest.raises(rulewright.IllegalMove, match=r"not legal now. Use \d \(red\)"):
        env.step(action)
    assert offered(env) == ["red", "green", "blue"]


def test_an_endless_game_is_truncated(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 20)
    env, endings = wrap(game_from("play:\n  turns p in players:\n    p may nod\nscore p: 1")), []
    for _ in env.agent_iter(100):
        _, reward, terminated, truncated, _ = env.last()
        endings += [(reward, terminated)] if truncated else []
        env.step(None if truncated else 0)
    assert endings == [(0, False)] * 2


def test_a_game_without_decisions_is_over_at_once():
    env = wrap(game_from("play: nothing\nscore p: 7"))
    assert env.last()[1:3] == (7, True)


def test_rendering_shows_the_selected_agents_view(capsys):
    env = wrap(sealed_bids(), render_mode="human")
    play(env, "red")
    shown = capsys.readouterr().out
    assert "Player 1's hand: red, green, blue and gold" in shown
    assert "Picked so far: red" in shown
    with pytest.raises(ValueError, match="'ansi'"):
        wrap(sealed_bids(), render_mode="rgb_array")
