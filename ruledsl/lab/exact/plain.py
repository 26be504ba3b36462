"""Explores a game in the interpreter, saving no states: every order of every roll and shuffle is played.

It is for games whose bots go by what they were shown or choose blind, which only a ledger can follow.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import evolve

from ruledsl import limits
from ruledsl.diagnostics import RulesError
from ruledsl.engine import policies
from ruledsl.engine.chance import Generator
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Failure, Memory
from ruledsl.engine.policies import Policy
from ruledsl.engine.positions import Positions
from ruledsl.engine.steps import End, Rest
from ruledsl.ir.program import Slot
from ruledsl.lab.exact.branches import Branching
from ruledsl.lab.exact.graph import Graph
from ruledsl.lab.exact.junctions import Marked
from ruledsl.telling import faults

# A run here takes about as long as this many in machine code.
_WORK_IN_A_RUN = 600


class Plain:
    def __init__(self, marked: Marked, strategies: Sequence[str], watched: bool) -> None:
        self._program, self._strategies = marked.program, strategies
        self._interpreter = Interpreter(marked.program, watched, pauses=True)
        self._branching = Branching(self._interpreter, strategies)
        self._positions = Positions(marked.program, strategies)
        self._generator = Generator(0)
        start = self._interpreter.start(0)
        self._numbers: dict[object, int] = {None: 0}
        self._waiting, self._openers = deque([start]), [-1]
        self._starts, self._edges, self._outcomes = [0], list[tuple[int, int, float]](), list[list[int]]()
        self.work = 0

    @property
    def states(self) -> int:
        return len(self._numbers)

    @property
    def edges(self) -> int:
        return len(self._edges)

    @property
    def explored(self) -> int:
        return len(self._starts) - 1

    def expand(self, work: int, last: int) -> bool:
        most = self.work + work
        while self._waiting and self.work < most and self.explored < last:
            memory = self._waiting.popleft()
            chances: dict[tuple[int, int], float] = defaultdict(float)
            if memory.slots[Slot.FINISHED]:
                self._outcomes.append([self.explored, *self._outcome(memory)])
            elif not self._is_given_up(memory):
                for chance, reached in self.ways_on(memory):
                    turns = reached.slots[Slot.TURNS] - memory.slots[Slot.TURNS]
                    chances[self._number(reached), turns] += chance
            self._edges += [(target, turns, chance) for (target, turns), chance in chances.items()]
            self._starts.append(len(self._edges))
        return not self._waiting

    def _is_given_up(self, memory: Memory) -> bool:
        return memory.stop == self._program.unfinished

    def ways_on(self, start: Memory) -> Iterator[tuple[float, Memory]]:
        """As far as the next junction, or the end."""
        interpreter, waiting = self._interpreter, [(1.0, start.clone(), True)]
        while waiting:
            chance, memory, is_at_start = waiting.pop()
            self.work += _WORK_IN_A_RUN
            try:
                step = interpreter.step(memory)
                if isinstance(step, End) or (isinstance(step, Rest) and not is_at_start):
                    yield chance, memory
                    continue
                ways = [(1.0, ())] if isinstance(step, Rest) else self._branching.of(step, memory, self._held(memory))
                for share, outcome in ways:
                    interpreter.take(following := memory.clone(), step, outcome)
                    waiting.append((chance * share, following, False))
            except Failure as failure:
                names = [f"Seat {seat + 1}" for seat in range(self._program.seats)]
                found = faults.explain(failure, self._program, names).diagnostics[0]
                note = "These bots can reach this. `ruledsl simulate` looks for a game that does."
                raise RulesError(evolve(found, notes=(note,))) from None

    def _held(self, memory: Memory) -> set[int]:
        program = self._program
        slots, lists = self._positions.live(self._positions.stack(memory, memory.stop))
        held = {memory.slots[slot] for slot in slots if slot in program.card_slots}
        held.update(card for row in program.card_rows for card in range(len(memory.places)) if memory.slots[row + card])
        return held.union(*(memory.lists[number] for number in lists if number in program.card_lists))

    def _outcome(self, memory: Memory) -> list[int]:
        program, slots = self._program, memory.slots
        won = (seat in memory.lists[program.winners] for seat in range(program.seats))
        measured = (value for measure in program.measures for value in slots[measure.first :][: measure.cells])
        return [*slots[program.scores :][: program.seats], *won, *measured]

    def _key(self, memory: Memory) -> object:
        if memory.slots[Slot.FINISHED]:
            return tuple(self._outcome(memory))
        return self._positions.key(memory), memory.ledger and memory.ledger.key()

    def _number(self, memory: Memory) -> int:
        slots = memory.slots
        opener = slots[Slot.FIRST_PLAYER]
        number = self._numbers.setdefault((opener, self._key(memory)), len(self._numbers))
        if number == len(self._openers):
            slots[Slot.FIRST_PLAYER], slots[Slot.STEPS], slots[Slot.DEADLINE] = -1, 0, limits.STEPS_BETWEEN_DECISIONS
            self._waiting.append(memory)
            self._openers.append(opener)
        return number

    def graph(self) -> Graph:
        explored, size = self.explored, self.states
        targets, turns, chances = np.array(self._edges).reshape(-1, 3).T
        width = 1 + len(self._outcome(self._interpreter.start(0)))
        outcomes = np.array(self._outcomes, np.int64).reshape(-1, width)
        starts = np.array(self._starts + self._starts[-1:] * (size - explored))
        openers = np.array(self._openers[:explored] + [-1] * (size - explored))
        ways = targets.astype(np.int32), chances, turns.astype(np.int64)
        return Graph(starts, *ways, openers, outcomes[:, 0], outcomes[:, 1:], explored)

    def wander(self) -> Iterator[object]:
        interpreter, seated = self._interpreter, [Policy(strategy) for strategy in self._strategies]
        memory, stream = interpreter.start(self._generator.bits()), self._generator.bits()
        try:
            while not isinstance(step := interpreter.step(memory), End):
                if isinstance(step, Rest):
                    yield self._positions.key(memory)
                interpreter.take(memory, step, policies.outcome(interpreter, memory, step, stream, seated))
        except Failure:
            return

    def size_from(self, sample: Sequence[object]) -> float:
        """Its wandering cannot be matched with what it has met."""
        return self.states
