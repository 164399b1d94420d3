import json

import pytest
from rulewright import IllegalMove
from rulewright.session.local import LocalConnection
from rulewright.session.pacing import Pacing
from support.games import loaded
from support.terminal import FORMS, RACE, SECRETS, answer, session_of

TWO_MOVES = """
kind Card: ace, king
pile box of Card, hidden: ace
each player has:
    pile hand of Card, private: king
play:
    let p = first(players) otherwise return
    p chooses a from 1..3
    {between}
    p chooses b from 1..3
winners: players
"""


def run_bots(session):
    while session.step():
        pass


def test_a_snapshot_is_plain_data_without_others_secrets():
    session = session_of(SECRETS)
    mine, theirs = (json.dumps(session.snapshot(seat), default=list) for seat in (0, 1))
    assert "quokka" in mine and "narwhal" in theirs and "seed" not in mine


def test_an_open_game_shows_every_hand():
    body = SECRETS.replace("hidden: quokka, narwhal", "hidden: 3 of each").replace(
        "setup:", "setup:\n    shuffle words"
    )
    for is_open in (False, True):
        zones = session_of(body, is_open=is_open).snapshot(0)["view"]["zones"]
        assert [len(z["pieces"]) for z in zones if z["name"] == "hand"] == [1, int(is_open)]


def test_a_stale_answer_is_refused():
    session = session_of(TWO_MOVES.format(between="nothing"))
    question = session.snapshot(0)["question"]
    session.submit(0, 1, question)
    with pytest.raises(IllegalMove, match="Too late"):
        session.submit(0, 1, question)
    assert not session.state.over


def test_a_bot_votes_while_a_person_idles():
    session = session_of(SECRETS)
    run_bots(session)
    assert session.state.waiting == (0,)


def test_a_pass_that_a_secret_forces_is_asked_only_when_other_people_could_tell():
    body = TWO_MOVES.format(between="p may play_ace if ace in p.hand: nothing")
    for seats, asked in ((("human", "random"), False), (("human", "human"), True)):
        session = session_of(body, seats)
        answer(session, 0, 1)
        assert session.is_asked(0) == asked


@pytest.mark.parametrize(
    "between",
    [
        "let die = roll(6)",
        "draw 1 from box to p.hand",
        "show after(p).hand to p",
        "after(p) chooses c from 1..3",
    ],
)
def test_undo_gives_no_free_look(between):
    body = TWO_MOVES.format(between=between).replace("hidden: ace", "hidden: ace, king")
    session, designer = session_of(body), session_of(body, is_open=True)
    start = session.state.copy()
    for table in (session, designer):
        answer(table, 0, 1)
        run_bots(table)
    with pytest.raises(IllegalMove, match="cannot take that back"):
        session.undo(0)
    designer.undo(0)
    assert designer.state == start != session.state


def test_undo_goes_back_over_a_reply_when_nothing_is_hidden():
    session = session_of(loaded("tic-tac-toe"))
    start = session.state.copy()
    answer(session, 0, "b2")
    run_bots(session)
    session.undo(0)
    assert session.state == start
    with pytest.raises(IllegalMove, match="no move"):
        session.undo(0)


def test_a_sealed_vote_can_be_taken_back_until_it_is_revealed():
    session = session_of(SECRETS)
    answer(session, 0, True)
    session.undo(0)
    answer(session, 0, False)
    run_bots(session)
    with pytest.raises(IllegalMove, match="cannot take that back"):
        session.undo(0)


def test_a_form_offers_only_pieces_that_can_still_be_completed():
    session = session_of(FORMS)
    answer(session, 0, 1)
    field = session.field(0, {}, ["elder", "banana"])
    assert field["addable"] == ["apple", "cherry", "damson"] and field["problem"]
    assert len(session.field(0, {})["whole"]) == 10  # three of five


def points(session):
    return session.state.scores


def test_a_person_can_win_a_race_and_a_slow_one_loses_it():
    session = session_of(RACE, ("human", "search"), clock="real")
    session.spend(1.5)
    answer(session, 0, {"action": "grab"})
    assert points(session) == (1, 0)
    question = session.snapshot(0)["question"]
    session.spend(3.7)
    assert points(session) == (1, 1)
    with pytest.raises(IllegalMove, match="Too late"):
        session.submit(0, {"action": "grab"}, question)


def test_a_bot_that_waits_in_an_open_race_thinks_again(monkeypatch):
    session = session_of(RACE.replace(" within 4 seconds", ""), clock="real")
    moves = iter([None, {"action": "grab"}])
    monkeypatch.setattr(session, "_think", lambda *_: next(moves, None))
    session.spend(30)
    assert points(session) == (0, 1)


def test_a_race_that_all_must_pass_takes_time():
    body = RACE.replace(' within 4 seconds may grab "Grab it"', " may grab if fuse > 99")
    session = session_of(body, clock="real")
    session.spend(60)
    assert session.state.over and session.state.save().count('"seat"') < 30


def test_ticks_are_whole_seconds_and_pausing_stops_them():
    session = session_of(RACE, ("human", "human"), clock="real")
    for _ in range(10):
        session.pass_time(0.25)
    session.paused = True
    session.pass_time(30)
    assert json.loads(session.state.save())["inputs"] == [{"tick": 1}] * 2


def test_a_run_of_bot_decisions_shares_a_few_seconds():
    pacing, total = Pacing(1), 0.0
    assert pacing.thinking_seconds(1, bots=1, real_clock=False) == 1
    for seat in [1, 2, 3, 4, 5] * 6:
        total += pacing.thinking_seconds(seat, bots=5, real_clock=False)
        pacing.thought(seat)
    assert total < 4


def test_a_seat_can_be_handed_to_a_bot():
    session = session_of(SECRETS, ("human", "human"))
    for seat in (0, 1):
        session.reseat(seat, "random")
    run_bots(session)
    assert session.state.over


def test_only_games_with_secrets_need_the_keyboard_passed():
    people = ("human", "human")
    assert LocalConnection(session_of(SECRETS, people)).is_shared()
    assert not LocalConnection(session_of(loaded("tic-tac-toe"), people)).is_shared()
