"""JSON Schemas for a game's tables, made from its kinds, and the check of tables against them."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...base import limits
from ...base.diagnostics import Diagnostic, RulebookError
from ...base.folders import has_passed, note_passed
from ...base.names import identifier
from ...base.text import quoted
from ...loading.bundle import Bundle
from ...loading.tables.reading import Cell, Table
from ...model.types import FLAG, NUMBER, Kind, Type
from ...syntax import nodes as ast
from .. import settings
from ..context import GivenUp
from .kinds import Bounds, is_required, says_nothing
from .scopes import Declarer

Json = str | int | None | list["Json"]
Schema = dict[str, object]
DRAFT = "https://json-schema.org/draft/2020-12/schema"
_TEXT: Schema = {"description": "text", "type": ["string", "number", "boolean", "null"]}
_COUNTED = r"^[0-9]{1,4} of \S"


@dataclass
class TableShape:
    """What the declarations that read one table ask of it."""

    path: str
    table: Table
    title: str
    columns: dict[str, Schema] = field(default_factory=lambda: {"name": _TEXT})
    types: dict[str, Type] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)

    def add(self, column: str, holds: Type, bounds: tuple[int, int] | None = None) -> None:
        """Asks for a column of this type."""
        self.types[column], self.columns[column] = holds, _value_schema(holds, bounds)

    def schema(self) -> Schema:
        """A table is a list of rows, or a mapping from each name to the rest of its row."""
        keyed: Schema = {"properties": self.columns, "required": self.required, "type": "object"}
        listed = keyed | {"required": ["name", *self.required]}
        if not self.required:
            listed["type"], keyed["type"] = ["object", "string", "number"], ["object", "null"]
            if links := self.columns.get("links"):
                keyed |= {"type": ["object", "null", "array"], "items": links["items"]}
        whole: Schema = {"$schema": DRAFT, "title": self.title, "type": ["array", "object"]}
        return whole | {"items": listed, "additionalProperties": keyed}


def _value_schema(holds: Type, bounds: tuple[int, int] | None) -> Schema:
    kind = holds.kind
    if holds.many:
        item = _value_schema(holds.item, None)
        entry = {"anyOf": [item, {"type": "string", "pattern": _COUNTED}]}
        return {"description": str(holds), "type": ["array", "string", "null"], "items": entry}
    schema: Schema
    if kind is NUMBER.kind:
        schema = {"description": "a whole number", "type": "integer"}
        if bounds:
            schema["description"] = f"a whole number from {bounds[0]} to {bounds[1]}"
            schema |= {"minimum": bounds[0], "maximum": bounds[1]}
    elif kind is FLAG.kind:
        schema = {"description": "yes or no", "enum": [True, False, "yes", "no", None]}
    elif kind.is_finite:
        spellings = (word for member in kind.members for word in (member.title, member.name))
        schema = {"description": str(holds.item), "enum": list(dict.fromkeys(spellings))}
    else:
        return _TEXT
    if holds.optional:
        described = f"{schema['description']}, or none"
        return {"description": described, "anyOf": [schema, {"enum": [None, "none"]}]}
    return schema


def table_shapes(bundle: Bundle) -> list[TableShape]:
    """Needs only the declarations, so it works while the rules or the rows have mistakes."""
    declarer = Declarer(
        bundle, bundle.header.max_players, settings.option_values(bundle.header, {})
    )
    checker = declarer.checker
    try:
        declarer.run({})
    except GivenUp:
        raise RulebookError(checker.diagnostics.values()) from None
    shapes: dict[Table, TableShape] = {}
    for document in declarer.documents:
        for node in document.declarations:
            if not isinstance(node, ast.Kind | ast.KindChange | ast.Board) or not node.table:
                continue
            is_board, table = isinstance(node, ast.Board), document.tables[node.table]
            name = node.kind if isinstance(node, ast.Board) else node.name
            named = checker.scopes[document].names.get(name.text)
            if not isinstance(named, Kind):
                continue
            title = f"The board {node.name.text}" if is_board else f"Each {named.name}"
            shape = shapes.setdefault(table, TableShape(_label(node.table), table, title))
            shape.columns |= dict.fromkeys(("text", "colour", "symbol"), _TEXT) | shape.columns
            for column in sorted({"x", "y"} - set(shape.types)):
                shape.add(column, NUMBER.or_none)
            if is_board:
                shape.add("links", Type(named, many=True))
                shape.add("one_way", Type(named, many=True))
            else:
                _add_attributes(
                    shape, named, declarer.bounds.get(named, {}), not isinstance(node, ast.Kind)
                )
    for shape in shapes.values():
        shape.columns = dict(sorted(shape.columns.items()))
    return list(shapes.values())


def _label(clause: ast.Table) -> str:
    """`cards.csv`, or `game.xlsx[Cards]`."""
    sheet = clause.sheet
    return f"{clause.path.text}[{sheet.text}]" if sheet else clause.path.text


def _add_attributes(shape: TableShape, kind: Kind, bounds: Bounds, changing: bool) -> None:
    shape.add("copies", NUMBER.or_none, (0, limits.LIST_LENGTH))
    for name, holds in kind.attributes.items():
        shape.add(identifier(name), holds, bounds.get(name))
        if is_required(holds) and not changing and identifier(name) not in shape.required:
            shape.required.append(identifier(name))


def schema_mistakes(bundle: Bundle) -> list[Diagnostic]:
    """Each cell is first read as people write it (`10,000`, `TRUE`), then judged by its schema."""
    columns = []
    for shape in table_shapes(bundle):
        for column, holds in shape.types.items():
            cells = [row.cells[column] for row in shape.table.rows if column in row.cells]
            cells = [c for c in cells if column in shape.required or not says_nothing(c, holds)]
            distinct = {cell.text: cell for cell in reversed(cells)}
            data = {text: _as_data(cell, holds) for text, cell in distinct.items()}
            columns.append((column, cells, shape.columns[column], data))
    facts = [(schema, data) for _, _, schema, data in columns]
    if has_passed(facts):
        return []
    from jsonschema import Draft202012Validator, ValidationError, validators

    allowed: dict[int, set[object]] = {}

    def enum(
        _: object, values: list[object], value: object, __: object
    ) -> Iterator[ValidationError]:
        if id(values) not in allowed:  # the library's own test would take quadratic time
            allowed[id(values)] = set(values)
        if isinstance(value, list) or value not in allowed[id(values)]:
            yield ValidationError("")

    validator = validators.extend(Draft202012Validator, {"enum": enum})  # type: ignore[no-untyped-call]
    found: list[Diagnostic] = []
    for column, cells, schema, data in columns:
        verdicts = dict(zip(data, map(validator(schema).is_valid, data.values()), strict=True))
        for cell in cells:
            if not verdicts[cell.text] and len(found) < limits.MISTAKES:
                message = f"{quoted(cell.text)} does not belong in the column `{column}`."
                hint = f"This column holds {schema['description']}."
                found.append(Diagnostic("bad-cell", message, hint, cell.span))
    if not found:
        note_passed(facts)
    return found


def _as_data(cell: Cell, holds: Type) -> Json:
    with contextlib.suppress(RulebookError):
        if holds.many:
            return [_as_entry(entry, holds.item) for entry in cell.entries()]
        if cell.is_empty or (holds.optional and cell.text.casefold() == "none"):
            return None
        if holds.kind is NUMBER.kind:
            return cell.number()
        if holds.kind is FLAG.kind:
            return cell.flag()
        if holds.kind.is_finite and (value := holds.kind.find(cell.text)) is not None:
            return holds.kind.members[value].name
    return cell.text


def _as_entry(cell: Cell, holds: Type) -> Json:
    return cell.text if re.match(_COUNTED, cell.text) else _as_data(cell, holds)
