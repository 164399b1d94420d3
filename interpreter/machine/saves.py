"""Saved games. A game is its rulebook, its settings and its inputs, so a save holds just those."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, NotRequired, TypedDict, cast

from ..base.diagnostics import RulebookError
from ..compile import ir
from ..compile.python.code import Slots
from ..loading.bundle import bundle_from_files
from .decisions.answers import value_of
from .errors import IllegalMove, SaveError
from .position import Input, LogEntry, Position, due, prefixes, unchain
from .values import JsonValue, encode
from .views.knowledge import Knowledge, Memory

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

_Known = tuple[int, int, Memory]  # a seat of a sampled state, the log entries it has read, and more


class SaveRecord(TypedDict):
    """The keys of a save file that opening it reads. Each input is checked as it is replayed."""

    files: dict[str, str]
    players: int
    options: dict[str, JsonValue]
    seed: int
    chance: str
    clock: str
    inputs: list[JsonValue]
    covers: NotRequired[bool]
    table: NotRequired[JsonValue]  # the seating, which the autosave adds


def input_data(game: Game, entry: Input) -> JsonValue:
    """An input as a save holds it: by name, so that it outlives changes to the compiler."""
    match entry:
        case "decision", number, seat, answer:
            return {"seat": seat, "value": value_of(game._engine.questions[number], answer)}
        case "chance", number, outcome:
            site = cast(ir.Chance, game._engine.sites[number])
            return {"chance": encode(outcome, site.into.type)}
        case "tick", seconds:
            return {"tick": seconds}
    return {"clock": "simulated"}


def save(state: State) -> str:
    """The text of a save file."""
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
        "covers": True,  # `carry_on` answers are among the inputs; version 1 saves lack them
        "streams": dict(zip(game._engine.program.streams, position.counters, strict=True)),
        "files": game._bundle.files,
    }
    # Inputs come last, one to a line, so that a file cut short loses only its latest moves.
    lines = ",\n".join(json.dumps(input_data(game, entry)) for entry in entries)
    return f'{json.dumps(head)[:-1]}, "inputs": [\n{lines}\n]}}\n'


def read_record(text: str) -> SaveRecord:
    """Parses a save and checks its keys, without replaying it. Raises SaveError."""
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
    return cast(SaveRecord, record)


def steps(record: SaveRecord) -> Iterator[State]:
    """The game at its start and after each input. The last is ready to play on."""
    from .game import Game  # a Game starts States, and a State is saved with its Game

    try:
        game = Game(bundle_from_files(record["files"]), record["players"], record["options"])
        state = game.start(record["seed"], chance="manual", clock=record["clock"])
    except (RulebookError, ValueError) as error:
        raise SaveError(f"The rules in this save do not load.\n{error}") from None
    _answer_unrecorded_covers(state, record)
    yield _ready(state, record)
    for number, entry in enumerate(record["inputs"], 1):
        try:
            _replay(state, entry)
            _answer_unrecorded_covers(state, record)
        except IllegalMove as error:
            raise SaveError(f"This save is damaged at input {number}: {error}") from None
        yield _ready(state, record)


def _answer_unrecorded_covers(state: State, record: SaveRecord) -> None:
    """Answers `carry_on` for seats with nothing to decide, in saves that do not record that."""
    while not record.get("covers"):
        asked = due(state.game._engine, state._position, ir.Question)
        if not (covers := [halt for halt in asked if halt[2].is_cover]):
            return
        state._answer(*covers[0], (0, ()))


def _ready(state: State, record: SaveRecord) -> State:
    """A copy whose seed settles chance again, unless a recorded outcome is due next."""
    twin = state.copy()
    twin._manual = record["chance"] == "manual" or bool(state.outcomes())
    return twin


def _replay(state: State, entry: JsonValue) -> None:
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


def resumed(state: State, record: SaveRecord) -> State:
    """Lets the seed settle any chance that a record cut short left waiting."""
    state._manual = record["chance"] == "manual"
    for branch, slots, site in (
        [] if state._manual else due(state.game._engine, state._position, ir.Chance)
    ):
        state._resolve(branch, slots, site, state._driver().outcome(site, slots))
    return state


def restore(text: str) -> State:
    """The game in the text of a save file. Raises SaveError if it is damaged."""
    record = read_record(text)
    return resumed(deque(steps(record), maxlen=1)[0], record)


def pickle_state(state: State) -> tuple[object, ...]:
    """Chains are flattened, since pickle would recurse along them."""
    position = state._history()
    flat = position._replace(log=None, inputs=None)
    knowledge_of = []
    for seat in range(state.game.players) if state._world else ():
        state._knowledge(seat)  # from the world's past, which is not kept
    for seat, (read, knowledge) in state._knowledge_of.items() if state._dealt else ():
        knowledge_of.append((seat, len(unchain(read)), knowledge.memory()))
    history = (unchain(position.log), unchain(position.inputs), knowledge_of, state._approximate)
    return state.game, flat, state.seed, state._manual, state._dealt, history


def unpickle_state(
    game: Game,
    flat: Position,
    seed: int,
    manual: bool,
    dealt: Slots | None,
    history: tuple[list[LogEntry], list[Input], list[_Known], bool],
) -> State:
    """The State that `pickle_state` took apart."""
    from .state import State

    log, inputs, knowledge_of, approximate = history
    chains = prefixes(log)
    state = State(game, flat._replace(log=chains[-1], inputs=prefixes(inputs)[-1]), seed, manual)
    state._dealt, state._approximate = dealt, approximate
    for seat, read, memory in knowledge_of:
        state._knowledge_of[seat] = (chains[read], Knowledge.recall(game._engine, seat, memory))
    return state
