"""The instructions that an expanded program has besides the IR's own, and a builder that emits them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast

from attrs import define, field, frozen

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Routine
from ruledsl.lower.builder import Builder, op

# More `Binary` operators. How many bits two numbers have in common; a generator's state after so many
# draws, and its output then; and that output as a number below a bound.
COMMON_BITS, ADVANCED, OUTPUT, SCALED = "common bits", "advanced", "output", "scaled"
# For sets and packed lists, besides "^". Where the lowest bit is; where a bit is, given how many come before it.
LOWEST_BIT, NTH_BIT, WRAPPING_TIMES = "lowest bit", "nth bit", "wrapping times"
# Of a chunk of a list that starts at an `Item`, how many come before the first that equals a value.
FIRST_EQUAL = "first equal"
# For code that keeps data of its own. A shift that brings in zeros, and any slot at all as `Binary(ANY_SLOT, 0, slot)`.
SHIFTED, ANY_SLOT = "lshr", "any slot"
# Arithmetic on the bits of doubles, and one whole number over another as such bits.
REAL_PLUS, REAL_MINUS, REAL_TIMES, REAL_OVER, REAL_LESS, RATIO = "fadd", "fsub", "fmul", "fdiv", "fcmp olt", "ratio"
# By their width in bytes: what gives the signed number at an index of the array at an address.
PEEKS = {width: f"peek i{8 * width}" for width in (1, 4, 8)}


# The width of a `Poke` that adds its value to a float.
ADD_TO_FLOAT = -4


@frozen
class Poke:
    width: int
    address: Operand
    index: Operand
    value: Operand


@frozen
class Put:
    items: Operand
    index: Operand
    value: Operand


@frozen
class Resize:
    items: Operand
    size: Operand


Primitive = Put | Resize | Poke


@define
class Assembler(Builder):
    # Slots that routines share, each with the first slot of the array that it is part of.
    shared: dict[int, int] = field(factory=dict)
    # A branch on chance cannot be predicted, and the processor starts again once it knows the way. A generator
    # named here has its next output worked out beforehand, in another slot, so that it knows sooner.
    next_outputs: dict[int, int] = field(factory=dict)
    _routines: dict[str, int] = field(factory=dict)

    def add(self, primitive: Primitive) -> None:
        self.emit(cast(ir.Instruction, primitive))

    def share(self, first: int, count: int = 1) -> int:
        self.shared |= dict.fromkeys(range(first, first + count), first)
        return first

    def shared_slot(self, count: int = 1) -> int:
        return self.share(self.slot(count=count), count)

    def draw(self, generator: int, bound: Operand) -> Operand:
        """A number below `bound`, from the generator whose state is in this slot."""
        state = ir.Load(generator)
        if generator in self.next_outputs:
            bits = self.pin(ir.Load(self.next_outputs[generator]))
            self.store(self.next_outputs[generator], ir.Binary(OUTPUT, state, 2))
        else:
            bits = self.pin(ir.Binary(OUTPUT, state, 1))
        self.store(generator, ir.Binary(ADVANCED, state, 1))
        return self.pin(ir.Binary(SCALED, bits, bound))

    def sorts_options(self, pile: Operand) -> Operand:
        sorts = tuple(int(not each.keeps_places) for each in self.program.piles)
        return 1 if all(sorts) else self.lookup(sorts, pile)

    def offers_sorted(self, pile: Operand, seat: Operand) -> Operand:
        """Whether all of a pile's cards are offered to a seat in the order of the card tables."""
        return op("and", self.sorts_options(pile), self.sees_all_of(pile, seat))

    def fail_unless(self, holds: Operand) -> None:
        """Which fault it was is not kept: the interpreter plays that game again to explain it."""
        self.emit(ir.Check(holds, 0, ()))

    @contextmanager
    def loop(self) -> Iterator[Label]:
        """An endless loop, giving the label that leaves it."""
        top, done = self.new_label(), self.new_label()
        self.enter(top)
        yield done
        self.jump(top, done)

    @contextmanager
    def section(self) -> Iterator[Label]:
        """Code that can be left early, giving the label of its end."""
        done = self.new_label()
        yield done
        self.enter(done)

    def use(self, name: str, body: Callable[..., Operand | None], *arguments: Operand) -> Operand:
        """Call a helper routine, which `body` emits the first time that it is needed."""
        if name not in self._routines:
            caller, resume = self.routine, self.label
            self._routines[name] = self.routine = len(self.program.routines)
            self.label, result = self.new_label(), self.slot()
            parameters = tuple(self.slot() for _ in arguments)
            self.program.routines.append(Routine(name, self.label, self.slot(), parameters, result))
            self.store(result, body(*map(ir.Load, parameters)) or 0)
            self.close(ir.Return(self.routine), resume)
            self.routine = caller
        return self.invoke(self._routines[name], *arguments)

    def invoke(self, number: int, *arguments: Operand) -> Operand:
        routine = self.program.routines[number]
        for slot, argument in zip(routine.parameters, arguments, strict=True):
            self.store(slot, argument)
        self.pause(lambda then: ir.Call(number, then))
        return 0 if routine.result is None else self.pin(ir.Load(routine.result))
