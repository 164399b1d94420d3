"""CSV as spreadsheets save it. (The `csv` module cannot say where a cell is.)"""

from __future__ import annotations

import re
from collections.abc import Iterator

from .cells import Cell
from .diagnostics import RulebookError, mistake
from .names import identifier
from .source import Source, Span
from .text import start_of
from .tokens import Allowance

_SEPARATORS = ",;\t|"
_TITLE_LINES = 100  # how far down the header row is looked for


def read_csv(source: Source, allowance: Allowance) -> list[list[Cell]]:
    """The rows that hold anything, from the header row on."""
    found = []
    for separator in _SEPARATORS:
        start = 0
        for number, line in enumerate(source.lines[:_TITLE_LINES], 1):
            if "name" in line.casefold() and not line.startswith("# "):
                width = _header_width(source, separator, start, number)
                if width:
                    found.append((number, -width, _SEPARATORS.index(separator), start))
                    break
            start += len(line) + 1
    if not found:
        hint = "Put a row of column headings above the data, and head one column `name`."
        raise mistake("no-name-column", start_of(source), "No column is headed `name`.", hint)
    number, _, choice, start = min(found)
    rows = _rows(source, _SEPARATORS[choice], start, number, allowance)
    return [row for row in rows if any(cell.text for cell in row)]


def _header_width(source: Source, separator: str, start: int, number: int) -> int:
    try:
        row = next(_rows(source, separator, start, number, Allowance(2_000)))
    except RulebookError:
        return 0
    return len(row) if any(identifier(cell.text[:40]) == "name" for cell in row) else 0


def _rows(
    source: Source, separator: str, at: int, line: int, allowance: Allowance
) -> Iterator[list[Cell]]:
    text, sep = source.text, re.escape(separator)
    cell_pattern = re.compile(
        rf' *+(?:(?P<quoted>"(?:[^"]|"")*+"|\u201c[^\u201c\u201d\n]*+\u201d) *+'
        rf"|(?P<bare>[^{sep}\n]*+))(?P<end>{sep}|\n|\Z)"
    )
    line_start = at
    row: list[Cell] = []
    blank_rows = re.compile(rf"(?:[ {sep}]*+\n)++")
    while True:
        if not row and (blank := blank_rows.match(text, at)):
            line += blank[0].count("\n")
            at = line_start = blank.end()
        match = cell_pattern.match(text, at)
        assert match
        written = match["quoted"] or match["bare"].rstrip()
        start = match.start("quoted" if match["quoted"] else "bare")
        first_line, column = line, start - line_start + 1
        if "\n" in written:
            line += written.count("\n")
            line_start = start + written.rindex("\n") + 1
        span = Span(source, first_line, column, line, start + len(written) - line_start + 1)
        if match["quoted"]:
            written = written[1:-1].replace('""', '"').strip()
        elif written.startswith('"') and written.count('"') % 2:
            hint = 'End the cell with `"`. A quote inside a quoted cell is written twice.'
            raise mistake("unclosed-quote", span, "The quote in this cell is not closed.", hint)
        row.append(Cell(written, None, span))
        at = match.end()
        if written or match["end"] == separator:
            allowance.spend(span)
        if match["end"] != separator:
            yield row
            row, line, line_start = [], line + 1, at
        if not match["end"]:
            return
