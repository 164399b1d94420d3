"""The first and last pages of a game, which both the plain and the full screen show."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ...base.text import capitalised
from ...present.ending import Ending
from ...present.opening import Topic
from ...present.phrase import ACCENT, FAINT, Phrase, joined
from ...present.theme import Theme
from .styles import text_of

_LEVELS, _ASCII_LEVELS = "▁▂▃▄▅▆▇█", "_.-=^"


def _title(words: str) -> Text:
    return Text(words, f"bold {ACCENT}")


def opening_page(topics: Sequence[Topic]) -> RenderableType:
    """How to win, and how a turn goes."""
    parts: list[Text] = []
    for title, paragraphs in topics:
        parts += [Text()] * bool(parts) + [_title(title)] * bool(title)
        parts += map(text_of, paragraphs)
    return Group(*parts)


def result_page(theme: Theme, ending: Ending) -> RenderableType:
    """Who won and why, the scores over time, where the points came from, and the secrets."""
    parts: list[RenderableType] = [text_of(joined([ending.verdict, *ending.reasons], " "))]
    parts += [text_of(joined(ending.rules, " "), style=FAINT)] * bool(ending.rules)
    parts += [Text(), _standings(theme, ending)]
    if ending.sources:
        parts += [Text(), _sources(theme, ending)]
    if ending.secrets:
        secrets = Table.grid(padding=(0, 1))
        secrets.add_column(overflow="fold", max_width=20)
        secrets.add_column(overflow="fold")
        for whose, what in ending.secrets:
            secrets.add_row(text_of(whose), text_of(what))
        parts += [Text(), _title("What was hidden"), secrets]
    return Group(*parts)


def _standings(theme: Theme, ending: Ending) -> Table:
    rows, levels = ending.standings, _ASCII_LEVELS if theme.ascii_only else _LEVELS
    past = [score for row in rows for score in row.history]
    low, spread = min(past, default=0), max(past, default=0) - min(past, default=0) or 1

    def chart(history: list[int]) -> str:
        return "".join(levels[round((n - low) * (len(levels) - 1) / spread)] for n in history)

    columns = {
        "": [theme.one("Player", row.seat) for row in rows],
        "team": [Phrase(row.team) for row in rows],
        "score": [Phrase(f"{row.score:,}" * ending.has_scores, style="bold") for row in rows],
        "over time": [Phrase((chart(r.history), theme.style("Player", r.seat))) for r in rows],
        " ": [Phrase(("★ winner" * row.has_won, ACCENT)) for row in rows],
    }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    table = Table(
        box=None, pad_edge=False, header_style=FAINT, show_header=bool("".join(columns).strip())
    )
    for name in columns:
        table.add_column(
            Text(name), justify="right" if name == "score" else "left", overflow="fold"
        )
    for cells in zip(*columns.values(), strict=True):
        table.add_row(*map(text_of, cells))
    return table


def _sources(theme: Theme, ending: Ending) -> Table:
    table = Table(box=None, pad_edge=False, header_style="")
    table.add_column(_title("The score came from"), overflow="fold")
    for row in ending.standings:
        table.add_column(text_of(theme.sentence([row.seat])), justify="right", overflow="fold")
    for label, points in ending.sources:
        figures = (Text(f"{n:,}", "" if n else FAINT) for n in points)
        table.add_row(text_of(theme.words(capitalised(label))), *figures)
    return table
