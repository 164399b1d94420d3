import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from rulewright.base.diagnostics import Diagnostic
from rulewright.base.source import Source, Span
from rulewright.check.analysis.warnings import find_warnings
from rulewright.check.declarations.table_schemas import schema_mistakes
from rulewright.terminal.diagnostics import render
from rulewright.verify.stages import Review
from support.games import NAMES, VARIANTS, loaded, rulebook

FINE = "play: nothing\nscore p: 0\n"
TYPO = "play: nothing\nscore p: cuont(players)\n"


def write(body, players=2, name="game.rules"):
    Path(name).write_text(rulebook(body, players), encoding="utf-8")
    return name


def findings(typed, *words):
    return json.loads(typed("check", "--json", *words).out)


def test_list(typed):
    games = {game["name"]: game for game in json.loads(typed("list", "--json").out)}
    island = games["island-influence"]
    assert (island["title"], island["min_players"], island["max_players"]) == (
        "Island Influence",
        3,
        5,
    )
    assert games["island-influence-sealed"]["base"] == "island-influence"
    assert set(games) <= set(typed("list").out.split())


@pytest.mark.parametrize("name", NAMES)
def test_a_bundled_game_has_no_warnings(name):
    rules = loaded(name)._engine.rules
    assert find_warnings(rules) + schema_mistakes(rules.bundle) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES + VARIANTS)
def test_everything_bundled_passes_every_stage(name):
    review = Review()
    review.read(name)
    review.play_trials(name)
    assert review.diagnostics == [] and review.trials.games


def test_json_and_status_cover_every_game_named(typed):
    good, bad = write(FINE, name="good.rules"), write(TYPO, name="bad.rules")
    assert (typed("check", good).status, findings(typed, good)) == (0, [])
    assert typed("check", bad, good).status == 1
    typo, absent = findings(typed, bad, good, "absent.rules")
    place = [typo[key] for key in ("severity", "code", "file", "line", "column")]
    assert place == ["error", "unknown-name", "bad.rules", 7, 10]
    assert absent["code"] == "no-such-game"


def test_a_warning_does_not_fail(typed):
    result = typed("check", write(FINE + "rule spare = 1\n"))
    assert result.status == 0 and "1 warning" in result.out


def test_a_mistake_at_one_player_count_says_which(typed):
    game = write("n: 0..3 = count(players)\nplay: nothing\nscore p: n\n", "2-4")
    (found,) = findings(typed, game)
    assert found["message"].endswith("(With 4 players.)")


def test_a_mistake_in_the_rules_and_one_in_an_example_come_in_one_run(typed):
    game = write(TYPO + 'example "x": expect p1.nope == 1\n')
    assert [found["line"] for found in findings(typed, game)] == [7, 8]


RARE = """
    total: Number
    each player has:
        bid: 0..9, private
    play:
        repeat 3 times:
            together p in players:
                p chooses amount from 0..9
                p.bid = amount
            total += openly(sum(p.bid for p in players)) * roll(3)
        if count(players) == 3 and total mod 11 == 0: fail "Unlucky"
    score p: total
"""


def test_the_command_of_a_trial_fault_reproduces_it(typed):
    game = write(RARE, "2-3", "my game.rules")
    assert findings(typed, game, "--no-trials") == []
    seeds = set()
    for first in ("1", "100", "200"):
        (found,) = findings(typed, game, "--seed", first)
        command = shlex.split(found["hint"].partition("To watch it: rulewright ")[2])
        seeds.add(command[-1])
        replay = typed(*command)
        assert replay.status == 1 and "Unlucky" in replay.out + replay.err
    assert len(seeds) == 3


def test_a_game_of_endless_decisions_is_caught(typed):
    game = write("play:\n    turns p in players:\n        p may wait\nscore p: 0\n")
    assert [found["code"] for found in findings(typed, game)] == ["never-ends"]


def test_trials_read_the_estimate(typed):
    game = write("play:\n    players[1] may wait\nscore p: 0\nestimate p: [1, 2][3]\n")
    assert [(f["code"], f["line"]) for f in findings(typed, game)] == [("trial-fault", 9)]


def test_unreached_lists_only_what_no_trial_ran(typed):
    body = 'play:\n    if roll(2) == 1: say "often"\n    if roll(2) == 3: say "never"\nscore p: 0\n'
    assert findings(typed, write(body)) == []
    assert [found["line"] for found in findings(typed, "game.rules", "--unreached")] == [8]


def test_a_variant_is_not_blamed_for_its_base(typed):
    write(TYPO + "rule spare = 1\n", name="base.rules")
    Path("v.rules").write_text("---\nlanguage: 1\ntitle: V\nextends: base.rules\n---\nn: Number\n")
    assert [found["file"] for found in findings(typed, "v.rules")] == ["base.rules"]


def test_a_player_count_that_breaks_the_base_points_at_the_variant(typed):
    write("n: 0..3 = count(players)\nplay: nothing\nscore p: n\n", name="base.rules")
    Path("v.rules").write_text("---\nlanguage: 1\ntitle: V\nextends: base.rules\nplayers: 4\n---\n")
    assert [(f["file"], f["line"]) for f in findings(typed, "v.rules")] == [("v.rules", 5)]


def test_watch_checks_again_when_a_table_is_saved(typed):
    write('kind Gem(worth: Number) from "gems.csv"\nplay: nothing\nscore p: ruby.worth\n')
    command = [sys.executable, "-m", "rulewright", "check", "game.rules", "--watch", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            for saved, codes in (("x", ["missing-file"]), ("3", ["not-a-number"]), ("", [])):
                assert [found["code"] for found in json.loads(run.stdout.readline())] == codes
                assert "Watching" in run.stderr.readline()
                if saved:
                    Path("gems.csv").write_text(f"name,worth\nRuby,{saved}\n")
            run.send_signal(signal.SIGINT)
            assert run.wait(120) == 130
        finally:
            run.kill()


def test_the_test_command(typed):
    game = write(FINE + 'example "right": expect 1 == 1\nexample "wrong": expect 1 == 2\n')
    result = typed("test", game)
    assert result.status == 1 and "1 example passed, 1 failed" in result.out
    assert "FAILED wrong" in result.out and "game.rules:9:" in result.out
    assert typed("test", "tic-tac-toe").status == 0
    assert typed("test", write(TYPO)).status == 1


@pytest.mark.parametrize(
    ("line", "underline"),
    [
        ("say oops", "    ^^^^"),
        ("\tsay oops", "        ^^^^"),
        ("\u732b\u732b oops", "     ^^^^"),
        ("x" * 5000 + "oops" + "y" * 5000, " " * 43 + "^^^^"),
    ],
    ids=["plain", "tab", "wide letters", "long line"],
)
def test_the_underline_lies_under_the_mistake(line, underline):
    column = line.index("oops") + 1
    found = Diagnostic("c", "[red]m", "h", Span(Source("g.rules", line), 1, column, 1, column + 4))
    heading, shown, marks, _ = render(found).plain.split("\n")
    assert marks == f"    | {underline}" and len(shown) < 200 and heading.endswith("[red]m")
    assert render(found, coloured=True).plain == render(found).plain
