"""Whatever way pieces go between two zones, a View can be made, and what it says is true."""

from collections import Counter

import pytest
from rulewright.machine.state import State
from rulewright.verify.trials import Trials
from support.games import game_from

ZONES = ["pile {} of C", "pile {} of C, hidden", "deck {} of C", "deck {} of C, hidden"]
TO_AND_FRO = """
kind C: a, b, c, d, e
{stock}: each
{waste}
play:
    {shuffle}
    repeat 2 times:
        draw 3 from stock to waste
        for p in players:
            p chooses n from 1..2
        repeat until count(waste) == 0: draw 1 from waste to stock
        for p in players:
            p chooses n from 1..2
        draw 2 from stock to waste
        move all from waste to stock
winners: players
"""


@pytest.mark.parametrize("waste", ZONES)
@pytest.mark.parametrize("stock", ZONES)
def test_pieces_that_go_to_and_fro_are_remembered_truly(stock, waste):
    shuffle = "shuffle stock" if stock.startswith("deck") else "nothing"
    body = TO_AND_FRO.format(
        stock=stock.format("stock"), waste=waste.format("waste"), shuffle=shuffle
    )
    state = game_from(body, 2).start(seed=1)
    while True:
        for seen, true in zip(state.view(0).zones, state.open_view().zones, strict=True):
            assert seen.size == true.size and not Counter(seen.pieces) - Counter(true.pieces)
        if state.over:
            break
        state.apply(state.waiting[0], 1)


def test_a_deck_that_is_turned_back_over_is_remembered_in_order():
    body = """
kind C: a, b, c, d, e
deck stock of C, hidden: each
deck waste of C
play:
    draw 2 from stock to waste
    repeat until waste is empty: draw 1 from waste to stock
winners: players
"""
    stock, waste = game_from(body, 1).start(seed=1).view(0).zones
    assert stock.top[:2] == ("a", "b") and waste.size == 0


def test_trial_games_build_a_view_for_a_seat_that_is_never_asked(monkeypatch):
    seats, view = [], State.view
    monkeypatch.setattr(State, "view", lambda state, seat: seats.append(seat) or view(state, seat))
    Trials().run(game_from("play:\n    nothing\nwinners: players", 2), "", games=1)
    assert sorted(seats) == [0, 1]
