"""One value in a table or header. It stays text until its reader says what it should be."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..base import limits
from ..base.codes import Code
from ..base.diagnostics import Diagnostic, RulebookError, mistake
from ..base.source import Span
from ..base.text import quoted

_YES = ("yes", "true", "y", "1", "x", "on", "\u2713", "\u2714")
_NO = ("no", "false", "n", "0", "", "off")
MEND_FORMULA = "Open the spreadsheet, see that this formula has a result, and save it again."
_FAILED = re.compile(r"#([A-Z/0]{3,6}[!?]|N/A|ERROR|NOT CALCULATED)")
_DASHES = ("-", "--", "\u2013", "\u2014", "\u2212")
_WHOLE = re.compile(
    r"(?P<sign>[-+\u2212\u2013]?)"
    r"(?P<digits>[0-9]+|[1-9][0-9]{0,2}(?P<gap>[, _'\u2019])[0-9]{3}(?:(?P=gap)[0-9]{3})*)"
    r"(?:[.,]00?)?"
)
_FULL_WIDTH = {code + 0xFEE0: code for code in b"0123456789+-,."}  # as typed in East Asia
_THOUSANDS = re.compile(r"(?<![\w.])[0-9]{1,3},0[0-9]{2}(?![0-9])")


def whole_number(text: str) -> int | None:
    """The number that `text` spells beyond doubt, if it is not too large."""
    match = _WHOLE.fullmatch(text.translate(_FULL_WIDTH)) if len(text) < 50 else None
    if not match:
        return None
    size = int(re.sub(r"[^0-9]", "", match["digits"]))
    if size > limits.LARGEST_NUMBER:
        return None
    return size if match["sign"] in ("", "+") else -size


def written(span: Span) -> str:
    """What a span on one line covers. Unlike `Span.text`, quick on an enormous line."""
    on_one_line = span.line == span.end_line
    return span.source_line[span.column - 1 : span.end_column - 1] if on_one_line else ""


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    """A value and its place. For a YAML list, `text` is its `items` with commas between."""

    text: str
    items: tuple[Cell, ...] | None
    span: Span

    @property
    def is_empty(self) -> bool:
        """Whether nothing at all is written."""
        return not self.text and not self.items

    @property
    def is_blank(self) -> bool:
        """Empty, or the lone dash that stands for nothing."""
        return self.is_empty or (self.items is None and self.text in _DASHES)

    @property
    def has_failed(self) -> bool:
        """Whether it shows that a spreadsheet could not work out its formula."""
        return bool(_FAILED.fullmatch(self.text))

    def number(self) -> int:
        """The whole number in it, or a RulebookError that says why it is none."""
        value = whole_number(self.text) if self.items is None else None
        if value is not None:
            return value
        if re.fullmatch(r"[-+]?[1-9][0-9]{0,2}(\.[0-9]{3})+", self.text):
            message = f"The dot in {quoted(self.text)} could mark thousands or decimals."
            hint = f"Write the whole number without it, as in {quoted(self.text.replace('.', ''))}."
            raise mistake("ambiguous-number", self.span, message, hint)
        if self.items is None and re.fullmatch(r"[-+]?[0-9]+", self.text):
            hint = f"The largest is {limits.LARGEST_NUMBER:,}."
            raise mistake("number-too-large", self.span, "This number is too large.", hint)
        hint = "Write digits only, as in `3` or `-2`."
        if re.fullmatch(r"[-+]?[0-9]*[.,][0-9]+", self.text):
            hint = "Rules have no fractions: count in smaller units."
        if re.fullmatch(r"[-+]?[0-9.,]+[eE][-+]?[0-9]+", self.text):
            hint = "The spreadsheet has rounded it. Format the column as plain numbers."
        if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", self.text):
            hint = "The spreadsheet has made a date of it. Format the column as plain numbers."
        if self.has_failed:
            hint = MEND_FORMULA
        raise self._is_not("not-a-number", "a whole number", hint)

    def flag(self) -> bool:
        """An empty cell means no, as in a column of ticks."""
        word = self.text.casefold()
        if self.items is None and word in _YES + _NO:
            return word in _YES
        raise self._is_not("not-yes-or-no", "yes or no", "Write `yes` or `no`.")

    def entries(self) -> list[Cell]:
        """The items of a list, whether YAML has them or commas separate them."""
        if self.items is not None:
            return list(self.items)
        if doubtful := _THOUSANDS.search(self.text):
            raise comma_in_number(doubtful[0], self.span)
        start, end = 0, len(self.text)
        if self.text.startswith("[") and self.text.endswith("]"):
            start, end = 1, end - 1
        span = self.span
        offset = written(span).find(self.text)
        found = []
        for match in re.compile(r"[^,;|\s][^,;|\n]*").finditer(self.text, start, end):
            text = match[0].rstrip()
            column = span.column + offset + match.start()
            place = Span(span.source, span.line, column, span.line, column + len(text))
            found.append(Cell(text, None, span if offset < 0 else place))
            if len(found) > limits.LIST_LENGTH:
                message = f"This list has more than {limits.LIST_LENGTH:,} items."
                raise mistake("list-too-long", span, message, "Shorten it.")
        return found

    def _is_not(self, code: Code, wanted: str, hint: str) -> RulebookError:
        if self.items is not None:
            message = f"This is a list, where {wanted} belongs."
        elif self.is_empty:
            message = f"This is empty, where {wanted} belongs."
        else:
            message = f"{quoted(self.text)} is not {wanted}."
        return mistake(code, self.span, message, hint)


@dataclass(eq=False)
class Mapping:
    """YAML's `key: value` pairs, in the order in which they are written."""

    pairs: list[tuple[Cell, Value]]
    span: Span


@dataclass(eq=False)
class Sequence:
    """A YAML list."""

    items: list[Value]
    span: Span


Value = Cell | Mapping | Sequence


def comma_in_number(number: str, span: Span) -> RulebookError:
    """The mistake of writing `10,000` where a comma separates values."""
    message = f"A comma separates values here, so {quoted(number)} would be read as two."
    hint = f"Write {quoted(number.replace(',', ''))}, or put a space after the comma."
    return mistake("comma-in-number", span, message, hint)


def once_each(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """One message for the rows of a table that need the same cure. It lists their lines."""
    alike: dict[tuple[str, str], list[Diagnostic]] = {}
    for diagnostic in found:
        cure = re.sub("[0-9]+", "", diagnostic.hint)  # it may quote the cell's own number
        alike.setdefault((diagnostic.code, cure), []).append(diagnostic)
    merged = []
    for first, *rest in alike.values():
        lines = list(dict.fromkeys(d.span.line for d in rest if d.span.line != first.span.line))
        listed = ", ".join(map(str, lines[:8]))
        more = f" and {len(lines) - 8:,} more" if len(lines) > 8 else ""
        also = f" Likewise on line{'s' * (len(lines) > 1)} {listed}{more}." if lines else ""
        merged.append(replace(first, message=first.message + also))
    return merged
