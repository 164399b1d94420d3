"""Whatever one connection sends, the game goes on for the rest."""

import json
import socket
import threading
from contextlib import suppress

import pytest
from rulewright.remote import protocol
from rulewright.remote.rate_limit import RateLimit
from rulewright.remote.server import STRANGERS
from support.remote import PATIENCE, RAISE, until
from websockets.exceptions import ConnectionClosed


@pytest.fixture
def hosted(room):
    """Afterwards the game must be as it was, and a bystander able to play."""
    bystander, before = room.host().join(2), room.session.state.save()
    yield room
    assert room.session.state.save() == before
    bystander.play(RAISE)
    assert bystander.own("bribe")["value"] == 1


def test_a_wrong_code_is_told_nothing(hosted):
    right = hosted.table.codes[0]
    for code in ("", "é", right[:-1], right + "0", right[:-1] + "u"):
        wire = hosted.dial()
        wire.send("join", version=1, code=code, name="")
        assert (wire.closing().code, wire.texts) == (4001, [])


def test_another_version_is_named_as_the_cause(hosted):
    wire = hosted.dial()
    wire.send("join", version=2)
    assert wire.closing().code == 4002


def test_a_request_before_joining_is_refused(hosted):
    wire = hosted.dial()
    wire.send("undo", id=1)
    assert (wire.closing().code, wire.texts) == (4000, [])


MALFORMED = {
    "empty": "",
    "not JSON": "hello",
    "binary": b"{}",
    "a list": "[]",
    "no type": '{"id": 1}',
    "a type that is not text": '{"type": [], "id": 1}',
    "no id": '{"type": "dance"}',
    "a flag for an id": '{"type": "undo", "id": true}',
    "a missing field": '{"type": "answer", "id": 1}',
    "a field of the wrong type": '{"type": "field", "id": 1, "partial": [], "chosen": []}',
    "not a number": '{"type": "undo", "id": 1, "x": NaN}',
    "a vast number": '{"type": "undo", "id": ' + "9" * 5000 + "}",
    "deep": '{"type": "undo", "id": 1, "x": ' + "[" * 20 + "]" * 20 + "}",
    "very deep": "[" * 60_000,
}


@pytest.mark.parametrize("text", MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_message_closes_only_its_connection(hosted, text):
    for wire in (hosted.dial(), hosted.join(0)):
        wire.link.send(text)
        assert wire.closing().code == 4000
    assert hosted.join(0).table["question"]


def test_a_message_may_be_as_large_as_the_limit_and_no_larger(hosted):
    wire, text = hosted.join(0), json.dumps({"type": "dance", "id": 7})
    wire.link.send(text.ljust(65_536))
    assert wire.hear()["id"] == 7
    wire.link.send(text.ljust(65_537))
    assert wire.closing().code == 1009


def test_illegal_answers_and_forms_are_refused_with_a_reason(hosted):
    wire = hosted.join(0)
    for value in (1, 1.5, "raise", [[]], {}, {"action": []}, {"action": "raise", "seat": 1}):
        assert "raise" in wire.answer(value)["reason"]
    assert wire.ask("field", partial={"action": {}}, chosen=[[]])["type"] == "refusal"


def test_a_move_out_of_turn_is_refused(room):
    wires = room.host().everyone()
    for value in (None, "north"):
        for wire in wires:
            wire.play(value)
    before, early = room.session.state.save(), wires[1]
    early.table["question"] = wires[0].catch_up()["question"]
    for reply in (early.answer([]), early.ask("hint"), early.ask("field", partial={}, chosen=[])):
        assert "not your move" in reply["reason"]
    assert room.session.state.save() == before


def test_a_flood_is_cut_off(hosted):
    wire = hosted.join(0)
    with suppress(ConnectionClosed):
        for number in range(1_000):
            wire.send("field", id=number, partial=RAISE, chosen=[])
    assert wire.closing().code == 4003


def test_a_flood_of_pings_is_cut_off(hosted):
    wire = hosted.join(0)
    with pytest.raises(ConnectionClosed):
        for _ in range(100_000):
            wire.link.ping()
    until(lambda: 0 not in hosted.table.present)


def test_chat_is_bounded_in_length_and_rate_even_across_connections(hosted):
    hosted.server.rate_limits[0].chat = RateLimit(1, 2, clock=lambda: 0)
    wire = hosted.join(0)
    assert "at most 300" in wire.ask("say", text="x" * 301)["reason"]
    assert wire.ask("say", text="x" * 300)["type"] == "reply"
    assert "too much chat" in hosted.join(0).ask("say", text="more")["reason"]


def test_joining_again_and_again_is_slowed(hosted):
    hosted.server.rate_limits[0].joins = RateLimit(1, 1, clock=lambda: 0)
    seated, wire = hosted.join(0), hosted.dial()
    wire.send("join", version=1, code=hosted.table.codes[0], name="")
    assert wire.closing().code == 1013
    assert seated.catch_up()["question"]


def test_hints_are_rationed_and_hold_nobody_up(room, monkeypatch):
    room.host().server.rate_limits[0].hints = RateLimit(1, 1, clock=lambda: 0)
    wire, other = room.join(0), room.join(1)
    think, thinking, released = room.session.hint, threading.Event(), threading.Event()

    def slowly(*arguments):
        thinking.set()
        released.wait(PATIENCE)
        return think(*arguments)

    monkeypatch.setattr(room.session, "hint", slowly)
    wire.send("hint", id=100)
    thinking.wait(PATIENCE)
    assert "on its way" in wire.ask("hint")["reason"]
    other.play(RAISE)
    released.set()
    while (first := wire.hear()).get("id") != 100:
        pass
    assert first["value"]["value"] in (RAISE, None)
    assert wire.ask("hint")["value"] == first["value"]
    wire.play(RAISE)
    assert "before another hint" in wire.ask("hint")["reason"]


def test_costly_requests_wait_while_others_are_served(room):
    room.host().server.rate_limits[0].work = RateLimit(1e-9, 0)
    costly, other = room.join(0), room.join(1)
    assert costly.ask("field", partial=RAISE, chosen=[])["type"] == "reply"
    costly.send("say", id=9, text="This has to wait.")
    other.play(RAISE, RAISE)
    assert "has to wait" not in "".join(other.texts)


def test_a_guest_who_stops_reading_holds_nobody_up_and_is_dropped(room, monkeypatch):
    room.host()
    monkeypatch.setattr(room.session.game, "description", {"padding": "x" * 20_000_000})
    monkeypatch.setattr(protocol, "SILENCE_SECONDS", 2)
    with socket.create_connection(("127.0.0.1", room.table.port)) as plug:
        plug.sendall(
            b"GET / HTTP/1.1\r\nHost: table\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
        )
        assert b" 101 " in plug.recv(4096)
        hello = protocol.write("join", version=1, code=room.table.codes[0], name="").encode()
        plug.sendall(bytes([0x81, 0x80 | len(hello), 0, 0, 0, 0]) + hello)
        plug.recv(1)
        monkeypatch.setattr(room.session.game, "description", {})
        other = room.join(1)
        other.play(RAISE)
        other.hear_until(lambda table: table["chat"][-1]["text"] == "Player 1 has left.")


def test_idle_connections_make_way_for_a_guest(hosted):
    place = ("127.0.0.1", hosted.table.port)
    idle = [hosted.enter_context(socket.create_connection(place)) for _ in range(STRANGERS + 5)]
    assert hosted.join(0).table["question"]
    idle[0].settimeout(5)  # less than the time that a stranger is given anyway
    with suppress(ConnectionResetError):
        assert idle[0].recv(1) == b""


def test_a_browser_is_told_what_to_do(hosted):
    with socket.create_connection(("127.0.0.1", hosted.table.port)) as plug:
        plug.sendall(b"GET /code HTTP/1.1\r\nHost: table\r\n\r\n")
        assert b"rulewright join" in plug.recv(4096)


def test_an_allowance_refills_to_its_limit_and_makes_a_debtor_wait():
    now = [0]
    rate_limit = RateLimit(rate=0.5, most=2, clock=lambda: now[0])
    now[0] = 100
    assert [rate_limit.take() for _ in range(3)] == [True, True, False]
    assert rate_limit.borrow(3) == 6
    now[0] = 108
    assert [rate_limit.take() for _ in range(2)] == [True, False]
