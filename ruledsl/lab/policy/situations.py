"""Describes the commonest positions at a choice, each with its best answer."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from attrs import evolve, frozen

from ruledsl.english import spaced
from ruledsl.ir.program import Question
from ruledsl.lab.exact import advising
from ruledsl.lab.exact.graph import Numbers
from ruledsl.lab.exact.machine.answers import NO_OPTION
from ruledsl.lab.exact.machine.running import Machine
from ruledsl.lab.policy.cases import Cases
from ruledsl.telling.wording import Wording
from ruledsl.types import Kind, Type

_MOST_LOOKED_AT = 2_000
_NUMBER = re.compile(r"\d+")
_MOST_CARDS_NAMED = 8


@frozen
class Situation:
    # What each counter, pile and name that still matters holds.
    facts: dict[str, str]
    answer: str
    times_a_game: float


class Words:
    """How things are said to the seat that chooses."""

    def __init__(self, machine: Machine, seat: int = 0) -> None:
        self.program = program = machine.marked.program
        self.wording = Wording(program, tuple(f"seat {each + 1}" for each in range(program.seats)), seat)
        self.opponent = 1 - seat if program.seats == 2 else None

    def one(self, type: Type, value: int) -> str:
        is_card = type.kind is Kind.CARD and value >= 0
        return self.wording.one(type, self.program.card_designs[value] if is_card else value)

    def several(self, item: Type, values: Sequence[int]) -> str:
        return ", ".join(self.one(item, value) for value in values) or "nothing"

    def answer(self, question: Question, options: Sequence[int]) -> str:
        if not question.item or list(options) in ([], [NO_OPTION]):
            return question.pass_label or "pass"
        return self.several(question.item, options)


def commonest(machine: Machine, cases: Cases, rows: Numbers, most: int) -> list[Situation]:
    """Among those rows. Where it can, it keeps to one setting, so that they can be read as a table."""
    rows = rows[cases.weights[rows] > 0]
    rows = rows[np.argsort(-cases.weights[rows].round(12), kind="stable")[:_MOST_LOOKED_AT]]
    found = _merged(_situation(machine, cases, row) for row in rows)
    if any(each.is_asked for each in cases.features):
        # What the question works out may be all that matters of a name, such as the sum of a roll.
        for name in (spaced(named.name) for named in machine.marked.program.names):
            briefer = _merged(evolve(each, facts={k: v for k, v in each.facts.items() if k != name}) for each in found)
            found = briefer if len({frozenset(each.facts.items()) for each in briefer}) == len(briefer) else found
    if len(found) > most:
        name, said = max(found[0].facts.items(), key=lambda fact: len(fact[1]), default=("", ""))
        alike = [each for each in found if each.facts.get(name) == said]
        found = alike if len(alike) >= most // 2 else found
    names = list(dict.fromkeys(name for each in found[:most] for name in each.facts))
    found = [evolve(each, facts={n: each.facts[n] for n in names if n in each.facts}) for each in found[:most]]
    return sorted(found, key=lambda each: [_NUMBER.sub(lambda n: n[0].zfill(20), v) for v in each.facts.values()])


def _merged(situations: Iterable[Situation]) -> list[Situation]:
    merged: dict[object, Situation] = {}
    for each in situations:
        earlier = merged.get(key := (frozenset(each.facts.items()), each.answer), evolve(each, times_a_game=0))
        merged[key] = evolve(earlier, times_a_game=earlier.times_a_game + each.times_a_game)
    return sorted(merged.values(), key=lambda each: -round(each.times_a_game, 12))


def _situation(machine: Machine, cases: Cases, row: int) -> Situation:
    position, words = int(cases.positions[row]), Words(machine, int(cases.choosers[row]))
    asked = zip(cases.features, cases.values[row].tolist(), strict=True)
    facts = {each.name: words.one(each.type, value) for each, value in asked if each.is_asked}
    facts |= _facts(machine, position, words)
    return Situation(
        facts, words.answer(cases.question, advising.answer_at(machine, position)), float(cases.weights[row])
    )


def _facts(machine: Machine, position: int, words: Words) -> Iterator[tuple[str, str]]:
    program, memory = machine.marked.program, machine.memory_at(position)
    shape, unknown = machine.shapes.all[machine.words[machine.at.shape]], machine.expansion.packing.unknown
    banked = machine.expansion.savings.banked

    def held(type: Type, place: int) -> str | None:
        if type.kind is Kind.LIST:
            return words.several(type.item or type, memory.lists[place]) if place in shape.lists else None
        return words.one(type, memory.slots[place]) if place in shape.slots and place not in banked else None

    for holding in (each for each in program.holdings if not each.is_pile and each not in program.card_counters):
        for cell in holding.cells:
            if said := held(holding.type, holding.first + cell):
                yield words.wording.account(holding, cell, words.opponent).removeprefix("the "), said
    for pile, cards in enumerate(memory.lists[: program.out_of_game]):
        # How many unknown cards a pile has seldom says anything that the rest does not.
        if not any(machine.words[unknown + card] for card in cards):
            said = words.several(Type(Kind.CARD), cards) if len(cards) <= _MOST_CARDS_NAMED else f"{len(cards)} cards"
            yield words.wording.pile(pile, words.opponent).removeprefix("the "), said
    for named in program.names:
        if said := held(named.type, named.place):
            yield spaced(named.name), said
