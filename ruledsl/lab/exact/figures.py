"""Adds the chances of a game's endings up into win rates, means and distributions."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from attrs import frozen

from ruledsl.edition import Edition
from ruledsl.ir.program import Measured, Program
from ruledsl.lab.exact.chains import Solution
from ruledsl.lab.exact.graph import Numbers, Reals

# Pairs of a value and its chance, from low to high.
Distribution = list[tuple[int, float]]


@frozen(slots=False)
class Figures:
    """They are over the games that end. Lists go by seat, or by order of play."""

    edition: Edition
    solution: Solution

    @property
    def program(self) -> Program:
        return self.edition.program

    @property
    def can_end(self) -> bool:
        return bool(len(self.solution.chances))

    @cached_property
    def _scores(self) -> Numbers:
        return self.solution.outcomes[:, : self.program.seats]

    @cached_property
    def _won(self) -> Numbers:
        return self.solution.outcomes[:, self.program.seats : 2 * self.program.seats]

    @cached_property
    def _shares(self) -> Reals:
        shares: Reals = self._won / np.maximum(self._won.sum(axis=1, keepdims=True), 1)
        return shares

    @cached_property
    def _sides_won(self) -> Numbers:
        sides = self.edition.sides
        return np.array(sum(self._won[:, side::sides].any(axis=1).astype(int) for side in range(sides)))

    def _means(self, table: Numbers | Reals, by_order: bool) -> list[float]:
        parts = self.solution.by_starter if by_order else [(0, self.solution.chances)]
        return [float(mean) for mean in np.sum([np.roll(chances @ table, -seat) for seat, chances in parts], axis=0)]

    def wins(self, by_order: bool = False) -> list[float]:
        """A tie splits the win, and so do partners."""
        return self._means(self._shares, by_order)

    def win_rates(self, by_order: bool = False) -> list[float]:
        """The same, but that a table which wins together gives each seat the whole win."""
        wins = self.wins(by_order)
        return [sum(wins)] * len(wins) if self.edition.is_cooperative else wins

    def scores(self, by_order: bool = False) -> list[float]:
        return self._means(self._scores, by_order)

    @property
    def ties(self) -> float:
        return float(self.solution.chances @ (self._sides_won > 1))

    @property
    def no_winner(self) -> float:
        return float(self.solution.chances @ (self._sides_won == 0))

    def spread_of_scores(self, by_order: bool = False) -> list[Distribution]:
        seats, parts = self.program.seats, self.solution.by_starter if by_order else [(0, self.solution.chances)]
        chances = np.concatenate([chances for _, chances in parts])
        columns = ([self._scores[:, (seat + place) % seats] for seat, _ in parts] for place in range(seats))
        return [_distribution(np.concatenate(values), chances) for values in columns]

    def spread_of(self, measure: Measured) -> list[Distribution]:
        """For each seat, or just one if it is the table's."""
        earlier = self.program.measures[: self.program.measures.index(measure)]
        first = 2 * self.program.seats + sum(each.cells for each in earlier)
        columns = self.solution.outcomes[:, first : first + measure.cells].T
        return [_distribution(values, self.solution.chances) for values in columns]


def _distribution(values: Numbers, chances: Reals) -> Distribution:
    different, places = np.unique(values, return_inverse=True)
    pairs = zip(different.tolist(), np.bincount(places, chances, len(different)).tolist(), strict=True)
    return [(value, chance) for value, chance in pairs if chance > 0]


def pooled(spreads: list[Distribution]) -> Distribution:
    """For a seat that is picked at random."""
    values, chances = zip(*(pair for spread in spreads for pair in spread), strict=True)
    return _distribution(np.array(values), np.array(chances) / len(spreads))


def mean_of(spread: Distribution) -> float:
    return sum(value * chance for value, chance in spread)
