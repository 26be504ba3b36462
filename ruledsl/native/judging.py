"""Tests and rates the picks of a choice, as `policies.best_answers` does. Playing and exact odds both use it."""

from __future__ import annotations

from attrs import frozen

from ruledsl import limits
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Question
from ruledsl.lower.builder import op
from ruledsl.native.bots import Bots
from ruledsl.native.picks import Picks

_WORSE_THAN_ANY = -2 * limits.NUMBER


@frozen
class Best:
    """Whether to pass. If not, lists of where the picks rated highest come: among all, and among those allowed."""

    passes: Operand
    among_all: int
    among_allowed: int


@frozen
class Judging:
    bots: Bots
    picks: Picks
    question: Question
    seat: Operand
    # The fewest and most that a pick may have.
    sizes: tuple[Operand, Operand]

    @classmethod
    def of(cls, bots: Bots, picks: Picks, ask: ir.Ask, seat: Operand) -> Judging:
        """Once its options are arranged."""
        code = bots.code
        sizes = code.pin(op("max", ask.least, 0)), code.pin(op("min", ask.most, ir.Size(picks.options)))
        return cls(bots, picks, code.program.questions[ask.question], seat, sizes)

    def allows(self, search: int) -> Operand:
        """The pick that is in `picks.pick`."""
        return 1 if self.question.test is None else self._run(self.question.test, search)

    def _run(self, aside: Label, search: int) -> Operand:
        code, subject = self.bots.code, self.question.subject
        assert subject is not None
        if self.question.several:
            code.emit(ir.Clear(subject))
            self.picks.add_picked_to(subject)
        else:
            code.store(subject, ir.Item(self.picks.options, ir.Item(self.picks.pick, 0)))
        return self.bots.run(self.question, aside, self.seat, search)

    def best(self, rating: Label, may_pass: Operand) -> Best:
        code, testing, searching = self.bots.code, self.bots.new_search(), self.bots.new_search()
        highest, allowed = code.variable(_WORSE_THAN_ANY), code.variable(0)
        lists = code.fresh_list(), code.fresh_list()
        with self.picks.candidates(*self.sizes) as (tried, done):
            code.leave_unless(op("<", tried, limits.PICKS_TRIED_AT_FIRST), done)
            with code.when(self.allows(testing)):
                worth = self._run(rating, searching)
                with code.when(op("<", ir.Load(highest), worth)):
                    code.store(highest, worth)
                    for each in lists:
                        code.emit(ir.Clear(each))
                with code.when(op("==", worth, ir.Load(highest))):
                    for each, place in zip(lists, (tried, ir.Load(allowed)), strict=True):
                        code.emit(ir.Append(each, place))
                code.increase(allowed)
        return Best(code.pin(op("and", may_pass, op("<=", ir.Load(highest), 0))), *lists)
