"""What a simulation is to do, whichever back end runs it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ...compile import ir
from ...machine.decisions.answers import Answer
from ...machine.internal import dealer_of, engine_of, finished_seats_of, fork_of, site_of, unseen_of
from ...machine.views.view import View

EXPLORATION = 0.35  # how much a seat in the tree favours answers that it has seldom tried
WIN_WEIGHT = 0.4  # share of a reward for winning; the rest is for the margin of points
HASTE = 0.0002  # what a win loses for each decision that it takes
NO_WINNER = 0.9  # if nobody wins, each seat gets this much of an equal share of a win
RIVALRY = 0.9375  # weight of rivals' scores; below 1, so a shared score is worth raising
MOST_EDGES = 100_000  # in a tree
WIDEST = 64  # answers at one node
DEALS = 8  # tries at a world in which the invariants hold


@dataclass(frozen=True)
class Plan:
    """One move to think about. A world is the View with its unseen parts dealt at random."""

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

    @property
    def invariants(self) -> ir.Function | None:
        """The `always` lines to test a world by. None if nothing is dealt, or in a secret block."""
        view = self.view
        if fork_of(view) is None and (dealer_of(view).gaps or unseen_of(view).variables):
            return engine_of(view.game).program.named.get("invariants")
        return None


class AnswerStats(NamedTuple):
    """What some rounds of playouts found."""

    rewards: list[float]  # for each candidate that was asked for, summed
    counts: list[int]  # of its playouts in which no rule failed
    halts: int  # decisions and draws of chance: a measure of the work done


class Simulation(Protocol):
    """The inner loop of the search, in Python or in C."""

    def rounds(self, candidates: list[int], first: int, count: int) -> AnswerStats:
        """Each round deals one world, and plays every candidate out in it with the same luck."""
