"""The search in C is the search in Python, to the last bit of every reward."""

import os
import subprocess
import sys
import threading

import pytest
import rulewright
from rulewright import bots
from rulewright.bots.candidates import candidates
from rulewright.bots.search.native import library_for, native_simulation
from rulewright.bots.search.plan import Plan
from rulewright.bots.search.simulation import PythonSimulation
from rulewright.compile.native import build
from rulewright.loading.bundle import bundle_from_text
from rulewright.machine.native import Library, Unfit
from support.games import loaded, random_states, rulebook, slow_except

QUICK = ["hearts", "island-influence"]

# Every sort of unknown, selection and secret block, and a rule that sometimes fails.
MEDLEY = """
    kind Gem: ruby, pearl, pebble
    kind Coin: copper, gold
    pile bank of Coin, unlimited
    deck mine of Gem, hidden: 8 of each
    omen: Gem or none, hidden
    vast: 0..10_000_000_000, hidden
    each player has:
        pile pouch of Gem, private, screened
        slot ring of Gem, private, screened
        pile purse of Coin, private, screened
        pile tips of Coin, private
        bid: 2..5 = 2, private
        points: Number
    setup:
        shuffle mine
        omen = random(Gem)
        vast = roll(6)
    play:
        repeat 2 times:
            for p in players:
                draw 2 from mine to p.pouch
                p chooses gem from p.pouch
                move gem from p.pouch to bottom of mine
            together p in players:
                p chooses bid from 2..5
                p.bid = bid
                p may wear(gem from p.pouch) if p.ring is empty:
                    move gem from p.pouch to p.ring
            for p in players:
                secretly p:
                    p splits 0..2 coins among Coin
                    move coins from bank to p.purse
                    p chooses tip from Coin
                    move tip from bank to p.tips
                p chooses:
                    rank(ordered gems from Gem) if gems[1] != pebble:
                        p.points += position(gems, ruby) otherwise 0
                    gamble(1..2 rivals from players):
                        if roll(9) == 1: fail "Bad luck"
                        p.points += count(rivals)
            first p of players may grab:
                p.points += 1
    always omen is not none
    score p: p.points + p.bid + count(p.pouch, omen otherwise ruby) + 2 * count(p.ring, ruby)
        + count(p.purse, gold) + count(p.tips, copper) + vast mod 3
"""


def library_of(game):
    library = library_for(game, wait=True)
    if library is None:
        pytest.skip("no C compiler")
    return library


def assert_alike(game, states, horizon, playouts):
    library = library_of(game)
    assert states
    for key, state in enumerate(states):
        view = state.view(state.waiting[-1])
        answers = candidates(view.decision, 4, key, None)
        plan = Plan(view, answers, key, horizon, grows_tree=True)
        field = list(range(len(answers)))
        expected = PythonSimulation(plan).rounds(field, 0, playouts // len(field))
        with native_simulation(library, plan) as simulation:
            assert simulation.rounds(field, 0, playouts // len(field)) == expected


@pytest.mark.parametrize("name", slow_except(QUICK))
def test_rewards_are_equal_in_bundled_games(name):
    game = rulewright.load(name)
    states = list(random_states(game, seed=2))[:-1]
    assert_alike(game, states[:: max(len(states) // 8, 1)], horizon=40, playouts=100)


@pytest.mark.parametrize("clock", ["simulated", "real"])
def test_rewards_are_equal_with_every_sort_of_secret(clock):
    game = rulewright.Game(bundle_from_text(rulebook(MEDLEY, 3)))
    states = list(random_states(game, seed=1, clock=clock))[:-1]
    assert_alike(game, states, horizon=30, playouts=40)


def test_rewards_are_equal_with_teams_that_change_and_overlap():
    teams = """
    team rich: players where it.points > 1
    team hosts: first(players, 2)
    winners: if omen == ruby then [] else players with most score(it)
    """
    game = rulewright.Game(bundle_from_text(rulebook(MEDLEY + teams, 4)))
    assert_alike(game, list(random_states(game, seed=1))[:-1:3], horizon=20, playouts=40)


def test_rewards_are_equal_once_the_tree_is_full(monkeypatch):
    monkeypatch.setattr("rulewright.bots.search.plan.MOST_EDGES", 25)
    monkeypatch.setattr("rulewright.bots.search.plan.WIDEST", 3)
    game = rulewright.load("tic-tac-toe")
    assert_alike(game, [game.start(seed=1)], horizon=9, playouts=400)


def test_python_takes_over_a_world_that_does_not_fit(monkeypatch):
    game, refused = rulewright.load("tic-tac-toe"), []
    library_of(game)

    def refuse(*_):
        refused.append(True)
        raise Unfit

    bot, view = bots.create("search:50", seed=1), game.start(seed=1).view(0)
    expected = bot.choose(view)
    monkeypatch.setattr(Library, "load", refuse)
    assert bot.choose(view) == expected and refused


@pytest.mark.parametrize("budget", [{"seconds": 0.01}, {"iterations": 20}])
def test_a_bot_thinks_while_its_game_is_being_built(monkeypatch, budget):
    begun, chosen, ended = threading.Event(), threading.Event(), threading.Event()

    def slow_build(*_):
        begun.set()
        chosen.wait(60)
        ended.set()
        raise build.BuildFailed("Stopped.")

    monkeypatch.setattr(build, "build", slow_build)
    view = rulewright.load("tic-tac-toe").start(seed=1).view(0)
    view.decision.check(bots.create("search", **budget).choose(view))
    assert begun.wait(60) and not ended.is_set()
    chosen.set()


SANITIZED = """
import sys, rulewright
game = rulewright.load(sys.argv[1], backend="native")
state, moves = game.start(seed=1), 0
while not state.over:
    seat, moves = state.waiting[-1], moves + 1
    rulewright.bots.create("search:600", seed=moves).choose(state.view(seat))
    state.apply(seat, rulewright.bots.create("random", seed=1).choose(state.view(seat)))
print(moves)
"""


def test_the_search_is_clean_under_the_sanitizers(tmp_path):
    compiler = next(iter(build.compilers()), None) or pytest.skip("no C compiler")
    asked = subprocess.run(
        [*compiler, "-print-file-name=libasan.so"], capture_output=True, text=True
    )
    if not os.path.isabs(runtime := asked.stdout.strip()):
        pytest.skip("This compiler has no sanitizers.")
    (path := tmp_path / "medley.rules").write_text(rulebook(MEDLEY, 3))
    settings = {
        "CFLAGS": "-O0 -fsanitize=address,undefined -fno-sanitize-recover=all",
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": "detect_leaks=0",
    }
    command = [sys.executable, "-c", SANITIZED, path]
    ran = subprocess.run(command, env={**os.environ, **settings}, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "") and int(ran.stdout) > 30


def test_a_game_between_bots_is_the_same_on_both_back_ends():
    native = rulewright.load("island-influence")
    library_of(native)
    states = [game.start(seed=4) for game in (native, loaded("island-influence"))]
    table = [bots.create(spec, seed=1) for spec in ("search:20", "greedy:20", "search:9", "random")]
    while not states[0].over:
        seat = states[0].waiting[0]
        fast, slow = (table[seat].choose(state.view(seat)) for state in states)
        assert fast == slow
        for state in states:
            state.apply(seat, fast)
