"""Turns a batch of games into one column of whole numbers for each thing that is measured.

There are two ways to do it, with numpy and without, and they give the same numbers. A game that did not
finish has 0 in every column.
"""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from attrs import frozen

from ruledsl.engine.bulk import Batch, Ending
from ruledsl.ir.program import Measured
from ruledsl.lab.extras import is_installed

# Fewer games than this are not worth the time that numpy takes to import.
_FEW_GAMES = 200
# So many reported slots are about as much work as one more game.
_CELLS_FOR_A_GAME = 20
# A list, or a numpy array.
Column = Any


class Measure(NamedTuple):
    name: str
    # The seat or the place in the order of play, from 0, for what is measured of each.
    place: int = 0


FINISHED, TURNS, DECISIONS = Measure("finished"), Measure("turns"), Measure("decisions")
TIE, NO_WINNER = Measure("tie"), Measure("no_winner")
TOTAL_SCORE, SPREAD = Measure("total_score"), Measure("spread")
SEAT_WIN, SEAT_SCORE, POSITION_WIN, POSITION_SCORE = "seat_win", "seat_score", "position_win", "position_score"


def declared(line: Measured, seat: int | None = None) -> Measure:
    """A `measure` line's value for one seat, or else added up over its `cells`. Versions of a game share its name."""
    return Measure(f"all: {line.label}") if seat is None else Measure(f"each: {line.label}", seat)


@frozen
class Columns:
    numbers: dict[Measure, Column]
    # A whole win is this many, so that every share of one is a whole number.
    whole_win: int
    dot: Callable[[Column, Column], int]
    # How many finished games took each number of turns, and which seats ever went first.
    lengths: Counter[int]
    starters: frozenset[int]

    def product(self, mine: Measure, other: Columns, theirs: Measure) -> Fraction:
        """The sum over the games of one measure times another."""
        return Fraction(self.dot(self.numbers[mine], other.numbers[theirs]), self._unit(mine) * other._unit(theirs))

    def _unit(self, measure: Measure) -> int:
        return self.whole_win if measure.name in (SEAT_WIN, POSITION_WIN) else 1


def is_worth_numpy(batch: Batch) -> bool:
    games_worth = len(batch.endings) + len(batch.reported) // _CELLS_FOR_A_GAME
    return games_worth >= _FEW_GAMES and is_installed("numpy")


def measure(batch: Batch, seats: int, sides: int, lines: Sequence[Measured] = ()) -> Columns:
    return (with_numpy if is_worth_numpy(batch) else in_plain_python)(batch, seats, sides, lines)


def _of_lines(
    lines: Sequence[Measured], cells: Iterator[Column], added: Callable[[list[Column]], Column]
) -> dict[Measure, Column]:
    """`cells` are the columns of `Batch.reported`."""
    numbers = {}
    for line in lines:
        each = [next(cells) for _ in range(line.cells)]
        numbers[declared(line)] = added(each)
        if line.per_player:
            numbers |= {declared(line, seat): column for seat, column in enumerate(each)}
    return numbers


def _names(seats: int) -> list[Measure]:
    each = [Measure(name, n) for name in (SEAT_WIN, SEAT_SCORE, POSITION_WIN, POSITION_SCORE) for n in range(seats)]
    return [FINISHED, TURNS, DECISIONS, TIE, NO_WINNER, TOTAL_SCORE, SPREAD, *each]


def in_plain_python(batch: Batch, seats: int, sides: int, lines: Sequence[Measured] = ()) -> Columns:
    names, rows = _names(seats), []
    whole_win = math.lcm(*range(1, seats + 1))
    lengths: Counter[int] = Counter()
    starters = set()
    for game, ending in enumerate(batch.endings):
        if ending != Ending.FINISHED:
            rows.append([0] * len(names))
            continue
        won, scores = (list(column[game * seats : (game + 1) * seats]) for column in (batch.won, batch.scores))
        first, winners = max(batch.first_players[game], 0), sum(won)
        shares = [whole_win // winners if has_won else 0 for has_won in won]
        is_tie = len({seat % sides for seat in range(seats) if won[seat]}) > 1
        whole = [1, batch.turns[game], batch.decisions[game], is_tie, not winners, sum(scores)]
        in_order = [*shares[first:], *shares[:first], *scores[first:], *scores[:first]]
        rows.append([*whole, max(scores) - min(scores), *shares, *scores, *in_order])
        lengths[batch.turns[game]] += 1
        starters.add(first)
    numbers = dict(zip(names, zip(*rows, strict=True), strict=True))
    width = len(batch.reported) // len(rows)
    cells = (list(map(operator.mul, batch.reported[cell::width], numbers[FINISHED])) for cell in range(width))
    numbers |= _of_lines(lines, cells, lambda each: list(map(sum, zip(*each, strict=True))))
    return Columns(numbers, whole_win, lambda a, b: sum(map(operator.mul, a, b)), lengths, frozenset(starters))


def with_numpy(batch: Batch, seats: int, sides: int, lines: Sequence[Measured] = ()) -> Columns:
    import numpy as np

    finished = (np.asarray(batch.endings) == Ending.FINISHED).astype(np.int64)
    won, scores = (np.ascontiguousarray(np.reshape(c, (-1, seats)).T) * finished for c in (batch.won, batch.scores))
    turns, decisions = np.asarray(batch.turns) * finished, np.asarray(batch.decisions) * finished
    first, winners = np.maximum(batch.first_players, 0), won.sum(axis=0)
    whole_win = math.lcm(*filter(None, np.flatnonzero(np.bincount(winners)).tolist()))
    cells = np.reshape(batch.reported, (len(finished), -1)).T[: sum(line.cells for line in lines)] * finished
    largest_cell = max(int(np.abs(scores).max()), int(np.abs(cells).max(initial=0)))
    largest = max(whole_win, largest_cell * 2 * seats, int(turns.max()), int(decisions.max()))
    if largest**2 * len(finished) >= 2**63:
        return _widened(in_plain_python(batch, seats, sides, lines))
    shares = won * (whole_win // np.maximum(winners, 1))
    sides_won = winners if sides == seats else sum(won[side::sides].any(axis=0) for side in range(sides))
    starters = np.flatnonzero(np.bincount(first[finished == 1])).tolist()
    in_order = [shares, scores]
    if starters != [0]:
        cells = (np.arange(seats)[:, None] + first) % seats * len(finished) + np.arange(len(finished))
        in_order = [shares.take(cells), scores.take(cells)]
    outcomes = [np.greater(sides_won, 1) * finished, (winners == 0) * finished]
    whole = [finished, turns, decisions, *outcomes, scores.sum(axis=0), scores.max(axis=0) - scores.min(axis=0)]
    numbers = dict(zip(_names(seats), [*whole, *shares, *scores, *in_order[0], *in_order[1]], strict=True))
    numbers |= _of_lines(lines, iter(cells), sum)
    counts = np.bincount(turns[finished == 1])
    lengths = Counter({length: int(counts[length]) for length in np.flatnonzero(counts).tolist()})
    return Columns(numbers, whole_win, lambda a, b: int(a @ b), lengths, frozenset(starters))


def _widened(columns: Columns) -> Columns:
    """Arrays of Python's own integers, which cannot overflow, and can still be paired with ordinary arrays."""
    import numpy as np

    numbers = {name: np.array(list(map(int, column)), dtype=object) for name, column in columns.numbers.items()}
    return Columns(numbers, columns.whole_win, lambda a, b: int(a @ b), columns.lengths, columns.starters)
