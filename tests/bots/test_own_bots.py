import io
import json
import shlex
import sys

import pytest
import rulewright
from rulewright import bots
from rulewright.bots.own import OWN_BOT
from rulewright.commands.main import main
from support.games import loaded
from support.terminal import session_of

MINE = """\
from pathlib import Path
Path(__file__).with_suffix(".ran").touch()

class First:
    def choose(self, view):
        return next(view.decision.values())

class Counting:
    def __init__(self, seed):
        self.seed, self.moves = seed, 0
    def choose(self, view):
        self.moves += 1
        return list(view.decision.values())[0 if self.moves == 1 else -1]

class Raises:
    def choose(self, view):
        return 1 / 0

class Illegal:
    def choose(self, view):
        return "z9"

class Needy:
    def __init__(self, depth): ...
    def choose(self, view): ...
"""
FILE = "My Bots/Mine.py"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / FILE).parent.mkdir()
    (tmp_path / FILE).write_text(MINE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", sys.path[:])
    return (tmp_path / FILE).parent


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*words, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return main(words), *capsys.readouterr()

    return run


@pytest.mark.parametrize("file", [r"C:\My Bots\mine.py", "c:/bots/MINE.PY", r"\\pc\bots\a.py"])
def test_a_drive_letter_is_part_of_the_file(file):
    assert OWN_BOT.fullmatch(f"{file}:Best").groups() == (file, "Best")


def test_a_bot_gets_its_seed_and_imports_the_file_beside_it(folder):
    (folder / "favourites.py").write_text("SQUARES = ['a1', 'b2']")
    (folder / "SEEDED.PY").write_text(
        "from favourites import SQUARES\n"
        "class Seeded:\n"
        "    def __init__(self, seed): self.seed = seed\n"
        "    def choose(self, view): return SQUARES[self.seed]\n"
    )
    bot = bots.create(f"{folder / 'SEEDED.PY'}:Seeded", seed=1)
    assert isinstance(bot, bots.Bot)
    assert bot.choose(loaded("tic-tac-toe").start(seed=1).view(0)) == "b2"


def test_each_seat_keeps_its_own_instance_for_the_game(run):
    run("play", "tic-tac-toe", "--seats", f"{FILE}:Counting", "--save", "game.json")
    with open("game.json") as file:
        moves = [entry["value"] for entry in json.load(file)["inputs"]]
    assert moves[:4] == ["a1", "a2", "c3", "c2"]


def test_a_playtest_is_the_same_in_several_jobs(run):
    words = ["playtest", "tic-tac-toe", "--bots", f"{FILE}:First", "--games", "4", "--json"]
    alone, shared = (json.loads(run(*words, "--jobs", jobs)[1]) for jobs in "12")
    # Squares are taken in order, so the first player has the diagonal a3, b2, c1.
    assert [seat["win_rate"] for seat in shared["seats"]] == [1, 0]
    assert alone == shared


@pytest.mark.parametrize(
    "name, message",
    [
        ("Raises", ":17: The bot Raises failed: ZeroDivisionError"),
        ("Illegal", ":20: The bot Illegal answered 'z9'"),
        ("Needy", ":23: The bot Needy could not be loaded"),
        ("first", " has no class `first`"),
    ],
)
@pytest.mark.parametrize("words", [("play", "--seats"), ("playtest", "--bots")])
def test_a_failure_names_the_file_and_line(run, words, name, message):
    status, _, errors = run(words[0], "tic-tac-toe", words[1], f"{FILE}:{name}")
    assert status == 1 and errors.startswith(FILE + message)


@pytest.mark.parametrize(
    "text, message", [("\nclass A\n", "bad.py:2: .*SyntaxError"), ("\n\nexit()", "bad.py:3: ")]
)
def test_a_file_that_does_not_run(tmp_path, text, message):
    (tmp_path / "bad.py").write_text(text)
    with pytest.raises(bots.BotError, match=message):
        bots.create("bad.py:A")


def test_a_playtest_gives_the_command_that_fails_again(run):
    errors = run("playtest", "tic-tac-toe", "--bots", f"random,{FILE}:Raises")[2]
    again = shlex.split(errors.partition("To see it again: rulewright")[2])
    assert errors.startswith(run(*again)[2])


@pytest.mark.parametrize("command", ["resume", "replay"])
@pytest.mark.parametrize("file", [FILE, "search:1/../" + FILE])
def test_a_save_never_runs_a_file(run, folder, command, file):
    save = json.loads(rulewright.load("tic-tac-toe").start(seed=1).save())
    save["table"] = {"seats": [f"{file}:First", "human"], "names": ["A", "B"], "over": False}
    (folder / "game.json").write_text(json.dumps(save))
    status, _, errors = run(command, str(folder / "game.json"))
    assert status == 0 and not (folder / "Mine.ran").exists()
    assert command == "replay" or "a save never runs a file" in errors


def test_the_command_to_go_on_names_the_bot_again(run):
    out = run("play", "tic-tac-toe", "--seats", f"human,{FILE}:Raises", "--save", "g.json")[1]
    again = shlex.split(out.partition("Go on with: rulewright")[2])
    assert "The bot Raises failed" in run(*again, typed="1\n")[2]


def test_no_seat_is_told_the_path():
    session = session_of(loaded("tic-tac-toe"), ("human", f"{FILE}:First"))
    assert session.snapshot(0)["seats"] == ["human", "bot"]


def test_a_cluster_is_refused_before_it_is_reached(run):
    words = ("--bots", f"{FILE}:First", "--cluster", "127.0.0.1:1")
    status, _, errors = run("playtest", "tic-tac-toe", *words)
    assert status == 2 and "this computer only" in errors
