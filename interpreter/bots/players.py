"""The bots, and the names by which they are made."""

from __future__ import annotations

import random
import time

from ..machine.errors import GameFault
from ..machine.values import Json
from ..machine.view import View

NAMES = ("random", "greedy", "search")


class Bot:
    def __init__(self, name: str, seed: int | None, iterations: int, seconds: float | None) -> None:
        self.name, self.iterations, self.seconds = name, iterations, seconds
        self.seed = random.getrandbits(48) if seed is None else seed

    def choose(self, view: View) -> Json:
        decision = view.decision
        if decision is None:
            raise ValueError("This seat has nothing to decide.")
        rng = random.Random(f"{self.seed} {len(view.events)} {view.seat} {view._site}")
        if self.name == "random":
            return decision.sample(rng)
        values = list({repr(v): v for v in (decision.sample(rng) for _ in range(12))}.values())
        totals, stop = [0] * len(values), time.monotonic() + (self.seconds or 1e9)
        for _ in range(max(1, self.iterations // len(values)) if len(values) > 1 else 0):
            seed = rng.getrandbits(32)
            for place, value in enumerate(values):
                try:
                    world = view.sample(seed)
                    world.apply(decision.seat, value)
                    world.playout(seed)
                    totals[place] += decision.seat in world.winners
                except GameFault:
                    pass
            if time.monotonic() > stop:
                break
        return values[totals.index(max(totals))]


def create(
    spec: str, seed: int | None = None, iterations: int | None = None, seconds: float | None = None
) -> Bot:
    name, colon, budget = spec.partition(":")
    if name not in NAMES or (colon and not (budget.isdigit() and int(budget))):
        raise ValueError(f"There is no bot `{spec}`. Use random, greedy, search or search:200.")
    return Bot(name, seed, int(budget) if colon else iterations or 50, seconds)
