"""Python code that reports events, and notes which of some stores' slots it uses."""

from __future__ import annotations

from ...model.expr import Call, Get, Op, Store
from .. import ir
from .code import CodeWriter, PythonCode

USED = -3  # the slot for a Used, just before those for events and random bits


class Used(dict[int, int]):
    """The numbers of the slots that were read or written. Looking one up adds it."""

    def __missing__(self, slot: int) -> int:
        self[slot] = slot
        return slot


class WatchedCode(PythonCode):
    """As `traced` code, but it tests no invariants and marks no blocks as run."""

    def __init__(self, program: ir.Program, watched: set[Store], counted: set[Store]) -> None:
        """Reading only the size of one of the `counted` stores is not a use of it."""
        super().__init__(program, "traced")
        self.watched, self.counted = watched, counted

    def writer(self) -> CodeWriter:
        """See `PythonCode.writer`."""
        return _Watcher(self, self._globals)


class _Watcher(CodeWriter):
    def __init__(self, code: WatchedCode, constants: dict[str, object]) -> None:
        super().__init__(code.program, constants, "traced")
        self._watched, self._counted = code.watched, code.counted

    def address(self, cell: Get) -> str:
        at = super().address(cell)
        return f"s[{USED}][{at}]" if cell.store in self._watched else at

    def _operation(self, expr: Op) -> str:
        match expr:
            case Op(name="length", args=(Get() as cell,)) if cell.store in self._counted:
                return f"len(s[{super().address(cell)}])"
            case Op(name="equal", args=(Op(name="length", args=(Get(),)) as size, other)):
                return f"({self.value(size)} == {self.value(other)})"
        return super()._operation(expr)

    def _instruction(self, step: ir.Instruction) -> None:
        match step:
            case ir.Do(value=Call() as c) if c.routine is self.program.named.get("invariants"):
                pass
            case ir.Visit():
                pass
            case _:
                super()._instruction(step)
