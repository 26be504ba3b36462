"""Any game as a PettingZoo AEC environment with action masks. It steps one game in machine code."""

from __future__ import annotations

from typing import Any, ClassVar

from ruledsl import limits
from ruledsl.api.game import Game, fresh_seed
from ruledsl.diagnostics import UsageError
from ruledsl.engine.chance import game_seed

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv

    from ruledsl.agents.coding import coding_of
    from ruledsl.agents.registers import Ending
    from ruledsl.agents.rows import Rows
except ModuleNotFoundError as missing:
    advice = "To install it, run this in ruledsl's folder: pip install '.[pettingzoo]'"
    raise ModuleNotFoundError(f"This adapter needs the `pettingzoo` extra. {advice}", name=missing.name) from None

__all__ = ["env"]


def env(game: Game, *, reward: str = "win", render_mode: str | None = None) -> _Env:
    """Seat 1 is the agent `player_0`. `reset(seed=)` deals the game that `game.start(seed)` does."""
    return _Env(game, reward, render_mode)


class _Env(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {"name": "ruledsl_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, game: Game, reward: str, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise UsageError(f'`render_mode` is "ansi" or None, not {render_mode!r}.')
        self._given, self.render_mode = (game, reward, render_mode), render_mode
        self._rows = Rows(coding := coding_of(game), 1, reward, restarts=False)
        self.labels, self.features = tuple(coding.actions.labels), tuple(coding.observations.names)
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agents: list[str] = []
        # Counters on cards are added up, so a column can hold more than one number can.
        largest = float(limits.NUMBER * limits.LIST_LENGTH)
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-largest, largest, (len(self.features),), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.labels),), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(len(self.labels)) for agent in self.possible_agents}
        self._seed, self._games, self.agent_selection = fresh_seed(), 0, ""
        # None until the first reset.
        self._is_over: bool | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """A copy is a new environment for the same game, as PettingZoo's own are."""
        return _Env, self._given

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._seed, self._games = (self._seed, self._games + 1) if seed is None else (int(seed), 0)
        self._rows.start([game_seed(self._seed, self._games) if self._games else self._seed])
        self.agents = agents = self.possible_agents[:]
        self.rewards, self._cumulative_rewards = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self.agent_selection, self._is_over = agents[self._rows.seats[0] - 1], False

    def observe(self, agent: str) -> dict[str, Any]:
        rows = self._rows
        if agent == self.agent_selection and not self._is_over:
            return {"observation": rows.observations[0].copy(), "action_mask": rows.masks[0].astype(np.int8)}
        self._check_begun()
        seat = self.possible_agents.index(agent)
        return {"observation": rows.observation(seat), "action_mask": np.zeros(len(self.labels), np.int8)}

    def step(self, action: int | None) -> None:
        self._check_begun()
        if self._is_over:
            self._was_dead_step(action)
            return
        rows = self._rows
        rows.step(action)
        if not (ending := rows.endings[0]):
            self.agent_selection = self.possible_agents[rows.seats[0] - 1]
            return
        self.rewards = dict(zip(self.agents, rows.rewards[0].tolist(), strict=True))
        self._accumulate_rewards()
        (self.terminations if ending == Ending.FINISHED else self.truncations).update(dict.fromkeys(self.agents, True))
        self.agent_selection, self._is_over = self.agents[0], True

    def _check_begun(self) -> None:
        if self._is_over is None:
            raise UsageError("Call `reset` first.")

    def render(self) -> str | None:
        """What anyone watching was last told."""
        self._check_begun()
        return self.render_mode and "\n".join(event.text for event in self._rows.replay(0).state.events())

    def close(self) -> None:
        """It holds nothing that needs closing."""
