"""Prepares a program for exploring: it pauses at its junctions, and has nothing that cannot be reached or felt."""

from __future__ import annotations

from collections import defaultdict

from attrs import evolve, frozen

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label
from ruledsl.ir.program import Block, Junction, Position, Program, Slot
from ruledsl.ir.reach import reached

_FINISHING = ir.Store(Slot.FINISHED, 1)


@frozen
class Marked:
    program: Program
    # What each of the program's junctions has become: the label that it goes on at. Its start is one too.
    resumes: dict[Position, Label]
    # For each of those labels, why it is one.
    kinds: dict[Label, Junction]
    # The block where finished games stand.
    over: Label


def mark(program: Program, strategies: frozenset[str], with_measures: bool = True) -> Marked:
    blocks, resumes = list(program.blocks), {}
    shuffles = any(isinstance(blocks[label].exit, ir.Shuffle) for label in reached(program, strategies))
    cuts: dict[Label, list[int]] = defaultdict(list)
    for (label, index), kind in program.junctions.items():
        cuts[label] += [index] * (shuffles or Junction.BEFORE_BRANCHING in kind)
    for label, indexes in cuts.items():
        for index in sorted(indexes, reverse=True):
            block, resumes[label, index] = blocks[label], len(blocks)
            blocks[label] = Block(
                block.routine, block.instructions[:index], ir.Rest(ir.Moment.JUNCTION, len(blocks)), block.laps
            )
            blocks.append(Block(block.routine, block.instructions[index:], block.exit, block.laps))
    kinds = {label: program.junctions[position] for position, label in resumes.items()}
    over = len(blocks)
    blocks = [_bare(program, block, with_measures) for block in blocks] + [Block(0, [], ir.Halt(1))]
    marked = evolve(program, blocks=blocks, measures=program.measures * with_measures)
    kept = {over, *reached(marked, strategies)}
    marked.blocks = [block if label in kept else Block(block.routine) for label, block in enumerate(blocks)]
    return Marked(marked, resumes, kinds, over)


def _bare(program: Program, block: Block, with_measures: bool) -> Block:
    """Without the counts of laps, rules, cards and answers, or the game's own rests."""
    kept, exit = [step for step in block.instructions if not _only_counts(program, step)], block.exit
    if not with_measures and _FINISHING in kept:
        return Block(block.routine, kept[: kept.index(_FINISHING) + 1], ir.Halt(1))
    is_own_rest = isinstance(exit, ir.Rest) and exit.moment is not ir.Moment.JUNCTION
    return Block(
        block.routine, kept, ir.Jump(exit.then) if isinstance(exit, ir.Rest) and is_own_rest else exit, block.laps
    )


def _only_counts(program: Program, step: ir.Instruction) -> bool:
    if not isinstance(step, ir.Store):
        return isinstance(step, ir.Tally)
    slot = step.slot.left if isinstance(step.slot, ir.Binary) else step.slot
    rows = set(program.study_rows) - {measure.first for measure in program.measures}
    in_a_row = isinstance(slot, int) and any(0 <= slot - first < program.rows.get(first, 1) for first in rows)
    return in_a_row or slot in program.loops
