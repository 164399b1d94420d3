"""Writes lists as C, as their reader wants them: an array, a bag, or one item at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ...model.expr import (
    EMPTY,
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
from .regions import ON_BITS, RegionWriter
from .shapes import LONGEST, Packing, callee
from .unit import Array, Held, literal, rows_of

if TYPE_CHECKING:
    from .writer import Writer

Reader = Callable[[str], object]
_ON_BAGS = ("distinct", "without", "common", "drop", "walk", "reach", *ON_BITS)


def items_of(expr: Const) -> tuple[int, ...]:
    """The items of a constant list."""
    return expr.value if isinstance(expr.value, tuple) else ()


class ListWriter:
    """Writes the expressions whose value is a list."""

    def __init__(self, c: Writer) -> None:
        self.c, self.unit, self.shapes = c, c.unit, c.shapes

    def packing(self, expr: Expr) -> Packing | None:
        """The packing in which this list can be had without converting it, if any."""
        packing = self.shapes.of(expr).packing
        match expr:
            case Local() | Get() | Call() | Cond() | Op(name="sort"):
                return packing
            case Let():
                return self.packing(expr.body)
            case Op() if expr.name in _ON_BAGS:
                return packing
            case Loop() if is_filter(expr):
                return packing
        return None

    def bag_for(self, expr: Expr) -> Packing | None:
        """The bag to search, where order does not matter."""
        constant = isinstance(expr, Const | Lookup)
        return self.shapes.of(expr).within if constant else self.packing(expr)

    def held(self, expr: Expr, local: Local) -> Held:
        """A value in the form that this local takes."""
        if not local.type.many:
            return self.c.named(self.c.numbers.number(expr))
        if packing := self.shapes.holder(local).packing:
            return self.c.named(self.bag(expr, packing), self.unit.bag(packing))
        return self.array(expr)

    @contextmanager
    def let(self, expr: Let) -> Iterator[None]:
        """Binds the local of a Let, for the length of a `with` block."""
        with self.c.binding(expr.local, self.held(expr.value, expr.local)):
            yield

    # One item at a time

    def each_line(self, expr: Expr, read: Reader) -> None:
        """`each`, for a reader that is one plain statement."""
        self.each(expr, read, safe=True, short=True)

    def each(self, expr: Expr, read: Reader, *, safe: bool = False, short: bool = False) -> None:
        """Writes `read` inside a loop. Nothing that the list depends on may change meanwhile.

        A `safe` reader neither fails nor leaves early, so it may run while the list is being made.
        A `short` one may be written out once for each part of the list.
        """
        items = items_of(expr) if isinstance(expr, Const) else ()
        match expr:
            case Const() if not items:
                return
            case Const() if items == tuple(range(items[0], items[0] + len(items))):
                self._count_up(literal(items[0]), str(len(items)), read)
            case Let():
                with self.let(expr):
                    self.each(expr.body, read, safe=safe, short=short)
            case Op(name="span"):
                self._count_up(*self.span(expr), read)
            case Op(name="make") if short or len(expr.args) == 1:
                for item in [self.c.named(self.c.numbers.number(arg)) for arg in expr.args]:
                    read(item)
            case Op(name="join") if short and self._streams(expr, safe):
                for part in expr.args:
                    self.each(part, read, safe=safe, short=short)
            case Loop(mode="list") if self._streams(expr, safe):
                safe = safe and self.shapes.is_quiet(expr.value)
                self.passing(
                    expr, lambda _: read(self.c.named(self.c.numbers.number(expr.value))), safe=safe
                )
            case Loop(mode="flat") if self._streams(expr, safe):
                whole = safe and self.shapes.is_quiet(expr.value)
                self.passing(
                    expr, lambda _: self.each(expr.value, read, safe=safe, short=short), safe=whole
                )
            case _ if packing := self.packing(expr):
                self.each_in_bag(self.bag(expr, packing), packing, read)
            case _:
                self.each_in_array(self.array(expr), read)

    def _streams(self, expr: Op | Loop, safe: bool) -> bool:
        """Whether items may be read as they are made, without changing which fault comes first."""
        if not (isinstance(expr, Loop) and expr.mode == "list") and self.shapes.may_overflow(expr):
            return False
        parts = expr.args if isinstance(expr, Op) else (expr.test, expr.value)
        return safe or all(map(self.shapes.is_quiet, parts))

    def _count_up(self, first: str, count: str, read: Reader) -> None:
        place = self.c.fresh()
        with self.c.under(f"for (num {place} = 0; {place} < {count}; {place}++)"):
            read(place if first == "0" else self.c.variable(f"{first} + {place}"))

    def each_in_array(self, array: Array, read: Reader) -> None:
        """Writes `read` inside a loop over an array."""
        length = self.c.named(array.length)
        self._count_up("0", length, lambda place: read(self.c.variable(f"{array.items}[{place}]")))

    def each_in_bag(self, bag: str, packing: Packing, read: Reader) -> None:
        """Writes `read` inside a loop over a bag, in ascending order."""
        kind, item = self.unit.bag(packing), self.c.variable("0")
        cursor = self.c.variable(f"{kind}_start({bag})", f"{kind}_cursor")
        with self.c.under(f"while ({kind}_next(&{cursor}, &{item}))"):
            read(item)

    def passing(self, loop: Loop, read: Reader, *, safe: bool) -> None:
        """Writes `read` for the items that pass a loop's test. `safe` is as in `each`."""
        sifted = self.c.masks.sifted(loop)
        test = sifted[1] if sifted else loop.test

        def visit(item: str) -> None:
            with (
                self.c.binding(loop.item, item),
                self.c.under(f"if ({self.c.numbers.number(test)})"),
            ):
                read(item)

        if sifted and (packing := self.shapes.of(loop.source).packing):
            self.each_in_bag(sifted[0], packing, visit)
        else:
            self.each(loop.source, visit, safe=safe and self.shapes.is_quiet(test))

    def span(self, expr: Op) -> tuple[str, str]:
        """The first number and the length of `a..b`."""
        low, high = (self.c.variable(self.c.numbers.number(arg)) for arg in expr.args)
        gap = f"(uint64_t){high} - (uint64_t){low}"
        self.c.fail(expr.fault, f"{high} >= {low} && {gap} >= {LONGEST}")
        return low, self.c.variable(f"{high} < {low} ? 0 : (num)({gap}) + 1")

    # As a bag

    def bag(self, expr: Expr, packing: Packing) -> str:
        """The list as a bag. Its items must fit the packing, and their order is lost."""
        kind = self.unit.bag(packing)
        match expr:
            case Const():
                return self.unit.constant_bag(packing, items_of(expr))
            case Lookup(table=table):
                if (table, packing) not in self.unit.tables:
                    self.unit.tables[table, packing] = self.unit.bags(packing, rows_of(table))
                row = self.c.index(expr.index, len(table.rows))
                return f"{self.unit.tables[table, packing]}[{row}]"
            case Let():
                with self.let(expr):
                    return self.bag(expr.body, packing)
            case Cond():
                made = self.c.empty_bag(packing)
                self.either(expr, lambda way: self.c.line(f"{made} = {self.bag(way, packing)};"))
                return made
            case Op(name="sort"):
                return self.bag(expr.args[0], packing)
            case _ if self.packing(expr) != packing:
                made = self.c.empty_bag(packing)
                self.each_line(expr, lambda x: self.c.line(f"{kind}_put(&{made}, {x});"))
                return made
            case Local() | Get():
                return self.c.text_at(expr)
            case Call():
                return self.c.variable(self.c.numbers.call(expr), kind)
            case Loop():
                return self._filtered(expr, packing)
        assert isinstance(expr, Op)
        return self._bag_operation(expr, packing)

    def either(self, expr: Cond, write: Callable[[Expr], object]) -> None:
        """Writes an `if` and an `else`, with `write` for the value of each."""
        with self.c.under(f"if ({self.c.numbers.number(expr.test)})"):
            write(expr.then)
        with self.c.under("else"):
            write(expr.otherwise)

    def _filtered(self, loop: Loop, packing: Packing) -> str:
        lines, sifted = self.c.aside(lambda: self.c.masks.sifted(loop))
        if sifted and sifted[1] == YES:
            self.c.lines += lines
            return sifted[0]
        kind, made = self.unit.bag(packing), self.c.empty_bag(packing)
        if not self.shapes.is_repeatable(loop.test):
            self.passing(loop, lambda item: self.c.line(f"{kind}_put(&{made}, {item});"), safe=True)
            return made
        self.c.lines += lines
        source, test = sifted or (self.bag(loop.source, packing), loop.test)
        source = self.c.variable(source, kind)

        def judge(member: str) -> None:
            with self.c.binding(loop.item, member):
                passes = self.c.numbers.number(test)
                self.c.line(f"{kind}_put_all(&{made}, &{source}, {member}, !!{passes});")

        self.each_in_bag(f"{kind}_distinct({source})", packing, judge)
        return made

    def fits(self, expr: Expr, packing: Packing) -> bool:
        """Whether it can be had as this bag at no cost."""
        if not isinstance(expr, Const | Lookup):
            return self.packing(expr) == packing
        rows = [items_of(expr)] if isinstance(expr, Const) else rows_of(expr.table)
        return all(
            0 <= x < len(packing.copies) and row.count(x) <= packing.copies[x]
            for row in rows
            for x in set(row)
        ) and all(len(row) <= packing.room for row in rows)

    def _bag_operation(self, expr: Op, packing: Packing) -> str:
        if expr.table and expr.name in ON_BITS:
            return RegionWriter(self.c, expr.table, packing).bag(expr)
        if expr.table:
            return str(self._travel(expr, packing))
        kind, first = self.unit.bag(packing), self.bag(expr.args[0], packing)
        if expr.name == "distinct":
            return f"{kind}_distinct({first})"
        first, other = self.c.variable(first, kind), expr.args[1]
        if expr.name == "drop":
            place = f"rw_index(m, {self.c.numbers.number(other)} - 1, {kind}_length({first}))"
            return f"{kind}_drop({first}, {place})"
        if self.fits(other, packing):
            return f"{kind}_{expr.name}({first}, {self.bag(other, packing)})"
        if expr.name == "without":
            self.each_line(other, lambda x: self.c.line(f"{kind}_take(&{first}, {x});"))
            return first
        made = self.c.empty_bag(packing)
        moved = f"if ({kind}_take(&{first}, {{0}})) {kind}_put(&{made}, {{0}});"
        self.each_line(other, lambda x: self.c.line(moved.format(x)))
        return made

    # As an array

    def array(self, expr: Expr) -> Array:
        """The list as an array, which may be the very one that a local or a store holds."""
        match expr:
            case Const():
                items = items_of(expr)
                return Array(self.unit.array("num", map(int, items)), str(len(items)))
            case Lookup(table=table):
                return self._row(expr, self.c.named(self.c.index(expr.index, len(table.rows))))
            case Fail():
                self.c.fail(expr.fault)
                return self.array(EMPTY)
            case Let():
                with self.let(expr):
                    return self.array(expr.body)
            case Cond():
                return self._either_array(expr)
            case _ if packing := self.packing(expr):
                bag = self.bag(expr, packing)
                return self._made(expr, f"{self.unit.bag(packing)}_list", bag)
            case Local() | Get():
                found = self.c.place(expr)
                assert isinstance(found, Array)
                return found
            case Call():
                out = self.unit.buffer(self.shapes.holder(callee(expr)).room)
                return Array(out, self.c.variable(self.c.numbers.call(expr, out)))
            case Loop():
                return self._gathered(expr)
        assert isinstance(expr, Op)
        return self._array_operation(expr)

    def _row(self, expr: Lookup, row: str) -> Array:
        items, starts = self.unit.lists(expr.table)
        lengths = {len(each) for each in rows_of(expr.table)}
        if len(lengths) == 1:
            return Array(f"({items} + {row} * {max(lengths)})", str(max(lengths)))
        return Array(
            f"({items} + {starts}[{row}])", f"((num){starts}[{row} + 1] - {starts}[{row}])"
        )

    def _either_array(self, expr: Cond) -> Array:
        items, length, ways = self.c.variable("0", "const num *"), self.c.variable("0"), []

        def write(way: Expr) -> None:
            ways.append(array := self.array(way))
            self.c.line(f"{items} = {array.items}; {length} = {array.length};")

        self.either(expr, write)
        return Array(items, length, ways[0].owners | ways[1].owners)

    def _made(self, expr: Expr, function: str, *args: str) -> Array:
        out = self.unit.buffer(self.shapes.of(expr).room)
        return Array(out, self.c.variable(f"{function}({out}, {', '.join(args)})"))

    def append(self, array: Array) -> Reader:
        """A reader that adds each item to the array."""
        return lambda item: self.c.line(f"{array.items}[{array.length}++] = {item};")

    def copied(self, expr: Expr) -> Array:
        """The list as an array of its own."""
        made = self.c.empty_array(self.shapes.of(expr))
        self.fill(made, expr)
        return made

    def fill(self, made: Array, expr: Expr) -> None:
        """Adds the items to an array that has room for them, and that they do not depend on."""
        end = f"{made.items} + {made.length}"
        match expr:
            case Cond():
                self.either(expr, lambda way: self.fill(made, way))
            case Let():
                with self.let(expr):
                    self.fill(made, expr.body)
            case Op(name="join") if not self.shapes.may_overflow(expr):
                for part in expr.args:
                    self.fill(made, part)
            case Call() if not self.packing(expr):
                self.c.line(f"{made.length} += {self.c.numbers.call(expr, end)};")
            case Local() | Get() if not self.packing(expr):
                self.add_array(made, self.array(expr))
            case _:
                self.each_line(expr, self.append(made))

    def add_array(self, made: Array, part: Array) -> None:
        """Adds one array to the end of another that has room for it."""
        end = f"{made.items} + {made.length}"
        self.c.line(f"{made.length} += list_copy({end}, {part.items}, {part.length});")

    def _extend(self, made: Array, part: Array, expr: Op | Loop) -> None:
        self.c.fail(expr.fault, f"{made.length} + {part.length} > {LONGEST}")
        self.add_array(made, part)

    def _gathered(self, loop: Loop) -> Array:
        shape, safe = self.shapes.of(loop), self.shapes.is_quiet(loop.value)
        if loop.mode == "list" or (loop.mode == "flat" and not self.shapes.may_overflow(loop)):
            return self.copied(loop)
        made = self.c.empty_array(shape)
        if loop.mode == "flat":
            self.passing(
                loop, lambda _: self._extend(made, self.array(loop.value), loop), safe=False
            )
        elif loop.mode == "sorted":
            rows, n = self.unit.buffer(3 * shape.room), made.length

            def note(item: str) -> None:
                self.c.line(f"{rows}[3 * {n}] = {self.c.numbers.number(loop.value)};")
                self.c.line(f"{rows}[3 * {n} + 1] = {n}; {rows}[3 * {n} + 2] = {item}; {n}++;")

            self.passing(loop, note, safe=safe)
            self.c.line(f"list_by_key({made.items}, {rows}, {n});")
        else:
            best = self.c.variable("RW_NONE")

            def compare(item: str) -> None:
                key = self.c.variable(
                    f"{'' if loop.mode == 'most' else '-'}({self.c.numbers.number(loop.value)})"
                )
                self.c.line(f"{made.length} = {key} > {best} ? 0 : {made.length};")
                self.c.line(
                    f"{made.items}[{made.length}] = {item}; {made.length} += {key} >= {best};"
                )
                self.c.line(f"{best} = rw_greatest({best}, {key});")

            self.passing(loop, compare, safe=safe)
        return made

    def _array_operation(self, expr: Op) -> Array:
        name, args = expr.name, expr.args
        if name in ("make", "span") or (name == "join" and not self.shapes.may_overflow(expr)):
            return self.copied(expr)
        if name == "join":
            parts, made = list(map(self.array, args)), self.c.empty_array(self.shapes.of(expr))
            for part in parts:
                self._extend(made, part, expr)
            return made
        if name in ("walk", "reach"):
            ends = self._travel(expr, None)
            assert isinstance(ends, Array)
            return ends
        if name == "pick_some":
            urn = self.copied(args[0])
            count = self.c.named(self.index_up_to(args[1], urn.length))
            self.c.line(f"list_pick_some(&m->random, {urn.items}, {urn.length}, {count});")
            return Array(urn.items, count)
        match name:
            case "repeat":
                return self._repeated(expr, self.array(args[0]))
            case "take":
                first = self.array(args[0])
                count = (
                    f"rw_least({first.length}, rw_greatest({self.c.numbers.number(args[1])}, 0))"
                )
                return Array(first.items, self.c.variable(count), first.owners)
            case "pick_repeats":
                first, room = self.array(args[0]), self.shapes.of(expr).room
                out, count = self.unit.buffer(room), self.index_up_to(args[1], str(room))
                given = f"&m->random, {out}, {first.items}, {first.length}, {count}"
                return Array(out, self.c.variable(f"list_pick_repeats({given})"))
            case "without" | "common" if packing := self.bag_for(args[1]):
                return self._against_bag(expr, packing)
        operands = self.c.operands(expr)
        out = self.unit.buffer(self.shapes.of(expr).room)
        return Array(out, self.c.variable(self.c.templated(expr, operands, out)))

    def index_up_to(self, number: Expr, limit: str) -> str:
        """A number that is tested to lie from 0 to `limit`."""
        return f"rw_index(m, {self.c.numbers.number(number)}, {limit} + 1)"

    def times(self, expr: Op, length: str) -> str:
        """How often `repeat` repeats each item of a list of this length."""
        times = self.c.named(self.c.numbers.number(expr.args[1]))
        too_many = f"{length} && ({times} > {LONGEST} || {length} * {times} > {LONGEST})"
        self.c.fail(expr.fault, f"{times} < 0 || ({too_many})")
        return times

    def _repeated(self, expr: Op, items: Array) -> Array:
        times, made = self.times(expr, items.length), self.c.empty_array(self.shapes.of(expr))
        append = self.append(made)
        self.each_in_array(items, lambda x: self._count_up("0", times, lambda _: append(x)))
        return made

    def _against_bag(self, expr: Op, packing: Packing) -> Array:
        """`without` or `common`, where the second list comes as a bag."""
        first, kind = self.array(expr.args[0]), self.unit.bag(packing)
        stock = self.c.variable(self.bag(expr.args[1], packing), kind)
        made, test = self.c.empty_array(self.shapes.of(expr)), "!" * (expr.name == "without")

        def sift(item: str) -> None:
            with self.c.under(f"if ({test}{kind}_take(&{stock}, {item}))"):
                self.append(made)(item)

        self.each_in_array(first, sift)
        return made

    def _travel(self, expr: Op, packing: Packing | None) -> Held:
        """A `walk` or a `reach`: as a bag, unless the board is too large for one."""
        assert expr.table
        places, (start, steps, through), buffer = len(expr.table.rows), expr.args, self.unit.buffer
        board = self.c.board(expr.table)
        given = f"{board}, {self.c.index(start, places)}, {self.c.numbers.number(steps)}"
        if packing and self.fits(through, packing):
            passable = f"{self.c.variable(self.bag(through, packing), self.unit.bag(packing))}.w"
        else:
            listed = self.array(through)
            passable = f"board_set({buffer(places)}, {board}, {listed.items}, {listed.length})"
        if packing:
            ends = f"{(made := self.c.empty_bag(packing))}.w"
        else:
            ends = self.c.variable(f"board_set({buffer(places)}, {board}, 0, 0)", "uint64_t *")
        spare = buffer(4 * places)
        self.c.fail(expr.fault, f"!board_{expr.name}({ends}, {given}, {passable}, {spare})")
        return made if packing else self._made(expr, "board_list", board, ends)
