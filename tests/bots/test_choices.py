"""Small games in which the right move follows from the rules."""

import pytest
from rulewright import bots
from support.games import game_from, loaded

SEEDS = range(6)


def moves(view, spec="search:200"):
    return [bots.create(spec, seed=seed).choose(view) for seed in SEEDS]


def after(game, *answers, **settings):
    state = game.start(seed=1, **settings)
    for answer in answers:
        state.apply(state.waiting[0], answer)
    return state


def first_view(body, players=2):
    return after(game_from(body, players)).view(0)


@pytest.mark.parametrize("spec", ["greedy", "search:200"])
def test_takes_a_win(spec):
    view = after(loaded("tic-tac-toe"), "a1", "a2", "b1", "b2").view(0)
    assert set(moves(view, spec)) == {"c1"}


def test_search_blocks_a_line():
    view = after(loaded("connect-four"), *_columns(0, 6, 0, 6, 0)).view(1)
    assert set(moves(view, "search:400")) == set(_columns(0))


def _columns(*places):
    names = list(loaded("connect-four").start(seed=1).decision(0).values())
    return [names[place] for place in places]


TRAP = """
    kind Path: sweet, plain
    each player has:
        points: Number
    play:
        let p = players[1]
        p chooses path from Path
        p.points = if path == sweet then 5 else 1
        repeat 3 times:
            players[2] chooses wait from 1..2
        if path == sweet:
            players[2] chooses reply from 1..8
            if reply == 3: players[2].points = 9
    score p: p.points
"""


def test_greedy_takes_the_bait():
    assert set(moves(first_view(TRAP), "greedy")) == {"sweet"}


def test_search_expects_the_one_good_reply():
    assert set(moves(first_view(TRAP), "search:3000")) == {"plain"}


def test_search_avoids_a_move_that_loses_to_one_exact_line():
    """The gamble wins 511 times in 512 against random play, and never against the best."""
    view = first_view("""
        kind Path: gamble, truce
        victor: Player or none
        play:
            players[1] chooses path from Path
            if path == truce: end game "A draw"
            hits = 0
            repeat 3 times:
                players[2] chooses key from 1..8
                if key == 5: hits += 1
            victor = if hits == 3 then players[2] else players[1]
        hits: Number
        winners: players where it == victor
    """)
    assert set(moves(view, "search:50")) == {"truce"}


GUESS = """
    kind Plan: hide, settle
    each player has:
        points: Number
        spot: 0..4, private
    play:
        let p = players[1]
        p chooses plan from Plan
        if plan == settle:
            p.points = 1
            players[2].points = 1
            end game "Settled"
        {hiding}
        players[2] chooses guess from 1..4
        if openly({found}): players[2].points = 2
        else: p.points = 2
    score p: p.points
"""


@pytest.mark.parametrize(
    ("hiding", "best"),
    [
        ("secretly p:\n            p chooses spot from 1..4\n            p.spot = spot", "hide"),
        ("p chooses spot from 1..4\n        p.spot = spot", "settle"),
    ],
)
def test_a_simulated_rival_hears_open_answers_but_not_sealed_ones(hiding, best):
    view = first_view(GUESS.format(hiding=hiding, found="guess == p.spot"))
    assert set(moves(view, "search:1500")) == {best}


SECRET_PICK = (
    """
    kind Card(spot: Number): one(1), two(2), three(3), four(4)
    pile hand[Player] of Card, private: each
    slot table[Player] of Card, private
    """.rstrip()
    + GUESS
).format(
    hiding="p chooses card from hand[p]\n        move card from hand[p] to table[p]",
    found="any(c.spot == guess for c in table[p])",
)


def test_a_simulated_rival_does_not_hear_a_card_played_face_down():
    assert set(moves(first_view(SECRET_PICK), "search:1500")) == {"hide"}


def test_weighs_what_it_cannot_see_by_the_odds():
    view = first_view("""
        kind Colour: red, blue
        pile bag of Colour, hidden: 1 of red, 3 of blue
        slot box of Colour, hidden
        right: Flag
        play:
            draw 1 from bag to box
            players[1] chooses guess from Colour
            right = openly(guess in box)
        winners: if right then [players[1]] else [players[2]]
    """)
    assert set(moves(view)) == {"blue"}


def test_deals_worlds_in_which_the_invariants_hold():
    view = first_view("""
        number: 0..3, hidden
        right: Flag
        setup:
            number = random([2])
        play:
            players[1] chooses guess from 0..3
            right = openly(guess == number)
        always number == 2
        winners: if right then [players[1]] else [players[2]]
    """)
    assert set(moves(view)) == {2}


def test_the_rest_of_a_sealed_vote_is_still_to_come():
    """Only if the others vote does the outsider's ballot pay."""
    game = game_from(
        """
        kind Side: loner, crowd
        each player has:
            points: Number
        play:
            vote poll on Side, secret
            for p in players where poll.cast[it, crowd] > 0:
                p.points = 9 * (poll.votes[crowd] - 1)
            for p in players where poll.cast[it, loner] > 0:
                p.points = 1
        score p: p.points
        """,
        4,
    )
    for earlier in ([], ["loner"] * 3):
        assert set(moves(after(game, *earlier).view(3))) == {"crowd"}


def test_finds_a_good_split_among_thousands():
    view = first_view("""
        kind Fund: a, b, c, d, e
        each player has:
            points: Number
        play:
            players[1] splits 20 coins among Fund
            players[1].points = count(coins, c)
        score p: p.points
    """)
    # At random the mean is 4, and 1 split in 10 has as many as 10.
    assert all(split["c"] >= 10 for split in moves(view, "search:600"))


@pytest.mark.parametrize("clock", ["simulated", "real"])
def test_races_for_a_prize_and_not_for_a_penalty(clock):
    body = """
        each player has:
            points: Number
        play:
            first p of players within 3 seconds may grab:
                p.points += {}
        score p: p.points
    """
    for worth, best in ((1, {"action": "grab"}), (-1, None)):
        view = after(game_from(body.format(worth), 3), clock=clock).view(1)
        assert moves(view) == [best] * len(SEEDS)


LONG = """
    each player has:
        seeds: Number
        points: Number
    play:
        players[1] chooses sown from 0..5
        players[1].seeds = sown
        players[1].points = 5 - sown
        repeat 5_000 times:
            players[2] chooses wait from 1..2
        players[1].points += 3 * players[1].seeds
    score p: p.points
"""


def test_a_long_game_is_judged_by_its_estimate_or_else_its_score():
    assert set(moves(first_view(LONG + "    estimate p: p.points + 3 * p.seeds"), "search:30")) == {
        5
    }
    assert set(moves(first_view(LONG), "search:30")) == {0}


def test_raises_a_score_that_everyone_shares():
    view = first_view("""
        total: Number
        play:
            players[1] chooses gift from 1..6
            total = gift
        score p: total
    """)
    assert set(moves(view)) == {6}


def test_drops_playouts_in_which_a_rule_fails():
    view = first_view("""
        total: Number
        play:
            players[1] chooses gift from 1..4
            let die = roll(2)
            if gift == 4 or die == 1: fail "Broken"
            total = gift
        score p: if p == players[1] then total else 0
    """)
    assert set(moves(view)) == {3}


def test_still_answers_if_every_playout_fails():
    view = first_view("""
        play:
            players[1] chooses gift from 1..4
            fail "Broken"
        score p: 0
    """)
    assert set(moves(view)) <= {1, 2, 3, 4}


@pytest.mark.parametrize("choice", ["x from [7]", "2 xs from [7, 7, 7]"])
def test_a_forced_answer_takes_no_thought(choice):
    view = first_view(f"play:\n    players[1] chooses {choice}\nscore p: 0")
    assert bots.create("search", iterations=10**15).choose(view) in (7, [7, 7])
