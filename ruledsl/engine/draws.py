"""The chance that a plain bot uses. A policy that draws only through this can be sampled, or have its odds listed."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations
from typing import Any, Protocol, TypeVar

from attrs import define, field, frozen

from ruledsl.engine.chance import Generator

T = TypeVar("T", bound=Hashable)


class Draws(Protocol):
    def below(self, bound: int) -> int: ...

    def subset(self, size: int, count: int) -> Sequence[int]:
        """So many of the numbers below `size`, in no particular order."""

    def first_found(self, tries: int, attempt: Callable[[Draws], T | None]) -> T | None: ...


@frozen
class Sampled:
    generator: Generator

    def below(self, bound: int) -> int:
        return self.generator.below(bound)

    def subset(self, size: int, count: int) -> Sequence[int]:
        return self.generator.arrangement(size, count)

    def first_found(self, tries: int, attempt: Callable[[Draws], T | None]) -> T | None:
        return next((found for _ in range(tries) if (found := attempt(self)) is not None), None)


def odds_of(policy: Callable[[Draws], T]) -> dict[T, float]:
    """Runs it once for each way that its draws can go."""
    chances: dict[T, float] = defaultdict(float)
    forks: list[list[tuple[Any, float]]] = []
    while True:
        result = policy(_Listed(forks))
        chances[result] += math.prod(fork[-1][1] for fork in forks)
        while forks and len(forks[-1]) == 1:
            forks.pop()
        if not forks:
            return dict(chances)
        forks[-1].pop()


@define
class _Listed:
    # For each draw so far, the ways that are left with their chances. The last is the one being taken.
    _forks: list[list[tuple[Any, float]]]
    _made: int = field(default=0, init=False)

    def _among(self, ways: Callable[[], dict[T, float]]) -> T:
        if self._made == len(self._forks):
            self._forks.append([way for way in reversed(ways().items()) if way[1]])
        self._made += 1
        way: T = self._forks[self._made - 1][-1][0]
        return way

    def below(self, bound: int) -> int:
        return self._among(lambda: dict.fromkeys(range(bound), 1 / bound))

    def subset(self, size: int, count: int) -> Sequence[int]:
        return self._among(lambda: dict.fromkeys(combinations(range(size), count), 1 / math.comb(size, count)))

    def first_found(self, tries: int, attempt: Callable[[Draws], T | None]) -> T | None:
        def ways() -> dict[T | None, float]:
            once = odds_of(attempt) if tries else {None: 1.0}
            misses = once.pop(None, 0)
            attempts = sum(misses**earlier for earlier in range(tries))
            return {found: chance * attempts for found, chance in once.items()} | {None: misses**tries}

        return self._among(ways)
