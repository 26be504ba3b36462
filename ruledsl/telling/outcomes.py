"""Draws the ways that a chance event can go, for whoever runs the game."""

from collections.abc import Iterator

from ruledsl import views
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Memory
from ruledsl.engine.steps import Chance, Luck, Outcome
from ruledsl.ir.program import Happening, Program
from ruledsl.telling.wording import Wording
from ruledsl.types import CARD, NUMBER, Type


def listed(interpreter: Interpreter, memory: Memory, step: Chance, words: Wording) -> Iterator[views.Outcome]:
    held = interpreter.positions.held(memory) if step.kind is Luck.SHUFFLE else ()
    items, (_, ways) = _items(memory, step, words), step.listed(words.program.card_designs, held)
    return (views.Outcome(_at(items, places), chance, tuple(places)) for chance, places in ways)


def positions_of(outcome: views.Outcome, memory: Memory, step: Chance, words: Wording) -> tuple[int, ...] | None:
    """None if it is an outcome of some other event."""
    places = outcome._positions
    return places if step.allows(places) and _at(_items(memory, step, words), places) == outcome.values else None


def _at(items: list[views.Value], places: Outcome) -> tuple[views.Value, ...]:
    return tuple(items[place] for place in places)


def _items(memory: Memory, step: Chance, words: Wording) -> list[views.Value]:
    program = words.program
    if step.of_cards:
        return [words.value(CARD, program.card_designs[card] if card >= 0 else None) for card in step.items]
    type = _face_of(program, step.die) if step.kind is Luck.ROLL else program.picks[memory.operands[1]]
    return [words.value(type, item) for item in step.items]


def _face_of(program: Program, die: str) -> Type:
    faces = (line.types[3].leaf for line in program.lines if line.kind is Happening.ROLL)
    return next((face for face in faces if face.die == die), NUMBER)
