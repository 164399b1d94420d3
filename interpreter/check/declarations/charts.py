"""Constant tables with several indexes, written out or read from a spreadsheet."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

from ...base import limits
from ...base.diagnostics import mistake
from ...base.names import identifier
from ...base.source import Span
from ...base.text import counted, quoted
from ...loading.cells import Cell, whole_number
from ...loading.tables.rows import Table
from ...model.expr import ZERO, Const, ConstantTable, Expr, Fault, Lookup, op
from ...model.types import NUMBER, Datum
from ...syntax import nodes as ast
from ..bodies import copies
from ..bodies import expressions as ex
from ..context import Chart, ChartIndex, Context, Value
from .declared_types import written_bounds, written_type
from .kinds import cell_value, is_required, says_nothing


def _index(node: ast.Attribute, cx: Context) -> ChartIndex:
    holds, bounds = written_type(node.type, cx), written_bounds(node.type, cx)
    if holds != holds.item or not (bounds or holds.kind.is_finite):
        message = f"The table needs to know every value that `{node.name.text}` can have."
        raise mistake("not-a-kind", node.span, message, "Use a kind, or a range such as `2..6`.")
    values = range(bounds[0], bounds[1] + 1) if bounds else range(len(holds.kind.members))
    return ChartIndex(node.name.text, holds, values)


class _Filler:
    """Gathers a table's entries, and holds that each is given once."""

    def __init__(self, node: ast.Chart, cx: Context) -> None:
        self.node, self.cx, self.name = node, cx, node.name.text
        self.indexes = [_index(part, cx) for part in node.indexes]
        self.holds, self.bounds = written_type(node.type, cx), written_bounds(node.type, cx)
        self.entries: dict[tuple[int, ...], Datum] = {}
        size = math.prod(index.values.stop - index.values.start for index in self.indexes)
        if size > limits.TABLE_ENTRIES:
            message = f"`{self.name}` would have more than {limits.TABLE_ENTRIES:,} entries."
            raise mistake("too-much-data", node.name.span, message, "Use smaller ranges or kinds.")
        cx.checker.spend(node.span, items=size)

    def _words(self, key: Sequence[int]) -> str:
        pairs = zip(self.indexes, key, strict=False)
        return ", ".join(f"{index.name} {index.title(value)}" for index, value in pairs)

    def _put(self, key: tuple[int, ...], value: Datum, span: Span) -> None:
        if key in self.entries:
            message = f"`{self.name}` already has an entry for {self._words(key)}."
            raise mistake("repeated-key", span, message, "Remove one of them.")
        if self.bounds and isinstance(value, int) and not self.bounds[0] <= value <= self.bounds[1]:
            low, high = self.bounds
            message = f"`{self.name}` is {value} for {self._words(key)}, outside {low}..{high}."
            raise mistake("out-of-range", span, message, f"Use a number from {low} to {high}.")
        self.cx.checker.spend(span, items=len(value) if isinstance(value, tuple) else 0)
        self.entries[key] = value

    def _key(self, index: ChartIndex, value: Datum, span: Span) -> int:
        if not isinstance(value, int) or value not in index.values:
            message = f"`{index.name}` goes from {index.ends}, so it is never {value}."
            raise mistake("out-of-range", span, message, "Correct this, or widen the range.")
        return value

    def _keys(self, index: ChartIndex, node: ast.Expression) -> list[int]:
        """A row may stand for several values, as in `8..10`."""
        many = ex.value(node, self.cx, index.type).type.many
        found = ex.fixed(node, self.cx, index.type.listed if many else index.type)
        values = found if isinstance(found, tuple) else (found,)
        return [self._key(index, value, node.span) for value in values]

    def read_line(self, row: ast.ChartRow) -> None:
        """A line names every index and gives one value, or leaves the last to go across."""
        *leading, last = self.indexes
        if len(row.keys) not in (len(leading), len(self.indexes)):
            shape = f"{', '.join(index.name for index in leading or self.indexes)}: VALUES"
            message = "This row has the wrong number of labels before its values."
            raise mistake("argument-count", row.span, message, f"Write `{shape}`.")
        across = [(value,) for value in last.values] if len(row.keys) == len(leading) else [()]
        if len(row.values) != len(across):
            message = f"This row needs {counted(len(across), 'value')}, but has {len(row.values)}."
            hint = f"Give one for each `{last.name}`, from {last.ends}."
            if across == [()]:
                hint = "Give one value. For a list, use `[ ]`."
            raise mistake("argument-count", row.span, message, hint)
        values = [ex.fixed(part, self.cx, self.holds) for part in row.values]
        labels = map(self._keys, self.indexes, row.keys)
        for key in itertools.product(*labels):
            for column, value, part in zip(across, values, row.values, strict=True):
                self._put((*key, *column), value, part.span)

    def _cell_key(self, index: ChartIndex, cell: Cell) -> int:
        return self._key(index, cell_value(cell, index.type, self.cx), cell.span)

    def _across(self, table: Table, columns: list[str]) -> dict[str, tuple[int, ...]]:
        """The columns that are headed by a value of the last index, as `3` or `Round 3`."""
        index, found = self.indexes[-1], dict[str, tuple[int, ...]]()
        for column in columns:
            heading = table.headings.get(column, "")
            word, _, rest = heading.rpartition(" ")
            text = rest if identifier(word) == identifier(index.name) else heading
            value = whole_number(text) if index.type == NUMBER else index.type.kind.find(text)
            if value is not None:
                found[column] = (self._key(index, value, table.columns[column]),)
        if absent := [v for v in index.in_play if (v,) not in found.values()]:
            message = f"No column is headed {quoted(index.title(absent[0]))}."
            hint = f"Give `{self.name}` a column for each `{index.name}`, from {index.ends}."
            raise mistake("missing-column", table.columns["name"], message, hint)
        return found

    def read_sheet(self, table: Table) -> None:
        """Each index has a column, but the values of the last may head columns instead."""
        labels = ["name", *(identifier(index.name) for index in self.indexes[1:])]
        is_wide = len(labels) > 1 and labels[-1] not in table.columns
        labels, own = labels[: len(labels) - is_wide], identifier(self.name)
        for column in (*labels, *([] if is_wide else [own])):
            if column not in table.columns:
                message = f"`{self.name}` needs a column `{column}`, and this table has none."
                raise mistake("missing-column", table.columns["name"], message, "Add that column.")
        others = [column for column in table.columns if column not in labels]
        columns = self._across(table, others) if is_wide else {own: ()}
        for row in table.rows:
            key = tuple(map(self._cell_key, self.indexes, (row.cells[label] for label in labels)))
            for column, rest in columns.items():
                cell = row.cells[column]
                if not says_nothing(cell, self.holds):
                    self._put((*key, *rest), cell_value(cell, self.holds, self.cx), cell.span)
                elif is_required(self.holds):
                    message = f"`{self.name}` has nothing for {self._words((*key, *rest))}."
                    hint = f"Fill it in, or write `of {self.node.type.span.text} or none`."
                    raise mistake("missing-cell", cell.span, message, hint)
                else:
                    self._put((*key, *rest), self._blank, cell.span)

    @property
    def _blank(self) -> Datum:
        return () if self.holds.many else None if self.holds.optional else 0

    def finish(self) -> Chart:
        """The table, if no row is missing."""
        for key in itertools.product(*(index.in_play for index in self.indexes)):
            if key not in self.entries and not self.holds.optional:
                message = f"`{self.name}` has nothing for {self._words(key)}."
                raise mistake("missing-cell", self.node.name.span, message, "Add that row.")
        keys = itertools.product(*(index.values for index in self.indexes))
        rows = tuple(self.entries.get(key, self._blank) for key in keys)
        return Chart(self.name, self.node.span, self.indexes, ConstantTable(rows, self.holds))


def declare(node: ast.Chart, table: Table | None, cx: Context) -> Chart:
    """The table with all its entries, or raises."""
    filler = _Filler(node, cx)
    if table:
        filler.read_sheet(table)
    for row in node.rows:
        filler.read_line(row)
    return filler.finish()


def entry(chart: Chart, node: ast.Index, cx: Context) -> Value:
    """`TABLE[INDEXES]`."""
    if len(node.arguments) != len(chart.indexes):
        count = len(chart.indexes)
        message = f"`{chart.name}` has {count} in brackets, not {len(node.arguments)}."
        raise mistake("argument-count", node.span, message, f"Write `{chart.usage}`.")
    place: Expr = ZERO
    for index, argument in zip(chart.indexes, node.arguments, strict=True):
        part, first = ex.typed(argument, cx, index.type), Const(index.values[0])
        part = copies.plain(part, index.type.kind)
        if index.type == NUMBER:
            message = f"`{chart.name}` has entries only for `{index.name}` from {index.ends}."
            if isinstance(argument, ast.Number) and int(argument.text) not in index.values:
                raise mistake("out-of-range", argument.span, message, "Use one of those.")
            fault = Fault(message, argument.span)
            part = op("within", part, first, Const(index.values[-1]), fault=fault)
            part = op("subtract", part, first)
        place = op("add", op("multiply", place, Const(len(index.values))), part)
    return Value(Lookup(chart.entries, place), chart.entries.type)
