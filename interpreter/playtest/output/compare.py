"""Lays out a comparison, or a sweep over an option."""

from __future__ import annotations

from collections.abc import Iterator

from ...base.text import counted
from ..stats.comparison import amount
from ..stats.differences import WINS
from ..stats.schema import ChangeRow, ComparisonReport, VersionChanges
from ..stats.wording import listing, table_size
from .cards import cards_table, sweep_tables
from .outline import Outline, Part, Plot, ReportLine, ReportTable, about, fault_passages

_BRIEF, _BRIEF_SWEEP = 14, 3
_MAIN = ("errors", "unfinished", "length", "winning_score", "margin", "comeback")
_MINOR = ("score", "spread", "last_at_halfway")  # they mostly follow from others
_LEARNED = "Each version has bots that learned it afresh, so a small change may be theirs."
_HOW_TO_READ = (
    "Games are paired by seed. Ranges are 95% intervals of the change, in percentage points for a "
    "rate. A star marks what the sample supports after allowing for the number of comparisons."
)


def _half_width(row: ChangeRow) -> float:
    return max(abs(value or 0.0) for value in (row["change"], row["low"], row["high"]))


def _line(name: str, row: ChangeRow, half_width: float) -> ReportLine:
    def placed(value: float) -> float:
        return 0.5 + value / (2 * half_width) if half_width else 0.5

    low, high, interval, plot = row["low"], row["high"], "", None
    if low is not None and high is not None:
        interval = f"{amount(row, low, '+')} to {amount(row, high, '+')}"
        plot = Plot(placed(row["change"]), (placed(low), placed(high)), 0.5)
    figures = amount(row, row["base"]), amount(row, row["variant"]), amount(row, row["change"], "+")
    return ReportLine((name, *figures, interval), plot, row["flagged"])


def _changes(entry: VersionChanges) -> Iterator[ReportTable]:
    rates = [row for row in entry["changes"] if row["measure"] in (*WINS, "bot")]
    others = [row for row in entry["changes"] if row not in rates]
    size = f"{table_size(entry['players'])} games"
    columns, scale = ("", "Base", "Variant", "Change", "Range"), ("less", "more")
    if rates:
        half_width = max(map(_half_width, rates))
        lines = [_line(row["name"].removesuffix(" wins"), row, half_width) for row in rates]
        yield ReportTable(f"Win rates, {size}", columns, lines, scale=scale)
    if entry["cards"]:
        yield cards_table(entry)
    if others:
        first = [row for row in others if row["measure"] in _MAIN]
        first += [row for row in others if row["flagged"] and row["measure"] not in _MAIN + _MINOR]
        others = first + [row for row in others if row not in first]
        lines = [_line(row["name"], row, _half_width(row)) for row in others]
        note, brief = "Each plot here has a scale of its own.", min(len(first), _BRIEF)
        yield ReportTable(f"The course of {size}", columns, lines, note, 1, brief, scale)


def _sweep(option: str, entries: list[VersionChanges], everything: bool) -> Iterator[ReportTable]:
    """A table for each figure that moved, with a row for each value."""
    measures: dict[str, list[tuple[str, ChangeRow]]] = {}
    for entry in entries:
        for row in entry["changes"]:
            measures.setdefault(row["name"], []).append((str(entry["value"]), row))
    moved: dict[str, str] = {}  # one of each sort
    for name, rows in measures.items():
        if any(row["flagged"] and row["measure"] not in _MINOR for _, row in rows):
            moved.setdefault(rows[0][1]["measure"], name)
    usual = [name for name, rows in measures.items() if rows[0][1]["measure"] in WINS][:1]
    usual += [
        *list(moved.values())[:_BRIEF_SWEEP],
        *[n for n in ("Score", "Decisions") if n in measures],
    ]
    names = list(dict.fromkeys([*usual, *(measures if everything else ())]))
    for name in names:
        half_width = max(_half_width(row) for _, row in measures[name])
        lines = [_line(value, row, half_width) for value, row in measures[name]]
        title = f"{name}, {table_size(entries[0]['players'])} games"
        yield ReportTable(
            title, (option, "Base", "Now", "Change", "Range"), lines, scale=("less", "more")
        )


def comparison_outline(report: ComparisonReport, everything: bool = False) -> Outline:
    """Unless `everything` is set, a sweep shows only the main figures and those that moved."""
    entries, option = report["comparisons"], report["sweep"]
    counts = list(dict.fromkeys(entry["players"] for entry in entries))
    parts: list[Part] = fault_passages(report["faults"])
    for players in counts:
        alike = [entry for entry in entries if entry["players"] == players]
        parts += sweep_tables(option, alike) if option else ()
        parts += _sweep(option, alike, everything) if option else _changes(alike[0])
    title = f"{report['variant']} against {report['base']}"
    notes = [report["caveat"], _HOW_TO_READ]
    notes += [_LEARNED] * any(bot.startswith("learned") for bot in report["bots"])
    if option:
        usual = report["versions"][0]["options"]
        base = f"{option}={usual[option]}" if option in usual else report["base"]
        title = f"{report['title']}: each value of {option} against {base}"
        notes += [] if everything else ["--all shows every figure for every value."]
    sample = f"{counted(report['games'], 'game')} of each version"
    sample += f", for {listing(list(map(str, counts)), 20)} players,"
    return Outline(title, about(report, sample), report["findings"], parts, notes)
