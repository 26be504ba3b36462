"""Explores a game to its end, or until next to no chance is left out, and gives up on one that is too large."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from attrs import frozen

from ruledsl.edition import Edition
from ruledsl.engine.memory import Unsure
from ruledsl.engines import fault_in_llvmlite
from ruledsl.lab.exact import chains, junctions, reading
from ruledsl.lab.exact.graph import Graph, TooManyStates
from ruledsl.lab.exact.sizing import is_too_large

if TYPE_CHECKING:
    from ruledsl.lab.exact.machine.running import Machine

# The chance that may be left out of a game that has no last state.
PRECISION = 1e-12
# What may be spent for each state that is allowed.
_WORK_FOR_A_STATE, _EDGES_FOR_A_STATE = 50, 12
_WORK_IN_A_CALL = 100_000
_PLACES_TO_WEIGH_UP = [4**power for power in range(5, 10)]
_NO_PLACE = 2**62


class Explorer(Protocol):
    @property
    def states(self) -> int: ...

    @property
    def edges(self) -> int: ...

    @property
    def work(self) -> int: ...

    @property
    def explored(self) -> int: ...

    def expand(self, work: int, last: int) -> bool:
        """Whether it is complete, after about so much more work or once so many states are explored."""

    def graph(self) -> Graph: ...

    def wander(self) -> Iterator[object]: ...

    def size_from(self, sample: Sequence[Any]) -> float:
        """How many states there are, if those met so far are as great a share of all as of these wandered ones."""


@frozen
class Budget:
    states: int
    on_progress: Callable[[int], None] = lambda states: None


def explore(edition: Edition, strategies: Sequence[str], budget: Budget, natively: bool = True) -> Graph:
    """As plain bots play it."""
    used = frozenset(strategies) - {""}
    marked = junctions.mark(edition.program, used)
    if natively and not fault_in_llvmlite():
        from ruledsl.lab.exact.machine.registers import Manner
        from ruledsl.lab.exact.machine.running import Machine

        try:
            machine = Machine(marked, used, reading.read(edition, used, for_best_play=False))
            machine.begin([(Manner.AS_A_BOT, strategy) for strategy in strategies])
            return traverse(machine, budget, may_cut_short=True, suspects=[strategies])
        except Unsure:
            pass
    from ruledsl.lab.exact.plain import Plain

    try:
        return _finish(Plain(marked, strategies, watched=False), budget, may_cut_short=True)
    except Unsure:
        return _finish(Plain(marked, strategies, watched=True), budget, may_cut_short=True)


def traverse(machine: Machine, budget: Budget, may_cut_short: bool, suspects: Sequence[Sequence[str]]) -> Graph:
    """A fault is met again in the interpreter, by bots that play as one of the `suspects`, for its message."""
    from ruledsl.lab.exact.machine.running import Faulted

    try:
        return _finish(machine, budget, may_cut_short, machine.optimise if machine.is_hurried else None)
    except Faulted as fault:
        from ruledsl.lab.exact.plain import Plain

        for strategies in suspects:
            for _ in Plain(machine.marked, strategies, watched=False).ways_on(machine.memory_at(fault.position)):
                pass
        raise AssertionError("The interpreter met no fault where the machine code did.") from None


def _finish(
    explorer: Explorer, budget: Budget, may_cut_short: bool, gear_up: Callable[[], None] | None = lambda: None
) -> Graph:
    """`gear_up` is called once the game has proved not to be tiny. With none, it has been sized up before."""
    places = [*_PLACES_TO_WEIGH_UP * may_cut_short, _NO_PLACE]
    while not explorer.expand(_WORK_IN_A_CALL, places[0]):
        budget.on_progress(explorer.states)
        if explorer.states > budget.states:
            raise TooManyStates(f"it has more than {budget.states:,} states")
        if (
            explorer.work > (budget.states + 10_000) * _WORK_FOR_A_STATE
            or explorer.edges > budget.states * _EDGES_FOR_A_STATE
        ):
            raise TooManyStates("there are too many ways for it to go")
        if explorer.explored == places[0]:
            del places[0]
            if chains.leaves_out_at_most(graph := explorer.graph(), PRECISION):
                return graph
        if gear_up and explorer.work >= _WORK_IN_A_CALL * 2:
            if is_too_large(explorer.wander, explorer.size_from, budget.states):
                raise TooManyStates(f"sample games suggest that it has more than {budget.states:,} states")
            gear_up()
            gear_up = None
    if explorer.states > budget.states:
        raise TooManyStates(f"it has more than {budget.states:,} states")
    return explorer.graph()
