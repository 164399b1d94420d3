"""What is wrong with a rulebook, as data."""

from __future__ import annotations

import bisect
import difflib
from collections.abc import Iterable
from dataclasses import dataclass

from .codes import Code
from .source import Span

_LONGEST_WORD, _NEIGHBOURS = 100, 100  # these keep the search for a near name quick


@dataclass(frozen=True)
class Diagnostic:
    """One mistake or warning. `code` is stable; `hint` is the cure."""

    code: Code
    message: str
    hint: str
    span: Span
    severity: str = "error"

    def __str__(self) -> str:
        line = self.span.source_line.strip()
        quoted = f"\n    {line[:200]}" if line else ""
        return f"{self.span}: {self.severity} [{self.code}]: {self.message}{quoted}\n  {self.hint}"


class RulebookError(Exception):
    """A rulebook cannot be loaded. `diagnostics` holds every reason that was found."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def mistake(code: Code, span: Span, message: str, hint: str) -> RulebookError:
    """An error with one diagnostic, ready to raise."""
    return RulebookError([Diagnostic(code, message, hint, span)])


def _neighbours(word: str, names: list[str]) -> list[str]:
    """The names closest to `word` in alphabetical order."""
    names = sorted(names)
    start = max(0, bisect.bisect(names, word) - _NEIGHBOURS // 2)
    return names[start : start + _NEIGHBOURS]


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that `word` most likely stands for."""
    by_folded = {name.casefold(): name for name in sorted(known)}
    word, names = word[:_LONGEST_WORD].casefold(), [n for n in by_folded if len(n) < _LONGEST_WORD]
    if len(names) > 2 * _NEIGHBOURS:  # compare only with names that begin or end as the word does
        backwards = _neighbours(word[::-1], [name[::-1] for name in names])
        names = [*_neighbours(word, names), *(name[::-1] for name in backwards)]
    close = difflib.get_close_matches(word, names, n=1, cutoff=0.7)
    return by_folded[close[0]] if close else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str) -> str:
    """A hint that suggests the nearest known name, or `otherwise` if none is near."""
    close = nearest(word, known)
    return f"Did you mean `{close}`?" if close else otherwise
