"""A moment in a game, as data that is never changed once it is made."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..compile import ir
from ..compile.python.code import Slots
from .engine import Engine

# A list that grows at its end and shares the rest: (earlier, newest), or None.
Chain = tuple[Any, Any] | None


def unchain(chain: Chain, since: Chain = None) -> list[Any]:
    """The entries after `since`, oldest first."""
    entries = []
    while chain is not since and chain is not None:
        chain, entry = chain
        entries.append(entry)
    return entries[::-1]


def extend(chain: Chain, entries: Iterable[Any]) -> Chain:
    for entry in entries:
        chain = (chain, entry)
    return chain


class Branch(NamedTuple):
    """One seat's private copy of the game during a secret block."""

    seat: int
    slots: Slots
    site: int
    events: tuple[Any, ...]
    was_asked: bool = False


class Result(NamedTuple):
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    ending: str
    parts: tuple[tuple[tuple[str, int], ...], ...]  # by seat: where the score came from


class Position(NamedTuple):
    slots: Slots
    site: int
    branches: tuple[Branch, ...] = ()
    log: Chain = None  # of (the one seat that may hear or None, events)
    inputs: Chain = None
    counters: tuple[int, ...] = ()  # how far each stream of chance has been read
    race_left: int | None = None  # seconds, on the real clock
    result: Result | None = None
    deciding: tuple[int, ...] = ()  # the seat that is asked, outside a secret block


def fingerprint(engine: Engine, slots: Slots, site: int) -> tuple[Any, ...]:
    """Equal for two halts from which play goes on alike."""
    program = engine.program
    live = program.live_locals(engine.sites[site], slots)
    stores = slots[max(engine.steps, engine.work) + 1 : program.first_local]
    return (site, *stores, *(slots[program.slots[local]] for local in live))


def is_covered(engine: Engine, position: Position) -> bool:
    """Whether this is a secret block in which being asked would tell a secret."""
    fork = engine.sites[position.site]
    return isinstance(fork, ir.Fork) and fork.cover is not None


def due(
    engine: Engine, position: Position, kind: type[ir.Site] | tuple[type[ir.Site], ...]
) -> list[tuple[int | None, Slots, Any]]:
    """The halts of one kind that the game is at: the branch's seat, its slots and the site."""
    halts: list[Any] = [branch[:3] for branch in position.branches] or [(None, *position[:2])]
    return [
        (seat, slots, engine.sites[site])
        for seat, slots, site in halts
        if isinstance(engine.sites[site], kind)
    ]
