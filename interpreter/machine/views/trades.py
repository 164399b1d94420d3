"""Mends a past by trading unseen pieces, and learns which pieces a zone cannot have held."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection
from operator import ne

from ...model.operations import without
from .layout import Items
from .past import Clue, Past, Rehearsal
from .replay import Guess
from .threads import Threads

_PROBED = 64  # members, at most, that are tried in a zone to learn which it may hold
_BATCH = 4  # members, at least, that are first tried together
_STIRS = 24  # tries at a trade that puts a wanted piece in place
_SWAPS = 12  # tries at a set of swaps that makes a step fit

_Spot = tuple[int, int]  # a zone, and a piece in it
_Swap = tuple[_Spot, _Spot]


class Trader(Rehearsal):
    """The part of a Repairer that moves pieces about."""

    def _trades(self, past: Past, clue: Clue, tries: int) -> dict[int, list[Guess]]:
        """Trades pieces so that the zones which the failed step read hold what they must."""
        layout, failed = self.layout, past.ahead[0]
        zones = [z for z in self._places(failed) if z in layout.zones and self._is_unseen(z, past)]
        if not zones:
            return {}
        lacking = {
            zone: short
            for zone, pieces in clue.needs.items()
            if (short := without(pieces, layout.held(zone, past.secrets)))
        }
        decks = [zone for zone in clue.needs if layout.cells[zone][0].shape == "deck"]
        if (
            decks
            and (not lacking or (tries > 3 and self.below(2)))
            and (guides := self._reorder(past, decks[0]))
        ):
            return guides
        if not lacking and len(zones) > 2 and (guides := self._swapped(past, zones, clue)):
            return guides
        if not lacking or (tries > 3 and not self.below(3)):
            zone = zones[self.below(len(zones))]
            allowed = self.probe(past, zone, clue) if tries > 1 or len(zones) < 3 else None
            lacking = {}
        whole = tries > 16 and not self.below(4)
        threads = self.threads(past, tries < 16 or self.below(4) > 0, whole)
        for needy, pieces in clue.needs.items() if tries < 8 or self.below(4) else ():
            threads.pin(needy, pieces)
        for needy, pieces in lacking.items():
            needed = clue.needs[needy]
            if not past.secrets[needy] and layout.cells[needy][0].shape != "deck":
                alike = [z for z in zones if layout.zones[z] is layout.zones[needy]]
                needy = alike[self.below(len(alike))] if alike else needy  # it passed through
            for piece in pieces:
                self._bring(threads, needy, (piece,), needed)
        if not lacking:
            needed, held = clue.needs.get(zone, ()), layout.held(zone, past.secrets)
            everything = allowed is not None and self._is_banned(past, zone)
            wrong = [x for x in without(held, needed) if allowed and x not in allowed]
            for _ in wrong if everything else (None,):
                self._bring(threads, zone, allowed or None, needed)
        return threads.guides()

    def _swapped(self, past: Past, zones: list[int], clue: Clue) -> dict[int, list[Guess]]:
        """Swaps many pieces at random until the failed step fits, then keeps the few that matter.

        That takes only the one step, so it is far quicker than trying trades.
        """
        failed, cursor = past.ahead[0], past.point.cursor
        if cursor in self._swapped_at or failed.odds == 0.0:
            return {}
        self._swapped_at.add(cursor)
        spots = [
            (zone, piece)
            for zone in zones
            if self.layout.cells[zone][0].shape != "deck"
            for piece in without(past.secrets[zone], clue.needs.get(zone, ()))
        ]

        def fits(swaps: list[_Swap]) -> bool:
            slots = past.slots()
            for pair in swaps:
                for (zone, piece), (_, other) in (pair, pair[::-1]):
                    slots[zone] = tuple(sorted((*without(slots[zone], (piece,)), other)))
            return bool(self.replayer.take(failed.start, slots, failed.guesses).end)

        tried = (self._paired(spots) for _ in range(_SWAPS))
        swaps = next((each for each in tried if each and fits(each)), [])
        while len(swaps) > 1:
            halves = swaps[: len(swaps) // 2], swaps[len(swaps) // 2 :]
            if not (half := next(filter(fits, halves), None)):
                break
            swaps = half
        if not swaps:
            return {}
        threads = self.threads(past)
        for (zone, piece), (its_zone, other) in swaps:
            ones = [t for t in threads.inside(zone) if t.piece == piece]
            others = [t for t in threads.inside(its_zone) if t.piece == other]
            if not (ones and others and threads.trade(ones[0], others[0])):
                self._bring(threads, zone, (other,), ())
                self._bring(threads, its_zone, (piece,), ())
        return threads.guides()

    def _paired(self, spots: list[_Spot]) -> list[_Swap]:
        """Pairs at random, each of pieces of one kind that are in different zones."""
        mixed, kinds = self.replayer.rng.sample(spots, len(spots)), self.layout.zones
        pairs = zip(mixed[::2], mixed[1::2], strict=False)
        return [(a, b) for a, b in pairs if a[0] != b[0] and kinds[a[0]] is kinds[b[0]]]

    def _reorder(self, past: Past, deck: int) -> dict[int, list[Guess]]:
        """Trades two pieces within a deck, to put one that was seen drawn within reach."""
        threads, below = self.threads(past), self.below
        shown, notices = past.ahead[0].shown, self.layout.engine.program.notices
        sights = self.replayer.sights[past.point.cursor : self.replayer.horizon]
        at = next(
            (at for at, pair in enumerate(zip(sights, shown, strict=False)) if ne(*pair)),
            len(shown),
        )
        wanted, drawn = (
            each[0][3] or ()
            if each and each[0][0] >= 0 and notices[each[0][0]].kind == "move"
            else ()
            for each in (sights[at:], shown[at:])
        )
        inside = threads.inside(deck)
        ones = [thread for thread in inside if thread.piece in wanted]
        others = [t for t in inside if t.piece in (drawn or past.secrets[deck])] or inside
        if ones:
            threads.trade(ones[below(len(ones))], others[below(len(others))], below(4) > 0)
        return threads.guides()

    def _is_banned(self, past: Past, zone: int) -> bool:
        return any(cursor == past.point.cursor for cursor, _ in self.bans.get(zone, ()))

    def _bring(
        self, threads: Threads, zone: int, allowed: Collection[int] | None, needed: tuple[int, ...]
    ) -> None:
        """Trades a piece that the zone can spare for one of `allowed`."""
        everyone = threads.by_kind.get(self.layout.zones[zone], [])
        for attempt in range(_STIRS):
            if attempt % 4 == 0:
                if attempt and everyone:  # the way may be clear once others have moved
                    for _ in range(attempt // 2):
                        if (
                            other := everyone[self.below(len(everyone))]
                        ).zone != zone and other not in threads.pinned:
                            threads.stir(other, None if self.below(2) else allowed)
                inside = threads.inside(zone)
                spare = set(without(tuple(thread.piece for thread in inside), needed))
                inside = [t for t in inside if t.piece in spare and t not in threads.pinned]
                inside = [t for t in inside if not allowed or t.piece not in allowed] or inside
            if not inside or threads.fetch(inside[self.below(len(inside))], allowed):
                threads.pin(zone, needed)
                return

    def learn_bans(self, past: Past) -> None:
        """Probes the zones that the failed step read, if they are likely to be at fault."""
        failed = past.ahead[0]
        read = [at for at in failed.reads if at in self.layout.zones]
        if failed.guesses or not failed.shown or len(read) == 1:
            for zone in read[:2]:
                self.probe(past, zone)

    def probe(self, past: Past, zone: int, clue: Clue | None = None) -> Collection[int] | None:
        """The members that make the failed step fit better if the zone is full of them.

        If a single piece of any other spoils it again, those others are banned there.
        """
        layout, failed, cursor = self.layout, past.ahead[0], past.point.cursor
        store, kind = layout.cells[zone][0], layout.zones[zone]
        if (cursor, zone) in self._probed or store.shape == "deck" or failed.odds == 0.0:
            return self._probed.get((cursor, zone))
        clue, slots = clue or self._clue(past), past.slots()
        spare = without(slots[zone], clue.needs.get(zone, ()))
        kept, best = without(slots[zone], spare), clue.distance

        def distance(pieces: tuple[int, ...]) -> int:
            slots[zone] = tuple(sorted(kept + pieces))
            step = self.replayer.take(failed.start, slots, failed.guesses)
            if step.end or not failed.shown:
                return 0 if step.end else best
            return self._clue(past._replace(ahead=[step])).distance

        zones = (z for z, its in layout.zones.items() if its is kind and self._is_unseen(z, past))
        members = sorted({piece for z in zones for piece in layout.held(z, past.secrets)})
        members = sorted(set(kind.values)) if layout.engine.stock[kind] is None else members
        found: dict[int, int] = {}
        if spare and len(members) <= _PROBED:
            if failed.shown and len(members) > 4 * _BATCH:
                found = _ruled_out(members, len(spare), distance)
            found |= {x: distance((x,) * len(spare)) for x in members if x not in found}
        least = min(found.values(), default=best)
        good = [piece for piece, far in found.items() if far == least < best]
        bad = [piece for piece in found if piece not in good]
        if good and bad and distance((good[0],) * (len(spare) - 1) + (bad[0],)) > least:
            ban = cursor, frozenset(bad)
            self.bans = {**self.bans, zone: (*self.bans.get(zone, ()), ban)}
        elif not good and store.screened and spare and not kept and not distance(()):
            self._emptied.setdefault(cursor, set()).add(zone)
        if good or not clue.needs or store.screened:
            self._probed[cursor, zone] = good or None
        return good or None


def _ruled_out(members: list[int], room: int, distance: Callable[[Items], int]) -> dict[int, int]:
    """Tries members a zoneful at a time. Gives the distance of each that needs no closer look."""
    if room < _BATCH - 1:
        return {}
    size = min(room, len(members) // _BATCH)
    batches = [tuple(members[at : at + size]) for at in range(0, len(members), size)]
    tried = [(batch, distance((batch * room)[:room])) for batch in batches]
    usual = Counter(far for _, far in tried).most_common(1)[0][0]
    return {piece: far for batch, far in tried if far == usual for piece in batch}
