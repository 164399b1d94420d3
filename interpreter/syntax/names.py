"""How the free text of a table becomes a name that rules can use."""

from __future__ import annotations

import unicodedata

_APOSTROPHES = dict.fromkeys(map(ord, "'`\u2018\u2019\u02bc\u00b4"))


def identifier(text: str) -> str:
    """`Walk the Plank` is `walk_the_plank`. The result may be empty or begin with a digit."""
    folded = unicodedata.normalize("NFD", text.translate(_APOSTROPHES)).casefold()
    letters = unicodedata.normalize("NFC", folded)
    spaced = "".join(c if c != "_" and f"a{c}".isidentifier() else " " for c in letters)
    return "_".join(spaced.split())
