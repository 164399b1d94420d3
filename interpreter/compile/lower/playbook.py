"""Lowers strategies and measures, into a copy of a finished program.

The copy has the same regions, sites and slots, and further functions. The game's own program is
left alone, so its code, and all that is cached by that code, do not depend on them.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...base import limits
from ...base.diagnostics import mistake
from ...base.stack import deep_stack
from ...check.analysis.cycles import call_graph
from ...model.expr import (
    EMPTY,
    NO,
    ONE,
    YES,
    ZERO,
    Cond,
    Const,
    Expr,
    Local,
    Loop,
    Op,
    all_of,
    free_locals,
    is_empty,
    op,
)
from ...model.strategies import Preference, Strategy
from ...model.types import NUMBER
from .. import ir
from .expressions import charge
from .program import Lowering
from .sampling import FORMS, called, variable, when

NO_PREFERENCE = -1


@deep_stack()
def with_playbook(game: ir.Program, optimise: bool = True) -> ir.Program:
    """The program with `strategies` and `measures` filled in."""
    book = game.rules.playbook
    if not (book.strategies or book.measures):
        return game
    rules = replace(game.rules, graph=call_graph(book.routines))
    program = replace(game, rules=rules, functions=list(game.functions), blocks=dict(game.blocks))
    low = Lowering(program, optimise)
    program.measures = {label: low.function(m.rule) for label, m in book.measures.items()}
    program.strategies = {
        name: {
            site: low.new_function(name, strategy.span, partial(_answer, strategy, site, low))
            for site in program.sites
            if isinstance(site, ir.Question) and site.written in strategy.preferences
        }
        for name, strategy in book.strategies.items()
    }
    return program


def _answer(strategy: Strategy, site: ir.Question, low: Lowering, made: ir.Function) -> None:
    for found in strategy.preferences[site.written]:
        low.grow(found.span)
        low.names = {**site.names, strategy.seat: site.seat}
        _check_kept(found, strategy, site, low)
        action = next((a for a in site.actions if a.written is found.action), None)
        if action is None:
            test = low.pure(all_of(found.tests))
            low.emit(when(test, ir.Return(Const(len(site.actions)))))
        else:
            low.emit(*_Search(found, action, site.actions.index(action), low).code())
    low.emit(ir.Return(Const(NO_PREFERENCE)))


def _check_kept(found: Preference, strategy: Strategy, site: ir.Question, low: Lowering) -> None:
    picks = {pick.local for pick in found.action.picks} if found.action else set()
    read = set[Local]().union(*map(free_locals, found.reads))
    for local in read - picks - {strategy.seat}:
        held = site.names.get(local)
        if held is None or not free_locals(held) <= set(site.live):
            message = (
                f"With these settings, the game does not keep `{local.name}` at this decision."
            )
            hint = "Put it in a variable, or show it in the decision's prompt."
            raise mistake("unknown-name", found.span, message, hint)


class _Search:
    """Goes through the legal answers that a preference allows, and keeps the best.

    Ties are broken evenly. Picks after the last that it mentions are made at random.
    """

    def __init__(self, found: Preference, action: ir.Action, place: int, low: Lowering) -> None:
        self.found, self.action, self.low, self.place = found, action, low, place
        low.names.update({pick.written.local: pick.local for pick in action.picks})
        self.stages: list[list[Expr]] = [[] for _ in range(len(action.picks) + 1)]
        ready = 0  # a test may rely on those before it
        for test in found.tests:
            ready = max(ready, self._stage(test))
            self.stages[ready].append(test)
        depth = max(ready, *map(self._stage, (*found.reads, *found.selections)), 0)
        self.picks = action.picks[:depth]
        self.rest = called(action.picks[depth].attempt) if action.picks[depth:] else YES
        self.best = [variable("best", pick.local.type.many) for pick in self.picks]
        self.highest = [variable("highest") for _ in found.keys]
        self.ties = variable("ties")

    def _stage(self, expr: Expr) -> int:
        used = free_locals(expr)
        numbered = enumerate(self.action.picks, 1)
        return max((at for at, pick in numbered if pick.written.local in used), default=0)

    def _test(self, stage: int, *legal: Expr) -> Expr:
        return self.low.simple("and", YES, *legal, self.low.pure(all_of(self.stages[stage])))

    def code(self) -> ir.Code:
        """Returns the action's place, with its picks set, or else runs on."""
        opening = self._test(0, *(called(test) for _, test in self.action.conditions))
        done = when(self.rest, ir.Return(Const(self.place)))
        if not self.picks:
            return [when(opening, done)]
        blank = [ir.Assign(x, EMPTY if x.type.many else ZERO) for x in (*self.best, *self.highest)]
        chosen = [ir.Assign(p.local, best) for p, best in zip(self.picks, self.best, strict=True)]
        any_found = when(op("less", ZERO, self.ties), *chosen, done)
        return [when(opening, ir.Assign(self.ties, ZERO), *blank, *self._from(0), any_found)]

    def _from(self, at: int) -> ir.Code:
        if at == len(self.picks):
            return [when(self.rest, *self._weigh())]
        pick, span = self.picks[at], self.found.span
        options = Local("options", pick.local.type.listed)
        start: ir.Code = [ir.Assign(options, called(pick.options))]
        wanted = self.found.selections.get(pick.written.local)
        source = wanted and self.low.pure(wanted)
        judge = when(self._test(at + 1, called(pick.test)), *self._from(at + 1))
        if pick.written.form == "one":
            item, paid = Local("option", pick.local.type), charge(op("length", options), 0, span)
            return [
                *start,
                ir.Do(paid),
                ir.For(item, options, [ir.Assign(pick.local, item), judge]),
            ]
        size = op("length", pick.local)
        fits = when(op("not", op("less", size, called(pick.low))), judge)
        if source:
            return [*start, *self._taken(pick, options, source), fits]
        longer = all_of([op("less", size, called(pick.high)), called(pick.viable)])
        following = Op(
            "next_selection", (options, pick.local, Const(FORMS[pick.written.form]), longer)
        )
        step: ir.Code = [
            fits,
            ir.Do(charge(Const(limits.WORK // limits.SELECTIONS), 0, span)),
            ir.Assign(pick.local, following),
            when(is_empty(pick.local), ir.Break()),
        ]
        return [*start, ir.Assign(pick.local, EMPTY), ir.Forever(step)]

    def _taken(self, pick: ir.Pick, options: Local, source: Expr) -> ir.Code:
        """Sets a selection to as many of a list's items as it can take, from the first on."""
        item, wanted = Local("item", pick.local.type.item), Local("wanted", NUMBER.listed)
        start, span, most = ir.Assign(wanted, source), self.found.span, called(pick.high)
        if pick.written.form == "order":
            place = op("present", op("position", wanted, item))
            key = Cond(op("has", wanted, item), place, Const(limits.LIST_LENGTH + 1))
            return [start, ir.Assign(pick.local, Loop("sorted", item, options, YES, key, span))]
        if pick.written.form == "split":
            offered = Loop("list", item, wanted, op("has", options, item), item, span)
            return [start, ir.Assign(pick.local, op("sort", op("take", offered, most)))]
        left, trial = variable("left", many=True), variable("trial", many=True)
        has_room = op("less", op("subtract", op("length", options), op("length", left)), most)
        take = when(
            op("and", has_room, op("has", left, item)),
            ir.Assign(trial, op("without", left, op("make", item))),
            ir.Assign(pick.local, op("without", options, trial)),
            when(called(pick.viable), ir.Assign(left, trial)),
        )
        taken = ir.Assign(pick.local, op("without", options, left))
        return [start, ir.Assign(left, options), ir.For(item, wanted, [take]), taken]

    def _weigh(self) -> ir.Code:
        keys = [Local("key", NUMBER) for _ in self.highest]
        code: ir.Code = [
            ir.Assign(key, self.low.pure(written))
            for key, written in zip(keys, self.found.keys, strict=True)
        ]
        better: Expr = NO
        for key, high in reversed(list(zip(keys, self.highest, strict=True))):
            better = Cond(op("equal", key, high), better, op("less", high, key))
        level = all_of([op("equal", k, high) for k, high in zip(keys, self.highest, strict=True)])
        keep = [ir.Assign(best, p.local) for p, best in zip(self.picks, self.best, strict=True)]
        lead: ir.Code = [ir.Assign(self.ties, ONE), *map(ir.Assign, self.highest, keys), *keep]
        tie: ir.Code = [
            ir.Assign(self.ties, op("add", self.ties, ONE)),
            when(op("equal", op("random_below", self.ties), ZERO), *keep),
        ]
        is_first = op("equal", self.ties, ZERO)
        return [*code, ir.If([(op("or", is_first, better), lead), (level, tie)])]
