"""The lines and names of one C function."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from ...model.expr import Const, ConstantTable, Expr, Fault, Get, Local, Op, is_list
from ...model.operations.record import reused
from .lists import ListWriter
from .masks import MaskWriter
from .numbers import NumberWriter
from .shapes import Packing, Shape
from .unit import Array, Held, Unit

Made = TypeVar("Made")


class Writer:
    """Holds one C function as it is written. `numbers`, `lists` and `masks` write into it.

    They give values as C expressions that only read. Whatever acts or fails gets a line.
    """

    def __init__(self, unit: Unit) -> None:
        self.unit, self.shapes, self.program = unit, unit.shapes, unit.program
        self.declarations: list[str] = []
        self.lines: list[str] = []
        self.names: dict[Local, Held] = {}
        self._count = 0
        self.numbers, self.lists, self.masks = (
            NumberWriter(self),
            ListWriter(self),
            MaskWriter(self),
        )

    def line(self, text: str) -> None:
        """Adds a line."""
        self.lines.append(text)

    @contextmanager
    def under(self, heading: str) -> Iterator[None]:
        """Puts the lines of a `with` block in braces, after a heading."""
        self.line(f"{heading} {{")
        yield
        self.line("}")

    def aside(self, write: Callable[[], Made]) -> tuple[list[str], Made]:
        """Runs `write`, and gives the lines that it wrote without adding them."""
        outer, self.lines = self.lines, []
        made = write()
        inner, self.lines = self.lines, outer
        return inner, made

    def fresh(self) -> str:
        """A new name."""
        self._count += 1
        return f"v{self._count}"

    def variable(self, value: str, kind: str = "num") -> str:
        """Declares a variable of this C type, and gives its name."""
        self.line(f"{kind} {(name := self.fresh())} = {value};")
        return name

    def named(self, value: str, kind: str = "num") -> str:
        """The value as a name or a literal, so that using it twice works it out only once."""
        return value if value.isalnum() else self.variable(value, kind)

    def fail(self, fault: Fault | None, when: str = "1") -> None:
        """Stops the game if `when` holds. Without a fault, play falls back on Python."""
        self.line(f"if (RW_RARE({when})) rw_fail(m, {self.unit.fault(fault)});")

    @contextmanager
    def binding(self, local: Local, value: Held) -> Iterator[None]:
        """Lets a value stand for a local, for the length of a `with` block."""
        before = self.names.get(local)
        self.names[local] = value
        yield
        del self.names[local]
        if before is not None:
            self.names[local] = before

    def index(self, index: Expr, limit: int) -> str:
        """An index that is tested to lie below `limit`."""
        if isinstance(index, Const) and isinstance(index.value, int) and 0 <= index.value < limit:
            return str(int(index.value))
        return f"rw_index(m, {self.numbers.number(index)}, {limit})"

    def place(self, target: Local | Get) -> Held:
        """Where something is kept. It can be assigned to."""
        holder = target.store if isinstance(target, Get) else target
        if isinstance(target, Get):
            at = "0"
            for kind, index in zip(target.store.indexes, target.index, strict=True):
                size = len(kind.members)
                at = ("" if at == "0" else f"({at}) * {size} + ") + self.index(index, size)
            text = f"m->s.{self.unit.field(holder)}[{self.named(at) if holder.type.many else at}]"
        elif target in self.names:
            return self.names[target]
        elif target in self.program.slots:
            text = f"m->s.{self.unit.field(target)}[0]"
        else:
            return self.names.setdefault(target, self.declare(target))
        if holder.type.many and not self.shapes.holder(holder).packing:
            return Array(f"{text}.items", f"{text}.n", frozenset([holder]))
        return text

    def declare(self, local: Local) -> Held:
        """Declares a local that has no slot in the state."""
        name, shape = self.fresh(), self.shapes.holder(local)
        if local.type.many and shape.packing:
            self.declarations.append(f"{self.unit.bag(shape.packing)} {name} = {{0}};")
            return name
        self.declarations.append(f"num {name} = 0;")
        if local.type.many:
            return Array(self.unit.buffer(shape.room), name, frozenset([local]))
        return name

    def text_at(self, target: Local | Get) -> str:
        """`place`, for a number or a bag."""
        found = self.place(target)
        assert isinstance(found, str)
        return found

    def board(self, links: ConstantTable) -> str:
        """A board, as native/runtime/boards.h takes it."""
        return self.variable(f"{{{', '.join(self.unit.lists(links))}, {len(links.rows)}}}", "Board")

    def operands(self, expr: Op) -> list[str]:
        """An operation's arguments, as its template takes them."""
        found = [self.board(expr.table)] if expr.table else []
        for arg in expr.args:
            array = self.lists.array(arg) if is_list(arg) else None
            found.append(f"{array.items}, {array.length}" if array else self.numbers.number(arg))
        return found

    def templated(self, expr: Op, operands: list[str], out: str = "") -> str:
        """Writes an operation from the C template in its record."""
        template, failure = expr.operation.c, expr.operation.c_fails_if
        assert template, expr.name
        args = [
            self.named(x) if reused(template + failure, at) else x for at, x in enumerate(operands)
        ]
        spare = self.unit.buffer(4 * len(expr.table.rows)) if expr.table else "m->spare"
        names = {
            "out": out,
            "spare": spare,
            "work": self.unit.work,
            "fault": self.unit.fault(expr.fault),
        }
        if failure:
            self.fail(expr.fault, failure.format(*args, **names))
        text = template.format(*args, **names)
        acts = expr.operation.meaning is None or "{fault}" in template or "{spare}" in template
        return self.named(text) if acts and not out else text

    def empty_array(self, shape: Shape) -> Array:
        """A new array, with room for a list of this shape."""
        return Array(self.unit.buffer(shape.room), self.variable("0"))

    def empty_bag(self, packing: Packing) -> str:
        """A new variable that holds an empty bag."""
        return self.variable("{0}", self.unit.bag(packing))
