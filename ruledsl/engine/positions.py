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
        self.live = cache(self._live)

    def _live(self, stack: tuple[Label, ...]) -> tuple[list[int], list[int]]:
        """The slots, and the lists other than piles, that can still affect the game."""
        slots, lists = self._liveness.at(stack)
        return [slot for slot in slots if slot not in _BOOKKEEPING], lists

    def stack(self, memory: Memory, label: Label) -> tuple[Label, ...]:
        """Where the program goes on, and then where each open call returns to."""
        return (label, *(memory.slots[slot] for slot in memory.returns(self.program, label)))

    def turns(self, memory: Memory) -> int:
        """As far as the rules care."""
        return memory.slots[Slot.TURNS] if self.counts_turns else min(memory.slots[Slot.TURNS], 1)

    def key(self, memory: Memory) -> tuple[object, ...]:
        """For a game that waits at a step. Games with one key go on alike, given the same outcomes."""
        stack = self.stack(memory, memory.stop)
        slots, lists = self._liveness.waiting_at(stack, [request.question for request in memory.requests])
        values = tuple(memory.slots[slot] for slot in slots if slot not in _BOOKKEEPING)
        contents = tuple(tuple(memory.lists[number]) for number in (*range(len(self.program.piles)), *lists))
        asked = tuple(request._replace(offer=None) for request in memory.requests), frozenset(memory.answers.items())
        return stack, self.turns(memory), values, contents, asked
