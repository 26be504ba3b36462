"""95% intervals from a run's totals. They use the standard library, so that `simulate` needs no extra."""

import math
from fractions import Fraction
from statistics import NormalDist

from attrs import frozen

from ruledsl.lab.measures import Measure
from ruledsl.lab.totals import Pairing, Totals

FALSE_ALARMS = 0.05
# With fewer finished games the normal approximation is not to be trusted, and no difference is claimed.
FEWEST_GAMES = 30


@frozen
class Estimate:
    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: Fraction, margin: float) -> "Estimate":
        return cls(float(value), value - margin, value + margin)

    def rules_out(self, value: float) -> bool:
        return not self.low <= value <= self.high


def _normal(claims: int) -> float:
    """Bonferroni: so many intervals this many standard errors wide all hold, together, 95% of the time."""
    return NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / claims)


def _student(claims: int, games: int) -> float:
    """Student's t, by the first terms of its expansion around the normal."""
    z, freedom = _normal(claims), max(games - 1, 1)
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def rate(share: Fraction, games: float, claims: int = 1) -> Estimate:
    """Wilson's interval. Shared wins vary less than whole ones, so with ties it errs on the wide side."""
    z, p = _normal(claims), min(float(share), 1)
    centre, margin = p + z * z / (2 * games), z * math.sqrt(p * (1 - p) / games + z * z / (4 * games * games))
    low, high = ((centre + side * margin) / (1 + z * z / games) for side in (-1, 1))
    return Estimate(float(share), max(0, min(low, p)), min(1, max(high, p)))


def rate_in_clusters(share: Fraction, variance: Fraction, games: float, chances: int, claims: int = 1) -> Estimate:
    """A share of `chances` that come several to a game, and so are not independent. `variance` is that of the share.

    It is Wilson's interval for as many independent chances as would vary as much (Kish's effective sample size).
    """
    if not 0 < share < 1:
        return rate(share, games, claims)
    worth = min(chances, float(share * (1 - share) / variance)) if variance else chances
    return rate(share, worth, claims)


def deviation(totals: Totals, measure: Measure) -> float:
    return math.sqrt(totals.scatter(measure) / max(totals.finished - 1, 1))


def mean(totals: Totals, measure: Measure, parts: int = 1, claims: int = 1) -> Estimate:
    """If the measure is a total of several `parts`, this is the mean of one."""
    error = deviation(totals, measure) / math.sqrt(totals.finished) / parts
    return Estimate.around(totals.mean(measure) / parts, _student(claims, totals.finished) * error)


def lead(totals: Totals, ahead: Measure, behind: Measure, claims: int, scale: int = 1) -> Estimate:
    """How much more one seat wins than another. Supposing that they never share a win only widens it."""
    games, gap = totals.finished, totals.mean(ahead) - totals.mean(behind)
    variance = ((totals.squares[ahead] + totals.squares[behind]) / games - gap**2) / max(games - 1, 1)
    # Even games that all came out alike leave room for a rare exception.
    margin = max(_student(claims, games) * math.sqrt(variance) * scale, _normal(claims) ** 2 / games)
    return Estimate.around(gap * scale, margin)


def change(
    totals: tuple[Totals, Totals],
    measures: tuple[Measure, Measure],
    scales: tuple[Fraction, Fraction],
    pairing: Pairing,
    claims: int,
) -> Estimate:
    """How a scaled mean differs between two trials. Luck that their shared seeds give to both cancels out."""
    (before, after), (mine, theirs) = totals, measures
    a, b = scales[0] / before.finished, scales[1] / after.finished
    shared = pairing.scatter(before, mine, after, theirs)
    variance = a * a * before.scatter(mine) + b * b * after.scatter(theirs) - 2 * a * b * shared
    games = min(before.finished, after.finished)
    error = math.sqrt(variance * games / max(games - 1, 1))
    return Estimate.around(b * after.sums[theirs] - a * before.sums[mine], _student(claims, games) * error)


def change_in_share(before: int, after: int, games: int, claims: int) -> Estimate:
    """The same for a count of games, by Newcombe's method for two separate samples."""
    a, b = rate(Fraction(before, games), games, claims), rate(Fraction(after, games), games, claims)
    gap = b.value - a.value
    down, up = math.hypot(b.value - b.low, a.high - a.value), math.hypot(b.high - b.value, a.value - a.low)
    return Estimate(gap, gap - down, gap + up)
