"""Settings such as `witch.cost=7`."""

import json
import pickle

import pytest
import rulewright
from rulewright.commands.main import main

RULES = """\
---
language: 1
title: Stall
players: 1
---
kind Sort: spell, witch_hunt
kind Card(cost: 0..9, sort: Sort, rare: Flag): witch(5, spell, no), farm(2, spell, no)
kind Site(size: Number): farm(1)
pile stall of Card: each
play:
    for p in players:
        p chooses card from stall
score p: sum(c.cost for c in stall where c.sort == spell) + 100 * count(stall where it.rare)
"""


@pytest.fixture
def path(tmp_path):
    (found := tmp_path / "stall.rules").write_text(RULES)
    return found


@pytest.mark.parametrize(
    ("given", "kept", "score"),
    [
        ({"witch.cost": 7}, {"witch.cost": 7}, 9),
        ({"Card.Witch.Cost": " 7"}, {"witch.cost": 7}, 9),
        ({"witch.copies": "3"}, {"witch.copies": 3}, 17),
        ({"witch.sort": "Witch hunt"}, {"witch.sort": "witch_hunt"}, 2),
        ({"farm.rare": True, "farm.cost": 0}, {"Card.farm.cost": 0, "Card.farm.rare": True}, 105),
    ],
)
def test_an_attribute_is_set_and_travels(path, given, kept, score):
    game = rulewright.load(path, options=given)
    assert game.options == kept
    state = game.start(1)
    for twin in (
        state,
        rulewright.restore(state.save()),
        pickle.loads(pickle.dumps(game)).start(1),
    ):
        twin.apply(0, "witch")
        assert twin.scores == (score,)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("wich.cost", 1, "Did you mean `witch`?"),
        ("witch.cots", 1, "Did you mean `cost`?"),
        ("witch.cost", 10, "outside 0..9"),
        ("witch.cost", "many", "not a whole number"),
        ("witch.sort", "potion", "Sort has no member called `potion`"),
        ("farm.copies", 2, "Say which, as in `Card.farm.copies`"),
    ],
)
def test_a_bad_one_is_explained(path, name, value, words):
    with pytest.raises(rulewright.RulebookError) as caught:
        rulewright.load(path, options={name: value})
    assert words in str(caught.value)


def test_a_sweep_takes_an_attribute(path, capsys):
    flags = ["--sweep", "Witch.cost=3..4", "--games", "2", "--bots", "random", "--json"]
    assert main(["compare", str(path), *flags]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["sweep"] == "witch.cost"
    assert [entry["value"] for entry in report["comparisons"]] == [3, 4]
