"""Says when two games stand alike, whatever their generators and whatever is left over in names that are dead."""

from collections.abc import Iterable
from functools import cache

from ruledsl.engine.memory import Memory
from ruledsl.ir.instructions import Label
from ruledsl.ir.liveness import Liveness
from ruledsl.ir.program import Program, Slot

_BOOKKEEPING = {Slot.STEPS, Slot.DEADLINE, Slot.TURNS, Slot.FIRST_PLAYER}


class Positions:
    """Names that only some strategies read are live if those strategies are among the ones given."""

    def __init__(self, program: Program, strategies: Iterable[str] = ()) -> None:
        self.program, self._liveness = program, Liveness(program, strategies)
        self.counts_turns = self._liveness.rules_read_turns()
        self.live, self._live_waiting = cache(self._live), cache(self._waiting_at)

    def _live(self, stack: tuple[Label, ...]) -> tuple[list[int], list[int]]:
        """The slots, and the lists other than piles, that can still affect the game."""
        slots, lists = self._liveness.at(stack)
        return [slot for slot in slots if slot not in _BOOKKEEPING], lists

    def _waiting_at(self, stack: tuple[Label, ...], questions: tuple[int, ...]) -> tuple[list[int], list[int]]:
        """A loop's laps are counted only to say which one is endless."""
        slots, lists = self._liveness.waiting_at(stack, questions)
        return [slot for slot in slots if slot not in _BOOKKEEPING and slot not in self.program.loops], lists

    def stack(self, memory: Memory, label: Label) -> tuple[Label, ...]:
        """Where the program goes on, and then where each open call returns to."""
        return (label, *(memory.slots[slot] for slot in memory.returns(self.program, label)))

    def live_now(self, memory: Memory) -> tuple[list[int], list[int]]:
        """For a game that waits at a step."""
        questions = tuple(request.question for request in memory.requests)
        return self._live_waiting(self.stack(memory, memory.stop), questions)

    def turns(self, memory: Memory) -> int:
        """As far as the rules care."""
        return memory.slots[Slot.TURNS] if self.counts_turns else min(memory.slots[Slot.TURNS], 1)

    def held(self, memory: Memory) -> set[int]:
        """The cards that a name or counter refers to, or that are turned up or marked, and so differ from twins."""
        program = self.program
        slots, lists = self.live(self.stack(memory, memory.stop))
        held = {memory.slots[slot] for slot in slots if slot in program.card_slots}
        held.update(card for row in program.card_rows for card in range(len(memory.places)) if memory.slots[row + card])
        return held.union(*(memory.lists[number] for number in lists if number in program.card_lists))

    def key(self, memory: Memory) -> tuple[object, ...]:
        """For a game that waits at a step. Games with one key go on alike, given the same outcomes."""
        stack, (slots, lists) = self.stack(memory, memory.stop), self.live_now(memory)
        values = tuple(memory.slots[slot] for slot in slots)
        contents = tuple(tuple(memory.lists[number]) for number in (*range(len(self.program.piles)), *lists))
        asked = tuple(request._replace(offer=None) for request in memory.requests), frozenset(memory.answers.items())
        return stack, self.turns(memory), values, contents, asked
