"""Strategies at a table, the round robin, measures in reports, and the profile."""

import csv
import json

import pytest
from rulewright.commands.main import main
from support.games import rulebook

# The highest number wins, and everyone who names it shares the win.
HIGHEST = """
each player has:
    named: Number
    luck: Number
play:
    for p in players:
        p.luck = roll(6)
        p chooses number from 1..3
        p.named = number
score p: p.named
strategy high for p:
    prefer 3
strategy middle for p:
    prefer 2
strategy low for p:
    prefer number with least it
measure "Doubled" p: 2 * p.named
measure "Lucky" p: p.luck > 3
"""


@pytest.fixture
def run(tmp_path, capsys):
    def command(name, *flags, body=HIGHEST, players="1-3", status=0):
        (path := tmp_path / "game.rules").write_text(rulebook(body, players))
        assert main([name, str(path), *map(str, flags)]) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in flags else printed.out + printed.err

    return command


@pytest.mark.parametrize("players", [2, 3])
def test_a_round_robin_ranks_the_entrants(run, players):
    flags = ("--players", players, "--bots", "random", "--games", 12, "--jobs", 1, "--json")
    report = run("playtest", "--round-robin", "low,High,middle", *flags)
    robin = report["round_robin"]
    standings = [(r["bot"], r["games"], r["win_rate"], r["mean_score"]) for r in robin["standings"]]
    assert standings == [("high", 24, 1, 3), ("middle", 24, 0.5, 2), ("low", 24, 0, 1)]
    pairs = [(row["bot"], row["rival"], row["flagged"]) for row in robin["matches"]]
    assert pairs == [("high", "middle", True), ("high", "low", True), ("middle", "low", True)]
    assert robin["matches"][0]["low"] == pytest.approx(0.7575, abs=1e-4)  # Wilson's, 12 of 12
    assert report["games"] == 12
    warnings = [found["text"] for found in report["findings"] if found["level"] == "warning"]
    assert any("strategy high beats every rival" in text for text in warnings)


def test_a_class_may_enter_and_solo_entrants_play_apart(run, tmp_path):
    (own := tmp_path / "own.py").write_text("class One:\n def choose(self, view): return 1\n")
    flags = ("--players", 1, "--bots", "random", "--games", 4, "--jobs", 1, "--json")
    robin = run("playtest", "--round-robin", f"{own}:One,high", *flags)["round_robin"]
    assert robin["apart"] and not robin["matches"]
    assert [row["mean_score"] for row in robin["standings"]] == [3, 1]


def test_measures_are_in_every_form_of_the_report(run, tmp_path):
    rows, page = tmp_path / "rows.csv", tmp_path / "page.html"
    flags = ("--players", 2, "--bots", "high,low", "--games", 60, "--jobs", 1)
    doubled, lucky = run("playtest", *flags, "--json")["tables"][0]["measures"]
    assert (doubled["mean"], doubled["winners"]["mean"], doubled["others"]["mean"]) == (4, 6, 2)
    assert {bot: row["mean"] for bot, row in doubled["by_bot"].items()} == {"high": 6, "low": 2}
    assert lucky["is_rate"] and lucky["low"] < 0.5 < lucky["high"]
    assert "Doubled" in run("playtest", *flags, "--csv", rows, "--html", page)
    assert "Doubled" in page.read_text("utf-8")
    games = list(csv.DictReader(rows.read_text("utf-8").splitlines()))
    assert [game["measure_doubled_1"] for game in games[:2]] == ["6", "2"]


def test_a_strategy_sits_at_a_table_and_stays_in_its_save(run, tmp_path):
    save = tmp_path / "game.json"
    run("play", "--seats", "low,high", "--save", save)
    record = json.loads(save.read_text("utf-8"))
    assert [entry["value"] for entry in record["inputs"] if "seat" in entry] == [1, 3]
    assert "strategies are: high, middle, low" in run("play", "--seats", "hi,low", status=2)


def test_check_meets_a_fault_in_a_strategy(run):
    body = HIGHEST + "strategy rash for p:\n    prefer number(3 / p.named rounded down)\n"
    assert "prefer number(3 / p.named" in run("check", body=body, status=1)


def test_the_profile_names_the_slow_rule(run):
    body = """
    rule slow(n: Number) = sum(x * n mod 7 for x in 1..1500)
    rule quick(n: Number) = n + 1
    total: Number
    play:
        for p in players:
            p chooses n from 1..3
            total += slow(n) + quick(n)
    score p: total
    """
    flags = ("--bots", "random", "--games", 1, "--profile", "--json")
    first = run("playtest", *flags, body=body, players=2)["profile"]["rules"][0]
    assert (first["name"], first["line"], first["runs"]) == ("slow", 7, pytest.approx(2, abs=0.1))
    assert first["file"].endswith("game.rules")
