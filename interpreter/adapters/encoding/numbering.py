"""Gives every pick and every outcome of chance a number that is fixed before play."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from ...compile import ir
from ...model.expr import Expr
from ...model.types import NUMBER, Kind
from .ranges import Ranges, results

Spelling = tuple[int, ...]  # the ids that make one pick: one id, unless it is a number in digits

MOST_NUMBERS = 1_000  # a pick among more possible numbers than this is spelled in digits
LONGEST_SPELLING = 21  # a sign, nineteen digits and the end
PASS, DONE = ("word", "pass"), ("word", "done")
_DIGITS = {**{digit: f"digit {digit}" for digit in "0123456789"}, "-": "minus", ".": "enter"}


class Numbering:
    """Ids run through pass and done, the menus' actions, the kinds' members, numbers and digits."""

    def __init__(
        self,
        ranges: Ranges,
        choices: Iterable[tuple[object, Kind, list[Expr]]],
        words: Iterable[tuple[str, str]] = (),
    ) -> None:
        """Each of `choices` is a pick or a chance site, with its kind and its options."""
        kinds: dict[Kind, None] = {}
        numbers: set[int] = set()
        self.in_digits: set[object] = set()
        for choice, kind, options in choices:
            if kind is not NUMBER.kind:
                kinds[kind] = None
            elif (found := ranges.values(options, MOST_NUMBERS)) is None:
                self.in_digits.add(choice)
            else:
                numbers |= found
        entries: dict[tuple[object, object], tuple[str, str]] = {word: word for word in words}
        for kind in sorted(kinds, key=lambda kind: kind.name):
            entries |= {(kind, value): (kind.name, _name(kind, value)) for value in kind.pieces}
        entries |= {(NUMBER.kind, number): ("Number", str(number)) for number in sorted(numbers)}
        if self.in_digits:
            entries |= {("digit", sign): ("digit", name) for sign, name in _DIGITS.items()}
        self.ids = {key: place for place, key in enumerate(entries)}
        self.names = _distinct_names(list(entries.values()))

    def __len__(self) -> int:
        return len(self.names)

    def spell(self, choice: object, kind: Kind, value: int) -> Spelling:
        """The ids that give this value at a pick or a chance site."""
        if choice in self.in_digits:
            return tuple(self.ids["digit", sign] for sign in f"{value}.")
        return (self.ids[kind, value],)


def _name(kind: Kind, value: int) -> str:
    if kind.is_player:
        return f"player_{value}"
    return kind.members[value].name if kind.is_finite else kind.members[value].title


def _distinct_names(entries: list[tuple[str, str]]) -> tuple[str, ...]:
    """A name that is used twice is qualified, as in `Suit.hearts`."""
    uses = Counter(name for _, name in entries)
    return tuple(
        name if uses[name] == 1 or family == "word" else f"{family}.{name}"
        for family, name in entries
    )


def number_picks(program: ir.Program, ranges: Ranges) -> Numbering:
    """The ids of all that players can pick."""
    questions = [site for site in program.sites if isinstance(site, ir.Question)]
    actions = [action for site in questions for action in site.actions]
    picks = [pick for action in actions for pick in action.picks]
    words = [PASS] if any(site.may_pass or site.otherwise is not None for site in questions) else []
    words += [DONE] if any(pick.written.form != "one" for pick in picks) else []
    words += sorted({("action", action.written.name) for action in actions if action.written.name})
    choices = ((pick, pick.written.local.type.kind, results(pick.options)) for pick in picks)
    return Numbering(ranges, choices, words)


def number_outcomes(program: ir.Program, ranges: Ranges) -> Numbering:
    """The ids of all that chance can give."""
    sites = (site for site in program.sites if isinstance(site, ir.Chance))
    return Numbering(ranges, ((site, site.into.type.kind, [site.options]) for site in sites))
