"""What stands on each place of a board, as short signs with a key to them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..machine.data import items_of
from .phrase import ACCENT, FAINT, Phrase, joined
from .positions import Point
from .scene import Scene, SceneCell
from .theme import spoken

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
    """One thing, or several alike, on a place."""

    mark: Phrase
    copies: int = 1
    words: Phrase | None = None  # in place of the mark, where there is room
    least: Phrase | None = None  # in place of the mark, where even that does not fit
    role: str = ""  # for a player's mark, the zone or variable that names the player


def arrow(start: Point, end: Point) -> str:
    """The nearest of eight arrows that leads from one point to another."""
    across, down = end[0] - start[0], end[1] - start[1]
    size = max(abs(across), abs(down))
    return _ARROWS[round(across / size), round(down / size)] if size else ""


def _bearing(cell: SceneCell) -> int:
    """1 if the name says where something is going, and -1 if where it came from."""
    return -1 if _BEHIND.search(cell.name) else 1 if _AHEAD.search(cell.name) else 0


class Occupants:
    """The `signs` on each place of a board, whose places are of these `kinds`.

    A zone or variable that is `drawn_apart` gets no sign.
    """

    def __init__(
        self,
        scene: Scene,
        kinds: Sequence[str],
        points: dict[str, Point],
        drawn_apart: Callable[[SceneCell], bool] = lambda cell: False,
    ) -> None:
        self.scene, self.theme, self.points = scene, scene.theme, points
        self.kind, self.kinds, self._drawn_apart = kinds[0], kinds, drawn_apart
        self.signs: dict[str, list[Sign]] = defaultdict(list)
        self.legs: list[tuple[str, str]] = []  # the links along which something is headed
        self._cells: dict[str, list[SceneCell]] = defaultdict(list)
        self._visitors: dict[str, list[Phrase]] = defaultdict(list)
        self.meanings: dict[str, tuple[Phrase, list[str]]] = {}  # of each mark, by its text
        for kind in kinds:
            self._add_all(kind)

    def _add_all(self, kind: str) -> None:
        scene = self.scene
        for cell in (*scene.cells, *self._unlisted(kind)):
            if kind in cell.store["indexes"] and not cell.is_blank:
                at = cell.store["indexes"].index(kind)
                if at == 0 or cell.values:
                    self._cells[str(cell.index[at][1])].append(cell)
                    if not self._drawn_apart(cell):
                        self._add_contents(cell, at)
        pointers = [c for c in scene.cells if c.kind == kind and kind not in c.store["indexes"]]
        for cell in pointers:
            self._add_pointer(cell, [c for c in pointers if c.index == cell.index])

    def _explain(self, mark: Phrase, meaning: str) -> Phrase:
        meanings = self.meanings.setdefault(mark.plain, (mark, []))[1]
        meanings += [meaning] * (meaning not in meanings)
        return mark

    def _unlisted(self, kind: str) -> Iterator[SceneCell]:
        """On a large board, a view leaves out the variables that are as they began."""
        for store in self.theme.description["stores"]:
            if store["indexes"] == [kind] and store["shape"] == "variable" and not store["quiet"]:
                listed = {c.index[0][1] for c in self.scene.cells if c.store is store}
                if store["kind"] in ("Number", "Flag") and store["initial"]:
                    yield from (
                        SceneCell(store, [(kind, p)], items_of(store["initial"]))
                        for p in self.theme.members[kind]
                        if p not in listed
                    )

    def _add_contents(self, cell: SceneCell, at: int) -> None:
        """`at` is which of the cell's indexes is the place."""
        theme, signs = self.theme, self.signs[str(cell.index[at][1])]
        initial = spoken(cell.name)[:1].upper()
        whose = joined((theme.sign(*pair) for n, pair in enumerate(cell.index) if n != at), "")
        if cell.kind == "Number" and cell.values:
            label = whose or self._explain(Phrase(initial), spoken(cell.name))
            signs.append(Sign(Phrase(label, str(cell.total)), least=Phrase(str(cell.total))))
        elif cell.kind == "Flag" and cell.values:
            signs.append(Sign(self._explain(Phrase(initial, whose), spoken(cell.name))))
        else:
            for value, copies in Counter(cell.values).items():
                meaning = theme.title(cell.kind, value)
                mark = self._explain(theme.sign(cell.kind, value), meaning)
                named = cell.kind != "Player" and theme.owner(cell.kind, value) is None
                words = theme.counted(cell.kind, value, copies) if named else None
                role = spoken(cell.name) if cell.kind == "Player" else ""
                signs.append(Sign(mark, copies, words, role=role))
        if cell.unseen != 0:
            signs.append(Sign(self._explain(Phrase("?", style=FAINT), "unseen"), cell.unseen or 1))

    def _add_pointer(self, cell: SceneCell, siblings: list[SceneCell]) -> None:
        """A variable or zone that names places, such as a ship's port."""
        theme, name = self.theme, spoken(cell.name)
        single = cell.store["shape"] == "slot" or not cell.store["list"]
        if single and cell is not siblings[0] and _bearing(cell):
            return
        if not single and (cell.store["initial"] or cell.is_spent or cell.store["unlimited"]):
            return  # a stock of cards that happen to name places
        if cell.owner is not None and not single:
            if cell.owner != theme.me:
                return
            mark, meaning = Phrase("*", style=ACCENT), f"your {name}"
        elif cell.owner is not None:
            mark = theme.sign("Player", cell.owner)
            meaning = f"{theme.title('Player', cell.owner)}'s {name}"
        elif cell.index and not single:
            return
        elif cell.index:
            mark, meaning = theme.sign(*cell.index[0]), f"{theme.title(*cell.index[0])} {name}"
        else:
            mark, meaning = Phrase(name[:1].upper(), style=MARKER if single else ACCENT), name
        for place in map(str, dict.fromkeys(cell.values)):
            self._visitors[place].append(Phrase(meaning))
            heading = self._heading(place, siblings) if single and cell is siblings[0] else ""
            signs = self.signs[place]
            if heading or all(sign.mark.plain != mark.plain for sign in signs):
                self._explain(mark, meaning)
                sign = Sign(Phrase(mark, (heading, theme.style("Player", cell.owner) or ACCENT)))
                signs.insert(0 if single else len(signs), sign)

    def _heading(self, place: str, siblings: list[SceneCell]) -> str:
        for cell in siblings[1:]:
            if (bearing := _bearing(cell)) and len(cell.values) == 1:
                start, end = (place, str(cell.values[0]))[::bearing]
                self.legs.append((start, end))
                return arrow(self.points[start], self.points[end])
        for cell in self.scene.cells:
            if cell.index == siblings[0].index and _bearing(cell) > 0 and cell.values:
                if cell.values[0] in _COMPASS:
                    return list(_ARROWS.values())[_COMPASS.index(cell.values[0])]
                return self.theme.hint(cell.kind, cell.values[0], "symbol")[:1]
        return ""

    def kind_of(self, place: str) -> str:
        """Which of the kinds a place is of."""
        return next((kind for kind in self.kinds if place in self.theme.members[kind]), self.kind)

    def contents(self) -> str:
        """Text that changes whenever the drawing does."""
        return repr(self.signs)

    def about(self, place: str) -> Phrase:
        """One place in full."""
        theme, kind, cells = self.theme, self.kind_of(place), self._cells.get(place, [])
        facts = [Phrase((f"{k} ", FAINT), v) for k, v in self.scene.rows(cells, 1)]
        cards = [(c.kind, c.values[0]) for c in cells if len(c.values) == 1]
        texts = [theme.about(kind, place), *(theme.hint(*card, "text") for card in cards)]
        facts += [*self._visitors.get(place, []), *(Phrase(t, style=FAINT) for t in texts if t)]
        name = Phrase(theme.one(kind, place), style="bold")
        return Phrase(name, ": " if facts else "", joined(facts, " · "))

    def occupied(self) -> list[str]:
        """The places that hold something."""
        return [place for place in self.points if place in self._cells]

    def nature(self, place: str) -> str:
        """What a place's colour stands for, if one of its attributes goes with it."""
        theme, kind = self.theme, self.kind
        member = theme.members[kind][place]
        if "colour" not in member["display"]:
            return ""
        alike = [
            m
            for m in theme.members[kind].values()
            if m["display"].get("colour") == member["display"]["colour"]
        ]
        for name, holds in theme.kinds[kind]["attributes"].items():
            value = member["attributes"][name]
            if (
                isinstance(value, str)
                and holds not in (kind, "Text")
                and all(m["attributes"][name] == value for m in alike)
            ):
                return theme.title(holds, value)
        return ""
