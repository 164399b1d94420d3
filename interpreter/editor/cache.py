"""Parses a text once, however many checks and requests need it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from ..base.source import Source, Span
from ..loading.file_loader import FileLoader
from ..syntax import nodes as ast
from ..syntax.lexer import TokenBudget
from ..syntax.parser import SyntaxMistakes, parse_declarations

_TEXTS_KEPT = 32


@lru_cache(_TEXTS_KEPT)
def shared_source(name: str, text: str) -> Source:
    """The same object for the same text, since spans and nodes know their file by identity."""
    return Source(name, text)


@dataclass(frozen=True)
class Parsed:
    """What could be read of a file, and its size in words."""

    declarations: tuple[ast.Node, ...]
    words: int
    error: SyntaxMistakes | None = None


@lru_cache(_TEXTS_KEPT)
def parsed(source: Source, first_line: int) -> Parsed:
    """A file's declarations, from `first_line` on."""
    budget = TokenBudget()
    try:
        return Parsed(tuple(parse_declarations(source, first_line, budget)), budget.spent)
    except SyntaxMistakes as error:
        return Parsed(tuple(error.declarations), budget.spent, error)


class CachingLoader(FileLoader):
    """Does not parse a file again."""

    def read(self, key: str, span: Span, within: str) -> Source:
        """As for any loader, but a text that was seen before is the same `Source`."""
        if key not in self.sources:
            fresh = super().read(key, span, within)
            if key.endswith(".rules"):
                self.sources[key] = shared_source(fresh.name, fresh.text)
        return self.sources[key]

    def parse(self, source: Source, first_line: int, budget: TokenBudget) -> list[ast.Node]:
        """As for any loader."""
        found = parsed(source, first_line)
        if budget.spent + found.words > budget.limit:
            return super().parse(source, first_line, budget)  # which says where the limit is met
        budget.spent += found.words
        if found.error:
            raise found.error.with_traceback(None)
        return list(found.declarations)
