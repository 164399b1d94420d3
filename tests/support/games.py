"""The bundled games, and small games from text, for tests."""

import random
from functools import cache
from textwrap import dedent

import rulewright
from rulewright.loading.bundle import bundle_from_text
from rulewright.loading.catalogue import bundled

ENTRIES = bundled()
NAMES = [entry.name for entry in ENTRIES if entry.base is None]
VARIANTS = [entry.name for entry in ENTRIES if entry.base is not None]
TABLES = [
    (entry.name, players)
    for entry in ENTRIES
    if entry.base is None
    for players in range(entry.min_players, entry.max_players + 1)
]


@cache
def loaded(name, players=None):
    return rulewright.load(name, players, backend="python")


def rulebook(body, players=2):
    return f"---\nlanguage: 1\ntitle: Test\nplayers: {players}\n---\n{dedent(body)}"


def game_from(body, players=2):
    return rulewright.Game(bundle_from_text(rulebook(body, players)), players, backend="python")


def random_states(game, seed, **settings):
    """Every state of one random game, the last included. Any waiting seat may move first."""
    state, rng = game.start(seed=seed, **settings), random.Random(seed)
    while not state.over:
        yield state.copy()
        seat = rng.choice(state.waiting)
        state.apply(seat, state.decision(seat).sample(rng))
    yield state
