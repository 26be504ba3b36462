"""An assembler for a main routine that Python gives one job after another, and that says why it has stopped."""

from enum import IntEnum

from attrs import define, field

from ruledsl.ir.instructions import Label, Operand
from ruledsl.lower.builder import negated
from ruledsl.native.primitives import Assembler


@define
class JobAssembler(Assembler):
    # A subclass sets both: the slot for the reason, and the block that returns to Python.
    status: int = field(init=False)
    leave: Label = field(init=False)

    def stop(self, status: IntEnum) -> None:
        self.store(self.status, int(status))
        self.jump(self.leave)

    def stop_unless(self, holds: Operand, status: IntEnum) -> None:
        with self.when(negated(holds)):
            self.stop(status)
