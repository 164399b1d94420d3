"""Python code that reports events, and notes which of some stores' slots it uses."""

from __future__ import annotations

from ...model.expr import Call, Get, Local, Op, Store
from .. import ir
from .code import CodeWriter, PythonCode

USED = -3  # the slot for a Used, just before those for events and random bits


class Used(dict[int, int]):
    """The numbers of the slots that were read or written. Looking one up adds it."""

    __slots__ = ("looks",)

    def __init__(self) -> None:
        self.looks: set[int] = set()  # all but the piles only counted, drawn from or added to

    def look(self, slot: int) -> int:
        """Adds a slot whose very contents were used."""
        self.looks.add(slot)
        self[slot] = slot
        return slot

    def __missing__(self, slot: int) -> int:
        self[slot] = slot
        return slot


class WatchedCode(PythonCode):
    """As `traced` code, but it tests no invariants and marks no blocks as run."""

    def __init__(self, program: ir.Program, watched: set[Store], counted: set[Store]) -> None:
        """Reading only the size of one of the `counted` stores is not a use of it."""
        super().__init__(program, "traced")
        self.watched, self.counted = watched, counted
        self.drawn = {s.into for s in program.sites if isinstance(s, ir.Chance) and s.is_plain_draw}

    def writer(self) -> CodeWriter:
        """See `PythonCode.writer`."""
        return _Watcher(self, self._globals)


class _Watcher(CodeWriter):
    def __init__(self, code: WatchedCode, constants: dict[str, object]) -> None:
        super().__init__(code.program, constants, "traced")
        self._watched, self._counted = code.watched, code.counted
        self._drawn = code.drawn
        self._blind: Get | None = None  # a pile that is about to be used without a look

    def address(self, cell: Get) -> str:
        is_blind, self._blind = cell is self._blind, None
        at = super().address(cell)
        if cell.store not in self._watched:
            return at
        return f"s[{USED}][{at}]" if is_blind else f"s[{USED}].look({at})"

    def _operation(self, expr: Op) -> str:
        match expr:
            case Op(name="length", args=(Get() as cell,)) if cell.store in self._counted:
                return f"len(s[{super().address(cell)}])"
            case Op(name="length", args=(Get() as cell,)):
                self._blind = cell
                return f"len(s[{self.address(cell)}])"
            case Op(name="equal", args=(Op(name="length", args=(Get(),)) as size, other)):
                return f"({self.value(size)} == {self.value(other)})"
        return super()._operation(expr)

    def _instruction(self, step: ir.Instruction) -> None:
        match step:
            case ir.Do(value=Call() as c) if c.routine is self.program.named.get("invariants"):
                pass
            case ir.Visit():
                pass
            case (
                ir.Add(pieces=Op(name="make", args=(piece,)))
                | ir.Remove(pieces=Op(name="make", args=(piece,)))
            ) if isinstance(piece, Local) and piece in self._drawn:
                self._blind = step.pile
                super()._instruction(step)
            case _:
                super()._instruction(step)
