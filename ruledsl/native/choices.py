"""How plain bots answer a choice: `Interpreter._ask` and `policies.answer`, as IR.

A choice is answered where it is asked. Nothing happens between that and its `Wait`, so the game is the same.
"""

from __future__ import annotations

from attrs import define, field

from ruledsl import limits
from ruledsl.engine.requests import RANDOM_TRIES
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Question, Slot
from ruledsl.lower.builder import negated, op
from ruledsl.native.bots import Bots
from ruledsl.native.judging import Judging
from ruledsl.native.picks import Picks
from ruledsl.native.primitives import COMMON_BITS, Assembler
from ruledsl.types import CARD, Kind

_BITS_IN_A_MASK = 63


@define
class Choice:
    code: Assembler
    bots: Bots
    picks: Picks
    ask: ir.Ask
    wait: ir.Wait
    # The slots that count this wait's choices, and those of them that had more than one answer.
    asked: int
    unforced: int
    question: Question = field(init=False)
    seat: Operand = field(init=False)
    number: Operand = field(init=False)
    generator: int = field(init=False)
    judging: Judging = field(init=False)

    def emit(self) -> None:
        code, ask, wait = self.code, self.ask, self.wait
        self.question = question = code.program.questions[ask.question]
        self.seat, source = code.pin(ask.seat), code.pin(ask.options)
        self.number = number = ir.Load(self.asked) if question.sealed else 0
        with code.when(op("==", number, 0)):
            code.emit(ir.Clear(wait.picked))
            code.emit(ir.Clear(wait.counts))
        before, size = code.pin(ir.Size(wait.picked)), code.pin(ir.Size(source))
        with code.section() as answered:
            is_rated: Operand = 0
            for plays_by_it, _ in self.bots.ratings(question, self.seat):
                is_rated = op("or", is_rated, plays_by_it)
            if not question.several:
                with code.when(negated(is_rated)):
                    self._one_at_random(source, size)
                    code.jump(answered)
            if question.several or is_rated != 0:
                self._search(source)
                self.picks.add_picked_to(wait.picked)
        code.emit(ir.Append(wait.counts, op("-", ir.Size(wait.picked), before)))
        code.increase(Slot.STEPS, size)
        if question.sealed:
            code.increase(self.asked)

    @property
    def _of_cards(self) -> bool:
        return bool(self.question.item and self.question.item.kind is Kind.CARD)

    # One of a list, at random: the common case, which needs no search.

    def _one_at_random(self, source: Operand, size: Operand) -> None:
        code = self.code
        with code.section() as answered:
            if self.question.item == CARD and len(code.program.designs) <= _BITS_IN_A_MASK:
                with code.when(op("<", 0, size)):
                    self._card_of_one_pile(source, size, answered)
            if not self.question.distinct:
                with code.when(1 if self._of_cards else self._may_have_twins(source, size)):
                    self._arrange(source)
                    position = self._draw_position(code.pin(ir.Size(self.picks.options)), answered)
                    code.emit(ir.Append(self.wait.picked, ir.Item(self.picks.options, position)))
                    code.jump(answered)
            position = self._draw_position(size, answered)
            code.emit(ir.Append(self.wait.picked, ir.Item(source, position)))

    def _may_have_twins(self, source: Operand, size: Operand) -> Operand:
        """Values that differ in their lowest bits are different, and are offered as they come."""
        code = self.code
        seen = code.variable(0)
        with code.counting(0, size) as index:
            bit = ir.Binary("<<", 1, op("&", ir.Item(source, index), _BITS_IN_A_MASK))
            code.store(seen, op("|", ir.Load(seen), bit))
        return op("!=", ir.Binary(COMMON_BITS, ir.Load(seen), -1), size)

    def _arrange(self, source: Operand) -> None:
        self.picks.arrange(source, self.seat, self._of_cards, self.question.several)

    def _draw_position(self, options: Operand, passed: Label) -> Operand:
        code = self.code
        answers = code.pin(op("+", options, self.ask.may_pass))
        if not self.question.optional:
            code.fail_unless(op("<", 0, answers))
        code.increase(self.unforced, op("<", 1, answers))
        position = self.bots.only_draw(self.number, answers)
        code.leave_unless(op("<", position, options) if self.question.optional else 1, passed)
        return position

    def _card_of_one_pile(self, source: Operand, size: Operand, answered: Label) -> None:
        """If the cards are all in one pile that the chooser sees, a set of their designs gives their order."""
        code, places = self.code, self.picks.places
        bits = tuple(1 << design for design in code.program.card_designs)
        pile = code.pin(ir.Load(op("+", places, ir.Item(source, 0))))
        designs, is_simple = (
            code.variable(0),
            code.variable(code.offers_sorted(pile, self.seat)),
        )
        with code.counting(0, size) as index:
            card = code.pin(ir.Item(source, index))
            code.store(designs, op("|", ir.Load(designs), code.lookup(bits, card)))
            code.store(is_simple, op("and", ir.Load(is_simple), op("==", ir.Load(op("+", places, card)), pile)))
        with code.when(ir.Load(is_simple)):
            position = self._draw_position(code.pin(ir.Binary(COMMON_BITS, ir.Load(designs), -1)), answered)
            first = code.variable(size)
            with code.counting(0, size) as index:
                earlier = op("-", code.lookup(bits, ir.Item(source, index)), 1)
                is_other = op("!=", ir.Binary(COMMON_BITS, ir.Load(designs), earlier), position)
                code.store(
                    first,
                    op("min", ir.Load(first), op("+", index, op("<<", is_other, limits.LIST_LENGTH.bit_length()))),
                )
            code.emit(ir.Append(self.wait.picked, ir.Item(source, ir.Load(first))))
            code.jump(answered)

    # Everything else. Each of these leaves its answer in `picks.pick`.

    def _search(self, source: Operand) -> None:
        code = self.code
        self._arrange(source)
        self.judging = Judging.of(self.bots, self.picks, self.ask, self.seat)
        may_pass, self.generator = code.variable(self.ask.may_pass), self.bots.generator(self.number)
        with code.section() as answered:
            self._answer_if_forced(may_pass, answered)
            code.increase(self.unforced)
            for plays_by_it, rating in self.bots.ratings(self.question, self.seat):
                with code.when(plays_by_it):
                    self._best(ir.Load(may_pass), rating, answered)
            if self.question.several:
                self._sample(ir.Load(may_pass), answered)

    def _answer_if_forced(self, may_pass: int, answered: Label) -> None:
        code, pick, search = self.code, self.picks.pick, self.bots.new_search()
        found, gave_up, only = code.variable(ir.Load(may_pass)), code.variable(0), code.fresh_list()
        with self.picks.candidates(*self.judging.sizes) as (tried, done):
            code.store(gave_up, op("==", tried, limits.PICKS_TRIED_AT_FIRST))
            code.leave_unless(negated(ir.Load(gave_up)), done)
            is_new = op("or", op("<", 0, ir.Size(pick)), negated(ir.Load(may_pass)))
            with code.when(is_new), code.when(self.judging.allows(search)):
                code.increase(found)
                code.leave_unless(op("<", ir.Load(found), 2), done)
                code.emit(ir.Extend(only, pick))
        has_none = op("or", ir.Load(gave_up), negated(ir.Load(found)))
        if self.question.optional and self.ask.may_pass != 1:
            with code.when(op("and", has_none, negated(ir.Load(may_pass)))), code.section() as has_one:
                self._first_legal(search, has_one)
                code.store(may_pass, 1)
                code.store(found, 1)
        with code.when(op("and", negated(ir.Load(gave_up)), op("<", ir.Load(found), 2))):
            code.fail_unless(ir.Load(found))
            code.emit(ir.Clear(pick))
            code.emit(ir.Extend(pick, only))
            code.jump(answered)

    def _first_legal(self, search: int, found: Label) -> None:
        with self.picks.candidates(*self.judging.sizes) as (tried, done):
            self.code.leave_unless(op("<", tried, limits.PICKS_TRIED_AT_MOST), done)
            self.code.leave_unless(negated(self.judging.allows(search)), found)

    def _pass(self, condition: Operand, answered: Label) -> None:
        with self.code.when(condition):
            self.code.emit(ir.Clear(self.picks.pick))
            self.code.jump(answered)

    def _sample(self, may_pass: Operand, answered: Label) -> None:
        code, (least, most), search = self.code, self.judging.sizes, self.bots.new_search()
        size = ir.Size(self.picks.options)
        with code.when(may_pass):
            self._pass(op("==", code.draw(self.generator, op("+", size, 1)), size), answered)
        with code.counting(0, op("*", RANDOM_TRIES, op("<=", least, most))):
            count = op("+", least, code.draw(self.generator, op("+", op("-", most, least), 1)))
            self.picks.pick_at_random(code.pin(count), self.generator)
            code.leave_unless(negated(self.judging.allows(search)), answered)
        self._first_legal(search, answered)
        code.fail_unless(may_pass)
        code.emit(ir.Clear(self.picks.pick))

    def _best(self, may_pass: Operand, rating: Label, answered: Label) -> None:
        code, best = self.code, self.judging.best(rating, may_pass)
        self._pass(best.passes, answered)
        with code.when(op("<", 0, ir.Size(best.among_all))):
            chosen = code.pin(ir.Item(best.among_all, code.draw(self.generator, ir.Size(best.among_all))))
            with self.picks.candidates(*self.judging.sizes) as (tried, _):
                code.leave_unless(op("<", tried, chosen), answered)
