"""Lowers what is kept for each card: which way up it lies, and its counters. Each has a row of slots, by card."""

from ruledsl import types
from ruledsl.check import model
from ruledsl.check.kinds import Verb
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Happening, Holding
from ruledsl.knowledge import sight
from ruledsl.lower import sightings
from ruledsl.lower.builder import Typed, negated, op
from ruledsl.lower.context import Context
from ruledsl.lower.values import queries
from ruledsl.types import Visibility

_STEPS_FOR_A_CARD = 40


def lift(context: Context, cards: Operand, is_list: bool) -> None:
    """Cards are about to move. Their counters go with them only from a pile that is face up."""
    if is_list and context.program.card_counters:
        with context.through(cards) as card:
            lift(context, card, False)
    elif context.program.card_counters:
        _clear_unless_face_up(context, cards, ir.PlaceOf(cards))


def _clear_unless_face_up(context: Context, card: Operand, pile: Operand) -> None:
    with context.when(op("!=", context.watcher_of(pile), sight.ALL_SEE)):
        for holding in context.program.card_counters:
            context.store(op("+", holding.first, card), holding.start)


def settle(context: Context, cards: Operand, is_list: bool, pile: Operand) -> None:
    """Cards that have moved, or are to be mixed, lie as the pile says. A counter would mark one that is not face up."""
    _lay(context, cards, is_list, pile)
    sightings.landed(context, cards, is_list)


def _lay(context: Context, cards: Operand, is_list: bool, pile: Operand) -> None:
    program = context.program
    if is_list and program.card_rows:
        with context.through(cards) as card:
            _lay(context, card, False, pile)
    elif program.card_rows:
        if program.facing:
            context.store(op("+", program.facing, cards), 0)
        if program.card_counters:
            _clear_unless_face_up(context, cards, pile)


def turn_all_down(context: Context) -> None:
    if facing := context.program.facing:
        with context.counting(0, len(context.program.card_homes)) as card:
            context.store(op("+", facing, card), 0)


def turn(context: Context, act: model.Act) -> None:
    (cards,), is_up, program = act.operands, int(act.verb is Verb.TURN_UP), context.program
    listed = context.copy_of(queries(context).items(cards), types.CARD)
    context.spend(op("*", ir.Size(listed), _STEPS_FOR_A_CARD), act.span)
    with context.through(listed, types.CARD) as card:
        if cards.type.leaf.optional:
            context.check(op("<=", 0, card), cards.span, "Ask first whether it `is not none`.", "This card is none.")
        pile = ir.Load(context.made_public(ir.PlaceOf(card)))
        if not is_up:
            lies_up = tuple(int(each.visibility in (Visibility.EVERYONE, Visibility.TOP)) for each in program.piles)
            hint = "Declare that pile `face down`, and `turn up` the cards that are to be seen."
            message = ("Cards cannot be turned down in ", (types.PILE, pile), ", where they lie face up.")
            context.check(negated(context.lookup(lies_up, pile)), act.span, hint, *message)
        slot, differs = op("+", program.facing, card), context.slot()
        is_hidden = op("!=", context.watcher_of(pile), sight.ALL_SEE)
        context.emit(ir.Jot(differs, op("and", is_hidden, op("!=", ir.Load(slot), is_up))))
        context.store(slot, is_up)
        sightings.landed(context, card, False)
        tell(context, Happening.FACING, card, (types.YES_NO, is_up), ir.Load(differs))


def tell(
    context: Context, kind: Happening, card: Operand, now: Typed, when: Operand, holding: Holding | None = None
) -> None:
    where = ((types.PILE, ir.PlaceOf(card)), (types.NUMBER, 0))
    context.note(kind, (types.CARD, card), *where, now, when=when, holdings=(holding,) if holding else ())
