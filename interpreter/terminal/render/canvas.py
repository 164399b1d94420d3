"""A rectangle of terminal cells to draw a board on."""

from __future__ import annotations

from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # of a braille cell, by column and row
_BRAILLE = 0x2800
Spot = tuple[int, int]


class Canvas:
    """A cell holds a character, its style, and the place that a click on it means."""

    def __init__(self, console: Console, width: int, height: int) -> None:
        self.console, self.width, self.height = console, width, height
        blank: tuple[str, Style | None, str | None] = (" ", None, None)
        self.rows = [[blank] * width for _ in range(height)]

    def fill(self, x: int, y: int, signs: str, style: str, place: str | None = None) -> None:
        """The quick way to write, for narrow characters in one style that are known to fit."""
        parsed = Style.parse(style) if style else None
        self.rows[y][x : x + len(signs)] = [(sign, parsed, place) for sign in signs]

    def claim(self, x: int, y: int, place: str) -> None:
        """Makes a click on a cell mean this place, and leaves it as it looks."""
        if 0 <= x < self.width and 0 <= y < self.height:
            self.rows[y][x] = (*self.rows[y][x][:2], place)

    def write(self, x: int, y: int, text: Text, over: str = "", place: str | None = None) -> None:
        """`over` is a style laid on top of the text's own."""
        if not 0 <= y < self.height:
            return
        row, top = self.rows[y], Style.parse(over) if over else None
        plain = [(text.plain, self.console.get_style(text.style))]
        for words, style, *_ in text.render(self.console) if text.spans else plain:
            style = style + top if style else top
            for sign in words:
                size = 1 if " " <= sign <= "~" else cell_len(sign)
                if size and 0 <= x <= self.width - size:
                    self._clear(row, x, size)
                    row[x : x + size] = [(sign, style, place), ("", style, place)][:size]
                x += size

    @staticmethod
    def _clear(row: list[tuple[str, Style | None, str | None]], x: int, size: int) -> None:
        """Blanks any wide character that is about to be half overwritten."""
        if not row[x][0]:
            row[x - 1] = (" ", None, None)
        if x + size < len(row) and not row[x + size][0]:
            row[x + size] = (" ", None, None)

    def line(self, start: Spot, end: Spot, style: Style) -> None:
        """In braille dots, two across and four down in a cell, so that any slope looks straight."""
        (x, y), (to_x, to_y) = ((2 * a + 1, 4 * b + 2) for a, b in (start, end))
        steps = max(abs(to_x - x), abs(to_y - y), 1)
        for step in range(steps + 1):
            across, down = (round(a + (b - a) * step / steps) for a, b in ((x, to_x), (y, to_y)))
            if 0 <= across // 2 < self.width and 0 <= down // 4 < self.height:
                row = self.rows[down // 4]
                dots = max(ord(row[across // 2][0]) - _BRAILLE, 0) | _DOTS[across % 2][down % 4]
                row[across // 2] = (chr(_BRAILLE + dots), style, None)

    def lines(self, margin: int = 0) -> list[list[Segment]]:
        """The rows as rich segments, each after `margin` spaces."""
        return [
            [
                Segment(" " * margin),
                *(
                    Segment("".join([cell[0] for cell in cells]), style)
                    for style, cells in groupby(row, key=itemgetter(1))
                ),
            ]
            for row in self.rows
        ]

    def is_blank(self, x: int, y: int) -> bool:
        """Whether nothing is drawn in a cell."""
        return self.rows[y][x][0] == " "

    def row_of(self, place: str) -> int:
        """The first row on which a place is drawn."""
        return next((y for y, row in enumerate(self.rows) if any(c[2] == place for c in row)), 0)

    def place_at(self, x: int, y: int) -> str | None:
        """The place that is drawn in a cell, if any."""
        return self.rows[y][x][2] if 0 <= x < self.width and 0 <= y < self.height else None
