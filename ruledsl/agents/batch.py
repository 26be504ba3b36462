"""Many games of one kind, stepped together in machine code."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ruledsl import limits
from ruledsl.api.game import Game, fresh_seed
from ruledsl.api.state import State
from ruledsl.diagnostics import UsageError
from ruledsl.engine.chance import game_seed
from ruledsl.lab import extras

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Batch:
    """`seats`, `masks`, `observations` and `seeds` have a row for each game. Each step writes over them."""

    def __init__(self, game: Game, *, size: int = 1, seed: int | None = None, reward: str = "win") -> None:
        extras.require("`Batch`", "numpy", "llvmlite")
        from ruledsl.agents.coding import coding_of
        from ruledsl.agents.rows import Rows

        if not (isinstance(size, int) and 1 <= size <= limits.GAMES_IN_A_BATCH):
            raise UsageError(f"`size` is a whole number from 1 to {limits.GAMES_IN_A_BATCH:,}, not {size!r}.")
        self._rows = rows = Rows(coding := coding_of(game), size, reward, restarts=True)
        self._size, seed = size, fresh_seed() if seed is None else seed
        rows.start([game_seed(seed, number) for number in range(size)], seed)
        # What each action does, and what each column of an observation is.
        self.labels, self.features = tuple(coding.actions.labels), tuple(coding.observations.names)
        self.seats: NDArray[np.int64] = _read_only(rows.seats)
        self.masks: NDArray[np.bool_] = _read_only(rows.masks)
        self.observations: NDArray[np.float32] = _read_only(rows.observations)
        self.seeds: NDArray[np.int64] = _read_only(rows.seeds)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Take an action in each game. It gives each seat's reward, and whether each game has ended and begun again."""
        rows = self._rows
        if len(actions) != self._size:  # type: ignore[arg-type]
            raise UsageError(f"Give one action for each of the {self._size:,} games.")
        rows.step(actions)
        return rows.rewards.copy(), rows.endings.astype(bool)

    def state(self, row: int) -> State:
        """That game so far, played again as a `State` of its own. A pick that is half made is left out."""
        return self._rows.replay(range(self._size)[row]).state


def _read_only(array: Any) -> Any:
    """The machine code trusts the masks to say what is legal."""
    view = array.view()
    view.flags.writeable = False
    return view
