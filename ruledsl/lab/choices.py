"""What each kind of bot was offered at each choice, and what it took."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from attrs import define, field

from ruledsl.ir.counts import NUMBER_BANDS, Entry
from ruledsl.ir.program import Program, Question
from ruledsl.lab import wording
from ruledsl.lab.document import Block, Heading, Paragraph, Table
from ruledsl.lab.totals import Totals
from ruledsl.lab.trial import Trial
from ruledsl.telling.wording import Wording
from ruledsl.types import Kind

_HOW_TO_READ = (
    "Offered is the share of a bot's choices in which an answer was among the options, and taken is the share of those "
    "in which it was picked. Forced choices count, and races do not."
)


@define
class Habits:
    """One kind of bot at one choice. Each answer is known by its words."""

    asked: int = 0
    offered: Counter[str] = field(factory=Counter)
    taken: Counter[str] = field(factory=Counter)


@define
class Choice:
    question: Question
    by_kind: dict[str, Habits]
    # Those that were ever offered, by their entries.
    answers: dict[str, int] = field(factory=dict)

    @property
    def is_of_cards(self) -> bool:
        return bool(self.question.item and self.question.item.kind in (Kind.CARD, Kind.CARD_NAME))

    def in_order(self) -> list[str]:
        """Cards from the most to the least wanted, and anything else as the game has it. A pass comes last."""

        def place(answer: str) -> tuple[bool, float]:
            habits, entry = self.by_kind.values(), self.answers[answer]
            wanted = sum(each.taken[answer] for each in habits) / sum(each.offered[answer] for each in habits)
            return entry < Entry.FIRST_VALUE, -wanted if self.is_of_cards else entry

        return sorted(self.answers, key=lambda answer: (place(answer), self.answers[answer]))


def of_run(trial: Trial, totals: Totals) -> list[Choice]:
    """A rule that is used with several types has a question for each, and those are one choice here."""
    program, counts, found = trial.program, iter(totals.answers), dict[str, Choice]()
    for number, answers in program.answers.items():
        question, words = program.questions[number], partial(_words, program, program.questions[number])
        blank = Choice(question, {sitter.kind: Habits() for sitter in trial.lineup})
        choice = found.setdefault(question.span.place + question.name, blank)
        for sitter in trial.lineup:
            offered, taken = ([next(counts, 0) for _ in range(answers.width)] for _ in range(2))
            habits = choice.by_kind[sitter.kind]
            habits.asked += offered[Entry.ASKED]
            for entry in (entry for entry in range(Entry.PASS, answers.width) if offered[entry]):
                choice.answers.setdefault(answer := words(entry), entry)
                habits.offered[answer] += offered[entry]
                habits.taken[answer] += taken[entry]
    return sorted(found.values(), key=lambda choice: (choice.question.span.source.name, choice.question.span.line))


def _words(program: Program, question: Question, entry: int) -> str:
    if entry == Entry.PASS or not question.item:
        return f"({question.pass_label or 'pass'})"
    seats = tuple(f"Seat {seat + 1}" for seat in range(program.seats))
    say, value = partial(Wording(program, seats, None).one, question.item), entry - Entry.FIRST_VALUE
    if question.item.kind is not Kind.NUMBER:
        return say(value)
    low, *following = NUMBER_BANDS[value : value + 2]
    if not following:
        return f"{say(low)} or more"
    return say(low) if following == [low + 1] else f"{say(low)} to {say(following[0] - 1)}"


def json(choices: list[Choice]) -> list[dict[str, Any]]:
    return [
        {
            "name": choice.question.name,
            "at": choice.question.span.place,
            "bot": kind,
            "asked": habits.asked,
            "answers": [
                {"answer": answer, "offered": habits.offered[answer], "taken": habits.taken[answer]}
                for answer in choice.in_order()
                if habits.offered[answer]
            ],
        }
        for choice in choices
        for kind, habits in choice.by_kind.items()
    ]


def blocks(choices: list[Choice], totals: Totals) -> Iterator[Block]:
    yield Heading("Choices")
    yield Paragraph(_HOW_TO_READ if choices else "This game has no choices.")
    for choice in choices:
        question, asked = choice.question, sum(habits.asked for habits in choice.by_kind.values())
        prompt = "[...]".join(question.prompt.text)
        often = f"{wording.often(asked / totals.finished)} times a game" if asked else "never asked"
        yield Heading(f"{question.name}{f' ({prompt})' if prompt else ''}, line {question.span.line}: {often}")
        if asked:
            yield _table(choice)


def _table(choice: Choice) -> Table:
    kinds = {kind: habits for kind, habits in choice.by_kind.items() if habits.asked}

    def cells(habits: Habits, answer: str) -> tuple[str, str]:
        offered = habits.offered[answer]
        taken = wording.percent(habits.taken[answer] / offered) if offered else ""
        return wording.percent(offered / habits.asked), taken

    rows = tuple((a, *(cell for habits in kinds.values() for cell in cells(habits, a))) for a in choice.in_order())
    return Table(("Answer", *(header for kind in kinds for header in (f"Offered to {kind}", "Taken"))), rows)
