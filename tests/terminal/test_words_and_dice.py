"""Typed words, labelled options, closed zones and dice, on both screens."""

import json

import pytest
from support.terminal import command, on_screen, session_of, text_of, until, write_game
from textual import events

WORDS = """
clue: Text or none
each player has:
    points: Number
play:
    let p = first(players)
    p writes word such as ["xyzzy"] if word != "Open Sesame" "Your clue?"
    clue = word
    p chooses low from 1..3 shown as "{low} + {7 - low}" "Which pair?"
    p.points = low
score p: p.points
"""
FISTS = """
kind Chip: ruby, pearl, opal
pile pot of Chip: each
pile urn of Chip, closed
each player has:
    pile fist of Chip, private, closed
play:
    move ruby from pot to first(players).fist
    move pearl from pot to last(players).fist
    move opal from pot to urn
    first(players) chooses go from Flag "Ready?"
winners: players
"""
DICE = """
kind Die(pips: 3..6)
pile tray of Die
play:
    roll 40 into tray
    first(players) chooses 0..4 kept from tray
    reroll tray keeping kept
winners: players
"""


def given(save):
    return [entry["value"] for entry in json.loads(save)["inputs"] if entry.get("seat") == 0]


def played(tmp_path, body, typed):
    save = tmp_path / "save.json"
    words = "play", write_game(tmp_path, body), "--seed", 1, "--save", save
    status, out, _ = command(*words, typed=typed)
    assert status == 0
    return given(save.read_text("utf-8")), out


@pytest.mark.parametrize("word", ["quit", "2", "ok", "Crème brûlée", "[/bold] {clue}", "猫"])
def test_a_line_is_the_word_and_stays_text(tmp_path, word):
    answers, out = played(tmp_path, WORDS, f"{word}\n2\n")
    assert answers == [word, 2] and f'"{word}"' in out
    assert "xyzzy" not in out
    assert "2) 2 + 5" in out and "You choose 2 + 5 as low" in out
    assert word in command("replay", tmp_path / "save.json", "--plain")[1]


@pytest.mark.parametrize(
    ("line", "why"),
    [("OPENSESAME", "Only if"), ("x" * 81, "80 characters"), ("/plugh", "no such command")],
)
def test_a_refused_word_is_asked_for_again(tmp_path, line, why):
    answers, out = played(tmp_path, WORDS, f"{line}\n{'x' * 80}\n")
    assert answers == ["x" * 80] and why in out


def test_a_hint_is_a_word_of_the_bots(tmp_path):
    assert played(tmp_path, WORDS, "/hint\nok\n")[0] == ["xyzzy"]


def test_typing_on_the_full_screen():
    session = session_of(WORDS)

    async def script(app, pilot):
        await pilot.press(*"opensesame", "enter")
        assert "Only if" in text_of(app) and "xyzzy" not in text_of(app)
        await pilot.press(*["backspace"] * 10, *"qhu?", "space")  # not commands here
        app.post_message(events.Paste("[b]é"))
        await until(app, pilot, "> qhu? [b]é")
        await pilot.press("enter")
        await until(app, pilot, "3 + 4")
        await pilot.press("3")
        await until(app, pilot, "Game over")

    on_screen(session, script)
    assert given(session.state.save()) == ["qhu? [b]é", 3]


def test_a_closed_zone_is_listed_only_for_who_may_look_in(tmp_path):
    _, out = played(tmp_path, FISTS, "1\n")
    during, _, after = out.partition("Ready?")
    panels = "\n".join(line for line in during.splitlines() if line.startswith("│"))
    assert "ruby" in panels and "pearl" not in panels and "opal" not in panels
    assert panels.count("1 unseen") == 2
    assert "pearl" in after and "opal" in after


def test_a_closed_zone_on_the_full_screen():
    session = session_of(FISTS)

    async def script(app, pilot):
        await pilot.press("tab")
        return text_of(app)

    page = on_screen(session, script).partition("The whole table")[2]
    assert "ruby" in page and "pearl" not in page and "opal" not in page
    remembered = {(zone.name, zone.owner): zone.pieces for zone in session.state.view(0).zones}
    assert remembered["fist", 1] == ("pearl",) and remembered["urn", None] == ("opal",)


def test_a_digit_keeps_the_die_that_shows_it():
    session = session_of(DICE)

    async def script(app, pilot):
        await pilot.press("3", "6", "3", "0")
        await until(app, pilot, "Game over")

    on_screen(session, script)
    assert given(session.state.save()) == [["3", "3", "6"]]
