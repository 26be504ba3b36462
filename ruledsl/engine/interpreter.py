"""Runs a program up to its next step, and takes the chance outcome, answer or arrivals that it waits for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import assert_never

from ruledsl.engine import piles, requests
from ruledsl.engine.asking import Asking
from ruledsl.engine.memo import Memo
from ruledsl.engine.memory import RUNNING, Failure, Memory, Unsure
from ruledsl.engine.positions import Positions
from ruledsl.engine.steps import Chance, Decide, End, Luck, Outcome, Race, Rest, Step
from ruledsl.engine.translation import Translation
from ruledsl.ir import instructions as ir
from ruledsl.ir.program import Program, Slot
from ruledsl.knowledge import flow, hearing, shadow
from ruledsl.knowledge.events import Event, Fact
from ruledsl.knowledge.hearing import Tagged
from ruledsl.knowledge.ledger import Ledger, Plan
from ruledsl.knowledge.tags import EVERYONE, Tag
from ruledsl.types import Kind, Type


class Interpreter:
    """One that `pauses` stops at every chance event and rest. One that is `watched` also keeps a ledger, and tells."""

    def __init__(self, program: Program, watched: bool, pauses: bool = False) -> None:
        self.program, self.watched, self.pauses = program, watched, pauses or watched
        self.plan = Plan(program) if watched else None
        self._exits = [block.exit for block in program.blocks]
        exits = enumerate(self._exits)
        self._rests = {label: Rest(exit.moment, exit.then) for label, exit in exits if isinstance(exit, ir.Rest)}
        # With no secrets, the same values always make the same event.
        self._noted = Memo[Event]()
        self.quick = Interpreter(program, watched=False) if watched else self
        self.asking = Asking(program, self.run, self.quick.run)
        helpers: dict[str, object] = {
            "remove": _remove,
            "sort": _sort,
            "move": self._move if watched else piles.move,
            "move_all": self._move_all if watched else piles.move_all,
            "gather": partial(piles.gather, program),
            "fail": self._fail,
            "unsure": _unsure,
            "ask": self.asking.ask_watched if watched else self.asking.ask,
            "note": self._note,
            "roll": self._roll,
            "shuffle": _shuffle,
            "pick": _pick,
        }
        self._functions = Translation(program, self.plan, self.pauses, helpers | shadow.HELPERS)

    def __reduce__(self) -> tuple[type[Interpreter], tuple[Program, bool, bool]]:
        """Its functions cannot be pickled, but can be made again, so a whole state can be saved."""
        return type(self), (self.program, self.watched, self.pauses)

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.program)

    def start(self, chance: int) -> Memory:
        memory = Memory.start(self.program, chance)
        if self.plan:
            memory.ledger = Ledger.start(self.plan, memory.slots, memory.lists, memory.places)
        return memory

    def run(self, memory: Memory) -> ir.Exit:
        """Go on to the next exit that waits. A game is played by `step`, and only an example's script needs this."""
        if memory.stop == RUNNING:
            functions, slots, lists, label = self._functions, memory.slots, memory.lists, memory.label
            while label >= 0:
                label = functions[label](memory, slots, lists)
            memory.stop = ~label
        return self._exits[memory.stop]

    def step(self, memory: Memory) -> Step:
        """What the game waits for, once it has been run that far. Of sealed choices, it is the first that is open."""
        while type(exit := self.run(memory)) is ir.Wait:
            if memory.requests:
                return memory.undecided[0] if memory.answers else memory.requests[0]
            self._end_wait(memory)
        operands, lists = memory.operands, memory.lists
        match exit:
            case ir.Rest():
                return self._rests[memory.stop]
            case ir.Roll():
                name, faces = self.program.dice[exit.die]
                return Chance(Luck.ROLL, faces, operands[1], name)
            case ir.Shuffle():
                return Chance(Luck.SHUFFLE, lists[operands[0]][:], len(lists[operands[0]]), of_cards=True)
            case ir.Pick():
                return Chance(Luck.PICK, lists[operands[0]][:], 1, of_cards=exit.of_cards, unseen=exit.unseen)
            case ir.Race():
                entrants, prizes, standings, _ = operands
                return Race(
                    exit.question, lists[entrants][:], lists[prizes][:], lists[standings][:], (entrants, prizes)
                )
            case ir.Halt():
                return End(operands[0])
        raise AssertionError(f"A game does not wait at {exit}.")

    def allows(self, memory: Memory, step: Step, outcome: Outcome) -> bool:
        match step:
            case Decide():
                return self.asking.allows(memory, step, tuple(outcome))
            case Chance() | Race():
                return step.allows(outcome)
            case Rest():
                return not outcome
            case End():
                return False
        assert_never(step)

    def take(self, memory: Memory, step: Step, outcome: Outcome) -> None:
        """Give a step an outcome that it allows. Nothing comes of a sealed answer until the last one is in."""
        operands = memory.operands
        match step:
            case Decide():
                memory.answers[step.number] = requests.tidy(step, outcome)
                if len(memory.answers) == len(memory.requests):
                    self.asking.hand_over(memory, *operands)
                    for event in self.asking.tell_answers(memory, *operands) if self.watched else ():
                        self.tell(memory, event)
                    self._end_wait(memory)
                return
            case Rest():
                if memory.ledger and step.moment is not ir.Moment.JUNCTION:
                    flow.rest(memory.ledger)
            case Race():
                memory.lists[operands[3]][:] = outcome
                self._end_wait(memory)
                return
            case Chance(kind=Luck.ROLL):
                memory.lists[operands[2]][:] = [step.items[position] for position in outcome]
            case Chance(kind=Luck.PICK):
                memory.slots[operands[1]] = step.items[outcome[0]]
            case Chance():
                piles.shuffle(memory, operands[0], outcome)
            case End():
                raise ValueError("The game is over.")
            case _:
                assert_never(step)
        self._go_on(memory)

    def take_one(self, memory: Memory, step: Decide, position: int) -> None:
        """A quicker `take`, for the only open choice of an unwatched game. A position past the options is a pass."""
        picked, counts = memory.operands
        memory.lists[picked][:] = chosen = step.options[position : position + 1]
        memory.lists[counts][:] = (len(chosen),)
        memory.decisions += step.forced is None
        memory.requests.clear()
        memory.waits += 1
        self._go_on(memory)

    def _end_wait(self, memory: Memory) -> None:
        memory.requests, memory.answers = [], {}
        memory.waits += 1
        self._go_on(memory)

    def _go_on(self, memory: Memory) -> None:
        memory.label, memory.stop = self._functions.after_pause[memory.stop], RUNNING

    # What the instructions call

    def _roll(self, memory: Memory, die: int, count: int, into: int) -> None:
        faces, below = self.program.dice[die][1], memory.generator.below
        sides = len(faces)
        memory.lists[into][:] = (faces[below(sides)],) if count == 1 else [faces[below(sides)] for _ in range(count)]

    def tell(self, memory: Memory, event: Event) -> None:
        memory.events.append(event._replace(is_quiet=True) if memory.slots[Slot.QUIET] else event)

    def _move(self, memory: Memory, card: int, tag: Tag, target: int, under: bool, statement: int | None) -> None:
        self.tell(memory, piles.move_watched(memory, (card,), (tag,), target, under, statement))

    def _move_all(self, memory: Memory, number: int, target: int, under: bool, statement: int | None) -> None:
        for event in piles.move_all_watched(memory, number, target, under, statement):
            self.tell(memory, event)

    def _note(self, memory: Memory, line: int, values: Sequence[Tagged]) -> None:
        if (ledger := memory.knowledge).plan.has_secrets:
            self.tell(memory, hearing.note(ledger, line, values))
            return
        key: tuple[object, ...] = line, values
        for index in self.program.lines[line].lists:
            key += (tuple(memory.lists[values[index][0]]),)
        self.tell(memory, self._noted.get(key) or self._noted.keep(key, hearing.note(ledger, line, values)))

    def _fail(self, memory: Memory, number: int, values: tuple[int, ...]) -> None:
        fault = self.program.faults[number]
        types = (part for part in fault.message if isinstance(part, Type))
        listed = (tuple(memory.lists[v]) if t.kind is Kind.LIST else (v,) for t, v in zip(types, values, strict=True))
        raise Failure(fault, tuple(Fact(items, (EVERYONE,) * len(items)) for items in listed), memory)


def _unsure() -> None:
    raise Unsure


def _remove(items: list[int], value: int) -> None:
    if value in items:
        items.remove(value)


def _sort(items: list[int], keys: list[int]) -> None:
    items[:] = [items[index] for index in sorted(range(len(items)), key=keys.__getitem__)]


def _shuffle(memory: Memory, pile: int) -> None:
    size = len(memory.lists[pile])
    piles.shuffle(memory, pile, memory.generator.arrangement(size, size))


def _pick(memory: Memory, source: int, slot: int) -> None:
    items = memory.lists[source]
    memory.slots[slot] = items[memory.generator.below(len(items))]
