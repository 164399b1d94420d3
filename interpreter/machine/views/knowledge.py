"""Reads the log for one seat: keeps the events that it saw, and what they let it remember."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ...compile import ir
from ...compile.python.code import Slots
from ...model.expr import Store
from ...model.operations import without
from ...model.types import Datum, Kind
from ..driver import NET_EFFECT
from ..engine import OPEN, Engine
from ..events import Event
from ..log import Log
from ..position import LogEntry
from .cues import Cues
from .zone_knowledge import Items, Row, ZoneKnowledge, mask_of

Key = tuple[int, int]  # a store's number, and a cell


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
        if dealt is not None:
            self._arrive(dealt)

    def after(self, entries: Iterable[LogEntry]) -> Knowledge:
        """A copy that has also read these entries of the log."""
        later = Knowledge(self.engine, self.seat)
        later.events, later.choices = self.events.copy(), self.choices
        later.zones, later.values = dict(self.zones), dict(self.values)
        later._cues = self._cues
        notices = self.engine.program.notices
        for listener, events in entries:
            if listener is None or self.seat in (listener, OPEN):
                for number, *values in events:
                    if number == NET_EFFECT:
                        later._net_effect(*values)
                    else:
                        later._hear(notices[number], values)
        return later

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

    def _hear(self, notice: ir.Notice, values: list[Any]) -> None:
        match notice.kind:
            case "move":
                self._move(notice, *values)
            case "cue":
                self._cues = self._cues.after(notice, values, len(self.events))
            case "set":
                cell, old, new, viewers, *reason = values
                store = notice.stores[0]
                seen = self.engine.sees(self.seat, store, cell, viewers)
                if store.visibility != "public":
                    self.values[self.engine.numbers[store], cell] = (new,) if seen else ()
                if seen and old != new:
                    self._note(notice, cell, old, new, *reason)
            case "shuffle":
                self._keep(
                    notice.stores[0], values[0], self.zone(notice.stores[0], values[0]).shuffled()
                )
                self._note(notice, *values)
            case "show":
                self._show(notice, *values)
            case "choice" if notice.action and self.seat not in (values[0], OPEN):
                picks = zip(notice.action.picks, values[1:], strict=False)
                heard = [None if pick.written.secret else value for pick, value in picks]
                self._note(notice, values[0], *heard, *values[1 + len(heard) :])
            case "end":
                self._note(notice, self.engine.checker.text.members[values[0]].title)
            case _:
                self._note(notice, *values)

    def _show(
        self, notice: ir.Notice, audience: Items, cell: int, value: Datum, *label: Datum
    ) -> None:
        seen = self.seat in audience or self.seat == OPEN
        if notice.unnoticed and self.seat != OPEN:
            if not seen:
                return
            audience = (self.seat,)
        for store in notice.stores if seen else ():
            if not (store.is_zone and isinstance(value, tuple)):
                self.values[self.engine.numbers[store], cell] = (value,)
            elif (before := self.zone(store, cell)).certain != value or before.possible:
                self._keep(store, cell, ZoneKnowledge(value, size=len(value)))
        everyone = len(set(audience)) == self.engine.rules.players
        self._note(notice, audience, everyone, cell, seen, value if seen else None, *label)

    def _move(
        self,
        notice: ir.Notice,
        start: int,
        end: int,
        pieces: Items,
        at_start: Items,
        at_end: Items,
        emptied: bool,
    ) -> None:
        (source, target), (how, arrival), sees = notice.stores, notice.ends, self.engine.sees
        # A bank looks the same after a draw, so seeing it tells nothing.
        tells = not (source.unlimited and how != "named")
        seen = tells and sees(self.seat, source, start, at_start)
        seen = seen or (not target.is_dice and sees(self.seat, target, end, at_end))
        uncounted = source.screened and (target.screened or target.is_dice)
        count = len(pieces) if seen or not uncounted else None
        if arrival == "instead":
            self._replace((source, start), (target, end), pieces if seen else None)
        elif source.is_veiled or target.is_veiled:
            emptied = how == "all" or (emptied and not source.screened)
            onto = arrival if target.shape == "deck" else None
            before = self.zone(source, start)
            left, row, possible = _take(before, source, how, pieces if seen else None, count)
            if emptied and not seen and (onto is None or count == 1):
                row, possible = before.certain or row, before.possible  # all of it moved as one
            self._keep(source, start, ZoneKnowledge() if emptied else left)
            self._keep(target, end, self.zone(target, end).add(row, possible, onto))
        if count == 0:
            return
        told = None if not seen else tuple(sorted(pieces)) if how == "all" else pieces
        last = self.events[-1] if self.events and how in ("top", "bottom") else None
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
            known = ZoneKnowledge(tuple(sorted(seen)), size=len(seen))
        self._keep(*target, known)

    def _net_effect(
        self,
        actor: int,
        changes: list[tuple[int, int, Any, Any]],
        touched: list[Key],
        watched: dict[Key, tuple[Items, Any]],
    ) -> None:
        """Takes in what another seat's branch of a secret block changed, or may have."""
        if self.seat in (actor, OPEN):
            return
        # By kind, a mask of the pieces that the actor may have put out of this seat's sight.
        engine, afloat = self.engine, defaultdict[Kind, int](int)

        def sees(key: Key) -> bool:
            return engine.sees(self.seat, engine.stores[key[0]], key[1], watched.get(key, ((),))[0])

        for number, cell, old, new in changes:
            store = engine.stores[number]
            if sees((number, cell)) and old != new:
                self.events.append(Event(engine, "change", number, (cell, old, new)))
                if store.is_zone:
                    afloat[store.type.kind] |= mask_of(without(old, new))
            elif store.is_zone and not store.screened and len(old) != len(new):
                self.events.append(Event(engine, "change", number, (cell, len(old), len(new))))
        for number, cell in touched:
            if (store := engine.stores[number]).is_zone and not sees((number, cell)):
                before, kind = self.zone(store, cell), store.type.kind
                bank = mask_of(kind.values) if engine.stock[kind] is None else 0
                afloat[kind] |= bank | before.possible | mask_of(before.certain)
        now = {(number, cell): new for number, cell, _, new in changes} | {
            k: v[1] for k, v in watched.items()
        }
        for key in touched:
            store, cell = engine.stores[key[0]], key[1]
            if not store.is_zone:
                self.values[key] = (
                    () if not sees(key) else (now[key],) if key in now else self.value(store, cell)
                )
            elif sees(key):
                pieces = now.get(key, self.zone(store, cell).certain)
                self.zones[key] = ZoneKnowledge(pieces, size=len(pieces))
            else:
                size = (
                    len(now[key])
                    if key in now and store.shape == "deck"
                    else self.zone(store, cell).size
                )
                self.zones[key] = ZoneKnowledge(possible=afloat[store.type.kind], size=size)


def _take(
    before: ZoneKnowledge, store: Store, how: str, pieces: Items | None, count: int | None
) -> tuple[ZoneKnowledge, Row, int]:
    """What is left, what is known of the pieces that went, and what the unknown ones might be."""
    if pieces is not None and not store.is_veiled:
        return before, pieces, 0  # nothing is remembered of a zone that is in plain sight
    blind = pieces is None and how in ("top", "bottom")
    if blind and store.visibility == "hidden" and not getattr(before, how):
        before = before.blurred()
    if store.shape == "deck" and how in ("top", "bottom"):
        return before.draw(how, pieces[0] if pieces else None)
    if count == 0:
        return before, (), 0
    return (
        before.shuffled().lose_unseen(count) if pieces is None else (before.lose(pieces), pieces, 0)
    )
