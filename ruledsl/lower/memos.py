"""Lowers `Study.MEMOS`: the last that each seat was told at each roll, choice and `show`, which no counter may keep."""

from collections.abc import Iterator
from contextlib import contextmanager

from ruledsl.check import model
from ruledsl.diagnostics import Span
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Memo, Study
from ruledsl.lower.builder import op
from ruledsl.lower.context import Context
from ruledsl.types import Kind, Type

_MOST_ITEMS = 12
_PLAIN = (Kind.NUMBER, Kind.WORD, Kind.YES_NO, Kind.PLAYER, Kind.PILE)


def rolled(context: Context, act: model.Act, type: Type, value: Operand) -> None:
    if isinstance(target := act.operands[2], model.Read):
        _tell(context, f"roll of {target.variable.name}", act.span, type, value)


def shown(context: Context, act: model.Act, type: Type, value: Operand, viewers: list[Operand]) -> None:
    name = f"showing of {act.operands[0].span.text}"
    if not viewers:
        _tell(context, name, act.span, type, value)
    elif Study.MEMOS in context.studies:
        with context.free_of_charge(), context.through(viewers[0]) as seat, context.when(op("<=", 0, seat)):
            _tell(context, name, act.span, type, value, seat)


def asked(context: Context, ask: model.Ask, seat: Operand, prompt: list[tuple[Type, Operand]]) -> None:
    terms = (part for part in ask.prompt if not isinstance(part, str))
    for term, (type, value) in zip(terms, prompt, strict=True) if Study.MEMOS in context.studies else ():
        if type.leaf.kind in _PLAIN and context.doubts.clear(term):
            _tell(context, f"asking with {term.span.text}", term.span, type, value, seat)


def answered(context: Context, ask: model.Ask, seat: Operand, answer: tuple[int, Operand, Operand]) -> None:
    """The answer is a list, a place in it and how many follow. A card is told only if its chooser can see it."""
    if Study.MEMOS not in context.studies or not (item := ask.source.type.element):
        return
    (picked, first, count), is_card = answer, item.kind is Kind.CARD
    # Even the chooser may not learn what a blind choice has turned up.
    if ask in context.rules.secrets.blind:
        return
    with context.free_of_charge(), context.when(count):
        known = context.fresh_list()
        with context.counting(first, op("+", first, count)) as place:
            value = context.pin(ir.Item(picked, place))
            is_seen = context.sees_card(value, ir.PlaceOf(value), seat) if is_card else 1
            with context.when(op("<=", 0, value) if is_card else 1), context.when(is_seen):
                context.emit(ir.Append(known, value))
        hearer = seat if is_card or ask.secret else None
        name, type = f"choice of {ask.variable.name}", Type(Kind.LIST, item=item)
        if ask.amount or is_card:
            _tell(context, name, ask.span, type, known, hearer)
        else:
            _tell(context, name, ask.span, item, ir.Item(known, 0), hearer)


def _tell(context: Context, name: str, span: Span, type: Type, value: Operand, seat: Operand | None = None) -> None:
    """To one seat, or else to all."""
    is_list, item = type.kind is Kind.LIST, type.item or type
    if Study.MEMOS not in context.studies or item.kind not in (*_PLAIN, Kind.CARD):
        return
    memo = _memo(context, name, span, type, is_private=seat is not None)
    with context.free_of_charge():
        start = context.pin(op("*", seat or 0, memo.width))

        def slot(place: Operand) -> Operand:
            return op("+", memo.first, op("+", start, place))

        if item.kind is Kind.CARD:
            with context.counting(0, memo.width) as design:
                context.store(slot(design), 0)
            with _each(context, value, is_list) as card, context.when(op("<=", 0, card)):
                context.increase(slot(context.pin(context.lookup(context.program.card_designs, card))))
            return
        context.store(slot(0), count := context.pin(op("min", ir.Size(value), _MOST_ITEMS) if is_list else 1))
        with context.counting(0, count) as index:
            context.store(slot(op("+", index, 1)), ir.Item(value, index) if is_list else value)


@contextmanager
def _each(context: Context, value: Operand, is_list: bool) -> Iterator[Operand]:
    with context.counting(0, ir.Size(value) if is_list else 1) as index:
        yield context.pin(ir.Item(value, index) if is_list else value)


def _memo(context: Context, name: str, span: Span, type: Type, is_private: bool) -> Memo:
    program = context.program
    if not (memo := next((each for each in program.memos if (each.span, each.type) == (span, type)), None)):
        width = len(program.designs) if type.leaf.kind is Kind.CARD else 1 + (_MOST_ITEMS if type.depth else 1)
        first = context.study_row(width * (program.seats if is_private else 1))
        program.memos.append(memo := Memo(name, span, type, is_private, first, width))
    return memo
