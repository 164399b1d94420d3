"""What a seat can work out about one zone that it cannot see."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...model.operations import without

Items = tuple[int, ...]
Row = tuple[int | None, ...]  # None is a piece that the seat has not seen


def mask_of(pieces: Iterable[int | None]) -> int:
    """A set of members, as one bit for each."""
    return sum({1 << piece for piece in pieces if piece is not None})


def _seen(row: Row) -> Items:
    return tuple(piece for piece in row if piece is not None)


class ZoneKnowledge(NamedTuple):
    """The pieces that a seat is sure of in one zone, and what the others might be."""

    known: Items = ()  # certainly there; in a deck, somewhere between `top` and `bottom`
    possible: int = 0  # a bit for each member that the other pieces might be
    top: Row = ()
    bottom: Row = ()
    size: int = 0  # kept for decks only
    is_stacked: bool = False  # a deck may have an order beyond `top` and `bottom`

    @property
    def certain(self) -> Items:
        """Every piece that is known to be there, sorted."""
        return tuple(sorted(self.known + _seen(self.top + self.bottom)))

    def shuffled(self) -> ZoneKnowledge:
        """What is still known after a shuffle."""
        return ZoneKnowledge(self.certain, self.possible, size=self.size)

    def jumbled(self) -> ZoneKnowledge:
        """What is still known once the seat has lost track of the order."""
        return self.shuffled()._replace(is_stacked=self.has_order)

    @property
    def has_order(self) -> bool:
        """Whether any part of a deck may be in a fixed order."""
        return bool(self.top or self.bottom or self.is_stacked)

    def add(self, row: Row, possible: int, end: str | None) -> ZoneKnowledge:
        """`end` is where pieces go on a deck, and None for other zones."""
        grown = self._replace(possible=self.possible | possible, size=self.size + len(row))
        if end is None:
            return grown._replace(known=tuple(sorted(self.known + _seen(row))))
        return (
            grown._replace(top=row + self.top)
            if end == "top"
            else grown._replace(bottom=self.bottom + row)
        )

    def draw(self, end: str, piece: int | None) -> tuple[ZoneKnowledge, Row, int]:
        """A deck loses a piece. Also gives what is known of that piece."""
        near, far = ("top", "bottom") if end == "top" else ("bottom", "top")
        middle = self.size - len(self.top) - len(self.bottom)
        part = near if getattr(self, near) else None if middle > 0 else far
        if part is None:
            return (
                self.lose_unseen(1) if piece is None else (self._lose_loose((piece,)), (piece,), 0)
            )
        row: Row = getattr(self, part)
        taken, rest = (row[0], row[1:]) if end == "top" else (row[-1], row[:-1])
        smaller = self._replace(size=self.size - 1)
        smaller = smaller._replace(top=rest) if part == "top" else smaller._replace(bottom=rest)
        taken = taken if piece is None else piece
        return smaller, (taken,), self.possible if taken is None else 0

    def _lose_loose(self, pieces: Items) -> ZoneKnowledge:
        return self._replace(known=without(self.known, pieces), size=self.size - len(pieces))

    def lose(self, pieces: Items) -> ZoneKnowledge:
        """After pieces that the seat saw have left."""
        if self.size == len(self.top) + len(self.bottom) and None not in self.top + self.bottom:
            top, bottom = _seen(self.top), _seen(self.bottom)
            rest = without(bottom, without(pieces, top))
            if top or bottom:
                return self._replace(
                    top=without(top, pieces), bottom=rest, size=self.size - len(pieces)
                )
        return self.jumbled()._lose_loose(pieces)

    def lose_unseen(self, count: int | None) -> tuple[ZoneKnowledge, Row, int]:
        """After `count` unseen pieces have left. Any of `known` may be among them."""
        doubt = self.possible | mask_of(self.known)
        spare = Counter(self.known).items() if count is not None else ()
        known = tuple(x for piece, copies in spare for x in [piece] * (copies - (count or 0)))
        left = self._replace(known=known, possible=doubt, size=self.size - (count or 0))
        return left, (None,) * (count or 0), doubt
