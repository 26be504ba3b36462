"""One expansion of a program as machine code, with the memory that it plays in."""

from __future__ import annotations

import ctypes
import mmap
import threading
from array import array
from collections.abc import Sequence

from ruledsl.engine.bulk import Batch, sums_of
from ruledsl.engine.chance import Generator
from ruledsl.engine.memory import Memory
from ruledsl.engine.policies import Policy
from ruledsl.ir.program import Program
from ruledsl.native import compiler, driver
from ruledsl.native.blueprint import Blueprint
from ruledsl.native.layout import GAMES_IN_A_CALL
from ruledsl.native.writer import signed

_WORD = 8
_SIGNATURE = (ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
_CHECK_SIGNALS = ctypes.cast(ctypes.pythonapi.PyErr_CheckSignals, ctypes.c_void_p).value or 0


class Compiled:
    def __init__(self, program: Program, blueprint: Blueprint, in_a_hurry: bool = False) -> None:
        self._program, self._plan = program, blueprint
        self._code = compiler.load(blueprint.text, in_a_hurry)
        entry = self._code.get_function_address(driver.ENTRY)
        self._holding_the_gil = ctypes.PYFUNCTYPE(*_SIGNATURE)(entry)
        self._releasing_the_gil = ctypes.CFUNCTYPE(*_SIGNATURE)(entry)
        # Pages that are never touched cost nothing, and a forked process gets a copy of its own.
        self._memory = mmap.mmap(-1, blueprint.words * _WORD, access=mmap.ACCESS_COPY)
        self._address = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))

    def play(self, start: Memory, seed: int, first: int, count: int, seated: Sequence[Policy]) -> Batch:
        plan, program, batch = self._plan, self._program, Batch()
        self._save(start, seated)
        sums = sums_of(program)
        for name, size in sums.items():
            self._write(plan.outputs[name], [0] * size)
        # Only the main thread hears Ctrl-C, and it needs the GIL to listen. ctypes raises what the handler raised.
        listens = threading.current_thread() is threading.main_thread()
        self._write(plan.check_signals, [_CHECK_SIGNALS if listens else 0])
        call = self._holding_the_gil if listens else self._releasing_the_gil
        run, done = signed(Generator(seed % 2**64).bits()), 0
        while done < count:
            played = call(self._address, run, first + done, min(count - done, GAMES_IN_A_CALL))
            for name, width in plan.widths.items():
                self._read(getattr(batch, name), plan.outputs[name], played * width)
            done += played
        for name, size in sums.items():
            self._read(getattr(batch, name), plan.outputs[name], size)
        return batch

    def slots(self, first: int, count: int) -> array[int]:
        self._read(found := array("q"), first, count)
        return found

    def _save(self, memory: Memory, seated: Sequence[Policy]) -> None:
        plan, program = self._plan, self._program
        slots = memory.slots + [0] * (plan.lasting_slots - len(memory.slots))
        slots[plan.waits], slots[plan.decisions] = memory.waits, memory.decisions
        slots[plan.places : plan.places + len(memory.places)] = memory.places
        for seat, policy in enumerate(seated):
            slots[plan.strategy + seat] = ("", *plan.strategies).index(policy.strategy)
            slots[plan.milliseconds + seat], slots[plan.fouls + seat] = policy.milliseconds, policy.fouls_in_a_grain
        routine = program.blocks[memory.label].routine
        slots[plan.resume_at + routine] = memory.label
        while routine:
            label = memory.slots[program.routines[routine].return_slot]
            routine = program.blocks[label].routine
            slots[plan.resume_at + routine] = ~label
        filled = [[number, len(items), *items] for number, items in enumerate(memory.lists) if items]
        self._write(plan.saved_slots, slots)
        self._write(plan.saved_sizes, list(map(len, memory.lists)))
        self._write(plan.saved_lists, [len(filled), *(word for entry in filled for word in entry)])

    def _write(self, place: int, words: list[int]) -> None:
        self._memory[place * _WORD : (place + len(words)) * _WORD] = array("q", words).tobytes()

    def _read(self, column: array[int], place: int, words: int) -> None:
        column.frombytes(self._memory[place * _WORD : (place + words) * _WORD])
