"""Finds and tests the answers to one question, as machine values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from ...base import limits
from ...base.rng import Source
from ...base.source import Span
from ...compile import ir
from ...compile.lower.sampling import FORMS, search_fault
from ...compile.python.code import Halted, Slots
from ...model.operations import extensions, without
from ...model.types import Datum
from ..engine import Engine
from ..errors import GameFault, IllegalMove, TooManyTried, UnmetCondition, guarded
from ..values import JsonValue, encode
from .answers import Answer, Chosen, read_action, read_pick

Items = tuple[int, ...]


def pick_conditions(action: ir.Action) -> str:
    """The text of those conditions of an action that depend on its parameters."""
    early = dict(action.conditions)
    return " and ".join(span.text for span, _ in action.written.conditions if span not in early)


def _refusal(needed: str, span: Span) -> UnmetCondition:
    error = UnmetCondition(f"That needs: {needed}.")
    error.span = span
    return error


class Solver:
    """The working part of a Decision. It writes trial picks into `slots`, so give it a copy."""

    def __init__(self, engine: Engine, site: ir.Question, slots: Slots) -> None:
        self._engine, self.site, self.slots = engine, site, slots
        self.where = engine.program.slots  # the slot of each local name
        self.asker = engine.askers[site.number] or engine.asker(site)

    @property
    def may_pass(self) -> bool:
        """Whether passing is legal, as it is when nothing else is."""
        return self.site.may_pass or not self.legal

    def ask(self, function: ir.Function) -> Any:
        """As `Engine.call`, with the picks made so far. Raises GameFault."""
        try:
            return self._engine.call(function, self.slots)
        except Halted as halted:
            raise GameFault(halted.fault) from None

    def possible(self, attempt: ir.Function) -> int:
        """Runs an action's or a pick's `attempt`: true if it can be legally completed."""
        try:
            return self._engine.attempt(attempt, self.slots)
        except Halted as halted:
            raise GameFault(halted.fault) from None

    @cached_property
    def legal(self) -> list[ir.Action]:
        """The actions that have at least one legal answer."""
        return [action for action in self.site.actions if self.possible(action.attempt)]

    def sample(self, bits: Source) -> Answer:
        """A legal answer at random."""
        return guarded(None, self.asker.sample, self.slots, bits)

    def completions(self, picks: list[ir.Pick]) -> Iterator[Chosen]:
        """Every legal way to fill in these picks."""
        if not picks:
            yield ()
            return
        pick = picks[0]
        is_one = pick.written.form == "one"
        for candidate in self.ask(pick.options) if is_one else self.selections(pick, ()):
            self._engine.tries_left -= 1
            if self._engine.tries_left < 0:
                raise TooManyTried
            self.slots[self.where[pick.local]] = candidate
            if self.ask(pick.test):
                yield from ((candidate, *rest) for rest in self.completions(picks[1:]))

    def selections(self, pick: ir.Pick, start: Items, limit: int | None = None) -> Iterator[Items]:
        """Selections of a legal size that begin with `start` and pass the pick's `viable` test."""
        options, low, high = (self.ask(part) for part in (pick.options, pick.low, pick.high))
        form, waiting, tried = pick.written.form, [start], 0
        while waiting:
            chosen, tried = waiting.pop(), tried + 1
            if limit and tried > limit:
                raise GameFault(search_fault(pick.written))
            self.slots[self.where[pick.local]] = chosen
            if len(chosen) > high or not self.ask(pick.viable):
                continue
            if len(chosen) >= low:
                yield chosen
            if form == "several" and chosen:
                above = sum(item >= chosen[-1] for item in without(options, chosen))
                if len(chosen) + above < low:
                    continue
            if len(chosen) < high:
                waiting += [
                    (*chosen, item) for item in extensions(options, chosen, FORMS[form])[::-1]
                ]

    def read(self, value: JsonValue) -> Answer:
        """Public data as an answer. Raises IllegalMove, with the reason, unless it is legal."""
        if value is None:
            if self.may_pass:
                return None, ()
            raise IllegalMove("Passing is not allowed here.")
        action, given = read_action(self.site, value)
        chosen = self.fill(action, given)
        if len(chosen) < len(action.picks):
            raise IllegalMove(f"`{action.picks[len(chosen)].written.local.name}` is missing.")
        return self.site.actions.index(action), chosen

    def fill(self, action: ir.Action, given: Mapping[str, JsonValue]) -> Chosen:
        """Checks and sets the leading parameters that `given` has."""
        for span, test in action.conditions:
            if not self.ask(test):
                raise _refusal(span.text, span)
        chosen = []
        for pick in action.picks:
            name, form = pick.written.local.name, pick.written.form
            if name not in given:
                break
            value, options = read_pick(pick.written, given[name]), self.ask(pick.options)
            items = value if isinstance(value, tuple) else (value,)
            if form != "one":
                low, high = self.ask(pick.low), self.ask(pick.high)
                if low > high:
                    raise IllegalMove("There are too few to choose from.")
                if not low <= len(items) <= high:
                    wanted = low if low == high else f"from {low} to {high}"
                    raise IllegalMove(f"Choose {wanted}, not {len(items)}.")
            absent = without(tuple(set(items)) if form == "split" else items, options)
            if absent and not pick.written.is_typed:
                shown = encode(absent[0], pick.written.local.type)
                raise IllegalMove(
                    f"There is no {'further ' * (absent[0] in options)}`{shown}` to choose."
                )
            self.slots[self.where[pick.local]] = value
            if not self.ask(pick.test):
                failed = next(span for span, test in pick.conditions if not self.ask(test))
                raise _refusal(pick_conditions(action), failed)
            chosen.append(value)
        return tuple(chosen)

    def accepts(self, picks: list[ir.Pick], candidate: Datum) -> bool:
        """Sets the first pick, and says whether it is legal and the others can still be made."""
        self.slots[self.where[picks[0].local]] = candidate
        return bool(
            self.ask(picks[0].test) and (len(picks) == 1 or self.possible(picks[1].attempt))
        )

    def legal_options(self, picks: list[ir.Pick]) -> list[int]:
        """The options of the first pick, a single choice, that `accepts` allows."""
        return [option for option in self.ask(picks[0].options) if self.accepts(picks, option)]

    def completes(self, picks: list[ir.Pick], start: Items) -> bool:
        """Whether a legal selection for the first pick begins with `start`."""
        return any(
            self.accepts(picks, found)
            for found in self.selections(picks[0], start, limits.SELECTIONS)
        )
