"""Lowers `Study.SIGHTINGS`: a row that says which cards the table has not seen since they were mixed.

It is far cruder than a ledger, and only best play uses it, in games where whatever one seat sees, all see.
"""

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import PICKED_UNSEEN
from ruledsl.knowledge import sight
from ruledsl.knowledge.tags import includes
from ruledsl.lower.builder import negated, op
from ruledsl.lower.context import Context


def _see_if(context: Context, card: Operand, is_seen: Operand) -> None:
    slot = op("+", context.program.unseen, card)
    context.store(slot, op("*", ir.Load(slot), negated(is_seen)))


def _is_in_sight(context: Context, card: Operand) -> Operand:
    seats, pile = range(context.seats), ir.PlaceOf(card)
    all_see = tuple(int(all(includes(each.sight, seat) for seat in seats)) for each in context.program.piles)
    return op("or", context.lookup(all_see, pile), context.is_showing(card, pile))


def shown(context: Context, cards: Operand, is_list: bool) -> None:
    if context.program.unseen and is_list:
        with context.through(cards) as card, context.when(op("<=", 0, card)):
            _see_if(context, card, 1)
    elif context.program.unseen:
        _see_if(context, cards, 1)


def landed(context: Context, cards: Operand, is_list: bool) -> None:
    """Some cards have moved, which may have uncovered others."""
    if not context.program.unseen:
        return
    if is_list:
        with context.through(cards) as card:
            _see_if(context, card, _is_in_sight(context, card))
    else:
        _see_if(context, cards, _is_in_sight(context, cards))
    showing_tops = tuple(number for number, pile in enumerate(context.program.piles) if sight.shows_top(pile))
    if showing_tops:
        with context.through(context.constant_list(showing_tops)) as pile, context.when(op("<", 0, ir.Size(pile))):
            _see_if(context, ir.Item(pile, op("-", ir.Size(pile), 1)), 1)


def shuffled(context: Context, pile: Operand) -> None:
    if context.program.unseen:
        with context.through(pile) as card:
            context.store(op("+", context.program.unseen, card), op("+", pile, 1))
        landed(context, pile, True)


def picked(context: Context, card: Operand) -> None:
    if context.program.unseen:
        with context.when(op("<=", 0, card)):
            slot = op("+", context.program.unseen, card)
            was_known = op("and", negated(ir.Load(slot)), negated(_is_in_sight(context, card)))
            context.increase(slot, op("*", was_known, PICKED_UNSEEN))


def going_home(context: Context, kept: int) -> None:
    """Cards that are gathered lie in the order of the card tables again."""
    if context.program.unseen:
        with context.counting(0, len(context.program.card_homes)) as card:
            _see_if(context, card, negated(ir.Lookup(kept, ir.PlaceOf(card))))
