"""Draws the choice or the race that is before one seat."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import count, repeat

from attrs import evolve

from ruledsl import views
from ruledsl.engine.memo import Memo
from ruledsl.engine.steps import Decide, Race
from ruledsl.english import capitalised, spaced
from ruledsl.ir.program import Slot
from ruledsl.knowledge import sight
from ruledsl.knowledge.ledger import Ledger
from ruledsl.knowledge.viewpoint import Glimpse, Known, Viewpoint
from ruledsl.telling import counters
from ruledsl.telling.wording import REMEMBERED, Wording, plain
from ruledsl.types import NUMBER, UNKNOWN, Kind, Type

# A choice's options, and its decision but for a judge.
Drawn = tuple[tuple[views.Option, ...], Callable[[views.Judge], views.Decision]]


class Choices:
    def __init__(self, viewpoint: Viewpoint, words: Wording) -> None:
        self._viewpoint, self._words, self._program = viewpoint, words, words.program
        self._plain = Memo[Drawn]()
        self._option, self._heading = (
            lru_cache(REMEMBERED)(self._draw_option),
            lru_cache(REMEMBERED)(self._draw_heading),
        )

    def _offered(self, ledger: Ledger, step: Decide) -> tuple[views.Option, ...]:
        question, offer = self._program.questions[step.question], step.offer
        assert offer
        glimpses = self._viewpoint.options(ledger, question.item or NUMBER, step.options, offer.tags)
        options = self._options(ledger, step.question, glimpses)
        if not (question.detail and offer.details):
            return options
        numbers = self._viewpoint.value(question.detail, offer.details) or ()
        figures = ("" if number is None else self._words.one(question.detail, number) for number in numbers)
        return tuple(
            evolve(option, detail=figure, showing=figure) if figure else option
            for option, figure in zip(options, figures, strict=True)
        )

    def _options(self, ledger: Ledger, question: int, glimpses: Sequence[Glimpse]) -> tuple[views.Option, ...]:
        if (self._program.questions[question].item or NUMBER).kind is Kind.PILE:
            tops = [self._top(ledger, each.value) for each in glimpses]
            return tuple(map(self._option, repeat(question), count(), glimpses, repeat(False), tops))
        are_apart = len({each.pile for each in glimpses} - {None}) > 1
        return tuple(map(self._option, repeat(question), count(), glimpses, repeat(are_apart)))

    def _top(self, ledger: Ledger, pile: int | None) -> str:
        seen = [] if pile is None or pile < 0 else self._viewpoint.in_sight(ledger, pile)
        return self._words.face(seen[-1]).name if seen else ""

    def _draw_option(
        self, question: int, position: int, glimpse: Glimpse, are_apart: bool, top: str = ""
    ) -> views.Option:
        """Options `are_apart` if they are cards in several piles. One that is a pile has its `top` card's name."""
        words, type = self._words, self._program.questions[question].item or NUMBER
        value, pile, is_in_sight = glimpse[:3]
        detail = f"in {words.pile(pile)}" if are_apart and value is not None and pile is not None else top
        if type.kind is Kind.PILE and value is not None and value >= 0:
            pile, is_in_sight = value, True
        marks = (mark.on_a_card for mark in counters.marks(words, glimpse))
        numbered = f"card {glimpse.place}" if glimpse.place and value is not None else ""
        return views.Option(
            position,
            counters.label(words, type, glimpse),
            words.value(type, value),
            detail=", ".join(filter(None, (f"{numbered} {detail}".strip(), *marks))),
            place=words.place(pile) if (is_in_sight or glimpse.place) and pile is not None else None,
            is_die_face=bool(type.die) and type.kind is not Kind.DIE,
            spot=glimpse.place,
            order=self._order(type, glimpse),
        )

    def _order(self, type: Type, glimpse: Glimpse) -> int:
        if type.kind is not Kind.CARD or glimpse.value is None or glimpse.pile is None:
            return 0
        pile = self._program.piles[glimpse.pile]
        return pile.order[glimpse.value] if pile.order else glimpse.value * (pile.keeps_places and sight.is_hand(pile))

    def drawn(self, ledger: Ledger, step: Decide) -> Drawn:
        if step.question not in ledger.plan.plain_questions:
            return self._draw(ledger, step)
        return self._plain.get(step) or self._plain.keep(step, self._draw(ledger, step))

    def _draw(self, ledger: Ledger, step: Decide) -> Drawn:
        question, options = self._program.questions[step.question], self._offered(ledger, step)
        facts = step.offer.prompt if step.offer else ()
        prompt, kind = self._heading(step.question, facts and self._viewpoint.values(question.prompt.types, facts))
        forced = None if step.forced is None else tuple(map(options.__getitem__, step.forced))
        terms = question.several, step.least, step.most, step.may_pass, question.pass_label or "pass", question.sealed
        return options, partial(views.Decision, step.seat + 1, question.name, prompt, kind, options, *terms, forced)

    def _draw_heading(self, number: int, said: tuple[Known, ...]) -> tuple[str, str]:
        """A question's prompt, and the kind of thing that it asks for."""
        question = self._program.questions[number]
        prompt = plain(self._words.filled(question.prompt.text, question.prompt.types, said))
        return prompt or f"{capitalised(spaced(question.name))}?", (question.item or UNKNOWN).kind.value

    def race(self, ledger: Ledger, step: Race) -> views.Race:
        question, viewpoint = self._program.questions[step.question], self._viewpoint
        (cry,), item = question.prompt.text, question.item
        prizes = self._options(ledger, step.question, viewpoint.items(ledger, item, step.lists[1])) if item else ()
        entries = [] if viewpoint.seat is None else step.entries(viewpoint.seat)
        own = tuple(prizes[step.prize_of(entry)] if item else views.Option(0, cry, None) for entry in entries)
        entrants = tuple(seat + 1 for seat in viewpoint.entrants(ledger, step.lists[0]))
        next_turn = self._next_turn(ledger.slots)
        return views.Race(cry, entrants, prizes, own, question.has_places, question.is_by_invitation, next_turn)

    def _next_turn(self, slots: Sequence[int]) -> int | None:
        program = self._program
        named, way = slots[Slot.NEXT_PLAYER], slots[Slot.DIRECTION]
        first = named if named >= 0 else slots[Slot.TURN_OWNER] + way
        seats = ((first + way * places) % program.seats for places in range(program.seats))
        return next((seat + 1 for seat in seats if not slots[program.eliminated + seat]), None)
