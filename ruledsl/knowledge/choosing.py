"""What a chooser knows of their options, and who learns what they chose."""

from collections.abc import Sequence
from typing import NamedTuple

from ruledsl.ir.program import Question
from ruledsl.knowledge import cards, flow
from ruledsl.knowledge.events import Fact, Noted
from ruledsl.knowledge.ledger import Ledger
from ruledsl.knowledge.tags import EVERYONE, NOBODY, Secret, Tag, derived, fresh, in_all, includes


class Offer(NamedTuple):
    """The part of a choice that only a watched game has."""

    # One for each option.
    tags: tuple[Tag, ...]
    # Whether the chooser does not know the options, and picks among them by place.
    is_blind: bool
    # Who knows who is choosing, and who knows that there is nothing to choose from.
    chooser: int
    known_empty: int
    prompt: tuple[Fact, ...] = ()
    # A number to show beside each option.
    details: Fact | None = None


def offer(ledger: Ledger, question: Question, seat: int, whose: Tag, source: int, where: int) -> Offer:
    """With a tag for each item of the list. To be offered a value is to be told it, unless the choice is blind."""
    items, own = ledger.lists[source], 1 << seat
    tags = flow.items(ledger, source, where)
    is_blind = question.is_always_blind or (question.may_be_blind and not includes(in_all(tags), seat))
    flow.disclose(ledger, [whose], own)
    if question.of_cards:
        tags = [
            tag if tag & own else cards.pointed_out(ledger, card, tag, own)
            for card, tag in zip(items, tags, strict=True)
        ]
    elif not is_blind:
        tags = [EVERYONE] * len(items)
    return Offer(tuple(tags), is_blind, int(whose), NOBODY if items else ledger.lengths[source] & where | own)


def noticing(ledger: Ledger, question: Question) -> int:
    """Who learns that a choice is made at all."""
    return ledger.following if question.secret else EVERYONE


def answer(
    ledger: Ledger,
    question: Question,
    seat: int,
    offer: Offer,
    options: Sequence[int],
    positions: Sequence[int],
    is_forced: bool,
) -> tuple[list[Tag], Tag, Noted]:
    """The tags of what was chosen and of how many, and the event."""
    own, chosen = 1 << seat, tuple(map(options.__getitem__, positions))
    hearing = own if question.secret else EVERYONE
    tags: list[Tag] = []
    knowers: list[int] = []
    for position in positions:
        if question.of_cards:
            tags.append(_chosen_card(ledger, question, seat, offer, options[position], offer.tags[position]))
            knowers.append(cards.face(ledger, options[position], tags[-1]) & own)
        else:
            knowers.append(own & offer.tags[position] if question.secret else EVERYONE)
            tags.append(derived(knowers[-1]))
    audience = own | noticing(ledger, question)
    if question.secret or not question.pass_label:
        audience &= ~offer.known_empty
    # Seeing who was asked shows how the game came here.
    is_seen = offer.chooser == EVERYONE and not question.secret and not offer.known_empty & ~own
    if ledger.doubts:
        ledger.doubts = {branch: seats | (EVERYONE if is_seen else own) for branch, seats in ledger.doubts.items()}
    picked = Fact(chosen, tuple(knowers), hearing, not question.of_cards)
    facts = (Fact.of(seat, offer.chooser | own), picked, Fact.of(is_forced, own))
    return tags, derived(hearing), Noted(question.line, audience, facts)


def _chosen_card(ledger: Ledger, question: Question, seat: int, offer: Offer, card: int, tag: Tag) -> Secret:
    own = 1 << seat
    if card < 0:
        return fresh(tag & own)
    if question.secret:
        chosen = fresh(tag & own)
    else:
        # All can watch someone reach for a card, but not along the inside of a hand.
        is_in_hand = ledger.plan.is_hand[ledger.places[card]]
        chosen = fresh(tag & own | ledger.in_sight(card) | (NOBODY if is_in_hand else tag))
        chosen.pile = EVERYONE if includes(tag, seat) else NOBODY
        chosen.chooser = seat if offer.chooser == EVERYONE else -1
    chosen.face, chosen.present = cards.face(ledger, card, tag) & own, own if question.secret else EVERYONE
    return chosen
