"""A decision that is due: checks a value, samples one, or builds one a pick at a time."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from ...base.text import capitalised
from ...compile import ir
from ...compile.lower.sampling import FORMS
from ...compile.python.code import Halted, Slots
from ...model.operations import extensions
from ...model.tree import Sentence
from ..engine import Engine
from ..errors import GameFault, IllegalMove
from ..values import Json, Part, decode, encode, sentence_parts, spoken, tell
from .answers import Answer, answer_words, read_action, value_of
from .solver import Items, Solver


@dataclass(frozen=True)
class Action:
    """An entry of a menu. `blocked_by` is None if it can be chosen, and otherwise says why not."""

    name: str
    label: str
    help: str
    parameters: tuple[str, ...]
    blocked_by: str | None


@dataclass(frozen=True)
class Parameter:
    """The next thing to fill in. `form` is `one`, `several`, `order` or `split`.

    For `several` and `order`, `options` lists a piece once for each copy.
    """

    name: str
    form: str
    kind: str
    options: tuple[Json, ...]
    low: int
    high: int


class Decision:
    def __init__(self, engine: Engine, site: ir.Question, slots: Slots) -> None:
        self._engine, self._site, self._slots = engine, site, slots[:]
        self._asker = engine.askers[site.number] or engine.asker(site)
        self.seat: int = slots[self._asker.seat_slot]

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._engine, self._site, self._slots)

    def _parts(self, sentence: Sentence, values: list[ir.Function]) -> list[Part]:
        return sentence_parts(sentence, [self._solver.ask(value) for value in values])

    @property
    def is_menu(self) -> bool:
        return self._site.actions[0].written.name is not None

    @property
    def prompt_parts(self) -> list[Part]:
        if parts := self._parts(self._site.written.prompt, self._site.prompt):
            return parts
        if self.is_menu:
            return ["Your choice" if len(self._site.actions) == 1 else "Choose an action"]
        pick = self._site.actions[0].picks[0].written
        return [
            f"{'Put in order:' if pick.form == 'order' else 'Choose'} {spoken(pick.local.name)}"
        ]

    @property
    def prompt(self) -> str:
        return tell(self.prompt_parts)

    @property
    def may_pass(self) -> bool:
        return self._solver.may_pass

    @property
    def actions(self) -> list[Action]:
        """The menu, unavailable actions included. Empty if this is not a menu."""
        return [self._describe(action) for action in self._site.actions if action.written.name]

    def _describe(self, action: ir.Action) -> Action:
        written, name = action.written, action.written.name or ""
        reason = None if action in self._solver.legal else self._obstacle(action)
        label = (
            ""
            if reason and written.label.values
            else tell(self._parts(written.label, action.label))
        )
        names = tuple(pick.local.name for pick in written.picks)
        return Action(name, label or capitalised(spoken(name)), written.span.prose, names, reason)

    def _obstacle(self, action: ir.Action) -> str:
        for span, test in action.conditions:
            if not self._solver.ask(test):
                return f"needs: {span.text}"
        first = action.picks[0]
        fewest = 1 if first.written.form == "one" else self._solver.ask(first.low)
        if len(self._solver.ask(first.options)) < fewest and first.written.form != "split":
            return f"nothing to choose for: {first.written.span.text}"
        later = [
            span.text
            for span, _ in action.written.conditions
            if span not in dict(action.conditions)
        ]
        return f"needs: {' and '.join(later or [pick.written.span.text for pick in action.picks])}"

    @property
    def forced(self) -> bool:
        """Whether public facts leave one answer, so that a table may give it for the player."""
        if self._site.written.reads_secret:
            return False
        prefix: list[Json] = []
        while len(picks := self.picks(prefix)) == 1:
            prefix += picks
        return not picks

    # Whole values

    def sample(self, rng: random.Random) -> Json:
        try:
            return self._asker.sample_value(self._slots, partial(rng.getrandbits, 32))
        except Halted as halted:
            raise GameFault(halted.fault) from None

    def values(self) -> Iterator[Json]:
        """Every legal value, one at a time."""
        scratch = Solver(self._engine, self._site, self._slots[:])
        for action in self._solver.legal:
            place = self._site.actions.index(action)
            for chosen in scratch.completions(action.picks):
                yield value_of(self._site, (place, chosen))
        if self.may_pass:
            yield None

    def check(self, value: Json) -> None:
        """Raises IllegalMove, with the reason, unless the value is legal."""
        self._solver.read(value)

    def describe(self, value: Json) -> str:
        """A legal value in words."""
        place, chosen = self._solver.read(value)
        if place is None:
            return "pass"
        action = self._site.actions[place]
        label = tell(self._parts(action.written.label, action.label))
        return tell(answer_words(action.written, chosen, label))

    # Forms: a parameter at a time

    def parameter(self, partial: Mapping[str, Json] | None = None) -> Parameter | None:
        """What to ask next, given `{"action": NAME}` and the parameters so far; None when complete.

        A decision that is not a menu has one parameter, and its value is the whole answer.
        """
        action, given = (
            read_action(self._site, partial)
            if self.is_menu
            else (self._site.actions[0], partial or {})
        )
        rest = action.picks[len(self._solver.fill(action, given)) :]
        if rest and not self._solver.possible(rest[0].attempt):
            raise IllegalMove(
                f"That leaves no legal choice of {spoken(rest[0].written.local.name)}."
            )
        if not rest:
            return None
        pick = rest[0].written
        if pick.form == "one":
            options, low, high = self._solver.legal_options(rest), 1, 1
        else:
            options, low, high = (
                self._solver.ask(part)
                for part in (rest[0].written_order, rest[0].low, rest[0].high)
            )
        names = tuple(encode(tuple(options), pick.local.type))
        return Parameter(pick.local.name, pick.form, pick.local.type.kind.name, names, low, high)

    # Picks: small steps, each of which can still be completed

    def picks(self, prefix: Sequence[Json] = ()) -> list[Json]:
        """The legal next picks; empty when `prefix` is a whole value, which `assemble` then gives.

        A menu starts with an action's name. A selection goes in the order of its kind, a piece at
        a time. None is a pass, or the end of a selection that has room for more.
        """
        return self._follow(prefix)[0]

    def assemble(self, prefix: Sequence[Json]) -> Json:
        further, answer = self._follow(prefix)
        if further:
            raise IllegalMove("These picks are not yet a whole answer.")
        return value_of(self._site, answer)

    def _follow(self, prefix: Sequence[Json]) -> tuple[list[Json], Answer]:
        left, action = list(prefix), self._site.actions[0]
        if self.is_menu or not self._solver.legal:
            offered = [
                *(a.written.name for a in self._solver.legal),
                *([None] if self.may_pass else []),
            ]
            if not left:
                return offered, (None, ())
            if left[0] not in offered or (left[0] is None and len(left) > 1):
                raise IllegalMove(f"`{left[0]}` cannot be picked here.")
            if (name := left.pop(0)) is None:
                return [], (None, ())
            action = next(a for a in self._solver.legal if a.written.name == name)
        chosen = []
        for place, pick in enumerate(action.picks):
            further, value = self._follow_pick(action.picks[place:], left)
            if further:
                return [encode(item, pick.written.local.type) for item in further], (None, ())
            chosen.append(value)
        if left:
            raise IllegalMove("The answer was already complete.")
        return [], (self._site.actions.index(action), tuple(chosen))

    def _follow_pick(
        self, picks: list[ir.Pick], left: list[Json]
    ) -> tuple[Sequence[int | None], Any]:
        pick, kind = picks[0], picks[0].written.local.type.kind
        options = self._solver.ask(pick.options)
        if pick.written.form == "one":
            if not left:
                return self._solver.legal_options(picks), None
            if (value := decode(left.pop(0), kind)) not in options or not self._solver.accepts(
                picks, value
            ):
                raise IllegalMove("That cannot be picked here.")
            return [], value
        form, low, high = (
            FORMS[pick.written.form],
            self._solver.ask(pick.low),
            self._solver.ask(pick.high),
        )
        chosen: Items = ()
        while not (chosen and len(chosen) == high):
            if not left:
                onward = extensions(options, chosen, form) if len(chosen) < high else ()
                further: list[int | None] = [
                    x for x in onward if self._solver.completes(picks, (*chosen, x))
                ]
                further += (
                    [None] if len(chosen) >= low and self._solver.accepts(picks, chosen) else []
                )
                if not further:
                    raise IllegalMove("These picks lead to no legal answer.")
                return further, None
            if (name := left.pop(0)) is None:
                break
            if (item := decode(name, kind)) is None or item not in extensions(
                options, chosen, form
            ):
                raise IllegalMove(f"`{name}` cannot be picked here.")
            chosen = (*chosen, item)
        if not low <= len(chosen) <= high or not self._solver.accepts(picks, chosen):
            raise IllegalMove("These picks are not a legal selection.")
        return [], chosen
