"""Who is known to see a value, at one point in a rulebook."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ...model.expr import (
    EMPTY,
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
from ...model.tree import Return

EVERYONE = EMPTY  # a seat that no expression can name
ANY_INDEX = Op("any", ())
_LARGEST_SYMBOL = 12


@dataclass(frozen=True)
class Secret:
    name: str
    seen_by: frozenset[Expr]  # seats, or lists of seats, as symbols

    def also_seen_by(self, viewers: frozenset[Expr]) -> Secret | None:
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


@dataclass
class SecrecyFacts:
    """A symbol is an expression over the caller's names, so that `p` here matches `owner` there."""

    labels: dict[Local, Label] = field(default_factory=dict)
    symbols: dict[Local, Expr] = field(default_factory=dict)
    shown: frozenset[tuple[Expr, Expr]] = frozenset()  # cell and viewer
    among: frozenset[tuple[Expr, Expr]] = frozenset()  # a seat and a list that holds it
    seat: Expr | None = None  # whose secret block this is
    reader: tuple[Expr, Expr] | None = None  # whom a value is for: a symbol, and an exact name
    exact: dict[Local, Expr] = field(default_factory=dict)  # symbols with no call or list in them
    tests: frozenset[Expr] = frozenset()  # about seats, passed on the way here

    def copy(self) -> SecrecyFacts:
        return replace(
            self, labels=dict(self.labels), symbols=dict(self.symbols), exact=dict(self.exact)
        )

    def merge(self, other: SecrecyFacts) -> None:
        for local, label in other.labels.items():
            self.labels[local] = self.labels.get(local, label) | label
        self.symbols = {k: v for k, v in self.symbols.items() if other.symbols.get(k) == v}
        self.exact = {k: v for k, v in self.exact.items() if other.exact.get(k) == v}
        self.shown &= other.shown
        self.among &= other.among
        self.tests &= other.tests

    def symbol(self, expr: Expr) -> Expr:
        if isinstance(expr, Local):
            return self.symbols.get(expr, expr)
        if isinstance(expr, Op) and expr.name in ("present", "distinct", "rotate"):
            return self.symbol(expr.args[0])
        return with_children(expr, self.symbol)

    def name(self, local: Local, symbol: Expr) -> None:
        if not local.reassigned and sum(1 for _ in descend(symbol)) <= _LARGEST_SYMBOL:
            self.symbols[local] = symbol

    def viewers(self, seats: Expr) -> frozenset[Expr]:
        """The symbols for a list of seats."""
        if isinstance(seats, Let):  # a seat that may be none
            return frozenset([self.symbol(seats.value)])
        is_literal = isinstance(seats, Op) and seats.name == "make"
        return frozenset(
            map(self.symbol, seats.args if isinstance(seats, Op) and is_literal else [seats])
        )

    def sees(self, seat: Expr | None, secret: Secret | None) -> bool:
        if secret is None or seat in secret.seen_by:
            return True
        return any((seat, viewers) in self.among for viewers in secret.seen_by)

    def secrecy(self, cell: Get) -> Secret | None:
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

    def forget(self, changed: set[Store] | set[Local]) -> None:
        """Drops whatever was known in terms of things that have now changed."""

        def holds(*symbols: Expr) -> bool:
            parts = (part for symbol in symbols for part in descend(symbol))
            return not any(
                (p.store if isinstance(p, Get) else p) in changed
                for p in parts
                if isinstance(p, Get | Local)
            )

        def still(secret: Secret | None) -> Secret | None:
            return secret and Secret(secret.name, frozenset(filter(holds, secret.seen_by)))

        self.symbols = {local: symbol for local, symbol in self.symbols.items() if holds(symbol)}
        self.shown = frozenset(fact for fact in self.shown if holds(*fact))
        self.among = frozenset(fact for fact in self.among if holds(*fact))
        self.tests = frozenset(filter(holds, self.tests))
        self.exact = {local: name for local, name in self.exact.items() if holds(local, name)}
        self.reader = self.reader if self.reader and holds(*self.reader) else None
        for local, label in self.labels.items():
            if label.content:
                self.labels[local] = Label(still(label.content), still(label.size), label.stale)
        if self.seat and not holds(self.seat):
            self.seat = Op("formerly", ())

    def expire(self) -> None:
        """A decision is due. A View holds the locals, so secret ones must not be read again."""
        for local, label in self.labels.items():
            if not self.sees(self.seat, label.content):
                self.labels[local] = replace(label, stale=True)
