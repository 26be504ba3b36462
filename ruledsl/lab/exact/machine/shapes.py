"""Lists every place where a game can stand, with the calls that are open there, and what is live."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

from attrs import frozen

from ruledsl.engine.memory import Unsure
from ruledsl.engine.positions import Positions
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label
from ruledsl.lab.exact.junctions import Marked

_MOST_SHAPES = 5_000
# The first two have no use for the piles.
OVER, ENDLESS, START = range(3)


@frozen
class Shape:
    # Where the program goes on, and then where each open call returns to.
    stack: tuple[Label, ...]
    slots: list[int]
    lists: list[int]


class Shapes:
    """Each way to have reached a rule has a number, which a call works out by adding to its caller's."""

    def __init__(self, marked: Marked, positions: Positions) -> None:
        program = self.program = marked.program
        self.calls: dict[int, list[ir.Call]] = defaultdict(list)
        for block in program.blocks:
            if isinstance(block.exit, ir.Call):
                self.calls[block.exit.routine].append(block.exit)
        self.ways_to = cache(self._ways_to)
        resumes = [block.exit.then for block in program.blocks if isinstance(block.exit, ir.Rest)]
        # The rules that a game can stand in, or in a call from.
        self.pausing, waiting = {0}, [program.blocks[label].routine for label in resumes]
        while waiting:
            if (routine := waiting.pop()) not in self.pausing:
                self.pausing.add(routine)
                waiting += (program.blocks[call.then].routine for call in self.calls[routine])
        stacks: list[tuple[Label, ...]] = [(marked.over,), (program.unfinished,), (program.start,)]
        self.first_at: dict[Label, int] = {}
        for label in resumes:
            self.first_at[label] = len(stacks)
            stacks += ((label, *way) for way in self.ways_to(program.blocks[label].routine))
            if len(stacks) > _MOST_SHAPES:
                raise Unsure
        self.all = [Shape(stack, *positions.live(stack)) for stack in stacks]
        self.numbers = {stack: number for number, stack in enumerate(stacks)}

    def _ways_to(self, routine: int) -> dict[tuple[Label, ...], int]:
        ways: dict[tuple[Label, ...], int] = {} if routine else {(): 0}
        for call in self.calls[routine]:
            for way in self.ways_to(self.program.blocks[call.then].routine):
                ways[call.then, *way] = len(ways)
            if len(ways) > _MOST_SHAPES:
                raise Unsure
        return ways

    def span(self, call: ir.Call) -> range:
        """The numbers of the ways that end with this call."""
        own = [number for way, number in self.ways_to(call.routine).items() if way[0] == call.then]
        return range(own[0], own[-1] + 1)
