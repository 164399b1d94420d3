"""Reads the log for one seat: keeps the events that it saw, and what they let it remember."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ...compile import ir
from ...compile.python.code import Slots
from ...model.expr import Store
from ...model.operations import without
from ...model.types import Datum, Kind
from ..driver import NET_EFFECT
from ..engine import OPEN, Engine
from ..events import Event
from ..log import Log
from ..position import LogEntry, RawEvent
from .cues import Cues
from .sight import BLOCK, Change, Sight
from .zone_knowledge import Items, Row, ZoneKnowledge, mask_of

if TYPE_CHECKING:
    from .worlds import Trail

Key = tuple[int, int]  # a store's number, and a cell
Memory = tuple[Any, ...]


class Knowledge:
    """What one seat has seen and remembers, and no more. Once made, it never changes."""

    def __init__(self, engine: Engine, seat: int, dealt: Slots | None = None) -> None:
        """`dealt` is where a sampled state began, if this is a seat of one."""
        self.engine, self.seat = engine, seat
        self.events: Log[Event] = Log()
        self.choices = 0  # how many of the events are the seat's own choices
        self.zones: dict[Key, ZoneKnowledge] = {}
        self.values: dict[Key, tuple[Datum, ...]] = {}  # of secret variables: one value, or none
        self._changing: dict[Key, ZoneKnowledge] = {}  # halfway through a `swap` or `pass`
        self._cues = Cues()
        # By a `let` that names all of a pile: the pile, what it held, and what has come since.
        self._noted: dict[int, tuple[Key, ZoneKnowledge, ZoneKnowledge]] = {}
        self._recalled: int | None = None  # the one whose pieces the next move takes
        # All that it saw, one piece at a time. None if it has not watched from the start.
        self.sights: Log[Sight] | None = Log() if dealt is None and seat != OPEN else None
        self.in_block = False  # whether it is partway through its own secret branch
        self.outside: Knowledge | None = None  # if so, what it knew as the block began
        self.trail: Trail | None = None  # a cache: a past that fits the earlier of its sights
        if dealt is not None:
            self._arrive(dealt)

    def after(self, entries: Iterable[LogEntry]) -> Knowledge:
        """A copy that has also read these entries of the log."""
        later = Knowledge(self.engine, self.seat)
        later.events, later.choices = self.events.copy(), self.choices
        later.zones, later.values = dict(self.zones), dict(self.values)
        later._cues, later._noted = self._cues, self._noted
        later.sights = None if self.sights is None else self.sights.copy()
        later.in_block, later.trail = self.in_block, (self.outside or self).trail
        notices = self.engine.program.notices
        for listener, events in entries:
            closes_block = listener is None and (not events or events[0][0] == NET_EFFECT)
            if (listener is not None or closes_block) and not later.in_block:
                later._remember(BLOCK)
            later.in_block = listener is not None
            if listener is None or self.seat in (listener, OPEN):
                for event in events:
                    if event[0] == NET_EFFECT:
                        later._net_effect(*event[1:])
                    else:
                        later._hear(notices[event[0]], event)
        return later

    def inside(self, events: Sequence[RawEvent]) -> Knowledge:
        """A copy that has also heard these events of its own branch, in a block that is open."""
        later = self.after([(self.seat, events)])
        later.outside = self.outside or self
        return later

    def memory(self) -> Memory:
        """All of it, in a form that pickles."""
        events = [(e.kind, e._subject, e._values, e._setting) for e in self.events]
        sights = None if self.sights is None else list(self.sights)
        outside = self.outside and self.outside.memory()
        cues = self._cues.numbered(self.engine.program.notices)
        return events, self.zones, self.values, sights, self.in_block, outside, cues

    @staticmethod
    def recall(engine: Engine, seat: int, memory: Memory) -> Knowledge:
        """The Knowledge that gave this `memory`."""
        found = Knowledge(engine, seat)
        events, found.zones, found.values, sights, found.in_block, outside, cues = memory
        found._cues = Cues.from_numbered(engine.program.notices, *cues)
        found.events.extend(Event(engine, *event) for event in events)
        found.choices = sum(kind == "choice" and told[0] == seat for kind, _, told, _ in events)
        found.outside = outside and Knowledge.recall(engine, seat, outside)
        if sights is None or found.sights is None:
            found.sights = None
        else:
            found.sights.extend(sights)
        return found

    def _remember(self, sight: Sight) -> None:
        if self.sights is not None:
            self.sights.append(sight)

    def _arrive(self, slots: Slots) -> None:
        """For a seat that has no past, in a sampled world: it knows what it sees, and no more."""
        engine = self.engine
        for store in (store for store in engine.stores if store.is_veiled):
            anything = mask_of(store.type.kind.values)
            for cell in range(store.cells):
                key, held = (engine.numbers[store], cell), engine.contents(store, cell, slots)
                sees = engine.sees(self.seat, store, cell, engine.viewers(store, cell, slots))
                if not store.is_zone:
                    self.values[key] = (held,) if sees else ()
                elif sees:
                    self.zones[key] = ZoneKnowledge(held, size=len(held))
                else:
                    self.zones[key] = ZoneKnowledge(possible=anything, size=len(held))

    def zone(self, store: Store, cell: int) -> ZoneKnowledge:
        """What the seat knows of a zone."""
        if (found := self.zones.get((self.engine.numbers[store], cell))) is not None:
            return found
        start = store.start(cell)
        assert isinstance(start, tuple)
        if store.shape == "deck":
            return ZoneKnowledge(top=start, size=len(start))
        return ZoneKnowledge(start)

    def value(self, store: Store, cell: int) -> tuple[Datum, ...]:
        """A secret variable's value as a tuple of one, or () if the seat does not know it."""
        return self.values.get((self.engine.numbers[store], cell), (store.start(cell),))

    def _keep(self, store: Store, cell: int, known: ZoneKnowledge) -> None:
        if store.is_veiled:
            self.zones[self.engine.numbers[store], cell] = known

    def _note(self, notice: ir.Notice, *values: Datum | str) -> None:
        setting = self._cues.about(notice, len(self.events))
        self.events.append(Event(self.engine, notice.kind, notice.number, values, setting))
        self.choices += notice.kind == "choice" and values[0] == self.seat

    def _hear(self, notice: ir.Notice, event: RawEvent) -> None:
        eyes = self.engine.eyes(self.seat)
        sight = eyes.see(event)
        if sight and notice.number not in eyes.timed:
            self._remember(sight)
        match notice.kind:
            case "move":
                pieces = event[3] if eyes.sees_pieces(notice, event) else None
                self._move(notice, event[1], event[2], pieces, sight[4] if sight else 0, event[6])
                if sight:
                    self._note_move(notice, *sight[1:])
                return
            case "set" if (store := notice.stores[0]).visibility != "public":
                _, cell, _, new, viewers = event[:5]
                seen = self.engine.sees(self.seat, store, cell, viewers)
                self.values[self.engine.numbers[store], cell] = (new,) if seen else ()
            case "cue" if "noted" in notice.ends:
                pile = notice.stores[0], event[1]
                noted = (self.engine.numbers[pile[0]], pile[1]), self.zone(*pile), ZoneKnowledge()
                self._noted = {**self._noted, id(notice.span): noted}
            case "cue" if "recalled" in notice.ends:
                self._recalled = id(notice.block)
            case "cue":
                self._cues = self._cues.after(notice, list(event[1:]), len(self.events))
            case "shuffle":
                deck = notice.stores[0]
                self._keep(deck, event[1], self.zone(deck, event[1]).shuffled())
            case "show" if sight and sight[4] and notice.stores:
                self._show(notice.stores[0], sight[3], sight[5])
            case "end":
                sight = (notice.number, self.engine.checker.text.members[event[1]].title)
        if sight:
            self._note(notice, *sight[1:])

    def _show(self, store: Store, cell: int, value: Datum) -> None:
        if not (store.is_zone and isinstance(value, tuple)):
            self.values[self.engine.numbers[store], cell] = (value,)
        elif (before := self.zone(store, cell)).certain != value or before.possible:
            self._keep(store, cell, ZoneKnowledge(value, 0, (), (), len(value), before.has_order))

    def _move(
        self,
        notice: ir.Notice,
        start: int,
        end: int,
        pieces: Items | None,
        count: int | None,
        emptied: bool,
    ) -> None:
        """`pieces` and `count` are None unless the seat saw them."""
        (source, target), (how, arrival) = notice.stores, notice.ends
        origin, goal = (self.engine.numbers[source], start), (self.engine.numbers[target], end)
        noted, self._recalled = self._noted.get(self._recalled or 0), None
        if self._noted:
            self._noted = {at: it for at, it in self._noted.items() if it[0] != origin}
        if arrival == "instead":
            self._noted = {}
            self._replace((source, start), (target, end), pieces)
        elif source.is_veiled or target.is_veiled:
            emptied = how == "all" or (emptied and not source.screened)
            onto = arrival if target.shape == "deck" else None
            before = self.zone(source, start)
            left, row, possible = _take(before, source, how, pieces, count)
            if emptied and pieces is None and (onto is None or count == 1):
                row, possible = before.certain or row, before.possible  # all of it moved as one
            elif noted and noted[0] == origin and pieces is None and onto is None:
                row, possible, left = noted[1].certain, noted[1].possible, noted[2]
            for at, (pile, held, since) in self._noted.items():
                if pile == goal:
                    self._noted[at] = pile, held, since.add(row, possible, None)
            self._keep(source, start, ZoneKnowledge() if emptied else left)
            self._keep(target, end, self.zone(target, end).add(row, possible, onto))

    def _note_move(
        self, notice: ir.Notice, start: int, end: int, told: Items | None, count: int | None
    ) -> None:
        last = self.events[-1] if self.events and notice.ends[0] in ("top", "bottom") else None
        same_draw = ("move", notice.number, start, end)
        if last and count and (last.kind, last._subject, *last._values[:2]) == same_draw:
            earlier, before_count = last._values[2:]
            by = self._cues.about(notice, 0).get("by")
            same_seat = by == (last._setting or {}).get("by")
            if before_count and same_seat and (earlier is None) == (told is None):
                self.events.pop()  # a draw of several is told as one
                told, count = told and earlier + told, before_count + count
        self._note(notice, start, end, told, count)

    def _before_exchange(self, store: Store, cell: int) -> ZoneKnowledge:
        """An exchange asks twice for each zone: as it is left, and as it is filled."""
        if (key := (self.engine.numbers[store], cell)) in self._changing:
            return self._changing.pop(key)
        return self._changing.setdefault(key, self.zone(store, cell))

    def _replace(
        self, source: tuple[Store, int], target: tuple[Store, int], seen: Items | None
    ) -> None:
        """One leg of a `swap` or `pass`: what was known of the source is now so of the target."""
        known = self._before_exchange(*source)
        self._before_exchange(*target)
        if seen is not None and source[0].open_order:
            known = ZoneKnowledge(top=seen, size=len(seen))
        elif seen is not None and (known.possible or known.certain != tuple(sorted(seen))):
            known = ZoneKnowledge(tuple(sorted(seen)), 0, (), (), len(seen), known.has_order)
        self._keep(*target, known)

    def _net_effect(
        self,
        actor: int,
        changes: list[Change],
        touched: list[Key],
        watched: dict[Key, tuple[Items, Any]],
    ) -> None:
        """Takes in what another seat's branch of a secret block changed, or may have."""
        self._noted = {}
        if self.seat in (actor, OPEN):
            return
        # By kind, a mask of the pieces that the actor may have put out of this seat's sight.
        engine, afloat = self.engine, defaultdict[Kind, int](int)

        def sees(key: Key) -> bool:
            return engine.sees(self.seat, engine.stores[key[0]], key[1], watched.get(key, ((),))[0])

        viewers = {key: seats for key, (seats, _) in watched.items()}
        shown = engine.eyes(self.seat).changes(changes, viewers)
        self._remember((NET_EFFECT, actor, shown))
        # By kind, the pieces that were certainly out of sight in the touched zones, and still are.
        kept = defaultdict[Kind, Counter[int]](Counter)
        for number, cell, old, new in shown:
            self.events.append(Event(engine, "change", number, (cell, old, new)))
            if (store := engine.stores[number]).is_zone and isinstance(new, tuple):
                afloat[store.type.kind] |= mask_of(without(old, new))
                kept[store.type.kind].update(old)
                kept[store.type.kind].subtract(new)
        now = {(number, cell): new for number, cell, _, new in changes} | {
            k: v[1] for k, v in watched.items()
        }
        emptied = {(number, cell) for number, cell, _, size in shown if size == 0}
        homes, doubt = defaultdict[Kind, list[Key]](list), defaultdict[Kind, int](int)
        for key in touched:
            if (store := engine.stores[key[0]]).is_zone and not sees(key):
                before, kind = self.zone(store, key[1]), store.type.kind
                bank = mask_of(kind.values) if engine.stock[kind] is None else 0
                doubt[kind] |= bank | before.possible
                afloat[kind] |= doubt[kind] | mask_of(before.certain)
                kept[kind].update(before.certain)
                is_bare = not (before.certain or before.possible or store.screened or key in now)
                homes[kind] += [] if is_bare or key in emptied else [key]
        for key in touched:
            store, cell = engine.stores[key[0]], key[1]
            if not store.is_zone:
                self.values[key] = (
                    () if not sees(key) else (now[key],) if key in now else self.value(store, cell)
                )
                continue
            kind, before, is_deck = store.type.kind, self.zone(store, cell), store.shape == "deck"
            size = len(now[key]) if key in now and is_deck else before.size
            if sees(key):
                pieces = now.get(key, before.certain)
                known = ZoneKnowledge(pieces, size=len(pieces))
            elif key not in homes[kind]:
                known = ZoneKnowledge()
            elif homes[kind] == [key] and engine.stock[kind] is not None:
                # Whatever did not come into sight has nowhere else to be.
                known = ZoneKnowledge(tuple(sorted(kept[kind].elements())), doubt[kind], size=size)
            else:
                known = ZoneKnowledge(possible=afloat[kind], size=size)
            self.zones[key] = known._replace(is_stacked=is_deck)


def _take(
    before: ZoneKnowledge, store: Store, how: str, pieces: Items | None, count: int | None
) -> tuple[ZoneKnowledge, Row, int]:
    """What is left, what is known of the pieces that went, and what the unknown ones might be."""
    if pieces is not None and not store.is_veiled:
        return before, pieces, 0  # nothing is remembered of a zone that is in plain sight
    if store.shape == "deck" and how in ("top", "bottom"):
        return before.draw(how, pieces[0] if pieces else None)
    if count == 0:
        return before, (), 0
    return (
        before.jumbled().lose_unseen(count) if pieces is None else (before.lose(pieces), pieces, 0)
    )
