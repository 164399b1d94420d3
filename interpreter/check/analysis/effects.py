"""What a block reads, writes and waits for, counting the phases that it calls."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...base.source import Span
from ...model import tree
from ...model.copies import turned_over
from ...model.expr import (
    Call,
    Effect,
    Expr,
    Get,
    Let,
    Local,
    Loop,
    Op,
    Store,
    descend,
    free_locals,
    substitute,
)
from ...model.tree import Routine, Statement, expressions_in, statements_in

Cells = tuple[Store, tuple[Expr | None, ...]]  # None stands for any index


@dataclass
class Effects:
    """The cells that some code reads and writes, each with one place where it does."""

    reads: dict[Cells, Span] = field(default_factory=dict)
    writes: dict[Cells, Span] = field(default_factory=dict)
    interrupts: bool = False  # may wait for a player or for chance, or end the game

    @property
    def written(self) -> set[Store]:
        """The zones and variables that may change."""
        return {store for store, _ in self.writes}


def written_by(statement: Statement) -> list[Get]:
    match statement:
        case tree.Assign(target=Get() as cell) | tree.Shuffle(deck=cell):
            return [cell]
        case tree.Move() | tree.Draw():
            ends = (statement.source, statement.target)
            state = turned_over(statement.source.store, statement.target.store)
            return [*(e for e in ends if not e.store.unlimited), *(state.cells if state else ())]
    return []


def calls_in(body: list[Statement]) -> list[Call]:
    found = [part for part in expressions_in(body) if isinstance(part, Call)]
    for statement in statements_in(body):
        if isinstance(statement, tree.Draw) and (refill := statement.source.store.refills):
            found.append(Call(refill, statement.source.index, statement.span))
    return found


def bound_in(body: list[Statement]) -> set[Local]:
    """The locals that get their values inside this block."""
    bound: set[Local | None] = set()
    for statement in statements_in(body):
        match statement:
            case (
                tree.Assign(target=Local() as local)
                | tree.For(item=local)
                | tree.Sealed(seat=local)
            ):
                bound.add(local)
            case tree.Draw() | tree.Roll():
                bound.add(statement.into)
            case tree.Show():
                bound.add(statement.declares)
            case tree.Decide():
                bound.update(pick.local for action in statement.actions for pick in action.picks)
                bound.add(statement.race.seat if statement.race else None)
    for part in expressions_in(body):
        bound.add(
            part.local if isinstance(part, Let) else part.item if isinstance(part, Loop) else None
        )
    return {local for local in bound if local}


_INTERRUPTING = (tree.Decide, tree.Draw, tree.Roll, tree.Sealed, tree.EndGame, tree.Script)
_LARGEST_INDEX = 8  # a larger index expression is taken to be any index


class EffectFinder:
    """Works out effects, and remembers those of each routine."""

    def __init__(self) -> None:
        self.play: Routine | None = None  # the game ends when this routine does
        self._known: dict[Routine, Effects] = {}
        self._open: list[Routine] = []
        self._unsettled: list[Routine] = []  # worked out since the outermost open routine
        self._met_cycle = False

    def of_routine(self, routine: Routine) -> Effects:
        """The effects of a call, with indexes in terms of the routine's parameters."""
        if routine in self._known:
            self._met_cycle |= routine in self._open
            return self._known[routine]
        self._known[routine] = Effects()
        self._open.append(routine)
        self._known[routine] = self._of_body(routine)
        self._unsettled.append(self._open.pop())
        if not self._open:
            self._settle()
        return self._known[routine]

    def _of_body(self, routine: Routine) -> Effects:
        found = self.of_block(routine.body)
        found.interrupts |= routine is self.play
        return Effects(found.writes | found.reads) if routine.supposes else found

    def _settle(self) -> None:
        """A cycle's routines saw only part of each other's effects, so repeat until none grows."""
        unsettled, self._unsettled = self._unsettled, []
        while self._met_cycle:
            self._met_cycle = False
            for routine in unsettled:
                before, after = self._known[routine], self._of_body(routine)
                after.reads, after.writes = after.reads | before.reads, after.writes | before.writes
                self._met_cycle |= after != before
                self._known[routine] = after

    def interrupts(self, body: list[Statement]) -> bool:
        """Whether a block may wait for a player or for chance, or end the game."""
        if any(isinstance(statement, _INTERRUPTING) for statement in statements_in(body)):
            return True
        return any(self.of_routine(call.routine).interrupts for call in calls_in(body))

    def of_block(self, body: list[Statement]) -> Effects:
        """The effects of a block. An index that may vary within it is given as None."""
        found = _own_effects(body)
        for call in calls_in(body):
            inner = self.of_routine(call.routine)
            found.interrupts |= inner.interrupts
            given = dict(zip(call.routine.parameters, call.args, strict=False))
            for into, cells in ((found.reads, inner.reads), (found.writes, inner.writes)):
                for store, index in cells:
                    passed = tuple(part and substitute(part, given) for part in index)
                    into.setdefault((store, passed), call.span)
        bound, written = bound_in(body), found.written

        def steady(index: Expr | None) -> Expr | None:
            parts = list(descend(index)) if index else []
            for part in parts:
                unsteady = isinstance(part, Get) and (
                    part.store in written or part.store.visibility != "public"
                )
                if (
                    unsteady
                    or isinstance(part, Call | Effect)
                    or isinstance(part, Op)
                    and part.fault
                ):
                    return None
            small = index and len(parts) <= _LARGEST_INDEX
            return index if index and small and not free_locals(index) & bound else None

        reads, writes = (
            {(store, tuple(map(steady, index))): span for (store, index), span in cells.items()}
            for cells in (found.reads, found.writes)
        )
        return Effects(reads, writes, found.interrupts)


def _own_effects(body: list[Statement]) -> Effects:
    found = Effects()
    for statement in statements_in(body):
        found.interrupts |= isinstance(statement, _INTERRUPTING)
        for cell in written_by(statement):
            found.writes.setdefault((cell.store, cell.index), statement.span)
        for expression in statement.expressions():
            for part in descend(expression):
                if isinstance(part, Get):
                    found.reads.setdefault((part.store, part.index), statement.span)
    return found
