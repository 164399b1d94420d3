"""What stands on each place of a board, as short signs with a key to them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from ...machine.data import items_of
from ..phrase import ACCENT, FAINT, Phrase, joined
from ..scene import Scene, SceneCell
from .positions import Point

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
_HEADING = Phrase(("→", ACCENT))  # stands in the legend for every arrow


class Sign(NamedTuple):
    """One thing, or several alike, on a place."""

    mark: Phrase
    copies: int = 1
    words: Phrase | None = None  # in place of the mark, where there is room
    least: Phrase | None = None  # in place of the mark, where even that does not fit
    role: str = ""  # for a player's mark, the zone or variable that names the player
    is_word: bool = False  # it has no symbol, so the board should make room for its name


class Meaning(NamedTuple):
    """What a mark stands for: the `names` of things, and the zones or variables that hold them."""

    mark: Phrase
    names: dict[str, None]
    roles: dict[str, None]


def arrow(start: Point, end: Point) -> str:
    """The nearest of eight arrows that leads from one point to another."""
    across, down = end[0] - start[0], end[1] - start[1]
    size = max(abs(across), abs(down))
    return _ARROWS[round(across / size), round(down / size)] if size else ""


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
        self.meanings: dict[str, Meaning] = {}  # of each mark, by its text
        self.here: str | None = None  # the place of the viewer's marker, or of a common one
        self.explained: set[str] = set()  # roles that a drawing has put in the legend itself
        self.changed = scene.changed_places(kinds)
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

    def _explain(self, mark: Phrase, name: str, role: str = "") -> Phrase:
        meaning = self.meanings.setdefault(mark.plain, Meaning(mark, {}, {}))
        meaning.names[name] = meaning.roles[role or name] = None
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
        initial = cell.label[:1].upper()
        whose = joined((theme.sign(*pair) for n, pair in enumerate(cell.index) if n != at), "")
        for n, pair in enumerate(cell.index):
            if n != at:
                self._explain(theme.sign(*pair), theme.title(*pair), cell.label)
        if cell.kind == "Number" and cell.values:
            label = whose or self._explain(Phrase(initial), cell.label)
            signs.append(Sign(Phrase(label, str(cell.total)), least=Phrase(str(cell.total))))
        elif cell.kind == "Flag" and cell.values:
            signs.append(Sign(Phrase(self._explain(Phrase(initial), cell.label), whose)))
        elif cell.kind == "Text":
            signs += (Sign(theme.one("Text", value), is_word=True) for value in cell.values)
        else:
            for value, copies in Counter(cell.values).items():
                kind = cell.kind
                legend = theme.legend(kind, value)
                meaning = legend or theme.title(kind, value), legend or cell.label
                mark = self._explain(theme.sign(kind, value), *meaning)
                named = kind != "Player" and theme.owner(kind, value) is None
                is_word = named and not (theme.hint(kind, value, "symbol") or theme.is_token(kind))
                words = theme.counted(kind, value, copies) if named else None
                role = cell.label if kind == "Player" else ""
                signs.append(Sign(mark, copies, words, role=role, is_word=is_word))
        if cell.unseen != 0:
            signs.append(Sign(self._explain(Phrase("?", style=FAINT), "unseen"), cell.unseen or 1))

    def _add_pointer(self, cell: SceneCell, siblings: list[SceneCell]) -> None:
        """A variable or zone that names places, such as a ship's port."""
        theme, name = self.theme, cell.label
        single = cell.store["shape"] == "slot" or not cell.store["list"]
        if single and cell is not siblings[0] and cell.bearing:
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
            if single and cell.owner in (None, theme.me) and not self.here:
                self.here = place
            if heading or all(sign.mark.plain != mark.plain for sign in signs):
                self._explain(mark, meaning, name if cell.index and single else "")
                sign = Sign(Phrase(mark, (heading, theme.style("Player", cell.owner) or ACCENT)))
                signs.insert(0 if single else len(signs), sign)

    def _heading(self, place: str, siblings: list[SceneCell]) -> str:
        for cell in siblings[1:]:
            if (bearing := cell.bearing) and len(cell.values) == 1:
                start, end = (place, str(cell.values[0]))[::bearing]
                self.legs.append((start, end))
                self._explain(_HEADING, cell.label if bearing > 0 else "course")
                return arrow(self.points[start], self.points[end])
        for cell in self.scene.cells:
            if cell.index == siblings[0].index and cell.bearing > 0 and cell.values:
                way = self.theme.hint(cell.kind, cell.values[0], "symbol")[:1]
                if cell.values[0] in _COMPASS:
                    way = list(_ARROWS.values())[_COMPASS.index(cell.values[0])]
                if way:
                    self._explain(_HEADING, cell.label)
                    return way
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

    def legend(self, drawn: Collection[str]) -> list[Phrase]:
        """An entry for each of the marks that are drawn. Many of one sort share an entry."""
        theme, entries = self.theme, []
        seats = {theme.mark("Player", seat): seat for seat in range(len(theme.names))}
        shared: dict[str, list[Phrase]] = {}
        for text, (mark, names, roles) in self.meanings.items():
            if text not in drawn and mark is not _HEADING:
                continue
            if text in seats or len(names) > 2 or text.isdigit():
                left = [role for role in roles if role not in self.explained]
                shared.setdefault(", ".join(left), []).append(mark)
            else:
                entries.append(Phrase(mark, (f" {', '.join(names)}", FAINT)))
        entries.sort(key=lambda entry: entry.plain)
        for marks in shared.values():
            marks.sort(key=lambda mark: (seats.get(mark.plain, 0), mark.plain))
        return [
            Phrase(
                joined(marks, " " * (len(marks) < 3 or marks[0].plain.isdigit())),
                (f" {role}", FAINT),
            )
            for role, marks in shared.items()
            if role
        ] + entries
