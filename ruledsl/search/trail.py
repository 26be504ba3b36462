"""What a state remembers of its recent past, so that `redealing` can tell it again with other secrets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from attrs import define, evolve, field

from ruledsl.engine.memory import Memory
from ruledsl.engine.steps import Decide, Outcome, Rest, Step
from ruledsl.ir.instructions import Moment
from ruledsl.knowledge import flow
from ruledsl.knowledge.events import Event, Moved
from ruledsl.knowledge.tags import EVERYONE, in_all


class Taken(NamedTuple):
    outcome: tuple[int, ...]
    # Which of some sealed choices it answered.
    number: int = 0


@define
class Trail:
    """`anchor` is the game just after its latest rest at which only cards' faces were secret, and `taken` leads on.

    Piles are in one pool once a card has passed between them that not everyone saw. Which cards a pool holds
    can be worked out by anyone, so a redeal keeps each card in its pool.
    """

    anchor: Memory
    pools_at_anchor: tuple[int, ...]
    pools: tuple[int, ...]
    taken: list[Taken] = field(factory=list)

    @classmethod
    def begin(cls, memory: Memory) -> Trail:
        pools = tuple(range(len(memory.knowledge.plan.sights)))
        return cls(memory.clone(), pools, pools)

    def clone(self) -> Trail:
        return evolve(self, taken=self.taken[:])

    def add(self, step: Step, outcome: Outcome, memory: Memory) -> None:
        """Once the step has been taken."""
        # After a round, whatever is not kept is about to be reset.
        if isinstance(step, Rest) and flow.counters_are_public(
            memory.knowledge, only_kept=step.moment is Moment.SCORED
        ):
            self.anchor, self.pools_at_anchor, self.taken = memory.clone(), self.pools, []
        else:
            self.taken.append(Taken(tuple(outcome), step.number if isinstance(step, Decide) else 0))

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
