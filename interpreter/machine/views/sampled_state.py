"""Builds a whole game from one seat's View."""

from __future__ import annotations

import random
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import cast

from ...compile import ir
from ...compile.python.code import BITS, Halted
from ..driver import Driver
from ..engine import OPEN
from ..errors import GameFault, IllegalMove
from ..position import Branch, Input, Position, due, unchain
from ..state import State
from .knowledge import Knowledge
from .view import View
from .worlds import World

_EFFORT = 300  # inputs played to get away from the past that was found first
_TRIES = 20  # at a world in which the others' open branches stand as the View says


def sampled_world(view: View, rng: random.Random) -> State:
    """See `View.sample`."""
    if view._mid_secret:
        raise ValueError("Chance is partway through a secret step. Sample at the next decision.")
    engine, seed = view.game._engine, rng.getrandbits(63)
    failure, state, counters = None, None, (0,) * len(engine.program.streams)
    for world, _ in islice(view._imagination.worlds(rng.getrandbits(63), _EFFORT), _TRIES):
        asked = view.waiting if view._fork is None else ()
        position = Position(
            world.slots, view._site, counters=counters, result=view._result, deciding=asked
        )
        try:
            if view._fork is not None:
                position = _with_branches(
                    view, world, position, rng, None if view._manual else seed
                )
        except Halted as halted:
            failure = halted.fault
            continue
        state = State(view.game, position, seed, view._manual)
        state._knowledge_of[view._knowledge.seat] = (None, view._knowledge)
        state._dealt, state._world = position.slots, world
        done = {b.seat: isinstance(engine.sites[b.site], ir.Join) for b in position.branches}
        state._approximate = done != view._done or not world.is_exact
        if done == view._done:
            break
    if state is None:
        assert failure
        raise GameFault(failure)
    return state


def knowledge_in(state: State, seat: int) -> Knowledge:
    """What a seat knew as a sampled state began: all that it saw of that world's past."""
    game, world = state.game, state._world
    if seat != OPEN and world and (inputs := world.inputs) is not None:
        clock = "real" if world.slots[game._engine.real_clock] else "simulated"
        # A past that needs ticks, or that breaks an invariant, cannot be played at a table.
        with suppress(GameFault, IllegalMove):
            if world.log is None:
                again = replayed(game.start(0, chance="manual", clock=clock), inputs)
                world.log = unchain(again._position.log)
            return Knowledge(game._engine, seat).after(world.log)
    return Knowledge(game._engine, seat, state._dealt)


def replayed(state: State, inputs: list[Input]) -> State:
    """The state, which leaves chance to its caller, after a world's inputs."""
    for entry in inputs:
        if entry[0] == "decision":
            branch, slots, site = state._question(entry[2])
            if site.number != entry[1]:
                raise IllegalMove("Another question is due.")
            state._answer(branch, slots, site, entry[3])
        elif entry[0] == "chance":
            for branch, slots, chance in due(state.game._engine, state._position, ir.Chance)[:1]:
                state._resolve(branch, slots, chance, entry[2])
    return state


def _with_branches(
    view: View, world: World, dealt: Position, rng: random.Random, seed: int | None
) -> Position:
    """Other seats start their branches again, and those who had finished play theirs at random."""
    engine, branches = view.game._engine, []
    fork, entry = cast(ir.Fork, engine.sites[view._fork or 0]), dealt.slots
    if view.seat in view._done and world.is_exact and view._knowledge.outside and world.past:
        entry = engine.layout.entry(world.past.slots_before(len(world.past.steps) - 1), entry)
    driver = Driver(engine, dealt, None, seed)
    for seat, done in view._done.items():
        if seat == view.seat:
            branches.append(Branch(seat, dealt.slots, view._site, (), was_asked=True))
            continue
        branch = driver.open_branch(fork, entry, seat)
        while done and isinstance(site := engine.sites[branch.site], ir.Question):
            slots = branch.slots[:]
            # On the real clock an answer ends a race, so whoever has finished has passed.
            label = site.otherwise if view.in_race and view.real_clock else None
            if label is None:
                slots[BITS] = partial(rng.getrandbits, 32)
                label = engine.random.answer(slots, site)
            branch = driver.run_branch(fork, branch, slots, label)
        branches.append(branch)
    return dealt._replace(
        slots=entry,
        site=fork.number,
        branches=tuple(branches),
        counters=driver.counters,
        race_left=view.race_seconds if view.in_race else None,
    )
