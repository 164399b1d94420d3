"""Small games for the table's tests, and ways to sit at it."""

import asyncio
import io
import json
import os
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from itertools import count
from unittest.mock import patch

import pexpect
import pyte
from rulewright.commands.main import main
from rulewright.present.pace.guard import KeyGuard
from rulewright.present.scene import Scene
from rulewright.present.theme import Theme
from rulewright.session.local import LocalConnection
from rulewright.session.session import Session

from support.games import game_from, rulebook

PATIENCE = 120  # seconds; a busy machine can be many times slower

FORMS = """
kind Fruit: apple, banana, cherry, damson, elder
each player has:
    pile basket of Fruit: 3 of each
    points: Number

## Answer every sort of question once.
play:
    let p = first(players) otherwise return
    p chooses stake from [10, 3, 1] "Stake how much?"
    p chooses 3 picked from p.basket if count(distinct(picked)) == 3 "Pick three unlike"
    p orders ranked from Fruit "Rank them"
    p splits 20 votes among Fruit "Share the votes"
    p may "Deal?":
        ## Both sides change hands.
        offer(0..4 given from p.basket, 1..4 wanted from after(p).basket) "Make an offer":
            nothing
        boast "Boast" if p.points > 3:
            nothing
score p: p.points
"""
SECRETS = """
kind Word: quokka, narwhal
deck words of Word, hidden: quokka, narwhal
each player has:
    pile hand of Word, private
setup:
    for p in players:
        draw 1 from words to p.hand
play:
    repeat 2 times:
        vote motion on Flag, secret "Agreed?"
winners: players
"""
RACE = """
clock fuse: 60 seconds
each player has:
    points: Number
play:
    repeat:
        first p of players within 4 seconds may grab "Grab it":
            p.points += 1
        spend 5 seconds
end when fuse == 0 "The fuse burns down"
score p: p.points
"""


def write_game(folder, body, players=2):
    path = folder / "game.rules"
    path.write_text(rulebook(body, players), encoding="utf-8")
    return path


def command(*words, typed=""):
    """Runs the command line on piped input. Gives the status, the output and the errors."""
    out, errors = io.StringIO(), io.StringIO()
    with patch("sys.stdin", io.StringIO(typed)), redirect_stdout(out), redirect_stderr(errors):
        status = main([*map(str, words), "--debug"])
    return status, out.getvalue(), errors.getvalue()


def session_of(game, seats=("human", "random"), clock="simulated", **settings):
    game = game_from(game, len(seats)) if isinstance(game, str) else game
    return Session(game.start(seed=1, clock=clock), seats, **{"scripted": True, **settings})


def scene_of(state, seat=0):
    """Through JSON, as a guest would get it."""
    description, view = json.loads(json.dumps([state.game.description, state.view(seat).to_data()]))
    theme = Theme(description)
    theme.me = seat
    return Scene(theme, view)


def answer(session, seat, value):
    session.submit(seat, value, session.snapshot(seat)["question"])


def on_screen(session, script, size=(80, 24), ascii_only=False, speed="instant", **settings):
    """Runs `await script(app, pilot)` at the full-screen table. No key there comes too soon."""
    from rulewright.terminal.tui.table import FullScreenTable

    app = FullScreenTable(LocalConnection(session, **settings), ascii_only, speed=speed)
    app.guard = KeyGuard(count(step=10).__next__)
    return piloted(app, script, size)


def piloted(app, script, size=(80, 24)):
    async def run():
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            return await script(app, pilot)

    return asyncio.run(run())


def lines_of(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


def text_of(app):
    return "\n".join(lines_of(app))


def spot(app, words):
    """Where some ASCII words are on the screen."""
    return next((line.index(words), y) for y, line in enumerate(lines_of(app)) if words in line)


async def until(app, pilot, words):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        if words in text_of(app):
            return
        await pilot.pause(0.02)
    raise AssertionError(f"{words!r} never came:\n{text_of(app)}")


class Terminal:
    """The command in a real pseudo-terminal, with a screen and a scrollback."""

    def __init__(self, words, environment):
        self.screen = pyte.HistoryScreen(80, 24, history=10_000)
        self.stream, self.written = pyte.ByteStream(self.screen), b""
        settings = {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8", **environment}
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "rulewright", *map(str, words)],
            dimensions=(24, 80),
            env={**inherited, **settings},
        )

    def _read(self):
        try:
            data = self.child.read_nonblocking(65536, 0.05)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.written += data
        self.stream.feed(data)
        return True

    def text(self):
        return "\n".join(self.screen.display)

    def everything(self):
        above = ("".join(line[x].data for x in range(80)) for line in self.screen.history.top)
        return "\n".join([*above, self.text()])

    def expect(self, words):
        deadline = time.monotonic() + PATIENCE
        while words not in self.text():
            assert self._read() and time.monotonic() < deadline, f"No {words!r} in:\n{self.text()}"

    def send(self, keys):
        time.sleep(0.3)  # as a person would; a quicker key is taken to be for the last question
        self.child.send(keys)

    def status(self):
        deadline = time.monotonic() + PATIENCE
        while self._read():
            assert time.monotonic() < deadline, f"It did not end:\n{self.text()}"
        self.child.close()
        return self.child.exitstatus


@contextmanager
def terminal(*words, **environment):
    opened = Terminal(words, environment)
    try:
        yield opened
    finally:
        opened.child.close(force=True)
