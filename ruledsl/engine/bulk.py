"""Many games with nobody watching. Both engines give the same answers for the same seeds."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Collection, Sequence
from enum import IntEnum
from itertools import chain
from operator import add
from typing import Protocol

from attrs import define, field, frozen

from ruledsl.engine import chance, policies
from ruledsl.engine.interpreter import Interpreter
from ruledsl.engine.memory import Failure, Memory, Unsure
from ruledsl.engine.policies import Policy
from ruledsl.ir.program import Program, Slot


class Ending(IntEnum):
    # The last is only for `Seconded` to see.
    UNFINISHED, FINISHED, FAULT, UNSURE = range(4)


def _column() -> array[int]:
    return array("q")


@define
class Batch:
    """One entry for each game, or for `scores` and `won` one for each seat of each game, game by game."""

    endings: array[int] = field(factory=_column)
    turns: array[int] = field(factory=_column)
    decisions: array[int] = field(factory=_column)
    # Counted from 0, or -1 if nobody took a turn.
    first_players: array[int] = field(factory=_column)
    scores: array[int] = field(factory=_column)
    won: array[int] = field(factory=_column)
    # For each of `Program.tallied`, over the finished games: how often it fired, and in how many games.
    fired: array[int] = field(factory=_column)
    fired_in: array[int] = field(factory=_column)
    # The slots of `Program.reported`, game by game; and those of `Program.summed`, over the finished games.
    reported: array[int] = field(factory=_column)
    summed: array[int] = field(factory=_column)

    @classmethod
    def empty(cls, program: Program) -> Batch:
        return cls(**{name: array("q", [0]) * size for name, size in sums_of(program).items()})

    def replace(self, endings: Collection[Ending], again: Callable[[int], Batch]) -> None:
        """Put what `again` gives for a game's place instead of each that ended so."""
        # Looking through the bytes costs far less than the quickest games do.
        if self.endings.tobytes().count(Ending.FINISHED) == len(self.endings):
            return
        for number in [number for number, ending in enumerate(self.endings) if ending in endings]:
            one = again(number)
            for name in ("endings", "turns", "decisions", "first_players", "scores", "won", "reported"):
                width = len(getattr(one, name))
                getattr(self, name)[number * width : (number + 1) * width] = getattr(one, name)
            for name in ("fired", "fired_in", "summed"):
                setattr(self, name, array("q", map(add, getattr(self, name), getattr(one, name))))


def sums_of(program: Program) -> dict[str, int]:
    """The columns of a batch that are added up over its games, with their lengths."""
    return {"fired": len(program.tallied), "fired_in": len(program.tallied), "summed": sum(map(len, program.summed))}


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    def games(self, seed: int, first: int, count: int, seated: Sequence[Policy]) -> Batch:
        """Games `first` and on of a run. Game i is the one that `chance.game_seed(seed, i)` starts."""

    def playouts(self, memory: Memory, seed: int, count: int, seated: Sequence[Policy]) -> Batch:
        """Play on from a state that is between decisions (`stop` is RUNNING), each time with fresh chance."""


@frozen
class Interpreted:
    interpreter: Interpreter
    name: str = "interpreter"

    def games(self, seed: int, first: int, count: int, seated: Sequence[Policy]) -> Batch:
        return self._play(self.interpreter.start(0), seed, range(first, first + count), seated)

    def playouts(self, memory: Memory, seed: int, count: int, seated: Sequence[Policy]) -> Batch:
        return self._play(memory, seed, range(count), seated)

    def _play(self, start: Memory, seed: int, numbers: range, seated: Sequence[Policy]) -> Batch:
        program = self.interpreter.program
        batch = Batch.empty(program)
        for number in numbers:
            memory = start.clone(self.interpreter.watched)
            memory.tallies = [0] * len(program.tallied)
            memory.generator.state, bot_stream = chance.streams(chance.game_seed(seed, number))
            try:
                policies.play_out(self.interpreter, memory, bot_stream, seated)
            except Failure:
                _add(batch, program, memory, Ending.FAULT)
            except Unsure:
                _add(batch, program, memory, Ending.UNSURE)
            else:
                _add(batch, program, memory, Ending(memory.slots[Slot.FINISHED]))
        return batch


@frozen
class Seconded:
    """A quick engine, with a watched interpreter to play again any game that turned on who knows what."""

    quick: Engine
    second: Interpreted

    @property
    def name(self) -> str:
        return self.quick.name

    def games(self, seed: int, first: int, count: int, seated: Sequence[Policy]) -> Batch:
        batch = self.quick.games(seed, first, count, seated)
        batch.replace([Ending.UNSURE], lambda number: self.second.games(seed, first + number, 1, seated))
        return batch

    def playouts(self, memory: Memory, seed: int, count: int, seated: Sequence[Policy]) -> Batch:
        batch = self.quick.playouts(memory, seed, count, seated)
        batch.replace([Ending.UNSURE], lambda n: self.second._play(memory, seed, range(n, n + 1), seated))
        return batch


def _add(batch: Batch, program: Program, memory: Memory, ending: Ending) -> None:
    slots, winners = memory.slots, memory.lists[program.winners]
    batch.endings.append(ending)
    batch.turns.append(slots[Slot.TURNS])
    batch.decisions.append(memory.decisions)
    batch.first_players.append(slots[Slot.FIRST_PLAYER])
    batch.scores.extend(slots[program.scores : program.scores + program.seats])
    batch.won.extend(seat in winners for seat in range(program.seats))
    for index, count in enumerate(memory.tallies if ending is Ending.FINISHED else ()):
        batch.fired[index] += count
        batch.fired_in[index] += count > 0
    for row in program.reported:
        batch.reported.extend(slots[row.start : row.stop])
    if program.answers and ending is Ending.FINISHED:
        counts = chain.from_iterable(slots[row.start : row.stop] for row in program.summed)
        batch.summed = array("q", map(add, batch.summed, counts))
