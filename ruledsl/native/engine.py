"""Compiles a program when it is first needed, in the way that suits how much it is played."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from functools import cached_property

from attrs import define, field

from ruledsl.engine.bulk import Batch, Ending
from ruledsl.engine.memory import RUNNING, Memory
from ruledsl.engine.policies import Policy
from ruledsl.ir.program import Program
from ruledsl.native import compiler
from ruledsl.native.blueprint import Blueprint, remembered
from ruledsl.native.compiled import Compiled
from ruledsl.native.expansion import Expansion
from ruledsl.native.quick.expansion import Quick
from ruledsl.native.quick.survey import Survey

# Fewer games than this do not repay optimising.
GAMES_UNOPTIMISED = 200
# Once the games that were given up have taken this long, and half as long as the rest, the exact code plays them all.
_SECONDS_OF_REPLAYS = 0.2
# LLVM's context is not safe to share between threads, and neither is a compiled game's memory.
_LOCK = threading.RLock()


@define
class Native:
    program: Program
    name: str = "native"
    _codes: dict[tuple[str, ...], _Codes] = field(factory=dict)

    def games(self, seed: int, first: int, count: int, seated: Sequence[Policy]) -> Batch:
        with _LOCK:
            return self._for(seated).games(seed, first, count, seated)

    def playouts(self, memory: Memory, seed: int, count: int, seated: Sequence[Policy]) -> Batch:
        assert memory.stop == RUNNING
        with _LOCK:
            return self._for(seated).resuming.play(memory, seed, 0, count, seated)

    def _for(self, seated: Sequence[Policy]) -> _Codes:
        strategies = tuple(sorted({policy.strategy for policy in seated} - {""}))
        return self._codes.setdefault(strategies, _Codes(self.program, strategies))


@define(slots=False)
class _Codes:
    """A program's machine code for some strategies, each kind compiled when it is first used."""

    program: Program
    strategies: tuple[str, ...]
    _asked_for: int = 0
    _seconds_playing: float = 0
    _seconds_replaying: float = 0

    def games(self, seed: int, first: int, count: int, seated: Sequence[Policy]) -> Batch:
        start = Memory.start(self.program, 0)
        # Asking for no games is how a long run gets ready.
        self._asked_for += count or GAMES_UNOPTIMISED + 1
        if self._asked_for <= GAMES_UNOPTIMISED:
            return self._hurried.play(start, seed, first, count, seated)
        if self._gives_up_often:
            return self._exact.play(start, seed, first, count, seated)

        def again(number: int) -> Batch:
            code, began = self._exact if self._gives_up_often else self._hurried, time.thread_time()
            one = code.play(start, seed, first + number, 1, seated)
            self._seconds_replaying += time.thread_time() - began
            return one

        code, began = self._quick, time.thread_time()
        batch = code.play(start, seed, first, count, seated)
        self._seconds_playing += time.thread_time() - began
        batch.replace((Ending.FAULT, Ending.UNFINISHED), again)
        return batch

    @property
    def _gives_up_often(self) -> bool:
        return self._seconds_replaying > _SECONDS_OF_REPLAYS + self._seconds_playing / 2

    @cached_property
    def resuming(self) -> Compiled:
        return self._compiled("resuming", lambda: Blueprint.of(Expansion(self.program, self.strategies), resumes=True))

    @cached_property
    def _exact(self) -> Compiled:
        return self._compiled("exact", lambda: Blueprint.of(Expansion(self.program, self.strategies)))

    @cached_property
    def _hurried(self) -> Compiled:
        """The survey's code is exact, and a long run has already compiled it."""
        return self._compiled("survey", lambda: Blueprint.of(Survey(self.program, self.strategies)), in_a_hurry=True)

    @cached_property
    def _quick(self) -> Compiled:
        def make() -> Blueprint:
            survey = Survey(self.program, self.strategies)
            notes = survey.notes(self._compiled("survey", lambda: Blueprint.of(survey), in_a_hurry=True))
            quick = Blueprint.of(Quick(self.program, self.strategies, survey.reading(), notes))
            # It gains nothing unless it is optimised, and the exact code may be short enough for that.
            is_of_use = compiler.can_optimise(quick.text)
            return quick if is_of_use else Blueprint.of(Expansion(self.program, self.strategies))

        return self._compiled("quick", make)

    def _compiled(self, kind: str, make: Callable[[], Blueprint], in_a_hurry: bool = False) -> Compiled:
        return Compiled(self.program, remembered(self.program, (kind, self.strategies), make), in_a_hurry)
