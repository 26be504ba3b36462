"""The slots through which Python and the code that steps a batch speak to each other."""

from __future__ import annotations

from enum import IntEnum

from attrs import define, field, fields

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.native.jobs import JobAssembler
from ruledsl.native.primitives import PEEKS, Poke


class Job(IntEnum):
    START, STEP, SAVE, OBSERVE = range(4)


class Status(IntEnum):
    """A fault leaves it as `FAULT`. `FULL` asks for more room, and then for the job `SAVE`."""

    FAULT, DONE, FULL, ILLEGAL = range(4)


class Ending(IntEnum):
    NOT_YET, FINISHED, GIVEN_UP = range(3)


@define(slots=False)
class Registers:
    job: int
    status: int
    # The game in hand, the one that the slots and lists were last loaded from, and how many there are.
    row: int
    loaded: int
    size: int
    # The words that each game is kept in. One more row than there are games has a game that has not begun.
    room: int
    is_starting: int
    restarts: int
    by_score: int
    # The run's mixed seed, and how many games and steps it has had.
    run: int
    games: int
    steps: int
    observer: int
    # The addresses of arrays.
    kept: int
    actions: int
    seats: int
    masks: int
    observations: int
    rewards: int
    endings: int
    seeds: int
    began: int


@define
class Code(JobAssembler):
    at: Registers = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.at, self.leave = Registers(*(self.shared_slot() for _ in fields(Registers))), self.new_label()
        self.status = self.at.status

    def peek(self, array: int, index: Operand, width: int = 8) -> Operand:
        return ir.Binary(PEEKS[width], ir.Load(array), index)

    def poke(self, array: int, index: Operand, value: Operand, width: int = 8) -> None:
        self.add(Poke(width, ir.Load(array), index, value))
