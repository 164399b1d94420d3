"""`search` plays only in worlds that are possible, and so acts on what its seat has learned."""

import random
from pathlib import Path

import pytest
import rulewright
from rulewright import bots
from rulewright.bots.search.plan import Plan
from rulewright.bots.search.worlds import Worlds
from rulewright.machine.internal import engine_of
from support.games import game_from, loaded


def choice(state, seat, seed):
    return bots.create("search:40", seed=seed).choose(state.view(seat))


def hands_in_pool(view, key):
    """For each world that a large search would play in: each seat's hand, by number."""
    worlds, engine = Worlds(Plan(view, [], key, 0, False)), engine_of(view.game)
    worlds.grow(40, 300_000)
    hand = next(store for store in engine.stores if store.name == "hand")
    seats = range(view.game.players)
    return [tuple(engine.contents(hand, seat, slots) for seat in seats) for slots in worlds.slots]


def test_it_names_the_ace_that_was_announced():
    path = Path(__file__).parents[1] / "machine" / "knowledge" / "announced-fact.rules"
    game = rulewright.load(path, backend="python")
    for seed in range(12):
        state = game.start(seed=seed)
        state.apply(0, choice(state, 0, seed))
        assert state.winners == (0,)


MISSION = """
    kind Role: loyal, spy
    pile roles of Role, hidden: 2 of loyal, 2 of spy
    pile bag of Deed, hidden
    kind Deed: help, sabotage
    pile deeds of Deed, unlimited
    safe: Flag
    each player has:
        pile role of Role, private
    play:
        for p in players - players[1]: draw 1 from roles to p.role
        repeat {chatter} times:
            players[1] chooses n from 1..2
        for p in [players[2], players[4]]:
            secretly p:
                p chooses deed from Deed where it == help or spy in p.role
                move deed from deeds to bag
        let harm = openly(count(bag, sabotage), "Sabotages")
        players[1] chooses mate from players - players[1]
        safe = openly(loyal in mate.role, "Loyal")
    winners: if safe then [players[1]] else players - players[1]
"""


@pytest.mark.parametrize("chatter", [0, 45])
def test_it_takes_neither_of_two_saboteurs(chatter):
    game, games = game_from(MISSION.format(chatter=chatter), 5), 0
    for seed in range(20):
        state = game.start(seed=seed)
        for _ in range(chatter):
            state.apply(0, 1)
        while (seat := state.waiting[0]) and "sabotage" in state.decision(seat).values():
            state.apply(seat, "sabotage")
        if seat == 0:
            assert not state.view(0).sample(0).approximate
            state.apply(0, choice(state, 0, seed))
            assert state.winners == (0,)
            games += 1
    assert games >= 3


HINTED = """
    kind Card(red: Flag): rose(yes), ruby(yes), sky(no), sea(no), leaf(no), lime(no)
    pile stock of Card, hidden: 3 of each
    each player has:
        pile hand of Card, hidden
    play:
        for p in players: draw 6 from stock to p.hand
        let reds = openly(count(players[1].hand where it.red), "Red cards")
        players[1] chooses n from 1..2
    score p: 0
"""


def test_a_hint_that_most_shuffles_would_fit_by_luck_holds_in_every_world():
    game = game_from(HINTED)
    for seed in range(6):
        state = game.start(seed=seed)
        own = next(z for z in state.open_view().zones if (z.name, z.owner) == ("hand", 0))
        reds = sum(card in ("rose", "ruby") for card in own.pieces)
        pool = hands_in_pool(state.view(0), seed)
        assert {sum(card < 2 for card in hands[0]) for hands in pool} == {reds}
        assert len(set(pool)) > 5


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 20))]
)
def test_a_void_holds_in_every_world_from_the_moment_that_it_shows(seed):
    state, rng = loaded("hearts").start(seed=seed), random.Random(seed)
    while "play_trick" not in state.view(0).phases:
        state.apply(seat := state.waiting[0], state.decision(seat).sample(rng))
    suits, trick, voids = ("clubs", "diamonds", "hearts", "spades"), [], set()
    for move in range(44):
        seat = state.waiting[0]
        state.apply(seat, card := state.decision(seat).sample(rng))
        trick.append(next(number for number, suit in enumerate(suits) if suit in card))
        if trick[-1] != trick[0] and (seat, trick[0]) not in voids:
            voids.add((seat, trick[0]))
            for hands in hands_in_pool(state.view((seat + 1) % 4), move):
                assert not any(card // 13 == suit for who, suit in voids for card in hands[who])
        trick = trick[: len(trick) % 4]
    assert voids
