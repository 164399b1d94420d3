"""Finds and tests the answers to one question, as machine values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from ...base import limits
from ...base.rng import Source
from ...compile import ir
from ...compile.lower.sampling import FORMS, search_fault
from ...compile.python.code import Halted, Slots
from ...model.expr import Local
from ...model.operations import extensions, without
from ..engine import Engine
from ..errors import GameFault, IllegalMove
from ..values import Json, encode
from .answers import Answer, read_action, read_pick

Items = tuple[int, ...]


def _check_size(size: int, low: int, high: int) -> None:
    if low > high:
        raise IllegalMove("There are too few to choose from.")
    if not low <= size <= high:
        raise IllegalMove(f"Choose {low if low == high else f'from {low} to {high}'}, not {size}.")


class Solver:
    """The working part of a Decision. It writes trial picks into `slots`, so give it a copy."""

    def __init__(self, engine: Engine, site: ir.Question, slots: Slots) -> None:
        self._engine, self.site, self.slots = engine, site, slots
        self.asker = engine.askers[site.number] or engine.asker(site)

    @property
    def may_pass(self) -> bool:
        return self.site.may_pass or not self.legal

    @property
    def where(self) -> dict[Local, int]:
        return self._engine.program.slots

    def ask(self, function: ir.Function) -> Any:
        try:
            return self._engine.call(function, self.slots)
        except Halted as halted:
            raise GameFault(halted.fault) from None

    def possible(self, attempt: ir.Function) -> Any:
        try:
            return self._engine.attempt(attempt, self.slots)
        except Halted as halted:
            raise GameFault(halted.fault) from None

    @cached_property
    def legal(self) -> list[ir.Action]:
        return [action for action in self.site.actions if self.possible(action.attempt)]

    def sample(self, bits: Source) -> Answer:
        try:
            return self.asker.sample(self.slots, bits)
        except Halted as halted:
            raise GameFault(halted.fault) from None

    def completions(self, picks: list[ir.Pick]) -> Iterator[tuple[Any, ...]]:
        if not picks:
            yield ()
            return
        pick = picks[0]
        candidates = (
            self.ask(pick.options) if pick.written.form == "one" else self.selections(pick, ())
        )
        for candidate in candidates:
            self.slots[self.where[pick.local]] = candidate
            if self.ask(pick.test):
                yield from ((candidate, *rest) for rest in self.completions(picks[1:]))

    def selections(self, pick: ir.Pick, start: Items, limit: int | None = None) -> Iterator[Items]:
        """Selections of a legal size that begin with `start`, short of those ruled out."""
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

    def read(self, value: Json) -> Answer:
        if value is None:
            if self.may_pass:
                return None, ()
            raise IllegalMove("Passing is not allowed here.")
        action, given = read_action(self.site, value)
        chosen = self.fill(action, given)
        if len(chosen) < len(action.picks):
            raise IllegalMove(f"`{action.picks[len(chosen)].written.local.name}` is missing.")
        return self.site.actions.index(action), chosen

    def fill(self, action: ir.Action, given: Mapping[str, Json]) -> tuple[Any, ...]:
        """Checks and sets the leading parameters that `given` has."""
        for span, test in action.conditions:
            if not self.ask(test):
                raise IllegalMove(f"That needs: {span.text}.")
        chosen = []
        for pick in action.picks:
            name, form = pick.written.local.name, pick.written.form
            if name not in given:
                break
            value, options = read_pick(pick.written, given[name]), self.ask(pick.options)
            if form != "one":
                _check_size(len(value), self.ask(pick.low), self.ask(pick.high))
            wanted_items = (
                (value,) if form == "one" else tuple(set(value)) if form == "split" else value
            )
            if absent := without(wanted_items, options):
                shown = encode(absent[0], pick.written.local.type)
                raise IllegalMove(
                    f"There is no {'further ' * (absent[0] in options)}`{shown}` to choose."
                )
            self.slots[self.where[pick.local]] = value
            if not self.ask(pick.test):
                needs = [
                    s.text for s, _ in action.written.conditions if s not in dict(action.conditions)
                ]
                raise IllegalMove(f"That needs: {' and '.join(needs)}.")
            chosen.append(value)
        return tuple(chosen)

    def accepts(self, picks: list[ir.Pick], candidate: Any) -> bool:
        self.slots[self.where[picks[0].local]] = candidate
        return bool(
            self.ask(picks[0].test) and (len(picks) == 1 or self.possible(picks[1].attempt))
        )

    def legal_options(self, picks: list[ir.Pick]) -> list[int]:
        return [option for option in self.ask(picks[0].options) if self.accepts(picks, option)]

    def completes(self, picks: list[ir.Pick], start: Items) -> bool:
        return any(
            self.accepts(picks, found)
            for found in self.selections(picks[0], start, limits.SELECTIONS)
        )
