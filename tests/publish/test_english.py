import re
from functools import cache
from pathlib import Path

import pytest
import rulewright
from rulewright.loading.bundle import bundle_from_files, load_bundle
from rulewright.publish.document.markdown import as_markdown
from rulewright.publish.manual.content import manual
from rulewright.syntax import nodes as ast
from support.games import NAMES, VARIANTS, game_from

EVERYTHING = Path(__file__).with_name("everything.rules")
CODE = re.compile(r"\w_\w|[=!<>+-]=|\w\(\w|[a-z]\.[a-z]{2}|\d\.\.\d|[{}\x00-\x09]")


def words(game, **settings):
    """Without the table of options, which gives the names that `--set` takes."""
    text = as_markdown(manual(game, **settings)).replace("\\", "")
    return re.sub(r"(?s)### Options\n.*?\n#", "#", text)


@cache
def everything():
    return words(rulewright.load(EVERYTHING, backend="python"), all_examples=True)


def sorts_of(base):
    return {sort for each in base.__subclasses__() for sort in (each, *sorts_of(each))}


def test_the_sample_has_every_statement_and_expression():
    used = {type(node) for node in ast.every_node(*load_bundle(EVERYTHING).layers[0].declarations)}
    abstract = {ast.Assignment, ast.Query, ast.Binary}
    assert (sorts_of(ast.Statement) | sorts_of(ast.Expression)) - abstract - used == set()


def test_no_construct_is_printed_as_code():
    assert CODE.findall(everything()) == []


@pytest.mark.parametrize(
    "said",
    [
        "Draw 1 card from the stock to the bottom of the row.",
        "Take turns (clockwise from the leader), until the row is empty.",
        "Choose one within 20 seconds:",
        "Choose a square next to your “holdings” that has no keeper",
        "The squares whose keeper is you.",
        "your points are less than \u22125 and your laid is not empty",
        "but never less than 0",
        "The players with the most points, and of those the ones with the fewest cards",
        "A late vote counts for red.",
        "Vote in secret, and then show only the totals.",
        "At the same time and in secret, each player",
        "Roll the dice in your cup again.",
        "The quickest of the players may do this within 3 seconds:",
        "When played: Add 3 to your points.",
        "The usual price minus 1 if you are the holder; otherwise the usual price.",
        "When a draw finds it empty, shuffle the discards into it.",
        "Carry out “Scuffle”.",  # though only a line of the log hangs on its answer
        "Now Player 1's points are 4.",
        "is 1 in 6.",
        "the total cost of the cards in your laid whose colour is red or blue",
    ],
)
def test_a_line_without_prose_is_put_into_words(said):
    assert said in everything()


def test_every_name_in_quotes_is_explained():
    text = everything().lower()
    for name in ("price", "holdings", "richest", "settle", "scuffle", "council", "bonus"):
        assert f"“{name}”" in text and re.search(rf"(\*\*|# ){name}\b", text)


def test_the_library_is_told_by_what_it_does_here():
    assert "draw 1 card from the stock to your hand" in everything()
    assert "takers" not in everything()  # a word of the library's own description


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("not (a > 1 and b > 1)", "the a is at most 1 or the b is at most 1"),
        ("a > 1 and (b > 1 or b < 0)", "more than 1 and (the b is more than 1 or the b is less"),
        ("a - (b - 1) == 2", "the a minus (the b minus 1) is 2"),
        ("not all(n > a for n in 1..3)", "at least one number from 1 to 3, that number is at most"),
        ("a not in [1, 2]", "the a is not 1 or 2"),
    ],
)
def test_logic_keeps_its_meaning(test, said):
    game = game_from(f"a: Number\nb: Number\nplay:\n    if {test}: a = 1\nscore p: a + b")
    assert said in words(game)


def test_deep_expressions_take_no_longer_than_their_length():
    nested = "max(" * 22 + "n" + ", 1)" * 22
    game = game_from(f"n: Number\nplay: n = {nested}\nscore p: n")
    assert "never less than 1" in words(game)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES + VARIANTS)
def test_no_game_is_printed_as_code_once_its_prose_is_gone(name):
    files = {
        key: text if key.startswith("stdlib/") else re.sub(r"(?m)^ *##.*\n", "", text)
        for key, text in load_bundle(name).files.items()
    }
    game = rulewright.Game(bundle_from_files(files), backend="python")
    assert CODE.findall(words(game, all_examples=True)) == []
