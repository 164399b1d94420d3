"""OpenSpiel's own tests and algorithms, run on wrapped games."""

import copy
import pickle
import random
import re
import subprocess
import sys

import pytest
import rulewright
from support.adapters import QUICK_AND_FULL, bundled, sealed_bids
from support.games import SPREAD, game_from, rulebook, slow_except

pyspiel = pytest.importorskip("pyspiel")

import numpy as np  # noqa: E402
from open_spiel.python import observation, rl_environment  # noqa: E402
from open_spiel.python.algorithms import (  # noqa: E402
    cfr,
    expected_game_score,
    exploitability,
    generate_playthrough,
    ismcts,
    mcts,
    minimax,
)
from rulewright.adapters.openspiel import wrap  # noqa: E402


def play(state, *names):
    for name in names:
        state.apply_action(state.string_to_action(name))
    return state


def decisions(game, seed, most=10**9):
    """The decision nodes among the first moves of a random game."""
    state, rng = game.new_initial_state(), random.Random(seed)
    while not state.is_terminal() and state.move_number() < most:
        if not state.is_chance_node():
            yield state.clone()
        state.apply_action(rng.choice(state.legal_actions()))


def knowledge(state, seat):
    return (
        state.information_state_string(seat),
        state.observation_string(seat),
        state.observation_tensor(seat),
    )


@pytest.mark.parametrize(("name", "short"), QUICK_AND_FULL)
def test_random_sim_test(name, short):
    game = wrap(bundled(name, short))
    pyspiel.random_sim_test(game, num_sims=1 if short else 2, serialize=True, verbose=False)


def test_cfr_solves_kuhn_poker():
    def solved(game):
        solver = cfr.CFRSolver(game)
        for _ in range(150):
            solver.evaluate_and_update_policy()
        policy = solver.average_policy()
        values = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
        return values[0], exploitability.exploitability(game, policy)

    ours = solved(wrap(bundled("kuhn-poker")))
    assert ours[0] == pytest.approx(-1 / 18, abs=1e-3)
    assert ours == pytest.approx(solved(pyspiel.load_game("kuhn_poker")))


def test_alpha_beta_finds_the_only_defence_in_tic_tac_toe():
    game = wrap(bundled("tic-tac-toe"))
    state = play(game.new_initial_state(), "a1", "b2", "a2")
    value, action = minimax.alpha_beta_search(game, state, maximizing_player_id=1)
    assert (value, state.action_to_string(action)) == (0, "a3")


def searcher(game, evaluator, simulations):
    bot = ismcts.ISMCTSBot(game, evaluator, 2.0, simulations, random_state=np.random.RandomState(1))
    rng = random.Random(1)
    bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, rng.random))
    return bot


@pytest.mark.parametrize(("card", "answer"), [("king", "call"), ("jack", "fold")])
def test_ismcts_answers_a_bet_by_its_own_card(card, answer):
    game = wrap(bundled("kuhn-poker"))
    state = play(game.new_initial_state(), "queen", card, "bet")
    bot = searcher(game, mcts.RandomRolloutEvaluator(1, np.random.RandomState(1)), 50)
    assert state.action_to_string(bot.step(state)) == answer


class NoRollouts(mcts.RandomRolloutEvaluator):
    def evaluate(self, state):
        return np.zeros(state.num_players())


@pytest.mark.parametrize("name", ["hearts", "kingmaker", "pistols-and-planks"])
def test_ismcts_searches_larger_games(name):
    game = wrap(bundled(name))
    state = [state for state in decisions(game, 1, 80) if len(state.legal_actions()) > 1][-1]
    assert searcher(game, NoRollouts(), 60).step(state) in state.legal_actions()


def test_ismcts_plays_out_a_sealed_election():
    game = wrap(bundled("all-about-trust"))
    state = [s for s in decisions(game, 1, 60) if "many meeples" in str(s.observation_string())][-1]
    evaluator = mcts.RandomRolloutEvaluator(1, np.random.RandomState(1))
    assert searcher(game, evaluator, 6).step(state) in state.legal_actions()


def test_the_rl_environment_plays_an_episode():
    environment = rl_environment.Environment(wrap(bundled("leduc-poker")))
    environment.seed(1)
    step = environment.reset()
    while not step.last():
        step = environment.step([step.observations["legal_actions"][step.current_player()][0]])
    assert sum(step.rewards) == 0


@pytest.mark.parametrize("name", slow_except(SPREAD))
def test_a_resampled_state_looks_the_same_and_plays_on(name):
    game, rng = wrap(bundled(name)), random.Random(1)
    states = list(decisions(game, 1, 120))
    for state in rng.sample(states, min(len(states), 3)):
        for seat in {state.current_player(), rng.randrange(game.num_players())}:
            twin = state.resample_from_infostate(seat, rng.random)
            assert knowledge(twin, seat) == knowledge(state, seat)
            assert twin.legal_actions(seat) == state.legal_actions(seat)
            assert twin.history() == []
            twin.apply_action(rng.choice(twin.legal_actions()))
            assert knowledge(pickle.loads(pickle.dumps(twin)), seat) == knowledge(twin, seat)


def test_resampling_deals_the_unseen_afresh():
    game = wrap(bundled("kuhn-poker"))
    state, seen = (
        play(game.new_initial_state(), "jack", "queen"),
        observation.make_observation(game),
    )
    sampler, cards = pyspiel.UniformProbabilitySampler(1, 0.0, 1.0), set()
    for _ in range(20):
        seen.set_from(state.resample_from_infostate(0, sampler), 1)
        cards.add(tuple(seen.dict["Player.hand"][1]))
        assert not seen.dict["stock"].any()
        assert list(seen.dict["stock unseen"]) == [1]
    assert cards == {(0, 1, 0), (0, 0, 1)}


def test_half_made_picks_and_sealed_answers_are_their_seats_alone():
    start = wrap(sealed_bids()).new_initial_state()
    series = [(), ("red",), ("green",), ("red", "blue"), ("red", "blue", "done")]
    series.append(("red", "green", "gold"))
    states = [play(start.clone(), *names) for names in series]
    assert [state.current_player() for state in states] == [0, 0, 0, 0, 1, 1]
    assert all(knowledge(state, 1) == knowledge(start, 1) for state in states)
    for sense in range(3):
        assert len({str(knowledge(state, 0)[sense]) for state in states}) == len(states)
    assert len(set(map(str, states))) == len(states)
    first, second = (play(state, "blue", "gold", "done") for state in states[-2:])
    assert knowledge(first, 1) == knowledge(second, 1)


GLIMPSE = """
    kind Coin: heads, tails
    watchers: list of Player
    pile purse of Coin, hidden: each
    slot cup of Coin, seen by watchers
    play:
        draw 1 from purse to cup
        watchers = players
        for p in players:
            p may nod
        watchers = []
        for p in players:
            p may wink
    score p: 0
"""
# The second seat must remember which of the two blocks raised the flag.
EARLY_OR_LATE = """
    each player has:
        flag: Flag
    play:
        let a = first(players) otherwise return
        secretly a:
            a may hoist: a.flag = yes
        together p in players:
            p may hoist: p.flag = yes
        for p in players:
            p may nod
    score p: 0
"""
LOOK_ALIKES = """
    play:
        for p in players + players:
            p chooses:
                left "Turn"
                right "Turn"
    score p: 0
"""


@pytest.mark.parametrize(
    "rules",
    [GLIMPSE, EARLY_OR_LATE, LOOK_ALIKES, None],
    ids=["glimpse", "early-or-late", "look-alikes", "goofspiel"],
)
def test_perfect_recall(rules):
    """A seat's information state tells all that it knew and did at each earlier decision."""
    if rules:
        game = game_from(rules)
    else:
        game = rulewright.load("goofspiel", options={"cards": 3}, backend="python")
    pasts = {}

    def walk(state, histories):
        seat = state.current_player()
        if seat >= 0:
            known = state.observation_tensor(seat)
            key = state.information_state_string(seat)
            assert pasts.setdefault(key, (histories[seat], known)) == (histories[seat], known)
        for action in state.legal_actions():
            later = [
                (*past, key, action) if s == seat else past for s, past in enumerate(histories)
            ]
            walk(state.child(action), later)

    walk(wrap(game).new_initial_state(), [(), ()])
    assert len(pasts) > 10


@pytest.mark.parametrize("name", ["all-about-trust", "hearts"])
def test_an_information_state_does_not_depend_on_when_it_was_last_read(name):
    game = wrap(bundled(name))
    watched, rng = game.new_initial_state(), random.Random(2)
    while not watched.is_terminal() and watched.move_number() < 200:
        watched.apply_action(rng.choice(watched.legal_actions()))
        known = watched.information_state_string(2)
    unwatched = game.new_initial_state()
    for action in watched.history():
        unwatched.apply_action(action)
    assert unwatched.information_state_string(2) == known
    assert all(event.text in known for event in watched.view(2).events)


def test_copies_do_not_replay_the_game(monkeypatch):
    game = wrap(bundled("hearts"))
    state = list(decisions(game, 3, 80))[-1]
    text = pyspiel.serialize_game_and_state(game, state)
    pyspiel.deserialize_game_and_state(text)  # compiles the rulebook again, once
    for method in ("apply", "resolve"):
        monkeypatch.setattr(rulewright.State, method, None)
    twins = [state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
    twins.append(pyspiel.deserialize_game_and_state(text)[1])
    monkeypatch.undo()
    before = str(state)
    for twin in twins:
        assert (twin.history(), knowledge(twin, 1)) == (state.history(), knowledge(state, 1))
        twin.apply_action(twin.legal_actions()[0])
        assert str(twin) != before == str(state)


def test_a_half_made_answer_in_an_unbundled_game_goes_on_in_another_process():
    game = wrap(sealed_bids())
    state = play(game.new_initial_state(), "red", "green", "done", "green")
    program = (
        "import sys, pyspiel, rulewright.adapters.openspiel\n"
        "_, state = pyspiel.deserialize_game_and_state(sys.stdin.read())\n"
        "print(state.legal_actions(), state.information_state_string(), state.observation_tensor())"
    )
    saved = pyspiel.serialize_game_and_state(game, state)
    result = subprocess.run(
        [sys.executable, "-c", program], input=saved, capture_output=True, text=True, check=True
    )
    here = (state.legal_actions(), state.information_state_string(), state.observation_tensor())
    assert result.stdout == " ".join(map(str, here)) + "\n"


def test_a_game_loaded_from_a_file_outlives_it(tmp_path):
    path = tmp_path / "mine, (new).rules"
    path.write_text(rulebook("play:\n  for p in players:\n    p may nod\nscore p: 3"))
    saved = str(pyspiel.load_game("rulewright", {"game": str(path)}))
    path.unlink()
    assert play(pyspiel.load_game(saved).new_initial_state(), "nod", "pass").returns() == [3, 3]


def test_loading_by_name():
    game = pyspiel.load_game("rulewright(game=goofspiel,options=cards:4)")
    assert game.num_distinct_actions() == game.max_chance_outcomes() == 4
    assert str(pickle.loads(pickle.dumps(game))) == str(game)
    assert pyspiel.load_game("rulewright(game=goofspiel,constant_sum=0)").utility_sum() == 0
    with pytest.raises(ValueError, match="Name a game"):
        pyspiel.load_game("rulewright")


@pytest.mark.parametrize("name", ["tic-tac-toe", "connect-four", "kuhn-poker", "leduc-poker"])
def test_a_classic_is_the_kind_of_game_that_openspiel_says(name):
    def kind(game):
        form = game.get_type()
        scores = (game.min_utility(), game.max_utility(), game.utility_sum())
        return form.utility, form.information, form.chance_mode, form.dynamics, scores

    assert kind(wrap(bundled(name))) == kind(pyspiel.load_game(name.replace("-", "_")))


@pytest.mark.parametrize(
    ("score", "low", "high", "total"),
    [
        ("if p == holder then 3 else 1", 1, 3, 4),
        ("if p == holder then p.stake else 0", 0, 9, None),
        ("max(-5, min(p.purse, 20))", -5, 20, None),
        ("2 * count(p.cards) - sum(count(q.cards) for q in players)", -3, 3, 0),
        ("p.purse", -(2**63), 2**63, None),
    ],
)
def test_utilities_without_a_header(score, low, high, total):
    rules = """
        kind Card: ace, king, queen
        pile stock of Card: each
        holder: Player
        each player has:
            pile cards of Card
            stake: 0..9
            purse: Number
        play: nothing
        score p: """
    game = wrap(game_from(rules + score))
    assert (game.min_utility(), game.max_utility(), game.utility_sum()) == (low, high, total)


def test_a_sum_that_is_vouched_for_is_kept_and_checked():
    game = wrap(bundled("goofspiel"), constant_sum=0)
    assert wrap(bundled("goofspiel")).utility_sum() is None
    assert pyspiel.load_game(str(game)).get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
    state = wrap(bundled("kuhn-poker"), constant_sum=5).new_initial_state()
    with pytest.raises(ValueError, match="do not add up to constant_sum=5"):
        play(state, "jack", "queen", "bet", "fold").returns()


def test_mistakes_are_explained_and_change_nothing():
    game = wrap(bundled("kuhn-poker"))
    state = play(game.new_initial_state(), "jack", "queen")
    with pytest.raises(rulewright.IllegalMove, match=r"1 \(call\) is not legal.* 0 \(bet\)"):
        state.apply_action(1)
    assert (len(state.history()), state.current_player()) == (2, 0)
    with pytest.raises(TypeError, match="rulewright.load"):
        wrap("kuhn-poker")


def test_a_playthrough_names_the_moves():
    text = generate_playthrough.playthrough("rulewright(game=kuhn-poker)", [0, 1, 0, 1])
    assert re.findall('# Apply action "(.*)"', text) == ["jack", "queen", "bet", "call"]
