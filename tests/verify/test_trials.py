"""Trial games are bounded in work, counted alike on every machine."""

import pytest
from rulewright.commands.main import main
from rulewright.verify.trials import Trials
from support.games import game_from, rulebook
from support.mistakes import review

FILLING = """
board field of Square: {0} by {0}
each Square has:
    owner: Player or none
play:
    turns p in players until all(s.owner is not none for s in Square):
        p chooses square from Square where it.owner is none
        square.owner = p
score p: 0
"""
PONDERING = """
n: Number
play:
    repeat 900 times:
        n = count(1..10_000 where it > n)
        players[1] chooses x from 1..2
score p: n
"""


@pytest.mark.parametrize("body", [FILLING.format(100), PONDERING], ids=["position", "rules"])
def test_a_costly_game_stops_early(body):
    trials = Trials()
    trials.run(game_from(body), "", effort=1_000_000)
    assert (trials.games, trials.cut_short, trials.faults) == (1, 1, {})


def test_a_small_game_is_played_to_its_end():
    found = review(rulebook(FILLING.format(8)), trials=None)
    assert found.trials.games >= 2 and found.trials.cut_short == 0


def test_check_says_so_and_plays_on_if_asked(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("rulewright.verify.stages.EFFORT", 10_000)
    path = tmp_path / "field.rules"
    path.write_text(rulebook(FILLING.format(8)), encoding="utf-8")
    assert main(["check", str(path)]) == 0
    assert "1 stopped early" in capsys.readouterr().out
    assert main(["check", str(path), "--trials", "1"]) == 0
    assert "stopped early" not in capsys.readouterr().out


PASSING = """
placed: Number
play:
    repeat:
        players[1] may place(point from 1..400):
            placed += 1
            if placed == 30: fail "The box has no more stones"
        else:
            stop
score p: placed
"""


def test_a_game_that_a_pass_ends_is_really_tried(tmp_path, capsys):
    """Thirty placings in a row are one in 2**30 for `random`, and 93 in 100 for `uniform`."""
    (found,) = review(rulebook(PASSING), trials=None).diagnostics
    assert (found.code, found.severity) == ("trial-fault", "warning")
    path = tmp_path / "game.rules"
    path.write_text(rulebook(PASSING), encoding="utf-8")
    flags = found.hint.partition("game.rules ")[2].split()
    assert "uniform" in flags[1] and main(["play", str(path), *flags]) == 1
    assert "no more stones" in "".join(capsys.readouterr())


def test_the_games_asked_for_include_the_uniform_ones():
    found = review(rulebook(PASSING), trials=8)
    assert found.trials.games == 8 and len(found.diagnostics) == 1


def test_answers_too_slow_to_list_end_a_uniform_game():
    body = "play:\n    players[1] may go(a from 1..9000, b from 1..9000) if a == b\nscore p: 0\n"
    trials = Trials()
    trials.run(game_from(body), "", effort=50_000, bot="uniform")
    assert (trials.games, trials.cut_short, trials.faults) == (1, 0, {})
