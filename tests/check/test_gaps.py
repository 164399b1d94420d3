"""A declaration that cannot be read hides no mistake in the others, and causes none."""

import random
import re

import pytest
from rulewright.base.diagnostics import RulebookError
from rulewright.check.rulebook import check
from rulewright.loading.bundle import BundleError, bundle_from_files, bundle_from_text, load_bundle
from support.mistakes import review

GAME = """\
---
language: 1
title: Gaps
players: 2-3
---
use seats
kind Colour: red, blue
kind Card(cost: Number) from "cards.csv"
each player has:
    points: Number
    pile hand of Card
rule price(card: Card) = card.cost + 1
rule first(p: Player) = p.points
phase earn(p: Player):
    p.points += price(ace) + first(p)
    return blue
rule wrong = 1 + yes
play:
    for p in players:
        let shade = earn(p)
        if shade == red: p.points += count(p.hand)
score p: p.points
"""
CARDS = {"cards.csv": "name,cost\nAce,1\n"}


def errors(text, files=CARDS):
    return [(found.span.line, found.code) for found in review(text, files).errors]


@pytest.mark.parametrize(
    ("line", "broken"),
    [
        (6, "use seats,"),
        (7, "kind Colour: red blue"),
        (8, 'knd Card(cost: Number) from "cards.csv"'),
        (9, "each player has"),
        (10, "    points Number"),
        (11, "    pile hand of"),
        (12, "rule price(card: Card) = card.cost +"),
        (12, "rule pri ce(card: Card) = 1"),
        (13, "rule first(p: Player = p.points"),  # the built-in `first` must not take its place
        (14, "phase earn(p: Player)"),
        (16, "    return (blue"),
        (16, "return blue"),
        (18, "play"),
        (22, "score p: p."),
    ],
)
def test_one_syntax_mistake_and_the_type_mistake_are_all_that_is_said(line, broken):
    lines = GAME.split("\n")
    lines[line - 1] = broken
    first, *others = errors("\n".join(lines))
    assert (first[0], others) == (line, [(17, "wrong-type")])


def test_an_unknown_name_is_reported_unless_the_broken_line_could_declare_it():
    text = GAME.replace("card.cost + 1", "card.cost +").replace("1 + yes", "bonus")
    assert errors(text) == [(12, "unfinished-line"), (17, "unknown-name")]


def test_a_missing_table_hides_nothing_else():
    assert errors(GAME, {}) == [(8, "missing-file"), (17, "wrong-type")]


def test_examples_are_checked_too():
    text = GAME.replace("1 + yes", "1 +") + 'example "Start":\n    expect p1.points == red\n'
    assert errors(text) == [(17, "unfinished-line"), (24, "wrong-type")]


@pytest.mark.parametrize(("body", "code"), [("1 +", "unfinished-line"), ("yes", "wrong-type")])
def test_a_mistake_in_the_only_member_with_a_rule_of_its_own(body, code):
    kind = f"kind Coin:\n    rule worth = 1\n    penny:\n        rule worth = {body}"
    text = GAME.replace("rule wrong = 1 + yes", kind).replace("count(p.hand)", "penny.worth")
    assert errors(text) == [(20, code)]


def damaged(line, rng):
    at = rng.randrange(len(line) - len(line.lstrip()), len(line))
    word = rng.choice(list(re.finditer(r"\w+|\S", line)))
    added = line[:at] + rng.choice('(":=],$ ') + line[at:]
    return rng.choice([line[:at], added, line[: word.start()] + line[word.end() :], f"  {line}"])


def drafts_without_false_mistakes(files, rng, tries):
    """A name that the damage has taken out of its line is rightly missed where it is used."""
    files = {key: "" if "examples" in key else text for key, text in files.items()}
    lines = files[files["main"]].partition("\nexample ")[0].split("\n")
    code = [at for at in range(lines.index("---", 1) + 1, len(lines)) if lines[at].strip("# ")]
    drafts = 0
    for at in rng.choices(code, k=tries):
        line = damaged(lines[at], rng)
        gone = {word for word in re.findall(r"\w+", lines[at]) if word not in line}
        text = "\n".join([*lines[:at], line, *lines[at + 1 :]])
        try:
            bundle_from_files(files | {files["main"]: text})
        except BundleError as error:
            drafts += 1
            try:
                check(error.draft)
            except RulebookError as more:
                for found in more.diagnostics:
                    assert any(word in found.span.source_line for word in gone), f"{line}\n{found}"
    return drafts


def test_a_damaged_line_in_a_sound_game_leads_to_no_other_mistake():
    files = bundle_from_text(GAME.replace("1 + yes", "1"), files=CARDS).files
    assert drafts_without_false_mistakes(files, random.Random(1), 40) >= 15


@pytest.mark.slow
@pytest.mark.parametrize("game", ["hearts", "pistols-and-planks", "trade-commission"])
def test_nor_does_one_in_a_bundled_game(game):
    assert drafts_without_false_mistakes(load_bundle(game).files, random.Random(game), 30) >= 8
