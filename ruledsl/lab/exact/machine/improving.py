"""Finds what each position is worth to one side, by improving on values that start too low until they settle.

Positions come in tangles, each of which leads only to itself and to earlier ones. Starting low makes a game that never
ends count as the worst result. An answer gives way only to one that is better, so going round in circles, which is
always as good as the best answer, is never taken for it.
"""

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.lab.exact.machine.registers import Code, Status, real
from ruledsl.lower.builder import negated, op
from ruledsl.native.primitives import RATIO, REAL_LESS, REAL_MINUS, REAL_PLUS, REAL_TIMES

_ALL_BUT_THE_SIGN = 2**63 - 1
# As shares of a value, or of 1 if it is smaller: a change that is none, and a lead that is only rounding.
_SETTLED, _NOISE = 1e-14, 1e-13


def improve(code: Code, sides: int) -> None:
    at, arrays = code.at, code.arrays
    with code.loop() as done:
        code.leave_unless(op("<", ir.Load(at.tangle), ir.Load(at.tangles)), done)
        code.stop_unless(op("<", ir.Load(at.work), ir.Load(at.most_work)), Status.PAUSED)
        first, past = (code.pin(arrays.limits[op("+", ir.Load(at.tangle), end)]) for end in (0, 1))
        is_tangled, has_changed = code.variable(op("<", 1, op("-", past, first))), code.variable(0)
        with code.counting(first, past) as index:
            place = code.pin(arrays.order[index])
            value = _value(code, place, sides, is_tangled)
            change = _size(ir.Binary(REAL_MINUS, value, arrays.values[place]))
            code.increase(has_changed, ir.Binary(REAL_LESS, _share_of(value, _SETTLED), change))
            code.poke(arrays.values, place, value)
        with code.when(op("or", negated(ir.Load(is_tangled)), negated(ir.Load(has_changed)))):
            code.increase(at.tangle)


def _size(number: Operand) -> Operand:
    return op("&", number, _ALL_BUT_THE_SIGN)


def _share_of(value: Operand, share: float) -> Operand:
    # Doubles that are not negative compare as their bits do.
    return ir.Binary(REAL_TIMES, op("max", _size(value), real(1)), real(share))


def _value(code: Code, place: Operand, sides: int, is_tangled: int) -> Operand:
    at, arrays = code.at, code.arrays
    first, past = (code.pin(arrays.starts[op("+", place, end)]) for end in (0, 1))
    value, chooser = code.variable(arrays.values[place]), code.pin(arrays.choosers[place])
    code.increase(at.work, op("+", op("-", past, first), 1))

    def worth(edge: Operand) -> Operand:
        target = code.pin(arrays.targets[edge])
        code.store(is_tangled, op("or", ir.Load(is_tangled), op("==", target, place)))
        gained = ir.Binary(RATIO, op("*", arrays.gains[edge], ir.Load(at.gain_sign)), 1)
        return code.real(REAL_PLUS, gained, arrays.values[target])

    with code.section() as valued:
        code.leave_unless(op("<", first, past), valued)
        with code.when(negated(chooser)):
            code.store(value, real(0))
            with code.counting(first, past) as edge:
                share = ir.Binary(REAL_TIMES, arrays.chances[edge], worth(edge))
                code.store(value, ir.Binary(REAL_PLUS, ir.Load(value), share))
            code.jump(valued)
        is_ours = code.pin(op("==", op("&", op("-", chooser, 1), sides - 1), ir.Load(at.side)))
        code.store(value, worth(code.pin(op("+", first, op("*", is_ours, arrays.best[place])))))
        with code.counting(first, past) as edge:
            other = worth(edge)
            to_beat = ir.Binary(REAL_PLUS, ir.Load(value), _share_of(ir.Load(value), _NOISE))
            with code.when(op("and", is_ours, ir.Binary(REAL_LESS, to_beat, other))):
                code.store(value, other)
                code.poke(arrays.best, place, op("-", edge, first))
            with code.when(op("and", negated(is_ours), ir.Binary(REAL_LESS, other, ir.Load(value)))):
                code.store(value, other)
    return ir.Load(value)
