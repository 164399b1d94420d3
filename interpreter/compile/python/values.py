"""Writes expressions as Python. Loops and anything that can fail get lines of their own.

The code holds only numbers and names made here; rulebook text stays in the table of constants.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ...base import limits
from ...model.expr import (
    YES,
    Call,
    Cond,
    Const,
    Expr,
    Fail,
    Fault,
    Get,
    Let,
    Local,
    Lookup,
    Loop,
    Op,
    children,
    is_filter,
    op,
    substitute,
)
from ...model.operations.record import reused
from .. import ir
from ..optimise.bounds import is_plain

_LARGEST = limits.LARGEST_NUMBER
_LONG_LIST = 24  # items; for a shorter list, a plain loop is quicker than a comprehension
_CHECKED_INLINE = ("add", "subtract", "multiply")


class ValueWriter:
    """Holds one Python function as it is written.

    In that code `s` is the list of slots, s[-1] gives random bits and s[-2] takes events.
    """

    def __init__(self, program: ir.Program, constants: dict[str, object]) -> None:
        self.program, self.constants = program, constants
        self.lines: list[str] = []
        self.called: set[ir.Function] = set()
        self._indent = 1
        self._names: dict[object, str] = {}

    def line(self, text: str) -> None:
        """Adds a line."""
        self.lines.append(" " * self._indent + text)

    @contextmanager
    def under(self, heading: str) -> Iterator[None]:
        """Indents the lines of a `with` block under a heading."""
        self.line(heading)
        self._indent += 1
        before = len(self.lines)
        yield
        if len(self.lines) == before:
            self.line("pass")
        self._indent -= 1

    def constant(self, value: object) -> str:
        """The name by which the code reads this value."""
        name = f"k{len(self.constants)}"
        self.constants[name] = value
        return name

    def temporary(self) -> str:
        """A new variable's name."""
        return self._names.setdefault(object(), f"v{len(self._names)}")

    def named(self, text: str) -> str:
        """The value as a name or a literal, so that using it twice works it out only once."""
        if text.isidentifier() or text.isdigit():
            return text
        self.line(f"{(name := self.temporary())} = {text}")
        return name

    def fail(self, fault: Fault) -> str:
        """The statement that stops the game with this fault."""
        return f"raise Halted({self.constant(fault)})"

    def guarded(self, text: str, fault: Fault | None, error: str = "Failed") -> str:
        """Works out `text`, and turns the exception `error` into the fault, if there is one."""
        if fault is None:
            return text
        self.line(f"try: {(name := self.temporary())} = {text}")
        self.line(f"except {error}: {self.fail(fault)} from None")
        return name

    def local(self, local: Local) -> str:
        """A local's slot if it has one, or else its variable."""
        slot = self.program.slots.get(local)
        return (
            self._names.setdefault(local, f"v{len(self._names)}") if slot is None else f"s[{slot}]"
        )

    def address(self, cell: Get) -> str:
        """The number of a cell's slot."""
        fixed, terms, stride = self.program.base[cell.store], [], cell.store.cells
        for kind, index in zip(cell.store.indexes, cell.index, strict=True):
            stride //= len(kind.members)
            if isinstance(index, Const) and isinstance(index.value, int):
                fixed += index.value * stride
            else:
                terms.append(self.value(index) + ("" if stride == 1 else f" * {stride}"))
        return " + ".join([str(fixed), *terms])

    def value(self, expr: Expr) -> str:
        """The Python expression for a value, after any lines that it needs."""
        match expr:
            case Const(value=tuple() as items):
                return self.constant(items) if items else "()"
            case Const(value=int(number)):
                return str(int(number)) if number >= 0 else f"({number})"
            case Const():
                return "None"
            case Local():
                return self.local(expr)
            case Get():
                return f"s[{self.address(expr)}]"
            case Lookup():
                if expr.table not in self._names:
                    self._names[expr.table] = self.constant(expr.table.rows)
                return f"{self._names[expr.table]}[{self.value(expr.index)}]"
            case Let():
                self.line(f"{self.local(expr.local)} = {self.value(expr.value)}")
                return self.value(expr.body)
            case Cond():
                return self._conditional(expr)
            case Loop():
                return self._loop(expr)
            case Call(routine=ir.Function() as function):
                self.called.add(function)
                return self.named(
                    f"f{function.number}({', '.join(['s', *map(self.value, expr.args)])})"
                )
            case Fail():
                self.line(self.fail(expr.fault))
                return "()"
            case Op(name="and" | "or"):
                return self._logic(expr)
            case Op():
                return self._operation(expr)
        raise AssertionError(expr)

    def _conditional(self, expr: Cond) -> str:
        test = self.value(expr.test)
        if is_flat(expr.then) and is_flat(expr.otherwise):
            return f"({self.value(expr.then)} if {test} else {self.value(expr.otherwise)})"
        result = self.temporary()
        for heading, way in ((f"if {test}:", expr.then), ("else:", expr.otherwise)):
            with self.under(heading):
                self.line(f"{result} = {self.value(way)}")
        return result

    def _logic(self, expr: Op) -> str:
        if all(map(is_flat, expr.args[1:])):
            return "(" + f" {expr.name} ".join(map(self.value, expr.args)) + ")"
        result = self.temporary()
        self.line(f"{result} = {self.value(expr.args[0])}")
        for arg in expr.args[1:]:
            with self.under(f"if {result}:" if expr.name == "and" else f"if not {result}:"):
                self.line(f"{result} = {self.value(arg)}")
        return result

    def _operation(self, expr: Op) -> str:
        match expr.name, expr.args:
            case "has", (Const(value=tuple() as items), sought):
                return f"({self.value(sought)} in {self.constant(frozenset(items))})"
            case "has", (Let() as named, sought):
                return self.value(Let(named.local, named.value, op("has", named.body, sought)))
            case "has", (Loop() as items, sought) if is_filter(items) and is_plain(items.test):
                # Only the item sought is tested.
                item = Local("sought", items.item.type)
                test = substitute(items.test, {items.item: item})
                found = op("and", op("has", items.source, item), test)
                if is_plain(sought) or is_plain(items.source):  # so faults keep their order
                    return self.value(Let(item, sought, found))
            case "equal", (Op(name="length", args=(listed,)), Const(value=0)):
                return f"(not {self.value(listed)})"
        args, template = [self.value(arg) for arg in expr.args], expr.operation.python
        if expr.table:
            args = [self.constant(expr.table.rows), *args]
        match expr.name, expr.fault:
            case "equal", _ if args[1] == "None":
                return f"({args[0]} {'is' if args[0][0].isalpha() else '=='} None)"
            case "make", _:
                return "(" + "".join(f"{arg}, " for arg in args) + ")"
            case "join", None:
                return f"({' + '.join(args)})"
            case _, None if template:
                given = (self.named(x) if reused(template, at) else x for at, x in enumerate(args))
                return template.format(*given)
            case name, Fault() as fault if name in _CHECKED_INLINE:
                return self._checked(self.named(template.format(*args)[1:-1]), fault)
            case "within", Fault() as fault:
                self.line(f"{(held := self.temporary())} = {args[0]}")
                is_sum = isinstance(expr.args[0], Op) and expr.args[0].name in _CHECKED_INLINE
                is_there = "" if is_sum else f"{held} is not None and "
                self.line(f"if {is_there}not {args[1]} <= {held} <= {args[2]}: {self.fail(fault)}")
                return held
            case "charge", Fault() as fault:
                work = f"s[{self.program.base[self.program.work]}]"
                self.line(f"{work} += {args[0]}")
                self.line(f"if {work} > {limits.WORK}: {self.fail(fault)}")
                return "0"
        return self.guarded(f"op_{expr.name}({', '.join(args)})", expr.fault)

    def _checked(self, name: str, fault: Fault) -> str:
        self.line(f"if not {-_LARGEST} <= {name} <= {_LARGEST}: {self.fail(fault)}")
        return name

    def _loop(self, loop: Loop) -> str:
        source, mode, result = self.value(loop.source), loop.mode, self.temporary()
        item, best = self.local(loop.item), self.temporary()
        fixed = loop.source.value if isinstance(loop.source, Const) else None
        is_long = isinstance(fixed, tuple) and len(fixed) >= _LONG_LIST
        if mode == "list" and is_long and is_flat(loop.test) and is_flat(loop.value):
            test, value = self.value(loop.test), self.value(loop.value)
            return self.named(f"tuple([{value} for {item} in {source} if {test}])")
        self.line(f"{result} = {'0' if mode in ('sum', 'count', 'any') else '[]'}")
        if mode in ("most", "least"):
            self.line(f"{best} = None")
        with self.under(f"for {item} in {source}:"):
            if loop.test != YES:
                self.line(f"if not {self.value(loop.test)}: continue")
            if mode in ("count", "any"):
                self.line(f"{result} += 1" if mode == "count" else f"{result} = 1; break")
            elif mode in ("most", "least"):
                key, better = self.named(self.value(loop.value)), ">" if mode == "most" else "<"
                self.line(f"if {key} == {best}: {result}.append({item})")
                self.line(
                    f"elif {best} is None or {key} {better} {best}: "
                    f"{best} = {key}; {result} = [{item}]"
                )
            elif mode in ("sum", "flat"):
                self.line(f"{result} += {self.value(loop.value)}")
                if mode == "flat" and loop.fault:
                    self.line(f"if len({result}) > {limits.LIST_LENGTH}: {self.fail(loop.fault)}")
            else:
                value = self.value(loop.value)
                self.line(f"{result}.append({value if mode == 'list' else f'({value}, {item})'})")
        if mode == "sum" and loop.fault:
            return self._checked(result, loop.fault)
        if mode in ("sum", "count", "any"):
            return result
        return f"by_key({result})" if mode == "sorted" else f"tuple({result})"


def is_flat(expr: Expr) -> bool:
    """Whether it is written without lines of its own."""
    if isinstance(expr, Let | Loop | Call | Fail):
        return False
    if isinstance(expr, Op) and (
        expr.fault or any(reused(expr.operation.python, at) for at in range(len(expr.args) + 1))
    ):
        return False
    return all(map(is_flat, children(expr)))
