"""Real rulebooks and tables with random damage. Each outcome is a success or a clear error."""

import pytest
from support.games import NAMES
from support.mutation import outcome

SMALL = ["kuhn-poker", "leduc-poker", "goofspiel", "island-influence", "pistols-and-planks"]


def test_a_mutated_game_plays_or_is_explained():
    found = [outcome(name, seed) for name in SMALL for seed in range(5)]
    assert {"refused", "played"} <= set(found)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_many_mutations(name):
    assert {"refused", "played"} <= {outcome(name, seed) for seed in range(100, 300)}
