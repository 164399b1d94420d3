"""Draws the story: a line for each sentence, and a bar chart for each vote."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from ...machine.data import EventData
from ...present import story
from ...present.phrase import Phrase
from ...present.theme import Theme
from .styles import text_of

_BAR = 10  # cells


def log_lines(theme: Theme, events: Sequence[EventData]) -> list[Text]:
    """The story of some events."""
    lines = []
    for entry in story.entries(theme, events):
        lines += [text_of(entry)] if isinstance(entry, Phrase) else _chart(entry)
    return lines


def _chart(bars: list[story.Bar]) -> list[Text]:
    most, width = max(bar.votes for bar in bars), max(cell_len(bar.label.plain) for bar in bars)
    lines = []
    for label, votes, colour, backers in bars:
        size = -(-votes * min(most, _BAR) // most) if votes > 0 else 0
        gap, who = " " * (width - cell_len(label.plain) + 1), (" (", backers, ")") * bool(backers)
        lines.append(text_of("  ", label, gap, ("█" * size, colour), f" {votes:,}", *who))
    return lines
