"""A view's zones and variables, each matched with its declaration and sorted by where it shows."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from rich.text import Text

from ...present.data import Json
from .theme import FAINT, Theme, clock_face, joined, spoken

_HEAP = 9  # pieces
# Whole words only: neither `unspent` nor `ballot_box` is out of play.
_SPENT = re.compile(
    r"(^|_)(discard[a-z]*|spent|archive[sd]?|finished|defeated)(?![a-z])"
    r"|^(the_|game_)?box$|^old_|^used(?![a-z])"
)


@dataclass(frozen=True)
class SceneCell:
    """One zone or variable, such as a player's hand or the cubes on one island."""

    store: dict[str, Json]
    data: dict[str, Json]

    @property
    def name(self) -> str:
        return str(self.store["name"])

    @property
    def kind(self) -> str:
        return str(self.store["kind"])

    @property
    def is_zone(self) -> bool:
        return "pieces" in self.data

    @property
    def index(self) -> list[tuple[str, Json]]:
        return list(zip(self.store["indexes"], self.data["index"], strict=True))

    @property
    def owner(self) -> int | None:
        """The seat under which it is shown."""
        owned = self.store["indexes"][:1] == ["Player"]
        return int(self.data["index"][0]) if owned else None

    @property
    def values(self) -> list[Json]:
        """The pieces or values that this seat knows of."""
        held = self.data["pieces"] if self.is_zone else self.data["value"]
        return list(held) if isinstance(held, list | tuple) else [] if held is None else [held]

    @property
    def unseen(self) -> int | None:
        """How many pieces are unknown; None if even that is."""
        if not self.is_zone:
            return 0 if self.data["known"] else None
        if self.data["complete"]:
            return 0
        size = self.data["size"]
        return None if size is None else int(size) - len(self.values)

    @property
    def is_spent(self) -> bool:
        """Whether its name says that its pieces are out of play."""
        return self.is_zone and _SPENT.search(self.name) is not None

    @property
    def is_blank(self) -> bool:
        if self.store["unlimited"] or self.unseen != 0:
            return False
        return not self.values or (self.kind in ("Number", "Flag") and self.values == [0])


class Scene:
    """Unless it is `exhaustive`, a large heap of cards that is nobody's is only counted."""

    def __init__(self, theme: Theme, view: dict[str, Json], exhaustive: bool = False) -> None:
        self.theme, self.view, self.exhaustive = theme, view, exhaustive
        stores: dict[str, list[Json]] = {}
        for store in theme.description["stores"]:
            stores.setdefault(store["name"], []).append(store)
        self.cells: list[SceneCell] = []
        for data in (*view["zones"], *view["variables"]):
            store = next((s for s in stores[data["name"]] if self._fits(s, data)), None)
            if store and not store["quiet"]:
                self.cells.append(SceneCell(store, data))

    def _fits(self, store: dict[str, Json], data: dict[str, Json]) -> bool:
        """Several kinds may each have a store of the same name."""
        if len(store["indexes"]) != len(data["index"]) or store["kind"] != data["kind"]:
            return False
        return all(
            value in self.theme.members[kind]
            if isinstance(value, str) and kind in self.theme.members
            else not isinstance(value, str) and kind in ("Player", "Flag", "Number")
            for kind, value in zip(store["indexes"], data["index"], strict=True)
        )

    def held_by(self, seat: int) -> list[SceneCell]:
        return [cell for cell in self.cells if cell.owner == seat]

    @property
    def clocks(self) -> list[SceneCell]:
        return [cell for cell in self.cells if cell.store["shape"] == "clock"]

    def is_heap(self, cell: SceneCell) -> bool:
        if not cell.is_zone or cell.owner is not None or self.exhaustive:
            return False
        if cell.store["shape"] == "deck" and cell.store["visibility"] != "public":
            return bool(cell.values)  # what is left in it may have been worked out
        counted = self.theme.is_token(cell.kind) or len(set(cell.values)) == 1
        return not counted and len(cell.values) > (2 if cell.is_spent else _HEAP)

    def contents(self, cell: SceneCell) -> Text:
        theme, unseen = self.theme, cell.unseen
        if cell.store["unlimited"]:
            return Text("plenty", FAINT)
        if cell.store["shape"] == "clock":
            return Text(clock_face(cell.values[0]))
        if not cell.is_zone and not cell.store["list"]:
            if unseen is None:
                return Text("secret", FAINT)
            return theme.one(cell.kind, cell.values[0]) if cell.values else Text("none", FAINT)
        if self.is_heap(cell):
            top = (cell.data["top"] or [None])[0] if unseen != 0 else None
            noun = "cards" if cell.store["shape"] == "deck" else "in all"
            count = Text(f"{cell.data['size'] or len(cell.values)} {noun}")
            return count if top is None else count + ", top " + theme.one(cell.kind, top)
        known = theme.several(cell.kind, cell.values, ordered=not cell.is_zone)
        if cell.owner is not None and {theme.owner(cell.kind, v) for v in cell.values} == {
            cell.owner
        }:
            known = Text(f"{len(cell.values)} ") + theme.sign("Player", cell.owner)
        if unseen == 0:
            return known
        rest = Text("secret" if unseen is None else f"{unseen} unseen", FAINT)
        return known + " + " + rest if cell.values else rest

    def rows(self, cells: list[SceneCell], skip: int = 0) -> list[tuple[str, Text]]:
        """A label and contents for each store. `skip` leaves out that many leading indexes."""
        return [(spoken(group[0].name), self._group(group, skip)) for group in self.by_store(cells)]

    def in_brief(self, cells: list[SceneCell], skip: int, named: int = 1) -> Text:
        """One store in a few signs. More cards than `named` are only counted."""
        theme, first = self.theme, cells[0]
        filled = [cell for cell in cells if not cell.is_blank]
        if not filled:
            return Text("0" if first.kind == "Number" and not first.store["list"] else "-", FAINT)
        values = [value for cell in filled for value in cell.values]
        unseen = [cell.unseen for cell in filled]
        if None in unseen and not values:
            return Text("?", FAINT)
        indexed = len(first.index) > skip
        if first.store["unlimited"] or not (first.is_zone or indexed or first.store["list"]):
            return self.contents(first)
        if named > 2 and theme.is_token(first.kind) and first.owner == theme.me is not None:
            return self._group(cells, skip)
        if not any(unseen) and values and first.kind not in ("Number", "Flag"):
            if not indexed and (
                theme.is_token(first.kind) or theme.owner(first.kind, values[0]) is not None
            ):
                counts = Counter(values).items()
                signs = (
                    Text(f"{n}{theme.mark(first.kind, v)}", theme.style(first.kind, v))
                    for v, n in counts
                )
                return joined(signs, " ")
            if len(set(values)) <= named and not self.is_heap(first):
                return self._group(cells, skip)
        elif not first.is_zone and len(filled) <= named:
            return self._group(cells, skip)
        total = sum(values) if first.kind == "Number" else len(values) + sum(n or 0 for n in unseen)
        return Text(f"{total:,}")

    def by_store(self, cells: list[SceneCell]) -> list[list[SceneCell]]:
        groups: dict[int, list[SceneCell]] = {}
        for cell in cells:
            groups.setdefault(id(cell.store), []).append(cell)
        order = {id(store): n for n, store in enumerate(self.theme.description["stores"])}
        return [groups[store] for store in sorted(groups, key=order.__getitem__)]

    def _group(self, cells: list[SceneCell], skip: int) -> Text:
        if len(cells[0].index) == skip:
            return self.contents(cells[0])
        filled = [cell for cell in cells if not cell.is_blank]
        if filled and all(cell.unseen is None and not cell.values for cell in filled):
            return Text("secret", FAINT)
        entries = []
        for cell in filled:
            label = joined((self.theme.one(*pair) for pair in cell.index[skip:]), " ")
            is_set = cell.kind == "Flag" and cell.values == [True]
            entries.append(label if is_set else label + ": " + self.contents(cell))
        return joined(entries, "; ") if entries else Text("none", FAINT)
