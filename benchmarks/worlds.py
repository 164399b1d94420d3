"""How many of `View.sample`'s worlds are possible pasts, at every stage of the bundled games.

python benchmarks/worlds.py [--games 5] [--stages 10] [GAME ...]
"""

import argparse
import random
import time

import rulewright
from rulewright.loading.catalogue import bundled


def _views(game, seed, stages):
    """One seat's Views, spread evenly over a random game."""
    state, rng, length = game.start(seed=seed), random.Random(seed), 0
    while not state.over:
        length += 1
        seat = rng.choice(state.waiting)
        state.apply(seat, state.decision(seat).sample(rng))
    marks = {length * (2 * stage + 1) // (2 * stages) for stage in range(stages)}
    state, rng = game.start(seed=seed), random.Random(seed)
    for move in range(max(marks) + 1):
        if move in marks:
            yield state.view(seed % game.players)
        seat = rng.choice(state.waiting)
        state.apply(seat, state.decision(seat).sample(rng))


def row(name, games, stages):
    """The samples taken, the exact ones, those that faulted in a playout, and CPU seconds."""
    game, samples, exact, faults, seconds = rulewright.load(name, backend="python"), 0, 0, 0, 0.0
    for seed in range(games):
        for view in _views(game, seed, stages):
            started = time.process_time()
            world = view.sample(samples)
            seconds += time.process_time() - started
            samples, exact = samples + 1, exact + (not world.approximate)
            try:
                world.playout(samples)
            except rulewright.GameFault:
                faults += 1
    return samples, exact, faults, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="GAME")
    parser.add_argument("--games", type=int, default=5)
    parser.add_argument("--stages", type=int, default=10)
    asked = parser.parse_args()
    for name in asked.names or [entry.name for entry in bundled() if entry.base is None]:
        samples, exact, faults, seconds = row(name, asked.games, asked.stages)
        print(
            f"{name}: {exact} of {samples} exact, {faults} faulted, "
            f"{1000 * seconds / samples:.0f} ms each",
            flush=True,
        )


if __name__ == "__main__":
    main()
