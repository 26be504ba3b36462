"""For `Study.CHOICES`, and for `Study.CARDS` where cards are chosen: counts what each seat is offered and takes."""

from __future__ import annotations

from attrs import frozen

from ruledsl.ir import instructions as ir
from ruledsl.ir.counts import NUMBER_BANDS, Answers, Entry
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Study
from ruledsl.lower.builder import op
from ruledsl.lower.context import Context
from ruledsl.types import Kind


@frozen
class Census:
    """The counting of one question."""

    context: Context
    kind: Kind
    answers: Answers
    # Identical options count once, so each entry is stamped with the number of the last list that it was met in.
    stamps: int
    lists_met: int
    # For each seat, whether the open choice has both options and a pass.
    may_pass: int

    @classmethod
    def of(cls, context: Context, number: int) -> Census | None:
        program, item = context.program, context.program.questions[number].item
        kind = item.kind if item else Kind.UNKNOWN
        is_of_cards = kind in (Kind.CARD, Kind.CARD_NAME)
        if not (Study.CHOICES in context.studies or (is_of_cards and Study.CARDS in context.studies)):
            return None
        sizes = {Kind.NUMBER: len(NUMBER_BANDS), Kind.CARD: len(program.designs)}
        width = Entry.FIRST_VALUE + (sizes.get(kind) or program.values_of(kind))
        program.answers[number] = answers = Answers(context.study_row(2 * width * program.seats), width, program.seats)
        return cls(
            context, kind, answers, context.study_row(width), context.study_row(1), context.study_row(program.seats)
        )

    def offer(self, seat: Operand, options: Operand, may_pass: Operand) -> None:
        context = self.context
        with context.free_of_charge():
            has_options = context.pin(op("<", 0, ir.Size(options)))
            context.store(op("+", self.may_pass, seat), op("and", has_options, may_pass))
            context.increase(self._slot(seat, int(Entry.ASKED)), has_options)
            context.increase(self._slot(seat, int(Entry.PASS)), ir.Load(op("+", self.may_pass, seat)))
            self._count(seat, 0, options, 0, ir.Size(options))

    def take(self, seat: Operand, picked: int, first: Operand, count: Operand) -> None:
        """The answer is so many of `picked`, from the place `first`."""
        context, taken = self.context, self.answers.width
        has_passed = op("and", op("==", count, 0), ir.Load(op("+", self.may_pass, seat)))
        context.increase(self._slot(seat, taken + Entry.PASS), has_passed)
        self._count(seat, taken, picked, first, op("+", first, count))

    def _slot(self, seat: Operand, place: Operand) -> Operand:
        return op("+", self.answers.first, op("+", op("*", seat, 2 * self.answers.width), place))

    def _count(self, seat: Operand, offset: int, items: Operand, first: Operand, past: Operand) -> None:
        context, now = self.context, ir.Load(self.lists_met)
        context.increase(self.lists_met)
        with context.counting(first, past) as index:
            entry = context.pin(op("+", int(Entry.FIRST_VALUE), self._value(context.pin(ir.Item(items, index)))))
            stamp = op("+", self.stamps, entry)
            context.increase(self._slot(seat, op("+", offset, entry)), op("!=", ir.Load(stamp), now))
            context.store(stamp, now)

    def _value(self, item: Operand) -> Operand:
        """Its place among the question's values, or -1 for `none`."""
        context = self.context
        if self.kind is Kind.CARD:
            return context.lookup((-1, *context.program.card_designs), op("+", item, 1))
        if self.kind is not Kind.NUMBER:
            return item if self.answers.width > Entry.FIRST_VALUE else -1
        band: Operand = 0
        for power in reversed(range(len(NUMBER_BANDS).bit_length())):
            further = context.pin(op("min", op("+", band, 1 << power), len(NUMBER_BANDS) - 1))
            is_reached = op("<=", context.lookup(NUMBER_BANDS, further), item)
            band = context.pin(op("max", band, op("*", further, is_reached)))
        return band
