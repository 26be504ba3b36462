"""What a game can be waiting for. Whatever plays a game asks `Interpreter.step` for one, and gives it an `Outcome`."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum, auto
from itertools import product, repeat
from typing import NamedTuple

from attrs import frozen

from ruledsl.engine.chance import Generator
from ruledsl.ir.instructions import Label, Moment, Standing
from ruledsl.knowledge.choosing import Offer

# Positions: among a chance event's items, a choice's options or a race's entries.
Outcome = Sequence[int]
# Positions among a choice's options, in rising order. None at all is a pass.
Answer = tuple[int, ...]


class Luck(StrEnum):
    ROLL = auto()
    SHUFFLE = auto()
    PICK = auto()


@frozen
class Chance:
    """So many of the items are drawn: a die's faces, a pile's cards from the bottom, or what is picked from."""

    kind: Luck
    items: Sequence[int]
    count: int
    die: str = ""
    # Whether the items are cards, and whether a pick of anything else is kept from everyone.
    of_cards: bool = False
    unseen: bool = False

    def sample(self, generator: Generator) -> list[int]:
        if self.kind is Luck.SHUFFLE:
            return generator.arrangement(self.count, self.count)
        return list(map(generator.below, repeat(len(self.items), self.count)))

    def allows(self, outcome: Outcome) -> bool:
        repeats = self.kind is Luck.SHUFFLE and len(set(outcome)) < self.count
        return len(outcome) == self.count and not repeats and all(0 <= place < len(self.items) for place in outcome)

    def listed(
        self, designs: Sequence[int], told_apart: Collection[int]
    ) -> tuple[int, Iterator[tuple[float, Outcome]]]:
        """How many outcomes differ, and each with its chance. Identical cards are alike, unless they are told apart."""
        count, items = int(self.count), [int(item) for item in self.items]
        if self.kind is Luck.SHUFFLE:
            twins = defaultdict(list)
            for place, card in sorted(enumerate(items), key=lambda pair: pair[1]):
                twins[designs[card], card if card in told_apart else -1].append(place)
            ways = math.factorial(count) // math.prod(math.factorial(len(group)) for group in twins.values())
            return ways, ((1 / ways, order) for order in _interleavings(list(twins.values())))
        chances = {items.index(item): copies / len(items) for item, copies in Counter(items).items()}
        drawn = product(chances, repeat=count)
        return len(chances) ** count, ((math.prod(chances[place] for place in places), places) for places in drawn)


class Decide(NamedTuple):
    """A choice put to one seat. Sealed choices are open at once, and `number` says which of them this is."""

    question: int
    number: int
    seat: int
    options: tuple[int, ...]
    # For each option, whether it is interchangeable with the one before.
    twins: tuple[bool, ...]
    least: int
    most: int
    may_pass: bool
    # The only legal answer, if there is just one.
    forced: Answer | None
    offer: Offer | None = None


@frozen
class Race:
    """An entry is one entrant going for one prize. They are numbered through the first entrant's, then the second's."""

    question: int
    entrants: Sequence[int]
    prizes: Sequence[int]
    standings: Sequence[int]
    # The numbers of the first two lists.
    lists: tuple[int, int]

    def entries(self, seat: int) -> list[int]:
        """Those that the seat is allowed to make."""
        first = self.entrants.index(seat) * len(self.prizes) if seat in self.entrants else len(self.standings)
        own = range(first, min(first + len(self.prizes), len(self.standings)))
        return [entry for entry in own if self.standings[entry] != Standing.BARRED]

    def seat_of(self, entry: int) -> int:
        return self.entrants[entry // len(self.prizes)]

    def prize_of(self, entry: int) -> int:
        """Its position among the prizes."""
        return entry % len(self.prizes)

    def is_fair(self, entry: int) -> bool:
        return self.standings[entry] == Standing.FAIR

    def allows(self, arrivals: Outcome) -> bool:
        allowed = {entry for entry, standing in enumerate(self.standings) if standing != Standing.BARRED}
        return len(allowed.intersection(arrivals)) == len(arrivals)


@frozen
class End:
    """Its result is whether the game finished, rather than being given up as endless."""

    result: int


@frozen
class Rest:
    """Nothing is waited for, and the outcome is empty. An interpreter that does not pause has none of these."""

    moment: Moment
    then: Label


Step = Chance | Decide | Race | Rest | End


def _interleavings(groups: list[list[int]]) -> Iterator[list[int]]:
    """Every way to merge some lists that keeps each in its order, by Knuth's Algorithm L."""
    givers = [number for number, group in enumerate(groups) for _ in group]
    while True:
        left = [iter(group) for group in groups]
        yield [next(left[giver]) for giver in givers]
        rise = next((place for place in range(len(givers) - 2, -1, -1) if givers[place] < givers[place + 1]), None)
        if rise is None:
            return
        higher = next(place for place in range(len(givers) - 1, rise, -1) if givers[place] > givers[rise])
        givers[rise], givers[higher] = givers[higher], givers[rise]
        givers[rise + 1 :] = givers[:rise:-1]
