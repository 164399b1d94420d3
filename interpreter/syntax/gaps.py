"""What a declaration with a syntax mistake may have said, so that the rest can be checked."""

from __future__ import annotations

import bisect
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..base.diagnostics import nearest
from ..base.source import Span
from .error_hints import SYNONYMS
from .grammar import KEYWORDS, RESERVED
from .lexer import Line, Token, between
from .state import ParserState

_BRING_NAMES = {"use", "kind", "board"}  # these declare names that they do not spell out
_PIECES = 3  # into which a slip may have cut one name


@dataclass(frozen=True)
class Gap:
    """A declaration that could not be read in full."""

    span: Span
    is_shallow: bool = True  # the mistake is in its first line, or in one directly under that
    names: frozenset[str] = frozenset()  # what its broken lines seem to declare
    spellings: frozenset[str] = frozenset()  # of all its words: see `spelling`
    is_open: bool = True  # it may have declared any name at all

    def holds(self, span: Span) -> bool:
        """Whether `span` starts in one of its lines."""
        own = self.span
        return span.source is own.source and own.line <= span.line <= own.end_line

    def may_declare(self, name: str) -> bool:
        """Whether it could be the reason that this name is unknown."""
        is_run_on = any(word.startswith(name) or word.endswith(name) for word in self.names)
        return self.is_open or is_run_on or spelling(name) in self.spellings


def spelling(text: str) -> str:
    """The letters and digits alone, so that `take turn` is taken for `take_turn`."""
    return "".join(filter(str.isalnum, text.casefold()))


def find_gaps(lines: Sequence[Line], broken: Collection[int]) -> list[Gap]:
    """A gap for each declaration that holds one of the lines with these indexes."""
    starts = [0, *(at for at in range(1, len(lines)) if _starts(lines, at, at in broken))]
    ends = dict(pairwise([*starts, len(lines)]))
    damaged: dict[int, list[Line]] = {}
    for at in sorted(broken):
        damaged.setdefault(starts[bisect.bisect(starts, at) - 1], []).append(lines[at])
    return [_gap(lines[start : ends[start]], bad) for start, bad in damaged.items()]


def _starts(lines: Sequence[Line], at: int, is_broken: bool) -> bool:
    """Whether a declaration starts here. A broken line may have slipped out of the block above."""
    first = lines[at].tokens[0]
    if lines[at].indent or not is_broken or not lines[at - 1].indent:
        return not lines[at].indent
    if first.text in KEYWORDS:
        return ParserState.begin("start").feed(first.text, first) is not None
    return first.span.line > lines[at - 1].tokens[-1].span.line + 1


def _gap(lines: Sequence[Line], broken: Sequence[Line]) -> Gap:
    head = lines[0]
    under = lines[min(1, len(lines) - 1)].indent
    is_shallow = any(line.indent <= under for line in broken)
    openings = [*broken, head] if is_shallow else broken
    heads = [line for line in openings if not line.indent and line.tokens[0].text not in RESERVED]
    texts = (" ".join(token.text for token in line.tokens[:4]) for line in heads)
    names = [word for text in texts for word in re.findall(r"\w+", text)[:2]]
    return Gap(
        between(head.tokens[0].span, lines[-1].tokens[-1].span),
        is_shallow,
        frozenset(names),
        frozenset(word for line in lines for word in _spellings(line.tokens)),
        any(map(_brings_names, openings)),
    )


def _spellings(tokens: Sequence[Token]) -> Iterator[str]:
    words = [spelling(word) for token in tokens for word in token.text.replace(",", " ").split()]
    for size in range(1, _PIECES + 1):
        yield from ("".join(words[at : at + size]) for at in range(len(words)))


def _brings_names(line: Line) -> bool:
    words = [token.text.lower() for token in line.tokens]
    meant = {*words[:2], *SYNONYMS.get(words[0], ())}
    if words[0] not in KEYWORDS and not line.indent:
        meant.add(nearest(words[0], KEYWORDS) or "")
    reads_table = any(a.text == "from" and b.kind == "STRING" for a, b in pairwise(line.tokens))
    return reads_table or not meant.isdisjoint(_BRING_NAMES)
