"""What was written against a release keeps working, and what was stored with one still opens.

Each numbered folder was written by that release, through record.py, and is never changed.
"""

import json
import shutil
from pathlib import Path

import pytest
import rulewright
from support import release as surface
from support.games import loaded
from support.release import command, outcome

HERE = Path(__file__).parent


def kept(pattern):
    paths = sorted(HERE.glob(f"[0-9]*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(HERE)))


def facts(path):
    return set(path.read_text("utf-8").splitlines())


def course_of(path):
    save = path.with_name(path.name.replace(".course", "")).read_text("utf-8")
    return save, json.loads(path.read_text("utf-8"))


def after(state, moves):
    for move in moves:
        state.apply(*move)
    return state


@kept("saves/*.course.json")
def test_a_save_opens_where_it_was_left_and_plays_on_with_the_same_luck(path):
    save, course = course_of(path)
    state = rulewright.restore(save)
    assert outcome(state) == course["at_cut"]
    state = rulewright.restore(state.save())
    assert outcome(after(state, course["moves"][course["cut"] :])) == course["at_end"]


@kept("saves/*.course.json")
def test_a_released_rulebook_means_the_same_as_a_users_own_file(path, tmp_path):
    """A save holds the rulebook's files. They are loaded here with today's library."""
    save, course = course_of(path)
    files = json.loads(save)["files"]
    folder, _, name = files["main"].rpartition("/")
    for key, text in files.items():
        if key.startswith(f"{folder}/"):
            (tmp_path / key.removeprefix(f"{folder}/")).write_text(text, encoding="utf-8")
    state = rulewright.load(tmp_path / name, backend="python").start(seed=1)
    assert outcome(after(state, course["moves"])) == course["at_end"]


@kept("table.json")
def test_a_tables_save_is_resumed_with_its_players(path, tmp_path):
    save = shutil.copy(path, tmp_path)
    status, out, _ = command("resume", save, "--plain", typed="1\n" * 20)
    assert status == 0 and "Ann" in out and "Bob" in out and "Game over" in out
    before, now = (json.loads(Path(each).read_text("utf-8"))["inputs"] for each in (path, save))
    assert len(now) > len(before) > 3 and now[: len(before)] == before


@kept("programs/*.rules")
def test_a_released_programs_examples_pass(path):
    status, out, errors = command("test", path)
    assert status == 0, out + errors


@kept("variants/*.rules")
def test_a_released_variant_works_on_todays_game(path):
    status, out, errors = command("test", path)
    assert status == 0, out + errors
    state = rulewright.load(path, backend="python").start(seed=1)
    state.playout()
    assert state.over


@kept("changes/*.rules")
def test_every_released_rule_and_phase_can_be_changed_by_name(path):
    changed = rulewright.load(path, backend="python")
    assert changed.playouts(1, seed=1) == loaded(path.stem).playouts(1, seed=1)


@kept("names/*.txt")
def test_a_bundled_game_keeps_its_names(path):
    assert facts(path) - surface.game_names(loaded(path.stem)) == set()


@kept("games.txt")
def test_every_released_game_and_variant_is_still_bundled(path):
    listed = {entry["name"] for entry in json.loads(command("list", "--json")[1])}
    assert facts(path) - listed == set()


@kept("library.txt")
def test_the_library_keeps_its_rules_and_phases(path):
    assert facts(path) - surface.library_names() == set()


@kept("python.txt")
def test_python_keeps_its_names_and_arguments(path):
    names = {fact.partition(".")[2] for fact in facts(path)}
    assert facts(path) - surface.python_api(names) == set()


@kept("command-line.txt")
def test_the_commands_keep_their_flags(path):
    assert facts(path) - surface.command_line() == set()


@kept("json-keys.txt")
def test_reports_keep_their_keys_and_columns(path):
    assert facts(path) - surface.json_keys(HERE / "inputs") == set()


def test_the_documented_imports_stay():
    from rulewright.terminal.lexer import RulesLexer

    assert [text for _, text in RulesLexer().get_tokens("play: nothing")][0] == "play"
