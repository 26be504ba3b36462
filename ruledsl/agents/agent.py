"""Seats something that has learnt from a `Batch` in an ordinary game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import define, field

from ruledsl.api.bots import Insider
from ruledsl.api.game import Game
from ruledsl.diagnostics import IllegalMove
from ruledsl.engine.memory import Memory
from ruledsl.engine.steps import Answer, Decide, Race
from ruledsl.lab import extras

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ruledsl.agents.coding import Coding, Picking


@define
class Agent(Insider):
    """A bot for `play` that is given what a `Batch` would show of its game. Override `act`."""

    _coding: Coding = field(init=False, repr=False, eq=False)

    def act(self, observation: NDArray[np.float32], mask: NDArray[np.bool_]) -> int:
        """The number of a legal action."""
        raise NotImplementedError

    def _join(self, game: Game) -> Game:
        extras.require("`Agent`", "numpy")
        from ruledsl.agents.coding import coding_of

        self._coding = coding_of(game)
        return self._coding.game

    def _answer(self, memory: Memory, step: Decide) -> Answer:
        return self._picked(memory, self._coding.choosing(memory, step))

    def _enter(self, memory: Memory, step: Race, seat: int) -> Answer:
        return self._picked(memory, self._coding.racing(memory, step, seat))

    def _picked(self, memory: Memory, picking: Picking) -> Answer:
        coding = self._coding
        while picking.open:
            action = int(self.act(coding.observe(memory, picking.seat, picking), coding.mask(picking.legal)))
            if action not in picking.legal:
                raise IllegalMove(f"Action {action} is not legal here. These are: {picking.legal}.")
            picking = coding.after(memory, picking, action)
        return picking.taken
