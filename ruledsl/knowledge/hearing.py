"""Who learns what from each thing that happens."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import repeat
from typing import assert_never

from ruledsl.ir.program import Happening, Holding, Line, Slot
from ruledsl.knowledge import cards, flow, sight
from ruledsl.knowledge.events import Fact, Moved, Noted
from ruledsl.knowledge.ledger import Ledger
from ruledsl.knowledge.tags import (
    EVERYONE,
    NOBODY,
    Secret,
    Tag,
    derived,
    in_all,
    in_any,
    narrowed,
    pile_of,
)
from ruledsl.types import Kind, Type

Tagged = tuple[int, Tag]
_Heard = tuple[int, tuple[Fact, ...]]


def fact(ledger: Ledger, type: Type, value: int, tag: Tag) -> Fact:
    """A value as those who already know it know it. For a list, `value` is its number."""
    if type.kind is not Kind.LIST:
        return Fact.of(value, cards.face(ledger, value, tag) if type.kind is Kind.CARD else int(tag))
    items, tags = tuple(ledger.lists[value]), ledger.tags_of(value)
    if type.item and type.item.kind is Kind.CARD:
        tags = [cards.face(ledger, card, each) for card, each in zip(items, tags, strict=True)]
    return Fact(items, tuple(each & tag for each in tags), ledger.lengths[value] & tag)


def note(ledger: Ledger, number: int, values: Sequence[Tagged]) -> Noted:
    line = ledger.plan.program.lines[number]
    return Noted(number, *_hearer(line.kind)(ledger, line, values))


@cache
def _hearer(kind: Happening) -> Callable[[Ledger, Line, Sequence[Tagged]], _Heard]:
    match kind:
        case Happening.SAY | Happening.FOUL | Happening.RACE | Happening.LATE:
            return _said
        case Happening.COUNTER:
            return _counter
        case Happening.MARK | Happening.FACING:
            return _on_a_card
        case Happening.PAY:
            return _payment
        case Happening.ROLL:
            return _roll
        case Happening.SHOW:
            return _show
        case (
            Happening.SHUFFLE
            | Happening.SWAP
            | Happening.REVERSE
            | Happening.ELIMINATE
            | Happening.BRING_BACK
            | Happening.TURN
            | Happening.ROUND
            | Happening.SCORE
        ):
            return _in_the_open
        case Happening.PRIZES:
            return _prizes
        case Happening.CHOICE:
            raise ValueError("A choice is told of when it is answered.")
    assert_never(kind)


def facts(ledger: Ledger, line: Line, values: Sequence[Tagged]) -> tuple[Fact, ...]:
    return tuple(map(fact, repeat(ledger), line.types, *zip(*values, strict=True))) if values else ()


def _said(ledger: Ledger, line: Line, values: Sequence[Tagged]) -> _Heard:
    return EVERYONE, facts(ledger, line, values)


def _in_the_open(ledger: Ledger, _line: Line, values: Sequence[Tagged]) -> _Heard:
    numbers, tags = zip(*values, strict=True) if values else ((), ())
    flow.disclose(ledger, tags, EVERYONE)
    return EVERYONE, tuple(map(Fact.of, numbers))


def _counter(ledger: Ledger, line: Line, values: Sequence[Tagged]) -> _Heard:
    (holding,), (owner, whose), (now, _) = line.holdings, *values
    assert holding
    flow.disclose(ledger, [whose], told := _told_of(holding, owner))
    tag = EVERYONE if holding.is_list else ledger.who[holding.first + owner]
    return told, (Fact.of(owner), fact(ledger, holding.type, now, tag))


def _told_of(holding: Holding | None, owner: int) -> int:
    return NOBODY if holding is None or holding.quiet else sight.of_counter(holding, owner)


def _on_a_card(ledger: Ledger, line: Line, values: Sequence[Tagged]) -> _Heard:
    (card, tag), (number, _), _, (now, _) = values
    pile = ledger.plan.program.piles[number]
    cards.point_at(ledger, card, tag)
    place = ledger.lists[number].index(card) + 1 if pile.is_laid_out else 0
    facts = (Fact.of(card, ledger.in_sight(card)), Fact.of(number), Fact.of(place), Fact.of(now))
    return _told_of(line.holdings[0], 0) if line.holdings else EVERYONE, facts


def _payment(ledger: Ledger, line: Line, values: Sequence[Tagged]) -> _Heard:
    (giver, one), (taker, other), (amount, its_tag) = values
    sees_giver, sees_taker = _told_of(line.holdings[0], giver), _told_of(line.holdings[1], taker)
    for tag, seats in ((one, sees_giver), (other, sees_taker), (its_tag, sees_giver | sees_taker)):
        flow.disclose(ledger, [tag], seats)
    following = ledger.following
    named = Fact.of(giver, sees_giver | one & following), Fact.of(taker, sees_taker | other & following)
    return sees_giver | sees_taker, (*named, Fact.of(amount))


def _roll(ledger: Ledger, line: Line, values: Sequence[Tagged]) -> _Heard:
    (holding,), (actor, (owner, whose), (count, how_many), (rolled, _)) = line.holdings, values
    seeing = EVERYONE if holding is None else sight.of_counter(holding, owner)
    audience = seeing | ledger.following & how_many
    if holding and holding.is_list:
        ledger.lengths[holding.first + owner] = derived(seeing | audience & whose)
    faces = Fact(tuple(ledger.lists[rolled]), (seeing,) * count)
    return audience, (Fact.of(actor[0], int(actor[1])), Fact.of(owner, seeing | whose), Fact.of(count), faces)


def _show(ledger: Ledger, line: Line, values: Sequence[Tagged]) -> _Heard:
    (owner, whose), (subject, tag), *chosen = values
    type, seats = line.types[1], EVERYONE
    to_whom = [fact(ledger, line.types[2], *each) for each in chosen]
    for viewers in to_whom:
        seats = in_any(1 << seat for seat in viewers.items if seat >= 0)
        knowers = (each | (1 << seat if seat >= 0 else NOBODY) for seat, each in zip(*viewers[:2], strict=True))
        to_whom = [Fact(viewers.items, tuple(knowers), viewers.counted | seats)]
    is_many = type.kind is Kind.LIST
    items = tuple(ledger.lists[subject]) if is_many else (subject,)
    tags = [narrowed(each, tag) for each in ledger.tags_of(subject)] if is_many else [tag]
    length = narrowed(ledger.lengths[subject], tag) if is_many else EVERYONE
    if (type.item or type).kind is not Kind.CARD:
        flow.disclose(ledger, [*tags, length], seats)
        shown = Fact(items, tuple(seats | each for each in tags), seats | length)
        return seats | ledger.following, (Fact.of(owner, seats | whose), shown, *to_whom)
    # In place of a counter's owner comes the pile that the cards are in, if they are all in one.
    tags, items = [t for t, card in zip(tags, items, strict=True) if card >= 0], tuple(c for c in items if c >= 0)
    piles = {ledger.places[card] for card in items}
    pile = Fact.of(min(piles) if len(piles) == 1 else -1, seats | in_all(map(pile_of, tags)))
    faces = tuple(seats | each & ledger.in_sight(card) for card, each in zip(items, tags, strict=True))
    is_ordered = not any(ledger.plan.is_hand[each] for each in piles) and seats == in_any(faces)
    cards.show(ledger, items, tags, seats)
    flow.disclose(ledger, [length], seats)
    audience = seats | ledger.following & length if items else NOBODY
    return audience, (pile, Fact(items, faces, EVERYONE, is_ordered), *to_whom)


def _prizes(ledger: Ledger, line: Line, values: Sequence[Tagged]) -> _Heard:
    """There is a button for each prize, so all can count them, and tell which of the cards in their sight they are."""
    type, number = line.types[0], values[0][0]
    ledger.lengths[number] = EVERYONE
    if type.item and type.item.kind is Kind.CARD:
        pairs = zip(ledger.lists[number], ledger.tags_of(number), strict=True)
        ledger.marks[number] = [cards.pointed_out(ledger, card, tag, EVERYONE) for card, tag in pairs]
    return NOBODY, (fact(ledger, type, number, EVERYONE),)


def move(ledger: Ledger, transit: cards.Transit, statement: int | None, under: bool, covered: int) -> Moved:
    """Once the cards have landed."""
    first, knowers = transit.tags[0], ledger.known if transit.is_whole_pile else ledger.placed
    actor = Fact.of(ledger.slots[Slot.PLAYER], int(ledger.who[Slot.PLAYER]))
    chooser = Fact.of(first.chooser, first.sure) if isinstance(first, Secret) else Fact.of(-1)
    faces = tuple(map(knowers.__getitem__, transit.cards))
    moved = Fact(tuple(transit.cards), faces, EVERYONE, transit.met_by == EVERYONE)
    return Moved(statement, actor, chooser, moved, transit.source, transit.target, under, covered)
