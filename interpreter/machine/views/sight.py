"""What one seat sees of each event. Its memory and the search for a possible past share this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from ...compile import ir
from ...model.expr import Store
from ..engine import OPEN, Engine
from ..position import RawEvent

# An event without what the seat may not know: a notice's number, then the values of an Event.
# Another seat's branch of a secret block is (NET_EFFECT, that seat, the changes that show).
Sight = tuple[Any, ...]
BLOCK: Sight = (-2,)  # a secret block begins
Change = tuple[int, int, Any, Any]  # a store's number, a cell, and what it held and holds


class Eyes:
    """One seat's eyes on one game. Get them from `Engine.eyes`."""

    def __init__(self, engine: Engine, seat: int) -> None:
        self.engine, self.seat = engine, seat
        self._settled: dict[tuple[Store, int], bool] = {}  # sight of cells that no rule decides
        self._routes: dict[RawEvent, bool] = {}  # and likewise of moves between them
        self._readers = [self._reader(notice) for notice in engine.program.notices]
        late = (site.timer.announce.code for site in engine.questions.values() if site.timer)
        steps = (step for code in late for step in ir.instructions_in(code))
        # The notices that depend on when things happened. A possible past has no ticks.
        self.timed = {step.notice.number for step in steps if isinstance(step, ir.Emit)} | {
            notice.number
            for notice in engine.program.notices
            if notice.kind == "set" and notice.stores[0].is_clock
        }

    def see(self, event: RawEvent) -> Sight | None:
        """The event as the seat sees it, or None if it goes unnoticed."""
        reader = self._readers[event[0]]
        return reader(event) if reader else event

    def sees(self, store: Store, cell: int, viewers: tuple[int, ...]) -> bool:
        """As `Engine.sees`."""
        if store.seen_by:
            return self.engine.sees(self.seat, store, cell, viewers)
        if (found := self._settled.get((store, cell))) is None:
            found = self._settled[store, cell] = self.engine.sees(self.seat, store, cell, ())
        return found

    def _reader(self, notice: ir.Notice) -> Callable[[RawEvent], Sight | None] | None:
        if notice.kind == "choice" and notice.action and self.seat != OPEN:
            secret = [at for at, pick in enumerate(notice.action.picks, 2) if pick.written.secret]
            return partial(self._choice, secret) if secret else None
        if notice.kind == "cue":
            return lambda _: None
        readers = {"move": self._move, "set": self._set, "show": self._show}
        return partial(readers[notice.kind], notice) if notice.kind in readers else None

    def _choice(self, secret: list[int], event: RawEvent) -> Sight:
        if event[1] == self.seat:
            return event
        heard = list(event)
        for at in secret:
            heard[at] = None
        return tuple(heard)

    def _set(self, notice: ir.Notice, event: RawEvent) -> Sight | None:
        _, cell, old, new, viewers, *reason = event
        seen = old != new and self.sees(notice.stores[0], cell, viewers)
        return (*event[:4], *reason) if seen else None

    def _show(self, notice: ir.Notice, event: RawEvent) -> Sight | None:
        number, audience, cell, value, *label = event
        seen = self.seat in audience or self.seat == OPEN
        if notice.unnoticed and self.seat != OPEN:
            if not seen:
                return None
            audience = (self.seat,)
        everyone = len(set(audience)) == self.engine.rules.players
        return (number, audience, everyone, cell, seen, value if seen else None, *label)

    def sees_pieces(self, notice: ir.Notice, event: RawEvent) -> bool:
        """Whether the seat sees which pieces a move takes."""
        if (known := self._routes.get(event[:3])) is not None:
            return known
        (source, target), sees = notice.stores, self.sees
        # A bank looks the same after a draw, so seeing it tells nothing.
        tells = not source.unlimited or notice.ends[0] == "named"
        known = tells and sees(source, event[1], event[4])
        known = known or (not target.is_dice and sees(target, event[2], event[5]))
        if not (source.seen_by or target.seen_by):
            self._routes[event[:3]] = known
        return known

    def _move(self, notice: ir.Notice, event: RawEvent) -> Sight | None:
        number, start, end, pieces = event[:4]
        if self.sees_pieces(notice, event):
            told = tuple(sorted(pieces)) if notice.ends[0] == "all" else pieces
            return (number, start, end, told, len(pieces)) if pieces else None
        source, target = notice.stores
        if source.screened and (target.screened or target.is_dice):
            return (number, start, end, None, None)
        return (number, start, end, None, len(pieces)) if pieces else None

    def changes(
        self, changes: Iterable[Change], viewers: Mapping[tuple[int, int], tuple[int, ...]]
    ) -> tuple[Change, ...]:
        """What shows of another seat's secret branch. Of a zone that is not seen, only sizes do."""
        engine, shown = self.engine, []
        for number, cell, old, new in changes:
            store = engine.stores[number]
            if self.sees(store, cell, viewers.get((number, cell), ())):
                shown += [(number, cell, old, new)] if old != new else []
            elif store.is_zone and not store.screened and len(old) != len(new):
                shown.append((number, cell, len(old), len(new)))
        return tuple(shown)
