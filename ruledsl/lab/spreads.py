"""Lays out the exact distribution of a score or a measure, in few enough bars to take in."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, count, groupby

from ruledsl.lab import wording
from ruledsl.lab.document import Bar, Bars, Block, Heading, Table
from ruledsl.lab.exact.figures import Distribution

_MOST_BARS, _MOST_DIGITS = 32, 9
# The values at either end that have less chance than this between them share one bar.
_TAIL = 5e-5
_ROUNDING = 1e-9
Writer = Callable[[int], str]


def percent(chance: float) -> str:
    """A rare thing gets three figures, as far as the precision goes."""
    digits = min(max(3, 2 - math.floor(math.log10(100 * chance))), _MOST_DIGITS) if chance > 0 else 3
    return wording.percent(float(f"{chance:.12g}"), digits)


def of_each(title: str, names: Sequence[str], spreads: Sequence[Distribution], written: Writer) -> Iterator[Block]:
    """Those that are alike share a chart. `title` is what the values are."""
    groups: list[tuple[Distribution, list[str]]] = []
    for name, spread in zip(names, spreads, strict=True):
        if not (owners := next((owners for other, owners in groups if _are_alike(spread, other)), [])):
            groups.append((spread, owners))
        owners.append(name)
    for spread, owners in (group for group in groups if len(group[0]) > 1):
        whose = "" if len(names) == 1 else ", for each seat" if len(groups) == 1 else f", for {', '.join(owners)}"
        yield Heading(f"{title}{whose}")
        yield _bars(spread, written)


def _are_alike(one: Distribution, other: Distribution) -> bool:
    pairs = zip(one, other, strict=False)
    return len(one) == len(other) and all(a == b and abs(p - q) < _ROUNDING for (a, p), (b, q) in pairs)


def _bars(spread: Distribution, written: Writer) -> Bars:
    at_least = dict(zip((v for v, _ in spread[::-1]), accumulate(p for _, p in spread[::-1]), strict=True))
    headers, bands, bars = ("Value", "Chance", "This or more"), _bands(spread, at_least), []
    for band in bands:
        low, high, chance = band[0][0], band[-1][0], sum(chance for _, chance in band)
        label = written(low) if low == high else f"{written(low)} to {written(high)}"
        label = f"{written(low)} or more" if band is bands[-1] and low < high else label
        bars.append(Bar(label, chance, (percent(chance), percent(at_least[low]))))
    rows = tuple((written(value), percent(chance), percent(at_least[value])) for value, chance in spread)
    return Bars(headers, tuple(bars), is_histogram=True, in_full=Table(headers, rows))


def _bands(spread: Distribution, at_least: dict[int, float]) -> list[Distribution]:
    if len(spread) <= _MOST_BARS:
        return [[pair] for pair in spread]
    common = [value for value, chance in spread if at_least[value] >= _TAIL and at_least[value] - chance <= 1 - _TAIL]
    for width in (step * 10**power for power in count() for step in (1, 2, 5)):
        lowest, highest = common[0] // width, common[-1] // width
        if len({value // width for value in common}) <= _MOST_BARS:
            break
    return [list(band) for _, band in groupby(spread, lambda pair: min(max(pair[0] // width, lowest), highest))]
