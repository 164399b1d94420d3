"""Random play over every bundled game at every player count, and over every variant."""

import json
import os
import pickle
import random
import subprocess
import sys
from collections import Counter
from functools import cache

import pytest
import rulewright
from rulewright.base import rng as streams
from rulewright.machine.examples import run_examples
from support.games import (
    ENTRIES,
    NAMES,
    SHORT,
    SPREAD,
    TABLES,
    VARIANTS,
    bundle_of,
    loaded,
    random_states,
    slow_except,
    usual_players,
)
from support.reference import by_generated_code, by_reference

USUAL = [(name, usual_players(name)) for name in NAMES]
EXTREMES = [
    (entry.name, players)
    for entry in ENTRIES
    if entry.name in SPREAD
    for players in (entry.min_players, entry.max_players)
]
every_table = pytest.mark.parametrize(("name", "players"), slow_except(USUAL + EXTREMES, TABLES))
every_game = pytest.mark.parametrize("name", NAMES)


@cache
def states_of(game):
    return list(random_states(game, seed=game.players))


def one_game(name, players=None):
    return states_of(loaded(name, players))


def some_states(name, players=None, count=6):
    states = one_game(name, players)
    places = sorted(random.Random(1).sample(range(len(states)), min(count, len(states))))
    return [states[place] for place in places]


def pieces(state):
    """Every piece by kind, short of the kinds that a bank supplies."""
    zones, found = state.open_view().zones, Counter()
    banked = {zone.kind for zone in zones if zone.size is None}
    for zone in zones:
        found.update((zone.kind, piece) for piece in zone.pieces if zone.kind not in banked)
    return found


def assert_sample_looks_the_same(state, seat):
    view = state.view(seat)
    world = view.sample(seed=seat)
    assert world.view(seat).to_json() == view.to_json()
    assert pieces(world) == pieces(state)


@every_table
def test_a_game_ends_and_keeps_its_pieces(name, players):
    last = one_game(name, players)[-1]
    assert last.over and last.ending and not last.waiting
    assert len(last.scores) == players and set(last.winners) <= set(range(players))
    at_start = pieces(loaded(name, players).start(chance="manual"))
    for state in [*some_states(name, players, 3), last]:
        assert pieces(state) == at_start


@every_table
def test_copies_are_independent_and_have_the_same_future(name, players):
    for state in some_states(name, players, 3):
        if not state.over:
            before, first, second = state.save(), state.copy(), state.copy()
            seat = state.waiting[0]
            value = json.loads(json.dumps(state.decision(seat).sample(random.Random(0))))
            first.apply(seat, value)
            assert second.save() == before
            second.apply(seat, value)
            assert first == second and first.save() == second.save() != before


@pytest.mark.parametrize(
    ("name", "players", "short"),
    slow_except(
        [(*table, table[0] in SHORT) for table in USUAL],
        [(*table, short) for table in TABLES for short in {False, table[0] in SHORT}],
    ),
)
def test_generated_code_agrees_with_the_reference_evaluator(name, players, short):
    game, key = loaded(name, players, short), streams.word(players, 0)
    expected = by_reference(game, key)
    assert isinstance(expected, list), expected
    assert by_generated_code(game, key) == expected


@every_table
def test_a_sampled_world_gives_its_seat_the_same_view(name, players):
    for place, state in enumerate(some_states(name, players, 3)):
        for seat in {place % players, *state.waiting[:1]}:
            assert_sample_looks_the_same(state, seat)


SAME_GAMES = """
import hashlib, json
from support import games
for name, players in {tables}:
    for place, state in zip(range(60), games.random_states(games.loaded(name, players), 5)):
        pass
    world = state.view(1 % players).sample(1)
    seen = state.save() + state.view(0).to_json() + world.open_view().to_json()
    print(name, players, hashlib.sha256(seen.encode()).hexdigest())
"""


@pytest.mark.parametrize(
    "tables",
    [
        pytest.param([table for table in USUAL if table[0] in SPREAD], id="spread"),
        pytest.param(TABLES, id="all", marks=pytest.mark.slow),
    ],
)
def test_a_seed_gives_the_same_game_in_another_process(tables, capsys):
    script = SAME_GAMES.format(tables=tables)
    environment = {**os.environ, "PYTHONHASHSEED": "12345", "PYTHONPATH": os.pathsep.join(sys.path)}
    other = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    exec(script, {})
    assert other.stdout.splitlines() == capsys.readouterr().out.splitlines() != [], other.stderr


@every_game
def test_a_save_restores_the_game_and_its_future(name):
    states = one_game(name)
    state = states[min(len(states) * 2 // 3, len(states) - 2, 200)].copy()
    again = rulewright.restore(state.save())
    assert again == state and again.view(0) == state.view(0)
    seat = state.waiting[0]
    value = state.decision(seat).sample(random.Random(0))
    for each in (state, again):
        each.apply(seat, value)
    assert again.save() == state.save()


@pytest.mark.parametrize("name", slow_except(["leduc-poker", "werewolf", "yacht"]))
def test_a_save_restores_a_finished_game(name):
    last = one_game(name)[-1]
    again = rulewright.restore(last.save())
    assert again.over and again == last and again.view(0) == last.view(0)


@every_game
def test_a_playout_is_a_game_that_the_table_would_allow(name):
    state = some_states(name)[-2].copy()
    state.playout(seed=3)
    quick = state.copy()
    state.save()  # plays the same moves again one at a time, with events and invariants
    assert (state.scores, state.winners, state.ending) == (
        quick.scores,
        quick.winners,
        quick.ending,
    )


@every_game
def test_picks_build_only_legal_values(name):
    rng = random.Random(0)
    for state in some_states(name, count=12):
        for seat in state.waiting[:1]:
            decision, prefix = state.view(seat).decision, []
            while picks := decision.picks(prefix):
                assert picks == state.decision(seat).picks(prefix)
                prefix.append(rng.choice(picks))
            state.copy().apply(seat, decision.assemble(prefix))
            state.decision(seat).check(next(decision.values()))


@every_game
def test_the_order_of_submitting_changes_nothing(name):
    for state in [state for state in one_game(name) if len(state.waiting) > 1][:3]:
        first, second = state.waiting[:2]
        values = {
            seat: state.decision(seat).sample(random.Random(seat)) for seat in (first, second)
        }
        ahead, behind = state.copy(), state.copy()
        ahead.apply(first, values[first])
        assert ahead.view(second).events == state.view(second).events
        assert ahead.view(second).zones == state.view(second).zones
        assert ahead.view(second).variables == state.view(second).variables
        ahead.apply(second, values[second])
        behind.apply(second, values[second])
        behind.apply(first, values[first])
        assert ahead == behind and ahead.view(first) == behind.view(first)


@pytest.mark.parametrize("name", slow_except(SPREAD))
def test_a_state_survives_pickling(name):
    state = some_states(name)[1]
    for each in (state, state.view(0).sample(1)):
        again = pickle.loads(pickle.dumps(each))
        assert again == each and again.view(0) == each.view(0)


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_plays(name):
    state = loaded(name).start(seed=0)
    state.playout(seed=0)
    assert state.over and state.ending


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_plays_at_a_table_and_can_be_sampled(name):
    state = some_states(name, count=1)[0]
    assert one_game(name)[-1].over
    assert_sample_looks_the_same(state, 0)


@pytest.mark.parametrize("name", NAMES + VARIANTS)
def test_the_examples_pass(name):
    outcomes = run_examples(bundle_of(name))
    assert outcomes
    assert [str(outcome.failure) for outcome in outcomes if outcome.failure] == []
