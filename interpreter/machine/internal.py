"""What other packages may know of a Game, State, View, Decision or Event beyond its public names.

This is not public, and may change with any release. Whatever takes a View, a Decision or an Event
gives only what that seat knows. Secrets are in a State, which bots and tables are never handed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..compile import ir
    from ..compile.python.code import Slots
    from ..loading.bundle import Bundle
    from .decisions.answers import Answer
    from .decisions.decision import Decision
    from .decisions.solver import Solver
    from .engine import Engine
    from .events import Event
    from .game import Game
    from .native import Library
    from .position import Position
    from .state import State
    from .views.determinization import Dealer, Unseen
    from .views.knowledge import Knowledge
    from .views.view import View
    from .views.worlds import Imagination, World


# A game


def engine_of(game: Game) -> Engine:
    """The checked rules, their state machine and its generated Python."""
    return game._engine


def bundle_of(game: Game) -> Bundle:
    """The files that the game was loaded from."""
    return game._bundle


def backend_of(game: Game) -> str:
    """The back end that was asked for: `auto`, `python` or `native`."""
    return game._backend


def native_library(game: Game, extra: str = "", wait: bool = True) -> Library | None:
    """The game as native code, built with the C in `extra`, or None if Python must do."""
    return game._native(extra, wait)


# A state, secrets included


def position_of(state: State) -> Position:
    """Where the game stands. Never change its slots: copies of the state share them."""
    return state._position


def question_for(state: State, seat: int) -> tuple[int | None, Slots, ir.Question]:
    """The seat's branch (None outside a secret block), its slots and what it is asked."""
    return state._question(seat)


def apply_answer(
    state: State, branch: int | None, slots: Slots, site: ir.Question, answer: Answer
) -> None:
    """As `State.apply`, for a legal answer to what `question_for` gave."""
    state._answer(branch, slots, site, answer)


def world_of(state: State) -> World | None:
    """The world that a sampled state began as. Its `inputs` are the past that leads there."""
    return state._world


def without_inputs(state: State) -> State:
    """A copy whose save lists no inputs."""
    bare = state.copy()
    bare._position = state._position._replace(inputs=None)
    return bare


def carry_knowledge(earlier: State, later: State) -> None:
    """Lets views of `later` start from what the seats knew earlier in the same game."""
    later._knowledge_of = earlier._knowledge_of


def shared_event_count(state: State, seat: int) -> int:
    """How many events the seat's last view had, apart from those of an open secret block."""
    read = state._knowledge_of.get(seat)
    return len(read[1].events) if read else 0


# A view


def site_of(view: View) -> int:
    """The number of the site at which the seat sees the game halted."""
    return view._site


def fork_of(view: View) -> int | None:
    """The number of the site that opened the secret block in progress, if there is one."""
    return view._fork


def finished_seats_of(view: View) -> dict[int, bool]:
    """For each seat in the secret block, whether it is seen to have finished."""
    return view._done


def is_under_cover(view: View) -> bool:
    """Whether this secret block asks every seat something, to hide who has a real choice."""
    return view._covered


def unseen_of(view: View) -> Unseen:
    """The slots with every secret blanked, and a list of the blanks."""
    return view._unseen


def live_slots_of(view: View) -> list[int]:
    """The slots of the local names that the seat may read."""
    return view._live


def knowledge_of(view: View) -> Knowledge:
    """What the seat has been told and remembers."""
    return view._knowledge


def dealer_of(view: View) -> Dealer:
    """Fills the view's blanks quickly, from what the seat remembers of each zone and no more."""
    return view._imagination.dealer


def imagination_of(view: View) -> Imagination:
    """Gives worlds that the seat cannot tell from the true one, each with its past."""
    return view._imagination


def imagined_exactly(view: View) -> bool | None:
    """Whether the worlds imagined for this view were possible pasts. None if there were none."""
    return view._imagination.was_exact if "_imagination" in vars(view) else None


# A decision and an event


def question_of(decision: Decision) -> ir.Question:
    """The site that asks."""
    return decision._site


def engine_behind(decision: Decision) -> Engine:
    """The rules that ask."""
    return decision._engine


def solver_of(decision: Decision) -> Solver:
    """Finds and tests the decision's answers as machine values."""
    return decision._solver


def subject_of(event: Event) -> int:
    """The number of the store that changed, or else of the notice that was given."""
    return event._subject


def values_of(event: Event) -> tuple[Any, ...]:
    """The event's machine values, with None for those that its hearer may not know."""
    return event._values
