"""Plays best play in a real game: finds the position that it stands at, and says what the solver would answer there."""

from __future__ import annotations

from collections.abc import Sequence

from ruledsl.engine.memory import Memory
from ruledsl.engine.steps import Answer, Decide
from ruledsl.lab.exact.machine.registers import Job, Manner
from ruledsl.lab.exact.machine.running import Machine
from ruledsl.types import Kind


def answer_at(machine: Machine, position: int) -> list[int]:
    """The options that are taken there. Cards are those that the position is unpacked with."""
    machine.seat([(Manner.AS_SOLVED, "")] * machine.marked.program.seats)
    machine.words[machine.at.position] = position
    machine.do(Job.RUN_ONE)
    way = machine.words[machine.at.way]
    first, past = machine.view(machine.arrays.listed_starts, way + 2)[way:]
    options: list[int] = machine.view(machine.arrays.listed, past)[first:].tolist()
    return options


def best_answer(machine: Machine, memory: Memory, step: Decide) -> Answer:
    program = machine.marked.program
    question, piles = program.questions[step.question], range(len(program.piles))
    label = machine.marked.resumes[question.start]
    stack = (label, *(memory.slots[slot] for slot in memory.returns(program, label)))
    position = machine.identify(memory, machine.shapes.numbers[stack])
    if not (question.item and question.item.kind is Kind.CARD):
        return _places(step.options, answer_at(machine, position))
    real = [card for pile in piles for card in machine.read_list(pile)]
    unpacked = machine.memory_at(position).lists
    stood_for = dict(zip((card for pile in piles for card in unpacked[pile]), real, strict=True))
    chosen = [stood_for.get(card, card) for card in answer_at(machine, position)]

    def looks(card: int) -> object:
        """Of identical cards in one pile, only one may be on offer."""
        return card if card in step.options and card in chosen else (program.card_designs[card], memory.places[card])

    return _places([looks(card) for card in step.options], [looks(card) for card in chosen])


def _places(offered: Sequence[object], chosen: Sequence[object]) -> Answer:
    options, places = list(offered), []
    for option in chosen:
        places.append(options.index(option))
        options[places[-1]] = None
    return tuple(sorted(places))
