"""Works out, on the game's side of a connection, what the end of a game lays open."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..compile.python.code import Halted
from ..machine.errors import GameFault
from ..machine.internal import engine_of, knowledge_of, position_of
from ..machine.state import State
from .data import Criterion, Outcome

MOMENTS = 24  # in the history of the scores


class Moments:
    """Some of a game's past states, evenly spaced however long it grows."""

    def __init__(self) -> None:
        self._kept: list[tuple[int, State]] = []
        self._seen, self._stride = 0, 1

    @property
    def states(self) -> list[State]:
        """Oldest first."""
        return [state for _, state in self._kept]

    def add(self, state: State, mark: int) -> None:
        """Offers the next state. Marks never fall, except after `forget_after`."""
        if self._seen % self._stride == 0:
            self._kept.append((mark, state))
        self._seen += 1
        if len(self._kept) > 4 * MOMENTS:
            self._kept, self._stride = self._kept[::2], 2 * self._stride

    def forget_after(self, mark: int) -> None:
        """Drops the states that an undo has taken back."""
        self._kept = [moment for moment in self._kept if moment[0] <= mark]


def outcome_of(state: State, past: Sequence[State]) -> Outcome:
    """For a game that is over. `past` has earlier states, evenly spaced and in order."""
    veiled = {s.name for s in engine_of(state.game).stores if s.is_veiled or s.closed}
    view = state.open_view()
    data = view.to_data(since=len(knowledge_of(view).events))
    return Outcome(
        zones=[zone for zone in data["zones"] if zone["name"] in veiled],
        variables=[variable for variable in data["variables"] if variable["name"] in veiled],
        ranking=_ranking(state),
        history=_history(state, past),
    )


def _ranking(state: State) -> list[Criterion]:
    engine, found = engine_of(state.game), []
    with suppress(Halted):  # a tie-break need make sense only for those who tie
        for label, most, key in engine.program.ranking:
            slots = position_of(state).slots
            values = [int(engine.call(key, slots[:], seat)) for seat in range(state.game.players)]
            found.append(Criterion(label=label, most=most, values=values))
    return found


def _history(state: State, past: Sequence[State]) -> list[list[int]]:
    count, moments = min(len(past), MOMENTS - 1), []
    for earlier in (past[n * len(past) // count] for n in range(count)):
        with suppress(GameFault):  # a score need make sense only at the end
            moments.append(earlier.scores)
    return [list(scores) for scores in zip(*moments, state.scores, strict=True)]
