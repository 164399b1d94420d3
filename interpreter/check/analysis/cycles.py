"""Finds rules and phases that call themselves, which they may only do up to a declared bound."""

from __future__ import annotations

from collections.abc import Callable

from ...base.diagnostics import Diagnostic
from ...model.expr import Call
from ...model.tree import Routine, VoteCount, statements_in
from .effects import calls_in

Graph = dict[Routine, list[Call]]


def call_graph(roots: list[Routine]) -> Graph:
    graph: Graph = {}
    waiting = list(roots)
    while waiting:
        routine = waiting.pop()
        if routine not in graph:
            graph[routine] = calls_in(routine.body)
            waiting += (call.routine for call in graph[routine])
    return graph


def cycles(graph: Graph, follow: Callable[[Call], bool] = lambda call: True) -> list[list[Routine]]:
    """Groups of routines that can all reach one another (Tarjan's algorithm)."""
    order: dict[Routine, int] = {}
    lowest: dict[Routine, int] = {}  # holds exactly the routines on the stack
    stack: list[Routine] = []
    found: list[list[Routine]] = []

    def visit(routine: Routine) -> None:
        order[routine] = lowest[routine] = len(order)
        start = len(stack)
        stack.append(routine)
        callees = [call.routine for call in graph[routine] if follow(call)]
        for callee in callees:
            if callee not in order:
                visit(callee)
            if callee in lowest:
                lowest[routine] = min(lowest[routine], lowest[callee])
        if lowest[routine] == order[routine]:
            group, stack[start:] = stack[start:], []
            for member in group:
                del lowest[member]
            if len(group) > 1 or routine in callees:
                found.append(group)

    for routine in graph:
        if routine not in order:
            visit(routine)
    return found


def _is_bounded(call: Call) -> bool:
    return call.next_layer or (call.routine.nests is not None and not call.routine.layered)


def unbounded_cycles(graph: Graph) -> list[Diagnostic]:
    found = []
    for group in cycles(graph, lambda call: not _is_bounded(call)):
        first = group[0]
        back = next(call for routine in group for call in graph[routine] if call.routine is first)
        others = [name for name in dict.fromkeys(r.name for r in group) if name != first.name]
        through = f", through `{'`, `'.join(others)}`" if others else ""
        hint = f"Use a loop, or bound it: add `nests up to 8` to the declaration of `{first.name}`."
        found.append(
            Diagnostic("call-cycle", f"`{first.name}` calls itself{through}.", hint, back.span)
        )
    for group in cycles(graph, lambda call: not call.next_layer):
        for statement in (part for routine in group for part in statements_in(routine.body)):
            if isinstance(statement, VoteCount) and not statement.added:
                message = "This vote is in a phase that nests, so an inner vote would overwrite it."
                hint = "Hold the vote in a phase of its own, and return its result."
                found.append(Diagnostic("bad-vote", message, hint, statement.span))
    return found
