"""Hosts, guests and stand-ins for both, all on loopback."""

import json
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import pytest
import rulewright
from rulewright.remote.address import Address, listen
from rulewright.remote.hosted_game import HostedTable, Hosting
from rulewright.remote.server import Server
from rulewright.session.session import Session
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve

HERE = Path(__file__).parents[1] / "remote"
SMUGGLERS, SNAP = str(HERE / "smugglers.rules"), str(HERE / "snap.rules")
PROGRAM = "import sys; from rulewright.commands.main import main; sys.exit(main())"
PATIENCE = 90  # seconds; only a failing test waits that long
RAISE, GRAB = {"action": "raise"}, {"action": "grab"}


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.01)
    return found


@cache
def _game(path):
    return rulewright.load(path, backend="python")


class Wire:
    """A guest written from docs/network.md alone. It keeps every message as it arrived."""

    def __init__(self, link):
        self.link, self.texts, self.table, self.events, self.asked = link, [], {}, [], 0

    def send(self, kind, **fields):
        self.link.send(json.dumps({"type": kind, **fields}))

    def hear(self):
        self.texts.append(self.link.recv(PATIENCE))
        message = json.loads(self.texts[-1])
        if message["type"] == "update":
            self.table |= message
            if events := message.get("events"):
                self.events = self.events[: events["keep"]] + events["add"]
        return message

    def hear_until(self, condition):
        while not (self.table and condition(self.table)):
            self.hear()

    def ask(self, kind, **fields):
        self.asked += 1
        self.send(kind, id=self.asked, **fields)
        while (message := self.hear()).get("id") != self.asked:
            pass
        return message

    def catch_up(self):
        """Any request but `field` brings the table up to date before its reply."""
        self.ask("nothing")
        self.texts.pop()
        self.asked -= 1
        return self.table

    def answer(self, value):
        return self.ask(
            "answer", question=self.table["question"] or "", seen=len(self.events), value=value
        )

    def play(self, *values):
        for value in values:
            self.hear_until(lambda table: table["question"])
            assert self.answer(value)["type"] == "reply"

    def own(self, name):
        view = self.table["view"]
        cells = (*view["zones"], *view["variables"])
        return next(c for c in cells if (c["name"], c["owner"]) == (name, view["seat"]))

    def closing(self):
        with pytest.raises(ConnectionClosed) as closed:
            while True:
                self.hear()
        return closed.value.rcvd


class Room(ExitStack):
    """Whatever a test opens through it is closed afterwards."""

    def host(self, game=SMUGGLERS, seed=1, clock="simulated", own_seat=None):
        """A host in this process. Its clock and its bots move only when the test says."""
        state = _game(game).start(seed, clock=clock)
        self.session = Session(state, ["human"] * state.game.players, scripted=True)
        listener = self.enter_context(listen("127.0.0.1", 0))
        self.table = HostedTable(self.session, own_seat, listener.getsockname()[1], Hosting())
        self.server = self.enter_context(Server(self.table, listener))
        return self

    def address(self, seat):
        return Address("127.0.0.1", self.table.port, self.table.codes[seat])

    def dial(self, port=None, **settings):
        uri = f"ws://127.0.0.1:{port or self.table.port}/"
        settings = {"proxy": None, "max_queue": None, "close_timeout": 1, **settings}
        return Wire(self.enter_context(connect(uri, **settings)))

    def join(self, where, name="", **settings):
        address = self.address(where) if isinstance(where, int) else Address.read(where)
        wire = self.dial(address.port, **settings)
        wire.send("join", version=1, code=address.code, name=name)
        wire.hear_until(bool)
        return wire

    def everyone(self):
        """Each has seen the last one arrive."""
        wires = []
        for seat in range(len(self.session.seats)):
            wires.append(self.join(seat))
            for wire in wires:
                wire.catch_up()
        return wires

    def run(self, *words, typed=None):
        return self.enter_context(Command(words, typed))


class Command:
    """A real `rulewright` process, with pipes for a terminal."""

    def __init__(self, words, typed):
        self.process = subprocess.Popen(
            [sys.executable, "-c", PROGRAM, *map(str, words)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.output = ""
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        if typed:
            self.type(typed)

    def _read(self):
        for line in self.process.stdout:
            self.output += line

    def type(self, text):
        self.process.stdin.write(text)
        self.process.stdin.flush()

    def says(self, words, times=1):
        until(lambda: self.output.count(words) >= times or not self._reader.is_alive())
        assert self.output.count(words) >= times, self.output

    def addresses(self):
        self.says("If the host stops")
        return [word for word in self.output.split() if word.startswith("ws://")]

    def status(self):
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        assert "Traceback" not in self.output
        return status

    def kill(self):
        self.process.kill()
        self.status()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        self.process.__exit__(*error)


@contextmanager
def stand_in(behave):
    """The address of a host that does whatever `behave(link)` does."""
    with serve(behave, "127.0.0.1", 0, close_timeout=1) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}/code"


def sample():
    """A game in version 1 of the protocol, as (who sent it, the message)."""
    lines = (HERE / "version_1.txt").read_text("utf-8").splitlines()
    return [(who, json.loads(text)) for who, _, text in (line.partition(" ") for line in lines)]
