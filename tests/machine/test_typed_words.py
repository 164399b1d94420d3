"""Words that no rulebook lists, once they are in the state."""

import json
import pickle

import pytest
import rulewright
from support.games import game_from

WRITTEN = """
used: list of Text
score p: count(used)
play:
    for p in players:
        p writes word such as ["kite", "hat"]
        used += word
"""


def after_writing(rest):
    state = game_from(WRITTEN + rest).start(1)
    state.apply(0, "Kite!")  # not the rulebook's "kite"
    state.apply(1, "Über  all")
    return pickle.loads(pickle.dumps(state))


@pytest.mark.parametrize(
    ("line", "answer", "said"),
    [
        ("chooses x from used", "Kite!", "Kite!"),
        ("chooses 1..2 x from used", ["Über all"], "Über all"),
        ("orders x from used", ["Über all", "Kite!"], "Über all and Kite!"),
        ("splits 1 x among used", {"Über all": 1}, "Über all"),
    ],
)
def test_they_can_be_chosen_later(line, answer, said):
    state = after_writing(f'    first(players) {line}\n    say "Best: {{x}}"\n')
    assert answer in json.loads(json.dumps(list(state.decision(0).values())))
    state.decision(0).check(rulewright.bots.create("search:8", seed=1).choose(state.view(0)))
    state.apply(0, answer)
    restored = rulewright.restore(state.save())
    assert f"Best: {said}" in [event.text for event in restored.view(1).events]


def test_a_word_that_nobody_wrote_cannot_be_chosen():
    state = after_writing("    first(players) chooses x from used\n")
    with pytest.raises(rulewright.IllegalMove, match="no `kite` to choose"):
        state.apply(0, "kite")


def test_one_picked_by_chance_is_saved():
    state = after_writing('    say "Best: {random(used)}"\n')
    texts = [event.text for event in rulewright.restore(state.save()).view(0).events]
    assert {"Best: Kite!", "Best: Über all"} & set(texts)
    assert texts == [event.text for event in state.view(0).events]


@pytest.mark.parametrize("word", ["", " \u200b", "x" * 81, "a\x1b[2J", 3, ["hat"]])
def test_what_is_not_a_word_is_refused(word):
    with pytest.raises(rulewright.IllegalMove):
        game_from(WRITTEN).start(1).apply(0, word)
