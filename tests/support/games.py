"""The bundled games, and small games from text, for tests."""

import random
from functools import cache
from textwrap import dedent

import pytest
import rulewright
from rulewright.check.settings import player_count
from rulewright.loading.bundle import bundle_from_text, load_bundle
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
# Between them, these have every sort of decision, secret, zone and board.
SPREAD = [
    "captains-bounty",  # clocks, races and secret votes
    "chess",  # a grid, and `supposing`
    "fog-ferry",  # `seen by`, and a shared win
    "kingmaker",  # splits
    "klondike",  # one player, and ordered zones
    "leduc-poker",
    "mere-and-meadow",  # a map that grows
    "pistols-and-planks",  # ordering, and screened zones
    "river-barons",  # phases that nest
    "thin-walls",  # teams, and typed words
    "two-keeps",  # copies with their own state
    "werewolf",  # secret teams, and covers
    "yacht",  # dice in a zone
]
# Options that make the long games short.
SHORT = {
    "all-about-trust": {"rounds_per_player": 1},
    "captains-bounty": {"minutes": 3},
    "chess": {"idle_moves": 2},
    "commutiny-on-the-bounty": {"navy_turns": 4},
    "go": {"size": 5},
    "island-influence": {"settled_at_end": 4},
    "pistols-and-planks": {"stalemate_rounds": 1},
    "river-barons": {"rounds": 4},
    "rubber-duck-invasion": {"rounds": 2},
    "south-pacific-adventures": {"round_limit": 10},
    "trade-commission": {"points_to_win": 1, "trade_circuits": 1},
}


def slow_except(quick, cases=NAMES):
    """The cases for `parametrize`. Those that are not in `quick` run only with `-m slow`."""
    assert set(quick) <= set(cases)
    return [
        pytest.param(
            *(case if isinstance(case, tuple) else [case]),
            marks=() if case in quick else pytest.mark.slow,
        )
        for case in cases
    ]


bundle_of = cache(load_bundle)


def usual_players(name):
    return player_count(bundle_of(name).header, None)


@cache
def _game(name, players, short):
    return rulewright.Game(bundle_of(name), players, SHORT[name] if short else None, "python")


def loaded(name, players=None, short=False):
    """One Game for each setting, which all tests share."""
    return _game(name, players or usual_players(name), short and name in SHORT)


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
