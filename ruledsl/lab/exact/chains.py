"""Finds the chance of each ending of a game in which nobody has anything left to decide, by following the flow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from attrs import frozen

from ruledsl.lab.exact.graph import Graph, Numbers, Reals

if TYPE_CHECKING:
    from ruledsl.lab.exact.flows import Flows

# A game this small and short is followed step by step, which takes less time than scipy does to import.
_MOST_STEPS, _MOST_EDGES_FOLLOWED = 400, 20_000_000
_ROUNDING = 1e-10


@frozen
class Solution:
    """But for `endless` and `left_out`, it is all over the games that end."""

    states: int
    may_never_end: bool
    endless: float
    left_out: float
    # The graph's outcomes, and the chance of each.
    outcomes: Numbers
    chances: Reals
    gain: float = 0
    # The same chances, split by the seat that took the first turn.
    by_starter: Sequence[tuple[int, Reals]] = ()
    starters: Sequence[int] = ()


class _Flow:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.frontier = graph, np.arange(graph.explored, graph.size)
        self.sources = np.repeat(np.arange(graph.size, dtype=np.int32), np.diff(graph.starts))
        self.large: Flows | None = None

    def step(self, standing: Reals, factors: Numbers | int = 1) -> Reals:
        graph = self.graph
        return np.bincount(graph.targets, standing[self.sources] * graph.chances * factors, graph.size).astype(float)

    def visits(self, given: Reals) -> Reals:
        """How often each state is visited by games that start as given, a column at a time."""
        if not self.large and (found := [self._followed(column) for column in given.T]):
            if all(column is not None for column in found):
                return np.array(found).T
            from ruledsl.lab.exact.flows import Flows

            self.large = Flows(self.graph, np.concatenate([self.graph.ends, self.frontier]))
        return self.large.solve(given) if self.large else given

    def _followed(self, given: Reals) -> Reals | None:
        found, moving = given.copy(), given
        for _ in range(min(_MOST_STEPS, _MOST_EDGES_FOLLOWED // (len(self.sources) + self.graph.size))):
            moving = self.step(moving)
            found += moving
            if not moving.any():
                return found
        return None

    @property
    def is_stuck(self) -> Reals:
        if self.large:
            return np.asarray(self.large.is_stuck, float)
        is_stuck = np.asarray(np.diff(self.graph.starts) == 0, float)
        is_stuck[self.graph.ends] = is_stuck[self.frontier] = 0
        return is_stuck


def _from_the_start(flow: _Flow) -> Reals:
    start = np.zeros((flow.graph.size, 1))
    start[0] = 1
    return flow.visits(start)[:, 0]


def leaves_out_at_most(graph: Graph, chance: float) -> bool:
    if not len(graph.ends):
        return False
    flow = _Flow(graph)
    return bool(_from_the_start(flow)[flow.frontier].sum() <= chance)


def solve(graph: Graph) -> Solution:
    if not len(graph.ends):
        return Solution(graph.size, True, 1, 0, graph.outcomes, np.zeros(0))
    flow = _Flow(graph)
    visits, ends = _from_the_start(flow), graph.ends
    ending, is_stuck = visits[ends].sum(), flow.is_stuck
    gained = flow.step(visits, graph.gains)
    # What is gained on the way counts only if the game goes on to end.
    gain = flow.visits(gained[:, None])[ends].sum() if is_stuck.any() else gained.sum()
    starters = np.unique(graph.openers[graph.openers >= 0]).tolist()
    # A game passes at most one opening, once.
    opened = np.array([visits * (graph.openers == seat) for seat in starters]).reshape(-1, graph.size).T
    is_sure = len(starters) == 1 and abs(opened.sum() - 1) < _ROUNDING
    reached = [visits[ends]] if is_sure else list(flow.visits(opened)[ends].T)
    by_starter, unopened = list(zip(starters, reached, strict=True)), visits[ends] - sum(reached)
    # A game in which nobody takes a turn is counted from seat 1.
    if (unopened > _ROUNDING * visits[ends]).any():
        by_starter.append((0, unopened * (unopened > _ROUNDING * visits[ends])))
    return Solution(
        states=graph.size,
        may_never_end=bool(is_stuck.any()),
        endless=float(visits @ is_stuck),
        left_out=max(float(visits[flow.frontier].sum()), np.finfo(float).tiny * bool(len(flow.frontier))),
        outcomes=graph.outcomes,
        chances=visits[ends] / ending,
        gain=float(gain / ending),
        by_starter=[(seat, chances / ending) for seat, chances in by_starter],
        starters=starters,
    )


def visits_to(graph: Graph) -> Reals:
    return _from_the_start(_Flow(graph))
