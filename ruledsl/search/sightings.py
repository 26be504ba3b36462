"""What one seat has witnessed since the trail's anchor, in a form that two games can be compared by."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby

from attrs import define, evolve, field, frozen

from ruledsl.engine import requests
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Memory
from ruledsl.engine.steps import Chance, Decide, Luck, Race, Step
from ruledsl.ir.program import Happening
from ruledsl.knowledge.viewpoint import Heard, SeenMove, Viewpoint
from ruledsl.search.trail import Trail
from ruledsl.types import NUMBER, Kind


class Clue(Enum):
    """What a sighting may help to guess."""

    CARDS = auto()
    ROLL = auto()
    CHOICE = auto()
    NOTHING = auto()


@frozen
class Sighting:
    clue: Clue
    look: object
    # The designs that it shows, the faces rolled, or the things chosen and by whom.
    shown: tuple[int, ...] = field(default=(), eq=False)
    chooser: int | None = field(default=None, eq=False)
    # The seat's own answer, if it has given one; or the arrivals in a race.
    move: tuple[int, ...] | None = field(default=None, eq=False)


@frozen
class Witness:
    viewpoint: Viewpoint

    @property
    def seat(self) -> int | None:
        return self.viewpoint.seat

    def events(self, memory: Memory) -> Iterator[Sighting]:
        episodes = self.viewpoint.episodes(memory.events)
        seen = (sighting for each in episodes for sighting, _ in self.viewpoint.sightings(each, compared=False))
        for are_moves, run in groupby(seen, lambda sighting: isinstance(sighting, SeenMove)):
            group = list(run)
            if are_moves:
                yield _moves([each for each in group if isinstance(each, SeenMove)])
            yield from (_heard(each) for each in group if isinstance(each, Heard))

    def choice(self, memory: Memory, step: Decide) -> Sighting:
        viewpoint, offer = self.viewpoint, step.offer
        assert offer
        question = viewpoint.program.questions[step.question]
        prompt = viewpoint.values(question.prompt.types, offer.prompt)
        details = offer.details and viewpoint.value(NUMBER, offer.details)
        terms = (step.least, step.most, step.may_pass, step.forced)
        options = viewpoint.options(memory.knowledge, question.item or NUMBER, step.options, offer.tags)
        return Sighting(Clue.NOTHING, (question.name, question.prompt, prompt, options, details, terms))

    def race(self, memory: Memory, step: Race) -> Sighting:
        viewpoint, ledger = self.viewpoint, memory.knowledge
        item = viewpoint.program.questions[step.question].item
        prizes = item and viewpoint.items(ledger, item, step.lists[1])
        own = [step.prize_of(entry) for entry in step.entries(self.seat or 0)]
        return Sighting(Clue.NOTHING, (viewpoint.entrants(ledger, step.lists[0]), prizes, own))

    def at(self, memory: Memory, step: Step) -> list[Sighting]:
        """The latest events, and then what the seat is asked. The rest of some sealed choices bring nothing new."""
        own = [self.choice(memory, each) for each in memory.requests if each.seat == self.seat and not memory.answers]
        return [*self.events(memory), *own, *([self.race(memory, step)] if isinstance(step, Race) else [])]


def _moves(moves: Sequence[SeenMove]) -> Sighting:
    seen = sorted((-1 if design is None else design, *move[3:6]) for move in moves for design in move.cards)
    return Sighting(Clue.CARDS, seen, tuple(design for design, *_ in seen if design >= 0))


def _heard(heard: Heard) -> Sighting:
    line, values = heard
    # Which line of the rules it came from is more than the seat is told.
    look = (line.kind, line.text, line.holdings, values)
    known = [tuple(item for item in value or () if item is not None) for value in values]
    if line.kind is Happening.ROLL and known[3]:
        return Sighting(Clue.ROLL, look, known[3])
    if line.kind is Happening.CHOICE and (line.types[1].item or NUMBER).kind is not Kind.CARD:
        return Sighting(Clue.CHOICE, look, known[1], chooser=next(iter(known[0]), None))
    cards = [d for type, ds in zip(line.types, known, strict=True) if (type.item or type).kind is Kind.CARD for d in ds]
    return Sighting(Clue.CARDS if cards else Clue.NOTHING, look, tuple(cards))


@define
class Testimony:
    """All that a redeal may use of the true game, besides what was public at the anchor."""

    sightings: list[Sighting] = field(factory=list)
    # The cards that the seat has seen since the anchor. A redeal leaves these alone.
    seen: set[int] = field(factory=set)
    # For each shuffle, where it put the cards that the seat saw afterwards.
    shuffles: list[dict[int, int]] = field(factory=list)
    # The piles whose cards were offered to the seat, which may have picked one by its place.
    offered: set[int] = field(factory=set)


def testify(interpreter: Interpreter, trail: Trail, witness: Witness) -> Testimony:
    """Go over the true game again, up to the choice that the seat now has to make."""
    memory, viewpoint, testimony = trail.anchor.clone(), witness.viewpoint, Testimony()
    testimony.seen = viewpoint.cards_found(memory.knowledge, ())
    orders: list[list[int]] = []
    # Where each of the seat's open choices is among the sightings.
    asked: dict[int, int] = {}
    for taken in (*trail.taken, None):
        step, sightings = interpreter.step(memory), testimony.sightings
        sightings += witness.at(memory, step)
        found = viewpoint.cards_found(memory.knowledge, memory.events)
        testimony.seen |= found | viewpoint.cards_named(memory.events)
        for order, fixed in zip(orders, testimony.shuffles, strict=True):
            fixed.update((place, card) for place, card in enumerate(order) if card in found)
        if isinstance(step, Decide) and not memory.answers:
            own = [each for each in memory.requests if each.seat == witness.seat]
            asked = {each.number: len(sightings) - len(own) + index for index, each in enumerate(own)}
            of_cards = (each for each in own if interpreter.program.questions[each.question].of_cards)
            testimony.offered |= {memory.places[card] for each in of_cards for card in each.options if card >= 0}
        if taken is None:
            break
        outcome, number = taken
        if isinstance(step, Decide):
            step = memory.requests[number]
            if step.number in asked:
                sightings[asked[step.number]] = evolve(sightings[asked[step.number]], move=requests.tidy(step, outcome))
        elif isinstance(step, Race):
            sightings[-1] = evolve(sightings[-1], move=outcome)
        elif isinstance(step, Chance) and step.kind is Luck.SHUFFLE:
            orders.append([step.items[place] for place in outcome])
            testimony.shuffles.append({})
        memory.events = []
        interpreter.take(memory, step, outcome)
    return testimony
