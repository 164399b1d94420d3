"""Lays out what good play looks like."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...base.text import capitalised, counted
from ..stats.good_play import GROUPS, habit_name
from ..stats.schema import GoodPlay, GrowthRow
from ..stats.wording import percent
from .outline import Curves, LineChart, Part, Plot, ReportLine, ReportTable

_MOST_HABITS, _MOST_CHARTS = 3, 4  # for each half of a game; in all
_TITLES = {
    "players": ("What winners do differently", "How winners pull ahead"),
    "games": ("What is done differently in games that are won", "How won and lost games unfold"),
    "scores": ("What is done differently in the best games", "How the best games unfold"),
}


def _chart(row: GrowthRow) -> LineChart:
    name = capitalised(row["name"]) + " (count)" * (row["source"] == "holding")
    return LineChart(name, (row["winners"], row["others"]))


def _varied(rows: list[GrowthRow]) -> list[GrowthRow]:
    """The score, and the clearest gap in each store: a chart for every suit would say no more."""
    shown: dict[tuple[str, str], GrowthRow] = {}
    for row in rows:
        if row["flagged"] or row["source"] == "score":
            name = row["name"] if row["source"] == "measure" else re.split(r":| \(", row["name"])[0]
            shown.setdefault((row["source"], name), row)
    return list(shown.values())


def good_play_parts(found: GoodPlay | None) -> Iterator[Part]:
    """The few choices and quantities in which winners differ most."""
    if not found:
        return
    (doing, having), (_, labels) = _TITLES[found["between"]], GROUPS[found["between"]]
    sample = f"From {counted(found['games'], 'game')}"
    sample += " (the best are the top third or so by score)" * (found["between"] == "scores")
    lines = [
        ReportLine(
            (capitalised(when), habit_name(row), percent(row["winners"]), percent(row["others"])),
            Plot(row["winners"], rival=row["others"]),
        )
        for when in ("early", "late")
        for row in [row for row in found["habits"] if row["when"] == when][:_MOST_HABITS]
    ]
    if lines:
        note = f"{sample}: how often it is chosen when it can be, in each half of a game "
        note += (
            f"(● {labels[0].lower()}, ○ {labels[1].lower()}). It may be a sign, and not a cause."
        )
        yield ReportTable(doing, ("When", "Choice", *labels), lines, note, 2, scale=("0%", "100%"))
    if rows := _varied(found["growth"]):
        note = f"{sample}: the mean for one player, as the game's decisions go by."
        yield Curves(having, labels, [_chart(row) for row in rows[:_MOST_CHARTS]], note)
