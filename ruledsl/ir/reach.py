"""Finds the code that a game can come to."""

from collections.abc import Iterator

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label
from ruledsl.ir.program import Program


def reached(program: Program, strategies: frozenset[str] = frozenset()) -> Iterator[Label]:
    waiting, seen = [program.start], set()
    while waiting:
        if (label := waiting.pop()) in seen:
            continue
        seen.add(label)
        yield label
        block = program.blocks[label]
        waiting += ir.successors(block.exit)
        if isinstance(block.exit, ir.Call):
            waiting.append(program.routines[block.exit.routine].entry)
        for step in (*block.instructions, block.exit):
            if isinstance(step, ir.Ask | ir.Race):
                question = program.questions[step.question]
                waiting += [start for name, start in question.ratings.items() if name in strategies]
                waiting += [] if question.test is None else [question.test]
