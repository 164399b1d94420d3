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
from ..syntax.nodes import Node

if TYPE_CHECKING:
    from .bundle import Document

_Name = tuple[str, str]  # the kind that has it, or "" for the whole table; and the word
_ROUTINES = ("rule", "phase")
# Which parts of a declaration are names that it introduces.
_DECLARES = {
    **dict.fromkeys((*_ROUTINES, "kind", "board", "variable", "clock"), (0,)),
    "grid": (0, 1),
    "zone": (1,),
}
_OTHER_NAMESPACES = ("action", "attribute", "member")  # these start with a name of their own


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
    for layer in bundled:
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
        held = [("", node)]
        if node.kind == "each":
            holder = "Player" if node[0].text == "player" else node[0].text
            held += [(holder, store) for store in node.children[1:]]
        elif node.kind in ("kind", "kind_change"):
            held += [(node[0].text, part) for part in node[-1].children]
        for holder, part in held:
            for position in _DECLARES.get(part.kind, ()):
                yield (holder, part[position].text), part[position].span, part.kind


def _words(layer: Document) -> set[str]:
    nodes = list(layer.declarations)
    for node in nodes:
        nodes += node.children
    return {node.text for node in nodes} | set(layer.header.options if layer.header else ())


def _fresh(word: str, taken: set[str]) -> str:
    while word in taken:
        word = f"base_{word}"
    return word


def _renamed(
    node: Node, names: Mapping[str, str], fields: Mapping[str, str], held: bool = False
) -> Node:
    """`held` says that the node stands under `each` or a kind, and so declares a field."""
    if node.kind == "name":
        return replace(node, text=names[node.text]) if node.text in names else node
    if node.kind in ("use", "table"):
        return node
    parts: list[Node | None] = []
    for position, part in enumerate(node.parts):
        if part is None or (position == 0 and node.kind in _OTHER_NAMESPACES):
            parts.append(part)
        elif (
            (held and position in _DECLARES.get(node.kind, ()))
            or (position == 1 and node.kind in ("field", "change"))
            or (position == 0 and node.kind == "override")
        ):
            parts.append(_renamed(part, fields, fields))
        else:
            parts.append(_renamed(part, names, fields, node.kind in ("each", "kind_body")))
    return node if tuple(parts) == node.parts else replace(node, parts=tuple(parts))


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
