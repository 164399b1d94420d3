"""Writes numbers as C. It matches python/values.py, down to which fault comes first."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ...model.expr import (
    ONE,
    YES,
    Call,
    Cond,
    Const,
    Expr,
    Fail,
    Get,
    Let,
    Local,
    Lookup,
    Loop,
    Op,
    is_filter,
)
from .shapes import callee
from .unit import Array, literal

if TYPE_CHECKING:
    from .writer import Writer

_CHECKED = ("add", "subtract", "multiply")
_REORDERS = ("sort", "reverse")


def _in_any_order(items: Expr) -> Expr:
    """The list, without a last step that only reorders it."""
    while isinstance(items, Op) and items.name in _REORDERS:
        items = items.args[0]
    return items


class NumberWriter:
    """Writes the expressions whose value is a number, a member or none."""

    def __init__(self, c: Writer) -> None:
        self.c, self.unit, self.shapes = c, c.unit, c.shapes

    def number(self, expr: Expr) -> str:
        """The C expression for a value that is no list."""
        match expr:
            case Const():
                return literal(expr.value)
            case Local() | Get():
                return self.c.text_at(expr)
            case Lookup(table=table):
                return self.unit.numbers(table).format(self.c.index(expr.index, len(table.rows)))
            case Let():
                with self.c.lists.let(expr):
                    return self.number(expr.body)
            case Cond():
                result = self.c.variable("0")
                self.c.lists.either(
                    expr, lambda way: self.c.line(f"{result} = {self.number(way)};")
                )
                return result
            case Loop():
                return self._loop(expr)
            case Call():
                return self.c.variable(self.call(expr))
            case Fail():
                self.c.fail(expr.fault)
                return "0"
            case Op(name="and" | "or"):
                return self._logic(expr)
            case Op():
                return self._operation(expr)
        raise AssertionError(expr)

    def call(self, call: Call, *out: str) -> str:
        """The C expression for a call. `out` is the array for a list that it gives."""
        function, given = callee(call), ["m", *out]
        for parameter, arg in zip(function.parameters, call.args, strict=True):
            value = self.c.lists.held(arg, parameter)
            if (
                isinstance(value, Array)
                and value.owners
                and (function.undoes or not function.is_rule)
            ):
                value = self.frozen(value, self.shapes.of(arg).room)
            given += [value.items, value.length] if isinstance(value, Array) else [value]
        return f"{self.unit.function(function)}({', '.join(given)})"

    def frozen(self, array: Array, room: int) -> Array:
        """A copy of an array, safe from changes to its owners."""
        copy = self.unit.buffer(room)
        return Array(copy, self.c.variable(f"list_copy({copy}, {array.items}, {array.length})"))

    def _logic(self, expr: Op) -> str:
        sign, result = "&&" if expr.name == "and" else "||", self.number(expr.args[0])
        for arg in expr.args[1:]:
            lines, value = self.c.aside(partial(self.number, arg))
            if not lines:
                result = f"({result} {sign} {value})"
                continue
            result = self.c.variable(result)
            with self.c.under(f"if ({'!' * (expr.name == 'or')}{result})"):
                self.c.lines += lines
                self.c.line(f"{result} = {value};")
        return result

    def _operation(self, expr: Op) -> str:
        """The special cases, which are quicker than the operation's template or stand for it."""
        match expr.name, expr.args:
            case "equal", (Op(name="length", args=(items,)), Const(value=0)):
                return f"(!{self._has_items(items)})"
            case "less", (Const(value=0), Op(name="length", args=(items,))):
                return self._has_items(items)
            case name, (left, right) if name in _CHECKED and expr.fault:
                given = f"{self.number(left)}, {self.number(right)}, {self.unit.fault(expr.fault)}"
                return self.c.variable(f"rw_{name}(m, {given})")
            case "length", (items,):
                return self.length(items)
            case "has" | "count_of", (items, sought):
                return self._occurrences(expr.name, _in_any_order(items), sought)
            case "lowest" | "highest", (items,):
                return self._extreme(expr.name, _in_any_order(items))
            case "same", (left, right) if (
                packing := self.c.lists.packing(left)
            ) and packing == self.c.lists.packing(right):
                bags = f"{self.c.lists.bag(left, packing)}, {self.c.lists.bag(right, packing)}"
                return f"{self.unit.bag(packing)}_same({bags})"
            case "at", _:
                return self._at(expr)
        return self.c.templated(expr, self.c.operands(expr))

    def _loop(self, loop: Loop) -> str:
        if loop.mode != "sum":
            lines, sifted = self.c.aside(lambda: self.c.masks.sifted(loop))
            if sifted and sifted[1] == YES and (packing := self.shapes.of(loop.source).packing):
                self.c.lines += lines
                measure = "any" if loop.mode == "any" else "length"
                return f"{self.unit.bag(packing)}_{measure}({sifted[0]})"
            packing = self.shapes.of(loop.source).packing
            has_copies = packing and packing.form != "set" and loop.mode == "count"
            if has_copies and self.shapes.is_repeatable(loop.test):  # one test for each member
                return self.length(replace(loop, mode="list", value=loop.item))
        # A sum may pass out of range on its way, so it is judged only at the end.
        wide = loop.mode == "sum" and loop.fault
        result = self.c.variable("0", "__int128" if wide else "num")
        if loop.mode == "any":
            self.c.lists.passing(
                loop, lambda _: self.c.line(f"{result} = 1; goto {result}_found;"), safe=False
            )
            self.c.line(f"{result}_found:;")
            return result
        value = loop.value if loop.mode == "sum" else ONE
        safe = self.shapes.is_quiet(value)
        self.c.lists.passing(
            loop, lambda _: self.c.line(f"{result} += {self.number(value)};"), safe=safe
        )
        if wide:
            self.c.fail(loop.fault, f"{result} > INT64_MAX || {result} < -INT64_MAX")
            return self.c.variable(f"(num){result}")
        return result

    # Numbers that come from lists

    def _has_items(self, items: Expr) -> str:
        if packing := self.c.lists.packing(items):
            return f"{self.unit.bag(packing)}_any({self.c.lists.bag(items, packing)})"
        return f"({self.length(items)} != 0)"

    def length(self, items: Expr) -> str:
        """The length of a list, without making the list if that can be avoided."""
        match items:
            case Op() if items.name in _REORDERS:
                return self.length(items.args[0])
            case Op(name="join") if not self.shapes.may_overflow(items):
                return f"({' + '.join(map(self.length, items.args))})"
            case Op(name="span"):
                return self.c.lists.span(items)[1]
            case _ if packing := self.c.lists.packing(items):
                return f"{self.unit.bag(packing)}_length({self.c.lists.bag(items, packing)})"
        return self.c.lists.array(items).length

    def _extreme(self, name: str, items: Expr) -> str:
        if packing := self.c.lists.bag_for(items):
            return f"{self.unit.bag(packing)}_{name}({self.c.lists.bag(items, packing)})"
        best, pick = self.c.variable("RW_NONE"), "least" if name == "lowest" else "greatest"
        better = f"{best} = {best} == RW_NONE ? {{0}} : rw_{pick}({best}, {{0}});"
        self.c.lists.each_line(items, lambda item: self.c.line(better.format(item)))
        return best

    def _occurrences(self, name: str, items: Expr, sought: Expr) -> str:
        is_quiet = self.shapes.is_quiet
        if is_filter(items) and is_quiet(items) and is_quiet(sought):
            stand_in = Local("sought", items.item.type)
            with self.c.binding(stand_in, item := self.c.named(self.number(sought))):
                found = self.c.variable(self._occurrences(name, items.source, stand_in))
            with self.c.under(f"if ({found})"), self.c.binding(items.item, item):
                self.c.line(f"if (!{self.number(items.test)}) {found} = 0;")
            return found
        if packing := self.c.lists.bag_for(items):
            kind, bag = self.unit.bag(packing), self.c.lists.bag(items, packing)
            bag = bag if isinstance(items, Get | Local) else self.c.variable(bag, kind)
            return f"{kind}_{name}(&{bag}, {self.number(sought)})"
        array = None if is_quiet(sought) else self.c.lists.array(items)
        item, found = self.c.named(self.number(sought)), self.c.variable("0")
        note = f"{found} {'|' if name == 'has' else '+'}= {{}} == {item};"
        if array:
            self.c.lists.each_in_array(array, lambda each: self.c.line(note.format(each)))
        else:
            self.c.lists.each_line(items, lambda each: self.c.line(note.format(each)))
        return found

    def _at(self, expr: Op) -> str:
        length, read = self.indexed(expr.args[0])
        place = self.c.named(self.number(expr.args[1]))
        self.c.fail(expr.fault, f"(uint64_t){place} - 1 >= (uint64_t){length}")
        return read.replace("@", f"{place} - 1")

    def indexed(self, items: Expr) -> tuple[str, str]:
        """Its length, and how to read the item at `@`, counting from 0."""
        if packing := self.c.lists.packing(items):
            kind = self.unit.bag(packing)
            bag = self.c.named(self.c.lists.bag(items, packing), kind)
            return f"{kind}_length({bag})", f"{kind}_at({bag}, @)"
        array = self.c.lists.array(items)
        return array.length, f"{array.items}[@]"
