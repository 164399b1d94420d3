"""Running totals. They are exact and can be merged, and their size does not grow with the games."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import combinations_with_replacement

from . import gauges
from .course import Course
from .measures import WIN, Key, Measure, Measures
from .observer import FaultSite, Record
from .roles import Role
from .subjects import Signs
from .usage import DRAWN, Use

DISTRIBUTED: tuple[Measure, ...] = ("length", "winning score", "margin", "spread", "lead changes")
Line = tuple[str, int, int]  # a file, and where in it a block starts
MOST_DRAWN = 100  # players who drew more pieces are counted with those who drew this many
PRODUCTS = tuple(combinations_with_replacement(range(4), 2))


def _rounded(value: int) -> int:
    """Three significant digits, which keeps a histogram of money as small as one of points."""
    if -1000 < value < 1000:
        return value
    return round(value, 3 - len(str(abs(value))))


class Tally:
    """The totals of one version of a game. Wins are in units of WIN.

    Games that broke off count only in `games`, `faults` and `ran`.
    """

    def __init__(self) -> None:
        self.games = self.draws = 0
        self.imagined = self.approximate = 0  # decisions, as in a Record
        self.cooperative = 0  # games that all the players won or lost as one side
        self.faults: dict[FaultSite, tuple[int, int]] = {}  # how many games, and the first one
        self.ran: set[Line] = set()
        self.extremes: dict[Measure, tuple[int, int]] = {}
        self.sums, self.squares = Counter[Key](), Counter[Key]()
        self.seen = Counter[tuple[Measure, int]]()  # games, by a measure's rounded value
        # For win rates: the players who held a seat, role or card, and what they won.
        self.held, self.won, self.among_winners = Counter[Key](), Counter[Key](), Counter[Key]()
        self.at_stake = Counter[Key]()  # what all the players won, in those holders' games
        self.seated = Counter[tuple[Role, int]]()  # games, by a role and the seat that had it
        self.offered, self.taken, self.taken_by_winner = (Counter[Use]() for _ in range(3))
        # Players and their wins by how many pieces they drew, and players by card and that number.
        self.drew, self.drew_and_won = Counter[int](), Counter[int]()
        self.drew_card = Counter[tuple[str, int]]()
        self.gauges: gauges.Gauges = Counter()
        self.courses: dict[int, Course] = {}  # of the few games that are traced, by number
        self.traced, self.signs = (
            0,
            Signs(),
        )  # the finished games that were traced, and what they show

    def stopped(self, endless: bool) -> int:
        """The games that would not end or, if not `endless`, those in which a rule failed."""
        return sum(n for fault, (n, _) in self.faults.items() if fault.endless == endless)

    @property
    def finished(self) -> int:
        """The games that reached a result."""
        return self.games - self.stopped(True) - self.stopped(False)

    def add(self, number: int, record: Record, measures: Measures | None) -> None:
        """Counts the game with this number in its series. It has no measures if it broke off."""
        self.games += 1
        if measures is None:
            assert record.fault
            self._add_fault(record.fault, 1, number)
            return
        self.traced += bool(record.snapshots)
        gauges.add(self.gauges, record)
        self.imagined += record.imagined
        self.approximate += record.approximate
        at_stake = sum(measures.shares)
        # A team's fair part is one side's, whatever its size.
        of_sides = WIN * len(measures.shares) // measures.sides if at_stake else 0
        for key, value in measures.values.items():
            self.sums[key] += value
            self.squares[key] += value * value
        for name in DISTRIBUTED:
            self.see(name, measures.values[name,], 1)
        for key, (won, held) in measures.rates.items():
            self.won[key] += won
            self.held[key] += held
            self.at_stake[key] += of_sides if key[0] == "team" else at_stake * held
        self.cooperative += measures.is_cooperative
        self.draws += not measures.is_cooperative and len(set(measures.shares)) == 1
        self.among_winners.update(measures.winners)
        self.seated.update((role, seat) for seat, role in record.roles)
        for share, offered, taken in zip(
            measures.shares, record.offered, record.taken, strict=True
        ):
            for use, times in offered.items():
                self.offered[use] += times
                self.held["offer", *use] += 1
                if share:
                    self.won["offer", *use] += share
            for use, times in taken.items():
                self.taken[use] += times
                self.held["use", *use] += 1
                self.at_stake["use", *use] += at_stake
                if share:
                    self.taken_by_winner[use] += times * share
                    self.won["use", *use] += share
            cards = {card: times for (action, card), times in taken.items() if action == DRAWN}
            if drawn := min(sum(cards.values()), MOST_DRAWN):
                self.drew[drawn] += 1
                self.drew_and_won[drawn] += share
                self.drew_card.update((card, drawn) for card in cards)

    def see(self, name: Measure, value: int, games: int) -> None:
        """Adds games to the distribution of a measure."""
        self.seen[name, _rounded(value)] += games
        self._stretch(name, value, value)

    def _add_fault(self, fault: FaultSite, games: int, first: int) -> None:
        before, earliest = self.faults.get(fault, (0, first))
        self.faults[fault] = (before + games, min(earliest, first))

    def _stretch(self, name: Measure, low: int, high: int) -> None:
        lowest, highest = self.extremes.get(name, (low, high))
        self.extremes[name] = (min(lowest, low), max(highest, high))

    def merge(self, other: Tally) -> None:
        """Adds the games of another tally."""
        self.games += other.games
        self.draws += other.draws
        self.imagined += other.imagined
        self.approximate += other.approximate
        self.traced += other.traced
        self.cooperative += other.cooperative
        for attribute, counter in vars(self).items():
            if isinstance(counter, Counter):
                counter.update(getattr(other, attribute))
        self.ran |= other.ran
        self.courses |= other.courses
        for name, (low, high) in other.extremes.items():
            self._stretch(name, low, high)
        for fault, (games, first) in other.faults.items():
            self._add_fault(fault, games, first)


@dataclass
class Pairs:
    """The totals for a paired comparison of the base with one other version, seed by seed.

    `values` holds each version's sum, then the sum of squared differences. `rates` holds the sums
    of four numbers (wins and trials in each version), then those of their pairwise PRODUCTS, which
    give the covariances. `differences` counts the seeds by the change in a value, or in a rate's
    wins and trials.
    """

    games: int = 0
    finished: int = 0  # in both versions
    values: dict[Key, list[int]] = field(default_factory=dict)
    rates: dict[Key, list[int]] = field(default_factory=dict)
    differences: defaultdict[Key, Counter[tuple[int, int]]] = field(
        default_factory=lambda: defaultdict(Counter)
    )

    def add(
        self, faults: list[FaultSite | None], base: Measures | None, other: Measures | None
    ) -> None:
        """Counts one seed. `faults` has the base's and then the other's."""
        self.games += 1
        self._add_value(("errors",), *(int(bool(f and not f.endless)) for f in faults))
        self._add_value(("unfinished",), *(int(bool(f and f.endless)) for f in faults))
        if base is None or other is None:
            return
        self.finished += 1
        for key in base.values.keys() | other.values.keys():
            self._add_value(key, base.values.get(key, 0), other.values.get(key, 0))
        for key in base.rates.keys() | other.rates.keys():
            four = (*base.rates.get(key, (0, 0)), *other.rates.get(key, (0, 0)))
            _add(self.rates, key, [*four, *(four[i] * four[j] for i, j in PRODUCTS)])
            self.differences[key][four[2] - four[0], four[3] - four[1]] += 1

    def _add_value(self, key: Key, before: int, after: int) -> None:
        _add(self.values, key, [before, after, (after - before) ** 2])
        self.differences[key][_rounded(after - before), 0] += 1

    def merge(self, other: Pairs) -> None:
        """Adds the seeds of another batch."""
        self.games += other.games
        self.finished += other.finished
        for mine, theirs in ((self.values, other.values), (self.rates, other.rates)):
            for key, sums in theirs.items():
                _add(mine, key, sums)
        for key, seen in other.differences.items():
            self.differences[key].update(seen)


def _add(totals: dict[Key, list[int]], key: Key, sums: list[int]) -> None:
    before = totals.get(key)
    totals[key] = [a + b for a, b in zip(before, sums, strict=True)] if before else sums
