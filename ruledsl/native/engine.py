"""Compiles a program when it is first needed, and calls it."""

from __future__ import annotations

import ctypes
import mmap
import threading
from array import array
from collections.abc import Sequence

from attrs import define, field

from ruledsl.engine.bulk import Batch, sums_of
from ruledsl.engine.chance import Generator
from ruledsl.engine.memory import RUNNING, Memory
from ruledsl.engine.policies import Policy
from ruledsl.ir.program import Program
from ruledsl.native import compiler, driver
from ruledsl.native.expansion import Expansion
from ruledsl.native.layout import GAMES_IN_A_CALL, Layout
from ruledsl.native.writer import signed

_WORD = 8
_SIGNATURE = (ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
_CHECK_SIGNALS = ctypes.cast(ctypes.pythonapi.PyErr_CheckSignals, ctypes.c_void_p).value or 0
# LLVM's context is not safe to share between threads, and neither is a compiled game's memory.
_LOCK = threading.RLock()


@define
class Native:
    program: Program
    name: str = "native"
    _compiled: dict[tuple[tuple[str, ...], bool], _Compiled] = field(factory=dict)

    def games(self, seed: int, first: int, count: int, seated: Sequence[Policy]) -> Batch:
        with _LOCK:
            return self._for(seated, resumes=False).play(Memory.start(self.program, 0), seed, first, count, seated)

    def playouts(self, memory: Memory, seed: int, count: int, seated: Sequence[Policy]) -> Batch:
        assert memory.stop == RUNNING
        with _LOCK:
            return self._for(seated, resumes=True).play(memory, seed, 0, count, seated)

    def _for(self, seated: Sequence[Policy], resumes: bool) -> _Compiled:
        key = (tuple(sorted({policy.strategy for policy in seated} - {""})), resumes)
        if key not in self._compiled:
            self._compiled[key] = _Compiled(Layout(Expansion(self.program, key[0])), resumes)
        return self._compiled[key]


class _Compiled:
    def __init__(self, layout: Layout, resumes: bool) -> None:
        self._layout = layout
        self._code = compiler.load(driver.module_text(layout, resumes))
        entry = self._code.get_function_address(driver.ENTRY)
        self._holding_the_gil = ctypes.PYFUNCTYPE(*_SIGNATURE)(entry)
        self._releasing_the_gil = ctypes.CFUNCTYPE(*_SIGNATURE)(entry)
        # Pages that are never touched cost nothing, and a forked process gets a copy of its own.
        self._memory = mmap.mmap(-1, layout.words * _WORD, access=mmap.ACCESS_COPY)
        self._address = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))

    def play(self, start: Memory, seed: int, first: int, count: int, seated: Sequence[Policy]) -> Batch:
        layout, program, batch = self._layout, self._layout.expansion.program, Batch()
        self._save(start, seated)
        sums = sums_of(program)
        for name, size in sums.items():
            self._write(layout.outputs[name], [0] * size)
        # Only the main thread hears Ctrl-C, and it needs the GIL to listen. ctypes raises what the handler raised.
        listens = threading.current_thread() is threading.main_thread()
        self._write(layout.check_signals, [_CHECK_SIGNALS if listens else 0])
        call = self._holding_the_gil if listens else self._releasing_the_gil
        run, done = signed(Generator(seed % 2**64).bits()), 0
        while done < count:
            played = call(self._address, run, first + done, min(count - done, GAMES_IN_A_CALL))
            for name, width in layout.widths.items():
                self._read(getattr(batch, name), layout.outputs[name], played * width)
            done += played
        for name, size in sums.items():
            self._read(getattr(batch, name), layout.outputs[name], size)
        return batch

    def _save(self, memory: Memory, seated: Sequence[Policy]) -> None:
        layout, expansion = self._layout, self._layout.expansion
        bots, program = expansion.bots, expansion.original
        slots = memory.slots + [0] * (expansion.lasting_slots - len(memory.slots))
        slots[bots.waits], slots[expansion.decisions] = memory.waits, memory.decisions
        slots[expansion.places : expansion.places + len(memory.places)] = memory.places
        for seat, policy in enumerate(seated):
            slots[bots.strategy + seat] = ("", *expansion.strategies).index(policy.strategy)
            slots[bots.milliseconds + seat], slots[bots.fouls + seat] = policy.milliseconds, policy.fouls_in_a_grain
        routine = program.blocks[memory.label].routine
        slots[expansion.resume_at + routine] = memory.label
        while routine:
            label = memory.slots[program.routines[routine].return_slot]
            routine = program.blocks[label].routine
            slots[expansion.resume_at + routine] = ~label
        filled = [[number, len(items), *items] for number, items in enumerate(memory.lists) if items]
        self._write(layout.saved_slots, slots)
        self._write(layout.saved_sizes, list(map(len, memory.lists)))
        self._write(layout.saved_lists, [len(filled), *(word for entry in filled for word in entry)])

    def _write(self, place: int, words: list[int]) -> None:
        self._memory[place * _WORD : (place + len(words)) * _WORD] = array("q", words).tobytes()

    def _read(self, column: array[int], place: int, words: int) -> None:
        column.frombytes(self._memory[place * _WORD : (place + words) * _WORD])
