"""Exact sums about those who held each card, from which their win rate and its variance follow."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ruledsl.engine.bulk import Batch, Ending
from ruledsl.ir.counts import Share
from ruledsl.ir.program import Program
from ruledsl.lab import measures

# What is counted for each game, and what part of that was the winners'.
_COUNTED = ((Share.HOLDERS, Share.WINNING_HOLDERS), (Share.COPIES, Share.WINNING_COPIES))


class Ratio(NamedTuple):
    """Sums over the games of how often it was held, of the wins that this is credited with, and of their products."""

    held: int
    wins: Fraction
    held_squared: int
    product: Fraction
    wins_squared: Fraction

    @property
    def share(self) -> Fraction:
        return self.wins / self.held

    @property
    def variance(self) -> Fraction:
        """Of the share, with the games as the independent units."""
        residuals = self.wins_squared - 2 * self.share * self.product + self.share**2 * self.held_squared
        return residuals / self.held**2

    @property
    def games(self) -> float:
        """How many games it rests on, or fewer if some of them weigh more than others."""
        return self.held**2 / self.held_squared if self.held else 0


def _whole_win(program: Program) -> int:
    return math.lcm(*range(1, program.seats + 1))


def ratios(program: Program, sides: int, sums: tuple[int, ...]) -> Iterator[tuple[Ratio, Ratio]]:
    """For each name, by holders and by copies. Partners are each credited with their side's win."""
    unit, size = Fraction(program.seats // sides, _whole_win(program)), len(Ratio._fields)
    each = [
        Ratio(held, wins * unit, held_squared, product * unit, wins_squared * unit**2)
        for held, wins, held_squared, product, wins_squared in zip(*[iter(sums)] * size, strict=True)
    ]
    return zip(each[: len(each) // 2], each[len(each) // 2 :], strict=True)


def sums_of(batch: Batch, program: Program) -> tuple[int, ...]:
    """The fields of a `Ratio` for each of `_COUNTED` and each name, as whole numbers."""
    if not program.holders:
        return ()
    names, whole_win = len(program.holders.names), _whole_win(program)
    sums = [0] * len(_COUNTED) * names * len(Ratio._fields)
    way = _with_numpy if measures.is_worth_numpy(batch) else _in_plain_python
    for winners, unweighted in way(batch, program.seats, names):
        share = whole_win // max(winners, 1)
        weights = (1, share, 1, share, share * share) * len(_COUNTED) * names
        sums = [total + weight * more for total, weight, more in zip(sums, weights, unweighted, strict=True)]
    return tuple(sums)


# Each of these gives the sums for the games with one number of winners, as if they did not share the win.


def _in_plain_python(batch: Batch, seats: int, names: int) -> Iterator[tuple[int, list[int]]]:
    width = len(batch.reported) // len(batch.endings)
    for game, ending in enumerate(batch.endings):
        if ending == Ending.FINISHED:
            row = batch.reported[(game + 1) * width - len(Share) * names : (game + 1) * width]
            pairs = ((row[a * names + name], row[b * names + name]) for a, b in _COUNTED for name in range(names))
            sums = [each for n, wins in pairs for each in (n, wins, n * n, n * wins, wins * wins)]
            yield sum(batch.won[game * seats : (game + 1) * seats]), sums


def _with_numpy(batch: Batch, seats: int, names: int) -> Iterator[tuple[int, list[int]]]:
    import numpy as np

    finished = np.asarray(batch.endings) == Ending.FINISHED
    winners = np.reshape(batch.won, (-1, seats)).sum(axis=1)
    rows = np.reshape(batch.reported, (len(finished), -1))[:, -len(Share) * names :]
    for count in np.unique(winners[finished]).tolist():
        games = rows[finished & (winners == count)].reshape(-1, len(Share), names)
        pairs = [(games[:, a], games[:, b]) for a, b in _COUNTED]
        sums = [[each.sum(axis=0) for each in (n, wins, n * n, n * wins, wins * wins)] for n, wins in pairs]
        yield count, np.transpose(sums, (0, 2, 1)).ravel().tolist()
