"""A View holds what its seat saw, and nothing else."""

import pickle
from textwrap import dedent

import pytest
from support.games import game_from

CARDS = """
kind Card: ace, king, queen, jack, ten, nine
deck stock of Card, hidden: each
pile table of Card
each player has:
    pile hand of Card, private
    pile chest of Card, private, screened
    bid: 0..9, private
score p: 0
setup:
    shuffle stock
    for p in players:
        draw 1 from stock to p.hand
play:
    let a = players[1]
    let b = players[2]
    let c = players[3]
"""


def table(play, *outcomes):
    body = CARDS + "".join(
        f"    {line}\n" for line in [*dedent(play).strip().split("\n"), "c may finish"]
    )
    state = game_from(body, players=3).start(chance="manual")
    for outcome in outcomes:
        state.resolve(outcome)
    return state


def zone(view, name, owner=None):
    return next(z for z in view.zones if (z.name, z.owner) == (name, owner))


def dealt(view, name, owner=None):
    return {zone(view.sample(seed).open_view(), name, owner).pieces for seed in range(60)}


def test_games_that_differ_only_in_secrets_look_the_same():
    one, other = (table("", "ace", *rest) for rest in (["king", "queen"], ["ten", "nine"]))
    assert one.view(0).to_json() == other.view(0).to_json()
    assert pickle.dumps(one.view(0)._unseen.slots) == pickle.dumps(other.view(0)._unseen.slots)
    assert one.view(0).sample(7) == other.view(0).sample(7)
    assert one.view(1).to_json() != other.view(1).to_json()
    assert "king" not in one.view(0).to_json()


def test_a_sample_deals_every_unseen_card_and_no_seen_one():
    view = table("", "ace", "king", "queen").view(0)
    assert dealt(view, "hand", 0) == {("ace",)}
    assert dealt(view, "hand", 1) == {("king",), ("queen",), ("jack",), ("ten",), ("nine",)}


def test_a_blind_draw_is_sampled_with_its_true_odds():
    body = """
        kind Ball: red, blue
        pile bag of Ball, hidden: red, 9 of blue
        pile cup of Ball, hidden
        play:
            draw 1 from bag to cup
            players[1] may finish
        score p: 0
    """
    view = game_from(body).start(seed=1).view(0)
    reds = sum(zone(view.sample(seed).open_view(), "cup").pieces == ("red",) for seed in range(400))
    assert 16 < reds < 64  # 40, give or take four standard deviations


def test_dice_drawn_from_a_bank_into_a_cup_are_secret():
    body = """
        kind Face(pips: 1..6)
        pile box of Face, unlimited
        each player has:
            pile cup of Face, private
        play:
            draw 2 from box to players[2].cup
            players[1] may finish
        score p: 0
    """
    game = game_from(body)
    assert len({game.start(seed=seed).view(0).to_json() for seed in range(9)}) == 1
    assert len(dealt(game.start(seed=1).view(0), "cup", 1)) > 10


def test_a_peek_is_remembered_by_the_one_who_peeked():
    state = table("show b.hand to a", "ace", "king", "queen")
    assert dealt(state.view(0), "hand", 1) == {("king",)}
    assert len(dealt(state.view(2), "hand", 1)) == 5


def test_a_card_put_on_the_deck_is_followed_to_whoever_draws_it():
    state = table(
        "move all from a.hand to stock\ndraw 1 from stock to b.hand", "ace", "king", "queen"
    )
    assert all("ace" in hand for hand in dealt(state.view(0), "hand", 1))
    assert not all("ace" in hand for hand in dealt(state.view(2), "hand", 1))


def test_a_sample_keeps_the_order_that_the_seat_gave_the_deck():
    play = """
        draw 1 from stock to a.hand
        secretly a:
            a orders back from a.hand
            move back from a.hand to stock
    """
    state = table(play, "ace", "king", "queen", "ten")
    state.apply(0, ["ten", "ace"])
    assert zone(state.view(0).sample(1).view(0), "stock").top == ("ten", "ace")
    assert zone(state.view(1), "stock").top == ()


def test_a_piece_stays_within_the_zones_that_it_could_have_reached():
    body = """
        kind Role: spy, cook, mate, bosun
        pile crew of Role, hidden: cook, mate, bosun
        pile dealing of Role, hidden: spy
        each player has:
            slot role of Role, private
        play:
            draw 2 from crew to dealing
            for p in players:
                draw 1 from dealing to p.role
            players[1] may finish
        score p: 0
    """
    view = game_from(body, players=3).start(seed=1).view(0)
    assert ("spy",) not in dealt(view, "crew")


def test_a_secret_block_shows_only_its_net_effect():
    play = """
        secretly a:
            a chooses any kept from a.hand
            move kept from a.hand to a.chest
            a chooses n from 0..9
            a.bid = n
            move all from a.chest to a.hand
    """
    views = []
    for kept, bid in ((["ace"], 3), ([], 8)):
        state = table(play, "ace", "king", "queen")
        state.apply(0, kept)
        during = state.view(1).to_json()
        state.apply(0, bid)
        views.append((during, state.view(1).to_json()))
    assert views[0] == views[1]
    worlds = (state.view(1).sample(seed).open_view() for seed in range(200))
    assert {v.value for world in worlds for v in world.variables if v.owner == 0} == set(range(10))


def test_a_look_is_forgotten_if_a_secret_block_may_have_changed_it():
    play = """
        show a.hand to b
        secretly a:
            a may swap:
                move all from a.hand to bottom of stock
                draw 1 from stock to a.hand
    """
    state = table(play, "ace", "king", "queen")
    state.apply(0, None)
    assert len(dealt(state.view(1), "hand", 0)) > 1


def test_being_asked_does_not_give_a_hand_away():
    play = "b chooses card from b.hand where it == king\nelse: nothing"
    holding, lacking = table(play, "ace", "king", "queen"), table(play, "ace", "ten", "queen")
    assert holding.view(0) == lacking.view(0)
    assert list(lacking.decision(1).values()) == [None]
    assert not lacking.decision(1).forced


def test_a_secret_pick_is_not_announced():
    play = "a chooses card from a.hand\nmove card from a.hand to b.hand"
    state = table(play, "ace", "king", "queen")
    state.apply(0, "ace")
    assert "ace" in state.view(1).to_json()
    assert '"ace"' not in state.view(2).to_json().lower()


@pytest.mark.parametrize(("mode", "differs"), [("secret", True), ("anonymous", False)])
def test_a_sealed_vote_shows_nothing_until_all_have_voted(mode, differs):
    views = []
    for votes in ([True, False, True], [False, True, True]):
        state = table(f"vote motion on Flag, {mode}", "ace", "king", "queen")
        state.apply(0, votes[0])
        state.apply(1, votes[1])
        during = state.view(2).to_json()
        state.apply(2, votes[2])
        views.append((during, state.view(2).to_json()))
    assert views[0][0] == views[1][0]
    assert (views[0][1] != views[1][1]) == differs


def test_a_screen_hides_how_many_were_moved():
    play = """
        move all from a.hand to a.chest
        secretly a:
            a chooses any given from a.chest
            move given from a.chest to b.chest
    """
    views = []
    for given in (["ace"], []):
        state = table(play, "ace", "king", "queen")
        state.apply(0, given)
        views.append(state.view(2))
    assert views[0] == views[1]
    assert zone(views[0], "chest", 1).size is None
