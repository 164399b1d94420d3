"""Tables of members and links, from CSV, YAML or the sheet of a workbook."""

from __future__ import annotations

import re
from itertools import pairwise

from ...base import limits
from ...base.codes import Code
from ...base.diagnostics import Diagnostic, RulebookError, did_you_mean, mistake
from ...base.names import distinct_names, identifier, spelt_out
from ...base.source import Source, Span
from ...base.text import quoted, start_of
from ...syntax.lexer import TokenBudget, between, just_after
from ..cells import Cell, Mapping, Sequence, Value, comma_in_number, once_each, written
from ..readers.csv import read_csv
from . import oddities
from .headings import Reading, assign_columns
from .rows import Row, Table

__all__ = ["SUFFIXES", "YAML_SUFFIXES", "Cell", "Row", "Table", "read_table"]

YAML_SUFFIXES = (".yaml", ".yml")
SUFFIXES = (".csv", ".tsv", ".txt", *YAML_SUFFIXES)
_REMARKS = ("note", "notes", "comment", "comments")


def read_table(
    source: Source, budget: TokenBudget | None = None, reading: Reading | None = None
) -> Table:
    """Reads YAML or CSV, as the name of `source` says."""
    builder = _Builder(source, budget or TokenBudget(), reading or Reading())
    if source.name.lower().endswith(YAML_SUFFIXES):
        from ..readers.yaml import read_yaml

        builder.from_yaml(read_yaml(source, 1, len(source.lines), builder.budget))
    else:
        builder.from_csv(read_csv(source, builder.budget, builder.reading))
    return builder.finish()


class _Builder:
    def __init__(self, source: Source, budget: TokenBudget, reading: Reading) -> None:
        self.table = Table(source, literal=reading.literal)
        self.budget, self.reading = budget, reading
        self.mistakes: list[Diagnostic] = []
        self.is_grid = False  # CSV or a sheet, which may hold titles and totals among its rows

    def report(self, code: Code, span: Span, message: str, hint: str) -> None:
        self.mistakes.append(Diagnostic(code, message, hint, span))

    def has_name(self, row: Row) -> bool:
        """Whether the row has one. Reports it if it should have."""
        name = row.cells["name"]
        if name.items is not None:
            message = "A row has one name, not a list."
            self.report("missing-name", name.span, message, "Put the name in double quotes.")
        elif name.is_empty:
            filled = [k for k, cell in row.cells.items() if cell.text and k not in _REMARKS]
            hint = "Give it a `name`, or remove the row."
            if any(map(self.reading.reads, filled)) or (filled and not self.is_grid):
                self.report("missing-name", name.span, "This row has no name.", hint)
            elif filled:  # such as a row that is numbered in advance
                message = "This row has no name, so it is left out."
                self.table.warn("missing-name", name.span, message, hint)
        return bool(name.text)

    def finish(self) -> Table:
        """The table, with its columns assigned and a cell for each in every row."""
        self.stop_at_mistakes()
        table, reading = self.table, self.reading
        if not reading.literal and table.columns:
            assign_columns(table, reading)
        table.columns.setdefault("name", start_of(table.source))
        for row in table.rows:
            blank = Cell("", None, row.cells["name"].span if "name" in row.cells else row.span)
            for column in table.columns:
                if column not in row.cells:
                    self.budget.spend(row.span)
                    row.cells[column] = blank
        if self.is_grid and not reading.literal:
            oddities.sift_rows(table, reading)
        table.rows = list(filter(self.has_name, table.rows))
        if len(table.rows) > limits.MEMBERS:
            message = f"The table has more than {limits.MEMBERS:,} rows."
            hint = "For pieces that are alike, use one row and a `copies` column."
            raise mistake("too-many-rows", table.rows[limits.MEMBERS].span, message, hint)
        self.stop_at_mistakes()
        for row in table.rows:  # a name that wraps in its cell is still one line
            name = row.cells["name"]
            if "\n" in name.text or "\t" in name.text:
                row.cells["name"] = Cell(" ".join(name.text.split()), None, name.span)
        oddities.check_cells(table, reading)
        table.warnings = once_each(table.warnings)
        return table

    def stop_at_mistakes(self) -> None:
        if self.mistakes:
            raise RulebookError(once_each(self.mistakes)[: limits.MISTAKES])

    def repeated(self, heading: Cell) -> None:
        message = f"There are two columns called {quoted(identifier(heading.text))}."
        self.report("repeated-column", heading.span, message, "Remove or rename one of them.")

    def from_csv(self, rows: list[list[Cell]]) -> None:
        headings, *body = rows
        self.is_grid, literal = True, self.reading.literal
        titles = [cell.text for cell in headings]
        keys = list(map(identifier, titles)) if literal else distinct_names(titles)
        for place, (key, heading) in enumerate(zip(keys, headings, strict=True)):
            if key in self.table.columns and self.reading.reads(key):
                self.repeated(heading)
            elif key in self.table.columns:
                keys[place] = ""
            elif key:
                self.table.columns[key], self.table.headings[key] = heading.span, heading.text
        kept = []
        for row in body:
            texts = [cell.text for cell in row]
            is_comment = texts[0].startswith("# ") and not any(texts[1:])
            if is_comment or texts == titles:  # a long sheet may repeat its headings
                continue
            if not self.reading.is_sheet and self.splits_a_number(row, len(keys)):
                continue
            if extra := next((cell for cell in row[len(keys) :] if cell.text), None):
                message = f"This row has more cells than the {len(keys)} headings."
                hint = "Put a value that holds a comma in double quotes, or add a heading."
                self.report("extra-cell", extra.span, message, hint)
                continue
            padding = [Cell("", None, just_after(row[-1].span))] * (len(keys) - len(row))
            for cell in padding:
                self.budget.spend(cell.span)
            cells = {key: cell for key, cell in zip(keys, row + padding, strict=False) if key}
            self.table.rows.append(Row(cells, between(row[0].span, row[-1].span)))
            kept.append(row)
        oddities.check_grid(self.table, headings, kept)

    def splits_a_number(self, row: list[Cell], width: int) -> bool:
        """Whether an unquoted `10,000` has pushed the rest of the row along."""
        for left, right in pairwise(row):
            if right.text == "000" or (len(row) > width and len(right.text) == 3):
                span = between(left.span, right.span)
                if re.fullmatch(r"-?[1-9][0-9]{0,2},[0-9]{3}", written(span)):
                    self.mistakes += comma_in_number(written(span), span).diagnostics
                    return True
        return False

    def unwrapped(self, document: Value | None) -> Value | None:
        """The rows under a top key such as `cards:`."""
        pairs = document.pairs if isinstance(document, Mapping) else []
        if sheet := self.reading.sheet:
            keys = {identifier(key.text): value for key, value in pairs}
            if identifier(sheet.text) not in keys:
                message = f"This file has no top key {quoted(sheet.text)}."
                hint = did_you_mean(sheet.text, keys, "Name one that it has, or remove `sheet`.")
                raise mistake("no-such-sheet", sheet.span, message, hint)
            return keys[identifier(sheet.text)]
        if len(pairs) != 1 or self.reading.literal:
            return document
        key, value = pairs[0]
        if isinstance(value, Mapping):
            return value if any(isinstance(v, Mapping) for _, v in value.pairs) else document
        if isinstance(value, Sequence) and (
            identifier(key.text) == f"{identifier(self.reading.kind)}s"
            or any(isinstance(item, Mapping) for item in value.items)
        ):
            return value
        return document

    def from_yaml(self, document: Value | None) -> None:
        document = self.unwrapped(document)
        if isinstance(document, Sequence):
            for item in document.items:
                if isinstance(item, Mapping):
                    self.table.rows.append(Row(self.cells({}, item), item.span))
                elif isinstance(item, Cell):
                    self.table.rows.append(Row({"name": item}, item.span))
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
                self.table.rows.append(Row(cells, between(name.span, value.span)))
        else:
            span = document.span if document else start_of(self.table.source)
            hint = "Write a line for each row, such as `ruby: {points: 3}`."
            self.report("bad-table", span, "This file holds no table.", hint)
        if any("name" in row.cells for row in self.table.rows):
            self.table.columns = {"name": self.table.rows[0].span, **self.table.columns}

    def cells(self, cells: dict[str, Cell], columns: Mapping) -> dict[str, Cell]:
        for heading, value in columns.pairs:
            key = identifier(heading.text) or spelt_out(heading.text)
            if key in cells:
                self.repeated(heading)
            elif not key:
                message = f"{quoted(heading.text)} cannot be the name of a column."
                self.report("bad-table", heading.span, message, "Use letters and digits.")
            else:
                cells[key] = self.cell(value)
                self.table.columns.setdefault(key, heading.span)
                self.table.headings.setdefault(key, heading.text)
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
