"""Counts of the things that games are played with."""

from __future__ import annotations

import re

# Any other name is left as it was written, which is right for `3 white`, `2 ore` and `4 sheep`.
_COUNTABLE = frozenset(
    """ally apple army arrow banana barrel bead bean berry block bolt bomb bone book bottle box
    brick bullet camel card carrot castle cherry chip clue coin counter cow crate crown cube
    diamond disc disk dollar duck egg emerald feather flag flower follower gem heart hide horse
    house hut ingot jewel key knight lemon log marble marker meeple mushroom nugget nut pawn peach
    pear pearl pebble peg pig plank point potion reed road ruby sack sapphire scroll seed shell
    shield ship soldier star stick sword ticket tile token tool torch tree troop vote worker
    wound""".split()  # noqa: SIM905
)


def with_s(word: str) -> str:
    """`ruby` becomes `rubies`, and `carry` becomes `carries`."""
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return word + ("es" if re.search(r"(s|x|z|ch|sh|^go|^do|^veto)$", word) else "s")


_SINGULARS = {with_s(noun): noun for noun in _COUNTABLE}


def agreeing(count: int, name: str) -> str:
    """A name as it is written after a count: `pebbles` after 9, and `seed` after 1."""
    start, space, noun = name.rpartition(" ")
    if " of " in name or not noun[1:].islower():
        return name
    word = noun.lower()
    word = (
        _SINGULARS.get(word, word) if count == 1 else with_s(word) if word in _COUNTABLE else word
    )
    return f"{start}{space}{noun[0]}{word[1:]}"
