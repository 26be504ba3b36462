"""What happens in a game, with who knows each part of it. Only a `Viewpoint` may read these for a seat."""

from functools import lru_cache
from typing import NamedTuple

from ruledsl.knowledge.tags import EVERYONE


class Fact(NamedTuple):
    """A value as it was when it was told: its items, who knows each, and who knows how many there are."""

    items: tuple[int, ...]
    knowers: tuple[int, ...]
    counted: int = EVERYONE
    # Whether their order may be told. That of cards from a hand would say where they lay in it.
    is_ordered: bool = True

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(value: int, knowers: int = EVERYONE) -> "Fact":
        return Fact((value,), (knowers,))


class Noted(NamedTuple):
    line: int
    # Who learns that it happened at all.
    audience: int
    facts: tuple[Fact, ...]
    # Whether it happened under `quietly`, and so is seen but not told.
    is_quiet: bool = False


class Moved(NamedTuple):
    """Cards went from one pile to another, which everyone sees."""

    # As in `ir.Move`.
    statement: int | None
    # Who is acting, and who chose the cards. Either may be nobody.
    actor: Fact
    chooser: Fact
    cards: Fact
    source: int
    target: int
    under: bool
    # The card that was showing where they landed, or -1.
    covered: int
    is_quiet: bool = False


Event = Noted | Moved
