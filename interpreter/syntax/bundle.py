"""A rulebook with everything that it draws on: its bases, modules and tables."""

from __future__ import annotations

from dataclasses import dataclass

from .header import Header
from .nodes import Node
from .source import Source
from .tables import Table


@dataclass(eq=False)
class Document:
    """One parsed `.rules` file."""

    source: Source
    header: Header | None  # modules and example files have none
    declarations: list[Node]
    uses: list[Document]
    tables: dict[str, Table]  # by the path as written after `from`


@dataclass(eq=False)
class Bundle:
    name: str  # the file's name without `.rules`
    header: Header  # the variants' headers merged over their base's
    layers: list[Document]  # the base game first, then each variant of it
    examples: Document | None  # the last layer's `examples:` file
    files: dict[str, str]  # plain data from which `bundle_from_files` rebuilds all this
