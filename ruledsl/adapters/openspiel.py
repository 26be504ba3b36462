"""Any game as a `pyspiel.Game`, with explicit chance and information states."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from attrs import frozen

from ruledsl import limits
from ruledsl.api.game import Game
from ruledsl.diagnostics import UsageError

try:
    import numpy as np
    import pyspiel

    from ruledsl.adapters.tree import Node, distinct, most_outcomes
    from ruledsl.agents.coding import Coding, coding_of
    from ruledsl.agents.rows import REWARDS
except ModuleNotFoundError as missing:
    advice = "To install it, run this in ruledsl's folder: pip install '.[openspiel]'"
    raise ModuleNotFoundError(f"This adapter needs the `openspiel` extra. {advice}", name=missing.name) from None

__all__ = ["load"]

# Solvers walk the same nodes again and again. The limit keeps sampled play from filling the memory.
_child = lru_cache(maxsize=4096)(Node.child)
# OpenSpiel restores a game from its name alone, so the name has a key to this.
_LOADED: dict[str, _Rules] = {}


def load(game: Game, reward: str = "score") -> pyspiel.Game:
    """Returns are each seat's "score", negated if the lowest wins, or a "win" of 1 split among the winning sides."""
    coding = coding_of(game)
    if reward not in REWARDS:
        raise UsageError(f'`reward` is "win" or "score", not {reward!r}.')
    identity = [source.text for source in game.sources], sorted(game.edition.settings.items()), game.players, reward
    # The letter keeps OpenSpiel from reading the key as a number.
    key = "g" + hashlib.blake2b(repr(identity).encode(), digest_size=12).hexdigest()
    if key not in _LOADED:
        _LOADED[key] = _Rules(key, game, coding, reward, distinct(coding.actions.labels), Node.root(coding))
    return _Game({"key": key})


@frozen(eq=False)
class _Rules:
    key: str
    game: Game
    coding: Coding
    reward: str
    labels: tuple[str, ...]
    root: Node


def _loaded(key: str) -> _Rules:
    if key not in _LOADED:
        raise UsageError("OpenSpiel does not have this game yet. Give it to `ruledsl.adapters.openspiel.load` first.")
    return _LOADED[key]


def _game_type(title: str, least: int, most: int) -> pyspiel.GameType:
    """The kinds are the most general, since rules do not declare that they have no secrets or sum to zero."""
    return pyspiel.GameType(
        short_name="ruledsl",
        long_name=title,
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.GENERAL_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=most,
        min_num_players=least,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"key": ""},
        default_loadable=False,
    )


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: Mapping[str, str]) -> None:
        self._rules = rules = _loaded(params["key"])
        players, by_score = rules.game.players, rules.reward == "score"
        info = pyspiel.GameInfo(
            num_distinct_actions=len(rules.labels),
            max_chance_outcomes=most_outcomes(rules.coding),
            num_players=players,
            min_utility=-limits.NUMBER if by_score else 0,
            max_utility=limits.NUMBER if by_score else 1,
            utility_sum=None,
            max_game_length=limits.STEPS_IN_A_GAME,
        )
        super().__init__(_game_type(rules.game.title, players, players), info, dict(params))

    def __reduce__(self) -> tuple[object, ...]:
        return load, (self._rules.game, self._rules.reward)

    def new_initial_state(self) -> _State:
        return _State(self, _Cursor(self._rules, self._rules.root, None))

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        # With no kind of observation, OpenSpiel's C++ gives the parameters first.
        kind, params = (None, iig_obs_type) if isinstance(iig_obs_type, dict) else (iig_obs_type, params)
        if params or (kind and not (kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER)):
            raise UsageError("An observer sees what one seat does, both public and private, and has no parameters.")
        return _Observer(len(self._rules.coding.observations.names), bool(kind and kind.perfect_recall))


_Path = tuple["_Path", int] | None


@frozen(eq=False)
class _Cursor:
    """All that a state holds. OpenSpiel clones a state by a deep copy of that, and serialises it by a pickle."""

    rules: _Rules
    node: Node
    path: _Path

    def after(self, action: int) -> _Cursor:
        return _Cursor(self.rules, _child(self.node, action), (self.path, action))

    def __deepcopy__(self, memo: object) -> _Cursor:
        return self

    def __reduce__(self) -> tuple[object, ...]:
        actions, path = [], self.path
        while path:
            path, action = path
            actions.append(action)
        return _cursor_at, (self.rules.key, actions[::-1])


def _cursor_at(key: str, actions: Sequence[int]) -> _Cursor:
    cursor = _Cursor(rules := _loaded(key), rules.root, None)
    for action in actions:
        cursor = cursor.after(action)
    return cursor


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _Game, cursor: _Cursor) -> None:
        super().__init__(game)
        self._cursor = cursor

    def __reduce__(self) -> tuple[object, ...]:
        return _state_at, (self.get_game(), self.history())

    def __deepcopy__(self, memo: object) -> Any:
        return self.clone()

    def __str__(self) -> str:
        return str(self.history_str())

    def current_player(self) -> int:
        if (seat := self._cursor.node.seat) is not None:
            return seat
        return int(pyspiel.PlayerId.CHANCE if self._cursor.node.draw else pyspiel.PlayerId.TERMINAL)

    def is_terminal(self) -> bool:
        return self._cursor.node.seat is None and self._cursor.node.draw is None

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return draw.chances if (draw := self._cursor.node.draw) else []

    def returns(self) -> list[float]:
        game, result = self._cursor.rules.game, self._cursor.node.stepping.state.result
        if not (result and result.finished):
            return [0.0] * game.players
        if self._cursor.rules.reward == "score":
            return [float(score if game.highest_wins else -score) for score in result.scores]
        sides = {(winner - 1) % game.edition.sides for winner in result.winners}
        return [1 / len(sides) if seat + 1 in result.winners else 0.0 for seat in range(game.players)]

    def _legal_actions(self, player: int) -> list[int]:
        return self._cursor.node.legal

    def _apply_action(self, action: int) -> None:
        self._cursor = self._cursor.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            # What an outcome means depends on the node, and OpenSpiel's tools also ask at other ones.
            labels = draw.labels if (draw := self._cursor.node.draw) else ()
            return labels[action] if action in range(len(labels)) else f"chance outcome {action}"
        if action not in range(len(labels := self._cursor.rules.labels)):
            raise UsageError(f"There is no action {action}: they are numbered from 0 to {len(labels) - 1}.")
        return labels[action]


def _state_at(game: _Game, actions: Sequence[int]) -> _State:
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


class _Observer:
    """One that `recalls` gives information states, which have no fixed size and so no tensor."""

    def __init__(self, width: int, recalls: bool) -> None:
        self._recalls = recalls
        self.tensor = None if recalls else np.zeros(width, np.float32)
        self.dict = {} if recalls else {"observation": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = _node(state, player).stepping.observation(player)

    def string_from(self, state: _State, player: int) -> str:
        node = _node(state, player)
        return node.information(player) if self._recalls else node.view(player)


def _node(state: _State, player: int) -> Node:
    if player not in range(players := state._cursor.rules.game.players):
        raise UsageError(f"There is no player {player}: they are numbered from 0 to {players - 1}.")
    return state._cursor.node


pyspiel.register_game(_game_type("A ruledsl game", 1, limits.PLAYERS), _Game)
