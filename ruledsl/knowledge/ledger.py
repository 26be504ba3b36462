"""Who knows what in one game, as plain data; and what is fixed about that for a program."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from attrs import define

from ruledsl.ir.instructions import Label
from ruledsl.ir.program import Holding, Program, Slot
from ruledsl.knowledge import sight
from ruledsl.knowledge.regions import Regions
from ruledsl.knowledge.tags import EVERYONE, NOBODY, Secret, Tag, in_all
from ruledsl.types import Holder, Kind, Visibility

Counter = tuple[Holding, int]
_ON_THE_TABLE = (Slot.PLAYER, Slot.DEALER, Slot.TURN_OWNER, Slot.DIRECTION, Slot.ROUND, Slot.TURNS)


class Reading(NamedTuple):
    """All that a question's test and ratings could read, but for the piles and what is on their cards."""

    slots: list[int]
    card_slots: list[int]
    lists: list[int]


class Plan:
    def __init__(self, program: Program) -> None:
        self.program, self.regions = program, Regions(program)
        counters = [holding for holding in program.holdings if not holding.is_pile]
        self.private = [holding for holding in counters if holding.visibility is not Visibility.EVERYONE]
        self.has_secrets = bool(program.card_designs or self.private or any(q.secret for q in program.questions))
        # The choices that turn on nothing but their options and the values in their prompts, since nothing is secret.
        self.plain_questions = {
            number
            for number, each in enumerate(program.questions)
            if not (self.has_secrets or each.several or each.detail or each.prompt.lists)
        }
        # Each counter and its cell, by its slot or its list.
        self.counter_slots: dict[int, Counter] = {}
        self.counter_lists: dict[int, Counter] = {}
        for holding in counters:
            places = self.counter_lists if holding.is_list else self.counter_slots
            places |= {holding.first + cell: (holding, cell) for cell in holding.cells}
        # Only who is acting can be a secret. Turns, scores and who is out are there for all to see.
        self.open_slots = {*range(Slot.COUNT), *program.open_slots, *program.loops} - {Slot.PLAYER}
        rows = filter(None, (program.eliminated, program.scores, program.turns_taken, program.facing))
        self.open_slots |= {first + place for first in rows for place in range(program.rows[first])}
        self.open_lists = {program.playing, program.winners, *program.open_lists}
        self.card_slots, self.card_lists = set(program.card_slots), set(program.card_lists)
        self.sights = [sight.of_pile(pile) for pile in program.piles]
        self.shows_top = [sight.shows_top(pile) for pile in program.piles]
        self.is_hand = [sight.is_hand(pile) for pile in program.piles]
        self.copies: dict[int, list[int]] = defaultdict(list)
        for card, design in enumerate(program.card_designs):
            self.copies[design].append(card)
        self.names_under, self.changed_under = cache(self._names_under), cache(self._changed_under)
        self.may_hide = [self._may_hide(only_kept) for only_kept in (False, True)]
        self.reading = cache(self._reading)

    def __reduce__(self) -> tuple[type[Plan], tuple[Program]]:
        return Plan, (self.program,)

    @property
    def seats(self) -> range:
        return range(self.program.seats)

    def _names_under(self, branch: Label) -> tuple[list[int], list[int]]:
        """The slots and lists of a rule's own that a branch may change. Whoever is `player` is always put back."""
        region = self.regions[branch]
        slots = [s for s in region.slots if s not in self.open_slots and s not in self.counter_slots]
        lists = [n for n in region.lists if n not in self.open_lists and n not in self.counter_lists]
        return [slot for slot in slots if slot != Slot.PLAYER], lists

    def _changed_under(self, branch: Label) -> list[Holding]:
        """The private counters that it may change, or keep from being changed."""
        region = self.regions[branch]
        slots = (self.counter_slots.get(slot) for slot in region.slots | region.slots_beyond)
        lists = (self.counter_lists.get(number) for number in region.lists | region.lists_beyond)
        changed = {counter[0] for counter in (*slots, *lists) if counter}
        return [holding for holding in self.private if region.escapes or holding in changed]

    def _may_hide(self, only_kept: bool) -> tuple[bool, list[int], list[int]]:
        """Whether any counter is private; and the slots and lists of those that might hold a secret all the same."""
        held = {holding for holding in self.program.holdings if holding.kept or not only_kept}
        slots = [slot for slot, (each, _) in self.counter_slots.items() if each in held and each.type.kind is Kind.CARD]
        lists = [number for number, (each, _) in self.counter_lists.items() if each in held]
        return not held.isdisjoint(self.private), slots, lists

    def _reading(self, number: int) -> Reading:
        program, question = self.program, self.program.questions[number]
        rows = filter(None, (program.eliminated, program.scores, program.turns_taken))
        counters = (slot for slot, (holding, _) in self.counter_slots.items() if holding.holder is not Holder.CARD)
        scored = (first + seat for first in rows for seat in self.seats)
        slots = {*_ON_THE_TABLE, *scored, *counters, *question.slots_read}
        lists = {program.playing, *self.counter_lists, *question.lists_read}
        return Reading(sorted(slots - self.card_slots), sorted(slots & self.card_slots), sorted(lists))

    def twins(self, card: int) -> list[int]:
        """It and the cards that are just like it."""
        return self.copies[self.program.card_designs[card]]


@define(eq=False)
class Ledger:
    plan: Plan
    # The game's own, which are only read here.
    slots: list[int]
    lists: list[list[int]]
    places: list[int]

    # A tag for each slot, and for each list's length. A list has `marks` unless everyone knows all of its items.
    who: list[Tag]
    lengths: list[Tag]
    marks: dict[int, list[Tag]]
    # Who knows the way taken at each secret branch: by the blocks where its ways meet, and for as long as it governs.
    forks: dict[Label, dict[Label, int]]
    doubts: dict[Label, int]

    # For each card, who knows that its pile has it, and who also knows where in the pile. Among identical cards, only
    # the second says which is which.
    known: list[int]
    placed: list[int]
    # For each pile, at least the seats that know of a card there but not its place.
    vague: list[int]
    # Who has been shown a design in a pile, and still knows of one there.
    shown: dict[tuple[int, int], int]

    # Who has known the way taken at every branch since a search last reset this. It is no part of the game.
    followers: int = EVERYONE

    @classmethod
    def blank(
        cls,
        plan: Plan,
        slots: list[int],
        lists: list[list[int]],
        places: list[int],
        known: list[int],
        placed: list[int],
    ) -> Ledger:
        """One in which everyone knows every value."""
        who, lengths, vague = [EVERYONE] * len(slots), [EVERYONE] * len(lists), [NOBODY] * len(plan.sights)
        return cls(plan, slots, lists, places, who, lengths, {}, {}, {}, known, placed, vague, {})

    @classmethod
    def start(cls, plan: Plan, slots: list[int], lists: list[list[int]], places: list[int]) -> Ledger:
        seen = [sight.of_card(plan.program.piles[pile], lists[pile], card) for card, pile in enumerate(places)]
        return cls.blank(plan, slots, lists, places, seen, seen[:])

    def clone(self, slots: list[int], lists: list[list[int]], places: list[int]) -> Ledger:
        return Ledger(
            self.plan,
            slots,
            lists,
            places,
            self.who[:],
            self.lengths[:],
            {number: tags[:] for number, tags in self.marks.items()},
            {label: dict(forks) for label, forks in self.forks.items()},
            dict(self.doubts),
            self.known[:],
            self.placed[:],
            self.vague[:],
            dict(self.shown),
            self.followers,
        )

    def key(self) -> tuple[object, ...]:
        def plain(tags: list[Tag]) -> Iterator[tuple[int, int]]:
            return ((int(tag), tag.face if isinstance(tag, Secret) else NOBODY) for tag in tags)

        marks = frozenset((number, *plain(tags)) for number, tags in self.marks.items())
        forks = frozenset((label, *fork) for label, forks in self.forks.items() for fork in forks.items())
        values = (*plain(self.who), *self.lengths, marks, forks, frozenset(self.doubts.items()))
        return (*values, *self.known, *self.placed, frozenset(self.shown.items()))

    def in_sight(self, card: int) -> int:
        plan, pile = self.plan, self.places[card]
        if plan.shows_top[pile] and self.lists[pile][-1] == card:
            return EVERYONE
        return plan.sights[pile] | self.turned_up(card)

    def turned_up(self, card: int) -> int:
        facing = self.plan.program.facing
        return EVERYONE if facing and self.slots[facing + card] else NOBODY

    def tags_of(self, number: int) -> list[Tag]:
        return self.marks.get(number) or [EVERYONE] * len(self.lists[number])

    @property
    def following(self) -> int:
        """Who knows that the game has come to this step."""
        return in_all(self.doubts.values()) if self.doubts else EVERYONE
