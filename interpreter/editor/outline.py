"""A file's declarations as a tree. It needs only the file's own text."""

from __future__ import annotations

from pathlib import Path

from lsprotocol import types as lsp

from ..syntax import nodes as ast
from .files import Files
from .positions import FileText

_ICONS = {
    ast.Rule: lsp.SymbolKind.Function,
    ast.Phase: lsp.SymbolKind.Method,
    ast.Change: lsp.SymbolKind.Method,
    ast.Override: lsp.SymbolKind.Method,
    ast.Kind: lsp.SymbolKind.Enum,
    ast.KindChange: lsp.SymbolKind.Enum,
    ast.Member: lsp.SymbolKind.EnumMember,
    ast.Zone: lsp.SymbolKind.Array,
    ast.Variable: lsp.SymbolKind.Variable,
    ast.Example: lsp.SymbolKind.Event,
    ast.Use: lsp.SymbolKind.Module,
}
_LONGEST_NAME = 80


def outline(files: Files, path: Path) -> list[lsp.DocumentSymbol]:
    """The declarations, with the parts of kinds and of `each` under them."""
    return [entry for node in files.declarations(path) for entry in _entries(node, files[path])]


def _entries(node: ast.Node, text: FileText) -> list[lsp.DocumentSymbol]:
    if isinstance(node, ast.Listing) and not node.body:
        return [entry for member in node.members for entry in _entries(member, text)]
    parts: tuple[ast.Node, ...] = ()
    if isinstance(node, ast.Kind | ast.KindChange | ast.Listing):
        parts = node.body
    elif isinstance(node, ast.Each):
        parts = node.stores
    elif isinstance(node, ast.WhileIn):
        parts = node.changes
    named = node.title if isinstance(node, ast.Example) else vars(node).get("name")
    opening = node.span.source_line[node.span.column - 1 :].partition(":")[0].partition(" =")[0]
    name, detail, whole = opening.strip(), None, text.range(node.span)
    chosen = lsp.Range(whole.start, whole.start)
    if isinstance(named, ast.Leaf) and not isinstance(
        node, ast.Change | ast.KindChange | ast.WhileIn
    ):
        shape = node.shape if isinstance(node, ast.Zone) else node
        name, chosen = named.text.strip() or name, text.range(named.span)
        detail = {"chart": "table", "grid": "board"}.get(shape.rule, shape.rule)
    icon = _ICONS.get(type(node), lsp.SymbolKind.Struct)
    children = [entry for part in parts for entry in _entries(part, text)]
    return [
        lsp.DocumentSymbol(name[:_LONGEST_NAME], icon, whole, chosen, detail, children=children)
    ]
