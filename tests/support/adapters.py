"""Games and helpers that the tests of both adapters share."""

from functools import cache

import pytest
import rulewright

from support.games import NAMES, game_from

# The long games, shortened for the quick tests.
SHORT = {
    "all-about-trust": {"rounds_per_player": 1},
    "captains-bounty": {"minutes": 3},
    "commutiny-on-the-bounty": {"navy_turns": 4},
    "island-influence": {"settled_at_end": 4},
    "rubber-duck-invasion": {"rounds": 2},
    "south-pacific-adventures": {"round_limit": 10},
    "trade-commission": {"points_to_win": 1, "trade_circuits": 1},
}
QUICK_AND_FULL = [
    *(pytest.param(name, True, id=name) for name in NAMES),
    *(pytest.param(name, False, id=f"{name}-full", marks=pytest.mark.slow) for name in NAMES),
]


@cache
def bundled(name, short=True):
    return rulewright.load(name, options=SHORT.get(name) if short else None, backend="python")


@cache
def sealed_bids():
    """Both seats choose two or three tokens at once, and keep them secret."""
    return game_from("""
        kind Token: red, green, blue, gold
        each player has:
            pile hand of Token, private, screened: each
            pile bid of Token, private, screened
        play:
            together p in players:
                p chooses 2..3 tokens from p.hand
                move tokens from p.hand to p.bid
            for p in players:
                p may wave
        score p: count(p.bid)
    """)
