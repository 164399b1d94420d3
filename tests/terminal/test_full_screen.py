import json
import random
import threading

import pytest
from rich.cells import cell_len
from rulewright.session.autosave import SaveFile, read_save
from rulewright.terminal.plain.replay import Replay
from rulewright.terminal.tui.picker import NewGame, Picker
from rulewright.terminal.tui.replay import ReplayScreen
from support.games import NAMES, loaded
from support.terminal import (
    FORMS,
    RACE,
    SECRETS,
    answer,
    lines_of,
    on_screen,
    piloted,
    session_of,
    spot,
    text_of,
    until,
)


def given(session):
    return [e["value"] for e in json.loads(session.state.save())["inputs"] if e.get("seat") == 0]


def test_every_form_by_keyboard():
    session = session_of(FORMS)

    async def script(app, pilot):
        await pilot.press("3", "enter")  # a stake of 3
        await pilot.press("enter")  # the first three unlike
        await pilot.press("5", "4", "backspace", "3", "4", "2", "1", "enter")
        await pilot.press("1", "2", "down", "right")
        assert "7 of 20 left" in text_of(app)
        await pilot.press("down", "end", "enter", "enter")
        await pilot.press("2")
        assert "Only if your points are above 3" in text_of(app)
        await pilot.press("1", "1", "1", "0", "2", "0")
        assert "is this right?" in text_of(app) and not session.state.over
        await pilot.press("enter")
        await until(app, pilot, "Game over")

    on_screen(session, script)
    assert given(session) == [
        3,
        ["apple", "banana", "cherry"],
        ["elder", "cherry", "damson", "banana", "apple"],
        {"apple": 12, "banana": 1, "cherry": 7},
        {"action": "offer", "given": ["apple", "apple"], "wanted": ["banana"]},
    ]


def test_a_split_by_mouse():
    session = session_of(FORMS.replace("20 votes", "3 votes"))
    for value in (
        1,
        ["apple", "banana", "cherry"],
        ["apple", "banana", "cherry", "damson", "elder"],
    ):
        answer(session, 0, value)

    async def script(app, pilot):
        x, y = spot(app, "[+]")
        for offset in ((x, y), (x, y + 1), (x, y + 1), (x - 7, y), (x, y + 4)):
            await pilot.click(offset=offset)
        await pilot.click(offset=spot(app, "Done"))

    on_screen(session, script)
    assert given(session)[-1] == {"banana": 2, "elder": 1}


def test_a_square_by_arrows_or_mouse_and_only_legal_ones_are_lit():
    session = session_of(loaded("tic-tac-toe"), ("human", "human"))

    async def script(app, pilot):
        await pilot.press("up", "left", "enter")
        assert text_of(app).count("+") == 8 + 1  # and one in the legend
        x, y = spot(app, " X ")
        await pilot.click(offset=(x + 1, y))  # taken
        await pilot.click(offset=spot(app, "+"))

    on_screen(session, script)
    assert [e["value"] for e in json.loads(session.state.save())["inputs"]] == ["a3", "b3"]


def test_a_column_by_digit_arrow_or_any_of_its_squares():
    session = session_of(loaded("connect-four"), ("human", "human"))

    async def script(app, pilot):
        await pilot.press("7", "left", "enter")
        x, y = spot(app, " 1   2 ")
        await pilot.click(offset=(x + 1, y - 2))

    on_screen(session, script)
    moves = [entry["value"] for entry in json.loads(session.state.save())["inputs"]]
    assert [move[-1] for move in moves] == ["7", "3", "1"]


def test_different_cards_are_ticked_and_unticked():
    session = session_of(loaded("hearts"), ("human", *["random"] * 3))
    hand = next(z.pieces for z in session.state.view(0).zones if z.owner == 0 and z.pieces)

    async def script(app, pilot):
        await pilot.press("enter", "up", "enter", "down", "enter", "enter", "enter")
        assert given(session) == []
        await pilot.press("enter")

    on_screen(session, script)
    assert given(session)[0] == list(hand[1:4])


def test_rules_hint_and_chat():
    session = session_of(FORMS)

    async def script(app, pilot):
        await pilot.press("question_mark")
        await until(app, pilot, "Answer every sort of question once.")
        await pilot.press("escape", "h")
        await until(app, pilot, "Hint: ")
        await pilot.press("c", "q", "[", "b", "]", "1", "enter")
        await until(app, pilot, "(you): q[b]1")

    on_screen(session, script, has_chat=True)
    assert given(session) == []


def test_the_keyboard_is_passed_before_anything_secret():
    session = session_of(SECRETS, ("human", "human"), names=("Ada", "Ben"))

    async def script(app, pilot):
        for name, own, other in (("Ada", "quokka", "narwhal"), ("Ben", "narwhal", "quokka")):
            await pilot.press("tab", "l")
            covered = text_of(app).lower()
            assert f"keyboard to {name.lower()}" in covered and own not in covered
            assert other not in covered
            await pilot.press("enter")
            assert own in text_of(app) and "You chose" not in text_of(app)
            await pilot.press("1")

    on_screen(session, script)


def test_a_thinking_bot_stops_neither_the_screen_nor_the_clock(monkeypatch):
    body = RACE.replace(
        "first p of players within 4 seconds may", "for p in reversed(players): p may"
    )
    body = body.replace(": p may", ":\n            p may").replace(
        "p.points += 1", "    p.points += 1"
    )
    session, release = session_of(body, clock="real", scripted=False), threading.Event()
    monkeypatch.setattr(session, "_think", lambda *_: release.wait(30) and None)

    async def script(app, pilot):
        await pilot.press("enter")  # the clock starts after the opening
        await until(app, pilot, "Fuse 0:59")
        await pilot.press("question_mark")
        await until(app, pilot, "Rules")

    try:
        on_screen(session, script)
    finally:
        session.close()
        release.set()


def test_it_fits_when_resized_with_wide_names():
    session = session_of(
        loaded("island-influence"), ("human", *["random"] * 3), names=("花子", "Zoë")
    )

    async def script(app, pilot):
        for size in ((140, 45), (30, 8), (80, 24)):
            await pilot.resize_terminal(*size)
            await pilot.pause()
            assert {cell_len(line) for line in lines_of(app)} == {size[0]}
        assert all(words in text_of(app) for words in ("花子", "Coconut", "Your move", "3) green"))

    on_screen(session, script)


def test_replay_steps_both_ways_and_changes_seat(tmp_path):
    session = session_of(SECRETS, ("human", "human"), save=SaveFile(tmp_path / "save.json"))
    for seat in (0, 1, 0):
        answer(session, seat, True)
    replay = Replay(read_save(session.save.path), session.seats, session.names, 0)

    async def script(app, pilot):
        await pilot.press("right", "right")
        assert "Move 2 of 3" in text_of(app) and "The vote on" in text_of(app)
        await pilot.press("left")
        assert "The vote on" not in text_of(app) and "draws narwhal" not in text_of(app)
        await pilot.press("v", "v")
        assert "all shown" in text_of(app) and "draws narwhal" in text_of(app)

    piloted(ReplayScreen(replay), script)


def test_the_picker_sets_the_table(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_SAVES", str(tmp_path))
    picker = Picker()

    async def script(app, pilot):
        await pilot.click(offset=spot(app, "Island Influence"))
        await pilot.press("left", "left", "h", "b", "b", "enter")

    piloted(picker, script)
    assert picker.return_value == NewGame("island-influence", ["human", "human", "greedy"])


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_every_game_plays_to_the_end(name):
    game, keys = loaded(name), random.Random(1)
    session = session_of(game, ("human", *["random"] * (game.players - 1)))

    async def script(app, pilot):
        await pilot.press("escape")
        for presses in range(20_000):
            if session.finished:
                break
            app.press(keys.choice(["enter", "enter", "down", "down", "right", "up"]))
            app._poll()
            if presses % 40 == 0:
                await pilot.pause()
        await until(app, pilot, "Game over")

    on_screen(session, script)
    assert session.state.over
