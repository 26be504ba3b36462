"""Compiles the code that steps a batch, keeps its arrays, and gives it one job after another."""

from __future__ import annotations

import ctypes
import mmap
from array import array
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from ruledsl.agents import waiting
from ruledsl.agents.coding import Coding, Row
from ruledsl.agents.registers import Job, Status
from ruledsl.agents.stepper import Stepper
from ruledsl.agents.stepping import Stepping
from ruledsl.diagnostics import IllegalMove, RuledslError, UsageError
from ruledsl.engine.chance import Generator
from ruledsl.native import compiler, driver
from ruledsl.native.analysis import analyse
from ruledsl.native.codegen import Module
from ruledsl.native.layout import Layout
from ruledsl.native.writer import signed

REWARDS = ("win", "score")
_FIRST_ROOM, _STEPS_BETWEEN_CLEAR_OUTS = 64, 1024


class _Compiled:
    def __init__(self, coding: Coding) -> None:
        prepared = waiting.prepare(coding.game.edition.program)
        self.stepper = Stepper(prepared.program, (), waiting=prepared, coding=coding)
        self.layout = Layout(self.stepper)
        self._code = compiler.load(driver.main_alone(Module(self.stepper, analyse(self.stepper), self.layout)))
        self.run = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(self._code.get_function_address(driver.ENTRY))


class Rows:
    """Some games, with a row for each in every array. One that does not `restart` stays as it ended."""

    def __init__(self, coding: Coding, size: int, reward: str, restarts: bool) -> None:
        if reward not in REWARDS:
            raise UsageError(f'`reward` is "win" or "score", not {reward!r}.')
        self.coding, kept = coding, coding.game.edition.derived
        compiled = kept["stepper"] = cast(_Compiled, kept.get("stepper") or _Compiled(coding))
        layout, self._at, self._run, self._compiled = compiled.layout, compiled.stepper.code.at, compiled.run, compiled
        # Pages that are never touched cost nothing, and a forked process gets a copy of its own.
        self._memory = mmap.mmap(-1, 8 * layout.words, access=mmap.ACCESS_COPY)
        self._words, self._address = (
            memoryview(self._memory).cast("q"),
            ctypes.addressof(ctypes.c_char.from_buffer(self._memory)),
        )
        words, at = self._words, self._at
        self._actions, self.seats, self.seeds, self._began = (
            self._lend(to, np.zeros(size, np.int64)) for to in (at.actions, at.seats, at.seeds, at.began)
        )
        self.masks = self._lend(at.masks, np.zeros((size, len(coding.actions.labels)), bool))
        self.observations = self._lend(at.observations, np.zeros((size, len(coding.observations.names)), np.float32))
        self.rewards = self._lend(at.rewards, np.zeros((size, coding.game.players)))
        self.endings = self._lend(at.endings, np.zeros(size, np.int8))
        self._kept = self._lend(at.kept, np.zeros((size + 1, _FIRST_ROOM), np.int64))
        words[at.size], words[at.room], words[at.restarts], words[at.by_score] = (
            size,
            _FIRST_ROOM,
            restarts,
            reward == "score",
        )
        for number, items in enumerate(coding.game.edition.program.lists):
            words[layout.sizes + number] = len(items)
            words[(first := layout.items + number * layout.stride) : first + len(items)] = array("q", items)
        # The actions of each step since `_logged_from`, by which a game can be played again as a `State`.
        self._log, self._logged_from, self._clear_out_at = list[bytes](), 0, _STEPS_BETWEEN_CLEAR_OUTS
        self._failure: RuledslError | None = None
        words[at.row] = size
        self._do(Job.SAVE)

    def _lend(self, register: int, buffer: Any) -> Any:
        self._words[register] = buffer.ctypes.data
        return buffer

    def start(self, seeds: Sequence[int], run: int = 0) -> None:
        """Later games are those of the run with this seed, from the one after as many as there are here."""
        words, at = self._words, self._at
        self.seeds[:] = [signed(seed % 2**64) for seed in seeds]
        words[at.run], words[at.games], words[at.steps] = signed(Generator(run % 2**64).bits()), len(seeds), 0
        self._log, self._logged_from, self._failure = [], 0, None
        self._do(Job.START)

    def step(self, actions: Any) -> None:
        if self._failure:
            raise self._failure
        np.copyto(self._actions, actions)
        self._log.append(self._actions.tobytes())
        self._do(Job.STEP)
        if len(self._log) > self._clear_out_at:
            del self._log[: (oldest := int(self._began.min())) - self._logged_from]
            self._logged_from, self._clear_out_at = oldest, len(self._log) + _STEPS_BETWEEN_CLEAR_OUTS

    def observation(self, seat: int) -> Row:
        """Of the first game, for any seat from 0."""
        words, at, row = self._words, self._at, np.empty(self.observations.shape[1], np.float32)
        words[at.row], words[at.observer], usual = 0, seat, words[at.observations]
        self._lend(at.observations, row)
        self._do(Job.OBSERVE)
        words[at.observations] = usual
        return row

    def _do(self, job: Job) -> None:
        words, at = self._words, self._at
        words[at.job], words[at.status] = job, Status.FAULT
        self._run(self._address)
        if words[at.status] != Status.DONE:
            self._see_to_trouble()

    def _see_to_trouble(self) -> None:
        words, at = self._words, self._at
        while words[at.status] == Status.FULL:
            self._kept = self._lend(at.kept, np.pad(self._kept, ((0, 0), (0, words[at.room] // 2))))
            words[at.room], words[at.job], words[at.status] = self._kept.shape[1], Job.SAVE, Status.FAULT
            self._run(self._address)
        if words[at.status] == Status.ILLEGAL:
            self._log.pop()
            row, legal = words[at.row], np.flatnonzero(self.masks[words[at.row]]).tolist()
            why = f"These are: {legal}" if legal else "The game is over"
            raise IllegalMove(f"Action {self._actions[row]} is not legal in game {row}, so no game has moved. {why}.")
        if words[at.status] == Status.FAULT:
            try:
                self.replay(words[at.row])
            except RuledslError as failure:
                self._failure = failure
                raise
            raise AssertionError("The interpreter met no fault where the machine code did.")

    def replay(self, row: int) -> Stepping:
        stepping = Stepping(self.coding, self.coding.game.start(int(self.seeds[row]) % 2**64))
        for actions in self._log[self._began[row] - self._logged_from :]:
            stepping.step(int(np.frombuffer(actions, np.int64)[row]))
        return stepping
