"""The cards and actions whose worth can be measured, and how players choose among them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from ...compile import ir
from ...machine.engine import Engine
from ...model import tree
from ...model.expr import Call, Get, Store, descend, free_locals
from ...model.types import NUMBER, Kind, Member
from .observer import Record
from .usage import Usage, Use

# What a traced game says of a subject, counted over its players or its decisions.
Sign = Literal["contests", "preferred", "starts with", "comes by"]
Signs = Counter[tuple[str, Sign]]
_PRICES = {"cost", "price"}


@dataclass(frozen=True, eq=False)
class Subject:
    """A card that players can choose to take or to play, or an action."""

    name: str  # as in the rules
    title: str
    kind: str  # empty for an action
    uses: frozenset[Use]
    cost: int | None = None
    is_taken: bool = False  # from a shared zone, and not played from one's own

    @property
    def key(self) -> str:
        """Unlike a name, it differs between a card and an action."""
        return f"{self.kind}.{self.name}"


def _zones_read(function: ir.Function, kind: Kind) -> set[Store]:
    found, functions = set(), [function]
    for each in functions:
        for step in ir.instructions_in(each.code):
            for part in (part for expr in ir.expressions_of(step) for part in descend(expr)):
                if isinstance(part, Get) and part.store.is_zone and part.store.type.kind is kind:
                    found.add(part.store)
                elif isinstance(part, Call) and isinstance(part.routine, ir.Function):
                    functions += [part.routine] * (part.routine not in functions)
    return found


def _cost(member: Member, kind: Kind) -> int | None:
    names = (name for name, holds in kind.attributes.items() if holds == NUMBER)
    name = next((name for name in names if _PRICES & {*name.split("_")}), "")
    return cost if isinstance(cost := member.attributes.get(name), int) else None


def _is_gained(action: ir.Action, pick: ir.Pick) -> bool:
    """For a choice among all of a kind, which may only name a place or a bet."""
    kind, steps = pick.local.type.kind, tree.statements_in(action.written.body)
    moved = (step.pieces for step in steps if isinstance(step, tree.Move) and step.pieces)
    is_moved = any(pick.written.local in free_locals(pieces) for pieces in moved)
    return is_moved or any(_cost(member, kind) is not None for member in kind.members)


def _ways(usage: Usage) -> Iterator[tuple[Kind, str, int]]:
    """Each labelled choice of a card, ranked by how well it stands for having that card.

    Taking it from a shared zone is best, and then playing it from one's hand. A card that must be
    played, as in a trick, cannot be done without.
    """
    for site, entries in usage.entries.items():
        assert isinstance(site, ir.Question)
        for entry, cards in ((each, cards) for each in entries for cards in each.cards):
            pick = entry.action.picks[cards.place]
            zones = _zones_read(pick.options, kind := pick.local.type.kind)
            is_optional = site.may_pass or site.otherwise is not None or len(site.actions) > 1
            is_shared = any(zone.owner_position is None for zone in zones)
            if is_shared or (not zones and _is_gained(entry.action, pick)):
                yield kind, cards.uses[0][0], 2
            elif is_optional and entry.use and any(zone.visibility != "public" for zone in zones):
                yield kind, cards.uses[0][0], 1


def _cards(usage: Usage) -> Iterator[Subject]:
    ways = defaultdict[Kind, dict[str, int]](dict)
    for kind, label, rank in _ways(usage):
        ways[kind][label] = max(rank, ways[kind].get(label, 0))
    for kind, ranks in ways.items():
        is_taken = max(ranks.values()) == 2
        labels = [label for label, rank in ranks.items() if rank == 2] or list(ranks)[:1]
        for member in kind.members:
            if member.original is None and not member.removed:
                uses = frozenset((label, member.title) for label in labels)
                yield Subject(
                    member.name, member.title, kind.name, uses, _cost(member, kind), is_taken
                )


def _actions(usage: Usage) -> Iterator[Subject]:
    named = {e.use: e.action.written.name for each in usage.entries.values() for e in each}
    for use in sorted(usage.actions):
        yield Subject(named[use] or "", use[0], "", frozenset([use]))


def _key_of(kind: Kind, piece: int) -> str:
    return f"{kind.name}.{kind.members[kind.plain(piece)].name}"


def is_rival(subject: Subject, other: Subject) -> bool:
    """Where there are prices, only a clearly dearer card: to beat a cheaper one says nothing."""
    if subject is other or subject.kind != other.kind:
        return False
    if subject.cost is None or other.cost is None:
        return True
    return other.cost >= subject.cost + 2 and 3 * other.cost >= 4 * subject.cost


class Subjects:
    """All those of one game."""

    def __init__(self, usage: Usage, engine: Engine) -> None:
        self._engine, self.all = engine, [*_cards(usage), *_actions(usage)]
        self._of = {use: subject for subject in self.all for use in subject.uses}
        kinds = {subject.kind for subject in self.all}
        zones = (store for store in engine.stores if store.is_zone and not store.unlimited)
        self._owned = [
            z for z in zones if z.owner_position is not None and z.type.kind.name in kinds
        ]

    def signs(self, record: Record) -> Signs:
        """Reads a traced game."""
        return self._contests(record) + self._holdings(record)

    def _contests(self, record: Record) -> Signs:
        """A contest is a decision that offered it beside a rival, in which something was taken.

        A card with a price counts only until the player has one, since the first is the best, and
        only if it or a rival was taken: to buy another cheap card says nothing.
        """
        found, had, of = Signs(), set[tuple[int, Subject]](), self._of
        taken = defaultdict[tuple[int, int], set[Subject]](set)
        for decision, seat, use in record.takings:
            taken[decision, seat].update([of[use]] if use in of else ())
        for (decision, seat), offers in groupby(record.offers, lambda offer: offer[:2]):
            if not (chosen := taken.get((decision, seat))):
                continue
            offered, kinds = {of[use] for *_, use in offers if use in of}, {s.kind for s in chosen}
            for subject in offered:
                is_open = subject.kind in kinds and (seat, subject) not in had
                rivals = {other for other in offered if is_open and is_rival(subject, other)}
                if rivals and (subject.cost is None or chosen & {subject, *rivals}):
                    found[subject.key, "contests"] += 1
                    found[subject.key, "preferred"] += subject in chosen
            had |= {(seat, subject) for subject in chosen if subject.cost is not None}
        return found

    def _holdings(self, record: Record) -> Signs:
        held = [
            {
                _key_of(zone.type.kind, piece)
                for zone in self._owned
                for cell in range(zone.cells)
                for piece in set(self._engine.contents(zone, cell, slots))
            }
            for _, slots in (*record.snapshots[:1], *record.snapshots[1::3], *record.snapshots[-1:])
        ]
        found = Signs((key, "starts with") for first in held[:1] for key in first)
        return found + Signs((key, "comes by") for key in set[str]().union(*held))
