"""The shape of a report for people, which the terminal and the page each draw in their own way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...base.text import counted
from ..stats.schema import FaultRow, Finding, Report
from ..stats.wording import lineup


@dataclass(frozen=True)
class Plot:
    """A point with its interval and a reference mark, or else a bar. Positions run from 0 to 1."""

    value: float
    interval: tuple[float, float] | None = None
    mark: float | None = None
    rival: float | None = None  # a second point, in place of an interval


@dataclass(frozen=True)
class ReportLine:
    """A row of a table. A flagged one gets a star."""

    cells: tuple[str, ...]
    plot: Plot | None = None
    flagged: bool = False


@dataclass
class ReportTable:
    """The first `words` columns are text, the rest numbers. A short report has `brief` rows."""

    title: str
    columns: tuple[str, ...]
    lines: list[ReportLine]
    note: str = ""
    words: int = 1
    brief: int | None = None
    scale: tuple[str, str] = ("", "")  # what the two ends of the plots stand for


@dataclass
class Histogram:
    """Each bar is the name of a range of values, and the games that fell in it."""

    title: str
    note: str
    bars: list[tuple[str, int]]


@dataclass
class LineChart:
    """Two lines, whose points are evenly spaced from the start of a game to its end."""

    title: str
    lines: tuple[Sequence[float], Sequence[float]]

    @property
    def ends(self) -> tuple[float, float]:
        """The values at the bottom and the top."""
        values = [0, *self.lines[0], *self.lines[1]]
        return min(values), max(values)

    def height(self, value: float) -> float:
        """From 0 to 1."""
        low, high = self.ends
        return (value - low) / (high - low)

    def written(self, value: float) -> str:
        """With as many decimals as the other values."""
        size = max(map(abs, self.ends))
        digits = 0 if size >= 50 else 1 if size >= 2 else 2
        return f"{value:,.{digits}f}" if round(value, digits) else "0"


@dataclass
class Curves:
    """Line charts that share the labels of their two lines."""

    title: str
    labels: tuple[str, str]
    charts: list[LineChart]
    note: str


@dataclass
class Passages:
    """A list of sentences, each with lines of code. A short report has `brief` of them."""

    title: str
    entries: list[tuple[str, list[str]]]
    note: str = ""
    brief: int | None = None


Part = ReportTable | Histogram | Curves | Passages


@dataclass
class Outline:
    """A whole report, in the order in which it is read."""

    title: str
    about: str  # the bots, the sample and the seed
    findings: list[Finding]
    parts: list[Part] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)


def about(report: Report, sample: str) -> str:
    """The line under the title, which says how the games were played."""
    settings = "".join(f", {name}={value}" for name, value in report["settings"].items())
    sample += " between" if report["bots"][1:] else " by"
    text = f"{sample} {lineup(report['bots'])}; seed {report['seed']}{settings}."
    if not report["complete"]:
        text += f" Stopped early: {counted(report['planned'], 'game')} had been planned."
    return text


def fault_passages(faults: list[FaultRow]) -> list[Part]:
    """The section on games that broke off, if any did."""
    entries = [
        (
            f"{f['file']}:{f['line']}: {f['message']} ({counted(f['games'], 'game')})",
            [f["text"], f["replay"]],
        )
        for f in faults
    ]
    note = "Each command replays the first such game. These games count in no other figure."
    return [Passages("Faults and unfinished games", entries, note)] if entries else []
