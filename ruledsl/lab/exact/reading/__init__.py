"""Reads the typed rules for what need not be told apart, so that a game has fewer positions.

`live` leaves out what the options rule out. Then `orders` finds the lists, piles and rolls whose order is never read,
`likeness` the cards that no rule tells apart, and `totals` the counters that are only added to and then scored.
"""

from attrs import frozen

from ruledsl.edition import Edition
from ruledsl.lab.exact.reading import likeness, orders, totals
from ruledsl.lab.exact.reading.live import LiveRules


@frozen
class Savings:
    # The lists and piles, and the lists that rolls fill, whose order does not matter.
    unordered: frozenset[int]
    # For each card, a number that it shares with those that are like it. They count from 0.
    kinds: tuple[int, ...]
    # The piles that may be shuffled.
    shuffled: tuple[int, ...]
    # Slots that can be emptied into the score as the game goes.
    banked: tuple[int, ...]


def read(edition: Edition, strategies: frozenset[str], for_best_play: bool) -> Savings:
    """Best play needs only the mean score, and no measures."""
    live = LiveRules(edition, strategies, with_measures=not for_best_play)
    found = orders.Orders(live)
    banked = totals.banked(live) if for_best_play else ()
    return Savings(found.unordered(), likeness.kinds(live, found), found.shuffled(), banked)
