"""What a seat sees now, as numbers and as text. Both read nothing but its View."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...machine.internal import engine_of, live_slots_of, site_of, unseen_of
from ...machine.values import place_words, spoken, tell, words
from ...machine.views.view import View
from ...model.expr import Local, Store
from ...model.types import FLAG, NUMBER, Datum, Type
from .layout import Layout, Tensor

Taken = tuple[tuple[int, int], ...]  # half-made picks: each one's parameter, and its id


class Seen(NamedTuple):
    """One cell of a store, as a seat knows it."""

    store: Store
    cell: int
    held: Datum  # a variable's value, or the pieces that are certainly there
    unseen: int | None = 0  # further pieces, None if even that is secret; 1 for an unknown value
    top: tuple[int | None, ...] = ()


def _is_plain(holds: Type) -> bool:
    """Whether it is one number in a tensor, so that 0 is the same as nothing."""
    return holds.kind in (NUMBER.kind, FLAG.kind) and not holds.optional and not holds.many


def _put(out: dict[int, float], at: int, holds: Type, value: Datum) -> None:
    if isinstance(value, int) and _is_plain(holds):
        out[at] = value
    elif value is not None:
        items = value if isinstance(value, tuple) else (value,)
        if holds.kind is NUMBER.kind:
            out[at], out[at + 1] = sum(items), len(items)
        else:
            for item in items:
                out[at + item] = out.get(at + item, 0) + 1


@lru_cache(maxsize=20_000)
def _line(seen: Seen) -> str:
    store, cell, held, unseen, top = seen
    kind = store.type.kind
    told = [tell(words(held, kind))] if held is not None and held != () else []
    if unseen != 0:
        told.append(f"{unseen} unseen" if unseen and store.is_zone else "unknown")
    if not store.open_order and any(piece is not None for piece in top):
        row = ("?" if piece is None else kind.members[piece].title for piece in top)
        told.append(f"from the top {', '.join(row)}")
    return f"{tell(place_words(store, cell))}: {'; '.join(told)}"


class Observation:
    """One View as a tensor and as text, each worked out at most once."""

    def __init__(self, view: View, layout: Layout) -> None:
        self.view, self._layout = view, layout

    @cached_property
    def _cells(self) -> list[Seen]:
        """Every cell but those that are known to be empty, none or zero."""
        engine, unseen, found = engine_of(self.view.game), unseen_of(self.view), []
        slots, gaps, unknown = unseen.slots, unseen.zones, set(unseen.variables)
        for store, rows in self._layout.stores.items():
            if store.shape == "deck":
                contents = [engine.contents(store, cell, slots) for cell in range(store.cells)]
            else:
                base = engine.program.base[store]
                contents = slots[base : base + store.cells]
            blanks = (None, (), 0) if _is_plain(rows.holds) else (None, ())
            is_veiled = store.is_veiled
            for cell, held in enumerate(contents):
                if is_veiled and (gap := gaps.get((store, cell))):
                    if held or gap.count != 0:
                        known = gap.knowledge
                        found.append(Seen(store, cell, known.certain, gap.count, known.top))
                elif is_veiled and (store, cell) in unknown:
                    found.append(Seen(store, cell, None, 1))
                elif held not in blanks:
                    found.append(Seen(store, cell, held, 0, held if store.open_order else ()))
        return found

    def _locals(self) -> Iterator[tuple[Local, Datum]]:
        """The names that the phases in progress still hold, such as the card that was led."""
        view = self.view
        program, slots = engine_of(view.game).program, unseen_of(view).slots
        for local in dict.fromkeys(program.live_locals(program.sites[site_of(view)], slots)):
            if program.slots[local] in live_slots_of(view):
                yield local, slots[program.slots[local]]

    @cached_property
    def _numbers(self) -> tuple[NDArray[np.intp], Tensor]:
        view, layout = self.view, self._layout
        assert view.seat is not None
        out: dict[int, float] = {layout.seat + view.seat: 1, layout.place + site_of(view): 1}
        out[layout.asked] = view.decision is not None
        for store, cell, held, unseen, top in self._cells:
            rows = layout.stores[store]
            _put(out, rows.held + cell * rows.width, rows.holds, held)
            if unseen != 0:
                out[rows.unseen + cell] = -1 if unseen is None else unseen
            if top and top[0] is not None:
                out[rows.top + cell * rows.width + top[0]] = 1
        for local, value in self._locals():
            if local in layout.locals:
                _put(out, layout.locals[local], local.type, value)
            elif local in engine_of(view.game).program.returns and value in layout.callers:
                out[layout.place + layout.callers[value]] = 1
        return np.fromiter(out, np.intp), np.fromiter(out.values(), np.float32)

    def fill(self, out: Tensor, taken: Taken) -> None:
        """Overwrites `out` with the view and the half-made picks."""
        layout, (places, numbers) = self._layout, self._numbers
        out.fill(0)
        out[places] = numbers
        for parameter, action in taken:
            out[layout.picks + parameter * layout.actions + action] += 1
        if taken:
            out[layout.newest + taken[-1][1]] = 1

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """A line for each cell that holds something, and one for where play is."""
        view = self.view
        cells = (_line(seen) for seen in self._cells if not seen.store.internal)
        if view.over:
            return (f"The game is over: {view.ending}", *cells)
        context = ", ".join(
            f"{spoken(local.name)} = {tell(words(value, local.type.kind))}"
            for local, value in self._locals()
            if local in self._layout.locals
        )
        phases = " > ".join(map(spoken, view.phases))
        return (*cells, f"In {phases}" + (f", with {context}" if context else ""))

    @cached_property
    def secrets(self) -> tuple[str, ...]:
        """What this seat knows of the stores that only some seats see."""
        return tuple(
            _line(seen)
            for seen in self._cells
            if seen.store.visibility in ("private", "seen by") and seen.held not in (None, ())
        )
