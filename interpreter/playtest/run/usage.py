"""What each decision offered, and what was taken: the actions, and the cards among the choices."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ...compile import ir
from ...machine.decisions.answers import Answer
from ...machine.decisions.solver import Solver
from ...machine.engine import Engine
from ...machine.values import spoken
from ...model.types import Kind

Use = tuple[str, str]  # an action or a choice, and a card (empty for the action itself)
DRAWN = "(drawn)"  # in place of an action, for a card that chance gave to a player
PASS: Use = ("", "")  # stands for a pass, which is not counted


class _Cards(NamedTuple):
    place: int  # the index of the pick that chooses these cards
    uses: list[Use]  # by member
    is_free: bool  # every option is legal


class _Entry(NamedTuple):
    place: int  # the action's index in its menu
    action: ir.Action
    use: Use | None
    cards: list[_Cards]


def is_card(kind: Kind) -> bool:
    """Whether its members are pieces with names of their own, unlike players or a die's faces."""
    return kind.is_finite and not kind.is_player and not kind.is_die


def card_uses(name: str, kind: Kind) -> list[Use]:
    """A Use for each member of a kind, in the members' order."""
    return [(name, kind.members[kind.plain(value)].title) for value in range(len(kind.members))]


def _entry(engine: Engine, site: ir.Question, place: int) -> _Entry:
    action = site.actions[place]
    name, last = action.written.name, len(action.picks) - 1
    picks = [
        (at, pick.written)
        for at, pick in enumerate(action.picks)
        if pick.written.local.type.kind in engine.stock and pick.written.form != "order"
        if is_card(pick.written.local.type.kind)
    ]
    cards = []
    # Testing a pick overwrites those after it, so the last comes first.
    for at, pick in reversed(picks):
        label = f"choose {spoken(pick.local.name)}"
        if name:
            label = spoken(name) + f" ({spoken(pick.local.name)})" * (len(picks) > 1)
        is_free = pick.form != "one" or (at == last and not action.written.conditions)
        cards.append(_Cards(at, card_uses(label, pick.local.type.kind), is_free))
    return _Entry(place, action, (spoken(name), "") if name else None, cards)


class Usage:
    """Counts the actions and cards that the decisions of one game offer, and those taken."""

    def __init__(self, engine: Engine) -> None:
        self.entries: dict[ir.Site, list[_Entry]] = {}
        for site in engine.sites:
            if isinstance(site, ir.Question):
                entries = (_entry(engine, site, place) for place in range(len(site.actions)))
                self.entries[site] = [
                    entry for entry in entries if (entry.use or entry.cards) and not site.is_cover
                ]

    @property
    def actions(self) -> set[Use]:
        """Every action that the author wrote, so that a report can name those never offered."""
        return {
            entry.use
            for entries in self.entries.values()
            for entry in entries
            if entry.use and not entry.action.written.span.source.name.startswith("stdlib/")
        }

    def note(
        self, solver: Solver, answer: Answer, offered: Counter[Use], taken: Counter[Use]
    ) -> None:
        """Counts one decision. A card counts once in it, however many copies there are."""
        for place, action, use, cards in self.entries[solver.site]:
            is_taken = place == answer[0]
            if is_taken:
                solver.asker.fill(solver.slots, answer)
            elif not solver.possible(action.attempt):  # if so, it leaves legal picks in the slots
                continue
            if use:
                offered[use] += 1
                if is_taken:
                    taken[use] += 1
            for at, uses, is_free in cards:
                options = (
                    solver.ask(action.picks[at].options)
                    if is_free
                    else solver.legal_options(action.picks[at:])
                )
                for option in set(options):
                    offered[uses[option]] += 1
                if is_taken:
                    chosen = answer[1][at]
                    for card in set(chosen) if isinstance(chosen, tuple) else (chosen,):
                        taken[uses[card]] += 1
