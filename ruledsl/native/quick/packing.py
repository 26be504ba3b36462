"""Keeps a short list of small numbers in one word, where LLVM can follow it as it does any number."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from attrs import define, field, frozen

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.lower.builder import negated, op
from ruledsl.native.layout import CHUNK
from ruledsl.native.primitives import COMMON_BITS, FIRST_EQUAL, SHIFTED, WRAPPING_TIMES, Assembler, Put, Resize
from ruledsl.native.quick.reading import Reading
from ruledsl.native.writer import signed

_WORD = 64
# Bits for an item. The first that fits is taken, since a copy is cheapest between lists of one width.
_WIDTHS = (8, 6, 4, 16, 32)
_SPARE_ITEMS = 2


def widths(reading: Reading, longest: Sequence[int], bits: Sequence[int]) -> dict[int, int]:
    """The lists to pack, from what a survey saw of each."""
    program = reading.program
    in_memory = {program.winners, *reading.named_in_play()}
    for step in reading:
        if isinstance(step, ir.Sort):
            in_memory |= reading.lists(step.items) | reading.lists(step.keys)
        elif isinstance(step, ir.Race):
            in_memory |= reading.lists(step.arrivals)
    found = {}
    for items, contents in enumerate(program.lists):
        if longest[items] and not contents and items not in in_memory:
            wide_enough = [width for width in _WIDTHS if bits[items] >> width == 0]
            sizes = (longest[items] + _SPARE_ITEMS, longest[items])
            if fitting := [width for size in sizes for width in wide_enough if size * width <= _WORD]:
                found[items] = fitting[0]
    return found


@frozen
class Packed:
    """Two slots: the items, the first in the lowest bits and zeros past the last, and how many there are."""

    word: int
    size: int
    width: int

    @property
    def room(self) -> int:
        return _WORD // self.width

    def offset(self, index: Operand) -> Operand:
        return op("&", op("*", index, self.width), _WORD - 1)

    def item(self, index: Operand) -> Operand:
        return op("&", ir.Binary(SHIFTED, ir.Load(self.word), self.offset(index)), 2**self.width - 1)

    def fits(self, value: Operand) -> Operand:
        return op("==", op("&", value, -(2**self.width)), 0)


@define
class Packing(Assembler):
    """Rewrites whatever is emitted about a packed list. One that outgrows its word gives the game up."""

    packed: dict[Operand, Packed] = field(factory=dict)
    # The routines that use each packed list.
    users: dict[Packed, set[int]] = field(factory=lambda: defaultdict(set))

    def pack(self, items: int, width: int) -> None:
        self.packed[items] = Packed(self.slot(), self.slot(), width)

    def _of(self, items: Operand) -> Packed | None:
        if packed := self.packed.get(items) if isinstance(items, int) else None:
            self.users[packed].add(self.routine)
        return packed

    def _rewritten(self, node: Any) -> Any:
        match node:
            case ir.Size() if packed := self._of(node.items):
                return ir.Load(packed.size)
            case ir.Item() if packed := self._of(node.items):
                return packed.item(self._rewritten(node.index))
            case int() | str() | tuple() | ir.Load(slot=int()):
                return node
        return type(node)(*(self._rewritten(getattr(node, name)) for name in node.__match_args__))

    def close(self, exit: ir.Exit, following: Label | None = None) -> None:
        is_branch = isinstance(exit, ir.Branch)
        super().close(self._rewritten(exit) if is_branch else exit, following)

    def emit(self, instruction: ir.Instruction) -> None:
        match instruction:
            case ir.Clear() if packed := self._of(instruction.items):
                self.store(packed.word, 0)
                self.store(packed.size, 0)
            case ir.Append() if self._of(instruction.items):
                self.append_if(1, instruction.items, instruction.value)
            case ir.Extend() if self._of(instruction.items) or self._of(instruction.source):
                self._extend(instruction.items, instruction.source)
            case _:
                super().emit(self._rewritten(instruction))

    def append_if(self, times: Operand, items: Operand, value: Operand) -> None:
        """Once or not at all, with no branch."""
        if packed := self._of(items):
            self._join(packed, value := self.pin(op("&", value, op("-", 0, times))), times)
            self.fail_unless(packed.fits(value))
        else:
            self.add(Put(items, ir.Size(items), value))
            self.add(Resize(items, op("+", ir.Size(items), times)))

    def _join(self, packed: Packed, word: Operand, size: Operand) -> None:
        shifted = ir.Binary("<<", word, packed.offset(ir.Load(packed.size)))
        self.store(packed.word, op("|", ir.Load(packed.word), shifted))
        self.increase(packed.size, size)
        self.fail_unless(op("<=", ir.Load(packed.size), packed.room))

    def _extend(self, items: Operand, source: Operand) -> None:
        target, origin = self._of(items), self._of(source)
        if target and origin and target.width == origin.width:
            self._join(target, ir.Load(origin.word), ir.Load(origin.size))
        elif target and (fixed := self.program.constant_list(source)) and len(fixed) <= target.room:
            self.fail_unless(int(all(target.fits(item) for item in fixed)))
            word = sum(item % 2**target.width << place * target.width for place, item in enumerate(fixed))
            self._join(target, signed(word), len(fixed))
        else:
            with self.counting(0, self.pin(ir.Size(source))) as index:
                self.emit(ir.Append(items, ir.Item(source, index)))

    def _before(self, packed: Packed, value: Operand) -> Operand:
        """The bits that are below the first item with this value, which may be one of the zeros past the last."""
        width, value = packed.width, self.pin(value)
        ones = sum(1 << place * width for place in range(packed.room))
        # The usual test for a zero byte. Its lowest bit marks the top of the first item that is equal.
        differences = self.pin(ir.Binary("^", ir.Load(packed.word), ir.Binary(WRAPPING_TIMES, value, signed(ones))))
        borrows = op("&", op("-", differences, signed(ones)), op("-", -1, differences))
        marks = self.pin(op("&", borrows, op("&", signed(ones << width - 1), op("-", 0, packed.fits(value)))))
        return self.pin(op("-", ir.Binary(SHIFTED, op("&", marks, op("-", 0, marks)), width - 1), 1))

    def find(self, items: Operand, value: Operand) -> Operand:
        """Where an item first is, or else some place past the last."""
        if packed := self._of(items):
            return op("/", ir.Binary(COMMON_BITS, self._before(packed, value), -1), packed.width)
        place = self.variable(0)
        with self.loop() as done:
            before = self.pin(ir.Binary(FIRST_EQUAL, ir.Item(items, ir.Load(place)), value))
            self.increase(place, before)
            self.leave_unless(op("and", op("==", before, CHUNK), op("<", ir.Load(place), ir.Size(items))), done)
        return ir.Load(place)

    def remove(self, items: Operand, value: Operand) -> bool:
        """Gives whether the list is packed. If not, nothing is done."""
        if not (packed := self._of(items)):
            return False
        width, word, earlier = packed.width, ir.Load(packed.word), self._before(packed, value)
        is_absent = op("<=", op("*", ir.Load(packed.size), width), ir.Binary(COMMON_BITS, earlier, -1))
        self.increase(packed.size, op("-", 0, negated(is_absent)))
        later = op("&", ir.Binary(SHIFTED, word, width), op("-", -1, earlier))
        self.store(packed.word, op("|", op("&", word, earlier), later))
        return True

    def spell_out(self, items: Operand) -> None:
        """Write a packed list to memory too, for a helper routine that is given its number."""
        if self._of(items):
            with self.counting(0, ir.Size(items)) as index:
                self.add(Put(items, index, ir.Item(items, index)))
            self.add(Resize(items, ir.Size(items)))
