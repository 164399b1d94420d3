"""The lines and names of one C function."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from ...model.expr import Const, Expr, Fault, Get, Local, Store
from .shapes import Packing, Shape
from .unit import Unit

Made = TypeVar("Made")


@dataclass(frozen=True)
class Array:
    items: str
    length: str
    owners: frozenset[Local | Store] = frozenset()  # it changes if one of these is set


Held = str | Array  # a number or a bag is one C expression


class Writer(ABC):
    """Values come back as C expressions that only read. Whatever acts or fails gets a line."""

    def __init__(self, unit: Unit) -> None:
        self.unit, self.shapes, self.program = unit, unit.shapes, unit.program
        self.declarations: list[str] = []
        self.lines: list[str] = []
        self.names: dict[Local, Held] = {}
        self._count = 0

    @abstractmethod
    def number(self, expr: Expr) -> str: ...

    def line(self, text: str) -> None:
        self.lines.append(text)

    @contextmanager
    def under(self, heading: str) -> Iterator[None]:
        self.line(f"{heading} {{")
        yield
        self.line("}")

    def aside(self, write: Callable[[], Made]) -> tuple[list[str], Made]:
        """Keeps back the lines that something needs."""
        outer, self.lines = self.lines, []
        made = write()
        inner, self.lines = self.lines, outer
        return inner, made

    def fresh(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def variable(self, value: str, kind: str = "num") -> str:
        self.line(f"{kind} {(name := self.fresh())} = {value};")
        return name

    def named(self, value: str, kind: str = "num") -> str:
        """Something that is cheap to write twice."""
        return value if value.isalnum() else self.variable(value, kind)

    def fail(self, fault: Fault | None, when: str = "1") -> None:
        """With no fault to blame, the caller falls back on the Python back end."""
        self.line(f"if (RW_RARE({when})) rw_fail(m, {self.unit.fault(fault)});")

    @contextmanager
    def binding(self, local: Local, value: Held) -> Iterator[None]:
        before = self.names.get(local)
        self.names[local] = value
        yield
        del self.names[local]
        if before is not None:
            self.names[local] = before

    def index(self, index: Expr, limit: int) -> str:
        if isinstance(index, Const) and isinstance(index.value, int) and 0 <= index.value < limit:
            return str(int(index.value))
        return f"rw_index(m, {self.number(index)}, {limit})"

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
        name, shape = self.fresh(), self.shapes.holder(local)
        if local.type.many and shape.packing:
            self.declarations.append(f"{self.unit.bag(shape.packing)} {name} = {{0}};")
            return name
        self.declarations.append(f"num {name} = 0;")
        if local.type.many:
            return Array(self.unit.buffer(shape.room), name, frozenset([local]))
        return name

    def text_at(self, target: Local | Get) -> str:
        found = self.place(target)
        assert isinstance(found, str)
        return found

    def empty_array(self, shape: Shape) -> Array:
        return Array(self.unit.buffer(shape.room), self.variable("0"))

    def empty_bag(self, packing: Packing) -> str:
        return self.variable("{0}", self.unit.bag(packing))
