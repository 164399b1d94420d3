"""Follows each unseen piece through a past, so that two of them can trade lives.

Two pieces that once lay in one zone, and that the seat has not seen since, might each have gone
the other's way. Trading them changes only guesses, so the past is likely still to fit.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ...model.types import Kind
from .replay import Guess, Replayer, Secrets, Step

# By zone: from which cursors the pieces in it were found not to be certain members.
Bans = Mapping[int, tuple[tuple[int, frozenset[int]], ...]]
_NOW = 1 << 60


class Leg:
    """One unseen move of a piece."""

    __slots__ = ("drawn", "is_last", "kind", "new", "old", "step", "time", "zone")

    def __init__(
        self, step: int, time: int, zone: int, kind: Kind, piece: int, drawn: bool
    ) -> None:
        self.step, self.time, self.zone, self.kind, self.drawn = step, time, zone, kind, drawn
        self.old = self.new = piece
        self.is_last = True  # of this piece's moves in that step


class Thread:
    """A piece since the seat last saw it. `home` is where it was then, and None for a bank."""

    __slots__ = ("born", "home", "kind", "legs", "piece")

    def __init__(self, kind: Kind, piece: int, home: int | None, born: int) -> None:
        self.kind, self.piece, self.home, self.born = kind, piece, home, born
        self.legs: list[Leg] = []

    @property
    def zone(self) -> int | None:
        """Where it is now."""
        return self.legs[-1].zone if self.legs else self.home

    def stays(self) -> list[tuple[int | None, int, int]]:
        """Each zone that it has been in, with the times at which it came and went."""
        zone, since, found = self.home, self.born, []
        for leg in self.legs:
            found.append((zone, since, leg.time))
            zone, since = leg.zone, leg.time
        found.append((zone, since, _NOW))
        return found


class Threads:
    """The pieces that are unseen at the end of some steps, followed from step number `floor`."""

    def __init__(
        self, replayer: Replayer, steps: list[Step], floor: int, secrets: Secrets, bans: Bans
    ) -> None:
        """`secrets` are as they were at the floor."""
        self.replayer, self.layout, self.steps, self.bans = replayer, replayer.layout, steps, bans
        self.below, self.floor = replayer.below, floor
        self._legs: dict[int, list[Leg]] = {}  # by step
        self._cursors = [-1]  # by time, which counts the moves
        self._traded: dict[Thread, None] = {}
        self.pinned: set[Thread] = set()  # pieces that must end where they do
        self._zones: dict[int, dict[int, list[Thread]]] = {}
        self._stacked: set[Thread] = set()  # in a deck, and not yet shuffled into it
        for zone in self.layout.zones:
            store, cell = self.layout.cells[zone]
            if store.shape == "deck" or not replayer.eyes.sees(store, cell, ()):
                self._restart(zone, self.layout.held(zone, secrets))
            if store.shape == "deck":
                for piece, count in Counter[int](secrets[zone]).items():
                    self._stacked.update(self._zones[zone][piece][count:])
                rest = (same for x, same in self._zones[zone].items() if x not in secrets[zone])
                self._stacked.update(*rest)
        self._follow()
        self.by_kind: dict[Kind, list[Thread]] = {}
        for zone, held in self._zones.items():
            threads = self.by_kind.setdefault(self.layout.zones[zone], [])
            for same in held.values():
                threads += same
        self.moved = [t for threads in self.by_kind.values() for t in threads if t.legs]

    def _restart(self, zone: int, pieces: tuple[int, ...]) -> None:
        held = self._zones[zone] = {}
        kind, now = self.layout.zones[zone], len(self._cursors) - 1
        for piece in pieces:
            held.setdefault(piece, []).append(Thread(kind, piece, zone, now))

    def _follow(self) -> None:
        notices, place, seat = (
            self.layout.engine.program.notices,
            self.layout.place,
            self.replayer.seat,
        )
        is_oldest = self.below(2)  # of like pieces, which leaves first
        zones, cursors, sees_pieces = self._zones, self._cursors, self.replayer.eyes.sees_pieces
        stacked = self._stacked
        for number in range(self.floor, len(self.steps)):
            step = self.steps[number]
            if not step.reads:
                continue
            is_heard = not step.start.queue or step.actor == seat
            by_chance = [entry[2] for entry in step.inputs if entry[0] == "chance" and stacked]
            for event in step.events:
                notice = notices[event[0]]
                if notice.kind == "shuffle" and stacked:
                    zone = place(notice.stores[0], event[1])
                    stacked -= {thread for thread in stacked if thread.zone == zone}
                if notice.kind == "show" and notice.stores and is_heard and seat in event[1]:
                    zone = place(notice.stores[0], event[2])
                    if zone is not None and zone in zones:
                        cursors.append(step.start.cursor)
                        self._restart(zone, event[3])
                if notice.kind != "move":
                    continue
                source, target = (
                    place(notice.stores[0], event[1]),
                    place(notice.stores[1], event[2]),
                )
                origin = zones.get(-1 if source is None else source)
                goal = zones.get(-1 if target is None else target)
                if origin is None and goal is None:
                    continue
                kind, time = notice.stores[0].type.kind, len(cursors)
                is_seen, drawn = sees_pieces(notice, event), notice.ends[0] in ("top", "bottom")
                cursors.append(step.start.cursor)
                for piece in event[3]:
                    thread = None
                    if origin and (same := origin.get(piece)):
                        at = 0 if is_oldest and is_seen else self.below(len(same))
                        if drawn and stacked and notice.stores[0].shape == "deck":
                            # Chance draws from the shuffled part, and never from the rest.
                            if is_shuffled := piece in by_chance:
                                by_chance.remove(piece)
                            fitting = (
                                n for n, t in enumerate(same) if (t in stacked) != is_shuffled
                            )
                            at = next(fitting, at)
                        stacked.discard(thread := same.pop(at))
                    elif drawn and notice.stores[0].unlimited:
                        thread = Thread(kind, piece, None, time)
                    if goal is None or target is None:
                        continue
                    if thread is None or is_seen:
                        thread = Thread(kind, piece, target, time)
                    else:
                        if thread.legs and thread.legs[-1].step == number:
                            thread.legs[-1].is_last = False
                        thread.legs.append(leg := Leg(number, time, target, kind, piece, drawn))
                        self._legs.setdefault(number, []).append(leg)
                    goal.setdefault(piece, []).append(thread)
                    if notice.stores[1].shape == "deck":
                        stacked.add(thread)

    def settled(self) -> int:
        """The number of the first step that moved a piece for which a trade could still matter."""
        for thread in sorted(self.moved, key=lambda thread: thread.legs[0].step):
            zone = thread.legs[-1].zone
            in_deck = self.layout.cells[zone][0].shape == "deck"
            others = (t for t in self.by_kind[thread.kind] if in_deck or t.zone != zone)
            if thread.home is None or any(next(_meetings(thread, t), None) for t in others):
                return thread.legs[0].step
        return len(self.steps)

    def inside(self, zone: int) -> list[Thread]:
        """The pieces that are now in a zone."""
        return [t for t in self.by_kind.get(self.layout.zones[zone], ()) if t.zone == zone]

    def pin(self, zone: int, pieces: tuple[int, ...]) -> None:
        """Keeps as many of these pieces in a zone as are there."""
        inside, wanted = self.inside(zone), list(pieces)
        self.pinned.difference_update(inside)
        for thread in inside:
            if thread.piece in wanted:
                wanted.remove(thread.piece)
                self.pinned.add(thread)

    def banned(self, thread: Thread) -> frozenset[int]:
        """The members that were found not to have been somewhere that this piece was."""
        found: frozenset[int] = frozenset()
        for zone, since, until in thread.stays() if self.bans else ():
            for cursor, banned in self.bans.get(zone, ()) if zone is not None else ():
                is_later = until == _NOW or self._cursors[until] > cursor
                if self._cursors[since] < cursor and is_later:
                    found |= banned
        return found

    def breaks_ban(self, thread: Thread) -> bool:
        """Whether the piece was somewhere that it was found not to have been."""
        return bool(self.bans) and thread.piece in self.banned(thread)

    def trade(self, one: Thread, other: Thread, earliest: bool = True) -> bool:
        """Sends each the other's way from a time when they were together, if bans allow."""
        meetings = _meetings(one, other)
        meeting = next(meetings, None)
        if meeting is None:
            return False
        if not earliest and (later := list(meetings)):
            meeting = later[self.below(len(later))]
        (mine, theirs), legs, other_legs = meeting, one.legs, other.legs
        one.legs, other.legs = legs[:mine] + other_legs[theirs:], other_legs[:theirs] + legs[mine:]
        if self.bans and (self.breaks_ban(one) or self.breaks_ban(other)):
            one.legs, other.legs = legs, other_legs
            return False
        self._traded[one] = self._traded[other] = None
        return True

    def redraw(self, thread: Thread, piece: int) -> bool:
        """Makes a piece that came from a bank another one, if bans allow."""
        old, thread.piece = thread.piece, piece
        if self.breaks_ban(thread):
            thread.piece = old
            return False
        self._traded[thread] = None
        return True

    def stir(self, thread: Thread, allowed: Collection[int] | None = None) -> bool:
        """Tries once to put a piece at random, one of `allowed`, where this one is now."""
        if thread.home is None and (len(thread.legs) == 1 or self.below(2)):
            supply = self.layout.engine.supply(thread.kind)
            supply = supply if allowed is None else tuple(x for x in supply if x in allowed)
            return bool(supply) and self.redraw(thread, supply[self.below(len(supply))])
        others = self.by_kind[thread.kind]
        if allowed is not None:
            others = [t for t in others if t.piece in allowed and t.zone != thread.zone]
        others = [t for t in others if t not in self.pinned] if self.pinned else others
        if not others:
            return False
        other = others[self.below(len(others))]
        return other is not thread and self.trade(thread, other, self.below(4) > 0)

    def fetch(self, thread: Thread, allowed: Collection[int] | None) -> bool:
        """As `stir`, but it tries every piece that is allowed."""
        if allowed is None or thread.home is None:
            return self.stir(thread, allowed)
        zone, others = thread.zone, self.by_kind[thread.kind]
        others = [
            t for t in others if t.piece in allowed and t.zone != zone and t not in self.pinned
        ]
        first, earliest = self.below(len(others)), not self.below(2)
        return any(self.trade(thread, t, earliest) for t in others[first:] + others[:first])

    def guides(self) -> dict[int, list[Guess]]:
        """For each step that the trades so far have changed, its new guesses."""
        changed = set()
        for thread in self._traded:
            for leg in thread.legs:
                leg.new = thread.piece
                if leg.new != leg.old and self.steps[leg.step].guesses:
                    changed.add(leg.step)
        return {number: self.renamed(number) for number in sorted(changed)}

    def legs_in(self, number: int) -> list[Leg]:
        """The unseen moves of one step."""
        return self._legs.get(number, [])

    def renamed(self, number: int) -> list[Guess]:
        """A step's guesses, with the `new` piece of each of its legs."""
        legs, sites = self._legs[number], self.layout.engine.sites
        draws = [leg for leg in legs if leg.drawn]
        named = [leg for leg in legs if leg.is_last]
        picked, guesses = named[:], []
        for guess in self.steps[number].guesses:
            site: Any = sites[guess.site]
            if guess.options is not None:
                guesses.append(guess._replace(value=_new(draws, site.into.type.kind, guess.value)))
                continue
            about = tuple([(kind, _new(named, kind, piece)) for kind, piece in guess.about])
            place, values = guess.value
            new: list[Any] = []
            for pick, value in zip(site.actions[place or 0].picks, values, strict=False):
                kind, form = pick.local.type.kind, pick.written.form
                if form == "one":
                    new.append(_new(picked, kind, value))
                else:
                    items = [_new(picked, kind, item) for item in value]
                    new.append(tuple(items if form == "order" else sorted(items)))
            guesses.append(Guess(guess.site, about, (place, tuple(new))))
        return guesses


def _new(legs: list[Leg], kind: Kind, piece: int) -> int:
    """What the first of these legs that moved such a piece now moves. The leg is used up."""
    for place, leg in enumerate(legs):
        if leg.old == piece and leg.kind is kind:
            return legs.pop(place).new
    return piece


def _meetings(one: Thread, other: Thread) -> Iterator[tuple[int, int]]:
    """How many legs each had gone, each time that they lay in one zone."""
    theirs = other.stays()
    for mine, (zone, since, until) in enumerate(one.stays()):
        for place, (its_zone, its_since, its_until) in enumerate(theirs):
            if zone == its_zone and zone is not None and since < its_until and its_since < until:
                yield mine, place
