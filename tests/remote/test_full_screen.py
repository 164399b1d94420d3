"""A host and a guest, each at a real terminal."""

import os
import sys
from contextlib import suppress

import pytest
from support.remote import PATIENCE, PROGRAM, SMUGGLERS, until

pexpect, pyte = pytest.importorskip("pexpect"), pytest.importorskip("pyte")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pty")


INSTANT = ("--speed", "instant")


class Terminal:
    def __init__(self, room, *words):
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        environment = {**os.environ, "TERM": "xterm-256color", "PYTHONUTF8": "1"}
        self.child = pexpect.spawn(
            sys.executable, ["-c", PROGRAM, *words], env=environment, dimensions=(24, 80)
        )
        room.callback(self.child.close, force=True)

    def text(self):
        with suppress(pexpect.TIMEOUT):
            while True:
                self.stream.feed(self.child.read_nonblocking(65536, 0.05))
        return "\n".join(self.screen.display)

    def shows(self, words):
        return until(lambda: words in (text := self.text()) and text)

    def chat(self, words):
        self.child.send("c")
        self.shows("Say something")
        self.child.send(f"{words}\r")

    def quit(self):
        self.child.send("q")
        self.child.expect(pexpect.EOF, PATIENCE)
        return self.child.wait()


def test_the_addresses_stay_in_sight_until_the_guest_is_at_the_same_table(room):
    host = Terminal(
        room, "host", SMUGGLERS, "--port", "0", "--seats", "human,human,random", *INSTANT
    )
    (address,) = (word for word in host.shows("Press Enter").split() if "ws://" in word)
    guest = Terminal(room, "join", address, "--name", "Ann", *INSTANT)
    for terminal in (guest, host):
        terminal.shows("Raise your bribe?")
    guest.chat("South, then?")
    host.shows("Ann: South, then?")
    guest.child.send("1")
    guest.shows("bribe 1")
    assert "bribe 1" not in host.text()
    assert host.quit() == 0
    guest.shows("The host has closed the table.")
    assert "Reconnecting" not in guest.text()
    assert guest.quit() == 0
