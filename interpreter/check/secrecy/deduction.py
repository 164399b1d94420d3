"""What follows, for secrecy, from the tests that play has passed to reach a line.

A showdown among some players, or under an `if`, leaves a guarded fact in `SecrecyFacts.shown`:
this cell was shown to everyone if these tests hold. Passing the same tests later lifts the guard.
Tests that only compare seats are kept as well, to prove who is among the viewers of a `seen by`.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...model.constants import NotConstant, constant
from ...model.expr import (
    Call,
    Const,
    Expr,
    Get,
    Local,
    Lookup,
    Loop,
    Op,
    Store,
    acts,
    children,
    conjuncts,
    descend,
    free_locals,
    op,
    substitute,
    with_children,
)
from ...model.tree import Return, Routine
from ...model.types import NUMBER, Kind, Type
from ..analysis.effects import EffectFinder, bound_in
from .labels import EVERYONE, SecrecyFacts

Fact = tuple[Expr, Expr]  # what was shown, and to whom
Guarded = tuple[Expr, frozenset[Expr]]  # a cell, and the tests under which everyone saw it

_MEMBER = Local("member", NUMBER)  # in a guarded fact, whichever member passes its tests
_SAME_ITEMS = ("rotate", "sort", "reverse", "distinct")
_LARGEST_NAME = 12  # nodes of an expression
_MOST_SEATINGS = 2_000  # the most assignments of players to names that one proof tries


class Deducer:
    """Makes and uses guarded facts, for one rulebook and player count."""

    def __init__(self, player: Kind, stores: list[Store], effects: EffectFinder) -> None:
        self._player, self._effects = player, effects
        rules = (effects.of_routine(store.seen_by) for store in stores if store.seen_by)
        # Tests of seats help only if some `seen by` reads nothing but seats. Otherwise they are
        # dropped, so that more calls share one trace.
        self._keeps_tests = any(all(self._is_seat(s.type) for s, _ in r.reads) for r in rules)
        self._own_names: dict[Routine, set[Local]] = {}
        self._proofs: dict[object, bool] = {}

    # Tests, in a form that can be compared

    def tests(self, test: Expr, outcome: bool, known: SecrecyFacts) -> frozenset[Expr] | None:
        """All that it takes for `test` to come out this way; None if it cannot be asked again."""
        if acts(test):
            return None
        if isinstance(test, Op) and test.name == "not":
            return self.tests(test.args[0], not outcome, known)
        if not outcome:
            return frozenset([op("not", self.named(test, known))])
        found: set[Expr] = set()
        for part in conjuncts(test):
            if isinstance(part, Op) and part.name == "has":
                found |= self.membership(part.args[0], part.args[1], known) or set()
            elif (inlined := formula(part)) is not None:
                found |= self.tests(inlined, True, known) or set()
            else:
                found.add(self.named(part, known))
        return frozenset(found)

    def membership(self, items: Expr, item: Expr, known: SecrecyFacts) -> frozenset[Expr] | None:
        """All that it takes for `item` to be in a list."""
        if acts(items):
            return None
        match items:
            case Op() if items.name in _SAME_ITEMS:
                return self.membership(items.args[0], item, known)
            case Loop(mode="sorted"):
                return self.membership(items.source, item, known)
            case Loop(mode="list") if items.value is items.item:
                passes = self.tests(substitute(items.test, {items.item: item}), True, known)
                return (self.membership(items.source, item, known) or frozenset()) | (
                    passes or set()
                )
            case Call() if (inlined := formula(items)) is not None:
                return self.membership(inlined, item, known)
            case Const() if _is_whole_kind(items, item):
                return frozenset()
        found = frozenset([self.named(op("has", items, item), known)])
        narrows = isinstance(items, Op) and items.name in ("without", "take")
        if narrows or (isinstance(items, Loop) and items.mode in ("most", "least")):
            found |= self.membership(children(items)[0], item, known) or frozenset()
        return found

    def named(self, expr: Expr, known: SecrecyFacts) -> Expr:
        """The expression in the caller's names, with each call listing the stores it reads."""
        if isinstance(expr, Local):
            return known.exact.get(expr, expr)
        if isinstance(expr, Op) and expr.name == "present":
            return self.named(expr.args[0], known)
        inner = with_children(expr, lambda part: self.named(part, known))
        if isinstance(expr, Call) and (reads := self._effects.of_routine(expr.routine).reads):
            return op("reading", inner, *dict.fromkeys(Get(store) for store, _ in reads))
        return inner

    def name(self, local: Local, value: Expr, known: SecrecyFacts, into: SecrecyFacts) -> None:
        """Lets tests of `local` count as tests of the plain value that it was given."""
        if (
            _is_member(local)
            and not local.reassigned
            and _is_plain(exact := self.named(value, known))
        ):
            into.exact[local] = exact

    # Using guarded facts

    def passing(self, test: Expr, outcome: bool, known: SecrecyFacts) -> SecrecyFacts:
        """What is known once `test` has come out this way. It shares the labels of `known`."""
        if not self._has_use(known):
            return known
        about = [part for part in descend(test) if _is_member(part)]
        return self._assuming(self.tests(test, outcome, known), about, known)

    def within(self, items: Expr, item: Local, known: SecrecyFacts) -> SecrecyFacts:
        """What is known of an item of this list. It shares the labels of `known`."""
        if not self._has_use(known) or item.reassigned or not _is_member(item):
            return known
        return self._assuming(self.membership(items, item, known), [item], known)

    def _has_use(self, known: SecrecyFacts) -> bool:
        return self._keeps_tests or any(_guarded(known.shown))

    def _assuming(
        self, tests: frozenset[Expr] | None, about: list[Expr], known: SecrecyFacts
    ) -> SecrecyFacts:
        tests, shown = tests or frozenset(), set(known.shown)
        for cell, guards in _guarded(known.shown):
            for member in (_MEMBER, *about):
                own = {substitute(guard, {_MEMBER: self.named(member, known)}) for guard in guards}
                if own & tests or (not own and member is not _MEMBER):
                    shown.add(_fact(substitute(cell, {_MEMBER: known.symbol(member)}), own - tests))
        kept = {test for test in tests if self._keeps_tests and self._seats_in(test)}
        return replace(known, shown=frozenset(shown), tests=known.tests | kept)

    # Making guarded facts

    def shown_if(self, tests: frozenset[Expr], facts: Iterable[Fact]) -> frozenset[Fact]:
        """What a branch showed to everyone, for use after it."""
        return frozenset(_fact(cell, guards | tests) for cell, guards in _open(facts))

    def shown_of_each(
        self, items: Expr, item: Local, facts: Iterable[Fact], known: SecrecyFacts
    ) -> frozenset[Fact]:
        """What a loop over `items` showed to everyone, given what it showed of one `item`."""
        about_item = [
            found
            for found in _open(facts)
            if item in free_locals(found[0]) and not _mentions(found, {_MEMBER})
        ]
        tests = self.membership(items, item, known) if about_item else None
        if tests is None or item.reassigned:
            return frozenset()
        return frozenset(
            _fact(
                substitute(cell, {item: _MEMBER}),
                {substitute(guard, {item: _MEMBER}) for guard in guards | tests},
            )
            for cell, guards in about_item
        )

    def renamed(self, old: Expr, new: Expr, holds: Kind, known: SecrecyFacts) -> frozenset[Fact]:
        """The facts about the items of `old`, restated for `new`, which has the same items."""
        if not holds.is_finite or not any(_guarded(known.shown)):
            return frozenset()
        item = Local("item", Type(holds))
        facts = self.within(old, item, known).shown - known.shown
        return self.shown_of_each(new, item, facts, known)

    def bound_by(self, routine: Routine) -> set[Local]:
        """The names that each call of a routine binds afresh, other than its parameters."""
        if routine not in self._own_names:
            self._own_names[routine] = bound_in(routine.body)
        return self._own_names[routine]

    def entering(
        self, routine: Routine, known: SecrecyFacts
    ) -> tuple[frozenset[Fact], frozenset[Expr]]:
        """The facts and tests for a call, without those about an earlier call's locals."""
        if not known.tests and not any(_guarded(known.shown)):
            return known.shown, known.tests
        own = {*routine.parameters, *self.bound_by(routine)}
        stale = {_fact(*found) for found in _guarded(known.shown) if _mentions(found, own)}
        return known.shown - stale, frozenset(t for t in known.tests if not free_locals(t) & own)

    # Who is among the viewers

    def reader(self, seat: Expr, known: SecrecyFacts) -> tuple[Expr, Expr] | None:
        """The value of `SecrecyFacts.reader` for when this seat is to see something."""
        return (known.symbol(seat), self.named(seat, known)) if self._keeps_tests else None

    def _is_seat(self, holds: Type) -> bool:
        return holds == Type(self._player)

    def is_viewer(self, seat: Expr, cell: Get, known: SecrecyFacts) -> bool:
        """Whether a `seen by` takes in this seat, whichever players the names stand for."""
        return self._is_settled(seat, cell, known, outcome=True)

    def is_never_viewer(self, seat: Expr, cell: Get, known: SecrecyFacts) -> bool:
        """Whether a `seen by` leaves out this seat, whichever players the names stand for."""
        return self._is_settled(self.named(seat, known), cell, known, outcome=False)

    def _is_settled(self, seat: Expr, cell: Get, known: SecrecyFacts, outcome: bool) -> bool:
        rule = cell.store.seen_by
        if not (
            rule and _is_plain(seat) and isinstance(only := rule.body[0], Return) and only.value
        ):
            return False
        index = (self.named(part, known) for part in cell.index)
        viewers = substitute(only.value, dict(zip(rule.parameters, index, strict=True)))
        claim = op("has", viewers, seat)
        key = (claim if outcome else op("not", claim), known.tests)
        if key not in self._proofs:
            self._proofs[key] = self._holds_in_every_seating(*key)
        return self._proofs[key]

    def _holds_in_every_seating(self, claim: Expr, tests: frozenset[Expr]) -> bool:
        names = self._seats_in(claim)
        if names is None or len(self._player.values) ** len(names) > _MOST_SEATINGS:
            return False
        given = [test for test in tests if set(self._seats_in(test) or ()) <= set(names)]
        for seats in itertools.product(self._player.values, repeat=len(names)):
            seating = dict(zip(names, seats, strict=True))
            if not _truth(claim, seating) and False not in (_truth(t, seating) for t in given):
                return False
        return True

    def _seats_in(self, expr: Expr) -> list[Expr] | None:
        """The names and variables that an expression reads, if each of them is one player."""
        free, found, waiting = free_locals(expr), dict[Expr, None](), [expr]
        for part in waiting:
            if isinstance(part, Get) or (isinstance(part, Local) and part in free):
                holds = part.store.type if isinstance(part, Get) else part.type
                if not self._is_seat(holds) or free_locals(part) - free:
                    return None
                found[part] = None
            else:
                waiting += children(part)
        return list(found)


def _truth(test: Expr, seating: dict[Expr, int]) -> bool | None:
    def seated(expr: Expr) -> Expr:
        return Const(seating[expr]) if expr in seating else with_children(expr, seated)

    try:
        return bool(constant(seated(test)))
    except NotConstant:
        return None


def formula(expr: Expr) -> Expr | None:
    """A call of a rule that is one expression, written out."""
    match expr:
        case Call(routine=Routine(body=[Return(value=value)], nests=None, is_rule=True) as rule):
            return value and substitute(value, dict(zip(rule.parameters, expr.args, strict=True)))
    return None


def _is_plain(symbol: Expr) -> bool:
    parts = list(descend(symbol))
    return len(parts) <= _LARGEST_NAME and all(
        isinstance(p, Local | Const | Get | Lookup) for p in parts
    )


def _is_member(expr: Expr) -> bool:
    holds = (
        expr.type if isinstance(expr, Local) else expr.store.type if isinstance(expr, Get) else None
    )
    return holds is not None and holds.kind.is_finite and not holds.many


def _is_whole_kind(items: Const, item: Expr) -> bool:
    holds = item.type if isinstance(item, Local) else None
    return bool(holds and not holds.optional and items.value == holds.kind.values != ())


def _fact(cell: Expr, guards: Iterable[Expr]) -> Fact:
    tests = sorted(guards, key=hash)
    return (op("if", cell, *tests) if tests or _MEMBER in free_locals(cell) else cell), EVERYONE


def _guarded(facts: Iterable[Fact]) -> Iterator[Guarded]:
    for shown, _ in facts:
        if isinstance(shown, Op) and shown.name == "if":
            yield shown.args[0], frozenset(shown.args[1:])


def _open(facts: Iterable[Fact]) -> list[Guarded]:
    """Whatever was shown to everyone, under a guard or not."""
    public = [fact for fact in facts if fact[1] == EVERYONE]
    plain = ((cell, frozenset[Expr]()) for cell, _ in public if isinstance(cell, Get))
    return [*plain, *_guarded(public)]


def _mentions(found: Guarded, names: set[Local]) -> bool:
    return any(free_locals(part) & names for part in (found[0], *found[1]))
