"""A rulebook as an OpenSpiel game. Importing this registers the name `rulewright`."""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import TypedDict
from urllib.parse import quote, unquote

from .extras import missing

try:
    import pyspiel  # type: ignore[import-not-found]
except ModuleNotFoundError as error:
    raise missing(error, "OpenSpiel", "open_spiel") from None

import numpy as np

from ..compile import ir
from ..loading.bundle import bundle_from_files, load_bundle
from ..loading.catalogue import bundled_paths
from ..machine.game import Game, load
from ..machine.internal import bundle_of, engine_of
from ..machine.values import JsonValue
from ..machine.views.view import View
from .encoding import facts
from .encoding.adapter_state import AdapterState, loaded
from .encoding.ranges import Range

__all__ = ["wrap"]

_Type = pyspiel.GameType
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_NO_SUM = -(2**31)  # a parameter is a 32-bit number, and cannot be None
_PARAMETERS = {"game": "", "players": 0, "options": "", "constant_sum": _NO_SUM}
_PACKED = "packed:"  # starts a `game` parameter that holds the rulebook's files themselves


class _Parameters(TypedDict, total=False):
    game: str
    players: int
    options: str
    constant_sum: int


def wrap(game: Game, *, constant_sum: int | None = None) -> _Game:
    """The game as a `pyspiel.Game`.

    `constant_sum` vouches that the scores always add up to this, where that cannot be proved.
    """
    if constant_sum is not None and (type(constant_sum) is not int or abs(constant_sum) >= 2**31):
        raise ValueError(f"constant_sum is a whole number of 32 bits, not {constant_sum!r}.")
    return _Game({} if constant_sum is None else {"constant_sum": constant_sum}, loaded(game))


def _parameters(game: Game, constant_sum: int) -> dict[str, object]:
    """The OpenSpiel parameters from which `_load` makes this game, leaving out defaults."""
    parameters = {
        "game": _source(game),
        "players": game.players,
        "options": ";".join(f"{name}:{quote(str(value))}" for name, value in game.options.items()),
        "constant_sum": constant_sum,
    }
    return {name: value for name, value in parameters.items() if value != _PARAMETERS[name]}


@lru_cache(maxsize=16)
def _source(game: Game) -> str:
    """OpenSpiel saves a game as its parameters, so any but a bundled rulebook goes in whole."""
    files = bundle_of(game).files
    if game.name in bundled_paths() and load_bundle(game.name).files == files:
        return game.name
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(files).encode()))
    return _PACKED + packed.decode().rstrip("=")


def _load(source: str, players: int, options: str) -> Game:
    if not source:
        raise ValueError('Name a game, as in `pyspiel.load_game("rulewright(game=hearts)")`.')
    pairs = (option.partition(":") for option in options.split(";") if option)
    settings = tuple((name, unquote(value)) for name, _, value in pairs)
    if source.startswith(_PACKED) or source in bundled_paths():
        return _load_unchanging(source, players or None, settings)
    return load(source, players or None, dict(settings))


@lru_cache(maxsize=16)
def _load_unchanging(
    source: str, players: int | None, settings: tuple[tuple[str, str], ...]
) -> Game:
    if not source.startswith(_PACKED):
        return load(source, players, dict(settings))
    packed = base64.urlsafe_b64decode(source.removeprefix(_PACKED) + "==")
    return Game(bundle_from_files(json.loads(zlib.decompress(packed))), players, dict(settings))


def _game_type(
    title: str, players: range, chance: bool, secrets: bool, total: int | None, alike: bool
) -> pyspiel.GameType:
    sums = _Type.Utility
    utility = sums.GENERAL_SUM if total is None else sums.CONSTANT_SUM if total else sums.ZERO_SUM
    utility = sums.IDENTICAL if alike and total is None else utility
    modes, information = _Type.ChanceMode, _Type.Information
    return _Type(
        short_name="rulewright",
        long_name=title,
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=modes.EXPLICIT_STOCHASTIC if chance else modes.DETERMINISTIC,
        information=(
            information.IMPERFECT_INFORMATION if secrets else information.PERFECT_INFORMATION
        ),
        utility=utility,
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=players[-1],
        min_num_players=players[0],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
        default_loadable=False,
    )


@lru_cache(maxsize=16)
def _beginning(game: Game) -> tuple[AdapterState, Range, int | None]:
    start = AdapterState.of(game.start(seed=0, chance="manual"))
    return start, *facts.score_facts(engine_of(game), start.encoding.ranges)


class _Game(pyspiel.Game):  # type: ignore[misc]
    """A Game as OpenSpiel sees it."""

    def __init__(self, parameters: _Parameters, game: Game | None = None) -> None:
        game = game or _load(parameters["game"], parameters["players"], parameters["options"])
        self._start, scores, self._total = _beginning(game)
        if (vouched := parameters.get("constant_sum", _NO_SUM)) != _NO_SUM:
            self._total = vouched
        engine, encoding = engine_of(game), self._start.encoding
        kind = _game_type(
            game.title,
            range(game.min_players, game.max_players + 1),
            chance=any(isinstance(site, ir.Chance) for site in engine.sites),
            secrets=facts.has_secrets(engine),
            total=self._total,
            alike=facts.all_score_alike(engine),
        )
        information = pyspiel.GameInfo(
            num_distinct_actions=len(encoding.actions),
            max_chance_outcomes=len(encoding.outcomes),
            num_players=game.players,
            min_utility=scores.low,
            max_utility=max(scores.high, scores.low + 1),  # OpenSpiel refuses equal bounds
            utility_sum=self._total,
            max_game_length=facts.longest_game(engine, encoding.ranges, encoding.actions),
        )
        super().__init__(kind, information, _parameters(game, vouched))

    def new_initial_state(self) -> _State:
        """A game before any chance or decision."""
        return _State(self)

    def make_py_observer(
        self, kind: pyspiel.IIGObservationType = None, parameters: object = None
    ) -> _Observer | None:
        """An observer of all that one player sees. None for other kinds, as OpenSpiel expects."""
        if isinstance(kind, dict):  # how C++ asks for the default observer
            kind, parameters = None, kind
        if parameters:
            raise ValueError(f"This game's observers take no parameters, but got {parameters}.")
        if kind and not (
            kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            return None
        return _Observer(self._start, perfect_recall=bool(kind and kind.perfect_recall))

    def action_to_string(self, player: int, action: int) -> str:
        """The name of an action or, for the chance player, of an outcome."""
        encoding = self._start.encoding
        names = (encoding.outcomes if player == _CHANCE else encoding.actions).names
        if not 0 <= action < len(names):
            raise ValueError(f"There is no action {action}. They run from 0 to {len(names) - 1}.")
        return names[action]

    def __reduce__(self) -> tuple[object, ...]:
        return _Game, (self.get_parameters(), self._start.state.game)


class _State(pyspiel.State):  # type: ignore[misc]
    """A game in progress. OpenSpiel clones and serialises every attribute, so it has just one."""

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self._current = game._start  # noqa: SLF001

    def current_player(self) -> int:
        """The seat to act, or OpenSpiel's id for chance or for the end."""
        seat = self._current.seat
        return seat if seat is not None else _TERMINAL if self._current.state.over else _CHANCE

    def is_terminal(self) -> bool:
        """Whether the game has ended."""
        return self._current.state.over

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._current.legal)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each outcome's id and probability. Empty unless chance is due."""
        return list(self._current.odds) if self._current.seat is None else []

    def _apply_action(self, action: int) -> None:
        self._current = self._current.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self.get_game().action_to_string(player, action))

    def returns(self) -> list[float]:
        """The scores, or zeros before the end."""
        state = self._current.state
        if not state.over:
            return [0.0] * state.game.players
        total = self.get_game()._total  # noqa: SLF001
        if total is not None and sum(state.scores) != total:
            raise ValueError(f"The scores {state.scores} do not add up to constant_sum={total}.")
        return [float(score) for score in state.scores]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> _State:
        """As `View.sample`. Its `history()` starts here: the true one would give secrets away."""
        twin = _State(self.get_game())
        twin._current = self._current.resampled(player, int(sampler() * 2**53))  # noqa: SLF001
        return twin

    def view(self, player: int) -> View:
        """The player's View, which is what Rulewright's bots take."""
        return self._current.view(player)

    def actions_for(self, value: JsonValue) -> list[int]:
        """The actions that give this answer to the current player's decision."""
        return self._current.actions_for(value)

    def __str__(self) -> str:
        return self._current.everything

    def __deepcopy__(self, memo: dict[int, object]) -> pyspiel.State:
        return self.clone()

    def __reduce__(self) -> tuple[object, ...]:
        return _deserialised, (self.get_game(), self.serialize())


def _deserialised(game: _Game, text: str) -> pyspiel.State:
    return game.deserialize_state(text)


class _Observer:
    """Writes a player's observation or, with `perfect_recall`, information state."""

    def __init__(self, start: AdapterState, perfect_recall: bool) -> None:
        layout, self._perfect_recall = start.encoding.layout, perfect_recall
        self.tensor = None if perfect_recall else np.zeros(layout.size, np.float32)
        self.dict = {} if self.tensor is None else layout.parts(self.tensor)

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            state._current.observe(player, self.tensor)  # noqa: SLF001

    def string_from(self, state: _State, player: int) -> str:
        now = state._current  # noqa: SLF001
        return now.information_state(player) if self._perfect_recall else now.observation(player)


pyspiel.register_game(_game_type("Rulewright", range(1, 21), True, True, None, False), _Game)
