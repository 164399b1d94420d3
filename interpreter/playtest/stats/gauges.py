"""The figures for the designer's own measures."""

from __future__ import annotations

from fractions import Fraction

from ...machine.internal import engine_of
from ...model.types import FLAG
from ..run.experiment import Series
from ..run.gauges import Gauges, Group
from . import intervals
from .schema import Mean, MeasureRow


def mean(gauges: Gauges, label: str | None, group: Group, is_rate: bool = False) -> Mean | None:
    """The mean over a group's seats, with its interval by the delta method. None if it had none."""
    games, seats = gauges[label, group, "games"], gauges[label, group, "seats"]
    if not games:
        return None
    value = Fraction(gauges[label, group, "sum"], seats)
    if is_rate:
        low, high = intervals.wilson(float(value) * games, games)
        return {"mean": float(value), "low": low, "high": high}
    squares = gauges[label, group, "sum²"] - 2 * value * gauges[label, group, "sum × seats"]
    squares += value**2 * gauges[label, group, "seats²"]
    half = intervals.half_width(float(squares * games / max(games - 1, 1) / seats**2), games)
    if half is None:
        return {"mean": float(value), "low": None, "high": None}
    return {"mean": float(value), "low": float(value) - half, "high": float(value) + half}


def measure_rows(series: Series, gauges: Gauges) -> list[MeasureRow]:
    """A row for each measure, as it stood when the games ended."""
    rows: list[MeasureRow] = []
    for label, measure in engine_of(series.versions[0].game).rules.playbook.measures.items():
        is_rate = measure.rule.result == FLAG
        if overall := mean(gauges, label, ("all",), is_rate):
            by_bot = {bot: mean(gauges, label, ("bot", bot), is_rate) for bot in series.bots}
            rows.append(
                {
                    "name": label,
                    "is_rate": is_rate,
                    **overall,
                    "winners": mean(gauges, label, ("winners",), is_rate),
                    "others": mean(gauges, label, ("others",), is_rate),
                    "by_bot": {bot: found for bot, found in by_bot.items() if found},
                }
            )
    return rows
