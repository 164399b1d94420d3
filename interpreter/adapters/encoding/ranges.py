"""Range analysis of a whole program, from which action ids are made."""

from __future__ import annotations

from collections.abc import Iterator

from ...base import limits
from ...compile import ir
from ...compile.optimise import ranges
from ...model.expr import Call, Const, Expr, Let, Local, Loop, Op, descend, is_filter
from ...model.operations.record import ANY, Range, Sublist
from ...model.tree import Routine

__all__ = ["ANY", "Range", "Ranges", "results"]


def results(function: ir.Function) -> list[Expr]:
    """All that a function may return."""
    steps = ir.instructions_in(function.code)
    return [step.value for step in steps if isinstance(step, ir.Return) and step.value]


class Ranges(ranges.Ranges):
    """Follows every assignment and call, taking each to be possible at any time."""

    def __init__(self, program: ir.Program) -> None:
        super().__init__(program.rules.checker.stores)
        self._picks: dict[Local | Routine, ir.Pick] = {}
        bindings = [pair for code in program.regions.values() for pair in _bindings(code)]
        for site in program.sites:
            if isinstance(site, ir.Question):
                self._picks |= {p.local: p for action in site.actions for p in action.picks}
            elif isinstance(site, ir.Chance):
                self.sources.setdefault(site.into, []).append(site.options)
        self.sources |= {local: results(pick.options) for local, pick in self._picks.items()}
        for function in program.functions:
            self.sources[function] = results(function)
            # A function sets a pick only to try out the pick's own options.
            bindings += [pair for pair in _bindings(function.code) if pair[0] not in self._picks]
        for local, source in bindings:
            self.sources.setdefault(local, []).append(source)

    def unchecked_length(self, expr: Expr) -> int:
        """Leaves some lists unbounded: a tighter bound would renumber a released game's actions."""
        match expr:
            case Op(name="repeat" | "walk" | "reach") | Loop(mode="flat"):
                return limits.LIST_LENGTH
            case Local() if pick := self._picks.get(expr):
                assigned = self.sources[expr][len(results(pick.options)) :]
                if expr not in self._lengths:
                    self._lengths[expr] = limits.LIST_LENGTH
                    most = self.of_holder(pick.high).high
                    self._lengths[expr] = max([most, *map(self.length, assigned)])
                return self._lengths[expr]
        return super().unchecked_length(expr)

    def values(self, lists: list[Expr], most: int) -> set[int] | None:
        """Every number that these lists may hold, or None if that may be more than `most`."""
        found: set[int] = set()
        for expr in lists:
            if written := _written_list(expr):
                found.update(written)
                continue
            low, high = self.of(expr)
            if high - low >= most:
                return None
            found.update(range(low, high + 1))
        return found if len(found) <= most else None


def _written_list(expr: Expr) -> tuple[int, ...]:
    """The constant list that this is a part of, if there is one. It may have wide gaps."""
    if isinstance(expr, Op) and isinstance(expr.operation.gives, Sublist):
        return _written_list(expr.operands[0])
    if is_filter(expr):
        return _written_list(expr.source)
    if isinstance(expr, Let):
        return _written_list(expr.body)
    return ranges.items_in(expr.value) if isinstance(expr, Const) else ()


def _bindings(code: ir.Code) -> Iterator[tuple[Local, Expr]]:
    for step in ir.instructions_in(code):
        if isinstance(step, ir.Assign) and isinstance(step.target, Local):
            yield step.target, step.value
        elif isinstance(step, ir.For):
            yield step.item, step.source
        for part in (part for whole in ir.expressions_of(step) for part in descend(whole)):
            if isinstance(part, Let):
                yield part.local, part.value
            elif isinstance(part, Loop):
                yield part.item, part.source
            elif isinstance(part, Call):
                yield from zip(part.routine.parameters, part.args, strict=True)
