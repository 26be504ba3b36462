"""What lowering knows as it goes: where each name lives, and where `stop` and `finish` lead."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto
from functools import cached_property

from attrs import define, field

from ruledsl import limits
from ruledsl.check import model
from ruledsl.check.kinds import Field, Function, Name
from ruledsl.check.openness import Doubts, doubts
from ruledsl.diagnostics import Span
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Holding, Junction, Position, Routine, Slot, Study, Tallied
from ruledsl.knowledge import sight
from ruledsl.lower.builder import Builder, negated, op
from ruledsl.types import EMPTY, NUMBER, Design, Kind, Type


class Purpose(Enum):
    """A definition is lowered once for each: only play is tallied, and only a rating has its looking checked."""

    PLAY = "play"
    TEST = "test"
    RATING = "rating"


class Milestone(Enum):
    """The places in the main program that a rule can lead to."""

    NEW_ROUND = auto()
    END_TURN = auto()
    ENDING = auto()
    END_ROUND = auto()
    END_GAME = auto()
    UNFINISHED = auto()


Lowering = Callable[["Context", model.BuiltIn], Operand]
Lowerings = Mapping[Function | Name | Field, Lowering]


@define
class Target:
    """Where a `stop` or `finish` goes, and how many undoings were due there."""

    label: Label
    undoings: int


@define(slots=False)
class Context(Builder):
    rules: model.Rules = field(kw_only=True)
    settings: dict[str, int] = field(kw_only=True)
    built_ins: Lowerings = field(kw_only=True)
    studies: frozenset[Study] = field(kw_only=True, default=frozenset())
    before_play: bool = True
    turns_in_earlier_rounds: Operand = 0
    places: dict[model.Holding, int] = field(factory=dict)
    # A variable's slot, or its list. A definition borrows the lists it is given, and keeps their numbers in slots.
    homes: dict[model.Variable, int] = field(factory=dict)
    borrowed: set[model.Variable] = field(factory=set)
    bound: dict[model.Variable, Operand] = field(factory=dict)
    # For each name of a card that a strategy reads, the slot that says who saw the card when it was named.
    witnesses: dict[model.Variable | model.Holding, int] = field(factory=dict)
    constants: dict[tuple[int, ...], int] = field(factory=dict)
    _cells: dict[tuple[int | None, bool], tuple[int, ...]] = field(factory=dict, init=False)
    numbers: dict[tuple[model.Routine, Purpose], int] = field(factory=dict)
    results: dict[model.Routine, int] = field(factory=dict)
    waiting: deque[tuple[model.Routine, Purpose]] = field(factory=deque)
    tallies: dict[Tallied, int] = field(factory=dict)
    milestones: dict[Milestone, Label] = field(factory=dict)

    current: model.Routine | None = None
    purpose: Purpose = Purpose.PLAY
    has_called: bool = False
    stops: list[Target] = field(factory=list)
    finishes: list[Target] = field(factory=list)
    # What puts things back as they were before each open block, such as an `as`.
    undoings: list[ir.Store | ir.Jot] = field(factory=list)
    folded: dict[tuple[model.Routine, tuple[Operand, ...]], Operand] = field(factory=dict)
    keys: dict[model.Term, tuple[int, ...]] = field(factory=dict)
    statement_start: Position = (0, 0)
    worked_out_early: dict[model.Term, Operand] = field(factory=dict)

    @property
    def seats(self) -> int:
        return self.program.seats

    @property
    def position(self) -> Position:
        return self.label, len(self.program.blocks[self.label].instructions)

    def junction(self, kind: Junction, at: Position | None = None) -> None:
        at = at or self.position
        self.program.junctions[at] = self.program.junctions.get(at, kind) | kind

    def storage(self, type: Type, holds_cards: bool = True) -> int:
        """`holds_cards` is whether any may move while it has them."""
        type = type if holds_cards else EMPTY if type.kind is Kind.LIST else NUMBER
        return self.new_list(type.item) if type.kind is Kind.LIST else self.slot(type)

    def home(self, variable: model.Variable) -> int:
        if variable not in self.homes:
            # No card moves while a definition is worked out.
            is_lasting = variable in self.rules.secrets.lasting
            self.homes[variable] = self.slot() if variable in self.borrowed else self.storage(variable.type, is_lasting)
        return self.homes[variable]

    def read(self, variable: model.Variable) -> Operand:
        if variable in self.bound:
            return self.bound[variable]
        is_own_list = variable.type.kind is Kind.LIST and variable not in self.borrowed
        return self.home(variable) if is_own_list else ir.Load(self.home(variable))

    def put(self, place: Operand, type: Type, value: Operand) -> None:
        if type.kind is not Kind.LIST:
            self.store(place, value)
            return
        value = self.simple(value)
        with self.when(op("!=", place, value)):
            self.emit(ir.Clear(place))
            self.extend(place, value)

    def write(self, variable: model.Variable, value: Operand) -> None:
        if variable in self.borrowed:
            self.store(self.home(variable), value)
        else:
            self.put(self.home(variable), variable.type, value)
        self.note_witnesses(variable, ir.Load(self.home(variable)))

    @contextmanager
    def binding(self, variable: model.Variable, value: Operand) -> Iterator[None]:
        before = dict(self.bound)
        self.bound[variable] = value
        yield
        self.bound = before

    def cells(self, column: int | None, of_cards: bool) -> tuple[int, ...]:
        """A column's cell, or else the design's own number, for each card or each design."""
        if (column, of_cards) not in self._cells:
            designs = self.program.card_designs if of_cards else range(len(self.program.designs))
            cells = (number if column is None else self.program.designs[number].cells[column] for number in designs)
            self._cells[column, of_cards] = tuple(cells)
        return self._cells[column, of_cards]

    def reprint(self, designs: tuple[Design, ...]) -> None:
        self.program.designs = designs
        self._cells.clear()

    def constant_list(self, items: tuple[int, ...]) -> int:
        if items not in self.constants:
            self.constants[items] = self.new_list(contents=items)
        return self.constants[items]

    def number_of(self, routine: model.Routine) -> int:
        key = (routine, self.purpose)
        if key not in self.numbers:
            caller = self.routine
            self.numbers[key] = self.routine = len(self.program.routines)
            self.program.routines.append(Routine(routine.name, self.new_label(), self.slot()))
            self.routine = caller
            self.waiting.append(key)
            if not routine.acts and routine not in self.results:
                self.results[routine] = self.new_list() if routine.result.kind is Kind.LIST else self.slot()
                self.borrowed |= {p for p in routine.parameters if p.type.kind is Kind.LIST and not p.changed}
            lowered = self.program.routines[-1]
            in_slots = (p for p in routine.parameters if p.type.kind is not Kind.LIST or p in self.borrowed)
            lowered.parameters = tuple(map(self.home, in_slots))
            lowered.result = None if routine.acts or routine.result.kind is Kind.LIST else self.results[routine]
        return self.numbers[key]

    def call(self, routine: model.Routine, span: Span, used_at_once: bool = False) -> Operand:
        """Run a routine whose parameters are in place. A definition's list is copied, since its next use refills it."""
        number = self.number_of(routine)
        self.pause(lambda then: ir.Call(number, then))
        self.program.calls[self.label] = span
        self.has_called = True
        self.emitted += 20
        if routine.acts:
            return 0
        if routine.result.kind is Kind.LIST:
            return self.results[routine] if used_at_once else self.copy_of(self.results[routine])
        return self.pin(ir.Load(self.results[routine]))

    def tally(self, span: Span, case: str = "") -> None:
        if self.current and self.purpose is Purpose.PLAY:
            tallied = Tallied(self.current.name, span, case)
            if tallied not in self.tallies:
                self.tallies[tallied] = len(self.program.tallied)
                self.program.tallied.append(tallied)
            self.emit(ir.Tally(self.tallies[tallied]))

    def leave(self, target: Target) -> None:
        for outermost in {each.slot: each for each in reversed(self.undoings[target.undoings :])}.values():
            self.emit(outermost)
        self.jump(target.label)

    @contextmanager
    def changing(self, slot: int, value: Operand, step: type[ir.Store | ir.Jot] = ir.Store) -> Iterator[None]:
        """For the length of a block, however it is left."""
        self.emit(step(saved := self.slot(), ir.Load(slot)))
        self.emit(step(slot, value))
        self.undoings.append(step(slot, ir.Load(saved)))
        yield
        self.emit(self.undoings.pop())

    @cached_property
    def doubts(self) -> Doubts:
        return doubts(self.rules)

    def study_row(self, count: int) -> int:
        self.program.study_rows.append(first := self.row(count))
        return first

    @contextmanager
    def free_of_charge(self) -> Iterator[None]:
        """For what a study adds. It costs no steps, so a game runs out of them just where it would have."""
        emitted = self.emitted
        yield
        self.emitted = emitted

    def count_move(self) -> None:
        """A turn or a decision is about to start: renew the allowance of steps, or give the game up as endless."""
        self.charge(limits.STEPS_FOR_A_MOVE)
        self.store(Slot.DEADLINE, op("+", ir.Load(Slot.STEPS), limits.STEPS_BETWEEN_DECISIONS))
        self.leave_unless(op("<=", ir.Load(Slot.STEPS), limits.STEPS_IN_A_GAME), self.milestones[Milestone.UNFINISHED])

    def holding(self, term: model.Term) -> Holding | None:
        """The counter that a term is, if it is one."""
        is_counter = isinstance(term, model.Held) and not term.holding.is_pile
        return self._holdings[term.holding] if is_counter and isinstance(term, model.Held) else None

    @cached_property
    def _holdings(self) -> dict[model.Holding, Holding]:
        return dict(zip(self.rules.holdings, self.program.holdings, strict=True))

    def witness_slot(self, name: model.Variable | model.Holding) -> int:
        if name not in self.witnesses:
            self.witnesses[name] = self.slot()
        return self.witnesses[name]

    def note_witnesses(self, name: model.Variable | model.Holding, card: Operand) -> None:
        if name in self.rules.secrets.remembered:
            self.store(slot := self.witness_slot(name), sight.ALL_SEE)
            with self.when(op("<=", 0, card)), self.when(negated(self.is_showing(card, ir.PlaceOf(card)))):
                self.store(slot, self.watcher_of(ir.PlaceOf(card)))
