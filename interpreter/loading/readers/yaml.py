"""Reads YAML with every value as text that has a place, and reports what YAML would drop."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Protocol

import yaml

from ...base import limits
from ...base.codes import Code
from ...base.diagnostics import Diagnostic, RulebookError, mistake
from ...base.source import Source, Span
from ...base.text import UNSAFE, quoted, unsafe
from ...syntax.lexer import TokenBudget, between, just_after
from ..cells import Cell, Mapping, Sequence, Value, comma_in_number, written

_USE_QUOTES = "If it is part of the text, put the whole text in double quotes."
_MARGIN = re.compile(r"[ \t]*(?:-[ \t]+)?")
# Curly quotes around a whole value. Straight ones match first, to protect what is inside them.
_CURLY = re.compile(
    r'"[^"]*"|(?:^|(?<=[\[{,])|(?<=[-:] )) {0,40}'
    r"(?:[\u201c\u201e][^\u201c\u201d\u201e\"\\]*[\u201c\u201d]|\u2018[^\u2018\"\\]{0,999}?\u2019)"
    r"(?= *(?:$|[,\]}:#]))"
)


def read_yaml(source: Source, first_line: int, last_line: int, budget: TokenBudget) -> Value | None:
    """The value on those lines, or None if they hold only comments."""
    lines = source.lines[first_line - 1 : last_line]
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    failures = []
    # YAML forbids tabs in the margin, so look for a width at which the lines line up.
    for width in (4, 2, 8) if any("\t" in line for line in lines) else (4,):
        reader = _Reader(source, first_line, [_tidy(line, width) for line in lines], budget)
        try:
            return reader.document(yaml.parse("\n".join(reader.lines) + "\n", Loader=loader))
        except (yaml.YAMLError, ValueError, OverflowError) as error:
            failures.append(reader.explain(error))
    raise RulebookError(failures[:1])


def _tidy(line: str, tab_width: int) -> str:
    """The line with spaces for tabs, and straight quotes for curly ones around a value."""
    if "\t" in line and (margin := _MARGIN.match(line)):
        line = margin[0].expandtabs(tab_width) + line[margin.end() :].replace("\t", " ")
    return line if line.isascii() else _CURLY.sub(_straighten, line)


def _straighten(match: re.Match[str]) -> str:
    value = match[0].lstrip()
    return f'"{value[1:-1]}"'.rjust(len(match[0]))


class _Mark(Protocol):
    """A place as PyYAML gives it, counted from 0."""

    line: int
    column: int


class _Reader:
    def __init__(
        self, source: Source, first_line: int, lines: list[str], budget: TokenBudget
    ) -> None:
        self.source, self.first_line, self.lines = source, first_line, lines
        self.budget = budget
        self.mistakes: list[Diagnostic] = []

    def place(self, mark: _Mark | None) -> tuple[int, int]:
        """The line and column in the file as written, before `_tidy` widened its tabs."""
        if mark is None or not self.lines:
            return self.first_line, 1
        index = min(mark.line, len(self.lines) - 1)
        column = mark.column if index == mark.line else len(self.lines[index])
        line = self.first_line + index
        widened = len(self.lines[index]) - len(self.source.lines[line - 1])
        return line, max(column - widened, 0) + 1

    def span(self, start: _Mark | None, end: _Mark | None) -> Span:
        return Span(self.source, *self.place(start), *self.place(end))

    def report(self, code: Code, span: Span, message: str, hint: str) -> None:
        self.mistakes.append(Diagnostic(code, message, hint, span))

    def document(self, events: Iterator[yaml.Event]) -> Value | None:
        values = []
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self.value(next(events), events, 0)
                if not (isinstance(value, Cell) and value.is_empty):
                    values.append(value)
            if len(values) > 1:
                span = self.span(event.start_mark, event.end_mark)
                message = "`---` starts a second document, but a file holds one table."
                raise mistake("bad-yaml", span, message, "Remove this line.")
        if self.mistakes:
            raise RulebookError(self.mistakes[: limits.MISTAKES])
        return values[0] if values else None

    def value(self, event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Value:
        span = self.span(event.start_mark, event.end_mark)
        self.budget.spend(span)
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            message = "In YAML a value that starts with `&`, `*` or `!` is a command."
            self.report("yaml-command", span, message, f"Write the value out. {_USE_QUOTES}")
        if isinstance(event, yaml.AliasEvent):
            return Cell(event.anchor or "", None, span)
        if isinstance(event, yaml.ScalarEvent):
            return self.scalar(event, span)
        if depth >= limits.YAML_DEPTH:
            message = f"Lists are nested more than {limits.YAML_DEPTH} deep here."
            raise mistake("yaml-too-deep", span, message, "Flatten them.")
        parts = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            parts.append(self.value(inner, events, depth + 1))
        in_brackets = isinstance(event, yaml.CollectionStartEvent) and bool(event.flow_style)
        span = (
            self.span(event.start_mark, inner.end_mark)
            if in_brackets
            else between(span, parts[-1].span)
        )
        if isinstance(event, yaml.SequenceStartEvent):
            for left, right in pairwise(parts):
                self.check_thousands(left, right)
            return Sequence(parts, span)
        return self.mapping(parts, span, in_brackets)

    def scalar(self, event: yaml.ScalarEvent, span: Span) -> Cell:
        if found := UNSAFE.search(event.value):
            self.mistakes.append(unsafe(found[0], span))
        if not event.style and self.is_followed_by(r"[ \t]+#[^\s#]", span):
            message = "In YAML, `#` starts a comment, so the rest of this line would be lost."
            hint = f"{_USE_QUOTES} If it is a comment, put a space after the `#`."
            self.report("yaml-comment", span, message, hint)
        return Cell(event.value.strip(), None, span)

    def check_thousands(self, left: Value, right: Value) -> None:
        if isinstance(left, Cell) and isinstance(right, Cell) and right.text.startswith("0"):
            span = between(left.span, right.span)
            if re.fullmatch(r"-?[0-9]{1,3},0[0-9]{2}", written(span)):
                self.mistakes += comma_in_number(written(span), span).diagnostics

    def mapping(self, parts: list[Value], span: Span, in_braces: bool) -> Mapping:
        pairs: dict[str, tuple[Cell, Value]] = {}
        for key, value in zip(parts[::2], parts[1::2], strict=True):
            if not isinstance(key, Cell):
                self.report("bad-yaml", key.span, "A name belongs before the `:`.", _USE_QUOTES)
            elif key.text in pairs:
                message = f"{quoted(key.text)} is already on line {pairs[key.text][0].span.line}."
                self.report("repeated-key", key.span, message, "Remove or rename one of them.")
            elif in_braces and not self.is_followed_by(r"\s*:", key.span):
                message = f"{quoted(key.text)} stands alone, where `name: value` belongs."
                hint = (
                    "Inside `{ }` a comma ends a value, so put text with commas in double quotes. "
                    "A `:` needs a space after it."
                )
                self.report("yaml-comma", key.span, message, hint)
            else:
                pairs[key.text] = (key, value)
        return Mapping(list(pairs.values()), span)

    def is_followed_by(self, pattern: str, span: Span) -> bool:
        line = just_after(span).source_line
        return bool(re.compile(pattern).match(line, span.end_column - 1))

    def explain(self, error: Exception) -> Diagnostic:
        problem = f"{getattr(error, 'context', '')} {getattr(error, 'problem', '')}"
        mark = getattr(error, "problem_mark", None)
        opening = getattr(error, "context_mark", None) or mark
        if "mapping values" in problem:
            message = "This `:` is inside a value, or this line is indented wrongly."
            hint = f"{_USE_QUOTES} Otherwise line it up, and check that the line above has a `: `."
        elif "escape" in problem or "hexdecimal" in problem:
            message, hint = "This backslash has no meaning in quotes.", "Write `\\\\` for one."
        elif "quoted scalar" in problem:
            mark, message, hint = opening, "This text is never closed.", "Add the closing quote."
        elif "flow" in problem:
            mark, message = opening, "This bracket is not closed, or a comma is missing inside it."
            hint = "Check the brackets and commas, and put text with signs in double quotes."
        elif "simple key" in problem:
            mark, message = opening, "This line needs a `:` with a space after it."
            hint = "Write `name: value`."
        elif "block mapping" in problem or "block collection" in problem:
            message = "This does not line up with the lines above, or follows a finished value."
            hint = f"Indent it like its neighbours. {_USE_QUOTES}"
        else:
            message, hint = "This cannot be read as YAML.", _USE_QUOTES
        return Diagnostic("bad-yaml", message, hint, self.span(mark, mark))
