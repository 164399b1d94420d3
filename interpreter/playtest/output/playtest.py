"""Lays out a playtest report."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ...base.text import capitalised, counted
from ..run.sizing import USUAL_BOT
from ..stats.comparison import OUTCOMES
from ..stats.figures import Data
from ..stats.findings import shares_wins
from .outline import (
    Histogram,
    Outline,
    Part,
    Passages,
    Plot,
    ReportLine,
    ReportTable,
    about,
    fault_passages,
)
from .wording import fine_percent, listing, number, percent, table_size

_BRIEF = 12
_SPREADS = {
    "length": "Length, in decisions",
    "winning_score": "Top score",
    "margin": "Margin, first to second",
    "spread": "Spread, first to last",
    "lead_changes": "Lead changes",
}
_HOW_TO_READ = (
    "A win shared by k players counts 1/k. Ranges are 95% intervals. A star marks what the sample "
    "supports after allowing for the number of comparisons."
)


def _interval(row: Data) -> str:
    return f"{100 * row['low']:.1f}–{100 * row['high']:.1f}"


def _win_table(title: str, first: str, rows: list[tuple[str, Data]], last: str) -> ReportTable:
    top = min(math.ceil(10 * max(max(row["high"], row["fair"]) for _, row in rows)) / 10, 1)
    is_shared = any(shares_wins(row) for _, row in rows)
    lines = [
        ReportLine(
            (
                name,
                fine_percent(row["win_rate"]),
                _interval(row),
                percent(row["fair"]),
                *[percent(row["among_winners"])] * is_shared,
                number(row["mean_score" if last == "Score" else "sample"]),
            ),
            Plot(row["win_rate"] / top, (row["low"] / top, row["high"] / top), row["fair"] / top),
            row["flagged"],
        )
        for name, row in rows
    ]
    wins, among = ("Share", ["A winner"]) if is_shared else ("Wins", [])
    return ReportTable(
        title, (first, wins, "Range", "Fair", *among, last), lines, scale=("0%", percent(top))
    )


def _balance(table: Data) -> Iterator[Part]:
    size = f"{table_size(table['players'])} games"
    seats = [(f"Seat {row['seat']}", row) for row in table["seats"]]
    last = "Score" if table["lead_by"] == "score" else "Sample"
    yield _win_table(f"Wins by seat, {size}", "Seat", seats, last)
    if roles := [(capitalised(row["role"]), row) for row in table["roles"]]:
        found = _win_table(f"Wins by role, {size}", "Role", roles, "Sample")
        found.note = "A role is what a player has when play begins. Turn order goes clockwise."
        yield found
    if len(table["by_bot"]) > 1:
        bots = [(row["bot"], row) for row in table["by_bot"]]
        yield _win_table(f"Wins by bot, {size}", "Bot", bots, "Sample")


def _player_counts(tables: list[Data]) -> ReportTable:
    lines = []
    for table in tables:
        rates = [row["win_rate"] for row in table["seats"]]
        cells = (
            str(table["players"]),
            number(table["games"]),
            f"{percent(min(rates))} to {percent(max(rates))}",
            percent(table["seats"][0]["fair"]),
            number(table["length"]["p50"]) if table["length"] else "",
            *(number(table[key]) for key in ("draws", "errors", "unfinished")),
        )
        lines.append(ReportLine(cells, flagged=any(row["flagged"] for row in table["seats"])))
    columns = ("Players", "Games", "Seats win", "Fair", "Length", "Draws", "Faults", "Unfinished")
    return ReportTable("By player count", columns, lines)


def _shares(title: str, first: str, counts: list[tuple[str, int]], games: int) -> ReportTable:
    lines = [
        ReportLine((name, number(n), percent(n / games)), Plot(n / games)) for name, n in counts
    ]
    return ReportTable(title, (first, "Games", "Share"), lines, scale=("0%", "100%"))


def _endings(table: Data, size: str) -> Iterator[Part]:
    counts = [(row["ending"], row["games"]) for row in table["endings"]]
    counts += [("(a fault)", table["errors"]), ("(unfinished)", table["unfinished"])]
    found = _shares(f"How {size} ended", "Ending", [c for c in counts if c[1]], table["games"])
    ways = [f"{OUTCOMES[row['winner']]} in {percent(row['rate'])}" for row in table["outcomes"]]
    found.note = f"Of those that finished, {listing(ways)}." if ways else ""
    yield found


def _course(table: Data) -> Iterator[Part]:
    names = list(_SPREADS) if table["lead_by"] == "score" else ["length", "lead_changes"]
    if table["players"] == 1 or not table["lead_by"]:
        names = [name for name in names if name in ("length", "winning_score")]
    lines = [
        ReportLine(
            (_SPREADS[name], *(number(table[name][k]) for k in ("mean", "min", "p50", "max")))
        )
        for name in names
    ]
    notes = []
    for key, who in (
        ("comebacks", "leader at halfway is beaten"),
        ("last_at_halfway", "last wins"),
    ):
        if row := table[key]:
            who = who.replace("last", "player who is last at halfway")
            ends = f"{percent(row['low'])} to {percent(row['high'])}"
            notes.append(f"The {who} in {percent(row['rate'])} of games ({ends}).")
    if table["lead_by"] != "score":
        basis = "go by its estimate" if table["lead_by"] else "are not measured"
        notes.append(f"This rulebook has no score, so leads {basis}.")
    yield ReportTable(
        "The course of a game", ("", "Mean", "Least", "Median", "Most"), lines, " ".join(notes)
    )
    for name in names:
        if len(bars := table[name]["histogram"]) > 1:
            median = f"median {number(table[name]['p50'])}"
            yield Histogram(
                _SPREADS[name], median, [(_bar_name(bar), bar["games"]) for bar in bars]
            )


def _bar_name(bar: Data) -> str:
    return number(bar["from"]) + (f" to {number(bar['to'])}" if bar["to"] > bar["from"] else "")


def _uses(title: str, rows: list[Data], names: tuple[str, ...]) -> ReportTable:
    def gravity(row: Data) -> tuple[object, ...]:
        return (not row["flagged"], bool(row["taken"]), -(row["offered"] or row["taken"]))

    lines = [
        ReportLine(
            (
                *(row[name.lower()] for name in names),
                "" if row["offered"] is None else number(row["offered"]),
                number(row["taken"]),
                percent(row["taken"] / row["offered"]) if row["offered"] else "",
                percent(row["taken_by_winner"] / row["taken"]) if row["taken"] else "",
                percent(row["win_rate"]) if row["taken"] else "",
            ),
            flagged=row["flagged"],
        )
        for row in sorted(rows, key=gravity)
    ]
    columns = (*names, "Offered", "Taken", "Rate", "By winner", "Takers win")
    return ReportTable(title, columns, lines, words=len(names), brief=_BRIEF)


def _details(table: Data) -> Iterator[Part]:
    size = f"{table_size(table['players'])} games"
    yield from _endings(table, size)
    if not table["finished"]:
        return
    yield from _course(table)
    note = (
        "By winner: the part of the takings that were the winner's. Takers win: the win rate of "
        "players who took it, starred if it differs from that of all who were offered it, or who "
        "drew as many pieces. It may be a sign of winning, and not the cause."
    )
    for title, names in (("Actions", ("Action",)), ("Cards and pieces", ("Card", "Action"))):
        if rows := table["cards" if len(names) > 1 else "actions"]:
            found = _uses(title, rows, names)
            found.note, note = note, ""
            yield found
    if piles := [(row["pile"], row["games"]) for row in table["ran_out"]]:
        yield _shares("Piles that ran out", "Pile", piles, table["finished"])


def _next_steps(report: Data) -> Iterator[str]:
    steps = ["--games N narrows the ranges"]
    steps += (
        []
        if any("search" in bot for bot in report["bots"])
        else [f"--bots {USUAL_BOT} plays with more sense"]
    )
    if len(report["tables"]) < len(report["player_counts"]):
        steps.append("--players all tries every player count")
    if not report["skill"] and report["players"] > 1:
        steps.append("--skill weighs skill against luck")
    yield f"Next: {'; '.join(steps)}."


def playtest_outline(report: Data) -> Outline:
    tables = report["tables"]
    main = next(table for table in tables if table["players"] == report["players"])
    sample = counted(report["games"], f"{table_size(main['players'])} game")
    if len(tables) > 1:
        counts = listing([str(table["players"]) for table in tables], 20)
        sample = f"{counted(report['games'], 'game')} in all, for {counts} players,"
    parts = fault_passages(report["faults"]) + ([_player_counts(tables)] if tables[1:] else [])
    for table in tables:
        parts += _balance(table) if table["finished"] else ()
    if (skill := report["skill"]) and skill["finished"]:
        found = _win_table("Skill against luck", "Bot", [(skill["bot"], skill)], "Sample")
        found.note = (
            f"Further games: one such bot among {skill['rivals']} ones, in every seat in turn."
        )
        parts.append(found)
    parts += _details(main) if main["games"] else ()
    if missed := report["never_ran"]:
        entries = [(f"{block['file']}:{block['line']}", [block["text"]]) for block in missed]
        note = "No game reached these blocks (from the », if any). They may be dead, or just rare."
        parts.append(Passages("Lines that never ran", entries, note, brief=_BRIEF // 2))
    notes = [report["caveat"], _HOW_TO_READ, *_next_steps(report)]
    title = f"Playtest of {report['title']}"
    return Outline(title, about(report, sample), report["findings"], parts, notes)
