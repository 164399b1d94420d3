import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from rulewright import bots
from support.games import game_from, loaded


@pytest.fixture
def view():
    return loaded("tic-tac-toe").start(seed=1).view(0)


@pytest.mark.parametrize(
    "spec",
    [
        "",
        "clever",
        "search:",
        "search:0",
        "search:-3",
        "search:1.5",
        "search:²",
        "random:5",
        "uniform:5",
    ],
)
def test_refuses_a_bad_name_or_budget(spec):
    with pytest.raises(ValueError, match="search:200|no budget"):
        bots.create(spec)


@pytest.mark.parametrize(
    "budget", [{"iterations": 0}, {"iterations": 2.5}, {"seconds": 0}, {"seconds": float("nan")}]
)
def test_refuses_a_bad_limit(budget):
    with pytest.raises(ValueError, match=next(iter(budget))):
        bots.create("search", **budget)


def test_needs_a_view_with_a_decision():
    state = loaded("tic-tac-toe").start(seed=1)
    with pytest.raises(ValueError, match="nothing to decide"):
        bots.create("random").choose(state.view(1))
    with pytest.raises(TypeError, match="View"):
        bots.create("search").choose(state)


def test_the_budget_in_a_name_is_iterations():
    assert bots.create("search:200", seed=3) == bots.create("search", seed=3, iterations=200)


@pytest.mark.parametrize("iterations", [1, 2, 3, 10])
def test_any_budget_gives_a_legal_move(view, iterations):
    view.decision.check(bots.create("search", seed=1, iterations=iterations).choose(view))


def test_random_is_even(view):
    picked = Counter(bots.create("random", seed=seed).choose(view) for seed in range(1800))
    chi_square = sum((n - 200) ** 2 / 200 for n in picked.values())
    assert len(picked) == 9 and chi_square < 26.1  # the 0.1% point for 8 degrees of freedom


def test_a_bot_can_be_made_from_its_class(view):
    assert bots.Bot("greedy", 3, 20).choose(view) == bots.create("greedy:20", 3).choose(view)


def pass_or_take(parameter):
    body = f"play:\n    players[1] may take({parameter}): nothing\nscore p: 0"
    return game_from(body).start(seed=1).view(0)


def test_uniform_is_even_among_answers_and_not_among_actions():
    view = pass_or_take("x from 1..16")
    picked = Counter(str(bots.create("uniform", seed).choose(view)) for seed in range(850))
    chi_square = sum((n - 50) ** 2 / 50 for n in picked.values())
    assert len(picked) == 17 and chi_square < 39.3  # the 0.1% point for 16 degrees of freedom


def test_uniform_seldom_passes_beside_millions_of_answers():
    view = pass_or_take("8 xs from 1..40")
    picked = [bots.create("uniform", seed).choose(view) for seed in range(20)]
    for value in picked:
        view.decision.check(value)
    assert len(set(map(str, picked))) >= 19


def test_a_bot_can_be_pickled_and_shared_by_threads(view):
    bot = bots.create("search:100", seed=5)
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(bot.choose, [view] * 8))
    assert found == {pickle.loads(pickle.dumps(bot)).choose(view)}


def test_keeps_to_its_seconds_in_the_middle_of_a_playout(monkeypatch):
    """On a clock that moves 10 ms whenever it is read, and playouts of dozens of decisions."""
    state = loaded("rubber-duck-invasion").start(seed=1)
    view, ticks = state.view(state.waiting[0]), count()
    monkeypatch.setattr("time.monotonic", lambda: next(ticks) / 100)
    move = bots.create("search", seed=1, seconds=5).choose(view)
    assert 400 < next(ticks) < 550
    view.decision.check(move)
