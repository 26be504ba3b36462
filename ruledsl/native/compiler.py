"""Gets the machine code for LLVM text, from the cache if it can.

LLVM cannot be interrupted, and its optimiser takes minutes over a rule with a hundred loops. So all but a small
program is compiled in a process of its own, and left unoptimised if that takes too long.
"""

import os
import subprocess
import sys
from datetime import date
from pathlib import Path
from typing import Any

from ruledsl.native import backend, cache
from ruledsl.native.backend import OPTIMISED, PLAIN

# In lines of text. For a long run, Get Rich! has 17,000.
_LARGEST_COMPILED_HERE, _LARGEST_OPTIMISED = 6_000, 60_000
_SECONDS_TO_OPTIMISE = 10


def load(text: str, in_a_hurry: bool = False) -> Any:
    """An execution engine that holds the module's functions. In a hurry, they may be several times slower."""
    # The text stands for the program and for this version's way of compiling it, whatever the version is called.
    best = repr((backend.target(), Path(backend.__file__).read_bytes())) + text
    # LLVM may have run out of time only because the machine was busy, so it is given another try each day.
    stopgap = best + ("in a hurry" if in_a_hurry else f"on {date.today()}")
    code = cache.read(best) or cache.read(stopgap)
    if not code:
        code, level = _object_code(text, in_a_hurry)
        is_best = level == OPTIMISED or not (in_a_hurry or can_optimise(text))
        cache.write(best if is_best else stopgap, code)
    return backend.linked(code)


def can_optimise(text: str) -> bool:
    return text.count("\n") <= _LARGEST_OPTIMISED


def _object_code(text: str, in_a_hurry: bool) -> tuple[bytes, int]:
    lines = text.count("\n")
    if lines <= (_LARGEST_OPTIMISED if in_a_hurry else _LARGEST_COMPILED_HERE):
        level = PLAIN if in_a_hurry else OPTIMISED
        return backend.compiled(text, level), level
    if can_optimise(text) and (done := _compile_apart(text, OPTIMISED, _SECONDS_TO_OPTIMISE)).returncode == 0:
        return done.stdout, OPTIMISED
    if (done := _compile_apart(text, PLAIN, 0)).returncode:
        reason = "".join(done.stderr.decode(errors="replace").splitlines()[-1:]) or "It was stopped from outside"
        raise OSError(0, f"The native engine could not compile this game. {reason}. Try --engine interpreter.")
    return done.stdout, PLAIN


def _compile_apart(text: str, level: int, seconds: float) -> subprocess.CompletedProcess[bytes]:
    command = [sys.executable, "-P", backend.__file__, str(level), str(seconds)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.run(command, input=text.encode(), capture_output=True, env=environment, check=False)
