"""A seat's events as text, kept up without reading them all again."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from ...machine.events import Event

_PAGE = 2_000  # characters; states share full pages, so keeping many states is cheap


def digest(earlier: str, *more: object) -> str:
    """A short checksum of an earlier one and these values."""
    return blake2b(ascii((earlier, more)).encode(), digest_size=12).hexdigest()


class InformationState(NamedTuple):
    """The text of a seat's first `events` events: full `pages`, then the open `page`."""

    events: int = 0
    pages: tuple[str, ...] = ()
    page: str = ""
    check: str = ""  # tells apart events that read alike, such as two cards with one title

    def after(self, events: Iterable[Event]) -> InformationState:
        """With these further events added."""
        count, pages, page, check = self
        for event in events:
            count, page = count + 1, f"{page}{event.text}\n"
            check = digest(check, event.to_data())
            if len(page) > _PAGE:
                pages, page = (*pages, page), ""
        return InformationState(count, pages, page, check)
