import json
import shlex

import pytest
import rulewright
from support.games import NAMES, loaded
from support.terminal import FORMS, RACE, command, write_game


def answers(tmp_path, typed, body=FORMS):
    """What seat 0 decided, and the output."""
    save = tmp_path / "save.json"
    status, out, _ = command("play", write_game(tmp_path, body), "--save", save, typed=typed)
    assert status == 0
    inputs = json.loads(save.read_text())["inputs"]
    return [entry["value"] for entry in inputs if entry.get("seat") == 0], out


def test_each_decision_is_answered_on_one_line(tmp_path):
    typed = "2\napple ban elder\n5,4,3,2,1\n1=15 cherry=5\noffer 1 1 / damson\n"
    given, out = answers(tmp_path, typed)
    assert given == [
        3,
        ["apple", "banana", "elder"],
        ["elder", "damson", "cherry", "banana", "apple"],
        {"apple": 15, "cherry": 5},
        {"action": "offer", "given": ["apple", "apple"], "wanted": ["damson"]},
    ]
    assert "Game over" in out


def test_a_number_selects_a_choice_even_among_numbers(tmp_path):
    given, out = answers(tmp_path, "10\n1\n")
    assert "There is no choice 10" in out
    assert given == [int(out.split("  1) ")[1].split()[0])]


@pytest.mark.parametrize("number", ["1", "2"])
def test_a_stream_of_one_number_gets_through_every_form(tmp_path, number):
    given, out = answers(tmp_path, f"{number}\n" * 30 + "1\n" * 30)
    assert len(given) == 5 and "Game over" in out


@pytest.mark.parametrize(
    "line", ["0", "99", "-1", "1 2", "²", "[/bold]", "\x1b[2J", "=", "9" * 5000]
)
def test_a_bad_answer_is_asked_again(tmp_path, line):
    given, out = answers(tmp_path, f"{line}\n2\n")
    assert given == [3] and "\x1b" not in out


def test_an_illegal_selection_says_what_it_needs(tmp_path):
    given, out = answers(tmp_path, "1\napple apple banana\n")
    assert len(given) == 1 and "Only if the number of different picked is 3" in out


def test_a_blocked_action_says_why(tmp_path):
    given, out = answers(tmp_path, "1\n1\n1 2 3 4 5\n1\nboast\n")
    assert len(given) == 4 and "Only if your points are above 3" in out


def test_help_hint_undo_and_quit(tmp_path):
    given, out = answers(tmp_path, "help\nhint\n1\nundo\n2\nquit\n1\n")
    assert "Answer every sort of question once." in out and "Hint: " in out
    assert given == [3] and "rulewright resume" in out


def test_a_hint_takes_the_winning_square(tmp_path):
    words = ("play", "tic-tac-toe", "--seats", "human,human", "--seed", 1)
    _, out, _ = command(*words, typed="a1\nc3\nundo\nb1\na2\nb2\nhint\nok\n")
    assert "Hint: square: a3" in out and "Three in a row" in out.split("Game over")[-1]


def test_a_split_of_ten_thousand(tmp_path):
    typed = "1\n1\n1 2 3 4 5\n1=2500\n2=9000\n3\n"
    given, out = answers(tmp_path, typed, FORMS.replace("20 votes", "10_000 votes"))
    assert "7,500 of 10,000 left" in out and given[3] == {"apple": 2500, "cherry": 7500}


def test_bots_alone_finish_and_a_seed_repeats():
    words = ("play", "connect-four", "--seats", "random,greedy:4", "--seed")
    first = command(*words, 5)
    assert first[0] == 0 and "Game over" in first[1]
    assert first == command(*words, 5) != command(*words, 6)


def test_a_piped_game_against_search_repeats(tmp_path):
    saves = [tmp_path / "a.json", tmp_path / "b.json"]
    for save in saves:
        command("play", "connect-four", "--seed", 3, "--save", save, typed="1\n2\n3\n" * 20)
    assert saves[0].read_text() == saves[1].read_text()
    assert rulewright.restore(saves[0].read_text()).over


def test_a_piped_timed_game_ends_on_the_real_clock(tmp_path):
    given, out = answers(tmp_path, "1\n" * 100, RACE)
    assert "The fuse burns down" in out and given
    record = json.loads((tmp_path / "save.json").read_text())
    assert sum(entry.get("tick", 0) for entry in record["inputs"]) == 60


def test_the_simulated_clock_on_request(tmp_path):
    save = tmp_path / "save.json"
    command("play", write_game(tmp_path, RACE), "--clock", "simulated", "--save", save)
    assert json.loads(save.read_text())["clock"] == "simulated"


def test_a_fault_names_its_line_and_a_command_that_repeats_it(tmp_path):
    body = 'play:\n    for p in players:\n        p chooses n from 1..9\n    fail "Oops"'
    game = write_game(tmp_path, body + "\nwinners: players")
    status, _, errors = command("play", game, "--seats", "random,random")
    assert status == 1 and "game.rules:9" in errors and "seed" in errors
    again = shlex.split(errors.split("To see it again: ")[1])
    assert command(*again[1:])[::2] == (1, errors)


@pytest.mark.parametrize(
    "words",
    [
        ["--seats", "human,wizard"],
        ["--seats", "human,random,random"],
        ["--players", "2", "--seats", "human,random,random"],
        ["--names", "a,b,c"],
    ],
)
def test_wrong_seats_are_a_usage_error(words):
    status, _, errors = command("play", "tic-tac-toe", *words)
    assert status == 2 and errors.startswith("rulewright: ")


def test_names_stay_text_and_ascii_is_ascii():
    names = "[red]Zoë\x1b,花子"
    _, out, _ = command("play", "tic-tac-toe", "--names", names, typed="1\n")
    assert "[red]Zoë" in out and "花子" in out and "\x1b" not in out
    assert command("play", "hearts", "--names", names, "--ascii")[1].isascii()


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_stream_of_ones_finishes_every_game(name):
    words = ("--seats", "human,random", "--players", loaded(name).players, "--seed", 2)
    status, out, _ = command("play", name, *words, typed="1\n" * 20_000)
    assert status == 0 and "rulewright replay" in out


WAYS = """
kind Way: back, q, exit, quit, help, undo, look, hint
play:
    for p in players:
        p chooses way from Way "Which way?"
        say "Went {way}."
winners: players
"""


@pytest.mark.parametrize("way", ["back", "q", "exit", "quit", "help", "undo", "look", "hint"])
def test_a_choice_wins_over_a_command_of_the_same_name(tmp_path, way):
    out = command("play", write_game(tmp_path, WAYS, 1), typed=f"{way.upper()}\n")[1]
    assert f"Went {way}." in out


def test_a_slash_reaches_a_command_that_a_choice_hides(tmp_path):
    out = command("play", write_game(tmp_path, WAYS, 1), typed="/help\n/quit\nback\n")[1]
    assert "Commands" in out and "Went" not in out
