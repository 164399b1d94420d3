"""Looking ahead: the back ends agree, nothing of it shows, and its words stay free as names."""

from pathlib import Path

import pytest
import rulewright
from support import reference
from support.games import game_from, random_states
from support.native import same_from_the_start

PATH = Path(__file__).with_name("supposing.rules")
COUNTER = """
    total: 0..9
    phase add(n: Number):
        total += n
        say "Added {n}."
    score p: total
"""


def test_the_back_ends_agree():
    game = rulewright.load(PATH, backend="native")
    assert same_from_the_start(game, range(30))
    for key in range(30):
        assert reference.by_generated_code(game, key) == reference.by_reference(game, key)


def test_what_is_supposed_is_not_logged():
    body = "    play:\n        if supposing add(7): total == 7: add(2)\n"
    *_, state = random_states(game_from(COUNTER + body), 1)
    said = [str(event) for event in state.view(0).events]
    assert sum("Added" in line for line in said) == 1
    assert not any("7" in line for line in said)


def test_a_fault_in_a_supposition_is_the_games_fault():
    body = "    play:\n        if supposing add(10): yes: nothing\n"
    with pytest.raises(rulewright.GameFault, match="must stay from 0 to 9"):
        game_from(COUNTER + body).start(seed=1)


@pytest.mark.parametrize("word", ["supposing", "snapshot"])
@pytest.mark.parametrize(
    "body",
    [
        "rule W(n: Number) = n > 1\nplay:\n    if W (2): total = 3",
        "W: Flag = yes\nplay:\n    if W: total = 3",
        "phase W(n: Number): total = n\nplay: W(3)",
        "kind K: W\nplay:\n    for k in K where it == W: total = 3",
        "play:\n    for W in [3]: total = W",
    ],
)
def test_a_rulebooks_own_name_wins(word, body):
    game = game_from(f"total: Number\nscore p: total\n{body.replace('W', word)}\n")
    assert list(game.start(seed=1).scores) == [3, 3]
