"""Fills kinds with their members: listed, read from a table, or combined from fields."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from contextlib import contextmanager

from ...base import limits
from ...base.diagnostics import Diagnostic, RulebookError, did_you_mean, mistake, nearest
from ...base.names import differ_in_symbols, distinct_names, identifier, spelt_out
from ...base.source import Span
from ...base.text import counted
from ...loading.cells import once_each
from ...loading.tables.headings import cure_for
from ...loading.tables.reading import Cell, Row, Table
from ...loading.tables.rows import DISPLAY_COLUMNS
from ...model.types import FLAG, NUMBER, Datum, Kind, Member, Type
from ...syntax import nodes as ast
from ..bodies import expressions
from ..context import Context, already_reported
from .declared_types import written_bounds, written_type

Bounds = dict[str, tuple[int, int]]  # the lowest and highest value, by attribute
_SPELLINGS = {"color": "colour"}


def listed_members(node: ast.Kind | ast.KindChange) -> list[tuple[ast.Listing, ast.Member]]:
    """Each member that the declaration lists, with the line that it is on."""
    listings = (part for part in node.body if isinstance(part, ast.Listing))
    return [(listing, member) for listing in listings for member in listing.members]


def is_combination(node: ast.Kind) -> bool:
    """Whether a kind is every combination of its fields: no table, and no member with values."""
    has_values = any(member.values for _, member in listed_members(node))
    return bool(node.attributes) and not node.table and not has_values


def _add(kind: Kind, member: Member, span: Span) -> None:
    if member.name in kind.numbers:
        raise mistake(
            "duplicate-member",
            span,
            f"{kind.name} already has a member called `{member.name}`.",
            "Give each its own name. For several of the same, use a `copies` column.",
        )
    check_size(kind, len(kind.members) + 1, span)
    kind.add(member)


def check_size(kind: Kind, size: int, span: Span) -> None:
    if size > limits.MEMBERS:
        raise mistake(
            "too-many-members",
            span,
            f"{kind.name} would have more than {limits.MEMBERS:,} members.",
            "Split it into smaller kinds, or use a Number.",
        )


@contextmanager
def _noting(found: list[Diagnostic]) -> Iterator[None]:
    try:
        yield
    except RulebookError as error:
        found += error.diagnostics


def _report_rows(found: list[Diagnostic], cx: Context) -> None:
    for diagnostic in once_each(found):
        cx.checker.report(diagnostic)


def _row_names(kind: Kind, table: Table) -> list[str]:
    """Each row's name. A row that repeats a member's title means it, but `Strike+` is new."""
    titles = [row.cells["name"].text for row in table.rows]
    if table.literal:
        return list(map(identifier, titles))
    names = distinct_names(titles)
    for place, title in enumerate(titles if kind.members else ()):
        known = kind.find(title)
        if known is not None:
            member = kind.members[known]
            is_new = title != member.name and differ_in_symbols(title, member.title)
            names[place] = spelt_out(title) if is_new else member.name
    return names


def name_members(
    kind: Kind, table: Table | None, node: ast.Kind | ast.KindChange, cx: Context
) -> None:
    """Adds the members without attributes, since those may refer to members of later kinds."""
    earlier = set(kind.numbers) if isinstance(node, ast.KindChange) else set()
    found: list[Diagnostic] = []
    for row, name in zip(table.rows, _row_names(kind, table), strict=True) if table else []:
        with _noting(found):
            title = row.cells["name"]
            if name in earlier:
                earlier.remove(name)
            else:
                _add(kind, Member(name, title.text, title.span), title.span)
            cx.checker.row_members[kind, title] = kind.members[kind.numbers[name]]
    _report_rows(found, cx)
    for listing, member in listed_members(node):
        name, only_adds_text = member.name.text, listing.body and not member.values
        is_new = name not in kind.numbers
        if is_new and not member.values and (table or (kind.attributes and only_adds_text)):
            continue  # a misspelt name, which is reported when its rules are gathered
        with cx.checker.recovering():
            if is_new or not (only_adds_text or name in earlier):
                _add(kind, Member(name, name.replace("_", " "), member.span), member.span)
    if not kind.members:
        raise mistake(
            "empty-kind",
            kind.span or node.span,
            f"{kind.name} has no members.",
            f"Add a row for each to {table.source.name}."
            if table
            else f'List them, as in `kind {kind.name}: red, blue`, or add `from "table.csv"`.',
        )


def declare_attributes(kind: Kind, node: ast.Kind, cx: Context) -> None:
    for attribute in node.attributes:
        name = attribute.name.text
        if name in kind.attributes or name in ("name", "copies"):
            raise mistake(
                "duplicate-name",
                attribute.name.span,
                f"{kind.name} already has `{name}`.",
                "Remove this one. Every kind has `name` and `copies` without asking.",
            )
        kind.attributes[name] = written_type(attribute.type, cx)


def combine(kind: Kind, node: ast.Kind, cx: Context) -> None:
    for attribute in node.attributes:
        holds, bounds = kind.attributes[attribute.name.text], written_bounds(attribute.type, cx)
        if holds != holds.item or not (bounds or holds.kind.members and holds.kind.is_finite):
            raise mistake(
                "endless-kind",
                attribute.span,
                f"{kind.name} lists no members, and `{attribute.name.text}` has no fixed values.",
                'Add `from "table.csv"`, or use a range such as `1..13` or a kind declared above.',
            )
        if bounds:
            check_size(kind, bounds[1] - bounds[0] + 1, attribute.span)
        ranging = range(bounds[0], bounds[1] + 1) if bounds else range(len(holds.kind.members))
        kind.combined[attribute.name.text] = tuple(ranging)
    check_size(kind, math.prod(map(len, kind.combined.values())), node.span)
    cx.checker.spend(node.span, members=math.prod(map(len, kind.combined.values())))
    for values in itertools.product(*kind.combined.values()):
        fields = dict(zip(kind.combined, values, strict=True))
        title = _combined_title(kind, fields, node.title)
        member = Member(identifier(title.replace("-", " minus ")), title, node.span)
        member.attributes.update(fields)
        for name, value in fields.items():
            if (holds := kind.attributes[name]) != NUMBER:
                part = holds.kind.members[value]
                member.removed |= part.removed
                member.display |= {k: v for k, v in part.display.items() if k == "colour"}
        _add(kind, member, node.span)


def _combined_title(kind: Kind, fields: dict[str, int], pattern: ast.String | None) -> str:
    def title(name: str) -> str:
        holds = kind.attributes[name]
        return str(fields[name]) if holds == NUMBER else holds.kind.members[fields[name]].title

    if pattern is None:
        return " ".join(map(title, fields))
    words = []
    for part in pattern.parts:
        if isinstance(part, ast.Words):
            words.append(part.text)
        elif isinstance(part, ast.Name) and part.text in fields:
            words.append(title(part.text))
        else:
            raise mistake(
                "unknown-field",
                part.span,
                f"`{part.span.text}` is not a field of {kind.name}.",
                f"Braces here hold one of: {', '.join(fields)}.",
            )
    return "".join(words)


def member_named(kind: Kind, text: str, span: Span) -> int:
    value = kind.find(text)
    if value is None:
        some = ", ".join(list(kind.numbers)[:8]) + (", ..." if len(kind.numbers) > 8 else "")
        raise mistake(
            "unknown-member",
            span,
            f"{kind.name} has no member called `{text}`.",
            did_you_mean(identifier(text), kind.numbers, f"Its members are: {some}."),
        )
    return value


def says_nothing(cell: Cell, holds: Type) -> bool:
    """A lone dash is an empty cell, unless it is text or the title of a member."""
    if cell.is_empty or not cell.is_blank:
        return cell.is_empty
    return holds.kind.name != "Text" and holds.kind.find(cell.text) is None


def cell_value(cell: Cell, holds: Type, cx: Context) -> Datum:
    """What a cell says, as a value of this type."""
    if holds.many:
        items: list[int] = []
        for entry in cell.entries():
            times, _, rest = entry.text.partition(" of ")
            repeats = times.isascii() and times.isdigit() and len(times) < 5 and bool(rest)
            if repeats and holds.kind.find(entry.text) is None:
                entry = Cell(rest, None, entry.span)
            else:
                times = "1"
            value = cell_value(entry, holds.item, cx)
            assert isinstance(value, int)
            cx.checker.spend(entry.span, items=int(times))
            items += [value] * int(times)
            check_size(holds.kind, len(items), entry.span)
        return tuple(items)
    if holds.optional and (cell.is_empty or cell.text.casefold() == "none"):
        return None
    if holds.kind is NUMBER.kind:
        return cell.number()
    if holds.kind is FLAG.kind:
        return int(cell.flag())
    if holds.kind is cx.checker.text:
        return cx.checker.intern(cell.text)
    if holds.kind in cx.checker.broken_kinds:
        raise already_reported()
    value = member_named(holds.kind, cell.text, cell.span)
    cx.checker.listener.cell(cell.span, holds.kind, value)
    return value


def read_display(member: Member, row: Row) -> None:
    for column, cell in row.cells.items():
        column = _SPELLINGS.get(column, column)
        if column in (*DISPLAY_COLUMNS, "legend") and not (
            cell.is_blank if column in ("x", "y") else cell.is_empty
        ):
            member.display[column] = str(cell.number()) if column in ("x", "y") else cell.text


def is_required(holds: Type) -> bool:
    """Whether every row must fill in an attribute of this type."""
    return holds == holds.item and holds != FLAG and holds.kind.name != "Text"


def _check_columns(kind: Kind, table: Table, changing: bool) -> None:
    wanted = {identifier(name): holds for name, holds in kind.attributes.items()}
    spare = [c for c in table.columns if c not in (*wanted, "name", "copies", *DISPLAY_COLUMNS)]
    missing = []
    for name, holds in [*wanted.items(), ("copies", NUMBER.or_none)]:
        needed = not changing and is_required(holds)
        close = None if name in table.columns else nearest(name, spare)
        if close or (needed and name not in table.columns):
            missing.append((name, close))
    if missing:
        name, close = missing[0]
        absent = " and ".join(f"`{name}`" for name, _ in missing)
        raise mistake(
            "missing-column",
            table.columns[close or "name"],
            f"{kind.name} has {absent}, but this table has no such column.",
            f"Rename the column `{close}` to `{name}`."
            if close
            else cure_for(name, [table.headings[column] for column in spare]),
        )


def read_attributes(
    kind: Kind, table: Table | None, node: ast.Kind | ast.KindChange, cx: Context, bounds: Bounds
) -> None:
    if table and table.rows:
        _check_columns(kind, table, isinstance(node, ast.KindChange))
    found: dict[str, list[Diagnostic]] = {}  # by column
    for row in table.rows if table else []:
        if member_of_row := cx.checker.row_members.get((kind, row.cells["name"])):
            _read_row(kind, member_of_row, row, cx, bounds, found)
    for in_column in found.values():
        _report_rows(in_column, cx)
    for _, member in listed_members(node):
        if member.name.text in kind.numbers:
            with cx.checker.recovering():
                _read_listed(kind, member, cx, bounds)


def set_attribute(member: Member, name: str, value: Datum, span: Span, bounds: Bounds) -> None:
    low, high = (0, limits.LIST_LENGTH) if name == "copies" else bounds.get(name, (None, None))
    if isinstance(value, int) and low is not None and high is not None and not low <= value <= high:
        raise mistake(
            "out-of-range",
            span,
            f"`{name}` of {member.title} is {value}, which is outside {low}..{high}.",
            f"Use a number from {low} to {high}.",
        )
    if name == "copies" and isinstance(value, int):
        member.copies = value
    else:
        member.attributes[name] = value


def _read_row(
    kind: Kind,
    member: Member,
    row: Row,
    cx: Context,
    bounds: Bounds,
    found: dict[str, list[Diagnostic]],
) -> None:
    with _noting(found.setdefault("", [])):
        read_display(member, row)
    for name, holds in [*kind.attributes.items(), ("copies", NUMBER)]:
        cell = row.cells.get(identifier(name))
        blank = cell is None or says_nothing(cell, holds)
        if blank and (name in member.attributes or name == "copies"):
            continue
        member.attributes.setdefault(name, () if holds.many else None if holds.optional else 0)
        with _noting(found.setdefault(name, [])):
            if cell and not blank:
                set_attribute(member, name, cell_value(cell, holds, cx), cell.span, bounds)
            elif is_required(holds):
                raise mistake(
                    "missing-cell",
                    cell.span if cell else row.span,
                    f"{member.title} has no `{name}`.",
                    f"Fill it in, or declare `{name}: {holds.kind.name} or none`.",
                )
    member.attributes.pop("copies", None)


def _read_listed(kind: Kind, node: ast.Member, cx: Context, bounds: Bounds) -> None:
    member, given = kind.members[kind.numbers[node.name.text]], node.values
    if not given and len(member.attributes) == len(kind.attributes):
        return
    for name, holds in kind.attributes.items():
        member.attributes.setdefault(name, () if holds.many else 0)
    if len(given) != len(kind.attributes):
        wanted = f"({', '.join(kind.attributes)})" if kind.attributes else ""
        raise mistake(
            "argument-count",
            node.span,
            f"Each {kind} has {counted(len(kind.attributes), 'value')}, but this has {len(given)}.",
            f"Write `{member.name}{wanted}`.",
        )
    for (name, holds), argument in zip(kind.attributes.items(), given, strict=True):
        value = expressions.fixed(argument, cx, holds)
        set_attribute(member, name, value, argument.span, bounds)
        if name in DISPLAY_COLUMNS and isinstance(value, int):
            member.display[name] = (
                str(value) if holds == NUMBER else holds.kind.members[value].title
            )
