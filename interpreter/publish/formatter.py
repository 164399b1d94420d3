"""Lays the text of a rulebook out in one style. Only the space between its words changes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from ..base.source import Source
from ..base.text import LINE_END, clean_source
from ..loading.header import header_lines
from ..syntax import nodes as ast
from ..syntax.lexer import CLOSERS, Token, TokenBudget, tokenise
from ..syntax.lines import LineParser
from ..syntax.parser import parse_declarations

_INDENT = "    "
_CLOSING = tuple(CLOSERS.values())
_NEWLINE = re.compile(r"\r\n|[\r\n]")
_PROSE_MARK = re.compile('[#"\u201c\u201d\u201e\u00ab\u00bb]')  # around a comment or a string


def formatted(name: str, text: str) -> str:
    """A file's text in the standard layout, with line ends like its first.

    Raises RulebookError if it cannot be parsed. `name` is how messages refer to the file.
    """
    source = clean_source(name, text)
    _, header = header_lines(source) or (0, 0)
    written = LINE_END.split(text.removesuffix("\x1a"))
    layout = _Layout(source, header + 1, written)
    newline = found[0] if (found := _NEWLINE.search(text)) else "\n"
    result = "".join(line + newline for line in [*written[:header], *layout.lines()])
    if result != text:
        again = parse_declarations(clean_source(name, result), header + 1)
        if _shape(again) != _shape(layout.declarations):
            raise AssertionError("The new layout would change the rules.")
    return result


def _shape(declarations: list[ast.Node]) -> list[tuple[str, int, str]]:
    """A syntax tree without its positions."""
    return [
        (node.rule, len(node.children), node.text if isinstance(node, ast.Leaf) else "")
        for node in ast.every_node(*declarations)
    ]


@dataclass
class _Row:
    """One line of the file that has rules on it."""

    tokens: list[Token]
    depth: int  # how many steps it is to be indented
    starts_statement: bool
    opens_block: bool = False

    @property
    def number(self) -> int:
        return self.tokens[0].span.line


def _margin(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(len(_INDENT)))


def _rows(tokens: list[Token], depth: int, opens_block: bool) -> Iterator[_Row]:
    """The lines of one statement. Those that continue it stay nested as they were written."""
    margins: list[int] = []
    brackets: list[int] = []  # for each that is open, the depth of its line
    for _, group in groupby(tokens, lambda token: token.span.line):
        row = _Row(own := list(group), depth, own[0] is tokens[0])
        if own[0].kind in _CLOSING:
            row.depth = brackets[-1]
        elif not row.starts_statement:
            margin = _margin(own[0].span.source_line)
            while margins and margins[-1] >= margin:
                margins.pop()
            margins.append(margin)
            row.depth += len(margins) + opens_block  # a step more sets them off from the block
        for token in own:
            if token.kind in CLOSERS:
                brackets.append(row.depth)
            elif token.kind in _CLOSING:
                brackets.pop()
        row.opens_block = opens_block and own[-1] is tokens[-1]
        yield row


class _Layout:
    """Lays out a file from `first_line` on. `written` has its lines before they were tidied."""

    def __init__(self, source: Source, first_line: int, written: list[str]) -> None:
        self.source, self.first_line, self.written = source, first_line, written
        parser = LineParser(tokenise(source, first_line, TokenBudget()))
        self.declarations = parser.parse(source)
        if parser.mistakes:
            parse_declarations(source, first_line)  # raises them as `check` would
        self.rows: list[_Row] = []
        for (start, depth), (end, below) in pairwise([*parser.starts, (len(parser.lines), 0)]):
            tokens = [token for line in parser.lines[start:end] for token in line.tokens]
            self.rows += _rows(tokens, depth, below > depth)
        nodes = ast.every_node(*self.declarations)
        # Only the tree tells a name from a keyword, and so `draw(p)` from `draw (1 + n) from ...`.
        self.values = {n.span for n in nodes if isinstance(n, ast.Name | ast.Number | ast.String)}
        self.odds = {  # the `/` of `7/10`, by the end of what stands before it
            (n.children[0].span.end_line, n.children[0].span.end_column)
            for n in nodes
            if isinstance(n, ast.Divide) and len(n.children) == 2
        }

    def lines(self) -> list[str]:
        """The new lines, without their ends."""
        lines: list[str] = []
        blocks: list[int] = []  # the margin, as written, of each block that is open
        above: _Row | None = None
        for row in [*self.rows, None]:
            start = above.number + 1 if above else self.first_line
            end = row.number if row else len(self.written) + 1
            between = self.between(range(start, end), row, blocks)
            if between[:1] == [""] and (above is None or above.opens_block):
                del between[0]
            if row and row.starts_statement:
                blocks[row.depth :] = [_margin(row.tokens[0].span.source_line)]
            lines += between
            if row:
                lines.append(_INDENT * row.depth + self.words(row, above))
            above = row
        return lines[:-1] if lines[-1:] == [""] else lines

    def between(self, numbers: range, below: _Row | None, blocks: list[int]) -> list[str]:
        """The comments and blank lines above a row, or at the end of the file."""
        lines: list[str] = []
        for number in numbers:
            line, written = self.source.lines[number - 1], self.written[number - 1]
            if line.strip():
                depth = below.depth if below else 0
                if below is None or below.starts_statement:  # it may end a block above
                    depth = max(depth, sum(margin <= _margin(line) for margin in blocks) - 1)
                lines.append(_INDENT * depth + written[written.index("#") :].rstrip(" \t"))
            elif lines[-1:] != [""]:
                lines.append("")
        return lines

    def words(self, row: _Row, above: _Row | None) -> str:
        """A row without its margin. Strings and comments keep even their no-break spaces."""
        line, written = self.source.lines[row.number - 1], self.written[row.number - 1]
        marks = zip(_PROSE_MARK.finditer(line), _PROSE_MARK.finditer(written), strict=True)
        place = {tidy.start(): original.start() for tidy, original in marks}
        earlier = above.tokens[-1] if above and not row.starts_statement else None
        parts: list[str] = []
        for at, token in enumerate(row.tokens):
            if at:
                left = row.tokens[at - 1]
                parts.append("" if self.touch(earlier, left, token) else " ")
                earlier = left
            start, end = token.span.column - 1, token.span.end_column - 1
            is_text = token.kind == "STRING"
            parts.append(written[place[start] : place[end - 1] + 1] if is_text else line[start:end])
        if (comment := line.find("#", row.tokens[-1].span.end_column - 1)) >= 0:
            parts.append("  " + written[place[comment] :].rstrip(" \t"))
        return "".join(parts)

    def touch(self, earlier: Token | None, left: Token, right: Token) -> bool:
        """Whether no space goes between `left` and `right`. `earlier` stands before them."""
        if left.kind in (*CLOSERS, ".", "..") or right.kind in (*_CLOSING, ".", "..", ",", ":"):
            return True
        if left.kind == "-":
            return right.kind != "-" and not self.ends_value(earlier)
        if self.is_odds(left, right) or self.is_odds(earlier, left):
            return True
        return right.kind in CLOSERS and self.ends_value(left)

    def ends_value(self, token: Token | None) -> bool:
        return token is not None and (token.kind in _CLOSING or token.span in self.values)

    def is_odds(self, before: Token | None, sign: Token) -> bool:
        if before is None or sign.kind != "/":
            return False
        return (before.span.end_line, before.span.end_column) in self.odds
