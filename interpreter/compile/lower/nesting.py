"""Bounded nesting: a routine that calls itself is copied for each depth, and needs no stack."""

from __future__ import annotations

from ...check.analysis import cycles
from ...model.expr import Call
from ...model.tree import Routine

Depths = tuple[tuple[Routine, int], ...]


class Nesting:
    """Tracks the depth of routines that call themselves, directly or not."""

    def __init__(self, graph: cycles.Graph) -> None:
        self._groups = {routine: group for group in cycles.cycles(graph) for routine in group}

    def in_cycle(self, routine: Routine) -> bool:
        """Whether the routine may call itself."""
        return routine in self._groups

    def enter(self, call: Call, depths: Depths) -> Depths | None:
        """How deep each routine of the callee's cycle is after this call; None past a bound."""
        callee, counts = call.routine, dict(depths)
        if callee.nests is not None:
            starts_afresh = callee.layered and not call.next_layer
            counts[callee] = 1 if starts_afresh else counts.get(callee, 0) + 1
            if counts[callee] > callee.nests:
                return None
        return tuple(
            (member, counts[member]) for member in self._groups.get(callee, ()) if member in counts
        )
