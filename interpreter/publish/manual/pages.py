"""The parts of a manual, and their forms as Markdown and as a printable page."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass

from ...base.text import printable


@dataclass
class Heading:
    level: int
    text: str


@dataclass
class Prose:
    text: str  # an empty line separates paragraphs


@dataclass
class Points:
    items: list[tuple[str, str]]  # a term in bold, and what is said of it


@dataclass
class Grid:
    headings: list[str]
    rows: list[list[str]]

    def filled(self) -> list[list[str]]:
        """Headings and rows, without the columns that are empty."""
        kept = [at for at in range(len(self.headings)) if any(row[at] for row in self.rows)]
        return [[row[at] for at in kept] for row in (self.headings, *self.rows)]


@dataclass
class Listing:
    """Lines of the rulebook itself."""

    lines: list[str]


Part = Heading | Prose | Points | Grid | Listing

_STYLE = """
body { font: 11.5pt/1.45 Georgia, serif; max-width: 46em; margin: 2em auto; padding: 0 1em;
       color: #1b1b1b; background: #fff; overflow-wrap: break-word }
h1, h2, h3, th { font-family: system-ui, sans-serif; break-after: avoid }
h2 { margin-top: 1.8em; border-bottom: 2px solid #1b1b1b }
h3 { margin: 1.3em 0 .2em; font-size: 1em }
p, ul { margin: .45em 0 }
table { border-collapse: collapse; width: 100%; margin: .7em 0; font-size: .88em }
th, td { text-align: left; vertical-align: top; padding: .25em .7em .25em 0;
         border-bottom: 1px solid #ccc }
tr, li, pre { break-inside: avoid }
pre { white-space: pre-wrap; font-size: .85em; padding: .5em; background: #f2f2f2 }
@media screen { .table { overflow-x: auto } }
@media print { body { margin: 0; max-width: none } }
"""


def _plain(text: str) -> str:
    """A designer's words stay words: no link, image, tag or heading."""
    escaped = re.sub(r"[\\`*_\[\]|~#$]", r"\\\g<0>", html.escape(printable(text), quote=False))
    return re.sub(r"^(\d*)([-+.)=])(?!\d)", r"\1\\\2", escaped.strip())


def _markdown(part: Part) -> str:
    match part:
        case Heading():
            return f"{'#' * part.level} {_plain(part.text)}"
        case Prose():
            return "\n\n".join(map(_plain, part.text.split("\n\n")))
        case Points():
            return "\n".join(f"- **{_plain(term)}** {_plain(t)}".rstrip() for term, t in part.items)
        case Listing():
            fence = "`" * max(3, *(line.count("`") + 1 for line in part.lines))
            return "\n".join([f"{fence}rules", *part.lines, fence])
    headings, *rows = ([_plain(cell) for cell in row] for row in part.filled())
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


def _tag(name: str, text: str) -> str:
    return f"<{name}>{html.escape(printable(text))}</{name}>"


def _html(part: Part) -> str:
    match part:
        case Heading():
            return _tag(f"h{part.level}", part.text)
        case Prose():
            return "\n".join(_tag("p", paragraph) for paragraph in part.text.split("\n\n"))
        case Points():
            items = (f"<li>{_tag('b', term)} {_tag('span', t)}</li>\n" for term, t in part.items)
            return f"<ul>\n{''.join(items)}</ul>"
        case Listing():
            return "<pre>" + html.escape("\n".join(part.lines)) + "</pre>"
    headings, *rows = part.filled()
    head = "".join(_tag("th", heading) for heading in headings)
    body = "".join(f"<tr>{''.join(_tag('td', cell) for cell in row)}</tr>\n" for row in rows)
    return f'<div class="table"><table><thead><tr>{head}</tr></thead>\n{body}</table></div>'


def _has_content(part: Part) -> bool:
    if isinstance(part, Points):
        return bool(part.items)
    if isinstance(part, Grid):
        return bool(part.rows)
    return isinstance(part, Listing) or bool(part.text)


def section(level: int, title: str, *parts: Part) -> list[Part]:
    """Nothing, if there is nothing to put under the heading."""
    kept = list(filter(_has_content, parts))
    return [Heading(level, title), *kept] if kept else []


def as_markdown(parts: list[Part]) -> str:
    return "\n\n".join(map(_markdown, parts)) + "\n"


def as_html(title: str, parts: list[Part]) -> str:
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _tag("title", title),
        f"<style>{_STYLE}</style>",
    ]
    page = ["<!doctype html>", "<html><head>", *head, "</head><body>", *map(_html, parts)]
    return "\n".join([*page, "</body></html>\n"])
