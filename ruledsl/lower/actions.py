"""Lowers the statements that change the table, each with the note that tells of it."""

from ruledsl import limits, types
from ruledsl.check import model
from ruledsl.check.kinds import Name, Stage, Verb
from ruledsl.english import spaced
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Happening, Junction, Slot
from ruledsl.knowledge import sight
from ruledsl.lower import holders, marks, memos, seating, sightings, values
from ruledsl.lower.builder import Part, between, op
from ruledsl.lower.context import Context
from ruledsl.lower.values import queries
from ruledsl.types import PLAYER, Holder, Kind

_ACTOR = ir.Load(Slot.PLAYER)
_STEPS_FOR_A_CARD = 20


def assign(context: Context, act: model.Act) -> None:
    target, source = act.operands
    is_dealer = model.is_built_in(target, Name.DEALER)
    result = (values.present if is_dealer else values.value)(context, source)
    if isinstance(target, model.Read):
        context.write(target.variable, result)
    elif isinstance(target, model.Held):
        result, differs = context.simple(result), context.slot()
        place, owner = values.place_of(context, target)
        context.emit(ir.Jot(differs, _differs(target.type, place, result)))
        context.put(place, target.type, result)
        context.note_witnesses(target.holding, result)
        _tell_change(context, target, place, owner, ir.Load(differs))
    else:
        assert is_dealer
        context.store(Slot.DEALER, result)


def _differs(type: types.Type, place: Operand, result: Operand) -> Operand:
    if type.kind is Kind.LIST:
        return op("<", 0, op("+", ir.Size(place), ir.Size(result)))
    # Whether it is the same card as before may be a secret.
    return (
        op("<=", 0, op("max", ir.Load(place), result)) if type.kind is Kind.CARD else op("!=", ir.Load(place), result)
    )


def _tell_change(context: Context, target: model.Held, place: Operand, owner: Operand, differs: Operand) -> None:
    now = (target.type, place if target.type.kind is Kind.LIST else ir.Load(place))
    if target.holding.holder is Holder.CARD:
        marks.tell(context, Happening.MARK, owner, now, differs, context.holding(target))
    else:
        context.note(Happening.COUNTER, (PLAYER, owner), now, when=differs, holdings=(context.holding(target),))


def _counter(context: Context, term: model.Held) -> tuple[Operand, Operand]:
    """Its slot or list, and the cell to tell of. A card's number is never told."""
    place, cell = values.place_of(context, term)
    return place, 0 if term.holding.holder is Holder.CARD else cell


def change_list(context: Context, act: model.Act) -> None:
    target, items = act.operands
    if isinstance(target, model.Held):
        place, owner = values.place_of(context, target)
        queries(context).change(place, act.verb is Verb.EXTEND, items)
        _tell_change(context, target, place, owner, 1)
    else:
        assert isinstance(target, model.Read)
        queries(context).change(context.read(target.variable), act.verb is Verb.EXTEND, items)


def pay(context: Context, act: model.Act) -> None:
    amount_term, payer, payee = act.operands
    money = types.Type(Kind.NUMBER, amount_term.type.currency or payer.type.currency)
    amount = context.pin(values.value(context, amount_term))
    (source, giver), (target, taker) = (_account(context, side) for side in (payer, payee))
    context.check(
        op("<=", 0, amount), amount_term.span, "Pay the other way instead.", "Nobody can pay ", (money, amount), "."
    )
    context.check(
        op("<=", amount, ir.Load(source)),
        act.span,
        f"Ask first whether there is enough, or pay `min({amount_term.span.text}, {payer.span.text})`.",
        *("There is only ", (money, ir.Load(source)), " in ", *_account_name(payer, giver)),
        *(", which is not enough to pay ", (money, amount), "."),
    )
    context.increase(source, op("-", 0, amount))
    context.store(target, context.bounded(op("+", ir.Load(target), amount), act.span))
    holdings = (context.holding(payer), context.holding(payee))
    paid = ((PLAYER, giver), (PLAYER, taker), (money, amount))
    context.note(Happening.PAY, *paid, when=op("!=", amount, 0), holdings=holdings)


def _account(context: Context, term: model.Term) -> tuple[Operand, Operand]:
    if isinstance(term, model.Held):
        place, cell = _counter(context, term)
        if term.holding.may_be_blank:
            context.store(place, values.zero_if_blank(context, term, ir.Load(place)))
        return place, cell
    assert isinstance(term, model.Read)
    return context.home(term.variable), 0


def _account_name(term: model.Term, owner: Operand) -> list[Part]:
    if not isinstance(term, model.Held):
        return [f"`{term.span.text}`"]
    if term.key or term.holding.holder in (Holder.TEAM, Holder.CARD):
        return [f"`{term.span.text}`"]
    name = spaced(term.holding.name)
    return [(PLAYER, owner), f"'s {name}"] if term.holding.per_player else [f"the {name}"]


def move(context: Context, act: model.Act) -> None:
    cards, pile_term, *named = act.operands
    is_many = cards.type.is_collection
    if is_many:
        moved: Operand = context.copy_of(queries(context).items(cards), types.CARD)
    else:
        moved = context.pin(values.present(context, cards), types.CARD)
    pile = context.pin(values.present(context, pile_term))
    if is_many:
        context.spend(op("*", ir.Size(moved), _STEPS_FOR_A_CARD), act.span)
    else:
        context.emitted += _STEPS_FOR_A_CARD
    holders.note_move(context, moved, is_many, pile)
    marks.lift(context, moved, is_many)
    context.emit(ir.Move(moved, is_many, pile, act.verb is Verb.MOVE_UNDER, context.emitted))
    marks.settle(context, moved, is_many, pile)
    for target in named:
        assert isinstance(target, model.Read)
        context.write(target.variable, moved)
    context.junction(Junction.AFTER_MOVE)


def deal(context: Context, act: model.Act) -> None:
    *each, source_term, piles_term = act.operands
    count = context.pin(values.value(context, each[0])) if each else 0
    source = context.pin(values.present(context, source_term))
    piles = context.copy_of(queries(context).items(piles_term))
    wanted = op("min", op("max", count, 0), limits.NUMBER // limits.LIST_LENGTH)
    total = context.pin(
        op("*", wanted, ir.Size(piles)) if each else op("*", ir.Size(source), op("<", 0, ir.Size(piles)))
    )
    context.check(
        op("<=", total, ir.Size(source)),
        act.span,
        f"Deal fewer, as in `min(..., {source_term.span.text}.size)`, or refill it first.",
        *("There are not enough cards: this deals ", (types.NUMBER, total), ", and "),
        *((types.PILE, source), " has ", (types.NUMBER, ir.Size(source)), "."),
    )
    context.spend(op("*", total, _STEPS_FOR_A_CARD), act.span)
    statement = context.emitted
    with context.counting(0, total) as dealt:
        pile = context.pin(ir.Item(piles, op("mod", dealt, ir.Size(piles))))
        if piles_term.type.item and piles_term.type.item.optional:
            context.check(
                op("<=", 0, pile), piles_term.span, "Ask first whether it `is not none`.", "This pile is none."
            )
        holders.note_move(context, _top(source), False, pile)
        marks.lift(context, _top(source), False)
        context.emit(ir.Move(_top(source), False, pile, False, statement))
        marks.settle(context, _top(pile), False, pile)
    context.junction(Junction.AFTER_MOVE)


def _top(pile: Operand) -> Operand:
    return ir.Item(pile, op("-", ir.Size(pile), 1))


def shuffle(context: Context, act: model.Act) -> None:
    pile = context.pin(values.present(context, act.operands[0]))
    context.spend(op("*", ir.Size(pile), 4), act.span)
    marks.settle(context, pile, True, pile)
    context.pause(lambda then: ir.Shuffle(pile, then))
    sightings.shuffled(context, pile)
    context.junction(Junction.AFTER_SHUFFLE)
    is_dealing = context.current is not None and context.current.name == Stage.SETUP
    shuffler = ir.Load(Slot.DEALER) if is_dealing else types.ABSENT_VALUE
    context.note(Happening.SHUFFLE, (PLAYER, shuffler), (types.PILE, pile))


def swap(context: Context, act: model.Act) -> None:
    if act.operands[0].type.kind is Kind.CARD:
        _swap_cards(context, act)
        return
    one, other = (ir.Load(context.made_public(values.present(context, operand))) for operand in act.operands)
    context.spend(op("*", op("+", ir.Size(one), ir.Size(other)), _STEPS_FOR_A_CARD), act.span)
    for cards, pile in [(context.copy_of(one), other), (context.copy_of(other), one)]:
        holders.note_move(context, cards, True, pile)
        marks.lift(context, cards, True)
        context.emit(ir.Move(cards, True, pile, False, None))
        marks.settle(context, cards, True, pile)
    context.note(Happening.SWAP, (types.PILE, one), (types.PILE, other))


def _swap_cards(context: Context, act: model.Act) -> None:
    """Each takes the other's place, except in a hand, where nobody could see that."""
    cards = [context.pin(values.present(context, operand), types.CARD) for operand in act.operands]
    piles = [ir.Load(context.made_public(ir.PlaceOf(card))) for card in cards]
    places = [context.pin(queries(context).find(pile, card, act.span)) for pile, card in zip(piles, cards, strict=True)]
    has_places = tuple(int(not sight.is_hand(pile)) for pile in context.program.piles)
    with context.when(ir.Load(context.made_public(op("!=", *cards)))):
        for card, pile, place in zip(cards, piles[::-1], places[::-1], strict=True):
            context.emitted += _STEPS_FOR_A_CARD
            holders.note_move(context, card, False, pile)
            marks.lift(context, card, False)
            context.emit(ir.Move(card, False, pile, False, statement := context.emitted))
            with context.when(context.lookup(has_places, pile)):
                context.emit(ir.Slide(pile, op("-", place, 1), statement))
            marks.settle(context, card, False, pile)


def show(context: Context, act: model.Act) -> None:
    subject, *viewers = act.operands
    type = types.list_of(types.CARD) if subject.type.kind is Kind.PILE else subject.type
    owner: Operand = 0
    if isinstance(subject, model.Held) and not subject.holding.is_pile and (type.item or type).kind is not Kind.CARD:
        place, owner = _counter(context, subject)
        shown = context.pin(place if type.kind is Kind.LIST else ir.Load(place))
    else:
        shown = context.pin(
            (values.present if (type.item or type).kind is Kind.CARD else values.value)(context, subject)
        )
    to_whom = [(types.list_of(PLAYER), context.pin(queries(context).items(each))) for each in viewers]
    if type.kind is Kind.LIST:
        context.spend(ir.Size(shown), act.span)
    if (type.item or type).kind is Kind.CARD:
        sightings.shown(context, shown, type.kind is Kind.LIST)
    memos.shown(context, act, type, shown, [seats for _, seats in to_whom])
    whose = (types.PILE if (type.item or type).kind is Kind.CARD else PLAYER, owner)
    name = (subject.variable.name,) if isinstance(subject, model.Read) else ()
    context.note(Happening.SHOW, whose, (type, shown), *to_whom, text=name, holdings=(context.holding(subject),))


def roll(context: Context, act: model.Act) -> None:
    count_term, die_term, target = act.operands
    number, die = next((n, die) for n, die in enumerate(context.rules.dice) if die.name == die_term.type.die)
    count, faces = context.pin(values.value(context, count_term)), context.new_list()
    hint = f"Roll from 0 to {limits.DICE_IN_A_ROLL:,} at a time."
    context.check(
        between(0, count, limits.DICE_IN_A_ROLL),
        count_term.span,
        hint,
        "Nobody can roll ",
        (types.NUMBER, count),
        " dice.",
    )
    context.charge(count)
    context.program.rolls[faces] = act.span
    context.junction(Junction.BEFORE_BRANCHING)
    context.pause(lambda then: ir.Roll(number, count, faces, then))
    rolled = faces if target.type.kind is Kind.LIST else ir.Item(faces, 0)
    owner: Operand = 0
    if isinstance(target, model.Held):
        place, owner = _counter(context, target)
        context.put(place, target.type, rolled)
    else:
        assert isinstance(target, model.Read)
        context.write(target.variable, rolled)
        memos.rolled(context, act, target.type, rolled)
    told = ((PLAYER, _ACTOR), (PLAYER, owner), (types.NUMBER, count), (types.list_of(die.face_type), faces))
    context.note(Happening.ROLL, *told, when=op("<", 0, count), holdings=(context.holding(target),))


def next_turn(context: Context, act: model.Act) -> None:
    context.store(Slot.NEXT_PLAYER, values.present(context, act.operands[0]))
    if context.current and context.current.is_example:
        context.store(Slot.PLAYER, ir.Load(Slot.NEXT_PLAYER))


def reverse(context: Context, _act: model.Act) -> None:
    context.store(Slot.DIRECTION, op("-", 0, ir.Load(Slot.DIRECTION)))
    context.note(Happening.REVERSE)


def eliminate(context: Context, act: model.Act) -> None:
    standing = {Verb.ELIMINATE: seating.OUT, Verb.ELIMINATE_FOR_GOOD: seating.OUT_FOR_GOOD, Verb.BRING_BACK: 0}[
        act.verb
    ]
    with context.through(context.copy_of(queries(context).items(act.operands[0]))) as seat:
        flag = op("+", context.program.eliminated, seat)
        with context.when(op("<=", 0, seat)):
            with context.when(op("==" if standing else "!=", ir.Load(flag), 0)):
                context.note(Happening.ELIMINATE if standing else Happening.BRING_BACK, (PLAYER, seat))
            context.store(flag, op("max", ir.Load(flag), standing) if standing else 0)
    seating.list_those_playing(context)
