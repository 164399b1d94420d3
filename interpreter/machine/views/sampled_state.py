"""Builds a whole game from one seat's View."""

from __future__ import annotations

import random
from functools import partial
from typing import cast

from ...compile import ir
from ...compile.python.code import BITS, Halted, Slots
from ..driver import Driver
from ..errors import GameFault
from ..position import Branch, Position
from ..state import State
from .view import View

_WORLDS = 40


def sampled_world(view: View, rng: random.Random) -> State:
    """Prefers a world in which the rulebook's invariants hold, but does not insist on one."""
    if view._mid_secret:
        raise ValueError("Chance is partway through a secret step. Sample at the next decision.")
    engine, seed = view.game._engine, rng.getrandbits(63)
    failure, position, counters = None, None, (0,) * len(engine.program.streams)
    for attempt in range(_WORLDS):
        slots = view._dealer.deal(rng)
        asked = view.waiting if view._fork is None else ()
        dealt = Position(slots, view._site, counters=counters, result=view._result, deciding=asked)
        try:
            if view._fork is not None:
                dealt = _with_branches(view, view._fork, dealt, rng, None if view._manual else seed)
            position = dealt
            done = {b.seat: isinstance(engine.sites[b.site], ir.Join) for b in dealt.branches}
            if done == view._done and (attempt >= _WORLDS // 2 or _holds(view, slots)):
                break
        except Halted as halted:
            failure = halted.fault
    if position is None:
        assert failure
        raise GameFault(failure)
    state = State(view.game, position, seed, view._manual)
    state._knowledge_of[view._knowledge.seat], state._dealt = (
        (None, view._knowledge),
        position.slots,
    )
    return state


def _holds(view: View, slots: Slots) -> bool:
    engine = view.game._engine
    invariants = engine.program.named.get("invariants")
    if invariants and view.seat not in view._done:
        try:
            engine.call(invariants, slots)
        except Halted:
            return False
    return True


def _with_branches(
    view: View, fork_number: int, dealt: Position, rng: random.Random, seed: int | None
) -> Position:
    """Other seats start their branches again, and those who had finished play theirs at random."""
    engine, branches = view.game._engine, []
    fork = cast(ir.Fork, engine.sites[fork_number])
    driver = Driver(engine, dealt, None, seed)
    for seat, done in view._done.items():
        if seat == view.seat:
            branches.append(Branch(seat, dealt.slots, view._site, (), was_asked=True))
            continue
        branch = driver.open_branch(fork, dealt.slots, seat)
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
        site=fork.number,
        branches=tuple(branches),
        counters=driver.counters,
        race_left=view.race_seconds if view.in_race else None,
    )
