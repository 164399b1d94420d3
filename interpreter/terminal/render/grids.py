"""Draws a grid: ruled if there is room, and otherwise a row to a line."""

from __future__ import annotations

from collections.abc import Callable

from rich.console import Console
from rich.text import Text

from ...present.phrase import FAINT, GOOD
from .canvas import Canvas
from .signs import DrawnOccupants
from .styles import LINE

Emphasis = Callable[[str], str]  # a place's style if it is lit or under the cursor


def draw_grid(
    console: Console,
    occupants: DrawnOccupants,
    size: tuple[int, int],
    room: tuple[int, int],
    emphasis: Emphasis,
    cursor: str | None,
) -> Canvas:
    """The grid, with its rows and columns labelled, in the largest squares that fit `room`."""
    (columns, rows), (width, height) = size, room
    margin = len(str(rows)) + 1
    across = (width - margin - 1) // columns
    ruled = across >= 4 and 2 * rows + 2 <= height
    tall = 4 if ruled and across >= 10 and 4 * rows + 2 <= height else 2 if ruled else 1
    wide = (10 if tall == 4 else 6 if across >= 6 else 4) if ruled else max(min(across, 4), 2)
    shown = min(columns, max((width - margin - ruled) // wide, 1))  # a vast grid follows the cursor
    centre = int(occupants.points[cursor][0]) if cursor else 0
    first = max(min(centre - shown // 2, columns - shown), 0)
    canvas = Canvas(console, margin + shown * wide + ruled, rows * tall + ruled + 1)
    inside = wide - ruled
    if ruled:
        _rule(canvas, margin, shown, rows, wide, tall)
    for column in range(shown):
        label = chr(ord("a") + column + first) if columns <= 26 else str(column + first + 1)
        if columns <= 26 or len(label) < wide or (column + first + 1) % 5 == 0:
            x = margin + column * wide + ruled + (inside - 1) // 2
            canvas.write(x, canvas.height - 1, Text(label, FAINT))
    for row in range(rows):
        canvas.write(0, row * tall + tall // 2, Text(f"{rows - row:>{margin - 1}}", FAINT))
    for place, (column_at, row_at) in occupants.points.items():
        if first <= column_at < first + shown:
            x, y = margin + int(column_at - first) * wide + ruled, int(row_at) * tall + ruled
            over, middle = emphasis(place), y + (tall - 1) // 2
            ground = over.replace("bold underline", "")  # blank cells take only the background
            for line in range(tall - ruled):
                canvas.fill(x, y + line, " " * inside, ground or LINE, place)
            if occupants.signs.get(place):
                face = occupants.fitted(place, inside)
                canvas.write(x + (inside - face.cell_len) // 2, middle, face, over, place)
            elif over:
                canvas.fill(x + (inside - 1) // 2, middle, "+", f"{GOOD} {ground}", place)
            elif not ruled:
                canvas.fill(x + (inside - 1) // 2, middle, "·", LINE, place)
    return canvas


def _rule(canvas: Canvas, margin: int, columns: int, rows: int, wide: int, tall: int) -> None:
    for y in range(rows * tall + 1):
        ends = "╭┬╮─" if y == 0 else "╰┴╯─" if y == rows * tall else "│││ " if y % tall else "├┼┤─"
        line = ends[0] + ends[1].join([ends[3] * (wide - 1)] * columns) + ends[2]
        canvas.fill(margin, y, line, LINE)
