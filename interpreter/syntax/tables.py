"""Tables of members and links, from CSV or YAML."""

from __future__ import annotations

import re
from dataclasses import dataclass

from . import limits
from .cells import Cell, comma_in_number, whole_number, written
from .diagnostics import Diagnostic, RulebookError, mistake
from .names import identifier
from .plain_yaml import Mapping, Sequence, Value, read_yaml
from .source import Source, Span
from .spreadsheet import read_csv
from .text import quoted, start_of
from .tokens import Allowance, between, just_after

__all__ = ["SUFFIXES", "Cell", "Row", "Table", "read_table"]

SUFFIXES = (".csv", ".tsv", ".txt", ".yaml", ".yml")
_REMARKS = ("note", "notes", "comment", "comments")
_TOTALS = ("total", "totals", "sum", "grand_total")


@dataclass(eq=False)
class Row:
    """Has a cell, perhaps empty, for every column of its table. `name` is never empty."""

    cells: dict[str, Cell]
    span: Span


@dataclass(eq=False)
class Table:
    source: Source
    columns: dict[str, Span]  # by `identifier(heading)`, as the cells of a row are
    rows: list[Row]


def read_table(source: Source, allowance: Allowance | None = None) -> Table:
    """Reads YAML or CSV, as the name of `source` says."""
    builder = _Builder(source, allowance or Allowance())
    if source.name.lower().endswith((".yaml", ".yml")):
        builder.from_yaml(read_yaml(source, 1, len(source.lines), builder.allowance))
    else:
        builder.from_csv(read_csv(source, builder.allowance))
    return builder.finish()


class _Builder:
    def __init__(self, source: Source, allowance: Allowance) -> None:
        self.table = Table(source, {}, [])
        self.allowance = allowance
        self.mistakes: list[Diagnostic] = []

    def report(self, code: str, span: Span, message: str, hint: str) -> None:
        self.mistakes.append(Diagnostic(code, message, hint, span))

    def add(self, cells: dict[str, Cell], span: Span) -> None:
        name = cells.get("name")
        if name and name.items is not None:
            message = "A row has one name, not a list."
            self.report("missing-name", name.span, message, "Put the name in double quotes.")
        elif name and not name.is_empty:
            self.table.rows.append(Row(cells, span))
        elif any(not cell.is_empty for key, cell in cells.items() if key not in _REMARKS):
            hint = "Give it a `name`, or remove the row."
            self.report("missing-name", name.span if name else span, "This row has no name.", hint)
        if len(self.table.rows) > limits.MEMBERS:
            message = f"The table has more than {limits.MEMBERS:,} rows."
            hint = "For pieces that are alike, use one row and a `copies` column."
            raise mistake("too-many-rows", span, message, hint)

    def finish(self) -> Table:
        if self.mistakes:
            raise RulebookError(self.mistakes[: limits.MISTAKES])
        table = self.table
        table.columns.setdefault("name", start_of(table.source))
        for row in table.rows:
            blank = Cell("", None, row.cells["name"].span)
            for column in table.columns:
                if column not in row.cells:
                    self.allowance.spend(row.span)
                    row.cells[column] = blank
        return table

    def repeated(self, heading: Cell) -> None:
        message = f"There are two columns called {quoted(identifier(heading.text))}."
        self.report("repeated-column", heading.span, message, "Remove or rename one of them.")

    def from_csv(self, rows: list[list[Cell]]) -> None:
        headings, *body = rows
        keys = [identifier(cell.text) for cell in headings]
        for key, heading in zip(keys, headings, strict=True):
            if key in self.table.columns:
                self.repeated(heading)
            elif key:
                self.table.columns[key] = heading.span
        heading_texts = [cell.text for cell in headings]
        for row in body:
            texts = [cell.text for cell in row]
            is_comment = texts[0].startswith("# ") and not any(texts[1:])
            if is_comment or texts == heading_texts:
                continue
            if self.splits_a_number(row, len(keys)):
                continue
            if extra := next((cell for cell in row[len(keys) :] if cell.text), None):
                message = f"This row has more cells than the {len(keys)} headings."
                hint = "Put a value that holds a comma in double quotes, or add a heading."
                self.report("extra-cell", extra.span, message, hint)
                continue
            padding = [Cell("", None, just_after(row[-1].span))] * (len(keys) - len(row))
            for cell in padding:
                self.allowance.spend(cell.span)
            cells = {key: cell for key, cell in zip(keys, row + padding, strict=False) if key}
            self.add(cells, between(row[0].span, row[-1].span))
        self.check_totals()

    def check_totals(self) -> None:
        """A row of sums at the foot of a sheet must not become a card called Total."""
        rows = self.table.rows
        if len(rows) < 2 or identifier(rows[-1].cells["name"].text) not in _TOTALS:
            return
        for column, cell in rows[-1].cells.items():
            above = sum(whole_number(row.cells[column].text) or 0 for row in rows[:-1])
            if above and whole_number(cell.text) == above:
                message = "This row adds up the rows above it, but would be read as one of them."
                hint = "Remove it. If it really is one of them, move it higher up."
                self.report("total-row", rows[-1].span, message, hint)
                return

    def splits_a_number(self, row: list[Cell], width: int) -> bool:
        """Whether an unquoted `10,000` has pushed the rest of the row along."""
        for left, right in zip(row, row[1:], strict=False):
            if right.text == "000" or (len(row) > width and len(right.text) == 3):
                span = between(left.span, right.span)
                if re.fullmatch(r"-?[1-9][0-9]{0,2},[0-9]{3}", written(span)):
                    self.mistakes += comma_in_number(written(span), span).diagnostics
                    return True
        return False

    def from_yaml(self, document: Value | None) -> None:
        if isinstance(document, Sequence):
            for item in document.items:
                if isinstance(item, Mapping):
                    self.add(self.cells({}, item), item.span)
                elif isinstance(item, Cell):
                    self.add({"name": item}, item.span)
                else:
                    message = "A row is a name with its columns, not a list."
                    self.report("bad-table", item.span, message, "Write `- name: ...`.")
        elif isinstance(document, Mapping):
            for name, value in document.pairs:
                cells = {"name": name}
                if isinstance(value, Mapping):
                    self.cells(cells, value)
                elif isinstance(value, Sequence):
                    self.cells(cells, Mapping([(Cell("links", None, name.span), value)], name.span))
                elif not value.is_empty:
                    message = f"It is unclear which column {quoted(value.text)} belongs to."
                    hint = "Name the column, as in `{points: 3}`, or write links as `[a, b]`."
                    self.report("bad-table", value.span, message, hint)
                self.add(cells, between(name.span, value.span))
        else:
            span = document.span if document else start_of(self.table.source)
            hint = "Write a line for each row, such as `ruby: {points: 3}`."
            self.report("bad-table", span, "This file holds no table.", hint)
        if self.table.rows:
            self.table.columns = {"name": self.table.rows[0].span, **self.table.columns}

    def cells(self, cells: dict[str, Cell], columns: Mapping) -> dict[str, Cell]:
        for heading, value in columns.pairs:
            key = identifier(heading.text)
            if key in cells:
                self.repeated(heading)
            elif not key:
                message = f"{quoted(heading.text)} cannot be the name of a column."
                self.report("bad-table", heading.span, message, "Use letters and digits.")
            else:
                cells[key] = self.cell(value)
                self.table.columns.setdefault(key, heading.span)
        return cells

    def cell(self, value: Value) -> Cell:
        if isinstance(value, Cell):
            return value
        if isinstance(value, Sequence):
            items = tuple(map(self.cell, value.items))
            return Cell(", ".join(item.text for item in items), items, value.span)
        message = "A cell holds a value or a list, not further columns."
        hint = "Start each row at the left edge. Put text that holds `:` or `{` in double quotes."
        self.report("bad-table", value.span, message, hint)
        return Cell("?", None, value.span)
