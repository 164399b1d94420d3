"""In every bundled game, a View is true, and holds nothing that its seat did not see happen."""

import json
import random
from collections import Counter

import pytest
from rulewright import IllegalMove
from support.games import NAMES, loaded, random_states

every_game = pytest.mark.parametrize("name", NAMES)


def give(state, entry):
    state = state.copy()
    state.resolve(entry["chance"]) if "chance" in entry else state.apply(
        entry["seat"], entry["value"]
    )
    return state


def another(state, entry, rng):
    if "chance" in entry:
        return {"chance": rng.choice(state.outcomes())[0]}
    return {"seat": entry["seat"], "value": state.decision(entry["seat"]).sample(rng)}


def history(name, length):
    """The start of a random game: each state, with the input that came next."""
    *_, (_, last) = zip(range(length), random_states(loaded(name), seed=9), strict=False)
    state, steps = loaded(name).start(chance="manual"), []
    for entry in json.loads(last.save())["inputs"]:
        for seat in range(state.game.players) if len(steps) % 20 == 0 else ():
            state.view(seat)  # later views then read only the newer events
        steps.append((state, entry))
        state = give(state, entry)
    return steps


@every_game
def test_games_in_which_a_seat_saw_the_same_events_give_it_the_same_view(name):
    steps, rng, compared = history(name, 120), random.Random(1), 0
    for place in sorted(rng.sample(range(len(steps)), min(30, len(steps)))):
        state, entry = steps[place]
        changed = another(state, entry, rng)
        real, other = give(state, entry), give(state, changed)
        alike, looks = set(range(state.game.players)), 2
        for _, later in steps[place + 1 : place + 60]:
            if real.waiting and real.waiting == other.waiting:
                for seat in sorted(alike):
                    ours, theirs = real.view(seat), other.view(seat)
                    if ours.events[-40:] != theirs.events[-40:] or ours.events != theirs.events:
                        alike.remove(seat)
                        continue
                    assert ours.to_data(since=10**6) == theirs.to_data(since=10**6)
                    compared += real != other
                looks -= 1
            if not (alike and looks):
                break
            try:
                # In a full deal, the card that came early changes places with the one it replaced.
                swapped = entry if "chance" in later and later == changed else later
                real, other = give(real, later), give(other, swapped)
            except IllegalMove:
                break
    stores = loaded(name).description["stores"]
    dealt_unseen = any(store["visibility"] == "private" for store in stores)
    assert compared or not dealt_unseen


@every_game
def test_a_seat_s_events_only_grow(name):
    heard, seat = (), loaded(name).players - 1
    for _, state in zip(range(80), random_states(loaded(name), seed=4), strict=False):
        events = state.view(seat).events
        assert len(events) >= len(heard) and events[: len(heard)][-20:] == heard[-20:]
        heard = events


@every_game
def test_what_a_seat_remembers_is_true(name):
    engine = loaded(name)._engine
    for place, state in zip(range(400), random_states(loaded(name), seed=4), strict=False):
        seat = place % state.game.players
        if place % 7 or state._position.branches:
            continue
        view, slots = state.view(seat), state._position.slots
        for (store, cell), gap in view._unseen.zones.items():
            held, certain = (
                Counter(engine.contents(store, cell, slots)),
                Counter(gap.knowledge.certain),
            )
            assert certain <= held, store
            assert all(gap.knowledge.possible >> piece & 1 for piece in held - certain), store
            real_top = slots[engine.addresses(store, cell)[0]]
            for at, piece in enumerate(gap.knowledge.top):
                assert piece in (None, *real_top[at : at + 1]), store
        truth = {(v.name, v.index): v.value for v in state.open_view().variables}
        assert all(truth[v.name, v.index] == v.value for v in view.variables if v.known)
