"""Compiles the exploring code, keeps its arrays, and gives it one job after another."""

from __future__ import annotations

import ctypes
import mmap
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import astuple

from ruledsl import limits
from ruledsl.engine.memory import Memory, Unsure
from ruledsl.engine.positions import Positions
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Slot
from ruledsl.lab.exact.graph import Graph, TooLarge
from ruledsl.lab.exact.junctions import Marked
from ruledsl.lab.exact.machine.answers import ROOM_FOR_ANSWERS
from ruledsl.lab.exact.machine.program import MOST_WAYS, Exploring, as_one_routine
from ruledsl.lab.exact.machine.registers import Array, Job, Manner, Status
from ruledsl.lab.exact.machine.shapes import START, Shapes
from ruledsl.lab.exact.reading import Savings
from ruledsl.native import compiler, driver
from ruledsl.native.analysis import analyse
from ruledsl.native.codegen import Module
from ruledsl.native.layout import Layout

_FIRST_ROOM = 2**16
_MOST_IN_AN_ARRAY = 2**31 - 2**22


class Secret(Exception):
    """A choice has come up while something that matters is hidden."""


class Faulted(Exception):
    """The rules have met a fault in a run from this position."""

    def __init__(self, position: int) -> None:
        self.position = position


class Machine:
    def __init__(
        self,
        marked: Marked,
        strategies: frozenset[str],
        savings: Savings,
        sides: int = 0,
        features: Callable[[Marked, Shapes], Mapping[int, Sequence[Operand]]] = lambda *_: {},
    ) -> None:
        self.marked, positions = marked, Positions(marked.program, strategies)
        self.shapes = shapes = Shapes(marked, positions)
        self.expansion = Exploring(
            as_one_routine(marked, shapes),
            tuple(sorted(strategies)),
            marked=marked,
            positions=positions,
            shapes=shapes,
            savings=savings,
            sides=sides,
            features=features(marked, shapes),
        )
        self.at, self.arrays = self.expansion.code.at, self.expansion.code.arrays
        self._layout = Layout(self.expansion)
        module = Module(self.expansion, analyse(self.expansion), self._layout)
        self._text = driver.main_alone(module)
        self._memory, self._buffers = _zeros(8 * self._layout.words), dict[Array, Any]()
        self.words, self._address = memoryview(self._memory).cast("q"), _address_of(self._memory)
        self.is_hurried = True
        self._compile()
        self._resize("answers", ROOM_FOR_ANSWERS)
        self._make_more_room()
        self._write(self.expansion.packing.kinds, savings.kinds)
        start = Memory.start(marked.program, 0)
        start.slots[Slot.FIRST_PLAYER] = -1
        for number, items in enumerate(start.lists):
            self._write_list(number, items)
        self.identify(start, START)

    def _compile(self) -> None:
        self._code = compiler.load(self._text, self.is_hurried)
        self._entry = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(self._code.get_function_address(driver.ENTRY))

    def optimise(self) -> None:
        """For a game that turns out to be large enough to repay it."""
        if self.is_hurried:
            self.is_hurried = False
            self._compile()

    def do(self, job: Job) -> Status:
        """It makes room as needed, and gives `DONE` or `PAUSED`."""
        words, at = self.words, self.at
        while True:
            words[at.job], words[at.status] = job, Status.FAULT
            self._entry(self._address)
            if (status := words[at.status]) != Status.FULL:
                break
            self._make_more_room()
        if status == Status.FAULT:
            is_unsure, words[Slot.UNSURE] = words[Slot.UNSURE], 0
            raise Unsure if is_unsure else Faulted(words[at.position])
        if status == Status.TOO_MANY_WAYS:
            raise TooLarge(f"one roll, race or choice can go in more than {MOST_WAYS:,} ways")
        if status == Status.SECRET:
            raise Secret
        return Status(status)

    # Arrays

    def lend(self, to: Array, buffer: Any) -> None:
        self._buffers[to], self.words[to.slot] = buffer, _address_of(buffer)

    def view(self, of: Array, count: int) -> Any:
        return np.frombuffer(self._buffers[of], f"i{of.width}", count * of.cells)

    def _resize(self, kind: str, room: int, spare: int = 2) -> None:
        if room > _MOST_IN_AN_ARRAY:
            raise TooLarge("it has more states or steps than can be numbered")
        for each in (each for each in astuple(self.arrays, recurse=False) if each.grows_with == kind):
            old, new = self._buffers.get(each), _zeros((room + spare) * each.width * each.cells)
            is_unused = each == self.arrays.survey and not self.expansion.features
            if old is not None and not is_unused:
                ctypes.memmove(_address_of(new), _address_of(old), len(old))
            self.lend(each, new)

    def _make_more_room(self) -> None:
        words, at, program = self.words, self.at, self.marked.program
        lists = max(len(shape.lists) for shape in self.shapes.all) + len(program.piles) * (1 + len(program.card_rows))
        longest_key = 2 * (program.slot_count + (lists + 1) * limits.LIST_LENGTH)
        for kind, used, room, spare in (
            ("positions", at.stored, at.room_for_positions, 2),
            ("key_words", at.key_words, at.room_for_key_words, longest_key),
            ("edges", at.edges, at.room_for_edges, 2),
            ("endings", at.endings, at.room_for_endings, self._outcome_width),
        ):
            if words[used] >= words[room]:
                words[room] = max(_FIRST_ROOM, (2 if kind == "positions" else 3) * words[room])
                self._resize(kind, words[room], spare)
        self.lend(self.arrays.key_bytes, self._buffers[self.arrays.keys])
        if words[at.table_mask] < words[at.room_for_positions]:
            self._rehash(2 * words[at.room_for_positions])

    def _rehash(self, size: int) -> None:
        words, at, arrays = self.words, self.at, self.arrays
        self.lend(arrays.old_table, self._buffers.get(arrays.table, _zeros(8)))
        self.lend(arrays.table, _zeros(8 * size))
        last, words[at.last], words[at.table_mask] = words[at.last], words[at.table_mask] + 1, size - 1
        self.do(Job.REHASH)
        words[at.last] = last
        del self._buffers[arrays.old_table]

    # Traversals

    def begin(self, seated: Sequence[tuple[Manner, str]]) -> None:
        """A new traversal from the start. The last one's graph is left as it was."""
        words, at, expansion = self.words, self.at, self.expansion
        self.forget_traversal()
        self.seat(seated)
        words[at.done] = words[at.edges] = words[at.endings] = words[at.work] = words[expansion.generator] = 0
        words[at.queued] = self.view(self.arrays.marks, 1)[0] = 1

    def forget_traversal(self) -> None:
        """It keeps the store, and best play."""
        arrays = self.arrays
        for each in astuple(arrays, recurse=False):
            if each.grows_with and each not in (arrays.keys, arrays.key_starts, arrays.solved):
                self.lend(each, _zeros(len(self._buffers[each])))
        for each in (arrays.order, arrays.limits, arrays.values, arrays.best):
            self._buffers.pop(each, None)

    def seat(self, seated: Sequence[tuple[Manner, str]]) -> None:
        self._write(self.expansion.desk.manners, [manner for manner, _ in seated])
        self._write(self.expansion.bots.strategy, [("", *self.expansion.strategies).index(name) for _, name in seated])

    @property
    def states(self) -> int:
        return self.words[self.at.queued]

    @property
    def stored(self) -> int:
        return self.words[self.at.stored]

    @property
    def edges(self) -> int:
        return self.words[self.at.edges]

    @property
    def work(self) -> int:
        return self.words[self.at.work]

    @property
    def explored(self) -> int:
        return self.words[self.at.done]

    def expand(self, work: int, last: int) -> bool:
        """Whether the traversal is complete, after about so much more work or at that place in it."""
        self.words[self.at.most_work], self.words[self.at.last] = self.words[self.at.work] + work, last
        return self.do(Job.EXPAND) is Status.DONE

    @property
    def _outcome_width(self) -> int:
        program = self.marked.program
        return 1 + 2 * program.seats + sum(measure.cells for measure in program.measures)

    def graph(self) -> Graph:
        words, at, arrays = self.words, self.at, self.arrays
        size, explored = words[at.queued], words[at.done]
        starts, openers = self.view(arrays.starts, size + 1), self.view(arrays.openers, size)
        edges = int(starts[explored])
        if explored < size:
            starts, openers = starts.copy(), openers.copy()
            starts[explored:], openers[explored:] = edges, -1
        outcomes = self.view(arrays.outcomes, words[at.endings]).reshape(-1, self._outcome_width)
        targets, chances, gains = (self.view(each, edges) for each in (arrays.targets, arrays.chances, arrays.gains))
        return Graph(
            starts, targets, chances.view(np.float64), gains, openers, outcomes[:, 0], outcomes[:, 1:], explored
        )

    def wander(self) -> Iterator[int]:
        """The positions of one game in which every fork is taken at random."""
        words, at, position = self.words, self.at, 0
        while position >= 0:
            yield position
            words[at.position], words[at.wanders] = position, 1
            try:
                self.do(Job.RUN_ONE)
            finally:
                words[at.wanders] = 0
            position = words[at.reached]

    def size_from(self, sample: Sequence[int]) -> float:
        met = np.count_nonzero(self.view(self.arrays.marks, self.stored)[::2][list(sample)])
        return self.states * len(sample) / int(met)

    # To and from the interpreter's memory

    def _write(self, first: int, values: Sequence[int]) -> None:
        self.words[first : first + len(values)] = array("q", values)

    def _write_list(self, number: int, items: Sequence[int]) -> None:
        self.words[self._layout.sizes + number] = len(items)
        self._write(self._layout.items + number * self._layout.stride, items)

    def read_list(self, number: int) -> list[int]:
        first = self._layout.items + number * self._layout.stride
        return self.words[first : first + self.words[self._layout.sizes + number]].tolist()

    def identify(self, memory: Memory, shape: int) -> int:
        """Every card that has not been seen is taken to be unknown. The piles are left in their packed order."""
        program = self.marked.program
        self._write(0, memory.slots)
        for number in (*range(len(program.piles)), *self.shapes.all[shape].lists):
            self._write_list(number, memory.lists[number])
        if program.unseen:
            self._write(self.expansion.packing.unknown, memory.slots[program.unseen :][: len(program.card_homes)])
        self.words[self.at.shape], self.words[self.at.just_shuffled] = shape, -1
        if self.words[self.at.stored] >= self.words[self.at.room_for_positions]:
            self._make_more_room()
        self.do(Job.IDENTIFY)
        return self.words[self.at.reached]

    def memory_at(self, position: int) -> Memory:
        """A game that stands there, with some card or other for each that is unknown."""
        program, words = self.marked.program, self.words
        words[self.at.position] = position
        self.do(Job.UNPACK)
        memory, shape = Memory.start(program, 0), self.shapes.all[words[self.at.shape]]
        memory.slots[:], memory.label = words[: program.slot_count].tolist(), shape.stack[0]
        memory.places[:] = words[self.expansion.places :][: len(memory.places)].tolist()
        for number in (*range(len(program.piles)), *shape.lists):
            memory.lists[number] = self.read_list(number)
        for inner, outer in zip(shape.stack, shape.stack[1:], strict=False):
            memory.slots[program.routines[program.blocks[inner].routine].return_slot] = outer
        memory.slots[Slot.STEPS], memory.slots[Slot.DEADLINE] = 0, limits.STEPS_BETWEEN_DECISIONS
        return memory


def _zeros(size: int) -> mmap.mmap:
    # Pages that are never touched cost nothing, and a forked process gets a copy of its own.
    return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)


def _address_of(buffer: Any) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))
