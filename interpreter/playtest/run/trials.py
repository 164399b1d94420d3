"""Plans the further games that put questions to a table of learned bots.

Are the bots any good? What is each card and action worth? Can one player stall the game?
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from ...base import rng
from . import sizing
from .batches import subjects_of
from .experiment import Series, fill_seats
from .subjects import Subject
from .tally import Tally
from .usage import PASS, Use

YOUNGER = 4  # a bot that has learned this many times less shows whether learning has levelled off
_MATCH_GAMES, _MATCH_ALLOWANCE = 600, 6_000_000  # the allowances are in microseconds
_WORTH_GAMES, _WORTH_ALLOWANCE, _FEWEST_GAMES = 2_000, 20_000_000, 100
_MOST_BARRED, _MOST_FORCED, _MOST_FAVOURED = 60, 20, 40
_FEW_TAKERS, _FEW_OFFEREES = 0.25, 0.1  # of those who are offered it, and of all players
SELDOM = 0.02  # of the players; to bar what so few take can change no more games than that
_STALLING_GAMES, _SECOND_GAMES = 12, 1_000


def is_learned(series: Series) -> bool:
    """Whether one and the same learned bot has every seat."""
    return len(set(series.bots)) == 1 and series.bots[0].partition(":")[0] == "learned"


def _rounded_up(games: int, players: int) -> int:
    return -(-games // players) * players


@dataclass
class Trials:
    """The further games for one table. `decisions` is how many its bots learned from."""

    decisions: int
    matches: list[Series] = field(default_factory=list)  # with random, searching and younger bots
    younger: Series | None = None  # those last at a table of their own
    barred: dict[Subject, Series] = field(default_factory=dict)
    forced: dict[Subject, Series] = field(default_factory=dict)
    favoured: dict[Use, Series] = field(default_factory=dict)

    @property
    def series(self) -> list[Series]:
        """All of them."""
        steered = (self.barred.values(), self.forced.values(), self.favoured.values())
        return list(chain(self.matches, filter(None, [self.younger]), *steered))


def takers(subject: Subject, tally: Tally, players: int) -> float:
    """The share of players who took it, in the way that most did."""
    return max(tally.held["use", *use] for use in subject.uses) / (tally.finished * players)


def _matches(plain: Series, decisions: int, is_apart: bool, share: int) -> Iterator[Series]:
    """One main bot among rivals, or if `is_apart` the rivals at a table of their own.

    The search is the lone one instead. It is slow, and a few wins from one seat prove more.
    """
    players, younger = len(plain.bots), max(round(decisions / YOUNGER / 1e6, 3), 0.001)
    for rival in ("random", sizing.USUAL_BOT, f"learned:{younger:g}"):
        pair = [rival, plain.bots[0]] if rival == sizing.USUAL_BOT else [plain.bots[0], rival]
        bots = fill_seats([rival] if is_apart else pair, players)
        series = replace(plain, bots=bots, seed=_own_seed(plain, rival))
        affordable = _MATCH_ALLOWANCE // share // sizing.cost(series)
        games = _MATCH_GAMES if rival == "random" else max(min(affordable, _MATCH_GAMES), 4)
        yield replace(series, games=_rounded_up(min(games, plain.games), players))


def _own_seed(main: Series, about: str) -> int:
    """Experiments that shared their luck would all err the same way."""
    return rng.stream_key(main.seed, about) >> 32


def is_shunned(subject: Subject, tally: Tally, players: int) -> bool:
    """Whether many are offered it and few take it. Free and starting cards are left out."""
    seats, offerees = tally.finished * players, max(tally.held["offer", *u] for u in subject.uses)
    is_given = subject.cost == 0 or (subject.is_taken and tally.signs[subject.key, "starts with"])
    is_passed_over = takers(subject, tally, players) * seats < _FEW_TAKERS * offerees
    return is_passed_over and offerees >= _FEW_OFFEREES * seats and not is_given


def _steer(trials: Trials, plain: Series, tally: Tally, share: int) -> None:
    players, subjects = len(plain.bots), subjects_of(plain.versions[0].game).all
    subjects = sorted(subjects, key=lambda subject: -takers(subject, tally, players))
    barred = [s for s in subjects if takers(s, tally, players) >= SELDOM][:_MOST_BARRED]
    forced = [s for s in subjects[::-1] if is_shunned(s, tally, players)][:_MOST_FORCED]
    games = _WORTH_ALLOWANCE // share // (sizing.cost(plain) * max(len(barred + forced), 1))
    games = max(min(games, _WORTH_GAMES), _FEWEST_GAMES, plain.games // 10)
    each = replace(plain, games=_rounded_up(min(games, plain.games), players))
    trials.barred = {s: replace(each, seed=_own_seed(plain, s.key), barred=s.uses) for s in barred}
    trials.forced = {s: replace(each, seed=_own_seed(plain, s.key), forced=s.uses) for s in forced}


def plan(main: Series, tally: Tally, decisions: int, share: int) -> Trials:
    """Follows up the games in `tally`, with one part in `share` of the usual time."""
    if not tally.finished:
        return Trials(decisions)
    longest, is_apart = tally.extremes["length"][1], tally.cooperative == tally.finished
    length, most = tally.sums["length",] // tally.finished + 1, main.max_decisions
    plain = replace(main, traced=0, length=length, max_decisions=min(3 * longest + 100, most))
    trials = Trials(decisions, list(_matches(plain, decisions, is_apart, share)))
    if not is_apart:
        bots = fill_seats(trials.matches[-1].bots[-1:], len(main.bots))
        trials.younger = replace(plain, bots=bots, games=min(main.games, _SECOND_GAMES // share))
    _steer(trials, plain, tally, share)
    most = min(10 * longest + 1_000, most)
    # Bots that dither make a few games very long, so the mean is what must fall well short.
    is_telling = most > 5 * length and 4 * tally.finished > 3 * tally.games
    if is_telling and not is_apart:  # with no rival, there is nobody to keep waiting
        each = replace(
            plain, games=_rounded_up(_STALLING_GAMES, len(main.bots)), max_decisions=most
        )
        actions = [use for use in sorted(tally.offered) if not use[1]][:_MOST_FAVOURED]
        trials.favoured = {use: replace(each, favoured=use) for use in (*actions, PASS)}
    return trials
