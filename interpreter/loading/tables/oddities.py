"""Finds rows that are titles or totals, and cells that a designer may have meant otherwise."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from ...base.names import identifier
from ...base.text import quoted
from ...syntax.lexer import between
from ..cells import MEND_FORMULA, Cell, whole_number, written
from .headings import Reading
from .rows import Row, Table

_TOTALS = {"total", "totals", "subtotal", "sum"}
_BESIDE_TOTAL = {"grand", "sub", "all", "of", "in", "number", "count", "card", "cards", "deck"}
_DECORATED = re.compile(r"[-=*\[]{1,9} ?\w.*[-=*\]]|.*:")
_SPACED = re.compile(r"[1-9][0-9]{0,2}( [1-9][0-9]{2})+")


def sift_rows(table: Table, reading: Reading) -> None:
    """Leaves out the rows that cannot be members, and warns of those that may not be."""
    filled = {row: [c for c in row.cells.values() if not c.is_empty] for row in table.rows}
    full = sum(len(cells) > 1 for cells in filled.values())
    is_wide = 2 * sum(len(cells) > 2 for cells in filled.values()) >= len(filled)
    is_map = reading.role == "board" or "links" in table.columns
    overall, section = Counter[str](), Counter[str]()  # column sums: all rows, and since a title
    kept: list[Row] = []
    for row in table.rows:
        numbers = {k: n for k, cell in row.cells.items() if (n := whole_number(cell.text))}
        sums = [k for k, n in numbers.items() if n in (overall[k], section[k])]
        adds_up = bool(sums) if row.cells["name"].text else any(map(reading.reads, sums))
        if len(filled[row]) == 1 and not numbers:
            if not full or is_map or _keeps_heading(table, reading, row, is_wide):
                kept.append(row)
        elif _keeps_total(table, reading, row, adds_up and bool(kept), len(kept)):
            kept.append(row)
            overall.update(numbers)
            section.update(numbers)
            continue
        section = Counter()
    table.rows = kept


def _keeps_heading(table: Table, reading: Reading, row: Row, is_wide: bool) -> bool:
    """Whether a row with one filled cell is a member, not a section's title. Warns if in doubt."""
    column, cell = next((k, c) for k, c in row.cells.items() if not c.is_empty)
    if column == "name" and not (is_wide or _DECORATED.fullmatch(cell.text[:200])):
        return True
    if column != "name" and cell.span.column != row.span.column:
        return True  # a remark, or a row that lacks its name
    mark = "If it is a heading or a remark, start it with `# `."
    if column != "name" or (reading.required and reading.role == "kind"):
        message = f"{quoted(cell.text)} stands alone in its row, so it is left out."
        table.warn("heading-row", cell.span, message, f"{mark} If not, fill in the row.")
        return False
    message = (
        f"{quoted(cell.text)} stands alone in its row, but is read as one more {reading.kind}."
    )
    table.warn("heading-row", cell.span, message, f"{mark} If not, put `-` in an empty cell.")
    return True


def _keeps_total(table: Table, reading: Reading, row: Row, adds_up: bool, above: int) -> bool:
    """Whether a row is a member, not a total of the `above` rows before it. Warns if in doubt."""
    name = row.cells["name"]
    texts = [name.text] if name.text else [cell.text for cell in row.cells.values()]
    words = {w for text in texts for w in identifier(text[:60]).split("_") if w.isalpha()}
    kind = identifier(reading.kind)
    says_total = not words.isdisjoint(_TOTALS)
    only_total = words <= _TOTALS | _BESIDE_TOTAL | {kind, f"{kind}s"}
    if name.text:
        is_total = adds_up and says_total and only_total and (above > 1 or "sum" not in words)
    else:
        is_total = says_total or (adds_up and only_total and above > 1)
    if is_total:
        message = "This row adds up the rows above it, so it is left out."
        hint = "Remove it. If it really is one of them, move it to the top."
        table.warn("total-row", row.span, message, hint)
    elif says_total and above and (only_total or (adds_up and above > 1)):
        message = f"This row looks like a total, but is read as one more {reading.kind}."
        hint = "If it is a total, remove it. If not, move it to the top."
        table.warn("total-row", row.span, message, hint)
    return not is_total


def check_grid(table: Table, headings: list[Cell], rows: list[list[Cell]]) -> None:
    """Warns of cells that a comma has cut in two, and of cells under no heading."""
    gaps = [[_gap(*pair) for pair in pairwise(row)] for row in rows]
    spaced_rows = sum(", " in row for row in gaps)
    for row, row_gaps in zip(rows, gaps, strict=True):
        is_habit = "," not in row_gaps and 2 * spaced_rows > len(rows)
        for left, right, gap in zip(row, row[1:], row_gaps, strict=False):
            if gap == ", " and not is_habit and _is_prose(left) and _is_prose(right):
                message = f"A comma ends the cell, so {quoted(right.text)} is in the next column."
                hint = "If it is one text, put it in double quotes. If not, remove the space."
                table.warn("cut-text", between(left.span, right.span), message, hint)
                break
        else:
            # The first column often numbers the rows, with no heading.
            for heading, cell in zip(headings[1:], row[1:], strict=False):
                if cell.text and not heading.text:
                    message = f"{quoted(cell.text)} is under no heading, so it is not read."
                    hint = "Give its column a heading, such as `notes`."
                    table.warn("extra-cell", cell.span, message, hint)


def _gap(left: Cell, right: Cell) -> str:
    """The separator between two cells that say something, with its spaces."""
    if not (left.text and right.text):
        return ""
    return right.span.source_line[left.span.end_column - 1 : right.span.column - 1]


def _is_prose(cell: Cell) -> bool:
    return written(cell.span) == cell.text and any(map(str.isalpha, cell.text))


def check_cells(table: Table, reading: Reading) -> None:
    """Warns of cells that load, but could be meant in two ways."""
    for column in filter(reading.reads, table.columns):
        for cell in (cell for cell in table.filled(column) if cell.has_failed):
            message = f"{quoted(cell.text)} is a failed formula, but is read as text."
            table.warn("bad-cell", cell.span, message, MEND_FORMULA)
    for column in reading.number_lists:
        for cell in table.filled(column):
            if cell.items is None and _SPACED.fullmatch(cell.text):
                joined = cell.text.replace(" ", "")
                message = f"{quoted(cell.text)} is read as the one number {quoted(joined)}."
                hint = "For several numbers, put commas between them. For one, remove the spaces."
                table.warn("ambiguous-number", cell.span, message, hint)
    heading = table.headings.get("copies", "")
    for row in table.rows if heading and reading.role == "kind" else ():
        cell = row.cells["copies"]
        if cell.is_blank and (cell.text or identifier(heading) != "copies"):
            message = f"{quoted(row.cells['name'].text)} has no {quoted(heading)}, so there is one."
            table.warn("missing-cell", cell.span, message, "Write `1`, or `0` for none.")
