"""Which phase leads to which, and to which ending."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ...base.source import Span
from ...check.context import Definition
from ...check.rulebook import Rules
from ...model.expr import Call, Const, descend
from ...model.tree import EndGame, Routine, statements_in


@dataclass(frozen=True)
class Step:
    """A place where a phase runs another, or ends the game."""

    target: Definition | str  # a phase, or the reason for an ending
    span: Span


def phase_graph(rules: Rules) -> dict[Definition, list[Step]]:
    """The phases that play can reach, in the order in which it first meets them."""
    checker = rules.checker
    owners = {r: d for d in checker.definitions for r in d.instances.values() if r}

    def steps(routine: Routine, layers: set[Routine]) -> Iterator[Step]:
        for statement in statements_in(routine.body):
            if isinstance(statement, EndGame) and isinstance(statement.reason, Const):
                assert isinstance(statement.reason.value, int)
                yield Step(checker.text.members[statement.reason.value].title, statement.span)
            parts = (part for whole in statement.expressions() for part in descend(whole))
            calls = [part for part in parts if isinstance(part, Call) and not part.routine.is_rule]
            for part in sorted(calls, key=lambda call: (call.span.end_line, call.span.end_column)):
                if part.routine in owners and not part.next_layer:
                    yield Step(owners[part.routine], part.span)
                elif part.routine not in layers and part.routine is not routine:
                    layers.add(part.routine)  # what lies under a `change` is the same phase
                    yield from steps(part.routine, layers)

    graph: dict[Definition, list[Step]] = {}

    def visit(definition: Definition) -> None:
        routines = [routine for routine in definition.instances.values() if routine]
        found = [step for routine in routines for step in steps(routine, {routine})]
        graph[definition] = list(dict.fromkeys(found))
        for step in found:
            if isinstance(step.target, Definition) and step.target not in graph:
                visit(step.target)

    for name in ("setup", "play"):
        if owners[rules.routines[name]] not in graph:
            visit(owners[rules.routines[name]])
    return graph
