"""What can be read off a program's IR without following its flow: its parts, and which lists an operand may name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.liveness import operands_in
from ruledsl.ir.program import Program

Step = ir.Instruction | ir.Exit


def parts(holder: Step | Operand) -> Iterator[Operand]:
    """Every operand inside that is more than a constant, however deep."""
    for part in operands_in(holder):
        yield part
        yield from parts(part)


class Reading:
    def __init__(self, program: Program, labels: Iterable[Label], shared: Collection[int]) -> None:
        """`labels` are the blocks that can run, and `shared` the slots that more than one routine may write."""
        self.program, self.shared = program, shared
        self.steps: dict[Label, list[Step]] = {
            label: [step for step in (*block.instructions, block.exit) if not isinstance(step, ir.Narration)]
            for label in labels
            if label < len(program.blocks) and (block := program.blocks[label])
        }
        self.labels: dict[int, list[Label]] = defaultdict(list)
        for label in self.steps:
            self.labels[program.blocks[label].routine].append(label)
        self.piles = frozenset(range(len(program.piles)))
        # The first list of each declared pile or list, and all that it has.
        self._declared = {
            holding.first: frozenset(holding.first + cell for cell in holding.cells)
            for holding in program.holdings
            if holding.is_pile or holding.is_list
        }
        self.declared = frozenset[int]().union(*self._declared.values())
        self._stored: dict[int, list[Operand]] = defaultdict(list)
        self._filled_unseen = {slot for each in program.questions for slot in (each.subject, each.seat_slot)}
        for step in self:
            if isinstance(step, ir.Store) and isinstance(step.slot, int):
                self._stored[step.slot].append(step.value)
            elif isinstance(step, ir.Pick) and isinstance(step.slot, int):
                self._filled_unseen.add(step.slot)
        self._named: dict[Operand, frozenset[int]] = {}

    def __iter__(self) -> Iterator[Step]:
        return (step for steps in self.steps.values() for step in steps)

    def in_order(self, labels: Collection[Label]) -> list[Label] | None:
        """These blocks, each before any that it leads to, unless they make a loop."""
        onward = {label: {*ir.successors(self.program.blocks[label].exit)}.intersection(labels) for label in labels}
        try:
            return list(TopologicalSorter(onward).static_order())[::-1]
        except CycleError:
            return None

    def origins(self, operand: Operand) -> list[Operand]:
        """What it may be a copy of. That includes a slot itself, if more than plain stores may fill it."""
        found, waiting, followed = [], [operand], set()
        while waiting:
            each = waiting.pop()
            if not (isinstance(each, ir.Load) and isinstance(slot := each.slot, int)):
                found.append(each)
            elif slot not in followed:
                followed.add(slot)
                waiting += self._stored[slot]
                found += [each] * (slot in self.shared or slot in self._filled_unseen)
        return found

    def lists(self, operand: Operand) -> frozenset[int]:
        """Every list that it may name. Only a pile's number is ever kept in a list, a table or a counter."""
        if operand not in self._named:
            self._named[operand] = frozenset[int]().union(*map(self._named_outright, self.origins(operand)))
        return self._named[operand]

    def _named_outright(self, operand: Operand) -> frozenset[int]:
        match operand:
            case int():
                return frozenset([operand] * (0 <= operand < len(self.program.lists)))
            case ir.Binary(operator="+", left=int(first)) if first in self._declared:
                return self._declared[first]
        return self.piles

    def named_in_play(self) -> frozenset[int]:
        """The lists that some step reaches by a number that is not a constant."""
        named = (items for step in self for part in (step, *parts(step)) for items in _lists_of(part))
        return self.piles.union(*(self.lists(items) for items in named if not isinstance(items, int)))


def _lists_of(holder: Step | Operand) -> tuple[Operand, ...]:
    match holder:
        case ir.Size() | ir.Item() | ir.Clear() | ir.Append() | ir.Remove() | ir.Pick():
            return (holder.items,)
        case ir.Extend():
            return holder.items, holder.source
        case ir.Sort():
            return holder.items, holder.keys
        case ir.Move(is_list=True):
            return (holder.cards,)
        case ir.Ask():
            return (holder.options,)
        case ir.Roll():
            return (holder.faces,)
        case ir.Wait():
            return holder.picked, holder.counts
        case ir.Race():
            return holder.entrants, holder.prizes, holder.standings, holder.arrivals
    return ()
