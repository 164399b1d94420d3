"""Rulebooks as deep as the limits allow work within the caller's own recursion limit."""

import importlib
import sys

import pytest
import rulewright
from rulewright.base import limits
from support.games import rulebook


def chain(line, count):
    return "".join(line.format(n=n, next=n + 1) + "\n" for n in range(count))


CALLS, CHANGES = limits.CALL_DEPTH - 2, limits.CHANGES
BOOKS = {
    "sums": (
        chain("rule r{n} = r{next}" + " + one" * 40, CALLS) + f"rule r{CALLS} = one\n",
        CALLS * 40 + 1,
    ),
    "changes": (
        chain("rule r{n} = r{next}" + "\nchange r{n} = usual + one" * CHANGES, 12)
        + "rule r12 = one\n",
        12 * CHANGES + 1,
    ),
}


@pytest.fixture
def usual_limit():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(1_000)
    yield 1_000
    sys.setrecursionlimit(before)


def deep_game(name, folder):
    rules, _ = BOOKS[name]
    play = (
        "one: Number\nplay:\n    one = 1\n    players[1] may wait(n from 1..min(r0, 5)): nothing\n"
    )
    path = folder / "deep.rules"
    path.write_text(rulebook(f"{rules}{play}score p: r0\n", 2), encoding="utf-8")
    return rulewright.load(path, backend="python")


@pytest.mark.parametrize("name", BOOKS)
def test_the_recursion_limit_is_left_alone(name, usual_limit, tmp_path):
    game, value = deep_game(name, tmp_path), BOOKS[name][1]
    assert sys.getrecursionlimit() == usual_limit
    state = game.start(1)
    assert state.view(0).decision
    state.playout()
    assert list(state.scores) == [value, value]
    assert sys.getrecursionlimit() == usual_limit


@pytest.mark.parametrize(("adapter", "library"), [("openspiel", "pyspiel"), ("pettingzoo",) * 2])
def test_so_it_is_by_the_adapters(adapter, library, usual_limit, tmp_path):
    pytest.importorskip(library)
    importlib.import_module(f"rulewright.adapters.{adapter}").wrap(deep_game("changes", tmp_path))
    assert sys.getrecursionlimit() == usual_limit
