"""Which pieces belong together, on the table and among the options of a choice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..machine.data import Item, StoreData
from .phrase import Phrase
from .theme import Theme, spoken

if TYPE_CHECKING:
    from .scene import Scene


class Grouped(NamedTuple):
    """Some pieces under one title, which is empty if there is only the one group."""

    title: Phrase
    items: list[Item]


def arranged(theme: Theme, store: StoreData, items: Sequence[Item]) -> list[Grouped]:
    """A store's pieces, `sorted by` and `grouped by` the attributes that it names."""
    display, kind = store.get("display", {}), store["kind"]
    if order := display.get("sorted_by"):
        items = sorted(items, key=lambda item: theme.rank(kind, item, order))
    if not (by := display.get("grouped_by")):
        return [Grouped(Phrase(), list(items))]
    groups: dict[Item, list[Item]] = {}
    for item in sorted(items, key=lambda item: theme.rank(kind, item, by)):
        groups.setdefault(theme.attribute(kind, item, by), []).append(item)
    holds = theme.kinds[kind]["attributes"][by]
    return [Grouped(_title(theme, by, holds, value), found) for value, found in groups.items()]


def _title(theme: Theme, attribute: str, holds: str, value: Item) -> Phrase:
    if holds == "Flag":
        return Phrase("" if value else "not ", spoken(attribute))
    return Phrase(f"{spoken(attribute)} " * (holds == "Number"), theme.one(holds, value))


def option_groups(scene: Scene, kind: str, options: Sequence[Item]) -> list[Grouped]:
    """Options as they lie on the table: by holder, such as a district, or as their zone is grouped.

    Options that fall into no groups make one group without a title.
    """
    theme, wanted = scene.theme, set(options)
    zones = [cell for cell in scene.cells if cell.kind == kind and cell.zone]
    holders: dict[Item, set[tuple[str, Item]]] = {option: set() for option in options}
    for cell in zones:
        for value in wanted.intersection(cell.values) if cell.store["is_field"] else ():
            holders[value].add(cell.index[0])
    if all(len(found) == 1 for found in holders.values()):
        groups: dict[tuple[str, Item], list[Item]] = {}
        for option, (holder,) in holders.items():
            groups.setdefault(holder, []).append(option)
        if 1 < len(groups) < len(wanted):
            order = dict.fromkeys(cell.index[0] for cell in zones if cell.index)
            return [Grouped(theme.one(*each), groups[each]) for each in order if each in groups]
    for cell in zones:
        if "grouped_by" in cell.store.get("display", {}) and wanted <= set(cell.values):
            return arranged(theme, cell.store, options)
    return [Grouped(Phrase(), list(options))]
