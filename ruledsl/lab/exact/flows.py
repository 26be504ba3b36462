"""Solves for how often each state of a large or looping game is visited, with scipy."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph, linalg

from ruledsl.lab.exact.graph import Graph, Numbers, Reals

Matrix = Any
_STATES_IN_A_BLOCK, _MOST_BLOCKS = 1_500, 200
# Factoring a larger tangle of states fills in too much, so it is solved by iteration.
_MOST_STATES_FACTORED = 6_000
_MOST_STEPS, _NEXT_TO_NONE = 20_000, 1e-15


def matrix_of(graph: Graph) -> Matrix:
    return sparse.csr_array((graph.chances, graph.targets, graph.starts), shape=(graph.size, graph.size))


def tangles_of(matrix: Matrix) -> Numbers:
    """For each state, a number that it shares with those that it leads to and from. It leads to no higher one."""
    tangles: Numbers = csgraph.connected_components(matrix, connection="strong")[1]
    leads_on = np.flatnonzero(np.diff(matrix.indptr))
    # scipy numbers them so, but does not promise to.
    if (
        leads_on.size
        and (np.maximum.reduceat(tangles[matrix.indices], matrix.indptr[leads_on]) > tangles[leads_on]).any()
    ):
        tangles[:] = 0
    return tangles


class Flows:
    """x = b + M x. Most games move on for good now and then, so M falls into blocks that are solved in turn."""

    def __init__(self, graph: Graph, exits: Numbers) -> None:
        inflows = matrix_of(graph).T.tocsr()
        self.is_stuck = ~np.isfinite(csgraph.dijkstra(inflows, indices=exits, unweighted=True, min_only=True))
        # A game that can no longer end stays where it is, or it would be visited without limit.
        inflows.data[self.is_stuck[inflows.indices]] = 0
        inflows.eliminate_zeros()
        tangles = tangles_of(inflows)
        self._matrix, self._order = inflows, np.argsort(tangles, kind="stable")
        limits, stride = np.cumsum(np.bincount(tangles)), max(_STATES_IN_A_BLOCK, graph.size // _MOST_BLOCKS)
        self._cuts = np.setdiff1d(limits[np.searchsorted(limits, np.arange(stride, graph.size, stride))], [graph.size])

    def solve(self, given: Reals) -> Reals:
        found = np.zeros_like(given)
        for block in np.split(self._order, self._cuts):
            rows = self._matrix[block]
            known = given[block] + rows @ found
            if known.any():
                found[block] = _solve_block(_columns(rows, block), known)
        return found


def _columns(rows: Matrix, block: NDArray[np.intp]) -> Matrix:
    """The same as `rows[:, block]`, which would take time for every state of the game."""
    entries, order = rows.tocoo(), np.argsort(block)
    places = order[np.searchsorted(block, entries.col, sorter=order).clip(max=len(block) - 1)]
    inside = block[places] == entries.col
    return sparse.csr_array((entries.data[inside], (entries.row[inside], places[inside])), shape=(len(block),) * 2)


def _solve_block(matrix: Matrix, known: Reals) -> Reals:
    if len(known) > _MOST_STATES_FACTORED:
        # Follow the chance that is still inside the block, step by step, until next to none is.
        found, inside = known.copy(), known
        for _ in range(_MOST_STEPS):
            inside = matrix @ inside
            found += inside
            if np.abs(inside).sum() <= _NEXT_TO_NONE * np.abs(known).sum():
                return found
    return np.asarray(linalg.splu((sparse.eye_array(len(known)) - matrix).tocsc()).solve(known))
