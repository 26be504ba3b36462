"""Follows cards as they are moved, mixed and shown.

What a seat is left knowing must depend only on what it could see. So whoever does not see which card left a pile loses
track of all that were there, even if the one that they knew has stayed.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

from ruledsl.knowledge.ledger import Ledger
from ruledsl.knowledge.tags import (
    EVERYONE,
    NOBODY,
    Secret,
    Tag,
    Telling,
    as_secret,
    fresh,
    in_all,
    in_any,
    pile_of,
    presence_of,
)

# Reading


def face(ledger: Ledger, card: int, tag: Tag) -> int:
    """Who knows which card a value is."""
    if card < 0:
        return presence_of(tag)
    return tag & ledger.placed[card] | tag.face if type(tag) is Secret else tag & ledger.placed[card]


def found_again(ledger: Ledger, card: int, tag: Tag) -> Tag:
    """Whoever remembers a card that has no twin can point at it again once they see it."""
    if not isinstance(tag, Secret) or card < 0 or not (finders := tag.face & ledger.placed[card] & ~tag):
        return tag
    return tag.but(tag | finders) if len(ledger.plan.twins(card)) == 1 else tag


def pointed_out(ledger: Ledger, card: int, tag: Tag, seats: int) -> Tag:
    """A card is singled out before these seats, which shows which one it is to those of them that can see it."""
    seeing = seats & (EVERYONE if card < 0 else ledger.in_sight(card))
    return tag.but(tag | seeing) if isinstance(tag, Secret) and seeing & ~tag else tag


def same(ledger: Ledger, one: int, its_tag: Tag, other: int, other_tag: Tag) -> int:
    """Who knows whether two values are the same card."""
    both_faces = face(ledger, one, its_tag) & face(ledger, other, other_tag)
    absence = in_any(presence_of(tag) for card, tag in ((one, its_tag), (other, other_tag)) if card < 0)
    told_apart = absence & presence_of(its_tag) & presence_of(other_tag)
    are_twins = min(one, other) >= 0 and len(twins := ledger.plan.twins(one)) > 1 and other in twins
    return its_tag & other_tag | told_apart | (NOBODY if are_twins else both_faces)


# Moving


class Transit(NamedTuple):
    """Cards that are on their way from one pile to another, with who knows each face."""

    cards: Sequence[int]
    tags: Sequence[Tag]
    faces: Sequence[int]
    source: int
    target: int
    is_whole_pile: bool
    # Who sees the cards as they land.
    met_by: int


def lift(ledger: Ledger, cards: Sequence[int], tags: Sequence[Tag], target: int, one_by_one: bool) -> Transit:
    """Different cards are about to leave one pile. `one_by_one` is whether each will lie on top for a moment."""
    source, plan = ledger.places[cards[0]], ledger.plan
    met_by = EVERYONE if one_by_one and plan.shows_top[target] else plan.sights[target]
    faces, lost, unaware = [], {}, NOBODY
    for card, tag in zip(cards, tags, strict=True):
        followers = tag | ledger.in_sight(card)
        faces.append(face(ledger, card, tag) | followers & ledger.placed[card] | met_by)
        lost[card] = ~followers
        unaware |= ~followers
    if unaware:
        _lose_track(ledger, dict.fromkeys(ledger.lists[source], unaware) | lost)
    if unaware or ledger.vague[source]:
        _take_from_what_is_known(ledger, source, dict(zip(cards, faces, strict=True)), unaware)
    return Transit(cards, tags, faces, source, target, len(cards) == len(ledger.lists[source]), met_by)


def _take_from_what_is_known(ledger: Ledger, pile: int, faces: dict[int, int], unaware: int) -> None:
    """Seeing what left is enough to know what is still there, though not where, nor which of two twins."""
    known, placed, in_the_dark = ledger.known, ledger.placed, ~in_all(faces.values())
    seeing, vague = ledger.plan.sights[pile], NOBODY
    for card in [card for card in ledger.lists[pile] if known[card] != seeing and card not in faces]:
        placed[card] &= ~unaware | seeing | ledger.turned_up(card)
        known[card] &= placed[card] | ~in_the_dark
        vague |= known[card] & ~placed[card]
    ledger.vague[pile] = vague
    for card, seats in faces.items():
        _take_twin(ledger, card, seats & ~known[card], faces)


def _take_twin(ledger: Ledger, card: int, seats: int, passed_over: Collection[int]) -> None:
    """These seats have just seen the card. If they knew of one like it somewhere in its pile, this may be that one."""
    pile = ledger.places[card]
    for twin in ledger.plan.twins(card) if seats & ledger.vague[pile] else ():
        if twin != card and twin not in passed_over and ledger.places[twin] == pile:
            taken = seats & ledger.known[twin] & ~ledger.placed[twin]
            ledger.known[twin] &= ~taken
            seats &= ~taken


def land(ledger: Ledger, transit: Transit) -> None:
    source, target, known, placed = transit.source, transit.target, ledger.known, ledger.placed
    for card, seats in zip(transit.cards, transit.faces, strict=True):
        known[card] = seats | (known[card] if transit.is_whole_pile else NOBODY)
        placed[card] = known[card] if len(transit.cards) == 1 else seats
        ledger.vague[target] |= known[card] & ~placed[card]
    for pile in (source, target):
        _look_at(ledger, pile)
    if ledger.shown:
        designs = ledger.plan.program.card_designs
        for card in transit.cards:
            if carried := ledger.shown.get((source, designs[card]), NOBODY) & known[card] & ~transit.met_by:
                ledger.shown[target, designs[card]] = ledger.shown.get((target, designs[card]), NOBODY) | carried
        _tidy_shown(ledger, source)
    # Everyone saw where they went, so whatever named them now points there.
    if Secret in map(type, transit.tags):
        _tell(ledger, zip(transit.tags, repeat(EVERYONE)), zip(transit.tags, transit.faces, strict=True))


def _look_at(ledger: Ledger, pile: int) -> None:
    cards = ledger.lists[pile]
    if cards and ledger.plan.shows_top[pile]:
        _see(ledger, cards[-1], EVERYONE)
    elif len(cards) == 1:
        ledger.placed[cards[0]] = ledger.known[cards[0]]


def _see(ledger: Ledger, card: int, seats: int) -> None:
    _take_twin(ledger, card, seats & ~ledger.known[card], ())
    ledger.known[card] |= seats
    ledger.placed[card] |= seats


def _tidy_shown(ledger: Ledger, pile: int) -> None:
    for key in [key for key in ledger.shown if key[0] == pile]:
        ledger.shown[key] &= in_any(ledger.known[c] for c in ledger.plan.copies[key[1]] if ledger.places[c] == pile)
        if not ledger.shown[key]:
            del ledger.shown[key]


# Mixing


def before_mixing(ledger: Ledger, piles: Collection[int]) -> None:
    _lose_track(ledger, {card: EVERYONE for pile in piles for card in ledger.lists[pile]})


def after_mixing(ledger: Ledger, piles: Collection[int]) -> None:
    for pile in piles:
        for card in ledger.lists[pile]:
            ledger.known[card] = ledger.placed[card] = ledger.in_sight(card)
        ledger.vague[pile] = NOBODY
    ledger.shown = {key: seats for key, seats in ledger.shown.items() if key[0] not in piles}


def pick(ledger: Ledger, number: int, where: int) -> Tag:
    """The tag of a card that is about to be picked blind from a list. Picking mixes those that are not in sight."""
    cards = [card for card in ledger.lists[number] if card >= 0]
    following = where & ledger.lengths[number] & in_all(ledger.tags_of(number))
    lost = {card: following & ledger.following & ~ledger.in_sight(card) for card in cards}
    _lose_track(ledger, lost)
    piles = {ledger.places[card] for card in cards}
    for pile in piles:
        mixed = in_any(seats for card, seats in lost.items() if ledger.places[card] == pile)
        for card in ledger.lists[pile] if mixed else ():
            ledger.placed[card] &= ~lost.get(card, NOBODY)
            ledger.known[card] &= ledger.placed[card] | ~mixed
        _tidy_shown(ledger, pile)
    picked = fresh(following & in_all(map(ledger.in_sight, cards)))
    picked.pile = following if len(piles) == 1 else NOBODY
    picked.present = following if len(cards) == len(ledger.lists[number]) else NOBODY
    return picked


# Showing


def show(ledger: Ledger, cards: Sequence[int], tags: Sequence[Tag], seats: int) -> None:
    """A card is held up from a hand without showing its place there, and anywhere else is turned where it lies."""
    program, known, placed = ledger.plan.program, ledger.known, ledger.placed
    is_hand = ledger.plan.is_hand
    pointing = [t | (NOBODY if is_hand[ledger.places[c]] else seats) for c, t in zip(cards, tags, strict=True)]
    # The cards that stand for those shown so far, for each seat.
    counted = dict.fromkeys(cards, seats)
    for card, followers in dict(zip(cards, pointing, strict=True)).items():
        pile, news = ledger.places[card], seats & ~known[card]
        for twin in ledger.plan.twins(card) if news else ():
            if ledger.places[twin] == pile:
                # For all they know, it is the twin that they knew of already.
                taken = news & known[twin] & ~counted.get(twin, NOBODY) & ~(followers & placed[twin])
                counted[twin] = counted.get(twin, NOBODY) | taken
                known[twin] &= ~(taken & followers)
                news &= ~(taken & ~followers)
        known[card] |= news
        placed[card] |= seats & followers
        ledger.vague[pile] |= known[card] & ~placed[card]
        if unseen := seats & ~ledger.in_sight(card):
            key = (pile, program.card_designs[card])
            ledger.shown[key] = ledger.shown.get(key, NOBODY) | unseen
        _look_at(ledger, pile)
    _tell(ledger, [(tag, seats & at) for tag, at in zip(tags, pointing, strict=True)], ((tag, seats) for tag in tags))


def point_at(ledger: Ledger, card: int, tag: Tag) -> None:
    """Something is done to a card where it lies, which may be that it is turned up."""
    pile, seeing = ledger.places[card], ledger.in_sight(card)
    _see(ledger, card, seeing)
    following = seeing if ledger.plan.is_hand[pile] else EVERYONE
    _tell(ledger, [(tag, following)], [(tag, seeing)])


# The names and counters that hold cards


def _lose_track(ledger: Ledger, losers: Mapping[int, int]) -> None:
    """For some cards, who can no longer follow each."""
    program, slots, who = ledger.plan.program, ledger.slots, ledger.who
    # Whatever everyone could point at, everyone knows to be one card.
    in_the_open: dict[int, Secret] = {}

    def changed(card: int, tag: Tag) -> Tag:
        if not (lost := losers[card] & pile_of(tag)):
            return tag
        old = tag if isinstance(tag, Secret) else in_the_open.setdefault(card, as_secret(tag))
        return old.but(old & ~lost, face=face(ledger, card, old), pile=old.pile & ~lost, present=presence_of(old))

    for slot in program.card_slots:
        if slots[slot] in losers:
            who[slot] = changed(slots[slot], who[slot])
    for number in program.card_lists:
        if not losers.keys().isdisjoint(cards := ledger.lists[number]):
            pairs = zip(cards, ledger.tags_of(number), strict=True)
            ledger.marks[number] = [changed(card, tag) if card in losers else tag for card, tag in pairs]


def _tell(ledger: Ledger, places: Iterable[tuple[Tag, int]], faces: Iterable[tuple[Tag, int]]) -> None:
    program, who, place_told, face_told = ledger.plan.program, ledger.who, Telling(places), Telling(faces)
    roots = face_told.roots

    def changed(tag: Secret) -> Tag:
        if not (seen := face_told.of(tag)) | (pointed := place_told.of(tag)):
            return tag
        chooser = -1 if pointed == EVERYONE else tag.chooser
        return tag.but(tag | pointed, face=tag.face | seen, present=tag.present | seen, chooser=chooser)

    for slot in program.card_slots:
        if isinstance(tag := who[slot], Secret) and tag.root in roots and ledger.slots[slot] >= 0:
            who[slot] = changed(tag)
    for number in program.card_lists:
        for index, tag in enumerate(marks := ledger.marks.get(number, [])):
            if type(tag) is Secret and tag.root in roots and ledger.lists[number][index] >= 0:
                marks[index] = changed(tag)
