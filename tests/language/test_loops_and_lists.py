"""Long loops, early returns, and warnings about lists."""

import pytest
from rulewright import GameFault, RulebookError
from rulewright.compile.native.build import compilers
from support.games import game_from, rulebook
from support.mistakes import review
from support.native import native_from
from support.reference import by_generated_code, by_reference

LONG = """
n: Number
asked: Number
play:
    repeat 30_000 times: n += 1
    repeat n - 30_005 times: n = 0
    repeat 1_000_000_000 times:
        if asked == 3: stop
        players[1] chooses x from [1]
        asked += x
    repeat 12_500 times: n += roll(1)
score p: n + asked
"""


def test_a_repeat_may_be_longer_than_a_list():
    game = game_from(LONG)
    assert by_generated_code(game, 0) == by_reference(game, 0)
    assert dict(by_reference(game, 0))["n"] == [42_500]


@pytest.mark.skipif(not compilers(), reason="There is no C compiler.")
def test_a_long_repeat_in_native_code(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    assert native_from(LONG)._player.native_playouts(1, 0) == [42_503, 42_503]


@pytest.mark.parametrize("body", ["nothing", "\n        if n > 0: n = roll(6)"])
def test_a_repeat_without_end_meets_the_limit_on_work(body):
    game = game_from(f"n: Number\nscore p: n\nplay:\n    repeat 9_000_000_000 times: {body}\n")
    with pytest.raises(GameFault, match="between two decisions"):
        game.start(seed=1)


def codes(body):
    return [found.code for found in review(rulebook(body, 3), trials=0).diagnostics]


RAFT = """
aboard: list of Player
leader: Player
rule crew = players where it in aboard
phase oust(p: Player):
    aboard -= after(p)
    leader = p
score p: count(crew)
play:
    aboard = players
"""
TURNS = {
    "turns p in aboard until count(aboard) == 1: oust(p)": True,
    "turns p in crew starting at leader until count(aboard) == 1: oust(p)": True,
    "turns p in players where it in aboard starting at leader until yes: oust(p)": True,
    "let up = players\n    turns p in up until up is empty: up -= p\n    oust(leader)": True,
    "turns p in aboard where p in aboard until count(aboard) == 1: oust(p)": False,
    "turns p in players where p in crew until count(aboard) == 1: oust(p)": False,
    "turns p in players starting at leader until count(aboard) == 1: oust(p)": False,
    "let order = aboard\n    turns p in order until count(aboard) == 1: oust(p)": False,
    "turns p in aboard until count(aboard) == 1:\n        if p in aboard: oust(p)": False,
}


@pytest.mark.parametrize("loop", TURNS)
def test_turns_over_a_list_that_changes(loop):
    assert codes(f"{RAFT}    {loop}\n") == ["fixed-turns"] * TURNS[loop]


@pytest.mark.parametrize(
    ("number", "warned"),
    [
        ("[[2, 3], [3, 4]][2]", True),
        ("sum([[2, 3], [3, 4]])", True),
        ("[row, row][2]", True),
        ("[[x, x] for x in row][2]", True),
        ("sum([row, row])", False),
        ("[0, row][2]", False),
        ("(row + row)[2]", False),
        ("sum([[x, x] for x in row])", False),
    ],
)
def test_lists_inside_a_list(number, warned):
    found = codes(f"rule row = [2, 3]\nplay: nothing\nscore p: row[1] + {number}\n")
    assert found == ["nested-list"] * warned


@pytest.mark.parametrize(
    "head",
    [
        "rule head(xs: list of Number):\n    let x = first(xs) otherwise return 3+4\n    return x",
        "rule head(xs: list of Number):\n    return 1 * (first(xs) otherwise return 7)",
        "rule head(xs: list of Number) = 1 * (first(xs) otherwise return 7)",
        "phase head(xs: list of Number):\n    let x = first(xs) otherwise return 7\n"
        "    return x * roll(1)",
    ],
)
def test_otherwise_may_return_a_value(head):
    game = game_from(f"n: Number\n{head}\nplay: n = 10 * head([]) + head([2])\nscore p: n\n")
    assert game.start(seed=1).scores == (72, 72)
    assert by_generated_code(game, 0) == by_reference(game, 0)


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("rule f:\n    let x = first(xs) otherwise return yes\n    return x", "wrong-result"),
        ("rule f = (first(xs) otherwise return 1 > 2)", "wrong-result"),
        ("rule f:\n    return first(xs) otherwise return buried", "secret-leak"),
    ],
)
def test_a_mistake_in_an_early_return(rule, code):
    with pytest.raises(RulebookError) as error:
        game_from(f"xs: list of Number\nburied: 0..9, hidden\n{rule}\nplay: xs += f\nscore p: 0\n")
    assert [found.code for found in error.value.diagnostics] == [code]


def test_text_after_the_voters_is_the_prompt():
    body = """
    play:
        vote v on Flag, open by players otherwise return "Agreed?"
    score p: 0
    """
    assert game_from(body).start(seed=1).decision(0).prompt == "Agreed?"


LINES = """
board field of Square: 4 by 4
n: Number
play:
    let longest = field.lines(a1, 3)
    repeat 2 times:
        n += sum(count(line.squares) for line in longest)
        longest += field.diagonal.lines(a1, 4)
score p: n
"""


def test_lines_of_two_lengths_share_a_list():
    # From a corner, one line of each length runs along each edge and the diagonal.
    assert game_from(LINES).start(seed=1).scores[0] == 3 * 3 + (3 * 3 + 3 * 4)


@pytest.mark.skipif(not compilers(), reason="There is no C compiler.")
def test_lines_of_two_lengths_in_native_code(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    assert native_from(LINES)._player.native_playouts(1, 0) == [30, 30]


def test_lines_of_two_boards_are_told_apart():
    body = """
    board land of Field: 3 by 3
    board sea of Wave: 3 by 3
    play: nothing
    score p: count(land.lines(Field.a1, 3) + sea.lines(Wave.a1, 3))
    """
    with pytest.raises(RulebookError, match="Line on `land`, but .* is a list of Line on `sea`"):
        game_from(body)
