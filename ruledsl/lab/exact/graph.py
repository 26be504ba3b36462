"""A game's positions and the ways between them, as either explorer gives them. Position 0 is the start."""

from __future__ import annotations

from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

Numbers = NDArray[np.signedinteger[Any]]
Reals = NDArray[np.float64]


class TooLarge(Exception):
    """Its text says what there is too much of."""


class TooManyStates(TooLarge):
    """A higher limit would let it go on."""


@frozen
class Graph:
    # The ways out of position n are those from `starts[n]` up to `starts[n + 1]`.
    starts: Numbers
    targets: Numbers
    chances: Reals
    # What each way adds: turns, or for best play the score that is banked.
    gains: Numbers
    # For each position, the seat that has just taken the game's first turn, or -1.
    openers: Numbers
    # The finished games, and for each a row: every seat's score, whether each has won, and the measures.
    ends: Numbers
    outcomes: Numbers
    # The positions from this one on have been met, but not explored.
    explored: int

    @property
    def size(self) -> int:
        return len(self.starts) - 1
