"""Makes a half-typed line parse, with a marker where the cursor is, so that it can be checked.

The grammar itself says how the line could go on, so no construct is listed here.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..base.source import Source
from ..syntax import nodes as ast
from ..syntax.grammar import KEYWORDS
from ..syntax.lexer import CLOSERS, Line, Token, TokenBudget, tokenise
from ..syntax.lines import LineParser
from ..syntax.state import Failure, ParserState

MARKER = "the_cursor_is_here"
# What to write for the next symbol. The earlier ones lead to the end of a line sooner.
_FILLING = {
    **{sign: sign for sign in (")", "]", ":", "from", "to", "then", "else", "=")},
    **{"NAME": "nothing", "NUMBER": "1", "STRING": '""', ",": ","},
}
_LONGEST_ENDING = 12


@dataclass(frozen=True)
class Probe:
    """What can stand at the cursor."""

    keywords: frozenset[str]
    text: str | None  # the file with `MARKER` there, if a name can


class _Reading(LineParser):
    """Parses some lines, and keeps the parser as it was before their last statement."""

    def __init__(self, lines: list[str], first: int) -> None:
        source = Source("", "\n".join(lines))
        super().__init__(tokenise(source, first, TokenBudget()))
        self.before: tuple[ParserState, int] | None = None
        self.nodes = ast.every_node(*self.parse(source))

    def statement(self, line: Line) -> None:
        self.before = self.state, self.at
        super().statement(line)


def marker_in(nodes: list[ast.Node]) -> ast.Name | None:
    """The marker, if it was read as a name."""
    return next((n for n in nodes if isinstance(n, ast.Name) and n.text == MARKER), None)


def probe(source: Source, first_line: int, line: int, start: int, end: int) -> Probe:
    """Replaces the word between two columns. The rules begin at `first_line`."""
    above, written, below = source.lines[: line - 1], source.lines[line - 1], source.lines[line:]
    head = written[: start - 1] + MARKER
    whole = [*above, head + written[end - 1 :], *below]
    edges = [n for n, text in enumerate(whole, 1) if text[:1].strip() not in ("", "#", ")", "]")]
    first = max([first_line, *(n for n in edges if n <= line)])
    last = min([len(whole), *(n - 1 for n in edges if n > line)])

    head += _closers(_Reading([*above, head], first).lines)
    cut = _Reading([*above, head], first)
    if cut.before is None:
        return Probe(frozenset(), None)
    state, tokens = cut.before[0], cut.tokens(cut.before[1], len(cut.lines))[:-1]
    at = next((n for n, token in enumerate(tokens) if token.text == MARKER), None)
    keywords = (
        KEYWORDS & _expected(state, tokens[:at], tokens[0]) if at is not None else frozenset()
    )
    as_written = _Reading(whole[:last], first)
    if marker_in(as_written.nodes) and all(d.span.line != line for d in as_written.mistakes):
        return Probe(keywords, "\n".join(whole))
    ending = None if at is None else _ending(state, tokens)
    if ending is None:
        return Probe(keywords, None)
    lines = [" ".join([head, *ending])]
    following = next((text for text in below if text.strip()[:1] not in ("", "#")), "")
    if lines[0].endswith(":") and _margin(following) <= _margin(written):
        lines.append(" " * (_margin(written) + 4) + "nothing")
    return Probe(keywords, "\n".join([*above, *lines, *below]))


def _margin(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())


def _closers(lines: list[Line]) -> str:
    bad = [token for line in lines for token in line.tokens if token.problem]
    return "".join(CLOSERS.get(token.text, "") for token in reversed(bad))


def _expected(state: ParserState, tokens: list[Token], near: Token) -> set[str]:
    """What can follow the likeliest reading. In others, even `let` may be a player's name."""
    result = state.read([*tokens, Token("BAD", "", near.span)])
    if isinstance(result, Failure) and result.position == len(tokens):
        return Failure(result.position, result.readings[:1]).expected()
    return set()


def _ending(state: ParserState, tokens: list[Token]) -> list[str] | None:
    """Words that would complete the line, or None if none were found."""
    words: list[str] = []
    for _ in range(_LONGEST_ENDING):
        expected = _expected(state, tokens, tokens[0])
        if "_NL" in expected:
            return words
        symbol = next((s for s in (*_FILLING, *sorted(expected & KEYWORDS)) if s in expected), None)
        if symbol is None:
            return None
        words.append(_FILLING.get(symbol, symbol))
        tokens = [*tokens, Token(symbol, "", tokens[0].span)]
    return None
