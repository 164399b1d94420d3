"""Audiences that the checker cannot name: a secret team, and a `seen by` that only play decides."""

from __future__ import annotations

from dataclasses import replace

from ...base.source import Span
from ...model import tree
from ...model.expr import Call, Expr, Fault, Get, Local, descend, op
from ...model.types import Type
from .labels import ANY_INDEX, SecrecyFacts, mixed, opaque
from .sight import sight_test, written_out
from .values import ValueTracer


class AudienceTracer(ValueTracer):
    """The exceptions to the rule that everyone knows who sees what."""

    def each_member_knows(self, seats: Expr, span: Span) -> bool:
        """Whether this is a team of which each player can tell if they are in it."""
        seat, known = Local("seat", Type(self.checker.player)), SecrecyFacts()
        own = self.teams.own_part(op("has", seats, seat))
        return own is not None and known.sees(seat, self.label(own, known, span).content)

    def confides(self, step: tree.Statement, known: SecrecyFacts) -> bool:
        """Traces a step that only shows things to teams, if a secret decides what or to whom."""
        if known.seat or not self.teams.only_shows(step):
            return False
        inner, is_secret, shows = known.copy(), False, []
        for part in tree.statements_in([step]):
            read = part.expressions()
            secrets = [self.label(expr, inner, part.span).content for expr in read]
            if isinstance(part, tree.For):
                self.hold(part.item, opaque(secrets[0]), inner)
            elif isinstance(part, tree.Show):
                shows.append(part)
                del secrets[0]  # what is shown
            is_secret |= mixed(*secrets) is not None
        if not is_secret:
            return False
        for show in shows:
            show.unnoticed = True
        if isinstance(step, tree.Show) and isinstance(step.value, Get) and step.audience:
            known.shown |= {(known.symbol(step.value), known.symbol(step.audience))}
        return True

    def tests_sight(self, step: tree.Decide, read: Expr, known: SecrecyFacts, span: Span) -> bool:
        """Leaves it to play to test that a player sees what their choices read, if it can."""
        seat, plain = known.symbol(step.seat), written_out(read)
        parts = list(descend(plain))
        cells = {
            part
            for part in parts
            if isinstance(part, Get) and part.store.seen_by
            if not known.sees(seat, known.secrecy(part))
        }
        stores = {cell.store for cell in cells}
        called = (self.effects.of_routine(part.routine) for part in parts if isinstance(part, Call))
        if not cells or any(store in stores for rule in called for store, _ in rule.reads):
            return False
        if any(self.deducer.is_never_viewer(step.seat, cell, known) for cell in cells):
            return False
        granted = {(Get(store, (ANY_INDEX,) * len(store.indexes)), seat) for store in stores}
        hopeful = replace(known.copy(), shown=known.shown | granted)
        if not known.sees(seat, self.label(plain, hopeful, span).content):
            return False
        action = next((a for a in step.actions if any(e is read for e in a.expressions())), None)
        if (test := sight_test(step, action, read, cells, span)) is None:
            return False
        names = " or ".join(sorted(f"`{store.name}`" for store in stores))
        message = (
            f"These choices depend on {names}, but this player is not among those of its "
            "`seen by`. Ask only players who see it, or `show` it to them first."
        )
        step.sight_tests.setdefault(test, Fault(message, span))
        return True
