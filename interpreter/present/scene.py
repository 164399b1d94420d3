"""A view's zones and variables, each matched with its declaration and sorted by where it shows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ..base.text import counted
from ..machine.data import CellData, Item, StoreData, ViewData, ZoneData, items_of
from ..model.expr import StoreDisplay
from .changes import Change, Key, changes_since
from .faces import SUITS
from .grouping import arranged
from .phrase import FAINT, Phrase, joined
from .theme import Theme, clock_face, label_of

_HEAP = 24  # different pieces
_HANDFUL = 9  # pieces
# Whole words only: neither `unspent` nor `ballot_box` is out of play.
_SPENT = re.compile(
    r"(^|_)(discard[a-z]*|spent|archive[sd]?|finished|defeated)(?![a-z])"
    r"|^(the_|game_)?box$|^old_|^used(?![a-z])"
)
_AHEAD = re.compile(
    r"(^|_)(head(ing|ed)?|(in|out)?bound|towards?|next|facing|course|destination)(_|$)"
)
_BEHIND = re.compile(r"(^|_)(from|last|previous|behind|astern|wake)(_|$)")
_MARKET = re.compile(r"(^|_)(market|shop)(_|$)")
_NO_CHANGE, _NONE = Change(), Phrase("none", style=FAINT)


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
    def label(self) -> str:
        """What players know it as."""
        return label_of(self.store)

    @property
    def display(self) -> StoreDisplay:
        """What the rulebook says of how it is shown."""
        return self.store.get("display", {})

    @property
    def is_in_the_middle(self) -> bool:
        """Whether it is a player's one card on the table, as in a trick."""
        return self.owner is not None and self.store["shape"] == "slot" and "under" in self.display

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
        """Whether its pieces are only `counted`, or its name says that they are out of play."""
        return self.display.get("counted", bool(self.zone and _SPENT.search(self.name)))

    @property
    def bearing(self) -> int:
        """1 if it says where something is going, and -1 if where it came from."""
        guess = -1 if _BEHIND.search(self.name) else 1 if _AHEAD.search(self.name) else 0
        return self.display.get("bearing", guess)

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

    def state_of(self, kind: str, value: Item) -> Phrase:
        """A numbered copy's own variables, as in `damage 1, tired`."""
        return joined(
            Phrase(cell.label)
            if cell.kind == "Flag" and cell.values == [True]
            else Phrase(cell.label, " ", self.contents(cell))
            for cell in self._of_copy.get((kind, value), ())
            if not cell.is_blank or (cell.kind == "Number" and cell.store["initial"])
        )

    def piece(self, kind: str, value: Item) -> Phrase:
        """A value, with its own state if it is a numbered copy: `Goblin #2 (damage 1, tired)`."""
        title, state = self.theme.one(kind, value), self.state_of(kind, value)
        return Phrase(title, " (", state, ")") if state else title

    def named(self, kind: str, value: Item) -> Phrase:
        """A value as the table shows it: a playing card by its face, and the viewer as "you"."""
        theme = self.theme
        if kind == "Player" and value is not None and value == theme.me:
            return Phrase(("you", theme.style(kind, value)))
        if (face := theme.face(kind, value)) and kind in self._piece_kinds:
            face = face if face[-1] in SUITS.values() else f"[{face}]"
            return Phrase((face, f"bold {theme.style(kind, value)}"))
        return theme.one(kind, value)

    @cached_property
    def _piece_kinds(self) -> set[str]:
        return {cell.kind for cell in self.cells if cell.zone}

    @cached_property
    def _changes(self) -> dict[Key, Change]:
        return changes_since(self.view["events"], self.theme.me)

    def change_of(self, cell: SceneCell) -> Change:
        """What has come of a cell since the viewer's last move."""
        return self._changes.get((cell.name, tuple(value for _, value in cell.index)), _NO_CHANGE)

    def is_changed(self, cell: SceneCell) -> bool:
        """Whether it differs from what it was at the viewer's last move."""
        change = self.change_of(cell)
        if cell.zone:
            return not cell.store["unlimited"] and bool(
                change.growth or any(change.gained.values())
            )
        return change.was_set and (change.old is None or items_of(change.old) != cell.values)

    def is_piece_changed(self, kind: str, value: Item) -> bool:
        """Whether a numbered copy's own variables have changed."""
        return any(map(self.is_changed, self._of_copy.get((kind, value), ())))

    def changed_places(self, kinds: Collection[str]) -> set[str]:
        """The places of these kinds where something has come, gone or changed."""
        found, listed = set[Item](), {}
        for cell in self.cells:
            listed[cell.name, tuple(value for _, value in cell.index)] = cell
        for key, change in self._changes.items():
            known = listed.get(key)
            for store in self._stores.get(key[0], ()):
                if store["quiet"] or len(store["indexes"]) != len(key[1]):
                    continue
                if known and (known.store is not store or not self.is_changed(known)):
                    continue
                pairs = zip(store["indexes"], key[1], strict=True)
                found |= {value for kind, value in pairs if kind in kinds}
                is_marker = known and change.was_set and not store["list"] and not known.bearing
                if known and is_marker and store["kind"] in kinds:
                    found |= set(known.values)
        return {str(place) for place in found}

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

    def has_state(self, cell: SceneCell) -> bool:
        """Whether it holds numbered copies that are in play."""
        in_play = cell.values if cell.zone and not cell.is_spent else ()
        return any(self._is_copy(cell.kind, value) for value in in_play)

    def is_deduced(self, cell: SceneCell) -> bool:
        """Whether nobody sees it, so that what the seat knows of it is from memory."""
        return cell.store["visibility"] == "hidden" and self.theme.me is not None

    def is_market(self, cell: SceneCell) -> bool:
        """Whether it is a common pile of cards for sale, with several copies of each."""
        start = items_of(cell.store["initial"])
        if cell.owner is not None or cell.is_spent or cell.store["visibility"] != "public":
            return False
        is_priced = self.theme.price_name(cell.kind) or _MARKET.search(cell.name)
        is_stocked = cell.store["shape"] == "pile" and len(start) > len(set(start))
        return bool(is_priced) and is_stocked and len(set(start)) <= 2 * _HEAP

    def is_heap(self, cell: SceneCell) -> bool:
        """Whether it is shown as a count, and not piece by piece."""
        if self.exhaustive or not cell.values or not (cell.zone or cell.store["list"]):
            return False
        if "counted" in cell.display:
            return cell.display["counted"]
        if not cell.zone or self.is_market(cell):
            return False
        if cell.store["shape"] == "deck" and cell.store["visibility"] == "hidden":
            return self.theme.me is not None or cell.owner is None
        theme, different = self.theme, len(set(cell.values))
        if theme.is_token(cell.kind) or theme.is_die(cell.kind) or different == 1:
            return False
        if cell.is_spent:
            return len(cell.values) > 2
        if self.is_deduced(cell):
            return len(cell.values) > _HANDFUL and not theme.has_faces(cell.kind) or different > 13
        return cell.owner is None and different > _HEAP and not self.has_state(cell)

    def _several(self, cell: SceneCell, values: list[Item]) -> Phrase:
        theme, kind = self.theme, cell.kind
        if self.has_state(cell):
            return joined(self.piece(kind, value) for value in values)
        if theme.has_faces(kind) and kind in self._piece_kinds and values:
            if len(values) > 2 * len(set(values)) and len(values) > _HANDFUL:
                counts = Counter(values).items()
                return joined((Phrase(f"{n}×", self.named(kind, v)) for v, n in counts), " ")
            fanned = values[::-1] if cell.store["shape"] == "deck" else values
            return joined((self.named(kind, value) for value in fanned), " ")
        if kind == "Player" and values:
            return joined(self.named(kind, value) for value in values)
        values = [theme.plain(kind, value) for value in values] if cell.zone else values
        return theme.several(kind, values, ordered=not cell.zone)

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
            return self.named(cell.kind, cell.values[0]) if cell.values else _NONE
        if self.is_heap(cell):
            size = cell.zone["size"] if cell.zone else len(cell.values)
            if size is None:
                return Phrase("secret", style=FAINT)
            top = cell.zone["top"][0] if cell.zone and cell.zone["top"] and unseen != 0 else None
            top = cell.face_up or top
            count = Phrase(counted(size, "card") if cell.store["shape"] == "deck" else f"{size:,}")
            return count if top is None else Phrase(count, ", top ", self.named(cell.kind, top))
        owners = {theme.owner(cell.kind, value) for value in set(cell.values)}
        if cell.owner is not None and owners == {cell.owner}:
            known = Phrase(f"{len(cell.values)} ", theme.sign("Player", cell.owner))
        else:
            groups = [
                Phrase(title, ": " if title else "", self._several(cell, values))
                for title, values in arranged(theme, cell.store, cell.values)
            ]
            known = joined(groups, "; ") or _NONE
        if unseen == 0:
            return known
        rest = Phrase("secret" if unseen is None else f"{unseen} unseen", style=FAINT)
        return Phrase(known, " + ", rest) if cell.values else rest

    def rows(self, cells: list[SceneCell], skip: int = 0) -> list[tuple[str, Phrase]]:
        """A label and contents for each store. `skip` leaves out that many leading indexes."""
        return [(group[0].label, self.in_full(group, skip)) for group in self.by_store(cells)]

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
        indexed = len(first.index) > skip
        if not values and (None in unseen or (first.store["shape"] == "slot" and not indexed)):
            return Phrase("?", style=FAINT)
        if first.store["unlimited"] or not (first.zone or indexed or first.store["list"]):
            return self.contents(first)
        is_open = values and not any(map(self.is_heap, filled))
        is_small = theme.is_die(first.kind) or theme.has_faces(first.kind)
        if is_open and is_small and len(values) <= max(named, 1) + 2 * bool(named):
            if named or not (indexed or any(unseen)):
                return self.in_full(cells, skip)
        elif is_open and named and any(map(self.has_state, filled)):
            return self.in_full(cells, skip)
        elif is_open and not is_small and first.kind not in ("Number", "Flag") and not any(unseen):
            is_marker = theme.is_token(first.kind) or theme.owner(first.kind, values[0]) is not None
            if not indexed and is_marker and named <= 4:
                counts = Counter(values).items()
                signs = (
                    Phrase(f"{n}{theme.mark(first.kind, v)}", style=theme.style(first.kind, v))
                    for v, n in counts
                )
                return joined(signs, " ")
            is_one = first.store["shape"] == "slot" and not indexed
            if is_one or (len(set(values)) <= named and not first.is_spent):
                return self.in_full(cells, skip)
        elif not first.zone and is_open and len(filled) <= named:
            return self.in_full(cells, skip)
        if first.kind == "Number":
            return Phrase(f"{sum(cell.total for cell in filled):,}")
        size = Phrase(f"{len(values) + sum(n or 0 for n in unseen):,}")
        top = None if indexed or first.owner is not None else first.face_up
        return size if top is None else Phrase(size, ", top ", self.named(first.kind, top))

    def by_store(self, cells: list[SceneCell]) -> list[list[SceneCell]]:
        """The cells grouped by store, in the rulebook's order."""
        groups: dict[int, list[SceneCell]] = {}
        for cell in cells:
            groups.setdefault(id(cell.store), []).append(cell)
        order = {id(store): n for n, store in enumerate(self.theme.description["stores"])}
        return [groups[store] for store in sorted(groups, key=order.__getitem__)]

    def in_full(self, cells: list[SceneCell], skip: int) -> Phrase:
        """One store in words."""
        if len(cells[0].index) == skip:
            return self.contents(cells[0])
        filled = [cell for cell in cells if not cell.is_blank]
        if filled and all(cell.unseen is None and not cell.values for cell in filled):
            return Phrase("secret", style=FAINT)
        entries = []
        for cell in filled:
            label = joined((self.named(*pair) for pair in cell.index[skip:]), " ")
            is_set = cell.kind == "Flag" and cell.values == [True]
            entries.append(label if is_set else Phrase(label, ": ", self.contents(cell)))
        return joined(entries, "; ") if entries else _NONE
