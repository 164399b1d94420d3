"""`rulewright schema`: JSON Schemas with which an editor can check YAML as it is typed."""

from __future__ import annotations

import argparse
import json

from ..check.declarations.table_schemas import DRAFT, Schema, table_shapes
from ..loading.bundle import load_bundle
from ..loading.header import header_schema
from .common.arguments import GAME_HELP, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    about = f"{GAME_HELP}; without it, the schema of a rulebook's header"
    parser.add_argument("game", nargs="?", metavar="GAME", help=about)
    parser.add_argument("table", nargs="?", metavar="TABLE", help="just this one of its tables")


def run(arguments: argparse.Namespace) -> int:
    schema = _of_tables(arguments.game, arguments.table) if arguments.game else header_schema()
    print(json.dumps(schema, indent=2))
    return 0


def _of_tables(game: str, table: str | None) -> Schema:
    bundle = load_bundle(game)
    schemas = {shape.path: shape.schema() for shape in table_shapes(bundle)}
    if table is None:
        title = f"The tables of {bundle.header.title}"
        return {"$schema": DRAFT, "title": title, "type": "object", "properties": schemas}
    if table not in schemas:
        known = f"Its tables are: {', '.join(schemas)}." if schemas else "It has no tables."
        raise UsageError(f"{bundle.header.title} has no table `{table}`. {known}")
    return schemas[table]
