"""A move is as much work late in a game as early. Work is counted in lines of Python run."""

import sys
import tracemalloc

import pytest
from rulewright.remote import protocol
from rulewright.remote.hosted_game import HostedTable, Hosting
from rulewright.session.autosave import SaveFile, read_save
from rulewright.session.local import LocalConnection
from rulewright.session.session import Session
from rulewright.terminal.plain.table import PlainTable
from rulewright.terminal.tui.table import FullScreenTable
from support.games import game_from
from support.terminal import answer

LONG = """
each player has:
    points: Number
play:
    repeat 4000 times:
        for p in players:
            p chooses n from 1..3
            p.points += n * roll(6)
score p: p.points
"""
EARLY, LATE = 100, 1_500  # decisions


def session_after(decisions, seats, folder):
    state = game_from(LONG, 2).start(seed=1)
    for _ in range(decisions):
        state.apply(state.waiting[0], 1)
    return Session(state, seats, save=SaveFile(folder / f"{decisions}.json", False), scripted=True)


def plain(session):
    table = PlainTable(LocalConnection(session))

    def show(seat):
        table.connection.sit(seat)
        table._tell(table.connection.snapshot())

    return show


def full_screen(session):
    table = FullScreenTable(LocalConnection(session))
    return lambda seat: table.take(session.snapshot(seat))


def hosted(session):
    table, sent, received = HostedTable(session, None, 1, Hosting()), [None] * 2, [None] * 2

    def show(seat):
        shown = table.shown(seat)
        update = protocol.read_from_host(
            protocol.write("update", **protocol.changes(sent[seat], shown))
        )
        sent[seat], received[seat] = shown, protocol.updated(received[seat], update)

    return show


def play(session, show, moves):
    for _ in range(moves):
        seat = session.state.waiting[0]
        if not session.step():
            show(seat)
            answer(session, seat, 2)


def lines_run(job):
    lines, before = 0, sys.gettrace()

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        return count

    sys.settrace(count)
    try:
        job()
    finally:
        sys.settrace(before)
    return lines


@pytest.mark.parametrize("seats", [("human", "random"), ("human", "human")])
@pytest.mark.parametrize("table", [plain, full_screen, hosted])
def test_a_late_move_runs_no_more_code_than_an_early_one(tmp_path, table, seats):
    def work(decisions):
        session = session_after(decisions, seats, tmp_path)
        show = table(session)
        play(session, show, 4)
        return lines_run(lambda: play(session, show, 4))

    assert work(LATE) < 1.1 * work(EARLY)


def test_a_late_move_takes_no_more_memory_than_an_early_one(tmp_path):
    """The peak also catches a copy of the log or the save, which is one line of Python."""

    def peak(decisions):
        session = session_after(decisions, ("human", "random"), tmp_path)
        show = hosted(session)
        play(session, show, 4)
        tracemalloc.start()
        try:
            play(session, show, 4)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
            assert read_save(session.save.path).state == session.state

    assert peak(LATE) < peak(EARLY) + 10_000
