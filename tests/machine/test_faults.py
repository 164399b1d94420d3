import pytest
from rulewright import GameFault
from support.games import game_from

PARTS = """
kind Coin: copper, gold
pile mint of Coin: 2 of copper
pile purse of Coin
slot palm of Coin
small: 0..3
big: Number = 3_000_000_000
nobody: Player or none
phase forever nests up to 3: forever
score p: 0
play:
    players[1] may begin
"""
LINE = 5 + PARTS.count("\n") + 1


@pytest.mark.parametrize(
    ("statement", "words", "endless"),
    [
        ("move gold from mint to purse", "does not hold", False),
        ("draw 3 from mint to purse", "is empty", False),
        ("move all from mint to palm", "no room", False),
        ("players[2] chooses coin from purse", "no legal choice", False),
        ("big = big * big * 2", "too large", False),
        ("big = big / small rounded down", "divides by zero", False),
        ("small = big", "from 0 to 3", False),
        ("big = [1, 2][big]", "no item", False),
        ("big = count(1..big)", "too long", False),
        ("big = random(1..small)", "nothing here", False),
        ('let p = nobody otherwise fail "Who?"', "Who?", False),
        ("repeat: big += 1", "forever", True),
        ("big = sum(a + b + small for a in 1..9000 for b in 1..9000)", "looks at more", True),
    ],
)
@pytest.mark.parametrize("how", ["apply", "playout"])
def test_a_fault_names_its_line_and_seed(statement, words, endless, how):
    state = game_from(f"{PARTS}    {statement}\n").start(seed=41)
    with pytest.raises(GameFault, match=words) as raised:
        state.apply(0, None) if how == "apply" else state.playout(seed=41)
    fault = raised.value
    assert (fault.line, fault.seed, fault.endless) == (LINE, 41, endless)
    assert statement in str(fault) and "seed 41" in str(fault)
    assert state.waiting == (0,)


def test_nesting_past_its_bound_is_a_fault():
    with pytest.raises(GameFault, match="nests more than 3"):
        game_from(f"{PARTS}    forever\n").start().apply(0, None)


def test_an_invariant_is_tested_at_the_end_too():
    state = game_from(f'{PARTS}    small = 2\nalways small < 2 "Stay small"\n').start()
    with pytest.raises(GameFault, match="Stay small"):
        state.apply(0, None)
