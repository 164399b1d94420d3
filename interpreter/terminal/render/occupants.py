"""What stands on each place of a board, as short signs with a key to them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text

from ...present.data import Json
from .scene import Scene, SceneCell
from .theme import ACCENT, FAINT, joined, spoken

Point = tuple[float, float]  # y grows downward
_AHEAD = re.compile(r"(^|_)(head(ing|ed)?|\w*bound|towards?|next|facing|course|destination)(_|$)")
_BEHIND = re.compile(r"(^|_)(from|last|previous|behind|astern|wake)(_|$)")
_ARROWS = {
    (1, 0): "→",
    (1, 1): "↘",
    (0, 1): "↓",
    (-1, 1): "↙",
    (-1, 0): "←",
    (-1, -1): "↖",
    (0, -1): "↑",
    (1, -1): "↗",
}
_COMPASS = (
    "east",
    "south_east",
    "south",
    "south_west",
    "west",
    "north_west",
    "north",
    "north_east",
)
MARKER = f"bold reverse {ACCENT}"


class Sign(NamedTuple):
    mark: Text
    copies: int = 1
    words: Text | None = None  # how it reads where there is room
    least: Text | None = None  # and where there is hardly any


def arrow(start: Point, end: Point) -> str:
    across, down = end[0] - start[0], end[1] - start[1]
    size = max(abs(across), abs(down))
    return _ARROWS[round(across / size), round(down / size)] if size else ""


class Occupants:
    def __init__(self, scene: Scene, kind: str, points: dict[str, Point]) -> None:
        self.scene, self.theme, self.kind, self.points = scene, scene.theme, kind, points
        self.signs: dict[str, list[Sign]] = defaultdict(list)
        self.legs: list[tuple[str, str]] = []  # the links along which something is headed
        self._cells: dict[str, list[SceneCell]] = defaultdict(list)
        self._visitors: dict[str, list[Text]] = defaultdict(list)
        self._drawn = ""
        self._key: dict[str, tuple[Text, list[str]]] = {}
        for cell in (*scene.cells, *self._unlisted()):
            if kind in cell.store["indexes"] and not cell.is_blank:
                at = cell.store["indexes"].index(kind)
                if at == 0 or cell.values:
                    self._cells[cell.data["index"][at]].append(cell)
                    self._add_contents(cell, at)
        pointers = [c for c in scene.cells if c.kind == kind and kind not in c.store["indexes"]]
        for cell in pointers:
            self._add_pointer(cell, [c for c in pointers if c.index == cell.index])

    def _explain(self, mark: Text, meaning: str) -> Text:
        meanings = self._key.setdefault(mark.plain, (mark, []))[1]
        meanings += [meaning] * (meaning not in meanings)
        return mark

    def _unlisted(self) -> Iterator[SceneCell]:
        """On a large board, a view leaves out the variables that are as they began."""
        for store in self.theme.description["stores"]:
            if (
                store["indexes"] == [self.kind]
                and store["shape"] == "variable"
                and not store["quiet"]
            ):
                listed = {c.data["index"][0] for c in self.scene.cells if c.store is store}
                start = {"value": store["initial"], "known": True}
                if store["kind"] in ("Number", "Flag") and store["initial"]:
                    yield from (
                        SceneCell(store, {"index": [p], **start})
                        for p in self.points
                        if p not in listed
                    )

    def _add_contents(self, cell: SceneCell, at: int) -> None:
        """`at` is which of the cell's indexes is the place."""
        theme, signs = self.theme, self.signs[cell.data["index"][at]]
        initial = spoken(cell.name)[:1].upper()
        whose = joined((theme.sign(*pair) for n, pair in enumerate(cell.index) if n != at), "")
        if cell.kind == "Number" and cell.values:
            label = whose or self._explain(Text(initial), spoken(cell.name))
            signs.append(Sign(label + f"{sum(cell.values)}", least=Text(f"{sum(cell.values)}")))
        elif cell.kind == "Flag" and cell.values:
            signs.append(Sign(self._explain(Text(initial) + whose, spoken(cell.name))))
        else:
            for value, copies in Counter(cell.values).items():
                meaning = theme.title(cell.kind, value)
                mark = self._explain(theme.sign(cell.kind, value), meaning)
                named = cell.kind != "Player" and theme.owner(cell.kind, value) is None
                words = theme.counted(cell.kind, value, copies) if named else None
                signs.append(Sign(mark, copies, words))
        if cell.unseen != 0:
            signs.append(Sign(self._explain(Text("?", FAINT), "unseen"), cell.unseen or 1))

    def _add_pointer(self, cell: SceneCell, siblings: list[SceneCell]) -> None:
        """A variable or zone that names places, such as a ship's port."""
        theme, name = self.theme, spoken(cell.name)
        single = cell.store["shape"] == "slot" or not cell.store["list"]
        if single and cell is not siblings[0] and self._bearing(cell):
            return
        if not single and (cell.store["initial"] or cell.is_spent or cell.store["unlimited"]):
            return  # a stock of cards that happen to name places
        if cell.owner is not None and not single:
            if cell.owner != theme.me:
                return
            mark, meaning = Text("*", ACCENT), f"your {name}"
        elif cell.owner is not None:
            mark = theme.sign("Player", cell.owner)
            meaning = f"{theme.title('Player', cell.owner)}'s {name}"
        elif cell.index and not single:
            return
        elif cell.index:
            mark, meaning = theme.sign(*cell.index[0]), f"{theme.title(*cell.index[0])} {name}"
        else:
            mark, meaning = Text(name[:1].upper(), MARKER if single else ACCENT), name
        for place in dict.fromkeys(cell.values):
            self._visitors[place].append(Text(meaning))
            heading = self._heading(place, siblings) if single and cell is siblings[0] else ""
            signs = self.signs[place]
            if heading or all(sign.mark.plain != mark.plain for sign in signs):
                self._explain(mark, meaning)
                sign = Sign(
                    Text.assemble(mark, (heading, theme.style("Player", cell.owner) or ACCENT))
                )
                signs.insert(0 if single else len(signs), sign)

    def _bearing(self, cell: SceneCell) -> int:
        """1 if the name says where something is going, and -1 if where it came from."""
        return -1 if _BEHIND.search(cell.name) else 1 if _AHEAD.search(cell.name) else 0

    def _heading(self, place: str, siblings: list[SceneCell]) -> str:
        for cell in siblings[1:]:
            if (bearing := self._bearing(cell)) and len(cell.values) == 1:
                start, end = (place, cell.values[0])[::bearing]
                self.legs.append((start, end))
                return arrow(self.points[start], self.points[end])
        for cell in self.scene.cells:
            if cell.index == siblings[0].index and self._bearing(cell) > 0 and cell.values:
                if cell.values[0] in _COMPASS:
                    return list(_ARROWS.values())[_COMPASS.index(cell.values[0])]
                return self.theme.hint(cell.kind, cell.values[0], "symbol")[:1]
        return ""

    def fitted(self, place: str, width: int) -> Text:
        """As much as fits: words, or counted signs, or bare signs, or the first few and a `+`."""
        signs = self.signs.get(place, [])
        if not signs:
            return Text()
        counted = [Text(str(s.copies)) + s.mark if s.copies > 1 else s.mark for s in signs]
        repeated = [s.mark for s in signs for _ in range(min(s.copies, width + 1))]
        worded = [sign.words or short for sign, short in zip(signs, counted, strict=True)]
        forms = [(worded, " ")] * (width >= 7) + [(counted, " ")] * (width >= 5)
        for parts, between in (
            *forms,
            (repeated, ""),
            ([s.mark for s in signs], ""),
            ([s.least or s.mark for s in signs], ""),
        ):
            if (text := joined(parts, between)).cell_len <= width:
                break
        self._drawn += "".join(s.mark.plain for s in signs if not (parts is worded and s.words))
        if text.cell_len <= width:
            return text
        text.truncate(width - 1 if width > 1 and len(signs) > 1 else width)
        return text + "+" if text.cell_len < width else text

    def about(self, place: str) -> Text:
        """One place in full."""
        theme, cells = self.theme, self._cells.get(place, [])
        facts = [Text.assemble((f"{k} ", FAINT), v) for k, v in self.scene.rows(cells, 1)]
        cards = [(c.kind, c.values[0]) for c in cells if len(c.values) == 1]
        texts = [theme.about(self.kind, place), *(theme.hint(*card, "text") for card in cards)]
        facts += [*self._visitors.get(place, []), *(Text(t, FAINT) for t in texts if t)]
        name = Text.assemble(theme.one(self.kind, place), style="bold")
        return Text.assemble(name, ": " if facts else "", joined(facts, " · "))

    def occupied(self) -> list[Json]:
        return [place for place in self.points if place in self._cells]

    def key(self) -> list[Text]:
        """The signs drawn so far, with their meanings. A sign shared by many explains itself."""
        badges = {self.theme.mark("Player", seat) for seat in range(len(self.theme.names))}
        return [
            Text.assemble(mark, (f" {', '.join(meanings)}", FAINT))
            for mark, meanings in self._key.values()
            if len(meanings) <= 2 and mark.plain in self._drawn and not mark.plain.isdigit()
            if mark.plain not in badges  # the players' panels show those
        ]
