"""What a state remembers of its recent past, so that `redealing` can tell it again with other secrets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress, count
from operator import ne

from attrs import define, evolve, field

from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Memory
from ruledsl.engine.steps import Decide, Outcome, Rest, Step
from ruledsl.ir.instructions import Moment
from ruledsl.knowledge import flow
from ruledsl.knowledge.events import Event, Moved
from ruledsl.knowledge.tags import EVERYONE, in_all

# A step's outcome, and which of some sealed choices it answered.
Taken = tuple[tuple[int, ...], int]
_MOST_STEPS_BEHIND = 24


@define
class Trail:
    """`anchor` is the game just after its latest rest at which only cards' faces were secret, and `taken` leads on.

    Piles are in one pool once a card has passed between them that not everyone saw. Which cards a pool holds
    can be worked out by anyone, so a redeal keeps each card in its pool.
    """

    _interpreter: Interpreter
    # Few games are searched, so the anchor is found only when it is wanted, from an earlier one and the steps since.
    _earlier: Memory
    pools_at_anchor: tuple[int, ...]
    pools: tuple[int, ...]
    _since: list[Taken] = field(factory=list)
    # How many of those steps lead to the anchor.
    _behind: int = 0

    @classmethod
    def begin(cls, interpreter: Interpreter, memory: Memory) -> Trail:
        pools = tuple(range(len(memory.knowledge.plan.sights)))
        return cls(interpreter, memory.clone(), pools, pools)

    def clone(self) -> Trail:
        return evolve(self, since=self._since[:])

    @property
    def taken(self) -> list[Taken]:
        return self._since[self._behind :]

    @property
    def anchor(self) -> Memory:
        if self._behind:
            memory = self._earlier.clone()
            for outcome, number in self._since[: self._behind]:
                step = self._interpreter.step(memory)
                self._interpreter.take(memory, memory.requests[number] if isinstance(step, Decide) else step, outcome)
            self._earlier, self._since, self._behind = memory.clone(), self.taken, 0
        return self._earlier

    def add(self, step: Step, outcome: Outcome, memory: Memory) -> None:
        """Once the step has been taken."""
        self._since.append((tuple(outcome), step.number if isinstance(step, Decide) else 0))
        # After a round, whatever is not kept is about to be reset.
        if isinstance(step, Rest) and flow.counters_are_public(memory.knowledge, step.moment is Moment.SCORED):
            self.pools_at_anchor, self._behind = self.pools, len(self._since)
            if self._behind > _MOST_STEPS_BEHIND:
                self._earlier, self._since, self._behind = memory.clone(), [], 0

    def follow(self, places_before: Sequence[int], memory: Memory, events: Iterable[Event]) -> None:
        routes, places, known = set[tuple[int, int]](), memory.places, memory.knowledge.known
        for event in events:
            if isinstance(event, Moved) and in_all(event.cards.knowers) != EVERYONE:
                routes.add((event.source, event.target))
        if places_before != places:
            # Gathering the cards gives no events.
            moved = compress(count(), map(ne, places_before, places))
            routes.update((places_before[card], places[card]) for card in moved if known[card] != EVERYONE)
        for source, target in routes:
            kept, merged = sorted((self.pools[source], self.pools[target]))
            if kept != merged:
                self.pools = tuple(kept if pool == merged else pool for pool in self.pools)
