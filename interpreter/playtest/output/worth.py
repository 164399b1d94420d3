"""Lays out what each card and action is worth, and how well the bots play."""

from __future__ import annotations

from collections.abc import Iterator

from ..run.trials import YOUNGER
from ..stats.schema import Competence, PieceRow, TableFigures
from ..stats.wording import number, percent, table_size
from .outline import Part, Plot, ReportLine, ReportTable

_BRIEF = 24
_HOW = (
    "Worth: the percentage points of win rate that one player loses when barred from it, in {} "
    "games each. Takers: the players who take it. If few do, one is forced to, twice. "
    "A star marks what dominates the game. What every "
    "plan needs, such as the source of points, is worth much and has no star."
)


def _points(rate: float) -> str:
    return f"{round(100 * rate):+d}".replace("+0", "0")


def _worth_table(title: str, first: str, rows: list[PieceRow], note: str) -> ReportTable:
    tried = [row for row in rows if row["games"]]
    least = min((0, *(row["low"] for row in tried)))
    most = max((0.01, *(row["high"] for row in tried)))
    has_cost = any(row["cost"] is not None for row in rows)

    def line(row: PieceRow) -> ReportLine:
        zero, value, low, high = (
            (x - least) / (most - least) for x in (0, row["worth"], row["low"], row["high"])
        )
        cost = ["" if row["cost"] is None else number(row["cost"])] * has_cost
        figures = _points(row["worth"]), f"{_points(row['low'])} to {_points(row['high'])}"
        if row["is_needed"] or not row["games"]:
            figures = ("", "ends the game" if row["is_needed"] else "seldom taken")
        if not figures[0] and row["forced_loss"] is not None:
            figures = ("", f"{_points(-row['forced_loss'])} if forced")
        cells = (row["title"], *cost, percent(row["takers"]), *figures)
        return ReportLine(
            cells, Plot(value, (low, high), zero) if figures[0] else None, row["flagged"]
        )

    columns = (first, *["Cost"] * has_cost, "Takers", "Worth", "Range")
    scale = (_points(least), _points(most))
    return ReportTable(title, columns, list(map(line, rows)), note, 1, _BRIEF, scale)


def worth_tables(table: TableFigures) -> Iterator[Part]:
    """One row for each card, and one for each action."""
    size, cards, actions = table_size(table["players"]), table["pieces"], table["action_worth"]
    note = _HOW.format(number(max((row["games"] for row in cards + actions), default=0)))
    if cards:
        yield _worth_table(f"What each card is worth, {size} games", "Card", cards, note)
    if actions:
        title = f"What each action is worth, {size} games"
        yield _worth_table(title, "Action", actions, "" if cards else note)


def competence_table(found: Competence) -> Iterator[Part]:
    """The main bots against random ones, searching ones, and their younger selves."""
    lines = [
        ReportLine(
            (
                match["rivals"],
                number(match["games"]),
                *map(percent, (match["win_rate"], match["rivals_win_rate"])),
                *map(number, (match["score"], match["rivals_score"])),
            ),
            Plot(match["win_rate"], (match["low"], match["high"]), match["fair"]),
        )
        for match in (found["random"], found["search"], found["younger"])
        if match
    ]
    how = "play tables of their own" if found["apart"] else "share a table with the main bots"
    note = f"Each figure is for one seat. The rivals {how}. The last learned {YOUNGER} times less."
    columns = ("Rivals", "Games", "Wins", "Theirs", "Score", "Theirs")
    if lines:
        yield ReportTable("How well the bots play", columns, lines, note, scale=("0%", "100%"))
