"""What a move costs late in a long game, at each sort of table, saving as it goes.

A saved game of so many decisions is resumed, and a person plays on against the random bot. A round
is one move by each, and all that is drawn, sent and saved for them. The times are the processor's,
for all threads. The host's guest is in this process, on loopback.

    python benchmarks/long_game.py [DECISIONS ...]
"""

import asyncio
import io
import statistics
import sys
import tempfile
import time
import tracemalloc
from contextlib import closing, redirect_stdout
from pathlib import Path

import rulewright
from rulewright.remote.address import Address, listen
from rulewright.remote.client import RemoteConnection
from rulewright.remote.hosted_game import HostedTable, Hosting
from rulewright.remote.server import Server
from rulewright.session.autosave import SaveFile, read_save
from rulewright.session.local import LocalConnection
from rulewright.session.session import Session
from rulewright.terminal.plain.table import PlainTable
from rulewright.terminal.tui.table import FullScreenTable

ROUNDS = 40
RULES = """---
language: 1
title: Long
players: 2
---
each player has:
    points: Number
play:
    repeat 100 times:
        repeat 1000 times:
            let die = roll(6)
            for p in players:
                p chooses n from 1..3
                p.points += n * die
score p: p.points
"""


def saved_after(decisions, folder):
    (rules := folder / "long.rules").write_text(RULES, encoding="utf-8")
    state = rulewright.load(rules).start(seed=1)
    for _ in range(decisions):
        state.apply(state.waiting[0], 1)
    return state.save()


def resumed(text, path):
    path.write_text(text, encoding="utf-8")
    saved = read_save(path)
    session = Session(saved.state, ["human", "random"], save=SaveFile(path), scripted=True)
    session.recall(saved)
    return session


def rounds():
    """Yields a list before each round, and adds the round's time to it afterwards."""
    times = []
    for _ in range(ROUNDS):
        started = time.process_time()
        yield times
        times.append(time.process_time() - started)


def plain(session):
    sys.stdin = io.StringIO("1\n" * ROUNDS)
    with redirect_stdout(io.StringIO()):
        table = PlainTable(LocalConnection(session))
        for times in rounds():  # noqa: B007
            table._turn()
            session.step()
    return times


def full_screen(session):
    async def run():
        app = FullScreenTable(LocalConnection(session))
        async with app.run_test() as pilot:
            for times in rounds():  # noqa: B007
                app.press("enter")
                session.step()
                app.catch_up()
                await pilot.pause(0)
        return times

    return asyncio.run(run())


def host(session):
    with closing(listen("127.0.0.1", 0)) as listener:
        table = HostedTable(session, None, listener.getsockname()[1], Hosting())
        address = Address("127.0.0.1", table.port, table.codes[0])
        with Server(table, listener), RemoteConnection(address) as guest:
            for times in rounds():  # noqa: B007
                while not (question := guest.snapshot()["question"]):
                    guest.wait(1)
                guest.submit(1, question)
                session.step()
    return times


def megabytes(text, path):
    """What Python holds for a resumed game, once its seat has been shown the table."""
    tracemalloc.start()
    session = resumed(text, path)
    session.snapshot(0)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / 1e6


def main():
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "save.json")
        for decisions in map(int, sys.argv[1:] or (500, 5_000, 50_000)):
            text, figures = saved_after(decisions, Path(name)), []
            for table in (plain, full_screen, host):
                session = resumed(text, path)
                start = session._answers.total()
                median = statistics.median(table(session))
                assert session._answers.total() == start + 2 * ROUNDS and session.is_saved
                figures.append(f"{table.__name__} {median * 1e3:5.1f} ms")
            figures.append(f"{megabytes(text, path):5.1f} MB")
            print(f"{decisions:7,} decisions:", *figures, sep="   ", flush=True)


if __name__ == "__main__":
    main()
