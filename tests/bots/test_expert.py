"""How `expert` reads the others, overrules its policy, and learns while a table plays."""

import math
import threading
import time
from collections import Counter
from dataclasses import replace

import pytest
import rulewright
from rulewright import bots
from rulewright.base.folders import cache_folder
from rulewright.bots.expert.background import Study
from rulewright.bots.expert.beliefs import Beliefs, effective_size, tempered
from rulewright.bots.expert.native import playouts
from rulewright.bots.expert.policy import advise
from rulewright.bots.expert.priors import leanings
from rulewright.bots.learning.cache import learn
from rulewright.commands.common import seating
from rulewright.commands.main import main
from rulewright.machine.internal import imagination_of
from rulewright.session.autosave import read_save, unfinished_games
from rulewright.session.session import Session
from support.games import NAMES, random_states
from support.native import native_from
from support.remote import until

TRAINED, UNTRAINED = 0.06, 0.001

# A player's own door gives their key away. The last choice is matching pennies.
KEYS = """
kind Door: left, right
kind Jar: full, leaky
each player has:
    key: Door or none, private
    opened: Door or none
    guess: Door or none, private
    coin: Door or none, private
    spilt: Number
rule other(p: Player) = first(players where it != p) otherwise p
rule matched = all(p.coin == other(p).coin for p in players)
play:
    for p in players:
        secretly p: p.key = random(Door)
        p chooses door from Door "Open"
        p.opened = door
    together p in players:
        p chooses guess from Door "Guess"
        p.guess = guess
    for p in players:
        p splits 20 poured among Jar "Pour"
        p.spilt = count(poured, leaky) / 10 rounded down
    together p in players:
        p chooses coin from Door "Match"
        p.coin = coin
score p: (if p.opened == p.key then 12 else 0) + (if p.guess == other(p).key then 4 else 0)
    + (if matched == (p == first(players)) then 4 else 0) - p.spilt
"""


@pytest.fixture(scope="module")
def keys():
    return native_from(KEYS, backend="auto")


def expert(iterations, effort, seed=0):
    return replace(bots.create(f"expert:{iterations}", seed=seed), effort=effort)


def own_key(view):
    return next(v.value for v in view.variables if v.name == "key" and v.known)


def after(game, moves, seed):
    """The state once both have opened their own door, and so many more moves are made."""
    state = game.start(seed=seed)
    for number in range(2 + moves):
        view = state.view(state.waiting[0])
        state.apply(view.seat, own_key(view) if number < 2 else next(view.decision.values()))
    return state


def beliefs_of(view, effort, iterations):
    with playouts(view, learn(view.game, effort), 1, grows_tree=False) as search:
        return Beliefs(view, search, 1, iterations, None)


def test_it_overrules_a_policy_that_knows_nothing(keys):
    for seed in range(12):
        view = keys.start(seed=seed).view(0)
        assert expert(200, UNTRAINED, seed).choose(view) == own_key(view)


def test_with_no_evidence_it_keeps_to_the_policy(keys):
    views = [keys.start(seed=seed).view(0) for seed in range(20)]
    assert all(expert(2, TRAINED).choose(view) == own_key(view) for view in views)


@pytest.mark.parametrize("seat", [0, 1])
def test_it_reads_a_key_from_the_door_that_was_opened(keys, seat):
    """The View allows either key. Only the likelihood of the rival's choice tells them apart."""
    for seed in range(4):
        state = after(keys, 0, seed)
        view, key = state.view(seat), own_key(state.view(1 - seat))
        beliefs = beliefs_of(view, TRAINED, 200)
        assert None not in beliefs.likelihoods
        assert 0.25 < sum(weight > 0.5 for weight in beliefs.weights) / len(beliefs.weights) < 0.75
        value, confidence = advise(view, learn(keys, TRAINED), seed, 0.1)
        assert value == key and confidence > 0.8


def test_it_mixes_at_matching_pennies(keys):
    view = after(keys, 4, 1).view(1)
    picked = Counter(expert(100, TRAINED, seed).choose(view) for seed in range(60))
    assert 12 <= picked["left"] <= 48


def assert_blind(states, effort):
    for number, state in enumerate(states):
        view = state.view(state.waiting[-1])
        move = expert(24, effort, number).choose(view)
        view.decision.check(move)
        assert expert(24, effort, number).choose(view.sample(seed=number).view(view.seat)) == move


def test_the_same_view_gives_the_same_legal_move_whatever_the_secrets(keys):
    for seed in range(3):
        assert_blind([state for state in random_states(keys, seed=seed) if not state.over], TRAINED)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_so_it_does_in_every_game_and_its_pasts_replay(name):
    played = random_states(rulewright.load(name), seed=3)
    states = [state for state in played if not state.over][:200]
    assert_blind(states := states[:: max(len(states) // 4, 1)], UNTRAINED)
    for view in (state.view(state.waiting[-1]) for state in states):
        if len(view.decision.picks()) > 1 and not imagination_of(view).is_certain:
            beliefs = beliefs_of(view, UNTRAINED, 8)
            replayed = [likelihood is not None for likelihood in beliefs.likelihoods]
            assert replayed == [world.is_exact for world in beliefs.worlds]


@pytest.mark.slow
def test_its_tree_finds_the_only_defence():
    """After opposite corners against the centre, a corner loses to a fork, and a side draws."""
    state = rulewright.load("tic-tac-toe").start(seed=1)
    for square in ("a1", "b2", "c3"):
        state.apply(state.waiting[0], square)
    moves = {expert(400, UNTRAINED, seed).choose(state.view(1)) for seed in range(8)}
    assert moves <= {"a2", "b1", "b3", "c2"}


def test_a_lucky_world_does_not_take_all_the_weight():
    assert tempered([0, math.log(0.5)] * 5) == pytest.approx([1, 0.5] * 5)
    weights = tempered([0.0, *(-20.0 - n for n in range(39))])
    assert effective_size(weights) >= 12 and weights == sorted(weights, reverse=True)


def test_an_action_with_many_answers_is_drawn_as_often_as_one_with_few():
    odds = {(None, ()): 0.5, **{(0, (n,)): 0.01 for n in range(50)}}
    firsts = Counter(next(iter(leanings(odds, 0.5, key)))[0] for key in range(400))
    assert 160 < firsts[0] < 240


def test_search_plays_while_a_table_learns_and_quitting_keeps_what_was_learned(keys, monkeypatch):
    monkeypatch.setattr("rulewright.bots.expert.background._GRACE", 90)
    session = Session(keys.start(seed=1), ["learned:9000", "human"])
    folder = cache_folder() / "learned"
    before = set(folder.glob("*.checkpoint")), set(folder.glob("*.lock"))
    try:
        assert session.step() and session.is_asked(1)
        until(lambda: "search plays for now" in session.snapshot(1)["notice"])
        until(lambda: set(folder.glob("*.lock")) - before[1])
        time.sleep(0.5)
    finally:
        session.close()
    assert set(folder.glob("*.checkpoint")) - before[0]


def test_a_live_table_takes_up_the_network_and_hints_say_how_sure_they_are(keys, monkeypatch):
    learn(keys, TRAINED)
    ready = threading.Event()
    study = Study(keys, TRAINED, ready.set)
    assert ready.wait(120) and study.network and not study.is_learning
    monkeypatch.setattr("rulewright.bots.expert.background.Study", lambda *arguments: study)
    monkeypatch.setattr("rulewright.session.pacing.MOVE_SECONDS", 0.2)
    session = Session(keys.start(seed=1), ["human", "random"])
    hint = session.hint(0)
    assert (hint["value"], hint["sureness"]) == (own_key(session.state.view(0)), "clear")


def test_with_no_compiler_search_plays_and_the_table_says_so_once(monkeypatch, tmp_path):
    monkeypatch.setenv("CC", str(tmp_path / "no-such-compiler"))
    monkeypatch.setattr("rulewright.session.pacing.MOVE_SECONDS", 0.05)
    session = Session(rulewright.load("connect-four").start(seed=1), ["expert", "human"])
    assert session.step()
    until(lambda: "environment variable CC" in session.snapshot(1)["notice"])
    assert session.hint(1)["sureness"] == "guess"
    for _ in range(2):
        session.submit(1, session.hint(1)["value"], session.snapshot(1)["question"])
        assert session.step()
    assert not session.snapshot(1)["notice"]
    session.close()


@pytest.mark.parametrize(
    ("is_piped", "flags", "seats"),
    [
        (False, "", "human expert expert expert"),
        (True, "", "human search search search"),
        (False, "--bots greedy", "human greedy greedy greedy"),
        (False, "--seats human,search --players 4 --bots random", "human search random random"),
    ],
)
def test_who_sits_at_a_new_table(is_piped, flags, seats, monkeypatch, tmp_path):
    monkeypatch.setenv("RULEWRIGHT_SAVES", str(tmp_path))
    monkeypatch.setattr(seating, "is_piped", lambda: is_piped)
    monkeypatch.setattr(seating, "sit_down", lambda session, arguments: session.close())
    assert main(["play", "hearts", *flags.split()]) == 0
    path = unfinished_games(1)[0].path
    assert read_save(path).table["seats"] == seats.split()
    assert main(["resume", str(path), "--bots", "uniform", "--save", str(tmp_path / "b")]) == 0
    assert read_save(tmp_path / "b").table["seats"] == ["human", *["uniform"] * 3]
