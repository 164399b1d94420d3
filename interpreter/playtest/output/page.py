"""Draws a report as one web page, which needs no other file and has no script."""

from __future__ import annotations

from html import escape
from importlib import resources
from itertools import groupby

from .outline import Histogram, Outline, Passages, Plot, ReportLine, ReportTable

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_LEVELS = {"fault": "Fault", "warning": "Check", "note": "Note"}


def _tag(name: str, text: str, style: str = "") -> str:
    return f"""<{name}{f' class="{style}"' if style else ""}>{escape(text)}</{name}>"""


def _note(text: str) -> str:
    return _tag("p", text, "note") if text else ""


def _at(position: float) -> str:
    return f"{100 * position:.2f}%"


def _plot(plot: Plot | None) -> str:
    if plot is None:
        return ""
    if plot.interval is None:
        shapes = f'<rect y="4" height="12" rx="2" width="{_at(plot.value)}"/>'
    else:
        low, high = map(_at, plot.interval)
        shapes = f'<line class="range" x1="{low}" x2="{high}" y1="10" y2="10"/>'
        shapes += f'<circle cx="{_at(plot.value)}" cy="10" r="4.5"/>'
    if plot.mark is not None:
        mark = _at(plot.mark)
        shapes = f'<line class="mark" x1="{mark}" x2="{mark}" y1="-5" y2="25"/>{shapes}'
    return f'<svg height="20" aria-hidden="true">{shapes}</svg>'


def _grid(table: ReportTable, lines: list[ReportLine]) -> str:
    has_plots = any(line.plot for line in lines)

    def cells(tag: str, texts: tuple[str, ...]) -> str:
        return "".join(
            _tag(tag, t, "" if n < table.words else "figure") for n, t in enumerate(texts)
        )

    scale = "".join(_tag("span", end) for end in table.scale)
    head = cells("th", table.columns) + f'<th class="plot"><div>{scale}</div></th>' * has_plots
    rows = [
        ('<tr class="flagged">' if line.flagged else "<tr>")
        + cells("td", (line.cells[0] + " ★" * line.flagged, *line.cells[1:]))
        + f'<td class="plot">{_plot(line.plot)}</td>' * has_plots
        + "</tr>\n"
        for line in lines
    ]
    grid = f"<table><thead><tr>{head}</tr></thead><tbody>\n{''.join(rows)}</tbody></table>"
    return f'<div class="scroll">{grid}</div>'


def _table(table: ReportTable) -> str:
    shown = 2 * table.brief if table.brief else len(table.lines)
    html = _grid(table, table.lines[:shown])
    if rest := table.lines[shown:]:
        html += f"<details><summary>{len(rest):,} more</summary>{_grid(table, rest)}</details>"
    return html


def _histogram(histogram: Histogram) -> str:
    tallest, width = max(games for _, games in histogram.bars), 1 / len(histogram.bars)
    bars = "".join(
        f'<rect x="{_at((n + 0.06) * width)}" width="{_at(0.88 * width)}" '
        f'y="{_at(1 - games / tallest)}" height="{_at(games / tallest)}">'
        f"{_tag('title', f'{name}: {games:,} games')}</rect>"
        for n, (name, games) in enumerate(histogram.bars)
    )
    lowest, highest = histogram.bars[0][0].split()[0], histogram.bars[-1][0].split()[-1]
    axis = "".join(_tag("span", text) for text in (lowest, histogram.note, highest))
    chart = f'<svg height="90" role="img" aria-label="{escape(histogram.title)}">{bars}</svg>'
    return f"<figure>{_tag('figcaption', histogram.title)}{chart}<div>{axis}</div></figure>"


def _passages(passages: Passages) -> str:
    return "".join(
        _tag("p", text, "place") + "".join(_tag("pre", line) for line in code)
        for text, code in passages.entries
    )


def page(outline: Outline) -> str:
    findings = "".join(
        f'<li class="{entry["level"]}">{_tag("b", _LEVELS[entry["level"]])}'
        f"{_tag('span', entry['text'])}</li>\n"
        for entry in outline.findings
    )
    body = [_tag("h1", outline.title), _tag("p", outline.about, "about")]
    body.append(f'<section><h2>Findings</h2><ul class="findings">{findings}</ul>')
    body.append(f"{_note(outline.footnotes[0])}</section>")
    for are_charts, parts in groupby(outline.parts, lambda part: isinstance(part, Histogram)):
        body.append('<section class="charts">' * are_charts)
        for part in parts:
            if isinstance(part, Histogram):
                body.append(_histogram(part))
            else:
                inside = _table(part) if isinstance(part, ReportTable) else _passages(part)
                body.append(
                    f"<section>{_tag('h2', part.title)}{inside}{_note(part.note)}</section>"
                )
        body.append("</section>" * are_charts)
    body.append(f"<footer>{''.join(map(_note, outline.footnotes[1:]))}</footer>")
    style = (resources.files(__package__) / "page.css").read_text("utf-8")
    head = [
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<link rel="icon" href="data:,">',
        _tag("title", outline.title),
        f"<style>\n{style}</style>",
    ]
    lines = ["<!doctype html>", '<html lang="en"><head>', *head, "</head><body><main>", *body]
    return "\n".join([*filter(None, lines), "</main></body></html>\n"])
