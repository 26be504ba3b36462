"""Lowers the `measure` lines, which are worked out once the winners are known."""

from ruledsl import limits
from ruledsl.ir import instructions as ir
from ruledsl.ir.program import Measured, Slot
from ruledsl.lower.builder import op
from ruledsl.lower.context import Context
from ruledsl.types import ABSENT_VALUE


def take(context: Context) -> None:
    context.store(Slot.DEADLINE, op("+", ir.Load(Slot.STEPS), limits.STEPS_BETWEEN_DECISIONS))
    for routine in context.rules.measures:
        cells = context.seats if routine.needs_player else 1
        first = context.study_row(cells)
        context.program.measures.append(
            Measured(routine.name, routine.result, bool(routine.needs_player), first, cells)
        )
        with context.counting(0, cells) as seat:
            context.store(Slot.PLAYER, seat if routine.needs_player else ABSENT_VALUE)
            context.store(op("+", first, seat), context.call(routine, routine.span))
    context.store(Slot.PLAYER, ABSENT_VALUE)
