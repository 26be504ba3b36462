"""Tries answers to a decision. Whoever holds the view holds this too, so it has no more than they know."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import chain

from ruledsl.engine import policies, requests
from ruledsl.engine.chance import Generator
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Memory
from ruledsl.engine.steps import Answer, Decide
from ruledsl.knowledge.choosing import Offer
from ruledsl.knowledge.redaction import Redaction
from ruledsl.knowledge.tags import EVERYONE, NOBODY
from ruledsl.telling import faults


class Judge:
    def __init__(self, interpreter: Interpreter, true: Memory, step: Decide, names: Sequence[str]) -> None:
        program, offer = interpreter.program, step.offer
        question = program.questions[step.question]
        self._interpreter, self._names, self._label = interpreter, names, true.label
        # All of the step but its options and its offer, which may be secret.
        self._terms, self._size = (step[:3], step[4:-1]), len(step.options)
        self._redaction = None
        if question.test is None and (not question.ratings or step.forced is not None):
            return
        assert offer
        returns, self._is_blind = true.returns(program, true.stop), offer.is_blind
        self._redaction = Redaction(true.knowledge, step.question, step.seat, returns, step.options, offer.tags)
        if question.test is not None and (question.tests_secrets or not self._redaction.is_complete):
            # The rules themselves make what is allowed turn on a secret. The chance to come is still left out.
            self._memory, self._step = true.clone(), step
            self._memory.generator, self._memory.requests, self._memory.answers = Generator(0), [], {}

    @cached_property
    def _memory(self) -> Memory:
        if self._redaction is None:
            return Memory([], [], [], Generator(0), self._label)
        ledger, tallies = self._redaction.ledger(), [0] * len(self._interpreter.program.tallied)
        return Memory(
            ledger.slots, ledger.lists, ledger.places, Generator(0), self._label, ledger=ledger, tallies=tallies
        )

    @cached_property
    def _step(self) -> Decide:
        before, after = self._terms
        if self._redaction is None:
            return Decide._make((*before, (0,) * self._size, *after, None))
        pairs = self._redaction.options()
        offer = Offer(tuple(tag for _, tag in pairs), self._is_blind, EVERYONE, NOBODY)
        return Decide._make((*before, tuple(value for value, _ in pairs), *after, offer))

    def _explaining(self) -> AbstractContextManager[None]:
        return faults.explaining(self._interpreter.program, self._names)

    def allows(self, answer: Answer) -> bool:
        with self._explaining():
            return self._interpreter.allows(self._memory, self._step, answer)

    def answers(self) -> Iterator[Answer]:
        with self._explaining():
            legal = filter(self._interpreter.asking.tester(self._memory, self._step), requests.candidates(self._step))
            yield from chain([()], filter(None, legal)) if self._step.may_pass else legal

    def answer(self, generator: Generator, strategy: str) -> Answer:
        with self._explaining():
            return policies.answer(self._interpreter, self._memory, self._step, generator, strategy)
