"""A rulebook as a PettingZoo AEC environment."""

from __future__ import annotations

import operator
import random

from .extras import missing

try:
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    raise missing(error, "PettingZoo", "pettingzoo") from None

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..machine.errors import GameFault, IllegalMove
from ..machine.game import Game
from ..machine.internal import position_of
from ..machine.values import JsonValue
from ..machine.views.view import View
from .encoding.adapter_state import AdapterState, encoding_of, loaded
from .encoding.layout import Tensor

__all__ = ["wrap"]

_RENDER_MODES = ("ansi", "human")


def wrap(game: Game, *, render_mode: str | None = None) -> _Environment:
    """The game as an AEC environment, whose agents are `player_0`, `player_1` and so on."""
    if render_mode not in (None, *_RENDER_MODES):
        raise ValueError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}.")
    return _Environment(loaded(game), render_mode)


class _Environment(AECEnv):  # type: ignore[misc]
    """A Game as PettingZoo sees it."""

    def __init__(self, game: Game, render_mode: str | None) -> None:
        super().__init__()
        encoding = encoding_of(game)
        self._game, self._seeds, self.render_mode = game, random.Random(), render_mode
        self.metadata = {
            "name": game.name,
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.action_names = encoding.actions.names
        self._actions = max(len(self.action_names), 1)  # a space cannot be empty
        low, high = encoding.layout.limits()
        self.action_spaces: dict[str, spaces.Discrete[np.int64]] = {
            agent: spaces.Discrete(self._actions) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(low, high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (self._actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._begin(0)

    def observation_space(self, agent: str) -> spaces.Dict:
        """The bounds and shapes of what `observe` gives."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        """Every action id of the game, whether or not it is legal just now."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, object] | None = None) -> None:
        """Deals as `game.start(seed)` does. Later resets without a seed follow from this one."""
        if seed is not None:
            self._seeds.seed(operator.index(seed))
        self._begin(self._seeds.getrandbits(48) if seed is None else seed)
        if self.render_mode == "human":
            self.render()

    def _begin(self, seed: int) -> None:
        self._current = AdapterState.of(self._game.start(seed))
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self._skip_agent_selection = None
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._go_on()

    def _go_on(self) -> None:
        """Selects the next agent or, at the end, gives out the rewards."""
        state, seat = self._current.state, self._current.seat
        if seat is not None:
            self.agent_selection = self.possible_agents[seat]
            return
        for seat, agent in enumerate(self.agents):
            self.rewards[agent], self.terminations[agent] = float(state.scores[seat]), True
            self.infos[agent] = {"won": seat in state.winners, "ending": state.ending}
            if teams := dict(result.teams) if (result := position_of(state).result) else {}:
                self.infos[agent]["teams"] = [name for name in teams if seat in teams[name]]
        self._accumulate_rewards()

    def step(self, action: object) -> None:
        """An action that the mask rules out raises IllegalMove, and changes nothing."""
        if not self.agents:
            raise IllegalMove("The game is over. Call `reset` to start another.")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if isinstance(action, np.ndarray) and action.shape == ():
            action = action.item()
        try:
            self._current = self._current.after(action)
        except GameFault as fault:
            if not fault.endless:
                raise
            self.truncations = dict.fromkeys(self.agents, True)
            return
        self._go_on()
        if self.render_mode == "human":
            self.render()

    def _seat(self, agent: str) -> int:
        if agent not in self.possible_agents:
            agents = ", ".join(self.possible_agents)
            raise ValueError(f"There is no agent {agent!r}. The agents are {agents}.")
        return self.possible_agents.index(agent)

    def observe(self, agent: str) -> dict[str, Tensor | NDArray[np.int8]]:
        """What the agent sees, and a mask of the actions that are legal for it."""
        seat, adapter_state = self._seat(agent), self._current
        observation = np.empty(adapter_state.encoding.layout.size, np.float32)
        adapter_state.observe(seat, observation)
        mask = np.zeros(self._actions, np.int8)
        if seat == adapter_state.seat:
            mask[list(adapter_state.legal)] = 1
        return {"observation": observation, "action_mask": mask}

    def parts(self, observation: Tensor) -> dict[str, Tensor]:
        """A flat observation as named and shaped arrays."""
        return self._current.encoding.layout.parts(observation)

    def view(self, agent: str) -> View:
        """The agent's View, which is what Rulewright's bots take."""
        return self._current.view(self._seat(agent))

    def actions_for(self, value: JsonValue) -> list[int]:
        """The actions that give this answer to the selected agent's decision."""
        return self._current.actions_for(value)

    def render(self) -> str | None:
        """What the selected agent sees."""
        text = self._current.observation(self._seat(self.agent_selection))
        if self.render_mode != "human":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""
