"""Filters a whole bag of bits at once, with masks made from the kinds' constant attributes."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from ...model.constants import NotConstant, constant
from ...model.expr import (
    Call,
    Const,
    Expr,
    Get,
    Local,
    Lookup,
    Loop,
    Op,
    all_of,
    conjuncts,
    descend,
    free_locals,
    substitute,
    with_children,
)
from ...model.types import Datum
from .lists import items_of
from .shapes import Packing
from .value_index import ValueIndex

if TYPE_CHECKING:
    from .writer import Writer

_WIDEST_TABLE = 256
_MOST_CASES = 32
_WORTH_CACHING = 32  # items


class MaskWriter:
    """Writes the tests of a filter as operations on a whole bag, where it can."""

    def __init__(self, c: Writer) -> None:
        self.c, self.unit, self.shapes = c, c.unit, c.shapes

    def sifted(self, loop: Loop) -> tuple[str, Expr] | None:
        """The source as a bag, less what masks rule out, and the test that is left to do."""
        packing = self.shapes.of(loop.source).packing
        if not packing or packing.form == "counts":
            return None
        tests, masked = conjuncts(loop.test), 0
        while masked < len(tests) and self._is_mask(tests[masked], loop.item, packing):
            masked += 1
        if cached := self._cached(loop, tests, masked, packing):
            rest = replace(loop, source=cached[0], test=all_of(tests[cached[1] :]))
            return self.sifted(rest) or (self.c.lists.bag(rest.source, packing), rest.test)
        if not masked:
            return None
        bag = self.c.variable(self.c.lists.bag(loop.source, packing), self.unit.bag(packing))
        self._keep(bag, all_of(tests[:masked]), loop.item, packing)
        return bag, all_of(tests[masked:])

    def _cached(
        self, loop: Loop, tests: list[Expr], masked: int, packing: Packing
    ) -> tuple[Expr, int] | None:
        """A long constant list, filtered by the first tests, if they read nothing but stores."""
        source, closed = loop.source, 0
        if not isinstance(source, Const) or len(items_of(source)) < _WORTH_CACHING:
            return None
        while closed < len(tests) and self._reads_only_stores(tests[closed], loop.item):
            closed += 1
        if closed <= masked or loop.mode == "any" or loop.item is self.unit.filter_cache.item:
            return None
        recall = self.unit.filter_cache.recall(loop, all_of(tests[:closed]))
        return (recall, closed) if recall else None

    def _reads_only_stores(self, test: Expr, item: Local) -> bool:
        return free_locals(test) <= {item} and self.shapes.is_quiet(test)

    def _by_member(self, expr: Expr, item: Local, packing: Packing) -> dict[int, Datum] | None:
        """Its value for each member, if it depends on nothing else."""
        members = min(len(packing.copies), len(item.type.kind.members) or _WIDEST_TABLE)
        if free_locals(expr) != {item} or any(isinstance(x, Get | Call) for x in descend(expr)):
            return None
        if not self.shapes.is_quiet(expr):
            return None
        try:
            return {x: constant(substitute(expr, {item: Const(x)})) for x in range(members)}
        except (NotConstant, IndexError, TypeError):  # an earlier test guards it
            return None

    def _is_fixed(self, expr: Expr, item: Local) -> bool:
        return item not in free_locals(expr) and self.shapes.is_quiet(expr)

    def _comparison(
        self, test: Op, item: Local, packing: Packing
    ) -> tuple[dict[int, int], int] | None:
        """For `equal` or `less`: the numbers on the side that varies, and which side is fixed."""
        for side in (0, 1):
            if self._is_fixed(test.args[side], item):
                values = self._by_member(test.args[1 - side], item, packing) or {}
                numbers = {x: value for x, value in values.items() if isinstance(value, int)}
                if values and numbers == values:
                    spread = max(numbers.values()) - min(numbers.values())
                    small = max(map(abs, numbers.values())) < 2**32
                    return (numbers, side) if spread <= _WIDEST_TABLE and small else None
        return None

    def _by_value(
        self, test: Expr, item: Local, packing: Packing
    ) -> tuple[ValueIndex, Local, Expr] | None:
        """For a test of one of the item's variables: its index, and the same test of a local."""
        read = (x for x in descend(test) if isinstance(x, Get) and x.index == (item,))
        cell = next(read, None)
        if cell is None or packing.form != "set" or not self.shapes.is_quiet(test):
            return None
        value = Local("value", cell.store.type)

        def swapped(expr: Expr) -> Expr:
            return value if expr == cell else with_children(expr, swapped)

        if item in free_locals(test := swapped(test)):
            return None
        index = self.unit.value_index(cell.store, packing)
        return (index, value, test) if index else None

    def _keep_by_value(self, bag: str, index: ValueIndex, value: Local, test: Expr) -> None:
        """Makes the test once for each value that an item has, and for no other."""
        c, kind = self.c, index.bag
        rows = c.variable(f"index{index.bit}(m)", f"const {kind} *")
        if isinstance(test, Op) and test.name == "equal" and value in test.args:
            other = test.args[test.args[0] is value]
            if isinstance(other, Const | Local) and other is not value:
                row = f"row{index.bit}({c.numbers.number(other)})"
                c.line(f"{bag} = {kind}_common({bag}, {rows}[{row}]);")
                return
        if passing := self._rows_passing(index, value, test):
            found = c.variable(f"{rows}[{passing[0]}]", kind)
            for each in passing[1:]:
                c.line(f"{found} = {kind}_either({found}, {rows}[{each}]);")
            c.line(f"{bag} = {kind}_common({bag}, {found});")
            return
        row = c.fresh()
        with (
            c.under(f"for (num {row} = 0; {row} < {index.size}; {row}++)"),
            c.under(f"if ({kind}_any({kind}_common({bag}, {rows}[{row}])))"),
            c.binding(value, c.variable(index.value(row))),
        ):
            c.line(f"if (!{c.numbers.number(test)}) {bag} = {kind}_outside({bag}, {rows}[{row}]);")

    def _rows_passing(self, index: ValueIndex, value: Local, test: Expr) -> list[str] | None:
        """Which of an index's bags pass a test that reads at most one other local, a member."""
        other, *more = free_locals(test) - {value} or [None]
        cases = len(other.type.kind.members) if other else 1
        if more or not 0 < cases <= _MOST_CASES:
            return None
        if other and (other.type.many or other.type.optional or not other.type.kind.is_finite):
            return None
        if any(isinstance(part, Get | Call) for part in descend(test)):
            return None
        table: list[list[int]] = [[] for _ in range(cases)]
        values = [None, *range(index.values.low, index.values.high + 1)]
        for case, (row, held) in product(range(cases), enumerate(values)):
            given: dict[Local, Expr] = {
                value: Const(held),
                **({other: Const(case)} if other else {}),
            }
            try:
                table[case] += [row] if constant(substitute(test, given)) else []
            except (IndexError, TypeError):  # an earlier test guards it
                continue
            except NotConstant:
                return None
        width = max(1, *map(len, table))
        padded = [row for rows in table for row in [*rows, *[index.size] * width][:width]]
        if other is None:
            return list(map(str, padded))
        first = self.c.variable(f"{self.c.index(other, cases)} * {width}")
        return [f"{self.unit.array('uint8_t', padded)}[{first} + {at}]" for at in range(width)]

    def _is_mask(self, test: Expr, item: Local, packing: Packing) -> bool:
        if self._is_fixed(test, item) or self._by_member(test, item, packing):
            return True
        if self._by_value(test, item, packing):
            return True
        match test:
            case Op(name="and" | "or" | "not"):
                return all(self._is_mask(arg, item, packing) for arg in test.args)
            case Op(name="has", args=(others, sought)) if sought is item:
                is_set = packing.form == "set" and self.c.lists.fits(others, packing)
                return is_set and self._is_fixed(others, item)
            case Op(name="equal" | "less"):
                return self._comparison(test, item, packing) is not None
        return False

    def _mask(self, packing: Packing, members: list[int]) -> list[int]:
        return [x for x in members for _ in range(packing.copies[x])]

    def _keep(self, bag: str, test: Expr, item: Local, packing: Packing) -> None:
        """Leaves only what passes in the variable `bag`."""
        kind = self.unit.bag(packing)
        if values := self._by_member(test, item, packing):
            passed = self._mask(packing, [x for x, value in values.items() if value])
            self.c.line(f"{bag} = {kind}_common({bag}, {self.unit.constant_bag(packing, passed)});")
        elif isinstance(test, Op) and test.name == "and":
            for part in test.args:
                self._keep(bag, part, item, packing)
        elif isinstance(test, Op) and test.name in ("or", "not"):
            failed = self.c.variable(bag, kind)
            for part in test.args:
                self._keep(passing := self.c.variable(failed, kind), part, item, packing)
                self.c.line(f"{failed} = {kind}_outside({failed}, {passing});")
            left = failed if test.name == "not" else f"{kind}_outside({bag}, {failed})"
            self.c.line(f"{bag} = {left};")
        elif by_value := self._by_value(test, item, packing):
            self._keep_by_value(bag, *by_value)
        else:
            # An earlier test may be what keeps an index from being none, so skip an empty bag.
            indexed = any(
                isinstance(part, Get | Lookup | Op | Call)
                and part is not test
                and item not in free_locals(part)
                for part in descend(test)
            )
            with self.c.under(f"if ({kind}_any({bag}))" if indexed else ""):
                if self._is_fixed(test, item):
                    self.c.line(f"if (!{self.c.numbers.number(test)}) {bag} = ({kind}){{0}};")
                else:
                    self.c.line(
                        f"{bag} = {kind}_common({bag}, {self._varying(test, item, packing)});"
                    )

    def _varying(self, test: Expr, item: Local, packing: Packing) -> str:
        assert isinstance(test, Op)
        if test.name == "has":
            return self.c.lists.bag(test.args[0], packing)
        found = self._comparison(test, item, packing)
        assert found
        numbers, side = found
        low, high = min(numbers.values()) - 1, max(numbers.values()) + 1

        def passes(own: int, fixed: int) -> bool:
            return own == fixed if test.name == "equal" else own < fixed if side else fixed < own

        rows = (
            self._mask(packing, [x for x, own in numbers.items() if passes(own, fixed)])
            for fixed in range(low, high + 1)
        )
        fixed = self.c.numbers.number(test.args[side])
        row = f"rw_greatest(rw_least({fixed}, {high}), {low}) - ({low})"
        return f"{self.unit.bags(packing, rows)}[{row}]"
