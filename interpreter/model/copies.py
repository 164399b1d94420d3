"""Pieces with their own state: what `each copy of KIND has:` adds to a kind.

Pieces are plain members of their kind, and so cannot be told apart, until they are laid face up.
Each is then exchanged for a numbered copy, a further member that indexes the state, and it is
exchanged back when it leaves. So no number ever lies in a deck or a secret zone.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from ..base.source import Span
from .expr import (
    NOTHING,
    ONE,
    YES,
    Call,
    Cond,
    Const,
    ConstantTable,
    Expr,
    Get,
    Let,
    Local,
    Lookup,
    Loop,
    Store,
    is_empty,
    op,
)
from .tree import Arm, Assign, For, If, Pick, Return, Routine
from .types import Kind, Type


@dataclass(eq=False)
class CopyState:
    """The state that each face-up copy of a kind has, and the expressions that compare copies."""

    kind: Kind
    span: Span
    # The numbered copies that are free, and the plain pieces that the others stand for. With it,
    # pieces are conserved just as in any other game.
    spares: Store
    originals: ConstantTable  # for each member, the plain piece
    variables: list[Store] = field(default_factory=list)
    picks: dict[Pick, list[Local]] = field(default_factory=dict)  # with the pieces named there
    _finder: Routine | None = None

    def plain(self, piece: Expr, optional: bool = False) -> Expr:
        """The piece without its number."""
        if isinstance(piece, Const):
            return piece
        if not optional:
            return Lookup(self.originals, piece)
        held = Local("piece", Type(self.kind, optional=True))
        return Let(held, piece, Cond(op("equal", held, NOTHING), NOTHING, self.plain(held)))

    def all_plain(self, pieces: Expr) -> Expr:
        """A list of pieces without their numbers."""
        piece = Local("piece", Type(self.kind))
        return Loop("list", piece, pieces, YES, self.plain(piece), self.span)

    def is_plain(self, piece: Expr) -> Expr:
        """The test that a piece has no number."""
        return op("equal", self.plain(piece), piece)

    def same(self, first: Expr, second: Expr, optional: bool = False) -> Expr:
        """The test that two are the same piece. A plain piece is the same as any of its copies."""
        if isinstance(first, Const) or isinstance(second, Const):
            return op("equal", self.plain(first, optional), self.plain(second, optional))
        a, b = (Local("piece", Type(self.kind, optional=optional)) for _ in range(2))
        either = op(
            "or", op("equal", self.plain(a, optional), b), op("equal", a, self.plain(b, optional))
        )
        return Let(a, first, Let(b, second, op("or", op("equal", a, b), either)))

    def found(self, wanted: Expr, among: Expr) -> Expr:
        """`wanted`, each piece replaced by one of `among` that is the same, while they last."""
        self._finder = self._finder or self._find()
        return Call(self._finder, (wanted, among), self.span)

    def _find(self) -> Routine:
        span, one = self.span, Type(self.kind)
        wanted, among, fits = (Local(name, one.listed) for name in ("wanted", "among", "fits"))
        exact, left, found = (Local(n, one.listed, True) for n in ("exact", "left", "found"))
        piece, other, taken = Local("piece", one), Local("it", one), Local("taken", one, True)
        is_there = Assign(span, exact, op("without", exact, op("make", piece)))
        stand_in = [
            Assign(span, fits, Loop("list", other, left, self.same(other, piece), other, span)),
            Assign(span, taken, Cond(is_empty(fits), piece, op("at", fits, ONE))),
            Assign(span, left, op("without", left, op("make", taken))),
        ]
        each = [
            Assign(span, taken, piece),
            If(span, [Arm(span, op("has", exact, piece), [is_there])], [*stand_in]),
            Assign(span, found, op("join", found, op("make", taken))),
        ]
        body = [
            Assign(span, exact, op("common", wanted, among)),
            Assign(span, left, op("without", among, wanted)),
            Assign(span, found, Const(())),
            For(span, piece, wanted, each),
            Return(span, found),
        ]
        return Routine("copies", span, True, [wanted, among], one.listed, body, from_module=True)

    @property
    def cells(self) -> list[Get]:
        """A cell of each store that changes when a piece is laid face up or taken away."""
        return [Get(self.spares), *(Get(store, (Const(0),)) for store in self.variables)]


def is_face_up(zone: Store) -> bool:
    """Whether the pieces in a zone are numbered copies, if their kind has any."""
    return zone.shape in ("pile", "slot") and zone.visibility == "public" and not zone.unlimited


def turned_over(source: Store, target: Store) -> CopyState | None:
    """The state of the pieces, if a move between these zones gives or takes their numbers."""
    return source.type.kind.copy_state if is_face_up(source) != is_face_up(target) else None
