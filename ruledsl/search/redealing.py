"""Makes up games that one seat cannot tell from the true one.

It goes back to the trail's anchor, where only cards are hidden, and deals the unseen ones afresh. Then it plays
forward, guessing at hidden rolls and at the other seats' choices, and keeps the game only if the seat would have
witnessed just what it did. So every local and counter is worked out again from the new cards.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import assert_never

from attrs import define, frozen

from ruledsl import limits
from ruledsl.engine import policies
from ruledsl.engine.chance import Generator
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Failure, Memory
from ruledsl.engine.steps import Answer, Chance, Decide, End, Luck, Outcome, Race, Rest, Step
from ruledsl.ir.program import Slot
from ruledsl.knowledge import flow, sight
from ruledsl.knowledge.tags import EVERYONE, derived, in_all, includes
from ruledsl.knowledge.viewpoint import Viewpoint
from ruledsl.search.sightings import Clue, Sighting, Testimony, Witness, testify
from ruledsl.search.trail import Trail

_GUESSES_AT_A_STEP = 12
_STEPS_UNSEEN = 1_000
_SIGHTINGS_AHEAD = 8


@frozen(slots=False)
class Redealer:
    """For a seat, counted from 0, that has a choice to make."""

    interpreter: Interpreter
    _trail: Trail
    seat: int

    @cached_property
    def _witness(self) -> Witness:
        return Witness(Viewpoint(self.interpreter.program, self.seat))

    @cached_property
    def _testimony(self) -> Testimony:
        return testify(self.interpreter, self._trail, self._witness)

    @property
    def has_no_secrets(self) -> bool:
        """Whether every redeal would be the same game."""
        program = self.interpreter.program
        is_sealed = any(question.sealed for question in program.questions)
        return not (self._trail.anchor.knowledge.plan.has_secrets or is_sealed or program.picks_blind)

    @property
    def cost(self) -> int:
        """Roughly how long a redeal takes, in things that have to be told again."""
        return 1 + 2 * len(self._testimony.sightings)

    def redeal(self, generator: Generator, lenient: bool = False) -> Memory | None:
        """One try. The game waits for the same choice, and no other seat's sealed answer is in yet.

        Being lenient lets another seat play the card that it was seen to, even if its new hand would forbid that.
        """
        try:
            return _Retelling(self.interpreter, self._witness, self._testimony, generator, lenient).of(
                self._dealt(generator)
            )
        except Failure:
            return None

    def loose_cards(self, deal: Memory) -> list[set[int]]:
        """A redeal's unseen cards, pool by pool; or none, unless the seat knows all else that still matters."""
        program, ledger, bit = self.interpreter.program, deal.knowledge, 1 << self.seat
        slots, lists = self.interpreter.positions.live_now(deal)
        known = in_all(chain(map(ledger.who.__getitem__, slots), (flow.whole(ledger, number) for number in lists)))
        if len(deal.requests) > 1 or not known & ledger.followers & bit:
            return []
        loose = {card for card, knowers in enumerate(ledger.known) if not knowers & bit} - self._testimony.seen
        offered = deal.requests[0].options if program.questions[deal.requests[0].question].of_cards else ()
        if not loose.isdisjoint((*offered, *self.interpreter.positions.held(deal))):
            return []
        pools: dict[int, set[int]] = {}
        for card in loose:
            pools.setdefault(self._trail.pools[deal.places[card]], set()).add(card)
        return [cards for _, cards in sorted(pools.items())]

    def _dealt(self, generator: Generator) -> Memory:
        program, memory, seen = self.interpreter.program, self._trail.anchor.clone(), self._testimony.seen
        # Each of these says something about what was hidden: how long a search took, or who could act.
        memory.generator.state = memory.waits = memory.decisions = memory.slots[Slot.STEPS] = 0
        memory.slots[Slot.DEADLINE] = limits.STEPS_BETWEEN_DECISIONS
        _forget_old_rules(memory)
        pools: dict[int, list[int]] = {}
        for number, pile in enumerate(program.piles):
            cards = memory.lists[number]
            if (
                sight.is_hand(pile)
                and not includes(sight.of_pile(pile), self.seat)
                and number not in self._testimony.offered
            ):
                # So does the order of another's hand.
                loose = [n for n, card in enumerate(cards) if not includes(memory.knowledge.placed[card], self.seat)]
                in_order = sorted((cards[n] for n in loose), key=lambda c: program.card_designs[c] if c in seen else -1)
                for place, card in zip(loose, in_order, strict=True):
                    cards[place] = card
            pools.setdefault(self._trail.pools_at_anchor[number], []).extend(c for c in cards if c not in seen)
        instead: dict[int, int] = {}
        for cards in pools.values():
            instead.update(zip(cards, _shuffled(self.interpreter, cards, generator), strict=True))
        for table in (memory.places, memory.knowledge.known, memory.knowledge.placed):
            before = table[:]
            for old, new in instead.items():
                table[new] = before[old]
        for first in program.card_rows:
            before = memory.slots[:]
            for old, new in instead.items():
                memory.slots[first + new] = before[first + old]
        for index in (*range(len(program.piles)), *program.card_lists) if instead else ():
            memory.lists[index] = [instead.get(card, card) for card in memory.lists[index]]
        for slot in program.card_slots:
            memory.slots[slot] = instead.get(memory.slots[slot], memory.slots[slot])
        return memory


def _forget_old_rules(memory: Memory) -> None:
    """No rule is under way at the anchor, so the secrets that their lists still hold can matter no more."""
    ledger = memory.knowledge
    ledger.followers = EVERYONE
    for number in range(len(ledger.plan.sights), len(memory.lists)):
        if number not in ledger.plan.counter_lists and flow.whole(ledger, number) != EVERYONE:
            flow.clear(ledger, number, EVERYONE)
            memory.lists[number].clear()


def _shuffled(interpreter: Interpreter, cards: Sequence[int], generator: Generator) -> list[int]:
    """Sorting first leaves no trace of the order that they came in."""
    in_order = sorted(cards, key=interpreter.program.card_designs.__getitem__)
    return [in_order[place] for place in generator.arrangement(len(cards), len(cards))]


@define
class _Retelling:
    interpreter: Interpreter
    witness: Witness
    testimony: Testimony
    generator: Generator
    lenient: bool
    # How many of the sightings, and of the shuffles, have been accounted for.
    told: int = 0
    shuffles: int = 0

    def of(self, start: Memory) -> Memory | None:
        memory: Memory | None = start if self._goes_as_seen(start) else None
        steps_left = _STEPS_UNSEEN + 10 * len(self.testimony.sightings)
        while memory and (steps_left := steps_left - 1):
            own = self._own_answers(memory)
            if None in own.values():
                memory.answers = {number: answer for number, answer in own.items() if answer is not None}
                return memory if self.told == len(self.testimony.sightings) else None
            memory = next(filter(self._goes_as_seen, self._guesses(memory, self.interpreter.step(memory))), None)
        return None

    def _own_answers(self, memory: Memory) -> dict[int, Answer | None]:
        """The seat's open choices were the latest things that it saw."""
        own = [step.number for step in memory.requests if step.seat == self.witness.seat]
        latest = self.testimony.sightings[self.told - len(own) : self.told]
        return {number: sighting.move for number, sighting in zip(own, latest, strict=True)}

    def _goes_as_seen(self, memory: Memory) -> bool:
        """Run to the next step. If the seat would see what it did see next, count that as told."""
        sightings = self.witness.at(memory, step := self.interpreter.step(memory))
        if isinstance(step, End) or sightings != self.testimony.sightings[self.told : self.told + len(sightings)]:
            return False
        self.told += len(sightings)
        return True

    def _ahead(self, clue: Clue) -> Iterator[Sighting]:
        return (s for s in self.testimony.sightings[self.told : self.told + _SIGHTINGS_AHEAD] if s.clue is clue)

    def _guesses(self, memory: Memory, step: Step) -> Iterator[Memory]:
        """Copies of a waiting game, each set going with another guess at what it waited for."""
        outcomes: Iterable[Outcome]
        match step:
            case Decide():
                yield from self._answered(memory)
                if self.lenient and len(memory.requests) == 1 and step.seat != self.witness.seat:
                    yield from self._against_the_rules(memory, step)
                return
            case Chance():
                outcomes = self._outcomes(step)
            case Race():
                outcomes = filter(step.allows, [self.testimony.sightings[self.told - 1].move or ()])
            case Rest():
                outcomes = [()]
            case End():
                outcomes = []
            case _:
                assert_never(step)
        for outcome in outcomes:
            self.interpreter.take(guess := memory.clone(), step, outcome)
            yield guess

    def _against_the_rules(self, memory: Memory, step: Decide) -> Iterator[Memory]:
        program, played = self.interpreter.program, next(self._ahead(Clue.CARDS), None)
        question = program.questions[step.question]
        if played and step.offer and question.of_cards and not question.several:
            hands = sorted({memory.places[card] for card in step.options if card >= 0})
            for card in (c for hand in hands for c in memory.lists[hand] if program.card_designs[c] in played.shown):
                guess, offer = memory.clone(), step.offer._replace(tags=(derived(1 << step.seat),))
                guess.requests[0] = step._replace(options=(card,), twins=(False,), offer=offer)
                self.interpreter.take(guess, guess.requests[0], (0,))
                yield guess

    def _outcomes(self, step: Chance) -> Iterator[Outcome]:
        if step.kind is Luck.PICK:
            yield from ([place] for place in self.generator.arrangement(len(step.items), len(step.items)))
        elif step.kind is Luck.SHUFFLE:
            yield from self._shuffle(list(step.items))
        else:
            for seen in self.testimony.sightings[self.told : self.told + 1]:
                if seen.clue is Clue.ROLL and {*seen.shown} <= {*step.items} and len(seen.shown) == step.count:
                    yield [step.items.index(face) for face in seen.shown]
            yield from (step.sample(self.generator) for _ in range(_GUESSES_AT_A_STEP))

    def _shuffle(self, cards: list[int]) -> Iterator[list[int]]:
        if self.shuffles == len(self.testimony.shuffles):
            return
        seen_later = self.testimony.shuffles[self.shuffles]
        fixed = {place: card for place, card in seen_later.items() if card in cards and place < len(cards)}
        self.shuffles += 1
        for _ in range(_GUESSES_AT_A_STEP):
            rest = _shuffled(self.interpreter, [card for card in cards if card not in fixed.values()], self.generator)
            yield [cards.index(fixed[place] if place in fixed else rest.pop()) for place in range(len(cards))]

    def _answered(self, memory: Memory) -> Iterator[Memory]:
        own, asked = self._own_answers(memory), dict(enumerate(memory.requests))
        if any(answer and not self.interpreter.allows(memory, asked[n], answer) for n, answer in own.items()):
            return
        is_open = any(index not in own and request.forced is None for index, request in asked.items())
        # A clue may mislead without that showing until later, so now and then it is not tried first.
        first_attempt = int(self.generator.below(8) == 0)
        for attempt in range(first_attempt, first_attempt + (_GUESSES_AT_A_STEP if is_open else 1)):
            guess = memory.clone()
            for number, step in asked.items():
                self.interpreter.take(
                    guess, step, own[number] or () if number in own else self._answer(memory, step, attempt)
                )
            yield guess

    def _answer(self, memory: Memory, request: Decide, attempt: int) -> Answer:
        """In turn: what the next sightings suggest, anything, a pass, and anything."""
        if request.forced is None and attempt % 4 == 0:
            clue = next(
                (pick for pick in self._clues(memory, request) if self.interpreter.allows(memory, request, pick)), ()
            )
            if clue:
                return clue
        if request.may_pass and attempt % 4 == 2:
            return ()
        return policies.answer(self.interpreter, memory, request, self.generator)

    def _clues(self, memory: Memory, request: Decide) -> Iterator[Answer]:
        program = self.interpreter.program
        are_cards = program.questions[request.question].of_cards
        looks = [program.card_designs[option] if are_cards else option for option in request.options]
        for sighting in self._ahead(Clue.CARDS if are_cards else Clue.CHOICE):
            wanted = Counter(sighting.shown if sighting.chooser in (None, request.seat) else ())
            pick: list[int] = []
            for position, look in enumerate(looks):
                if wanted[look] > 0 and len(pick) < request.most:
                    wanted[look] -= 1
                    pick.append(position)
            if pick:
                yield tuple(pick)
