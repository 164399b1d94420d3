"""Feeds tokens to lark's interactive parser, and decides which words are keywords.

A `ParserState` never changes: reading gives a new one. So a word can be tried as a keyword and
then as a name, and a bad line can be tried again with a mistake mended.
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from functools import cache
from typing import cast

import lark
from lark.parsers.lalr_interactive_parser import InteractiveParser

from ..base.source import Source
from .grammar import RESERVED, VOCABULARIES
from .lexer import Token
from .nodes import Node
from .trees import ParseTree, load_parser, to_node

SECTIONS = ("setup", "play", "winners")  # `play:` is never a variable
_LAYOUT = ("_NL", "_INDENT", "_DEDENT", "$END")
_ENDS_A_VALUE = ("NAME", "NUMBER", "STRING", "COMPARE", ")", "]")
_FORKS_KEPT = 50  # each holds a copy of the parser; no real line goes back so far


@dataclass(frozen=True, slots=True, eq=False)
class ParserState:
    """The parser after some tokens."""

    parser: InteractiveParser
    tree: ParseTree | lark.Token | None = None  # once `$END` is read

    @staticmethod
    def begin(rule: str) -> ParserState:
        """Before the first token of `start` (a file) or `expr` (what a string has in braces)."""
        return ParserState(load_parser().parse_interactive(start=rule))

    def feed(self, symbol: str, near: Token) -> ParserState | None:
        """The state after one made-up token, or None if the grammar has no place for it here."""
        result = _search(self.parser, [Token(symbol, "", near.span)], frozenset())
        return result if isinstance(result, ParserState) else None

    def read(self, tokens: list[Token]) -> ParserState | Failure:
        """Reads one line, with the oldest set of keywords that lets it parse."""
        words = {token.text for token in tokens if token.kind == "NAME"}
        for keywords in dict.fromkeys(vocabulary & words for vocabulary in VOCABULARIES):
            result = _search(self.parser, tokens, keywords)
            if isinstance(result, ParserState):
                break
        return result

    def node(self, source: Source) -> Node:
        """All that was read, up to `$END`."""
        assert self.tree is not None
        return to_node(self.tree, source)


@dataclass
class Failure:
    """The position of the furthest token that any reading of a line reached."""

    position: int
    # For each reading that got so far: the parser at its last fork, and what was fed after that.
    readings: list[tuple[InteractiveParser, list[tuple[str, Token]]]]

    def expected(self) -> set[str]:
        """The symbols that could have stood there."""
        accepted: set[str] = set()
        for fork, fed in self.readings:
            parser = _copy(fork)  # the parser that failed is of no use: it may have reduced first
            for symbol, token in fed:
                _feed(parser, symbol, token)
            accepted |= parser.accepts()  # type: ignore[no-untyped-call]
        symbols = {name: symbol for symbol, name in _terminals().items()}
        return {symbols.get(name, name) for name in accepted}


@cache
def _terminals() -> dict[str, str]:
    """lark's name for each keyword and sign. Other symbols, such as NAME, are their own names."""
    return {t.pattern.value: t.name for t in load_parser().terminals if t.pattern.type == "str"}


def _copy(parser: InteractiveParser) -> InteractiveParser:
    return cast(InteractiveParser, parser.copy(deepcopy_values=False))  # type: ignore[no-untyped-call]


def _feed(parser: InteractiveParser, symbol: str, token: Token) -> ParseTree | lark.Token | None:
    at, name = token.span, _terminals().get(symbol, symbol)
    text = "" if symbol in _LAYOUT else symbol
    fed = lark.Token(name, text, None, at.line, at.column, at.end_line, at.end_column)
    fed.value = token
    tree: ParseTree | lark.Token | None = parser.feed_token(fed)
    return tree


def _search(
    start: InteractiveParser, tokens: list[Token], keywords: frozenset[str]
) -> ParserState | Failure:
    """Backtracks over the forks: the words that may be a keyword or a name where they stand."""
    failure = Failure(0, [])
    untried = deque([(0, start, "")], _FORKS_KEPT)
    # Spent on reading tokens again and on copying the parser, so that a contrived line takes
    # linear time. Once it is gone, each word gets only its likelier reading.
    effort = 10 * len(tokens) + 100
    while untried and effort > 0:
        position, fork, symbol = untried.pop()
        parser = _copy(fork)
        fed: list[tuple[str, Token]] = []
        try:
            while position < len(tokens):
                token = tokens[position]
                if not symbol and token.kind == "NAME" and token.text in keywords:
                    before = fed[-1][0] if fed else ""
                    symbol, *other = _readings(parser, tokens, position, before)
                    if other and effort > 0:
                        effort -= position // 100
                        untried.append((position, parser, other[0]))
                        fork, parser, fed = parser, _copy(parser), []
                symbol = symbol or token.kind
                tree = _feed(parser, symbol, token)
                fed.append((symbol, token))
                position, symbol = position + 1, ""
                effort -= position <= failure.position
        except lark.UnexpectedToken:
            if position > failure.position:
                failure = Failure(position, [])
            if position == failure.position and len(failure.readings) < 8:
                failure.readings.append((fork, fed))
        else:
            return ParserState(parser, tree)
    return failure


def _readings(
    parser: InteractiveParser, tokens: list[Token], position: int, before: str
) -> tuple[str, ...]:
    """What a word spelt like a keyword may be after the symbol `before`, the likelier first."""
    token, choices = tokens[position], parser.choices()  # type: ignore[no-untyped-call]
    word = token.text
    if word not in RESERVED and _terminals()[word] not in choices:
        return ("NAME",)
    if word in RESERVED or "NAME" not in choices:
        return (word,)
    following = tokens[min(position + 1, len(tokens) - 1)]
    if word in SECTIONS and following.kind == ":" and ParserState(parser).feed(word, token):
        return (word,)
    is_call = following.kind in ("(", "[") and token.touches(following)  # as in `draw(p)`
    name_first = is_call and word != "expect" and before not in _ENDS_A_VALUE
    return ("NAME", word) if name_first else (word, "NAME")
