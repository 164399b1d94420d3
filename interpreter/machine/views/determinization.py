"""Takes a seat's unknowns out of a state, and deals them afresh from its memory alone."""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from ...compile.python.code import Slots
from ...model.expr import Store
from ...model.types import Datum, Kind
from ..engine import Engine
from .knowledge import Knowledge
from .zone_knowledge import ZoneKnowledge, mask_of

DEALS = 30  # tries at a deal that fits what is known of each zone, before any deal will do


@dataclass
class Gap:
    """A zone that the seat cannot see."""

    store: Store
    cell: int
    knowledge: ZoneKnowledge
    count: int | None  # of pieces not accounted for; None if the zone is screened


@dataclass
class Unseen:
    """A state's slots with every unknown replaced by a stand-in, and a list of those unknowns."""

    slots: Slots
    zones: dict[tuple[Store, int], Gap] = field(default_factory=dict)
    variables: list[tuple[Store, int]] = field(default_factory=list)


def _lay(engine: Engine, slots: Slots, gap: Gap, dealt: list[int]) -> None:
    """Fills a zone with its known pieces, and with `dealt` in place of the unknown ones."""
    knowledge, addresses = gap.knowledge, engine.addresses(gap.store, gap.cell)
    if gap.store.shape == "deck":
        for at, row in ((addresses[0], knowledge.top), (addresses[2], knowledge.bottom)):
            slots[at] = tuple(dealt.pop() if piece is None else piece for piece in row)
    slots[addresses[len(addresses) // 2]] = tuple(sorted([*knowledge.known, *dealt]))


def hide(engine: Engine, true: Slots, live: list[int], knowledge: Knowledge) -> Unseen:
    """Keeps the stores that the seat sees or remembers, and the locals in the slots `live`."""
    program = engine.program
    slots = true[: program.first_local] + engine.fresh_slots()[program.first_local :]
    for at in live:
        slots[at] = true[at]
    slots[engine.steps] = slots[engine.work] = 0
    unseen = Unseen(slots)
    for store in engine.veiled:
        for cell in range(store.cells):
            if store.internal:
                slots[program.base[store] + cell] = store.initial
            else:
                _hide_cell(engine, unseen, store, cell, knowledge)
    return unseen


def _hide_cell(
    engine: Engine, unseen: Unseen, store: Store, cell: int, knowledge: Knowledge
) -> None:
    slots = unseen.slots
    sees = engine.sees(knowledge.seat, store, cell, engine.viewers(store, cell, slots))
    if sees and store.shape != "deck":
        return
    if not store.is_zone:
        remembered = knowledge.value(store, cell)
        slots[engine.program.base[store] + cell] = remembered[0] if remembered else store.initial
        unseen.variables += [] if remembered else [(store, cell)]
        return
    known, pieces = knowledge.zone(store, cell), engine.contents(store, cell, slots)
    if sees and known.certain != pieces:
        known = ZoneKnowledge(pieces, size=len(pieces), is_stacked=known.has_order)
    count = len(pieces) - len(known.certain)
    gap = Gap(store, cell, known, None if store.screened and known.possible else count)
    unseen.zones[store, cell] = gap
    _lay(engine, slots, gap, [0] * (gap.count or 0))


def _missing_pieces(engine: Engine, unseen: Unseen, kind: Kind) -> list[int] | None:
    """The pieces that must be somewhere out of sight; None if a bank makes that unknowable."""
    if (stock := engine.stock[kind]) is None:
        return None
    placed: list[int] = []
    for store in (s for s in engine.stores if s.is_zone and s.type.kind is kind):
        for cell in range(store.cells):
            gap = unseen.zones.get((store, cell))
            placed += gap.knowledge.certain if gap else engine.contents(store, cell, unseen.slots)
    return sorted((stock - Counter(placed)).elements())


class Dealer:
    """Deals worlds that agree with what a seat remembers of each zone, and with nothing else."""

    def __init__(self, engine: Engine, unseen: Unseen) -> None:
        self.engine, self.unseen = engine, unseen
        self.gaps: dict[Kind, list[Gap]] = {}
        for gap in unseen.zones.values():
            if gap.count != 0:
                self.gaps.setdefault(gap.store.type.kind, []).append(gap)
        self.pools = {kind: _missing_pieces(engine, unseen, kind) for kind in self.gaps}
        for kind, gaps in self.gaps.items():
            # Zones with the fewest possible pieces are dealt first. Screened ones take the rest.
            pool = mask_of(self.pools[kind] or kind.values)
            gaps.sort(
                key=lambda gap: (gap.count is None, (gap.knowledge.possible & pool).bit_count())
            )

    @property
    def is_certain(self) -> bool:
        """Whether there is only one way to deal, which is then the truth."""
        decks = (gap.knowledge for gap in self.unseen.zones.values() if gap.store.shape == "deck")
        return not (
            self.unseen.variables
            or any(len(gaps) > 1 or self.pools[kind] is None for kind, gaps in self.gaps.items())
            or any(deck.is_stacked or None in deck.top + deck.bottom for deck in decks)
        )

    def deal(self, rng: random.Random) -> Slots:
        """Whole slots, with every unknown piece and variable filled in at random."""
        slots = self.unseen.slots[:]
        for kind, gaps in self.gaps.items():
            pool = self.pools[kind]
            if pool is None:
                hands = _from_bank(gaps, self.engine.supply(kind), rng)
            else:
                hands = _from_pool(gaps, pool, rng)
            for gap, hand in zip(gaps, hands, strict=True):
                _lay(self.engine, slots, gap, hand)
        for store, cell in self.unseen.variables:
            slots[self.engine.program.base[store] + cell] = _any_value(store, rng)
        return slots


def _any_value(store: Store, rng: random.Random) -> Datum:
    values = store.type.kind.pieces
    count = store.bounds[1] - store.bounds[0] + 1 if store.bounds else len(values)
    place = rng.randrange(count + store.type.optional)
    return None if place == count else store.bounds[0] + place if store.bounds else values[place]


def _from_bank(gaps: list[Gap], supply: tuple[int, ...], rng: random.Random) -> list[list[int]]:
    hands = []
    for gap in gaps:
        allowed = [piece for piece in supply if gap.knowledge.possible >> piece & 1] or supply
        room = 1 - len(gap.knowledge.known) if gap.store.shape == "slot" else len(allowed)
        hands.append(
            rng.choices(allowed, k=rng.randint(0, room) if gap.count is None else gap.count)
        )
    return hands


def _from_pool(gaps: list[Gap], pool: list[int], rng: random.Random) -> list[list[int]]:
    for attempt in range(DEALS + 1):
        masks = [gap.knowledge.possible if attempt < DEALS else -1 for gap in gaps]
        if hands := _try_deal(gaps, masks, rng.sample(pool, len(pool)), rng):
            return hands
    raise AssertionError("the unseen pieces do not fit the unseen zones")


def _try_deal(
    gaps: list[Gap], masks: list[int], left: list[int], rng: random.Random
) -> list[list[int]] | None:
    hands: list[list[int]] = [[] for _ in gaps]
    for place, gap in enumerate(gaps):
        if gap.count is None:
            break
        later = reduce(or_, masks[place + 1 :], 0)
        # Pieces that no later zone can hold have to go here.
        fitting = sorted((x for x in left if masks[place] >> x & 1), key=lambda x: later >> x & 1)  # noqa: B023
        if len(fitting) < gap.count:
            return None
        hands[place] = rng.sample(fitting[: gap.count], gap.count)
        for piece in hands[place]:
            left.remove(piece)
        rng.shuffle(left)
    for piece in left:
        homes = [
            hand
            for gap, mask, hand in zip(gaps, masks, hands, strict=True)
            if gap.count is None and mask >> piece & 1
            if gap.store.shape != "slot" or not (hand or gap.knowledge.known)
        ]
        if not homes:
            return None
        rng.choice(homes).append(piece)
    return hands
