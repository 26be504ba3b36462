"""Exact code that also notes what the quick code may take for granted."""

import time
from collections.abc import Sequence

from attrs import define, field, frozen

from ruledsl import limits
from ruledsl.engine.memory import Memory
from ruledsl.engine.policies import Policy
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Block, Program, Slot
from ruledsl.lower.builder import negated, op
from ruledsl.native.analysis import analyse
from ruledsl.native.compiled import Compiled
from ruledsl.native.expansion import Expansion
from ruledsl.native.primitives import Assembler
from ruledsl.native.quick.reading import Reading
from ruledsl.types import Kind

# That many laps are some 4,000 games.
_MOST_LAPS, _MOST_MOVES, _MOST_SECONDS = 33, 50_000, 0.2
_FIRST_STEPS, _FOUL_RATE = 20_000, 0.05


@frozen
class Notes:
    # By list: its greatest size, and every bit that any of its items has had.
    longest: Sequence[int]
    bits: Sequence[int]
    # By question: how many of its options were cards that are offered as they lie.
    unsorted: Sequence[int]
    # By block: how often the condition of its branch held, and how often not.
    held: Sequence[int]
    failed: Sequence[int]


@define
class Noting(Assembler):
    # Rows of slots, as in `Notes`, and how many lists they cover.
    longest: int = 0
    bits: int = 0
    count: int = 0

    def emit(self, instruction: ir.Instruction) -> None:
        super().emit(instruction)
        if isinstance(instruction, ir.Append | ir.Extend):
            items = instruction.items
            added = instruction.value if isinstance(instruction, ir.Append) else self._bits_in(instruction.source)
            if isinstance(items, int) and items < self.count:
                self.store(self.bits + items, op("|", ir.Load(self.bits + items), added))
                self.store(self.longest + items, op("max", ir.Load(self.longest + items), ir.Size(items)))

    def _bits_in(self, source: Operand) -> Operand:
        def body(source: Operand) -> Operand:
            bits = self.variable(0)
            with self.through(source) as item:
                self.store(bits, op("|", ir.Load(bits), item))
            return ir.Load(bits)

        return self.use("bits in a list", body, source)


@define
class Survey(Expansion):
    code: Noting = field(init=False)
    _unsorted: int = field(init=False)
    # Two slots for each block.
    _ways: int = field(init=False)

    def _assembler(self, program: Program) -> Assembler:
        return Noting(program, count=len(program.lists))

    def _prepare(self) -> None:
        """These slots are not among those that a new game resets."""
        self.code.longest, self.code.bits = (self.code.shared_slot(self.code.count) for _ in range(2))
        self._unsorted = self.code.shared_slot(len(self.original.questions) + 1)
        self._ways = self.code.shared_slot(2 * len(self.original.blocks))

    def _block(self, label: Label, block: Block) -> None:
        super()._block(label, block)
        if isinstance(block.exit, ir.Branch):
            way = ir.Binary("+", self._ways, op("+", 2 * label, negated(block.exit.condition)))
            self.program.blocks[self.code.label].instructions.append(ir.Store(way, op("+", ir.Load(way), 1)))

    def _choose(self, ask: ir.Ask, wait: ir.Wait) -> None:
        code = self.code
        if (item := self.original.questions[ask.question].item) and item.kind is Kind.CARD:
            with code.through(ask.options) as card, code.when(op("<=", 0, card)):
                code.increase(self._unsorted + ask.question, negated(code.offers_sorted(ir.PlaceOf(card), ask.seat)))
        super()._choose(ask, wait)

    def reading(self) -> Reading:
        labels = (label for usage in analyse(self).routines.values() for label in usage.labels)
        return Reading(self.original, labels, self.code.shared)

    def notes(self, compiled: Compiled) -> Notes:
        """Plays some games, in which every kind of bot takes every seat."""
        start, began, games, moves = Memory.start(self.original, 0), time.thread_time(), 0, 0
        kinds = [Policy(name, foul_rate=_FOUL_RATE) for name in ("", *self.strategies)]
        for lap in range(_MOST_LAPS):
            # On every other lap, all the bots are alike.
            seated = [kinds[(lap // 2 + seat * (1 - lap % 2)) % len(kinds)] for seat in range(self.original.seats)]
            # One game may take hours, so the first ones start with few steps left.
            start.slots[Slot.STEPS] = max(0, limits.STEPS_IN_A_GAME - (_FIRST_STEPS << lap))
            batch = compiled.play(start, 0, games, count := games // 4 + 1, seated)
            games, moves = games + count, moves + sum(batch.turns) + sum(batch.decisions)
            if moves > _MOST_MOVES or time.thread_time() - began > _MOST_SECONDS:
                break
        code, unsorted = self.code, compiled.slots(self._unsorted, len(self.original.questions))
        longest, bits = (compiled.slots(row, code.count) for row in (code.longest, code.bits))
        ways = compiled.slots(self._ways, 2 * len(self.original.blocks))
        return Notes(longest, bits, unsorted, ways[::2], ways[1::2])
