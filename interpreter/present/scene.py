"""A view's zones and variables, each matched with its declaration and sorted by where it shows."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from ..machine.data import CellData, Item, StoreData, ViewData, ZoneData, items_of
from .phrase import FAINT, Phrase, joined
from .theme import Theme, clock_face, spoken

_HEAP = 9  # pieces
# Whole words only: neither `unspent` nor `ballot_box` is out of play.
_SPENT = re.compile(
    r"(^|_)(discard[a-z]*|spent|archive[sd]?|finished|defeated)(?![a-z])"
    r"|^(the_|game_)?box$|^old_|^used(?![a-z])"
)


@dataclass(frozen=True)
class SceneCell:
    """One zone or variable, such as a player's hand or the cubes on one island."""

    store: StoreData
    index: list[tuple[str, Item]]  # each with its kind
    values: list[Item]  # the pieces or values that this seat knows of
    unseen: int | None = 0  # how many pieces are unknown; None if even that is
    zone: ZoneData | None = None  # None for a variable

    @property
    def name(self) -> str:
        """As the rulebook spells it."""
        return self.store["name"]

    @property
    def kind(self) -> str:
        """The kind of what it holds."""
        return self.store["kind"]

    @property
    def owner(self) -> int | None:
        """The seat under which it is shown."""
        kind, seat = self.index[0] if self.index else (None, None)
        return seat if kind == "Player" and isinstance(seat, int) else None

    @property
    def total(self) -> int:
        """The sum of the numbers that it holds."""
        return sum(value for value in self.values if isinstance(value, int))

    @property
    def face_up(self) -> Item:
        """The top piece of a deck that everyone sees, or else None."""
        is_open = self.store["visibility"] == "public"
        return (self.zone["top"] or [None])[0] if self.zone and is_open else None

    @property
    def is_spent(self) -> bool:
        """Whether its name says that its pieces are out of play."""
        return bool(self.zone and _SPENT.search(self.name))

    @property
    def is_blank(self) -> bool:
        """Whether it is known to hold nothing, 0 or no."""
        if self.store["unlimited"] or self.unseen != 0:
            return False
        return not self.values or (self.kind in ("Number", "Flag") and self.values == [0])


class Scene:
    """One view, ready to show. Unless it is `exhaustive`, a large common heap is only counted."""

    def __init__(self, theme: Theme, view: ViewData, exhaustive: bool = False) -> None:
        self.theme, self.view, self.exhaustive = theme, view, exhaustive
        self._stores: dict[str, list[StoreData]] = {}
        for store in theme.description["stores"]:
            self._stores.setdefault(store["name"], []).append(store)
        self.cells: list[SceneCell] = []
        self._of_copy: dict[tuple[str, Item], list[SceneCell]] = {}  # each copy's own variables
        for zone in view["zones"]:
            pieces, size = list(zone["pieces"]), zone["size"]
            unseen = 0 if zone["complete"] else None if size is None else size - len(pieces)
            self._add(zone, pieces, unseen, zone)
        for variable in view["variables"]:
            self._add(variable, items_of(variable["value"]), 0 if variable["known"] else None)

    def _add(
        self,
        data: CellData,
        values: list[Item],
        unseen: int | None,
        zone: ZoneData | None = None,  # None for a variable
    ) -> None:
        store = next((s for s in self._stores[data["name"]] if self._fits(s, data)), None)
        if store and data.get("closed"):
            values, unseen = [], zone["size"] if zone and not store.get("screened") else None
            zone = zone and {**zone, "pieces": (), "top": (), "size": unseen, "complete": False}
        if store and not store["quiet"]:
            index = list(zip(store["indexes"], data["index"], strict=True))
            cell = SceneCell(store, index, values, unseen, zone)
            if store["is_field"] and self._is_copy(*index[0]):
                self._of_copy.setdefault(index[0], []).append(cell)
            else:
                self.cells.append(cell)

    def _is_copy(self, kind: str, value: Item) -> bool:
        return self.theme.plain(kind, value) != value

    def piece(self, kind: str, value: Item) -> Phrase:
        """A value, with its own state if it is a numbered copy: `Goblin #2 (damage 1, tired)`."""
        facts = [
            Phrase(spoken(cell.name))
            if cell.kind == "Flag" and cell.values == [True]
            else Phrase(spoken(cell.name), " ", self.contents(cell))
            for cell in self._of_copy.get((kind, value), ())
            if not cell.is_blank or (cell.kind == "Number" and cell.store["initial"])
        ]
        title = self.theme.one(kind, value)
        return Phrase(title, " (", joined(facts), ")") if facts else title

    def _fits(self, store: StoreData, data: CellData) -> bool:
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
        """The cells that are shown under a seat."""
        return [cell for cell in self.cells if cell.owner == seat]

    def _has_state(self, cell: SceneCell) -> bool:
        in_play = cell.values if cell.zone and not cell.is_spent else ()
        return any(self._is_copy(cell.kind, value) for value in in_play)

    def is_heap(self, cell: SceneCell) -> bool:
        """Whether a common zone is shown as a count, and not piece by piece."""
        if not cell.zone or cell.owner is not None or self.exhaustive:
            return False
        if cell.store["shape"] == "deck" and cell.store["visibility"] != "public":
            return bool(cell.values)  # a hidden deck, whose cards the seat has deduced
        counted = self.theme.is_token(cell.kind) or len(set(cell.values)) == 1
        counted = counted or self.theme.is_die(cell.kind) or self._has_state(cell)
        return not counted and len(cell.values) > (2 if cell.is_spent else _HEAP)

    def contents(self, cell: SceneCell) -> Phrase:
        """What one cell holds, as far as the seat knows."""
        theme, unseen = self.theme, cell.unseen
        if cell.store["unlimited"]:
            return Phrase("plenty", style=FAINT)
        if cell.store["shape"] == "clock":
            return Phrase(clock_face(cell.total))
        if not cell.zone and not cell.store["list"]:
            if unseen is None:
                return Phrase("secret", style=FAINT)
            return (
                theme.one(cell.kind, cell.values[0]) if cell.values else Phrase("none", style=FAINT)
            )
        if cell.zone and self.is_heap(cell):
            top = cell.face_up or ((cell.zone["top"] or [None])[0] if unseen != 0 else None)
            noun = "cards" if cell.store["shape"] == "deck" else "in all"
            count = Phrase(f"{cell.zone['size'] or len(cell.values)} {noun}")
            return count if top is None else Phrase(count, ", top ", theme.one(cell.kind, top))
        if self._has_state(cell):
            return joined(self.piece(cell.kind, value) for value in cell.values)
        values = [theme.plain(cell.kind, v) for v in cell.values] if cell.zone else cell.values
        known = theme.several(cell.kind, values, ordered=not cell.zone)
        if cell.owner is not None and {theme.owner(cell.kind, v) for v in cell.values} == {
            cell.owner
        }:
            known = Phrase(f"{len(cell.values)} ", theme.sign("Player", cell.owner))
        if unseen == 0:
            return known
        rest = Phrase("secret" if unseen is None else f"{unseen} unseen", style=FAINT)
        return Phrase(known, " + ", rest) if cell.values else rest

    def rows(self, cells: list[SceneCell], skip: int = 0) -> list[tuple[str, Phrase]]:
        """A label and contents for each store. `skip` leaves out that many leading indexes."""
        return [(spoken(group[0].name), self._group(group, skip)) for group in self.by_store(cells)]

    def in_brief(self, cells: list[SceneCell], skip: int, named: int = 1) -> Phrase:
        """One store in a few signs. More cards than `named` are only counted."""
        theme, first = self.theme, cells[0]
        filled = [cell for cell in cells if not cell.is_blank]
        if not filled:
            return Phrase(
                "0" if first.kind == "Number" and not first.store["list"] else "-", style=FAINT
            )
        values = [value for cell in filled for value in cell.values]
        unseen = [cell.unseen for cell in filled]
        if None in unseen and not values:
            return Phrase("?", style=FAINT)
        indexed = len(first.index) > skip
        if first.store["unlimited"] or not (first.zone or indexed or first.store["list"]):
            return self.contents(first)
        if any(map(self._has_state, filled)):
            return self._group(cells, skip)
        if theme.is_die(first.kind) and 0 < len(values) <= _HEAP:
            return self._group(cells, skip)
        if named > 2 and theme.is_token(first.kind) and first.owner == theme.me is not None:
            return self._group(cells, skip)
        if not any(unseen) and values and first.kind not in ("Number", "Flag"):
            if not indexed and (
                theme.is_token(first.kind) or theme.owner(first.kind, values[0]) is not None
            ):
                counts = Counter(values).items()
                signs = (
                    Phrase(f"{n}{theme.mark(first.kind, v)}", style=theme.style(first.kind, v))
                    for v, n in counts
                )
                return joined(signs, " ")
            if len(set(values)) <= named and not self.is_heap(first):
                return self._group(cells, skip)
        elif not first.zone and len(filled) <= named:
            return self._group(cells, skip)
        if first.kind == "Number":
            return Phrase(f"{sum(cell.total for cell in filled):,}")
        size = Phrase(f"{len(values) + sum(n or 0 for n in unseen):,}")
        top = None if indexed or first.owner is not None else first.face_up
        return size if top is None else Phrase(size, ", top ", theme.one(first.kind, top))

    def by_store(self, cells: list[SceneCell]) -> list[list[SceneCell]]:
        """The cells grouped by store, in the rulebook's order."""
        groups: dict[int, list[SceneCell]] = {}
        for cell in cells:
            groups.setdefault(id(cell.store), []).append(cell)
        order = {id(store): n for n, store in enumerate(self.theme.description["stores"])}
        return [groups[store] for store in sorted(groups, key=order.__getitem__)]

    def _group(self, cells: list[SceneCell], skip: int) -> Phrase:
        if len(cells[0].index) == skip:
            return self.contents(cells[0])
        filled = [cell for cell in cells if not cell.is_blank]
        if filled and all(cell.unseen is None and not cell.values for cell in filled):
            return Phrase("secret", style=FAINT)
        entries = []
        for cell in filled:
            label = joined((self.theme.one(*pair) for pair in cell.index[skip:]), " ")
            is_set = cell.kind == "Flag" and cell.values == [True]
            entries.append(label if is_set else Phrase(label, ": ", self.contents(cell)))
        return joined(entries, "; ") if entries else Phrase("none", style=FAINT)
