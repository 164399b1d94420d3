"""Works out, on the game's side of a connection, what a form may offer next."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice

from ...base import limits
from ...compile import ir
from ...machine.data import ActionData, Item, Value
from ...machine.decisions.answers import read_action
from ...machine.decisions.decision import Decision
from ...machine.decisions.solver import Items
from ...machine.errors import GameFault, IllegalMove, UnmetCondition
from ...machine.internal import question_of, solver_of
from ...machine.values import decode, encode
from ...model.operations import without
from ..data import Field
from . import reasons

FEW = 12  # so few legal selections are listed, and not gathered piece by piece
_TRIES = 150  # selections looked at before a piece is assumed to be addable


def next_field(
    decision: Decision, partial: Mapping[str, Value], chosen: Sequence[Item] = ()
) -> Field | None:
    """The parameter after those in `partial`, with `chosen` gathered for it. None if complete."""
    parameter = decision.parameter(partial)
    if parameter is None:
        return None
    field = Field(
        name=parameter.name,
        form=parameter.form,
        kind=parameter.kind,
        options=list(parameter.options),
        low=parameter.low,
        high=parameter.high,
        whole=None,
        addable=list(parameter.options),
        problem=None,
    )
    if parameter.labels:
        field["labels"] = list(parameter.labels)
    if parameter.is_typed:
        field["longest_word"] = limits.TYPED_WORD
    if parameter.form != "one":
        site = question_of(decision)
        action = read_action(site, partial)[0] if decision.is_menu else site.actions[0]
        place = [pick.written.local.name for pick in action.picks].index(parameter.name)
        _Selection(decision, action.picks[place:], field).complete(chosen)
        field["problem"] = _problem(decision, partial, field, chosen)
    return field


def is_vast(decision: Decision) -> bool:
    """Whether it is a large split, which would be slow to go through a piece at a time."""
    if decision.is_menu or decision.may_pass:
        return False
    parameter = decision.parameter()
    return parameter is not None and parameter.high > 4 * FEW and len(set(parameter.options)) > 1


def annotate(decision: Decision, actions: list[ActionData]) -> None:
    """Adds what a form shows of each action: why it is out, or that it has only one option."""
    for data, action in zip(actions, question_of(decision).actions, strict=False):
        if not (action.written.body or action.picks):
            data["idle"] = True
        with suppress(GameFault):  # it will be met again, if the player goes that way
            if data["blocked_by"]:
                data["blocked_by"] = reasons.UNEXPLAINED
                data["blocked_by"] = reasons.obstacle(decision, action)
            elif sole := _sole_option(decision, action.picks):
                data["sole"] = sole


def _sole_option(decision: Decision, picks: list[ir.Pick]) -> tuple[str, Item] | None:
    if [pick.written.form for pick in picks] != ["one"] or picks[0].written.is_typed:
        return None
    solver, holds = solver_of(decision), picks[0].local.type
    legal = list(islice((x for x in solver.ask(picks[0].options) if solver.accepts(picks, x)), 2))
    return (holds.kind.name, encode(legal[0], holds)) if len(legal) == 1 else None


@contextmanager
def refusals_in_words(decision: Decision) -> Iterator[None]:
    """Rewords a refusal that would quote one of this decision's conditions."""
    try:
        yield
    except UnmetCondition as error:
        raise IllegalMove(reasons.unmet(decision, error.span)) from None


def _problem(
    decision: Decision, partial: Mapping[str, Value], field: Field, chosen: Sequence[Item]
) -> str | None:
    try:
        with refusals_in_words(decision):
            decision.parameter({**partial, field["name"]: list(chosen)})
    except IllegalMove as error:
        return str(error)
    return None


class _Selection:
    """People choose pieces in any order, so this looks for any legal selection that holds them."""

    def __init__(self, decision: Decision, picks: list[ir.Pick], field: Field) -> None:
        self.decision, self.picks, self.field = decision, picks, field
        self.type = picks[0].written.local.type
        self.options: Items = tuple(solver_of(decision).ask(picks[0].options))

    def complete(self, names: Sequence[Item]) -> None:
        read = [decode(name, self.type.kind) for name in names]
        chosen = tuple(item for item in read if item is not None and item in self.options)
        if len(chosen) < len(names) or len(chosen) > self.field["high"]:
            raise IllegalMove("There are not so many of those to choose.")
        addable = [x for x in self._spare(chosen) if self._leads_on(self._with(chosen, x))]
        self.field["addable"] = encode(tuple(addable), self.type)
        barred = [x for x in dict.fromkeys(self.options) if x not in addable]
        names = encode(tuple(barred), self.type)
        self.field["barred"] = [
            (n, self._bar(chosen, x)) for n, x in zip(names, barred, strict=True)
        ]
        self.field["whole"] = None if chosen else self._whole()

    def _bar(self, chosen: Items, item: int) -> str:
        """Why a piece cannot join those chosen."""
        solver, pick = solver_of(self.decision), self.picks[0]
        if len(chosen) >= self.field["high"]:
            return f"You have chosen {len(chosen):,}, which is the most."
        if item not in self._spare(chosen):
            is_single = self.options.count(item) == 1
            return f"You have chosen {'that already' if is_single else 'all of those'}."
        solver.slots[solver.where[pick.local]] = self._with(chosen, item)
        failed = next((span for span, test in pick.conditions if not solver.ask(test)), None)
        return reasons.unmet(self.decision, failed) if failed else reasons.UNEXPLAINED

    def _whole(self) -> list[list[Item]] | None:
        if self.field["high"] > 4 * FEW:
            return None
        try:
            selections = solver_of(self.decision).selections(self.picks[0], (), limit=_TRIES)
            legal = (s for s in selections if solver_of(self.decision).accepts(self.picks, s))
            found = list(islice(legal, FEW + 1))
        except GameFault:
            return None
        found.sort(key=lambda selection: not selection)  # "none" reads best at the end
        return [encode(s, self.type) for s in found] if len(found) <= FEW else None

    def _spare(self, chosen: Items) -> list[int]:
        if len(chosen) >= self.field["high"]:
            return []
        left = self.options if self.field["form"] == "split" else without(self.options, chosen)
        return list(dict.fromkeys(left))

    def _with(self, chosen: Items, item: int) -> Items:
        return (*chosen, item) if self.field["form"] == "order" else tuple(sorted((*chosen, item)))

    def _leads_on(self, start: Items) -> bool:
        decision, pick = self.decision, self.picks[0]
        waiting, seen = [start], {start}
        for _ in range(_TRIES if self.field["low"] - len(start) < _TRIES // 4 else 1):
            chosen = waiting.pop()
            solver_of(decision).slots[solver_of(decision).where[pick.local]] = chosen
            if solver_of(decision).ask(pick.viable):
                if len(chosen) >= self.field["low"] and solver_of(decision).accepts(
                    self.picks, chosen
                ):
                    return True
                larger = [self._with(chosen, item) for item in self._spare(chosen)]
                waiting += [selection for selection in larger if selection not in seen]
                seen.update(larger)
            if not waiting:
                return False
        return True
