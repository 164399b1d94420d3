"""What stands on a place, as a few letters on a tint."""

from __future__ import annotations

from collections.abc import Sequence

from ...present.boards.occupants import Sign
from .shapes import PAPER, tint


def written(signs: Sequence[Sign], in_words: bool) -> str:
    """`3 white`, or where room is short, `3×w`."""
    return " ".join(
        sign.words.plain
        if sign.words and in_words
        else f"{sign.copies}\xd7" * (sign.copies > 1) + sign.mark.plain
        for sign in signs
    )


def colour_of(signs: Sequence[Sign]) -> str:
    """That of the first sign that has one."""
    tints = (tint(style) for sign in signs for _, style in sign.mark.runs)
    return next((colour for colour in tints if colour != PAPER), PAPER)
