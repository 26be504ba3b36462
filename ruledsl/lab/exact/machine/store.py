"""Gives each different packed position a number, by a hash table whose entries are half a hash and a number from 1."""

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.lab.exact.machine.packing import Packing
from ruledsl.lab.exact.machine.registers import Code
from ruledsl.lower.builder import op
from ruledsl.native.primitives import OUTPUT, SHIFTED

_LOW_HALF = 2**32 - 1


def _high_half(word: Operand) -> Operand:
    return ir.Binary(SHIFTED, word, 32)


def identify(code: Code, packing: Packing) -> Operand:
    """The number of the game as it stands. It is packed past the last key, and left there if it is new."""
    return code.use("identify", lambda: _identify(code, packing))


def _identify(code: Code, packing: Packing) -> Operand:
    at, arrays = code.at, code.arrays
    first = code.pin(ir.Load(at.key_words))
    code.store(at.cursor, op("*", first, 8))
    packing.pack()
    with code.loop() as padded:
        code.leave_unless(op("&", ir.Load(at.cursor), 7), padded)
        code.poke(arrays.key_bytes, code.post_increase(at.cursor), 0)
    past, mixed = code.pin(ir.Binary(SHIFTED, ir.Load(at.cursor), 3)), code.variable(0)
    with code.counting(first, past) as word:
        code.store(mixed, ir.Binary(OUTPUT, ir.Load(mixed), arrays.keys[word]))
    tag = code.pin(_high_half(ir.Load(mixed)))
    place, number = code.variable(tag), code.slot()
    with code.loop() as found:
        code.store(place, op("&", ir.Load(place), ir.Load(at.table_mask)))
        entry = code.pin(arrays.table[ir.Load(place)])
        with code.when(op("==", entry, 0)):
            code.store(number, code.post_increase(at.stored))
            code.poke(arrays.table, ir.Load(place), op("|", op("<<", tag, 32), ir.Load(at.stored)))
            code.poke(arrays.key_starts, ir.Load(number), first)
            code.store(at.key_words, past)
            code.jump(found)
        with code.when(op("==", _high_half(entry), tag)), code.section() as differs:
            code.store(number, op("-", op("&", entry, _LOW_HALF), 1))
            # No key is the start of another, so their lengths need not be compared.
            gap = code.pin(op("-", arrays.key_starts[ir.Load(number)], first))
            with code.counting(first, past) as word:
                code.leave_unless(op("==", arrays.keys[word], arrays.keys[op("+", word, gap)]), differs)
            code.jump(found)
        code.increase(place)
    return ir.Load(number)


def rehash(code: Code) -> None:
    """From the old table, whose size is in the register `last`."""
    arrays = code.arrays
    with code.counting(0, ir.Load(code.at.last)) as index, code.when(entry := code.pin(arrays.old_table[index])):
        place = code.variable(_high_half(entry))
        with code.loop() as free:
            code.store(place, op("&", ir.Load(place), ir.Load(code.at.table_mask)))
            code.leave_unless(op("!=", arrays.table[ir.Load(place)], 0), free)
            code.increase(place)
        code.poke(arrays.table, ir.Load(place), entry)
