"""Prints a playtest or a comparison, and shows its progress."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress, table
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from ..base.text import printable
from ..playtest.output.outline import (
    Curves,
    Histogram,
    Outline,
    Passages,
    Plot,
    ReportLine,
    ReportTable,
)
from ..present.phrase import ACCENT, FAINT, WARNING
from .launch import needs_ascii
from .render.ascii import to_ascii

_WIDEST, _PLOT, _NARROWEST_PLOT, _NAMES = 100, 28, 9, 24
_MARKS = {
    "fault": ("!!", f"bold {WARNING}"),
    "warning": ("!", f"bold {ACCENT}"),
    "note": ("·", FAINT),
}
_BLUE, _STEPS = "#5fafd7", "▁▂▃▄▅▆▇█"
_PLAIN = str.maketrans("★●○", "*ox")


@contextmanager
def progress_bar(games: int, hidden: bool = False) -> Iterator[Callable[[int], None]]:
    """On standard error, and only if that is a terminal."""
    bar = progress.Progress(
        progress.TextColumn("Playing"),
        progress.BarColumn(16),  # a full line would wrap when ^C is echoed, and stay behind
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("Ctrl-C reports so far", FAINT),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        disable=hidden or not sys.stderr.isatty(),
        redirect_stdout=False,
    )
    task = bar.add_task("", total=games)
    with bar:
        yield lambda done: bar.advance(task, done)


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


def _plot(plot: Plot | None, width: int, style: str) -> Text:
    def at(position: float) -> int:
        return round(position * (width - 1))

    if plot is None:
        return Text()
    if plot.rival is not None:
        left, right = sorted((at(plot.value), at(plot.rival)))
        line = [("─" if left < place < right else " ", FAINT) for place in range(width)]
        line[at(plot.rival)], line[at(plot.value)] = ("○", FAINT), ("●", style)
        return Text.assemble(*line)
    if plot.interval is None:
        return Text("█" * round(plot.value * width) or "▏", style)
    cells = [(" ", "")] * width
    for place in range(at(plot.interval[0]), at(plot.interval[1]) + 1):
        cells[place] = ("─", style)
    if plot.mark is not None:
        cells[at(plot.mark)] = ("│" if cells[at(plot.mark)][0] == " " else "┼", FAINT)
    cells[at(plot.value)] = ("●", style)
    return Text.assemble(*cells)


def _grid(part: ReportTable, lines: list[ReportLine], width: int) -> table.Table:
    needs = [
        max(cell_len(text) for text in column)
        for column in zip(part.columns, *(line.cells for line in lines), strict=True)
    ]
    figures = sum(need + 2 for need in needs[part.words :])
    words = sum(min(need, _NAMES) + 2 for need in needs[1 : part.words])
    room = min(width - 2 - figures - words - min(needs[0], _NAMES) - len(" ★") - 2, _PLOT)
    has_plots = room >= _NARROWEST_PLOT and any(line.plot for line in lines)
    grid = table.Table(box=None, padding=(0, 1), pad_edge=False, header_style=FAINT)
    for place, column in enumerate(part.columns):
        if place < part.words:
            grid.add_column(_text(column), overflow="fold")
        else:
            grid.add_column(_text(column), justify="right", no_wrap=True)
    if has_plots:
        ends = part.scale[0] + part.scale[1].rjust(room - len(part.scale[0]))
        grid.add_column(Text(ends), width=room, no_wrap=True)
    for line in lines:
        style = ACCENT if line.flagged else ""
        cells = [_text(line.cells[0] + " ★" * line.flagged, style), *map(_text, line.cells[1:])]
        grid.add_row(*cells, *([_plot(line.plot, room, style or _BLUE)] if has_plots else []))
    return grid


def _histograms(charts: list[Histogram]) -> table.Table:
    grid = table.Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(justify="right", no_wrap=True)
    grid.add_column(no_wrap=True)
    for chart in charts:
        tallest = max(games for _, games in chart.bars)
        steps = (_STEPS[games * 7 // tallest] if games else " " for _, games in chart.bars)
        if needs_ascii():
            steps = (" .:=#"[-(-games * 4 // tallest)] for _, games in chart.bars)
        lowest, highest = chart.bars[0][0].split()[0], chart.bars[-1][0].split()[-1]
        shape = Text.assemble(("".join(step * 2 for step in steps), _BLUE), " ", (highest, FAINT))
        grid.add_row(_text(chart.title), Text(lowest, FAINT), shape)
    return grid


def _curves(part: Curves) -> table.Table:
    """Each line as its value at every quarter of a game, and as a row of bars."""
    grid = table.Table(box=None, padding=(0, 1), pad_edge=False, header_style=FAINT)
    grid.add_column(overflow="fold")
    grid.add_column(no_wrap=True)
    for moment in ("Start", "1/4", "1/2", "3/4", "End"):
        grid.add_column(moment, justify="right", no_wrap=True)
    grid.add_column(no_wrap=True)
    steps = "_.:-=+*#" if needs_ascii() else _STEPS
    for chart in part.charts:
        figures = [[chart.written(value) for value in line[::2]] for line in chart.lines]
        shapes = [
            Text("".join(steps[round(7 * chart.height(value))] * 2 for value in line), style)
            for line, style in zip(chart.lines, (_BLUE, FAINT), strict=True)
        ]
        columns = ("\n".join(pair) for pair in (part.labels, *zip(*figures, strict=True)))
        grid.add_row(_text(chart.title), *map(Text, columns), Text("\n").join(shapes))
    return grid


class _Page:
    def __init__(self, everything: bool) -> None:
        self.console = Console(highlight=False, markup=False, emoji=False)
        self.width, self.everything = min(self.console.width, _WIDEST), everything

    def put(self, thing: RenderableType, indent: int = 2) -> None:
        self.console.print(Padding(thing, (0, 0, 0, indent)), width=self.width)

    def heading(self, title: str) -> None:
        self.console.print()
        self.put(_text(title, f"bold {ACCENT}"), 0)

    def part(self, part: ReportTable | Passages) -> None:
        self.heading(part.title)
        size = len(part.lines if isinstance(part, ReportTable) else part.entries)
        shown = size if self.everything or not part.brief or size <= part.brief + 2 else part.brief
        if isinstance(part, ReportTable):
            self.put(_grid(part, part.lines[:shown], self.width))
        else:
            for words, code in part.entries[:shown]:
                self.put(_text(words))
                for line in code:  # never wrapped, so that a command can be copied
                    self.console.print(_text(f"    {line}", _BLUE), soft_wrap=True)
        if shown < size:
            self.put(Text(f"… and {size - shown:,} more, which --all shows.", FAINT))
        if part.note:
            self.put(_text(part.note, FAINT))

    def whole(self, outline: Outline) -> None:
        self.put(_text(outline.title, f"bold {ACCENT}"), 0)
        self.put(_text(outline.about), 0)
        self.heading("Findings")
        findings = table.Table.grid(padding=(0, 1))
        findings.add_column(width=2, justify="right")
        findings.add_column(overflow="fold")
        for entry in outline.findings:
            findings.add_row(Text(*_MARKS[entry["level"]]), _text(entry["text"]))
        self.put(findings if outline.findings else Text("None: no game was finished."), 1)
        charts = [part for part in outline.parts if isinstance(part, Histogram)]
        for part in outline.parts:
            if isinstance(part, Curves):
                self.heading(part.title)
                self.put(_curves(part))
                self.put(_text(part.note, FAINT))
            elif not isinstance(part, Histogram):
                self.part(part)
            elif part is charts[0]:
                self.heading("How often each value came up")
                self.put(_histograms(charts))
        self.console.print()
        for note in outline.footnotes:
            self.put(_text(note, FAINT), 0)


def print_report(outline: Outline, everything: bool = False) -> None:
    """Prints a playtest's report to standard output."""
    page = _Page(everything)
    with page.console.capture() as captured:
        page.whole(outline)
    text = "\n".join(line.rstrip() for line in captured.get().split("\n"))
    sys.stdout.write(to_ascii(text.translate(_PLAIN)) if needs_ascii() else text)
