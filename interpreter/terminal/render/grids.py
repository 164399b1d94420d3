"""Draws a grid: ruled if there is room, and otherwise a row to a line."""

from __future__ import annotations

import os
from collections.abc import Callable

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ...present.phrase import FAINT, GOOD, Phrase
from ...present.theme import CHESSMEN
from . import chessmen
from .canvas import Canvas, Spot
from .lines import wrapped
from .signs import DrawnOccupants
from .styles import CHANGED, CURSOR, LINE, LIT, text_of

Emphasis = Callable[[str], str]  # a place's style if it is lit, changed or under the cursor
_SQUARES = {  # light and dark, by emphasis
    "": ("#cdb086", "#a88358"),
    CHANGED: ("#d4bd45", "#b89f2c"),
    LIT: ("#93bf7c", "#74a35e"),
    CURSOR: ("#5fa8e8", "#5fa8e8"),
}


def word_width(occupants: DrawnOccupants) -> int:
    """The longest word that stands on a square, or 0 if all are signs."""
    words = (s.words or s.mark for signs in occupants.signs.values() for s in signs if s.is_word)
    return max((cell_len(word) for name in words for word in name.plain.split()), default=0)


def has_chessmen(occupants: DrawnOccupants) -> bool:
    """Whether any piece on it has the sign of a chess piece."""
    return any(mark in CHESSMEN for mark in occupants.meanings)


def _shape(
    occupants: DrawnOccupants, size: Spot, across: int, height: int
) -> tuple[int, int, bool]:
    """How wide and tall a square is, and whether the grid is ruled."""
    rows, word = size[1], word_width(occupants)
    if has_chessmen(occupants) and across >= 3:
        is_pictured = not (occupants.theme.ascii_only or "NO_COLOR" in os.environ)
        if is_pictured and across >= chessmen.WIDE and chessmen.TALL * rows < height:
            return chessmen.WIDE, chessmen.TALL, False
        return min(across, 5), 1 + (across >= 5 and 2 * rows < height), False
    if across < 4 or 2 * rows + 2 > height:
        return (min(across, word + 2) if 3 < word < across else max(min(across, 4), 2)), 1, False
    tall = 4 if across >= 10 and 4 * rows + 2 <= height else 2
    wide = 10 if tall == 4 else 6 if across >= 6 else 4
    if word >= wide - 1 and across > 6:  # a second line takes what will not fit beside a word
        return min(across, word + 3), max(tall, 2 + (3 * rows + 2 <= height)), True
    return wide, tall, True


def _faces(occupants: DrawnOccupants, place: str, room: Spot) -> list[Text]:
    """What stands on a square. A name goes on lines of its own, if it then stays whole."""
    signs, (width, height) = occupants.signs[place], room
    named = next((sign for sign in signs if sign.is_word), None)
    if named and height > 1 and width > 4:
        name, others = named.words or named.mark, [sign for sign in signs if sign is not named]
        lines = wrapped(name, width)
        if " ".join(line.plain for line in lines) != name.plain:  # a word is longer than a line
            first, *rest = wrapped(name, width - 1)
            lines = [Phrase(first, "-"), *rest]
        faces = [text_of(line) for line in lines]
        room_beside = width - faces[-1].cell_len - 1
        if others and len(faces) < height:
            return [*faces, occupants.fit(others, width)]
        if others and len(faces) == height and room_beside > 0:
            return [*faces[:-1], faces[-1] + " " + occupants.fit(others, room_beside)]
        if not others and len(faces) <= height:
            return faces
    return [occupants.fitted(place, width)]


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
    wide, tall, ruled = _shape(occupants, size, (width - margin - 1) // columns, height)
    shown = min(columns, max((width - margin - ruled) // wide, 1))  # a vast grid follows the cursor
    centre = int(occupants.points[cursor][0]) if cursor else 0
    first = max(min(centre - shown // 2, columns - shown), 0)
    canvas = Canvas(console, margin + shown * wide + ruled, rows * tall + ruled + 1)
    inside, is_chequered = wide - ruled, has_chessmen(occupants) and not ruled
    if ruled:
        _rule(canvas, margin, shown, rows, wide, tall)
    is_lettered = columns <= 26 and "Column" not in occupants.theme.kinds
    for column in range(shown):
        label = chr(ord("a") + column + first) if is_lettered else str(column + first + 1)
        if is_lettered or len(label) < wide or (column + first + 1) % 5 == 0:
            x = margin + column * wide + ruled + (inside - 1) // 2
            canvas.write(x, canvas.height - 1, Text(label, FAINT))
    for row in range(rows):
        y = row * tall + (tall - 1) // 2 + ruled
        canvas.write(0, y, Text(f"{rows - row:>{margin - 1}}", FAINT))
    for place, (column_at, row_at) in occupants.points.items():
        if first <= column_at < first + shown:
            x, y = margin + int(column_at - first) * wide + ruled, int(row_at) * tall + ruled
            over, middle = emphasis(place), y + (tall - 1) // 2
            is_offered, is_dark = over in (LIT, CURSOR), (column_at + rows - row_at) % 2 == 1
            if is_chequered:  # black ink on light squares, for which the pieces' signs are made
                over = f"not bold #000000 on {_SQUARES[over][is_dark]}"
            ground = over.replace("bold underline", "")  # blank cells take only the background
            for line in range(tall - ruled):
                canvas.fill(x, y + line, " " * inside, ground or LINE, place)
            signs = [sign.mark.plain for sign in occupants.signs.get(place, ())]
            if is_chequered and tall == chessmen.TALL and len(signs) == 1 and signs[0] in CHESSMEN:
                occupants.fitted(place, inside)  # for the key
                lines, ink = chessmen.picture(signs[0])
                for down, blocks in enumerate(lines):
                    canvas.fill(x, y + down, blocks, f"{ground} {ink}", place)
            elif signs:
                faces = _faces(occupants, place, (inside, tall - ruled))
                for down, face in enumerate(faces, y + (tall - ruled - len(faces)) // 2):
                    canvas.write(x + (inside - face.cell_len) // 2, down, face, over, place)
            elif is_offered:
                ink = ground if over == CURSOR else f"{GOOD} {ground}"
                canvas.fill(x + (inside - 1) // 2, middle, "+", ink, place)
            elif not ruled and not (is_chequered and not is_dark):
                ink = (
                    f"{ground} {_SQUARES[emphasis(place)][1]}"
                    if is_chequered
                    else f"{LINE} {ground}"
                )
                canvas.fill(x + (inside - 1) // 2, middle, "·", ink, place)
    return canvas


def _rule(canvas: Canvas, margin: int, columns: int, rows: int, wide: int, tall: int) -> None:
    for y in range(rows * tall + 1):
        ends = "╭┬╮─" if y == 0 else "╰┴╯─" if y == rows * tall else "│││ " if y % tall else "├┼┤─"
        line = ends[0] + ends[1].join([ends[3] * (wide - 1)] * columns) + ends[2]
        canvas.fill(margin, y, line, LINE)
