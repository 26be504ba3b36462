"""Who knows a value. A set of seats is a mask: a bit for each seat, and above them one for anyone watching."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import and_, or_

EVERYONE, NOBODY = -1, 0
# A mask, or a `Secret`. Working a value out from others is `&`, which gives a plain mask.
Tag = int


class Secret(int):
    """The tag of a value that is kept somewhere. It never changes, and copies of the value share it.

    For a card, the mask is who could point at it. That is not who knows its face: anyone can point at the top of the
    deck, and a card that was shown and then shuffled away is still the card that it was.
    """

    # Of a card: who else remembers its face, knows its pile, and knows whether it is `none`. And who chose it, if any.
    face = pile = present = NOBODY
    chooser = -1
    # Values with the same `name` are known by all to be one value, so showing one shows the rest. Those with the same
    # `root` are one value too, but only the seats that are `sure` of both know that.
    name: object
    root: object
    sure = EVERYONE

    def but(self, mask: int, **changes: object) -> Secret:
        changed = Secret(mask)
        changed.__dict__ = self.__dict__ | changes
        return changed


class Telling:
    """Some values that are being told, each to some seats."""

    def __init__(self, told: Iterable[tuple[Tag, int]]) -> None:
        self._by_name: dict[object, int] = {}
        # Nothing is learnt of a value with any other root.
        self.roots: dict[object, int] = {}
        for tag, seats in told:
            if isinstance(tag, Secret):
                self._by_name[tag.name] = self._by_name.get(tag.name, NOBODY) | seats
                self.roots[tag.root] = self.roots.get(tag.root, NOBODY) | seats & tag.sure

    def of(self, tag: Secret) -> int:
        """Who learns this value by it."""
        return self._by_name.get(tag.name, NOBODY) | self.roots.get(tag.root, NOBODY) & tag.sure

    def on(self, tag: Tag) -> Tag:
        return tag.but(tag | more) if isinstance(tag, Secret) and (more := self.of(tag)) else tag


def fresh(mask: int) -> Secret:
    made = Secret(mask)
    made.name = made.root = object()
    return made


def derived(mask: int) -> Tag:
    return EVERYONE if mask == EVERYONE else fresh(mask)


def as_secret(tag: Tag) -> Secret:
    return tag if isinstance(tag, Secret) else fresh(tag)


def narrowed(tag: Tag, mask: int) -> Tag:
    """The tag of a value that only the seats of `mask` know to be this one."""
    if mask == EVERYONE:
        return tag
    if not isinstance(tag, Secret):
        return fresh(tag & mask)
    made = Secret(tag & mask)
    made.face, made.pile, made.present = tag.face & mask, tag.pile & mask, tag.present & mask
    made.chooser, made.name, made.root, made.sure = tag.chooser, object(), tag.root, tag.sure & mask
    return made


def pile_of(tag: Tag) -> int:
    """Who knows which pile a card is in."""
    return tag | tag.pile if isinstance(tag, Secret) else tag


def presence_of(tag: Tag) -> int:
    """Who knows whether a card is `none`."""
    return tag | tag.present if isinstance(tag, Secret) else tag


def in_all(masks: Iterable[int]) -> int:
    return reduce(and_, masks, EVERYONE)


def in_any(masks: Iterable[int]) -> int:
    return reduce(or_, masks, NOBODY)


def includes(mask: int, seat: int) -> bool:
    return bool(mask >> seat & 1)
