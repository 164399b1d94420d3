"""Finds roles in any game: whatever sets a player apart when the first decision of play is due."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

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


class _Holding(NamedTuple):
    """A store that each player has. The slots are the first seat's, and the others' follow."""

    slots: list[int]
    is_zone: bool
    needs_one: bool  # it is a role only if everyone holds exactly one piece
    roles: list[Role | None]  # by value


def _holding(store: Store, engine: Engine) -> _Holding:
    name, kind = spoken(store.name), store.type.kind
    roles: list[Role | None] = [None, (name, "")]
    if kind is not FLAG.kind:
        roles = [(name, member.title) for member in kind.members]
    needs_one = store.is_zone and store.shape != "slot"
    return _Holding(engine.addresses(store, 0), store.is_zone, needs_one, roles)


def _office(store: Store, cell: int) -> Role:
    index = zip(store.indexes, index_of(store, cell), strict=True)
    return spoken(store.name), ", ".join(kind.members[value].title for kind, value in index)


class Roles:
    """The stores that may give a role: those that name a player, and each player's own."""

    def __init__(self, engine: Engine) -> None:
        stores = [s for s in engine.stores if not s.unlimited and s.type.kind.is_finite]
        self.offices = [
            (engine.program.base[store] + cell, _office(store, cell))
            for store in stores
            if store.type.kind.is_player and not store.is_zone and not store.type.many
            if store.owner_position is None and store.cells <= MOST_VALUES
            for cell in range(store.cells)
        ]
        self.holdings = [
            _holding(store, engine)
            for store in stores
            if len(store.indexes) == 1 and store.owner_position == 0
            if not store.type.kind.is_player and (store.is_zone or not store.type.many)
        ]
        self._seats = range(engine.rules.players)

    def find(self, slots: Slots) -> Iterator[tuple[int, Role]]:
        """Each seat that has a role, with the role."""
        yield from ((slots[at], role) for at, role in self.offices if slots[at] is not None)
        for starts, is_zone, needs_one, roles in self.holdings:
            cells = ([slots[at + seat] for at in starts] for seat in self._seats)
            held = [list(chain(*parts)) if is_zone else parts for parts in cells]
            if not needs_one or all(len(pieces) == 1 for pieces in held):
                for seat, values in enumerate(held):
                    if values and values[0] is not None and (role := roles[values[0]]):
                        yield seat, role
