"""A rulebook as an OpenSpiel game. Importing this registers the name `rulewright`."""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any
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
from ..machine.values import Json
from ..machine.views.view import View
from .encoding import facts
from .encoding.adapter_state import AdapterState, loaded
from .encoding.ranges import Range

__all__ = ["wrap"]

_Type = pyspiel.GameType
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_NO_SUM = -(2**31)  # a parameter is a 32-bit number, and cannot be None
_PARAMETERS = {"game": "", "players": 0, "options": "", "constant_sum": _NO_SUM}
_PACKED = "packed:"


def wrap(game: Game, *, constant_sum: int | None = None) -> Any:
    """The game as a `pyspiel.Game`.

    `constant_sum` vouches that the scores always add up to this, where that cannot be proved.
    """
    if constant_sum is not None and (type(constant_sum) is not int or abs(constant_sum) >= 2**31):
        raise ValueError(f"constant_sum is a whole number of 32 bits, not {constant_sum!r}.")
    return _Game({} if constant_sum is None else {"constant_sum": constant_sum}, loaded(game))


def _parameters(game: Game, constant_sum: int) -> dict[str, Any]:
    """Those from which `_load` makes the same game, short of any that have their default."""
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
def _load_unchanging(source: str, players: int | None, settings: Any) -> Game:
    if not source.startswith(_PACKED):
        return load(source, players, dict(settings))
    packed = base64.urlsafe_b64decode(source.removeprefix(_PACKED) + "==")
    return Game(bundle_from_files(json.loads(zlib.decompress(packed))), players, dict(settings))


def _game_type(title: str, players: range, chance: bool, secrets: bool, total: int | None) -> Any:
    sums = _Type.Utility
    utility = sums.GENERAL_SUM if total is None else sums.CONSTANT_SUM if total else sums.ZERO_SUM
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
    def __init__(self, parameters: dict[str, Any], game: Game | None = None) -> None:
        game = game or _load(parameters["game"], parameters["players"], parameters["options"])
        self.start, self._scores, self.total = _beginning(game)
        if (vouched := parameters.get("constant_sum", _NO_SUM)) != _NO_SUM:
            self.total = vouched
        engine, encoding = engine_of(game), self.start.encoding
        kind = _game_type(
            game.title,
            range(game.min_players, game.max_players + 1),
            chance=any(isinstance(site, ir.Chance) for site in engine.sites),
            secrets=facts.has_secrets(engine),
            total=self.total,
        )
        information = pyspiel.GameInfo(
            num_distinct_actions=len(encoding.actions),
            max_chance_outcomes=len(encoding.outcomes),
            num_players=game.players,
            min_utility=self._scores.low,
            max_utility=max(self._scores.high, self._scores.low + 1),  # they may not be equal
            utility_sum=self.total,
            max_game_length=facts.longest_game(engine, encoding.ranges, encoding.actions),
        )
        super().__init__(kind, information, _parameters(game, vouched))

    def new_initial_state(self) -> _State:
        return _State(self)

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> _Observer | None:
        """None, as OpenSpiel expects, for any kind but all that one player sees."""
        if isinstance(kind, dict):  # how C++ asks for the default observer
            kind, parameters = None, kind
        if parameters:
            raise ValueError(f"This game's observers take no parameters, but got {parameters}.")
        if kind and not (
            kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            return None
        return _Observer(self.start, perfect_recall=bool(kind and kind.perfect_recall))

    def action_to_string(self, player: int, action: int) -> str:
        encoding = self.start.encoding
        names = (encoding.outcomes if player == _CHANCE else encoding.actions).names
        if not 0 <= action < len(names):
            raise ValueError(f"There is no action {action}. They run from 0 to {len(names) - 1}.")
        return names[action]

    def __reduce__(self) -> tuple[Any, ...]:
        return _Game, (self.get_parameters(), self.start.state.game)


class _State(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel clones and serialises the attributes, so there is only one."""

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.current = game.start

    def current_player(self) -> int:
        seat = self.current.seat
        return seat if seat is not None else _TERMINAL if self.current.state.over else _CHANCE

    def is_terminal(self) -> bool:
        return self.current.state.over

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.current.legal)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(self.current.odds) if self.current.seat is None else []

    def _apply_action(self, action: int) -> None:
        self.current = self.current.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        name: str = self.get_game().action_to_string(player, action)
        return name

    def returns(self) -> list[float]:
        state = self.current.state
        if not state.over:
            return [0.0] * state.game.players
        total = self.get_game().total
        if total is not None and sum(state.scores) != total:
            raise ValueError(f"The scores {state.scores} do not add up to constant_sum={total}.")
        return [float(score) for score in state.scores]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> _State:
        """Its `history()` starts here: the true one would give the secrets away."""
        twin = _State(self.get_game())
        twin.current = self.current.resampled(player, int(sampler() * 2**53))
        return twin

    def view(self, player: int) -> View:
        return self.current.view(player)

    def actions_for(self, value: Json) -> list[int]:
        """The actions that give this answer to the current player's decision."""
        return self.current.actions_for(value)

    def __str__(self) -> str:
        return self.current.everything

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _deserialised, (self.get_game(), self.serialize())


def _deserialised(game: _Game, text: str) -> Any:
    return game.deserialize_state(text)


class _Observer:
    def __init__(self, start: AdapterState, perfect_recall: bool) -> None:
        layout, self._perfect_recall = start.encoding.layout, perfect_recall
        self.tensor = None if perfect_recall else np.zeros(layout.size, np.float32)
        self.dict = {} if self.tensor is None else layout.parts(self.tensor)

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            state.current.observe(player, self.tensor)

    def string_from(self, state: _State, player: int) -> str:
        adapter_state = state.current
        return (
            adapter_state.information_state if self._perfect_recall else adapter_state.observation
        )(player)


pyspiel.register_game(_game_type("Rulewright", range(1, 21), True, True, None), _Game)
