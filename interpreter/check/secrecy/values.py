"""Traces secrets through expressions and calls."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum

from ...base.codes import Code
from ...base.diagnostics import Diagnostic
from ...base.source import Span
from ...model.expr import (
    YES,
    Call,
    Cond,
    Const,
    Effect,
    Expr,
    Get,
    Let,
    Local,
    Loop,
    Op,
    Store,
    acts,
    children,
    with_children,
)
from ...model.tree import Return, Routine, Statement, statements_in
from ..analysis.effects import EffectFinder
from ..context import Checker
from .callers import OpenCall, who_brought, who_entered
from .deduction import Deducer
from .labels import PUBLIC, Label, SecrecyFacts, Secret, lasting, mixed, opaque
from .teams import Teams

Readers = dict[Store, set[Routine]]  # the rules whose result depends on each zone or variable
_KEEP_SIZE = ("sort", "reverse", "rotate")


class Cover(IntEnum):
    """Whether a secret decides who is asked in a secret block, which the table could notice."""

    NONE = 0
    SWAYED = 1  # a secret has steered play
    NEEDED = 2  # and a decision has followed


@dataclass
class CallSummary:
    """What tracing one call found, kept for other calls with the same facts."""

    result: Label = PUBLIC
    shown: frozenset[tuple[Expr, Expr]] | None = None
    decides: bool = False
    cover: Cover = Cover.NONE


class ValueTracer(ABC):
    """Traces each routine once for each way in which it is called.

    Without `readers`, it takes two calls that are written alike to give the same result.
    """

    def __init__(
        self, checker: Checker, effects: EffectFinder, readers: Readers | None = None
    ) -> None:
        self.checker, self.effects, self.readers = checker, effects, readers
        self.deducer = Deducer(checker.player, checker.stores, effects)
        self.teams = Teams(checker, effects)
        self.decisions = 0
        self.in_together = False
        self.cover = Cover.NONE
        self._open: list[OpenCall] = []
        self._outcomes: dict[object, CallSummary] = {}

    @abstractmethod
    def block(self, body: list[Statement], known: SecrecyFacts) -> None:
        """Traces statements, and updates `known` to what holds after them."""

    @abstractmethod
    def phase(self, routine: Routine, known: SecrecyFacts) -> Label:
        """Traces a phase's body, and gives the label of its result."""

    def report(
        self, code: Code, span: Span, message: str, hint: str, secret: Secret | None = None
    ) -> None:
        """Notes a mistake and goes on. It names the call that brought `secret`, or a block."""
        calls, shown_at = list(self._open), span
        while calls and calls[-1].call.routine.from_module:
            shown_at = calls.pop().call.span  # the checker moves a module's mistake to its call
        entered = next((each.call for each in calls if each.in_secret_block), None)
        message += who_brought(secret, calls, shown_at) or who_entered(entered, shown_at)
        self.checker.report(Diagnostic(code, message, hint, span))

    def outlives(self, span: Span, what: str, secret: Secret | None) -> None:
        """Reports a secret that is kept outside any zone or variable during a decision."""
        self.report(
            "secret-outlives-decision",
            span,
            f"{what} holds a secret (`{secret.name if secret else ''}`) while a player decides.",
            "Move the piece to a zone first, keep it in a private variable, or put the whole "
            "step in `secretly PLAYER:`.",
            secret,
        )

    def label(self, expr: Expr, known: SecrecyFacts, span: Span) -> Label:
        """How secret a value is. Any phases that it calls are traced on the way."""
        match expr:
            case Const():
                return PUBLIC
            case Local():
                found = known.labels.get(expr, PUBLIC)
                if found.stale:
                    self.outlives(span, f"`{expr.name}`", found.content)
                    return PUBLIC
                return found
            case Effect():
                self.block(list(expr.statements), known)
                return self.label(expr.value, known, span)
            case Let():
                self.hold(expr.local, self.label(expr.value, known, span), known)
                self.name(expr.local, known.symbol(expr.value), known)
                return self.label(expr.body, known, span)
            case Loop():
                return self._loop(expr, known, span)
            case Cond() | Op(name="and" | "or"):
                return self._choice(expr, known, span)
            case Op(name="has") if narrowed := self.teams.own_part(expr):
                return self.label(narrowed, known, span)
        parts = self.labels(children(expr), known, span)
        content = mixed(*(part.content for part in parts))
        match expr:
            case Call() if expr.routine.supposes:  # it uses no secret but those passed to it
                return opaque(content)
            case Call():
                return self._call(expr, parts, known)
            case Get():
                own = self._secrecy(expr, known)
                hides_size = expr.store.screened or not expr.store.is_zone
                return Label(mixed(content, own), mixed(content, own if hides_size else None))
            case Op(name="length"):
                return opaque(parts[0].size)
            case Op(name="make"):
                return Label(content)
            case Op(name="join"):
                return Label(content, mixed(*(part.size for part in parts)))
            case Op(name="take" | "repeat"):
                return Label(content, mixed(parts[0].size, parts[1].content))
            case Op() if expr.name in _KEEP_SIZE:
                return Label(content, parts[0].size)
        return opaque(content)

    def _secrecy(self, cell: Get, known: SecrecyFacts) -> Secret | None:
        secret = known.secrecy(cell)
        if secret and known.reader:
            symbol, name = known.reader
            if not known.sees(symbol, secret) and self.deducer.is_viewer(name, cell, known):
                return secret.also_seen_by(frozenset([symbol]))
        return secret

    def labels(self, parts: tuple[Expr, ...], known: SecrecyFacts, span: Span) -> list[Label]:
        """The labels of values that are worked out one after another."""
        found: list[Label] = []
        for part in parts:
            before, earlier = self.decisions, mixed(*(label.content for label in found))
            found.append(self.label(part, known, span))
            if self.decisions > before and not known.sees(known.seat, earlier):
                self.outlives(span, "This line", earlier)
        return found

    def hold(self, local: Local, label: Label, known: SecrecyFacts) -> None:
        """Gives a local its label, and marks it for Views to hide if need be."""
        known.labels[local] = label
        local.secret |= not known.sees(known.seat, label.content)

    def name(self, local: Local, symbol: Expr, known: SecrecyFacts) -> None:
        """Records what a local stands for. Two calls of one phase need not give the same."""
        if self.readers is None or not acts(symbol):
            known.name(local, symbol)

    def outdated(self, written: set[Store]) -> set[Store | Routine]:
        """These stores, and the rules that may give another result once they have changed."""
        return {
            *written,
            *self.teams.reading(written),
            *(rule for store in written for rule in (self.readers or {}).get(store, ())),
        }

    def sway(self, known: SecrecyFacts) -> None:
        """Notes that a secret has chosen which way a secret block goes."""
        if known.seat:
            self.cover = max(self.cover, Cover.SWAYED)

    def steer(
        self, secret: Secret | None, known: SecrecyFacts, span: Span, what: str, cure: str = ""
    ) -> None:
        """Reports a secret that chooses which way play goes, if onlookers cannot see it."""
        if secret and not known.sees(known.seat, secret):
            if known.seat:
                message = f"{what} depends on `{secret.name}`, which this player cannot see."
                hint = "Let them look first, with `show ... to PLAYER`."
            else:
                message = (
                    f"{what} depends on the secret `{secret.name}`, so the table would learn of it."
                )
                hint = cure or (
                    "If the table may know, first move the piece to a public zone, "
                    "`show` it to `players`, or write "
                    '`openly(VALUE, "What it is")`. If not, do this under `secretly PLAYER:`.'
                )
            self.report("secret-leak", span, message, hint, secret)

    def _choice(self, expr: Cond | Op, known: SecrecyFacts, span: Span) -> Label:
        parts, is_or = children(expr), isinstance(expr, Op) and expr.name == "or"
        test = self.label(parts[0], known, span).content
        found = opaque(test)
        for place, part in enumerate(parts[1:]):
            if acts(part):
                self.steer(test, known, span, "Whether this happens")
                if test:
                    self.sway(known)
                branch = known.copy()
                found |= self.label(part, branch, span)
                known.merge(branch)
            else:
                outcome = not (is_or or (isinstance(expr, Cond) and place == 1))
                found |= self.label(part, self.deducer.passing(parts[0], outcome, known), span)
        return found

    def _loop(self, loop: Loop, known: SecrecyFacts, span: Span) -> Label:
        source = self.label(loop.source, known, span)
        known.labels[loop.item] = opaque(source.content)
        known = self.deducer.within(loop.source, loop.item, known)
        test = self.label(loop.test, known, span)
        value = self.label(loop.value, self.deducer.passing(loop.test, True, known), span)
        content = mixed(source.content, test.content, value.content)
        keeps_size = loop.mode in ("list", "sorted") and loop.test == YES
        return Label(content, source.size if keeps_size else content)

    def _call(self, call: Call, args: list[Label], known: SecrecyFacts) -> Label:
        routine, (shown, tests) = call.routine, self.deducer.entering(call.routine, known)
        inner = SecrecyFacts({}, {}, shown, known.among, known.seat, known.reader, tests=tests)
        lists = [
            (p, arg)
            for p, arg in zip(routine.parameters, call.args, strict=True)
            if p.type.many and not p.reassigned
        ]
        for parameter, arg in lists:
            inner.shown |= self.deducer.renamed(arg, parameter, parameter.type.kind, known)
        for parameter, label, arg in zip(routine.parameters, args, call.args, strict=True):
            self.hold(parameter, label, inner)
            if parameter.type.kind.is_finite:
                self.name(parameter, known.symbol(arg), inner)
                self.deducer.name(parameter, arg, known, inner)
        names = (tuple(inner.symbols.items()), tuple(inner.exact.items()))
        facts = (inner.shown, tests, known.among, known.seat, known.reader)
        key = (routine, tuple(args), names, facts, self.in_together, self.cover)
        outcome = self._outcomes.get(key)
        if outcome is None:
            nested = opaque(mixed(*(label.content for label in args)))
            self._outcomes[key] = CallSummary(
                nested, None, self.effects.of_routine(routine).interrupts
            )
            before = self.decisions
            self.checker.calls.append((call.span, routine.from_module))
            secrets = {*routine.passed_stores, *(arg.content.name for arg in args if arg.content)}
            self._open.append(OpenCall(call, secrets, known.seat is not None))
            result = self._rule(routine, inner) if routine.is_rule else self.phase(routine, inner)
            self._open.pop()
            self.checker.calls.pop()
            if inner.shown:
                inner.forget(self.deducer.bound_by(routine))
            outcome = CallSummary(result, inner.shown, self.decisions > before, self.cover)
            self._outcomes[key] = outcome
        self.cover = max(self.cover, outcome.cover)
        if not routine.is_rule:
            changed = self.outdated(self.effects.of_routine(routine).written)
            known.forget(changed)
            known.shown = known.shown if outcome.shown is None else outcome.shown
            if self.readers is not None:
                known.forget({routine})  # it may have given another seat this time
            for parameter, arg in lists:
                passed = self.deducer.renamed(parameter, arg, parameter.type.kind, known)
                known.shown |= lasting(passed, changed)
            if outcome.decides:
                self.decisions += 1
                known.expire()
        return outcome.result

    def _rule(self, rule: Routine, known: SecrecyFacts) -> Label:
        """A rule may branch on secrets; its result is then as secret as all that it read."""
        if len(rule.body) == 1 and isinstance(only := rule.body[0], Return) and only.value:
            return self.label(only.value, known, only.span)
        read = [
            self.label(_without_escapes(expression), known, statement.span).content
            for statement in statements_in(rule.body)
            for expression in statement.expressions()
        ]
        return opaque(mixed(*read))


def _without_escapes(expr: Expr) -> Expr:
    return expr.value if isinstance(expr, Effect) else with_children(expr, _without_escapes)
