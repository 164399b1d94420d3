"""Plans a round robin: every two entrants meet, in alternate seats that move on with each game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from . import sizing
from .batches import observer_of
from .experiment import Series
from .measures import measure

ALLOWANCE = 20_000_000  # microseconds, unless it was asked for
_PILOT_GAMES = 3


@dataclass(frozen=True)
class RoundRobin:
    """`series` come last in a run. If `is_apart`, each entrant has a whole table to itself."""

    entrants: tuple[str, ...]
    series: tuple[Series, ...]
    is_apart: bool


def _is_against_the_game(main: Series) -> bool:
    observer, seats = observer_of(main.versions[0].game), ("random",) * len(main.bots)
    records = (observer.play(seed, seats, main.max_decisions) for seed in range(_PILOT_GAMES))
    finished = next((record for record in records if record.result), None)
    return len(seats) == 1 or bool(finished and measure(finished).is_cooperative)


def plan(main: Series, entrants: Sequence[str], games: int | None, allowance: int) -> RoundRobin:
    """Without `games` for each pair, as many as fit in `allowance`, and no more than `main` has."""
    players, is_apart = len(main.bots), _is_against_the_game(main)
    if is_apart:
        lineups = [(entrant,) * players for entrant in entrants]
    else:
        # At an odd table one of the two has a seat more, so each has that for half the games.
        pairs = combinations(entrants, 2)
        orders = [order for pair in pairs for order in (pair, pair[::-1])[: 1 + players % 2]]
        lineups = [(order * players)[:players] for order in orders]
    every = [replace(main, bots=lineup) for lineup in lineups]
    halves = 1 if is_apart else 1 + players % 2
    each = -(-(games or main.games) // halves)
    each = each if games else min(sizing.sample_size(every, allowance), each)
    cycle = 1 if is_apart else players if players % 2 else 2  # as often in every seat
    each = -(-each // cycle) * cycle
    # A seed of their own, or the two halves of a pair would share their luck and count it twice.
    seeds = [main.seed + place % halves for place in range(len(every))]
    series = (replace(s, games=each, seed=seed) for s, seed in zip(every, seeds, strict=True))
    return RoundRobin(tuple(entrants), tuple(series), is_apart)
