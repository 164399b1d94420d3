"""Lays out a playtest report."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ...base.text import capitalised, counted
from ...machine.values import spoken
from ..stats.comparison import OUTCOMES
from ..stats.findings import shares_wins
from ..stats.schema import Bar, PlaytestReport, TableFigures, UseRow, WinRate
from ..stats.wording import fine_percent, listing, number, percent, table_size
from .good_play import good_play_parts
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
from .playbook import measures_table, profile_table, round_robin_tables
from .worth import competence_table, worth_tables

_BRIEF = 12
_HOW_TO_READ = (
    "A win shared by k players or teams counts 1/k. Ranges are 95% intervals. A star marks what "
    "the sample supports after allowing for the number of comparisons."
)


def _win_table(
    title: str,
    first: str,
    rows: Sequence[tuple[str, WinRate]],
    note: str = "",
    scores: Sequence[float] = (),
) -> ReportTable:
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


def _balance(table: TableFigures) -> Iterator[Part]:
    size = f"{table_size(table['players'])} games"
    if teams := [(capitalised(spoken(row["name"])), row) for row in table["teams"]]:
        note = "Each member of a team that wins has a whole win."
        yield _win_table(f"Wins by team, {size}", "Team", teams, note)
        if table["cooperative"]:
            return  # every seat, role and bot has the team's figures
    seats = [(f"Seat {row['seat']}", row) for row in table["seats"]]
    scores = [row["mean_score"] or 0 for row in table["seats"] if table["lead_by"] == "score"]
    yield _win_table(f"Wins by seat, {size}", "Seat", seats, scores=scores)
    if roles := [(capitalised(row["role"]), row) for row in table["roles"]]:
        note = "A role is what a player has when play begins. Turn order goes clockwise."
        yield _win_table(f"Wins by role, {size}", "Role", roles, note)
    if len(table["by_bot"]) > 1:
        bots = [(row["bot"], row) for row in table["by_bot"]]
        yield _win_table(f"Wins by bot, {size}", "Bot", bots)


def _player_counts(tables: list[TableFigures]) -> ReportTable:
    lines = []
    for table in tables:
        rates = [row["win_rate"] for row in table["seats"]]
        cells = (
            str(table["players"]),
            number(table["games"]),
            f"{percent(min(rates))} to {percent(max(rates))}",
            percent(table["seats"][0]["fair"]),
            number(table["length"]["p50"]) if table["length"] else "",
            *map(number, (table["draws"], table["errors"], table["unfinished"])),
        )
        lines.append(ReportLine(cells, flagged=any(row["flagged"] for row in table["seats"])))
    columns = ("Players", "Games", "Seats win", "Fair", "Length", "Draws", "Faults", "Unfinished")
    return ReportTable("By player count", columns, lines)


def _shares(title: str, first: str, counts: list[tuple[str, int]], games: int) -> ReportTable:
    lines = [
        ReportLine((name, number(n), percent(n / games)), Plot(n / games)) for name, n in counts
    ]
    return ReportTable(title, (first, "Games", "Share"), lines, scale=("0%", "100%"))


def _endings(table: TableFigures, size: str) -> Iterator[Part]:
    counts = [(row["ending"], row["games"]) for row in table["endings"]]
    counts += [("(a fault)", table["errors"]), ("(unfinished)", table["unfinished"])]
    found = _shares(f"How {size} ended", "Ending", [c for c in counts if c[1]], table["games"])
    ways = [f"{OUTCOMES[row['winner']]} in {percent(row['rate'])}" for row in table["outcomes"]]
    found.note = f"Of those that finished, {listing(ways)}." if ways else ""
    yield found


def _course(table: TableFigures) -> Iterator[Part]:
    has_score = table["lead_by"] == "score"
    has_lead = not table["cooperative"] and table["lead_by"] is not None
    wanted = {
        "Length, in decisions": table["length"],
        "Top score": table["winning_score"] if has_score else None,
        "Margin, first to second": table["margin"] if has_score and has_lead else None,
        "Spread, first to last": table["spread"] if has_score and has_lead else None,
        "Lead changes": table["lead_changes"] if has_lead else None,
    }
    shown = {name: row for name, row in wanted.items() if row}
    lines = [
        ReportLine((name, *map(number, (row["mean"], row["min"], row["p50"], row["max"]))))
        for name, row in shown.items()
    ]
    notes = []
    for rate, who in (
        (table["comebacks"], "leader at halfway is beaten"),
        (table["last_at_halfway"], "player who is last at halfway wins"),
    ):
        if rate:
            ends = f"{percent(rate['low'])} to {percent(rate['high'])}"
            notes.append(f"The {who} in {percent(rate['rate'])} of games ({ends}).")
    if not has_score:
        basis = "go by its estimate" if table["lead_by"] else "are not measured"
        notes.append(f"This rulebook has no score, so leads {basis}.")
    yield ReportTable(
        "The course of a game", ("", "Mean", "Least", "Median", "Most"), lines, " ".join(notes)
    )
    for name, row in shown.items():
        if len(bars := [(_bar_name(bar), bar["games"]) for bar in row["histogram"]]) > 1:
            yield Histogram(name, f"median {number(row['p50'])}", bars)


def _bar_name(bar: Bar) -> str:
    return number(bar["from"]) + (f" to {number(bar['to'])}" if bar["to"] > bar["from"] else "")


def _uses(title: str, rows: list[UseRow], note: str) -> ReportTable:
    def importance(row: UseRow) -> tuple[bool, bool, int]:
        return (not row["flagged"], bool(row["taken"]), -(row["offered"] or row["taken"]))

    lines = [
        ReportLine(
            (
                *([row["card"]] if "card" in row else []),
                row["action"],
                "" if row["offered"] is None else number(row["offered"]),
                number(row["taken"]),
                percent(row["taken"] / row["offered"]) if row["offered"] else "",
                percent(row["taken_by_winner"] / row["taken"]) if row["taken"] else "",
                percent(row["win_rate"]) if row["taken"] else "",
            ),
            flagged=row["flagged"],
        )
        for row in sorted(rows, key=importance)
    ]
    names = ("Card", "Action") if "card" in rows[0] else ("Action",)
    columns = (*names, "Offered", "Taken", "Rate", "By winner", "Takers win")
    return ReportTable(title, columns, lines, note, len(names), _BRIEF)


def _details(table: TableFigures) -> Iterator[Part]:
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
    if table["actions"] and not table["action_worth"]:
        yield _uses("Actions", table["actions"], note)
    if table["cards"] and not table["competence"]:
        yield _uses("Cards and pieces", table["cards"], "" if table["actions"] else note)
    if piles := [(row["pile"], row["games"]) for row in table["ran_out"]]:
        yield _shares("Piles that ran out", "Pile", piles, table["finished"])


def _next_steps(report: PlaytestReport) -> Iterator[str]:
    steps = ["--games N narrows the ranges"]
    if not report["tables"][0]["competence"]:
        steps.append("--bots learned also says what each card is worth")
    if len(report["tables"]) < len(report["player_counts"]):
        steps.append("--players all tries every player count")
    if not report["skill"] and report["players"] > 1:
        steps.append("--skill weighs skill against luck")
    yield f"Next: {'; '.join(steps)}."


def playtest_outline(report: PlaytestReport) -> Outline:
    """Balance for every player count, and the details for the main one."""
    tables = report["tables"]
    main = next(table for table in tables if table["players"] == report["players"])
    sample = counted(report["games"], f"{table_size(main['players'])} game")
    if len(tables) > 1:
        counts = listing([str(table["players"]) for table in tables], 20)
        sample = f"{counted(report['games'], 'game')} in all, for {counts} players,"
    parts = fault_passages(report["faults"]) + ([_player_counts(tables)] if tables[1:] else [])
    for table in tables:
        parts += _balance(table) if table["finished"] else ()
    parts += worth_tables(main)
    parts += good_play_parts(main["good_play"])
    parts += competence_table(main["competence"]) if main["competence"] else ()
    skill, is_told = report["skill"], main["competence"] is not None
    if skill and skill["finished"] and not (is_told and skill["bot"] in main["bots"]):
        note = f"Further games: one such bot among {skill['rivals']} ones, in every seat in turn."
        parts.append(_win_table("Skill against luck", "Bot", [(skill["bot"], skill)], note))
    parts += round_robin_tables(report["round_robin"]) if report["round_robin"] else ()
    parts += measures_table(main["measures"], report["round_robin"])
    parts += [profile_table(report["profile"])] if report["profile"] else []
    parts += _details(main) if main["games"] else ()
    if missed := report["never_ran"]:
        entries = [(f"{block['file']}:{block['line']}", [block["text"]]) for block in missed]
        note = "No game reached these blocks (from the », if any). They may be dead, or just rare."
        parts.append(Passages("Lines that never ran", entries, note, brief=_BRIEF // 2))
    notes = [report["caveat"], _HOW_TO_READ, *_next_steps(report)]
    title = f"Playtest of {report['title']}"
    return Outline(title, about(report, sample), report["findings"], parts, notes)
