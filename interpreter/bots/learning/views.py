"""Sets a C table up from one seat's View, so that it has the inputs that it had in self-play."""

from __future__ import annotations

import ctypes
import weakref
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...compile import ir
from ...machine.decisions.answers import Answer
from ...machine.events import Event
from ...machine.internal import (
    dealer_of,
    engine_of,
    knowledge_of,
    site_of,
    subject_of,
    values_of,
)
from ...machine.views.view import View
from ...model.types import Datum
from ..chance import Draws
from .native import Tables

_WORD = 2**63


class _Bookmark(NamedTuple):
    """A C `Memory` after so many events. No other game's log has that same last event."""

    events: int
    last: Event
    memory: bytes


_bookmarks: weakref.WeakKeyDictionary[Tables, dict[int | None, _Bookmark]]
_bookmarks = weakref.WeakKeyDictionary()


def _packed(event: Event, tables: Tables) -> list[int]:
    """An event as `memory_read` takes it, or nothing if it is not remembered."""
    kept = tables.declared.remembered.get(number := subject_of(event))
    if kept is None or event.kind == "change":
        return []
    values: tuple[Datum, ...] = values_of(event)
    if event.kind == "show":
        _, _, cell, is_seen, *shown = values
        if not is_seen:
            return []
        values = (cell, *(-_WORD if value is None else value for value in shown[:kept]))
    elif event.kind == "choice":
        values = values[: 1 + kept]
    words = [number, len(values)]
    for value in values:
        items = value if isinstance(value, tuple) else () if value is None else (value,)
        words += [-1 if value is None else len(items), *items]
    return words


def memory_of(view: View, tables: Tables, table: int) -> bytes:
    """What the seat remembers, as a C `Memory`. Only the events since its last move are read."""
    events, marks = knowledge_of(view).events, _bookmarks.setdefault(tables, {})
    memory, start = ctypes.create_string_buffer(tables.dll.memory_size()), 0
    mark = marks.get(view.seat)
    if mark and mark.events <= len(events) and events[mark.events - 1] is mark.last:
        memory.raw, start = mark.memory, mark.events
    else:
        tables.dll.memory_read(table, memory, None, 0)
    if words := array("q", [word for event in events[start:] for word in _packed(event, tables)]):
        tables.dll.memory_read(table, memory, words.buffer_info()[0], len(words))
    if events:
        marks[view.seat] = _Bookmark(len(events), events[-1], memory.raw)
    return memory.raw


@contextmanager
def seated(view: View, tables: Tables, key: int) -> Iterator[int]:
    """Lends a C table at the View's decision. Raises Unfit.

    Its state is one world that fits the View, since rules may count what a seat cannot see. The
    inputs are the same in any such world.
    """
    with tables.table() as table:
        world = dealer_of(view).deal(Draws(key))  # type: ignore[arg-type]
        tables.library.load(ctypes.c_void_p(tables.dll.table_machine(table)), world)
        tables.dll.view_begin(table, site_of(view), memory_of(view, tables, table), key)
        yield table


def answer_at(view: View, tables: Tables, table: int, action: int) -> Answer:
    """The answer whose parameters are in the table's slots."""
    program = engine_of(view.game).program
    question = program.sites[site_of(view)]
    assert isinstance(question, ir.Question)
    if action == len(question.actions):
        return None, ()
    chosen: list[int | tuple[int, ...]] = []
    for pick in question.actions[action].picks:
        count = ctypes.c_int64()
        items = tables.dll.view_slot(table, program.slots[pick.local], ctypes.byref(count))
        chosen.append(items[0] if pick.written.form == "one" else tuple(items[: count.value]))
    return action, tuple(chosen)
