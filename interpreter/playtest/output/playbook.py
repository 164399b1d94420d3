"""Lays out the designer's own measures, the round robin and the profile."""

from __future__ import annotations

from collections.abc import Iterator

from ...base.text import counted
from ..stats.schema import EntrantRow, MatchRow, Mean, MeasureRow, Profile, RoundRobinFigures
from ..stats.wording import fine_percent, number, percent, table_size
from .outline import Part, Plot, ReportLine, ReportTable

_BRIEF = 12


def _figure(value: float | None, is_rate: bool) -> str:
    return "" if value is None else percent(value) if is_rate else number(value)


def measures_table(rows: list[MeasureRow], robin: RoundRobinFigures | None) -> Iterator[Part]:
    """The measures, and the same for each bot where bots differ."""
    if not rows:
        return

    def cells(row: MeasureRow) -> tuple[str, ...]:
        groups: tuple[Mean | None, ...] = (row["winners"], row["others"])
        values = (row["mean"], row["low"], row["high"], *(g["mean"] if g else None for g in groups))
        mean, low, high, winners, others = (_figure(value, row["is_rate"]) for value in values)
        return row["name"], mean, f"{low} to {high}" if low else "", winners, others

    columns = ("Measure", "Mean", "Range", "Winners", "Others")
    note = "For one player, when the game ends."
    yield ReportTable("Your measures", columns, [ReportLine(cells(row)) for row in rows], note)
    means = [(row, bot, x["mean"]) for row in rows for bot, x in row["by_bot"].items()]
    means = means if len(rows[0]["by_bot"]) > 1 else []
    title = "Your measures, by bot"
    if robin and not means:
        title = "Your measures, in the round robin"
        means = [(r, e["bot"], e["measures"][r["name"]]) for r in rows for e in robin["standings"]]
    if bots := list(dict.fromkeys(bot for _, bot, _ in means)):
        lines = [
            ReportLine((row["name"], *(_figure(x, r["is_rate"]) for r, _, x in means if r is row)))
            for row in rows
        ]
        yield ReportTable(title, ("Measure", *bots), lines)


def _line(row: EntrantRow | MatchRow, *words: str, mark: float | None) -> tuple[list[str], Plot]:
    ends = f"{100 * row['low']:.1f}–{100 * row['high']:.1f}"
    cells = [*words, fine_percent(row["win_rate"]), ends, number(row["games"])]
    return cells, Plot(row["win_rate"], (row["low"], row["high"]), mark)


def round_robin_tables(robin: RoundRobinFigures) -> Iterator[Part]:
    """The standings, and each pair's result if there is more than one pair."""
    lines, scale = [], ("0%", "100%")
    for row in robin["standings"]:
        cells, plot = _line(row, row["bot"], mark=None if robin["apart"] else 0.5)
        lines.append(ReportLine((*cells, number(row["mean_score"])), plot))
    note = "Further games: every two meet, in alternate seats that move on with each game."
    if robin["apart"]:
        note = (
            "Further games: nobody has a rival here, so each plays every seat, on the same seeds."
        )
    title = f"Round robin, {table_size(robin['players'])} games"
    if lines:
        yield ReportTable(
            title, ("Bot", "Wins", "Range", "Games", "Score"), lines, note, scale=scale
        )
    if len(robin["matches"]) > 1:
        lines = []
        for match in robin["matches"]:
            cells, plot = _line(match, match["bot"], match["rival"], mark=0.5)
            lines.append(ReportLine(tuple(cells), plot, match["flagged"]))
        columns = ("Bot", "Against", "Wins", "Range", "Games")
        yield ReportTable("Pair by pair", columns, lines, "", 2, _BRIEF, scale)


def profile_table(profile: Profile) -> Part:
    """Where the time goes, the costliest first."""
    lines = [
        ReportLine(
            (
                row["name"],
                f"{row['file'].replace(chr(92), '/').rpartition('/')[2]}:{row['line']}",
                percent(row["share"]),
                percent(row["with_calls"]),
                number(row["runs"]),
            )
        )
        for row in profile["rules"]
    ]
    note = (
        f"From {counted(profile['games'], 'random game')} in Python, with each rule timed apart. "
        "Own: its share of the time. In all: with the rules that it calls. Runs: times a game."
    )
    columns = ("Rule", "Where", "Own", "In all", "Runs")
    return ReportTable("Where the time goes", columns, lines, note, 2, _BRIEF)
