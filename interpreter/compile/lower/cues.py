"""Marks in the log the blocks that a `say` stands in for, and the turns that players take."""

from __future__ import annotations

from collections.abc import Callable

from ...base.source import Span
from ...check.analysis.effects import calls_in
from ...model.expr import Expr, Local
from ...model.tree import (
    Decide,
    For,
    If,
    Routine,
    Say,
    Sealed,
    Statement,
    Turns,
    statements_in,
)
from .. import ir

Emit = Callable[[ir.Instruction], None]


def _lines(statement: Statement) -> list[Say] | None:
    """The `say` lines of a statement that does nothing else, such as an `if` among wordings."""
    if isinstance(statement, Say):
        return [statement]
    if not isinstance(statement, If):
        return None
    inside = [_lines(part) for block in statement.blocks() for part in block]
    return None if None in inside else [line for lines in inside for line in lines or ()]


def goes_round(statement: Statement) -> bool:
    """Whether it gives each of some players a go."""
    if isinstance(statement, For):
        return statement.item.type.kind.is_player
    return isinstance(statement, Turns) or (isinstance(statement, Sealed) and not statement.alone)


def _asks(body: list[Statement], seen: set[Routine]) -> bool:
    """Whether a player may have something to decide in it, or in a phase not yet `seen`."""
    if any(isinstance(statement, Decide) for statement in statements_in(body)):
        return True
    called = {call.routine for call in calls_in(body)} - seen
    seen |= called
    return any(_asks(routine.body, seen) for routine in called)


def pause(after: Statement) -> ir.Instruction:
    """Marks that what follows is no part of the last player's go."""
    return ir.Traced([ir.Emit(ir.Notice("cue", after.span, ends=("pause",)), ())])


def turn(first: Statement, seat: Expr) -> ir.Instruction:
    """Marks the start of a player's go."""
    return ir.Traced([ir.Emit(ir.Notice("cue", first.span, ends=("turn",)), (seat,))])


class Cues:
    """`blocks` has the start of the block that each `say ..., instead` stands in for.

    `turns` has the statements with which a go starts, and whose go it is.
    """

    def __init__(self) -> None:
        self.blocks: dict[Say, Span] = {}
        self.noted: dict[Local, Span] = {}  # where a name was given to all of a secret pile
        self.turns: dict[Statement, Local] = {}

    def note_turns(self, loop: Statement) -> None:
        """Finds where each go of a loop over players starts. A deal has no goes."""
        if isinstance(loop, For):
            seat, go = loop.item, loop.body
        elif isinstance(loop, Turns) and isinstance(loop.start.target, Local):
            seat, go = loop.start.target, loop.body[loop.body.index(loop.start) + 1 :]
        else:
            return
        if seat.type.kind.is_player and not seat.secret and _asks(go, set()):
            self.turns[go[0]] = seat

    def open(self, body: list[Statement], answers: bool, emit: Emit) -> Statement | None:
        """Marks a block's start if need be, and gives the statement after which to close it."""
        last = None
        for statement in body:
            for line in _lines(statement) or ():
                # An outer block is lowered first, and so keeps the lines in its `if`.
                if line.instead and self.blocks.setdefault(line, body[0].span) is body[0].span:
                    last = statement
        if last:
            emit(_cue(body, "open", *["answers"] * answers))
        return last

    def close(self, body: list[Statement], emit: Emit) -> None:
        """Marks that nothing more will stand in for the block."""
        emit(_cue(body, "close"))


def _cue(body: list[Statement], *what: str) -> ir.Instruction:
    return ir.Traced([ir.Emit(ir.Notice("cue", body[0].span, ends=what), ())])
