"""The terminal, CSV and page; replay commands; and slips on the command line."""

import csv
import io
import shlex
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
import rulewright
from rulewright import bots
from rulewright.machine.internal import question_for
from rulewright.playtest.run.observer import Observer
from rulewright.verify.trials import bot_seed
from support.games import NAMES, game_from, loaded
from support.playtest import BUSY, DIE, report, run, write

ODD = "=1+1 </td><script>document.title='x'</script> [bold]"
ODD_GAME = f"""\
---
language: 1
title: "{ODD}"
players: 2
---
play:
    players[1] may wait: nothing
    end game "{ODD}"
score p: if p == players[1] then -3 else 2
"""
QUICK = ("--games", 20, "--bots", "random", "--jobs", 1)


@pytest.mark.parametrize("name", [*NAMES, "busy"])
def test_the_quick_random_bot_moves_as_the_one_with_a_view(name, monkeypatch):
    game = game_from(BUSY.replace("== 7", "== 99"), 3) if name == "busy" else loaded(name)
    watched, state, decisions = game.start(5), game.start(5), 0
    monkeypatch.setattr(game, "start", lambda seed: watched)
    record = Observer(game).play(5, ("random",) * game.players, 150)
    while not state.over and decisions < 150:
        seat = state.waiting[0]
        decisions += not question_for(state, seat)[2].is_cover
        state.apply(seat, bots.create("random", bot_seed(5, seat)).choose(state.view(seat)))
    assert record.decisions == decisions and watched == state


@pytest.mark.parametrize("seats", ["random", "greedy:6,random,search:6"])
def test_replay_commands_give_the_same_games(tmp_path, monkeypatch, seats):
    monkeypatch.setenv("CC", "no-such-compiler")
    folder = tmp_path / "my games"
    folder.mkdir()
    text = "---\nlanguage: 1\ntitle: T\nplayers: 2-4\noptions: {bad: 99}\n---"
    game = write(folder, text + BUSY.replace("== 7", "== bad"))
    words = ("--players", 3, "--set", "bad=4", "--bots", seats, "--games", 24, "--jobs", 1)
    status, out, _ = run("playtest", game, *words, "--csv")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert status == 1 and {row["status"] for row in rows} == {"finished", "error"}
    for row in rows:
        save = tmp_path / f"{row['game']}.json"
        status, _, err = run(*shlex.split(row["replay"])[1:], "--save", save)
        if row["status"] == "finished":
            scores = rulewright.restore(save.read_text("utf-8")).scores
            assert scores == tuple(int(row[f"score_{seat}"]) for seat in (1, 2, 3))
        assert (status, "Seven is unlucky" in err) == (
            (1, True) if row["status"] == "error" else (0, False)
        )
    (fault,) = report("playtest", game, *words, games=24, bots=seats)["faults"]
    assert fault["replay"] == next(row["replay"] for row in rows if row["status"] == "error")


def test_the_csv_has_a_row_for_each_game_and_no_formula(tmp_path):
    path = tmp_path / "games.csv"
    assert run("playtest", write(tmp_path, ODD_GAME), *QUICK, "--csv", path)[0] == 0
    rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8"))))
    assert [row["game"] for row in rows] == [str(n) for n in range(1, 21)]
    assert len({row["seed"] for row in rows}) == 20
    wanted = {"ending": f"'{ODD}", "score_1": "-3", "win_2": "1", "margin": "5", "bot_1": "random"}
    assert all(row.items() >= wanted.items() for row in rows)


def test_neighbouring_seeds_share_no_game(tmp_path):
    outputs = (run("playtest", write(tmp_path, DIE), *QUICK, "--seed", s, "--csv") for s in (1, 2))
    seeds = [row["seed"] for _, out, _ in outputs for row in csv.DictReader(io.StringIO(out))]
    assert len(set(seeds)) == 40


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("command", ["playtest", "compare"])
def test_every_form_names_its_method_and_keeps_text_as_text(tmp_path, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "100")
    games, path = [write(tmp_path, ODD_GAME)] * (1 + (command == "compare")), tmp_path / "a.html"
    out = run(command, *games, *QUICK, "--seed", 77, "--all", "--html", path)[1]
    page = Parsed(path.read_text("utf-8"))
    for text in (" ".join(out.split()), page.text):
        for part in (
            "20 ",
            "random bots",
            "seed 77",
            "weak evidence about bargaining",
            "=1+1",
        ):
            assert part in text
    assert "svg" in page.tags and "script" not in page.tags and page.links == ["data:,"]
    found = report(command, *games, "--seed", 77, games=20)
    assert (found["bots"], found["games"], found["seed"]) == (["random"] * 2, 20, 77)
    assert "bargaining" in found["caveat"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_reads_the_page_as_text(tmp_path):
    path = tmp_path / "a.html"
    run("playtest", write(tmp_path, ODD_GAME), *QUICK, "--html", path)
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    browser = ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", path.as_uri()]
    page = Parsed(subprocess.run(browser, capture_output=True, text=True, timeout=120).stdout)
    assert page.text.count(f"Playtest of {ODD}") == 2 and "script" not in page.tags


def test_the_report_fits_80_columns_with_findings_first(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    game = write(tmp_path, BUSY.replace("== 7", "== 99"), "2-4")
    out = run("playtest", game, *QUICK, "--players", "all")[1]
    assert max(map(len, out.splitlines())) <= 80
    order = ["Findings", "By player count", "Wins by seat", "Wins by role", "Actions", "Cards"]
    assert sorted(order, key=out.index) == order


@pytest.mark.parametrize(
    ("words", "status", "expected"),
    [
        ("--bots clever", 2, "no bot 'clever'"),
        ("--bots random,random,random", 2, "names 3 bots"),
        ("--players 5", 2, "for 2 players, not 5"),
        ("--players many", 2, "--players all"),
        ("--set need=99", 2, "cannot be `99`"),
        ("--skill random", 2, "two different bots"),
        ("--cluster=", 2, "needs a scheduler's address"),
        ("--cluster foo://127.0.0.1:1", 2, "needs a scheduler's address"),
        ("--json --csv", 2, "cannot both print"),
        ("--html toy.rules", 2, "is a rulebook"),
        ("--html missing/a.html", 1, "no folder missing"),
        ("--csv .", 1, "is a folder"),
    ],
)
def test_slips_are_caught_before_any_game(tmp_path, monkeypatch, words, status, expected):
    monkeypatch.chdir(tmp_path)
    found, out, err = run("playtest", write(tmp_path, DIE), *words.split())
    assert (found, out) == (status, "") and expected in err


def test_a_games_own_table_is_never_overwritten(tmp_path):
    table = tmp_path / "cards.csv"
    table.write_text("name\nace\n")
    game = write(tmp_path, 'kind Card from "cards.csv"\nplay: nothing\nwinners: []')
    assert run("playtest", game, "--csv", table)[0] == 2 and table.read_text() == "name\nace\n"
