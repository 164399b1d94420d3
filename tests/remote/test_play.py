"""Votes, races, the clock, chat and the seats, as the host judges them."""

import pytest
from rulewright import IllegalMove
from rulewright.remote.host_console import HostConsole, HostSeat
from support.remote import GRAB, RAISE, SNAP, until


def test_sealed_votes_are_open_to_all_at_once_and_shown_together(room):
    wires = room.host().everyone()
    for wire in wires:
        wire.play(None)
    assert all(wire.catch_up()["question"] for wire in wires)
    for wire, cove in zip(wires[::-1], ("south", "north", "south"), strict=True):
        assert not any(event["kind"] == "vote" for w in wires for event in w.events)
        wire.play(cove)
    for wire in wires:
        wire.catch_up()
        (vote,) = (event for event in wire.events if event["kind"] == "vote")
        assert {row["option"]: row["votes"] for row in vote["tally"]} == {"north": 1, "south": 2}


def test_the_clock_waits_for_everyone_and_then_for_nobody(room):
    first = room.host(SNAP, clock="real").join(0)
    room.session.pass_time(10)
    assert first.catch_up()["question"] is None
    assert "stopped" in first.answer(GRAB)["reason"]
    room.join(1).link.close()
    first.hear_until(lambda table: table["notice"] == "Not here: Player 2.")
    room.session.pass_time(7)
    variables = first.catch_up()["view"]["variables"]
    assert [v["value"] for v in variables if v["name"] == "time"] == [3600 - 7]


def test_an_answer_to_a_lost_race_is_not_entered_for_the_next(room):
    quick, slow = room.host(SNAP, clock="real").everyone()
    quick.play(GRAB)
    assert slow.answer(GRAB)["reason"].startswith("Too late")
    assert room.session.state.scores == (1, 0)
    slow.play(GRAB)
    assert room.session.state.scores == (1, 1)


def test_an_answer_after_the_deadline_is_refused(room):
    first, second = room.host(SNAP, clock="real").everyone()
    first.play(GRAB, GRAB)
    late = {"question": first.table["question"], "seen": len(first.events), "value": None}
    room.session.pass_time(599)
    assert second.catch_up()["view"]["race_seconds"] == 1
    room.session.pass_time(1)
    assert first.ask("answer", **late)["reason"].startswith("Too late")
    assert first.table["view"]["decision"]["actions"][0]["name"] == "wave"


def test_an_answer_sent_twice_counts_once(room):
    wire = room.host().join(0)
    again = {"question": wire.table["question"], "seen": len(wire.events), "value": RAISE}
    assert [wire.ask("answer", **again)["type"] for _ in "12"] == ["reply", "refusal"]
    assert wire.own("bribe")["value"] == 1


def test_chat_reaches_everyone_as_plain_text(room):
    room.host()
    first, second = room.join(0, "Ann\x1b]0;x\x07"), room.join(1, "ann]0;X")
    second.ask("say", text="two\nlines \x1b[2J\u202eand a code")
    table = first.catch_up()
    assert table["chat"][-1] == {"seat": 1, "text": "two lines [2Jand a code"}
    assert table["names"][:2] == ["Ann]0;x", "ann]0;X 2"]


def test_the_newer_connection_takes_the_seat(room):
    old = room.host().join(0)
    old.play(RAISE)
    new = room.join(0)
    assert old.closing().code == 4004
    new.play(RAISE)
    assert new.own("bribe")["value"] == 2
    assert room.table.present == {0}


def test_a_bot_stands_in_until_the_guest_returns(room):
    first, second, _ = room.host().everyone()
    HostConsole(room.table, "127.0.0.1").obey("/bot 2")
    assert second.closing().code == 4004
    while room.session.step():
        pass
    assert first.catch_up()["view"]["waiting"] == [0, 2]
    assert room.join(1).table["seats"] == ["human"] * 3


def test_a_new_invitation_shuts_out_the_old_address(room):
    old_code, old = room.host().table.codes[1], room.join(1)
    (line,) = HostConsole(room.table, "127.0.0.1").obey("/invite 2")
    assert old.closing().code == 4004
    again = room.dial()
    again.send("join", version=1, code=old_code, name="")
    assert again.closing().code == 4001
    assert room.join(line.split()[-1]).table["view"]["seat"] == 1


def test_only_the_host_has_commands_and_sees_their_answers(room):
    guest = room.host(own_seat=0).join(1)
    host = HostSeat(HostConsole(room.table, "127.0.0.1"), 0, "{}")
    guest.ask("say", text="/bot 3")
    assert room.session.humans == [0, 1, 2]
    assert str(room.address(2)) in host.say("/seats")
    host.say("/bot 3")
    until(lambda: guest.catch_up()["seats"] == ["human", "human", "search"])
    assert "ws://" not in "".join(guest.texts)
    assert 0 not in room.table.codes


@pytest.mark.parametrize(
    ("line", "reason"),
    [("/bot 1", "your own"), ("/bot 4", "1 to 3"), ("/bot", "/bot N"), ("/dance", "/seats")],
)
def test_a_wrong_command_says_what_is_wanted(room, line, reason):
    with pytest.raises(IllegalMove, match=reason):
        HostConsole(room.host(own_seat=0).table, "127.0.0.1").obey(line)
