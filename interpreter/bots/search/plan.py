"""What a simulation is to do, whichever back end runs it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ...compile import ir
from ...machine.decisions.answers import Answer
from ...machine.internal import engine_of, finished_seats_of, fork_of, site_of
from ...machine.views.view import View
from .worlds import Worlds

EXPLORATION = 0.35  # how much a seat in the tree favours answers that it has seldom tried
WIN_WEIGHT = 0.4  # share of a reward for winning; the rest is for the margin of points
HASTE = 0.0002  # what a win loses for each decision that it takes
NO_WINNER = 0.9  # if nobody wins, each seat gets this much of an equal share of a win
RIVALRY = 0.9375  # weight of rivals' scores; below 1, so a shared score is worth raising
MOST_EDGES = 100_000  # in a tree
WIDEST = 64  # answers at one node


@dataclass(frozen=True)
class Plan:
    """One move to think about."""

    view: View
    answers: list[Answer]  # the candidates for the View's decision
    key: int  # of the random stream
    horizon: int  # decisions that a playout makes before it is judged as it stands
    grows_tree: bool

    @property
    def site(self) -> ir.Question:
        """Where the game is halted for this decision."""
        site = engine_of(self.view.game).sites[site_of(self.view)]
        assert isinstance(site, ir.Question)
        return site

    def changed_slots(self) -> dict[int, object]:
        """Slots to set in each world: the simulated clock, and who is yet to act in secret."""
        view, engine = self.view, engine_of(self.view.game)
        changes: dict[int, object] = {engine.real_clock: 0}
        fork = None if (number := fork_of(view)) is None else engine.sites[number]
        if isinstance(fork, ir.Fork):
            # On the real clock an answer ends a race, so whoever has finished has passed.
            seats = view.waiting if view.in_race and view.real_clock else finished_seats_of(view)
            changes[engine.program.slots[fork.pending]] = tuple(s for s in seats if s != view.seat)
        return changes


class AnswerStats(NamedTuple):
    """What some rounds of playouts found."""

    rewards: list[float]  # for each candidate that was asked for, summed
    counts: list[int]  # of its playouts in which no rule failed
    halts: int  # decisions and draws of chance: a measure of the work done


class Simulation(Protocol):
    """The inner loop of the search, in Python or in C."""

    worlds: Worlds

    def rounds(self, candidates: list[int], first: int, count: int) -> AnswerStats:
        """Each round plays every candidate out in the next world, with the same luck."""
