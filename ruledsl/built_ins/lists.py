"""Lowers the built-in functions of lists and piles."""

from attrs import evolve

from ruledsl import types
from ruledsl.check import model
from ruledsl.check.kinds import Op
from ruledsl.diagnostics import Span
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Junction
from ruledsl.lower import ordering, sightings
from ruledsl.lower.builder import negated, op
from ruledsl.lower.context import Context, Lowering
from ruledsl.lower.queries import STEPS_FOR_AN_ITEM, may_be_too_long
from ruledsl.lower.values import queries, value
from ruledsl.types import Kind


def count(context: Context, use: model.BuiltIn) -> Operand:
    if isinstance(use.operands[0], model.Query) or use.operands[0].type.depth > 1:
        return _added_up(context, use, counting=True)
    return queries(context).size(queries(context).items(use.operands[0]))


def total(context: Context, use: model.BuiltIn) -> Operand:
    if use.type.depth:
        return _joined(context, use)
    return context.bounded(_added_up(context, use, counting=False), use.span)


def _joined(context: Context, use: model.BuiltIn) -> Operand:
    made = context.fresh_list()

    def join(part: Operand) -> None:
        context.check(op("<=", 0, part), use.span, "Leave those out with `where`.", "One of these piles is none.")
        context.check_length(op("+", ir.Size(made), ir.Size(part)), use.span)
        context.extend(made, part)

    queries(context).each(use.operands[0], join)
    return made


def _added_up(context: Context, use: model.BuiltIn, counting: bool) -> Operand:
    source, so_far = use.operands[0], context.variable(0)

    def add(item: Operand) -> None:
        more = op("+", ir.Load(so_far), 1 if counting else item)
        # The items of a list cannot add up to enough to wrap a 64-bit total back into range.
        context.store(so_far, context.bounded(more, use.span) if may_be_too_long(source) else more)

    queries(context).each(source, add)
    return ir.Load(so_far)


def any_(context: Context, use: model.BuiltIn) -> Operand:
    return queries(context).has_any(use.operands[0])


def all_(context: Context, use: model.BuiltIn) -> Operand:
    query = _query(use)
    fails = model.Operation(use.span, types.YES_NO, Op.NOT, (query.body,))
    return negated(queries(context).has_any(evolve(query, body=fails)))


def position(context: Context, use: model.BuiltIn) -> Operand:
    subject, items = use.operands
    return queries(context).find(queries(context).items(items), context.pin(value(context, subject)), use.span)


def _check_found(context: Context, found: Operand, which: str, source: model.Term, span: Span) -> None:
    text = source.span.text
    context.check(found, span, f"Ask first: `if any({text}):`.", f"There is no {which} one: `{text}` is empty.")


def _at_least_one(context: Context, use: model.BuiltIn) -> Operand:
    items = queries(context).items(use.operands[0])
    _check_found(context, op("<", 0, ir.Size(items)), use.name.value, use.operands[0], use.span)
    return items


def first(context: Context, use: model.BuiltIn) -> Operand:
    if use.operands[1:]:
        return _copied(context, use)
    return _end_list(context, use, is_last=False) if use.type.depth else ir.Item(_at_least_one(context, use), 0)


def _end_list(context: Context, use: model.BuiltIn, is_last: bool) -> Operand:
    found, kept, done = context.variable(0), context.new_list(), context.new_label()

    def keep(one: Operand) -> None:
        context.store(found, 1)
        context.put(kept, use.type, one)
        context.leave_unless(int(is_last), done)

    queries(context).each(use.operands[0], keep)
    context.enter(done)
    _check_found(context, ir.Load(found), use.name.value, use.operands[0], use.span)
    return kept


def last(context: Context, use: model.BuiltIn) -> Operand:
    if use.type.depth:
        return _end_list(context, use, is_last=True)
    items = _at_least_one(context, use)
    return ir.Item(items, op("-", ir.Size(items), 1))


def random(context: Context, use: model.BuiltIn) -> Operand:
    items, slot = _at_least_one(context, use), context.slot()
    is_unseen = use in context.rules.secrets.unseen_picks
    context.program.picks[slot] = use.type
    context.pause(lambda then: ir.Pick(items, slot, use.type.kind is Kind.CARD, is_unseen, then))
    context.junction(Junction.BEFORE_BRANCHING, context.statement_start)
    context.charge(ir.Size(items))
    if use.type.kind is Kind.CARD:
        sightings.picked(context, ir.Load(slot))
    return ir.Load(slot)


def of_one(context: Context, use: model.BuiltIn) -> Operand:
    return value(context, model.Operation(use.span, use.type, Op.LIST, use.operands))


def from_the_end(context: Context, use: model.BuiltIn) -> Operand:
    return _copied(context, use, backwards=True)


def distinct(context: Context, use: model.BuiltIn) -> Operand:
    return _copied(context, use, once_each=True)


def _copied(context: Context, use: model.BuiltIn, backwards: bool = False, once_each: bool = False) -> Operand:
    """The items of the first operand, and no more than the second, if there is one."""
    if use.type.item and use.type.depth > 1:
        shelf, kept = queries(context).shelved(use.operands[0]), context.fresh_list()
        most = context.pin(op("min", shelf.size, value(context, use.operands[1])) if use.operands[1:] else shelf.size)
        with context.counting(0, most) as place:
            one = shelf.get(op("-", op("-", most, 1), place) if backwards else place)
            queries(context).put_in(kept, use.type.item, one, use.span)
        return kept
    source = queries(context).items(use.operands[0])
    made, length = context.fresh_list(), ir.Size(source)
    wanted = context.pin(op("min", length, value(context, use.operands[1])) if use.operands[1:] else length)
    context.spend(op("*", length, STEPS_FOR_AN_ITEM), use.span)
    with context.counting(0, wanted) as index:
        picked = context.pin(ir.Item(source, op("-", op("-", length, 1), index) if backwards else index))
        with context.when(negated(queries(context).find(made, picked, use.span)) if once_each else 1):
            context.emit(ir.Append(made, picked))
    return made


def _query(use: model.BuiltIn) -> model.Query:
    (query,) = use.operands
    assert isinstance(query, model.Query)
    return query


def _key_of(context: Context, query: model.Query, item: Operand) -> Operand:
    with context.binding(query.item, item):
        return context.simple(value(context, query.body))


def in_order(context: Context, use: model.BuiltIn) -> Operand:
    query = _query(use)
    if query.item.type.depth or query.body.type.depth:
        (shelf, by), made = queries(context).keyed(query), context.fresh_list()
        with context.through(ordering.order(context, by)) as place:
            queries(context).put_in(made, query.item.type, shelf.get(place), use.span)
        return made
    items, keys = context.copy_of(queries(context).items(query.source)), context.fresh_list()
    context.spend(op("*", ir.Size(items), 2 * STEPS_FOR_AN_ITEM), use.span)
    with context.through(items) as item:
        context.emit(ir.Append(keys, _key_of(context, query, item)))
    context.emit(ir.Sort(items, keys))
    return items


def best(highest: bool) -> Lowering:
    return lambda context, use: best_by(context, _query(use), highest, use.span)


def best_by(context: Context, query: model.Query, highest: bool, span: Span) -> Operand:
    found, kinds = context.variable(0), (query.item.type, query.body.type)
    places = [context.fresh_list() if type.depth else context.variable(0) for type in kinds]
    leader, so_far = (place if type.depth else ir.Load(place) for place, type in zip(places, kinds, strict=True))

    def compare(item: Operand) -> None:
        key = _key_of(context, query, item)
        better = ordering.less(context, query.body.type, *((so_far, key) if highest else (key, so_far)))
        with context.when(op("or", negated(ir.Load(found)), better)):
            context.store(found, 1)
            for place, type, now in zip(places, kinds, (item, key), strict=True):
                context.put(place, type, now)

    queries(context).each(query.source, compare)
    _check_found(context, ir.Load(found), "highest" if highest else "lowest", query.source, span)
    return leader
