"""Blanks a copy of a game, so that a seat can be trusted to hold it while it tries out its answers.

Every decision has one and few are used, so only what the seat knows is noted at first, and the copy is made from that.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, count, pairwise, repeat
from operator import ne
from typing import NamedTuple

from ruledsl.ir.program import Slot
from ruledsl.knowledge import cards, flow
from ruledsl.knowledge.ledger import Ledger
from ruledsl.knowledge.tags import EVERYONE, NOBODY, Tag, fresh, in_all, presence_of

_UNPLACED = -1


class _Card(NamedTuple):
    """One that the seat does not know all about, and whether it can point at it, knows its face, and that it is one."""

    stand_in: int
    is_pointed_at: bool
    is_seen: bool
    is_present: bool


# A value as the seat has it. None is unknown.
_Noted = int | _Card | None


class Redaction:
    """What one seat knows, of all that a question's test and ratings could read. The rest is 0, or a made-up card."""

    # The size of each pile; each card as it lies, pile after pile; those that it knows only the pile of, with the pile;
    # and each row of what is on the cards. A game with no cards has none.
    _sizes: Sequence[int] = ()
    _lying: Sequence[int] = ()
    _adrift: Sequence[tuple[int, int]] = ()
    _rows: Sequence[tuple[int, list[int]]] = ()

    def __init__(
        self,
        true: Ledger,
        question: int,
        seat: int,
        returns: Iterable[int],
        options: Sequence[int],
        tags: Sequence[Tag],
    ) -> None:
        plan, slots, who, placed, bit = true.plan, true.slots, true.who, true.placed, 1 << seat
        self._plan, self._question, self._bit = plan, plan.program.questions[question], bit
        self._reading = reading = plan.reading(question)
        self._returns = {slot: slots[slot] for slot in returns}
        self._numbers = [slots[slot] if who[slot] & bit else None for slot in reading.slots]
        if placed:
            self._note_cards(true)
        self._cards = [self._card(true, slots[slot], who[slot]) for slot in reading.card_slots]
        self._lists = list(map(self._list, repeat(true), reading.lists))
        self._options = self._noted(true, options, tags, self._question.of_cards)

    # Noting

    def _note_cards(self, true: Ledger) -> None:
        known, placed, bit = true.known, true.placed, self._bit
        piles = true.lists[: len(self._plan.sights)]
        lying = list(chain.from_iterable(piles))
        self._sizes = list(map(len, piles))
        self._lying = [card if placed[card] & bit else _UNPLACED for card in lying]
        if known != placed:
            vague = compress(count(), map(ne, known, placed))
            self._adrift = [(card, true.places[card]) for card in vague if known[card] & ~placed[card] & bit]
        if rows := self._plan.program.card_rows:
            self._rows = [(first, [true.slots[first + card] for card in lying]) for first in rows]

    def _list(self, true: Ledger, number: int) -> Sequence[_Noted] | None:
        if not true.lengths[number] & self._bit:
            return None
        if number in self._plan.card_lists or number in true.marks:
            tags = flow.items(true, number, EVERYONE)
            return self._noted(true, true.lists[number], tags, number in self._plan.card_lists)
        return true.lists[number][:]

    def _noted(self, true: Ledger, values: Sequence[int], tags: Sequence[Tag], are_cards: bool) -> Sequence[_Noted]:
        if are_cards:
            return list(map(self._card, repeat(true), values, tags))
        if in_all(tags) & self._bit:
            return tuple(values)
        return [value if tag & self._bit else None for value, tag in zip(values, tags, strict=True)]

    def _card(self, true: Ledger, card: int, tag: Tag) -> int | _Card:
        bit = self._bit
        if card >= 0 and tag & true.placed[card] & bit:
            return card
        is_pointed_at = bool(cards.found_again(true, card, tag) & bit)
        is_seen, is_present = bool(cards.face(true, card, tag) & bit), bool(presence_of(tag) & bit)
        if card < 0 or not (is_pointed_at or is_seen):
            stand_in = -1 if card < 0 and is_present else 0
        elif is_pointed_at:
            stand_in = self._piles[true.places[card]][true.lists[true.places[card]].index(card)]
        else:
            stand_in = self._plan.twins(card)[0]
        return _Card(stand_in, is_pointed_at, is_seen, is_present)

    # Making the copy

    @cached_property
    def _piles(self) -> list[list[int]]:
        """Those that the seat cannot place are laid out in order."""
        known = {*self._lying, *(card for card, _ in self._adrift)}
        unknown, piles = (card for card in range(len(self._lying)) if card not in known), []
        for number, (start, stop) in enumerate(pairwise(accumulate(self._sizes, initial=0))):
            stand_ins = chain((card for card, pile in self._adrift if pile == number), unknown)
            piles.append([next(stand_ins) if card == _UNPLACED else card for card in self._lying[start:stop]])
        return piles

    @property
    def is_complete(self) -> bool:
        """Whether the seat knows who is acting, its options, and all of the rule's own names that were kept."""
        question, reading = self._question, self._reading
        slots, lists = self._slots(), dict(zip(reading.lists, self._lists, strict=True))
        own_lists = [lists[number] for number in question.lists_read]
        values = chain(
            (slots[slot] for slot in (Slot.PLAYER, *question.slots_read)), *filter(None, own_lists), self._options
        )
        return None not in own_lists and all(map(_is_known, values))

    def _slots(self) -> dict[int, _Noted]:
        places = (*self._reading.slots, *self._reading.card_slots)
        return dict(zip(places, (*self._numbers, *self._cards), strict=True))

    def options(self) -> list[tuple[int, Tag]]:
        return [_tagged(option, self._question.of_cards) for option in self._options]

    def ledger(self) -> Ledger:
        plan, program = self._plan, self._plan.program
        lists = [list(items) for items in (*self._piles, *program.lists[len(self._piles) :])]
        places, placed = [0] * len(self._lying), [NOBODY] * len(self._lying)
        for number, pile in enumerate(self._piles):
            for card in pile:
                places[card] = number
        for card in self._lying:
            if card != _UNPLACED:
                placed[card] = EVERYONE
        ledger = Ledger.blank(plan, [0] * program.slot_count, lists, places, placed[:], placed)
        for slot, noted in (self._slots() | self._returns).items():
            ledger.slots[slot], ledger.who[slot] = _tagged(noted, slot in plan.card_slots)
        for first, row in self._rows:
            for card, value in zip(chain.from_iterable(self._piles), row, strict=True):
                ledger.slots[first + card] = value
        for number, items in zip(self._reading.lists, self._lists, strict=True):
            pairs = [_tagged(noted, number in plan.card_lists) for noted in items or ()]
            ledger.lists[number], ledger.marks[number] = [value for value, _ in pairs], [tag for _, tag in pairs]
            ledger.lengths[number] = _mask(items is not None)
        return ledger


def _is_known(noted: _Noted) -> bool:
    if isinstance(noted, _Card):
        return noted.is_seen and (noted.is_pointed_at or noted.stand_in < 0)
    return noted is not None


def _mask(is_known: bool) -> int:
    return EVERYONE if is_known else NOBODY


def _tagged(noted: _Noted, is_card: bool) -> tuple[int, Tag]:
    if noted is None:
        return 0, NOBODY
    if not isinstance(noted, _Card):
        if not is_card:
            return noted, EVERYONE
        noted = _Card(noted, is_pointed_at=True, is_seen=True, is_present=True)
    made = fresh(_mask(noted.is_pointed_at))
    made.face, made.present = _mask(noted.is_seen), _mask(noted.is_present)
    return noted.stand_in, made
