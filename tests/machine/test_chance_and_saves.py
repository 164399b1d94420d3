import json
from fractions import Fraction

import pytest
import rulewright
from rulewright.base import rng
from support.games import game_from, loaded, random_states

DEAL = """
kind Card(rank: 1..20)
pile stock of Card: each
each player has:
    pile hand of Card
play:
    {extra}
    for p in players:
        draw 5 from stock to p.hand
score p: sum(card.rank for card in p.hand)
"""


def test_the_generator_is_splitmix64():
    # The first outputs for the seed 1234567, as published with the algorithm's reference code.
    expected = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [rng.word(1234567, place) for place in range(3)] == expected


def test_batches_give_the_same_bits_as_single_words():
    bits = rng.source(2**64 - 5)
    assert [bits() for _ in range(400)] == [rng.word(2**64 - 5, n) >> 32 for n in range(400)]


def test_one_more_roll_leaves_the_deal_alone():
    plain, rolling = (game_from(DEAL.format(extra=x)) for x in ("nothing", "let n = roll(6)"))
    assert plain.start(seed=3).scores == rolling.start(seed=3).scores != plain.start(seed=4).scores


def test_manual_chance_waits_with_exact_odds():
    state = game_from(DEAL.format(extra="let n = random([1, 1, 5])")).start(chance="manual")
    assert state.waiting == () and state.outcomes() == [(1, Fraction(2, 3)), (5, Fraction(1, 3))]
    with pytest.raises(rulewright.IllegalMove):
        state.resolve(2)
    state.resolve(5)
    assert len(state.outcomes()) == 20
    assert rulewright.restore(state.save()).outcomes() == state.outcomes()


def test_playouts_give_the_mean_score():
    means = game_from(DEAL.format(extra="nothing")).playouts(2000, seed=1)
    assert means == pytest.approx([52.5, 52.5], abs=1.1)  # four standard errors


def test_a_save_at_any_step_restores_that_step():
    for state in list(random_states(loaded("island-influence", 3), seed=2))[:30:3]:
        again = rulewright.restore(state.save())
        assert again == state and again.waiting == state.waiting
        assert again.save() == state.save()


def test_a_save_carries_its_own_rules(tmp_path):
    path = tmp_path / "mine.rules"
    path.write_text(f"---\nlanguage: 1\ntitle: Mine\nplayers: 2\n---{DEAL.format(extra='nothing')}")
    state = rulewright.load(path).start(seed=1)
    path.write_text("no longer a rulebook")
    assert rulewright.restore(state.save()).scores == state.scores
    assert str(tmp_path) not in state.save()


@pytest.mark.parametrize(
    "damage",
    [
        {"format": "other"},
        {"version": 99},
        {"files": {}},
        {"files": {"a": 3}},
        {"players": 40},
        {"options": {"x": 1}},
        {"seed": "1"},
        {"clock": "sundial"},
        {"inputs": [{"seat": 0, "value": 3}]},
        {"inputs": [{"chance": "nonsense"}]},
        {"inputs": [7]},
    ],
)
def test_a_damaged_save_is_refused_clearly(damage):
    record = json.loads(game_from(DEAL.format(extra="nothing")).start(seed=1).save())
    with pytest.raises(rulewright.SaveError):
        rulewright.restore(json.dumps(record | damage))


def test_settings_outside_the_header_are_refused():
    with pytest.raises(rulewright.RulebookError, match="3 to 5 players"):
        rulewright.load("island-influence", players=9)
    with pytest.raises(rulewright.RulebookError, match="settled_at_end"):
        rulewright.load("island-influence", options={"setled_at_end": 5})
