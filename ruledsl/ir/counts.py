"""Where a program that is being studied counts the cards that are held and the answers that are given."""

from enum import IntEnum

from attrs import frozen

from ruledsl import limits

_BANDS = [size * 10**power for power in range(2, len(str(limits.NUMBER))) for size in (1, 2, 5)]
# Numbers have no end, so all but the small ones are counted in bands. These are where each starts.
NUMBER_BANDS = (*(-size for size in reversed(_BANDS)), *range(-20, 102), *_BANDS[1:])


class Entry(IntEnum):
    """What is counted of a choice. Each value that its answer could be follows `FIRST_VALUE`."""

    ASKED, PASS, NONE, FIRST_VALUE = range(4)


@frozen
class Answers:
    """For each seat in turn, how often each of `width` entries was offered, and then how often each was taken."""

    first: int
    width: int
    seats: int

    @property
    def slots(self) -> range:
        return range(self.first, self.first + 2 * self.width * self.seats)


class Share(IntEnum):
    """What is counted of a card as a game ends. A copy counts once for each player who has held it."""

    HOLDERS, WINNING_HOLDERS, COPIES, WINNING_COPIES = range(4)


@frozen
class Holders:
    """Cards of one name are one card here. For each `Share` in turn, there is a slot for each."""

    names: tuple[str, ...]
    # Whether all of its copies start in players' own piles. If only some do, those are not counted as copies.
    are_starters: tuple[bool, ...]
    first: int
    # A row that says which cards have been in the piles of each seat, then of each team, and last of the table.
    marks: int

    @property
    def slots(self) -> range:
        return range(self.first, self.first + len(Share) * len(self.names))
