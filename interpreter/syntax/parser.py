"""The way into the parser: a file's text becomes declarations, or all its syntax mistakes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base import limits
from ..base.diagnostics import Diagnostic, RulebookError
from ..base.source import Source
from .lexer import TokenBudget, tokenise
from .nodes import Block, Call, Expression, Index, List, Node

if TYPE_CHECKING:
    from .gaps import Gap


class SyntaxMistakes(RulebookError):
    """Keeps what could be parsed, so that it can be checked in the same run."""

    declarations: list[Node]
    gaps: list[Gap]


def parse_declarations(
    source: Source, first_line: int = 1, budget: TokenBudget | None = None
) -> list[Node]:
    """The declarations from `first_line` on. Raises RulebookError with every syntax mistake."""
    # Late, so that a command that parses nothing skips lark.
    from .gaps import find_gaps
    from .lines import LineParser

    parser = LineParser(tokenise(source, first_line, budget or TokenBudget()))
    declarations = parser.parse(source)
    mistakes = parser.mistakes + [d for node in declarations for d in _too_deep(node)]
    if mistakes:
        unique = dict.fromkeys(mistakes)
        error = SyntaxMistakes(sorted(unique, key=lambda d: (d.span.line, d.span.column)))
        # What was made of a broken first line is only a guess.
        guessed = {parser.lines[at].tokens[0].span.line for at in parser.broken_at}
        error.declarations = [node for node in declarations if node.span.line not in guessed]
        error.gaps = find_gaps(parser.lines, parser.broken_at)
        raise error
    return declarations


def _too_deep(declaration: Node) -> list[Diagnostic]:
    """The first place in `declaration` that nests beyond a limit."""
    pending = [(declaration, 0, 0, declaration)]
    while pending:
        node, blocks, depth, outermost = pending.pop()
        blocks += isinstance(node, Block)
        if depth or isinstance(node, Expression):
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
        # Going into brackets is a step of its own.
        inside = set(node.arguments if isinstance(node, Call | Index | List) else ())
        pending += [(p, blocks, depth + (p in inside), outermost) for p in reversed(node.children)]
    return []
