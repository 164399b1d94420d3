"""Draws the story: a line for each entry, and a bar chart for each vote."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from ...present.story.entry import Bar, Entry
from .styles import text_of

_BAR, _LINE = 10, 78  # cells


def log_lines(entries: Sequence[Entry]) -> list[Text]:
    """An entry's sentences share a line while they fit, and are indented below it after that."""
    lines: list[Text] = []
    for entry in entries:
        lines.append(text_of("  " * entry.is_indented, entry.words))
        for sentence in entry.sequel:
            if lines[-1].cell_len + cell_len(sentence.plain) < _LINE:
                lines[-1].append(text_of(" ", sentence))
            else:
                lines.append(text_of("  ", sentence))
        lines += [text_of("  ", card) for card in entry.cards]
        lines += _chart(entry.bars) if entry.bars else []
    return lines


class Sentences:
    """Lines of the log as a renderable. What runs on is indented further than its start."""

    def __init__(self, lines: Sequence[Text]) -> None:
        self.lines = lines

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.lines:
            if line.cell_len <= options.max_width:
                yield line
                continue
            indent = len(line.plain) - len(line.plain.lstrip(" "))
            rows = line[indent:].wrap(console, max(options.max_width - indent - 2, 1))
            for n, row in enumerate(rows):
                row.rstrip()
                yield Text(" " * (indent + 2 * bool(n))) + row


def _chart(bars: Sequence[Bar]) -> list[Text]:
    most, width = max(bar.votes for bar in bars), max(cell_len(bar.label.plain) for bar in bars)
    lines = []
    for label, votes, colour, backers in bars:
        size = -(-votes * min(most, _BAR) // most) if votes > 0 else 0
        gap, who = " " * (width - cell_len(label.plain) + 1), (" (", backers, ")") * bool(backers)
        lines.append(text_of("  ", label, gap, ("█" * size, colour), f" {votes:,}", *who))
    return lines
