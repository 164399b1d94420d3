"""Wraps, cuts and lays side by side lines of styled words.

A panel is tried in several sizes for each move, which rich's own tables are too slow for.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from ...present.phrase import FAINT, Phrase, joined

Block = list[Phrase]  # a line each


class Overflow(Phrase):
    """A line that goes on with the one before, and may be left out."""


def trimmed(lines: Block, rows: int, width: int) -> Block:
    """At most so many lines, if leaving out the ends of the longest texts is enough."""
    depths = list(
        accumulate(lines, lambda n, line: (n + 1) * isinstance(line, Overflow), initial=0)
    )
    spare = sorted(
        (at for at in range(len(lines)) if depths[at + 1]), key=lambda at: (-depths[at + 1], -at)
    )
    dropped = set(spare[: max(len(lines) - rows, 0)])
    return [
        clipped(Phrase(line, ("…", FAINT)), width) if at + 1 in dropped else line
        for at, line in enumerate(lines)
        if at not in dropped
    ]


def size(line: Phrase) -> int:
    """Its width in terminal cells."""
    text = line.plain
    return len(text) if text.isascii() else cell_len(text)


def widest(lines: Iterable[Phrase]) -> int:
    """The width of the widest."""
    return max(map(size, lines), default=0)


def padded(line: Phrase, width: int) -> Phrase:
    """With spaces after it, up to a width."""
    return Phrase(line, " " * (width - size(line)))


def part(line: Phrase, start: int, end: int | None = None) -> Phrase:
    """A slice, by characters."""
    runs, at = [], 0
    for words, style in line.runs:
        runs.append((words[max(start - at, 0) : None if end is None else max(end - at, 0)], style))
        at += len(words)
    return Phrase(*runs)


def _fitting(text: str, width: int) -> int:
    """How many characters fit. A wide one that would be halved does not."""
    start = set_cell_size(text, width)
    return len(start) - (not text.startswith(start))


def clipped(line: Phrase, width: int) -> Phrase:
    """The line, ending in an ellipsis if it was too wide."""
    if size(line) <= width:
        return line
    kept = line.plain[: _fitting(line.plain, max(width - 1, 0))].rstrip()
    return Phrase(part(line, 0, len(kept)), ("…", FAINT))


def wrapped(line: Phrase, width: int, indent: int = 0, is_list: bool = False) -> Block:
    """Lines after the first are indented. A list is broken between its items if it can be."""
    lines: Block = []
    width = max(width, indent + 2)
    while size(line) > width:
        text = line.plain
        most = _fitting(text, width)
        end = max(text.rfind(mark, indent, most + 1) for mark in (", ", "; ")) + 1
        if not is_list or end < most // 3:
            end = text.rfind(" ", indent + 1, most + 1)
        end = end if end > indent else max(most, indent * bool(lines) + 1)
        lines.append(part(line, 0, end))
        line = Phrase(" " * indent, part(line, len(text) - len(text[end:].lstrip())))
    return [*lines, line]


def prose(line: Phrase, width: int, indent: int = 2) -> Block:
    """Wrapped so that it can be `trimmed`."""
    first, *rest = wrapped(line, width, indent)
    return [first, *map(Overflow, rest)]


def noted(notes: Sequence[Phrase], width: int, rows: int) -> Block:
    """The first few notes in at most so many rows, with the longest cut short."""
    return trimmed([line for note in notes[:rows] for line in prose(note, width)], rows, width)


def flowed(facts: Iterable[Phrase], width: int, indent: int = 0, gap: int = 2) -> Block:
    """Several facts to a line, each kept whole if it can be. Later lines are indented."""
    lines: Block = []
    is_open = False
    for fact in facts:
        if is_open and size(lines[-1]) + gap + size(fact) <= width:
            lines[-1] = Phrase(lines[-1], " " * gap, fact)
        else:
            start = indent * bool(lines)
            found = wrapped(Phrase(" " * start, fact), width, start + 2, is_list=True)
            lines, is_open = lines + found, len(found) == 1
    return lines


def beside(blocks: Sequence[Block], gap: int = 0) -> Block:
    """Blocks side by side, level at the top."""
    if len(blocks) == 1:
        return blocks[0]
    widths = [*map(widest, blocks[:-1]), 0]
    return [
        joined(
            (
                padded(block[y] if y < len(block) else Phrase(), width)
                for block, width in zip(blocks, widths, strict=True)
            ),
            " " * gap,
        )
        for y in range(max(map(len, blocks), default=0))
    ]


def shelved(blocks: Iterable[Block], width: int, gap: int = 0) -> Block:
    """Blocks side by side, on as many shelves as they need."""
    shelves: list[list[Block]] = []
    room = 0
    for block in blocks:
        if not shelves or widest(block) > room:
            shelves.append([])
            room = width
        shelves[-1].append(block)
        room -= widest(block) + gap
    return [line for shelf in shelves for line in beside(shelf, gap)]


def segments(line: Phrase) -> list[Segment]:
    """The line as rich draws it."""
    return [Segment(words, Style.parse(style) if style else None) for words, style in line.runs]
