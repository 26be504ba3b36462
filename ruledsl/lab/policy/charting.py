"""Looks for the simplest chart that gives best play at a choice, and measures how often it is right."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from attrs import frozen

from ruledsl.lab.exact.graph import Numbers
from ruledsl.lab.policy.cases import Cases
from ruledsl.types import Kind

# A cell where the later answer never takes over, and one where no answer is better than another.
NEVER, ANY = np.iinfo(np.int64).max, -1
_FEWEST_RIGHT, _WORTH_ANOTHER_NUMBER = 0.9, 0.002
_MOST_IN_A_GRID = (40, 14)
# Charts are compared on the commonest positions, and only the best is made in full.
_COMPARED_ON = 20_000


@frozen
class Plan:
    """A cell for each value of the features in `by`. It has an answer; or, with an `axis`, where `late` takes over."""

    by: tuple[int, ...]
    axis: int | None = None
    late: int = 0


@frozen
class Chart:
    plan: Plan
    # A row for each cell. Answers are given by their places among the cases' own.
    keys: Numbers
    cells: Numbers
    # The share of the choices that matter, by how often they come up, at which it gives a best answer.
    right: float
    # The rows of the cases where it does not.
    wrong: Numbers


def best_chart(cases: Cases) -> Chart | None:
    if not cases.answers:
        return None
    at_stake = cases.weights * cases.matters
    if not at_stake.any():
        return Chart(Plan(()), np.zeros((1, 0), int), np.array([ANY]), 1, np.zeros(0, int))
    common = np.argsort(-at_stake, kind="stable")[: min(_COMPARED_ON, np.count_nonzero(at_stake))]
    tried = [_made(cases, plan, common) for plan in _plans(cases)]
    enough = max(chart.right for chart in tried) - _WORTH_ANOTHER_NUMBER
    chart = _made(cases, next(chart.plan for chart in tried if chart.right >= enough), np.arange(len(cases.weights)))
    return chart if chart.right >= _FEWEST_RIGHT else None


def _plans(cases: Cases) -> Iterator[Plan]:
    """The simplest come first."""
    sizes = {column: size for column, values in enumerate(cases.values.T) if (size := len(np.unique(values))) > 1}
    axes = [column for column in sizes if cases.features[column].type.kind is Kind.NUMBER and len(cases.answers) == 2]
    # "Roll until the pot reaches 20" reads better than "stop until their points reach 50".
    axes = [column for column in axes if not cases.features[column].is_background] or axes
    for count in range(3):
        for by in combinations(sizes, count):
            longest_first = tuple(sorted(by, key=lambda column: -sizes[column]))
            if all(sizes[column] <= most for column, most in zip(longest_first, _MOST_IN_A_GRID, strict=False)):
                yield Plan(longest_first)
        for by in combinations(sizes, count):
            yield from (Plan(by, axis, late) for axis in axes if axis not in by for late in (0, 1))


def _made(cases: Cases, plan: Plan, rows: Numbers) -> Chart:
    values, is_best, weights = cases.values[rows], cases.is_best[rows], cases.weights[rows] * cases.matters[rows]
    groups = np.zeros(len(rows), np.int64)
    for column in plan.by:
        groups = groups * len(rows) + np.unique(values[:, column], return_inverse=True)[1]
    _, firsts, groups = np.unique(groups, return_index=True, return_inverse=True)
    if plan.axis is None:
        # A cell that best play never meets still gets the answer that is most often best there.
        votes = weights + np.finfo(float).tiny
        cells = np.array([np.bincount(groups, votes * column) for column in is_best.T]).argmax(axis=0)
        given = cells[groups]
        cells[np.bincount(groups, cases.matters[rows]) == 0] = ANY
    else:
        cells, has_turned = np.full(len(firsts), NEVER), ~is_best[:, 1 - plan.late]
        np.minimum.at(cells, groups[has_turned], values[has_turned, plan.axis])
        given = np.where(values[:, plan.axis] >= cells[groups], plan.late, 1 - plan.late)
    is_wrong = ~is_best[np.arange(len(rows)), given] & cases.matters[rows]
    right = 1 - weights @ is_wrong / weights.sum()
    return Chart(plan, values[firsts][:, list(plan.by)], cells, float(right), rows[is_wrong])
