"""Draws a grid: ruled if there is room, and otherwise a row to a line."""

from __future__ import annotations

from collections.abc import Callable

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ...present.phrase import FAINT, GOOD
from ...present.theme import CHESSMEN
from .canvas import Canvas, Spot
from .signs import DrawnOccupants
from .styles import CHANGED, CURSOR, LINE, LIT, text_of

Emphasis = Callable[[str], str]  # a place's style if it is lit, changed or under the cursor
_SQUARES = {  # light and dark, by emphasis
    "": ("#ecdcbb", "#c2a074"),
    CHANGED: ("#f3e27a", "#d9c04a"),
    LIT: ("#b9dfa5", "#8fbf7a"),
    CURSOR: ("#7fc4ff", "#7fc4ff"),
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
        large = across >= 7 and 3 * rows + 1 <= height
        return (
            (7, 3, False)
            if large
            else (min(across, 5), 1 + (across >= 5 and 2 * rows < height), False)
        )
    if across < 4 or 2 * rows + 2 > height:
        return (min(across, word + 2) if 3 < word < across else max(min(across, 4), 2)), 1, False
    tall = 4 if across >= 10 and 4 * rows + 2 <= height else 2
    wide = 10 if tall == 4 else 6 if across >= 6 else 4
    return (max(wide, min(across, word + 3)) if word < across else wide), tall, True


def _faces(occupants: DrawnOccupants, console: Console, place: str, room: Spot) -> list[Text]:
    """What stands on a square. A name goes on several lines, if its words then stay whole."""
    signs = occupants.signs[place]
    if len(signs) == 1 and signs[0].is_word and word_width(occupants) <= room[0]:
        lines = list(text_of(signs[0].words or signs[0].mark).wrap(console, room[0]))
        for line in lines:
            line.rstrip()
        if len(lines) <= room[1]:
            return lines
    return [occupants.fitted(place, room[0])]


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
            if occupants.signs.get(place):
                faces = _faces(occupants, console, place, (inside, tall - ruled))
                for down, face in enumerate(faces, middle - (len(faces) - 1) // 2):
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
