"""How many games fit in about half a minute on two cores.

The costs are fixed guesses and never timings, so every machine picks the same sample.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from .batches import efforts, engines, has_bots_in_c, iteration_time, observer_of, thinks
from .experiment import Series, Version

ALLOWANCE, SKILL_ALLOWANCE, _BATCH = 45_000_000, 10_000_000, 300_000  # microseconds
_GAME, _MOVE, _THOUGHT = 150, 200, 1_000  # a random game, a random move, and a thinking bot's View
_THOUGHTFUL_GAME = 25_000  # added for each game with thinking bots: short games have costly moves
_LEARNED_GAME, _LEARNED_MOVE = 20, 10  # in C
_LONGEST_LEARNED = 1_000  # decisions; random play may drag on as theirs will not
_LEARNED_SAMPLES, _LEARNED_ALLOWANCE = (2_000, 3_000, 5_000, 10_000), 6_000_000
TRACED = 200  # games
_WORTH_BUILDING, _FASTER_IN_C = 4_000_000, 300  # microseconds in Python, and a factor
_PAST_MOVE, _LONGEST_PAST = 15, 500  # for each decision of a usual game, up to so many
_PILOT_GAMES, _PILOT_DECISIONS = 12, 2_000
_SAMPLES = (20, 30, 40, 60, 80, 100, 120, 150, 200, 300, 400, 600, 800, 1_000, 1_500, 2_000)
# About as quick as greedy, whose short sight stalls some games and so gives false findings.
USUAL_BOT, _FEWEST_FOR_IT = "search:60", 60
_MOST_RECORDS = 1_000  # in a batch whose games Python reads one by one
_FEWEST_BATCHES, _FEWEST_NATIVE_BATCHES = 64, 8


@lru_cache(maxsize=256)
def _length(version: Version, max_decisions: int) -> int:
    """Decisions in a random game."""
    observer, seats = observer_of(version.game), ("random",) * version.players
    decisions = games = 0
    while games < _PILOT_GAMES and decisions < _PILOT_DECISIONS:
        record = observer.play(games, seats, max_decisions)
        is_stuck = record.fault and record.fault.endless  # perhaps in a loop that asks nobody
        decisions, games = decisions + (max_decisions if is_stuck else record.decisions), games + 1
    return decisions // games


def _move_cost(spec: str, engine: str, length: int) -> int:
    """Every bot but `random` pays for a View, and one that searches for imagining the past."""
    if spec == "random":
        return _MOVE
    searching = iteration_time(engine)
    return _THOUGHT + searching + (min(length, _LONGEST_PAST) * _PAST_MOVE if searching else 0)


def _needs_c(series: Series) -> bool:
    return has_bots_in_c(series) and bool(series.is_steered or efforts(series, series.versions[-1]))


def cost(series: Series) -> int:
    """The estimated microseconds for one seed in every version, with no C unless it is needed."""
    lengths = [series.length or _length(v, series.max_decisions) for v in series.versions]
    if _needs_c(series):
        most = series.length or _LONGEST_LEARNED
        return sum(_LEARNED_GAME + _LEARNED_MOVE * min(length, most) for length in lengths)
    seats = zip(series.bots, engines(series), strict=True)
    move = sum(_move_cost(*seat, max(lengths)) for seat in seats) // len(series.bots)
    game = _THOUGHTFUL_GAME if thinks(series) else _GAME
    return sum(game + move * length for length in lengths)


def is_native(series: Series) -> bool:
    """Whether to play it in C. A few random games are over sooner than the C can be built."""
    is_long = cost(series) * series.games > _WORTH_BUILDING * len(series.versions)
    return _needs_c(series) or (is_long and has_bots_in_c(series))


def work(series: Series) -> int:
    """As `cost`, but for all its games, and in C if that is where they will be played."""
    is_quicker = is_native(series) and not _needs_c(series)
    return cost(series) * series.games // (_FASTER_IN_C if is_quicker else 1) + 1


def sample_size(every: Sequence[Series], allowance: int = ALLOWANCE) -> int:
    """How many games of each series fit in `allowance` microseconds, as a round number."""
    affordable = allowance // sum(map(cost, every))
    return max((size for size in _SAMPLES if size <= affordable), default=_SAMPLES[0])


def usual_sample(every: Sequence[Series]) -> int:
    """The default number of games. Learned bots leave most of the time to their experiments."""
    if not all(map(_needs_c, every)):
        return sample_size(every)
    affordable = _LEARNED_ALLOWANCE // sum(map(cost, every))
    return max(size for size in _LEARNED_SAMPLES if size <= max(affordable, _LEARNED_SAMPLES[0]))


def stand_in(every: Sequence[Series]) -> str:
    """The default where bots cannot learn: a short search, or random if that is too slow."""
    thinking = [replace(series, bots=(USUAL_BOT,)) for series in every]
    return USUAL_BOT if sample_size(thinking) >= _FEWEST_FOR_IT else "random"


def batch_size(series: Series, has_rows: bool = False) -> int:
    """Games in a batch: a fraction of a second's work, but few enough to share out evenly."""
    fewest = _FEWEST_NATIVE_BATCHES if is_native(series) else _FEWEST_BATCHES
    most = _MOST_RECORDS if has_rows or series.versions[1:] else series.games
    return max(min(_BATCH * series.games // work(series), series.games // fewest, most), 1)
