"""Stand-ins for terminals that have only ASCII. Each is as wide as what it replaces."""

from __future__ import annotations

import unicodedata
from functools import lru_cache

from rich.cells import cell_len

_GROUPS = {
    "-": "─━╌┄═–—▔▁",
    "|": "│┃║▏▕▎▊▌▐",
    "+": "┌┐└┘╭╮╰╯├┤┬┴┼┏┓┗┛╔╗╚╝",
    "#": "█▉▇▆▅▄▃▂▀░▒▓■",
    ">": "▸›→▶»",
    "<": "◂‹←◀«",
    "^": "↑▲",
    "v": "↓▼",
    "/": "╱↗↙",
    "\\": "╲↖↘",
    "*": "★▪●•",
    "o": "○",
    ".": "·…",
    "x": "×",
    "'": "‘’",
    '"': "“”",
    "S": "♠",
    "H": "♥",
    "D": "♦",
    "C": "♣",
}
_STAND_INS = {sign: plain for plain, signs in _GROUPS.items() for sign in signs}


@lru_cache(maxsize=1024)
def _stand_in(sign: str) -> str:
    if "\u2801" <= sign <= "\u28ff":  # the dots that draw a map's links
        return "."
    plain = _STAND_INS.get(sign) or unicodedata.normalize("NFKD", sign)[:1]
    return (plain if plain.isascii() else "?") * cell_len(sign)


def to_ascii(text: str) -> str:
    """The text with a stand-in for each character outside ASCII."""
    return text if text.isascii() else "".join(c if c.isascii() else _stand_in(c) for c in text)
