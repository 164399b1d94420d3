"""Varies a world far faster than replaying it: unseen pieces that once lay together trade places.

The result keeps to the bans that replays have found, but is not itself replayed.
"""

from __future__ import annotations

import random
from collections.abc import Iterator

from ...compile.python.code import Slots
from .threads import Thread, Threads


def reshuffles(threads: Threads, world: Slots, luck: random.Random) -> Iterator[Slots]:
    """Variations on `world` without end. `threads` are those of its past."""
    layout, spots = threads.layout, list[tuple[int, int]]()  # a slot, and a place in its pieces
    pieces, banned, groups = list[int](), list[frozenset[int]](), dict[object, list[int]]()
    loose, rolled = set[int](), list[tuple[int, tuple[int, ...]]]()
    for zone in layout.zones:
        inside: dict[int, list[Thread]] = {}
        for thread in threads.inside(zone):
            inside.setdefault(thread.piece, []).append(thread)
        for at in layout.engine.addresses(*layout.cells[zone]) if inside else ():
            loose.update([at] if at == zone else [])
            for place, piece in enumerate(world[at]):
                if not inside.get(piece):
                    continue
                thread = inside[piece].pop()
                bans = threads.banned(thread)
                if thread.home is None:
                    supply = layout.engine.supply(thread.kind)
                    rolled.append(
                        (len(spots), tuple(x for x in supply if x not in bans) or (piece,))
                    )
                else:
                    groups.setdefault((thread.home, thread.born), []).append(len(spots))
                spots.append((at, place))
                pieces.append(piece)
                banned.append(bans)
    mixed = [group for group in groups.values() if len(group) > 1]
    rows, draw = {at: list(world[at]) for at, _ in spots}, luck.random
    while True:
        for group in mixed:
            size = len(group)
            for one in group:
                other = group[int(draw() * size)]
                if pieces[one] not in banned[other] and pieces[other] not in banned[one]:
                    pieces[one], pieces[other] = pieces[other], pieces[one]
        for one, faces in rolled:
            pieces[one] = faces[int(draw() * len(faces))]
        for (at, place), piece in zip(spots, pieces, strict=True):
            rows[at][place] = piece
        slots = world[:]
        for at, row in rows.items():
            slots[at] = tuple(sorted(row) if at in loose else row)
        yield slots
