"""A playtest in C gives what one in Python gives, game for game and count for count."""

from collections import Counter
from dataclasses import replace

import pytest
from rulewright.check.settings import player_count
from rulewright.loading.bundle import bundle_from_text, load_bundle
from rulewright.machine.internal import engine_of
from rulewright.playtest.run.batches import Batch, observer_of, play_batch, watcher_of
from rulewright.playtest.run.experiment import Series, Version, fill_seats
from support.games import NAMES, rulebook

# A secret block with cover questions, teams, a role, a
# measure, a strategy, a supply, a skipped question, and games that fault or do not end.
BUSY = """
kind Card(worth: 1..4)
kind Badge: red, blue, green
deck stock of Card, hidden: 3 of each
pile spent of Card
pile badges of Badge, hidden: each
team ends: [first(players), last(players)]
captain: Player
each player has:
    pile hand of Card, private
    pile badge of Badge, private
    luck: 0..3, private
    points: Number
always all(p.points < 9 for p in players)
setup:
    shuffle stock
    captain = random(players)
    for p in players: draw 1 from badges to p.badge
play:
    repeat 3 times:
        for p in players:
            secretly p: p.luck = roll(3)
        together p in players:
            if p.luck > 1:
                p may shrink: p.luck = 1
        for p in players:
            show p.luck to players
            draw 1 from stock to p.hand
            p chooses:
                spend(card from p.hand, bonus from 0..1) if card.worth + bonus > 2:
                    move card from p.hand to spent
                    p.points += card.worth + bonus
                wait: p.points += p.luck
score p: p.points
measure "Cards" p: count(p.hand)
strategy patient for p:
    prefer wait if p.points < 3
    otherwise random
"""


def series_of(bundle, bots, games, players=None, most=10_000):
    players = player_count(bundle.header, players)
    version = Version.of(bundle, players, {}, "game")
    return Series((version,), fill_seats(bots, players), games, 1, most)


def counts(series, is_native, rows=False):
    batch = Batch(series, range(series.games), rows, is_native=is_native)
    assert not is_native or watcher_of(series.versions[0].game)
    found = vars(play_batch(batch).tallies[0])
    return {name: +value if isinstance(value, Counter) else value for name, value in found.items()}


def assert_same(series):
    expected = counts(series, is_native=False)
    for rows in (False, True):  # counted in C, and in Python from C's records
        found = counts(series, True, rows)
        assert found.pop("ran") >= expected["ran"]
        assert found == {name: value for name, value in expected.items() if name != "ran"}
    return expected


@pytest.fixture(scope="module")
def busy():
    return bundle_from_text(rulebook(BUSY, 3))


@pytest.mark.parametrize("bots", [["random"], ["patient", "random"], ["learned:0.01", "random"]])
def test_every_count_is_the_same(busy, bots):
    found = assert_same(series_of(busy, bots, 60, most=14))
    assert {fault.endless for fault in found["faults"]} == {False, True}
    assert found["games"] > sum(games for games, _ in found["faults"].values())


def test_a_trace_is_the_same(busy):
    series = replace(series_of(busy, ["random"], 20), traced=20)
    game = series.versions[0].game
    watcher, stores = (
        watcher_of(game),
        slice(engine_of(game).program.base[engine_of(game).program.steps]),
    )
    assert watcher.seat(series)
    for number in range(series.games):
        ours = watcher.play(series, number, lambda: False)
        theirs = observer_of(game).play(ours.seed, ours.seats, 10_000, is_traced=True)
        if theirs.result:
            assert sorted(ours.takings) == sorted(theirs.takings) != []
            assert [(at, slots[stores]) for at, slots in ours.snapshots] == [
                (at, slots[stores]) for at, slots in theirs.snapshots
            ]


def test_a_barred_bot_avoids_the_use_and_the_others_do_not(busy):
    series = series_of(busy, ["random"], 90)
    watcher, use = watcher_of(series.versions[0].game), ("spend", "4")
    assert watcher.seat(series := replace(series, barred=frozenset([use])))
    records = [watcher.play(series, number, lambda: False) for number in range(series.games)]
    barred = [r.taken[n % 3] for n, r in enumerate(records) if r.result]
    others = [r.taken[(n + 1) % 3] for n, r in enumerate(records) if r.result]
    assert not any(taken[use] for taken in barred) and any(taken[use] for taken in others)
    assert any(taken["spend", ""] for taken in barred)


@pytest.mark.parametrize(
    "name",
    [n if n == "island-influence" else pytest.param(n, marks=pytest.mark.slow) for n in NAMES],
)
def test_a_bundled_game(name):
    assert_same(series_of(load_bundle(name), ["random"], 4))


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_bundled_game_between_learned_bots(name):
    assert_same(series_of(load_bundle(name), ["learned:0.02"], 1, most=400))
