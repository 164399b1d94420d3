"""The worlds that the expert plays in, each as often as the others' choices make it likely."""

from __future__ import annotations

import math
import time
from array import array
from bisect import bisect
from itertools import accumulate

from ...base import rng
from ...compile import ir
from ...machine.internal import engine_of, imagination_of
from ...machine.views.replay import Step
from ...machine.views.view import View
from ...machine.views.worlds import World
from ..search.plan import Plan
from . import tuning
from .native import Playouts, words_of

_GOLDEN = (5**0.5 - 1) / 2  # its multiples cover the weights evenly, however many are taken
_IMAGINING = 0.4  # the share of a time limit that may go on worlds


def effective_size(weights: list[float]) -> float:
    """How many equally likely worlds these are worth."""
    return sum(weights) ** 2 / sum(weight * weight for weight in weights)


def tempered(likelihoods: list[float]) -> list[float]:
    """Weights from their logarithms, flattened so that a few lucky worlds do not take them all."""
    power, most = 1.0, max(likelihoods)
    while True:
        weights = [math.exp(power * (each - most)) for each in likelihoods]
        if effective_size(weights) >= min(tuning.EFFECTIVE_SHARE * len(weights), 24):
            return weights
        power *= 0.8


class Beliefs:
    """Imagines worlds for a View, and hands them to the playouts. Raises Unfit."""

    def __init__(
        self, view: View, playouts: Playouts, key: int, iterations: float, deadline: float | None
    ) -> None:
        self._seat, self._sites = view.seat, engine_of(view.game).sites
        self._packed: dict[Step, bytes] = {}
        imagination, changes = imagination_of(view), Plan(view, [], 0, 0, False).changed_slots()
        until = deadline and time.monotonic() + _IMAGINING * (deadline - time.monotonic())
        most_work = tuning.LEAST_INPUTS + tuning.INPUTS_PER_ITERATION * iterations
        most = 1 if imagination.is_certain else min(iterations / 2, tuning.MOST_WORLDS)
        self.worlds: list[World] = []
        self.likelihoods: list[float | None] = []  # logarithms; None for a world with no past
        for world, work in imagination.worlds(key, 0, until):
            slots = world.slots[:]
            for at, value in changes.items():
                slots[at] = value
            past = (None, 0) if imagination.is_certain else self._past(world)
            self.worlds.append(world)
            self.likelihoods.append(playouts.add_world(slots, *past))
            is_late = until is not None and time.monotonic() > until
            if len(self.worlds) >= most or work >= most_work or is_late:
                break
        known = [each for each in self.likelihoods if each is not None] or [0.0]
        usual = sum(known) / len(known)
        self.weights = tempered([usual if each is None else each for each in self.likelihoods])
        self.variety = math.inf if imagination.is_certain else effective_size(self.weights)
        self._ends, self._start = list(accumulate(self.weights)), rng.word(key, 1) / 2**64

    def world_for(self, number: int) -> int:
        """The world in which that round is played."""
        point = (self._start + number * _GOLDEN) % 1 * self._ends[-1]
        return min(bisect(self._ends, point), len(self._ends) - 1)

    def _past(self, world: World) -> tuple[bytes | None, int]:
        """Its inputs as pasts.c reads them, and how many bytes are too long ago to be weighed."""
        if world.past is None:
            return None, 0
        steps, packed = world.past.steps, self._packed
        parts = [packed[step] if step in packed else self._pack(step) for step in steps]
        first, left = len(steps), tuning.WEIGHED_CHOICES
        while first and left:
            first -= 1
            left -= steps[first].actor not in (None, self._seat)
        return b"".join(parts), sum(map(len, parts[:first]))

    def _pack(self, step: Step) -> bytes:
        words = array("q")
        for entry in step.inputs:
            if entry[0] == "chance":
                words.extend((entry[1], -1, entry[2]))
            elif entry[0] == "decision":
                site = self._sites[entry[1]]
                if isinstance(site, ir.Question) and not site.is_cover:
                    words.extend((entry[1], entry[2], *words_of(site, entry[3])))
        return self._packed.setdefault(step, words.tobytes())
