"""The expansion that packs lists, keeps sets of cards and checks steps seldom."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from attrs import define, field

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Block, Program, Slot
from ruledsl.lower.builder import negated, op
from ruledsl.native.choices import Choice
from ruledsl.native.expansion import Expansion, is_lopsided
from ruledsl.native.lists import Lists
from ruledsl.native.primitives import COMMON_BITS, LOWEST_BIT, NTH_BIT, Assembler, Put, Resize
from ruledsl.native.quick.packing import Packing, widths
from ruledsl.native.quick.reading import Reading
from ruledsl.native.quick.sets import MOST_CARDS, Sets
from ruledsl.native.quick.survey import Notes
from ruledsl.native.quick.sweeps import AtOnce, is_step_check

_MOST_CALLS_UNCHECKED = 1000


@define
class _Code(Packing):
    def emit(self, instruction: ir.Instruction) -> None:
        if isinstance(instruction, ir.Store) and instruction.slot == Slot.DEADLINE:
            self.check_steps()
        super().emit(instruction)

    def check_steps(self) -> None:
        """Steps only grow, so if they are in time when a deadline ends, they were at every check that was left out."""
        self.fail_unless(op("<=", op("-", ir.Load(Slot.STEPS), ir.Load(Slot.DEADLINE)), 0))


@define(slots=False)
class Quick(Expansion):
    """It plays new games only. Any that does not finish may have been given up."""

    reading: Reading
    notes: Notes
    code: _Code = field(init=False)
    sets: Sets = field(init=False)
    # A row of slots with each list's set.
    _sets: int = field(init=False)
    _calls: dict[int, int] = field(init=False, factory=dict)

    def _assembler(self, program: Program) -> Assembler:
        return _Code(program)

    def _prepare(self) -> None:
        self.sets = Sets(self.reading, self.notes.unsorted)
        self._sets = self.code.shared_slot(max(self.sets.lists, default=0) + 1)
        for items in self.sets.lists - self._named_in_play:
            self.code.share(self._sets + items)
        for items, width in widths(self.reading, self.notes.longest, self.notes.bits).items():
            if items in self.sets.ordered:
                self.code.pack(items, width)

    @cached_property
    def _named_in_play(self) -> frozenset[int]:
        return self.reading.named_in_play()

    def _start(self) -> None:
        super()._start()
        code = self.code
        for items, packed in code.packed.items():
            if len(code.users[packed]) > 1 or items in self.reading.declared:
                code.store(code.share(packed.word), 0)
                code.store(code.share(packed.size), 0)
        for items in self.sets.lists & (self.reading.piles | self.reading.declared):
            code.store(self._sets + items, sum(1 << card for card in self.original.lists[items]))

    def _block(self, label: Label, block: Block) -> None:
        if sweep := self.sets.sweeps.get(label):
            cards = self.code.pin(self.set_of(sweep.items))
            self.code.close(AtOnce(self.code, self.reading, sweep, cards, self._tally, self._add_unordered).emit())
        elif label in self.reading.steps and not self._find_at_once(block.exit):
            for instruction in block.instructions:
                self._instruction(instruction, label)
            if isinstance(block.exit, ir.Branch):
                self._branch(block.exit, self.notes.held[label], self.notes.failed[label])
            else:
                self._exit(block.exit)

    def _find_at_once(self, loop: ir.Exit) -> bool:
        """If this starts a loop that only looks for an item, look at many in each lap."""
        if not (isinstance(loop, ir.Branch) and loop.then in self.original.searches):
            return False
        match self.original.blocks[loop.then].exit:
            case ir.Branch(ir.Binary("==", ir.Item(items, ir.Load(counter)), wanted), found):
                # Reading a chunk of a list that has only just been written is slow.
                if items in self.code.packed or self.reading.lists(items) <= self.reading.piles:
                    self.code.store(counter, self.code.find(items, wanted))
                    self.code.close(ir.Branch(loop.condition, found, loop.otherwise))
                    return True
        return False

    def _instruction(self, instruction: ir.Instruction, label: Label) -> None:
        code, sets = self.code, self.sets
        match instruction:
            case ir.Check() if is_step_check(instruction) and self._can_go_unchecked(instruction, label):
                return
            case ir.Clear() if sets.has_set(instruction.items):
                code.store(self._slot_of_set(instruction.items), 0)
            case ir.Append() if sets.has_set(instruction.items):
                self._unite(instruction.items, _bit(instruction.value))
            case ir.Extend() if sets.may_be_unordered(instruction.items):
                self._add_unordered(instruction.items, self.set_of(instruction.source))
                return
            case ir.Extend() if sets.has_set(instruction.items):
                self._unite(instruction.items, self.set_of(instruction.source))
            case ir.Remove():
                self._remove(instruction.items, instruction.value)
                return
            case ir.Move(is_list=True) if sets.has_set(instruction.cards):
                self._move_set(instruction)
                return
        super()._instruction(instruction, label)

    def _branch(self, branch: ir.Branch, held: int, failed: int) -> None:
        code = self.code
        if not is_lopsided(held, failed) and (append := self.original.only_append(branch)):
            times = code.pin(op("!=", branch.condition, 0))
            if self.sets.has_set(append.items):
                self._unite(append.items, op("&", _bit(append.value), op("-", 0, times)))
            code.append_if(times, append.items, append.value)
            code.jump(branch.otherwise)
        else:
            self.odds[code.label] = (held + 1, failed + 1)
            code.close(branch)

    def _exit(self, exit: ir.Exit) -> None:
        if isinstance(exit, ir.Halt) and self.code.routine == 0:
            self.code.check_steps()
        super()._exit(exit)

    def _choose(self, ask: ir.Ask, wait: ir.Wait) -> None:
        _Choice(self.code, self.bots, self._picks, ask, wait, self._asked, self._unforced, self).emit()

    def _tally(self, counter: int, times: Operand) -> None:
        self.code.increase(self.tallies + counter, times)

    def _can_go_unchecked(self, check: ir.Check, label: Label) -> bool:
        """A check on steps is needed only where play could otherwise go on for long without meeting one."""
        block = self.original.blocks[label]
        if label == self.original.routines[block.routine].entry and block.routine:
            return self._calls_made(block.routine) <= _MOST_CALLS_UNCHECKED
        sweep = self.sets.loops.get(block.exit.then) if isinstance(block.exit, ir.Jump) else None
        if sweep is None or check is not next(filter(is_step_check, reversed(block.instructions))):
            return False
        is_fixed = 0 < len(self.original.constant_list(sweep.items)) <= MOST_CARDS
        is_short = is_fixed or sweep.items in self.code.packed or self.sets.has_set(sweep.items)
        exits = [self.original.blocks[inside].exit for inside in sweep.labels]
        is_innermost = self.reading.in_order(sweep.labels) is not None and not any(
            isinstance(e, ir.Call) for e in exits
        )
        return sweep.header in self.sets.sweeps or (is_short and is_innermost)

    def _calls_made(self, routine: int) -> int:
        """Those in a loop count as many."""
        if routine not in self._calls:
            blocks = [self.original.blocks[label] for label in self.reading.labels[routine]]
            self._calls[routine] = sum(
                (1 + self._calls_made(block.exit.routine)) * MOST_CARDS ** len(block.laps)
                for block in blocks
                if isinstance(block.exit, ir.Call)
            )
        return self._calls[routine]

    # Sets

    def _slot_of_set(self, items: Operand) -> Operand:
        return op("+", self._sets, items)

    def set_of(self, items: Operand) -> Operand:
        return ir.Load(self._slot_of_set(items))

    def _unite(self, items: Operand, cards: Operand) -> None:
        cards = self.code.pin(cards)
        self.code.fail_unless(op("==", op("&", self.set_of(items), cards), 0))
        self.code.store(self._slot_of_set(items), op("|", self.set_of(items), cards))

    def _take_out(self, items: Operand, cards: Operand) -> None:
        self.code.store(self._slot_of_set(items), op("&", self.set_of(items), op("-", -1, cards)))

    def _add_unordered(self, items: Operand, cards: Operand) -> None:
        self._unite(items, cards)
        self._count_again(items)

    def _count_again(self, items: Operand) -> None:
        self.code.add(Resize(items, ir.Binary(COMMON_BITS, self.set_of(items), -1)))

    def _remove(self, items: Operand, value: Operand) -> None:
        if self.sets.has_set(items):
            self._take_out(items, _bit(value))
        if self.sets.may_be_unordered(items):
            self._count_again(items)
        elif not self.code.remove(items, value):
            Lists(self.code).remove(items, value)

    @contextmanager
    def through_set(self, cards: Operand) -> Iterator[Operand]:
        code = self.code
        rest = code.variable(cards)
        with code.loop() as done:
            code.leave_unless(op("!=", ir.Load(rest), 0), done)
            yield code.pin(ir.Binary(LOWEST_BIT, ir.Load(rest), 0))
            code.store(rest, op("&", ir.Load(rest), op("-", ir.Load(rest), 1)))

    # Moves. A pile with no order has only its size kept, and whatever lies in its memory is never read.

    def _take(self, card: Operand, source: Operand) -> None:
        code, piles = self.code, range(len(self.original.piles))
        unordered = tuple(int(self.sets.may_be_unordered(pile)) for pile in piles)
        with code.section() as taken:
            with code.when(code.lookup(unordered, source) if any(unordered) else 0):
                Lists(code).pop(source)
                code.jump(taken)
            super()._take(card, source)

    def _lay(self, card: Operand, source: Operand, pile: Operand, under: bool) -> None:
        if self.sets.lists:
            self._take_out(source, _bit(card))
            self.code.store(self._slot_of_set(pile), op("|", self.set_of(pile), _bit(card)))
        super()._lay(card, source, pile, under)

    def _move_set(self, move: ir.Move) -> None:
        code, pile = self.code, self.code.pin(move.pile)
        cards = code.pin(self.set_of(move.cards))
        each_card = self.through_set(cards) if self.sets.may_be_unordered(move.cards) else code.through(move.cards)
        with code.when(op("!=", cards, 0)):
            source = code.pin(ir.PlaceOf(ir.Binary(LOWEST_BIT, cards, 0)))
            # When a whole pile goes, no card need be looked for in it.
            is_whole = code.pin(op("and", op("==", self.set_of(source), cards), op("!=", source, pile)))
            with code.when(is_whole):
                code.emit(ir.Clear(source))
            with each_card as card:
                place = code.pin(ir.PlaceOf(card))
                with code.when(negated(is_whole)):
                    self._take(card, place)
                self._lay(card, place, pile, move.under)


def _bit(card: Operand) -> Operand:
    return ir.Binary("<<", 1, op("&", card, 63))


@define
class _Choice(Choice):
    quick: Quick

    def _one_at_random(self, source: Operand, size: Operand) -> None:
        code = self.code
        if not self.quick.sets.gives_the_order_of(self.ask):
            super()._one_at_random(source, size)
            return
        cards = self._cards_in_sight(source)
        with code.section() as answered:
            position = self._draw_position(size, answered)
            code.emit(ir.Append(self.wait.picked, ir.Binary(NTH_BIT, cards, position)))

    def _arrange(self, source: Operand) -> None:
        code, picks = self.code, self.picks
        if not self.quick.sets.gives_the_order_of(self.ask):
            self.quick.code.spell_out(source)
            super()._arrange(source)
            return
        code.emit(ir.Clear(picks.options))
        with self.quick.through_set(self._cards_in_sight(source)) as card:
            code.add(Put(picks.twins, ir.Size(picks.options), 0))
            code.emit(ir.Append(picks.options, card))

    def _cards_in_sight(self, source: Operand) -> Operand:
        code, cards = self.code, self.code.pin(self.quick.set_of(source))
        rest = code.variable(cards)
        with code.loop() as done:
            code.leave_unless(op("!=", ir.Load(rest), 0), done)
            pile = code.pin(ir.PlaceOf(ir.Binary(LOWEST_BIT, ir.Load(rest), 0)))
            code.fail_unless(code.offers_sorted(pile, self.seat))
            code.store(rest, op("&", ir.Load(rest), op("-", -1, self.quick.set_of(pile))))
        return cards
