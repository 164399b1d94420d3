"""A moment in a game, as data that is never changed once it is made."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from ..compile import ir
from ..compile.python.code import Slots
from ..model.types import Datum
from .decisions.answers import Answer
from .engine import Engine
from .teams import Lineup

_T = TypeVar("_T")
_Site = TypeVar("_Site", bound=ir.Site)

# A linked list, (earlier entries, newest entry) or None, so that copies share their past.
Chain: TypeAlias = tuple["Chain[_T]", _T] | None
# As generated code reports it: a notice's number, then values that depend on the notice's kind.
RawEvent = tuple[Any, ...]
LogEntry = tuple[int | None, Sequence[RawEvent]]  # the only seat that hears (None for all), events
Input = (
    tuple[Literal["decision"], int, int, Answer]  # site, seat
    | tuple[Literal["chance"], int, int]  # site, outcome
    | tuple[Literal["tick"], int]  # seconds
    | tuple[Literal["simulate"]]  # the switch from the real clock to the simulated one
)


def unchain(chain: Chain[_T], since: Chain[_T] = None) -> list[_T]:
    """The entries after `since`, oldest first."""
    entries = []
    while chain is not since and chain is not None:
        chain, entry = chain
        entries.append(entry)
    return entries[::-1]


def prefixes(entries: Sequence[_T]) -> list[Chain[_T]]:
    """The chains of the first none, one, two and so on of the entries."""
    chains: list[Chain[_T]] = [None]
    for entry in entries:
        chains.append((chains[-1], entry))
    return chains


class Branch(NamedTuple):
    """One seat's private copy of the game during a secret block."""

    seat: int
    slots: Slots
    site: int
    events: tuple[RawEvent, ...]
    was_asked: bool = False


class Result(NamedTuple):
    """The scores and winners, at the end or as things stand."""

    scores: tuple[int, ...]
    winners: tuple[int, ...]
    ending: str
    parts: tuple[tuple[tuple[str, int], ...], ...]  # by seat: where the score came from
    teams: Lineup = ()


class Position(NamedTuple):
    """A halted game: its slots and site, any branches of a secret block, and its history."""

    slots: Slots
    site: int
    branches: tuple[Branch, ...] = ()
    log: Chain[LogEntry] = None
    inputs: Chain[Input] = None
    counters: tuple[int, ...] = ()  # how far each stream of chance has been read
    race_left: int | None = None  # seconds, on the real clock
    result: Result | None = None
    deciding: tuple[int, ...] = ()  # the seat that is asked, outside a secret block


def fingerprint(engine: Engine, slots: Slots, site: int) -> tuple[Datum, ...]:
    """Equal for two halts from which play goes on alike."""
    program = engine.program
    live = program.live_locals(engine.sites[site], slots)
    stores = slots[max(engine.steps, engine.work) + 1 : program.first_local]
    return (site, *stores, *(slots[program.slots[local]] for local in live))


def is_covered(engine: Engine, position: Position) -> bool:
    """Whether this secret block asks every seat something, to hide who has a real choice."""
    fork = engine.sites[position.site]
    return isinstance(fork, ir.Fork) and fork.cover is not None


def due(
    engine: Engine, position: Position, kind: type[_Site] | tuple[type[_Site], ...]
) -> list[tuple[int | None, Slots, _Site]]:
    """The halts of one kind that the game is at: the branch's seat, its slots and the site."""
    halts: list[tuple[int | None, Slots, int]] = [branch[:3] for branch in position.branches]
    halts = halts or [(None, *position[:2])]
    return [
        (seat, slots, site) for seat, slots, n in halts if isinstance(site := engine.sites[n], kind)
    ]
