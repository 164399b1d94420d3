import json
import random
from collections import Counter

import pytest
from rulewright import IllegalMove
from support.games import game_from

GOODS = """
kind Good: cloth, wood, tea
kind Card(rank: 1..13)
pile stock of Good: 2 of cloth, wood, tea
score p: 0
play:
    let p = players[1]
    """


def asked(decision):
    return game_from(GOODS + decision.replace("\n", "\n    ")).start(seed=1)


def by_picks(decision, prefix=()):
    picks = decision.picks(prefix)
    if not picks:
        return [decision.assemble(prefix)]
    return [value for pick in picks for value in by_picks(decision, [*prefix, pick])]


@pytest.mark.parametrize(
    ("decision", "count"),
    [
        ("p chooses good from stock", 3),
        ("p chooses q from players", 2),
        ("p chooses 2 goods from stock", 4),
        ("p chooses any goods from stock", 12),
        ("p chooses 0 goods from stock", 1),
        ("p chooses 0..2 goods from stock if count(distinct(goods)) <= 1", 5),
        ("p chooses any cards from 1..6 if sum(cards) == 7", 4),
        ("p orders goods from stock", 12),
        ("p splits 4 shares among Good", 15),
        ("p splits 0..2 shares among players", 6),
        ("p splits 2 shares among Flag", 3),
        ("p may:\n    rest\n    pair(a from 1..3, b from 1..3 where it > a)\n    never if no", 5),
    ],
)
def test_values_picks_and_samples_agree(decision, count):
    state = asked(decision)
    offered, rng = state.decision(0), random.Random(0)
    values = sorted(map(json.dumps, offered.values()))
    assert len(values) == len(set(values)) == count
    assert sorted(map(json.dumps, by_picks(offered))) == values
    assert {json.dumps(offered.sample(rng)) for _ in range(400)} == set(values)
    for value in values:
        state.copy().apply(0, json.loads(value))


def test_every_card_is_as_likely_to_be_among_three():
    decision, rng = asked("p chooses 3 cards from Card").decision(0), random.Random(1)
    taken = Counter(card for _ in range(3900) for card in decision.sample(rng))
    assert all(abs(times - 900) < 110 for times in taken.values())  # four standard deviations


def test_sampling_is_even_among_actions_whatever_their_size():
    decision = asked("p chooses:\n    rest\n    take(n from 1..1000)").decision(0)
    rng = random.Random(1)
    assert 420 < sum(decision.sample(rng)["action"] == "rest" for _ in range(1000)) < 580


def test_a_huge_decision_is_never_listed():
    budget = "sum(count(shares, n) * n for n in 1..40) <= 60"
    state = asked(f"p splits 0..1000 shares among 1..40 if {budget}")
    decision = state.decision(0)
    assert decision.picks([25]) == [*range(25, 36), None]
    state.apply(0, decision.sample(random.Random(1)))
    assert state.over


def test_the_one_legal_selection_among_many_is_found():
    decision = asked("p chooses any cards from 1..10 if sum(cards) == 54").decision(0)
    assert decision.sample(random.Random(1)) == list(range(2, 11))


@pytest.mark.parametrize(
    "value",
    [
        None,
        "sell",
        [],
        {"action": "fly"},
        {"action": ["sell"]},
        {"action": "sell"},
        {"action": "sell", "goods": ["wood", "wood"], "to": 1},
        {"action": "sell", "goods": ["wood"], "to": 1},
        {"action": "sell", "goods": "wood", "to": 1},
        {"action": "sell", "goods": ["wood", {}], "to": 1},
        {"action": "sell", "goods": ["wood", "tea"], "to": 0},
        {"action": "sell", "goods": ["wood", "tea"], "to": True},
        {"action": "sell", "goods": ["wood", "tea"], "to": 7},
        {"action": "sell", "goods": ["wood", "tea"], "to": 1, "price": 3},
        {"action": "rest"},
    ],
)
def test_an_illegal_value_raises_and_changes_nothing(value):
    state = asked(
        "p chooses:\n"
        "    sell(2 goods from stock, to from players) if to != p\n"
        "    rest if stock is empty\n"
    )
    before = state.save()
    with pytest.raises(IllegalMove):
        state.apply(0, value)
    assert state.save() == before
    state.apply(0, {"action": "sell", "goods": ["tea", "wood"], "to": 1})


def test_only_the_waiting_seat_may_move():
    state = asked("p may rest")
    with pytest.raises(IllegalMove, match="nothing to decide"):
        state.apply(1, None)
    state.apply(0, None)
    with pytest.raises(IllegalMove, match="over"):
        state.apply(0, None)


def test_an_unavailable_action_names_the_condition_that_fails():
    decision = asked("p may rest if tea in stock and count(stock) > 9").decision(0)
    assert decision.actions[0].blocked_by == "needs: count(stock) > 9"
    assert decision.forced
