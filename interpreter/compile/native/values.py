"""Writes numbers as C. It matches python/values.py, down to which fault comes first."""

from __future__ import annotations

from dataclasses import replace

from ...base import limits
from ...model.expr import YES, Call, Cond, Const, Expr, Fail, Get, Let, Local, Lookup, Loop, Op
from .lists import is_filter
from .masks import MaskWriter
from .shapes import callee
from .unit import literal
from .writer import Array

_INFIX = {"add": "+", "subtract": "-", "multiply": "*", "less": "<", "equal": "=="}
_OF_LISTS = ("length", "count_of", "has", "at", "position", "lowest", "highest", "same")
_REORDERS = ("sort", "reverse")


class ValueWriter(MaskWriter):
    def number(self, expr: Expr) -> str:
        match expr:
            case Const():
                return literal(expr.value)
            case Local() | Get():
                return self.text_at(expr)
            case Lookup(table=table):
                return self.unit.numbers(table).format(self.index(expr.index, len(table.rows)))
            case Let():
                with self.let(expr):
                    return self.number(expr.body)
            case Cond():
                result = self.variable("0")
                self.either(expr, lambda way: self.line(f"{result} = {self.number(way)};"))
                return result
            case Loop():
                return self._loop(expr)
            case Call():
                return self.variable(self.call(expr))
            case Fail():
                self.fail(expr.fault)
                return "0"
            case Op(name="and" | "or"):
                return self._logic(expr)
            case Op() if expr.name in _OF_LISTS:
                return self._of_list(expr)
            case Op():
                return self._operation(expr)
        raise AssertionError(expr)

    def call(self, call: Call, *out: str) -> str:
        function, given = callee(call), ["m", *out]
        for parameter, arg in zip(function.parameters, call.args, strict=True):
            value = self.held(arg, parameter)
            if isinstance(value, Array) and value.owners and not function.is_rule:
                value = self.frozen(value, self.shapes.of(arg).room)
            given += [value.items, value.length] if isinstance(value, Array) else [value]
        return f"{self.unit.function(function)}({', '.join(given)})"

    def frozen(self, array: Array, room: int) -> Array:
        copy = self.unit.buffer(room)
        return Array(copy, self.variable(f"list_copy({copy}, {array.items}, {array.length})"))

    def _logic(self, expr: Op) -> str:
        sign, result = "&&" if expr.name == "and" else "||", self.number(expr.args[0])
        for arg in expr.args[1:]:
            lines, value = self.aside(lambda arg=arg: self.number(arg))  # type: ignore[misc]
            if not lines:
                result = f"({result} {sign} {value})"
                continue
            result = self.variable(result)
            with self.under(f"if ({'!' * (expr.name == 'or')}{result})"):
                self.lines += lines
                self.line(f"{result} = {value};")
        return result

    def _operation(self, expr: Op) -> str:
        name, fault = expr.name, expr.fault
        match name, expr.args:
            case "equal", (Op(name="length", args=(items,)), Const(value=0)):
                return f"(!{self._is_inhabited(items)})"
            case "less", (Const(value=0), Op(name="length", args=(items,))):
                return self._is_inhabited(items)
        args = [self.number(arg) for arg in expr.args]
        if name in _INFIX:
            if fault is None:
                return f"((num){args[0]} {_INFIX[name]} {args[1]})"
            return self.variable(f"rw_{name}(m, {args[0]}, {args[1]}, {self.unit.fault(fault)})")
        match name:
            case "not":
                return f"(!{args[0]})"
            case "least" | "greatest":
                return f"rw_{name}({args[0]}, {args[1]})"
            case "divide_down" | "divide_up" | "modulo":
                self.fail(fault, f"!{(divisor := self.named(args[1]))}")
                return f"rw_{name}({args[0]}, {divisor})"
            case "random_below":
                return self.variable(f"rw_draw(&m->random, {args[0]})")
            case "charge":
                self.fail(fault, f"({self.unit.work} += {args[0]}) > {limits.WORK}")
                return "0"
        held = self.named(args[0])
        if name == "present":
            self.fail(fault, f"{held} == RW_NONE")
        else:
            assert name == "within", name
            self.fail(fault, f"({held} < {args[1]} || {held} > {args[2]}) && {held} != RW_NONE")
        return held

    def _loop(self, loop: Loop) -> str:
        if loop.mode != "sum":
            lines, sifted = self.aside(lambda: self.sifted(loop))
            if sifted and sifted[1] == YES and (packing := self.shapes.of(loop.source).packing):
                self.lines += lines
                measure = "any" if loop.mode == "any" else "length"
                return f"{self.unit.bag(packing)}_{measure}({sifted[0]})"
            packing = self.shapes.of(loop.source).packing
            has_copies = packing and packing.form != "set" and loop.mode == "count"
            if has_copies and self.shapes.is_repeatable(loop.test):  # one test for each member
                return self.length(replace(loop, mode="list", value=loop.item))
        # A sum may pass out of range on its way, so it is judged only at the end.
        wide = loop.mode == "sum" and loop.fault
        result = self.variable("0", "__int128" if wide else "num")
        if loop.mode == "any":
            self.passing(loop, lambda _: self.line(f"{result} = 1; goto {result}_found;"), False)
            self.line(f"{result}_found:;")
            return result
        value = loop.value if loop.mode == "sum" else YES
        calm = self.shapes.is_quiet(value)
        self.passing(loop, lambda _: self.line(f"{result} += {self.number(value)};"), calm)
        if wide:
            self.fail(loop.fault, f"{result} > INT64_MAX || {result} < -INT64_MAX")
            return self.variable(f"(num){result}")
        return result

    # Numbers that come from lists

    def _is_inhabited(self, items: Expr) -> str:
        if packing := self.packing(items):
            return f"{self.unit.bag(packing)}_any({self.bag(items, packing)})"
        return f"({self.length(items)} != 0)"

    def length(self, items: Expr) -> str:
        match items:
            case Op() if items.name in _REORDERS:
                return self.length(items.args[0])
            case Op(name="join") if not self.shapes.may_overflow(items):
                return f"({' + '.join(map(self.length, items.args))})"
            case Op(name="span"):
                return self._span(items)[1]
            case _ if packing := self.packing(items):
                return f"{self.unit.bag(packing)}_length({self.bag(items, packing)})"
        return self.array(items).length

    def _of_list(self, expr: Op) -> str:
        name, items = expr.name, expr.args[0]
        if name == "length":
            return self.length(items)
        if name == "same":
            return self._same(*expr.args)
        if name in ("at", "position"):
            return self._at(expr) if name == "at" else self._position(*expr.args)
        while isinstance(items, Op) and items.name in _REORDERS:
            items = items.args[0]
        if name in ("has", "count_of"):
            return self._occurrences(name, items, expr.args[1])
        if packing := self.bag_for(items):
            return f"{self.unit.bag(packing)}_{name}({self.bag(items, packing)})"
        best, pick = self.variable("RW_NONE"), "least" if name == "lowest" else "greatest"
        better = f"{best} = {best} == RW_NONE ? {{0}} : rw_{pick}({best}, {{0}});"
        self.each(items, lambda item: self.line(better.format(item)), True, True)
        return best

    def _occurrences(self, name: str, items: Expr, sought: Expr) -> str:
        is_quiet = self.shapes.is_quiet
        if isinstance(items, Loop) and is_filter(items) and is_quiet(items) and is_quiet(sought):
            stand_in = Local("sought", items.item.type)
            with self.binding(stand_in, item := self.named(self.number(sought))):
                found = self.variable(self._occurrences(name, items.source, stand_in))
            with self.under(f"if ({found})"), self.binding(items.item, item):
                self.line(f"if (!{self.number(items.test)}) {found} = 0;")
            return found
        if packing := self.bag_for(items):
            kind, bag = self.unit.bag(packing), self.bag(items, packing)
            bag = bag if isinstance(items, Get | Local) else self.variable(bag, kind)
            return f"{kind}_{name}(&{bag}, {self.number(sought)})"
        array = None if is_quiet(sought) else self.array(items)
        item, found = self.named(self.number(sought)), self.variable("0")
        note = f"{found} {'|' if name == 'has' else '+'}= {{}} == {item};"
        if array:
            self.each_in_array(array, lambda each: self.line(note.format(each)))
        else:
            self.each(items, lambda each: self.line(note.format(each)), True, True)
        return found

    def _position(self, items: Expr, sought: Expr) -> str:
        array = self.array(items)
        return f"list_position({array.items}, {array.length}, {self.number(sought)})"

    def _same(self, left: Expr, right: Expr) -> str:
        packing = self.packing(left)
        if packing and packing == self.packing(right):
            bags = f"{self.bag(left, packing)}, {self.bag(right, packing)}"
            return f"{self.unit.bag(packing)}_same({bags})"
        first, second = self.array(left), self.array(right)
        return f"list_same({first.items}, {first.length}, {second.items}, {second.length})"

    def _at(self, expr: Op) -> str:
        length, read = self.indexed(expr.args[0])
        place = self.named(self.number(expr.args[1]))
        self.fail(expr.fault, f"(uint64_t){place} - 1 >= (uint64_t){length}")
        return read.replace("@", f"{place} - 1")

    def indexed(self, items: Expr) -> tuple[str, str]:
        """Its length, and how to read the item at `@`, counting from 0."""
        if packing := self.packing(items):
            kind = self.unit.bag(packing)
            bag = self.named(self.bag(items, packing), kind)
            return f"{kind}_length({bag})", f"{kind}_at({bag}, @)"
        array = self.array(items)
        return array.length, f"{array.items}[@]"
