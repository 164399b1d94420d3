"""Varies a past faster than a replay does: unseen pieces that once lay together trade places.

A step is played again only if it looked at something that has changed. A plain draw looks at
nothing, so it just moves its new piece.
"""

from __future__ import annotations

from collections.abc import ItemsView
from typing import Any, NamedTuple

from ...compile import ir
from .past import Past
from .replay import Secrets, Step
from .threads import Leg, Thread, Threads
from .trades import Trader

_BOLDEST = 16  # the share of the pieces that are shuffled at once, in sixteenths


class _Draw(NamedTuple):
    """The piece that a plain draw takes, and the piles that it goes between, if they are secret."""

    piece: int
    leg: Leg | None  # if the piece is still unseen
    pool: int | None
    target: int | None


class _Terms(NamedTuple):
    """What a step needs of the secrets if it is to go as it did, and what it then does to them."""

    same: ItemsView[int, Any]
    sizes: list[tuple[int, int]]  # of the piles that it only counted, drew from or added to
    writes: Secrets
    draw: _Draw | None
    legs: list[Leg]  # that its guesses may name


class Reshuffler:
    """A random walk among the pasts that differ from one only in which piece went where."""

    def __init__(self, trader: Trader, past: Past) -> None:
        self.trader, self.replayer, self.layout = trader, trader.replayer, trader.layout
        self._steps, self._boldness = past.steps, _BOLDEST
        # The last that fitted. Of its steps, only the last is kept.
        self.ending = Past(past.steps[-1:], past.secrets)
        self._threads = threads = trader.threads(past)
        self._groups, self._rolled = _groups(threads), [t for t in threads.moved if t.home is None]
        self._loose = [*self._rolled, *(thread for group in self._groups for thread in group)]
        self._pieces = {thread: thread.piece for thread in self._loose}
        self._banned = {thread: threads.banned(thread) for thread in self._loose}
        self._first = min((t.legs[0].step for t in self._loose if t.legs), default=len(past.steps))
        self._secrets = past.secrets_before(self._first)
        self._terms = [self._terms_of(number) for number in range(self._first, len(past.steps))]
        self.replayer.work += len(self._terms) // 8

    @property
    def can_vary(self) -> bool:
        """Whether there is anything to shuffle."""
        return bool(self._loose)

    def vary(self) -> bool:
        """Tries one reshuffle. If it fits all that the seat saw, it becomes the `ending`."""
        pieces = self._shuffled()
        for thread, piece in pieces.items():
            for leg in thread.legs:
                leg.new = piece
        self.replayer.work += 1 + (len(self._terms) + len(pieces)) // 16
        trader, bans = self.trader, self.trader.bans
        ending = self._follow()
        if ending and not ending.ahead:
            self.ending, self._pieces = ending, pieces
            self._boldness = min(2 * self._boldness + 1, _BOLDEST)
            return True
        if ending:
            trader.learn_bans(ending)
        if bans is trader.bans:
            self._boldness //= 4
        else:
            self._threads.bans = trader.bans
            self._banned = {thread: self._threads.banned(thread) for thread in self._loose}
        return False

    def _shuffled(self) -> dict[Thread, int]:
        pieces, banned, draw = dict(self._pieces), self._banned, self.replayer.rng.random
        share = max(self._boldness / _BOLDEST, 1 / len(pieces))
        for group in self._groups:
            for place, one in enumerate(group):
                if draw() < share:
                    other = group[int(draw() * (place + 1 if share == 1 else len(group)))]
                    if pieces[one] not in banned[other] and pieces[other] not in banned[one]:
                        pieces[one], pieces[other] = pieces[other], pieces[one]
        for one in self._rolled:
            supply = self.layout.engine.supply(one.kind)
            if draw() < share and (piece := supply[int(draw() * len(supply))]) not in banned[one]:
                pieces[one] = piece
        return pieces

    def _follow(self) -> Past | None:
        """Where the pieces' new ways lead. It has a step `ahead` if that one no longer fits."""
        steps, secrets = self._steps, dict(self._secrets)
        last, items = steps[self._first - 1], secrets.items()
        for number, (same, sizes, writes, draw, legs) in enumerate(self._terms, self._first):
            old = steps[number]
            if (
                same <= items
                and last.end == old.start
                and not (legs and any(leg.new != leg.old for leg in legs))
                and all(len(secrets[at]) == size for at, size in sizes)
            ):
                if draw and not _drawn(draw, secrets):
                    return None
                secrets.update(writes)
                last = old
                continue
            before = Past([last], secrets)
            guide = self._threads.renamed(number) if self._threads.legs_in(number) else old.guesses
            step = self.replayer.take(before.point, before.slots(), guide, hinted=False)
            if not step.end:
                return Past([last], secrets, [step])
            if not old.end or step.end[:3] != old.end[:3]:
                return None
            secrets.update(step.writes)
            last = step
        ending, trader = Past([last], secrets), self.trader
        is_off = not trader.is_there(ending) or (trader.last_look and any(trader.last_look(ending)))
        return None if is_off else ending

    def _terms_of(self, number: int) -> _Terms:
        step, legs = self._steps[number], self._threads.legs_in(number)
        reads, writes, draw = step.reads, step.writes, self._plain_draw(step, legs)
        if draw or not any(entry[0] == "chance" for entry in step.inputs):
            ends = draw[2:] if draw else ()
            blind = [
                at
                for at in reads
                if at not in step.looks and (at in ends or reads[at] == writes[at])
            ]
        else:
            blind = []
        return _Terms(
            {at: value for at, value in reads.items() if at not in blind}.items(),
            [(at, len(reads[at])) for at in blind],
            {at: value for at, value in writes.items() if at not in blind},
            draw,
            [] if draw or not step.guesses else legs,
        )

    def _plain_draw(self, step: Step, legs: list[Leg]) -> _Draw | None:
        layout, engine = self.layout, self.layout.engine
        site = engine.sites[step.start.site]
        if not (isinstance(site, ir.Chance) and site.is_plain_draw and step.inputs):
            return None
        notices, draw = engine.program.notices, step.inputs[0]
        event = next((event for event in step.events if notices[event[0]].kind == "move"), None)
        if event is None or draw[0] != "chance":
            return None
        piece = draw[2]
        pool, target = map(layout.place, notices[event[0]].stores, event[1:3])
        # Nothing else in the step may have touched either pile.
        for at, fewer, more in ((pool, step.writes, step.reads), (target, step.reads, step.writes)):
            if at is not None and (
                at in step.looks or at not in more or more[at] != tuple(sorted((*fewer[at], piece)))
            ):
                return None
        return _Draw(piece, legs[0] if legs and step.guesses else None, pool, target)


def _drawn(draw: _Draw, secrets: Secrets) -> bool:
    """Makes the draw, if its piece is there."""
    piece = draw.leg.new if draw.leg else draw.piece
    if draw.pool is not None:
        if piece not in (pile := secrets[draw.pool]):
            return False
        place = pile.index(piece)
        secrets[draw.pool] = pile[:place] + pile[place + 1 :]
    if draw.target is not None:
        secrets[draw.target] = tuple(sorted((*secrets[draw.target], piece)))
    return True


def _groups(threads: Threads) -> list[list[Thread]]:
    """Pieces that went out of sight together, where it matters which has gone where since."""
    groups: dict[tuple[int, int], list[Thread]] = {}
    for everyone in threads.by_kind.values():
        for thread in everyone:
            if thread.home is not None:
                groups.setdefault((thread.home, thread.born), []).append(thread)
    return [
        group
        for group in groups.values()
        if any(thread.legs for thread in group) and len({thread.piece for thread in group}) > 1
    ]
