"""Finds roles in any game: whatever sets a player apart when the first decision of play is due."""

from __future__ import annotations

from collections.abc import Iterator

from ...compile.python.code import Slots
from ...machine.engine import Engine
from ...machine.values import index_of, spoken
from ...model.expr import Store
from ...model.types import FLAG

Role = tuple[str, str]  # a trait, and its value if it has several
TURN_ORDER = "turn order"
MOST_VALUES = 16  # more than this is a starting square or a hand of cards, not a role


def role_name(role: Role) -> str:
    """Such as `captain` or `turn order: 1st`."""
    return ": ".join(filter(None, role))


def _ordinal(number: int) -> str:
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(number, 'th') }"


def turn_order(first: int, players: int) -> Iterator[tuple[int, Role]]:
    """Each seat with its place in turn order, clockwise from the player who acts first."""
    return (((first + n) % players, (TURN_ORDER, _ordinal(n + 1))) for n in range(players))


class Roles:
    """The stores that may give a role: those that name a player, and each player's own."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        stores = [s for s in engine.stores if not s.unlimited and s.type.kind.is_finite]
        self._offices = [
            store
            for store in stores
            if store.type.kind.is_player and not store.is_zone and not store.type.many
            if store.owner_position is None and store.cells <= MOST_VALUES
        ]
        self._holdings = [
            store
            for store in stores
            if len(store.indexes) == 1 and store.owner_position == 0
            if not store.type.kind.is_player and (store.is_zone or not store.type.many)
        ]

    def find(self, slots: Slots) -> Iterator[tuple[int, Role]]:
        """Each seat that has a role, with the role."""
        for store in self._offices:
            for cell in range(store.cells):
                if (seat := self._engine.contents(store, cell, slots)) is not None:
                    index = zip(store.indexes, index_of(store, cell), strict=True)
                    which = ", ".join(kind.members[value].title for kind, value in index)
                    yield seat, (spoken(store.name), which)
        for store in self._holdings:
            yield from self._holders(store, slots)

    def _holders(self, store: Store, slots: Slots) -> Iterator[tuple[int, Role]]:
        held = [self._engine.contents(store, seat, slots) for seat in range(store.cells)]
        if store.is_zone:
            if store.shape != "slot" and any(len(pieces) != 1 for pieces in held):
                return
            held = [pieces[0] if pieces else None for pieces in held]
        for seat, value in enumerate(held):
            if store.type.kind is FLAG.kind:
                if value:
                    yield seat, (spoken(store.name), "")
            elif value is not None:
                yield seat, (spoken(store.name), store.type.kind.members[value].title)
