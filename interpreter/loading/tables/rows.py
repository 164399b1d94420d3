"""A table once it is read, whatever its format."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...base.codes import Code
from ...base.diagnostics import Diagnostic
from ...base.source import Source, Span
from ..cells import Cell

DISPLAY_COLUMNS = ("text", "colour", "symbol", "x", "y")
BUILT_IN_COLUMNS = ("name", "copies", "links", "one_way", "color", "legend", *DISPLAY_COLUMNS)


@dataclass(eq=False)
class Row:
    """Has a cell, perhaps empty, for every column of its table. `name` is never empty."""

    cells: dict[str, Cell]
    span: Span


@dataclass(eq=False)
class Table:
    """Rows under named columns. A column's name is its heading as rules would write it."""

    source: Source
    columns: dict[str, Span] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    headings: dict[str, str] = field(default_factory=dict)  # as written, by column
    warnings: list[Diagnostic] = field(default_factory=list)
    literal: bool = False  # see `Reading.literal`

    def warn(self, code: Code, span: Span, message: str, hint: str) -> None:
        """Notes something that loads, but perhaps not as the designer meant."""
        self.warnings.append(Diagnostic(code, message, hint, span, "warning"))

    def filled(self, column: str) -> list[Cell]:
        """The cells of a column that say something."""
        cells = (row.cells.get(column) for row in self.rows)
        return [cell for cell in cells if cell and not cell.is_blank]
