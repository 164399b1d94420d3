"""A sampled world is a possible past."""

import json
import pickle
import random
from pathlib import Path

import pytest
import rulewright
from rulewright.base import limits
from rulewright.machine.internal import imagination_of, world_of
from rulewright.machine.views import worlds
from rulewright.machine.views.sampled_state import replayed
from rulewright.playtest.run.observer import Observer
from rulewright.session.session import Session
from support.games import NAMES, game_from, loaded
from support.judge import TooLarge, generated, judge_game, judge_states
from support.remote import Room
from support.terminal import answer

CASES = Path(__file__).parent / "knowledge"
slow = pytest.mark.slow


def case(name):
    return rulewright.load(CASES / f"{name}.rules", backend="python")


def after(game, seed, moves):
    """A random game after that many moves, or just before its end."""
    state, rng = game.start(seed=seed), random.Random(seed)
    for _ in range(moves):
        before, seat = state.copy(), state.waiting[0]
        state.apply(seat, state.decision(seat).sample(rng))
        if state.over:
            return before
    return state


def pieces(view, name, owner):
    return next(z for z in view.zones if (z.name, z.owner) == (name, owner)).pieces


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("*.rules")))
def test_samples_pass_the_exact_judge(name):
    judge_game(case(name), glances=12, studies=2)


@pytest.mark.parametrize(
    "seed", [n if n < 10 and n != 5 else pytest.param(n, marks=slow) for n in range(300)]
)
def test_samples_of_generated_rulebooks_pass_the_exact_judge(seed):
    try:
        judge_game(game_from(generated(seed)), glances=12, studies=2)
    except TooLarge:
        pytest.skip("too many positions")


@pytest.mark.parametrize(
    "source",
    [
        *sorted(path.stem for path in CASES.glob("*.rules")),
        *(n if n < 5 else pytest.param(n, marks=slow) for n in range(300)),
    ],
)
def test_reshuffled_worlds_pass_the_exact_judge(source, monkeypatch):
    monkeypatch.setattr(worlds, "_SHORT", 0)
    monkeypatch.setattr(worlds, "_SHORT_DEAL", 0)
    try:
        judge_states(case(source) if isinstance(source, str) else game_from(generated(source)), 12)
    except TooLarge:
        pytest.skip("too many positions")


STAGES = {"all-about-trust": 60, "rubber-duck-invasion": 70, "island-influence": 30, "werewolf": 20}


@pytest.mark.parametrize(
    ("name", "moves"),
    [*STAGES.items(), *(pytest.param(name, 90, marks=slow) for name in NAMES)],
)
def test_a_table_that_plays_a_samples_past_gives_the_same_view(name, moves):
    game = loaded(name)
    state = after(game, 1, moves)
    view = state.view(seat := state.waiting[0])
    world = view.sample(2)
    assert not world.approximate
    again = replayed(game.start(0, chance="manual"), world_of(world).inputs).view(seat)
    assert again.to_data() | {"waiting": ()} == view.to_data() | {"waiting": ()}
    world.playout(3)
    assert world.over


@pytest.mark.parametrize("name", ["hearts", "spades"])
def test_a_player_who_did_not_follow_suit_has_none(name):
    state, rng = loaded(name).start(seed=3), random.Random(3)
    trick, voids = [], set()
    while len(voids) < 3:
        seat = state.waiting[0]
        value = state.decision(seat).sample(rng)
        is_card = isinstance(value, str) and value in pieces(state.view(seat), "hand", seat)
        if is_card:
            trick.append(suit := suit_of(value))
            voids |= {(seat, trick[0])} if suit != trick[0] and seat else set()
            trick = trick[: len(trick) % 4]
        state.apply(seat, value)
    view = state.view(0)
    worlds = [view.sample(seed).open_view() for seed in range(10)]
    for seat, suit in voids:
        assert not any(suit_of(x) == suit for world in worlds for x in pieces(world, "hand", seat))
    assert len({pieces(world, "hand", 1) for world in worlds}) >= 6


def suit_of(card):
    return next(suit for suit in ("clubs", "diamonds", "hearts", "spades") if suit in card)


def test_a_sample_after_an_undo_is_as_if_the_move_had_never_been_made():
    game = loaded("hearts")
    session, twin = Session(after(game, 1, 9), ["human"] * 4, scripted=True), after(game, 1, 9)
    seat = twin.waiting[0]
    first, second, *_ = twin.decision(seat).values()
    answer(session, seat, first)
    for each in range(4):
        session.state.view(each).sample(1)
    session.undo(seat)
    assert session.state.view(seat).sample(2) == twin.view(seat).sample(2)
    answer(session, seat, second)
    twin.apply(seat, second)
    for each in range(4):
        assert session.state.view(each).sample(3) == twin.view(each).sample(3)


def test_a_guests_samples_follow_from_what_the_guest_is_sent():
    by_view = {}
    for seed in range(6):
        with Room() as room:
            sent = room.host(CASES / "announced-fact.rules", seed).join(0).table["view"]
            view = room.session.state.view(0)
            assert sent.items() <= json.loads(view.to_json()).items()
            drawn = [pieces(view.sample(n).open_view(), "hand", 1) for n in range(8)]
            truths, first = by_view.setdefault(view.to_json(), (set(), drawn))
            assert drawn == first
            truths.add(pieces(room.session.state.open_view(), "hand", 1))
    for truths, drawn in by_view.values():
        assert set(drawn) == truths
    assert sorted(len(truths) for truths, _ in by_view.values()) == [1, 2]


def test_a_sample_depends_on_the_view_and_not_on_how_it_was_reached():
    game, rng = loaded("island-influence"), random.Random(1)
    state = game.start(seed=1)
    for move in range(30):
        if move % 4 == 0:
            state.copy().view(0).sample(move)
            state.view(0).sample(move)
        state.apply(seat := state.waiting[0], state.decision(seat).sample(rng))
    world = state.view(0).sample(5)
    assert world != state
    resumed = rulewright.restore(state.save())
    for twin in (resumed, world, pickle.loads(pickle.dumps(world))):
        assert twin.view(0).sample(5) == world


def test_the_other_seats_of_a_sample_remember_its_past():
    world = case("swapped-hands").start(seed=1).view(0).sample(1)
    assert pieces(world.view(1), "hand", 2) == pieces(world.open_view(), "hand", 2)


def test_the_table_remembers_hands_through_a_secret_block_and_a_swap():
    state = case("sealed-sale").start(seed=1)
    state.apply(0, "a")
    state.apply(1, "e")
    assert pieces(state.view(0), "hand", 1) == ("d", "f")
    state = case("swapped-hands").start(seed=1)
    assert pieces(state.view(0), "hand", 2) == pieces(state.open_view(), "hand", 2)


PASSING = """
    kind Card: a, b, c, d, e, f
    pile stock of Card, hidden: each
    each player has:
        pile hand of Card, private
    play:
        for p in players: draw 2 from stock to p.hand
        pass Player.hand to after(it)
        swap players[2].hand with players[3].hand
        players[1] may finish
    score p: 0
"""


def test_the_table_follows_a_hand_that_is_passed_on():
    state = game_from("use seats\n" + PASSING.replace("\n    ", "\n"), 3).start(seed=1)
    assert len(seen := pieces(state.view(0), "hand", 2)) == 2
    assert seen == pieces(state.open_view(), "hand", 2)


LOCK = """
    each player has:
        key: 0..1_000_000, private
    play:
        secretly players[2]:
            players[2] chooses secret_code from 1..9_000
            players[2].key = secret_code
        say "{openly(players[2].key * 7919 mod 1000003, "The lock shows")}"
        for p in players:
            p chooses n from 1..2
    score p: 0
"""


def test_where_the_work_runs_out_a_world_is_approximate_and_a_playtest_counts_it(monkeypatch):
    monkeypatch.setattr(limits, "PAST_WORK", 50)
    game = game_from(LOCK)
    state = game.start(seed=1)
    state.apply(1, 6_543)
    world = state.view(0).sample(1)
    assert world.approximate and world.copy().approximate and not state.approximate
    assert world.view(0) == state.view(0)
    record = Observer(game).play(1, ("search:8", "random"), 20)
    assert (record.imagined, record.approximate) == (1, 1)


def test_a_search_for_a_past_stops_at_a_deadline_and_can_be_made_later():
    imagination = imagination_of(case("announced-fact").start(seed=1).view(0))
    assert not next(imagination.worlds(1, 0, deadline=0.0))[0].is_exact
    assert next(imagination.worlds(1, 0))[0].is_exact
