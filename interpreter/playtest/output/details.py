"""Lays out how games end, how they run, and what is chosen in them."""

from __future__ import annotations

from collections.abc import Iterator

from ..stats.comparison import OUTCOMES
from ..stats.findings import OFTEN_OFFERED, card_rows
from ..stats.schema import Bar, TableFigures, UseRow
from ..stats.sides import is_for_score
from ..stats.wording import BY_DESIGN, listing, number, percent, table_size
from .outline import Histogram, Part, Plot, ReportLine, ReportTable

_BRIEF = 10


def _shares(title: str, first: str, counts: list[tuple[str, int]], games: int) -> ReportTable:
    lines = [
        ReportLine((name, number(n), percent(n / games)), Plot(n / games)) for name, n in counts
    ]
    return ReportTable(title, (first, "Games", "Share"), lines, scale=("0%", "100%"))


def _endings(table: TableFigures) -> Iterator[Part]:
    counts = [(row["ending"], row["games"]) for row in table["endings"]]
    if table["cooperative"] and not is_for_score(table):
        lost = {row["ending"]: row["games"] for row in table["losses"]}
        counts = [(f"Won: {name}", games - lost.get(name, 0)) for name, games in counts]
        counts += [(f"Lost: {name}", games) for name, games in lost.items()]
    counts += [("(a fault)", table["errors"]), ("(unfinished)", table["unfinished"])]
    if len(counts := [each for each in counts if each[1]]) > 1:
        title = f"How {table_size(table['players'])} games ended"
        yield _shares(title, "Ending", counts, table["games"])


def _notes(table: TableFigures) -> Iterator[str]:
    if table["cooperative"]:
        return
    usual = ["sole", "team"] + ["shared"] * any(not team["declared"] for team in table["teams"])
    odd = [row for row in table["outcomes"] if row["winner"] not in usual]
    if ways := [f"{OUTCOMES[row['winner']]} in {percent(row['rate'])}" for row in odd]:
        yield f"Of the games that finish, {listing(ways)}."
    has_middle = table["spread"] != table["margin"]  # with two sides, the last is the second
    for rate, who in (
        (table["comebacks"], "leader at halfway is beaten"),
        (table["last_at_halfway"] if has_middle else None, "player who is last at halfway wins"),
    ):
        if rate:
            ends = f"{percent(rate['low'])} to {percent(rate['high'])}"
            yield f"The {who} in {percent(rate['rate'])} of games ({ends})."
    if table["lead_by"] == "estimate":
        yield "This rulebook has no score, so leads go by its estimate."


def _course(table: TableFigures) -> Iterator[Part]:
    has_rivals, margin = not table["cooperative"], table["margin"]
    assert margin
    # A score such as 1 for a win and -1 for a loss says nothing more.
    is_graded = sum(bool(bar["games"]) for bar in margin["histogram"]) > 2 or table["comebacks"]
    has_score = table["lead_by"] == "score" and (is_graded or not has_rivals)
    has_margin = has_score and has_rivals
    has_spread = has_margin and table["spread"] != table["margin"]
    wanted = {
        "Length, in decisions": table["length"],
        "Top score" if has_rivals else "Score": table["winning_score"] if has_score else None,
        "Margin, first to second": table["margin"] if has_margin else None,
        "Spread, first to last": table["spread"] if has_spread else None,
        "Lead changes": table["lead_changes"] if table["comebacks"] else None,
    }
    shown = {name: row for name, row in wanted.items() if row}
    lines = [
        ReportLine((name, *map(number, (row["mean"], row["min"], row["p50"], row["max"]))))
        for name, row in shown.items()
    ]
    columns = ("", "Mean", "Least", "Median", "Most")
    yield ReportTable("The course of a game", columns, lines, " ".join(_notes(table)))
    for name, row in list(shown.items())[:3]:
        if len(bars := [(_bar_name(bar), bar["games"]) for bar in row["histogram"]]) > 2:
            yield Histogram(name, f"median {number(row['p50'])}", bars)


def _bar_name(bar: Bar) -> str:
    return number(bar["from"]) + (f" to {number(bar['to'])}" if bar["to"] > bar["from"] else "")


def _uses(title: str, rows: list[UseRow], has_wins: bool) -> ReportTable:
    def importance(row: UseRow) -> tuple[bool, bool, int]:
        is_shunned = not row["taken"] and (row["offered"] or 0) >= OFTEN_OFFERED
        return (not row["flagged"], not is_shunned, -(row["offered"] or 0))

    lines = [
        ReportLine(
            (
                *([row["card"]] if "card" in row else []),
                row["action"],
                "" if row["offered"] is None else number(row["offered"]),
                number(row["taken"]),
                percent(row["taken"] / row["offered"]) if row["offered"] else "",
                *[percent(row["win_rate"]) if row["taken"] else ""] * has_wins,
            ),
            flagged=row["flagged"],
        )
        for row in sorted(rows, key=importance)
    ]
    names = ("Card", "Action") if "card" in rows[0] else ("Action",)
    columns = (*names, "Offered", "Taken", "Rate", *["Takers win"] * has_wins)
    return ReportTable(title, columns, lines, "", len(names), _BRIEF)


def _choices(table: TableFigures) -> Iterator[Part]:
    """For what no experiment has measured. A card that is only drawn needs a star to be shown."""
    has_wins = any(seat["win_rate"] for seat in table["seats"]) and not is_for_score(table)
    actions = [] if table["action_worth"] else table["actions"]
    cards = [] if table["competence"] else card_rows(table)
    cards = [row for row in cards if row["offered"] or row["flagged"]]
    both = (("Actions", actions), ("Cards and pieces", cards))
    parts = [_uses(title, rows, has_wins) for title, rows in both if rows]
    if parts and has_wins:
        parts[-1].note = "Takers win: the win rate of those who took it. It may be a sign of "
        parts[-1].note += "winning, and not the cause."
    yield from parts


def details(table: TableFigures) -> Iterator[Part]:
    """Those of one player count."""
    yield from _endings(table)
    if table["finished"]:
        yield from _course(table)
        yield from _choices(table)
    if piles := [
        (row["pile"], row["games"]) for row in table["ran_out"] if row["rate"] < BY_DESIGN
    ]:
        yield _shares("Piles that ran out", "Pile", piles, table["finished"])
