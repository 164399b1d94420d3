"""Chess pieces as pictures, for squares so large that a letter's worth of sign would be lost."""

from __future__ import annotations

from ...present.theme import CHESSMEN

WIDE, TALL = 7, 3  # terminal cells, each of which is two dots high
# fmt: off
_DOTS = (
    "                                               ",
    "   #    #  #  #  # # #     #      ##           ",
    "  ###    # # #   #####    # #    ####     ###  ",
    "## # ##  #####    ###     ###      ###    ###  ",
    " #####    ###     ###      #      ####     #   ",
    " #####   #####   #####   #####   #####    ###  ",
)
# fmt: on
_BLOCKS = {"  ": " ", "# ": "▀", " #": "▄", "##": "█"}


def picture(sign: str) -> tuple[list[str], str]:
    """The lines that draw a piece, and their colour."""
    letter = CHESSMEN[sign]
    left = "KQRBNP".index(letter.upper()) * (WIDE + 1)
    rows = [row[left : left + WIDE] for row in _DOTS]
    lines = [
        "".join(_BLOCKS[upper + lower] for upper, lower in zip(*rows[y : y + 2], strict=True))
        for y in range(0, 2 * TALL, 2)
    ]
    return lines, "#ffffff" if letter.isupper() else "#000000"
