"""Shows diagnostics to a person: the place, the cause, the source underlined, and the cure."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ..base.diagnostics import Diagnostic
from ..base.source import Span
from ..base.text import printable

_COLOURS = {"error": "bold red", "warning": "bold yellow"}
_WIDEST_SOURCE = 160
_LEAD_IN = 40  # what is kept to the left of a mistake in a line that is too long to show


def print_diagnostics(diagnostics: Iterable[Diagnostic], file: TextIO | None = None) -> None:
    """Prints each, by default to standard error."""
    console = Console(file=file or sys.stderr, soft_wrap=True, highlight=False)
    for diagnostic in diagnostics:
        console.print(render(diagnostic, coloured=console.is_terminal), end="\n\n")


def render(diagnostic: Diagnostic, coloured: bool = False) -> Text:
    """One diagnostic. If `coloured`, its line of source is highlighted."""
    colour, span = _COLOURS[diagnostic.severity], diagnostic.span
    heading = Text.assemble(
        f"{span}: ",
        (diagnostic.severity, colour),
        (f" [{diagnostic.code}]", "dim"),
        ": ",
        (printable(diagnostic.message), "bold"),
    )
    cure = [Text(f"  {printable(line)}", "cyan") for line in diagnostic.hint.split("\n")]
    return Text("\n").join([heading, *_excerpt(span, colour, coloured), *cure])


def _excerpt(span: Span, colour: str, coloured: bool) -> list[Text]:
    line = span.source_line.rstrip()
    if not line:
        return []
    start = span.column - 1
    end = span.end_column - 1 if span.end_line == span.line else len(line)
    if len(line) > _WIDEST_SOURCE:
        cut = max(0, start - _LEAD_IN)
        left, right = "..." * (cut > 0), "..." * (cut + _WIDEST_SOURCE < len(line))
        line = left + line[cut : cut + _WIDEST_SOURCE] + right
        start, end = start - cut + len(left), end - cut + len(left)
    before, marked, after = (
        printable(part.replace("\t", "    "))
        for part in (line[:start], line[start:end], line[end:])
    )
    shown = before + marked + after
    is_rules = span.source.name.lower().endswith(".rules")
    gutter = f"  {span.line} | "
    underline = " " * cell_len(before) + "^" * max(1, cell_len(marked))
    return [
        Text.assemble((gutter, "dim"), _coloured(shown) if coloured and is_rules else shown),
        Text.assemble(("| ".rjust(len(gutter)), "dim"), (underline, colour)),
    ]


def _coloured(line: str) -> Text:
    from rich.syntax import ANSI_DARK, ANSISyntaxTheme

    from .lexer import RulesLexer

    theme = ANSISyntaxTheme(ANSI_DARK)
    tokens = RulesLexer().get_tokens_unprocessed(line)
    return Text.assemble(*((text, theme.get_style_for_token(kind)) for _, kind, text in tokens))
