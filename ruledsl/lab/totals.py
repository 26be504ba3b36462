"""What is kept of a run: exact sums, which add up alike however the games were shared out."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice, zip_longest
from typing import TypeVar

from attrs import field, frozen

from ruledsl.engine.bulk import Batch, Ending
from ruledsl.lab.measures import FINISHED, Columns, Measure

GAMES_NAMED = 10
_K = TypeVar("_K")


def _added(one: Mapping[_K, Fraction], other: Mapping[_K, Fraction]) -> dict[_K, Fraction]:
    return {key: one.get(key, 0) + amount for key, amount in other.items()}


def _each_added(one: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(sum, zip_longest(one, other, fillvalue=0)))


@frozen
class Totals:
    """Games are known by their numbers in the run. `later` in a sum must be the games that come next."""

    games: int = 0
    sums: dict[Measure, Fraction] = field(factory=dict)
    squares: dict[Measure, Fraction] = field(factory=dict)
    lengths: Counter[int] = field(factory=Counter)
    starters: frozenset[int] = frozenset()
    fired: tuple[int, ...] = ()
    fired_in: tuple[int, ...] = ()
    # If they were asked for: as `holders.sums_of` gives them, and the slots of `Program.summed`.
    holders: tuple[int, ...] = ()
    answers: tuple[int, ...] = ()
    # The first finished game of the fewest turns, and of the most, each as (turns, number).
    extremes: tuple[tuple[int, int], ...] = ()
    unfinished: int = 0
    faults: int = 0
    first_unfinished: tuple[int, ...] = ()
    first_faults: tuple[int, ...] = ()

    @classmethod
    def of(cls, batch: Batch, columns: Columns, first: int, holders: tuple[int, ...] = ()) -> Totals:
        games, ends = len(batch.endings), (min(columns.lengths), max(columns.lengths)) if columns.lengths else ()
        stopped = games - columns.lengths.total()
        faults = batch.endings.count(Ending.FAULT) if stopped else 0

        def first_with(ending: Ending, count: int) -> tuple[int, ...]:
            return tuple(first + game for game in islice(_places(batch.endings, ending), min(count, GAMES_NAMED)))

        def first_lasting(turns: int) -> int:
            return first + next(n for n in _places(batch.turns, turns) if batch.endings[n] == Ending.FINISHED)

        return cls(
            games=games,
            sums={measure: columns.product(measure, columns, FINISHED) for measure in columns.numbers},
            squares={measure: columns.product(measure, columns, measure) for measure in columns.numbers},
            lengths=columns.lengths,
            starters=columns.starters,
            fired=tuple(batch.fired),
            fired_in=tuple(batch.fired_in),
            holders=holders,
            answers=tuple(batch.summed),
            extremes=tuple((turns, first_lasting(turns)) for turns in ends),
            unfinished=stopped - faults,
            faults=faults,
            first_unfinished=first_with(Ending.UNFINISHED, stopped - faults),
            first_faults=first_with(Ending.FAULT, faults),
        )

    def __add__(self, later: Totals) -> Totals:
        ends = self.extremes + later.extremes
        return Totals(
            games=self.games + later.games,
            sums=_added(self.sums, later.sums),
            squares=_added(self.squares, later.squares),
            lengths=self.lengths + later.lengths,
            starters=self.starters | later.starters,
            fired=_each_added(self.fired, later.fired),
            fired_in=_each_added(self.fired_in, later.fired_in),
            holders=_each_added(self.holders, later.holders),
            answers=_each_added(self.answers, later.answers),
            extremes=(min(ends), max(ends, key=lambda end: end[0])) if ends else (),
            unfinished=self.unfinished + later.unfinished,
            faults=self.faults + later.faults,
            first_unfinished=(self.first_unfinished + later.first_unfinished)[:GAMES_NAMED],
            first_faults=(self.first_faults + later.first_faults)[:GAMES_NAMED],
        )

    @property
    def finished(self) -> int:
        return self.games - self.unfinished - self.faults

    def mean(self, measure: Measure) -> Fraction:
        return self.sums[measure] / self.finished

    def scatter(self, measure: Measure) -> Fraction:
        """The sum of squared distances from the mean."""
        return self.squares[measure] - self.sums[measure] ** 2 / self.finished

    def percentile(self, percent: int) -> int:
        """The fewest turns within which this share of the finished games were over."""
        so_far = 0
        for turns in sorted(self.lengths):
            so_far += self.lengths[turns]
            if 100 * so_far >= percent * self.finished:
                break
        return turns


def _places(column: array[int], wanted: int) -> Iterator[int]:
    place = -1
    while True:
        place = column.index(wanted, place + 1)
        yield place


@frozen
class Pairing:
    """Sums of products of two trials' measures, game by game. They say how much the shared seeds tie the two."""

    products: dict[tuple[Measure, Measure], Fraction] = field(factory=dict)

    @classmethod
    def of(cls, one: Columns, other: Columns, pairs: tuple[tuple[Measure, Measure], ...]) -> Pairing:
        wanted = {(a, b) for mine, theirs in pairs for a in (mine, FINISHED) for b in (theirs, FINISHED)}
        return cls({(a, b): one.product(a, other, b) for a, b in wanted})

    def __add__(self, later: Pairing) -> Pairing:
        return Pairing(_added(self.products, later.products))

    def scatter(self, one: Totals, mine: Measure, other: Totals, theirs: Measure) -> Fraction:
        """The sum, over the games that both finished, of the products of their distances from the means."""
        a, b, sums = one.mean(mine), other.mean(theirs), self.products
        both = sums[FINISHED, FINISHED]
        return sums[mine, theirs] - b * sums[mine, FINISHED] - a * sums[FINISHED, theirs] + a * b * both
