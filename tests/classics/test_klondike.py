"""Klondike's legal moves, worked out a second time from the cards on the table."""

import random

from support.games import loaded

RANKS = [
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
]


def height(card):
    return RANKS.index(card.split("_of_")[0]) + 1


def is_red(card):
    return card.endswith(("hearts", "diamonds"))


def fits(card, column):
    if not column:
        return height(card) == 13
    return height(column[0]) == height(card) + 1 and is_red(column[0]) != is_red(card)


def piles(view, name):
    """Each zone of this name, from its top card down, by its holder."""
    return {(*zone.index, None)[0]: zone.pieces for zone in view.zones if zone.name == name}


def test_the_cards_that_may_move_in_random_games():
    met = set()
    for seed in range(2):
        state, rng = loaded("klondike").start(seed=seed), random.Random(seed)
        while not state.over:
            view = state.view(0)
            columns, homes = piles(view, "face_up"), piles(view, "foundation")
            waste = piles(view, "waste")[None][:1]
            uncovered = [*waste, *(pile[0] for pile in columns.values() if pile)]
            loose = [*waste, *sum(columns.values(), ()), *(h[0] for h in homes.values() if h)]
            expected = [
                *((c,) for c in uncovered if height(c) == len(homes[c.split("_of_")[1]]) + 1),
                *((c, at) for c in loose for at, pile in columns.items() if fits(c, pile)),
            ]
            moves = list(state.decision(0).values())
            offered = [tuple(m.values())[1:] for m in moves if "card" in m]
            assert sorted(offered) == sorted(expected)
            for pile in columns.values():
                assert all(fits(card, pile[at + 1 :]) for at, card in enumerate(pile[:-1]))
            state.apply(0, move := rng.choice(moves))
            met.add(move["action"])
        assert state.scores[0] == sum(map(len, piles(state.view(0), "foundation").values()))
    assert met == {"send_home", "build", "turn_stock", "redeal", "give_up"}
