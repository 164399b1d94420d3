"""Fits the signs of what stands on a place into a few terminal cells."""

from __future__ import annotations

from functools import cached_property

from rich.cells import cell_len
from rich.text import Text

from ...present.boards.occupants import Occupants, Sign
from ...present.phrase import FAINT, Phrase, joined
from .styles import text_of


class DrawnOccupants(Occupants):
    """Remembers which signs it has drawn, so that the key explains only those."""

    @cached_property
    def _drawn(self) -> set[str]:
        return set()

    def fitted(self, place: str, width: int) -> Text:
        """What stands on a place, in at most this width."""
        return self.fit(self.signs.get(place, []), width)

    def fit(self, signs: list[Sign], width: int) -> Text:
        """As much as fits: words, or counted signs, or bare signs, or the first few and a `+`."""
        if not signs:
            return Text()
        if len(signs) == 1 and signs[0].copies == 1 and width < 5 and not signs[0].is_word:
            mark = signs[0].mark  # most squares of a large grid
            if cell_len(mark.plain) <= width:
                self._drawn.update(words for words, _ in mark.runs)
                return text_of(mark)
        counted = [Phrase(str(s.copies), s.mark) if s.copies > 1 else s.mark for s in signs]
        repeated = [s.mark for s in signs for _ in range(min(s.copies, width + 1))]
        worded = [sign.words or short for sign, short in zip(signs, counted, strict=True)]
        is_read = width >= 7 or any(sign.is_word for sign in signs)
        forms = [(worded, " ")] * is_read + [(counted, " ")] * (width >= 5)
        for parts, between in (
            *forms,
            (repeated, ""),
            ([s.mark for s in signs], ""),
            ([s.least or s.mark for s in signs], ""),
        ):
            if cell_len((phrase := joined(parts, between)).plain) <= width:
                break
        marks = (s.mark for s in signs if not (parts is worded and s.words))
        self._drawn.update(words for mark in marks for words, _ in mark.runs)
        if (text := text_of(phrase)).cell_len <= width:
            return text
        if width > 1 and len(signs) == 1:
            text.truncate(width, overflow="ellipsis")
            return text
        text.truncate(max(width - 1, 1))
        if text.cell_len == width:
            return text
        self._drawn.add("+")
        return text + "+"

    def key(self) -> list[Phrase]:
        """The signs drawn so far, with their meanings."""
        return self.legend(self._drawn) + [Phrase("+", (" and more", FAINT))] * ("+" in self._drawn)
