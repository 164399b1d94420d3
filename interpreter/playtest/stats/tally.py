"""Running totals. They are exact and can be merged, and their size does not grow with the games."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import combinations_with_replacement

from ..run.measures import Key, Measures
from ..run.observer import Fault, Record
from ..run.usage import DRAWN, Use

SPREADS = ("length", "winning score", "margin", "spread", "lead changes")
Line = tuple[str, int, int]  # a file, and where in it a block starts
MOST_DRAWN = 100  # players who drew more pieces are counted with those who drew this many
PRODUCTS = tuple(combinations_with_replacement(range(4), 2))


def _rounded(value: int) -> int:
    """Three significant digits, which keeps a histogram of money as small as one of points."""
    if -1000 < value < 1000:
        return value
    return round(value, 3 - len(str(abs(value))))


@dataclass
class Tally:
    """For one version of a game. Only `games`, `faults` and `ran` count games that broke off."""

    games: int = 0
    counts: Counter[Key] = field(default_factory=Counter)
    extremes: dict[str, tuple[int, int]] = field(default_factory=dict)
    faults: dict[Fault, tuple[int, int]] = field(default_factory=dict)  # how many, and the first
    ran: set[Line] = field(default_factory=set)

    def stopped(self, endless: bool) -> int:
        return sum(n for fault, (n, _) in self.faults.items() if fault.endless == endless)

    @property
    def finished(self) -> int:
        return self.games - self.stopped(True) - self.stopped(False)

    def under(self, *start: object) -> dict[Key, int]:
        """The counts whose keys start this way, by the rest of the key and in its order."""
        size = len(start)
        return dict(sorted((k[size:], n) for k, n in self.counts.items() if k[:size] == start))

    def add(self, number: int, record: Record, measures: Measures | None) -> None:
        self.games += 1
        if measures is None:
            assert record.fault
            self._add_fault(record.fault, 1, number)
            return
        counts, shares = self.counts, measures.shares
        fair = sum(shares)  # times the number of players
        for key, value in measures.values.items():
            counts["sum", *key] += value
            counts["squares", *key] += value * value
        for name in SPREADS:
            value = measures.values[name,]
            counts["seen", name, _rounded(value)] += 1
            self._stretch(name, value, value)
        for key, (won, held) in measures.rates.items():
            counts["won", *key] += won
            counts["held", *key] += held
            counts["fair", *key] += fair * held
        counts.update(("among winners", *key) for key in measures.winners)
        for seat, role in record.roles:
            counts["seated", *role, seat] += 1
        for share, offered, taken in zip(shares, record.offered, record.taken, strict=True):
            for use, times in offered.items():
                counts["offered", *use] += times
                counts["held", "offer", *use] += 1
                if share:
                    counts["won", "offer", *use] += share
            for use, times in taken.items():
                counts["taken", *use] += times
                counts["held", "use", *use] += 1
                counts["fair", "use", *use] += fair
                if share:
                    counts["taken by winner", *use] += times * share
                    counts["won", "use", *use] += share
            self._add_draws(taken, share)

    def _add_draws(self, taken: Counter[Use], share: int) -> None:
        cards = {card: times for (action, card), times in taken.items() if action == DRAWN}
        if drawn := min(sum(cards.values()), MOST_DRAWN):
            self.counts["drew", drawn] += 1
            self.counts["drew and won", drawn] += share
            self.counts.update(("drew card", card, drawn) for card in cards)

    def _add_fault(self, fault: Fault, games: int, first: int) -> None:
        before, earliest = self.faults.get(fault, (0, first))
        self.faults[fault] = (before + games, min(earliest, first))

    def _stretch(self, name: str, low: int, high: int) -> None:
        lowest, highest = self.extremes.get(name, (low, high))
        self.extremes[name] = (min(lowest, low), max(highest, high))

    def merge(self, other: Tally) -> None:
        self.games += other.games
        self.counts.update(other.counts)
        self.ran |= other.ran
        for name, (low, high) in other.extremes.items():
            self._stretch(name, low, high)
        for fault, (games, first) in other.faults.items():
            self._add_fault(fault, games, first)


@dataclass
class Pairs:
    """The base and one other version, seed by seed.

    A value has the two sums and the sum of squared differences. A rate has the sums of its four
    numbers (won and held, in each version), and then of their PRODUCTS. `differences` counts
    the seeds by how much each value changed, or by how much a rate's won and held did.
    """

    games: int = 0
    finished: int = 0  # in both versions
    values: dict[Key, list[int]] = field(default_factory=dict)
    rates: dict[Key, list[int]] = field(default_factory=dict)
    differences: defaultdict[Key, Counter[tuple[int, int]]] = field(
        default_factory=lambda: defaultdict(Counter)
    )

    def add(
        self, faults: list[Fault | None], base: Measures | None, other: Measures | None
    ) -> None:
        self.games += 1
        for name, endless in (("errors", False), ("unfinished", True)):
            self._add_value((name,), *(int(bool(f and f.endless == endless)) for f in faults))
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
