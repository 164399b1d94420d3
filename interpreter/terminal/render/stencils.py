"""The shapes in which one square or hex can be drawn, largest first.

Each is a picture beside its key. In the key, digits are the sides and small letters the corners,
both clockwise from the top. `N` is room for the name, `M` for what stands there, and `X` for more.
"""

from __future__ import annotations

from collections import defaultdict

from .canvas import Spot


class Stencil:
    """One cell's picture. The next cell is `wide` to the right, or `tall` below."""

    def __init__(self, wide: int, tall: int, *lines: tuple[str, str]) -> None:
        self.wide, self.tall = wide, tall
        self.width, self.height = max(len(key) for _, key in lines), len(lines)
        self.spots = defaultdict[str, list[Spot]](list)  # by key, from left to right
        self.ink: dict[Spot, str] = {}
        for y, (picture, key) in enumerate(lines):
            for x, letter in enumerate(key):
                self.spots[letter].append((x, y))
                if picture[x] != " ":
                    self.ink[x, y] = picture[x]
        for spots in self.spots.values():
            spots.sort()

    def middle(self, letter: str) -> Spot:
        """The middle of one side, corner or line of text."""
        return self.spots[letter][(len(self.spots[letter]) - 1) // 2]


# fmt: off
HEXES = (
    Stencil(12, 4,
        ("   _.-·-._   ", "   555a000   "),
        ("·-'       '-·", "f55NNNNNNN00b"),
        ("│           │", "4MMMMMMMMMMM1"),
        ("│           │", "4XXXXXXXXXXX1"),
        ("·-._     _.-·", "e333     222c"),
        ("    '-·-'    ", "    33d22    "),
    ),
    Stencil(8, 3,
        ("  _.·._  ", "  55a00  "),
        ("·'     '·", "f5NNNNN0b"),
        ("│       │", "4MMMMMMM1"),
        ("·._   _.·", "e33XXX22c"),
        ("   '·'   ", "   3d2   "),
    ),
    Stencil(4, 2,
        (" ╱ ╲ ", "f5a0b"),
        ("│   │", "4MMM1"),
        (" ╲ ╱ ", "e3d2c"),
    ),
)
SQUARES = (
    Stencil(10, 4,
        ("·─────────·", "d000000000a"),
        ("│         │", "3NNNNNNNNN1"),
        ("│         │", "3MMMMMMMMM1"),
        ("│         │", "3XXXXXXXXX1"),
        ("·─────────·", "c222222222b"),
    ),
    Stencil(6, 2,
        ("·─────·", "d00000a"),
        ("│     │", "3MMMMM1"),
        ("·─────·", "c22222b"),
    ),
    Stencil(5, 2,
        ("·────·", "d0000a"),
        ("│    │", "3MMMM1"),
        ("·────·", "c2222b"),
    ),
    Stencil(4, 2,
        ("·───·", "d000a"),
        ("│   │", "3MMM1"),
        ("·───·", "c222b"),
    ),
)
# These share no line with their neighbours, so that each shows its own sides.
TILES = (
    Stencil(7, 3,
        ("╭─────╮", "d00000a"),
        ("│     │", "3MMMMM1"),
        ("╰─────╯", "c22222b"),
    ),
    Stencil(5, 3,
        ("╭───╮", "d000a"),
        ("│   │", "3MMM1"),
        ("╰───╯", "c222b"),
    ),
)
BARE = (Stencil(4, 2, ("   ", "MMM")), Stencil(4, 1, ("   ", "MMM")), Stencil(2, 1, (" ", "M")))
# fmt: on
