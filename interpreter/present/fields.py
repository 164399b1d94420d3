"""Works out, on the game's side of a connection, what a form may offer next."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from ..base import limits
from ..compile import ir
from ..machine.data import (
    ActionData,
    Item,
    Value,
)
from ..machine.decisions.answers import read_action
from ..machine.decisions.decision import Decision
from ..machine.decisions.solver import Items
from ..machine.errors import GameFault, IllegalMove
from ..machine.internal import question_of, solver_of
from ..machine.values import decode, encode
from ..model.expr import Local
from ..model.operations import without
from .data import Field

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


def address_reasons(decision: Decision, actions: list[ActionData]) -> None:
    """Puts "you" for the rulebook's name for the chooser, in each reason why an action is out."""
    chooser = question_of(decision).written.seat
    for action in actions:
        if action["blocked_by"] and isinstance(chooser, Local):
            name = rf"(?<![\w.]){re.escape(chooser.name)}\b"
            action["blocked_by"] = re.sub(name, "you", action["blocked_by"])


def _problem(
    decision: Decision, partial: Mapping[str, Value], field: Field, chosen: Sequence[Item]
) -> str | None:
    try:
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
        self.field["whole"] = None if chosen else self._whole()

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
