"""Prepares a program to be put down at any choice or race and taken up again, and finds what must be kept meanwhile."""

from __future__ import annotations

from attrs import evolve, frozen

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label
from ruledsl.ir.liveness import Liveness
from ruledsl.ir.program import Block, Program, Slot
from ruledsl.ir.reach import reached


@frozen
class Waiting:
    # The rules that a game can wait in are part of its main program, so that it can jump into the middle of one.
    program: Program
    # The calls of each of those rules.
    calls: dict[int, list[ir.Call]]
    slots: list[int]
    lists: list[int]


def prepare(original: Program) -> Waiting:
    program = evolve(original, blocks=list(original.blocks))
    stops = [label for start in list(reached(original)) for label in _split(program, start)]
    calls = [exit for label in reached(program) if isinstance(exit := program.blocks[label].exit, ir.Call)]
    rules, waiting = dict[int, list[ir.Call]](), [program.blocks[label].routine for label in stops]
    while waiting:
        if (routine := waiting.pop()) and routine not in rules:
            rules[routine] = [call for call in calls if call.routine == routine]
            waiting += (program.blocks[call.then].routine for call in rules[routine])
    slots, lists = _seen(program)
    slots |= {program.routines[routine].return_slot for routine in rules}
    liveness, returns = Liveness(program, ()), (call.then for each in rules.values() for call in each)
    for label in (program.start, *stops, *returns):
        live = liveness.at([label])
        slots.update(live[0])
        lists.update(live[1])
    # Sealed answers gather in these, one question after another.
    waits = (block.exit for block in program.blocks if isinstance(block.exit, ir.Wait))
    lists.update(each for wait in waits for each in (wait.picked, wait.counts) if isinstance(each, int))
    program.blocks = [evolve(block, routine=0) if block.routine in rules else block for block in program.blocks]
    return Waiting(program, rules, sorted(slots), sorted(lists))


def _split(program: Program, label: Label) -> list[Label]:
    """So that each choice and race starts a block. It gives those blocks."""
    block, starts = program.blocks[label], []
    places = [
        index for index, step in enumerate((*block.instructions, block.exit)) if isinstance(step, ir.Ask | ir.Race)
    ]
    for index in reversed(places):
        block = program.blocks[label]
        starts.append(len(program.blocks))
        program.blocks.append(Block(block.routine, block.instructions[index:], block.exit))
        program.blocks[label] = Block(block.routine, block.instructions[:index], ir.Jump(starts[-1]))
    return starts


def _seen(program: Program) -> tuple[set[int], set[int]]:
    """What an observation or a reward may read, whether or not any rule still does."""
    rows = (program.eliminated, program.scores, program.turns_taken, program.facing, *program.study_rows)
    slots = {*range(Slot.COUNT), *(first + cell for first in rows if first for cell in range(program.rows[first]))}
    lists = {*range(len(program.piles)), program.playing, program.winners}
    for holding in (holding for holding in program.holdings if not holding.is_pile):
        (lists if holding.is_list else slots).update(holding.first + cell for cell in holding.cells)
    return slots, lists
