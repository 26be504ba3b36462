"""Gives each value of a kind a place in a run, counting players and their piles from whoever is looking."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from ruledsl.agents.ranges import Range
from ruledsl.english import spaced
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.ir.program import Program
from ruledsl.lower.builder import between, op
from ruledsl.native.primitives import Assembler
from ruledsl.types import Kind, Type

_WIDEST_TABLE = 4096
NOWHERE = -1


def whose(offset: int) -> str:
    return "you" if offset == 0 else f"player +{offset}"


def owner_named(offset: int, of_a_team: bool) -> str:
    return f"team +{offset}" if of_a_team else whose(offset)


def turned_piles(program: Program, seat: int) -> list[int]:
    """For each pile as the first seat would speak of it, the one that this seat means by that."""
    numbers = {(pile.written, pile.owner, pile.team): number for number, pile in enumerate(program.piles)}

    def turned(owner: int, owners: int) -> int:
        return (owner + seat) % owners if owner >= 0 else -1

    return [numbers[p.written, turned(p.owner, program.seats), turned(p.team, program.teams)] for p in program.piles]


def pile_named(program: Program, number: int) -> str:
    pile = program.piles[number]
    owner = max(pile.owner, pile.team)
    return pile.label if owner < 0 else f"{owner_named(owner, pile.team >= 0)}: {pile.label}"


@frozen
class Run:
    """Cards are not of these kinds, since who sees one depends on where it is."""

    program: Program
    type: Type
    values: Sequence[int]

    @classmethod
    def of(cls, program: Program, type: Type, known: Range) -> Run | None:
        """None for numbers that can be too many things."""
        values, every = known.listed, range(program.values_of(type.kind))
        if type.kind not in (Kind.NUMBER, Kind.WORD, Kind.YES_NO, Kind.CARD_NAME):
            values = every
        elif type.kind is not Kind.NUMBER:
            values = every if values is None else [value for value in values if value in every]
        return None if values is None else cls(program, type, values)

    @property
    def names(self) -> list[str]:
        program, kind = self.program, self.type.kind
        if kind is Kind.PLAYER:
            return list(map(whose, self.values))
        if kind is Kind.PILE:
            return [pile_named(program, number) for number in self.values]
        if kind is Kind.CARD_NAME:
            return [program.designs[design].name for design in self.values]
        if kind is Kind.DIE:
            return [spaced(program.dice[die][0]) for die in self.values]
        return [program.vocabulary.spoken(self.type, value) for value in self.values]

    def place(self, code: Assembler, value: Operand, seat: Operand) -> Operand:
        """Or `NOWHERE`."""
        program, values, place = self.program, self.values, code.variable(NOWHERE)
        if not values:
            return NOWHERE
        value, low, high = code.pin(value), values[0], values[-1]
        with code.when(between(low, value, high)):
            if self.type.kind is Kind.PLAYER:
                code.store(place, op("mod", op("-", value, seat), program.seats))
            elif self.type.kind is Kind.PILE:
                back = (number for each in range(program.seats) for number in turned_piles(program, -each))
                code.store(place, code.lookup(tuple(back), op("+", op("*", seat, len(values)), value)))
            elif high - low < _WIDEST_TABLE:
                places = {each: index for index, each in enumerate(values)}
                table = tuple(places.get(each, NOWHERE) for each in range(low, high + 1))
                code.store(place, code.lookup(table, op("-", value, low)))
            else:
                with (
                    code.counting(0, len(values)) as index,
                    code.when(op("==", code.lookup(tuple(values), index), value)),
                ):
                    code.store(place, index)
        return ir.Load(place)
