"""A game as both libraries want it: one seat at a time, making one small numbered pick."""

from __future__ import annotations

import random
from fractions import Fraction
from functools import cached_property, lru_cache
from numbers import Integral
from typing import NamedTuple

from ...base.stack import deep_stack
from ...compile import ir
from ...machine.data import Item
from ...machine.decisions.decision import Decision
from ...machine.errors import IllegalMove
from ...machine.game import Game
from ...machine.internal import (
    engine_of,
    knowledge_of,
    position_of,
    shared_event_count,
    solver_of,
)
from ...machine.position import due
from ...machine.state import State
from ...machine.values import JsonValue, decode, encode
from ...machine.views.view import View
from .information_state import InformationState, digest
from .layout import Layout, Tensor
from .numbering import DONE, PASS, Numbering, Spelling, number_outcomes, number_picks
from .observation import Observation, Taken
from .ranges import Ranges


class Encoding:
    """A game's action ids, outcome ids and tensor layout."""

    @deep_stack()
    def __init__(self, game: Game) -> None:
        engine = engine_of(game)
        self.ranges = Ranges(engine.program)
        self.actions = number_picks(engine.program, self.ranges)
        self.outcomes = number_outcomes(engine.program, self.ranges)
        self.layout = Layout(engine, len(self.actions))
        self.has_seen_by = any(store.seen_by for store in engine.stores)


@lru_cache(maxsize=16)
def encoding_of(game: Game) -> Encoding:
    """The game's Encoding, which is worked out once."""
    return Encoding(game)


def loaded(game: object) -> Game:
    """The argument of `wrap`, or a TypeError that says what to pass."""
    if not isinstance(game, Game):
        raise TypeError(
            f'`wrap` takes a loaded game, such as `rulewright.load("hearts")`, not {game!r}.'
        )
    return game


class Draft(NamedTuple):
    """The part of an answer, or of a number that chance spells, that is made so far."""

    picks: tuple[Item, ...] = ()
    digits: Spelling = ()
    taken: Taken = ()


class AdapterState:
    """A State and a half-made answer. It never changes, so copies of a game share it."""

    def __init__(self, state: State, encoding: Encoding, draft: Draft, marks: tuple[str, ...]):
        self.state, self.encoding, self.draft = state, encoding, draft
        self._marks = marks  # by seat: a digest of the secrets that it saw at its decisions
        self._information: dict[int, InformationState] = {}
        self._observations: dict[int, Observation] = {}

    @classmethod
    def of(
        cls, state: State, draft: Draft | None = None, marks: tuple[str, ...] = ()
    ) -> AdapterState:
        """Wraps a State, which must not be changed afterwards."""
        blank = ("",) * state.game.players
        return cls(state, encoding_of(state.game), draft or Draft(), marks or blank)

    def __reduce__(self) -> tuple[object, ...]:
        return AdapterState.of, (self.state, self.draft, self._marks)

    def __deepcopy__(self, memo: dict[int, object]) -> AdapterState:
        return self

    # Whose turn it is, and what they may do

    @cached_property
    def _chance(self) -> ir.Chance | None:
        halts = due(engine_of(self.state.game), position_of(self.state), ir.Chance)
        return halts[0][2] if halts else None

    @cached_property
    def seat(self) -> int | None:
        """Who acts; None at chance and at the end. Seats that act at once go in turn."""
        return None if self.state.over or self._chance else self.state.waiting[0]

    @property
    def _numbering(self) -> Numbering:
        return self.encoding.outcomes if self._chance else self.encoding.actions

    @cached_property
    def _decision(self) -> Decision:
        if self.seat is None:
            raise IllegalMove("The game is over." if self.state.over else "Chance is due.")
        return self.state.decision(self.seat)

    @cached_property
    def _picks(self) -> list[Item]:
        return self._decision.picks(self.draft.picks)

    @cached_property
    def _parameter(self) -> tuple[int, ir.Pick | None]:
        """Which parameter is being filled in, from 1. The action's name, or a pass, is 0."""
        decision, solver, picks = self._decision, solver_of(self._decision), list(self.draft.picks)
        action = solver.site.actions[0]
        if decision.is_menu or not solver.legal:
            if not picks:
                return 0, None
            action = next(a for a in solver.site.actions if a.written.name == picks[0])
            del picks[0]
        decision.picks(self.draft.picks)  # sets the parameters that later sizes may depend on
        place = count = 0
        for value in picks:
            pick, count = action.picks[place], count + 1
            if pick.written.form == "one" or value is None or count == solver.ask(pick.high):
                place, count = place + 1, 0
        return place + 1, action.picks[place]

    def _spell(self, pick: ir.Pick | None, value: Item) -> Spelling:
        numbering = self.encoding.actions
        if pick is None:
            return (numbering.ids[PASS if value is None else ("action", value)],)
        kind = pick.written.local.type.kind
        item = decode(value, kind)
        return (numbering.ids[DONE],) if item is None else numbering.spell(pick, kind, item)

    @cached_property
    def _options(self) -> dict[Spelling, tuple[Item, Fraction | int]]:
        """What may be picked or drawn next, with its weight, by the ids that it still takes."""
        found: dict[Spelling, tuple[Item, Fraction | int]] = {}
        if site := self._chance:
            kind = site.into.type.kind
            for outcome, odds in self.state.outcomes():
                item = decode(outcome, kind)
                assert item is not None
                found[self.encoding.outcomes.spell(site, kind, item)] = outcome, odds
        elif not self.state.over:
            found = {self._spell(self._parameter[1], value): (value, 1) for value in self._picks}
        if begun := self.draft.digits:
            return {ids[len(begun) :]: x for ids, x in found.items() if ids[: len(begun)] == begun}
        return found

    @cached_property
    def legal(self) -> tuple[int, ...]:
        """The ids of the actions, or the outcomes of chance, that may come next."""
        return tuple(sorted({ids[0] for ids in self._options}))

    @cached_property
    def odds(self) -> tuple[tuple[int, float], ...]:
        """Each id that chance may give next, with its probability."""
        if not self.draft.digits and self._chance not in self._numbering.in_digits:
            return tuple(sorted((ids[0], float(x[1])) for ids, x in self._options.items()))
        weights: dict[int, Fraction] = {}
        for ids, (_, weight) in self._options.items():
            weights[ids[0]] = weights.get(ids[0], Fraction()) + weight
        total = sum(weights.values())
        return tuple((action, float(weights[action] / total)) for action in self.legal)

    def actions_for(self, value: JsonValue) -> list[int]:
        """The ids that finish the half-made answer as this value."""
        solver, ids = solver_of(self._decision), list[int]()
        place, chosen = solver.read(value)  # also sets the parameters that sizes depend on
        action = None if place is None else solver.site.actions[place]
        if action is None or action.written.name:
            ids += self._spell(None, action.written.name if action else None)
        for pick, picked in zip(action.picks if action else (), chosen, strict=True):
            items: list[int | None] = [*picked] if isinstance(picked, tuple) else [picked]
            if isinstance(picked, tuple) and not 0 < len(picked) == solver.ask(pick.high):
                items.append(None)
            for item in items:
                ids += self._spell(pick, encode(item, pick.written.local.type))
        made = [action for _, action in self.draft.taken]
        if ids[: len(made)] != made:
            raise IllegalMove(f"That does not go on from the picks so far: {self._drafted()}.")
        return ids[len(made) :]

    # Going on

    def after(self, action: object) -> AdapterState:
        """The state after one id. Raises IllegalMove unless it is one of `legal`."""
        if not isinstance(action, Integral) or int(action) not in self.legal:
            raise IllegalMove(self._refusal(action))
        number, (picks, digits, taken) = int(action), self.draft
        if self.seat is not None:
            taken = (*taken, (self._parameter[0], number))
        if (number,) not in self._options:
            return self._drafting(Draft(picks, (*digits, number), taken))
        value, state, marks = self._options[number,][0], self.state.copy(), self._marks
        if self.seat is None:
            state.resolve(value)
        elif further := self._decision.picks((*picks, value)):
            later = self._drafting(Draft((*picks, value), (), taken))
            later._picks = further  # noqa: SLF001
            return later
        else:
            marks = self._marked(self.seat)
            state = self.state.copy()  # with what has been read of the log by now
            state.apply(self.seat, self._decision.assemble((*picks, value)))
        later = AdapterState(state, self.encoding, Draft(), marks)
        later._information = dict(self._information)
        return later

    def _drafting(self, draft: Draft) -> AdapterState:
        later = AdapterState(self.state, self.encoding, draft, self._marks)
        later._information, later._observations = self._information, self._observations
        if self.seat is not None:
            later._decision = self._decision
        return later

    def _refusal(self, action: object) -> str:
        if self.state.over:
            return "The game is over."
        names, number = self._numbering.names, int(action) if isinstance(action, Integral) else -1
        given = f"{action} ({names[number]})" if 0 <= number < len(names) else repr(action)
        legal = ", ".join(f"{n} ({names[n]})" for n in self.legal[:12])
        more = f" or one of {len(self.legal) - 12} more" if len(self.legal) > 12 else ""
        return f"Action {given} is not legal now. Use {legal}{more}."

    def resampled(self, seat: int, seed: int) -> AdapterState:
        """A state that the seat cannot tell from this one."""
        marks = tuple(mark if other == seat else "" for other, mark in enumerate(self._marks))
        draft = self.draft if seat == self.seat else Draft()
        world, rng = self.view(seat).sample(seed), random.Random(seed)
        # A View may not say who has finished, but here the seats before this one have.
        while self.seat in world.waiting and (earlier := world.waiting[0]) != self.seat:
            world.apply(earlier, world.decision(earlier).sample(rng))
        twin = AdapterState(world, self.encoding, draft, marks)
        twin._information = {seat: self._information.get(seat, InformationState())}
        return twin

    # What a seat knows

    def _observed(self, seat: int) -> Observation:
        if seat not in self._observations:
            self._observations[seat] = Observation(self.state.view(seat), self.encoding.layout)
        return self._observations[seat]

    def view(self, seat: int) -> View:
        """The seat's View, without its half-made answer."""
        return self._observed(seat).view

    def _drafted(self) -> str:
        return ", ".join(self.encoding.actions.names[action] for _, action in self.draft.taken)

    def _asked(self, seat: int) -> list[str]:
        decision = self.view(seat).decision
        asked = [f"Asked: {decision.prompt}"] if decision else []
        if seat == self.seat and self.draft.taken:
            asked.append(f"Picked so far: {self._drafted()}")
        return asked

    def observe(self, seat: int, out: Tensor) -> None:
        """Writes what the seat sees now into a tensor."""
        self._observed(seat).fill(out, self.draft.taken if seat == self.seat else ())

    def observation(self, seat: int) -> str:
        """What the seat sees now, as text."""
        seen = self._observed(seat).lines
        return "\n".join([f"You are Player {seat + 1}.", *seen, *self._asked(seat)])

    def _marked(self, seat: int) -> tuple[str, ...]:
        """Adds the secrets that a seat sees to its digest: no event says what `seen by` showed."""
        if not self.encoding.has_seen_by:
            return self._marks
        mark = digest(self._marks[seat], self._observed(seat).secrets)
        return (*self._marks[:seat], mark, *self._marks[seat + 1 :])

    def information_state(self, seat: int) -> str:
        """All that the seat has ever seen, as text."""
        events = knowledge_of(self.view(seat)).events
        past = self._information.get(seat, InformationState())
        # The newest event is not cached, since a further draw may be merged into it.
        settled = max(len(events) - 1, past.events)
        past = self._information[seat] = past.after(events[past.events : settled])
        past = past.after(events[settled:])
        check = f"#{digest(past.check, self._marks[seat])}"
        now = "\n".join([*self._observed(seat).secrets, *self._asked(seat), check])
        return "".join([f"You are Player {seat + 1}.\n", *past.pages, past.page, now])

    @cached_property
    def everything(self) -> str:
        """The game with all its secrets, for a person who is debugging."""
        lines = list(Observation(self.state.open_view(), self.encoding.layout).lines)
        for branch in position_of(self.state).branches:
            if branch.events:
                events = self.view(branch.seat).events
                events = events[shared_event_count(self.state, branch.seat) :]
                lines += [f"Sealed: {event.text}" for event in events if event.kind == "choice"]
        if self.draft.taken or self.draft.digits:
            digits = (self.encoding.outcomes.names[digit] for digit in self.draft.digits)
            lines.append(f"Picked so far: {self._drafted() or ', '.join(digits)}")
        return "\n".join(lines)
