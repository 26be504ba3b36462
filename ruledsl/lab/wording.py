"""Writes figures and places in the order of play as a reader would say them."""

import math

from ruledsl.lab.intervals import Estimate

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_MOST_DIGITS = 6


def ordinal(place: int, players: int) -> str:
    """The place counts from 0."""
    if 0 < place == players - 1:
        return "last"
    if place < len(_ORDINALS):
        return _ORDINALS[place]
    number = place + 1
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def number(value: float, digits: int = 1, currency: str = "", signed: bool = False) -> str:
    digits += bool(currency and digits == 1)
    sign = "" if not round(value, digits) else "-" if value < 0 else "+" * signed
    return f"{sign}{currency}{abs(value):,.{digits}f}"


def digits_for(size: float, currency: str = "") -> int:
    """Decimal places that give about three figures. Money with just one would look wrong."""
    if 0 < abs(size) < 1:
        return 3 if abs(size) >= 0.1 else 4
    return 2 if abs(size) < 10 else 1 if abs(size) < 1000 and not currency else 0


def digits_to_show(estimate: Estimate, scale: float = 1, fewest: int = 1) -> int:
    """Enough decimal places that an interval which stops short of 0 is not printed as reaching it."""
    nearest = min(abs(estimate.low), abs(estimate.high)) if estimate.rules_out(0) else estimate.high - estimate.low
    return min(max(fewest, -math.floor(math.log10(2 * nearest * scale))), fewest + 3) if nearest else fewest


def average(value: float, currency: str = "") -> str:
    return number(value, digits_for(value, currency), currency)


def often(times: float) -> str:
    """How many times a game something happens."""
    if times < 0.005:
        return "under 0.01" if times else "never"
    return number(times, digits_for(max(times, 1)))


def with_interval(estimate: Estimate, currency: str = "") -> tuple[str, str]:
    """A mean and its interval. There are enough decimal places for the ends of the interval to differ."""
    digits, width = digits_for(estimate.value, currency), estimate.high - estimate.low
    if width:
        digits = min(max(digits, -math.floor(math.log10(width))), _MOST_DIGITS)
    value, low, high = (number(each, digits, currency) for each in (estimate.value, estimate.low, estimate.high))
    return value, f"{low} to {high}"


def percent(share: float, digits: int = 1) -> str:
    """Rounding never turns a rare thing into an impossible one, or a common one into a certain one."""
    least = 10.0**-digits
    if 0 < 100 * share < least / 2:
        return f"under {least:.{digits}f}%"
    return f"over {100 - least:.{digits}f}%" if 0 < 100 * (1 - share) < least / 2 else f"{100 * share:.{digits}f}%"


def percent_range(estimate: Estimate) -> str:
    return f"{100 * estimate.low:.1f}% to {100 * estimate.high:.1f}%"
