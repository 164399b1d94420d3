"""Settings that break an `always` line are refused before a game starts."""

import pytest
import rulewright
from support.games import game_from

PLAY = "play: nothing\nscore p: 0\n"


@pytest.mark.parametrize("step", [251, 300, 750])
def test_an_option_that_breaks_an_invariant_is_refused(step):
    with pytest.raises(rulewright.RulebookError, match="vote_step is 250, 500 or 1000") as refusal:
        rulewright.load("kingmaker", options={"vote_step": step})
    assert [found.code for found in refusal.value.diagnostics] == ["impossible-setting"]


def test_so_is_a_number_of_players():
    rules = f'{PLAY}always count(players) mod 2 == 0 "Players come in pairs"\n'
    assert game_from(rules, players=4).start().over
    with pytest.raises(rulewright.RulebookError, match="Players come in pairs"):
        game_from(rules, players=3)


def test_an_invariant_that_setup_makes_true_is_left_to_play():
    assert game_from(f"{PLAY}ready: Flag\nsetup: ready = yes\nalways ready\n").start().over
