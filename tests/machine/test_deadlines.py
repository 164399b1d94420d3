"""Time limits on decisions, and their defaults."""

import pytest
import rulewright
from rulewright import GameFault, IllegalMove, RulebookError
from support.games import game_from, loaded
from support.terminal import session_of

TABLE = """
kind Coin: penny, crown
each player has:
    pile purse of Coin: 2 of each
    secret: 0..9 = 3, private
    points: Number
score p: p.points
play:
    let p = players[1]
    repeat 2 times:
"""
BID = 'p within 5 seconds chooses bid from 1..9 default 4 "Your bid?"\np.points += bid'


def game_of(lines):
    return game_from(TABLE + "".join(f"        {line}\n" for line in lines.split("\n")))


def started(lines):
    return game_of(lines).start(seed=1, clock="real")


@pytest.mark.parametrize(
    ("lines", "points"),
    [
        (BID, 4),
        ("p within 5 seconds chooses bid from [7, 8]\np.points += bid", 7),
        ("p within 5 seconds chooses 1..3 coins from p.purse\np.points += count(coins)", 1),
        (
            "p within 5 seconds chooses any coins from p.purse default [crown, crown]\n"
            "p.points += count(coins, crown)",
            2,
        ),
        (
            "p within 5 seconds splits 3 gifts among players default 3 of p\n"
            "p.points += count(gifts, p)",
            3,
        ),
        ("p within 5 seconds orders row from [1, 2] default [2, 1]\np.points += row[1]", 2),
        ("p within 5 seconds may boast: p.points += 1\nelse: p.points += 6", 6),
        ("p within 5 seconds may boast: p.points += 1", 0),
        ("p within 5 seconds chooses:\n    one: p.points += 1\n    two: p.points += 2", 1),
        ("p within 5 seconds chooses:\n    one: p.points += 1\nelse: p.points += 5", 5),
        (
            "secretly p:\n    p within 5 seconds chooses n from 1..9 default p.secret\n"
            "    p.points += n",
            3,
        ),
        ("vote v on Flag, secret within 5 seconds default no\np.points += v.votes[no]", 2),
        ("vote v on Flag, secret within 5 seconds\np.points += 1 + v.votes[no] + v.votes[yes]", 1),
    ],
)
def test_the_default_is_played_once_when_time_runs_out(lines, points):
    state = started(lines)
    assert state.game.description["timed"]
    state.tick(4)
    assert (state.scores[0], state.view(0).race_seconds) == (0, 1)
    assert rulewright.restore(state.save()) == state
    assert state.view(0).sample(seed=1).view(0) == state.view(0)
    state.tick(60)
    assert (state.scores[0], state.view(0).race_seconds) == (points, 5)
    assert [event.text for event in state.view(0).events].count("Player 1 ran out of time.") == 1
    assert rulewright.restore(state.save()) == state


@pytest.mark.parametrize(("wait", "points"), [(4, 9), (5, 4), (6, 4)])
def test_an_answer_counts_only_before_the_deadline(wait, points):
    session = session_of(game_of(BID), clock="real")
    question = session.snapshot(0)["question"]
    session.pass_time(wait)
    if wait < 5:
        session.submit(0, 9, question)
        session.pass_time(2)
    else:
        with pytest.raises(IllegalMove, match="Too late"):
            session.submit(0, 9, question)
    assert session.state.scores[0] == points


def test_a_late_voter_does_not_undo_the_others_votes():
    state = started(
        "vote v on Flag, secret within 5 seconds default no\n"
        "p.points += 10 * v.votes[yes] + v.votes[no]"
    )
    state.apply(1, True)
    state.tick(5)
    assert state.scores[0] == 11


def test_the_simulated_clock_has_no_limits():
    plain = game_of(BID.replace(" within 5 seconds", "").replace(" default 4", ""))
    assert game_of(BID).start(seed=1).view(0).race_seconds is None
    assert game_of(BID).playouts(20) == plain.playouts(20)


def test_an_illegal_default_is_the_rulebook_s_fault():
    with pytest.raises(GameFault, match="`default` is not a legal answer"):
        started(BID.replace("default 4", "default 10")).tick(5)


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("p chooses n from 1..9 default 4", "misplaced"),
        ("vote v on Flag, secret default no", "misplaced"),
        ("p within p.secret seconds chooses n from 1..9", "secret-leak"),
        ("p within 5 seconds chooses n from 1..9 default p.secret", "secret-leak"),
    ],
)
def test_mistakes(lines, code):
    with pytest.raises(RulebookError) as caught:
        game_of(lines)
    assert [mistake.code for mistake in caught.value.diagnostics] == [code]


def test_the_new_word_is_still_a_name():
    state = started(
        "let default = 2\np chooses default_bid from [default]\np chooses within from 1..default"
    )
    assert list(state.decision(0).values()) == [2]


def test_nothing_but_the_call_can_wait_for_ever_in_captains_bounty():
    questions = loaded("captains-bounty")._engine.questions.values()
    assert all(site.timer or site.written.race for site in questions)
