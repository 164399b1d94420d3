"""Real hosts and guests, each in a process of its own."""

import json
import os
import signal
import socket
from unittest.mock import MagicMock

import pytest
import rulewright
from rulewright.commands.main import main
from rulewright.remote.address import Address, reachable_name
from rulewright.remote.hosted_game import Hosting
from support.remote import RAISE, SMUGGLERS, SNAP, until


def test_a_game_outlives_a_killed_guest_and_a_killed_host(room, tmp_path):
    save = tmp_path / "game.json"
    command = ("host", SMUGGLERS, "--port", 0, "--save", save)
    host = room.run(*command)
    addresses = host.addresses()
    ann = room.run("join", addresses[0], "--name", "Ann", typed="raise\nraise\npass\n")
    bob = room.run("join", addresses[1], "--name", "Bob", typed="say Go south!\nraise\n")
    third = room.join(addresses[2])
    third.play(None)

    bob.says("Raise your bribe?", times=2)
    until(lambda: save.read_text().count('{"action": "raise"}') == 3)
    bob.kill()
    host.says("Bob has left.")
    bob = room.run("join", addresses[1], typed="pass\nsouth\n")
    host.says("Bob is back.")
    third.hear_until(lambda table: table["question"] and table["view"]["waiting"] == [0, 2])

    host.kill()  # in mid-vote
    ann.says("Reconnecting")
    host = room.run(*command)
    assert host.addresses() == addresses
    host.says("Ann has joined.")
    third = room.join(addresses[2])
    assert {"seat": 1, "text": "Go south!"} in third.table["chat"]
    ann.says("Where do we land?", times=2)
    ann.type("south\n2\n")
    bob.type("2\n")
    third.play("north", [])
    third.link.close()

    assert [each.status() for each in (ann, bob, host)] == [0, 0, 0]
    # Nothing was stowed and the vote went south, so each scores their bribe.
    assert rulewright.restore(save.read_text()).scores == (2, 1, 0)
    assert "You win!" in ann.output and "Ann wins." in bob.output and "Ann wins." in host.output
    assert os.name != "posix" or save.stat().st_mode & 0o077 == 0


def test_a_seated_host_hands_a_dropped_seat_to_a_bot(room):
    host = room.run("host", SMUGGLERS, "--port", 0, "--sit", 1, "--seats", "human,human,random")
    (address,) = host.addresses()
    guest = room.join(address, "Bob")
    guest.play(RAISE)
    guest.link.close()
    host.says("Bob has left.")
    host.type("say /bot 2\npass\nnorth\n1\n")
    assert host.status() == 0
    assert "A bot is playing for Bob." in host.output and "Game over" in host.output


def test_the_hosts_own_clock_closes_a_race(room):
    host = room.run("host", SNAP, "--port", 0, "--set", "limit=1")
    first, second = map(room.join, host.addresses())
    first.play({"action": "grab"}, {"action": "grab"})
    second.hear_until(lambda _: "Nobody was quick enough." in json.dumps(second.events))
    host.type("quit\n")
    assert second.closing().code == 1001
    assert host.status() == 0
    again = host.output.splitlines()[-1].removeprefix("The game is saved. Go on with: ")
    room.run("host", SNAP, "--port", 0).says(f"To go on with your last: {again}")


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_host_is_private_unguessable_and_can_be_resumed(room, tmp_path):
    save = tmp_path / "game.json"
    host = room.run("host", SMUGGLERS, "--port", 0, "--save", save)
    addresses = host.addresses()
    assert {Address.read(address).host for address in addresses} == {"127.0.0.1"}
    assert len({Address.read(address).code for address in addresses}) == 3
    assert json.loads(save.read_text())["seed"] > 2**40  # fails once in 16 million
    stranger = room.run("join", addresses[0][:-1])
    assert (stranger.status(), "opens no seat" in stranger.output) == (1, True)
    room.join(addresses[0]).play(RAISE)
    host.process.send_signal(signal.SIGTERM)
    host.status()
    assert room.run("resume", save).addresses() == addresses
    assert room.join(addresses[0]).own("bribe")["value"] == 1


@pytest.mark.parametrize(
    ("words", "status", "cure"),
    [
        (["--seats", "random,random,random"], 2, "no seat for a guest"),
        (["--seats", "human,random,random", "--sit", "1"], 2, "no seat for a guest"),
        (["--sit", "4"], 2, "1, 2, 3"),
        (["--port", "70000"], 2, "65535"),
        (["--listen", ""], 2, "--listen needs"),
        (["--port", "BUSY"], 1, "another --port"),
    ],
)
def test_a_mistake_is_explained_and_leaves_no_save(tmp_path, capsys, words, status, cure):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        words = [word.replace("BUSY", str(busy.getsockname()[1])) for word in words]
        command = ["host", SMUGGLERS, "--port", "0", "--save", str(tmp_path / "a.json"), *words]
        assert main(command) == status
    assert cure in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "hosting", [None, [], {"port": True, "codes": ["", "short", 5], "chat": [{"seat": 9}]}]
)
def test_a_spoilt_save_cannot_give_a_seat_a_weak_code(hosting):
    assert Hosting.read({"hosting": hosting}, 3) == Hosting(None, {}, [])


def test_a_host_on_every_interface_prints_one_that_can_be_dialled(monkeypatch):
    listener, probe = MagicMock(family=socket.AF_INET), MagicMock()
    listener.getsockname.return_value = ("0.0.0.0", 7853)
    probe.return_value.__enter__.return_value.getsockname.return_value = ("192.168.1.20", 50000)
    monkeypatch.setattr(socket, "socket", probe)
    assert reachable_name(listener) == "192.168.1.20"
    probe.side_effect = OSError("There is no network.")
    assert reachable_name(listener) == socket.gethostname()
