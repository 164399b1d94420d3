"""Who is known to see a value, at one point in a rulebook."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, field, replace
from functools import partial

from ...model.expr import (
    EMPTY,
    Call,
    Expr,
    Get,
    Let,
    Local,
    Op,
    Store,
    descend,
    substitute,
    with_children,
)
from ...model.tree import Return, Routine

EVERYONE = EMPTY  # stands for all seats; no expression for a seat equals it
ANY_INDEX = Op("any", ())
_LARGEST_SYMBOL = 12


@dataclass(frozen=True)
class Secret:
    """The zone or variable that a value comes from, and who is known to see it."""

    name: str
    seen_by: frozenset[Expr]  # the symbols of seats, or of lists of seats

    def also_seen_by(self, viewers: frozenset[Expr]) -> Secret | None:
        """The secret once these viewers have seen it too, or None if everyone has."""
        return None if EVERYONE in viewers else Secret(self.name, self.seen_by | viewers)


def mixed(*secrets: Secret | None) -> Secret | None:
    """The secrecy of something worked out from all of these."""
    found = [secret for secret in secrets if secret]
    if len(found) < 2:
        return found[0] if found else None
    closest = min(found, key=lambda secret: len(secret.seen_by))
    return Secret(closest.name, frozenset.intersection(*(secret.seen_by for secret in found)))


@dataclass(frozen=True)
class Label:
    """How secret a value is. A list's length may be known when its items are not."""

    content: Secret | None = None
    size: Secret | None = None  # of a list
    stale: bool = False  # a secret that has been kept in a local across a decision

    def __or__(self, other: Label) -> Label:
        content, size = mixed(self.content, other.content), mixed(self.size, other.size)
        return Label(content, size, self.stale or other.stale)


PUBLIC = Label()


def opaque(secret: Secret | None) -> Label:
    return Label(secret, secret)


def _covers(shown: Expr, cell: Expr) -> bool:
    if not (isinstance(shown, Get) and isinstance(cell, Get) and shown.store is cell.store):
        return False
    return all(
        seen in (read, ANY_INDEX) for seen, read in zip(shown.index, cell.index, strict=True)
    )


def _is_unchanged(changed: Set[Store | Local | Routine], *symbols: Expr) -> bool:
    parts = (p for symbol in symbols for p in descend(symbol) if isinstance(p, Get | Call | Local))
    return changed.isdisjoint(
        p.store if isinstance(p, Get) else p.routine if isinstance(p, Call) else p for p in parts
    )


def lasting(
    facts: frozenset[tuple[Expr, Expr]], changed: Set[Store | Local | Routine]
) -> frozenset[tuple[Expr, Expr]]:
    """The facts that mention nothing that has changed."""
    return frozenset(fact for fact in facts if _is_unchanged(changed, *fact))


@dataclass
class SecrecyFacts:
    """What is known about secrets at one point in a rulebook.

    Seats and zones are compared by symbol: an expression with each local replaced by what it was
    given. So a phase's parameter `p` matches its caller's `owner`.
    """

    labels: dict[Local, Label] = field(default_factory=dict)
    symbols: dict[Local, Expr] = field(default_factory=dict)
    shown: frozenset[tuple[Expr, Expr]] = frozenset()  # cell and viewer
    among: frozenset[tuple[Expr, Expr]] = frozenset()  # a seat and a list that holds it
    seat: Expr | None = None  # whose secret block this is
    reader: tuple[Expr, Expr] | None = None  # who is to see a value: symbol and exact name
    exact: dict[Local, Expr] = field(default_factory=dict)  # symbols with no call or list in them
    tests: frozenset[Expr] = frozenset()  # comparisons of seats that hold at this point

    def copy(self) -> SecrecyFacts:
        """A copy that one branch can change freely."""
        return replace(
            self, labels=dict(self.labels), symbols=dict(self.symbols), exact=dict(self.exact)
        )

    def merge(self, other: SecrecyFacts) -> None:
        """Keeps only what also holds in `other`, for where two branches meet."""
        for local, label in other.labels.items():
            self.labels[local] = self.labels.get(local, label) | label
        self.symbols = {k: v for k, v in self.symbols.items() if other.symbols.get(k) == v}
        self.exact = {k: v for k, v in self.exact.items() if other.exact.get(k) == v}
        self.shown &= other.shown
        self.among &= other.among
        self.tests &= other.tests

    def symbol(self, expr: Expr) -> Expr:
        """The expression with each local replaced by what it was given."""
        if isinstance(expr, Local):
            return self.symbols.get(expr, expr)
        if isinstance(expr, Op) and expr.name in ("present", "distinct", "rotate"):
            return self.symbol(expr.args[0])
        return with_children(expr, self.symbol)

    def name(self, local: Local, symbol: Expr) -> None:
        """Records what a local stands for, unless it may change or the symbol is large."""
        if not local.reassigned and sum(1 for _ in descend(symbol)) <= _LARGEST_SYMBOL:
            self.symbols[local] = symbol

    def viewers(self, seats: Expr) -> frozenset[Expr]:
        """The symbols for a list of seats."""
        if isinstance(seats, Let):  # a seat that may be none
            return frozenset([self.symbol(seats.value)])
        listed = seats.args if isinstance(seats, Op) and seats.name == "make" else [seats]
        return frozenset(map(self.symbol, listed))

    def sees(self, seat: Expr | None, secret: Secret | None) -> bool:
        """Whether that seat is known to see the secret. A seat of None is the whole table."""
        if secret is None or seat in secret.seen_by:
            return True
        return any((seat, viewers) in self.among for viewers in secret.seen_by)

    def secrecy(self, cell: Get) -> Secret | None:
        """Who sees this zone or variable, or None if everyone does."""
        store = cell.store
        if store.visibility == "public":
            return None
        named = self.symbol(cell)
        viewers = frozenset(viewer for shown, viewer in self.shown if _covers(shown, named))
        if store.visibility == "private" and store.owner_position is not None:
            viewers |= {self.symbol(cell.index[store.owner_position])}
        elif store.seen_by and isinstance(rule := store.seen_by.body[0], Return) and rule.value:
            given = dict(zip(store.seen_by.parameters, cell.index, strict=True))
            viewers |= self.viewers(substitute(rule.value, given))
        return Secret(store.name, frozenset()).also_seen_by(viewers)

    def forget(self, changed: Set[Store | Local | Routine]) -> None:
        """Drops whatever was known in terms of things that have now changed."""

        holds = partial(_is_unchanged, changed)

        def still(secret: Secret | None) -> Secret | None:
            return secret and Secret(secret.name, frozenset(filter(holds, secret.seen_by)))

        self.symbols = {local: symbol for local, symbol in self.symbols.items() if holds(symbol)}
        self.shown = lasting(self.shown, changed)
        self.among = lasting(self.among, changed)
        self.tests = frozenset(filter(holds, self.tests))
        self.exact = {local: name for local, name in self.exact.items() if holds(local, name)}
        self.reader = self.reader if self.reader and holds(*self.reader) else None
        for local, label in self.labels.items():
            if label.content:
                self.labels[local] = Label(still(label.content), still(label.size), label.stale)
        if self.seat and not holds(self.seat):
            self.seat = Op("formerly", ())

    def expire(self) -> None:
        """Marks the secret locals as stale: a player is about to decide, and so gets a View."""
        for local, label in self.labels.items():
            if not self.sees(self.seat, label.content):
                self.labels[local] = replace(label, stale=True)
