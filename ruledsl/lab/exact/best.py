"""Finds best play: every answer is explored, and each position gets the one that is worth most to whoever chooses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum, auto

import numpy as np
from attrs import define
from scipy import sparse

from ruledsl.edition import Edition
from ruledsl.engine.memory import Unsure
from ruledsl.lab.exact import flows, junctions, openness, reading
from ruledsl.lab.exact.exploring import Budget, traverse
from ruledsl.lab.exact.graph import Graph, Numbers, Reals, TooLarge
from ruledsl.lab.exact.machine.registers import Job, Manner, Status
from ruledsl.lab.exact.machine.running import Machine, Secret
from ruledsl.lab.exact.openness import Unsolvable
from ruledsl.lab.exact.surveying import Survey

# A seat's bot: None for best play, or else its strategy, which is "" for random.
Seated = Sequence[str | None]
# Values closer than this differ only by rounding.
NOISE = 1e-9
_FAR_BELOW_ANY_SCORE = -1e9
_WORK_IN_A_CALL, _WORK_FOR_A_STATE = 20_000_000, 500


class Aim(StrEnum):
    WIN = auto()
    SCORE = auto()


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Secret:
        raise Unsolvable("it has secrets: a rule looks at a hidden card, and play goes on before it is shown") from None
    except Unsure:
        raise Unsolvable("what the players know of it depends on more than what is on the table") from None


@define
class Solved:
    """The graph of every answer. Its arrays go by place in that graph."""

    graph: Graph
    positions: Numbers
    # The seat that chooses and its question, both from 1; and what the survey noted.
    choosers: Numbers
    asked: Numbers
    survey: Numbers
    tangles: Numbers
    # For each side, what it can make sure of; and which way out is best, from 0.
    values: list[Reals]
    ways: Numbers
    # What a way's gain is worth.
    gain_sign: int


class Solver:
    def __init__(self, edition: Edition, aim: Aim, budget: Budget, strategies: frozenset[str] = frozenset()) -> None:
        """The edition must study `SIGHTINGS`. Bots can be seated that play by those strategies."""
        openness.check(edition)
        self.edition = edition
        self.aim, self.budget, self.sides = aim, budget, edition.sides
        self.survey, marked = Survey(edition), junctions.mark(edition.program, strategies, with_measures=False)
        self.savings = reading.read(edition, strategies, for_best_play=True)
        with _refusing():
            self.machine = Machine(marked, strategies, self.savings, self.sides, self.survey.features_for)

    def play(self, seated: Seated) -> Graph:
        """Best play must have been found, if any seat is to play it."""
        self.machine.begin([(Manner.AS_SOLVED, "") if bot is None else (Manner.AS_A_BOT, bot) for bot in seated])
        return self._traverse([bot or "" for bot in seated])

    def _traverse(self, suspects: Sequence[str]) -> Graph:
        with _refusing():
            return traverse(self.machine, self.budget, may_cut_short=False, suspects=[suspects])

    def solve(self) -> Solved:
        """With a game for one side that is always won, the aim becomes the score."""
        machine, arrays, seats = self.machine, self.machine.arrays, self.edition.players
        machine.begin([(Manner.EVERY_WAY, "")] * seats)
        graph = self._traverse([""] * seats)
        if not len(graph.ends):
            raise Unsolvable("it never ends, whatever is chosen")
        if self.sides == 1 and graph.outcomes[:, seats:].all():
            self.aim = Aim.SCORE
        noted = (arrays.queue, arrays.choosers, arrays.asked, arrays.survey)
        positions, choosers, asked, survey = (machine.view(each, graph.size) for each in noted)
        ways = np.zeros(graph.size, np.int32)
        sign = (1 if self.edition.rules.goal.higher_is_better else -1) * (self.aim is Aim.SCORE)
        solved = Solved(graph, positions, choosers, asked, survey, self._lend_tangles(graph), [], ways, sign)
        solved.values = [self._improved(solved, side) for side in range(self.sides)]
        if self.sides == 2:
            _hold_out(solved)
        machine.view(arrays.solved, machine.stored)[solved.positions] = solved.ways
        return solved

    def _lend_tangles(self, graph: Graph) -> Numbers:
        machine, shape = self.machine, (graph.size, graph.size)
        links = sparse.csr_array((np.ones(len(graph.targets), bool), graph.targets.copy(), graph.starts.copy()), shape)
        links.sum_duplicates()
        tangles = flows.tangles_of(links)
        # Within a tangle, values settle soonest from the positions that were met last.
        order = graph.size - 1 - np.argsort(tangles[::-1], kind="stable")
        limits = np.append(0, np.cumsum(np.bincount(tangles)))
        machine.lend(machine.arrays.order, order.astype(np.int32))
        machine.lend(machine.arrays.limits, limits.astype(np.int32))
        machine.words[machine.at.tangles] = len(limits) - 1
        return tangles

    def _worth_of_endings(self, outcomes: Numbers, side: int) -> Reals:
        """Against an opponent it is the lead, so that what one side gains the other loses."""
        seats = self.edition.players
        is_ours = np.arange(seats) % self.sides == side
        if self.aim is Aim.WIN:
            won = outcomes[:, seats:]
            worth: Reals = won / np.maximum(won.sum(axis=1, keepdims=True), 1) @ np.where(is_ours, 1.0, -1.0)
            return worth
        sign = 1 if self.edition.rules.goal.higher_is_better else -1
        return np.asarray(outcomes[:, :seats] @ np.where(is_ours, sign, -sign) * (self.sides / seats), float)

    def _improved(self, solved: Solved, side: int) -> Reals:
        machine, graph, words, at = self.machine, solved.graph, self.machine.words, self.machine.at
        endings = self._worth_of_endings(graph.outcomes, side)
        # With no opponent to hold out against, any ending is better than none.
        floor = endings.min() - (self.sides == 1) * NOISE * max(1, abs(endings.min()))
        may_fall = (
            solved.gain_sign and min(solved.gain_sign * graph.gains.min(), solved.gain_sign * graph.gains.max()) < 0
        )
        values = np.full(graph.size, _FAR_BELOW_ANY_SCORE if may_fall else floor)
        values[graph.ends] = endings
        machine.lend(machine.arrays.values, values)
        machine.lend(machine.arrays.best, solved.ways)
        words[at.side], words[at.gain_sign], words[at.tangle], words[at.work] = side, solved.gain_sign, 0, 0
        most_work = _WORK_FOR_A_STATE * min(self.budget.states, 20 * graph.size + 100_000) + 2 * len(graph.targets)
        while words[at.work] < most_work:
            words[at.most_work] = words[at.work] + _WORK_IN_A_CALL
            if machine.do(Job.IMPROVE) is Status.DONE:
                return values
            self.budget.on_progress(graph.size)
        raise TooLarge("its values do not settle, as when a score can be run up for ever")


def _hold_out(solved: Solved) -> None:
    """A side that can make sure of nothing may still keep the other from winning, by a game that never ends."""
    graph = solved.graph
    has_room = solved.values[0] + solved.values[1] < -NOISE
    for place in np.flatnonzero(has_room & (solved.choosers > 0)):
        ours, theirs = solved.values[:: -1 if solved.choosers[place] % 2 == 0 else 1]
        if ours[place] <= ours[graph.ends].min() + NOISE:
            solved.ways[place] = theirs[graph.targets[graph.starts[place] : graph.starts[place + 1]]].argmin()
