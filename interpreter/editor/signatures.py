"""What goes into the brackets that the cursor is in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from lsprotocol import types as lsp

from ..base.diagnostics import RulebookError
from ..base.source import Source
from ..check.context import Chart, Definition
from ..model.expr import Store
from ..model.types import Kind
from ..syntax.lexer import CLOSERS, TokenBudget, tokenise
from .analysis import Analysis
from .hover import parameters, prose
from .index import Index
from .symbols import Symbol

_LOOK_BACK = 20  # lines


@dataclass
class _Call:
    """A bracket that is still open."""

    bracket: str
    before: list[str]  # the two words or signs before it
    commas: int = 0


def _open_calls(source: Source, line: int, column: int) -> list[_Call]:
    lines = [
        *source.lines[max(line - _LOOK_BACK, 0) : line - 1],
        source.lines[line - 1][: column - 1],
    ]
    calls: list[_Call] = []
    for found in tokenise(Source("", "\n".join(lines)), 1, TokenBudget()):
        calls = calls if found.indent else []
        words = ["", ""]
        for word in ('"' if token.kind == "STRING" else token.text for token in found.tokens):
            if word in CLOSERS:
                calls.append(_Call(word, words[-2:]))
            elif calls and word in CLOSERS.values():
                calls.pop()
            elif calls and word == ",":
                calls[-1].commas += 1
            words.append(word)
    return calls


def signature_help(analysis: Analysis, path: Path, offset: int) -> lsp.SignatureHelp | None:
    """For the innermost call or index around the cursor."""
    try:
        calls = _open_calls(analysis.files.source(path), *analysis.files[path].place(offset))
    except RulebookError:
        return None
    analysis.prefer(path, analysis.files[path].place(offset)[0])
    if not calls or not (index := analysis.index_so_far()):
        return None
    for call in reversed(calls):
        for symbol in _callees(call, index, analysis.source_at(path)):
            if forms := _forms(symbol, call.bracket):
                fits = next((n for n, form in enumerate(forms) if len(form) > call.commas), 0)
                signatures = [_signature(symbol, form, call.bracket) for form in forms]
                return lsp.SignatureHelp(signatures, fits, call.commas)
    return None


def _callees(call: _Call, index: Index, source: Source | None) -> Iterator[Symbol]:
    sign, word = call.before
    checker, symbols = index.checker, index.symbols
    known = symbols.in_scope(index.context_of(source))
    if sign == ".":
        fields = (symbols.fields(kind, checker) for kind in (checker.player, *checker.kinds))
        known = chain(*fields, *(symbols.after_dot(board, checker) for board in checker.boards))
    return (symbol for symbol in known if symbol.name == word)


def _forms(symbol: Symbol, bracket: str) -> list[list[str]]:
    """The parameters of each way to write it."""
    thing = symbol.thing
    if bracket == "[":
        if isinstance(thing, Store) and (kinds := thing.indexes[thing.is_field :]):
            return [[kind.name for kind in kinds]]
        return [[part.name for part in thing.indexes]] if isinstance(thing, Chart) else []
    if isinstance(thing, Definition):
        return [parameters(thing)]
    if isinstance(thing, Kind) and thing.combined:
        return [[f"{name}: {thing.attributes[name].kind}" for name in thing.combined]]
    return [form.partition("(")[2][:-1].split(", ") for form in symbol.forms]


def _signature(symbol: Symbol, form: list[str], bracket: str) -> lsp.SignatureInformation:
    label = f"{symbol.name}{bracket}{', '.join(form)}{CLOSERS[bracket]}"
    parts = [lsp.ParameterInformation(part) for part in form]
    return lsp.SignatureInformation(label, prose(symbol) or None, parts)
