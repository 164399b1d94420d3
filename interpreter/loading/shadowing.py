"""Lets a variant's own names win over those of the bundled game that it extends.

A bundled game gains names from release to release, and someone's variant may have taken one
already. The game's is then renamed throughout its own files, so each side keeps its meaning.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..base.diagnostics import Diagnostic
from ..base.source import Span
from ..syntax import nodes as ast

if TYPE_CHECKING:
    from .bundle import Document

_Name = tuple[str, str]  # the kind that has it, or "" for the whole table; and the word
_ROUTINES = ("rule", "phase")
_Declaring = ast.Routine | ast.Team | ast.Chart | ast.Kind | ast.Board | ast.Grid | ast.Store
_OTHER_NAMESPACES = ast.Action | ast.Attribute | ast.Member  # their names clash with nothing


def shadow(bundled: list[Document], own: list[Document]) -> list[Diagnostic]:
    """Renames in `bundled` whatever `own` declares again, and gives a warning for each."""
    if not bundled or not bundled[-1].header:
        return []
    theirs = {name: (span, what) for layer in bundled for name, span, what in _declared(layer)}
    inherited = bundled[-1].header.options
    clashes: dict[_Name, Span] = {}
    for layer in own:
        for name, span, what in _declared(layer):
            if name in theirs and not (what == "option" and name[1] in inherited):
                clashes.setdefault(name, span)
    if not clashes:
        return []
    taken = {word for layer in (*bundled, *own) for word in _words(layer)}
    names = {word: _fresh(word, taken) for holder, word in clashes if not holder}
    fields = {word: _fresh(word, taken) for holder, word in clashes if holder}
    for layer in (*bundled, *(each.strategies for each in bundled if each.strategies)):
        layer.declarations = [_renamed(node, names, fields) for node in layer.declarations]
    options = {word: new for word, new in names.items() if word in inherited}
    for header in (layer.header for layer in (*bundled, *own) if layer.header):
        header.options = {
            options.get(word, word): replace(option, name=options.get(word, word))
            for word, option in header.options.items()
        }
    return [_warning(name[1], span, *theirs[name]) for name, span in clashes.items()]


def _declared(layer: Document) -> Iterator[tuple[_Name, Span, str]]:
    for word, option in layer.header.options.items() if layer.header else ():
        yield ("", word), option.span, "option"
    for node in layer.declarations:
        held: list[tuple[str, ast.Node]] = [("", node)]
        if isinstance(node, ast.Each):
            holder = "Player" if node.kind.text == "player" else node.kind.text
            held += [(holder, store) for store in node.stores]
        elif isinstance(node, ast.Kind | ast.KindChange):
            held += [(node.name.text, part) for part in node.body]
        for holder, part in held:
            if isinstance(part, _Declaring):
                yield (holder, part.name.text), part.name.span, part.rule
            if isinstance(part, ast.Grid):
                yield ("", part.kind.text), part.kind.span, part.rule
                if holder:  # it is both `p.NAME` and `NAME`
                    yield ("", part.name.text), part.name.span, part.rule


def _words(layer: Document) -> set[str]:
    words = {
        node.text for node in ast.every_node(*layer.declarations) if isinstance(node, ast.Leaf)
    }
    return words | set(layer.header.options if layer.header else ())


def _fresh(word: str, taken: set[str]) -> str:
    while word in taken:
        word = f"base_{word}"
    return word


def _renamed(
    node: ast.Node, names: Mapping[str, str], fields: Mapping[str, str], held: bool = False
) -> ast.Node:
    """`held` says that the node stands under `each` or a kind, and so declares a field."""
    if isinstance(node, ast.Name):
        return ast.Name(node.span, names.get(node.text, node.text))
    if isinstance(node, ast.Use | ast.Table):
        return node
    kept = node.name if isinstance(node, _OTHER_NAMESPACES) else None
    field = node.field if isinstance(node, ast.Change) else None
    if isinstance(node, ast.Field | ast.Override) or (held and isinstance(node, _Declaring)):
        field = node.name
    holds = isinstance(node, ast.Each | ast.Kind | ast.KindChange)

    def renamed(part: ast.Node) -> ast.Node:
        words = fields if part is field else names
        return part if part is kept else _renamed(part, words, fields, holds)

    return node.mapped(renamed)


def _warning(word: str, span: Span, earlier: Span, what: str) -> Diagnostic:
    message = (
        f"The base game has its own `{word}`, at {earlier.source.name} line {earlier.line}. "
        "It goes on using that one, and only your lines use this."
    )
    hint = "Give yours another name."
    if what in _ROUTINES:
        hint = f"To alter the game's, write `change {word}`. Otherwise give yours another name."
    elif what == "kind":
        hint = f"To add members, write `change kind {word}`. Otherwise give yours another name."
    return Diagnostic("shadowed-name", message, hint, span, "warning")
