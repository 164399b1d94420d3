"""All that one seat knows. It is the only thing that bots, tables and guests are given."""

from __future__ import annotations

import json
import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, TypeVar

from ...compile import ir
from ...model.expr import Store
from ...model.types import Datum
from ..data import ActionData, DecisionData, Item, Value, VariableData, ViewData, ZoneData
from ..decisions.deadlines import seconds_left
from ..decisions.decision import Decision
from ..engine import OPEN
from ..events import Event
from ..position import Position, is_covered
from ..teams import visible_lineup
from ..values import encode, index_of, owner_of
from .determinization import hide
from .knowledge import Knowledge

if TYPE_CHECKING:
    from ..game import Game
    from ..state import State
    from .worlds import Imagination

_Cell = TypeVar("_Cell", ZoneData, VariableData)
_LISTED_WHOLE = 64  # cells; a larger store lists only those that differ from the start


@dataclass(frozen=True)
class Zone:
    """One zone as a seat knows it. If `complete`, it holds nothing beyond `pieces`."""

    name: str
    index: tuple[Item, ...]
    owner: int | None
    kind: str
    size: int | None  # None if screened or unlimited
    pieces: tuple[Item, ...]
    complete: bool
    top: tuple[Item, ...] = ()  # of a deck, from the top down, with None for an unseen piece


@dataclass(frozen=True)
class Variable:
    """One variable as a seat knows it. `value` is None unless it is `known`."""

    name: str
    index: tuple[Item, ...]
    owner: int | None
    kind: str
    value: Value
    known: bool


class View:
    """All that one seat knows at one moment. Get one from `State.view`. It never changes."""

    def __init__(self, game: Game, position: Position, knowledge: Knowledge, manual: bool) -> None:
        """Copies out what the seat may know, and keeps no hold on `position`."""
        engine, seat = game._engine, knowledge.seat
        self.game, self.seat = game, None if seat == OPEN else seat
        self._knowledge, self._manual, self._result = knowledge, manual, position.result
        own = next((branch for branch in position.branches if branch.seat == seat), None)
        slots, self._site = (own.slots, own.site) if own else (position.slots, position.site)
        site = engine.sites[self._site]
        live = engine.program.live_locals(site, slots)
        at_chance = isinstance(site, ir.Chance)
        self._mid_secret = at_chance and any(local.secret for local in live)
        self._live = [engine.program.slots[x] for x in live if not (at_chance and x.secret)]
        self._unseen = hide(engine, slots, self._live, knowledge)
        self._fork = position.site if position.branches else None
        # If who has a real choice is secret, so is who has finished: speed would give it away.
        self._covered = is_covered(engine, position)
        self._done = {
            b.seat: isinstance(engine.sites[b.site], ir.Join)
            and (not self._covered or seat in (b.seat, OPEN))
            for b in position.branches
        }
        left = seconds_left(engine, site, slots)
        self.race_seconds = position.race_left if left is None else left
        self.waiting: tuple[int, ...] = tuple(seat for seat, done in self._done.items() if not done)
        if isinstance(site, ir.Question) and not own:
            self.waiting = (slots[engine.program.slots[site.seat]],)

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._result is not None

    @property
    def scores(self) -> tuple[int, ...] | None:
        """None until the end, since a score may depend on secrets."""
        return self._result.scores if self._result else None

    @property
    def score_parts(self) -> tuple[tuple[tuple[str, int], ...], ...]:
        """At the end, for each seat: the terms of its score, each with a label."""
        return self._result.parts if self._result else ()

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won. Empty before the end."""
        return self._result.winners if self._result else ()

    @cached_property
    def teams(self) -> dict[str, tuple[int, ...]]:
        """The seats of each team, by its name. A secret team is left out until the end."""
        if self._result:
            return dict(self._result.teams)
        return dict(visible_lineup(self.game._engine, self._unseen.slots, self.seat is None))

    @property
    def ending(self) -> str | None:
        """Why the game ended, in the rulebook's words. None before the end."""
        return self._result.ending if self._result else None

    @property
    def events(self) -> tuple[Event, ...]:
        """What the seat has seen happen, oldest first."""
        return tuple(self._knowledge.events)

    @property
    def real_clock(self) -> bool:
        """Whether time passes by `State.tick`, and not by the simulated clock."""
        return bool(self._unseen.slots[self.game._engine.real_clock])

    @property
    def in_race(self) -> bool:
        """Whether seats are racing to answer first."""
        fork = None if self._fork is None else self.game._engine.sites[self._fork]
        return isinstance(fork, ir.Fork) and fork.answered is not None

    @property
    def phases(self) -> tuple[str, ...]:
        """The phases in progress, outermost first."""
        engine = self.game._engine
        frames = engine.program.frames(engine.sites[self._site], self._unseen.slots)
        names = (phase.name for frame in reversed(frames) for phase in frame.phases)
        return tuple(name for name, _ in groupby(names))

    @cached_property
    def decision(self) -> Decision | None:
        """What this seat is being asked, if anything."""
        site = self.game._engine.sites[self._site]
        if isinstance(site, ir.Question) and self.seat in self.waiting:
            return Decision(self.game._engine, site, self._unseen.slots)
        return None

    def _cells_in_use(self, store: Store) -> Iterable[int]:
        """A copy's own variables exist while it is face up. For all else it has no cell."""
        cells: Iterable[int] = range(store.cells)
        for at, kind in enumerate(store.indexes):
            if state := kind.copy_state:
                used = set(kind.values)
                if store in state.variables:
                    spare = self.game._engine.contents(state.spares, 0, self._unseen.slots)
                    used = set(kind.pieces) - used - set(spare)
                cells = [cell for cell in cells if index_of(store, cell)[at] in used]
        return cells

    def _cells(self, zones: bool) -> list[tuple[Store, int, tuple[Item, ...], Any]]:
        engine, found = self.game._engine, []
        for store in (store for store in engine.stores if store.is_zone == zones):
            blank = () if zones else store.initial
            state = store.indexes[0].copy_state if store.is_field else None
            is_short = store.cells <= _LISTED_WHOLE or (state and store in state.variables)
            for cell in self._cells_in_use(store):
                held = engine.contents(store, cell, self._unseen.slots)
                if is_short or held != blank or store.visibility != "public":
                    index = tuple(map(encode, index_of(store, cell), store.indexes))
                    found.append((store, cell, index, held))
        return found

    @cached_property
    def zones(self) -> tuple[Zone, ...]:
        """The zones, with the pieces that the seat sees or remembers in each."""
        found = []
        for store, cell, index, held in self._cells(zones=True):
            gap = self._unseen.zones.get((store, cell))
            size = None if store.unlimited or (gap and gap.count is None) else len(held)
            pieces = tuple(encode(gap.knowledge.certain if gap else held, store.type))
            top = tuple(encode(gap.knowledge.top, store.type)) if gap else ()
            top = pieces if store.open_order else top
            whose, complete = owner_of(store, cell), not gap or gap.count == 0
            found.append(
                Zone(store.name, index, whose, store.type.kind.name, size, pieces, complete, top)
            )
        return tuple(found)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """The variables, with the values that the seat sees or remembers."""
        unknown, found = set(self._unseen.variables), []
        for store, cell, index, held in self._cells(zones=False):
            known = (store, cell) not in unknown
            value = encode(held, store.type) if known else None
            found.append(
                Variable(
                    store.name, index, owner_of(store, cell), store.type.kind.name, value, known
                )
            )
        return tuple(found)

    def _mark_closed(self, cells: list[_Cell], zones: bool) -> list[_Cell]:
        """Marks the `closed` cells that the seat cannot look into. The end opens them all."""
        engine, seat = self.game._engine, self.seat
        if seat is None or self.over or not any(store.closed for store in engine.stores):
            return cells
        for data, (store, cell, _, _) in zip(cells, self._cells(zones), strict=True):
            if store.closed and (
                store.visibility == "public"
                or not engine.sees(
                    seat, store, cell, engine.viewers(store, cell, self._unseen.slots)
                )
            ):
                data["closed"] = True
        return cells

    def to_data(self, since: int = 0) -> ViewData:
        """Plain data. `since` leaves out that many of the earliest events."""
        decision, engine, slots = self.decision, self.game._engine, self._unseen.slots
        kept = (s for s in engine.program.stores if s.internal and s.visibility == "public")
        bookkeeping = [
            slots[engine.program.base[s] + cell] for s in kept for cell in range(s.cells)
        ]
        data: ViewData = {
            "seat": self.seat,
            "over": self.over,
            "ending": self.ending,
            "scores": self.scores,
            "score_parts": self.score_parts,
            "winners": self.winners,
            "waiting": self.waiting,
            "phases": self.phases,
            "real_clock": self.real_clock,
            "in_race": self.in_race,
            "race_seconds": self.race_seconds,
            "zones": self._mark_closed([_zone_data(zone) for zone in self.zones], zones=True),
            "variables": self._mark_closed(list(map(_variable_data, self.variables)), zones=False),
            "decision": _decision_data(decision) if decision else None,
            "place": [self._site, *map(_plain, [*bookkeeping, *(slots[at] for at in self._live)])],
            "events": [event.to_data() for event in self._knowledge.events[since:]],
        }
        if engine.program.teams:
            data["teams"] = self.teams
        return data

    def to_json(self) -> str:
        """The whole view as text, which is equal for equal views. Its layout may change."""
        return json.dumps(self.to_data(), separators=(",", ":"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self.to_json() == other.to_json()

    @cached_property
    def _imagination(self) -> Imagination:
        from .worlds import Imagination  # a table seldom needs it

        return Imagination(self)

    def sample(self, seed: int | None = None) -> State:
        """A game that could have given this seat this View. See `State.approximate`."""
        from .sampled_state import sampled_world  # a State makes Views, and a View makes States

        return sampled_world(self, random.Random(seed))


def _zone_data(zone: Zone) -> ZoneData:
    return {
        "name": zone.name,
        "index": zone.index,
        "owner": zone.owner,
        "kind": zone.kind,
        "size": zone.size,
        "pieces": zone.pieces,
        "complete": zone.complete,
        "top": zone.top,
    }


def _variable_data(variable: Variable) -> VariableData:
    return {
        "name": variable.name,
        "index": variable.index,
        "owner": variable.owner,
        "kind": variable.kind,
        "value": variable.value,
        "known": variable.known,
    }


def _decision_data(decision: Decision) -> DecisionData:
    actions: list[ActionData] = [
        {
            "name": a.name,
            "label": a.label,
            "help": a.help,
            "parameters": a.parameters,
            "blocked_by": a.blocked_by,
        }
        for a in decision.actions
    ]
    return {"prompt": decision.prompt_parts, "actions": actions, "may_pass": decision.may_pass}


def _plain(value: Datum) -> int | list[int] | None:
    """Generated code may hold yes as True or as 1."""
    if isinstance(value, tuple):
        return [int(item) for item in value]
    return None if value is None else int(value)
