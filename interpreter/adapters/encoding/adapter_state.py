"""A game as both libraries want it: one seat at a time, making one small numbered pick."""

from __future__ import annotations

import random
from fractions import Fraction
from functools import cached_property, lru_cache
from numbers import Integral
from typing import Any, NamedTuple

from ...base.stack import deep_stack
from ...compile import ir
from ...machine.decisions.decision import Decision
from ...machine.errors import IllegalMove
from ...machine.game import Game
from ...machine.internal import (
    engine_of,
    knowledge_of,
    position_of,
    question_of,
    shared_event_count,
    solver_of,
)
from ...machine.position import due
from ...machine.state import State
from ...machine.values import Json, decode, encode
from ...machine.views.view import View
from .information_state import InformationState, digest
from .layout import Layout, Tensor
from .numbering import DONE, PASS, Numbering, Spelling, number_outcomes, number_picks
from .observation import Observation, Taken
from .ranges import Ranges


class Encoding:
    """All that is worked out once for a game."""

    @deep_stack()
    def __init__(self, game: Game) -> None:
        engine = engine_of(game)
        self.ranges = Ranges(engine.program)
        self.actions = number_picks(engine.program, self.ranges)
        self.outcomes = number_outcomes(engine.program, self.ranges)
        self.layout = Layout(engine, len(self.actions))
        self.sight_shifts = any(store.seen_by for store in engine.stores)


@lru_cache(maxsize=16)
def encoding_of(game: Game) -> Encoding:
    return Encoding(game)


def loaded(game: object) -> Game:
    if not isinstance(game, Game):
        raise TypeError(
            f'`wrap` takes a loaded game, such as `rulewright.load("hearts")`, not {game!r}.'
        )
    return game


class Draft(NamedTuple):
    """The part of an answer, or of a number that chance spells, that is made so far."""

    picks: tuple[Json, ...] = ()
    digits: Spelling = ()
    taken: Taken = ()


class AdapterState:
    """A State and a half-made answer. It never changes, so copies of a game share it."""

    def __init__(self, state: State, encoding: Encoding, draft: Draft, marks: tuple[str, ...]):
        self.state, self.encoding, self.draft = state, encoding, draft
        self._marks = marks  # by seat: what it knew at its decisions, beyond what events tell
        self._recalls: dict[int, InformationState] = {}
        self._sights: dict[int, Observation] = {}

    @classmethod
    def of(
        cls, state: State, draft: Draft | None = None, marks: tuple[str, ...] = ()
    ) -> AdapterState:
        blank = ("",) * state.game.players
        return cls(state, encoding_of(state.game), draft or Draft(), marks or blank)

    def __reduce__(self) -> tuple[Any, ...]:
        return AdapterState.of, (self.state, self.draft, self._marks)

    def __deepcopy__(self, memo: dict[int, Any]) -> AdapterState:
        return self

    # Whose turn it is, and what they may do

    @cached_property
    def _chance(self) -> ir.Chance | None:
        halts = due(engine_of(self.state.game), position_of(self.state), ir.Chance)
        return halts[0][2] if halts else None

    @cached_property
    def seat(self) -> int | None:
        """None at chance and at the end. Seats that act at once go one after another."""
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
    def _picks(self) -> list[Json]:
        return self._decision.picks(self.draft.picks)

    @cached_property
    def _parameter(self) -> tuple[int, ir.Pick | None]:
        """Which parameter is being filled in, from 1. The action's name, or a pass, is 0."""
        decision, picks = self._decision, list(self.draft.picks)
        action = question_of(decision).actions[0]
        if decision.is_menu or not solver_of(decision).legal:
            if not picks:
                return 0, None
            action = next(a for a in question_of(decision).actions if a.written.name == picks[0])
            del picks[0]
        decision.picks(self.draft.picks)  # sets the parameters that later sizes may depend on
        place = count = 0
        for value in picks:
            pick, count = action.picks[place], count + 1
            if (
                pick.written.form == "one"
                or value is None
                or count == solver_of(decision).ask(pick.high)
            ):
                place, count = place + 1, 0
        return place + 1, action.picks[place]

    def _spell(self, pick: ir.Pick | None, value: Json) -> Spelling:
        numbering = self.encoding.actions
        if pick is None:
            return (numbering.ids[PASS if value is None else ("action", value)],)
        kind = pick.written.local.type.kind
        item = decode(value, kind)
        return (numbering.ids[DONE],) if item is None else numbering.spell(pick, kind, item)

    @cached_property
    def _options(self) -> dict[Spelling, tuple[Json, Fraction | int]]:
        """What may be picked or drawn next, with its weight, by the ids that it still takes."""
        found: dict[Spelling, tuple[Json, Fraction | int]] = {}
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
        return tuple(sorted({ids[0] for ids in self._options}))

    @cached_property
    def odds(self) -> tuple[tuple[int, float], ...]:
        if not self.draft.digits and self._chance not in self._numbering.in_digits:
            return tuple(sorted((ids[0], float(x[1])) for ids, x in self._options.items()))
        weights: dict[int, Fraction] = {}
        for ids, (_, weight) in self._options.items():
            weights[ids[0]] = weights.get(ids[0], Fraction()) + weight
        total = sum(weights.values())
        return tuple((action, float(weights[action] / total)) for action in self.legal)

    def actions_for(self, value: Json) -> list[int]:
        decision, ids = self._decision, list[int]()
        place, chosen = solver_of(decision).read(
            value
        )  # also sets the parameters that sizes depend on
        action = None if place is None else question_of(decision).actions[place]
        if action is None or action.written.name:
            ids += self._spell(None, action and action.written.name)
        for pick, picked in zip(action.picks if action else (), chosen, strict=True):
            items = [picked]
            if pick.written.form != "one":
                items = list(picked) if pick.written.form == "order" else sorted(picked)
                items += (
                    [] if picked and len(picked) == solver_of(decision).ask(pick.high) else [None]
                )
            for item in items:
                ids += self._spell(pick, encode(item, pick.written.local.type))
        made = [action for _, action in self.draft.taken]
        if ids[: len(made)] != made:
            raise IllegalMove(f"That does not go on from the picks so far: {self._drafted()}.")
        return ids[len(made) :]

    # Going on

    def after(self, action: object) -> AdapterState:
        """Raises IllegalMove unless the id is one of `legal`."""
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
            later._picks = further  # noqa: SLF001 (of this class)
            return later
        else:
            marks = self._marked(self.seat)
            state = self.state.copy()  # with what has been read of the log by now
            state.apply(self.seat, self._decision.assemble((*picks, value)))
        later = AdapterState(state, self.encoding, Draft(), marks)
        later._recalls = dict(self._recalls)
        return later

    def _drafting(self, draft: Draft) -> AdapterState:
        later = AdapterState(self.state, self.encoding, draft, self._marks)
        later._recalls, later._sights = self._recalls, self._sights
        if self.seat is not None:
            later._decision = self._decision
        return later

    def _refusal(self, action: object) -> str:
        if self.state.over:
            return "The game is over."
        names = self._numbering.names
        known = isinstance(action, Integral) and 0 <= int(action) < len(names)
        given = f"{action} ({names[int(action)]})" if known else repr(action)  # type: ignore[call-overload]
        legal = ", ".join(f"{number} ({names[number]})" for number in self.legal[:12])
        more = f" or one of {len(self.legal) - 12} more" if len(self.legal) > 12 else ""
        return f"Action {given} is not legal now. Use {legal}{more}."

    def resampled(self, seat: int, seed: int) -> AdapterState:
        """A moment that the seat cannot tell from this one."""
        marks = tuple(mark if other == seat else "" for other, mark in enumerate(self._marks))
        draft = self.draft if seat == self.seat else Draft()
        world, rng = self.view(seat).sample(seed), random.Random(seed)
        # A View may not say who has finished, but here the seats before this one have.
        while self.seat in world.waiting and (earlier := world.waiting[0]) != self.seat:
            world.apply(earlier, world.decision(earlier).sample(rng))
        twin = AdapterState(world, self.encoding, draft, marks)
        twin._recalls = {seat: self._recalls.get(seat, InformationState())}
        return twin

    # What a seat knows

    def _sight(self, seat: int) -> Observation:
        if seat not in self._sights:
            self._sights[seat] = Observation(self.state.view(seat), self.encoding.layout)
        return self._sights[seat]

    def view(self, seat: int) -> View:
        return self._sight(seat).view

    def _drafted(self) -> str:
        return ", ".join(self.encoding.actions.names[action] for _, action in self.draft.taken)

    def _asked(self, seat: int) -> list[str]:
        decision = self.view(seat).decision
        asked = [f"Asked: {decision.prompt}"] if decision else []
        if seat == self.seat and self.draft.taken:
            asked.append(f"Picked so far: {self._drafted()}")
        return asked

    def observe(self, seat: int, out: Tensor) -> None:
        taken = self.draft.taken if seat == self.seat else ()
        self._sight(seat).fill(out, taken)

    def observation(self, seat: int) -> str:
        seen = self._sight(seat).lines
        return "\n".join([f"You are Player {seat + 1}.", *seen, *self._asked(seat)])

    def _marked(self, seat: int) -> tuple[str, ...]:
        """A seat may lose sight of a `seen by` store, and no event tells what it saw there."""
        if not self.encoding.sight_shifts:
            return self._marks
        mark = digest(self._marks[seat], self._sight(seat).secrets)
        return (*self._marks[:seat], mark, *self._marks[seat + 1 :])

    def information_state(self, seat: int) -> str:
        view, information_state = self.view(seat), self._recalls.get(seat, InformationState())
        events = knowledge_of(view).events
        settled = max(
            len(events) - 1, information_state.events
        )  # the newest may grow into a larger draw
        information_state = self._recalls[seat] = information_state.after(
            events[information_state.events : settled]
        )
        information_state = information_state.after(events[settled:])
        now = [*self._sight(seat).secrets, *self._asked(seat)]
        now.append(f"#{digest(information_state.check, self._marks[seat])}")
        return "".join(
            [
                f"You are Player {seat + 1}.\n",
                *information_state.pages,
                information_state.page,
                "\n".join(now),
            ]
        )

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
