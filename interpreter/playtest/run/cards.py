"""Counts the cards that were taken in one game, for a comparison."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from .measures import Key
from .observer import Record
from .subjects import Subject


def card_counts(subjects: Iterable[Subject], record: Record) -> Counter[Key]:
    """How often each card was taken, and by how many players."""
    card_of = {use: subject.key for subject in subjects if subject.kind for use in subject.uses}
    found = Counter[Key]()
    for taken in record.taken:
        own = [(card_of[use], times) for use, times in taken.items() if use in card_of]
        for card, times in own:
            found["card", card] += times
        found.update(("takers", card) for card in dict(own))
    return found
