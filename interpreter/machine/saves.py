"""Saved games. A game is its rulebook, its settings and its inputs, so a save holds just those."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..base.diagnostics import RulebookError
from ..compile import ir
from ..loading.bundle import bundle_from_files
from .decisions.answers import value_of
from .errors import IllegalMove, SaveError
from .events import Event
from .position import Chain, Position, due, extend, unchain
from .values import Json, encode
from .views.knowledge import Knowledge

if TYPE_CHECKING:
    from .game import Game
    from .state import State

FORMAT, VERSION = "rulewright save", 2
_FIELDS = {
    "files": dict,
    "players": int,
    "options": dict,
    "seed": int,
    "chance": str,
    "clock": str,
    "inputs": list,
}


def input_data(game: Game, entry: tuple[Any, ...]) -> Json:
    """Inputs are kept by name, so that a save outlives changes to the compiler."""
    match entry:
        case "decision", number, seat, answer:
            site = game._engine.sites[number]
            assert isinstance(site, ir.Question)
            return {"seat": seat, "value": value_of(site, answer)}
        case "chance", number, outcome:
            site = game._engine.sites[number]
            assert isinstance(site, ir.Chance)
            return {"chance": encode(outcome, site.into.type)}
        case "tick", seconds:
            return {"tick": seconds}
    return {"clock": "simulated"}


def save(state: State) -> str:
    if state._dealt is not None:
        raise ValueError("A sampled world has no history, so it cannot be saved.")
    game, position = state.game, state._history()
    entries = unchain(position.inputs)
    real = position.slots[game._engine.real_clock] or ("simulate",) in entries
    head = {
        "format": FORMAT,
        "version": VERSION,
        "language": game._bundle.header.language,
        "title": game.title,
        "players": game.players,
        "options": game.options,
        "seed": state.seed,
        "chance": "manual" if state._manual else "auto",
        "clock": "real" if real else "simulated",
        "covers": True,  # the inputs include the answers to them, unlike those of release 1
        "streams": dict(zip(game._engine.program.streams, position.counters, strict=True)),
        "files": game._bundle.files,
    }
    # Inputs come last, one to a line, so that a file cut short loses only its latest moves.
    lines = ",\n".join(json.dumps(input_data(game, entry)) for entry in entries)
    return f'{json.dumps(head)[:-1]}, "inputs": [\n{lines}\n]}}\n'


def read_record(text: str) -> dict[str, Any]:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError, TypeError) as error:
        raise SaveError(f"This is not a whole save file: {error}.") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise SaveError("This is not a Rulewright save file.")
    if record.get("version") not in range(1, VERSION + 1):
        raise SaveError(
            f"This save has format version {record.get('version')}. Update Rulewright to open it."
        )
    for name, holds in _FIELDS.items():
        if type(record.get(name)) is not holds:
            raise SaveError(f"This save is damaged: its `{name}` is missing or unreadable.")
    return record


def steps(record: dict[str, Any]) -> Iterator[State]:
    """The game at its start and after each input. The last is ready to play on."""
    from .game import Game  # a Game starts States, and a State is saved with its Game

    try:
        game = Game(bundle_from_files(record["files"]), record["players"], record["options"])
        state = game.start(record["seed"], chance="manual", clock=record["clock"])
    except (RulebookError, ValueError) as error:
        raise SaveError(f"The rules in this save do not load.\n{error}") from None
    _answer_unrecorded_covers(state, record)
    yield ready(state, record)
    for number, entry in enumerate(record["inputs"], 1):
        try:
            _replay(state, entry)
            _answer_unrecorded_covers(state, record)
        except IllegalMove as error:
            raise SaveError(f"This save is damaged at input {number}: {error}") from None
        yield ready(state, record)


def _answer_unrecorded_covers(state: State, record: dict[str, Any]) -> None:
    """Seats that a secret block asks nothing have no inputs in a save that lacks `covers`."""
    while not record.get("covers") and state._position.branches:
        asked = due(state.game._engine, state._position, ir.Question)
        cover = next((halt for halt in asked if halt[2].is_cover), None)
        if cover is None:
            return
        state._answer(*cover, (0, ()))


def ready(state: State, record: dict[str, Any]) -> State:
    twin = state.copy()
    twin._manual = record["chance"] == "manual" or bool(state.outcomes())
    return twin


def _replay(state: State, entry: Json) -> None:
    match entry:
        case {"seat": int(seat), "value": value}:
            state.apply(seat, value)
        case {"chance": outcome}:
            state.resolve(outcome)
        case {"tick": int(seconds)}:
            state.tick(seconds)
        case {"clock": "simulated"}:
            state._simulate_clock()
        case _:
            raise IllegalMove("It is not a move, an outcome or a tick.")


def resumed(state: State, record: dict[str, Any]) -> State:
    """Lets the seed settle any chance that a record cut short left waiting."""
    state._manual = record["chance"] == "manual"
    for branch, slots, site in (
        [] if state._manual else due(state.game._engine, state._position, ir.Chance)
    ):
        driver = state._driver()
        state._resolve(branch, slots, site, driver.outcome(site, slots))
    return state


def restore(text: str) -> State:
    """The game in the text of a save file. Raises SaveError if it is damaged."""
    record = read_record(text)
    return resumed(deque(steps(record), maxlen=1)[0], record)


def pickle_state(state: State) -> tuple[Any, ...]:
    """Chains are flattened, since pickle would recurse along them."""
    position = state._history()
    flat = position._replace(log=None, inputs=None)
    knowledge_of = []
    for seat, (read, knowledge) in state._knowledge_of.items() if state._dealt else ():
        events = [(event.kind, event._subject, event._values) for event in knowledge.events]
        knowledge_of.append((seat, len(unchain(read)), events, knowledge.zones, knowledge.values))
    history = (unchain(position.log), unchain(position.inputs), knowledge_of)
    return state.game, flat, state.seed, state._manual, state._dealt, history


def unpickle_state(
    game: Game, flat: Position, seed: int, manual: bool, dealt: Any, history: Any
) -> State:
    from .state import State

    log, inputs, knowledge_of = history
    chains: list[Chain] = [None]
    for entry in log:
        chains.append((chains[-1], entry))
    state = State(game, flat._replace(log=chains[-1], inputs=extend(None, inputs)), seed, manual)
    state._dealt = dealt
    for seat, read, events, zones, values in knowledge_of:
        knowledge = Knowledge(game._engine, seat)
        knowledge.events.extend(Event(game._engine, *event) for event in events)
        knowledge.choices = sum(kind == "choice" and told[0] == seat for kind, _, told in events)
        knowledge.zones, knowledge.values = zones, values
        state._knowledge_of[seat] = (chains[read], knowledge)
    return state
