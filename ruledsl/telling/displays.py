"""Works out what the `shows` lines show just now, on a copy of the game, whose ledger says who knows each."""

from typing import NamedTuple, cast

from ruledsl import limits
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import RUNNING, Failure, Memory, Unsure
from ruledsl.ir.program import Display, Slot
from ruledsl.knowledge import flow, hearing
from ruledsl.knowledge.events import Fact
from ruledsl.knowledge.tags import EVERYONE
from ruledsl.types import ABSENT_VALUE, Kind


class Shown(NamedTuple):
    display: Display
    seat: int | None
    # Who knows that its condition holds.
    audience: int
    value: Fact


def work_out(interpreter: Interpreter, memory: Memory) -> list[Shown]:
    # Most lines seldom show, and it is far quicker to rule them out with no ledger, for all seats at once.
    due, shown = _due(interpreter.quick, memory), list[Shown]()
    if not due:
        return shown
    scratch = memory.clone()
    slots, ledger = scratch.slots, scratch.knowledge
    for display in due:
        for seat in range(interpreter.program.seats) if display.per_player else (None,):
            flow.rest(ledger)
            if _holds(interpreter, scratch, display, seat):
                place, is_list = display.place, display.type.kind is Kind.LIST
                value, tag = (place, EVERYONE) if is_list else (slots[place], ledger.who[place])
                fact = hearing.fact(ledger, display.type, value, tag)
                shown.append(Shown(display, seat, ledger.who[display.is_shown], fact))
    return shown


class _Whoever:
    """Stands for every player at once. Whatever depends on which it is raises TypeError, as arithmetic on it does."""

    def __bool__(self) -> bool:
        raise TypeError

    def __eq__(self, other: object) -> bool:
        raise TypeError


def _due(quick: Interpreter, memory: Memory) -> list[Display]:
    scratch, due = memory.clone(watched=False), []
    for display in quick.program.displays:
        try:
            if _holds(quick, scratch, display, cast(int, _Whoever()) if display.per_player else None):
                due.append(display)
        except (TypeError, Unsure):
            due.append(display)
    return due


def _holds(interpreter: Interpreter, scratch: Memory, display: Display, seat: int | None) -> bool:
    slots = scratch.slots
    slots[Slot.PLAYER] = ABSENT_VALUE if seat is None else seat
    slots[Slot.DEADLINE] = slots[Slot.STEPS] + limits.STEPS_BETWEEN_DECISIONS
    scratch.label, scratch.stop = display.entry, RUNNING
    try:
        interpreter.run(scratch)
    except Failure:
        # It is asked for at every moment of the game, and may mean nothing at some.
        return False
    return bool(slots[display.is_shown])
