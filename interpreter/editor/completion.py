"""What could be typed at the cursor, the likeliest first."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lsprotocol import types as lsp

from ..base.diagnostics import RulebookError
from ..base.resources import data_folder
from ..check.bodies import expressions, narration, votes
from ..check.context import Board, Context, Definition, Meaning, Place, Value
from ..check.declarations import display
from ..check.declarations.scopes import SPECIAL
from ..check.declarations.stores import MARKS
from ..check.name_hints import library_names
from ..loading.catalogue import bundled_paths
from ..loading.header import header_lines, header_schema
from ..model.tree import Vote
from ..model.types import Kind, Type
from ..syntax import nodes as ast
from .analysis import Analysis
from .files import Files
from .fixes import use_line
from .hover import prose, summary
from .index import Index
from .probe import MARKER, marker_in, probe
from .symbols import Role, Symbol, local

_Item = lsp.CompletionItemKind
_ICONS: dict[Role, lsp.CompletionItemKind] = {
    "rule": _Item.Function,
    "phase": _Item.Method,
    "zone": _Item.Field,
    "kind": _Item.Enum,
    "member": _Item.EnumMember,
    "attribute": _Item.Property,
    "option": _Item.Constant,
    "board": _Item.Struct,
    "table": _Item.Constant,
    "action": _Item.Event,
    "module": _Item.Module,
    "function": _Item.Function,
    "built-in": _Item.Keyword,
}
_WORDS = {
    "marks": (*MARKS, *display.WORDS),
    "mode": votes.MODES,
    "rounding": ("down", "up"),
    "noun": ("players",),
}
_KIND_SLOTS = ("type", "gives", "kind", "indexes")
_ZONE_SLOTS = ("source", "target", "deck", "zone")
_LIKELY, _POSSIBLE, _KEYWORD, _IN_LIBRARY = "0123"  # these begin the text that an editor sorts by


def completions(files: Files, game: Path, path: Path, offset: int) -> list[lsp.CompletionItem]:
    """For the cursor at `offset` in a file of rules, which `game` reads."""
    source, (line, column) = files.source(path), files[path].place(offset)
    written = source.lines[line - 1]
    start = len(re.sub(r"\w*$", "", written[: column - 1][-200:])) + max(column - 201, 0) + 1
    end = len(written) - len(re.sub(r"^\w*", "", written[column - 1 :])) + 1
    try:
        opening, closing = header_lines(source) or (0, 0)
        if line <= closing:
            return _in_header(written[: column - 1]) if opening < line < closing else []
        found = probe(source, closing + 1, line, start, end)
    except RulebookError:
        return []
    items = [_word(word, _KEYWORD) for word in sorted(found.keywords)]
    if found.text is not None:
        analysis = Analysis(game, files.changed({path: found.text}))
        analysis.prefer(path, line)
        index = analysis.index_so_far()
        if index and (leaf := marker_in(index.symbols.nodes)):
            items[:0] = _names(leaf, index, files, path)
    unique = {item.label: item for item in reversed(items) if MARKER not in item.label}
    return sorted(unique.values(), key=lambda item: item.sort_text or "")


def _word(word: str, rank: str = _LIKELY, detail: str | None = None) -> lsp.CompletionItem:
    return lsp.CompletionItem(word, kind=_Item.Keyword, detail=detail, sort_text=rank + word)


def _item(symbol: Symbol, rank: str = _LIKELY) -> lsp.CompletionItem:
    about = prose(symbol)
    if isinstance(symbol.thing, Definition) and symbol.thing.scope.is_module:
        rank = _POSSIBLE  # the game's own come first
    return lsp.CompletionItem(
        symbol.name,
        kind=_ICONS.get(symbol.role, _Item.Variable),
        detail=summary(symbol),
        documentation=about or None,
        sort_text=rank + symbol.name,
    )


def _in_header(before: str) -> list[lsp.CompletionItem]:
    settings = header_schema()["properties"]
    key, colon, _ = before.partition(":")
    if not colon and not key[:1].isspace():
        return [
            lsp.CompletionItem(name, kind=_Item.Property, detail=about.get("description"))
            for name, about in settings.items()
        ]
    choices = bundled_paths() if key == "extends" else settings.get(key, {}).get("enum", [])
    return [_word(name) for name in choices]


def _names(leaf: ast.Name, index: Index, files: Files, path: Path) -> Iterable[lsp.CompletionItem]:
    symbols = index.symbols
    parent, slot = symbols.parents[leaf], symbols.slot(leaf)
    lookup = index.recorder.names.get(leaf)
    cx = lookup.cx if lookup else index.context(leaf)
    if isinstance(parent, ast.Use):
        folders = (path.parent, data_folder("stdlib"))
        found = (file for folder in folders for file in folder.glob("*.rules"))
        modules = (file for file in found if file != path and not files.is_game(file))
        return (_item(Symbol(module.stem, "module")) for module in modules)
    if isinstance(parent, ast.Say):
        return map(_word, narration.MARKS)
    if slot in _WORDS:
        return map(_word, _WORDS[slot])
    if slot == "word":
        return map(_word, ["empty", "none"] if isinstance(parent, ast.Is) else ["none"])
    if kind := index.owner(leaf):
        if isinstance(parent, ast.Member | ast.Removal):
            return map(_item, symbols.members(kind))
        wants_routine = isinstance(parent, ast.Change | ast.Override)
        fields = symbols.fields(kind, index.checker)
        return (_item(s) for s in fields if isinstance(s.thing, Definition) == wants_routine)
    if isinstance(parent, ast.Field) and slot == "name":
        if holder := _holder(leaf, parent, index):
            return map(_item, symbols.after_dot(holder, index.checker))
        # As in `sum(card.`, where the `for` that will say what `card` is has yet to be typed.
        kinds = (index.checker.player, *index.checker.kinds)
        return (_item(s) for kind in kinds for s in symbols.fields(kind, index.checker))
    if isinstance(parent, ast.OptionValue) and slot == "name":
        return (_item(symbols.option(name)) for name in symbols.bundle.header.options)
    known = list(symbols.in_scope(cx))
    if isinstance(parent, ast.Change) and slot == "name":
        owners = {
            kind for (kind, _), of in index.checker.fields.items() if isinstance(of, Definition)
        }
        changeable = [_item(s) for s in known if isinstance(s.thing, Definition)]
        return changeable + [
            _item(s, _POSSIBLE) for s in known if s.role == "kind" and s.thing in owners
        ]
    if slot in _KIND_SLOTS or (isinstance(parent, ast.KindChange) and slot == "name"):
        holders = [_word("player")] if isinstance(parent, ast.Each) else []
        return holders + [_item(s) for s in known if s.role == "kind"]
    if slot in ("name", "voter", "player", "parameters", "heading", "column"):
        return []  # a new name
    if slot in _ZONE_SLOTS and not isinstance(parent, ast.Assignment | ast.Roll | ast.Reroll):
        return _zones(known, index)
    if lookup is None or cx.routine is None:  # the checker did not get this far
        earlier = (name for name in index.binders(leaf) if name.span.line <= leaf.span.line)
        known += (local(name.text, None, name) for name in earlier)
    wanted = lookup.wanted if lookup else None
    return [*_values(leaf, known, wanted, cx, index), *_library(cx, files, path)]


def _holder(leaf: ast.Name, node: ast.Field, index: Index) -> Meaning | None:
    """What stands before the dot. The checker may have stopped at a filler, before it got there."""
    if recorded := index.recorder.holders.get(leaf):
        return recorded.meaning
    cx = index.context(leaf).inner()
    with suppress(RulebookError):
        found = expressions.meaning(node.holder, cx)
        is_value = not isinstance(found, Kind | Board | Vote)
        return expressions.as_value(found, node.holder, cx) if is_value else found
    return None


def _zones(known: list[Symbol], index: Index) -> Iterator[lsp.CompletionItem]:
    for symbol in known:
        if symbol.role == "zone" or isinstance(symbol.thing, Place):
            yield _item(symbol)
        elif symbol.role == "local" or (symbol.type and symbol.type.kind.is_player):
            yield _item(symbol, _POSSIBLE)
            holder = symbol.thing if isinstance(symbol.thing, Value) else None
            for owned in index.symbols.after_dot(holder, index.checker):
                if owned.role == "zone":
                    yield _item(replace(owned, name=f"{symbol.name}.{owned.name}"))


def _values(
    leaf: ast.Name, known: list[Symbol], wanted: Type | None, cx: Context, index: Index
) -> Iterator[lsp.CompletionItem]:
    parent = index.symbols.parents[leaf]
    starts_line = isinstance(parent, ast.Do)
    if isinstance(parent, ast.WillChoose) and parent.answer is leaf:
        actions = (node for node in index.symbols.nodes if isinstance(node, ast.Action))
        yield from (_item(Symbol(action.name.text, "action")) for action in actions)
    for symbol in known:
        if starts_line:
            is_phase = symbol.role == "phase" and symbol.name not in SPECIAL
            is_likely = is_phase or symbol.role in ("local", "variable")
        elif wanted:
            is_likely = symbol.type is not None and symbol.type.kind is wanted.kind
        else:
            is_likely = symbol.role == "local"
        if not (cx.pure and symbol.role == "phase"):
            yield _item(symbol, _LIKELY if is_likely else _POSSIBLE)
    words = ["nothing"] if starts_line else ["yes", "no", "none"]
    yield from (_word(word, _POSSIBLE) for word in words)
    yield from [_word("usual")] if cx.usual else []


def _library(cx: Context, files: Files, path: Path) -> Iterator[lsp.CompletionItem]:
    """What the modules that are not yet in use offer. Choosing one adds the `use` line."""
    if cx.scope.for_examples:
        return
    for name, module in library_names().items():
        yield lsp.CompletionItem(
            name,
            kind=_Item.Function,
            detail=f"from the library, with `use {module}`",
            sort_text=_IN_LIBRARY + name,
            additional_text_edits=[files[path].text_edit(use_line(files, path, module))],
        )
