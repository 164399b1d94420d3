"""A variant's own names win over those of a bundled game, which may gain any name later."""

import pytest
import rulewright
from rulewright.commands.main import main
from rulewright.loading.bundle import bundle_from_files, bundle_from_text
from rulewright.machine.examples import run_examples
from rulewright.verify.stages import Review

BASE = """\
---
language: 1
title: Base
players: 2
options: {stake: {default: 2}}
---
kind Coin(worth: Number) from "coins.csv":
    rule lustre = 3
    gold:
        rule lustre = 4
pile mint of Coin: each
pot: Number = 10
each player has:
    points: Number
rule bonus = stake + pot + count(mint)
phase pay(p: Player):
    p may pay "Take your pay":
        p.points += bonus + gold.lustre + gold.worth
play: pay(players[1])
score p: p.points
"""
HEADER = "---\nlanguage: 1\ntitle: Mine\nextends: base\n"
# The base pays 2 + 10 + 2 + 4 + 5, whatever the variant declares.
EXAMPLE = """
example "each keeps its own":
    p1 will choose pay
    play
    expect score(p1) == 23
    expect {}
"""


def variant(text):
    files = {"rulebooks/base/base.rules": BASE, "main": "game/mine.rules"}
    files["rulebooks/base/coins.csv"] = "name,worth\nGold,5\nTin,1\n"
    return bundle_from_files(files | {"game/mine.rules": HEADER + text})


@pytest.mark.parametrize(
    ("declaration", "mine"),
    [
        ("---\nrule bonus(n: Number) = 2 * n", "bonus(4) == 8"),
        ("---\nrule bonus = 1\nchange bonus = usual + 1", "bonus == 2"),
        ("---\nbonus: Flag", "not bonus"),
        ("---\nrule pot = 7", "pot == 7"),
        ("---\nrule pay = 7", "pay == 7"),
        ("---\nmint: Number = 7", "mint == 7"),
        ("---\nrule stake = 7", "stake == 7"),
        ("options: {pot: {default: 7}}\n---", "pot == 7"),
        ("---\nkind Coin: heads, tails, edge", "count(Coin) == 3"),
        ("---\neach player has:\n    points: Flag", "not p1.points"),
        ("---\neach Coin has:\n    lustre: Number", "gold.lustre == 0"),
    ],
)
def test_the_variant_and_the_game_each_keep_their_own(declaration, mine):
    bundle = variant(declaration + EXAMPLE.format(mine))
    assert [outcome.failure for outcome in run_examples(bundle)] == [None]
    assert [found.code for found in bundle.warnings] == ["shadowed-name"]


def test_setting_an_option_shadows_nothing():
    bundle = variant("options: {stake: 3}\n---\n")
    assert not bundle.warnings and rulewright.Game(bundle).options == {"stake": 3}


def test_a_name_that_the_variant_declares_twice_is_still_a_mistake():
    with pytest.raises(rulewright.RulebookError, match="duplicate-name"):
        rulewright.Game(variant("---\nrule bonus = 1\nrule bonus = 2\n"))


def test_a_game_with_a_shadowed_variable_is_saved_and_played_on():
    game = rulewright.Game(variant("---\npot: Number = 1\n"), backend="python")
    state = rulewright.restore(game.start(seed=1).save())
    values = {cell.name: cell.value for cell in state.open_view().variables}
    assert (values["pot"], values["base_pot"]) == (1, 10)


def test_check_says_that_a_forgotten_change_alters_nothing():
    text = HEADER.replace("base", "pistols-and-planks") + "---\nrule allowance = 3 of white\n"
    review = Review()
    review.check(bundle_from_text(text))
    assert not review.errors
    assert any("write `change allowance`" in found.hint for found in review.diagnostics)


@pytest.mark.parametrize(
    "words", [["play", "--seats", "random,random"], ["playtest", "--games=1", "--bots=random"]]
)
def test_so_does_a_command_that_plays_it(words, tmp_path, capsys):
    path = tmp_path / "mine.rules"
    path.write_text(HEADER.replace("base", "kuhn-poker") + "---\nrule victor = 9\n")
    assert main([words[0], str(path), *words[1:]]) == 0
    assert "shadowed-name" in capsys.readouterr().err
