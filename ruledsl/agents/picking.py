"""Asks one seat for its part in a choice or a race, one option at a time: `Coding._opened` and `after`, as IR."""

from __future__ import annotations

from collections.abc import Callable

from ruledsl import limits
from ruledsl.agents.actions import DONE
from ruledsl.agents.coding import Coding
from ruledsl.agents.registers import Code
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Operand
from ruledsl.lower.builder import negated, op
from ruledsl.native.bots import Bots
from ruledsl.native.picks import Picks
from ruledsl.native.primitives import Put

# What has become of an option.
CLOSED, OPEN, TAKEN = range(3)


class Picking:
    """Its slots and lists are kept with a game that waits."""

    def __init__(self, code: Code, coding: Coding, bots: Bots, picks: Picks, wait: Callable[[], Operand]) -> None:
        """`wait` emits a wait, and gives the action."""
        self._code, self._coding, self._bots, self._picks, self._wait = code, coding, bots, picks, wait
        self.slots = [code.shared_slot() for _ in range(7)]
        self.seat, self.column, self.may_end, self._least, self._most, self._may_pass, self._taken = self.slots
        self.options, self.actions, self.states, self.twins = self.lists = [code.new_list() for _ in range(4)]
        self._places = code.new_list()

    def ask(self, number: int, seat: Operand, least: Operand, most: Operand, may_pass: Operand) -> None:
        """About `options`, with their `twins` if there is a test. It leaves the answer in `states`."""
        code, question = self._code, self._code.program.questions[number]
        column = self._coding.observations.asked[number]
        given = {self.seat: seat, self._least: least, self._most: most, self._may_pass: may_pass, self.column: column}
        for slot, value in (*given.items(), (self._taken, 0)):
            code.store(slot, value)
        self._coding.actions.emit(code, number, ir.Load(self.seat), self.options, self.actions)
        code.emit(ir.Clear(self.states))
        with code.counting(0, ir.Size(self.options)):
            code.emit(ir.Append(self.states, CLOSED))
        with code.loop() as done:
            code.leave_unless(
                code.use("open all", self._open_all) if question.test is None else self._open_by_test(number), done
            )
            action = self._wait()
            code.leave_unless(op("!=", action, DONE), done)
            code.use("take", self._take, action)
        if not (question.optional or question.is_race):
            code.fail_unless(op("or", ir.Load(self.may_end), op("<", 0, ir.Load(self._taken))))

    def _take(self, action: Operand) -> None:
        code, done = self._code, self._code.new_label()
        with code.counting(0, ir.Size(self.options), done) as position:
            is_open = op("==", ir.Item(self.states, position), OPEN)
            with code.when(op("and", is_open, op("==", ir.Item(self.actions, position), action))):
                code.add(Put(self.states, position, TAKEN))
                code.increase(self._taken)
                code.jump(done)

    def _wanted(self) -> tuple[Operand, Operand]:
        """How many more, at least and at most."""
        code, taken = self._code, ir.Load(self._taken)
        return code.pin(op("max", op("-", ir.Load(self._least), taken), 1)), code.pin(
            op("-", ir.Load(self._most), taken)
        )

    def _set_rest(self, state: Operand) -> None:
        code = self._code
        with code.counting(0, ir.Size(self.options)) as position:
            is_taken = op("==", ir.Item(self.states, position), TAKEN)
            code.add(Put(self.states, position, op("max", op("*", is_taken, TAKEN), state)))

    def _note_passing(self) -> Operand:
        """It gives whether enough are taken."""
        taken = ir.Load(self._taken)
        self._code.store(self.may_end, op("and", op("!=", ir.Load(self._may_pass), 0), negated(taken)))
        return op("<=", ir.Load(self._least), taken)

    def _open_all(self) -> Operand:
        code, (least, most) = self._code, self._wanted()
        has_enough = self._note_passing()
        code.store(self.may_end, op("or", ir.Load(self.may_end), has_enough))
        self._set_rest(has_room := code.pin(op("<=", least, most)))
        return has_room

    def _open_by_test(self, number: int) -> Operand:
        code, picks, search, found = self._code, self._picks, self._bots.new_search(), self._code.variable(0)
        self._set_rest(CLOSED)
        has_enough = self._note_passing()
        with code.when(op("and", has_enough, negated(ir.Load(self.may_end)))):
            code.emit(ir.Clear(picks.pick))
            code.store(self.may_end, self._allows(number, search))
        code.use("list the rest", self._list_rest)
        with picks.candidates(*self._wanted()) as (tried, done):
            limit = op(
                "-",
                limits.PICKS_TRIED_AT_MOST,
                op("*", ir.Load(found), limits.PICKS_TRIED_AT_MOST - limits.PICKS_TRIED_AT_FIRST),
            )
            code.leave_unless(op("<", tried, limit), done)
            is_news = code.variable(0)
            with code.through(picks.pick) as place:
                code.increase(is_news, op("==", ir.Item(self.states, ir.Item(self._places, place)), CLOSED))
            with (
                code.when(ir.Load(is_news)),
                code.when(self._allows(number, search)),
                code.through(picks.pick) as place,
            ):
                code.add(Put(self.states, ir.Item(self._places, place), OPEN))
                code.store(found, 1)
        return ir.Load(found)

    def _list_rest(self) -> None:
        """The options that are not taken become the ones to search, and `_places` says where each was."""
        code, picks, follows_taken = self._code, self._picks, self._code.variable(0)
        for items in (picks.options, picks.twins, self._places):
            code.emit(ir.Clear(items))
        with code.counting(0, ir.Size(self.options)) as position:
            is_taken = code.pin(op("==", ir.Item(self.states, position), TAKEN))
            with code.when(negated(is_taken)):
                code.emit(ir.Append(picks.options, ir.Item(self.options, position)))
                code.emit(
                    ir.Append(picks.twins, op("and", ir.Item(self.twins, position), negated(ir.Load(follows_taken))))
                )
                code.emit(ir.Append(self._places, position))
            code.store(follows_taken, is_taken)

    def _allows(self, number: int, search: int) -> Operand:
        """Those that are taken and those in the pick being tried, in the order of the options."""
        code, pick, question = self._code, self._picks.pick, self._code.program.questions[number]
        assert question.test is not None and question.subject is not None

        def gather(subject: Operand) -> None:
            code.emit(ir.Clear(subject))
            met = code.variable(0)
            with code.counting(0, ir.Size(self.options)) as position:
                is_tried = code.variable(0)
                with code.when(op("<", ir.Load(met), ir.Size(pick))):
                    code.store(is_tried, op("==", ir.Item(self._places, ir.Item(pick, ir.Load(met))), position))
                code.increase(met, ir.Load(is_tried))
                with code.when(op("or", ir.Load(is_tried), op("==", ir.Item(self.states, position), TAKEN))):
                    code.emit(ir.Append(subject, ir.Item(self.options, position)))

        code.use("gather a pick", gather, question.subject)
        return code.pin(op("!=", self._bots.run(question, question.test, ir.Load(self.seat), search), 0))
