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
)
from .. import ir

_LARGEST = limits.LARGEST_NUMBER
_LONG_LIST = 24  # from here on, a comprehension repays the cost of starting it
_INFIX = {"add": "+", "subtract": "-", "multiply": "*", "less": "<", "equal": "==", "same": "=="}
_TEMPLATES = {
    "not": "(not {0})",
    "length": "len({0})",
    "count_of": "{0}.count({1})",
    "has": "({1} in {0})",
    "sort": "tuple(sorted({0}))",
    "distinct": "tuple(fromkeys({0}))",
    "reverse": "{0}[::-1]",
    "random_below": "(s[-1]() * {0} >> 32)",
    "pick_some": "pick_some({0}, {1}, s[-1])",
    "pick_repeats": "pick_repeats({0}, {1}, s[-1])",
}
_SAFE_TEMPLATES = {"divide_down": "({0} // {1})", "modulo": "({0} % {1})", "at": "{0}[{1} - 1]"}


class ValueWriter:
    """`s` is the state's list. While code runs, s[-1] gives random bits and s[-2] takes events."""

    def __init__(self, program: ir.Program, constants: dict[str, object]) -> None:
        self.program, self.constants = program, constants
        self.lines: list[str] = []
        self.called: set[ir.Function] = set()
        self._indent = 1
        self._names: dict[object, str] = {}

    def line(self, text: str) -> None:
        self.lines.append(" " * self._indent + text)

    @contextmanager
    def under(self, heading: str) -> Iterator[None]:
        self.line(heading)
        self._indent += 1
        before = len(self.lines)
        yield
        if len(self.lines) == before:
            self.line("pass")
        self._indent -= 1

    def constant(self, value: object) -> str:
        name = f"k{len(self.constants)}"
        self.constants[name] = value
        return name

    def temporary(self) -> str:
        return self._names.setdefault(object(), f"v{len(self._names)}")

    def named(self, text: str) -> str:
        """Something that is cheap to write twice."""
        if text.isidentifier() or text.isdigit():
            return text
        self.line(f"{(name := self.temporary())} = {text}")
        return name

    def fail(self, fault: Fault) -> str:
        return f"raise Halted({self.constant(fault)})"

    def guarded(self, text: str, fault: Fault | None, error: str = "Failed") -> str:
        if fault is None:
            return text
        self.line(f"try: {(name := self.temporary())} = {text}")
        self.line(f"except {error}: {self.fail(fault)} from None")
        return name

    def local(self, local: Local) -> str:
        slot = self.program.slots.get(local)
        return (
            self._names.setdefault(local, f"v{len(self._names)}") if slot is None else f"s[{slot}]"
        )

    def address(self, cell: Get) -> str:
        fixed, terms, stride = self.program.base[cell.store], [], cell.store.cells
        for kind, index in zip(cell.store.indexes, cell.index, strict=True):
            stride //= len(kind.members)
            if isinstance(index, Const) and isinstance(index.value, int):
                fixed += index.value * stride
            else:
                terms.append(self.value(index) + ("" if stride == 1 else f" * {stride}"))
        return " + ".join([str(fixed), *terms])

    def value(self, expr: Expr) -> str:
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
        name, fault = expr.name, expr.fault
        if (
            name == "has"
            and isinstance(items := expr.args[0], Const)
            and isinstance(items.value, tuple)
        ):
            return f"({self.value(expr.args[1])} in {self.constant(frozenset(items.value))})"
        match name, expr.args:
            case "equal", (Op(name="length", args=(listed,)), Const(value=0)):
                return f"(not {self.value(listed)})"
        args = [self.value(arg) for arg in expr.args]
        if name == "equal" and args[1] == "None":
            return f"({args[0]} {'is' if args[0][0].isalpha() else '=='} None)"
        if name == "make":
            return "(" + "".join(f"{arg}, " for arg in args) + ")"
        if name in _TEMPLATES:
            return _TEMPLATES[name].format(*args)
        if name == "drop":
            whole, place = map(self.named, args)
            return f"({whole}[:{place} - 1] + {whole}[{place}:])"
        if name in ("least", "greatest"):
            left, right = map(self.named, args)
            return f"({left} if {left} {'<' if name == 'least' else '>'} {right} else {right})"
        if fault is None:
            if name in _INFIX or name == "join":
                return "(" + f" {_INFIX.get(name, '+')} ".join(args) + ")"
            if name in _SAFE_TEMPLATES:
                return _SAFE_TEMPLATES[name].format(*args)
        elif name in _INFIX:
            return self._within(
                self.named(f" {_INFIX[name]} ".join(args)), -_LARGEST, _LARGEST, fault
            )
        elif name == "within":
            self.line(f"{(held := self.temporary())} = {args[0]}")
            is_sum = isinstance(expr.args[0], Op) and expr.args[0].name in _INFIX
            is_there = "" if is_sum else f"{held} is not None and "
            self.line(f"if {is_there}not {args[1]} <= {held} <= {args[2]}: {self.fail(fault)}")
            return held
        elif name == "charge":
            work = f"s[{self.program.base[self.program.work]}]"
            self.line(f"{work} += {args[0]}")
            self.line(f"if {work} > {limits.WORK}: {self.fail(fault)}")
            return "0"
        links = [self.constant(expr.table.rows)] if expr.table else []
        return self.guarded(f"op_{name}({', '.join([*links, *args])})", fault)

    def _within(self, name: str, low: int, high: int, fault: Fault) -> str:
        self.line(f"if not {low} <= {name} <= {high}: {self.fail(fault)}")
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
            return self._within(result, -_LARGEST, _LARGEST, loop.fault)
        if mode in ("sum", "count", "any"):
            return result
        return f"by_key({result})" if mode == "sorted" else f"tuple({result})"


def is_flat(expr: Expr) -> bool:
    """Whether it is written without lines of its own."""
    if isinstance(expr, Let | Loop | Call | Fail):
        return False
    if isinstance(expr, Op) and (expr.fault or expr.name in ("least", "greatest", "drop")):
        return False
    return all(map(is_flat, children(expr)))
