"""Which column of a table is the name, the copies and each attribute."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from ...base import limits
from ...base.diagnostics import RulebookError, did_you_mean, mistake
from ...base.names import distinct_names, identifier, spelt_out
from ...base.source import Span
from ...base.text import quoted
from ...syntax import nodes as ast
from ..cells import whole_number
from .rows import BUILT_IN_COLUMNS, Table

_T = TypeVar("_T")
LONE_SYNONYM = (1, False, True)  # the `Reading.fit` of a row with just another word for `name`
_SURELY_COPIES = ("qty", "quantity")
_PERHAPS_COPIES = re.compile(
    r"(.*_)?(count|amount|amt|num|number|no|nr|n|qty|quantity|copies|copy|freq|frequency)"
    r"(_(of|in|per)_.*)?|(of_)?cards|(of|in|per)_deck|how_many|anzahl|quantité|cantidad"
)


@dataclass(frozen=True)
class Reading:
    """What one declaration asks of its table."""

    kind: str = ""
    attributes: tuple[str, ...] = ()
    required: tuple[str, ...] = ()  # those that no row may leave empty
    number_lists: tuple[str, ...] = ()
    role: str = "kind"  # the declaration: `kind`, `kind_change`, `board` or `chart`
    chosen: tuple[ast.Heading, ...] = ()  # each `column = "Heading"` after `with`
    sheet: ast.String | None = None
    is_sheet: bool = False
    # For saves of format 1, which replay only if tables are read as release 1 read them: every
    # row is a member, headings have no synonyms, and names leave out signs.
    literal: bool = False

    @classmethod
    def of(
        cls,
        declaration: ast.Node,
        clause: ast.Table,
        kind: str,
        attributes: Sequence[ast.Attribute],
        literal: bool,
    ) -> Reading:
        """`clause` is what follows `from`, and `attributes` are those of the kind."""
        types = {identifier(attribute.name.text): attribute.type for attribute in attributes}
        required = [
            name
            for name, holds in types.items()
            if isinstance(holds, ast.Name | ast.RangeType)
            and not (holds.is_word("Flag") or holds.is_word("Text"))
        ]
        lists = [
            n for n, t in types.items() if isinstance(t, ast.ListType) and t.kind.text == "Number"
        ]
        return cls(
            kind,
            tuple(types),
            tuple(required),
            tuple(lists),
            declaration.rule,
            clause.headings,
            clause.sheet,
            literal=literal,
        )

    @classmethod
    def of_chart(cls, chart: ast.Chart, clause: ast.Table) -> Reading:
        """For a constant table, whose first index stands where a kind has its names."""
        first, *rest = (index.name.text for index in chart.indexes)
        columns = tuple(map(identifier, (*rest, chart.name.text)))
        return cls(first, columns, role=chart.rule, chosen=clause.headings, sheet=clause.sheet)

    @cached_property
    def name_headings(self) -> list[str]:
        """What the column of names may be headed, likeliest first."""
        for choice in self.chosen:
            if choice.column.text == "name":
                return distinct_names([choice.heading.text])
        nouns = dict.fromkeys(filter(None, [identifier(self.kind), "card"]))
        phrases = [form.format(n) for form in ("{}_name", "{}name", "{}_title") for n in nouns]
        return ["name", *phrases, "title", "names", *nouns]

    @cached_property
    def _sought(self) -> set[str]:
        chosen = (identifier(choice.heading.text) for choice in self.chosen)
        return {*self.attributes, *chosen, "copies", *_SURELY_COPIES} - {""}

    def reads(self, column: str) -> bool:
        """Whether anything depends on this column."""
        return column in (*self._sought, *BUILT_IN_COLUMNS, *self.name_headings)

    def may_be_header(self, line: str) -> bool:
        """A quick test of whether a line is worth splitting into cells for `fit`."""
        if self.literal:
            return "name" in line.casefold() and not line.startswith("# ")
        return bool(line.strip(" ,;\t|")) and not line.startswith("# ")

    def fit(self, headings: list[str]) -> tuple[int, ...]:
        """How much a row looks like the header row. Higher is better; zeros rule it out."""
        if self.literal:
            return (any(identifier(text[:40]) == "name" for text in headings),)
        found = {identifier(text[:200]) for text in headings}
        named = not found.isdisjoint(self.name_headings)
        return len(found & self._sought) + named, self.name_headings[0] in found, named

    def no_name_column(self, span: Span) -> RulebookError:
        """The mistake of a table in which the names cannot be found."""
        for choice in self.chosen:
            if choice.column.text == "name":
                return _no_such_heading(choice.heading, [])
        hint = 'Head one column `name`, or say which it is: `with name = "Heading"` after the file.'
        return mistake("no-name-column", span, "No column is headed `name`.", hint)


def _no_such_heading(heading: ast.Leaf, known: list[str]) -> RulebookError:
    some = ", ".join(map(quoted, known[:12]))
    otherwise = f"Its headings are {some}." if known else "Copy the heading from the table."
    message = f"The table has no column headed {quoted(heading.text)}."
    hint = did_you_mean(heading.text, known, otherwise)
    return mistake("missing-column", heading.span, message, hint)


def assign_columns(table: Table, reading: Reading) -> None:
    """Renames the columns to what they stand for, and warns of what may be meant otherwise."""
    sources = _chosen(table, reading)
    wanted = {*reading.attributes, *BUILT_IN_COLUMNS}
    spare = [c for c in table.columns if c not in wanted and c not in sources.values()]
    if "name" not in sources and "name" not in table.columns:
        sources["name"] = _name_column(table, reading, spare)
    has_copies = reading.role not in ("board", "chart")
    if has_copies and "copies" not in sources and "copies" not in table.columns:
        sources["copies"] = _copies_column(table, [c for c in spare if c != sources.get("name")])
    _rename(table.columns, sources, wanted)
    _rename(table.headings, sources, wanted)
    for row in table.rows:
        _rename(row.cells, sources, wanted)
    unread = [table.headings[column] for column in table.columns if column not in wanted]
    for name in reading.attributes if reading.role == "kind" else ():
        if name not in table.columns and name not in sources and name not in reading.required:
            message = f"{reading.kind} has `{name}`, but no column does, so it is empty throughout."
            table.warn("missing-column", table.columns["name"], message, cure_for(name, unread))


def cure_for(attribute: str, unread: list[str]) -> str:
    """Advice for an attribute without a column, given the headings that nothing reads."""
    if not unread:
        return f"Add a column `{attribute}`."
    example = unread[0][:60] if len(unread) == 1 else "Heading"
    return (
        f"Nothing reads {', '.join(map(quoted, unread[:8]))}. Add a column `{attribute}`, "
        f'or write `with {attribute} = "{" ".join(example.split())}"` after the file.'
    )


def _rename(by_column: dict[str, _T], sources: dict[str, str | None], wanted: set[str]) -> None:
    moved = {new: by_column[old] for new, old in sources.items() if old and old in by_column}
    for column in (*sources, *(old for old in sources.values() if old and old not in wanted)):
        by_column.pop(column, None)
    by_column |= moved


def _chosen(table: Table, reading: Reading) -> dict[str, str | None]:
    """The column that the rulebook names for each purpose. `none` leaves one unread."""
    sources: dict[str, str | None] = {}
    known = [*reading.attributes, *BUILT_IN_COLUMNS]
    for purpose, heading in ((choice.column, choice.heading) for choice in reading.chosen):
        name = identifier(purpose.text)
        if name not in known:
            message = f"{reading.kind} has no attribute `{purpose.text}`."
            hint = did_you_mean(name, known, "Write `name`, `copies` or an attribute before `=`.")
            raise mistake("unknown-field", purpose.span, message, hint)
        if name in sources:
            message = f"`{purpose.text}` is given a heading twice."
            raise mistake("repeated-column", purpose.span, message, "Remove one of them.")
        if heading.is_word("none") and name != "name":
            sources[name] = None
            continue
        spellings = (spelt_out(heading.text), identifier(heading.text))
        sources[name] = next((column for column in spellings if column in table.columns), None)
        if sources[name] is None:
            raise _no_such_heading(heading, list(table.headings.values()))
    return sources


def _name_column(table: Table, reading: Reading, spare: list[str]) -> str:
    def names_rows(column: str) -> bool:
        texts = [cell.text for cell in table.filled(column)]
        is_words = any(whole_number(text) is None for text in texts)
        return is_words and len(set(texts)) == len(texts) > len(table.rows) // 2

    likely = [column for column in reading.name_headings if column in table.columns]
    if likely:
        return next(filter(names_rows, likely), likely[0])
    guess = next(filter(names_rows, spare), None)
    if guess is None:
        raise reading.no_name_column(next(iter(table.columns.values())))
    heading = " ".join(table.headings[guess].split())[:60]
    message = f"No column is headed `name`, so the names are taken from {quoted(heading)}."
    hint = f'Say which column holds them: `with name = "{heading}"` after the file.'
    table.warn("no-name-column", table.columns[guess], message, hint)
    return guess


def _copies_column(table: Table, spare: list[str]) -> str | None:
    doubtful = []
    for column in filter(_PERHAPS_COPIES.fullmatch, (c for c in spare if len(c) < 60)):
        cells = table.filled(column)
        counts = [whole_number(cell.text) for cell in cells]
        odd = [
            cell
            for cell, count in zip(cells, counts, strict=True)
            if count is None or not 0 <= count <= limits.LIST_LENGTH
        ]
        is_serial = len(counts) > 2 and counts == list(range(1, len(counts) + 1))
        if column in _SURELY_COPIES and not odd:
            return column
        if column in _SURELY_COPIES and odd:
            doubtful.append((column, odd[0].span, f", as {quoted(odd[0].text)} is not a count"))
        elif any(re.search("[0-9]", cell.text) for cell in cells) and not is_serial:
            doubtful.append((column, table.columns[column], ""))
    for column, span, reason in doubtful:
        heading = " ".join(table.headings[column].split())
        message = f"The column {quoted(heading)} is not read{reason}, so there is one of each."
        hint = (
            f'If it says how many there are, write `with copies = "{heading}"` after the file. '
            "If not, write `with copies = none`."
        )
        table.warn("unused-count", span, message, hint)
    return None
