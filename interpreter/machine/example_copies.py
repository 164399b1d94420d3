"""Lets an example say `goblin` where the machine has a numbered copy, such as `goblin#2`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from ..base import limits
from ..base.diagnostics import mistake
from ..base.source import Span
from ..compile.python.code import Slots
from ..model.copies import is_face_up
from ..model.operations import without
from ..model.types import Kind
from .engine import Engine
from .values import JsonValue


def offered(wanted: JsonValue, answers: Iterable[JsonValue]) -> JsonValue:
    """The first of the legal answers that `wanted` could mean, or else `wanted` itself."""
    return next((answer for answer in answers if _means(wanted, answer)), wanted)


def _means(wanted: JsonValue, answer: JsonValue) -> bool:
    if isinstance(wanted, str) and isinstance(answer, str):
        return wanted in (answer, answer.rpartition("#")[0])
    if isinstance(wanted, Mapping) and isinstance(answer, Mapping):
        pairs = zip(wanted.items(), answer.items(), strict=False)
        return len(wanted) == len(answer) and all(all(map(_means, a, b)) for a, b in pairs)
    if isinstance(wanted, list) and isinstance(answer, list) and len(wanted) == len(answer):
        return all(map(_means, wanted, answer)) or all(
            map(_means, sorted(wanted, key=str), sorted(answer, key=str))
        )
    return wanted == answer


@contextmanager
def unnumbered(engine: Engine, slots: Slots, kind: Kind, span: Span) -> Iterator[None]:
    """Makes all pieces of a kind plain for a while. Those that stay put keep their state."""
    if not (state := kind.copy_state):
        yield
        return
    base, plain = engine.program.base, kind.plain
    zones = [s for s in engine.stores if s.type.kind is kind and s.is_zone and is_face_up(s)]
    cells = [(s, cell) for s in zones if s is not state.spares for cell in range(s.cells)]
    before: list[tuple[int, ...]] = [slots[base[store] + cell] for store, cell in cells]
    for (store, cell), copies in zip(cells, before, strict=True):
        slots[base[store] + cell] = tuple(map(plain, copies))
    slots[base[state.spares]] = ()
    yield
    kept, arrived = list[list[int]](), list[tuple[int, ...]]()
    for (store, cell), copies in zip(cells, before, strict=True):
        new, stay = slots[base[store] + cell], list[int]()
        for copy in copies:
            if plain(copy) in new:
                new, stay = without(new, (plain(copy),)), [*stay, copy]
        kept.append(stay)
        arrived.append(new)
    staying = {copy for stay in kept for copy in stay}
    free = [v for v in kind.pieces if plain(v) != v and v not in staying]
    for variable in state.variables:
        for copy in free:
            slots[base[variable] + copy] = variable.start(copy)
    for (store, cell), stay, new in zip(cells, kept, arrived, strict=True):
        for piece in new:
            fits = [copy for copy in free if plain(copy) == piece]
            if not fits:
                message = f"The game has no more of {kind.members[piece].title} to lay face up."
                hint = f"Use fewer, or start with more. A bank gives {limits.COPIES} of each."
                raise mistake("example-failed", span, message, hint)
            free.remove(fits[0])
            stay.append(fits[0])
        slots[base[store] + cell] = tuple(sorted(stay))
        if store.arrivals:
            slots[base[store.arrivals] + cell] = tuple(stay)
    covered = [plain(copy) for stay in kept for copy in stay]
    slots[base[state.spares]] = tuple(sorted(covered + free))
