"""Shares a screen's rows among the panels, so that each has as much detail as there is room for."""

from __future__ import annotations

from collections.abc import Sequence

from ...present.exhibits import Panel, cards_to_read, own_panel, seats_panel, table_panel
from ...present.phrase import ACCENT, Phrase
from ...present.scene import Scene
from .lines import Block, clipped, padded, part, size, trimmed
from .sections import Detail, lines_of
from .styles import LINE

SECTIONS = ("you", "table", "seats")
# How panels grow, step by step. At a terse step each card gets only one line. Other seats come
# early, as "units", if they have pieces in play.
_STEPS = (
    ("you", Detail.FLOWING, False),
    ("table", Detail.FLOWING, False),
    ("you", Detail.FRAMED, False),
    ("table", Detail.FRAMED, False),
    ("units", Detail.FLOWING, False),
    ("you", Detail.EXPLAINED, True),
    ("seats", Detail.FLOWING, False),
    ("units", Detail.EXPLAINED, True),
    ("you", Detail.EXPLAINED, False),
    ("table", Detail.EXPLAINED, True),
    ("table", Detail.EXPLAINED, False),
    ("units", Detail.EXPLAINED, False),
    ("you", Detail.DRAWN, False),
    ("table", Detail.DRAWN, False),
    ("seats", Detail.DRAWN, False),
)
_MORE = Phrase(" … Tab", style=ACCENT)


def panels_of(scene: Scene, seats: Sequence[str]) -> dict[str, Panel]:
    """The panels that have anything in them, by their names in SECTIONS, from top to bottom."""
    found = {
        "table": table_panel(scene),
        "seats": seats_panel(scene, seats),
        "you": own_panel(scene),
    }
    return {name: panel for name, panel in found.items() if panel.holders or panel.rosters}


def _titled(title: str, lines: Block, width: int, is_tight: bool) -> Block:
    """Where rows are short, a roster's header shares the line of the title."""
    start = Phrase(("─ ", LINE), (title, f"bold {ACCENT}"), " ")
    if is_tight and lines[0].plain.startswith(" " * size(start)):
        return [Phrase(start, part(lines[0], size(start))), *lines[1:]]
    return [clipped(Phrase(start, ("─" * (width - size(start)), LINE)), width), *lines]


def _cut(lines: Block, rows: int, width: int) -> Block:
    if len(lines) <= rows:
        return lines
    room = width - size(_MORE)
    last = part(lines[rows - 1], 0, len(lines[rows - 1].plain.rstrip("… ")))
    if size(last) > room:  # it ends with a whole fact, if it can
        end = last.plain.rfind("  ", 3, room + 2) if rows > 1 else room
        last = part(last, 0, end) if end > 0 else clipped(last, room)
    return [*lines[: rows - 1], Phrase(padded(last, room), _MORE)]


class Sections:
    """The panels of one scene. It remembers each size that it, or the one `before`, has tried."""

    def __init__(self, scene: Scene, seats: Sequence[str], before: Sections | None = None) -> None:
        self.panels = panels_of(scene, seats)
        rivals = self.panels["seats"].rosters[0] if "seats" in self.panels else ()
        cards = (card for seat in rivals for exhibit in seat.exhibits for card in exhibit.cards)
        self._rivals_have_units = any(card.is_in_play for card in cards)
        self.tried: dict[tuple[str, int, Detail], Block] = {}
        if before:
            same = {name for name, panel in self.panels.items() if before.panels.get(name) == panel}
            self.tried = {key: lines for key, lines in before.tried.items() if key[0] in same}

    def lines(self, name: str, width: int, detail: Detail) -> Block:
        """One panel under its title, or nothing if it is empty."""
        if (key := (name, width, detail)) not in self.tried:
            panel = self.panels.get(name)
            lines = lines_of(panel, width, detail) if panel else []
            if panel and lines:
                lines = _titled(panel.title, lines, width, panel.is_of_seats)
            self.tried[key] = lines
        return self.tried[key]

    def height(self, names: Sequence[str], width: int, detail: Detail = Detail.BRIEF) -> int:
        """The rows that some panels need."""
        return sum(len(self.lines(name, width, detail)) for name in names)

    def stack(self, names: Sequence[str], width: int, height: int) -> Block:
        """Panels one above another. If even brief ones are too long, no seat is cut."""
        rows = {name: self.lines(name, width, Detail.BRIEF) for name in names}
        for name, fewest in (("table", 2), ("you", 2), ("table", 1), ("you", 1)):
            if name in rows and (over := sum(map(len, rows.values())) - height) > 0:
                whole = self.lines(name, width, Detail.SIGNS)
                rows[name] = _cut(whole, max(len(rows[name]) - over, fewest), width)
        for name, detail, is_terse in _STEPS:
            name = "seats" if name == "units" and self._rivals_have_units else name
            if name in rows and (room := height - sum(map(len, rows.values()))) >= 0:
                most, fuller = len(rows[name]) + room, self.lines(name, width, detail)
                if detail == Detail.EXPLAINED:
                    fuller = trimmed(fuller, 0 if is_terse else most, width)
                rows[name] = fuller if len(fuller) <= most else rows[name]
        blocks = [rows[name] for name in names if rows[name]]
        gap = [Phrase()] * (height - sum(map(len, blocks)) >= 2 * len(blocks))
        return [row for block in blocks for row in (*block, *gap)]

    @property
    def has_cards_in_common(self) -> bool:
        """Whether cards with texts lie on the table, for everyone to go by."""
        table = [self.panels["table"]] if "table" in self.panels else []
        return any(card.text for card, _ in cards_to_read(table))

    def below_board(self, width: int, rows: int, has_board: bool, is_tall: bool) -> list[str]:
        """Which panels go on the left, where there are so many rows. The rest go by the log."""
        if not has_board:
            wanted = Detail.DRAWN if is_tall else Detail.FLOWING
            needed = self.height(["table", "you"], width, wanted)
            fits = needed + self.height(["seats"], width, Detail(is_tall)) <= rows
            return ["table", "seats", "you"] if fits else ["table", "seats"]
        if self.height(["table"], width) > rows:
            return ["seats"] * (self.height(["seats"], width) <= rows)
        table = self.height(["table"], width, Detail.EXPLAINED if is_tall else Detail.BRIEF)
        return ["table", "seats"][: 1 + (table + self.height(["seats"], width) <= rows)]
