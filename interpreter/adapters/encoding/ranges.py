"""The least and greatest value of a number, worked out before play.

Every assignment is taken to be possible at any time, and whatever feeds on itself is unbounded.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...base import limits
from ...compile import ir
from ...compile.optimise.bounds import Bounds
from ...model.expr import Call, Cond, Const, Expr, Fail, Get, Let, Local, Lookup, Loop, Op, descend
from ...model.types import Datum

_DEEPEST = 100  # locals that are followed, one from another
_KEEP_ITEMS = ("without", "common", "distinct", "sort", "reverse", "rotate", "take", "drop")
_GIVE_ITEMS = (*_KEEP_ITEMS, "at", "lowest", "highest", "present", "within", "repeat")
_TESTS = ("equal", "less", "not", "and", "or", "same", "has")


class Range(NamedTuple):
    low: int
    high: int  # below `low` if there is no value at all


ANY = Range(-limits.LARGEST_NUMBER - 1, limits.LARGEST_NUMBER)


def _around(numbers: Iterable[int]) -> Range:
    found = list(numbers)
    return Range(
        max(min(found, default=ANY.high), ANY.low), min(max(found, default=ANY.low), ANY.high)
    )


def _union(ranges: Iterable[Range]) -> Range:
    return _around(end for part in ranges if part.low <= part.high for end in part)


def _items(datum: Datum) -> tuple[int, ...]:
    return datum if isinstance(datum, tuple) else () if datum is None else (datum,)


def results(function: ir.Function) -> list[Expr]:
    steps = ir.instructions_in(function.code)
    return [step.value for step in steps if isinstance(step, ir.Return) and step.value]


class Ranges:
    def __init__(self, program: ir.Program) -> None:
        self._bounds = Bounds(program.rules.checker.stores)
        self._sources: dict[Local, list[Expr]] = defaultdict(list)  # its value, or a list with it
        self._ranges: dict[object, Range] = {}
        self._lengths: dict[object, int] = {}
        self._depth = 0
        self._picks: dict[Local, ir.Pick] = {}
        for site in program.sites:
            if isinstance(site, ir.Question):
                self._picks |= {p.local: p for action in site.actions for p in action.picks}
            elif isinstance(site, ir.Chance):
                self._sources[site.into].append(site.options)
        for code in program.regions.values():
            for local, source in _bindings(code):
                self._sources[local].append(source)
        for function in program.functions:
            for local, source in _bindings(function.code):
                if local not in self._picks:  # a function only tries out a pick's own options
                    self._sources[local].append(source)

    def of(self, expr: Expr) -> Range:
        """Of a number, or of a list's items."""
        match expr:
            case Const():
                return _around(_items(expr.value))
            case Get():
                return Range(*expr.store.bounds) if expr.store.bounds else ANY
            case Lookup():
                return _around(item for row in expr.table.rows for item in _items(row))
            case Local():
                offered = results(self._picks[expr].options) if expr in self._picks else []
                return self._of_any(expr, [*offered, *self._sources[expr]])
            case Call(routine=ir.Function() as function):
                return self.of_function(function)
            case Cond():
                return _union([self.of(expr.then), self.of(expr.otherwise)])
            case Let():
                return self.of(expr.body)
            case Loop():
                return self._of_loop(expr)
            case Op():
                return self._of_operation(expr)
            case Fail():
                return _around(())
        return ANY

    def of_function(self, function: ir.Function) -> Range:
        return self._of_any(function, results(function))

    def _of_any(self, holder: object, sources: list[Expr]) -> Range:
        if holder not in self._ranges:
            self._ranges[holder] = ANY
            if sources and self._depth < _DEEPEST:
                self._depth += 1
                self._ranges[holder] = _union([self.of(source) for source in sources])
                self._depth -= 1
        return self._ranges[holder]

    def _of_loop(self, loop: Loop) -> Range:
        if loop.mode in ("count", "any"):
            return Range(0, 1 if loop.mode == "any" else self.length(loop.source))
        if loop.mode == "sum":
            return _around([0, *(end * self.length(loop.source) for end in self.of(loop.value))])
        return self.of(loop.value if loop.mode in ("list", "flat") else loop.source)

    def _of_operation(self, expr: Op) -> Range:
        if expr.name in _TESTS:
            return Range(0, 1)
        if expr.name in ("length", "count_of", "position"):
            return Range(0, self.length(expr.args[0]))
        if expr.name in _GIVE_ITEMS:
            return self.of(expr.args[0])
        parts = [self.of(arg) for arg in expr.args]
        match expr.name, parts:
            case "make" | "join", _:
                return _union(parts)
            case "least" | "greatest", _:
                choose = min if expr.name == "least" else max
                return Range(choose(p.low for p in parts), choose(p.high for p in parts))
            case "span", [a, b]:
                return Range(a.low, b.high)
            case "add", [a, b]:
                return _around([a.low + b.low, a.high + b.high])
            case "subtract", [a, b]:
                return _around([a.low - b.high, a.high - b.low])
            case "multiply", [a, b]:
                return _around(x * y for x in a for y in b)
            case "divide_down", [a, b] if min(b) > 0:
                return _around(x // y for x in a for y in b)
            case "divide_up", [a, b] if min(b) > 0:
                return _around(-(-x // y) for x in a for y in b)
            case "modulo", [_, b] if min(b) > 0:
                return Range(0, max(b) - 1)
        return ANY

    def length(self, expr: Expr) -> int:
        """The most items in a list."""
        match expr:
            case Local() if expr in self._picks:
                return self._longest(expr, self._sources[expr], self._picks[expr].high)
            case Local():
                return self._longest(expr, self._sources[expr])
            case Call(routine=ir.Function() as function):
                return self._longest(function, results(function))
            case Cond():
                return max(self.length(expr.then), self.length(expr.otherwise))
            case Let():
                return self.length(expr.body)
            case Loop() if expr.mode != "flat":
                return self.length(expr.source)
            case Op(name="span"):
                low, high = self.of(expr)
                return min(max(high - low + 1, 0), limits.LIST_LENGTH)
            case Op(name="join"):
                return min(sum(map(self.length, expr.args)), limits.LIST_LENGTH)
            case Op() if expr.name in _KEEP_ITEMS:
                return self.length(expr.args[0])
        return self._bounds.length(expr)

    def _longest(self, holder: object, sources: list[Expr], size: ir.Function | None = None) -> int:
        if holder not in self._lengths:
            self._lengths[holder] = limits.LIST_LENGTH
            if (sources or size) and self._depth < _DEEPEST:
                self._depth += 1
                lengths = [self.of_function(size).high if size else 0, *map(self.length, sources)]
                self._lengths[holder] = min(max(lengths), limits.LIST_LENGTH)
                self._depth -= 1
        return self._lengths[holder]

    def values(self, lists: list[Expr], most: int) -> set[int] | None:
        """Every number that these lists may hold, or None if that may be more than `most`."""
        found: set[int] = set()
        for expr in lists:
            if written := _written_list(expr):
                found.update(written)
                continue
            low, high = self.of(expr)
            if high - low >= most:
                return None
            found.update(range(low, high + 1))
        return found if len(found) <= most else None


def _written_list(expr: Expr) -> tuple[int, ...]:
    """The constant list that this is a part of, if there is one. It may have wide gaps."""
    if isinstance(expr, Op) and expr.name in _KEEP_ITEMS:
        return _written_list(expr.args[0])
    if isinstance(expr, Loop) and expr.mode == "list" and expr.value is expr.item:
        return _written_list(expr.source)
    if isinstance(expr, Let):
        return _written_list(expr.body)
    return _items(expr.value) if isinstance(expr, Const) else ()


def _bindings(code: ir.Code) -> Iterator[tuple[Local, Expr]]:
    for step in ir.instructions_in(code):
        if isinstance(step, ir.Assign) and isinstance(step.target, Local):
            yield step.target, step.value
        elif isinstance(step, ir.For):
            yield step.item, step.source
        for part in (part for whole in ir.expressions_of(step) for part in descend(whole)):
            if isinstance(part, Let):
                yield part.local, part.value
            elif isinstance(part, Loop):
                yield part.item, part.source
            elif isinstance(part, Call):
                yield from zip(part.routine.parameters, part.args, strict=True)
