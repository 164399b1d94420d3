"""The shape of a report for people, which the terminal and the page each draw in their own way."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...base.text import counted
from ..stats.figures import Data
from .wording import lineup


@dataclass(frozen=True)
class Plot:
    """A point with its interval and a mark to hold it against, or without those a bar. All 0..1."""

    value: float
    interval: tuple[float, float] | None = None
    mark: float | None = None


@dataclass(frozen=True)
class ReportLine:
    cells: tuple[str, ...]
    plot: Plot | None = None
    flagged: bool = False


@dataclass
class ReportTable:
    """The first `words` columns are text, and the others numbers. `brief` rows are the gist."""

    title: str
    columns: tuple[str, ...]
    lines: list[ReportLine]
    note: str = ""
    words: int = 1
    brief: int | None = None
    scale: tuple[str, str] = ("", "")  # what the two ends of the plots stand for


@dataclass
class Histogram:
    title: str
    note: str
    bars: list[tuple[str, int]]


@dataclass
class Passages:
    """Each is a sentence, and lines of code that go with it."""

    title: str
    entries: list[tuple[str, list[str]]]
    note: str = ""
    brief: int | None = None


Part = ReportTable | Histogram | Passages


@dataclass
class Outline:
    title: str
    about: str  # the bots, the sample and the seed
    findings: list[Data]
    parts: list[Part] = field(default_factory=list)
    footnotes: list[str] = field(default_factory=list)


def about(report: Data, sample: str) -> str:
    settings = "".join(f", {name}={value}" for name, value in report["settings"].items())
    text = f"{sample} between {lineup(report['bots'])}; seed {report['seed']}{settings}."
    if not report["complete"]:
        text += f" Stopped early: {counted(report['planned'], 'game')} had been planned."
    return text


def fault_passages(faults: list[Data]) -> list[Part]:
    entries = [
        (
            f"{f['file']}:{f['line']}: {f['message']} ({counted(f['games'], 'game')})",
            [f["text"], f["replay"]],
        )
        for f in faults
    ]
    note = "Each command replays the first such game. These games count in no other figure."
    return [Passages("Faults and unfinished games", entries, note)] if entries else []
