"""In the bundled games, bots move legally, and their moves owe nothing to secrets."""

import os
import subprocess
import sys

import pytest
from rulewright import bots
from support.games import SPREAD, loaded, random_states, slow_except


def some_views(name, wanted):
    states = list(random_states(loaded(name, short=True), seed=3))[:-1]
    return [s.view(s.waiting[-1]) for s in states[:: max(len(states) // wanted, 1)]]


@pytest.mark.parametrize("name", slow_except(SPREAD))
def test_the_same_view_gives_the_same_legal_move_whatever_the_secrets(name):
    for number, view in enumerate(some_views(name, 4)):
        twin = view.sample(seed=number).view(view.seat)
        assert twin == view
        for spec in ("random", "greedy:12", "search:12"):
            move = bots.create(spec, seed=number).choose(view)
            view.decision.check(move)
            assert bots.create(spec, seed=number).choose(twin) == move


def test_a_hidden_card_does_not_sway_a_bot():
    """Holding the queen, a bot that peeked would call against the jack and fold to the king."""
    by_view = {}
    for seed in range(30):
        state = loaded("kuhn-poker").start(seed=seed)
        state.apply(0, list(state.decision(0).values())[-1])
        view = state.view(1)
        chosen = [bots.create("search:10", seed=n).choose(view) for n in range(8)]
        secrets, seen = by_view.setdefault(view.to_json(), (set(), chosen))
        secrets.add(state.open_view().to_json())
        assert chosen == seen
    assert [len(secrets) for secrets, _ in by_view.values()] == [2, 2, 2]


def test_moves_do_not_depend_on_hash_order():
    script = """
import rulewright
state = rulewright.load("island-influence", backend="python").start(seed=1)
for _ in range(16):
    move = rulewright.bots.create("search:10", seed=1).choose(state.view(state.waiting[0]))
    state.apply(state.waiting[0], move)
    print(move)
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": salt}
        )
        for salt in "12"
    )
    assert first == second and len(first.splitlines()) == 16
