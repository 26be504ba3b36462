"""Finds the lists that only ever hold cards, and so can have a bit set, and which of those need their order too."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from attrs import evolve

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Block
from ruledsl.knowledge import sight
from ruledsl.native.primitives import Assembler
from ruledsl.native.quick.reading import Reading, Step, parts
from ruledsl.native.quick.sweeps import AtOnce, NotAtOnce, Sweep, sweeps_in

# The last bit of a word is where `none` falls.
MOST_CARDS = 63
# For each list, those that it passes something on to.
Flows = dict[int, set[int]]


class Sets:
    def __init__(self, reading: Reading, unsorted: Sequence[int]) -> None:
        self._reading, self._unsorted, program = reading, unsorted, reading.program
        # Whether the order of the card tables, in which cards are offered, is that of their bits.
        self._are_in_table_order = all(one < other for one, other in pairwise(program.card_designs))
        self._fills: Flows = defaultdict(set)
        self.lists = self._of_cards() if 0 < len(program.card_homes) <= MOST_CARDS else set()
        self.loops = {sweep.header: sweep for sweep in sweeps_in(reading)}
        trials = dict(self._trials())
        self.ordered = self._ordered(trials)
        # The loops that are done at once.
        self.sweeps = {sweep.header: sweep for sweep, appended in trials.items() if not appended & self.ordered}
        self._keep_those_of_use()

    def has_set(self, items: Operand) -> bool:
        return bool(named := self._reading.lists(items)) and named <= self.lists

    def may_be_unordered(self, items: Operand) -> bool:
        return bool(self._reading.lists(items) & self.lists - self.ordered)

    def gives_the_order_of(self, ask: ir.Ask) -> bool:
        """That the chooser sees them all is still to be checked in play."""
        return self._are_in_table_order and not self._unsorted[ask.question] and self.has_set(ask.options)

    def _of_cards(self) -> set[int]:
        """The piles, and the lists that are filled from nothing else."""
        reading, program = self._reading, self._reading.program
        others = {n for n, contents in enumerate(program.lists) if contents and n not in reading.piles}
        others |= {each.subject for each in program.questions if each.several and each.subject is not None}
        for step in reading:
            match step:
                case ir.Append() | ir.Extend() | ir.Remove() | ir.Clear() if not isinstance(step.items, int):
                    others |= reading.lists(step.items)
                case ir.Append(int(items)):
                    for origin in reading.origins(step.value):
                        if isinstance(origin, ir.Item):
                            self._fill(origin.items, items)
                        else:
                            others.add(items)
                case ir.Extend(int(items)):
                    self._fill(step.source, items)
                case ir.Roll():
                    others |= reading.lists(step.faces)
                case ir.Wait():
                    others |= reading.lists(step.picked) | reading.lists(step.counts)
                case ir.Race():
                    others |= reading.lists(step.arrivals)
        others = _spread(self._fills, others)
        return set() if others & reading.piles else set(range(len(program.lists))) - others

    def _fill(self, source: Operand, target: int) -> None:
        for each in self._reading.lists(source):
            self._fills[each].add(target)

    def _trials(self) -> Iterator[tuple[Sweep, frozenset[int]]]:
        """The loops that can be done at once, each with the lists that it adds to."""
        reading, program = self._reading, self._reading.program
        candidates = [sweep for sweep in self.loops.values() if self.has_set(sweep.items)]
        scratch = Assembler(evolve(program, blocks=[Block(0)], tables=[]))
        readers: dict[int, set[Label]] = defaultdict(set)
        for label, steps in reading.steps.items() if candidates else ():
            for part in (part for step in steps for part in parts(step)):
                if isinstance(part, ir.Load) and isinstance(part.slot, int):
                    readers[part.slot].add(label)
        # A rule's own slots are set anew at each call, and its result is read straight after one.
        handed = {slot for routine in program.routines for slot in (*routine.parameters, routine.result)}
        for sweep in candidates:
            trial = AtOnce(scratch, reading, sweep, ir.Load(0), lambda *_: None, lambda *_: None)
            own = (step for label in sweep.labels for step in reading.steps[label] if isinstance(step, ir.Store))
            with suppress(NotAtOnce):
                trial.emit()
                temporaries = trial.temporaries & {step.slot for step in own} - handed
                is_contained = all(readers[slot] <= {sweep.header, *sweep.labels} for slot in temporaries)
                if is_contained and trial.appended <= self.lists:
                    yield sweep, frozenset(trial.appended)

    def _ordered(self, trials: dict[Sweep, frozenset[int]]) -> set[int]:
        reading, program = self._reading, self._reading.program
        ordered = set(range(len(program.lists))) - self.lists
        ordered |= {number for number, pile in enumerate(program.piles) if sight.shows_top(pile)}
        comes_from: Flows = defaultdict(set)
        for sweep, appended in trials.items():
            for each in appended:
                comes_from[each] |= reading.lists(sweep.items)
        swept = {sweep.body for sweep in trials}
        for label, steps in reading.steps.items():
            for step in steps[label in swept :]:
                ordered.update(*map(reading.lists, self._read_in_order(step)))
                if isinstance(step, ir.Extend) or (isinstance(step, ir.Move) and step.is_list):
                    source, target = (
                        (step.source, step.items) if isinstance(step, ir.Extend) else (step.cards, step.pile)
                    )
                    for each in reading.lists(target):
                        comes_from[each] |= reading.lists(source)
                    # Where one of the lists that it may be has no set, all are read item by item.
                    ordered |= set() if self.has_set(source) else reading.lists(source)
        return _spread(comes_from, ordered)

    def _read_in_order(self, step: Step) -> Iterator[Operand]:
        for part in parts(step):
            # `Plain` looks at the top of a card's pile only if that is showing.
            if isinstance(part, ir.Item) and not (isinstance(step, ir.Plain) and isinstance(part.items, ir.PlaceOf)):
                yield part.items
        match step:
            case ir.Shuffle() | ir.Slide():
                yield step.pile
            case ir.Pick():
                yield step.items
            case ir.Sort():
                yield from (step.items, step.keys)
            case ir.Race():
                yield step.prizes
            case ir.Ask() if not self.gives_the_order_of(step):
                yield step.options

    def _keep_those_of_use(self) -> None:
        reading, filled_from = self._reading, defaultdict[int, set[int]](set)
        for source, targets in self._fills.items():
            for target in targets:
                filled_from[target].add(source)
        read = [sweep.items for sweep in self.sweeps.values()]
        read += [step.options for step in reading if isinstance(step, ir.Ask) and self.gives_the_order_of(step)]
        read += [step.source for step in reading if isinstance(step, ir.Extend) and self.may_be_unordered(step.source)]
        read += [
            step.cards for step in reading if isinstance(step, ir.Move) and step.is_list and self.has_set(step.cards)
        ]
        wanted = (self.lists - self.ordered).union(*map(reading.lists, read))
        self.lists &= _spread(filled_from, wanted) | reading.piles


def _spread(flows: Flows, first: set[int]) -> set[int]:
    reached, waiting = set(first), list(first)
    while waiting:
        waiting += (more := flows.get(waiting.pop(), set()) - reached)
        reached |= more
    return reached
