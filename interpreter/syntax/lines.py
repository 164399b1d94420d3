"""Parses a file line by line: follows its indentation, and goes on after a bad line."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..base import limits
from ..base.codes import Code
from ..base.diagnostics import Diagnostic
from ..base.source import Source, Span
from ..base.text import start_of
from .errors import explain, imagined
from .lexer import Line, Token, just_after
from .nodes import Expression, Node, String, Words
from .state import Failure, ParserState

# What takes the place of a broken line, so that the block beneath it can still be checked.
_STAND_INS = (
    "if x :",
    "x chooses :",
    "phase x :",
    "each x has :",
    "kind x :",
    "x :",
    "while in x :",
    "change x :",
)

# After a mistake, those on the next lines that it has probably caused, which are not reported.
_CONSEQUENCES = {
    "empty-block": ("misplaced-line", "missing-type"),
    "misplaced-line": ("misplaced-line", "missing-type"),
    "curly-brackets": ("curly-brackets",),
}


@dataclass
class _Level:
    """An open block."""

    first: Line
    before: ParserState  # to go back to, if every line in the block is broken
    strays: set[int] = field(default_factory=set)  # wrong indents that were reported already


class LineParser:
    """Reads the lines of one file, and collects its `mistakes`."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.at = 0  # the index of the next line
        self.state = ParserState.begin("start")
        self.levels = [_Level(Line("", 0, []), self.state)]
        self.starts: list[tuple[int, int]] = []  # each statement's index, and its depth in blocks
        self.mistakes: list[Diagnostic] = []
        self.broken_lines = 0  # counts those that are not reported, too
        self.broken_at: set[int] = set()  # their indexes
        self.last_broken: dict[int, str] = {}  # for each depth, the mistake of its last line

    def parse(self, source: Source) -> list[Node]:
        """The declarations, without the lines that could not be read."""
        end = Token("$END", "", start_of(source))
        for line in self.lines:
            _parse_braces(line.tokens)
        while self.at < len(self.lines):
            line = self.lines[self.at]
            if self.broken_lines >= limits.MISTAKES:
                message = "There are many mistakes above, so the rest of the file was not read."
                self.report("too-many-mistakes", line.tokens[0].span, message, "Mend those first.")
                return []
            self.align(line)
            self.starts.append((self.at, len(self.levels) - 1))
            self.statement(line)
        while len(self.levels) > 1:
            self.close_block(end)
        finished = self.state.feed("$END", end)
        assert finished
        return list(finished.node(source).children)

    def report(self, code: Code, span: Span, message: str, hint: str) -> None:
        """Notes a mistake."""
        self.broken_lines += 1
        self.broken_at.add(self.at)
        self.mistakes.append(Diagnostic(code, message, hint, span))

    # Indentation

    def align(self, line: Line) -> None:
        """Closes the blocks that end before `line`."""
        levels = self.levels
        self.check_tabs(levels[-1].first, line)
        while len(levels) > 1 and line.indent not in levels[-1].strays:
            inner, outer = levels[-1].first.indent, levels[-2].first.indent
            if inner - line.indent <= max(line.indent - outer, 0):
                break
            self.close_block(line.tokens[0])
            self.check_tabs(levels[-1].first, line)
        level = levels[-1]
        if line.indent != level.first.indent and line.indent not in level.strays:
            level.strays.add(line.indent)
            if len(levels) == 1:
                hint = "Start it at the left edge."
            else:
                hint = f"Indent it exactly like line {level.first.tokens[0].span.line}."
            message = "This line does not line up with the lines above it."
            self.report("bad-indent", line.tokens[0].span, message, hint)

    def check_tabs(self, above: Line, line: Line) -> None:
        """Tabs and spaces may mix only where the width of a tab makes no difference."""
        if "\t" not in above.margin + line.margin:
            return
        gaps = [len(line.margin.expandtabs(n)) - len(above.margin.expandtabs(n)) for n in (4, 8)]
        differs = len({(gap > 0) - (gap < 0) for gap in gaps}) > 1
        if differs and not any(found.code == "mixed-indent" for found in self.mistakes):
            message = "Tabs and spaces are mixed here, so it is unclear which block this is in."
            hint = "Indent with spaces only, or with tabs only."
            self.report("mixed-indent", line.tokens[0].span, message, hint)

    def close_block(self, near: Token) -> None:
        """Ends the innermost open block."""
        self.last_broken.pop(len(self.levels), None)
        level = self.levels.pop()
        closed = self.state.feed("_DEDENT", near)
        if closed is None:  # every line in it was broken
            self.last_broken.setdefault(len(self.levels), "block")
        self.state = closed or level.before

    def is_deeper(self, position: int, indent: int) -> bool:
        """Whether there is a line at `position` that is indented beyond `indent`."""
        return position < len(self.lines) and self.lines[position].indent > indent

    def end_of_deeper(self, position: int, indent: int) -> int:
        """The first line from `position` on that is not indented beyond `indent`."""
        while self.is_deeper(position, indent):
            position += 1
        return position

    def end_of_statement(self, start: int, indent: int) -> int:
        """The index after line `start` and the deeper lines that continue it."""
        end = start + 1
        if [token.text for token in self.lines[start].tokens[:2]] == ["else"]:
            return end  # or a forgotten colon would join it to an `if` beneath
        while self.lines[end - 1].tokens[-1].kind != ":" and self.is_deeper(end, indent):
            end += 1
        return end

    def tokens(self, start: int, end: int) -> list[Token]:
        """Those lines as one, with its end marked."""
        tokens = [token for line in self.lines[start:end] for token in line.tokens]
        return [*tokens, Token("_NL", "", just_after(tokens[-1].span))]

    # Statements

    def statement(self, line: Line) -> None:
        """Reads a line with its continuations, and opens its block if it has one."""
        indent = max(line.indent, self.levels[-1].first.indent)
        end = self.end_of_statement(self.at, indent)
        tokens = self.tokens(self.at, end)
        result = self.state.read(tokens)
        wraps = tokens[-2].kind == ":" and self.is_deeper(end, indent)
        if wraps and isinstance(result, Failure) and result.position == len(tokens) - 1:
            # No block can follow this colon, as in `score p:`, so the value is on the next lines.
            further = self.end_of_deeper(end, indent)
            longer = self.tokens(self.at, further)
            joined = self.state.read(longer)
            if isinstance(joined, ParserState) or (
                explain(self.state, tokens, result).diagnostic.code == "unfinished-line"
            ):
                end, tokens, result = further, longer, joined
        if end > self.at + 1:
            self.check_tabs(line, self.lines[self.at + 1])
        if isinstance(result, Failure):
            self.recover(line, end, tokens, result)
            return
        self.last_broken.pop(len(self.levels), None)
        if tokens[-2].kind != ":":
            self.state, self.at = result, end
        elif not self.open_block(result, line, end):
            message = "Nothing is indented under this line."
            hint = "Indent the lines that belong to it, or remove the `:`."
            self.report("empty-block", tokens[-2].span, message, hint)
            self.last_broken[len(self.levels)] = "empty-block"
            self.at = end

    def open_block(self, header: ParserState, line: Line, end: int) -> bool:
        """Starts the block under `line` at index `end`. False if there is none."""
        opened = self.is_deeper(end, line.indent) and header.feed("_INDENT", line.tokens[0])
        if opened:
            self.check_tabs(line, self.lines[end])
            self.levels.append(_Level(self.lines[end], self.state))
            self.state, self.at = opened, end
        return bool(opened)

    def recover(self, line: Line, end: int, tokens: list[Token], failure: Failure) -> None:
        """Reports a line that does not parse, and goes on into its block or else past it."""
        if self.was_not_continued(line, end, failure):
            return
        depth = len(self.levels)
        found = explain(self.state, tokens, failure)
        code, before = found.diagnostic.code, self.last_broken.get(depth)
        self.broken_lines += 1
        self.broken_at.add(self.at)
        if not (before and (code == "stray-else" or code in _CONSEQUENCES.get(before, ()))):
            self.mistakes.append(found.diagnostic)
            self.last_broken[depth] = code
        if found.mended and self.open_block(found.mended, line, end):
            return
        if end == self.at + 1 and self.is_deeper(end, line.indent):
            for words in _STAND_INS:
                header = self.state.read(imagined(f"{words} _NL", tokens[0]))
                if isinstance(header, ParserState) and self.fits_under(header, end):
                    self.open_block(header, line, end)
                    return
        self.at = self.end_of_deeper(end, max(line.indent, self.levels[-1].first.indent))

    def was_not_continued(self, line: Line, end: int, failure: Failure) -> bool:
        """Reports a deeper line that is no continuation: a `:` is missing, or the indent is off."""
        position = 0
        for split in range(self.at + 1, min(end, self.at + 12)):
            position += len(self.lines[split - 1].tokens)
            if position > failure.position:
                break
            *head, newline = self.tokens(self.at, split)
            stuck_here = position == failure.position
            header = self.state.read([*head, *imagined(":", newline), newline])
            if isinstance(header, ParserState) and (
                stuck_here or self.fits_under(header, split, enough=2)
            ):
                message = "This line opens a block, but does not end in `:`."
                self.report("missing-colon", just_after(head[-1].span), message, "Add `:` here.")
                return self.open_block(header, line, split)
            whole = self.state.read([*head, newline])
            if isinstance(whole, ParserState) and self.fits(whole, split):
                stray = self.lines[split]
                message = "This line is indented further, but the line above opens no block."
                hint = f"Line it up with line {head[0].span.line}."
                self.report("bad-indent", stray.tokens[0].span, message, hint)
                self.levels[-1].strays.add(stray.indent)
                self.state, self.at = whole, split
                return True
        return False

    def fits_under(self, header: ParserState, start: int, enough: int = 3) -> bool:
        """Whether line `start` could be the first in a block that `header` opens."""
        opened = header.feed("_INDENT", self.lines[start].tokens[0])
        return opened is not None and self.fits(opened, start, enough)

    def fits(self, state: ParserState, start: int, enough: int = 3) -> bool:
        """Whether line `start` parses after `state`, or at least its first `enough` tokens do."""
        result = state.read(self.tokens(start, start + 1))
        return isinstance(result, ParserState) or result.position >= min(
            enough, len(self.lines[start].tokens)
        )


def _parse_braces(tokens: list[Token]) -> None:
    """Gives each string its node, or marks it bad if what is in its braces does not parse."""
    for token in tokens:
        if token.kind != "STRING":
            continue
        parts: list[Words | Expression] = []
        for piece in token.pieces or ():
            if isinstance(piece, Words):
                parts.append(piece)
                continue
            _parse_braces(piece)
            inside = [*piece, Token("$END", "", just_after(piece[-1].span))]
            result = ParserState.begin("expr").read(inside)
            if isinstance(result, Failure):
                token.spoil(explain(ParserState.begin("expr"), inside, result).diagnostic)
                break
            value = result.node(token.span.source)
            assert isinstance(value, Expression)
            parts.append(value)
        token.node = String(token.span, token.text, tuple(parts))
