"""Marks in the log the blocks that a `say` stands in for, and the ends of rounds of the table."""

from __future__ import annotations

from collections.abc import Callable

from ...base.source import Span
from ...model.tree import For, If, Say, Sealed, Statement, Turns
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


def pause(after: Statement) -> ir.Instruction:
    """Marks that what follows is no part of the last player's go."""
    return ir.Traced([ir.Emit(ir.Notice("cue", after.span, ends=("pause",)), ())])


class Cues:
    """`blocks` has the start of the block that each `say ..., instead` stands in for."""

    def __init__(self) -> None:
        self.blocks: dict[Say, Span] = {}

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
