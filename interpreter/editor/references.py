"""Finds every mention of a symbol in the games that share its files, and renames it."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..base.source import Span
from ..base.text import quoted
from ..model.types import Kind
from ..syntax.grammar import RESERVED
from .analysis import Analysis
from .files import is_inside, is_rules
from .index import Index
from .positions import Edit
from .symbols import Symbol

Place = tuple[Path, int, int]  # a file, a line and a column
_IMPLIED = ("it", "this", "usual", "yes", "no", "none", "nothing", "each")


class CannotRename(Exception):
    """Says why, in words for the designer."""


def _place(span: Span, analysis: Analysis) -> Place:
    return analysis.path_of(span.source), span.line, span.column


def _identity(symbol: Symbol, analysis: Analysis) -> tuple[str, str, Place | None]:
    """The same for a symbol in every game that reads its file."""
    return symbol.name, symbol.role, _place(symbol.home, analysis) if symbol.home else None


def references(
    symbol: Symbol, own: Analysis, games: Sequence[Analysis]
) -> list[tuple[Analysis, Span]]:
    """The mentions of a symbol of the game `own`, each with a game that reads it."""
    wanted = _identity(symbol, own)
    found = {
        _place(mention.span, game): (game, mention.span)
        for game in games
        for mention in (game.index.mentions() if game.index else ())
        if mention.symbol.name == symbol.name and _identity(mention.symbol, game) == wanted
    }
    return [found[place] for place in sorted(found)]


def check_renamable(symbol: Symbol, analysis: Analysis) -> None:
    """Raises CannotRename unless the designer's own rules declare it."""
    name = quoted(symbol.name)
    if symbol.home is None or symbol.role == "module":
        what = "the name of a file" if symbol.home else "part of the language"
        raise CannotRename(f"{name} is {what}, so it cannot be renamed here.")
    path = analysis.path_of(symbol.home.source)
    _check_is_own(path, name)
    if not is_rules(path):
        raise CannotRename(f"{name} is named after its row in {path.name}. Change it there.")
    if not symbol.is_written:
        raise CannotRename(f"{name} is not a name that these rules declare, so it must stay.")
    if symbol.role == "attribute" and analysis.index:
        for file in analysis.index.symbols.documents:
            for clause, table in file.tables.items():
                of_kind = vars(analysis.index.symbols.parents[clause]).get("name")
                owner = analysis.index.meaning(of_kind) if of_kind else None
                is_own = (
                    isinstance(owner, Kind) and symbol.owner and owner.span == symbol.owner.span
                )
                if is_own and symbol.name.casefold() in table.columns:
                    message = f"{name} is a column of {clause.path.text}. Rename it there as well."
                    raise CannotRename(message)


def _check_is_own(path: Path, name: str) -> None:
    for folder, whose in (("stdlib", "the library"), ("rulebooks", "a bundled game")):
        if is_inside(path, folder):
            raise CannotRename(f"{name} belongs to {whose}, which is never changed.")


def rename(
    symbol: Symbol, new: str, own: Analysis, games: Sequence[Analysis]
) -> dict[Path, list[Edit]]:
    """The edits, once it is sure that every name will mean what it did. Raises CannotRename."""
    check_renamable(symbol, own)
    new = unicodedata.normalize("NFC", new)
    if not new.isidentifier():
        raise CannotRename(f"{quoted(new)} cannot be a name. Use letters, digits and `_`.")
    if new in RESERVED or new in _IMPLIED:
        raise CannotRename(f"{quoted(new)} is part of the language. Choose another name.")
    for game in games:
        if errors := game.finish().errors():
            place = f"{game.path_of(errors[0].span.source).name} line {errors[0].span.line}"
            raise CannotRename(
                f"First mend the mistake at {place}, which may hide a use of the name."
            )
    if new != symbol.name:
        _check_is_free(symbol, new, games)
    edits: dict[Path, list[Edit]] = {}
    for game, span in references(symbol, own, games):
        path = game.path_of(span.source)
        _check_is_own(path, quoted(symbol.name))
        text = own.files[path]
        start, end = text.offsets(span)
        if not is_rules(path):  # a cell may be in quotes, or say `3 of Gold`
            word = re.escape(symbol.name).replace("_", "[ _]")
            found = re.search(rf"(?i)\b{word}\b(?=\W*$)", text.text[start:end])
            if not found:
                raise CannotRename(f"{path.name} names it in row {span.line}. Change that first.")
            start, end = start + found.start(), start + found.end()
        edits.setdefault(path, []).append((start, end, new))
    files = own.files.changed({path: own.files[path].edited(edits[path]) for path in edits})
    for game in games:
        _check_same_meaning(game, Analysis(game.game, files).finish(), new)
    return edits


def _check_is_free(symbol: Symbol, new: str, games: Sequence[Analysis]) -> None:
    """Refuses a name that would hide another, or be hidden, even where neither is used yet."""
    for index in filter(None, (game.index for game in games)):
        symbols, checker = index.symbols, index.checker
        holders = [k for k in (checker.player, *checker.kinds) if _has(index, k, symbol)]
        others = [other for kind in holders for other in symbols.fields(kind, checker)]
        if symbol.role == "action":
            others = [m.symbol for m in index.mentions() if m.symbol.role == "action"]
        elif not holders:
            others = list(symbols.in_scope(index.context_of(None)))
        if symbol.role == "local":
            for leaf in (
                n for n in symbols.nodes if n.span == symbol.home and n in symbols.parents
            ):
                others += filter(None, map(index.symbol, index.binders(leaf)))
        for other in others:
            if other.name == new:
                raise CannotRename(f"The {other.role} {quoted(new)} has that name already.")


def _has(index: Index, kind: Kind, symbol: Symbol) -> bool:
    def key(found: Symbol) -> tuple[str, str]:
        return found.name, str(found.home)

    return key(symbol) in map(key, index.symbols.fields(kind, index.checker))


def _check_same_meaning(before: Analysis, after: Analysis, new: str) -> None:
    known = Counter(found.code for found in before.diagnostics())
    for found in after.diagnostics():
        known[found.code] -= 1
        if known[found.code] < 0:
            place = f"{after.path_of(found.span.source).name} line {found.span.line}"
            raise CannotRename(f"{quoted(new)} would cause trouble at {place}: {found.message}")
    if _sharing(before) != _sharing(after):
        raise CannotRename(
            f"{quoted(new)} would change what another line of {before.game.name} means."
        )


def _sharing(analysis: Analysis) -> list[int]:
    """For each mention, the number of the first that has the same symbol."""
    first: dict[Symbol, int] = {}
    mentions = analysis.index.mentions() if analysis.index else ()
    return [first.setdefault(mention.symbol, at) for at, mention in enumerate(mentions)]
