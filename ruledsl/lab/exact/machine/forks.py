"""Takes every way through a run in turn, like an odometer: each fork is a wheel, and the last turns fastest."""

from ruledsl import limits
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.lab.exact.machine.registers import Code, Status
from ruledsl.lower.builder import op
from ruledsl.native.lists import Lists
from ruledsl.native.primitives import RATIO, REAL_TIMES, Put


class Forks:
    def __init__(self, code: Code, generator: int) -> None:
        self._code, self._generator = code, generator
        self._taken, self._ways = code.new_list(), code.new_list()

    def reset(self) -> None:
        for wheels in (self._taken, self._ways):
            self._code.emit(ir.Clear(wheels))

    def among(self, ways: Operand) -> Operand:
        """Which way this run takes, from 0."""
        return self._code.use("fork", self._among, ways)

    def _among(self, ways: Operand) -> Operand:
        code = self._code
        depth = code.post_increase(code.at.depth)
        with code.when(op("==", depth, ir.Size(self._taken))):
            code.stop_unless(op("<", depth, limits.LIST_LENGTH), Status.TOO_MANY_WAYS)
            first = code.variable(0)
            with code.when(ir.Load(code.at.wanders)):
                code.store(first, code.draw(self._generator, ways))
            code.emit(ir.Append(self._taken, ir.Load(first)))
            code.emit(ir.Append(self._ways, ways))
        return ir.Item(self._taken, depth)

    def evenly_among(self, ways: Operand) -> Operand:
        ways = self._code.pin(ways)
        self.weigh(ir.Binary(RATIO, 1, ways))
        return self.among(ways)

    def weigh(self, chance: Operand) -> None:
        code = self._code
        code.store(code.at.chance, ir.Binary(REAL_TIMES, ir.Load(code.at.chance), chance))

    def turn(self, all_taken: Label) -> None:
        """Make ready for the next run."""
        code, lists = self._code, Lists(self._code)
        with code.loop() as turned:
            code.leave_unless(op("<", 0, ir.Size(self._taken)), all_taken)
            following = code.pin(op("+", lists.last(self._taken), 1))
            code.add(Put(self._taken, op("-", ir.Size(self._taken), 1), following))
            code.leave_unless(op("==", following, lists.last(self._ways)), turned)
            lists.pop(self._taken)
            lists.pop(self._ways)
