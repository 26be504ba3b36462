"""Packs a game into bytes, in such a way that games which must go on alike give the same bytes; and unpacks it.

Cards lose their numbers. A pile is written as runs of cards of one kind, or unknown from one shuffle, and a name that
holds a card is written as a place in the piles. Whatever has no order that matters is sorted.
"""

from __future__ import annotations

from itertools import accumulate

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import PICKED_UNSEEN, Slot
from ruledsl.lab.exact.machine.registers import Code, any_slot, cell
from ruledsl.lab.exact.machine.shapes import START, Shape, Shapes
from ruledsl.lab.exact.reading import Savings
from ruledsl.lower.builder import between, negated, op
from ruledsl.native.lists import Lists
from ruledsl.native.primitives import SHIFTED, Put, Resize

_CARDS, _UNORDERED = 1, 2
_MORE = 128


class Packing:
    def __init__(self, code: Code, shapes: Shapes, savings: Savings, places: int, ways_slots: dict[int, int]) -> None:
        self._code, self._savings, self._places, program = code, savings, places, code.program
        self._cards = cards = len(program.card_homes)
        self.kind_count = max(savings.kinds, default=-1) + 1
        # By card: its kind; and the pile that it was shuffled in from 1, if it is still unknown.
        self.kinds, self.unknown = code.shared_slot(cards + 1), code.shared_slot(cards + 1)
        self._renamed, self._next_of_kind = code.shared_slot(cards + 1), code.shared_slot(self.kind_count + 1)
        self._stock, self._next_in_stock = code.shared_slot(cards + 1), code.shared_slot(len(program.piles) + 1)
        self._pool_counts = code.shared_slot(len(savings.shuffled) * self.kind_count + 1)
        self._codes = code.new_list()
        rows = [self._describe(shape, shapes, ways_slots) for shape in shapes.all]
        self._table = tuple(entry for row in rows for entry in row)
        self._rows = tuple(accumulate(map(len, rows), initial=0))

    def _describe(self, shape: Shape, shapes: Shapes, ways_slots: dict[int, int]) -> list[int]:
        """Its label, then three counted runs of pairs: slots to set and to what, live slots, and live lists."""
        program, code = self._code.program, self._code
        settings = []
        for depth, label in enumerate(shape.stack[:-1], 1):
            routine = shapes.program.blocks[label].routine
            settings.append((ways_slots[routine], shapes.ways_to(routine)[shape.stack[depth:]]))
        by_card = {
            first + card for first in (*program.card_rows, program.unseen) if first for card in range(self._cards)
        }
        card_slots, card_lists = set(program.card_slots), set(program.card_lists)
        slots = [(slot, _CARDS * (slot in card_slots)) for slot in shape.slots if slot not in by_card]
        slots += [(Slot.TURNS, 0), (Slot.FIRST_PLAYER, 0)]
        lists = [(n, _CARDS * (n in card_lists) + _UNORDERED * (n in self._savings.unordered)) for n in shape.lists]
        for slot, _ in slots:
            code.shared.setdefault(slot, next((f for f, n in program.rows.items() if f <= slot < f + n), slot))
        runs = ((len(pairs), *(each for pair in pairs for each in pair)) for pairs in (settings, slots, lists))
        return [shape.stack[0], *(entry for run in runs for entry in run)]

    # Whole numbers, in as few bytes as they need

    def _put(self, value: Operand) -> None:
        def body(value: Operand) -> None:
            code, cursor = self._code, self._code.at.cursor
            left = code.variable(op("max", op("*", value, 2), op("-", op("*", value, -2), 1)))
            with code.loop() as done:
                code.leave_unless(op("<=", _MORE, ir.Load(left)), done)
                code.poke(code.arrays.key_bytes, code.post_increase(cursor), op("|", ir.Load(left), _MORE))
                code.store(left, ir.Binary(SHIFTED, ir.Load(left), 7))
            code.poke(code.arrays.key_bytes, code.post_increase(cursor), ir.Load(left))

        self._code.use("put", body, value)

    def _get(self) -> Operand:
        def body() -> Operand:
            code = self._code
            whole, shift = code.variable(0), code.variable(0)
            with code.loop() as done:
                byte = code.pin(code.arrays.key_bytes[code.post_increase(code.at.cursor)])
                code.increase(whole, op("<<", op("&", byte, _MORE - 1), ir.Load(shift)))
                code.leave_unless(op("<", byte, 0), done)
                code.increase(shift, 7)
            half = code.pin(ir.Binary(SHIFTED, ir.Load(whole), 1))
            return op("-", half, op("&", ir.Load(whole), op("-", 0, op("&", ir.Load(whole), 1))))

        return self._code.use("get", body)

    def _pairs(self, place: int) -> tuple[Operand, Operand, Operand]:
        """Of the next run in a shape's row: how many pairs it has, and each half of one when `place` is at it."""
        code = self._code
        count = code.pin(code.lookup(self._table, code.post_increase(place)))
        return count, code.lookup(self._table, ir.Load(place)), code.lookup(self._table, op("+", ir.Load(place), 1))

    def _renaming(self, value: Operand, form: Operand) -> Operand:
        code = self._code
        result = code.variable(value)
        if self._cards:
            with code.when(op("and", op("&", form, _CARDS), between(0, ir.Load(result), self._cards - 1))):
                code.store(result, cell(self._renamed, ir.Load(result)))
        return ir.Load(result)

    # Packing

    def pack(self) -> None:
        """The game as it stands, at the shape in its register, is written from the cursor on."""
        self._code.use("pack", self._pack)

    def _pack(self) -> None:
        code = self._code
        self._put(ir.Load(code.at.shape))
        if self._cards:
            with code.when(op("<=", START, ir.Load(code.at.shape))):
                self._pack_pools()
                self._pack_piles()
        place = code.variable(op("+", code.lookup(self._rows, ir.Load(code.at.shape)), 1))
        code.increase(place, op("*", self._pairs(place)[0], 2))
        count, slot, form = self._pairs(place)
        with code.counting(0, count):
            self._check_not_just_shuffled(ir.Load(any_slot(slot)), form)
            self._put(self._renaming(ir.Load(any_slot(slot)), form))
            code.increase(place, 2)
        count, number, form = self._pairs(place)
        with code.counting(0, count):
            items = code.pin(number)
            with code.when(op("&", form, _CARDS) if self._cards else 0), code.counting(0, ir.Size(items)) as index:
                self._check_not_just_shuffled(ir.Item(items, index), form)
                code.add(Put(items, index, self._renaming(ir.Item(items, index), form)))
            with code.when(op("&", form, _UNORDERED)):
                Lists(code).sort(items, items)
            self._put(ir.Size(items))
            with code.through(items) as item:
                self._put(item)
            code.increase(place, 2)

    def _check_not_just_shuffled(self, card: Operand, form: Operand) -> None:
        """A name would still know its card, though the shuffle has made every card there unknown."""
        code = self._code
        if self._savings.shuffled:
            with code.when(op("and", op("&", form, _CARDS), between(0, card, self._cards - 1))):
                code.unsure_unless(op("!=", cell(self._places, card), ir.Load(code.at.just_shuffled)))

    def _pack_pools(self) -> None:
        """How many cards of each kind are still unknown from each pile's shuffle."""
        code, shuffled = self._code, self._savings.shuffled
        if not shuffled:
            return
        rows = tuple(
            shuffled.index(p) * self.kind_count if p in shuffled else 0 for p in range(len(code.program.piles))
        )
        with code.counting(0, self._cards) as card, code.when(pool := code.pin(cell(self.unknown, card))):
            row = code.lookup(rows, op("-", pool, 1))
            code.increase(op("+", self._pool_counts, code.pin(op("+", row, cell(self.kinds, card)))))
        with code.counting(0, len(shuffled) * self.kind_count) as index:
            self._put(cell(self._pool_counts, index))
            code.store(op("+", self._pool_counts, index), 0)

    def _code_of(self, card: Operand) -> Operand:
        code, program = self._code, self._code.program
        face = code.variable(cell(self.kinds, card))
        with code.when(cell(self.unknown, card) if self._savings.shuffled else 0):
            code.store(face, op("+", self.kind_count - 1, cell(self.unknown, card)))
        is_unseen = op("!=", cell(program.unseen, card), 0) if program.unseen else 0
        lie = op("+", op("*", is_unseen, 2), cell(program.facing, card) if program.facing else 0)
        return op("+", op("*", ir.Load(face), 4), lie)

    def _pack_piles(self) -> None:
        code, codes, program = self._code, self._codes, self._code.program
        is_unordered = tuple(int(pile in self._savings.unordered) for pile in range(len(program.piles)))
        placed = code.variable(0)
        with code.counting(0, len(program.piles)) as pile:
            code.emit(ir.Clear(codes))
            with code.through(pile) as card:
                code.emit(ir.Append(codes, self._code_of(card)))
            with code.when(code.lookup(is_unordered, pile)):
                Lists(code).sort(pile, codes)
            size, run = code.pin(ir.Size(pile)), code.variable(0)
            code.emit(ir.Append(codes, -1))
            with code.counting(0, size) as index:
                code.store(op("+", self._renamed, ir.Item(pile, index)), code.post_increase(placed))
                code.increase(run)
                with code.when(op("!=", ir.Item(codes, index), ir.Item(codes, op("+", index, 1)))):
                    self._put(ir.Load(run))
                    self._put(ir.Item(codes, index))
                    code.store(run, 0)
            self._put(0)
            for holding in program.card_counters:
                with code.through(pile) as card:
                    self._put(cell(holding.first, card))

    # Unpacking

    def unpack(self) -> Operand:
        """The position in its register. It sets the shape's register, and gives the label to go on at."""
        return self._code.use("unpack", self._unpack)

    def _unpack(self) -> Operand:
        code = self._code
        code.store(code.at.cursor, op("*", code.arrays.key_starts[ir.Load(code.at.position)], 8))
        code.store(code.at.shape, self._get())
        if self._cards:
            with code.when(op("<=", START, ir.Load(code.at.shape))):
                self._unpack_pools()
                self._unpack_piles()
        place = code.variable(code.lookup(self._rows, ir.Load(code.at.shape)))
        label = code.pin(code.lookup(self._table, code.post_increase(place)))
        count, slot, value = self._pairs(place)
        with code.counting(0, count):
            code.store(any_slot(slot), value)
            code.increase(place, 2)
        count, slot, form = self._pairs(place)
        with code.counting(0, count):
            code.store(any_slot(slot), self._renaming(self._get(), form))
            code.increase(place, 2)
        count, number, form = self._pairs(place)
        with code.counting(0, count):
            items = code.pin(number)
            code.add(Resize(items, size := self._get()))
            with code.counting(0, size) as index:
                code.add(Put(items, index, self._renaming(self._get(), form)))
            code.increase(place, 2)
        return label

    def _a_card_of(self, kind: Operand) -> Operand:
        by_kind = tuple(sorted(range(self._cards), key=self._savings.kinds.__getitem__))
        return self._code.pin(self._code.lookup(by_kind, self._code.post_increase(op("+", self._next_of_kind, kind))))

    def _unpack_pools(self) -> None:
        code, kinds = self._code, sorted(self._savings.kinds)
        firsts = tuple({kind: place for place, kind in reversed(list(enumerate(kinds)))}[k] for k in sorted(set(kinds)))
        with code.counting(0, self.kind_count) as kind:
            code.store(op("+", self._next_of_kind, kind), code.lookup(firsts, kind))
        stocked = code.variable(0)
        with code.counting(0, len(self._savings.shuffled)) as index:
            code.store(op("+", self._next_in_stock, code.lookup(self._savings.shuffled, index)), ir.Load(stocked))
            with code.counting(0, self.kind_count) as kind, code.counting(0, self._get()):
                code.store(op("+", self._stock, code.post_increase(stocked)), self._a_card_of(kind))

    def _unpack_piles(self) -> None:
        code, program = self._code, self._code.program
        placed = code.variable(0)
        with code.counting(0, len(program.piles)) as pile:
            code.emit(ir.Clear(pile))
            with code.loop() as done:
                code.leave_unless(run := self._get(), done)
                face = code.pin(ir.Binary(SHIFTED, lie := self._get(), 2))
                pool = code.pin(op("max", 0, op("-", face, self.kind_count - 1)))
                with code.counting(0, run):
                    card = self._card_for(face, pool)
                    code.emit(ir.Append(pile, card))
                    code.store(op("+", self._renamed, code.post_increase(placed)), card)
                    unseen = op("+", pool, op("*", negated(pool), PICKED_UNSEEN))
                    for row, value in (
                        (self._places, pile),
                        (self.unknown, pool),
                        (program.facing, op("&", lie, 1)),
                        (program.unseen, op("&", unseen, op("-", 0, op("!=", op("&", lie, 2), 0)))),
                    ):
                        if row:
                            code.store(op("+", row, card), value)
            for holding in program.card_counters:
                with code.through(pile) as card:
                    code.store(op("+", holding.first, card), self._get())

    def _card_for(self, face: Operand, pool: Operand) -> Operand:
        code, card = self._code, self._code.slot()
        with code.section() as found:
            with code.when(pool):
                place = code.post_increase(op("+", self._next_in_stock, op("-", pool, 1)))
                code.store(card, cell(self._stock, place))
                code.jump(found)
            code.store(card, self._a_card_of(face))
        return ir.Load(card)
