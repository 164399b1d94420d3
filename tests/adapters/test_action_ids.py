"""Series of numbered picks give exactly the answers, and the odds, of the rulebook."""

import json
import math
import os
import subprocess
import sys

import pytest
from support.games import game_from

pytest.importorskip("numpy")

from rulewright.adapters.encoding import facts  # noqa: E402
from rulewright.adapters.encoding.adapter_state import AdapterState  # noqa: E402

PARTS = """
kind Suit: hearts, spades
kind Organ: hearts, lungs
kind Word: pass, done
pile hand of Suit: 2 of each
total: Number = 98
small: 2..5 = 3
rule twice(n: Number) = 2 * n
"""


def start(*lines):
    body = "".join(f"    {line}\n" for line in ("let p = first(players) otherwise return", *lines))
    return AdapterState.of(
        game_from(f"{PARTS}play:\n{body}score q: total").start(0, chance="manual")
    )


def series(adapter_state):
    """Every way to finish the decision: its ids, and the moment after."""
    for action in adapter_state.legal:
        later = adapter_state.after(action)
        if later.state is not adapter_state.state:
            yield [action], later
        else:
            yield from (([action, *rest], end) for rest, end in series(later))


@pytest.mark.parametrize(
    "decision",
    [
        "p chooses any xs from hand",
        "p chooses 1..3 xs from hand if count(distinct(xs)) == 1",
        "p orders xs from hand",
        "p splits 0..3 xs among players",
        "p splits 2 xs among [5, 500000]",
        "p chooses x from Flag",
        "p chooses x from Word",
        'p chooses x from ["a b", "c"]',
        "p chooses x from -12..total + 3",
        "p chooses 0..2 xs from [-total, 1, 10, total]",
        "p may mix(n from 0..2, n xs from hand, y from Organ, q from players): nothing",
        "p may done(any xs from Word, any ys from Word): nothing",
    ],
)
def test_each_answer_is_one_series(decision):
    adapter_state = start(decision)
    values = list(adapter_state.state.decision(0).values())
    found = {tuple(ids): end for ids, end in series(adapter_state)}
    assert len(found) == len(values) > 1
    for value in values:
        assert json.loads(found[tuple(adapter_state.actions_for(value))].state.save())[
            "inputs"
        ] == [{"seat": 0, "value": value}]
    encoding = adapter_state.encoding
    assert len(set(encoding.actions.names)) == len(encoding.actions)
    longest = facts.longest_game(
        adapter_state.state.game._engine, encoding.ranges, encoding.actions
    )
    assert max(map(len, found)) * 100_000 <= longest


def test_names_are_the_rulebooks_own():
    names = start(
        "p may swap(x from Suit, any ys from Organ, q from players)"
    ).encoding.actions.names
    assert names == (
        *("pass", "done", "swap", "Organ.hearts", "lungs"),
        *("player_0", "player_1", "Suit.hearts", "spades"),
    )


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ("[10, 5000, 90000] where it > small", [10, 5000, 90000]),
        ("1..small", range(1, 6)),
        ("-small..twice(small)", range(-5, 11)),
        ("0..count(hand)", range(5)),
        ("[n * n for n in 2..small]", range(4, 26)),
        ("0..min(total, 6)", range(7)),
        ("[total mod 4, 7 - small]", range(6)),
        ("[small / 2 rounded down, small / 2 rounded up]", range(1, 4)),
        ("[sum(2 for x in hand)]", range(9)),
    ],
)
def test_a_number_with_known_bounds_is_one_pick(options, numbers):
    assert start(f"p chooses x from {options}").encoding.actions.names == tuple(map(str, numbers))


def test_any_other_number_is_spelled():
    adapter_state = start("let n = 1", "repeat 4 times: n = n * -7", "p chooses x from [n, -n, 24]")
    names = adapter_state.encoding.actions.names

    def spelled(number):
        return [
            names[action].removeprefix("digit ") for action in adapter_state.actions_for(number)
        ]

    assert spelled(24) == ["2", "4", "enter"]
    assert spelled(-2401) == ["minus", "2", "4", "0", "1", "enter"]
    for action in adapter_state.actions_for(24)[:2]:
        adapter_state = adapter_state.after(action)
    assert [names[action] for action in adapter_state.legal] == ["digit 0", "enter"]


def test_chance_that_is_spelled_keeps_its_odds():
    def odds(adapter_state):
        if adapter_state.state.over:
            return [(adapter_state.state.scores[0], 1)]
        return [
            (x, p * q)
            for action, p in adapter_state.odds
            for x, q in odds(adapter_state.after(action))
        ]

    adapter_state = start("total = random([9, 9, total, total + 1, 10 * total]) otherwise 0")
    assert len(adapter_state.legal) == 1
    found, expected = dict(odds(adapter_state)), {9: 0.4, 98: 0.2, 99: 0.2, 980: 0.2}
    assert found.keys() == expected.keys()
    assert all(math.isclose(found[number], expected[number]) for number in found)


def run(program, **variables):
    return subprocess.run(
        [sys.executable, "-c", program], env=os.environ | variables, capture_output=True, text=True
    )


def test_ids_and_layouts_are_the_same_in_every_process():
    program = (
        "import rulewright; from rulewright.adapters.encoding.adapter_state import Encoding\n"
        "found = Encoding(rulewright.load('pistols-and-planks'))\n"
        "print(found.actions.names, found.outcomes.names, found.layout.blocks)"
    )
    first, second = (run(program, PYTHONHASHSEED=seed).stdout for seed in "12")
    assert "player_3" in first
    assert first == second


@pytest.mark.parametrize(
    ("adapter", "library", "other"),
    [("openspiel", "pyspiel", "pettingzoo"), ("pettingzoo", "pettingzoo", "pyspiel")],
)
def test_an_adapter_needs_only_its_own_library(adapter, library, other):
    def without(*absent):
        hide = f"import sys; sys.modules.update(dict.fromkeys({absent}))"
        return run(f"{hide}\nfrom rulewright.adapters import {adapter}")

    package = {"openspiel": "open_spiel"}.get(adapter, adapter)
    assert f"-m pip install {package}" in without(library, "numpy").stderr
    pytest.importorskip(library)
    assert without(other).returncode == 0
