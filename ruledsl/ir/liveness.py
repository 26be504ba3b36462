"""Which slots and lists can still affect the game. Two states that agree on those have the same future.

It is the usual backward analysis, with a summary for each rule so that one caller's locals do not count as live
in another's call. Sets are bit masks: the slots, then the lists.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

from attrs import astuple, evolve

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Program, Slot
from ruledsl.types import Kind

_EVERYTHING = -1


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


class Liveness:
    def __init__(self, program: Program, strategies: Iterable[str]) -> None:
        self._program, self._strategies = program, set(strategies)
        self._stored: dict[int, list[Operand]] = defaultdict(list)
        # A rating may lend its pick to a definition. That must not make the pick live at the definition's other uses.
        handed = {
            (call.routine, question.subject)
            for question in program.questions
            for label in question.ratings.values()
            if question.several and isinstance(call := program.blocks[label].exit, ir.Call)
        }
        for block in program.blocks:
            for step in block.instructions:
                if (
                    isinstance(step, ir.Store)
                    and isinstance(step.slot, int)
                    and (block.routine, step.value) not in handed
                ):
                    self._stored[step.slot].append(step.value)
        # The first list of each declared pile or list, and how many follow on from it.
        self._declared = {
            holding.first: len(holding.cells)
            for holding in program.holdings
            if holding.is_pile or holding.type.kind is Kind.LIST
        }
        # The lists that anything changes. The rest are constants, and no part of a state.
        self._changed = 0
        # From each label until its rule returns: what may be read before it is written, and what is always written.
        self._reads, self._writes = [0] * len(program.blocks), [_EVERYTHING] * len(program.blocks)
        self._effects = [[self._effect(step) for step in (*b.instructions, b.exit)] for b in program.blocks]
        while any([self._update(label) for label in reversed(range(len(program.blocks)))]):  # noqa: C419 - a whole pass
            pass

    def at(self, labels: Sequence[Label]) -> tuple[list[int], list[int]]:
        """The live slots, and lists other than piles. After the label come those that open calls return to."""
        return self._listed(self._live_at(labels))

    def waiting_at(self, labels: Sequence[Label], questions: Iterable[int]) -> tuple[list[int], list[int]]:
        """The same at the exit of the first label's block, with some questions open."""
        exit, (read, written) = self._program.blocks[labels[0]].exit, self._effects[labels[0]][-1]
        beyond = self._live_at([*ir.successors(exit), *labels[1:]])
        asked = (*questions, *([exit.question] if isinstance(exit, ir.Race) else []))
        return self._listed(read | beyond & ~written | _union(map(self._read_aside, asked)))

    def _live_at(self, labels: Sequence[Label]) -> int:
        live = 0
        for label in reversed(labels):
            live = self._reads[label] | live & ~self._writes[label]
        return live

    def _listed(self, live: int) -> tuple[list[int], list[int]]:
        program = self._program
        lists = (live & self._changed) >> program.slot_count
        return (
            [slot for slot in range(program.slot_count) if live >> slot & 1],
            [number for number in range(len(program.piles), len(program.lists)) if lists >> number & 1],
        )

    def rules_read_turns(self) -> bool:
        """Other than to count them, or to ask whether there has been one."""
        is_first = ir.Binary("==", ir.Load(Slot.TURNS), 0)
        return any(
            reads >> Slot.TURNS & 1
            and not (isinstance(step, ir.Store) and step.slot == Slot.TURNS)
            and not (isinstance(step, ir.Branch) and step.condition == is_first)
            for block, effects in zip(self._program.blocks, self._effects, strict=True)
            for step, (reads, _) in zip((*block.instructions, block.exit), effects, strict=True)
        )

    def _update(self, label: Label) -> bool:
        block = self._program.blocks[label]
        reads, writes = self._beyond(block.exit)
        steps = zip((*block.instructions, block.exit), self._effects[label], strict=True)
        for step, (read, written) in reversed(list(steps)):
            aside = self._read_aside(step.question) if isinstance(step, ir.Ask | ir.Race) else 0
            reads, writes = reads & ~written | read | aside, writes | written
        is_news = (reads, writes) != (self._reads[label], self._writes[label])
        self._reads[label], self._writes[label] = reads, writes
        return is_news

    def _beyond(self, exit: ir.Exit) -> tuple[int, int]:
        reads, writes = self._reads, self._writes
        match exit:
            case ir.Return():
                return 0, 0
            case ir.Halt():
                return 0, _EVERYTHING
            case ir.Branch():
                return reads[exit.then] | reads[exit.otherwise], writes[exit.then] & writes[exit.otherwise]
            case ir.Call():
                entry = self._program.routines[exit.routine].entry
                return reads[entry] | reads[exit.then] & ~writes[entry], writes[entry] | writes[exit.then]
        return reads[exit.then], writes[exit.then]

    def _read_aside(self, number: int) -> int:
        """By a question's test and its ratings, which are handed the answer under consideration."""
        question = self._program.questions[number]
        labels = [label for name, label in question.ratings.items() if name in self._strategies]
        handed = 1 << Slot.RATER | (0 if question.seat_slot is None else 1 << question.seat_slot)
        if question.subject is not None:
            handed |= 1 << question.subject + self._program.slot_count * question.several
        return _union(self._reads[label] for label in (*labels, question.test) if label is not None) & ~handed

    def _effect(self, step: ir.Instruction | ir.Exit) -> tuple[int, int]:
        """What a step may read, and what it is sure to overwrite."""
        program = self._program
        if isinstance(step, ir.Narration):
            return 0, 0
        # A question's words are narration too.
        bare = evolve(step, prompt=(), details=None) if isinstance(step, ir.Ask) else step
        reads = _union(self._read_by(operand) for operand in operands_in(bare))
        match step:
            case ir.Store():
                return reads, self._slot_written(step.slot)
            case ir.Pick():
                return reads | self._lists(step.items), self._slot_written(step.slot)
            case ir.Clear():
                return reads, self._replaced(step.items)
            case ir.Roll():
                return reads, self._replaced(step.faces)
            case ir.Wait():
                return reads, self._replaced(step.picked) | self._replaced(step.counts)
            case ir.Race():
                given = _union(map(self._lists, (step.entrants, step.prizes, step.standings)))
                return reads | given, self._replaced(step.arrivals)
            case ir.Append() | ir.Remove() | ir.Extend() | ir.Sort():
                self._changed |= self._lists(step.items)
                others = (
                    [step.source] if isinstance(step, ir.Extend) else [step.keys] if isinstance(step, ir.Sort) else []
                )
                return reads | _union(map(self._lists, (step.items, *others))), 0
            case ir.Move(is_list=True):
                return reads | self._lists(step.cards), 0
            case ir.Ask():
                return reads | self._lists(step.options), 0
            case ir.Halt() if step.result == 1:
                rows = (program.scores, *(measure.first for measure in program.measures))
                return _union(self._slots(ir.Binary("+", row, 0)) for row in rows) | self._lists(program.winners), 0
        return reads, 0

    def _slot_written(self, address: Operand) -> int:
        return 1 << address if isinstance(address, int) else 0

    def _replaced(self, number: Operand) -> int:
        self._changed |= self._lists(number)
        return self._lists(number) if isinstance(number, int) else 0

    def _read_by(self, operand: Operand) -> int:
        if isinstance(operand, int):
            return 0
        inner = _union(map(self._read_by, operands_in(operand)))
        if isinstance(operand, ir.Load):
            return inner | self._slots(operand.slot)
        return inner | self._lists(operand.items) if isinstance(operand, ir.Size | ir.Item) else inner

    def _slots(self, address: Operand) -> int:
        """A slot whose number is worked out in play is one of a row."""
        match address:
            case int():
                return 1 << address
            case ir.Binary(operator="+", left=int(first)):
                return (1 << self._program.rows.get(first, 1)) - 1 << first
        return (1 << self._program.slot_count) - 1

    def _lists(self, number: Operand) -> int:
        """Every list that an operand may name, piles aside."""
        found, operands, followed = 0, [number], set()
        while operands:
            match operands.pop():
                case int(constant) if 0 <= constant < len(self._program.lists):
                    found |= 1 << constant
                case ir.Binary(operator="+", left=int(first)) if first in self._declared:
                    found |= (1 << self._declared[first]) - 1 << first
                case ir.Load(slot=int(slot)) if slot not in followed:
                    followed.add(slot)
                    operands += self._stored[slot]
        return found << self._program.slot_count


def operands_in(holder: ir.Instruction | ir.Exit | Operand) -> Iterator[Operand]:
    """Those directly inside that are more than constants."""
    for part in () if isinstance(holder, int) else astuple(holder, recurse=False):
        for item in part if isinstance(part, tuple) else (part,):
            if isinstance(item, ir.Load | ir.Binary | ir.Size | ir.Item | ir.Lookup | ir.PlaceOf):
                yield item
