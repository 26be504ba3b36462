"""The one door between a game and a seat. Whatever comes out of it, the seat may know.

Out here a card is only its design, since its number would tell it from its twins, and None is anything unknown.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from attrs import frozen

from ruledsl.ir.program import Happening, Holding, Line, Program, Question, Slot
from ruledsl.knowledge import cards, choosing, flow, sight
from ruledsl.knowledge.choosing import Offer
from ruledsl.knowledge.events import Event, Fact, Moved
from ruledsl.knowledge.ledger import Ledger
from ruledsl.knowledge.tags import EVERYONE, Tag, pile_of
from ruledsl.types import Kind, Type, Visibility

# The items of a value, of which there is one unless it is a list. None if even their number is unknown.
Known = tuple[int | None, ...] | None


class Heard(NamedTuple):
    line: Line
    values: tuple[Known, ...]


class SeenMove(NamedTuple):
    """The cards that one statement moved between the same two piles."""

    actor: int | None
    chooser: int | None
    cards: tuple[int | None, ...]
    source: int
    target: int
    under: bool
    covered: int | None


Sighting = Heard | SeenMove


class Glimpse(NamedTuple):
    """One thing on the table or on offer. For a card, also the pile that it is known to be in."""

    value: int | None
    pile: int | None = None
    # Whether it lies among cards that the seat sees.
    is_in_sight: bool = False
    # Its place from 1, if that pile is laid out; and its counters, if it can be picked out.
    place: int = 0
    marks: tuple[tuple[Holding, int], ...] = ()
    is_face_up: bool = False


# Making a named tuple takes far longer than finding one.
_bare = lru_cache(maxsize=4096)(Glimpse)


@frozen
class Viewpoint:
    """`seat` counts from 0. The seat after the last is anyone watching, and None is the author, who knows all."""

    program: Program
    seat: int | None

    def knows(self, mask: int) -> bool:
        return self.seat is None or mask >> self.seat & 1 == 1

    # What has happened

    def value(self, type: Type, fact: Fact) -> Known:
        if not self.knows(fact.counted):
            return None
        items = [item if self.knows(knowers) else None for item, knowers in zip(fact.items, fact.knowers, strict=True)]
        if (type.item or type).kind is Kind.CARD:
            items = [item if item is None or item < 0 else self.program.card_designs[item] for item in items]
        return tuple(items if fact.is_ordered else _in_table_order(items))

    def values(self, types: Iterable[Type], facts: Iterable[Fact]) -> tuple[Known, ...]:
        return tuple(map(self.value, types, facts))

    def episodes(self, events: Iterable[Event]) -> list[tuple[Event, ...]]:
        """What it noticed: each happening alone, and together the moves that one statement made in a row."""
        episodes: list[list[Event]] = []
        under_way = None
        for event in events:
            if not isinstance(event, Moved):
                if self.knows(event.audience):
                    episodes.append([event])
                    under_way = None
            elif event.statement is None:
                continue
            elif event.statement == under_way:
                episodes[-1].append(event)
            else:
                episodes.append([event])
                under_way = event.statement
        return list(map(tuple, episodes))

    def sightings(self, episode: Iterable[Event], compared: bool = True) -> Iterator[tuple[Sighting, bool]]:
        """Each with whether, if that is to be `compared`, someone who was only watching learnt less of it."""
        public, routes = Viewpoint(self.program, self.program.seats), dict[tuple[int, int], list[Moved]]()
        for event in episode:
            if isinstance(event, Moved):
                routes.setdefault((event.source, event.target), []).append(event)
                continue
            line = self.program.lines[event.line]
            values = self.values(line.types, event.facts)
            # That a choice was forced is the chooser's alone, but is not worth hiding the screen for.
            shared = values[:2] if line.kind is Happening.CHOICE else values
            theirs = public.values(line.types, event.facts) if compared and public.knows(event.audience) else None
            yield Heard(line, values), compared and (theirs is None or theirs[: len(shared)] != shared)
        for moves in routes.values():
            faces, first = self._faces(moves), moves[0]
            seen = SeenMove(
                self._player(first.actor),
                self._player(first.chooser),
                tuple(faces if first.cards.is_ordered else _in_table_order(faces)),
                first.source,
                first.target,
                first.under,
                self.program.card_designs[first.covered] if first.covered >= 0 else None,
            )
            theirs_moved = public._faces(moves) if compared else faces
            yield seen, faces != theirs_moved and _in_table_order(faces) != _in_table_order(theirs_moved)

    def _faces(self, moves: list[Moved]) -> list[int | None]:
        designs = self.program.card_designs
        return [
            designs[card] if self.knows(knowers) else None
            for move in moves
            for card, knowers in zip(move.cards.items, move.cards.knowers, strict=True)
        ]

    def _player(self, fact: Fact) -> int | None:
        return fact.items[0] if self.knows(fact.knowers[0]) and fact.items[0] >= 0 else None

    # These two give cards by their numbers, for a search that must leave those where they are.

    def cards_found(self, ledger: Ledger, events: Iterable[Event]) -> set[int]:
        """Those that it knows the piles of, now or as they moved."""
        found = {card for card, knowers in enumerate(ledger.known) if self.knows(knowers)}
        return found | self._cards_in(event.cards for event in events if isinstance(event, Moved))

    def cards_named(self, events: Iterable[Event]) -> set[int]:
        notes = (event for event in events if not isinstance(event, Moved) and self.knows(event.audience))
        pairs = (pair for note in notes for pair in zip(self.program.lines[note.line].types, note.facts, strict=True))
        return self._cards_in(fact for type, fact in pairs if (type.item or type).kind is Kind.CARD)

    def _cards_in(self, facts: Iterable[Fact]) -> set[int]:
        return {card for fact in facts for card, mask in zip(fact.items, fact.knowers, strict=True) if self.knows(mask)}

    # How things stand

    def cleared(self, number: int, events: Iterable[Event]) -> list[int]:
        """The cards that were showing on a pile, if these events emptied it."""
        pile, left = self.program.piles[number], list[int]()
        if not (sight.of_pile(pile) == EVERYONE or sight.shows_top(pile)):
            return left
        for move in events:
            if isinstance(move, Moved) and move.statement is not None:
                left = [] if move.target == number else left
                if move.source == number:
                    left += [design for design in self._faces([move]) if design is not None]
        return left[-1:] if sight.shows_top(pile) else left

    def sees_nothing_of(self, number: int) -> bool:
        """Whether a pile never has more for it than a size, but for cards that it is shown."""
        pile = self.program.piles[number]
        return not (self.knows(sight.of_pile(pile)) or sight.shows_top(pile) or self.may_have_spots(number))

    def may_have_spots(self, number: int) -> bool:
        return bool(self.program.piles[number].is_laid_out or self.program.facing or self.program.card_counters)

    def in_sight(self, ledger: Ledger, number: int) -> list[int]:
        """The cards that it sees in a pile: the top one last, but a hand in the order of the card tables."""
        plan, held = ledger.plan, ledger.lists[number]
        pile = self.program.piles[number]
        if self.knows(sight.of_pile(pile)):
            seen = held
        elif self.program.facing:
            seen = [card for card in held if self.knows(ledger.in_sight(card))]
        else:
            seen = held[-1:] if plan.shows_top[number] else []
        faces = list(map(self.program.card_designs.__getitem__, seen))
        if pile.order or plan.is_hand[number]:
            faces.sort(key=pile.order.__getitem__ if pile.order else None)
        return faces

    def pile(self, ledger: Ledger, number: int) -> list[int]:
        """Those, after any that it has been shown there and has not lost track of."""
        seen = self.in_sight(ledger, number)
        return self._shown(ledger, number) + seen if ledger.shown else seen

    def _shown(self, ledger: Ledger, number: int) -> list[int]:
        designs, keeps_order = self.program.card_designs, not ledger.plan.is_hand[number]
        unseen = [c for c in ledger.lists[number] if not self.knows(ledger.in_sight(c))]
        shown = [c for c in unseen if self.knows(ledger.known[c] & ledger.shown.get((number, designs[c]), 0))]
        shown.sort(
            key=lambda c: len(self.program.designs) if keeps_order and self.knows(ledger.placed[c]) else designs[c]
        )
        return [designs[card] for card in shown]

    def layout(self, ledger: Ledger, number: int) -> list[Glimpse]:
        """Each of a pile's cards as it lies, if it is laid out or any is turned up or has a counter on it."""
        program, pile, held = self.program, self.program.piles[number], ledger.lists[number]
        may_differ = program.facing or program.card_counters
        if not (pile.is_laid_out or (may_differ and any(ledger.turned_up(c) or self._marks(ledger, c) for c in held))):
            return []
        spots = [self._as_it_lies(ledger, card) for card in held]
        if sight.is_hand(pile) or (pile.order and self.knows(sight.of_pile(pile))):
            order = pile.order or range(len(program.designs))

            def looks(spot: Glimpse) -> tuple[int, bool, list[tuple[str, int]]]:
                marks = [(holding.name, value) for holding, value in spot.marks]
                return len(order) if spot.value is None else order[spot.value], spot.is_face_up, marks

            spots.sort(key=looks)
        return spots

    def _as_it_lies(self, ledger: Ledger, card: int) -> Glimpse:
        """One that has been turned down again is left for people to remember."""
        number, design = ledger.places[card], self.program.card_designs[card]
        pile, is_in_sight = self.program.piles[number], self.knows(ledger.in_sight(card))
        is_shown = not sight.is_hand(pile) and self.knows(ledger.placed[card] & ledger.shown.get((number, design), 0))
        place = ledger.lists[number].index(card) + 1 if pile.is_laid_out else 0
        face, marks = design if is_in_sight or is_shown else None, self._marks(ledger, card)
        return Glimpse(face, number, is_in_sight, place, marks, ledger.in_sight(card) == EVERYONE)

    def _marks(self, ledger: Ledger, card: int) -> tuple[tuple[Holding, int], ...]:
        counters = ((holding, ledger.slots[holding.first + card]) for holding in self.program.card_counters)
        return tuple((holding, now) for holding, now in counters if now != holding.start and not holding.quiet)

    def number(self, ledger: Ledger, slot: int) -> int | None:
        """What a counter holds, if that is one value and no card."""
        return ledger.slots[slot] if self.knows(ledger.who[slot]) else None

    def glance(self, ledger: Ledger, slots: Iterable[int], piles: Iterable[int]) -> list[int | None]:
        """The same for several, and then the sizes of some piles."""
        seen = []
        for slot in slots:
            seen.append(ledger.slots[slot] if self.knows(ledger.who[slot]) else None)
        for pile in piles:
            seen.append(len(ledger.lists[pile]))
        return seen

    def counter(self, ledger: Ledger, holding: Holding, cell: int) -> tuple[Glimpse, ...] | None:
        """None if it does not know how many things a list has."""
        place = holding.first + cell
        if not holding.is_list:
            tag = ledger.who[place]
            tag = cards.found_again(ledger, ledger.slots[place], tag) if holding.type.kind is Kind.CARD else tag
            return (self.glimpse(ledger, holding.type, ledger.slots[place], tag),)
        if not self.knows(ledger.lengths[place]):
            return None
        items = enumerate(ledger.lists[place])
        return tuple(self.glimpse(ledger, holding.item, v, flow.item(ledger, place, n, EVERYONE)) for n, v in items)

    def is_on_the_table(self, holding: Holding, contents: Sequence[Glimpse] | None) -> bool:
        """A `hidden` counter is there only for those who have been shown it."""
        is_shown = any(each.value is not None for each in contents or ())
        return not holding.quiet and (holding.visibility is not Visibility.NOBODY or is_shown)

    def glimpse(self, ledger: Ledger, type: Type, value: int, tag: Tag) -> Glimpse:
        return self._card(ledger, value, tag) if type.kind is Kind.CARD else _bare(value if self.knows(tag) else None)

    def _card(self, ledger: Ledger, value: int, tag: Tag) -> Glimpse:
        is_known = self.knows(cards.face(ledger, value, tag))
        if value < 0:
            return _bare(value if is_known else None)
        pile = ledger.places[value] if self.knows(pile_of(tag)) else None
        is_in_sight = (
            pile is not None and is_known and self.knows(ledger.plan.sights[pile] | ledger.in_sight(value) & tag)
        )
        return _bare(self.program.card_designs[value] if is_known else None, pile, is_in_sight)

    def options(self, ledger: Ledger, type: Type, values: Sequence[int], tags: Sequence[Tag]) -> tuple[Glimpse, ...]:
        if type.kind is Kind.CARD:
            return tuple(map(self._card_on_offer, repeat(ledger), values, tags))
        return tuple([_bare(value if self.knows(tag) else None) for value, tag in zip(values, tags, strict=True)])

    def _card_on_offer(self, ledger: Ledger, card: int, tag: Tag) -> Glimpse:
        if card < 0 or not self.knows(tag):
            return self._card(ledger, card, tag)
        program, number = self.program, ledger.places[card]
        pile = program.piles[number]
        if pile.is_laid_out or (program.facing and pile.visibility is Visibility.NOBODY):
            return self._as_it_lies(ledger, card)
        if program.card_counters:
            return self._card(ledger, card, tag)._replace(marks=self._marks(ledger, card))
        if self.knows(ledger.placed[card] & ledger.plan.sights[number]):
            # The usual case, a card in one's own hand, takes a short cut to the same glimpse.
            return _bare(program.card_designs[card], number, True)
        return self._card(ledger, card, tag)

    def items(self, ledger: Ledger, type: Type, number: int) -> tuple[Glimpse, ...]:
        """Those of a list whose length has been made public, such as a race's prizes."""
        return self.options(ledger, type, ledger.lists[number], flow.items(ledger, number, EVERYONE))

    def knows_who_acts(self, ledger: Ledger, choices: Sequence[tuple[Question, Offer]]) -> bool:
        """Whether it will be told who makes these choices; or with none, who rolls."""
        masks = [offer.chooser & choosing.noticing(ledger, question) for question, offer in choices]
        return all(map(self.knows, masks or [ledger.who[Slot.PLAYER] & ledger.following]))

    def entrants(self, ledger: Ledger, number: int) -> list[int]:
        """Who it knows to be in a race."""
        is_known = self.knows(flow.whole(ledger, number))
        return [seat for seat in ledger.lists[number] if is_known or seat == self.seat]


def _in_table_order(designs: Iterable[int | None]) -> list[int | None]:
    return sorted(designs, key=lambda design: (design is None, design or 0))
