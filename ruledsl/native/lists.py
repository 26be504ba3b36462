"""What the interpreter does to lists and piles with Python's help, spelt out as IR."""

from attrs import frozen

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.lower.builder import negated, op
from ruledsl.native.primitives import Assembler, Put, Resize


@frozen
class Lists:
    code: Assembler

    def last(self, items: Operand) -> Operand:
        return ir.Item(items, op("-", ir.Size(items), 1))

    def pop(self, items: Operand) -> None:
        self.code.add(Resize(items, op("-", ir.Size(items), 1)))

    def remove(self, items: Operand, value: Operand, is_unique: bool = False) -> None:
        def body(items: Operand, value: Operand) -> None:
            code = self.code
            kept, is_gone = code.variable(0), code.variable(0)
            # Copying every item down costs less than a branch that cannot be predicted.
            with code.counting(0, code.pin(ir.Size(items))) as index:
                item = code.pin(ir.Item(items, index))
                code.add(Put(items, ir.Load(kept), item))
                is_it = code.pin(op("and", op("==", item, value), 1 if is_unique else negated(ir.Load(is_gone))))
                code.increase(is_gone, is_it)
                code.increase(kept, negated(is_it))
            code.add(Resize(items, ir.Load(kept)))

        self.code.use("remove a card" if is_unique else "remove", body, items, value)

    def sort(self, items: Operand, keys: Operand) -> None:
        """A stable insertion sort, which puts the keys in order too."""

        def body(items: Operand, keys: Operand) -> None:
            code = self.code
            with code.counting(1, code.pin(ir.Size(items))) as index:
                item, key, place = code.pin(ir.Item(items, index)), code.pin(ir.Item(keys, index)), code.variable(index)
                before = op("-", ir.Load(place), 1)
                with code.loop() as done:
                    code.leave_unless(op("<=", 0, before), done)
                    code.leave_unless(op("<", key, ir.Item(keys, before)), done)
                    for each in (items, keys):
                        code.add(Put(each, ir.Load(place), ir.Item(each, before)))
                    code.increase(place, -1)
                code.add(Put(items, ir.Load(place), item))
                code.add(Put(keys, ir.Load(place), key))

        self.code.use("sort", body, items, keys)

    def shuffle(self, items: Operand, count: Operand, generator: int) -> None:
        """Shuffle until the first `count` items are settled, as `Generator.arrangement` does."""
        code, size = self.code, self.code.pin(ir.Size(items))
        with code.counting(0, code.pin(op("min", count, op("-", size, 1)))) as place:
            other = code.pin(op("+", place, code.draw(generator, op("-", size, place))))
            held = code.pin(ir.Item(items, place))
            code.add(Put(items, place, ir.Item(items, other)))
            code.add(Put(items, other, held))

    def take(self, pile: Operand, card: Operand) -> None:
        code = self.code
        with code.section() as taken:
            with code.when(op("==", self.last(pile), card)):
                self.pop(pile)
                code.jump(taken)
            self.remove(pile, card, is_unique=True)

    def slide(self, items: Operand, index: Operand) -> None:
        self.code.use("slide the last item down", self._last_to, items, index)

    def _last_to(self, items: Operand, first: Operand) -> None:
        code = self.code
        carried = code.variable(self.last(items))
        with code.counting(first, code.pin(ir.Size(items))) as index:
            held = code.pin(ir.Item(items, index))
            code.add(Put(items, index, ir.Load(carried)))
            code.store(carried, held)
