"""A designer's strategies and measures, checked. They look at a game, and are no part of it."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..base.source import Span
from .expr import Expr, Local
from .tree import Action, Decide, Routine

BOTS = ("random", "greedy", "search", "uniform", "learned", "expert")  # for `otherwise`
RELEASED_BOTS = BOTS[:3]  # scripts rely on these names, so no strategy may take one


@dataclass(eq=False)
class Preference:
    """One answer that a strategy would give to one decision, if it is legal."""

    span: Span
    action: Action | None  # None is a pass
    tests: list[Expr] = field(default_factory=list)  # may read the action's picks
    keys: list[Expr] = field(default_factory=list)  # the highest win; earlier keys count for more
    selections: dict[Local, Expr] = field(default_factory=dict)  # by pick: the list to take from

    @property
    def reads(self) -> list[Expr]:
        """All its expressions."""
        return [*self.tests, *self.keys, *self.selections.values()]


@dataclass(eq=False)
class Strategy:
    """For each decision, its preferences in order. `fallback` is the bot for all else."""

    name: str
    span: Span
    seat: Local
    fallback: str = "random"
    preferences: dict[Decide, list[Preference]] = field(default_factory=dict)


@dataclass(eq=False)
class Measure:
    """A number, or a yes or no, that `rule` gives for a seat."""

    label: str
    rule: Routine


@dataclass(eq=False)
class Playbook:
    """All of a rulebook's strategies and measures, by name and label, in the order written."""

    strategies: dict[str, Strategy] = field(default_factory=dict)
    measures: dict[str, Measure] = field(default_factory=dict)
    routines: list[Routine] = field(default_factory=list)  # stand for them in the call graph
