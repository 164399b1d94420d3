"""Lays out who wins: teams, seats, roles and bots."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ...base.text import capitalised
from ...machine.values import spoken
from ..run.roles import TURN_ORDER
from ..stats.findings import shares_wins
from ..stats.schema import TableFigures, WinRate
from ..stats.sides import is_for_score, repeats_a_team
from ..stats.wording import fine_percent, number, percent, table_size
from .outline import Part, Plot, ReportLine, ReportTable


def win_table(
    title: str,
    first: str,
    rows: Sequence[tuple[str, WinRate]],
    note: str = "",
    scores: Sequence[float] = (),
) -> ReportTable:
    """Win rates against their fair rates. `scores` take the place of the samples."""
    top = min(math.ceil(10 * max(max(row["high"], row["fair"]) for _, row in rows)) / 10, 1)
    is_shared = any(shares_wins(row) for _, row in rows)
    lines = [
        ReportLine(
            (
                name,
                fine_percent(row["win_rate"]),
                f"{100 * row['low']:.1f}–{100 * row['high']:.1f}",
                percent(row["fair"]),
                *[percent(row["among_winners"])] * is_shared,
                number(scores[at] if scores else row["sample"]),
            ),
            Plot(row["win_rate"] / top, (row["low"] / top, row["high"] / top), row["fair"] / top),
            row["flagged"],
        )
        for at, (name, row) in enumerate(rows)
    ]
    wins, among = ("Share", ["A winner"]) if is_shared else ("Wins", [])
    columns = (first, wins, "Range", "Fair", *among, "Score" if scores else "Sample")
    return ReportTable(title, columns, lines, note, scale=("0%", percent(top)))


def balance_tables(table: TableFigures) -> Iterator[Part]:
    """Where there are teams, seats and roles are shown only if they have an edge of their own."""
    if table["cooperative"] or not table["finished"]:
        return  # every seat, role and bot has the same figures
    size, seats, roles = f"{table_size(table['players'])} games", table["seats"], table["roles"]
    if teams := [(capitalised(spoken(row["name"])), row) for row in table["teams"]]:
        yield win_table(f"Wins by team, {size}", "Team", teams)
        seats = seats * any(row["flagged"] and not repeats_a_team(row, table) for row in seats)
        traits = {r["trait"] for r in roles if r["flagged"] and not repeats_a_team(r, table)}
        roles = [row for row in roles if row["trait"] in traits]
    places = {(row["win_rate"], row["sample"]) for row in roles if row["trait"] == TURN_ORDER}
    # An office such as `starter` may only be a place in turn order under another name.
    roles = [r for r in roles if r["value"] or (r["win_rate"], r["sample"]) not in places]
    if seats:
        scores = [row["mean_score"] or 0 for row in seats if table["lead_by"] == "score"]
        rows = [(f"Seat {row['seat']}", row) for row in seats]
        yield win_table(f"Wins by seat, {size}", "Seat", rows, scores=scores)
    if roles:
        note = "A role is what a player has when play begins."
        named = [(capitalised(row["role"]), row) for row in roles]
        yield win_table(f"Wins by role, {size}", "Role", named, note)
    if len(table["by_bot"]) > 1:
        bots = [(row["bot"], row) for row in table["by_bot"]]
        yield win_table(f"Wins by bot, {size}", "Bot", bots)


def _result(table: TableFigures) -> tuple[str, str]:
    """Who wins at one player count, and what would be fair."""
    rates, score = [row["win_rate"] for row in table["seats"]], table["winning_score"]
    if score and is_for_score(table):
        return f"score {number(score['mean'])}", ""
    if table["cooperative"]:
        return f"{percent(rates[0])} won", ""
    if table["teams"]:
        team = table["teams"][0]
        return f"{spoken(team['name'])} {percent(team['win_rate'])}", percent(team["fair"])
    fair = percent(table["seats"][0]["fair"])
    return f"seats {percent(min(rates))} to {percent(max(rates))}", fair


def player_counts_table(tables: list[TableFigures]) -> ReportTable:
    """A row for each player count. A column with nothing in it is left out."""
    rows = [
        {
            "Players": str(table["players"]),
            **dict(zip(("Wins", "Fair"), _result(table), strict=True)),
            "Games": number(table["games"]),
            "Length": number(table["length"]["p50"]) if table["length"] else "",
            "Draws": number(table["draws"]),
            "Faults": number(table["errors"]),
            "Unfinished": number(table["unfinished"]),
        }
        for table in tables
    ]
    columns = tuple(name for name in rows[0] if any(row[name] not in ("", "0") for row in rows))
    lines = [
        ReportLine(
            tuple(row[name] for name in columns),
            flagged=any(each["flagged"] for each in table["teams"] or table["seats"]),
        )
        for row, table in zip(rows, tables, strict=True)
    ]
    return ReportTable("By player count", columns, lines, words=2)
