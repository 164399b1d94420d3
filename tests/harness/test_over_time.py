"""The games' invariants that compare one moment with another, which `always` cannot state."""

from collections import Counter
from functools import cache
from itertools import pairwise

import pytest
from support.games import loaded, random_states, slow_except

NEVER_FALLS = {
    "all-about-trust": ["points", "receipts"],
    "commutiny-on-the-bounty": ["goodwill"],
    "island-influence": ["points"],
    "kingmaker": ["points", "defeated"],
    "pistols-and-planks": ["stash"],
    "rubber-duck-invasion": ["points", "landed", "lost", "tile"],
    "south-pacific-adventures": ["finished", "bonuses"],
    "trade-commission": ["highest_level"],
}
short_and_full = pytest.mark.parametrize("short", slow_except([True], [True, False]))


@cache
def views(name, short, games=2):
    game = loaded(name, short=short)
    return [[state.open_view() for state in random_states(game, seed)] for seed in range(games)]


def amounts(view, name):
    """Each cell's number, or its count of each piece."""
    numbers = {tuple(cell.index): cell.value for cell in view.variables if cell.name == name}
    zones = (zone for zone in view.zones if zone.name == name)
    return Counter(numbers) + Counter((*z.index, piece) for z in zones for piece in z.pieces)


@short_and_full
@pytest.mark.parametrize("game", NEVER_FALLS)
def test_what_is_won_is_kept(game, short):
    played, risen = views(game, short), set()
    for name in NEVER_FALLS[game]:
        series = [[amounts(view, name) for view in moments] for moments in played]
        assert all(before <= after for each in series for before, after in pairwise(each)), name
        risen |= {name for each in series if each[0] < each[-1]}
    assert risen if short else risen == set(NEVER_FALLS[game])


@short_and_full
def test_the_navy_comes_one_space_nearer_with_each_turn_of_commutiny(short):
    for moments in views("commutiny-on-the-bounty", short):
        for view in moments:
            turns = sum("The Bounty turns" in event.text for event in view.events)
            completed = turns - ("land" in view.phases)
            assert amounts(view, "navy").total() == view.game.options["navy_turns"] - completed


@pytest.mark.parametrize("games", slow_except([2], [2, 6]))
def test_the_pirates_clock_never_rises_and_cards_are_shared_only_on_a_move(games):
    played = views("captains-bounty", short=False, games=games)
    for moments in played:
        clock = [amounts(view, "navy").total() for view in moments]
        assert clock == sorted(clock, reverse=True) and clock[0] > clock[-1]
    sharing = [v for moments in played for v in moments if amounts(v, "shared") and not v.over]
    assert sharing and all("travel" in view.phases for view in sharing)


@short_and_full
def test_no_card_stays_face_down_after_the_wind(short):
    moments = views("rubber-duck-invasion", short)[0]
    openings = [b for a, b in pairwise(moments) if amounts(a, "round") != amounts(b, "round")]
    assert len(openings) == (2 if short else 11)
    assert any(amounts(view, "laid") for view in moments)
    assert not any(amounts(view, "laid") or amounts(view, "shown") for view in openings)
