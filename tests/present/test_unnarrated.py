"""A market game whose rulebook has no words of its own."""

import pytest
from rulewright.present.exhibits import table_panel
from rulewright.present.forms.form import Form
from rulewright.session.local import LocalConnection
from support.games import game_from
from support.story import lines_of
from support.terminal import scene_of, session_of

GUILD = """
kind Ware(cost: Number): rope(1), silk(3)
kind Place: quay, hall
deck stock of Ware, hidden: 4 of silk
pile stall of Ware: rope, silk
guild: Place = quay
each player has:
    pile basket of Ware, quiet
    pile hand of Ware, private
    gold: Number = 6

play:
    for p in players:
        p may:
            buy(ware from stall):
                p.gold -= ware.cost
                move ware from stall to p.basket
                draw 1 from stock to stall
                move all from p.basket to p.hand
            bribe(rival from players - p, amount from 1..3):
                p.gold -= amount
            levy:
                for each_one in players: each_one.gold -= 2
score p: p.gold
"""


def told(*moves):
    state = game_from(GUILD, 3).start(seed=1)
    for move in moves:
        state.apply(state.waiting[0], move)
    return " ".join(line.strip() for line in lines_of(state, 1))


@pytest.mark.parametrize(
    ("move", "words"),
    [
        (
            {"action": "buy", "ware": "rope"},
            "Player 1 buys rope and pays 1 gold (now 5). New in the stall: silk.",
        ),
        (
            {"action": "bribe", "rival": 2, "amount": 2},
            "Player 1 bribes Player 3 (amount: 2) and pays 2 gold (now 4).",
        ),
        ({"action": "levy"}, 'Player 1 chooses "levy". Everyone loses 2 gold.'),
    ],
)
def test_a_move_is_told_in_plain_words(move, words):
    assert told(move) == words


def test_a_particular_offer_is_declined_by_name():
    body = """
kind Place: quay, hall
play:
    for p in players:
        p may search(place from Place) "Search a place and take its gold": nothing
winners: players
"""
    state = game_from(body).start(seed=1)
    state.apply(0, None)
    assert lines_of(state, 1) == ["Player 1 declines to search a place and take its gold."]


def form_of(session):
    connection, scene = LocalConnection(session), scene_of(session.state)
    snapshot = session.snapshot(0)
    return Form(connection, scene.theme, snapshot["view"]["decision"], snapshot["question"], scene)


def test_each_ware_on_offer_shows_its_price():
    form = form_of(session_of(GUILD))
    form.take(form.choices()[0])
    prices = {choice.label.plain: choice.aside.plain for choice in form.choices()}
    assert prices == {"rope": "cost 1", "silk": "cost 3"}


def test_a_common_marker_is_at_its_place():
    exhibits = table_panel(scene_of(game_from(GUILD).start(seed=1))).holders[0].exhibits
    assert "guild at the quay" in [f"{e.label} {e.words[0].plain}" for e in exhibits]


@pytest.mark.parametrize(("since", "facts"), [("nothing", 1), ('say "Night falls."', 0)])
def test_a_vote_repeats_the_motion_that_was_just_put(since, facts):
    body = f"""
play:
    let p = last(players) otherwise return
    say "{{p}} moves that we sail."
    {since}
    vote motion on Flag, secret "Do you support {{p}}'s motion?"
winners: players
"""
    shown = [fact.plain for fact in form_of(session_of(body, ("human", "human"))).facts()]
    assert shown == ["Player 2 moves that we sail."] * facts
