"""A guest types words, reads labels, and is left to remember what is closed."""

import io

from rulewright.commands.main import main
from support.terminal import write_game

GAME = """
kind Chip: pearl
pile pot of Chip: each
pile urn of Chip, closed
each player has:
    note: Text or none, private
play:
    move pearl from pot to urn
    together p in players:
        p writes word
        p.note = word
    last(players) chooses low from 1..3 shown as "{low} + {7 - low}"
    last(players) writes clue "Your clue for {low}?"
    say "The clue is {clue}."
winners: if first(players).note == last(players).note then players else []
"""


def test_a_secret_word_reaches_no_other_seat(room, tmp_path):
    first, second = room.host(str(write_game(tmp_path, GAME))).everyone()
    first.play("Red Kite")
    for word in ("x" * 81, " ", 7):
        assert second.answer(word)["type"] == "refusal"
    second.play("redkite", 2)
    first.catch_up(), second.catch_up()
    assert first.own("note")["value"] == "Red Kite" and second.own("note")["value"] == "redkite"
    assert "Red Kite" not in "".join(second.texts) and "redkite" not in "".join(first.texts)
    second.play("Über")
    assert room.session.state.winners == (0, 1)


def test_a_guest_at_the_plain_table(room, tmp_path, monkeypatch, capsys):
    room.host(str(write_game(tmp_path, GAME))).join(0).play("hat")
    monkeypatch.setattr("sys.stdin", io.StringIO("HAT\n2\nsay cheese\n"))
    assert main(["join", str(room.address(1)), "--name", "Ann"]) == 0
    out = capsys.readouterr().out
    assert "2) 2 + 5" in out and "The clue is say cheese." in out and "1 unseen" in out
    assert room.session.state.winners == (0, 1)
