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
