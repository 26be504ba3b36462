"""Rewrites a game so that it forks instead of waiting, and adds the loop that runs one position after another.

The rules that a game can stand in become part of the main program, so that a run can start in the middle of one.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs
from attrs import define, evolve, field

from ruledsl import limits
from ruledsl.engine.positions import Positions
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Junction, Program, Slot
from ruledsl.lab.exact.junctions import Marked
from ruledsl.lab.exact.machine import chance, improving, store
from ruledsl.lab.exact.machine.answers import Choice, Desk
from ruledsl.lab.exact.machine.forks import Forks
from ruledsl.lab.exact.machine.packing import Packing
from ruledsl.lab.exact.machine.registers import Code, Job, Status, cell, real
from ruledsl.lab.exact.machine.shapes import ENDLESS, OVER, Shapes
from ruledsl.lab.exact.reading import Savings
from ruledsl.lower.builder import between, negated, op
from ruledsl.native.expansion import Expansion
from ruledsl.native.primitives import REAL_PLUS

MOST_WAYS = 1_000_000
# A run counts as one piece of work, and as one more for so many steps.
_STEPS_IN_A_RUN = 4096
_LARGEST_GAIN = 2**31 - 1


@define
class Exploring(Expansion):
    marked: Marked = field(kw_only=True)
    positions: Positions = field(kw_only=True)
    shapes: Shapes = field(kw_only=True)
    savings: Savings = field(kw_only=True)
    # How many sides play their best, or 0 if bots play; and what the survey notes for each question.
    sides: int = field(kw_only=True)
    features: Mapping[int, Sequence[Operand]] = field(kw_only=True)
    code: Code = field(init=False)
    packing: Packing = field(init=False)
    desk: Desk = field(init=False)
    _ways_slots: dict[int, int] = field(init=False)
    _arrive: Label = field(init=False)

    def _assembler(self, program: Program) -> Code:
        return Code(program)

    def _prepare(self) -> None:
        code, seats = self.code, self.program.seats
        code.next_outputs.clear()
        self._ways_slots = {routine: code.shared_slot() for routine in self.shapes.pausing - {0}}
        self.packing = Packing(code, self.shapes, self.savings, self.places, self._ways_slots)
        forks, self._arrive = Forks(code, self.generator), code.new_label()
        cards = chance.Cards(code, forks, self.packing, self.places, bool(self.savings.shuffled))
        slots = code.shared_slot(seats), code.shared_slot(), code.shared_slot()
        self.desk = Desk(code, forks, self.bots, self._picks, cards, *slots, is_solving=bool(self.sides))

    # The game's own code

    def _instruction(self, instruction: ir.Instruction, label: Label) -> None:
        code, cards = self.code, self.desk.cards
        if self.sides and isinstance(instruction, ir.Plain):
            # Whatever has been looked at is known to all, or the game is refused.
            return
        if not isinstance(instruction, ir.Narration):
            self._look_first(instruction.holds if isinstance(instruction, ir.Check) else instruction)
        if isinstance(instruction, ir.Move) and instruction.is_list and cards.are_shuffled:
            with code.through(instruction.cards) as card:
                cards.note_move(card)
        elif isinstance(instruction, ir.Move):
            cards.note_move(instruction.cards)
        elif isinstance(instruction, ir.Gather):
            cards.gather(instruction.kept)
        super()._instruction(instruction, label)

    def _look_first(self, step: object) -> None:
        for card in _cards_read(step):
            self.desk.cards.look_at(card)

    def _choose(self, ask: ir.Ask, wait: ir.Wait) -> None:
        code, question = self.code, self.program.questions[ask.question]
        with code.when(op("==", code.post_increase(self._asked), 0)):
            code.emit(ir.Clear(wait.picked))
            code.emit(ir.Clear(wait.counts))
        Choice(self.desk, ask, question, tuple(self.features.get(ask.question, ()))).emit(wait.picked, wait.counts)

    def _exit(self, exit: ir.Exit) -> None:
        code, forks, shapes = self.code, self.desk.forks, self.shapes
        self._look_first(exit)
        match exit:
            case ir.Roll():
                chance.roll(code, forks, exit, exit.faces in self.savings.unordered)
            case ir.Shuffle():
                code.unsure_unless(int(self.desk.cards.are_shuffled))
                self.desk.cards.shuffle(exit.pile)
            case ir.Pick():
                code.unsure_unless(negated(ir.Load(code.at.is_listed)) if self.sides else 1)
                code.store(exit.slot, ir.Item(exit.items, forks.evenly_among(ir.Size(exit.items))))
            case ir.Race():
                chance.race(code, forks, self.bots, exit)
            case ir.Wait():
                code.store(self._asked, 0)
            case ir.Rest():
                is_only_for_moves = self.marked.kinds[exit.then] is Junction.AFTER_MOVE
                code.leave_unless(ir.Load(code.at.moved_unknown) if is_only_for_moves else 1, exit.then)
                exit = self._standing_at(op("+", shapes.first_at[exit.then], self._way_to(exit.then)))
            case ir.Call() if exit.routine in shapes.pausing:
                code.store(self._ways_slots[exit.routine], op("+", shapes.span(exit).start, self._way_to(exit.then)))
                exit = ir.Jump(self.program.routines[exit.routine].entry)
            case ir.Return() if exit.routine in shapes.pausing:
                *earlier, last = shapes.calls[exit.routine]
                for call in earlier:
                    code.leave_unless(
                        op("<=", shapes.span(call).stop, ir.Load(self._ways_slots[exit.routine])), call.then
                    )
                exit = ir.Jump(last.then)
            case ir.Halt() if not code.routine:
                exit = self._standing_at(OVER if exit.result == 1 else ENDLESS)
            case _:
                super()._exit(exit)
                return
        self.program.blocks[code.label].exit = ir.Jump(exit.then) if isinstance(exit, ir.Pause) else exit

    def _way_to(self, label: Label) -> Operand:
        routine = self.marked.program.blocks[label].routine
        return ir.Load(self._ways_slots[routine]) if routine else 0

    def _standing_at(self, shape: Operand) -> ir.Exit:
        self.code.store(self.code.at.shape, shape)
        return ir.Jump(self._arrive)

    # The loop around it

    def _begin(self) -> None:
        code, at = self.code, self.code.at
        code.routine = self.prologue = 0
        code.label = code.new_label()
        self.program.routines[0] = evolve(self.program.routines[0], entry=code.label)
        with code.when(self._is_doing(Job.IDENTIFY)):
            self._forget_history()
            code.store(at.reached, store.identify(code, self.packing))
            code.stop(Status.DONE)
        with code.when(self._is_doing(Job.UNPACK)):
            self.packing.unpack()
            code.stop(Status.DONE)
        with code.when(self._is_doing(Job.REHASH)):
            store.rehash(code)
            code.stop(Status.DONE)
        if self.sides:
            with code.when(self._is_doing(Job.IMPROVE)):
                code.use("improve", lambda: improving.improve(code, self.sides))
                code.stop(Status.DONE)
        self._run_positions()
        code.label = code.leave
        code.close(ir.Return(0))

    def _is_doing(self, job: Job) -> Operand:
        return op("==", ir.Load(self.code.at.job), int(job))

    def _run_positions(self) -> None:
        code, forks, at, arrays = self.code, self.desk.forks, self.code.at, self.code.arrays
        done, expands = ir.Load(at.done), self._is_doing(Job.EXPAND)
        following, afresh, run, finished = (code.new_label() for _ in range(4))
        code.enter(following)
        with code.when(expands):
            code.stop_unless(op("<", done, ir.Load(at.queued)), Status.DONE)
            may_go_on = op("and", op("<", ir.Load(at.work), ir.Load(at.most_work)), op("<", done, ir.Load(at.last)))
            code.stop_unless(may_go_on, Status.PAUSED)
            code.store(at.position, arrays.queue[done])
        code.store(at.looked_at, -1)
        code.jump(code.draw_instead, code.draw_instead)
        code.store(at.is_listed, 0)
        runs = code.variable(0)
        with code.when(expands):
            code.store(at.edges, arrays.starts[done])
            code.poke(arrays.choosers, done, 0)
            code.poke(arrays.asked, done, 0)
        code.enter(afresh)
        forks.reset()
        code.enter(run)
        turns_before = self._run(finished)
        code.label = self._arrive
        self._add_edge(turns_before)
        code.enter(code.next_run)
        code.increase(at.work, op("+", op("/", ir.Load(Slot.STEPS), _STEPS_IN_A_RUN), 1))
        code.stop_unless(op("<", code.post_increase(runs), MOST_WAYS), Status.TOO_MANY_WAYS)
        code.leave_unless(expands, afresh)
        forks.turn(finished)
        code.jump(run, finished)
        code.store(at.reached, -1)
        code.stop_unless(expands, Status.DONE)
        code.increase(at.done)
        code.poke(arrays.starts, done, ir.Load(at.edges))
        code.jump(following)

    def _run(self, finished: Label) -> Operand:
        """It gives the count of turns as the run starts."""
        code, at, cards = self.code, self.code.at, self.desk.cards
        for used, room in (
            (at.stored, at.room_for_positions),
            (at.key_words, at.room_for_key_words),
            (at.edges, at.room_for_edges),
            (at.endings, at.room_for_endings),
        ):
            code.stop_unless(op("<", ir.Load(used), ir.Load(room)), Status.FULL)
        label = self.packing.unpack()
        with code.when(self._is_doing(Job.EXPAND)):
            code.poke(code.arrays.openers, ir.Load(at.done), ir.Load(Slot.FIRST_PLAYER))
        starting = {Slot.FIRST_PLAYER: -1, Slot.STEPS: 0, Slot.DEADLINE: limits.STEPS_BETWEEN_DECISIONS}
        starting |= {at.chance: real(1), at.depth: 0, at.moved_unknown: 0, at.just_shuffled: -1, self._asked: 0}
        for slot, value in starting.items():
            code.store(slot, value)
        turns_before = code.pin(ir.Load(Slot.TURNS))
        if cards.are_shuffled:
            with code.when(op("<=", 0, ir.Load(at.looked_at))):
                cards.draw()
                code.jump(self._arrive)
        with code.when(op("and", op("==", ir.Load(at.shape), OVER), self._is_doing(Job.EXPAND))):
            self._note_outcome()
        for resume in (self.program.start, *self.shapes.first_at):
            code.leave_unless(op("!=", label, resume), resume)
        code.jump(finished)
        return turns_before

    def _note_outcome(self) -> None:
        code, program = self.code, self.program

        def note(value: Operand) -> None:
            code.poke(code.arrays.outcomes, code.post_increase(code.at.endings), value)

        note(ir.Load(code.at.done))
        with code.counting(0, program.seats) as seat:
            note(cell(program.scores, seat))
        with code.counting(0, program.seats) as seat:
            has_won = code.variable(0)
            with code.through(program.winners) as winner:
                code.increase(has_won, op("==", winner, seat))
            note(ir.Load(has_won))
        for measure in program.measures:
            with code.counting(0, measure.cells) as index:
                note(cell(measure.first, index))

    def _forget_history(self) -> None:
        code = self.code
        if not self.positions.counts_turns:
            code.store(Slot.TURNS, op("min", ir.Load(Slot.TURNS), 1))
        if self.sides:
            code.store(Slot.FIRST_PLAYER, -1)
        for slot in self.savings.banked:
            code.store(slot, 0)

    def _add_edge(self, turns_before: Operand) -> None:
        code, at, arrays = self.code, self.code.at, self.code.arrays
        gain = code.variable(0 if self.sides else op("-", ir.Load(Slot.TURNS), turns_before))
        # What is left at the end has been scored.
        with code.when(op("!=", ir.Load(at.shape), OVER)):
            for slot in self.savings.banked:
                code.increase(gain, ir.Load(slot))
        code.unsure_unless(between(-_LARGEST_GAIN, ir.Load(gain), _LARGEST_GAIN))
        self._forget_history()
        code.store(at.reached, reached := store.identify(code, self.packing))
        self.desk.cards.undo_draw()
        code.stop_unless(self._is_doing(Job.EXPAND), Status.DONE)
        own_place, latest = code.pin(op("*", reached, 2)), code.pin(op("+", op("*", reached, 2), 1))
        with code.when(negated(arrays.marks[own_place])):
            code.poke(arrays.queue, code.post_increase(at.queued), reached)
            code.poke(arrays.marks, own_place, ir.Load(at.queued))
        target, edge = code.pin(op("-", arrays.marks[own_place], 1)), code.pin(arrays.marks[latest])
        done = ir.Load(at.done)
        is_own = op("and", op("<=", arrays.starts[done], edge), op("<", edge, ir.Load(at.edges)))
        with code.when(op("and", is_own, negated(arrays.choosers[done]))):
            is_alike = op("and", op("==", arrays.targets[edge], target), op("==", arrays.gains[edge], ir.Load(gain)))
            with code.when(is_alike):
                code.poke(arrays.chances, edge, ir.Binary(REAL_PLUS, arrays.chances[edge], ir.Load(at.chance)))
                code.jump(code.next_run)
        edge = code.post_increase(at.edges)
        code.poke(arrays.marks, latest, edge)
        for array, value in (
            (arrays.targets, target),
            (arrays.chances, ir.Load(at.chance)),
            (arrays.gains, ir.Load(gain)),
        ):
            code.poke(array, edge, value)


def as_one_routine(marked: Marked, shapes: Shapes) -> Program:
    program = marked.program
    blocks = [evolve(block, routine=0) if block.routine in shapes.pausing else block for block in program.blocks]
    return evolve(program, blocks=blocks)


def _cards_read(node: Any) -> Iterator[Operand]:
    if attrs.has(type(node)):
        for part in attrs.astuple(node, recurse=False):
            yield from () if isinstance(part, int) else _cards_read(part)
    if isinstance(node, ir.Lookup) and node.of_card:
        yield node.index
