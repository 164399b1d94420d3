"""The optimiser changes how fast a game is, and nothing else."""

import pytest
from rulewright.compile.native.build import compilers
from rulewright.loading.bundle import bundle_from_text
from rulewright.machine.examples import run_examples
from support.games import game_from, rulebook
from support.native import Inventor, native_from, outcome
from support.reference import by_generated_code, by_reference

COMPONENTS = """
n: Number
total: Number
rule share(x: Number):
    let parts = 3 - x + n
    return 12 / parts rounded down
score p: total
"""
# `n` is 0, so each of these divides by zero on the way to an answer that does not need it.
FAILING = [
    "count([10 / n rounded down for p in players]) == 2",
    "count([share(x) for x in 1..3]) == 3",
    "count(1..3 where share(it) > 0) > 0",
    "(1..3 where share(it) > 0) is empty",
    "any(x == 1 for x in 1..3 where share(x) > 0)",
    "all(x == 2 for x in 1..3 where share(x) > 0)",
    "count(1..3 starting at 1 mod n) == 3",
    "count(1..3 sorted by share(it)) == 3",
    "count(reversed([share(x) for x in 1..3])) == 3",
]


def failures(body):
    outcomes = run_examples(bundle_from_text(rulebook(body)))
    return [outcome.failure and outcome.failure.message for outcome in outcomes]


@pytest.mark.parametrize("test", FAILING)
def test_a_fault_is_not_optimised_away(test):
    game = game_from(f"{COMPONENTS}play:\n    if {test}: total = 1\n")
    assert by_reference(game, 0).message == "This divides by zero."
    assert by_generated_code(game, 0) == by_reference(game, 0)


@pytest.mark.skipif(not compilers(), reason="There is no C compiler.")
def test_native_code_meets_the_same_faults(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    lines = (f"    if die == {at} and {test}: total = 1\n" for at, test in enumerate(FAILING, 1))
    game = native_from(f"{COMPONENTS}play:\n    let die = roll({len(FAILING)})\n{''.join(lines)}")
    for key in range(100):
        assert outcome(game._player.native_playouts, 1, key).message == "This divides by zero."


def test_any_stops_at_the_first_item_that_passes():
    game = game_from(f"{COMPONENTS}play:\n    if any(share(x) > 0 for x in 1..3): total = 1\n")
    assert game.start(seed=1).scores == (1, 1)


def test_an_example_meets_a_fault_in_text():
    body = f'{COMPONENTS}play: say "{{share(3)}}"\nexample "x":\n    play\n    expect n == 0\n'
    assert failures(body) == ["This divides by zero."]


@pytest.mark.parametrize("seed", range(4))
def test_an_invented_rulebook_plays_as_it_is_written(seed):
    game = game_from(Inventor(seed).rulebook(20))
    assert by_generated_code(game, seed) == by_reference(game, seed)


@pytest.mark.parametrize("setup", ["nothing", "\n    players[1] chooses x from 1..2"])
@pytest.mark.parametrize("call", ["play", "whole_game"])
def test_an_example_goes_on_after_a_play_that_asks_nothing(setup, call):
    body = f"""{COMPONENTS}setup: {setup}
play: n += 1
phase whole_game: play
example "x":
    setup
    {call}
    expect n == 1
"""
    assert failures(body) == [None]


def test_an_expectation_that_ends_the_game_is_never_reached():
    body = f"""{COMPONENTS}play: nothing
phase last_turn gives Number:
    if n == 0: end game
    return 1
example "x":
    expect last_turn == 1
"""
    assert failures(body) == ["This line is never reached."]
