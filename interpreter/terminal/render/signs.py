"""Fits the signs of what stands on a place into a few terminal cells."""

from __future__ import annotations

from rich.cells import cell_len
from rich.text import Text

from ...present.occupants import Occupants, Sign
from ...present.phrase import FAINT, Phrase, joined
from .styles import text_of


class DrawnOccupants(Occupants):
    """Remembers which signs it has drawn, so that the key explains only those."""

    _drawn = ""

    def fitted(self, place: str, width: int) -> Text:
        """What stands on a place, in at most this width."""
        return self.fit(self.signs.get(place, []), width)

    def fit(self, signs: list[Sign], width: int) -> Text:
        """As much as fits: words, or counted signs, or bare signs, or the first few and a `+`."""
        if not signs:
            return Text()
        counted = [Phrase(str(s.copies), s.mark) if s.copies > 1 else s.mark for s in signs]
        repeated = [s.mark for s in signs for _ in range(min(s.copies, width + 1))]
        worded = [sign.words or short for sign, short in zip(signs, counted, strict=True)]
        forms = [(worded, " ")] * (width >= 7) + [(counted, " ")] * (width >= 5)
        for parts, between in (
            *forms,
            (repeated, ""),
            ([s.mark for s in signs], ""),
            ([s.least or s.mark for s in signs], ""),
        ):
            if cell_len((phrase := joined(parts, between)).plain) <= width:
                break
        self._drawn += "".join(s.mark.plain for s in signs if not (parts is worded and s.words))
        if (text := text_of(phrase)).cell_len <= width:
            return text
        if width > 1 and len(signs) == 1:
            text.truncate(width, overflow="ellipsis")
            return text
        text.truncate(max(width - 1, 1))
        return text + "+" if text.cell_len < width else text

    def key(self) -> list[Text]:
        """The signs drawn so far, with their meanings. One with three or more is left out."""
        badges = {self.theme.mark("Player", seat) for seat in range(len(self.theme.names))}
        return [
            text_of(mark, (f" {', '.join(meanings)}", FAINT))
            for mark, meanings in self.meanings.values()
            if len(meanings) <= 2 and mark.plain in self._drawn and not mark.plain.isdigit()
            if mark.plain not in badges  # the players' panels show those
        ]
