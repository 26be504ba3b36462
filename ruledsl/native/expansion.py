"""Rewrites a program so that it plays a whole game without waiting. Labels, slots and lists keep their numbers."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from typing import Any, assert_never

from attrs import define, evolve, field

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand, successors
from ruledsl.ir.program import Block, Program, Routine, Slot
from ruledsl.lower.builder import negated, op
from ruledsl.native.bots import Bots
from ruledsl.native.choices import Choice
from ruledsl.native.lists import Lists
from ruledsl.native.picks import Picks
from ruledsl.native.primitives import OUTPUT, Assembler
from ruledsl.native.races import run_race
from ruledsl.types import Kind


def reachable(program: Program, start: Label) -> Iterator[Label]:
    """The blocks of one routine that can follow a label, the nearest first."""
    labels, routine = [start], program.blocks[start].routine
    seen = {start}
    for label in labels:
        yield label
        for following in successors(program.blocks[label].exit):
            if following not in seen and program.blocks[following].routine == routine:
                seen.add(following)
                labels.append(following)


def is_lopsided(held: int, failed: int) -> bool:
    """Whether a branch that went each way so often is cheaper to predict than to avoid."""
    return 20 * min(held, failed) < held + failed


@define
class Expansion:
    original: Program
    strategies: tuple[str, ...]
    code: Assembler = field(init=False)
    bots: Bots = field(init=False)
    # The slots for what the interpreter keeps outside its own.
    generator: int = field(init=False)
    decisions: int = field(init=False)
    places: int = field(init=False)
    tallies: int = field(init=False)
    # For each routine, where a game that is taken up in the middle goes on in it.
    resume_at: int = field(init=False)
    # Slots from this one on are temporaries, which a new game need not reset.
    lasting_slots: int = field(init=False)
    prologue: int = field(init=False)
    # If known: how often the branch that ends a block goes each way.
    odds: dict[Label, tuple[int, int]] = field(init=False, factory=dict)
    _asked: int = field(init=False)
    _unforced: int = field(init=False)
    _picks: Picks = field(init=False)

    @property
    def program(self) -> Program:
        return self.code.program

    def __attrs_post_init__(self) -> None:
        original = self.original
        copies: dict[str, Any] = {
            name: copy(getattr(original, name))
            for name in ("routines", "tables", "lists", "card_slots", "card_lists", "rows")
        }
        self.code = code = self._assembler(
            evolve(original, blocks=[Block(block.routine) for block in original.blocks], **copies)
        )
        self._share_the_games_slots()
        self.generator, self.decisions = code.shared_slot(), code.shared_slot()
        self.places, self.tallies = (
            code.shared_slot(len(original.card_homes) + 1),
            code.shared_slot(len(original.tallied) + 1),
        )
        code.next_outputs[self.generator] = code.shared_slot()
        self.resume_at = code.shared_slot(len(original.routines))
        self._asked, self._unforced = code.slot(), code.slot()
        self.bots, self._picks = Bots(code, self.strategies, {}), Picks(code, self.places)
        self.lasting_slots = self.program.slot_count
        self._make_routines_of_asides()
        self._prepare()
        for label, block in enumerate(original.blocks):
            code.label, code.routine = label, self.program.blocks[label].routine
            self._block(label, block)
        self._begin()

    def _assembler(self, program: Program) -> Assembler:
        return Assembler(program)

    def _prepare(self) -> None:
        """For a subclass to lay out what it needs, before any code is rewritten."""

    def _block(self, label: Label, block: Block) -> None:
        for instruction in block.instructions:
            self._instruction(instruction, label)
        self._exit(block.exit)

    def _choose(self, ask: ir.Ask, wait: ir.Wait) -> None:
        Choice(self.code, self.bots, self._picks, ask, wait, self._asked, self._unforced).emit()

    def _begin(self) -> None:
        """The routine that the driver runs once it has seeded a game."""
        code = self.code
        self.prologue = code.routine = len(self.program.routines)
        code.label = code.new_label()
        self.program.routines.append(Routine("prologue", code.label, code.slot()))
        self._start()
        code.close(ir.Return(self.prologue))

    def _start(self) -> None:
        self.code.store(self.code.next_outputs[self.generator], ir.Binary(OUTPUT, ir.Load(self.generator), 1))
        self.bots.prepare()

    def _move(self, card: Operand, pile: Operand, under: bool) -> None:
        code, top_of = self.code, self._pile_topped_by(card)
        card, pile = code.pin(card), code.pin(pile)
        source = code.pin(ir.PlaceOf(card) if top_of is None else top_of)
        if top_of is None:
            self._take(card, source)
        else:
            Lists(code).pop(source)
        self._lay(card, source, pile, under)

    def _pile_topped_by(self, card: Operand) -> int | None:
        match card:
            case ir.Item(int(pile)) if pile < len(self.original.piles) and card == Lists(self.code).last(pile):
                return pile
        return None

    def _take(self, card: Operand, source: Operand) -> None:
        Lists(self.code).take(source, card)

    def _lay(self, card: Operand, source: Operand, pile: Operand, under: bool) -> None:
        self.code.emit(ir.Append(pile, card))
        if under:
            Lists(self.code).slide(pile, 0)
        self.code.store(op("+", self.places, card), pile)

    def _share_the_games_slots(self) -> None:
        program, code = self.original, self.code
        for slot in range(Slot.COUNT):
            code.share(slot)
        for first in filter(None, (program.eliminated, program.scores, program.turns_taken, program.facing)):
            code.share(first, program.rows[first])
        for first in program.study_rows:
            code.share(first, program.rows[first])
        for holding in program.holdings:
            if not holding.is_pile and holding.type.kind is not Kind.LIST:
                code.share(holding.first, len(holding.cells))

    def _make_routines_of_asides(self) -> None:
        program, code = self.program, self.code
        for question in self.original.questions:
            for start in (question.test, *question.ratings.values()):
                if start is not None:
                    self.bots.asides[start] = len(program.routines)
                    for label in reachable(self.original, start):
                        program.blocks[label].routine = len(program.routines)
                    program.routines.append(Routine(question.name, start, code.slot(), (), code.slot()))

    def _instruction(self, instruction: ir.Instruction, label: Label) -> None:
        code, lists = self.code, Lists(self.code)
        match instruction:
            case ir.Move(is_list=True):
                with code.through(instruction.cards) as card:
                    self._move(card, instruction.pile, instruction.under)
            case ir.Move():
                self._move(instruction.cards, instruction.pile, instruction.under)
            case ir.Slide():
                lists.slide(instruction.pile, instruction.index)
            case ir.Gather():
                homes = self.program.card_homes
                with (
                    code.counting(0, len(homes)) as card,
                    code.when(negated(ir.Lookup(instruction.kept, ir.PlaceOf(card)))),
                ):
                    self._move(card, code.lookup(homes, card), under=False)
            case ir.Plain():
                with code.when(negated(instruction.holds)):
                    code.store(Slot.UNSURE, 1)
                    code.fail_unless(0)
            case ir.Remove():
                lists.remove(instruction.items, instruction.value)
            case ir.Sort():
                lists.sort(instruction.items, instruction.keys)
            case ir.Tally():
                code.increase(self.tallies + instruction.counter)
            case ir.Ask():
                exits = (self.original.blocks[later].exit for later in reachable(self.original, label))
                if wait := next((exit for exit in exits if isinstance(exit, ir.Wait)), None):
                    self._choose(instruction, wait)
            case ir.Store() | ir.Clear() | ir.Append() | ir.Extend() | ir.Check():
                code.emit(instruction)
            case ir.Jot() | ir.Note() | ir.Look():
                pass
            case _:
                assert_never(instruction)

    def _exit(self, exit: ir.Exit) -> None:
        code = self.code
        match exit:
            case ir.Roll():
                faces = self.program.dice[exit.die][1]
                code.emit(ir.Clear(exit.faces))
                with code.counting(0, exit.count):
                    code.emit(ir.Append(exit.faces, code.lookup(faces, code.draw(self.generator, len(faces)))))
            case ir.Shuffle():
                Lists(code).shuffle(exit.pile, ir.Size(exit.pile), self.generator)
            case ir.Pick():
                code.store(exit.slot, ir.Item(exit.items, code.draw(self.generator, ir.Size(exit.items))))
            case ir.Wait():
                code.increase(self.decisions, ir.Load(self._unforced))
                code.store(self._unforced, 0)
                code.store(self._asked, 0)
            case ir.Race():
                run_race(code, self.bots, exit)
            case ir.Halt() if (result := self.program.routines[code.routine].result) is not None:
                code.store(result, exit.result)
                exit = ir.Return(code.routine)
            case ir.Jump() | ir.Branch() | ir.Call() | ir.Return() | ir.Rest() | ir.Cue() | ir.Halt():
                pass
            case _:
                assert_never(exit)
        if isinstance(exit, ir.Wait | ir.Race):
            code.increase(self.bots.waits)
            self.bots.prepare()
        self.program.blocks[code.label].exit = ir.Jump(exit.then) if isinstance(exit, ir.Pause) else exit
