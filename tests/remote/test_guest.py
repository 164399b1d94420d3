"""`join` against a recorded host, and against hosts that misbehave."""

import io
import json
import random
import re
import socket
from contextlib import suppress

import pytest
from rulewright import IllegalMove
from rulewright.commands.main import main
from rulewright.present.story.narrator import Narrator
from rulewright.present.theme import Theme
from rulewright.remote.address import Address
from rulewright.remote.client import RemoteConnection
from support.remote import GRAB, RAISE, SNAP, sample, stand_in, until
from support.story import entries_of
from websockets.exceptions import ConnectionClosed

TYPED = "say Shall we go south?\nundo\nhint\nraise\npass\nsouth\n1\n"
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture
def join(monkeypatch, capsys):
    def run(address, typed=TYPED):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = main(["join", address, "--name", "Ann"])
        output = "".join(capsys.readouterr())
        assert not CONTROL.search(output)
        assert "Traceback" not in output and "internal error" not in output
        return status, output

    return run


def recorded_host(answers, alter=lambda message: message):
    """Answers each request as the host of the sample did."""
    exchanges = []
    for who, message in sample():
        if who == "guest":
            exchanges.append(({k: v for k, v in message.items() if k != "id"}, []))
        else:
            exchanges[-1][1].append(message)

    def behave(link):
        with suppress(ConnectionClosed):
            for request in map(json.loads, link):
                place = [old.items() <= request.items() for old, _ in exchanges].index(True)
                for message in exchanges[place][1]:
                    message = {**message, "id": request["id"]} if "id" in message else message
                    link.send(json.dumps(alter(message)))
                if request["type"] == "answer":
                    answers.append(request["value"])
                    del exchanges[: place + 1]

    return behave


def test_this_guest_can_play_at_a_host_of_version_1(join):
    answers = []
    with stand_in(recorded_host(answers)) as address:
        status, output = join(address)
    assert status == 0
    assert answers == [message["value"] for _, message in sample() if message["type"] == "answer"]
    for words in ("Smugglers", "Raise your bribe?", "go south?", "taken back", "Hint", "Game over"):
        assert words in output


def outline(value, path=""):
    """The name and type of every field."""
    if isinstance(value, dict):
        path += f"<{value.get('type', '')}{value.get('kind', '')}>"
        return {found for key, part in value.items() for found in outline(part, f"{path}.{key}")}
    if isinstance(value, list):
        return {(path, list)} | {found for item in value for found in outline(item, f"{path}[]")}
    return {(path, type(value))}


def test_a_guest_of_version_1_can_play_at_this_host(room):
    session, guest = room.host().session, room.dial()
    for seat in (1, 2):
        session.reseat(seat, "random")
    for message in (message for who, message in sample() if who == "guest"):
        if message["type"] == "join":
            guest.link.send(json.dumps({**message, "code": room.table.codes[0]}))
        elif message["type"] == "answer":
            guest.play(message["value"])
            while not session.is_asked(0) and session.step():
                pass
        else:
            guest.ask(message.pop("type"), **{k: v for k, v in message.items() if k != "id"})
        guest.catch_up()
    assert guest.table["view"]["over"]
    promised = outline([message for who, message in sample() if who == "host"])
    assert promised - outline([json.loads(text) for text in guest.texts]) == set()


def everywhere(value, change):
    if isinstance(value, dict):
        return change({key: everywhere(part, change) for key, part in value.items()})
    return [everywhere(item, change) for item in value] if isinstance(value, list) else value


def test_what_a_later_host_adds_is_passed_over(join):
    def added(message):
        if message["type"] == "update" and set(message) == {"type", "chat"}:
            return {"type": "fanfare"}
        return everywhere(message, lambda d: {**d, "later": 1} if {"type", "seat"} & {*d} else d)

    with stand_in(recorded_host([], added)) as address:
        status, output = join(address)
    assert (status, "Game over" in output) == (0, True)


def test_a_hosts_control_codes_are_never_shown(join):
    nasty = "\x1b]52;c;eA==\x07\x9b2J\r\u202e[bold]"

    def poison(fields):
        for key, value in fields.items():
            if isinstance(value, dict):
                continue
            if key in ("title", "summary", "text", "label", "help", "reason", "notice", "ending"):
                fields[key] = f"{value}{nasty}"
            elif key in ("parts", "prompt"):
                fields[key] = [*value, nasty]
            elif key == "names":
                fields[key] = [name + nasty for name in value]
        return fields

    with stand_in(recorded_host([], lambda message: everywhere(message, poison))) as address:
        status, output = join(address)
    assert (status, "[bold]" in output) == (0, True)


@pytest.mark.parametrize(
    ("key", "nonsense"),
    [
        ("version", 2),
        ("players", 10**9),
        ("kinds", None),
        ("stores", []),
        ("view", 3),
        ("seat", 7),
        ("zones", [{}]),
        ("names", []),
        ("events", {"keep": -1, "add": []}),
        ("parts", [99]),
        ("decision", None),
        ("options", 5),
    ],
)
def test_nonsense_from_a_host_ends_in_a_clear_message(join, key, nonsense):
    def spoil(fields):
        return {**fields, key: nonsense} if key in fields else fields

    with stand_in(recorded_host([], lambda message: everywhere(message, spoil))) as address:
        status, output = join(address)
    assert (status, "cannot show" in output) == (1, True)


def test_a_hosts_reason_for_closing_is_shown_as_text(join):
    def refuse(link):
        link.recv()
        link.close(4001, "No\x1b[2J seat.")

    with stand_in(refuse) as address:
        assert join(address) == (1, "No[2J seat.\n")


def test_a_missing_host_is_named(join):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unheard.getsockname()[1]}"
        status, output = join(f"{place}/code")
    assert (status, f"No table answers at {place}" in output) == (1, True)


@pytest.mark.parametrize(
    "text", ["", "code", "ws://127.0.0.1:7853", "ws://127.0.0.1:99999/c", "ftp://x:1/c", "ws://[/c"]
)
def test_what_is_not_an_address_is_wrong_usage(join, text):
    status, output = join(text)
    assert (status, "ws://127.0.0.1:7853/CODE" in output) == (2, True)


def test_an_address_reads_back_as_it_was_written():
    for text in ("ws://127.0.0.1:7853/abc", "ws://[::1]:80/abc", "wss://example.org:443/abc"):
        assert str(Address.read(text)) == text


def test_a_guest_is_told_the_story_that_its_seat_would_be_told_at_the_host(room):
    session = room.host("island-influence").session
    for _ in range(40):
        while session.step():  # moves that leave no choice
            pass
        seat = session.state.waiting[0]
        answer = session.state.decision(seat).sample(random.Random(seat))
        session.submit(seat, answer, session.snapshot(seat)["question"])
    with RemoteConnection(room.address(0)) as guest:
        events = until(lambda: guest.snapshot()["view"]["events"])
        theme = Theme(guest.description)
    theme.me = 0
    told = Narrator(theme).tell(list(events))
    assert [entry.plain for entry in told] == [e.plain for e in entries_of(session.state)]
    assert any(entry.plain.startswith("You ") for entry in told)


def test_an_answer_is_to_the_table_that_the_player_was_shown(room):
    rival = room.host(SNAP, clock="real").join(1)
    with RemoteConnection(room.address(0)) as guest:
        question = until(lambda: guest.snapshot()["question"])
        rival.play(GRAB)
        guest.say("The news has reached me, but has not been drawn.")
        with pytest.raises(IllegalMove, match="Too late"):
            guest.submit(GRAB, question)
        guest.submit(GRAB, guest.snapshot()["question"])
    assert room.session.state.scores == (1, 1)


def test_a_guest_in_a_hurry_is_not_taken_for_a_flood(room):
    with RemoteConnection(room.host().address(0)) as guest:
        assert [guest.field(RAISE) for _ in range(130)] == [None] * 130


def test_a_guest_whose_seat_is_taken_does_not_fight_for_it(room):
    with RemoteConnection(room.host().address(0)) as guest:
        room.join(0)
        assert "another terminal" in until(lambda: guest.snapshot()["stopped"])
