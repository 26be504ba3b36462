"""Says what the cards that house rules add are worth, by working out the score of a seat that holds just one."""

from collections.abc import Iterator
from contextlib import suppress

from ruledsl.check.kinds import Stage
from ruledsl.engine import piles
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import RUNNING, Failure, Memory, Unsure
from ruledsl.english import joined
from ruledsl.ir.program import Program, Slot

_MOST_TOLD = 4


def described(program: Program, unchanged: Program) -> Iterator[str]:
    old = {unchanged.designs[design].name for design in unchanged.card_designs}
    named = {program.designs[design].name: card for card, design in enumerate(program.card_designs)}
    new = [(name, card) for name, card in named.items() if name not in old][:_MOST_TOLD]
    interpreter = Interpreter(program, watched=False, pauses=True)
    for pile in (number for number, each in enumerate(program.piles) if each.owner == 0 and new):
        # A score that needs a game to have been played says nothing of one card.
        with suppress(Failure, Unsure):
            start = interpreter.start(0)
            interpreter.run(start)
            worths = {name: _worth(interpreter, start, card, pile) for name, card in new}
            if any(worths.values()):
                spoken = (f'"{n}" {program.vocabulary.spoken(program.score_type, w)}' for n, w in worths.items())
                yield f"On its own in a player's {program.piles[pile].label}, a new card scores: {joined(spoken)}."
                return


def _worth(interpreter: Interpreter, start: Memory, card: int, pile: int) -> int:
    holding = start.clone()
    piles.move(holding, card, pile, False)
    return _score(interpreter, holding) - _score(interpreter, start.clone())


def _score(interpreter: Interpreter, memory: Memory) -> int:
    program = interpreter.program
    routine = next(each for each in program.routines if each.name == Stage.SCORE)
    assert routine.result is not None
    memory.slots[Slot.PLAYER], memory.slots[routine.return_slot] = 0, program.unfinished
    memory.label, memory.stop = routine.entry, RUNNING
    interpreter.step(memory)
    return memory.slots[routine.result]
