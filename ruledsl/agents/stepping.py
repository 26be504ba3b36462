"""Steps one `State` by action numbers, just as a `Batch` steps each of its games."""

from __future__ import annotations

from attrs import define, evolve

from ruledsl.agents.actions import DONE
from ruledsl.agents.coding import Coding, Picking, Row
from ruledsl.api.state import State, kind_of_move
from ruledsl.diagnostics import IllegalMove
from ruledsl.engine import chance
from ruledsl.engine.steps import Decide, End, Race
from ruledsl.views import Move


@define
class Stepping:
    """With a stepwise state it also stops wherever that does, and at each race until `arrive` is called."""

    coding: Coding
    state: State
    picking: Picking | None = None
    # In a race: how many entrants have been asked, and the entries that they have made.
    asked: int = 0
    entries: tuple[int, ...] = ()
    has_acted: bool = False

    def __attrs_post_init__(self) -> None:
        self.settle()

    def clone(self) -> Stepping:
        return evolve(self, state=self.state.clone())

    @property
    def seat(self) -> int | None:
        """From 0. The first is asked to go on in a game that has ended with nothing asked."""
        return self.picking.seat if self.picking else 0 if self.state.result and not self.has_acted else None

    @property
    def is_over(self) -> bool:
        return isinstance(self.state._step, End) and self.has_acted

    @property
    def legal(self) -> list[int]:
        return self.picking.legal if self.picking else [DONE] * (self.seat is not None)

    def observation(self, seat: int) -> Row:
        return self.coding.observe(self.state._memory, seat, self.picking)

    def step(self, action: int) -> None:
        if action not in self.legal:
            raise IllegalMove(f"Action {action} is not legal here. These are: {self.legal}.")
        self.has_acted = True
        if self.picking:
            with self.state.explaining():
                self.picking = self.coding.after(self.state._memory, self.picking, action)
            self.settle()

    def settle(self) -> None:
        """Goes on to the next action, past whatever leaves nothing to choose. Call it after taking a pause."""
        state = self.state
        while not (self.picking and self.picking.open):
            step, picking, self.picking = state._step, self.picking, None
            if picking and isinstance(step, Race):
                self.asked, self.entries = self.asked + 1, (*self.entries, *(picking.entries[n] for n in picking.taken))
            elif picking:
                state.redo(Move(kind_of_move(picking.request), picking.taken, picking.seat + 1))
            elif isinstance(step, Decide):
                with state.explaining():
                    self.picking = self.coding.choosing(state._memory, step)
            elif isinstance(step, Race) and self.asked < len(step.entrants):
                self.picking = self.coding.racing(state._memory, step, step.entrants[self.asked])
            elif isinstance(step, Race) and not state._stepwise:
                generator = chance.bot_generator(chance.streams(state.seed)[1], state._memory.waits, 0)
                self._close(
                    [self.entries[place] for place in generator.arrangement(len(self.entries), len(self.entries))]
                )
            else:
                return

    def arrive(self, order: list[int]) -> None:
        """Ends a race that everyone has been asked about, with its `entries` in this order."""
        self._close(order)
        self.settle()

    def _close(self, order: list[int]) -> None:
        self.asked, self.entries = 0, ()
        self.state.redo(Move("race", tuple(order)))
