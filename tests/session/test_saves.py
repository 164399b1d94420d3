import json
import shutil
import signal
from pathlib import Path

import pytest
import rulewright
from rulewright.remote.hosted_game import HostedTable, Hosting
from rulewright.session.autosave import SaveFile, read_save
from support.games import loaded, random_states
from support.terminal import FORMS, SECRETS, answer, command, session_of, terminal, write_game

ONES = "1\n" * 300


@pytest.fixture(autouse=True)
def saves_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_SAVES", str(tmp_path / "saves"))
    return tmp_path / "saves"


@pytest.fixture
def save(tmp_path):
    """Three answers into the game of forms."""
    path = tmp_path / "save.json"
    command("play", write_game(tmp_path, FORMS), "--save", path, typed="1\n1\n1 2 3 4 5\n")
    return path


def test_the_file_is_the_machines_save_after_every_input_and_after_undo(tmp_path):
    file, states = (
        SaveFile(tmp_path / "save.json", durable=False),
        random_states(loaded("hearts"), 1),
    )
    for state in [*(some := list(states)[:9]), some[2], some[5]]:
        file.write(state, {})
        assert json.loads(file.path.read_text()) == {"table": {}, **json.loads(state.save())}
    assert [path.name for path in tmp_path.iterdir()] == ["save.json"]


def test_a_vote_resumes_half_cast(tmp_path):
    session = session_of(SECRETS, ("human", "human"), save=SaveFile(tmp_path / "save.json"))
    answer(session, 1, True)
    restored = rulewright.restore(session.save.path.read_text())
    assert restored == read_save(session.save.path).state == session.state
    assert restored.waiting == (0,)


def test_a_game_in_two_sittings_is_the_game_in_one(tmp_path):
    whole, parts = tmp_path / "whole.json", tmp_path / "parts.json"
    words = (
        "play",
        "island-influence",
        "--seats",
        "human,random,random",
        "--names",
        "Ada",
        "--seed",
        4,
    )
    command(*words, "--save", whole, typed=ONES)
    command(*words, "--save", parts, typed="1\n" * 7)
    status, out, _ = command("resume", parts, typed=ONES)
    assert status == 0 and "Ada" in out and whole.read_text() == parts.read_text()


def test_games_are_saved_unasked_and_resume_finds_the_latest(saves_folder):
    assert command("resume")[0] == 1
    command("play", "tic-tac-toe", typed="5\n")
    assert "Game over" in command("resume", typed=ONES)[1]
    (path,) = saves_folder.iterdir()
    assert rulewright.restore(path.read_text()).over and "Game over" in command("replay")[1]


def test_a_save_outlives_its_rulebook(save):
    (save.parent / "game.rules").write_text("nonsense")
    assert "Game over" in command("resume", save, typed=ONES)[1]


def test_a_save_from_a_script_resumes(tmp_path):
    path = tmp_path / "save.json"
    path.write_text(loaded("kuhn-poker").start(seed=1, chance="manual").save())
    assert "Game over" in command("resume", path, typed=ONES)[1]


def test_a_save_of_format_version_1_still_opens(tmp_path):
    """The sample must never be regenerated. X holds a1 and a2, and O holds b1 and b2."""
    path = shutil.copy(Path(__file__).with_name("version-1.json"), tmp_path)
    assert "You win! Three in a row" in command("resume", path, typed="a3\n")[1]


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-20], lambda text: text.replace('"elder"]}\n', '"fig"]}\n')]
)
def test_a_damaged_save_is_recovered_into_another_file(save, damage):
    text = damage(save.read_text())
    save.write_text(text)
    status, out, errors = command("resume", save, typed=ONES)
    assert status == 0 and "damaged" in errors and "Moves recovered: 2" in errors
    assert save.read_text() == text and "Rank them" in out
    assert rulewright.restore(save.with_name("save-recovered.json").read_text()).over


@pytest.mark.parametrize(
    "text", ["", "notes", "[1]", '{"format": "rulewright save", "vers', "\0\xff"]
)
def test_what_cannot_be_recovered_is_refused_and_kept(tmp_path, text):
    path = tmp_path / "save.json"
    path.write_text(text, encoding="utf-8")
    for verb in ("resume", "replay"):
        status, _, errors = command(verb, path)
        assert status == 1 and str(path) in errors
    assert path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    "table", [7, {"seats": ["wizard", 3], "names": "x"}, {"seats": ["?", "?"]}]
)
def test_odd_table_data_does_not_stop_a_resume(save, table):
    save.write_text(json.dumps({**json.loads(save.read_text()), "table": table}))
    assert command("resume", save)[0] == 0


def test_a_new_game_never_replaces_a_file(save):
    text = save.read_text()
    status, _, errors = command("play", "tic-tac-toe", "--save", save)
    assert status == 1 and "already there" in errors and save.read_text() == text


def test_play_goes_on_with_a_warning_when_saving_fails(saves_folder):
    saves_folder.write_text("a file, where the folder should be")
    status, out, errors = command("play", "tic-tac-toe", typed=ONES)
    assert status == 0 and "not being saved" in out and "Game over" in out
    assert "could not be saved" in errors


def test_replay_shows_one_seats_view_or_everything(tmp_path):
    path = tmp_path / "save.json"
    command("play", write_game(tmp_path, SECRETS), "--save", path, typed=ONES)

    def drawn(*flags):
        """The words that the story names, before the end shows every hand."""
        story = command("replay", path, *flags)[1].partition("The vote")[0]
        return [word for word in ("quokka", "narwhal") if word in story.lower()]

    assert drawn() == drawn("--seat", 1) == ["quokka"]
    assert drawn("--seat", 2) == ["narwhal"]
    assert drawn("--open") == ["quokka", "narwhal"]
    assert command("replay", path, "--seat", 3)[0] == 2


def test_a_save_that_is_open_is_refused_to_a_second_table(save):
    text, first = save.read_text(), SaveFile(save).claim()
    for verb in ("resume", "host"):
        status, _, errors = command(verb, save, typed=ONES)
        assert status == 1 and "open at another table" in errors
    assert "Game over" in command("resume", save, "--save", save.with_name("c.json"), typed=ONES)[1]
    assert save.read_text() == text
    first.release()
    assert "Game over" in command("resume", save, typed=ONES)[1]
    assert sorted(path.name for path in save.parent.iterdir()) == [
        "c.json",
        "game.rules",
        save.name,
    ]


def test_a_table_that_is_killed_leaves_its_save_free(tmp_path):
    path = tmp_path / "save.json"
    with terminal(
        "play", "tic-tac-toe", "--plain", "--seats", "human,human", "--save", path
    ) as one:
        one.expect("Press Enter to start")
        one.send("\n")
        one.expect("your move")
        one.send("5\n")
        one.expect("Player 2: your move")
        assert command("resume", path)[0] == 1
        one.child.kill(signal.SIGKILL)
        one.child.wait()
    status, out, _ = command("resume", path)
    assert status == 0 and "Player 2: your move" in out


def test_resume_says_when_the_rulebook_has_been_edited(save, monkeypatch):
    monkeypatch.chdir(save.parent.parent)
    assert command("resume", save, typed="1\n")[2] == ""
    write_game(save.parent, FORMS.replace("20 votes", "30 votes"))
    assert "edited since this game began (game.rules)" in command("resume", save)[2]
    (save.parent / "game.rules").unlink()
    assert command("resume", save)[2] == ""


@pytest.mark.parametrize("names", ["Ann,ann", "Mary Ann,maryann", "Zoë,ZOE\u0308", "player 2"])
def test_two_players_cannot_be_given_one_name(names):
    status, _, errors = command("play", "tic-tac-toe", "--names", names)
    assert status == 2 and "seats 1 and 2 would both be called" in errors


def test_a_name_that_is_taken_is_numbered_in_a_save_and_for_a_newcomer():
    session = session_of(SECRETS, names=["Ann", "ann"])
    assert session.names == ["Ann", "ann 2"]
    session.reseat(0, name="ANN2")
    assert session.names == ["ANN2 2", "ann 2"]


def test_a_file_that_was_removed_or_cut_short_is_written_whole_again(tmp_path):
    file, states = SaveFile(tmp_path / "save.json"), random_states(loaded("hearts"), 1)
    for harm in (lambda: None, file.path.unlink, lambda: file.path.write_text("{")):
        harm()
        file.write(state := next(states), {})
        assert rulewright.restore(file.path.read_text()) == state


def test_a_move_that_is_half_written_loses_no_earlier_one(tmp_path):
    session = session_of(SECRETS, ("human", "human"), save=SaveFile(tmp_path / "save.json"))
    answer(session, 1, True)
    old, inputs = session.save.path.read_bytes(), read_save(session.save.path).inputs
    answer(session, 0, True)
    new = session.save.path.read_bytes()
    for cut in range(old.rindex(b"\n]"), len(new), 7):
        session.save.path.write_bytes(new[:cut] + old[cut:])
        assert read_save(session.save.path).inputs[: len(inputs)] == inputs


def test_a_host_hears_at_once_when_saving_fails_and_when_it_recovers(tmp_path):
    folder, news = tmp_path / "drive", []
    folder.mkdir()
    session = session_of(SECRETS, ("human", "human"), save=SaveFile(folder / "save.json"))
    HostedTable(session, None, 1, Hosting()).on_news = news.append
    shutil.rmtree(folder)
    answer(session, 0, True)
    answer(session, 1, True)
    assert news == ["The game is not being saved: No such file or directory."]
    folder.mkdir()
    answer(session, 0, True)
    assert news[1:] == ["The game is being saved again."]
    assert read_save(session.save.path).state == session.state
