"""Gives each answer a number that means the same in every position of a game, wherever it stands among the options."""

from collections import Counter
from itertools import accumulate

from ruledsl.engine.steps import Decide
from ruledsl.ir.program import Program, Question
from ruledsl.knowledge.ledger import Ledger
from ruledsl.knowledge.viewpoint import Viewpoint
from ruledsl.types import Kind

_PASS, _ABSENT, _FIRST_VALUE = range(3)


class Actions:
    """Each question has a run of numbers: for a pass, for `none`, and then for each value that its answer could be.

    Numbers, and places among things that the chooser does not know, have no end. They come after all the runs, dealt
    round the questions. A pick of several is the actions of its items. An action tells no more than its option does.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self._firsts = [0, *accumulate(_FIRST_VALUE + self._values(question) for question in program.questions)]

    def _values(self, question: Question) -> int:
        return self._program.values_of(question.item.kind) if question.item else 0

    def passing(self, step: Decide) -> int:
        return self._firsts[step.question] + _PASS

    def of(self, ledger: Ledger, step: Decide) -> list[int]:
        """One for each option."""
        item, first = self._program.questions[step.question].item, self._firsts[step.question]
        if not (item and step.offer):
            return []
        actions, met = [], Counter[int | None]()
        for value, *_ in Viewpoint(self._program, step.seat).options(ledger, item, step.options, step.offer.tags):
            if value is None:
                actions.append(self._unbounded(step, 2 * met[None] + 1))
            elif item.kind is Kind.NUMBER:
                actions.append(self._unbounded(step, 4 * value if value >= 0 else -4 * value - 2))
            elif value < 0:
                actions.append(first + _ABSENT)
            else:
                # The second card of a design that is on offer is "the second copy", whichever it really is.
                actions.append(
                    first + _FIRST_VALUE + (ledger.plan.copies[value][met[value]] if item.kind is Kind.CARD else value)
                )
            met[value] += 1
        return actions

    def _unbounded(self, step: Decide, code: int) -> int:
        return self._firsts[-1] + code * len(self._program.questions) + step.question
