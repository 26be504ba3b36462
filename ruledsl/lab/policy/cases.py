"""Gathers, for each of a game's choices, every position where it is made and what is best there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from ruledsl.ir.program import Question
from ruledsl.lab.exact.best import NOISE, Solved, Solver
from ruledsl.lab.exact.graph import Numbers, Reals
from ruledsl.lab.exact.machine.registers import MOST_FEATURES
from ruledsl.lab.exact.surveying import Feature
from ruledsl.types import Kind

_MOST_ANSWERS = 16
# A chart is looked for among no more than this many positions.
_MOST_CHARTED = 3_000_000


@frozen
class Cases:
    """Arrays have a row for each position."""

    question: Question
    # What it asks, as the rules have it.
    prompt: str
    sides: int
    positions: Numbers
    choosers: Numbers
    # How often each comes up in a game. Against an opponent, that is half best play and half random.
    weights: Reals
    # What a chart may go by, and what each is.
    features: list[Feature]
    values: Numbers
    # If the choice is of one among a few plain values: those, and which of them are best.
    answers: list[int]
    is_best: NDArray[np.bool_]
    # Whether any answer there is worse than the best.
    matters: NDArray[np.bool_]


def gather(solver: Solver, solved: Solved, visits: list[Reals]) -> Iterator[Cases]:
    """`visits` are for each side, by place. The commonest choice comes first, and those never met are left out."""
    questions, written_at = solver.edition.program.questions, defaultdict(list)
    for number in solver.survey.features:
        written_at[questions[number].span, tuple(each.name for each in solver.survey.features[number])].append(number)
    found = []
    for numbers in written_at.values():
        places = np.flatnonzero(np.isin(solved.asked, np.array(numbers) + 1))
        weights = np.choose((solved.choosers[places] - 1) % solver.sides, [each[places] for each in visits])
        if weights.any():
            found.append((-weights.sum(), numbers[0], places, weights))
    for _, number, places, weights in sorted(found, key=lambda each: each[:2]):
        question, features = questions[number], solver.survey.features[number]
        is_plain = (
            question.item and question.item.kind in (Kind.NUMBER, Kind.WORD, Kind.YES_NO) and not question.several
        )
        answers = _best_answers(solved, places[: len(places) * bool(is_plain and len(places) <= _MOST_CHARTED)])
        values = solved.survey.reshape(-1, MOST_FEATURES)[places, : len(features)]
        positions, choosers = solved.positions[places], solved.choosers[places] - 1
        yield Cases(
            question,
            solver.survey.wording_of(number),
            solver.sides,
            positions,
            choosers,
            weights,
            features,
            values,
            *answers,
        )


def _best_answers(solved: Solved, places: Numbers) -> tuple[list[int], NDArray[np.bool_], NDArray[np.bool_]]:
    graph = solved.graph
    firsts, counts = graph.starts[places], graph.starts[places + 1] - graph.starts[places]
    rows = np.repeat(np.arange(len(places)), counts)
    edges = firsts[rows] + np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    answers, columns = np.unique(graph.chances.view(np.int64)[edges], return_inverse=True)
    if not 0 < len(answers) <= _MOST_ANSWERS:
        return [], np.zeros((0, 0), bool), np.zeros(0, bool)
    is_second = (solved.choosers[places][rows] - 1) % len(solved.values) == 1
    reached = np.where(is_second, *(values[graph.targets[edges]] for values in (solved.values[-1], solved.values[0])))
    worth = reached + solved.gain_sign * graph.gains[edges]
    best = worth[(np.cumsum(counts) - counts + solved.ways[places])[rows]]
    is_best = np.zeros((len(places), len(answers)), bool)
    # An answer that may come back to the same position can be worth as much, and yet get nowhere.
    may_circle = solved.tangles[graph.targets[edges]] == solved.tangles[places][rows]
    if len(solved.values) == 2:
        # But a side that is sure to lose has nowhere to get to.
        may_circle &= best > np.where(is_second, *(values[graph.ends].min() for values in solved.values[::-1])) + NOISE
    is_taken = edges == (firsts + solved.ways[places])[rows]
    is_best[rows, columns] = is_taken | (~may_circle & (worth >= best - NOISE * np.maximum(1, abs(best))))
    matters = np.bincount(rows, ~is_best[rows, columns], len(places)) > 0
    return answers.tolist(), is_best, matters
