"""CSV as spreadsheets save it. (The `csv` module cannot say where a cell is.)"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ...base.diagnostics import RulebookError, mistake
from ...base.source import Source, Span
from ...base.text import start_of
from ...syntax.lexer import TokenBudget
from ..cells import Cell
from ..tables.headings import LONE_SYNONYM, Reading

LINE_BREAK = "\u240a"  # for a newline in a workbook's cell, so that row N stays line N
_SEPARATORS = ",;\t|"
_TITLE_LINES = 100  # how far down the header row is looked for


def read_csv(source: Source, budget: TokenBudget, reading: Reading) -> list[list[Cell]]:
    """The rows that hold anything, from the header row on."""
    found = []  # possible header rows; the best fit wins, then the highest, then the widest
    start, widest = 0, [0] * len(_SEPARATORS)
    for number, line in enumerate(source.lines[:_TITLE_LINES], 1):
        if reading.may_be_header(line):
            for choice, separator in enumerate("," if reading.is_sheet else _SEPARATORS):
                headings = _headings(source, separator, start, number)
                fit, width = reading.fit(headings), sum(map(bool, headings))
                # A lone `Card` or `Title` below a row as wide is a value, not a heading.
                if any(fit) and (fit != LONE_SYNONYM or width > widest[choice]):
                    found.append((fit, -number, len(headings), -choice, start))
                widest[choice] = max(widest[choice], width)
        start += len(line) + 1
    if not found:
        raise reading.no_name_column(start_of(source))
    _, number, _, choice, start = max(found)
    rows = _rows(source, _SEPARATORS[-choice], start, -number, budget)
    if reading.is_sheet:
        rows = ([replace(c, text=c.text.replace(LINE_BREAK, "\n")) for c in row] for row in rows)
    return [row for row in rows if any(cell.text for cell in row)]


def _headings(source: Source, separator: str, start: int, number: int) -> list[str]:
    try:
        row = next(_rows(source, separator, start, number, TokenBudget(2_000)))
    except RulebookError:
        return []
    return [cell.text for cell in row]


def _rows(
    source: Source, separator: str, at: int, line: int, budget: TokenBudget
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
            budget.spend(span)
        if match["end"] != separator:
            yield row
            row, line, line_start = [], line + 1, at
        if not match["end"]:
            return
