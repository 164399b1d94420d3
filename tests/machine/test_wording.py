import pytest
from support.games import game_from


@pytest.mark.parametrize(
    ("bells", "told"),
    [("ding, dong, ding", "ding, dong and ding"), ("dong, ding, ding", "1 dong and 2 ding")],
)
def test_a_list_is_told_in_its_order(bells, told):
    body = f"""
kind Bell: ding, dong
peal: list of Bell
play:
    peal = [{bells}]
    say "It goes {{peal}}."
winners: players
"""
    changed, said, *_ = game_from(body).start(seed=1).view(0).events
    assert changed.text.endswith(f"now {told}.") and said.text == f"It goes {told}."


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("Ann offers {[ore]} for {[ore, seeds]}.", "Ann offers 1 ore for 1 ore and 1 seed."),
        ("Ann votes for {[ore]}.", "Ann votes for ore."),
        ("Dearest: {[ore, seeds]}.", "Dearest: ore and seeds."),
        ("Ann takes {[north]}.", "Ann takes north."),
    ],
)
def test_a_lone_piece_is_counted_where_it_changes_hands(line, told):
    body = f"""
kind Good: ore, seeds
kind Way: north, south
pile bank of Good, unlimited
play:
    say "{line}"
winners: players
"""
    assert game_from(body).start(seed=1).view(0).events[0].text == told


def test_pieces_that_are_drawn_together_are_counted():
    body = """
kind Bell: ding, dong
deck rack of Bell: ding, dong, ding
pile tower of Bell
play:
    draw 3 from rack to tower
winners: players
"""
    told = game_from(body).start(seed=1).view(0).events[0].text
    assert told.startswith("2 ding and 1 dong were")
