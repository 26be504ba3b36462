"""Opens a choice, tries answers to it, and takes them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import field, frozen

from ruledsl import limits
from ruledsl.engine import requests
from ruledsl.engine.memo import Memo
from ruledsl.engine.memory import RUNNING, Failure, Memory
from ruledsl.engine.steps import Answer, Decide
from ruledsl.ir.instructions import Label
from ruledsl.ir.program import Fault, Program, Question, Slot
from ruledsl.knowledge import choosing, hearing
from ruledsl.knowledge.choosing import Offer
from ruledsl.knowledge.events import Fact, Noted
from ruledsl.knowledge.hearing import Tagged
from ruledsl.knowledge.ledger import Ledger
from ruledsl.knowledge.tags import EVERYONE, Secret, Tag, Telling
from ruledsl.types import PLAYER

# Runs a memory on until it waits.
Run = Callable[[Memory], object]


@frozen
class Asking:
    program: Program
    # Ratings are run as the game is, so that their looking can be judged. A test need only be quick.
    _run_rating: Run
    _run_test: Run
    # With no secrets, a choice is put and told of just as it was the last time.
    _asked: Memo[Decide] = field(factory=Memo, init=False)
    _told: Memo[tuple[list[Tag], Tag, Noted]] = field(factory=Memo, init=False)

    def ask(self, memory: Memory, number: int, seat: int, source: int, least: int, most: int, may_pass: int) -> None:
        question, items, asked = self.program.questions[number], memory.lists[source], memory.requests
        options, twins = requests.arrange(self.program, memory, question, seat, items)
        asked.append(self._request(memory, question, number, seat, options, twins, least, most, may_pass))
        memory.slots[Slot.STEPS] += len(items)

    def ask_watched(
        self,
        memory: Memory,
        number: int,
        chooser: Tagged,
        source: Tagged,
        terms: tuple[int, int, int],
        prompt: Sequence[Tagged],
        details: int | None,
    ) -> None:
        items = memory.lists[source[0]]
        if number in memory.knowledge.plan.plain_questions:
            key = (number, len(memory.requests), chooser, terms, prompt, *items)
            request = self._asked.get(key) or self._asked.keep(
                key, self._offered(memory, number, chooser, source, terms, prompt, details)
            )
        else:
            request = self._offered(memory, number, chooser, source, terms, prompt, details)
        memory.requests.append(request)
        memory.slots[Slot.STEPS] += len(items)

    def _offered(
        self,
        memory: Memory,
        number: int,
        chooser: Tagged,
        source: Tagged,
        terms: tuple[int, int, int],
        prompt: Sequence[Tagged],
        details: int | None,
    ) -> Decide:
        question, items, ledger = self.program.questions[number], memory.lists[source[0]], memory.knowledge
        seat, whose = chooser
        tags, is_blind, known_chooser, known_empty, _, _ = choosing.offer(ledger, question, seat, whose, *source)
        places: Sequence[int] = range(len(items))
        if is_blind or question.distinct:
            options, twins = tuple(items), (False,) * len(items)
        else:
            options, twins = requests.arrange(self.program, memory, question, seat, items)
            places = list(map(dict(zip(reversed(items), reversed(places), strict=True)).__getitem__, options))
            tags = tuple(map(tags.__getitem__, places))
        beside = None
        if details is not None:
            numbers, marks = memory.lists[details], ledger.tags_of(details)
            beside = Fact(tuple(numbers[place] for place in places), tuple(int(marks[place]) for place in places))
        if prompt and isinstance(whose, Secret):
            # Whoever is asked knows that they are the one, wherever the question speaks of them.
            prompt = [(value, Telling([(whose, 1 << seat)]).on(tag)) for value, tag in prompt]
        said = hearing.facts(ledger, question.prompt, prompt) if prompt else ()
        offer = _new(Offer, (tags, is_blind, known_chooser, known_empty, said, beside))
        request = self._request(memory, question, number, seat, options, twins, *terms)
        return _new(Decide, (*request[:-1], offer))

    def _request(
        self,
        memory: Memory,
        question: Question,
        number: int,
        seat: int,
        options: tuple[int, ...],
        twins: tuple[bool, ...],
        least: int,
        most: int,
        may_pass: int,
    ) -> Decide:
        index = len(memory.requests)
        if question.several:
            sizes = max(least, 0), min(most, len(options))
            return self._searched(memory, Decide(number, index, seat, options, twins, *sizes, bool(may_pass), None))
        if options:
            forced = (0,) if len(options) + may_pass == 1 else None
            return _new(Decide, (number, index, seat, options, twins, 1, 1, bool(may_pass), forced, None))
        request = Decide(number, index, seat, (), (), 1, 0, True, ())
        if not question.optional:
            raise self.nothing_to_choose(memory, request)
        return request

    def _searched(self, memory: Memory, request: Decide) -> Decide:
        """Find out whether a choice of several has no legal answer, just one, or more."""
        allows, optional = self.tester(memory, request), self.program.questions[request.question].optional
        answers = requests.first_answers(request, allows)
        if not answers and optional and not request.may_pass and requests.first_legal(request, allows) is None:
            request, answers = request._replace(may_pass=True), None if answers is None else [()]
        if answers == []:
            raise self.nothing_to_choose(memory, request)
        return request._replace(forced=answers[0]) if answers and len(answers) == 1 else request

    def nothing_to_choose(self, memory: Memory, request: Decide) -> Failure:
        question = self.program.questions[request.question]
        cause = "there is nothing to choose from"
        if request.options:
            cause = "no allowed pick can be found" if question.test is not None else "there are too few to choose from"
        hint = "End the line with a colon, put what uses the answer under it, and then `otherwise: do nothing`."
        if not request.options and not question.several:
            hint = f"Ask first, with this and what uses its answer under it: `if any({question.source}):`."
        if not request.options and question.sealed and not question.secret:
            hint = "Leave out those who have nothing, as in `together for giver in players where any(hand):`."
        message = (PLAYER, f" must choose `{question.name}`, but {cause}.")
        return Failure(Fault(question.span, question.routine, message, hint), (Fact.of(request.seat),), memory)

    # Trying answers

    def allows(self, memory: Memory, request: Decide, answer: Answer) -> bool:
        if not answer and request.may_pass:
            return True
        if not requests.is_well_formed(request, answer):
            return False
        is_free = self.program.questions[request.question].test is None
        return is_free or self.tester(memory, request)(requests.tidy(request, answer))

    def tester(self, memory: Memory, request: Decide) -> requests.Test:
        """Whether a well-formed pick meets the choice's condition."""
        question = self.program.questions[request.question]
        if question.test is None:
            return _always
        scratch = memory.clone(watched=False)
        value_of = _aside(self._run_test, scratch, question, request.seat, question.test, request.options, ())
        return lambda pick: bool(value_of(pick))

    def rater(
        self, memory: Memory, question: Question, seat: int, strategy: str, options: Sequence[int], tags: Sequence[Tag]
    ) -> Callable[[Answer], int]:
        scratch = memory.clone()
        scratch.slots[Slot.RATER] = scratch.slots[Slot.PLAYER] = seat
        if scratch.ledger:
            scratch.ledger.who[Slot.PLAYER] = EVERYONE
        return _aside(self._run_rating, scratch, question, seat, question.ratings[strategy], options, tags)

    # Taking them

    def hand_over(self, memory: Memory, picked: int, counts: int) -> None:
        """Every answer is in."""
        items, numbers = memory.lists[picked], memory.lists[counts]
        items.clear()
        numbers.clear()
        for request in memory.requests:
            answer = memory.answers[request.number]
            for position in answer:
                items.append(request.options[position])
            numbers.append(len(answer))
            memory.decisions += request.forced is None

    def tell_answers(self, memory: Memory, picked: int, counts: int) -> list[Noted]:
        ledger, events = memory.knowledge, []
        ledger.marks[picked], ledger.marks[counts] = [], []
        for request in memory.requests:
            answer = memory.answers[request.number]
            if request.question in ledger.plan.plain_questions:
                key = request, answer
                tags, count, event = self._told.get(key) or self._told.keep(key, self._heard(ledger, request, answer))
            else:
                tags, count, event = self._heard(ledger, request, answer)
            ledger.marks[picked] += tags
            ledger.marks[counts].append(count)
            events.append(event)
        return events

    def _heard(self, ledger: Ledger, request: Decide, answer: Answer) -> tuple[list[Tag], Tag, Noted]:
        assert request.offer
        question, is_forced = self.program.questions[request.question], request.forced is not None
        return choosing.answer(ledger, question, request.seat, request.offer, request.options, answer, is_forced)


def _aside(
    run: Run, scratch: Memory, question: Question, seat: int, start: Label, options: Sequence[int], tags: Sequence[Tag]
) -> Callable[[Answer], int]:
    """Run a question's test or rating on possible answers, in a copy of the game."""
    slots, ledger, subject = scratch.slots, scratch.ledger, question.subject
    if question.seat_slot is not None:
        slots[question.seat_slot] = seat
        if ledger:
            ledger.who[question.seat_slot] = EVERYONE
    # One allowance covers a whole search, so a costly condition cannot hang the game.
    slots[Slot.DEADLINE] = slots[Slot.STEPS] + limits.STEPS_IN_A_SEARCH

    def value_of(pick: Answer) -> int:
        if subject is not None and question.several:
            scratch.lists[subject][:] = [options[position] for position in pick]
            if ledger:
                ledger.marks[subject], ledger.lengths[subject] = [tags[position] for position in pick], EVERYONE
        elif subject is not None:
            slots[subject] = options[pick[0]]
            if ledger:
                ledger.who[subject] = tags[pick[0]]
        scratch.label, scratch.stop = start, RUNNING
        run(scratch)
        return scratch.operands[0]

    return value_of


def _always(_pick: Answer) -> bool:
    return True


# What every choice needs is made without the slow constructor of a named tuple.
_new = tuple.__new__
