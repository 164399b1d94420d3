"""Lines become declarations. After a mistake, parsing goes on with the next line."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..base import limits
from ..base.codes import Code
from ..base.diagnostics import Diagnostic, RulebookError
from ..base.source import Source, Span
from ..base.text import start_of
from .driver import Failure, Stack, begin, feed, layout, read
from .errors import explain, imagined
from .lalr import KEYWORDS, RESERVED, parse_table
from .lexer import Line, Token, TokenBudget, just_after, tokenise
from .nodes import Node

__all__ = ["KEYWORDS", "RESERVED", "SyntaxMistakes", "parse_declarations"]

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

# Mistakes that, on the lines just after the first, are only its echo.
_CONSEQUENCES = {
    "empty-block": ("misplaced-line", "missing-type"),
    "misplaced-line": ("misplaced-line", "missing-type"),
    "curly-brackets": ("curly-brackets",),
}


class SyntaxMistakes(RulebookError):
    """Keeps what could be parsed, so that the files it names can be checked in the same run."""

    declarations: list[Node]


def parse_declarations(
    source: Source, first_line: int = 1, budget: TokenBudget | None = None
) -> list[Node]:
    """The declarations from `first_line` on. Raises RulebookError with every syntax mistake."""
    parser = _Parser(tokenise(source, first_line, budget or TokenBudget()))
    declarations = parser.parse(Token("$END", "", start_of(source)))
    mistakes = parser.mistakes + [found for node in declarations for found in _too_deep(node)]
    if mistakes:
        unique = dict.fromkeys(mistakes)
        error = SyntaxMistakes(sorted(unique, key=lambda d: (d.span.line, d.span.column)))
        error.declarations = declarations
        raise error
    return declarations


@dataclass
class _Level:
    """An open block."""

    first: Line
    before: Stack  # as it was before the line that opens the block
    strays: set[int] = field(default_factory=set)  # wrong indents that were reported already


class _Parser:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.at = 0
        self.stack = begin("start")
        self.levels = [_Level(Line("", 0, []), self.stack)]
        self.mistakes: list[Diagnostic] = []
        self.setbacks = 0
        self.last_broken: dict[int, str] = {}  # by depth, the code of the line before

    def parse(self, end: Token) -> list[Node]:
        for line in self.lines:
            _parse_braces(line.tokens)
        while self.at < len(self.lines):
            line = self.lines[self.at]
            if self.setbacks >= limits.MISTAKES:
                message = "There are many mistakes above, so the rest of the file was not read."
                self.report("too-many-mistakes", line.tokens[0].span, message, "Mend those first.")
                return []
            self.align(line)
            self.statement(line)
        while len(self.levels) > 1:
            self.close_block(end)
        finished = feed(self.stack, "$END", end)
        assert finished and isinstance(finished.value, Node)
        return finished.value.children

    def report(self, code: Code, span: Span, message: str, hint: str) -> None:
        self.setbacks += 1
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
        self.last_broken.pop(len(self.levels), None)
        level = self.levels.pop()
        closed = feed(self.stack, "_DEDENT", near)
        if closed is None:  # every line in it was broken
            self.last_broken.setdefault(len(self.levels), "block")
        self.stack = closed or level.before

    def is_deeper(self, position: int, indent: int) -> bool:
        return position < len(self.lines) and self.lines[position].indent > indent

    def end_of_deeper(self, position: int, indent: int) -> int:
        while self.is_deeper(position, indent):
            position += 1
        return position

    def end_of_statement(self, start: int, indent: int) -> int:
        end = start + 1
        if [token.text for token in self.lines[start].tokens[:2]] == ["else"]:
            return end  # or a forgotten colon would join it to an `if` beneath
        while self.lines[end - 1].tokens[-1].kind != ":" and self.is_deeper(end, indent):
            end += 1
        return end

    def tokens(self, start: int, end: int) -> list[Token]:
        tokens = [token for line in self.lines[start:end] for token in line.tokens]
        return [*tokens, layout("_NL", tokens[-1])]

    # Statements

    def statement(self, line: Line) -> None:
        indent = max(line.indent, self.levels[-1].first.indent)
        end = self.end_of_statement(self.at, indent)
        tokens = self.tokens(self.at, end)
        result = read(self.stack, tokens)
        wraps = tokens[-2].kind == ":" and self.is_deeper(end, indent)
        if wraps and isinstance(result, Failure) and result.position == len(tokens) - 1:
            # No block can follow this colon, as in `score p:`, so the value is on the next lines.
            further = self.end_of_deeper(end, indent)
            longer = self.tokens(self.at, further)
            joined = read(self.stack, longer)
            if isinstance(joined, Stack) or (
                explain(self.stack, tokens, result).diagnostic.code == "unfinished-line"
            ):
                end, tokens, result = further, longer, joined
        if end > self.at + 1:
            self.check_tabs(line, self.lines[self.at + 1])
        if isinstance(result, Failure):
            self.recover(line, end, tokens, result)
            return
        self.last_broken.pop(len(self.levels), None)
        if tokens[-2].kind != ":":
            self.stack, self.at = result, end
        elif not self.open_block(result, line, end):
            message = "Nothing is indented under this line."
            hint = "Indent the lines that belong to it, or remove the `:`."
            self.report("empty-block", tokens[-2].span, message, hint)
            self.last_broken[len(self.levels)] = "empty-block"
            self.at = end

    def open_block(self, header: Stack, line: Line, end: int) -> bool:
        opened = self.is_deeper(end, line.indent) and feed(header, "_INDENT", line.tokens[0])
        if opened:
            self.check_tabs(line, self.lines[end])
            self.levels.append(_Level(self.lines[end], self.stack))
            self.stack, self.at = opened, end
        return bool(opened)

    def recover(self, line: Line, end: int, tokens: list[Token], failure: Failure) -> None:
        if self.was_not_continued(line, end, failure):
            return
        depth = len(self.levels)
        found = explain(self.stack, tokens, failure)
        code, before = found.diagnostic.code, self.last_broken.get(depth)
        self.setbacks += 1
        if not (before and (code == "stray-else" or code in _CONSEQUENCES.get(before, ()))):
            self.mistakes.append(found.diagnostic)
            self.last_broken[depth] = code
        if found.mended and self.open_block(found.mended, line, end):
            return
        if end == self.at + 1 and self.is_deeper(end, line.indent):
            for words in _STAND_INS:
                header = read(self.stack, imagined(f"{words} _NL", tokens[0]))
                if isinstance(header, Stack) and self.fits_under(header, end, whole=True):
                    self.open_block(header, line, end)
                    return
        self.at = self.end_of_deeper(end, max(line.indent, self.levels[-1].first.indent))

    def was_not_continued(self, line: Line, end: int, failure: Failure) -> bool:
        """Reports a deeper line that only seemed to go on from the line above."""
        position = 0
        for split in range(self.at + 1, min(end, self.at + 12)):
            position += len(self.lines[split - 1].tokens)
            if position > failure.position:
                break
            *head, newline = self.tokens(self.at, split)
            stuck_here = position == failure.position
            header = read(self.stack, [*head, *imagined(":", newline), newline])
            if isinstance(header, Stack) and (stuck_here or self.fits_under(header, split)):
                message = "This line opens a block, but does not end in `:`."
                self.report("missing-colon", just_after(head[-1].span), message, "Add `:` here.")
                return self.open_block(header, line, split)
            whole = read(self.stack, [*head, newline])
            if isinstance(whole, Stack) and self.fits(whole, split, whole=True):
                stray = self.lines[split]
                message = "This line is indented further, but the line above opens no block."
                hint = f"Line it up with line {head[0].span.line}."
                self.report("bad-indent", stray.tokens[0].span, message, hint)
                self.levels[-1].strays.add(stray.indent)
                self.stack, self.at = whole, split
                return True
        return False

    def fits_under(self, header: Stack, start: int, whole: bool = False) -> bool:
        opened = feed(header, "_INDENT", self.lines[start].tokens[0])
        return opened is not None and self.fits(opened, start, whole)

    def fits(self, stack: Stack, start: int, whole: bool) -> bool:
        """Whether a line makes sense here, or at least begins to."""
        result = read(stack, self.tokens(start, start + 1))
        if isinstance(result, Stack) or result.position == len(self.lines[start].tokens):
            return True
        return result.position >= (3 if whole else 2)


def _parse_braces(tokens: list[Token]) -> None:
    """Gives each string its node, or spoils it with the mistake in its braces."""
    for token in tokens:
        if token.kind != "STRING":
            continue
        parts: list[Node] = []
        for piece in token.pieces or ():
            if isinstance(piece, Node):
                parts.append(piece)
                continue
            _parse_braces(piece)
            inside = [*piece, layout("$END", piece[-1])]
            result = read(begin("expr"), inside)
            if isinstance(result, Failure):
                token.spoil(explain(begin("expr"), inside, result).diagnostic)
                break
            assert isinstance(result.value, Node)
            parts.append(result.value)
        token.node = Node("string", token.span, tuple(parts), token.text)


def _too_deep(declaration: Node) -> list[Diagnostic]:
    """The first place in `declaration` that nests beyond a limit."""
    in_expressions = {*parse_table().expression_kinds, "string"}
    pending = [(declaration, 0, 0, declaration)]
    while pending:
        node, blocks, depth, outermost = pending.pop()
        blocks += node.kind == "block"
        if depth or node.kind in in_expressions:
            outermost = outermost if depth else node
            depth += 1
        if blocks > limits.BLOCK_DEPTH:
            message = f"Blocks are nested more than {limits.BLOCK_DEPTH} deep here."
            hint = "Move the inner part into a phase of its own."
            return [Diagnostic("block-too-deep", message, hint, node.span)]
        if depth > limits.EXPRESSION_DEPTH:
            message = f"This calculation is more than {limits.EXPRESSION_DEPTH} steps deep."
            hint = "Give parts of it names, with `let` or `rule`."
            return [Diagnostic("expression-too-deep", message, hint, outermost.span)]
        pending += [(part, blocks, depth, outermost) for part in reversed(node.parts) if part]
    return []
