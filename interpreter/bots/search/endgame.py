"""Proves a move lost, near the end of a two-player game with no secrets and no chance.

Averages can favour a move that loses to one exact line of play. This tries every line.
"""

from __future__ import annotations

import time
from contextlib import suppress

from ...compile import ir
from ...compile.python.code import Halted, Slots
from ...machine.decisions.answers import Answer
from ...machine.decisions.decision import Decision
from ...machine.errors import GameFault
from ...machine.internal import engine_of, fork_of, site_of, unseen_of
from ...machine.position import fingerprint
from ...machine.views.view import View
from ..candidates import every_answer

_DEPTH, _WIDTH = 12, 16  # decisions to the end of the game, and answers to each


class _Unknown(Exception):
    """The rest of the game is too large to try, or has chance in it."""


def is_open_duel(view: View) -> bool:
    """Whether the game has two rivals, and nothing is hidden from either."""
    if any(len(seats) > 1 for seats in view.teams.values()):
        return False
    return view.game.players == 2 and not engine_of(view.game).veiled and fork_of(view) is None


class Prover:
    """Minimax to the end of the game, which gives up after so many `positions`."""

    def __init__(self, view: View, positions: int, deadline: float | None) -> None:
        self.view, self.engine = view, engine_of(view.game)
        self.positions, self.deadline = positions, deadline
        self.known: dict[tuple[object, ...], bool] = {}  # whether each position is lost

    def first_safe(self, ranked: list[Answer]) -> Answer:
        """The first answer that is not sure to lose against best play, or else the first of all."""
        site, slots = self.engine.sites[site_of(self.view)], unseen_of(self.view).slots[:]
        assert isinstance(site, ir.Question)
        slots[self.engine.real_clock] = 0
        for answer in ranked:
            with suppress(_Unknown, Halted, GameFault):
                if self._loses(slots, site, answer, _DEPTH):
                    continue
            return answer
        return ranked[0]

    def _loses(self, slots: Slots, asked: ir.Question, answer: Answer, depth: int) -> bool:
        engine, (place, chosen), slots = self.engine, answer, slots[:]
        label = asked.otherwise if place is None else asked.actions[place].target
        if label is None:
            raise Halted(asked.fault)
        for pick, value in zip(asked.actions[place or 0].picks, chosen, strict=False):
            slots[engine.program.slots[pick.local]] = value
        slots[engine.work] = 0
        site = engine.sites[engine.silent.run(slots, label)]
        if isinstance(site, ir.Finish):
            winners = engine.call(engine.program.named["winners"], slots)
            return bool(winners) and self.view.seat not in winners
        if not isinstance(site, ir.Question):
            raise _Unknown
        position = fingerprint(engine, slots, site.number)
        if position not in self.known:
            is_late = self.deadline is not None and time.monotonic() > self.deadline
            if is_late or not depth or len(self.known) >= self.positions:
                raise _Unknown
            decision = Decision(engine, site, slots)
            if (answers := every_answer(decision, _WIDTH)) is None:
                raise _Unknown
            lost = (self._loses(slots, site, each, depth - 1) for each in answers)
            self.known[position] = all(lost) if decision.seat == self.view.seat else any(lost)
        return self.known[position]
