"""Follows the log's cues: who rolled, whose go it is and what a `say` stands in for."""

from __future__ import annotations

from typing import NamedTuple

from ...base.source import Span
from ...compile import ir
from ..data import PASSAGE, Setting

_Mark = tuple[int, int]


class Cues(NamedTuple):
    """The cues in force for one seat. `count` is always how many events that seat has heard."""

    actor: tuple[Span, int] | None = None  # the line that rolls or draws, and who does
    blocks: tuple[tuple[Span, int], ...] = ()  # the open ones, with the first event of each
    pause: int = -1  # the first event after the last go or round of the table
    turn: int | None = None  # whose go starts with that event

    def after(self, cue: ir.Notice, values: list[int], count: int) -> Cues:
        """Takes in a cue."""
        if "by" in cue.ends:
            return self._replace(actor=(cue.span, values[0]))
        if "pause" in cue.ends or "turn" in cue.ends:
            return self._replace(pause=count, turn=values[0] if values else None)
        # A block that play has left early is never closed, so old ones lapse.
        others = tuple(b for b in self.blocks if b[0] is not cue.span and count - b[1] < PASSAGE)
        opened = ((cue.span, count - ("answers" in cue.ends)),) * ("open" in cue.ends)
        return self._replace(blocks=others + opened)

    def numbered(self, notices: list[ir.Notice]) -> tuple[list[_Mark], list[_Mark], int]:
        """The actor, the blocks and the pause, with a notice's number for each place."""
        numbers = {id(notice.span): notice.number for notice in notices}
        actors, blocks = (
            [(numbers[id(span)], value) for span, value in marks]
            for marks in ([self.actor] if self.actor else [], self.blocks)
        )
        return actors, blocks, self.pause

    @staticmethod
    def from_numbered(
        notices: list[ir.Notice], actors: list[_Mark], blocks: list[_Mark], pause: int
    ) -> Cues:
        """The opposite of `numbered`."""
        actor = next(((notices[number].span, seat) for number, seat in actors), None)
        return Cues(actor, tuple((notices[number].span, at) for number, at in blocks), pause)

    def about(self, notice: ir.Notice, count: int) -> Setting:
        """What the cues say of an event."""
        setting: Setting = {"fresh": True} if count == self.pause else {}
        if setting and self.turn is not None:
            setting["turn"] = self.turn
        if self.actor and self.actor[0] is notice.span and notice.kind in ("move", "chance"):
            setting["by"] = self.actor[1]
        if not self.blocks:
            return setting
        if any(0 < count - start < PASSAGE for _, start in self.blocks):
            setting["within"] = True
        for block, start in self.blocks:
            if block is notice.block:
                setting["covers"] = count - start
        return setting
