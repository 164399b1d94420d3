"""The marks that say how a zone or variable is shown. None of them changes the game."""

from __future__ import annotations

from ...base.diagnostics import did_you_mean, mistake
from ...model.expr import Store, StoreDisplay
from ...syntax import nodes as ast

WORDS: dict[str, StoreDisplay] = {
    "counted": {"counted": True},
    "listed": {"counted": False},
    "ahead": {"bearing": 1},
    "behind": {"bearing": -1},
}


def is_hint(mark: ast.Node) -> bool:
    """Whether a mark is one of these."""
    return isinstance(mark, ast.Showing) or (isinstance(mark, ast.Name) and mark.text in WORDS)


def apply(store: Store, mark: ast.Name | ast.Showing) -> None:
    """Adds what the mark says to the store's `display`."""
    hint = _read(store, mark)
    if hint.keys() & store.display.keys():
        message = f"`{store.name}` has another mark that says how this is shown."
        raise mistake("bad-mark", mark.span, message, "Keep one of them.")
    store.display.update(hint)


def _read(store: Store, mark: ast.Name | ast.Showing) -> StoreDisplay:
    match mark:
        case ast.ShownAs():
            return {"label": _words(mark.words)}
        case ast.ShownUnder():
            return {"under": _words(mark.words)}
        case ast.ShownSorted():
            return {"sorted_by": _attribute(store, mark.attribute)}
        case ast.ShownGrouped():
            return {"grouped_by": _attribute(store, mark.attribute)}
    if "counted" in WORDS[mark.text]:
        _need_several(store, mark)
    elif store.type.many and store.shape != "slot" or not store.type.kind.is_finite:
        message = f"`{store.name}` names no one place or direction, so it cannot be {mark.text}."
        hint = "Put the mark on a variable such as `bound_for: Port or none`."
        raise mistake("bad-mark", mark.span, message, hint)
    return WORDS[mark.text]


def _words(text: ast.String) -> str:
    words = " ".join("".join(p.text for p in text.parts if isinstance(p, ast.Words)).split())
    if not words or not all(isinstance(part, ast.Words) for part in text.parts):
        message = "A label or heading is a few words that never change."
        raise mistake("bad-mark", text.span, message, 'Write it as in `shown as "next port"`.')
    return words


def _need_several(store: Store, mark: ast.Name) -> None:
    if not store.type.many:
        message = f"`{store.name}` holds one value, so there is nothing to count or arrange."
        raise mistake("bad-mark", mark.span, message, "Remove the mark.")


def _attribute(store: Store, name: ast.Name) -> str:
    _need_several(store, name)
    kind = store.type.kind
    single = [attribute for attribute, holds in kind.attributes.items() if not holds.many]
    if name.text not in single:
        choices = f"Use one of: {', '.join(single)}." if single else "Remove the mark."
        message = f"A {kind} has no single value called `{name.text}`."
        raise mistake("bad-mark", name.span, message, did_you_mean(name.text, single, choices))
    return name.text
