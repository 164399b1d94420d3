"""A decision that is due: checks a value, samples one, or builds one a pick at a time."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from ...base.text import capitalised
from ...compile import ir
from ...compile.lower.sampling import FORMS
from ...compile.python.code import Halted, Slots
from ...model.operations import extensions
from ...model.tree import Sentence
from ..data import Item, Move
from ..engine import Engine
from ..errors import GameFault, IllegalMove
from ..values import JsonValue, Part, decode, encode, sentence_parts, spoken, tell
from .answers import Answer, answer_words, read_action, value_of
from .solver import Items, Solver, pick_conditions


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

    For `several` and `order`, `options` lists a piece once for each copy. If `is_typed`, any
    word may be given, and `options` are those that bots write. `labels` is empty, or has the
    rulebook's words for each option.
    """

    name: str
    form: str
    kind: str
    options: tuple[Item, ...]
    low: int
    high: int
    is_typed: bool = False
    labels: tuple[str, ...] = ()


class Decision:
    """What one seat is asked. Get one from `State.decision` or `View.decision`.

    It describes the moment at which it was made, and using it never changes the game.
    """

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
        """Whether an answer names one of `actions`."""
        return self._site.actions[0].written.name is not None

    @property
    def prompt_parts(self) -> list[Part]:
        """The prompt, with seats left as numbers for a table to name."""
        if parts := self._parts(self._site.written.prompt, self._site.prompt):
            return parts
        if self.is_menu:
            return ["Your choice" if len(self._site.actions) == 1 else "Choose an action"]
        pick = self._site.actions[0].picks[0].written
        verb = "Put in order:" if pick.form == "order" else "Write" if pick.is_typed else "Choose"
        return [f"{verb} {spoken(pick.local.name)}"]

    @property
    def prompt(self) -> str:
        """The question in words."""
        return tell(self.prompt_parts)

    @property
    def may_pass(self) -> bool:
        """Whether None is a legal value."""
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
        picks = " and ".join(pick.written.span.text for pick in action.picks)
        return f"needs: {pick_conditions(action) or picks}"

    @property
    def forced(self) -> bool:
        """Whether public facts leave one answer, so that a table may give it for the player."""
        is_typed = any(pick.is_typed for pick in self._site.actions[0].written.picks)
        if self._site.written.reads_secret or is_typed:
            return False
        prefix: list[Item] = []
        while len(picks := self.picks(prefix)) == 1:
            prefix += picks
        return not picks

    # Whole values

    def sample(self, rng: random.Random) -> Move:
        """A legal value at random. Values are not all equally likely."""
        try:
            return self._asker.sample_value(self._slots, partial(rng.getrandbits, 32))
        except Halted as halted:
            raise GameFault(halted.fault) from None

    def values(self) -> Iterator[Move]:
        """Every legal value, one at a time."""
        scratch = Solver(self._engine, self._site, self._slots[:])
        for action in self._solver.legal:
            place = self._site.actions.index(action)
            for chosen in scratch.completions(action.picks):
                yield value_of(self._site, (place, chosen))
        if self.may_pass:
            yield None

    def check(self, value: JsonValue) -> None:
        """Raises IllegalMove, with the reason, unless the value is legal."""
        self._solver.read(value)

    def describe(self, value: JsonValue) -> str:
        """A legal value in words."""
        place, chosen = self._solver.read(value)
        if place is None:
            return "pass"
        action = self._site.actions[place]
        label = tell(self._parts(action.written.label, action.label))
        options = {p.written: self._label(p, x) for p, x in zip(action.picks, chosen, strict=True)}
        return tell(answer_words(action.written, chosen, label, options))

    def _label(self, pick: ir.Pick, option: int | Items) -> list[Part]:
        self._solver.slots[self._solver.where[pick.local]] = option
        return self._parts(pick.written.label, pick.label)

    # Forms: a parameter at a time

    def parameter(self, partial: Mapping[str, JsonValue] | None = None) -> Parameter | None:
        """What to ask next, given `{"action": NAME}` and the parameters so far; None when complete.

        A decision that is not a menu has one parameter, and its value is the whole answer.
        """
        action, given = (
            read_action(self._site, partial)
            if self.is_menu
            else (self._site.actions[0], partial or {})
        )
        rest = action.picks[len(self._solver.fill(action, given)) :]
        if not rest:
            return None
        pick = rest[0].written
        if not self._solver.possible(rest[0].attempt):
            raise IllegalMove(f"That leaves no legal choice of {spoken(pick.local.name)}.")
        if pick.form == "one":
            options, low, high = self._solver.legal_options(rest), 1, 1
        else:
            options, low, high = (
                self._solver.ask(part)
                for part in (rest[0].written_order, rest[0].low, rest[0].high)
            )
        names = tuple(encode(option, pick.local.type) for option in options)
        labels = tuple(tell(self._label(rest[0], x)) for x in options if pick.label.pieces)
        kind = pick.local.type.kind.name
        return Parameter(pick.local.name, pick.form, kind, names, low, high, pick.is_typed, labels)

    # Picks: small steps, each of which can still be completed

    def picks(self, prefix: Sequence[Item] = ()) -> list[Item]:
        """The legal next picks; empty when `prefix` is a whole value, which `assemble` then gives.

        A menu starts with an action's name. A selection goes in the order of its kind, a piece at
        a time. None is a pass, or the end of a selection that has room for more.
        """
        return self._follow(prefix)[0]

    def assemble(self, prefix: Sequence[Item]) -> Move:
        """The value that a whole series of `picks` makes. Raises IllegalMove otherwise."""
        further, answer = self._follow(prefix)
        if further:
            raise IllegalMove("These picks are not yet a whole answer.")
        return value_of(self._site, answer)

    def _follow(self, prefix: Sequence[Item]) -> tuple[list[Item], Answer]:
        """The legal next picks, or none and the answer that `prefix` makes."""
        solver, left, action = self._solver, list(prefix), self._site.actions[0]
        if self.is_menu or not solver.legal:
            offered: list[Item] = [
                *(a.written.name for a in solver.legal),
                *([None] if solver.may_pass else []),
            ]
            if not left:
                return offered, (None, ())
            if left[0] not in offered or (left[0] is None and len(left) > 1):
                raise IllegalMove(f"`{left[0]}` cannot be picked here.")
            if (name := left.pop(0)) is None:
                return [], (None, ())
            action = next(a for a in solver.legal if a.written.name == name)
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
        self, picks: list[ir.Pick], left: list[Item]
    ) -> tuple[Sequence[int | None], int | Items]:
        """Takes one parameter's picks off `left`. Gives the legal next ones, or its value."""
        solver, pick, kind = self._solver, picks[0], picks[0].written.local.type.kind
        options = solver.ask(pick.options)
        if pick.written.form == "one":
            if not left:
                return solver.legal_options(picks), ()
            value = decode(left.pop(0), kind)
            if value is None or value not in options or not solver.accepts(picks, value):
                raise IllegalMove("That cannot be picked here.")
            return [], value
        form, low, high = (
            FORMS[pick.written.form],
            solver.ask(pick.low),
            solver.ask(pick.high),
        )
        chosen: Items = ()
        while not (chosen and len(chosen) == high):
            if not left:
                onward = extensions(options, chosen, form) if len(chosen) < high else ()
                further: list[int | None] = [
                    x for x in onward if solver.completes(picks, (*chosen, x))
                ]
                further += [None] if len(chosen) >= low and solver.accepts(picks, chosen) else []
                if not further:
                    raise IllegalMove("These picks lead to no legal answer.")
                return further, ()
            if (name := left.pop(0)) is None:
                break
            item = decode(name, kind)
            if item is None or item not in extensions(options, chosen, form):
                raise IllegalMove(f"`{name}` cannot be picked here.")
            chosen = (*chosen, item)
        if not low <= len(chosen) <= high or not solver.accepts(picks, chosen):
            raise IllegalMove("These picks are not a legal selection.")
        return [], chosen
