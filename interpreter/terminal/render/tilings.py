"""Paints hexes, growing maps and the players' own boards, with their corners, edges and tiles."""

from __future__ import annotations

from collections.abc import Collection

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ...present.boards.occupants import Sign
from ...present.boards.plans import Face, PlanCell, PlanPart, plan_of
from ...present.boards.tilings import TiledOccupants
from ...present.phrase import FAINT, GOOD, Phrase, Run
from .canvas import Canvas, Spot
from .grids import Emphasis
from .signs import DrawnOccupants
from .stencils import TILES, Stencil
from .styles import CHANGED, LINE
from .tiling_layout import ROOMY, arrange, cut, loose_stencil

_TO_SIDES = {4: "↑→↓←", 6: "↗→↘↙←↖"}


class DrawnTiling(TiledOccupants, DrawnOccupants):
    """A tiling whose signs are fitted to the terminal."""


def draw_tiling(
    console: Console,
    occupants: DrawnTiling,
    room: Spot,
    emphasis: Emphasis,
    lit: Collection[str],
    cursor: str | None,
) -> tuple[Canvas, list[Phrase]]:
    """The drawing, in the largest stencil that fits `room`, and a key to its tiles and parts."""
    plan = plan_of(occupants, lit)
    layout = arrange(plan, room, cursor)
    canvas = Canvas(console, layout.width, layout.height)
    painter = _Painter(canvas, occupants, layout.stencil, emphasis)
    for paint in (painter.outline, painter.cell, painter.laid_tile, painter.parts):
        for cell, origin in layout.cells:
            paint(cell, origin)
    for (x, y), label in layout.labels:
        canvas.write(x, y, label)
    for origin, faces in layout.loose:
        apart = _Painter(canvas, occupants, loose_stencil(plan), emphasis)
        apart.outline(None, origin)
        apart.tile(faces, origin, None)
        painter.key |= apart.key
    return canvas, [painter.key[name] for name in sorted(painter.key)]


class _Painter:
    """Paints one cell at a time, given the top left of its picture."""

    def __init__(
        self, canvas: Canvas, occupants: DrawnOccupants, stencil: Stencil, emphasis: Emphasis
    ) -> None:
        self.canvas, self.fit, self.stencil, self.emphasis = (
            canvas,
            occupants.fit,
            stencil,
            emphasis,
        )
        self.key: dict[tuple[int, str], Phrase] = {}  # faces, then pieces, then other marks
        self.explained = occupants.explained
        self._marks: dict[str, dict[str, Phrase]] = {}  # of the players, for each role
        self._sides: dict[Spot, tuple[str, Run]] = {}  # the title and ink of what tiles put where

    def _put(self, spot: Spot, ink: str, style: str, place: str | None = None) -> None:
        if 0 <= spot[0] < self.canvas.width and 0 <= spot[1] < self.canvas.height:
            self.canvas.fill(*spot, ink, style, place)

    def _spots(self, letter: str, origin: Spot) -> list[Spot]:
        return [(origin[0] + x, origin[1] + y) for x, y in self.stencil.spots[letter]]

    def _centred(self, letter: str, origin: Spot, text: Text, place: str) -> None:
        x, y = self.stencil.middle(letter)
        left = origin[0] + x - (text.cell_len - 1) // 2
        self.canvas.write(left, origin[1] + y, text, self.emphasis(place), place)

    def _is_offered(self, place: str) -> bool:
        return self.emphasis(place) not in ("", CHANGED)

    def _offer(self, letter: str, origin: Spot, place: str) -> None:
        self._centred(letter, origin, Text("+", GOOD), place)
        self.key[2, "+"] = Phrase(("+", GOOD), (" a choice", FAINT))

    def _explain(self, signs: list[Sign], before: str = "", after: str = "") -> None:
        """A player's mark says only whose a thing is, so the key says what it is."""
        for sign in signs:
            if sign.role:
                marks = self._marks.setdefault(sign.role, {})
                marks[sign.mark.plain] = sign.mark
                every = (marks[mark] for mark in sorted(marks))
                self.key[1, sign.role] = Phrase(before, *every, after, (f" {sign.role}", FAINT))
                self.explained.add(sign.role)

    def _has_room(self, side: int) -> bool:
        """Whether a side can show what stands on it, and still be read as its own cell's."""
        return self.stencil in TILES and len(self.stencil.spots[str(side)]) > 1

    def outline(self, cell: PlanCell | None, origin: Spot) -> None:
        if cell is None or cell.is_laid:
            for (x, y), ink in self.stencil.ink.items():
                self._put((origin[0] + x, origin[1] + y), ink, LINE)

    def cell(self, cell: PlanCell, origin: Spot) -> None:
        name, spots, over = cell.name, self.stencil.spots, self.emphasis(cell.name)
        for spot in (spot for letter in "NMX" for spot in self._spots(letter, origin)):
            self._put(spot, " ", over.replace("bold underline", ""), name)
        if spots["N"]:
            self._centred("N", origin, cut(Text(cell.title, FAINT), len(spots["N"])), name)
        signs = list(cell.signs)
        for at, side in enumerate(cell.sides):
            for sign in () if self._has_room(at) else side.signs:
                pointing = Phrase(sign.mark, _TO_SIDES[len(cell.sides)][at])
                signs.append(Sign(pointing, sign.copies))
                self.key[2, "→"] = Phrase("→ on that side", style=FAINT)
        first = 1 if spots["X"] else len(signs)
        if signs:
            self._centred("M", origin, self.fit(signs[:first], len(spots["M"])), name)
        elif self._is_offered(name):
            self._offer("M", origin, name)
        elif not self.stencil.ink or not cell.is_laid:
            self._centred("M", origin, Text("·", LINE), name)
        if signs[first:]:
            self._centred("X", origin, self.fit(signs[first:], len(spots["X"])), name)

    def laid_tile(self, cell: PlanCell, origin: Spot) -> None:
        self.tile(cell.faces, origin, cell.name)

    def tile(self, faces: tuple[Face, ...], origin: Spot, place: str | None) -> None:
        for at, (sign, title) in enumerate(faces):
            ink, style = sign.runs[0][0][0], sign.runs[0][1]
            ink = ink if cell_len(ink) == 1 else title.encode("ascii", "replace").decode()[:1]
            self.key[0, title] = Phrase((ink, style), (f" {title}", FAINT))
            spots = self._spots(str(at), origin)
            other, theirs = self._sides.setdefault(spots[0], (title, (ink, style)))
            for (x, y), spot in zip(self.stencil.spots[str(at)], spots, strict=True):
                line = self.stencil.ink.get((x, y), " "), LINE
                self._put(spot, *((ink, style) if other == title else line), place)
            if other != title:  # a line that two tiles share shows both, the left or upper first
                x, y = spots[(len(spots) - 1) // 2]
                both = [theirs, (ink, style)]
                is_first = y > origin[1] + self.stencil.middle("M")[1] or at == 1
                first, second = both[:: -1 if is_first else 1]
                for right, run in enumerate((first, ("/", FAINT), second), -1):
                    self._put((x + right, y), *run, place)
                self.key[2, "/"] = Phrase("/ left or upper side first", style=FAINT)

    def parts(self, cell: PlanCell, origin: Spot) -> None:
        for letter, edge in zip("012345", cell.edges, strict=False):
            spots = self._spots(letter, origin)
            self._explain(edge.signs, "=", "=")
            for spot in spots if edge.signs else ():
                ink = "│" if spots[0][0] == spots[-1][0] else "="
                self._put(spot, ink, edge.signs[0].mark.runs[0][1], edge.name)
            self._part(edge, letter, origin, self.fit(edge.signs, 1))
        for at, side in enumerate(cell.sides):
            self._explain(side.signs)
            if side.signs and self._has_room(at):
                self._part(side, str(at), origin, self._standing(side.signs, 2))
            elif self._is_offered(side.name):
                self._offer(str(at), origin, side.name)
        for letter, corner in zip("abcdef", cell.corners, strict=False):
            is_roomy = self.stencil.wide >= ROOMY
            self._explain(corner.signs, *("()" if is_roomy else ""))
            face = self._standing(corner.signs, 3 if is_roomy else 2)
            if is_roomy and face.cell_len == 1:
                face = Text.assemble(("(", face.spans[0].style), face, (")", face.spans[0].style))
            self._part(corner, letter, origin, face)

    def _standing(self, signs: list[Sign], width: int) -> Text:
        face = self.fit(signs, width)
        face.stylize("bold reverse")
        return face

    def _part(self, part: PlanPart, letter: str, origin: Spot, face: Text) -> None:
        if part.signs:
            self._centred(letter, origin, face, part.name)
        elif self._is_offered(part.name):
            self._offer(letter, origin, part.name)
        else:
            for spot in self._spots(letter, origin):
                self.canvas.claim(*spot, part.name)
