"""The course of a traced game: what the winners and the others did, and what they had."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from operator import methodcaller
from typing import Literal, NamedTuple

from ...compile.python.code import Halted, Slots
from ...machine.engine import Engine
from ...machine.errors import GameFault
from ...machine.values import index_of, spoken
from ...model.expr import Store
from ...model.types import NUMBER
from .observer import Record
from .roles import Role
from .usage import Use

STEPS = 8  # equal parts of a game, at whose ends its quantities are read
_MOST_CELLS = 8  # of one store for one player; more is a board, not a resource
_MOST_SORTS = 8  # of pieces that are counted one by one; more is a deck of cards
Source = Literal["score", "measure", "number", "holding"]
Quantity = tuple[Source, str]
SCORE: Quantity = ("score", "score")


class Party(NamedTuple):
    """The winners of one game, or its other players, added up."""

    seats: tuple[int, ...]
    had: dict[Quantity, list[int]]  # at the start, and after each step
    offered: Counter[tuple[bool, Use]]  # by whether it was in the second half
    taken: Counter[tuple[bool, Use]]


class Course(NamedTuple):
    """One finished game."""

    winners: Party
    others: Party
    top_score: int
    roles: frozenset[tuple[int, Role]]


class _Meter(NamedTuple):
    slots: list[list[int]]  # by seat
    size: Callable[..., int]  # of what a slot holds


def _cells(store: Store, engine: Engine) -> Iterator[tuple[str, list[list[int]]]]:
    """A name for each quantity in a store, and the slots that hold it for each seat."""
    players, owner = engine.rules.players, store.owner_position
    found: dict[str, list[list[int]]] = {}
    for cell in range(store.cells):
        index = index_of(store, cell)
        parts = [
            kind.members[value].title
            for at, (kind, value) in enumerate(zip(store.indexes, index, strict=True))
            if at != owner
        ]
        name = spoken(store.label) + f" ({', '.join(parts)})" * bool(parts)
        seats = found.setdefault(name, [[] for _ in range(players)])
        for seat in range(players) if owner is None else [index[owner]]:
            seats[seat] += engine.addresses(store, cell)
    yield from found.items()


def _meters(store: Store, engine: Engine) -> Iterator[tuple[Quantity, _Meter]]:
    """A number; or a zone's count, and the count of each piece that is one of many alike."""
    kind, stock = store.type.kind, engine.stock.get(store.type.kind)
    sorts = range(len(kind.members) if 1 < len(kind.members) <= _MOST_SORTS else 0)
    for name, slots in _cells(store, engine):
        if not store.is_zone:
            yield ("number", name), _Meter(slots, int)
            continue
        yield ("holding", name), _Meter(slots, len)
        for piece in (piece for piece in sorts if stock is None or stock[piece] > 1):
            meter = _Meter(slots, methodcaller("count", piece))
            yield ("holding", f"{name}: {kind.members[piece].title}"), meter


def _is_resource(store: Store, players: int) -> bool:
    if store.quiet or store.unlimited or store.is_clock or store.is_dice or store.shape == "slot":
        return False
    most = _MOST_CELLS * (1 if store.owner_position is None else players)
    return store.cells <= most and (store.is_zone or store.type == NUMBER)


class CourseReader:
    """Reads the traced games of one rulebook."""

    def __init__(self, engine: Engine, has_score: bool) -> None:
        self._engine, self._seats = engine, range(engine.rules.players)
        self._score = engine.program.named["score"] if has_score else None
        self._own: dict[Quantity, _Meter] = {}
        self._shared: dict[Quantity, _Meter] = {}
        for store in engine.stores:
            if _is_resource(store, engine.rules.players):
                table = self._shared if store.owner_position is None else self._own
                table.update(_meters(store, engine))

    def _values(self, slots: Slots, is_one_side: bool) -> dict[Quantity, Sequence[int]]:
        """Each quantity by seat. A score or a measure need only make sense at the end."""
        found: dict[Quantity, Sequence[int]] = {}
        if score := self._score:
            with suppress(Halted):
                scratch = slots[:]
                found[SCORE] = [self._engine.call(score, scratch, seat) for seat in self._seats]
        if self._engine.rules.playbook.measures:
            with suppress(GameFault):
                for label, values in self._engine.playbook.measures(slots).items():
                    found["measure", label] = values
        meters = self._own | self._shared if is_one_side else self._own
        for quantity, (seats, size) in meters.items():
            found[quantity] = [sum([size(slots[at]) for at in each]) for each in seats]
        return found

    def read(self, record: Record, is_one_side: bool) -> Course:
        """What is shared counts only where all play on one side."""
        assert record.result
        length, moments = record.decisions, [moment for moment, _ in record.snapshots]
        nearest = [
            min(range(len(moments)), key=lambda at: abs(moments[at] * STEPS - step * length))
            for step in range(STEPS)
        ] + [len(moments) - 1]
        read = {at: self._values(record.snapshots[at][1], is_one_side) for at in set(nearest)}
        known = [q for q in read[nearest[0]] if all(q in values for values in read.values())]

        def party(seats: tuple[int, ...]) -> Party:
            offered, taken = (
                Counter([(2 * at >= length, use) for at, seat, use in log if seat in seats])
                for log in (record.offers, record.takings)
            )
            had = {q: [sum([read[at][q][seat] for seat in seats]) for at in nearest] for q in known}
            return Party(seats, had, offered, taken)

        winners = tuple(record.result.winners)
        others = tuple(seat for seat in self._seats if seat not in winners)
        top = max(record.result.scores)
        return Course(party(winners), party(others), top, frozenset(record.roles))
