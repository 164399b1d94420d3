"""Turns the cure that a message suggests into an edit. One is offered only if it works."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..base.diagnostics import Diagnostic
from ..loading.header import header_lines
from .analysis import Analysis
from .files import Files
from .positions import Edit, FileText

_MOST_TRIED = 4  # for one message; each costs a check of the game
_FRAGMENT = re.compile(r"(?P<verb>\w+ )?`(?P<code>[^`]+)`")
_PLACEHOLDER = re.compile(r"\.\.\.|\b[A-Z]{4,}\b")
_COMMANDS = ("mean ", "write ", "add ", "line ")  # after other words, it may be only a sample


def use_line(files: Files, path: Path, module: str) -> Edit:
    """Adds `use MODULE` at the top of the rules."""
    text = files[path]
    if header := header_lines(files.source(path)):
        _, end = text.line_around(text.offset(header[1], 1))
        return end, end, f"{text.newline}use {module}"
    return 0, 0, f"use {module}{text.newline}"


def quick_fixes(analysis: Analysis, found: Diagnostic) -> list[tuple[str, Edit]]:
    """Each cure's title, and its edit to the file of the message."""
    path = analysis.path_of(found.span.source)
    cures = dict(_cures(found, analysis.files, path))
    return [cure for cure in islice(cures.items(), _MOST_TRIED) if _works(cure[1], found, analysis)]


def _cures(found: Diagnostic, files: Files, path: Path) -> Iterator[tuple[str, Edit]]:
    text, hint = files[path], found.hint
    start, end = text.offsets(found.span)
    written = text.text[start:end]
    if found.code == "missing-comma":
        start = len(text.text[:start].rstrip(" \t"))
        yield "Add `,`", (start, start, ",")
    elif found.code == "single-quotes":
        yield "Use double quotes", (start, end, f'"{written[1:-1]}"')
    elif found.code == "unclosed-quote":
        yield 'Add `"`', (end, end, '"')
    elif found.code == "comment-style" and written.startswith("//"):
        yield "Write `#`", (start, start + len("//"), "#")
    elif found.code == "apostrophe":
        return  # its hint rewrites more than the sign
    elif found.code == "bad-indent":
        yield from _lined_up(hint, text, start)
    elif hint.startswith("Remove it"):
        is_spaced = text.text[start - 1 : start] == text.text[end : end + 1] == " "
        yield f"Remove `{written}`", (start, end + is_spaced, "")
    for match in _FRAGMENT.finditer(hint):
        code, is_command = match["code"], (match["verb"] or "").lower() in _COMMANDS
        keeps_words = set() < _words(written) <= _words(code)
        if _PLACEHOLDER.search(code) or not (is_command or keeps_words):
            continue
        if code.startswith("use "):
            yield f"Add `{code}`", use_line(files, path, code.removeprefix("use "))
        elif found.code == "unclosed-bracket":
            opening, closing = text.line_around(start)
            at = opening + len(text.text[opening:closing].partition(" #")[0].rstrip(": \t"))
            yield f"Add `{code}`", (at, at, code)
        elif start == end or match["verb"] == "Add ":
            at = start if start == end else end
            yield f"Add `{code}`", (at, at, f" {code}" if code[0].isalpha() else code)
        elif code != written and found.code != "missing-comma":
            is_path = found.code == "missing-file" and written.startswith('"')
            yield f"Write `{code}`", (start, end, f'"{code}"' if is_path else code)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _lined_up(hint: str, text: FileText, start: int) -> Iterator[tuple[str, Edit]]:
    margin = ""
    if like := re.search(r"line ([0-9]+)", hint):
        first, last = text.line_around(text.offset(int(like[1]), 1))
        margin = text.text[first:last].removesuffix(text.text[first:last].lstrip())
    yield "Line it up", (text.line_around(start)[0], start, margin)


def _works(edit: Edit, found: Diagnostic, before: Analysis) -> bool:
    """Whether the message goes, and no new one of its stage comes in its line."""
    path = before.path_of(found.span.source)
    text = before.files[path]
    after = Analysis(before.game, before.files.changed({path: text.edited([edit])}))
    line = found.span.line + edit[2].count("\n")
    if found in before.unread:
        left = after.unread
    elif len(after.unread) > len(before.unread):
        return False
    else:
        after.prefer(path, line)
        after.step()
        left = after.diagnostics()
    others = {other.message for other in before.diagnostics() if other != found}
    here = [d for d in left if after.path_of(d.span.source) == path and d.span.line == line]
    start = found.span.column + len(edit[2])
    # The checker stops at a line's first mistake, so a later one may show only now.
    return not any(
        other.message == found.message
        or (
            other.message not in others and other.severity == "error" and other.span.column <= start
        )
        for other in here
    )
