"""Places in a file as an editor counts them, and as the checker does.

The checker reads a tidied copy of a file (`clean_source`), in which some signs are joined or
dropped and more of them end a line. An editor usually counts UTF-16 units. Offsets into the
untidied text connect the two.
"""

from __future__ import annotations

import bisect
import re
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from itertools import pairwise

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from ..base.source import Span
from ..base.text import LINE_END, tidied

Edit = tuple[int, int, str]  # the text between two offsets, and what takes its place
_EDITOR_LINE_END = re.compile(r"\r\n|[\r\n]")


def _lines(text: str, ending: re.Pattern[str]) -> tuple[list[int], list[int]]:
    """The offsets at which the lines start, and those at which they end."""
    breaks = list(ending.finditer(text))
    return [0, *(b.end() for b in breaks)], [*(b.start() for b in breaks), len(text)]


class FileText:
    """A file's text, exactly as the editor has it."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.text, self._codec = text, codec
        self._starts, self._ends = _lines(text, LINE_END)
        self._rows, self._row_ends = _lines(text, _EDITOR_LINE_END)
        first_break = _EDITOR_LINE_END.search(text)
        self.newline = first_break[0] if first_break else "\n"

    def _advance(self, start: int, end: int, length: int, measure: Callable[[str], int]) -> int:
        """The furthest offset up to `end` that is no more than `length` from `start`."""
        line = self.text[start:end]
        if line.isascii():
            return min(start + length, end)
        sizes = range(1, len(line) + 1)
        return start + bisect.bisect(sizes, length, key=lambda size: measure(line[:size]))

    def offset(self, line: int, column: int) -> int:
        """The offset of one of the checker's places."""
        if line > len(self._starts):
            return len(self.text)
        start, end = self._starts[line - 1], self._ends[line - 1]
        return self._advance(start, end, column - 1, lambda part: len(tidied(part)))

    def offsets(self, span: Span) -> tuple[int, int]:
        """The offsets of a span's two ends."""
        return self.offset(span.line, span.column), self.offset(span.end_line, span.end_column)

    def place(self, offset: int) -> tuple[int, int]:
        """The checker's line and column for an offset."""
        line = bisect.bisect(self._starts, offset)
        return line, len(tidied(self.text[self._starts[line - 1] : offset])) + 1

    def line_around(self, offset: int) -> tuple[int, int]:
        """The offsets of the two ends of the line that holds this one."""
        line = bisect.bisect(self._starts, offset) - 1
        return self._starts[line], self._ends[line]

    def offset_at(self, position: lsp.Position) -> int:
        """The offset of one of the editor's positions."""
        if position.line >= len(self._rows):
            return len(self.text)
        start, end = self._rows[position.line], self._row_ends[position.line]
        return self._advance(start, end, position.character, self._codec.client_num_units)

    def position(self, offset: int) -> lsp.Position:
        """The editor's position for an offset."""
        row = bisect.bisect(self._rows, offset) - 1
        return lsp.Position(row, self._codec.client_num_units(self.text[self._rows[row] : offset]))

    def range(self, span: Span) -> lsp.Range:
        """A span, for the editor."""
        start, end = self.offsets(span)
        return lsp.Range(self.position(start), self.position(max(start, end)))

    def text_edit(self, edit: Edit) -> lsp.TextEdit:
        """An edit, for the editor."""
        return lsp.TextEdit(lsp.Range(self.position(edit[0]), self.position(edit[1])), edit[2])

    def edits_to(self, text: str) -> list[Edit]:
        """Edits of whole lines that give this text, so that cursors on other lines stay put."""
        starts = [*self._rows, len(self.text)]
        new_starts = [*_lines(text, _EDITOR_LINE_END)[0], len(text)]
        old = [self.text[start:end] for start, end in pairwise(starts)]
        new = [text[start:end] for start, end in pairwise(new_starts)]
        return [
            (starts[first], starts[last], "".join(new[start:end]))
            for change, first, last, start, end in SequenceMatcher(None, old, new).get_opcodes()
            if change != "equal"
        ]

    def edited(self, edits: Iterable[Edit]) -> str:
        """The text after these edits, which must not overlap."""
        text = self.text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        return text
