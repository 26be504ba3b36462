"""Lowers values. A list or pile is lowered to the number of a list, which must be copied to be kept."""

from contextlib import ExitStack
from typing import assert_never

from ruledsl.check import model
from ruledsl.check.kinds import Op
from ruledsl.diagnostics import Span
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Slot
from ruledsl.lower import looking, ordering, seating
from ruledsl.lower.builder import Typed, between, negated, op
from ruledsl.lower.context import Context
from ruledsl.lower.queries import Queries
from ruledsl.types import ABSENT_VALUE, BLANK, NUMBER, Holder, Kind, Type


def queries(context: Context) -> Queries:
    return Queries(context, value, equal)


def value(context: Context, term: model.Term) -> Operand:
    match term:
        case model.Constant():
            return term.value
        case model.Setting():
            return context.settings[term.option.name]
        case model.Read():
            looking.at_name(context, term, named := context.read(term.variable))
            return named
        case model.Held():
            return zero_if_blank(context, term, _held(context, term))
        case model.Column():
            return _printed_on(context, term.card.type, present(context, term.card), term.index, term.span)
        case model.Invoke():
            return invoke(context, term)
        case model.Operation():
            return _operation(context, term)
        case model.BuiltIn():
            return context.built_ins[term.name](context, term)
        case model.Query():
            return queries(context).collect(term)
        case _:
            assert_never(term)


def place_of(context: Context, term: model.Held) -> tuple[Operand, Operand]:
    """The slot or list of a counter or pile, and its cell."""
    holding, cell = term.holding, context.simple(present(context, term.owner)) if term.owner else 0
    if term.owner and holding.holder is Holder.TEAM:
        hint = f"The teams are numbered from 1 to {context.program.teams}."
        context.check(
            between(1, cell, context.program.teams), term.owner.span, hint, "There is no team ", (NUMBER, cell), "."
        )
        cell = context.pin(op("-", cell, 1))
    if term.key and holding.keys:
        cell = context.pin(
            op("+", op("*", cell, len(context.keys[holding.keys])), op("-", value(context, term.key), 1))
        )
    return op("+", context.places[holding], cell), cell


def _held(context: Context, term: model.Held) -> Operand:
    place, cell = place_of(context, term)
    if term.holding.is_pile:
        return place
    looking.at_name(context, term, held := place if term.type.kind is Kind.LIST else ir.Load(place), cell)
    return held


def zero_if_blank(context: Context, term: model.Held, held: Operand) -> Operand:
    if not term.holding.may_be_blank:
        return held
    held = context.simple(held)
    return context.pin(op("*", held, op("!=", held, BLANK)))


def _key(context: Context, keys: model.Term, key: model.Term) -> Operand:
    listed, given = context.keys[keys], context.simple(value(context, key))
    if listed == tuple(range(listed[0], listed[0] + len(listed))):
        place = context.pin(op("+", given, 1 - listed[0]))
    else:
        place = queries(context).find(context.constant_list(listed), given, key.span)
    message = ("There is nothing for ", (key.type, given), " here.")
    context.check(between(1, place, len(listed)), key.span, f"There is one for each of `{keys.span.text}`.", *message)
    return place


def present(context: Context, term: model.Term) -> Operand:
    """A value that must not be `none` or `nobody`."""
    result = value(context, term)
    if term.type.optional:
        result = context.simple(result)
        word = "nobody" if term.type.kind is Kind.PLAYER else "none"
        hint = f"Ask first: `if {term.span.text} is not {word}:`."
        context.check(op("<=", 0, result), term.span, hint, f"`{term.span.text}` is {word} just now.")
    return result


def sentence(context: Context, template: model.Template) -> tuple[tuple[str, ...], list[Typed]]:
    """Its values, and the text before, between and after them."""
    text, values = [""], []
    for part in template:
        if isinstance(part, str):
            text[-1] += part
        else:
            values.append((part.type, context.pin(value(context, part))))
            text.append("")
    return tuple(text), values


def to_be_copied(context: Context, term: model.Term) -> Operand:
    """A value that is about to be stored, and so needs no copy of its own."""
    return invoke(context, term, used_at_once=True) if isinstance(term, model.Invoke) else value(context, term)


def invoke(context: Context, term: model.Invoke, used_at_once: bool = False) -> Operand:
    routine = term.routine
    if context.before_play:
        return _folded(context, term)
    context.number_of(routine)
    given = [context.simple(value(context, argument)) for argument in term.arguments]
    for parameter, operand in zip(routine.parameters, given, strict=True):
        context.write(parameter, operand)
    return context.call(routine, term.span, used_at_once)


def _folded(context: Context, term: model.Invoke) -> Operand:
    """A definition that the checker has found to be only a table of values that are known before play."""
    key = (term.routine, tuple([value(context, argument) for argument in term.arguments]))
    if key not in context.folded:
        with ExitStack() as given:
            for parameter, operand in zip(term.routine.parameters, key[1], strict=True):
                given.enter_context(context.binding(parameter, operand))
            (line,) = term.routine.body
            while isinstance(line, model.Cases):
                fitting = [arm.body for arm in line.arms if value(context, arm.condition)]
                (line,) = fitting[0] if fitting else line.otherwise
            assert isinstance(line, model.Act)
            if not line.operands:
                no_case(context, term.routine, line.span)
            context.folded[key] = value(context, line.operands[0]) if line.operands else 0
    return context.folded[key]


def no_case(context: Context, routine: model.Routine, span: Span) -> None:
    message = f"No case of `{routine.name}` fits, so it has no value."
    context.check(0, span, "Add an `otherwise` line for everything else.", message)


def _printed_on(context: Context, type: Type, card: Operand, column: int | None, span: Span) -> Operand:
    """One of its cells, or with no column its design."""
    if type.kind is Kind.CARD_NAME:
        return context.lookup(context.cells(column, of_cards=False), card)
    card = context.simple(card)
    printed = context.lookup(context.cells(column, of_cards=True), card, of_card=True)
    looking.at_card(context, card, printed, span)
    return printed


def equal(context: Context, left: tuple[Type, Operand], right: tuple[Type, Operand], span: Span) -> Operand:
    """Whether two single values are the same. A card is the same as its name."""
    if (kinds := {left[0].kind, right[0].kind}) != {Kind.CARD, Kind.CARD_NAME}:
        if Kind.CARD not in kinds:
            return op("==", left[1], right[1])
        looking.at_value(context, same := ir.Binary("==", left[1], right[1], of_cards=True), span)
        return same
    (type, card), (_, design) = (left, right) if left[0].kind is Kind.CARD else (right, left)
    card, result = context.simple(card), context.variable(0)
    with context.when(ir.Binary("!=", card, ABSENT_VALUE, of_cards=True) if type.optional else 1):
        context.store(result, op("==", _printed_on(context, type, card, None, span), design))
    return ir.Load(result)


def _operation(context: Context, term: model.Operation) -> Operand:
    operands, span = term.operands, term.span
    match term.op:
        case Op.AND | Op.OR:
            return _short_circuit(context, term.op.value, *operands)
        case Op.NOT:
            return negated(value(context, operands[0]))
        case Op.IF:
            return _conditional(context, term)
        case Op.IS:
            return _is(context, *operands)
        case Op.IN:
            return queries(context).contains(operands[1], operands[0])
        case Op.LESS | Op.AT_MOST | Op.MORE | Op.AT_LEAST if operands[0].type.kind is Kind.LIST:
            lists = [queries(context).items(operand) for operand in operands]
            if term.op in (Op.MORE, Op.AT_MOST):
                lists.reverse()
            is_less = ordering.less(context, operands[0].type, *lists)
            return is_less if term.op in (Op.LESS, Op.MORE) else negated(is_less)
        case Op.LESS | Op.AT_MOST:
            return op(term.op.value, *(value(context, operand) for operand in operands))
        case Op.MORE | Op.AT_LEAST:
            left, right = (value(context, operand) for operand in operands)
            return op("<" if term.op is Op.MORE else "<=", right, left)
        case Op.PLUS | Op.MINUS | Op.TIMES:
            return context.bounded(op(term.op.value, *(value(context, operand) for operand in operands)), span)
        case Op.DIVIDED | Op.MOD:
            left, right = value(context, operands[0]), context.simple(value(context, operands[1]))
            context.check(op("!=", right, 0), span, "Ask first whether it is 0.", "This divides by zero.")
            return op(term.op.value, left, right)
        case Op.LIST:
            return queries(context).listed(term)
        case Op.RANGE:
            return queries(context).collect(term)
        case Op.INDEX:
            return queries(context).index(term)
        case Op.WITHOUT if term in context.worked_out_early:
            return context.worked_out_early.pop(term)
        case Op.JOINED | Op.WITHOUT:
            made = context.copy_of(queries(context).items(operands[0]))
            queries(context).change(made, term.op is Op.JOINED, operands[1])
            return made
        case Op.THEN:
            made = context.fresh_list()
            for part in operands:
                if part.type.kind is Kind.LIST:
                    queries(context).change(made, True, part)
                else:
                    context.emit(ir.Append(made, value(context, part)))
            return made
        case Op.KEY:
            return _key(context, *operands)
        case Op.BLANK:
            assert isinstance(operands[0], model.Held)
            return op("==", _held(context, operands[0]), BLANK)
        case Op.DEALING_ORDER:
            return seating.clockwise_from(context, ir.Load(Slot.DEALER), context.seats)
        case _:
            assert_never(term.op)


def _is(context: Context, left: model.Term, right: model.Term) -> Operand:
    if Kind.LIST in (left.type.kind, right.type.kind):
        return queries(context).same_items(left, right)
    return equal(context, (left.type, value(context, left)), (right.type, value(context, right)), left.span)


def _short_circuit(context: Context, name: str, left: model.Term, right: model.Term) -> Operand:
    first = value(context, left)
    if isinstance(first, int):
        return value(context, right) if bool(first) == (name == "and") else first
    before, second_part = context.label, context.new_label()
    context.label = second_part
    second = value(context, right)
    after, emitted = context.label, context.program.blocks[second_part].instructions
    context.label = before
    # A right side that needs no code cannot fail, so it can be part of the same operand.
    if after == second_part and not emitted:
        return op(name, first, second)
    result, done = context.variable(first), context.new_label()
    undecided = ir.Load(result) if name == "and" else negated(ir.Load(result))
    context.close(ir.Branch(undecided, second_part, done), after)
    context.store(result, second)
    context.enter(done)
    return ir.Load(result)


def _conditional(context: Context, term: model.Operation) -> Operand:
    test, then, otherwise = term.operands
    condition = value(context, test)
    if isinstance(condition, int):
        return value(context, then if condition else otherwise)
    result = context.slot()
    other, done = context.new_label(), context.new_label()
    context.leave_unless(condition, other)
    context.store(result, value(context, then))
    context.jump(done, other)
    context.store(result, value(context, otherwise))
    context.enter(done)
    return ir.Load(result)
