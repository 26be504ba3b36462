"""A game in progress, as plain data."""

from __future__ import annotations

from attrs import define, field

from ruledsl.engine.chance import Generator
from ruledsl.engine.steps import Answer, Decide
from ruledsl.ir.instructions import Label
from ruledsl.ir.program import Fault, Program
from ruledsl.knowledge.events import Event, Fact
from ruledsl.knowledge.ledger import Ledger

RUNNING = -1


@define
class Memory:
    slots: list[int]
    lists: list[list[int]]
    # For each card, its pile.
    places: list[int]
    generator: Generator
    label: int
    # The block at whose exit the program is waiting, and that exit's operands.
    stop: int = RUNNING
    operands: tuple[int, ...] = ()
    requests: list[Decide] = field(factory=list)
    answers: dict[int, Answer] = field(factory=dict)
    # How many times the game has waited for players, and how many choices had more than one answer.
    waits: int = 0
    decisions: int = 0
    # Who knows what, if the game is being watched.
    ledger: Ledger | None = field(default=None, eq=False)
    events: list[Event] = field(factory=list, eq=False)
    # How often each rule and case has been used. Like the events, they are no part of the game.
    tallies: list[int] = field(factory=list, eq=False)

    @classmethod
    def start(cls, program: Program, chance: int) -> Memory:
        slots, lists = [0] * program.slot_count, [list(contents) for contents in program.lists]
        tallies = [0] * len(program.tallied)
        return cls(slots, lists, list(program.card_homes), Generator(chance), program.start, tallies=tallies)

    @property
    def knowledge(self) -> Ledger:
        assert self.ledger, "Nobody is watching this game."
        return self.ledger

    @property
    def undecided(self) -> list[Decide]:
        return [request for request in self.requests if request.number not in self.answers]

    def returns(self, program: Program, label: Label) -> list[int]:
        """The slots that say where each open call goes back to, from the one that a label is in."""
        slots: list[int] = []
        while (routine := program.blocks[label].routine) and len(slots) < len(program.routines):
            slots.append(program.routines[routine].return_slot)
            label = self.slots[slots[-1]]
        return slots

    def clone(self, watched: bool = True) -> Memory:
        slots, lists, places = self.slots[:], list(map(list.copy, self.lists)), self.places[:]
        return Memory(
            slots,
            lists,
            places,
            Generator(self.generator.state),
            self.label,
            self.stop,
            self.operands,
            self.requests[:],
            dict(self.answers),
            self.waits,
            self.decisions,
            self.ledger.clone(slots, lists, places) if watched and self.ledger else None,
            tallies=self.tallies[:],
        )

    def key(self) -> tuple[object, ...]:
        """Everything, in a form that can be hashed."""
        return (
            (self.label, self.stop, self.operands, self.generator.state, self.waits, self.decisions),
            (tuple(self.slots), tuple(map(tuple, self.lists)), self.ledger and self.ledger.key()),
            (tuple(self.requests), tuple(sorted(self.answers.items()))),
        )


class Failure(Exception):
    """A fault in play, with the values for its message and the memory that it happened in."""

    def __init__(self, fault: Fault, facts: tuple[Fact, ...], memory: Memory) -> None:
        self.fault, self.facts, self.memory = fault, facts, memory


class Unsure(Exception):
    """What happens next turns on who knows what, and nobody has been keeping track."""
