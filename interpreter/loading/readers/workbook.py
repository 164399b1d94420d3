"""One sheet of an `.xlsx` or `.ods` workbook, as CSV with a line for each row."""

from __future__ import annotations

import csv
import io
import re
import zipfile
import zlib
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...base.diagnostics import did_you_mean, mistake
from ...base.names import identifier
from ...base.source import Span
from ...base.text import quoted
from ..tables.headings import Reading
from .csv import LINE_BREAK
from .workbook_survey import Sheet, TooLarge, check_size, survey

_DAMAGE = (
    CalamineError,
    ExpatError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,  # a password, or an unknown way of packing
    ValueError,
)


def sheet_text(data: bytes, name: str, reading: Reading, span: Span) -> str:
    """The sheet that `reading` asks for, as CSV. `span` is where the rulebook names the file."""
    try:
        sheets = survey(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            shown = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
                and sheet.visible == SheetVisibleEnum.Visible
                and sheets[sheet.name].cells
            ]
            chosen = _choose(list(sheets), shown, name, reading, span)
            check_size(sheets[chosen])
            sheet = book.get_sheet_by_name(chosen, load_merged_cells=False)
            values = sheet.to_python(skip_empty_area=False)
        return _as_csv([[_text(value) for value in row] for row in values], sheets[chosen])
    except TooLarge as error:
        hint = "Delete stray cells far from the table, or copy the table into a new workbook."
        raise mistake("file-too-large", span, f"{quoted(name)} {error}.", hint) from None
    except _DAMAGE:
        message = f"{quoted(name)} is damaged, has a password, or is not a workbook."
        hint = "Open it in a spreadsheet, and save it as `.xlsx` or `.ods` without a password."
        raise mistake("bad-workbook", span, message, hint) from None


def _choose(sheets: list[str], shown: list[str], name: str, reading: Reading, span: Span) -> str:
    listed = ", ".join(map(quoted, (shown or sheets)[:12]))
    if wish := reading.sheet:
        alike = [s for s in sheets if s.strip().casefold() == wish.text.strip().casefold()]
        if alike:
            return wish.text if wish.text in alike else alike[0]
        message = f"{quoted(name)} has no sheet {quoted(wish.text)}."
        hint = did_you_mean(wish.text, sheets, f"Its sheets are {listed}.")
        raise mistake("no-such-sheet", wish.span, message, hint)
    kind = identifier(reading.kind)
    likely = [sheet for sheet in shown if identifier(sheet) in (kind, f"{kind}s")] or shown
    if len(likely) > 1:
        message = f"{quoted(name)} has several sheets: {listed}."
        hint = "Say which, as in " + quoted(f'sheet "{likely[0]}"') + " after the file."
        raise mistake("no-such-sheet", span, message, hint)
    return (likely or sheets)[0]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # a spreadsheet shows as many digits, and so hides rounding
    return re.sub(r"\r\n|[\r\n\x0b\u2028\u2029]", LINE_BREAK, str(value).strip())


def _as_csv(rows: list[list[str]], sheet: Sheet) -> str:
    cells = {(r, c): text for r, row in enumerate(rows) for c, text in enumerate(row) if text}
    cells |= sheet.faults
    height = max((row + 1 for row, _ in cells), default=0)
    for top, bottom, column in sheet.merged:
        if (top, column) in cells:  # a cell merged downwards is repeated in each of its rows
            below = range(top + 1, min(bottom + 1, height))
            cells |= {(row, column): cells[top, column] for row in below}
    columns = sorted({column for _, column in cells})
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in range(height):
        texts = [cells.get((row, column), "") for column in columns]
        writer.writerow(texts if any(texts) else [])
    return text.getvalue()
