"""How a game comes out under best play, and when one of its strategies takes a side."""

from __future__ import annotations

from statistics import fmean

import numpy as np
from attrs import frozen

from ruledsl.edition import Edition
from ruledsl.engine.memory import Unsure
from ruledsl.engine.positions import Positions
from ruledsl.lab.exact import chains, junctions, reading
from ruledsl.lab.exact.best import Solver
from ruledsl.lab.exact.figures import Figures
from ruledsl.lab.exact.graph import Graph, Reals, TooLarge
from ruledsl.lab.exact.machine.shapes import Shapes
from ruledsl.lab.exact.openness import Unsolvable, check


@frozen
class Standing:
    """Wins are out of all games, and scores are over those that end."""

    # By seat.
    win_rates: list[float]
    scores: list[float]
    # By side: a team's wins together, and its mean score.
    side_wins: list[float]
    side_scores: list[float]
    ties: float
    endless: float
    can_end: bool = True


def standing(solver: Solver, graph: Graph) -> Standing:
    solution, seats, sides = chains.solve(graph), solver.edition.players, solver.sides
    figures = Figures(solver.edition, solution)
    if not figures.can_end:
        return Standing([0] * seats, [0] * seats, [0] * sides, [0] * sides, 0, 1, can_end=False)
    ending, scores = 1 - solution.endless, [score + solution.gain for score in figures.scores()]
    side_wins = [ending * sum(figures.wins()[side::sides]) for side in range(sides)]
    side_scores = [fmean(scores[side::sides]) for side in range(sides)]
    return Standing(
        [ending * rate for rate in figures.win_rates()],
        scores,
        side_wins,
        side_scores,
        ending * figures.ties,
        solution.endless,
    )


def visits(solver: Solver, graph: Graph) -> Reals:
    """How often each position comes up in the traversal that gave this graph, by its number."""
    machine, found = solver.machine, np.zeros(solver.machine.stored)
    found[machine.view(machine.arrays.queue, graph.size)] = chains.visits_to(graph)
    return found


def visits_against_random(solver: Solver, side: int) -> Reals:
    return visits(solver, solver.play([None if n % 2 == side else "" for n in range(solver.edition.players)]))


def costless(edition: Edition) -> frozenset[str]:
    """The strategies that tell no more positions apart than the rules do, and so can share best play's."""
    check(edition)

    def needs(strategies: frozenset[str]) -> object:
        marked = junctions.mark(edition.program, strategies, with_measures=False)
        try:
            shapes = Shapes(marked, positions := Positions(marked.program, strategies))
        except Unsure:
            return None
        return reading.read(edition, strategies, for_best_play=True), shapes.all, positions.counts_turns

    bare = needs(frozenset())
    return frozenset(name for name in edition.rules.strategies if needs(frozenset([name])) == bare)


def of_strategy(solver: Solver, name: str) -> list[Standing] | None:
    """For each side that it can take, against best play. None if that cannot be worked out."""
    seats, sides = range(solver.edition.players), range(solver.sides)
    try:
        if name not in solver.machine.expansion.strategies:
            solver = Solver(solver.edition, solver.aim, solver.budget, frozenset([name]))
            if solver.sides == 2:
                solver.solve()
        return [
            standing(solver, solver.play([name if n % solver.sides == side else None for n in seats])) for side in sides
        ]
    except (TooLarge, Unsolvable):
        return None
