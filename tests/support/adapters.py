"""Games and helpers that the tests of both adapters share."""

from functools import cache

from support.games import NAMES, SPREAD, game_from, loaded, slow_except

QUICK_AND_FULL = slow_except(
    [(name, True) for name in SPREAD], [(name, short) for short in (True, False) for name in NAMES]
)


def bundled(name, short=True):
    return loaded(name, short=short)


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
